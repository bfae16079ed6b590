"""Signs by ball arithmetic, of a number or of a function on a box.

A ball that is not finite says nothing. One that is finite also shows that the term is defined on the whole box.
The confirmation of counterexamples has an evaluator of its own, so that each checks the other.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import prod
from typing import Any, TypeAlias

from proofcheck.kernel.theorem import Theorem, derive
from proofcheck.terms import (
    EULER,
    PI,
    ZERO,
    Add,
    Call,
    Div,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    flint,
    provided,
    within,
)
from proofcheck.terms.derivatives import differentiate
from proofcheck.terms.functions import REAL_FUNCTIONS

Ball: TypeAlias = Any
Box: TypeAlias = Mapping[Sym, tuple[Fraction, Fraction]]

_SMOOTH = {name: row.arb for name, row in REAL_FUNCTIONS.items() if row.arb and not row.piecewise}


def _number(value: Fraction) -> Ball:
    return flint.arb(flint.fmpq(value.numerator, value.denominator))


def _ball(term: Term, known: dict[Term, Ball]) -> Ball:
    if (ball := known.get(term)) is None:
        parts = [_ball(child, known) for child in term.children if isinstance(child, Term)]
        # Arb takes nan^0 for 1, which would hide an undefined part.
        ball = known[term] = _from_parts(term, parts) if all(part.is_finite() for part in parts) else flint.arb.nan()
    return ball


def _from_parts(term: Term, parts: list[Ball]) -> Ball:
    match term:
        case Num(value):
            return _number(value)
        case Add():
            return sum(parts)
        case Mul():
            return prod(parts)
        case Neg():
            return -parts[0]
        case Div():
            return parts[0] / parts[1]
        case Pow(_, Num(value)) if value.denominator == 1 and 0 < value <= 16:
            return prod(parts[:1] * value.numerator)  # Arb's own power is nan on a ball around zero.
        case Pow():
            return parts[0] ** parts[1]
        case Call(function) if function in _SMOOTH:
            return getattr(parts[0], _SMOOTH[function])()
        case Call("factorial") if parts[0].is_integer() and parts[0] >= 0:
            return parts[0].fac()
    return flint.arb.const_e() if term is EULER else flint.arb.pi() if term is PI else flint.arb.nan()


def _is_positive(term: Term, slopes: list[Term], variables: list[Sym], ends: list[tuple[Ball, Ball]]) -> bool | None:
    """True on the whole box, false at its centre, or None. The second try is f(centre) + f'(box) (box - centre)."""
    sides = [low.union(high) for low, high in ends]
    on_box: dict[Term, Ball] = dict(zip(variables, sides, strict=True))
    whole = _ball(term, on_box)
    if whole.is_finite() and whole > 0:
        return True
    centre = _ball(term, {variable: side.mid() for variable, side in zip(variables, sides, strict=True)})
    if not (centre.is_finite() and centre > 0):
        return False
    changes = [_ball(slope, on_box) * (side - side.mid()) for slope, side in zip(slopes, sides, strict=True)]
    return True if whole.is_finite() and sum(changes, centre) > 0 else None


def positive_on_box(term: Term, box: Box, precision: int, go_on: Callable[[], bool]) -> Theorem | None:
    """The term is positive wherever each variable is between its ends. Boxes are halved while `go_on` allows."""
    variables = list(box)
    slopes = [differentiate(term, variable) for variable in variables]
    with flint.ctx.workprec(precision):
        pending = [(0, [(_number(low), _number(high)) for low, high in box.values()])]
        while pending:
            halvings, ends = pending.pop()
            positive = go_on() and _is_positive(term, slopes, variables, ends)
            if positive is None and variables:
                place = halvings % len(ends)
                middle = ((ends[place][0] + ends[place][1]) / 2).mid()
                pending += [(halvings + 1, [*ends[:place], (end, middle), *ends[place + 1 :]]) for end in ends[place]]
            elif not positive:
                return None
    inside = [bound for variable, (low, high) in box.items() for bound in within(variable, Num(low), Num(high))]
    return derive("ball arithmetic", provided(inside, Rel(">", term, ZERO)))
