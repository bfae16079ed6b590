"""The bounds that named constants stand for, and the ranges in which powers and series behave."""

from collections.abc import Iterator

from proofcheck.judging.document.premises.signs import A_SCALE
from proofcheck.judging.document.premises.unsaid.suggestions import Suggestion
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.formula.symbols.names import core
from proofcheck.terms import (
    INF,
    ONE,
    ZERO,
    Add,
    Big,
    Formula,
    Mul,
    Neg,
    Notation,
    Pow,
    Rel,
    Sym,
    Tends,
    square,
    sub,
    variables,
    walk,
)
from proofcheck.terms.vectors import is_closed

_OF_A_DISTANCE, _OF_A_LENGTH = ("D", "R", "B"), ("G", "L", "B", "M", "C", "R", "D")
"""The letters that bounds are written with, the likeliest first."""


def of_constants(goal: Formula) -> Iterator[Suggestion]:
    """A constant that only the larger side has bounds a length that only the smaller side has."""
    if not isinstance(goal, Rel) or goal.op not in ("<=", ">="):
        return
    small, large = goal.children if goal.op == "<=" else goal.children[::-1]
    constants = {each.name: each for each in variables(large) if each not in small.free and not each.varies}
    kept = set(walk(large))
    for node in (node for node in walk(small) if node not in kept):
        match node:
            case Notation("norm1" | "norm2" | "norminf", (inner,)):
                letters = _OF_A_DISTANCE if isinstance(inner, Add) else _OF_A_LENGTH
                names = [letter for letter in letters if letter in constants][:1]
            case Sym(name, (_, *_)) if is_closed(node):
                names = [each for each in constants if "max" in each and core(each).lower() == core(name).lower()]
            case _:
                continue
        for name in names:
            # The bound alone, or its square, would be the step itself.
            if small not in (node, square(node)):
                yield Suggestion(name, Rel("<=", node, constants[name]))


def of_powers(goal: Formula) -> Iterator[Suggestion]:
    """The `1 - x` of `(1 - x)^m` is not negative, and a rate whose powers are summed or tend to 0 is less than 1."""
    nodes = list(walk(goal))
    endless = {node.index for node in nodes if isinstance(node, Tends) or (isinstance(node, Big) and node.upper is INF)}
    for power in (node for node in nodes if isinstance(node, Pow) and node.exponent.free):
        match power.base:
            case Add((one, Neg(Sym(name, (_, *_)) as share))) if one is ONE and not is_equation(goal):
                yield Suggestion(name, Rel("<=", share, ONE))
            case Sym(name, ()) | Mul((Sym(name, ()), *_)) if A_SCALE.fullmatch(name):
                if power.exponent.free & endless or (isinstance(power.base, Mul) and sub(ONE, power.base) in nodes):
                    yield Suggestion(name, Rel(">", power.base, ZERO))
                    yield Suggestion(name, Rel("<", power.base, ONE))
