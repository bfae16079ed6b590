import random

import pytest
import z3

from proofcheck.grading.assess.assessment import assess
from proofcheck.grading.assess.derivation.argument import Argument
from proofcheck.grading.assess.marking.findings import is_proof
from proofcheck.grading.assess.notation.reading import read_answer, targets_of
from proofcheck.grading.assess.script.moves import script_of
from proofcheck.grading.assess.small.weights import Column, vanishing_sum
from proofcheck.grading.assignment import Milestone, Problem
from proofcheck.grading.collect.answers import Answer
from proofcheck.judging.claim.judge import judge

RATE = Problem(
    id="p",
    points=10,
    givens=("0 < a < 1", "0 < b < 1"),
    goal=r"(1-b)^2 + a^2 b^2 + 2ab(1-b) \le 1 - b(1-a)",
    milestones=(Milestone("(1-b)^2 + a^2 b^2 + 2ab(1-b) = (1-b+ab)^2", 4),),
)


def argument_of(text):
    document = read_answer(RATE, Answer(file="a.md", text=text))
    return Argument(script_of(document, targets_of(document, RATE)))


def assessed(text):
    return assess((RATE, Answer(file="a.md", text=text)), judge)


def test_weights_are_found_exactly_when_the_relations_clash():
    draw, found = random.Random(3), 0
    for _ in range(150):
        polys = [{row: value for row in "xyz" if (value := draw.randint(-2, 2))} for _ in range(draw.randint(2, 6))]
        columns = [Column(poly, draw.random() < 0.4) for poly in polys]
        solver = z3.Solver()
        for poly, strict in columns:
            total = z3.Sum(z3.RealVal(0), *(value * z3.Real(row) for row, value in poly.items()))
            solver.add(total > 0 if strict else total >= 0)
        weights = vanishing_sum(columns)
        assert (weights is not None) == (solver.check() == z3.unsat)
        if weights:
            found += 1
            assert min(weights.values()) > 0
            assert not any(sum(weight * polys[at].get(row, 0) for at, weight in weights.items()) for row in "xyz")
    assert 20 < found < 130


@pytest.mark.parametrize(
    ("step", "small"),
    [
        (r"a^2 b^2 \le a b^2", True),
        (r"0 < 1 - b(1-a)", True),
        (r"0 \le b(1-a)(1-b+ab)", True),
        (r"0 \le b - ab - b^2 + 2ab^2 - a^2b^2", False),
        (r"2(1-b)^2 + 2a^2 b^2 + 4ab(1-b) < 2 - 2b(1-a)", False),
        (r"a^3 + b^3 + 1 \ge 3ab - \frac{1}{2}a^2 b", False),
        (r"a \le b", False),
    ],
)
def test_only_a_step_that_shows_its_reason_is_small(step, small):
    argument = argument_of(f"${step}$")
    argument.read_forwards()
    assert bool(argument.derived) is small


def test_a_goal_that_rests_on_a_granted_line_is_no_proof():
    argument = argument_of(f"${RATE.goal}$")
    argument.grant(argument.script.moves[0])
    theorem = argument.run()
    assert theorem is not None and not is_proof(argument, theorem)


def test_a_milestone_counts_when_it_is_written_and_not_when_it_is_merely_true():
    worked = "$(1-b)^2 + a^2 b^2 + 2ab(1-b) = (1-b)^2 + 2(1-b)(ab) + (ab)^2 = (1-b+ab)^2$"
    assert [assessed(f"{text}. I ran out of time.").suggested for text in (worked, "$ab > 0$")] == [4, 0]
    assert assessed(worked).suggested is None and "milestone" in assessed(worked).basis


def test_a_slip_that_is_carried_forward_is_charged_once():
    text = "$ab < b$, so\n$1 - b + ab < 1 - b$, so\n$1 - b + ab < 1 - b + ab^2$."
    found = assessed(text)
    assert found.first_false_line == 2 and "line 2" in found.basis and "line 3" not in found.basis


def test_a_comment_cannot_mark_a_step_as_assumed():
    assert assessed(f"<!-- proofcheck: assume -->\n${RATE.goal}$").outcome == "incomplete"


def test_a_student_need_not_show_that_each_mean_on_the_way_exists():
    givens = (r"X \text{ is a random variable}", r"E[f(X)^2] < \infty")
    problem = Problem(id="p", points=10, givens=givens, goal=r"E[f(X)]^2 \le E[f(X)^2]", milestones=())
    text = r"Let $m = E[f(X)]$. Then $0 \le E[(f(X) - m)^2] = E[f(X)^2] - 2 m E[f(X)] + m^2 = E[f(X)^2] - E[f(X)]^2$."
    assert assess((problem, Answer(file="a.md", text=text)), judge).outcome == "complete"
