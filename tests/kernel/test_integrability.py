"""Which expectations the kernel takes to be finite."""

import pytest

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.moments import has_all_moments, moment_conditions
from proofcheck.kernel.rules import integrability
from proofcheck.kernel.theorem import RuleError, assume
from proofcheck.terms import (
    INF,
    ONE,
    TRUE,
    TWO,
    ZERO,
    Big,
    Determined,
    Div,
    Expect,
    Forall,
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


NEAR_MISSES = {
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
