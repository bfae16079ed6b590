"""Notation that is read so that the usual laws apply to it, and no others do."""

from pathlib import Path

import pytest

from proofcheck.api import check_chain, check_file

LINES = [
    line for line in Path(__file__).with_name("readings.txt").read_text(encoding="utf-8").splitlines() if line[0] != "#"
]
HOLDS = ("proved", "conditional")


@pytest.fixture
def last_step(tmp_path):
    def judge(text):
        givens, sign, claim = text.partition("|- ")
        if sign:
            return check_chain(claim, [given for given in givens.split(" ; ") if given])[-1]
        (tmp_path / "notes.md").write_text(text, encoding="utf-8")
        return check_file(tmp_path / "notes.md").steps[-1]

    return judge


@pytest.mark.parametrize("line", LINES)
def test_a_step_holds_just_if_it_is_true(last_step, line):
    assert (last_step(line[2:]).verdict in HOLDS) == (line[0] == "T")


@pytest.mark.parametrize(
    "text", [r"Then $$2 \inf_{x \in C} e^x > 0$$", r"Let $m = 3 \inf_{x \in C} e^x$. Then $m > 0$."]
)
def test_a_strict_bound_on_an_infimum_needs_it_to_be_attained(last_step, text):
    step = last_step(text)
    assert step.verdict == "conditional"
    assert any("attained" in need for need in step.needs)


def test_algebra_under_a_supremum_needs_nothing(last_step):
    assert last_step(r"Then $$\sup_{x \in C} (2 f(x) + 1) = 1 + 2 \sup_{y \in C} f(y)$$").verdict == "proved"


def test_a_definition_that_is_put_in_under_a_derivative_must_be_in_force(last_step):
    step = r"Then $$\frac{dy}{dx} = 2x$$"
    assert last_step(f"Let $y = x^2$. {step}").verdict == "proved"
    assert last_step(f"If $x > 0$, then let $y = x^2$.\n\n{step}").verdict != "proved"


def test_a_letter_that_words_describe_is_no_constant(last_step):
    assert last_step("Let $e$ be the error of a forecast, of either sign. Then $e^3 > 0$.").verdict != "proved"


def test_a_notion_of_a_partial_function_is_needed_on_the_whole_space(last_step):
    step = last_step(
        r"Let $f : \Omega \to \mathbb{R}$ be $L$-smooth, with $L > 0$. Let $x, y \in \mathbb{R}^n$. Then"
        r" $$f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2$$"
    )
    assert step.verdict == "conditional"
    assert any("whole space" in need for need in step.needs)


def test_a_standard_meaning_is_a_need(last_step):
    step = last_step(r"Then $$2 \operatorname{Var}(X) = 2 \sigma_X^2$$")
    assert step.verdict == "conditional"
    assert any("standard deviation" in need for need in step.needs)


def test_a_signature_on_the_whole_space_meets_the_need_of_a_partial_function(last_step):
    step = last_step(
        r"Earlier we had $f : \Omega \to \mathbb{R}$."
        "\n\n"
        r"Let $f : \mathbb{R}^n \to \mathbb{R}$ be $L$-smooth, with $L > 0$. Let $x, y \in \mathbb{R}^n$. Then"
        r" $$f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2$$"
    )
    assert step.verdict == "proved"
