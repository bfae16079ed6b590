"""Choosing the two sequences, or random variables, for the Cauchy-Schwarz inequality."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Monomial
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.algebra.extremes import below_the_sum, is_extreme
from proofcheck.prove.algebra.roots import by_squares, count_roots
from proofcheck.prove.averages.integrands import MAX_CANDIDATES, Integrands, integrands_in, is_size
from proofcheck.prove.averages.operators import Expectation, Summation
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, USUAL_LIMIT, by_arithmetic, gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import coefficient_of, factors, has_operator, is_equation
from proofcheck.terms import ONE, TWO, ZERO, Big, Expect, Formula, If, Mul, Neg, Pow, Rel, Sym, Term, call, mul, square


def instances(integrands: Integrands) -> Iterator[Theorem]:
    """The inequality wherever its three averages stand among the integrands. What the author squared comes first."""
    squared = [body.base for body in integrands.written if isinstance(body, Pow) and body.exponent is TWO]
    triples: list[tuple[Term, Term, Term]] = [(ONE, body, ONE) for body in integrands.written if is_size(body)]
    triples += [(ONE, first, second) for first, second in combinations(dict.fromkeys((*squared, ONE)), 2)]
    pairs = (parts for body in integrands.written if len(parts := factors(body)) == 2)
    triples += [(ONE, pair[0], pair[1]) for pair in pairs if any(isinstance(part, If) for part in pair)]
    useful = (
        triple
        for source in (triples, _from_products(integrands))
        for triple in source
        if integrands.holds(mul(*triple))
    )
    for triple in dict.fromkeys(islice(useful, MAX_CANDIDATES)):
        if lemma := integrands.average.cauchy_schwarz(integrands.context, *triple):
            yield lemma


def _from_products(integrands: Integrands) -> Iterator[tuple[Term, Term, Term]]:
    """(w, a, b) such that w a^2 and w b^2 are bodies here, or have a known average."""
    context, average = integrands.context, integrands.average
    polys = [context.plain.poly(body) for body in (*integrands.monomials, ONE, *integrands.written)]
    present = [context.plain.factored(poly)[1] for poly in polys if poly]
    for monomial in list(present) if isinstance(average, Summation) else ():
        parts = (part for part in (monomial[:1], monomial[1:]) if part)
        present += [part for part in parts if not has_operator(context.full.term(average.of(pl.monomial_term(part))))]
    rooted = {base for monomial in present for base, power in monomial if power.denominator > 1}
    for left, right in combinations(list(dict.fromkeys(present))[:MAX_CANDIDATES], 2):
        # The mixed average would hold a root that stands nowhere here, and normalising it is costly.
        odd = (base for base, power in pl.merge(left, right) if power % 2 and base not in rooted)
        if any(isinstance(base, Sym) and average.moves(base) for base in odd):
            continue
        weight, first, second = _halves(left, right)
        sizes = (call("abs", first), call("abs", second))
        yield weight, first, second
        if context.plain.poly(mul(*sizes)) != context.plain.poly(mul(first, second)):
            yield weight, *sizes


def _halves(left: Monomial, right: Monomial) -> tuple[Term, Term, Term]:
    """(w, a, b) with left = w a^2 and right = w b^2."""
    weight, first, second = [], [], []
    for base in dict.fromkeys(base for base, _ in (*left, *right)):
        one, other = dict(left).get(base, 0), dict(right).get(base, 0)
        shared = one % 2 if (one - other) % 2 == 0 else 0
        weight.append((base, shared))
        first.append((base, Fraction(one - shared) / 2))
        second.append((base, Fraction(other - shared) / 2))
    w, a, b = (pl.monomial_term(tuple(item for item in part if item[1])) for part in (weight, first, second))
    return w, a, b


def _with_roots(context: Context, lemma: Theorem) -> list[Theorem]:
    """M^2 <= A B as -sqrt(A) sqrt(B) <= M <= sqrt(A) sqrt(B), which is linear in what a norm's square leaves."""
    match lemma.conclusion:
        case Rel(_, Pow(mixed, _), Mul(squares)):
            signs = [context.prove(Rel(">=", part, ZERO), 1) for part in squares]
            size = mul(*[call("sqrt", part) for part in squares])
            if all(signs) and count_roots(context.full.poly(size)) == len(context.full.poly(size)) == 1:
                bounds = (by_squares(context, ">=", size, side, lemma) for side in (mixed, Neg(mixed)))
                return list(filter(None, bounds))
    return [lemma]


def by_cauchy_schwarz(context: Context, goal: Formula, depth: int) -> Theorem | None:
    normal = context.full.formula(goal)
    if depth == 0 or is_equation(normal) or not has_operator(normal):
        return None
    views = integrands_in(context, goal)
    squares = [lemma for view in views for lemma in instances(view)]
    signs = [lemma for view in views for lemma in view.signs()] if squares else []
    premises = [normal, *(fact.conclusion for fact in gather(context, [normal], rounds=0))]
    rooted = any(isinstance(each, Rel) and count_roots(context.gap(each)) for each in premises)
    choices = [[*signs, *(_with_roots(context, lemma) if rooted else [lemma])] for lemma in squares]
    attempts = ((lemmas, limit) for limit in (QUICK_LIMIT, USUAL_LIMIT) for lemmas in choices)
    proofs = (by_arithmetic(context, goal, lemmas, limit=limit, rounds=1) for lemmas, limit in attempts)
    return next(filter(None, proofs), None)


def by_second_moment(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """To bound the square of the mean of a maximum, sum the second moments of its entries."""
    if depth < 2 or not isinstance(goal, Rel) or goal.op in ("=", "!="):
        return None
    poly = context.gap(goal)
    for mean in pl.atoms(poly):
        if (
            isinstance(mean, Expect)
            and isinstance(big := mean.body, Big)
            and is_extreme(big)
            and coefficient_of(poly, mean, 2)
        ):
            average = Expectation(mean.given)
            lemma, total = average.cauchy_schwarz(context, ONE, big, ONE), below_the_sum(context, square(big), big)
            return lemma and total and by_arithmetic(context, goal, [lemma, average.lift(context, total)])
    return None
