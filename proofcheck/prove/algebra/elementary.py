"""Cheap facts about one exponential, logarithm, power, rounding or factorial, and the normal form of factorials."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, isfinite, log10
from typing import Protocol

from proofcheck.kernel.arithmetic.enclosures import positive_on_box
from proofcheck.kernel.normal.normaliser import Normaliser
from proofcheck.kernel.rules import elementary
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, separate
from proofcheck.prove.sampling.floats import number
from proofcheck.terms import EULER, ONE, PI, ZERO, Call, Const, Div, Formula, Num, Pow, Rel, Term, add, call, num, sub

CONSTANT_DIGITS = 6
"""Of the bounds that z3 is given for a constant such as log 2. Longer ones slow it down."""
MAX_SHIFT = 12
"""(n + c)! is written by n! for c up to this size."""


class SideConditions(Protocol):
    """What a lemma or a rewriter may ask of the place where it is used."""

    @property
    def bare(self) -> Normaliser: ...

    def shows(self, condition: Formula) -> Theorem | None: ...

    def detach(self, theorem: Theorem) -> Theorem | None: ...


def elementary_signs(known: SideConditions, atom: Term) -> Iterator[Theorem]:
    match atom:
        case _ if atom in (EULER, PI):
            yield elementary.is_positive(atom)
        case Call("exp", (exponent,)):
            yield elementary.is_positive(atom)
            yield from _against_one(atom) if exponent.free else ()
        case Call("log", (argument,)):
            yield from _against_one(argument)
        case Pow(base, exponent) if known.shows(Rel(">", base, ZERO)):
            yield from separate(elementary.power_sign(base, exponent))[:1]
            for small, large in ((ZERO, exponent), (exponent, ZERO)) if exponent.free else ():
                yield from (elementary.power_in_exponent(base, small, large, op) for op in elementary.ORDERS)
        case Pow(base, exponent):
            yield elementary.power_sign(base, exponent)
        case Call("floor" | "ceil" | "sign"):
            yield elementary.characterisation(atom)
        case Call("root", (_, Num(degree))) if degree > 0 and degree % 2 == 1:
            yield elementary.characterisation(atom)
        case Call("factorial" | "binom", arguments) if all(map(is_integer, arguments)):
            yield elementary.is_a_count(atom)


def _against_one(term: Term) -> Iterator[Theorem]:
    return (elementary.log_is_increasing(term, ONE, op) for op in ("<", ">"))


def constant_bounds(known: SideConditions, atom: Term) -> tuple[Theorem, ...]:
    return _decimal_bounds(atom) if isinstance(atom, Const | Call | Pow) and not atom.free else ()


@lru_cache(maxsize=256)
def _decimal_bounds(constant: Term) -> tuple[Theorem, ...]:
    value = number(constant)
    if not isfinite(value) or not 1e-30 < abs(value) < 1e30:
        return ()
    unit = Fraction(10) ** (floor(log10(abs(value))) - CONSTANT_DIGITS)
    low, high = num(floor(value / unit - 0.01) * unit), num(ceil(value / unit + 0.01) * unit)
    found = (positive_on_box(gap, {}, 64, lambda: True) for gap in (sub(constant, low), sub(high, constant)))
    return tuple(filter(None, found))


def factorials(known: SideConditions, atom: Term) -> Theorem | None:
    """Binomial coefficients become factorials, and a factorial loses the number that is added to its argument."""
    if not isinstance(atom, Call) or atom.function not in ("factorial", "binom"):
        return None
    if all(isinstance(argument, Num) for argument in atom.args):
        return elementary.counted(atom)
    if atom.function == "binom":
        return _binomial(known, *atom.args)
    (n,) = atom.args
    shift = known.bare.poly(n).get((), 0)
    if 0 < shift <= MAX_SHIFT:
        return known.detach(elementary.factorial_step(n))
    following = add(n, ONE)
    if -MAX_SHIFT <= shift < 0 and (step := known.detach(elementary.factorial_step(following))):
        equation = Rel("=", atom, Div(call("factorial", following), following))
        return known.bare.combine(equation, [[Div(num(-1), following), step]])
    return None


def _binomial(known: SideConditions, n: Term, k: Term) -> Theorem | None:
    inside, outside, same_place, next_place, pascal = separate(elementary.binomial(n, k))
    if found := known.detach(inside) or known.detach(outside):
        return found
    reach = num(MAX_SHIFT)
    if known.shows(Rel("<=", k, add(n, reach))) and known.shows(Rel(">=", add(k, reach), ZERO)):
        return known.detach(same_place if known.shows(Rel(">=", k, ZERO)) else next_place)
    return known.detach(pascal) if 0 < known.bare.poly(n).get((), 0) <= MAX_SHIFT else None
