"""Comparing two sides by their logarithms or their exponentials."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from typing import Protocol, TypeAlias

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import Normaliser, gap
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.kernel.rules import elementary
from proofcheck.kernel.theorem import Theorem, modus_ponens, separate
from proofcheck.prove.sampling.floats import Points
from proofcheck.prove.scalar.forms import functions, grouped, high_powers
from proofcheck.prove.shapes import is_call, is_exponential, is_function, leaves
from proofcheck.terms import EULER, ONE, ZERO, And, Formula, Neg, Rel, Term, call, mul, num

Prove: TypeAlias = Callable[[Rel], Theorem | None]
MAX_LOG_COEFFICIENT = 12


class Sampled(Protocol):
    """Facts about real numbers, with points that meet them."""

    full: Normaliser
    points: Points

    def shows(self, condition: Formula) -> Theorem | None: ...

    def detach(self, theorem: Theorem, *shown: Theorem) -> Theorem | None: ...

    def by_arithmetic(self, goal: Formula, lemmas: Sequence[Theorem] = ()) -> Theorem | None: ...


def sides_for_logarithms(region: Sampled, poly: Poly) -> tuple[Term, Term] | None:
    """(A, B) such that the polynomial is A - B, A is positive at the points, and log A - log B is simpler."""
    poly = region.full.cleared(poly, keep_sign=True)
    moving = [atom for atom in pl.atoms(poly) if is_exponential(atom) and atom is not EULER]
    if not moving and len(high_powers(pl.to_term(poly))) > 1:
        moving = [power.base for power in high_powers(pl.to_term(poly))]
    if not moving or any(is_call(atom, "log", "sin", "cos", "factorial") and atom.free for atom in pl.atoms(poly)):
        return None
    hardest = max(moving, key=lambda atom: (len(atom.free), len(atom.key)))
    for selects in (moving.__contains__, lambda atom: atom is hardest):
        groups = grouped(poly, selects)
        hidden = any(hardest in functions(pl.to_term(coefficient)) for coefficient in groups.values())
        if len(groups) == 2 and not hidden:
            parts = [mul(pl.to_term(coefficient), pl.monomial_term(key)) for key, coefficient in groups.items()]
            for large, small in permutations(parts):
                signs = region.points.signs(large)
                if not (signs == -1).any() and ((signs == 1).any() or region.shows(Rel(">", large, ZERO))):
                    return large, Neg(small)
    return None


def _unit_of_logarithms(poly: Poly) -> pl.Rational | None:
    """A number of which each logarithm's coefficient is a small multiple."""
    groups = {key: value for key, value in grouped(poly, lambda atom: is_call(atom, "log")).items() if key}
    weights = {key: weight for key, value in groups.items() if (weight := pl.as_constant(value))}
    if len(weights) < len(groups) or any(len(key) > 1 or key[0][1] != 1 for key in groups):
        return None
    unit = pl.content(weights)
    small = all(abs(weight / unit) <= MAX_LOG_COEFFICIENT for weight in weights.values())
    return unit if small and groups else None


def _exponentiated(poly: Poly, unit: pl.Rational) -> Term:
    return call("exp", pl.to_term(pl.scale(poly, Fraction(1) / unit)))


def on_both_sides(region: Sampled, poly: Poly) -> Iterator[Theorem]:
    """The sign of the polynomial, tied to the same comparison after log or exp."""
    unit = _unit_of_logarithms(poly)
    sides = (_exponentiated(poly, unit), ONE) if unit else sides_for_logarithms(region, poly)
    if sides:
        yield from (elementary.log_is_increasing(*sides, op) for op in ("<", ">"))
        # The signs of the sides are products, which linear arithmetic cannot work out.
        yield from filter(None, (region.shows(Rel(">", side, ZERO)) for side in sides))


def by_logarithms(region: Sampled, goal: Rel, sides: tuple[Term, Term], prove: Prove) -> Theorem | None:
    op = gap(goal)[0]
    signs = region.shows(And(tuple(Rel(">", side, ZERO) for side in sides)))
    logs = signs and prove(Rel(op, call("log", sides[0]), call("log", sides[1])))
    if not signs or not logs:
        return None
    law = separate(elementary.log_is_increasing(*sides, op))[1]
    return region.by_arithmetic(goal, [modus_ponens(law, logs, signs)])


def by_exponentials(region: Sampled, goal: Rel, prove: Prove) -> Theorem | None:
    op, poly = gap(goal)[0], region.full.poly(gap(goal)[1])
    if not (unit := _unit_of_logarithms(poly)):
        return None
    product = _exponentiated(poly, unit)
    if any(is_call(atom, "log") for atom in functions(region.full.term(product))) or not (
        above := prove(Rel(op, product, ONE))
    ):
        return None
    logs = region.detach(separate(elementary.log_is_increasing(product, ONE, op))[0], above)
    return logs and region.full.combine(goal, [[logs, num(unit)]])


def by_inverse(region: Sampled, goal: Formula) -> Theorem | None:
    """The goal, if arithmetic shows it after one such step."""
    if not isinstance(goal, Rel) or goal.op == "!=":
        return None
    if not any(map(is_function, leaves(region.full.formula(goal)))):
        return None
    sides = sides_for_logarithms(region, region.full.poly(gap(goal)[1]))
    if sides and not region.points.refutes(Rel(">", sides[1], ZERO)):
        return by_logarithms(
            region, goal, sides, lambda logs: region.by_arithmetic(logs) or _by_common_factor(region, logs)
        )
    return by_exponentials(region, goal, region.by_arithmetic) or _by_common_factor(region, goal)


def _by_common_factor(region: Sampled, goal: Rel) -> Theorem | None:
    """As p log a - p log b."""
    op, poly = gap(goal)[0], region.full.poly(gap(goal)[1])
    groups = list(grouped(poly, lambda atom: is_call(atom, "log")).items())
    if len(groups) < 2 or not all(key for key, _ in groups) or pl.as_constant(groups[0][1]):
        return None
    factor = pl.to_term(groups[0][1])
    factor = Neg(factor) if region.points.refutes(Rel(">=", factor, ZERO)) else factor
    ratios = [pl.signed_content(value) / pl.signed_content(region.full.poly(factor)) for _, value in groups]
    rest = pl.to_term({key: ratio for (key, _), ratio in zip(groups, ratios, strict=True)})
    if region.full.poly(mul(factor, rest)) != poly or not (sign := region.shows(Rel(op, factor, ZERO))):
        return None
    logs = by_exponentials(region, Rel(op, rest, ZERO), region.by_arithmetic)
    return logs and region.full.combine(goal, [[sign, logs]])
