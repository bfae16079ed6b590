"""Pointwise facts, summed or averaged, and tried together."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, islice, permutations, product

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap, is_about_infinity
from proofcheck.kernel.rules import operators
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import RuleError, Theorem
from proofcheck.prove.algebra import majorants
from proofcheck.prove.algebra.extremes import extreme_lemmas, is_extreme, points_for
from proofcheck.prove.algebra.summands import sides
from proofcheck.prove.averages import cauchy_schwarz
from proofcheck.prove.averages.integrands import MAX_CANDIDATES, Integrands, integrands_in, is_size, stated_about
from proofcheck.prove.averages.operators import Summation
from proofcheck.prove.engine.arithmetic import by_arithmetic, gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.probability import tail_bounds
from proofcheck.prove.scalar.search import from_lemmas
from proofcheck.prove.shapes import entries, factors, has_operator, is_equation, is_ordering, leaves
from proofcheck.prove.sums.ranges import shared_ranges
from proofcheck.terms import (
    INF,
    ONE,
    TWO,
    ZERO,
    Big,
    Call,
    Expect,
    Formula,
    Mul,
    Neg,
    Pow,
    Rel,
    Term,
    call,
    map_children,
    mul,
    square,
    walk,
)


def _comparisons(integrands: Integrands) -> Iterator[Theorem]:
    """One body below another; each entry below the maximum; one term below a sum of non-negative ones."""
    context, average = integrands.context, integrands.average
    for first, second in islice(combinations(integrands.written, 2), MAX_CANDIDATES):
        yield from integrands.lifted(Rel("<=", first, second), Rel(">=", first, second))
    if not isinstance(average, Summation) or average.upper is INF:
        return
    for extreme in dict.fromkeys(filter(is_extreme, integrands.outside)):
        if isinstance(extreme, Big) and (extreme.lower, extreme.upper) == (average.lower, average.upper):
            bound = context.detach(operators.extreme_bounds_entries(extreme, average.index))
            yield from [average.lift(context, bound)] if bound else []
    for body in integrands.monomials:
        big = average.of(body)
        points = points_for(context, big, integrands.outside) if isinstance(big, Big) else []
        if points and (sign := context.shows(Rel(">=", body, ZERO))):
            for point in points:
                with suppress(RuleError):
                    yield operators.term_at_most_sum(average.everywhere(sign), point)


def _hoelder(integrands: Integrands) -> Iterator[Theorem]:
    """A sum of products, by a bound on the size of one factor and the sum of the sizes of the other."""
    context, average = integrands.context, integrands.average
    pairs = (pair for body in integrands.written if len(factors(body)) == 2 for pair in permutations(factors(body)))
    sizes = {context.plain.term(body) for body in integrands.written if is_size(body)}
    for summed, bounded in (pair for pair in pairs if context.plain.term(call("abs", pair[0])) in sizes):
        size, lemmas = call("abs", bounded), list[Theorem]()
        bound = majorants.size(context, bounded, average.moves)
        if bound is None and isinstance(average, Summation) and average.upper is not INF:
            bound = Big("max", average.index, average.lower, average.upper, size)
            lemmas += filter(None, [context.detach(operators.extreme_bounds_entries(bound, average.index))])
        for sign in (ONE, Neg(ONE)) if bound else ():
            each = Rel("<=", mul(sign, summed, bounded), mul(bound or ONE, call("abs", summed)))
            yield from [average.lift(context, proof)] if (proof := by_arithmetic(context, each, lemmas)) else []


def _pointwise_facts(integrands: Integrands, kind: Callable[[Formula], bool]) -> list[Theorem]:
    context, average = integrands.context, integrands.average
    targets = [Rel("=", body, ZERO) for body in integrands.monomials]
    found = gather(context, targets, [fact for fact in context.facts if average.moves(fact.conclusion)])
    facts = [fact for fact in found if kind(fact.conclusion) and average.moves(fact.conclusion) and fact.hypotheses]
    return [fact for fact in facts if entries(fact.conclusion) or fact.conclusion.varies][: MAX_CANDIDATES // 2]


def _equations(integrands: Integrands) -> Iterator[Theorem]:
    """Pointwise equations: alone, and times a factor of any sign."""
    context, average = integrands.context, integrands.average
    for fact in _pointwise_facts(integrands, is_equation):
        for factor in islice(dict.fromkeys((ONE, *_cofactors(integrands, fact))), MAX_CANDIDATES // 2):
            joint = mul(factor, *sides(fact)[:1])
            yield average.lift(context, context.full.combine(Rel("=", joint, ZERO), [(factor, fact)]))


def _givens(integrands: Integrands) -> Iterator[Theorem]:
    """Pointwise facts: alone, times a weight, and times each other."""
    context, average = integrands.context, integrands.average
    facts = _pointwise_facts(integrands, is_ordering)
    yield from (average.lift(context, fact) for fact in facts)
    signs = (
        (fact, context.shows(Rel(">=", factor, ZERO))) for fact in facts for factor in _cofactors(integrands, fact)
    )
    weighted = [(fact, sign) for fact, sign in signs if sign]
    present = {*integrands.monomials, ONE}
    for group in islice((*weighted, *combinations(facts, 2), *combinations(facts, 3)), 3 * MAX_CANDIDATES):
        joint = mul(*[gap(fact.conclusion)[1] for fact in group if isinstance(fact.conclusion, Rel)])
        parts = [tuple(f for f in monomial if average.moves(f[0])) for monomial in context.plain.poly(joint)]
        known = (sum(power for _, power in part) <= 1 or pl.monomial_term(part) in present for part in parts)
        if group in weighted or all(known):
            yield average.lift(context, context.full.combine(Rel(">=", joint, ZERO), [group]))


def _cofactors(integrands: Integrands, fact: Theorem) -> Iterator[Term]:
    """The factors that turn a part of the fact into a body here."""
    context = integrands.context
    parts = [leaf.body if isinstance(leaf, Expect) else leaf for leaf in leaves(fact.conclusion)]
    for body, part in product(integrands.monomials, parts):
        if isinstance(part, Term) and integrands.average.moves(part) and set(leaves(part)) <= set(leaves(body)):
            for whole, divisor in product(context.plain.poly(body), context.plain.poly(part)):
                rest = pl.merge(whole, pl.reciprocal(divisor))
                if rest and all(power > 0 for _, power in rest):
                    yield pl.monomial_term(rest)


def _moved_inside(term: Term) -> Term:
    """The term with the absolute value, or square, of an average taken inside it."""
    match term:
        case Call("abs", (Big("sum") as inner,)):
            return operators.over(inner, call("abs", inner.body))
        case Call("abs", (Expect(body, given),)):
            return Expect(call("abs", body), given)
        case Pow(Big("sum") as inner, exponent) if exponent is TWO and is_finite(inner):
            weight, *rest = factors(inner.body)
            return operators.over(inner, mul(weight, square(mul(*rest)))) if rest else term
    return map_children(term, _moved_inside) if isinstance(term, Mul) else term


def _inner_averages(integrands: Integrands) -> Iterator[Theorem]:
    for body in integrands.written:
        widened = _moved_inside(body)
        if widened is not body and (proof := integrands.context.prove(Rel("<=", body, widened), 2)):
            yield integrands.average.lift(integrands.context, proof)


def _may_squeeze(fact: Formula, goal: Formula) -> bool:
    """Whether inequalities could make an equation of the fact, as they make x_i = 0 of a sum of squares that is 0."""
    if not isinstance(fact, Rel) or fact is goal or fact.op == "!=" or is_about_infinity(fact):
        return False
    if fact.op != "=":
        return fact.rhs is not ZERO or fact.op[0] == "<"
    unsigned = (is_size(node) or (isinstance(node, Pow) and node.exponent is TWO) for node in walk(fact))
    return ZERO in (fact.lhs, fact.rhs) and (not has_operator(goal) or any(unsigned))


def _by_equations(context: Context, goal: Formula) -> Theorem | None:
    stated = [*(each.body for each in context.universals if not each.absorbed)]
    stated += [fact.conclusion for fact in context.facts if fact.conclusion.varies]
    if len(context.aims) > 2 or not any(map(is_equation, stated)):
        return None
    lemmas = [lemma for view in integrands_in(context, goal) for lemma in _equations(view)]
    return by_arithmetic(context, goal, [*lemmas, *shared_ranges(context, lemmas, goal)]) if lemmas else None


def by_standard_inequalities(context: Context, goal: Formula, depth: int) -> Theorem | None:
    normal = context.full.formula(goal)
    if depth == 0:
        return None
    stated = stated_about(context, goal)
    if not has_operator(normal) and not stated:
        return None
    if is_equation(goal) and not any(_may_squeeze(fact, goal) for fact in stated):
        return _by_equations(context, goal)
    witnessed = next(extreme_lemmas(context, [normal]), [])
    views = integrands_in(context, goal, [lemma.conclusion for lemma in witnessed])
    lemmas: list[Theorem] = []
    for kind in (Integrands.signs, tail_bounds.markov, _hoelder, _comparisons, _givens, _inner_averages):
        if more := [lemma for view in views for lemma in kind(view)]:
            lemmas += more
            if proof := by_arithmetic(context, goal, [*lemmas, *witnessed, *shared_ranges(context, lemmas, goal)]):
                return proof
    squares = [lemma for view in views for lemma in cauchy_schwarz.instances(view)] if lemmas else []
    if squares and (proof := by_arithmetic(context, goal, [*lemmas, *witnessed, *squares])):
        return proof
    if (lemmas or witnessed) and isinstance(goal, Rel):
        return from_lemmas(context, goal, [*lemmas, *witnessed])
    return None
