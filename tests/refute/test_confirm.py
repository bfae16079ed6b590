"""Proposed witnesses: each way in which a model can fall short of a counterexample is rejected."""

from fractions import Fraction

import pytest

from proofcheck.prove.search import proves
from proofcheck.refute.confirm import Rejected, confirm
from proofcheck.refute.exact.model import Model
from proofcheck.refute.problem import prepare
from proofcheck.refute.search.witness import confirm_witness
from proofcheck.terms import ONE, TWO, ZERO, Div, Pow, Sort, Sym, add, call, mul, num, sub

HALF = Fraction(1, 2)
c, x = Sym("c"), Sym("x")
k, n = Sym("k", sort=Sort.INTEGER), Sym("n", sort=Sort.INTEGER)
SOME_C = r"c > 0 \text{ for some } c"


def entry(name, index, random=False):
    return Sym(name, (num(index) if isinstance(index, int) else index,), random=random, subscripts=1)


def a(index):
    return entry("a", index)


def confirmed(claim, model):
    return confirm(prepare(claim), model, proves)


@pytest.mark.parametrize(
    ("claim", "values"),
    [
        (("x > 1",), {x: 2}),
        (("x > 1", "x > 0"), {x: 0}),
        ((r"\frac{1}{x} > 1",), {x: 0}),
        (("x > 1", r"\frac{x}{x} = 1"), {x: 0}),
        (("n > 1", r"n \in \mathbb{Z}"), {n: HALF}),
        (("x > y",), {x: 0}),
        ((r"\sin^2 x + \cos^2 x = 1",), {x: 1}),
    ],
)
def test_a_point_that_is_no_counterexample_is_rejected(read, claim, values):
    with pytest.raises(Rejected):
        confirmed(read(*claim), Model(values))


@pytest.mark.parametrize(
    ("givens", "tail"),
    [
        ((r"a_{k+1} \le a_k",), {a(k): ZERO}),
        ((r"a_k \ge 0", r"a_{k+1} = \frac{a_k}{2}"), {a(k): Div(a(sub(k, ONE)), TWO)}),
        ((r"a_{k+1} = \frac{a_k}{2}",), {a(k): Pow(num(HALF), k)}),
        (("a_k > 0", "a_{k+1} < a_k"), {a(k): Div(ONE, add(k, ONE))}),
    ],
)
def test_a_tail_may_be_a_constant_a_recurrence_or_a_closed_form(read, givens, tail):
    assert confirmed(read("a_0 < 1", *givens), Model({a(0): 1, **tail})).lhs == "1"


@pytest.mark.parametrize(
    ("givens", "tail"),
    [
        ((r"a_k \ge 0",), {}),
        ((r"a_k \ge 0",), {a(k): sub(num(10**9), k)}),
        ((r"a_k \ge 0",), {a(k): sub(a(sub(k, ONE)), num(Fraction(1, 1000)))}),
        ((r"a_k \le 10^6",), {a(k): mul(TWO, a(sub(k, ONE)))}),
        ((r"a_k^2 \ge 0",), {a(k): Div(ONE, sub(k, num(500)))}),
        ((r"a_k \ne 0",), {a(k): sub(k, num(500))}),
        ((r"a_k = a_k + 0",), {a(k): add(a(k), ONE)}),
        ((r"a_k \ge 0",), {a(k): a(add(k, ONE))}),
    ],
)
def test_a_tail_that_fails_however_far_out_is_rejected(read, givens, tail):
    with pytest.raises(Rejected):
        confirmed(read("a_0 < 1", *givens), Model({a(0): 1, **tail}))


def test_copies_meet_a_given_about_one_of_them_but_not_one_about_two(read):
    model = Model({entry("X", 0, random=True): (-1, 1)}, (HALF, HALF), copied=("X",))
    independent = ("E[X_0^2] = 0", r"X_k \text{ are random variables}", r"X_k \text{ are i.i.d.}")
    assert confirmed(read(*independent, "E[X_k] = 0"), model).lhs == "1"
    for given in ("E[X_k X_{k+1}] = 1", "X_{k+1} = X_k", "E[X_k X_0] = 1"):
        with pytest.raises(Rejected):
            confirmed(read(*independent, given), model)


def test_one_random_variable_repeated_is_not_independent(read):
    claim = read("E[X_0^2] = 0", r"X_k \text{ are random variables}", r"X_k \text{ are independent}")
    with pytest.raises(Rejected):
        confirmed(claim, Model({entry("X", 0, random=True): (-1, 1)}, (HALF, HALF), held=("X",)))


@pytest.mark.parametrize(
    "claim",
    [
        (r"x \le c", SOME_C),
        (r"x \le c", SOME_C, r"x \le 5"),
        (r"y \le 10", SOME_C, "y = c x", "x > 0"),
        (r"y \le 10", SOME_C, "y - c x = 0", "x > 0"),
        (r"x \le c \log^2 n", SOME_C, r"n \ge 2"),
    ],
)
def test_the_search_never_chooses_a_constant(hunt, claim):
    assert hunt(*claim).counterexample is None


def test_a_violation_for_every_constant_is_found(hunt):
    found = hunt(r"x \le c \log^2 n", SOME_C, r"n \ge 1").counterexample
    assert (found.values, found.for_every) == ({"x": "1", "n": "1"}, ("c",))


def test_a_witness_may_be_an_expression_in_the_constant(read):
    claim = read(r"n^2 \le c n", SOME_C, r"n \in \mathbb{Z}", r"n \ge 1")
    found = confirm_witness(claim, Model({n: add(call("ceil", c), ONE)}), proves=proves)
    assert found.for_every == ("c",)
    assert "c" in found.values["n"]


@pytest.mark.parametrize("value", [num(10**9), add(c, ONE), call("ceil", c), call("floor", mul(TWO, c))])
def test_a_witness_that_serves_only_some_constants_is_rejected(read, value):
    with pytest.raises(Rejected):
        confirm_witness(read(r"n^2 \le c n", SOME_C, r"n \in \mathbb{Z}", r"n \ge 1"), Model({n: value}), proves=proves)


def test_a_proposed_witness_may_leave_out_definitions_and_tails(read):
    claim = read(r"a_2 \le a_0", "q = 2 x", "a_{k+1} = q a_k + b_k", r"b_k \ge 0")
    found = confirm_witness(claim, Model({x: 1, a(0): 1, entry("b", 0): 0, entry("b", 1): 0}), proves=proves)
    assert (found.lhs, found.values["q"]) == ("4", "2")


def test_a_rejection_names_the_given(read):
    with pytest.raises(Rejected, match="x > 3"):
        confirm_witness(read("x > 5", "x > 3"), Model({x: 1}), proves=proves)


RUN = (
    r"0 < \alpha < 1",
    r"0 < \beta < 1",
    r"p_{ij} \ge 0",
    r"\sum_j p_{ij} = 1",
    r"V_i = r_i + \alpha \sum_j p_{ij} V_j",
    r"Q_{ki}, P_{kij} \text{ are random variables}",
    r"P_{kij} \ge 0",
    r"\sum_j P_{kij} = 1",
    r"E[P_{kij} \mid Q_k] = p_{ij}",
    r"Q_{k+1,i} = (1 - \beta) Q_{ki} + \beta (r_i + \alpha \sum_j P_{kij} Q_{kj})",
)


def test_a_random_recurrence_with_conditional_means_gets_a_witness_for_all_steps(hunt):
    found = hunt(r"E[\max_i (Q_{k+1,i} - V_i)^2] \le E[\max_i (Q_{ki} - V_i)^2]", *RUN).counterexample
    assert len(found.distribution) == 2
