"""The exact evaluator, on terms built by hand."""

from fractions import Fraction

import pytest

from proofcheck.refute.exact.errors import Undecided, Undefined
from proofcheck.refute.exact.evaluator import evaluate, holds
from proofcheck.refute.exact.model import Model
from proofcheck.terms import (
    ALL,
    EULER,
    INF,
    ONE,
    PI,
    TWO,
    ZERO,
    Big,
    Derivative,
    Determined,
    Div,
    Expect,
    Forall,
    If,
    Implies,
    Independent,
    Neg,
    Opaque,
    Pow,
    Rel,
    Size,
    Sort,
    Sym,
    add,
    call,
    mul,
    num,
    square,
    sub,
    variance,
)

x = Sym("x")
k = Sym("k", sort=Sort.INTEGER)
X, Y = Sym("X", random=True), Sym("Y", random=True)
HALF, QUARTER = Fraction(1, 2), Fraction(1, 4)
EMPTY = Model({})


def a(index):
    return Sym("a", (num(index) if isinstance(index, int) else index,), subscripts=1)


def series(body, lower=0, upper=INF):
    return Big("sum", k, num(lower), upper, body)


def is_between(term, low, high):
    return holds(Rel("<", num(Fraction(low)), term), EMPTY) and holds(Rel("<", term, num(Fraction(high))), EMPTY)


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (Pow(ZERO, ZERO), 1),
        (Pow(num(-2), num(3)), -8),
        (Pow(num(8), num(Fraction(-2, 3))), QUARTER),
        (Pow(num(-1), num(10**30 + 1)), -1),
        (call("root", num(-27), num(3)), -3),
        (mul(call("sqrt", num(8)), call("sqrt", TWO)), 4),
        (Div(call("log", num(8)), call("log", TWO)), 3),
        (call("log", call("exp", num(3))), 3),
        (call("exp", call("log", num(3))), 3),
        (call("cos", PI), -1),
        (call("floor", Neg(PI)), -4),
        (call("ceil", EULER), 3),
        (call("binom", num(3), num(5)), 0),
        (call("gamma", num(5)), 24),
        (series(k, 3, TWO), 0),
        (Big("prod", k, ONE, num(4), k), 24),
        (Big("argmax", k, num(-1), ONE, square(k)), -1),
        (series(Pow(num(Fraction(-1, 2)), k), 1), Fraction(-1, 3)),
        (series(TWO, 1, num(10**12)), 2 * 10**12),
        (Big("integral", x, ONE, TWO, square(x)), Fraction(7, 3)),
        (Derivative(x, TWO, Derivative(x, x, Pow(x, num(3)))), 12),
        (If(Rel("=", ONE, ONE), TWO, Div(ONE, ZERO)), 2),
    ],
)
def test_a_rational_value_is_exact(term, value):
    assert evaluate(term, EMPTY) == value


@pytest.mark.parametrize(
    "term",
    [
        Div(ZERO, ZERO),
        mul(ZERO, Div(ONE, sub(call("sqrt", num(4)), TWO))),
        Pow(ZERO, num(-1)),
        Pow(num(-8), num(Fraction(1, 3))),
        Pow(num(-1), PI),
        call("log", ZERO),
        call("sqrt", sub(EULER, PI)),
        call("tan", Div(PI, TWO)),
        call("arcsin", TWO),
        call("factorial", num(HALF)),
        call("binom", num(-1), ONE),
        Big("max", k, ONE, ZERO, k),
        series(Pow(TWO, k)),
    ],
)
def test_a_term_outside_its_domain_is_undefined(term):
    with pytest.raises(Undefined):
        evaluate(term, EMPTY)


@pytest.mark.parametrize(
    "term",
    [
        x,
        Opaque("f(#1)", (ONE,)),
        series(Div(ONE, k), 1),
        series(Div(mul(k, Pow(num(HALF), k)), k)),
        Big("integral", x, ONE, INF, Div(ONE, x)),
        series(Div(ONE, square(sub(k, num(1000))))),
        Big("integral", x, num(-1), ONE, Div(ONE, square(x))),
        Derivative(x, ZERO, call("abs", x)),
    ],
)
def test_no_value_is_made_up(term):
    with pytest.raises(Undecided):
        evaluate(term, EMPTY)


@pytest.mark.parametrize(
    ("term", "low", "high"),
    [
        (series(Div(ONE, square(k)), 1), "1.644", "1.646"),
        (series(Div(Pow(TWO, k), call("factorial", k))), "7.38905609", "7.38905610"),
        (series(mul(k, Pow(num(HALF), k))), "1.999999", "2.000001"),
        (series(Div(ONE, k), 1, num(10**12)), "28.2082", "28.2083"),
        (series(sub(Div(ONE, k), Div(ONE, add(k, ONE))), 1), "0.9999", "1.0001"),
        (Big("integral", x, ZERO, INF, mul(square(x), call("exp", Neg(x)))), "1.999999", "2.000001"),
        (Big("integral", x, ONE, INF, Div(ONE, square(x))), "0.999999", "1.000001"),
        (Big("integral", x, ZERO, ONE, call("exp", Neg(square(x)))), "0.746824", "0.746825"),
    ],
)
def test_series_and_integrals_are_enclosed(term, low, high):
    assert is_between(term, low, high)


def test_a_gap_far_below_the_precision_of_floats_is_seen():
    tiny = num(Fraction(1, 2**400))
    assert holds(Rel(">", call("exp", tiny), add(ONE, tiny)), EMPTY)


def test_equal_numbers_that_look_different_are_not_called_unequal():
    with pytest.raises(Undecided):
        holds(Rel("=", add(square(call("sin", ONE)), square(call("cos", ONE))), ONE), EMPTY)


def test_huge_numbers_are_compared_without_being_written_out():
    assert holds(Rel(">", call("factorial", num(10**9)), Pow(num(10), num(10**9))), EMPTY)


def test_an_implication_needs_its_conclusion_defined_only_where_the_premise_holds():
    assert holds(Implies(Rel("!=", x, ZERO), Rel(">", Div(ONE, x), ZERO)), Model({x: 0}))


def test_an_entry_outside_its_domain_is_undefined():
    model, domains = Model({a(k): 1, Size("S"): 2}), {"a": ((ONE, Size("S")),)}
    assert evaluate(a(2), model, domains) == 1
    with pytest.raises(Undefined):
        evaluate(a(3), model, domains)


def test_a_rule_gives_the_entries_that_the_table_lacks():
    assert evaluate(a(5), Model({a(0): 3, a(k): mul(TWO, a(sub(k, ONE)))})) == 96


def test_a_circular_rule_has_no_value():
    with pytest.raises(Undecided):
        evaluate(a(1), Model({a(k): add(a(k), ONE)}))


def test_a_statement_for_all_integers_has_no_finite_check():
    with pytest.raises(Undecided):
        holds(Forall(k, ZERO, INF, Rel(">=", a(k), ZERO)), Model({a(k): 1}))


def test_conditioning_averages_over_the_outcomes_with_the_same_condition():
    model = Model({X: (0, 3, 7), Y: (1, 1, 2)}, (QUARTER, HALF, QUARTER))
    assert [evaluate(Expect(X, (Y,)), model, outcome=at) for at in range(3)] == [2, 2, 7]
    assert evaluate(variance(Y), model) == Fraction(3, 16)


def test_conditioning_on_a_whole_family_uses_every_entry():
    def y(index):
        return Sym("Y", (index,), random=True, subscripts=1)

    model = Model({X: (0, 2), y(ONE): (5, 5), y(TWO): (0, 1)}, (HALF, HALF))
    assert holds(Rel("=", Expect(X, (y(ALL),)), X), model, {"Y": ((ONE, TWO),)})
    assert holds(Rel("=", Expect(X, (y(ONE),)), ONE), model)


def test_independence_and_measurability_are_checked_on_the_joint_law():
    square_space = {X: (0, 0, 1, 1), Y: (0, 1, 0, 1)}
    assert holds(Independent((X, Y), identical=True), Model(square_space, [QUARTER] * 4))
    tilted = Model(square_space, [Fraction(n, 6) for n in (1, 2, 1, 2)])
    assert holds(Independent((X, Y)), tilted)
    assert not holds(Independent((X, Y), identical=True), tilted)
    assert not holds(Independent((X, Y)), Model(square_space, [Fraction(n, 6) for n in (1, 2, 2, 1)]))
    assert holds(Determined(mul(X, Y), (X, Y)), tilted)
    assert not holds(Determined(X, (Y,)), tilted)


def test_probabilities_must_sum_to_one():
    with pytest.raises(Undefined):
        evaluate(Expect(X), Model({X: (0, 1)}, (HALF, QUARTER)))
