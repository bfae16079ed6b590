"""What the search finds, how simple that is, and what it must leave alone."""

from fractions import Fraction
from pathlib import Path

import pytest

from proofcheck import check
from proofcheck.prove.search import proves
from proofcheck.refute.search.schedule import Effort, search
from proofcheck.terms import INF, NEG_INF, ONE, ZERO, Claim, Forall, Implies, Opaque, Or, Rel, Sort, Sym, num, square

# Model-written. Each line is a label, the givens, then |- and the goal.
# F is false, T is true wherever it is defined, and G is false but a known gap.
LINES = Path(__file__).with_name("claims.txt").read_text(encoding="utf-8").splitlines()
x, y = Sym("x"), Sym("y")


def parse(line):
    givens, goal = line[2:].split("|-")
    return goal, *(given for given in givens.split(" ; ") if given.strip())


def quickly(claim, **options):
    return search(claim, effort=Effort.QUICK, proves=proves, **options)


@pytest.mark.parametrize("line", [line for line in LINES if line[0] == "F"])
def test_a_false_claim_is_refuted(hunt, line):
    assert hunt(*parse(line)).counterexample


@pytest.mark.xfail(
    reason="needs 1,024 outcomes, a tail that halves its index, or a Gaussian integral", raises=AssertionError
)
@pytest.mark.parametrize("line", [line for line in LINES if line[0] == "G"])
def test_a_false_claim_of_a_harder_kind_is_refuted(hunt, line):
    goal, *givens = parse(line)
    if check(goal, givens).verdict not in ("refuted", "unproved"):
        pytest.fail("a known gap may be undecided, but this one has a wrong verdict")
    assert hunt(*parse(line)).counterexample


@pytest.mark.parametrize("line", [line for line in LINES if line[0] == "T"])
def test_a_true_claim_is_not_refuted(hunt, line):
    assert hunt(*parse(line)).counterexample is None


@pytest.mark.parametrize(
    ("claim", "values", "sides"),
    [
        (
            (r"(1 - \beta + \alpha \beta)^2 \le 1 - \beta + \beta^2", r"0 < \alpha < 1", r"0 < \beta < 1"),
            {r"\alpha": "2/3", r"\beta": "1/3"},
            ("64/81", "7/9"),
        ),
        ((r"\frac{4}{t} + 169 t > 52", "t > 0"), {"t": "2/13"}, ("52", "52")),
        ((r"\sum_i x_i^2 \le \max_i x_i^2",), {"x": "(1, 1)"}, ("2", "1")),
        ((r"\ln x < \frac{x}{e}", "x > 0"), {"x": "e"}, ("1", "1")),
        ((r"x \le 0.333333", r"3 x \le 1"), {"x": "1/3"}, ("1/3", "0.333333")),
    ],
)
def test_the_simplest_counterexample_is_shown_with_both_sides(hunt, claim, values, sides):
    found = hunt(*claim).counterexample
    assert (found.values, (found.lhs, found.rhs)) == (values, sides)


def test_irrational_sides_get_enough_digits_to_differ(hunt):
    found = hunt(r"\pi = \frac{355}{113}").counterexample
    assert found.lhs.startswith(r"\pi \approx 3.1415926")


def test_a_distribution_is_a_short_table(hunt):
    found = hunt(r"E[X^2] = E[X]^2", r"X \text{ is a random variable}").counterexample
    assert found.distribution == ({"probability": "1/2", "X": "0"}, {"probability": "1/2", "X": "1"})


def test_a_sequence_is_shown_with_its_tail(hunt):
    found = hunt(r"a_1 \ge 2", r"a_k \ge k", "a_0 = 5").counterexample
    assert found.values == {"a_0": "5", "a_k": r"k \text{ for } k > 0"}


def test_symbols_that_do_not_bear_on_the_goal_are_left_out(hunt):
    found = hunt(r"b^2 \ge b", "b > 0", "z > 3", r"a_{k+1} = b a_k + 1").counterexample
    assert found.values == {"b": "1/2"}


def test_a_true_claim_counts_the_points_that_it_survived(read):
    found = quickly(read(r"x^2 \ge x", r"x \ge 1"))
    assert found.satisfiable
    assert found.survived > 100


@pytest.mark.parametrize(
    "givens",
    [
        ("x > 1", "x < 0"),
        ("y > 1", "y < 0"),
        ("1 > 2",),
        (r"a_k \ge 0", r"a_{k+1} \le a_k - 1"),
        (r"n \in \mathbb{Z}", "2 n = 1"),
        (r"X \text{ is a random variable}", r"X \ge 1", "E[X] = 0"),
    ],
)
def test_givens_that_nothing_meets_refute_nothing(hunt, givens):
    found = hunt("x = 7", *givens)
    assert (found.counterexample, found.satisfiable) == (None, False)


def test_an_opaque_term_or_a_matrix_blocks_a_refutation_only_if_it_bears_on_the_goal():
    goal = Rel(">", x, ZERO)
    assert not quickly(Claim(goal, (Rel(">", Opaque("g(#1)", (x,)), ZERO),))).counterexample
    assert not quickly(Claim(Rel("=", Sym("A", sort=Sort.MATRIX), ONE))).counterexample
    assert quickly(Claim(goal, (Rel(">", Opaque("g(#1)", (y,)), ZERO),))).counterexample


@pytest.mark.parametrize("givens", [("y = x^2",), ("y - x^2 = 0",), ("y = z^2", "z = x")])
def test_a_derivative_does_not_hold_constant_what_a_given_makes_a_function(hunt, givens):
    assert hunt(r"\frac{d}{dx} (x y) = 3 x^2", *givens).counterexample is None


def test_a_compound_goal_is_refuted_where_its_premise_holds():
    small = Or((Rel("<", x, ONE), Rel(">", x, num(3))))
    found = quickly(Claim(Forall(x, NEG_INF, INF, Implies(Rel(">", x, ONE), small)))).counterexample
    assert found.values == {"x": "2"}


def test_a_function_is_defined_or_constrained_for_all_reals():
    def f(argument):
        return Sym("f", (argument,))

    goal, domains = Rel("<=", f(y), y), {"f": (None,)}
    defined = Forall(x, NEG_INF, INF, Rel("=", f(x), square(x)))
    bounded = Forall(x, NEG_INF, INF, Rel(">=", f(x), ZERO))
    assert quickly(Claim(goal, (defined,), domains)).counterexample.values == {"y": "2", "f(2)": "4"}
    assert quickly(Claim(goal, (bounded,), domains)).counterexample
    assert not quickly(Claim(Rel(">=", f(y), ZERO), (bounded,), domains)).counterexample


def test_a_hint_is_confirmed_and_never_trusted(read):
    claim, needle = read(r"(7919 x - 104729)^2 > 0"), Fraction(104729, 7919)
    assert not quickly(claim, hints=[{x: needle + 1}]).counterexample
    assert quickly(claim, hints=[{x: needle}]).counterexample.values == {"x": "104729/7919"}


@pytest.mark.parametrize(
    "goal",
    [
        "7^{7^{7^7}} > 7^{7^7}",
        r"(10^9)! \ge 10^9",
        r"\sum_{k=1}^{10^{12}} k^3 \ge 10^{12}",
        r"\prod_{k=1}^{10^{12}} k \ge 1",
        r"(a^2 + b^2 + c^2 + d^2 + f^2 + 1)^{400} \ge 1",
        r"\binom{10^{18}}{10^{17}} \ge 2",
        r"x^2 + 10^{5000} > 0",
    ],
)
def test_huge_numbers_are_harmless(hunt, goal):
    assert hunt(goal).counterexample is None
