"""Rigorous enclosures of terms that hold only numbers.

A ball that is not finite says nothing: the term may be undefined, or the precision too low.
"""

from collections.abc import Mapping
from functools import lru_cache, reduce
from math import prod
from typing import Any, TypeAlias

from proofcheck.terms import EULER, INF, PI, Add, Big, Call, Div, Mul, Neg, Num, Pow, Sym, Term, flint
from proofcheck.terms.functions import REAL_FUNCTIONS

Ball: TypeAlias = Any
"""An `arb`; under an integral sign, an `acb`."""

# The last is enough for gaps of 10^-600 relative to the sides.
PRECISIONS = (64, 256, 2048)
# Sums and integrals are enclosed by methods whose error more precision does not mend.
BINDER_PRECISION = 64
MAX_INTEGRAND_CALLS = 3_000

_MEROMORPHIC = ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh")
_METHODS: dict[str, str] = {name: row.arb for name, row in REAL_FUNCTIONS.items() if row.arb}


def enclose(term: Term, precision: int) -> Ball:
    with flint.ctx.workprec(precision):
        return _ball(term, {}, {})


def sign_of(term: Term) -> int | None:
    """The sign of the term, or None if no enclosure settles it."""
    for precision in PRECISIONS:
        ball = enclose(term, precision)
        if ball.is_finite() and (ball > 0 or ball < 0 or ball.is_zero()):
            return 1 if ball > 0 else -1 if ball < 0 else 0
    return None


def floor_of(term: Term) -> int | None:
    for precision in PRECISIONS:
        with flint.ctx.workprec(precision):
            ball = _ball(term, {}, {})
            if abs(ball) < flint.arb(2) ** precision and (floor := ball.floor().unique_fmpz()) is not None:
                return int(floor)
    return None


def _ball(term: Term, bound: Mapping[Sym, Ball], known: dict[Term, Ball]) -> Ball:
    if term not in known:
        known[term] = _from_parts(term, bound, known)
    return known[term]


def _from_parts(term: Term, bound: Mapping[Sym, Ball], known: dict[Term, Ball]) -> Ball:
    match term:
        case Num(value):
            return flint.arb(flint.fmpq(value.numerator, value.denominator))
        case Sym() if term in bound:
            return bound[term]
        case Big() if not term.free:
            return _binder(term)
        case Add() | Neg() | Mul() | Div() | Pow() | Call():
            parts = [_ball(child, bound, known) for child in term.children if isinstance(child, Term)]
            # Arb takes nan^0 for 1, which would hide an undefined part.
            return _apply(term, parts) if all(part.is_finite() for part in parts) else flint.arb.nan()
    return flint.arb.const_e() if term is EULER else flint.arb.pi() if term is PI else flint.arb.nan()


def _apply(term: Term, parts: list[Ball]) -> Ball:
    match term:
        case Add():
            return sum(parts, flint.arb(0))
        case Neg():
            return -parts[0]
        case Mul():
            return prod(parts, start=flint.arb(1))
        case Div():
            return parts[0] / parts[1]
        case Pow():
            return _power(*parts)
        case Call(function) if function in _MEROMORPHIC:
            return getattr(parts[0], function)()
        case Call("log" | "sqrt" as function) if isinstance(parts[0], flint.acb):
            return getattr(parts[0], function)(analytic=True)
        case Call("arctan") if isinstance(parts[0], flint.acb):
            return parts[0].atan() if abs(parts[0].imag) < 1 else flint.arb.nan()
        case Call(function) if all(isinstance(part, flint.arb) for part in parts):
            return _real_function(function, parts)
    return flint.arb.nan()


def _power(base: Ball, exponent: Ball) -> Ball:
    if isinstance(exponent, flint.arb) and exponent.is_integer() and 0 < exponent <= 64:
        # Arb's own power is nan on a ball around zero.
        return prod([base] * int(exponent.unique_fmpz()))
    if isinstance(exponent, flint.arb) and (isinstance(base, flint.arb) or exponent.is_integer()):
        return base**exponent
    return flint.acb(base).pow(flint.acb(exponent), analytic=True)


def _real_function(function: str, parts: list[Ball]) -> Ball:
    x = parts[0]
    match function:
        case "abs":
            return abs(x)
        case "max" | "min":
            return reduce(getattr(flint.arb, function), parts)
        case "root" if x > 0:
            return x ** (1 / parts[1])
        case "gamma" if x > 0:
            return x.gamma()
        case "factorial" if x.is_integer() and x >= 0:
            return x.fac()
        case "binom" if x.is_integer() and parts[1].is_integer() and x >= 0:
            return x.fac() * (parts[1] + 1).rgamma() * (x - parts[1] + 1).rgamma()
    return getattr(x, _METHODS[function])() if function in _METHODS else flint.arb.nan()


@lru_cache(maxsize=256)
def _binder(term: Big) -> Ball:
    from proofcheck.refute.exact.series import HEAD, enclose_area_beyond, enclose_sum

    def at(point: Ball, part: Term = term.body) -> Ball:
        return _ball(part, {term.index: point}, {})

    with flint.ctx.workprec(BINDER_PRECISION):
        match term:
            case Big("sum", index, Num(lower), upper, body) if upper is INF or isinstance(upper, Num):
                return enclose_sum(body, index, int(lower), int(upper.value) if isinstance(upper, Num) else None, at)
            case Big("integral", _, lower, upper):
                ends = [_ball(lower, {}, {}), flint.arb(HEAD) if upper is INF else _ball(upper, {}, {})]
                if all(end.is_finite() for end in ends):
                    area = flint.acb.integral(lambda x, _: flint.acb(at(x)), *ends, eval_limit=MAX_INTEGRAND_CALLS)
                    beyond = enclose_area_beyond(term.body, term.index, HEAD, at) if upper is INF else 0
                    return area.real + beyond if area.is_finite() else flint.arb.nan()
    return flint.arb.nan()
