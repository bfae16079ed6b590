"""An answer that treats its symbols as reals is complete only if the problem lets it."""

import pytest


@pytest.mark.parametrize(("members", "outcome"), [("R", "review"), (r"\mathbb{R}", "complete")])
def test_an_answer_about_the_members_of_an_unknown_set_goes_to_review(course, members, outcome):
    problem = rf"""
        title = "Quiz"
        [p1]
        points = 1
        given = ['a, b \in {members}']
        goal = 'a^2 + b^2 \ge 2ab'
    """
    course.assignment.write_text(problem)
    course.hand_in({"ann/p1.md": course.PROOF})
    assert course.grade()["ann", "p1"]["outcome"] == outcome
