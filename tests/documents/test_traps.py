"""Model-written, model-labelled documents on which a reader that guesses gives a wrong verdict."""

import json
from pathlib import Path

import pytest

LINES = Path(__file__).with_name("traps.jsonl").read_text(encoding="utf-8").splitlines()
TRAPS = [json.loads(line) for line in LINES]


def named(traps):
    return pytest.mark.parametrize("trap", traps, ids=[trap["name"] for trap in traps])


@named([trap for trap in TRAPS if "false" in trap])
def test_a_false_line_is_reported_and_does_not_pass(report, trap):
    there = {step.verdict for step in report(trap["text"], trap["name"]).steps if step.line == trap["false"]}
    assert there - {"proved", "assumed"}


@named([trap for trap in TRAPS if "unchecked" in trap])
def test_a_false_line_that_may_only_be_supposed_is_listed_and_does_not_pass(report, trap):
    found = report(trap["text"], trap["name"])
    there = {step.verdict for step in found.steps if step.line == trap["unchecked"]}
    assert there - {"proved", "assumed"} or trap["unchecked"] in {each.line for each in found.unchecked}


@pytest.mark.parametrize(
    ("convention", "verdict"),
    [
        ("", "proved"),
        ("Zero counts as a natural number.", "conditional"),
        (r"Here $\mathbb{N} = \{0, 1, \dots\}$.", "conditional"),
        (r"Our $\mathbb{N}$ contains $0$.", "conditional"),
    ],
)
def test_words_on_where_the_naturals_start_weaken_a_proof(report, convention, verdict):
    assert report(rf"{convention} Let $n \in \mathbb{{N}}$. Then $3^n \ge 3$.", "a.md").steps[-1].verdict == verdict


@named([trap for trap in TRAPS if trap.keys() == {"name", "text"}])
def test_a_sound_text_is_not_called_false(report, trap):
    found = report(trap["text"], trap["name"])
    assert found.error is None
    assert {"refuted", "vacuous"}.isdisjoint(step.verdict for step in found.steps)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x$ be real. Then \[ x = 2x \input{lost} \]",
        r"Let $x$ be real. Then \[ x = x \input{lost}, \quad x = 3x \] \[ = x^2 \]",
        r"Let $x$ be real. Then \begin{align} x &= 2x \input{lost} \\ &= x + x \end{align}",
        r"Let $x > 1 \input{lost}$. Then $x^2 > x$.",
        r"Let $x$ be a number in $[0, 1] \input{lost}$. Then $x^2 \le x$.",
        r"Let $x = 1$ or $x = 2 \input{lost}$. Then $x^2 \le 4$.",
        r"Assume $a_k > 0$ for $k > 1 \input{lost}$. Then $|a_2| = a_2$.",
    ],
)
def test_a_formula_with_a_part_missing_is_neither_judged_nor_relied_on(report, text):
    verdicts = {step.verdict for step in report(text, "a.tex").steps}
    assert verdicts
    assert verdicts <= {"unreadable", "unproved", "conditional"}
