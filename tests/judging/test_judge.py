"""Verdicts and their evidence. The claims in claims/ are model-written and model-labelled."""

import pytest

from proofcheck import check, check_chain
from proofcheck.terms.latex import to_latex


def test_a_labelled_claim_gets_its_verdict(labelled):
    verdicts = {step.verdict for step in check_chain(labelled["claim"], labelled["given"])}
    if wrong := verdicts - {labelled["expect"], "unproved", "unreadable"}:
        pytest.fail(f"a wrong verdict: {', '.join(wrong)}")
    assert verdicts == {labelled["expect"]}


@pytest.mark.parametrize(
    ("claim", "given", "needs"),
    [
        (r"\frac{x}{x} = 1", [], [r"x \ne 0"]),
        (r"\frac{1 - q^4}{1 - q^2} = 1 + q^2", [], [r"q^2 \ne 1"]),
        (r"\log(x^2) = 2 \log x", [r"x \ne 0"], ["x > 0"]),
        (r"a_k \le a_{k-2} + 2", [r"a_{k+1} \le a_k + 1"], [r"k \ge 2"]),
    ],
)
def test_a_conditional_step_is_proved_once_its_needs_are_given(claim, given, needs):
    step = check(claim, given)
    assert (step.verdict, list(step.needs)) == ("conditional", needs)
    assert check(claim, [*given, *needs]).verdict == "proved"


@pytest.mark.parametrize("claim", [r"\frac{1}{0} = \frac{1}{0}", r"\sqrt{-1 - x^2} \ge 0"])
def test_a_step_that_is_nowhere_defined_is_not_conditional(claim):
    assert check(claim).verdict == "unproved"


@pytest.mark.parametrize(
    ("given", "clash"),
    [
        (["y > 3", "x > 1", "x < 0"], ["x > 1", "x < 0"]),
        ([r"x^2 < 0", "y > 3"], ["x^2 < 0"]),
        (["y > 3", r"\frac{1}{x} = 0"], [r"\frac{1}{x} = 0"]),
    ],
)
@pytest.mark.parametrize("claim", ["x = x", "x > 100"])
def test_givens_that_clash_are_named(claim, given, clash):
    step = check(claim, given)
    assert (step.verdict, list(map(to_latex, step.used))) == ("vacuous", clash)


def test_a_proof_ends_in_the_goal_and_cites_only_earlier_lines():
    step = check(r"|\max_i x_i - \max_i y_i| \le \max_i |x_i - y_i|", ["c > 0"])
    assert step.proof[-1].statement is step.claim.goal
    assert all(premise < place for place, line in enumerate(step.proof) for premise in line.premises)
    assert "the max is attained" in {line.rule for line in step.proof}
    assert step.used == ()


def test_a_verdict_does_not_depend_on_the_claims_before_it():
    first = check(r"\sum_i a_i b_i \le \frac12 \sum_i (a_i^2 + b_i^2)")
    check(r"(a + b + c)^2 \le 3 (a^2 + b^2 + c^2)")
    assert check(r"\sum_i a_i b_i \le \frac12 \sum_i (a_i^2 + b_i^2)") == first
