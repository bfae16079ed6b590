"""Canvas adds -1, -2 to the name of a file that is handed in again."""

import pytest

MAIN = "\\input{macros}\n\\section{Problem 1}\n$a^2 + b^2 - 2ab = \\sq{(a-b)} \\ge 0$, so $a^2 + b^2 \\ge 2ab$."
MACROS = "\\newcommand{\\sq}[1]{#1^2}"


def outcomes(course, files):
    course.download({f"doejo_12_90{at}_{name}": content for at, (name, content) in enumerate(files.items())})
    return [result["outcome"] for result in course.grade().values()]


@pytest.mark.parametrize("name", ["hw4-1.pdf", "hw4-2.pdf", "solution-1.pdf", "hw4-1-1.pdf", "hw4-1.md"])
def test_the_suffix_is_no_problems_number(course, name):
    assert outcomes(course, {name: course.PROOF}) == ["review", "review"]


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
