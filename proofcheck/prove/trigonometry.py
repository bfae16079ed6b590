"""Trigonometric functions as polynomials in the sines and cosines of single angles, and hyperbolic ones by exp."""

from collections.abc import Iterator
from fractions import Fraction
from math import floor

from proofcheck.kernel import polynomial as pl
from proofcheck.kernel import trigonometry
from proofcheck.kernel.polynomial import Poly
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, separate
from proofcheck.prove.elementary import Knowledge
from proofcheck.terms import PI, Call, Term, mul, num

MAX_MULTIPLE = 8
MAX_ANGLES = 4
"""Past these the addition formulas give polynomials too large to help."""
HALF_TURN = ((PI, 1),)


def angles(known: Knowledge, atom: Term) -> Theorem | None:
    match atom:
        case Call("tan" | "sinh" | "cosh" | "tanh" | "arccos"):
            return known.detach(trigonometry.definition(atom))
        case Call("sin" | "cos" as function, (angle,)):
            both = _simpler(known.bare.poly(angle))
            return both and separate(both)[function == "cos"]
        case Call("arcsin" | "arctan", (argument,)) if not argument.free:
            shares = (0, *(sign * share for share in trigonometry.SQUARED_SINES for sign in (1, -1)))
            laws = (trigonometry.inverse_undoes(atom, mul(num(share), PI)) for share in shares)
            return next(filter(None, map(known.detach, laws)), None)
    return None


def _simpler(angle: Poly) -> Theorem | None:
    """The sine and cosine of the angle, by those of simpler ones."""
    if not angle:
        return trigonometry.half_turns(num(0))
    (monomial, size), *others = pl.ordered(angle)

    def split(part: pl.Rational) -> Theorem:
        return trigonometry.angle_sum(pl.to_term({monomial: part}), pl.to_term(pl.minus(angle, {monomial: part})))

    if others:
        return split(size) if len(angle) <= MAX_ANGLES else None
    if size < 0:
        return trigonometry.opposite_angle(pl.to_term({monomial: -size}))
    if is_integer(count := pl.to_term({pl.merge(monomial, pl.reciprocal(HALF_TURN)): size})):
        return trigonometry.half_turns(count)
    if monomial != HALF_TURN:
        return split(Fraction(1, size.denominator)) if monomial and 1 < size.numerator <= MAX_MULTIPLE else None
    if size > Fraction(1, 2):
        return split(max(floor(size), 1))
    if size in trigonometry.SQUARED_SINES:
        return trigonometry.special_angle(Fraction(size))
    return split(Fraction(1, 4)) if size.denominator == 12 else None


def angle_facts(known: Knowledge, atom: Term) -> Iterator[Theorem]:
    match atom:
        case Call("sin" | "cos", (angle,)):
            yield trigonometry.pythagoras(angle)
            yield trigonometry.quadrant(atom)
            poly = known.bare.poly(angle)
            parts = pl.content(poly).denominator
            if 1 < parts <= MAX_MULTIPLE and angle.free:
                # A fraction of an angle is tied to the next larger one, which is no multiple of it in normal form.
                least = next(factor for factor in range(2, parts + 1) if parts % factor == 0)
                yield trigonometry.angle_sum(angle, mul(num(least - 1), angle))
        case Call("arcsin" | "arctan"):
            yield trigonometry.inverse(atom)
