"""Canvas adds -1, -2 to the name of a file that is handed in again."""

import shutil
from pathlib import Path

import pytest

MAIN = "\\input{macros}\n\\section{Problem 1}\n$a^2 + b^2 - 2ab = \\sq{(a-b)} \\ge 0$, so $a^2 + b^2 \\ge 2ab$."
MACROS = "\\newcommand{\\sq}[1]{#1^2}"


def outcomes(course, files):
    course.download({f"doejo_12_90{at}_{name}": content for at, (name, content) in enumerate(files.items())})
    return [result["outcome"] for result in course.grade().values()]


@pytest.mark.parametrize("name", ["hw4-1.pdf", "hw4-2.pdf", "solution-1.pdf", "hw4-1-1.pdf", "hw4-1.md"])
def test_the_suffix_is_no_problems_number(course, name):
    assert outcomes(course, {name: course.SLIP}) == ["review", "review"]


def test_headings_decide_in_a_file_or_a_zip_that_was_handed_in_again(course):
    second = "# Problem 2\n" + course.SECOND
    assert outcomes(course, {"hw4-1.md": second}) == ["missing", "complete"]
    assert outcomes(course, {"hw4-1.zip": course.packed({"work.md": second})}) == ["missing", "complete"]


@pytest.mark.parametrize("names", [("hw4-1.md", "hw4-2.md"), ("p1-2.md", "p2-1.md"), ("problem-1.md", "q-2-1.md")])
def test_a_number_that_the_student_gave_still_counts(course, names):
    assert outcomes(course, dict(zip(names, (course.PROOF, course.SECOND), strict=True))) == ["complete", "complete"]


@pytest.mark.parametrize("names", [("main-1.tex", "macros-1.tex"), ("main.tex", "macros-2.tex")])
def test_an_included_file_is_found_under_its_new_name(course, names):
    assert outcomes(course, dict(zip(names, (MAIN, MACROS), strict=True))) == ["complete", "missing"]


def test_two_attempts_in_one_folder_go_to_review(course):
    attempts = [f"# Problem 1\n{first}# Problem 2\n{course.SECOND}" for first in (course.PROOF, course.SLIP)]
    assert outcomes(course, {"hw4-1.md": attempts[0], "hw4-2.md": attempts[1]}) == ["review", "complete"]


@pytest.fixture
def stored(course):
    """Release 0.1.0 took hw4-1.pdf for p1 alone, called p2 missing, and staff gave that 2."""
    shutil.copytree(Path(__file__).parent / "format_1_resubmitted", course.root, dirs_exist_ok=True)
    return course


def test_a_stored_decision_on_an_answer_that_was_wrongly_missing_holds_and_staff_are_told_until_they_confirm(stored):
    for _ in range(2):
        assert "Its score is kept, but look at hw4-1.pdf" in stored.run().stderr
        assert stored.sheet("grades.csv")[1]["score"] == "2"
    stored.decide(stored.sheet("grades.csv")[1], 4)
    assert "look at" not in stored.run().stderr
    assert stored.sheet("grades.csv")[1]["score"] == "4"


@pytest.mark.parametrize("runs_before", [0, 1])
def test_it_lapses_when_the_file_changes(stored, runs_before):
    for _ in range(runs_before):
        stored.run()
    stored.hand_in({"doejo_11_901_hw4-1.pdf": b"%PDF with both answers"})
    assert stored.grade()["11", "p2"]["score"] is None


def test_a_decision_on_an_answer_that_was_really_missing_lapses_when_such_a_file_comes(course):
    course.hand_in({"doejo_11_901_p1.md": course.PROOF})
    course.run()
    course.decide(course.sheet("review.csv")[0], 0)
    course.hand_in({"doejo_11_902_hw4-1.pdf": b"%PDF"})
    assert course.grade()["11", "p2"]["score"] is None
