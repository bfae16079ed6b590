import json

import pytest

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect import uploads
from proofcheck.grading.collect.answers import find_answers
from proofcheck.grading.collect.platforms import sort_by_student
from proofcheck.grading.collect.uploads import read_uploads

PROBLEMS = [Problem(id=name, points=1, goal="0 = 0") for name in ("p1", "p2")]
EXPORT = """---
submission_11:
  :submitters:
  - :name: Ana
    :sid: 007
    :email: ana@example.org
  - :name: Bo
    :sid:
    :email: bo@example.org
...
submission_12:
  :submitters:
  - :name: Cy
    :sid: '31'
    :email: cy@example.org
"""


def collected(source, problems=PROBLEMS):
    roster = sort_by_student(read_uploads(source), problems, {})
    return {student.id: find_answers(files, problems) for student, files in roster.files.items()}


def texts(source):
    return {student: [answer.text for answer in answers.values()] for student, answers in collected(source).items()}


LAYOUTS = {
    "folders": ({"a/p1.md": "A", "a/Problem 2.TEX": "B", "b/hw4_q2.txt": "C"}, {"a": ["A", "B"], "b": [None, "C"]}),
    "one student": ({"a/p1.md": "A", "a/2.md": "B"}, {"a": ["A", "B"]}),
    "wrapped": ({"all/a/p1.md": "A", "all/b/hw/p2.md": "B", "__MACOSX/._a": "x"}, {"a": ["A", None], "b": [None, "B"]}),
    "canvas": (
        {"doejo_LATE_12_900_p1-1.md": "A", "doejo_LATE_12_901_p2.md": "B", "o_neil3_34_902_p2.md": "C"},
        {"12": ["A", "B"], "34": [None, "C"]},
    ),
    "anonymous canvas": ({"LATE_anon_aB3xZ_900_p1.md": "A"}, {"anon_aB3xZ": ["A", None]}),
    "moodle": (
        {
            "Jo Doe_71_assignsubmission_file/p1.md": "A",
            "Jo Doe_72_assignsubmission_file_/p1.md": "B",
            "Zoë Li_73_assignsubmission_file_p2.md": "C",
        },
        {"71": ["A", None], "72": ["B", None], "73": [None, "C"]},
    ),
    "gradescope": (
        {
            "export/submission_metadata.yml": EXPORT,
            "export/submission_11/p1.md": "A",
            "export/submission_12/p2.md": "B",
        },
        {"007": ["A", None], "31": [None, "B"], "bo@example.org": ["A", None]},
    ),
}


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_platforms_download_is_sorted_by_student_and_problem(course, layout, zipped):
    files, expected = LAYOUTS[layout]
    assert texts((course.download if zipped else course.hand_in)(files)) == expected


def test_a_students_own_zip_is_opened(course):
    assert texts(course.download({"jo_1_2_hw.zip": course.packed({"hw/p1.md": "A"})})) == {"1": ["A", None]}


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("hw.md", "## Problem 1", "## Problem 2"),
        ("hw.md", "**Q1.**", "**Q2.**"),
        ("hw.md", "### 1.", "### 2."),
        ("hw.md", "# p1", "# p2"),
        ("hw.txt", "Exercise 1:", "Exercise 2:"),
        ("hw.txt", "1)", "2)"),
        ("hw.tex", "\\section*{Solution to 1}", "\\paragraph{Question 2.}"),
        ("hw.tex", "\\begin{problem}", "\\end{problem}\\begin{problem}"),
        ("p1.md", "# Problem 1", "# Problem 2"),
    ],
)
def test_one_file_is_split_at_its_headings_and_keeps_its_line_numbers(course, name, first, second):
    end = "\\end{problem}" if "begin" in first else ""
    one, two = texts(course.hand_in({f"a/{name}": f"Name\n{first}\nA\n{second}\nB{end}"}))["a"]
    assert (one, two) == ("\n\nA\n\n", "\n\n\n\nB")


def test_numbered_steps_are_not_taken_for_problems(course):
    text = "## Problem 1\n### 1. Base case\n### 2. Step\nProblem 2 needs this too.\nP2 = 3"
    assert texts(course.hand_in({"a/hw.md": text})) == {"a": [text.removeprefix("## Problem 1"), None]}


def test_a_problem_that_is_not_graded_is_left_out_of_the_one_before(course):
    assert "C" not in texts(course.hand_in({"a/hw.md": "# Problem 1\nA\n# Problem 2\nB\n# Problem 3\nC"}))["a"][1]


def test_a_macro_serves_later_sections(course):
    text = "\\section{Problem 1}\n\\newcommand{\\e}{\n1}\nA\n\\section{Problem 2}\nB"
    assert "\\newcommand{\\e}{\n1}" in texts(course.hand_in({"a/hw.tex": text}))["a"][1]


def test_an_answers_hash_depends_on_its_own_section_and_what_that_includes(course):
    def hashes(second, macros):
        files = {
            "a/hw.tex": f"\\input{{defs}}\n\\section{{Problem 2}}\n{second}\n\\section{{Problem 1}}\nA",
            "a/defs.tex": macros,
        }
        return [answer.hash for answer in collected(course.hand_in(files))["a"].values()]

    before, edited, redefined = hashes("B", "x"), hashes("C\nD", "x"), hashes("B", "y")
    assert before[0] == edited[0] != redefined[0] and before[1] != edited[1]


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"a/scan.pdf": b"%PDF"}, "the PDF is cut short"),
        ({"a/p1.md": "é".encode("utf-16")}, "not UTF-8"),
        ({"a/p1.md": b"x" * (uploads.MAX_TEXT_BYTES + 1)}, "over the limit"),
        ({"a/p1.md": "A", "a/p1.tex": "B"}, "several files"),
        ({"a/work.md": "A"}, "names no problem"),
        ({"a/hw.zip": b"PK broken"}, "damaged zip"),
    ],
)
def test_what_may_hold_an_answer_but_cannot_be_read_is_not_missing(course, files, fault):
    assert fault in collected(course.hand_in(files))["a"]["p1"].fault


def test_the_pdf_of_a_typed_answer_is_passed_over(course):
    answers = collected(course.hand_in({"a/p1.tex": "A", "a/p1.pdf": b"%PDF", "a/p1.aux": "x"}))["a"]
    assert (answers["p1"].text, answers["p2"].text, answers["p2"].fault) == ("A", None, None)


def test_a_zip_entry_cannot_become_another_students_file(course):
    answers = collected(course.download({"a/../b/p1.md": "forged", "b/p1.md": "B", "/p2.md": "x", "../p2.md": "x"}))
    assert answers["b"]["p1"].text == "B" and "leaves its folder" in answers["a"]["p1"].fault


def test_a_link_to_another_students_file_is_not_followed(course):
    folder = course.hand_in({"a/p2.md": "A", "b/p1.md": "B"})
    (folder / "a/p1.md").symlink_to(folder / "b/p1.md")
    assert "link" in collected(folder)["a"]["p1"].fault


def test_an_archive_past_the_limit_is_refused_before_it_is_read(course, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_ARCHIVE_BYTES", 1000)
    with pytest.raises(UserError, match="limit of 1,000 bytes"):
        read_uploads(course.download({"a/p1.md": "x" * 1001}))


def test_a_students_zip_past_the_limit_affects_only_that_student(course):
    large = course.packed({"p1.md": "x" * (uploads.MAX_STUDENT_ARCHIVE_BYTES + 1)})
    answers = collected(course.hand_in({"a/hw.zip": large, "b/p1.md": "B"}))
    assert "limit" in answers["a"]["p1"].fault and answers["b"]["p1"].text == "B"


def test_a_notebook_is_split_like_markdown_and_keeps_its_own_line_numbers(course):
    cells = [{"cell_type": "markdown", "source": [f"## Problem {n}\n", word]} for n, word in ((1, "A"), (2, "B"))]
    notebook = json.dumps({"cells": cells}, indent=1)
    first, second = texts(course.hand_in({"a/hw.ipynb": notebook}))["a"]
    assert "B" not in first and '"B"' in notebook.split("\n")[second.split("\n").index("B")]
