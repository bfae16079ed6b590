"""Rules that are no part of a formula: frames, the square that ends a proof, and those of tables and pseudo-code."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from proofcheck.reading.source.pdf.nodes import Box

MAX_RULES = 400
"""On one page. More are a plot or a grid, and stay unaccounted for."""
_JOINT = 0.7
"""Points by which two sides of a frame may miss each other."""


def frames(strokes: Sequence[Box]) -> Iterator[tuple[Box, list[Box]]]:
    """Each rectangle that four of them form, with those four."""
    uprights = [box for box in strokes if box.width < 1.6 and box.height > 3][:MAX_RULES]
    levels = [box for box in strokes if box.height < 1.6 and box.width > 3][:MAX_RULES]
    for left in uprights:
        starting = [box for box in levels if abs(box.left - left.x) < _JOINT + left.width]
        top, bottom = (
            [box for box in starting if abs(box.y - end) < _JOINT + box.height] for end in (left.top, left.bottom)
        )
        if top and bottom and abs(top[0].right - bottom[0].right) < _JOINT:
            ends = (box for box in uprights if abs(box.x - top[0].right) < _JOINT + box.width)
            if right := next(
                (box for box in ends if abs(box.y - left.y) + abs(box.height - left.height) < _JOINT), None
            ):
                sides = [left, top[0], right, bottom[0]]
                yield Box.around(sides), sides


def bands(rules: Sequence[Box]) -> Iterator[list[Box]]:
    """For each set of rules that start and end under one another, the spaces between them from the top down."""
    alike = defaultdict(list)
    for rule in sorted(rules[:MAX_RULES], key=lambda rule: -rule.y):
        alike[round(rule.left), round(rule.right)].append(rule)
    for stack in alike.values():
        yield [Box.around(pair) for pair in pairwise(stack) if pair[0].y - pair[1].y > 5]
