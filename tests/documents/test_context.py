import re

import pytest

from proofcheck.errors import UserError
from proofcheck.reports.drafts import draft_context

NOTES = "Let $p$ be the chance of rain. Then $p^2 \\le p$ and $p^2 \\le p^3$."


def test_a_context_adds_hypotheses_but_leaves_the_prose_in_force(verdicts):
    assert verdicts(NOTES, context="Let $0 < p < 1$.") == ["proved", "suspect"]


def test_a_complete_context_replaces_the_prose_and_the_report_says_so(report):
    found = report(NOTES, context="Let $0 < p < 1$. This context is complete for $p$.")
    assert [step.verdict for step in found.steps] == ["proved", "refuted"]
    assert "$p$" in found.context_notes[0]


def test_a_context_declares_arguments_that_the_text_omits(verdicts):
    text = r"Let $x_i$ and $w$ be real. Then $\sum_{i=1}^n w x_i = w \sum_{i=1}^n x_i$."
    assert verdicts(text) == ["proved"]
    assert verdicts(text, context="$w$ depends on $i$.") != ["proved"]


def test_a_context_that_is_not_understood_is_an_error(report):
    with pytest.raises(UserError, match="line 2"):
        report(NOTES, context="Let $p > 0$.\nAssume $p + < 1$.")


def test_a_draft_lists_what_the_steps_lack_and_is_a_valid_context(report):
    text = "Let $a > 0$.\n$$a \\sum_{i=1}^n x_i = a n \\tilde{x}$$"
    before = report(text)
    draft = draft_context(before)
    assert r"Define $\tilde{x} = \ldots$" in draft
    assert "Let $a$" not in draft
    assert report(text, context=draft).steps == before.steps


def test_a_draft_leads_with_the_line_that_serves_most_steps_and_that_line_decides_them(report):
    text = "Let $x$ and $y$ be real.\n$$y / y = 1$$\n$$x / x = 1$$\n$$x^2 / x = x$$"
    first = re.search(r"^- <!-- (.*?) -->", draft_context(report(text)), re.MULTILINE)[1]
    assert first == r"Assume $x \ne 0$."
    assert [step.verdict for step in report(text, context=first).steps] == ["conditional", "proved", "proved"]


def test_a_draft_never_calls_a_function_real(report):
    assert "be real" not in draft_context(report("We have $$f(x + y) \\le f(x) + f(y).$$"))


def test_a_hypothesis_with_two_readings_is_left_out_with_a_note(report):
    found = report("Then $a > 0$.", context="Assume $b > 0$, $c < 0$ and $a/bc > 1$.")
    assert [step.verdict for step in found.steps] != ["proved"]
    assert any("two readings" in note for note in found.context_notes)
