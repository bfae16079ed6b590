"""Givens with their quantifiers, and goals with the ranges of their indices."""

import pytest

from proofcheck.reading.claims import read_claim
from proofcheck.reading.formula import Symbols
from proofcheck.terms.text import to_text


def givens(claim, *given):
    return [to_text(formula) for formula in read_claim(claim, given)[0].claim.givens]


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("a, b > 0", ["a > 0", "b > 0"]),
        ("0 < a, b < 1", ["0 < a", "0 < b", "a < 1", "b < 1"]),
        (r"p \in (0,1]", ["0 < p", "p ≤ 1"]),
        (r"p \in [0, \infty)", ["0 ≤ p"]),
        (r"x \in \{-1, 1\}", ["x = −1 ∨ x = 1"]),
        (r"x, y \in \mathbb{R}^n", ["n ≥ 1"]),
        (r"n \text{ is a positive integer}", ["n > 0"]),
        (r"a < 0 \text{ or } a > 1 \land b = 2", ["a < 0 ∨ (a > 1 ∧ b = 2)"]),
        (r"a > 0 \implies b > 0", ["a > 0 ⇒ b > 0"]),
        (r"n \in \mathbb{Z} \lor n > 0", ["n ∈ ℤ ∨ n > 0"]),
        (r"E[|X|] < \infty", ["E[|X|] < ∞"]),
        (r"X \text{ and } Y \text{ are independent}", ["X, Y are independent"]),
        (r"X_1, \ldots, X_n \text{ are i.i.d.}", ["X_i are i.i.d., i ∈ {1, …, n}"]),
        (r"X_i, X_j \text{ are independent}", ["∀i: ∀j: ¬(i = j) ⇒ X_i, X_j are independent"]),
        (r"Z_k \text{ is } \mathcal{F}_k\text{-measurable}", ["∀k: Z_k is determined by ℱ_k"]),
        (r"x_i > 0 \text{ for all } i = 1, \ldots, n", ["∀i ∈ {1, …, n}: x_i > 0"]),
        (r"\forall k \ge 2: a_k \le a_{k-1}", ["∀k ≥ 2: a_k ≤ a_(k−1)"]),
        (r"a_k = a_{k-1} + 1", ["∀k ≥ 1: a_k = a_(k−1) + 1"]),
        (r"\forall x: f(x) \ge x", ["∀x: f(x) ≥ x"]),
        (r"\forall x \; f(x) \ge x", ["∀x: f(x) ≥ x"]),
        (r"\forall x, y: f(x) \ge y", ["∀x: ∀y: f(x) ≥ y"]),
        (r"\forall x > 0, f(x) \ge x", ["∀x: x > 0 ⇒ f(x) ≥ x"]),
        (r"f(x) \ge x \quad \forall x", ["∀x: f(x) ≥ x"]),
        (r"\exists c: c > z", ["c > z"]),
        (r"\alpha_k = 1/k", ["∀k ≥ 1: α_k = 1/k"]),
        (r"f(x) = \log x", ["∀x: x > 0 ⇒ f(x) = log(x)"]),
        (r"f(a) = 0, a \text{ is fixed}", ["f(a) = 0"]),
        (r"m \in \arg\max_i v_i", ["1 ≤ m", "m ≤ size(i)", "v_m = max_i v_i"]),
        (r"\sigma_x = 1, \sigma_y = 2", ["σ_x = 1", "σ_y = 2"]),
    ],
)
def test_a_given_says_what_it_means(given, meant):
    (claim,) = read_claim("z > 0", [given])[0].claims
    assert list(map(to_text, claim.givens)) == meant


def test_a_bound_on_the_goals_index_does_not_limit_the_recurrence():
    assert givens("a_k > 0", "a_{k+1} = 2 a_k", r"k \ge 3")[:2] == ["∀k ≥ 0: a_(k+1) = 2a_k", "k ≥ 3"]


def test_a_sequence_starts_at_its_first_stated_term():
    assert givens("a_n > 0", "a_1 = 1", "a_{n+1} = 2 a_n") == ["a₁ = 1", "∀n ≥ 1: a_(n+1) = 2a_n", "n ≥ 1"]


def test_a_sum_from_one_does_not_cut_short_a_recurrence():
    assert "∀k ≥ 0: f_(k+1) ≤ f_k − g_k" in givens(r"\sum_{t=1}^T g_t \le f_0", r"f_{k+1} \le f_k - g_k")


def test_a_free_index_of_the_goal_stays_within_the_sum():
    found = givens(r"p_j \le 1", r"p_i \ge 0", r"\sum_{i=1}^n p_i = 1")
    assert {"∀i ∈ {1, …, n}: p_i ≥ 0", "j ≥ 1", "j ≤ n"} <= set(found)


def test_the_limit_of_a_sum_is_one_number_unless_a_definition_runs_over_it():
    assert "p_n > 0" in givens("p_1 > 0", r"\sum_{i=1}^n p_i = 1", "p_n > 0")
    assert givens("S_2 > 0", r"S_n = \sum_{i=1}^n x_i")[0].startswith("∀n")


def test_indices_share_a_set_only_through_a_slot():
    domains = read_claim(r"\sum_i a_i + \sum_j a_j b_j = \sum_l c_l")[0].claim.domains
    assert domains["a"] == domains["b"] != domains["c"]


def test_two_named_sets_in_one_slot_are_not_taken_for_one():
    goal = read_claim(r"\sum_{i \in A} p_i = \sum_{i \in B} p_i")[0].claim.goal
    assert goal.lhs.upper is not goal.rhs.upper
    assert goal.lhs.body is not goal.rhs.body


def test_a_goal_declares_nothing():
    assert to_text(read_claim(r"n \in \mathbb{Z}")[0].claim.goal) == "n ∈ ℤ"


def test_for_some_marks_its_constant():
    claim = read_claim("a < c", [r"a \le c \text{ for some } c > 0"])[0].claim
    assert ([symbol.name for symbol in claim.for_some], sorted(map(to_text, claim.givens))) == (
        ["c"],
        ["a ≤ c", "c > 0"],
    )


@pytest.mark.parametrize("given", [r"n \in \mathbb{N}", r"f(n) \le 1"])
def test_an_ambiguous_given_has_two_readings(given):
    (link,) = read_claim("z > 0", [given])
    assert len((*link.claims, *link.widest)) == 2


def test_statements_keep_their_joiners_places_and_remarks():
    text = (
        r"a &= b \\ &\overset{(1)}{\le} c && \text{(since } b < c \text{)} \implies d > 0, \quad \text{where } d := c"
    )
    chain, consequence, definition = Symbols([text], document=True).read(text)
    assert [(link.sign, text[link.at]) for link in chain.links] == [("=", "="), ("<=", "\\")]
    assert chain.remarks == ("(since b < c )",)
    assert (consequence.joiner, definition.joiner) == ("implies", "where")
    assert (definition.links[0].sign, definition.links[0].defines.name) == (":=", "d")


def test_a_fault_spoils_only_the_links_that_touch_it():
    text = r"a = b = (c = d = e"
    (statement,) = Symbols([text]).read(text)
    assert [link.error is None for link in statement.links] == [True, False, False, True]


def test_a_string_may_continue_the_one_before():
    symbols = Symbols([r"a = \frac{b}{c}", r"\le d"])
    (link,) = symbols.read(r"\le d", symbols.read(r"a = \frac{b}{c}")[0])[0].links
    assert (link.source, to_text(link.formula)) == (r"\frac{b}{c} \le d", "b/c ≤ d")


def test_in_a_document_a_letter_that_only_indexes_a_family_is_one_index():
    text = r"v_a = \max_i v_i"
    symbols = Symbols([text], document=True)
    (given,) = symbols.given(symbols.read(text)[0])
    assert [to_text(index) for index in given.lhs.args] == ["a"]


def test_an_entry_equal_to_the_maximum_up_to_it_is_not_a_definition():
    assert givens("z > 0", r"x_n = \max_{1 \le i \le n} x_i")[0] == "x_n = max_(1≤i≤n) x_i"


def test_a_bound_on_a_function_at_an_unquantified_point_is_a_guess():
    assert Symbols(["f(x) > 0", "g(x) = x^2", "g(x) > 0"], document=True).guessed == {"f"}


@pytest.mark.parametrize(
    ("claim", "meant"),
    [(r"a_1 \le a_0", "∀k ≥ 1: a_(k+1) ≤ a_k"), (r"a_k \le a_{k-1}", "∀k ≥ 0: a_(k+1) ≤ a_k")],
)
def test_a_bound_on_an_index_that_the_claim_lacks_limits_the_recurrence(claim, meant):
    assert meant in givens(claim, r"k \ge 1", r"a_{k+1} \le a_k")


@pytest.mark.parametrize(
    ("text", "has_unit"), [(r"d = 5 \text{ cm}", True), (r"d = x^2 \text{ cm}", False), ("d = 5x", False)]
)
def test_a_word_after_a_number_may_be_a_unit(text, has_unit):
    (statement,) = Symbols([text]).read(text)
    assert statement.links[0].has_unit == has_unit
