"""Showing that an expectation is finite: its body is bounded where it grows fast, or is made from others with means."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import chain

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.moments import has_all_moments, moment_conditions
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.measurable import is_determined
from proofcheck.kernel.rules import integrability, probability
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import RuleError, Theorem, assume, instantiate, modus_ponens, separate
from proofcheck.prove.algebra import majorants
from proofcheck.prove.algebra.extremes import below_the_sum, is_extreme
from proofcheck.prove.algebra.summands import sides
from proofcheck.prove.engine.arithmetic import by_arithmetic, instances
from proofcheck.prove.engine.context import Context
from proofcheck.prove.probability.expectations import copies, independent_splits
from proofcheck.prove.probability.random_indices import over_the_values
from proofcheck.prove.scalar.forms import grouped
from proofcheck.prove.shapes import factors, is_call, is_exponential, outermost
from proofcheck.prove.sums.products import independent_factors
from proofcheck.terms import (
    INF,
    ONE,
    TWO,
    Big,
    Call,
    Determined,
    Div,
    Expect,
    Forall,
    Pow,
    Rel,
    Sym,
    Term,
    add,
    call,
    fresh,
    mul,
    num,
    square,
    sub,
    substitute,
    walk,
)


def has_mean(context: Context, mean: Expect) -> Theorem | None:
    if mean.given:
        return _by_parts(context, mean, [(ONE, mean.body)]) or _by_parts(context, mean, _parts(context, mean))
    if context.strategy.supposes_means:
        if has_mean not in context.kept:
            context.kept[has_mean] = context.using(supposes_means=False)
        strict: Context = context.kept[has_mean]
        return strict.shows(exists(mean)) or _by_parts(context, mean, _parts(context, mean)) or _supposed(context, mean)
    proof = _bounded(context, mean.body) or _from_others(context, mean)
    context.work.lacks_a_mean |= proof is None
    return proof


def _from_others(context: Context, mean: Expect) -> Theorem | None:
    body, inner = mean.body, _unsigned(mean.body)
    listed = isinstance(body, Big) and body.op in ("sum", "max", "min") and is_finite(body) and body
    if listed and (proof := context.detach(integrability.finite_sum(listed))):
        return proof
    if proof := _below_the_sum(context, body):
        return proof
    for equation in over_the_values(context, mean):
        parts: list[tuple[Term, Term]] = [(ONE, sides(equation)[0])]
        if has_all_moments(parts[0][1]) and sides(equation)[1] is body:
            expansion = context.bare.combine(integrability.expansion(body, parts), [(num(-1), equation)])
            return context.detach(integrability.combination(mean, parts, expansion))
    known = list(_known(context, body))
    if law := independent_factors(context, inner):
        equation, finite = separate(law)
        known += [(whole.body, finite) for whole in sides(equation)[:1] if isinstance(whole, Expect)]
    if not (known or context.universals):
        plain = any(is_call(node, "log") for node in walk(inner)) and has_all_moments(context.full.term(inner))
        return _by_parts(context, mean, [(ONE, context.full.term(body))]) if plain else None
    same: list[list[tuple[Term, Term]]] = [[(ONE, other)] for other, _ in known if _unsigned(other) is inner]
    if not same and (proof := _by_parts(context, mean, _parts(context, mean))):
        return proof
    for parts in chain(same, _majorants(context, inner, known), _by_squares(context, inner, known)):
        if bound := context.shows(integrability.domination(body, parts)):
            rule = integrability.dominated(body, parts, bound)
            means = [dict(known).get(other) or context.shows(exists(Expect(other))) for _, other in parts]
            if all(means):
                return modus_ponens(rule, *filter(None, means))
    with suppress(RuleError):
        proofs = map(context.detach, _laws(context, mean))
        return next((proof for proof in proofs if proof and proof.conclusion is exists(mean)), None)
    return None


def _below_the_sum(context: Context, body: Term) -> Theorem | None:
    """A function of a maximum is in size at most the sum of the same function of each entry."""
    if not any(map(is_exponential, walk(body))):
        return None
    size = call("abs", context.full.term(_unsigned(body)))
    big = next((part for part in outermost(size) if isinstance(part, Big) and is_extreme(part) and part.varies), None)
    below = below_the_sum(context, size, big) if big else None
    if below is None:
        return None
    parts = [(ONE, sides(below)[1])]
    bound = by_arithmetic(context, integrability.domination(body, parts), [below])
    return bound and context.detach(integrability.dominated(body, parts, bound))


def _laws(context: Context, mean: Expect) -> Iterator[Theorem]:
    """The rules that pass a mean on to a monomial: from before conditioning, from its factors, and from a copy."""
    match factors(mean.body):
        case (Pow(Expect() as inner, exponent),) if exponent is TWO:
            yield integrability.conditioned_square(inner)
        case parts:
            for inner in (part for part in parts if isinstance(part, Expect) and part.given):
                yield integrability.conditioned(mean.body, inner)
    for split in independent_splits(context, mean):
        yield probability.independent_integrability(mean.body, *split)
    for theorem, member, named in copies(context, mean):
        others = (other for other in named if other is not member)
        yield from (probability.same_integrability(theorem, mean.body, member, other) for other in others)


def _supposed(context: Context, mean: Expect) -> Theorem | None:
    """The mean exists by a new hypothesis, which speaks of every value of the search's own indices."""
    indices = context.work.indices
    own = sorted(indices.reachable(mean), key=lambda index: len(indices.reachable(index)))
    need = exists(mean)
    for index in reversed(own):
        letter = fresh(replace(index, name="i"), need, *indices.ranges[index])
        need = Forall(letter, *indices.ranges[index], substitute(need, {index: letter}))
    context.work.supposed_means[need] = None
    proof: Theorem | None = assume(need)
    for index in own:
        proof = proof and context.detach(instantiate(proof, index))
    return proof


def _by_parts(context: Context, mean: Expect, parts: list[tuple[Term, Term]]) -> Theorem | None:
    if not mean.given and [other for _, other in parts] == [mean.body]:
        return None
    equation = context.shows(integrability.expansion(mean.body, parts))
    return equation and context.detach(integrability.combination(mean, parts, equation))


def _parts(context: Context, mean: Expect) -> list[tuple[Term, Term]]:
    """The body as multiples of the sums that are stated to have a mean, and of monomials for the rest."""
    ring = context.full

    def by_unknown_part(poly: pl.Poly) -> dict[pl.Monomial, pl.Poly]:
        return grouped(poly, lambda atom: not (is_determined(atom, mean.given) or _is_given(context, atom, mean)))

    parts: list[tuple[Term, Term]] = []
    rest = ring.poly(mean.body)
    for other, _ in _known(context, mean.body):
        whole = _unsigned(other)
        theirs, ours = by_unknown_part(ring.poly(whole)), by_unknown_part(rest)
        fast = [part for part in theirs if not has_all_moments(pl.monomial_term(part))]
        if fast and len(theirs) > 1 and all(part in ours for part in fast):
            factor = ring.term(Div(pl.to_term(ours[fast[0]]), pl.to_term(theirs[fast[0]])))
            parts.append((factor, whole))
            rest = pl.minus(rest, ring.poly(mul(factor, whole)))
    return [*parts, *((pl.to_term(factor), pl.monomial_term(part)) for part, factor in by_unknown_part(rest).items())]


def _is_given(context: Context, atom: Term, mean: Expect) -> bool:
    return bool(mean.given and context.shows(Determined(atom, mean.given)))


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
    """The bodies that are stated to have a mean and are not presumed to, and the names of such bodies."""
    for theorem in (*context.known, *instances(context, [body])):
        match theorem.conclusion:
            case Rel("<", Expect(other, ()), limit) if limit is INF:
                if not (context.strategy.presumes_moments and has_all_moments(other)):
                    yield other, theorem
            case Rel("=", Sym(random=True) as name, value) if not has_all_moments(value):
                for power in (name, square(name)) if context.strategy.presumes_moments else ():
                    if proof := _bounded(context, power):
                        yield power, proof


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


def _by_squares(context: Context, body: Term, known: list[tuple[Term, Theorem]]) -> Iterator[list[tuple[Term, Term]]]:
    """A product is below the squares of its factors; and a summand of a known square, below that and the others'."""
    parts = factors(body)
    if len(parts) == 2 and all(isinstance(part, Sym | Expect) for part in parts):
        yield [(ONE, square(part)) for part in parts]
    squared = body.base if isinstance(body, Pow) and body.exponent is TWO else None
    for other, _ in known if squared else ():
        match _unsigned(other):
            case Pow(base, exponent) if exponent is TWO and squared:
                groups = grouped(context.full.poly(base), lambda atom: atom.varies)
                if len(groups) > 1 and (own := pl.as_constant(groups.get(((squared, 1),), {}))):
                    rest = context.full.term(sub(base, mul(num(own), squared)))
                    yield [(num(2 / Fraction(own) ** 2), each) for each in (other, square(rest))]
    if isinstance(body, Sym | Expect):
        yield [(ONE, ONE), (ONE, square(body))]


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
