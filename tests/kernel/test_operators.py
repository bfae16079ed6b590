"""Rules for sums, maxima and expectations: each conclusion is true on random finite models, and near misses raise."""

import random
from fractions import Fraction
from itertools import product

import pytest

from proofcheck.kernel.normal.measurable import is_determined
from proofcheck.kernel.rules import operators, probability
from proofcheck.kernel.theorem import RuleError, assume
from proofcheck.refute.exact.evaluator import holds
from proofcheck.refute.exact.model import Model
from proofcheck.terms import (
    ALL,
    INF,
    ONE,
    TRUE,
    ZERO,
    Big,
    Determined,
    Expect,
    Forall,
    Independent,
    IndependentFamily,
    Rel,
    Sort,
    Sym,
    add,
    call,
    conjuncts,
    mul,
    num,
    square,
    sub,
)

x = Sym("x")
i, j, m, n = (Sym(name, sort=Sort.INTEGER) for name in "ijmn")
X, Y, Z = (Sym(name, random=True) for name in "XYZ")
INDICES = range(-2, 7)


def a(index):
    return Sym("a", (index,))


def b(index):
    return Sym("b", (index,))


def R(index):
    return Sym("R", (index,), random=True)


def big(op, body, upper=n, index=i):
    return Big(op, index, ONE, upper, body)


def every(op, lhs, rhs, upper=n):
    return assume(Forall(i, ONE, upper, Rel(op, lhs, rhs)))


SIZED = call("abs", b(i))
INDEPENDENT = assume(Independent((X, Y), identical=True))
FAMILY = assume(IndependentFamily(True, i, ONE, n, R(i)))

RULES = {
    "sums term by term": lambda: operators.termwise(every("<=", a(i), add(a(i), SIZED))),
    "strict sums": lambda: operators.termwise(every("<", a(i), add(a(i), ONE))),
    "maxima term by term": lambda: operators.termwise(every("<=", a(i), add(a(i), SIZED)), "max"),
    "equal products": lambda: operators.termwise(every("=", square(SIZED), square(b(i))), "prod"),
    "a term and its sum": lambda: operators.term_at_most_sum(every(">=", SIZED, ZERO), m),
    "sign of a product": lambda: operators.product_keeps_sign(every(">=", SIZED, ZERO)),
    "max bounds": lambda: operators.extreme_bounds_entries(big("max", a(i)), m),
    "min bounds": lambda: operators.extreme_bounds_entries(big("min", a(i)), m),
    "max is attained": lambda: operators.extreme_is_attained(big("max", mul(a(i), X))),
    "min is attained": lambda: operators.extreme_is_attained(big("min", a(i))),
    "split sum": lambda: operators.split_range(big("sum", a(i)), m),
    "split product": lambda: operators.split_range(big("prod", a(i)), m),
    "split max": lambda: operators.split_extreme(big("max", a(i)), m),
    "split min": lambda: operators.split_extreme(big("min", a(i)), m),
    "swap": lambda: operators.swap_sums(big("sum", ZERO), a(i), big("sum", mul(b(j), a(add(i, j))), num(2), j)),
    "swap with one index name": lambda: operators.swap_sums(big("sum", ZERO), a(i), big("sum", b(i), m)),
    "single term": lambda: operators.single_term(big("sum", a(i)), m),
    "telescope": lambda: operators.telescope(big("sum", mul(i, a(i)))),
    "Cauchy-Schwarz": lambda: operators.cauchy_schwarz(every(">=", SIZED, ZERO), a(i), b(i)),
    "equal arguments": lambda: operators.equal_arguments(a(i), i, m, n),
    "monotone": lambda: probability.expectation_is_monotone(assume(Rel("<=", Z, call("abs", Z))), (X,)),
    "Cauchy-Schwarz for means": lambda: probability.cauchy_schwarz(assume(Rel(">=", square(Y), ZERO)), X, Z),
    "zero mean": lambda: probability.zero_mean(assume(Rel(">=", call("max", X, ZERO), ZERO))),
    "tower": lambda: probability.tower(square(X), Z, (X, Y), (Y,)),
    "independence": lambda: probability.independent_factors(INDEPENDENT, ([X], [Y]), square(X), Y),
    "independent condition": lambda: probability.independent_factors(INDEPENDENT, ([X], [Y]), X, ONE, (Y,)),
    "same distribution": lambda: probability.same_distribution(INDEPENDENT, square(sub(Y, Expect(Y))), Y, X),
}


def random_model(rng):
    """X and Y are independent copies; Z depends on both, and on a third coin."""
    values, chance = [rng.randint(-3, 3) for _ in range(2)], Fraction(rng.randint(1, 4), 5)
    outcomes = list(product(range(2), repeat=3))
    weights = [(chance if u else 1 - chance) * (chance if v else 1 - chance) / 2 for u, v, _ in outcomes]
    table = {family(num(index)): rng.randint(-3, 3) for family in (a, b) for index in INDICES}
    table |= {n: rng.randint(-1, 4), m: rng.randint(-1, 4), Z: tuple(rng.randint(-3, 3) for _ in outcomes)}
    table |= {X: tuple(values[u] for u, _, _ in outcomes), Y: tuple(values[v] for _, v, _ in outcomes)}
    return Model(table, tuple(weights))


@pytest.mark.parametrize("name", RULES)
def test_a_rule_is_true_in_random_models(name):
    conclusion, rng = RULES[name]().conclusion, random.Random(name)
    for _ in range(60):
        assert holds(conclusion, random_model(rng))


NEAR_MISSES = {
    "unequal terms": lambda: operators.termwise(every("!=", a(i), b(i))),
    "order under an endless maximum": lambda: operators.termwise(every("<=", a(i), b(i), INF), "max"),
    "order under a product": lambda: operators.termwise(every("<=", a(i), b(i)), "prod"),
    "one index only": lambda: operators.termwise(assume(Rel("<=", a(i), b(i)))),
    "terms that may be negative": lambda: operators.term_at_most_sum(every(">=", a(i), x), m),
    "negative factors": lambda: operators.product_keeps_sign(every("<", a(i), ZERO)),
    "a supremum": lambda: operators.extreme_is_attained(big("max", a(i), INF)),
    "a sum for a max": lambda: operators.extreme_bounds_entries(big("sum", a(i)), m),
    "a real index": lambda: operators.extreme_bounds_entries(big("max", a(i)), x),
    "a random witness under E": lambda: operators.extreme_is_attained(big("max", sub(R(i), Expect(R(i))))),
    "a split between integers": lambda: operators.split_range(big("sum", a(i)), x),
    "a max split between integers": lambda: operators.split_extreme(big("max", a(i)), x),
    "a split max": lambda: operators.split_range(big("max", a(i)), m),
    "a triangular swap": lambda: operators.swap_sums(big("sum", ZERO), ONE, big("sum", b(j), i, j)),
    "swapped series": lambda: operators.swap_sums(big("sum", ZERO, INF), ONE, big("sum", b(j), INF, j)),
    "a moving point": lambda: operators.single_term(big("sum", a(i)), i),
    "a telescoping series": lambda: operators.telescope(big("sum", a(i), INF)),
    "weights of any sign": lambda: operators.cauchy_schwarz(every("!=", b(i), ZERO), a(i), ONE),
    "any size": lambda: operators.index_set_is_not_empty(n),
    "unequal variables": lambda: probability.expectation_is_monotone(assume(Rel("!=", X, Y))),
    "a mean of 0 with either sign": lambda: probability.zero_mean(assume(Rel(">=", X, x))),
    "a negative weight": lambda: probability.cauchy_schwarz(assume(Rel("<=", Y, ZERO)), X, Z),
    "a variable and itself": lambda: probability.independent_factors(INDEPENDENT, ([X], [X]), X, X),
    "no member": lambda: probability.independent_factors(INDEPENDENT, ([X], [Z]), X, Z),
    "no independence": lambda: probability.independent_factors(assume(TRUE), ([X], [Y]), X, Y),
    "a random choice": lambda: probability.independent_factors(FAMILY, ([call("floor", X)], [m]), ONE, ONE),
    "independent only": lambda: probability.same_distribution(assume(Independent((X, Y))), X, X, Y),
    "another variable too": lambda: probability.same_distribution(INDEPENDENT, mul(X, Z), X, Y),
    "both members": lambda: probability.same_distribution(INDEPENDENT, mul(X, Y), X, Y),
    "a captured index": lambda: probability.same_distribution(FAMILY, big("sum", R(i)), i, ONE),
    "another source": lambda: probability.determined(mul(X, Z), (X,)),
    "equal outcomes under a mean": lambda: operators.equal_arguments(Expect(X), X, Y, Z),
    "a link from nowhere": lambda: probability.determined(Z, (X,), [assume(Determined(Z, (Y,)))]),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_refused(name):
    with pytest.raises(RuleError):
        NEAR_MISSES[name]()


@pytest.mark.parametrize(
    ("rule", "condition"),
    [
        (lambda: probability.tower(Z, Y, (X,)), Determined(Z, (X,))),
        (lambda: probability.tower(ONE, Y, (X,), (Z,)), Determined(Z, (X,))),
        (lambda: probability.independent_factors(INDEPENDENT, ([X], [Y]), X, Z), Determined(Z, (Y,))),
        (lambda: probability.independent_factors(INDEPENDENT, ([X], [Y]), X, Y, (Z,)), Determined(Z, (Y,))),
        (lambda: probability.independent_factors(FAMILY, ([j], [m]), R(j), R(m)), Rel("!=", j, m)),
        (lambda: probability.same_distribution(FAMILY, R(j), j, m), Rel("<=", m, n)),
    ],
)
def test_what_the_kernel_cannot_see_becomes_a_condition(rule, condition):
    assert condition in conjuncts(rule().conclusion.premise)


def test_links_carry_being_a_function_of():
    links = [assume(Determined(Y, (X,))), assume(Rel("=", Z, add(X, Y)))]
    assert probability.determined(square(Z), (X,), links).conclusion is Determined(square(Z), (X,))


def test_one_entry_does_not_determine_a_sum_over_its_family():
    assert is_determined(big("sum", R(i)), (R(ALL),))
    assert not is_determined(big("sum", R(i)), (R(i),))
    assert not is_determined(R(call("floor", X)), (R(ALL),))
