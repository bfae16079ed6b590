"""Decimals in documents. "1/3 = 0.33" is false, but it is no slip."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction

from proofcheck.terms import ZERO, Formula, Num, Rel, Term, map_children, mul, num, sub, walk

_DECIMAL = re.compile(r"(?<![\d.])\d{0,30}\.\d{1,30}(?!\d)")


def finest_decimals(source: str) -> tuple[list[Fraction], int]:
    """The decimals that are printed with the most places, and how many places that is."""
    found = _DECIMAL.findall(source)
    places = max((len(decimal.split(".")[1]) for decimal in found), default=0)
    return list(dict.fromkeys(Fraction(decimal) for decimal in found if len(decimal.split(".")[1]) == places)), places


def agrees_when_rounded(goal: Formula, source: str, proves: Callable[[Formula], bool], *, units: Fraction) -> bool:
    """Whether the sides cross as the result, or one of the finest decimals, moves by `units` of its last place."""
    if not isinstance(goal, Rel) or goal.op != "=":
        return False
    decimals, places = finest_decimals(source)
    gap, step = sub(goal.lhs, goal.rhs), units / 10**places
    # A datum as short as 0.5 or 0.05 is exact. A result need not be.
    inexact = [each for each in decimals if (places > 1 and each * 10**places >= 10) or _is_a_result(each, goal)]
    pairs = [(_moved(gap, decimal, -step), _moved(gap, decimal, step)) for decimal in inexact[::-1][:4]]
    for result, other, decimal, own_places in _results(goal, source):
        step = units / 10**own_places
        pairs.append((sub(other, _moved(result, decimal, -step)), sub(other, _moved(result, decimal, step))))
    return any(proves(Rel("<=", mul(*pair), ZERO)) for pair in pairs)


def _is_a_result(decimal: Fraction, goal: Rel) -> bool:
    return any([node.value for node in walk(side) if isinstance(node, Num)] == [decimal] for side in goal.children)


def _results(goal: Rel, source: str) -> Iterator[tuple[Term, Term, Fraction, int]]:
    """Each side that is printed to fewer places than the data, the other side, the result and its places."""
    printed = {Fraction(decimal): len(decimal.split(".")[1]) for decimal in _DECIMAL.findall(source)}
    finest = max(printed.values(), default=0)
    for side, other in [(goal.rhs, goal.lhs), *([(goal.lhs, goal.rhs)] if isinstance(goal.lhs, Num) else [])]:
        numbers = {node.value for node in walk(side) if isinstance(node, Num) and node.value in printed}
        if len(numbers) == 1 and printed[decimal := numbers.pop()] < finest:
            yield side, other, decimal, printed[decimal]
        elif isinstance(side, Num) and side.value not in printed and finest > 1:
            yield side, other, side.value, 0


def _moved(term: Term, decimal: Fraction, step: Fraction) -> Term:
    if isinstance(term, Num) and term.value == decimal:
        return num(decimal + step)
    return map_children(term, lambda child: _moved(child, decimal, step))
