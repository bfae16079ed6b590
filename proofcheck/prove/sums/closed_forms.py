"""Rewriters for sums without families: a closed form where there is one, else a canonical sum."""

from fractions import Fraction
from itertools import combinations
from math import ceil, comb

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Monomial, Poly
from proofcheck.kernel.rules import operators, series
from proofcheck.kernel.rules.operators import over
from proofcheck.kernel.sorts import is_finite, is_series
from proofcheck.kernel.theorem import Theorem, generalise
from proofcheck.prove.algebra.summands import Summand, is_geometric, opened, root_offset, sides, slots, summands
from proofcheck.prove.engine.context import Context
from proofcheck.prove.sums import known_series
from proofcheck.terms import (
    ONE,
    ZERO,
    Big,
    Call,
    Div,
    Expect,
    Pow,
    Rel,
    Size,
    Term,
    add,
    mul,
    num,
    sub,
    substitute,
    walk,
)

MAX_SHIFT = 12
"""A shift by c writes out c terms, so a sum that starts further from its canonical form is left alone."""


def closed_form(context: Context, atom: Term) -> Theorem | None:
    if not isinstance(atom, Big) or atom.op != "sum" or isinstance(atom.upper, Size) or slots(atom):
        return None
    if (
        not (is_finite(atom) or is_series(atom))
        or atom.varies
        or any(isinstance(n, Big | Expect) for n in walk(atom.body))
    ):
        return None
    big = opened(context, atom)
    if is_series(big) and (value := known_series.evaluated(context, big)):
        return value
    parts = list(summands(context, big))
    if len(parts) != 1 or parts[0].outer is not ONE:
        return None
    if not parts[0].rest:
        antidifference = _antidifference(context, parts[0], big) if is_finite(big) else None
        return _telescoped(context, big, antidifference) if antidifference else None
    (monomial,) = context.plain.poly(big.body)
    return _partial_fractions(context, big, monomial) or _shifted(context, big, parts[0])


def _with_body(context: Context, big: Big, body: Term) -> Theorem:
    """An operator that was `opened` equals the one over a body with the same normal form, denominators cleared."""
    same = context.plain.conclude(Rel("=", big.body, body))
    return operators.termwise(generalise(same, big.index, big.lower, big.upper), big.op)


def _telescoped(context: Context, big: Big, antidifference: Term) -> Theorem | None:
    ends = context.detach(operators.telescope(over(big, antidifference)))
    if ends is None:
        return None
    steps, value = sides(ends)
    same = _with_body(context, big, steps.body if isinstance(steps, Big) else steps)
    return context.bare.combine(Rel("=", big, value), [(ONE, same), (ONE, ends)])


def _antidifference(context: Context, part: Summand, big: Big) -> Term | None:
    """earlier(k) * Q(k), where the polynomial Q solves up * Q(k + 1) - down * Q(k) = k^degree."""
    ring = context.bare
    up, difference = ring.poly(part.up), ring.poly(sub(part.up, part.down))
    pivot, raised = (difference, 0) if difference else (up, 1)
    if not ring.has_sign(pivot, "!="):
        return None
    inverse = ring.poly(Div(ONE, pl.to_term(pivot)))
    found: dict[int, Poly] = {}
    for power in range(part.degree, -1, -1):
        higher = pl.total(pl.scale(value, comb(exponent, power)) for exponent, value in found.items())
        left = pl.minus(pl.constant(power == part.degree), ring.times(up, higher))
        found[power + raised] = pl.scale(ring.times(left, inverse), Fraction(1, 1 + raised * power))
    return mul(part.earlier, add(*[mul(pl.to_term(value), Pow(big.index, num(n))) for n, value in found.items()]))


def _partial_fractions(context: Context, big: Big, monomial: Monomial) -> Theorem | None:
    """One step towards simple fractions. Denominators that no shift makes equal stay together, as nothing cancels."""
    rational = [factor for factor in monomial if not is_geometric(factor[0], big.index)]
    lines = [(atom, power, found) for atom, power in rational if (found := root_offset(context, atom, big.index))]
    if len(lines) < len(rational) or any(power.denominator != 1 for _, power in rational):
        return None

    def times(atom: Term, slope: Fraction) -> Poly:
        return {pl.merge(monomial, ((atom, 1),)): 1 / slope}

    below = [(atom, found) for atom, power, found in lines if power < 0]
    for (first, (a, c)), (second, (b, d)) in combinations(below, 2):
        if (c - d).denominator == 1 and 0 < abs(c - d) <= MAX_SHIFT:
            split = pl.scale(pl.minus(times(first, a), times(second, b)), 1 / (c - d))
            return _with_body(context, big, pl.to_term(split))
    if below and dict(monomial).get(big.index, 0) > 0:
        atom, (slope, offset) = below[0]
        lowered = pl.multiply(pl.minus(times(atom, slope), {monomial: offset}), pl.atom(big.index, -1))
        return _with_body(context, big, pl.to_term(lowered))
    return None


def _offset(context: Context, big: Big, rest: Monomial) -> int:
    """The least c, rounded up, among the arguments k + c of the factors; 0 if an argument is of another kind."""
    arguments = [atom.args[0] if isinstance(atom, Call) else atom for atom, _ in rest]
    found = [root_offset(context, argument, big.index) for argument in arguments]
    return min(ceil(each[1]) for each in found if each) if all(found) else 0


def _shifted(context: Context, big: Big, part: Summand) -> Theorem | None:
    """The sum of g(k + c) by that of g(k), so that sums which differ by a few terms share an atom."""
    shift = _offset(context, big, part.rest)
    if not 0 < abs(shift) <= MAX_SHIFT or not context.shows(Rel("!=", mul(part.up, part.down), ZERO)):
        return None
    k = big.index
    if is_series(big):
        return _shifted_series(context, big, part, shift)
    if big.lower is not ONE:
        return None
    canonical = Big("sum", k, ONE, add(big.upper, num(shift)), substitute(big.body, {k: sub(k, num(shift))}))
    if shift < 0:
        return _telescoped_shift(context, big, canonical.body, -shift)
    split = context.detach(operators.split_range(canonical, num(shift)))
    value = sub(canonical, Big("sum", k, ONE, num(shift), canonical.body))
    return split and context.bare.combine(Rel("=", big, value), [(num(-1), split)])


def _telescoped_shift(context: Context, big: Big, later: Term, count: int) -> Theorem | None:
    """The sum of g(k - count) by that of g(k) over the same range: their terms differ by a telescoping sum."""
    window = add(*[substitute(big.body, {big.index: add(big.index, num(step))}) for step in range(count)])
    ends = context.detach(operators.telescope(over(big, window)))
    return ends and context.bare.combine(Rel("=", big, sub(over(big, later), sides(ends)[1])), [(num(-1), ends)])


def _shifted_series(context: Context, big: Big, part: Summand, shift: int) -> Theorem | None:
    """A power of k + c by that of k + c - 1 or k + c + 1. Their difference converges, even where they do not."""
    if len(part.rest) != 1 or part.degree or part.geometric is not ONE or part.rest[0][1] >= 0:
        return None
    k, (atom, power) = big.index, part.rest[0]
    found = root_offset(context, atom, k)
    if found is None:
        return None
    direction = 1 if shift > 0 else -1
    neighbour = substitute(big.body, {k: sub(k, num(direction))})
    falling, offset = (neighbour, found[1] - 1) if shift > 0 else (big.body, found[1])
    if not context.shows(Rel(">", add(big.lower, num(offset)), ZERO)):
        return None
    law = context.detach(series.telescoping(over(big, falling), big.lower, ONE, num(offset), num(-power)))
    if law is None:
        return None
    equation = known_series.value_of(law)
    value = add(over(big, neighbour), mul(num(-direction), sides(equation)[1]))
    return context.bare.combine(Rel("=", big, value), [(num(-direction), equation)])
