"""What a letter, a constant, a sign or a decimal stands for."""

import pytest

import proofcheck
from proofcheck.judging.document.accusing.accusation import ROUNDED
from proofcheck.judging.document.scopes import Scopes
from proofcheck.reading.document.reader import read_text

REAL = [r"t \in \mathbb{R}", r"t \in [0, 1]", r"t \in (0, \infty)", r"0 < t \le 1", "t = 0.5"]


@pytest.mark.parametrize("words", [*(f"${real}$" for real in REAL), "$t$ be real", "$t$ be a number between 0 and 1"])
def test_a_subscript_does_not_make_a_real_letter_an_integer(verdicts, words):
    assert verdicts(rf"Let {words}. Suppose $X_t > 0$. Then $X_t t^2 \ge X_t t$.") in (["suspect"], ["unproved"])


@pytest.mark.parametrize("given", [*REAL, r"t \text{ is real}"])
def test_nor_does_it_in_a_claim(given):
    assert proofcheck.check(r"X_t t^2 \ge X_t t", given=[given, "X_t > 0"]).verdict == "refuted"


@pytest.mark.parametrize(
    "use", [r"Then $\sum_{i=1}^a 1 = a$.", r"Then $\binom{a}{2} \ge 0$.", "Let $a$ be an integer."]
)
def test_nor_does_a_use_in_another_section(verdicts, use):
    first = r"Let $a$ be real. Then $a^2 \ge a$."
    assert verdicts(f"# Part 1\n\n{first}\n\n# Part 2\n\n{use}")[0] in (
        "refuted",
        "unproved",
    )


def test_an_index_is_not_refuted_for_a_real_letter_of_its_name(verdicts):
    text = "# One\n\nLet $k$ be real.\n\n# Two\n\nSuppose $a_{k+1} \\ge a_k$. Then $a_2 \\ge a_0$."
    assert "refuted" not in verdicts(text)


def test_a_counter_in_a_closed_interval_is_an_index(verdicts):
    assert verdicts(r"Let $i \in [1, n]$ and $x_i > 0$. Then $x_i i^2 \ge x_i i$.") == ["proved"]


@pytest.mark.parametrize(
    "value",
    [r"\text{const}", r"\mathrm{Const.}", r"\text{cst}", r"2 (1 + \text{const})", r"e^{\text{const}}", r"\pm 1"],
)
def test_two_unnamed_values_need_not_be_equal(verdicts, value):
    assert verdicts(f"Let $x = {value}$ and $y = {value}$. Then $x = y$.") == ["unproved"]


@pytest.mark.parametrize(
    "text",
    [
        "Suppose $x = z + c$ for some constant $c$. Suppose $y = z + c$ for some constant $c$.",
        "We have $x = z + C$, where $C$ is some constant. Also $y = z + C$, where $C$ is another constant.",
        "The constant $C$ may change from line to line. Suppose $x = z + C$. Suppose $y = z + C$.",
        "We write $c$, $C$ for generic constants. Suppose $x = z + c$. Suppose $y = z + c$.",
    ],
)
def test_a_constant_that_is_chosen_again_is_another_one(verdicts, text):
    assert verdicts(f"{text} Then $x = y$.")[-1] == "unproved"


@pytest.mark.parametrize(
    "text",
    ["Let $c$ be a constant. Suppose $x = c$. Suppose $y = c$.", "Suppose $x = c$ and $y = c$ for some constant $c$."],
)
def test_a_constant_that_is_chosen_once_keeps_its_value(verdicts, text):
    assert verdicts(f"{text} Then $x = y$.") == ["proved"]


@pytest.mark.parametrize("text", ["Suppose $x_k > 0$ for some $k$.", "Suppose there is a $k$ with $x_k > 0$."])
def test_some_index_is_not_every_index(verdicts, text):
    assert verdicts(f"{text} Then $2 x_k > 0$.") == ["proved"]
    assert verdicts(f"{text} Then $x_1 > 0$.") != ["proved"]
    assert verdicts(f"{text} Suppose $y_k > 0$ for some $k$. Then $x_k y_k > 0$.") != ["proved"]


def test_a_supposed_definition_declares_only_its_own_name():
    document = read_text("Let $z = 1/y$.")
    scopes = Scopes(document.symbols)
    scopes.assume(document.entries[-1], conservative=False)
    assert scopes.facts.is_declared("z")
    assert not scopes.facts.is_declared("y")


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        (r"(a \pm b)^2 = a^2 \pm 2ab + b^2", "proved"),
        (r"(a \pm b)(a \mp b) = a^2 - b^2", "proved"),
        (r"(a \pm b)^2 = a^2 \mp 2ab + b^2", "suspect"),
        (r"(a \pm b) - (a \pm b) = 0", "unproved"),
        (r"\sqrt{4} = \pm 2", "unproved"),
    ],
)
def test_signs_on_both_sides_go_together(verdicts, formula, verdict):
    assert verdicts(f"Then ${formula}$.") == [verdict]


def test_each_entry_has_a_sign_of_its_own(verdicts):
    assert verdicts(r"Suppose $x_i = \pm 1$. Then $x_1 = x_2$.") != ["proved"]


@pytest.mark.parametrize(
    "formula", [r"2 \cdot 0.8413 - 1 = 0.683", r"0.683 = 2 \cdot 0.8413 - 1", r"2.718 \cdot 100 = 272"]
)
def test_a_result_may_have_fewer_places_than_its_data(report, formula):
    assert [step.reason for step in report(f"Then ${formula}$.").steps] == [ROUNDED]


@pytest.mark.parametrize("formula", [r"2 \cdot 0.8413 - 1 = 0.693", r"0.5 \cdot 0.8413 = 0.45"])
def test_a_wrong_result_is_not_taken_for_rounded(verdicts, formula):
    assert verdicts(f"Then ${formula}$.") == ["refuted"]


def test_an_imaginary_unit_is_no_real_number(verdicts):
    text = "Let $a$ and $b$ be real. For complex numbers, $(a + bi)(a - bi) = a^2 + b^2$. Then $(a + b)^2 = a^2 - b^2$."
    assert not {"proved", "conditional"} & set(verdicts(text))
