"""Decimals in documents. "1/3 = 0.33" is false, but it is no slip."""

import re
from collections.abc import Callable
from fractions import Fraction

from proofcheck.terms import ZERO, Formula, Node, Num, Rel, Term, map_children, mul, num, sub


def finest_decimals(source: str) -> tuple[list[Fraction], int]:
    """The decimals that are printed with the most places, and how many places that is."""
    found = re.findall(r"(?<![\d.])\d{0,30}\.\d{1,30}(?!\d)", source)
    places = max((len(decimal.split(".")[1]) for decimal in found), default=0)
    return list(dict.fromkeys(Fraction(decimal) for decimal in found if len(decimal.split(".")[1]) == places)), places


def agrees_when_rounded(goal: Formula, source: str, proves: Callable[[Formula], bool], *, units: Fraction) -> bool:
    """Whether the sides cross as one decimal moves by `units` of its last place, either way."""
    if not isinstance(goal, Rel) or goal.op != "=":
        return False
    decimals, places = finest_decimals(source)
    gap, step = sub(goal.lhs, goal.rhs), units / 10**places
    return any(
        proves(Rel("<=", mul(_moved(gap, decimal, -step), _moved(gap, decimal, step)), ZERO))
        for decimal in decimals[::-1][:4]
    )


def _moved(term: Term, decimal: Fraction, step: Fraction) -> Term:
    def change(node: Node) -> Node:
        return num(decimal + step) if isinstance(node, Num) and node.value == decimal else map_children(node, change)

    return map_children(term, change)
