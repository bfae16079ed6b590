"""Showing that an expectation is finite: its body is bounded where it grows fast, or lies below one with a mean."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.moments import has_all_moments, moment_conditions
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules import integrability
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem, modus_ponens, separate
from proofcheck.prove.algebra import majorants
from proofcheck.prove.algebra.summands import sides
from proofcheck.prove.engine.arithmetic import instances
from proofcheck.prove.engine.context import Context
from proofcheck.prove.sums.products import independent_factors
from proofcheck.terms import INF, ONE, Big, Call, Expect, Rel, Sym, Term, add, call, mul, num, substitute


def has_mean(context: Context, mean: Expect) -> Theorem | None:
    if mean.given:
        return None
    body = mean.body
    if proof := _bounded(context, body):
        return proof
    inner = _unsigned(body)
    if inner is body and isinstance(body, Big) and body.op in ("sum", "max", "min") and is_finite(body):
        return context.detach(integrability.finite_sum(body))
    known = list(_known(context, body))
    if law := independent_factors(context, inner):
        equation, finite = separate(law)
        known += [(whole.body, finite) for whole in sides(equation)[:1] if isinstance(whole, Expect)]
    for parts in _majorants(context, inner, known) if known or context.universals else ():
        if bound := context.shows(integrability.domination(body, parts)):
            rule = integrability.dominated(body, parts, bound)
            means = [dict(known).get(other) or context.shows(exists(Expect(other))) for _, other in parts]
            if all(means):
                return modus_ponens(rule, *filter(None, means))
    return None


def _unsigned(body: Term) -> Term:
    return body.args[0] if isinstance(body, Call) and body.function == "abs" else body


def _bounded(context: Context, body: Term) -> Theorem | None:
    @cache
    def ceiling(term: Term, around: Sequence[Big]) -> Term | None:
        points: dict[Sym, Sym] = {}
        for big in around:
            ends = (substitute(end, points) for end in (big.lower, big.upper))
            points[big.index] = context.fresh_index(*ends, body, *points.values())
        generic = substitute(term, points)
        bound = majorants.ceiling(context, generic, lambda node: node.varies)
        if bound is None or not context.shows(Rel("<=", generic, bound)):
            return None
        return substitute(bound, {point: index for index, point in points.items()})

    bounded = not context.strategy.presumes_moments
    needs = moment_conditions(body, ceiling, bounded=bounded)
    bounds = [proof for need in needs or () if (proof := context.shows(need))]
    if needs is None or len(bounds) < len(needs):
        return None
    return integrability.by_bounds(body, ceiling, bounds, bounded=bounded)


def _known(context: Context, body: Term) -> Iterator[tuple[Term, Theorem]]:
    """The bodies that are stated to have a mean, and are not presumed to."""
    for theorem in (*context.known, *instances(context, [body])):
        match theorem.conclusion:
            case Rel("<", Expect(other, ()), limit) if limit is INF:
                if not (context.strategy.presumes_moments and has_all_moments(other)):
                    yield other, theorem


def _majorants(context: Context, body: Term, known: list[tuple[Term, Theorem]]) -> Iterator[list[tuple[Term, Term]]]:
    """Monomial by monomial; then the known bodies together, which covers products and roots of them."""
    parts: list[tuple[Term, Term]] = []
    for monomial, value in pl.ordered(context.plain.poly(body)):
        fixed = tuple(factor for factor in monomial if not factor[0].varies)
        moving = pl.merge(monomial, pl.reciprocal(fixed))
        parts.append(_multiple(context, pl.to_term({fixed: value}), moving, known))
    if [other for _, other in parts] != [body]:
        yield parts
    factor = add(ONE, *[c for c, _ in parts])
    yield [(factor, other) for other in (ONE, *(other for other, _ in known))]


def _multiple(context: Context, c: Term, moving: pl.Monomial, known: list[tuple[Term, Theorem]]) -> tuple[Term, Term]:
    """A part that bounds c times the monomial: a known body if they differ by a bounded factor, else the monomial."""
    for other, _ in known:
        theirs = context.plain.poly(_unsigned(other))
        if len(theirs) == 1:
            ((monomial, value),) = theirs.items()
            quotient = pl.monomial_term(pl.merge(moving, pl.reciprocal(monomial)))
            if bound := majorants.size(context, quotient, lambda node: node.varies):
                return mul(call("abs", c), num(1 / abs(Fraction(value))), bound), other
    return call("abs", c), pl.monomial_term(moving)
