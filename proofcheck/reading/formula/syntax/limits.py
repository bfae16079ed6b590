"""How large a formula may be."""

from proofcheck.reading.errors import Unreadable
from proofcheck.terms import Node

MAX_CHARACTERS = 20_000
"""Of one formula. A full page of aligned equations has about 5,000."""
MAX_NESTING = 50
"""Of brackets, scripts and operators. Every later pass recurses, and real formulas stay under 15."""
MAX_SEPARATORS = 500
"""Commas and gaps between one connective and the next. Lists that people write out have under 20 members."""
MAX_DEPTH = 3 * MAX_NESTING
"""Of the term that results, where one bracket may hold a sum of negated products."""
MAX_NODES = 200_000
"""Of that term written out. Each nested variance triples it."""


def too_deep(offset: int) -> Unreadable:
    return Unreadable(f"the formula is nested more than {MAX_NESTING} deep, the limit: name a part of it", offset)


def check_size(node: Node, offset: int) -> None:
    level, total = {node: 1}, 0
    for _ in range(MAX_DEPTH):
        total += sum(level.values())
        if total > MAX_NODES:
            raise Unreadable(f"written out, the formula has more than {MAX_NODES} parts, the limit", offset)
        below: dict[Node, int] = {}
        for parent, count in level.items():
            for child in parent.children:
                below[child] = below.get(child, 0) + count
        if not (level := below):
            return
    raise too_deep(offset)
