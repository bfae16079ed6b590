"""Which expectations the kernel takes to be finite."""

import pytest

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.moments import has_all_moments, moment_conditions
from proofcheck.kernel.rules import integrability, probability
from proofcheck.kernel.theorem import RuleError, assume, instantiate, modus_ponens
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    TRUE,
    TWO,
    ZERO,
    Big,
    Determined,
    Div,
    Expect,
    Forall,
    Independent,
    IndependentFamily,
    Pow,
    Rel,
    Sort,
    Sym,
    call,
    conjuncts,
    indicator,
    mul,
    num,
    square,
    sub,
)

c, X, Y = Sym("c"), Sym("X", random=True), Sym("Y", random=True)
i, n = (Sym(name, sort=Sort.INTEGER) for name in "in")
J = Sym("J", sort=Sort.INTEGER, random=True)
ENTRY, GROWTH = Sym("R", (i,), random=True), call("exp", X)


@pytest.mark.parametrize(
    "term",
    [
        mul(call("exp", c), square(X), Y),
        Div(X, c),
        call("sin", GROWTH),
        indicator(Rel(">", GROWTH, ONE)),
        call("exp", call("cos", X)),
        Big("max", i, ONE, n, ENTRY),
        Sym("a", (Big("argmax", i, ONE, n, ENTRY),)),
    ],
)
def test_slow_growth_needs_no_condition(term):
    assert has_all_moments(term)


@pytest.mark.parametrize(
    "term",
    [
        *(call(name, X) for name in ("exp", "log", "tan", "cosh", "gamma")),
        Div(ONE, X),
        Pow(X, num(-1)),
        Pow(X, c),
        Pow(TWO, X),
        Sym("f", (X,)),
        Sym("a", (J,)),
        Big("sum", i, ONE, INF, ENTRY),
        Big("prod", i, ONE, J, TWO),
        Expect(GROWTH, (Y,)),
    ],
)
def test_fast_growth_needs_one(term):
    assert not has_all_moments(term)


def test_a_bound_under_a_sum_is_needed_for_each_index():
    term = Big("sum", i, ONE, n, call("exp", ENTRY))
    assert moment_conditions(term, lambda *_: c) == [Forall(i, ONE, n, Rel("<=", ENTRY, c))]


def test_a_bounded_exponent_gives_a_mean():
    assert integrability.by_bounds(GROWTH, lambda *_: c, [assume(Rel("<=", X, c))]).conclusion is exists(Expect(GROWTH))


def dominated(factor):
    parts = [(factor, GROWTH)]
    return integrability.dominated(call("exp", Y), parts, assume(integrability.domination(call("exp", Y), parts)))


def test_a_dominated_body_has_a_mean_if_its_majorant_has():
    assert dominated(c).conclusion.premise is exists(Expect(GROWTH))


def test_a_finite_sum_has_a_mean_if_each_entry_has():
    law = integrability.finite_sum(Big("sum", i, ONE, n, Div(ONE, ENTRY))).conclusion
    assert law.premise is Forall(i, ONE, n, exists(Expect(Div(ONE, ENTRY))))


FAMILY = assume(IndependentFamily(False, i, ONE, n, ENTRY))


def test_a_product_factors_only_if_each_factor_is_a_function_of_its_own_member_and_has_a_mean():
    each = integrability.independent_product(FAMILY, Big("prod", i, ZERO, n, mul(ENTRY, X))).conclusion.premise
    wanted = {Determined(mul(ENTRY, X), (ENTRY,)), exists(Expect(mul(ENTRY, X))), Rel("<=", ONE, i)}
    assert wanted <= set(conjuncts(each.body))


PAIR, OTHER, PARTS = assume(Independent((X, Y), True)), call("exp", Y), [(Y, GROWTH)]
GROUPS, POSITIVE, INNER = ([X], [Y]), assume(Rel(">=", GROWTH, ZERO)), Expect(GROWTH, (Y,))
SPREAD = assume(integrability.expansion(mul(Y, GROWTH), PARTS))
PREMISES = {
    "monotone": (lambda: probability.expectation_is_monotone(POSITIVE), [Expect(GROWTH)]),
    "monotone in both sides": (
        lambda: probability.expectation_is_monotone(assume(Rel("<", X, GROWTH)), (Y,)),
        [Expect(sub(X, GROWTH), (Y,))],
    ),
    "zero mean": (lambda: probability.zero_mean(POSITIVE), [Expect(GROWTH)]),
    "Cauchy-Schwarz": (
        lambda: probability.cauchy_schwarz(POSITIVE, X, Y),
        [Expect(mul(GROWTH, X, X)), Expect(mul(GROWTH, Y, Y))],
    ),
    "tower": (lambda: probability.tower(OTHER, X, (Y,)), [Expect(mul(OTHER, X))]),
    "independence": (
        lambda: probability.independent_factors(PAIR, GROUPS, GROWTH, OTHER),
        [Expect(GROWTH), Expect(OTHER)],
    ),
    "same distribution": (lambda: probability.same_distribution(PAIR, OTHER, Y, X), [Expect(GROWTH)]),
    "a copy": (lambda: probability.same_integrability(PAIR, OTHER, Y, X), [Expect(GROWTH)]),
    "independent factors": (
        lambda: probability.independent_integrability(mul(Y, GROWTH), PAIR, GROUPS, GROWTH, Y),
        [Expect(GROWTH), Expect(Y)],
    ),
    "a combination": (lambda: integrability.combination(Expect(mul(Y, GROWTH), (Y,)), PARTS, SPREAD), [Expect(GROWTH)]),
    "a conditional mean": (lambda: integrability.conditioned(mul(INNER, Y), INNER), [Expect(mul(Y, GROWTH))]),
    "its square": (lambda: integrability.conditioned_square(INNER), [Expect(square(GROWTH))]),
}


@pytest.mark.parametrize("name", PREMISES)
def test_a_rule_is_of_no_use_without_each_of_its_means(name):
    rule, means = PREMISES[name]
    conditions = conjuncts(rule().conclusion.premise)
    assert modus_ponens(rule(), *map(assume, conditions))
    for mean in means:
        with pytest.raises(RuleError):
            modus_ponens(rule(), *(assume(each) for each in conditions if each is not exists(mean)))


def test_bodies_with_all_moments_and_equations_need_no_premise():
    rules = [
        probability.expectation_is_monotone(assume(Rel("<=", X, square(Y)))),
        probability.expectation_is_monotone(assume(Rel("=", GROWTH, OTHER))),
        probability.tower(Y, X, (Y,)),
        probability.independent_factors(PAIR, GROUPS, X, Y),
    ]
    assert all(isinstance(rule.conclusion, Rel) for rule in rules)


def test_a_random_factor_must_be_known():
    rule = integrability.combination(Expect(mul(Y, GROWTH)), PARTS, SPREAD)
    assert Determined(Y, ()) in conjuncts(rule.conclusion.premise)
    assert Determined(X, (Y,)) in conjuncts(integrability.conditioned(mul(X, INNER), INNER).conclusion.premise)


FOR_ANY_VARIABLE = assume(Forall(X, NEG_INF, INF, Rel(">=", Expect(square(X)), ZERO)))


def test_what_holds_of_any_variable_holds_of_a_term_with_all_moments():
    assert instantiate(FOR_ANY_VARIABLE, square(Y)).conclusion.lhs is Expect(square(square(Y)))


NEAR_MISSES = {
    "a variable without moments": lambda: instantiate(FOR_ANY_VARIABLE, OTHER),
    "another expansion": lambda: integrability.combination(Expect(GROWTH), PARTS, SPREAD),
    "no such factor": lambda: integrability.conditioned(square(INNER), INNER),
    "another product": lambda: probability.independent_integrability(mul(X, Y, Y), PAIR, GROUPS, X, Y),
    "no common law": lambda: probability.same_integrability(assume(Independent((X, Y))), OTHER, Y, X),
    "no independence": lambda: integrability.independent_product(assume(TRUE), Big("prod", i, ONE, n, ENTRY)),
    "a sum of members": lambda: integrability.independent_product(FAMILY, Big("sum", i, ONE, n, ENTRY)),
    "a random number of factors": lambda: integrability.independent_product(FAMILY, Big("prod", i, ONE, J, ENTRY)),
    "no bound": lambda: integrability.by_bounds(GROWTH, lambda *_: None, []),
    "a bound that is not shown": lambda: integrability.by_bounds(GROWTH, lambda *_: c, []),
    "a bound from below": lambda: integrability.by_bounds(GROWTH, lambda *_: c, [assume(Rel(">=", X, c))]),
    "a random bound": lambda: integrability.by_bounds(GROWTH, lambda *_: Y, [assume(Rel("<=", X, Y))]),
    "a random factor": lambda: dominated(Y),
    "another premise": lambda: integrability.dominated(GROWTH, [], assume(Rel(">", GROWTH, ZERO))),
    "a product": lambda: integrability.finite_sum(Big("prod", i, ONE, n, ENTRY)),
    "a series": lambda: integrability.finite_sum(Big("sum", i, ONE, INF, ENTRY)),
    "a random number of terms": lambda: integrability.finite_sum(Big("sum", i, ONE, J, ENTRY)),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_refused(name):
    with pytest.raises(RuleError):
        NEAR_MISSES[name]()
