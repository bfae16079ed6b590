"""Rules for expectation, conditioning and independence, for every distribution.

A mean that does not exist has an arbitrary value that depends linearly on its body, where any function of what is
given counts as a scalar. (A linear map always has such an extension.) So linearity, and taking out what is known, need
no premise. Every rule here does: it asks for the means that it needs, unless their bodies have all moments.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.moments import has_all_moments
from proofcheck.kernel.normal.measurable import is_determined, sources
from proofcheck.kernel.sorts import is_finite, is_series
from proofcheck.kernel.theorem import RuleError, Theorem, at, derive, require
from proofcheck.terms import (
    ALL,
    INF,
    ZERO,
    And,
    Big,
    Determined,
    Expect,
    Forall,
    Formula,
    Implies,
    Independent,
    IndependentFamily,
    Measure,
    Mul,
    Not,
    Rel,
    Sort,
    Sym,
    Term,
    call,
    indicator,
    map_children,
    mul,
    provided,
    square,
    sub,
    substitute,
    walk,
    within,
)


def _have_means(*means: Expect) -> list[Formula]:
    return [exists(mean) for mean in means if not has_all_moments(mean.body)]


def expectation_is_monotone(theorem: Theorem, given: tuple[Term, ...] = ()) -> Theorem:
    """From X R Y almost surely, E[X | given] R E[Y | given]. An inequality needs X - Y to have a mean."""
    match theorem.conclusion:
        case Rel(op, lhs, rhs) if op != "!=":
            conditions = [] if op == "=" else _have_means(Expect(lhs if rhs is ZERO else sub(lhs, rhs), given))
            averaged = Rel(op, Expect(lhs, given), Expect(rhs, given))
            return derive("taking expectations", provided(conditions, averaged), (theorem,))
    raise RuleError("the premise is not an equation or an inequality")


def zero_mean(theorem: Theorem) -> Theorem:
    """From X >= 0 almost surely: if E[X] exists and is at most 0, then X = 0."""
    match theorem.conclusion:
        case Rel(">=", term, zero) if zero is ZERO:
            vanishes = provided([Rel("<=", Expect(term), ZERO), *_have_means(Expect(term))], Rel("=", term, ZERO))
            return derive("a non-negative variable with mean 0 is 0", vanishes, (theorem,))
    raise RuleError("the variable must be shown to be at least 0")


def cauchy_schwarz(weight: Theorem, first: Term, second: Term, given: tuple[Term, ...] = ()) -> Theorem:
    """From W >= 0, E[W X Y]^2 <= E[W X^2] E[W Y^2], if the two on the right exist."""
    match weight.conclusion:
        case Rel(">=" | ">", factor, zero) if zero is ZERO:
            pairs = ((first, second), (first, first), (second, second))
            mixed, left, right = (Expect(mul(factor, *pair), given) for pair in pairs)
            bound = Rel("<=", square(mixed), mul(left, right))
            return derive("Cauchy-Schwarz", provided(_have_means(left, right), bound), (weight,))
    raise RuleError("the weight must be shown to be at least 0")


def determined(term: Term, by: tuple[Term, ...], links: Sequence[Theorem] = ()) -> Theorem:
    """The term is a function of `by`. Each link, a `Determined` or an equation, adds its left side to what is."""
    known = by
    for link in links:
        match link.conclusion:
            case Determined(part, origins) if all(is_determined(origin, known) for origin in origins):
                known = (*known, part)
            case Rel("=", part, value) if is_determined(value, known):
                known = (*known, part)
            case _:
                raise RuleError("a link does not start from what is known")
    require(is_determined(term, known), "the term may depend on something else")
    return derive("a function of what is known", Determined(term, by), links)


def determined_terms(big: Big, by: tuple[Term, ...]) -> Theorem:
    """A finite sum, product or maximum is a function of whatever determines each of its terms."""
    require(is_finite(big) and not (big.lower.varies or big.upper.varies), "the range is not finite and fixed")
    require(all(big.index not in part.free for part in by), "the index is captured")
    each = Forall(big.index, big.lower, big.upper, Determined(big.body, by))
    return derive("a function of what is known", Implies(each, Determined(big, by)))


def mean_of_series(series: Big, bound: Term, given: tuple[Term, ...] = ()) -> Theorem:
    """E[sum a_k | given] = sum E[a_k | given], if |a_k| <= b_k for fixed b_k whose series converges."""
    k = series.index
    require(is_series(series) and not bound.varies, "the rule is for a series with a fixed bound")
    require(all(k not in part.free for part in given), "the index is captured")
    dominated = Forall(k, series.lower, INF, Rel("<=", call("abs", series.body), bound))
    means = replace(series, body=Expect(series.body, given))
    law = And((Rel("=", Expect(series, given), means), exists(means)))
    return derive("dominated convergence", provided([dominated, exists(replace(series, body=bound))], law))


def countable_union(event: Formula) -> Theorem:
    """P(A_k for some k) <= sum P(A_k), if that series converges."""
    match event:
        case Not(Forall(k, lower, upper, Not(body))) if is_series(
            total := Big("sum", k, lower, upper, Expect(indicator(body)))
        ):
            require(k.sort is Sort.INTEGER and not k.random, "the events are not numbered")
            return derive("the union bound", Implies(exists(total), Rel("<=", Expect(indicator(event)), total)))
    raise RuleError("the event is no union of a sequence")


def _functions_of(terms: Sequence[Term], by: tuple[Term, ...]) -> list[Formula]:
    return [Determined(term, by) for term in terms if not is_determined(term, by)]


def tower(known: Term, rest: Term, finer: tuple[Term, ...], coarser: tuple[Term, ...] = ()) -> Theorem:
    """E[K X | coarser] = E[K E[X | finer] | coarser], if the first exists and `finer` determines K and `coarser`."""
    require(all(part in coarser for part in finer if isinstance(part, Measure)), "the distributions differ")
    whole = Expect(mul(known, rest), coarser)
    equation = Rel("=", whole, Expect(mul(known, Expect(rest, finer)), coarser))
    return derive("tower rule", provided([*_functions_of((known, *coarser), finer), *_have_means(whole)], equation))


def _members(independence: Theorem, chosen: Sequence[Sequence[Term]]) -> tuple[list[tuple[Term, ...]], list[Formula]]:
    """Disjoint groups of members, each named by its members or its indices; and what makes them disjoint."""
    first, second = chosen
    match independence.conclusion:
        case Independent(members):
            require(set(members) >= {*first, *second} and set(first).isdisjoint(second), "the groups must be disjoint")
            return [tuple(first), tuple(second)], []
        case IndependentFamily(_, index, lower, upper, body):
            points = (*first, *second)
            require(not any(point.varies or point is ALL for point in points), "members are chosen by fixed indices")
            conditions = [condition for point in points for condition in within(point, lower, upper)]
            conditions += [Rel("!=", one, other) for one in first for other in second]
            return [tuple(at(body, index, point) for point in group) for group in chosen], conditions
    raise RuleError("the premise is not about independence")


def _factors(term: Term) -> Counter[Term]:
    return sum(map(_factors, term.factors), Counter()) if isinstance(term, Mul) else Counter([term])


def _apart(independence: Theorem, chosen: Sequence[Sequence[Term]], first: Term, *others: Term) -> list[Formula]:
    """What makes the first term independent of all the others together."""
    (one, other), conditions = _members(independence, chosen)
    return conditions + _functions_of((first,), one) + _functions_of(others, other)


def independent_integrability(
    product: Term, independence: Theorem, chosen: Sequence[Sequence[Term]], first: Term, second: Term
) -> Theorem:
    """The product X Y has a mean if X and Y have, one group of members determines X, and another Y."""
    require(_factors(product) == _factors(first) + _factors(second), "the factors do not make up the product")
    conditions = [*_apart(independence, chosen, first, second), exists(Expect(first)), exists(Expect(second))]
    return derive("independence", provided(conditions, exists(Expect(product))), (independence,))


def independent_factors(
    independence: Theorem, chosen: Sequence[Sequence[Term]], first: Term, second: Term, given: tuple[Term, ...] = ()
) -> Theorem:
    """E[X Y | given] = E[X] E[Y | given], if the last two exist, one group of members determines X, and another
    determines Y and `given`."""
    conditions = [
        *_apart(independence, chosen, first, second, *given),
        *_have_means(Expect(first), Expect(second, given)),
    ]
    equation = Rel("=", Expect(mul(first, second), given), mul(Expect(first), Expect(second, given)))
    return derive("independence", provided(conditions, equation), (independence,))


def independent_terms(independence: Theorem, big: Big) -> Theorem:
    """The terms of a sum are independent, if each is a function of its own member of an independent family."""
    family, index = independence.conclusion, big.index
    if not isinstance(family, IndependentFamily) or index in family.free or big.lower.varies or big.upper.varies:
        raise RuleError("the premise is not about an independent family, or the range is not fixed")
    own = _functions_of((big.body,), (at(family.body, family.index, index),))
    each = Forall(index, big.lower, big.upper, And((*within(index, family.lower, family.upper), *own)))
    return derive(
        "independence", Implies(each, IndependentFamily(False, index, big.lower, big.upper, big.body)), (independence,)
    )


def independent_pair(independence: Theorem, chosen: Sequence[Sequence[Term]], first: Term, second: Term) -> Theorem:
    """Two terms are independent, if one group of members determines the first and another the second."""
    require(first is not second, "the terms are the same")
    law = provided(_apart(independence, chosen, first, second), Independent((first, second)))
    return derive("independence", law, (independence,))


def same_distribution(independence: Theorem, body: Term, old: Term, new: Term) -> Theorem:
    """E[f(one member)] = E[f(another)], if the second exists and the members, named as in `_members`, share a law."""
    conditions, other = _at_other_member(independence, body, old, new)
    law = provided([*conditions, *_have_means(other)], Rel("=", Expect(body), other))
    return derive("identical distribution", law, (independence,))


def same_integrability(independence: Theorem, body: Term, old: Term, new: Term) -> Theorem:
    """E[f(one member)] exists if E[f(another)] does, where the members share a law."""
    conditions, other = _at_other_member(independence, body, old, new)
    law = provided([*conditions, exists(other)], exists(Expect(body)))
    return derive("identical distribution", law, (independence,))


def _at_other_member(independence: Theorem, body: Term, old: Term, new: Term) -> tuple[list[Formula], Expect]:
    """What makes both of them members, and the mean of the body with the new one for the old."""
    conditions: list[Formula] = []
    match independence.conclusion:
        case Independent(members, True):
            require(old in members and new in members, "both must be members")
        case IndependentFamily(True, index, lower, upper, member):
            require(not old.varies and not new.varies, "members are chosen by fixed indices")
            conditions = [*within(old, lower, upper), *within(new, lower, upper)]
            old, new = at(member, index, old), at(member, index, new)
        case _:
            raise RuleError("the premise does not say that the members share a distribution")
    return conditions, Expect(function_of(body, old, new))


def function_of(body: Term, old: Term, new: Term) -> Term:
    """g(new), for a body that is g(old) with nothing else random in it."""
    require(isinstance(old, Sym) and ALL not in walk(old, new), "a member must be a single random variable")
    hole = Sym("#member")

    def hollow(node: Term) -> Term:
        return hole if node is old else node if isinstance(node, Expect) else map_children(node, hollow)

    binds = {getattr(node, "index", None) for node in walk(body)}
    require(binds.isdisjoint(old.free) and not list(sources(hollow(body))), "the body must depend on that member alone")
    return substitute(hollow(body), {hole: new})
