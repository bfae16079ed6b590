"""Densities, improper integrals and the means of series: each rule against numerics, and what it must refuse."""

from dataclasses import replace

import mpmath
import pytest

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.rules import densities, integrals, library, limits, probability, series
from proofcheck.kernel.theorem import RuleError, assume, instantiate
from proofcheck.library.language import Scope
from proofcheck.library.rows import notion
from proofcheck.terms import (
    ALL,
    INF,
    NEG_INF,
    ONE,
    TWO,
    ZERO,
    Big,
    Div,
    Expect,
    Forall,
    Implies,
    Neg,
    Not,
    Pow,
    Rel,
    Sort,
    Sym,
    Tends,
    add,
    call,
    conjuncts,
    mul,
    num,
    square,
    sub,
    surely,
)
from proofcheck.terms.sympy_bridge import to_sympy
from proofcheck.terms.vectors import Space

x, t = Sym("x"), Sym("t")
k, n = (Sym(name, sort=Sort.INTEGER) for name in "kn")
X, Y = (Sym(name, random=True) for name in "XY")
R = Sym("R", (k,), random=True, subscripts=1)
f = Sym("f", (ALL,))


def said(name, *args):
    return assume(Scope({}, {}, Space()).said(notion(name), args))


def law(theorem):
    formula = theorem.conclusion
    return conjuncts(formula.conclusion if isinstance(formula, Implies) else formula)


def number(term):
    return float(to_sympy(term).evalf())


@pytest.mark.parametrize(
    ("distribution", "body", "mean"),
    [
        (("normal", X, ONE, num(4)), square(X), 5),
        (("exponential", X, TWO), call("exp", X), 2),
        (("uniform", X, ONE, num(3)), Div(ONE, X), mpmath.log(3) / 2),
        (("binomial", X, num(3), Div(ONE, TWO)), Pow(TWO, X), 27 / 8),
        (("poisson", X, TWO), mul(X, sub(X, ONE)), 4),
    ],
)
def test_the_integral_against_a_density_is_the_mean(distribution, body, mean):
    assert number(law(densities.mean_by_density(said(*distribution), body))[0].rhs) == pytest.approx(float(mean))


def test_a_body_that_may_have_no_mean_must_have_an_absolutely_convergent_integral():
    condition = densities.mean_by_density(said("normal", X, ZERO, ONE), call("exp", square(X))).conclusion.premise
    assert condition.rhs is INF
    assert call("abs", call("exp", square(condition.lhs.index))) in condition.lhs.body.children


def test_the_chances_on_each_side_of_a_level_need_it_in_the_support():
    rule = densities.chance_by_density(said("exponential", X, TWO), ONE)
    assert rule.conclusion.premise is Rel("<=", ZERO, ONE)
    tail = float(mpmath.exp(-2))
    assert [number(each.rhs) for each in law(rule)] == pytest.approx([tail, tail, 1 - tail, 1 - tail])


def test_the_series_of_cosh_has_its_value():
    equation = law(series.hyperbolic(k, TWO))[0]
    assert number(replace(equation.lhs, upper=num(20))) == pytest.approx(number(equation.rhs))


DECAY = Big("integral", x, ONE, INF, call("exp", Neg(x)))
PRIMITIVE = Neg(DECAY.body)
AT_INFINITY = assume(Tends("limit", x, INF, ZERO, PRIMITIVE))


def test_an_integral_to_infinity_is_the_limit_less_the_start():
    equation = law(integrals.out_to_infinity(DECAY, PRIMITIVE, AT_INFINITY))[0]
    assert number(equation.lhs) == pytest.approx(number(equation.rhs))


def test_part_of_a_range_must_lie_inside_it():
    rule = integrals.over_part_of_the_range(replace(DECAY, lower=t), DECAY)
    assert conjuncts(rule.conclusion.premise) == [Rel("<=", ONE, t), exists(DECAY)]


def test_a_mean_passes_into_a_series_only_under_a_summable_bound():
    bound = Pow(t, k)
    total = Big("sum", k, ZERO, INF, R)
    needs = conjuncts(probability.mean_of_series(total, bound).conclusion.premise)
    assert needs == [Forall(k, ZERO, INF, Rel("<=", call("abs", R), bound)), exists(replace(total, body=bound))]


def test_what_is_not_random_holds_at_a_random_point():
    statement = Forall(x, NEG_INF, INF, Rel(">=", Sym("f", (x,)), ZERO))
    assert instantiate(assume(statement), X).conclusion is Rel(">=", Sym("f", (X,)), ZERO)


def along(body):
    return library.continuous_is_integrable(Big("integral", t, ZERO, ONE, body), [said("smooth", f, ONE)])


def test_a_smooth_function_has_an_integral_along_a_line():
    assert along(call("abs", Sym("f", (mul(TWO, t),)))).conclusion.rhs is INF


@pytest.mark.parametrize(("scale", "rising"), [(TWO, True), (num(-3), False)])
@pytest.mark.parametrize("upper", [INF, num(4)])
def test_a_substitution_keeps_the_value_of_an_integral(scale, rising, upper):
    whole = replace(DECAY, upper=upper)
    rule = integrals.affine_substitution(whole, scale, num(5), rising=rising)
    assert conjuncts(rule.conclusion.premise) == [Rel(">" if rising else "<", scale, ZERO), exists(whole)]
    assert number(law(rule)[0].rhs) == pytest.approx(number(whole))


def test_the_tail_formula_needs_a_variable_that_is_surely_not_negative_and_has_a_mean():
    needs = conjuncts(densities.mean_by_tails(X, t, ">").conclusion.premise)
    assert needs == [surely(Rel(">=", X, ZERO)), exists(Expect(X))]


TAIL = Tends("limit", n, INF, ZERO, Big("sum", k, n, INF, Sym("a", (k,))))
REFUSED = {
    "a second variable": lambda: densities.mean_by_density(said("normal", X, ZERO, ONE), mul(X, Y)),
    "a random parameter": lambda: densities.mean_by_density(said("normal", X, Y, ONE), X),
    "no density": lambda: densities.mean_by_density(said("variance_proxy", X, ONE), X),
    "masses for a density": lambda: densities.chance_by_density(said("poisson", X, ONE), ONE),
    "a random level": lambda: densities.chance_by_density(said("normal", X, ZERO, ONE), Y),
    "a continuous summand": lambda: densities.convolution(said("poisson", X, ONE), said("exponential", Y, ONE), n),
    "a real total": lambda: densities.convolution(said("poisson", X, ONE), said("poisson", Y, ONE), t),
    "a lower tail": lambda: densities.mean_by_tails(X, t, "<"),
    "a variable that holds the level": lambda: densities.mean_by_tails(mul(t, X), t, ">"),
    "whole levels": lambda: densities.mean_by_tails(X, k, ">"),
    "a scale that moves": lambda: integrals.affine_substitution(DECAY, x, ZERO, rising=True),
    "a random shift": lambda: integrals.affine_substitution(DECAY, ONE, X, rising=True),
    "an endless shift": lambda: integrals.affine_substitution(DECAY, ONE, INF, rising=True),
    "a substitution in a sum": lambda: integrals.affine_substitution(replace(DECAY, op="sum"), TWO, ZERO, rising=True),
    "another limit": lambda: integrals.out_to_infinity(DECAY, DECAY.body, AT_INFINITY),
    "no start": lambda: integrals.out_to_infinity(replace(DECAY, lower=NEG_INF), PRIMITIVE, AT_INFINITY),
    "a wider part": lambda: integrals.over_part_of_the_range(replace(DECAY, lower=NEG_INF), DECAY),
    "another integrand": lambda: integrals.over_part_of_the_range(replace(DECAY, body=x), DECAY),
    "a random bound": lambda: probability.mean_of_series(Big("sum", k, ZERO, INF, R), R),
    "a condition that moves": lambda: probability.mean_of_series(Big("sum", k, ZERO, INF, R), ONE, (R,)),
    "a determined series": lambda: probability.determined_terms(Big("sum", k, ZERO, INF, R), (X,)),
    "a captured index": lambda: probability.determined_terms(Big("sum", k, ZERO, n, R), (R,)),
    "uncountably many events": lambda: probability.countable_union(Not(Forall(x, ZERO, INF, Not(Rel("=", X, x))))),
    "a tail of many series": lambda: limits.vanishing_tail(
        replace(TAIL, body=replace(TAIL.body, body=Div(n, square(k)))), ONE
    ),
    "a tail with another limit": lambda: limits.vanishing_tail(replace(TAIL, value=ONE), ONE),
    "the sign of an infinite limit": lambda: limits.keeps_sign(Tends("limit", n, INF, INF, n), ONE),
    "the sign of an order": lambda: limits.keeps_sign(Tends("O", n, INF, ZERO, Div(ONE, n)), ONE),
    "the sign of a limit at a point": lambda: limits.keeps_sign(Tends("limit", x, ZERO, Neg(ONE), sub(x, ONE)), ONE),
    "a limit that moves": lambda: limits.keeps_sign(Tends("limit", n, INF, n, n), ONE),
    "a sign from a moving start": lambda: limits.keeps_sign(Tends("limit", n, INF, ZERO, Div(ONE, n)), add(n, ONE)),
    "a sign from no start": lambda: limits.keeps_sign(Tends("limit", n, INF, ZERO, Div(ONE, n)), INF),
    "the terms of a finite sum": lambda: limits.vanishing_terms(Big("sum", k, ZERO, n, ONE)),
    "the terms of an integral": lambda: limits.vanishing_terms(DECAY),
    "a bound on partial sums that moves": lambda: series.bounded_sums(Big("sum", k, ZERO, INF, ONE), k),
    "an endless bound on partial sums": lambda: series.bounded_sums(Big("sum", k, ZERO, INF, ONE), INF),
    "random partial sums": lambda: series.bounded_sums(Big("sum", k, ZERO, INF, R), ONE),
    "the mass at a random value": lambda: densities.mean_by_masses(X, [ZERO, Y], X),
    "the mass at infinity": lambda: densities.mean_by_masses(X, [ZERO, INF], X),
    "the masses of one of two variables": lambda: densities.mean_by_masses(X, [ZERO, ONE], mul(X, Y)),
    "an exponent that moves": lambda: series.hyperbolic(k, k),
    "an unknown function": lambda: along(Sym("g", (t,))),
    "a pole": lambda: along(Div(ONE, t)),
    "a jump": lambda: along(Sym("f", (call("sign", t),))),
    "a null set for each real": lambda: instantiate(assume(Forall(x, NEG_INF, INF, Rel("!=", X, x))), X),
    "a point under a mean": lambda: instantiate(assume(Forall(x, NEG_INF, INF, Rel("=", Expect(mul(x, X)), ZERO))), X),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_rule_refuses(name):
    with pytest.raises(RuleError):
        REFUSED[name]()
