import os
from contextlib import suppress

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Milestone, parse_assignment, read_assignment

GOOD = "title = 'Quiz'\n[p1]\npoints = 2.5\ngiven = ['x > 0']\ngoal = 'x^2 > 0'\npartial = { 'x \\ne 0' = 1 }\n"


def test_an_assignment_is_read_whole():
    (problem,) = parse_assignment(GOOD).problems
    assert (problem.id, problem.points, problem.givens, problem.goal) == ("p1", 2.5, ("x > 0",), "x^2 > 0")
    assert problem.milestones == (Milestone("x \\ne 0", 1),)


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "quiz.toml"
    path.write_bytes(GOOD.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_assignment(path) == parse_assignment(GOOD)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no problem"),
        (GOOD.replace("given", "givens"), "unknown key 'givens' in [p1]; did you mean 'given'?"),
        ("due = 3\n" + GOOD, "unknown key 'due'"),
        ("format = 3\n" + GOOD, "in format 3"),
        (GOOD.replace("points = 2.5\n", ""), "[p1] has no points"),
        (GOOD.replace("2.5", "'ten'"), "p1.points is 'ten'"),
        (GOOD.replace("2.5", "nan"), "p1.points is nan"),
        (GOOD.replace("= 1 }", "= 3 }"), "from 0 to 2.5"),
        (GOOD.replace("'x^2 > 0'", '"\\beta > 0"'), "single quotes"),
        (GOOD.replace("'x^2 > 0'", '"x \\le 0"'), "single quotes"),
        (GOOD + GOOD.split("\n", 1)[1].replace("p1", "P1"), "differ only in case"),
        (GOOD.replace("goal", "find"), "[p1] has no answer"),
        (GOOD + "by_hand = true", "has goal and by_hand"),
        (GOOD + "answer = 3", "its answer would not be used"),
        (GOOD + "[p1.a]\npoints = 1\nby_hand = true", "[p1] has parts"),
        ("[p1.a]\npoints = 1\nby_hand = true\n[p1a]\npoints = 1\nby_hand = true", "are called p1a"),
        (GOOD.replace("[p1]", "['../p1']"), "cannot name a problem"),
    ],
)
def test_a_faulty_assignment_is_refused_with_its_cause(text, message):
    with pytest.raises(UserError) as raised:
        parse_assignment(text)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("goal = 'x^2 > 0'", "the goal is false"),
        ("given = ['x > 1', 'x < 0']\ngoal = 'x > 5'", "contradict"),
        ("goal = 'x^2 \\ge 0'\npartial = { 'x \\ge 0' = 1 }", "the milestone x \\ge 0 is false"),
        ("goal = 'x/x = 1'", "may be undefined"),
        ("find = '1 + 1'\nanswer = 3", "the answer is false"),
        ("disprove = 'x^2 \\ge 0'", "the statement to disprove is true"),
        ("goal = 'x^2 \\ge 0'\nsolution = 'class/s1/p1.md'", "its solution class/s1/p1.md comes out as"),
        ("goal = 'x^2 \\ge 0'\nsolution = 'model.md'", "model.md is not there"),
    ],
)
def test_nobody_is_graded_on_a_problem_that_cannot_be_proved(course, table, message):
    course.assignment.write_text(f"[p1]\npoints = 2\n{table}\n")
    course.hand_in({"s1/p1.md": "$x = x$"})
    with pytest.raises(UserError) as raised:
        course.run()
    assert message in str(raised.value)
    assert not course.out.exists()


VALUES = st.recursive(
    st.sampled_from(["1", "-1", "1e400", "true", "''", "'x>0'", '"\\f"', "1979-05-27", "9" * 5000]),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda items: f"[{', '.join(items)}]")
        | inner.map(lambda item: f"{{ 'a' = {item} }}")
    ),
)
KEYS = st.sampled_from(
    ["title", "format", "points", "goal", "given", "partial", "find", "answer", "by_hand", "context", "a.b", "''"]
)
LINES = (
    st.builds("{} = {}".format, KEYS, VALUES)
    | st.sampled_from(["[p1]", "[[p2]]", "[p1.partial]", "[p1.a]"])
    | st.text(max_size=9)
)


@seed(1)
@settings(max_examples=int(os.environ.get("PROOFCHECK_FUZZ", "300")), deadline=None, database=None)
@given(st.lists(LINES, max_size=3), st.integers(0, 6), st.integers(0, 2))
def test_any_text_is_an_assignment_or_a_clear_error(inserted, position, removed):
    lines = GOOD.splitlines()
    lines[position : position + removed] = inserted
    with suppress(UserError):
        assignment = parse_assignment("\n".join(lines))
        assert assignment.problems and all(0 <= each.points <= assignment.points + 0.01 for each in assignment.problems)


def test_a_goal_that_needs_a_finite_mean_is_graded_and_its_proof_is_not_marked_down(course):
    course.assignment.write_text(
        r"""
        title = "Means"
        [p1]
        points = 10
        given = ['X, Y \text{ are independent random variables}', 'E[X] = 0', 'E[|X e^Y|] < \infty']
        goal = 'E[X e^Y] = 0'
        """
    )
    course.hand_in({"a/p1.md": "By independence $E[X e^Y] = E[X] E[e^Y] = 0$."})
    assert "add that to the givens" in course.run().output
    assert course.grade()["a", "p1"]["outcome"] == "review"


@pytest.mark.parametrize(
    "problem", [r"goal = 'V(1+r) + V(1-r) = V(1+1)'", "given = ['V(1+r) = 2']\ngoal = 'V(1+r) \\ge 1'"]
)
def test_a_problem_with_two_readings_is_taken_in_the_usual_one_with_a_note(course, problem):
    course.assignment.write_text(f'title = "Interest"\n[p1]\npoints = 10\n{problem}\n')
    course.hand_in({"a/p1.md": "We have $V(1+r) = V + Vr$."})
    assert "is taken as" in course.run().output
    assert course.grade()["a", "p1"]["outcome"] != "flawed"


@pytest.mark.parametrize("value", ["k^2", "v_k"])
def test_two_givens_that_each_say_for_some_k_do_not_share_it(course, value):
    givens = ", ".join(rf"'{name} = {value} \text{{ for some }} k'" for name in "ab")
    course.assignment.write_text(f"[p1]\npoints = 5\ngiven = [{givens}]\ngoal = 'a = b'")
    course.hand_in({"a/p1.md": f"We have $a = {value} = b$."})
    with pytest.raises(UserError, match="the goal is false"):
        course.run()


def test_an_answer_that_takes_them_for_one_gets_no_marks_and_no_accusation(course):
    givens = ", ".join(rf"'{name} = k^2 \text{{ for some }} k'" for name in "ab")
    course.assignment.write_text(f"[p1]\npoints = 5\ngiven = [{givens}]\ngoal = 'a b \\ge 0'")
    course.hand_in({"a/p1.md": r"We have $a b = k^2 k^2 \ge 0$."})
    assert course.grade()["a", "p1"]["outcome"] == "review"
