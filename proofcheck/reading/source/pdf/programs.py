"""The lines of a page that hold a program, where an equals sign asserts nothing."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from proofcheck.reading.source.pdf import rows
from proofcheck.reading.source.pdf.glyphs import face
from proofcheck.reading.source.pdf.nodes import Box, Kind, Node, box_of

_KEYWORDS = frozenset(
    {"for", "foreach", "while", "repeat", "until", "if", "else", "end", "return", "function", "procedure"}
)
_LONGEST_BODY = 8
"""Lines between two keywords of one program."""


def pseudo_code(lines: Sequence[Sequence[Node]]) -> list[Box]:
    """The lines from one that opens with a bold keyword to the next. A line number may stand before it."""

    def is_keyed(line: Sequence[Node]) -> bool:
        word = next((node for node in line if not node.text.isdigit() and node.text != ":"), line[0])
        return word.bold and word.text in _KEYWORDS

    keyed = [at for at, line in enumerate(lines) if is_keyed(line)]
    bodies = (lines[start : stop + 1] for start, stop in pairwise(keyed) if stop - start <= _LONGEST_BODY)
    return [box_of(line) for body in bodies for line in body]


def spread_lines(glyphs: list[Node]) -> list[Box]:
    """Lines of code whose letters the listings package has spread into columns, with the short lines among them."""
    found = []
    by_line = [list(line) for _, line in groupby(glyphs, lambda node: round(node.baseline) if node.size else None)]
    for is_prose, block in groupby(by_line, lambda line: _is_spread(line) is False):
        lines = [] if is_prose else list(block)
        found += [box_of(line) for line in lines] if any(map(_is_spread, lines)) else []
    return found


def _is_spread(line: list[Node]) -> bool | None:
    """Whether its letters stand apart. None if it has too few to tell."""
    if any(face(node.font).alphabet == "" and node.text.isalpha() for node in line):
        return False
    gaps = [rows.gap(a, b) for a, b in pairwise(line) if a.kind is b.kind is Kind.WORD and a.font == b.font]
    touching = sum(abs(gap) < 0.005 for gap in gaps)
    evenly = sum(0.04 < gap < 0.21 and abs(gap - following) < 0.02 for gap, following in pairwise(gaps))
    return True if evenly > max(2, touching) else False if touching > 1 else None
