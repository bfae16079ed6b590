"""A weighted mean lies between the extremes of what it averages."""

from collections.abc import Iterator
from itertools import combinations, islice

from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.rules import operators
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.algebra.extremes import extreme_lemmas, is_extreme
from proofcheck.prove.averages.integrands import MAX_CANDIDATES, Integrands, integrands_in
from proofcheck.prove.averages.operators import Summation, bodies
from proofcheck.prove.engine.arithmetic import by_arithmetic, gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.universals import Universal
from proofcheck.prove.shapes import entries, factors, has_operator, leaves
from proofcheck.terms import ZERO, Big, Formula, Neg, Rel, Term, call, sub, symbol_names

MAX_BOUNDS = 3


def _sizes(integrands: Integrands, normal: Formula) -> Iterator[Theorem]:
    """|sum| <= M, for sums as they were written or as differences, and maxima M in the goal."""
    context = integrands.context
    own = bodies(integrands.average, [normal])
    differences = [sub(a, b) for a, b in combinations(own, 2) if set(factors(a)) & set(factors(b))]
    whole = [
        body
        for body in integrands.written
        if set(leaves(context.full.term(integrands.average.of(body)))) <= set(leaves(normal))
    ]
    for body in list(dict.fromkeys((*whole, *differences, *own)))[: MAX_CANDIDATES // 2]:
        for bound in _maxima(normal):
            size = Rel("<=", call("abs", integrands.average.of(body)), bound)
            if context.shows(Rel(">=", bound, ZERO)) and (proof := context.prove(size, 2)):
                yield proof


def _maxima(normal: Formula) -> list[Big]:
    return [leaf for leaf in leaves(normal) if isinstance(leaf, Big) and is_extreme(leaf)][:MAX_BOUNDS]


def by_bounded_means(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Where a weighted sum is squared or multiplied, bound it on its own first."""
    normal = context.full.formula(goal)
    if depth < 2 or not isinstance(normal, Rel) or not _maxima(normal):
        return None
    if all(sum(power for base, power in monomial if has_operator(base)) <= 1 for monomial in context.gap(normal)):
        return None
    *_, entry_bounds = [], *extreme_lemmas(context, [normal], attaining=False)
    views = (view for view in integrands_in(context, goal) if isinstance(view.average, Summation))
    proofs = (by_arithmetic(context, goal, [size, *entry_bounds]) for view in views for size in _sizes(view, normal))
    return next(filter(None, proofs), None)


def _is_implicit(statement: Universal) -> bool:
    """Whether it has a family both on its own and under a sum, as a Bellman equation has."""
    written = entries(statement.body)
    summed = {entry.name for entry, bound in written if bound & entry.free}
    return any(entry.name in summed and not bound for entry, bound in written)


def at_a_fixed_point(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Where a given ties each entry to a mean of entries, use it where the maximum is attained, and bound the mean."""
    normal = context.full.formula(goal)
    if depth < 2 or not _maxima(normal) or not any(map(_is_implicit, context.universals)):
        return None
    lemmas = next(extreme_lemmas(context, [normal]), [])
    stated = (leaf for fact in gather(context, [normal], lemmas) for leaf in leaves(fact.conclusion))
    sums = (leaf for leaf in dict.fromkeys(stated) if isinstance(leaf, Big) and leaf.op == "sum")
    means: list[Term] = [*islice(sums, MAX_BOUNDS)]
    means += [sub(*pair) for pair in combinations(means, 2) if symbol_names(pair[0]) & symbol_names(pair[1])][:1]
    candidates = (Rel("<=", side, bound) for mean in means for side in (mean, Neg(mean)) for bound in _maxima(normal))
    bounds = [proof for candidate in candidates if (proof := context.prove(candidate, 1))]
    return by_arithmetic(context, goal, [*lemmas, *bounds]) if bounds else None


def through_the_extreme(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """The maximum principle: where a given ties each entry to a mean of entries, bound the worst entry."""
    if depth < context.strategy.depth or not isinstance(goal, Rel) or goal.op not in ("<=", ">=") or has_operator(goal):
        return None
    ties = [each for each in context.universals if _is_implicit(each) and each.bindings(context, [goal])]
    for index in (index for index in context.work.indices.reachable(goal) if ties):
        worst = Big("max", index, *context.work.indices.ranges[index], Neg(gap(goal)[1]))
        if is_extreme(worst) and (bound := at_a_fixed_point(context, Rel("<=", worst, ZERO), depth)):
            below = context.detach(operators.extreme_bounds_entries(worst, index))
            return below and by_arithmetic(context, goal, [bound, below])
    return None
