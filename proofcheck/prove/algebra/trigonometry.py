"""Trigonometric functions as polynomials in the sines and cosines of single angles, and hyperbolic ones by exp."""

from collections.abc import Iterator
from fractions import Fraction
from math import floor

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.kernel.rules import trigonometry
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, separate
from proofcheck.prove.algebra.elementary import SideConditions
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import leaves
from proofcheck.terms import ONE, PI, And, Call, Formula, Rel, Term, add, call, mul, num, square, sub, within

MAX_MULTIPLE = 8
MAX_ANGLES = 4
"""Past these the addition formulas give polynomials too large to help."""
HALF_TURN = ((PI, 1),)


def angles(known: SideConditions, atom: Term) -> Theorem | None:
    match atom:
        case Call("tan" | "sinh" | "cosh" | "tanh" | "arccos"):
            return known.detach(trigonometry.definition(atom))
        case Call("sin" | "cos" as function, (Call("arcsin" | "arctan") as angle,)):
            return known.detach(separate(trigonometry.inverse(angle))[function == "cos"])
        case Call("sin" | "cos" as function, (angle,)):
            both = _simpler(known.bare.poly(angle))
            return both and separate(both)[function == "cos"]
        case Call("arcsin" | "arctan", (argument,)) if not argument.free:
            shares = [Fraction(0), *(sign * share for share in trigonometry.SQUARED_SINES for sign in (1, -1))]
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
        return split(Fraction(1, size.denominator)) if 1 < size.numerator <= MAX_MULTIPLE else None
    if size > Fraction(1, 2):
        return split(max(floor(size), 1))
    if size in trigonometry.SQUARED_SINES:
        return trigonometry.special_angle(Fraction(size))
    return split(Fraction(1, 4)) if size.denominator == 12 else None


def angle_facts(known: SideConditions, atom: Term) -> Iterator[Theorem]:
    match atom:
        case Call("sin" | "cos", (angle,)):
            yield trigonometry.pythagoras(angle)
            yield from _signs(known, atom)
            poly = known.bare.poly(angle)
            parts = pl.content(poly).denominator
            if 1 < parts <= MAX_MULTIPLE and angle.free:
                # A fraction of an angle is tied to the next larger one, which is no multiple of it in normal form.
                least = next(factor for factor in range(2, parts + 1) if parts % factor == 0)
                yield trigonometry.angle_sum(angle, mul(num(least - 1), angle))
        case Call("arcsin" | "arctan"):
            yield from separate(trigonometry.inverse(atom))[2:]


def _signs(known: SideConditions, atom: Call) -> list[Theorem]:
    """The sign in the angle's quadrant or, if it may lie in several, in each. Those cases are slow for z3."""
    if not known.shows(And(tuple(within(atom.args[0], mul(num(-2), PI), mul(num(2), PI))))):
        return []
    cases = separate(trigonometry.quadrant(atom))
    return next(([sign] for sign in map(known.detach, cases) if sign), cases)


def by_pythagoras(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """An identity whose two sides agree once each cos^2 is 1 - sin^2."""
    if not isinstance(goal, Rel) or goal.op != "=":
        return None
    normal = context.full.formula(goal)
    if not isinstance(normal, Rel) or not any(
        isinstance(leaf, Call) and leaf.function == "cos" for leaf in leaves(normal)
    ):
        return None
    poly, products = context.gap(normal), []
    for cosine in pl.atoms(poly):
        if isinstance(cosine, Call) and cosine.function == "cos":
            law = trigonometry.pythagoras(cosine.args[0])
            circle = context.full.poly(sub(add(square(call("sin", *cosine.args)), square(cosine)), ONE))
            while part := {
                pl.merge(key, ((cosine, -2),)): value for key, value in poly.items() if dict(key).get(cosine, 0) >= 2
            }:
                products.append((pl.to_term(part), law))
                poly = pl.minus(poly, context.full.times(part, circle))
    return None if poly else context.full.conclude(goal, context.full.combine(normal, products))
