"""Tables without rules, which only the space between their columns tells from the rows of a display."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from proofcheck.reading.source.pdf import rows
from proofcheck.reading.source.pdf.nodes import Node

_NARROWEST, _WIDEST = 11.85, 13.3
"""LaTeX leaves 12 points between the widest cells of two columns, in any size of type. A script adds some."""


def table_rows(lines: Sequence[Sequence[Node]]) -> set[int]:
    """The places of the lines that such a gutter runs through, if there are several under one another."""
    found, spaces = set[int](), [list(_spaces(line)) for line in lines]
    for start, own in enumerate(spaces):
        for left, right in own:
            stop = start + 1
            while stop < len(lines) and lines[stop][0].axis < lines[stop - 1][0].axis:
                shared = [(max(left, low), min(right, high)) for low, high in spaces[stop]]
                if not (wide := [(low, high) for low, high in shared if high - low > _NARROWEST]):
                    break
                (left, right), stop = wide[0], stop + 1
            found.update(range(start, stop) if stop > start + 1 and right - left < _WIDEST else ())
    return found


def _spaces(line: Sequence[Node]) -> Iterator[tuple[float, float]]:
    """One beside a sign only aligns a formula, whichever environment made it."""
    for before, node in pairwise(line):
        if node.box.left - before.box.right > _NARROWEST and not {before.text, node.text} & rows.RELATIONS:
            yield before.box.right, node.box.left
