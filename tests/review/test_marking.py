"""Decisions are saved beside whatever staff do to the file themselves, and the folder follows."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from proofcheck import UserError
from proofcheck.grading.review.follower import Follower
from proofcheck.grading.review.marking import Conflict, Marking, version_of
from proofcheck.grading.run import grade_class
from proofcheck.reports.files import Outputs


def decide(marking, problem, students, score, comment=""):
    seen = {student: version_of(marking.state().mark(problem, student)) for student in students.split()}
    marking.decide(problem, seen, score, comment)


def given(marking, problem, student):
    decision = marking.state().mark(problem, student).decision
    return decision and (decision.score, decision.comment)


def follow(marking):
    with Follower(marking) as follower:
        pass
    return follower.failure


def feedback(course, student, problem):
    page = (course.out / f"feedback/{student}.html").read_text(encoding="utf-8")
    return re.search(rf'<section id="problem-{problem}">.*?</section>', page, re.DOTALL)[0]


@pytest.mark.parametrize(
    "saved",
    [
        "",
        "\ufeff",
        "problem,student,score,comment,submission,email,format",
        '\ufeffMy marks;;\r\nScore;Comment;Problem;Student;Submission;Mine\r\n3,5;"Hm;\nwell";p1;eve;HASH;x\r\n\r\n',
        "problem\tscore\tsubmission\np1\t3.5\tHASH\n",
        "problem,student,score,comment,submission\rp1,eve,3.5,,HASH\r",
    ],
)
def test_a_file_as_staff_saved_it_keeps_every_byte(course, saved):
    marking = Marking(course.out)
    saved = saved.replace("HASH", marking.state().mark("p1", "eve").answer.hash).encode()
    course.decisions.write_bytes(saved)
    before = given(marking, "p1", "eve")
    decide(marking, "p1", "ann bob", "7.25", '=1+1; "so",\r\nthen é')
    assert course.decisions.read_bytes().startswith(saved)
    assert given(Marking(course.out), "p1", "bob") == (7.25, '=1+1; "so",\nthen é')
    assert b"'=1+1" in course.decisions.read_bytes()
    marking.undo(marking.saved[-1].number)
    assert (given(marking, "p1", "bob"), given(marking, "p1", "eve")) == (None, before)
    marking.withdraw("p1", "eve", version_of(marking.state().mark("p1", "eve")))
    assert given(Marking(course.out), "p1", "eve") is None


def test_markers_who_save_at_once_lose_nothing(course):
    students = ("ann", "bob", "cy", "eve", "fay", "gus")
    with ThreadPoolExecutor(len(students)) as pool:
        list(
            pool.map(
                lambda marking, name: decide(marking, "p1", name, "3"),
                [Marking(course.out) for _ in students],
                students,
            )
        )
    assert sorted(row["student"] for row in course.sheet("decisions.csv")) == list(students)


def test_a_decision_that_another_marker_made_meanwhile_is_not_overwritten(course):
    mine, theirs = Marking(course.out), Marking(course.out)
    seen = {student: version_of(mine.state().mark("p1", student)) for student in ("ann", "bob")}
    decide(theirs, "p1", "bob", "2")
    with pytest.raises(Conflict, match="bob was given 2"):
        mine.decide("p1", seen, "7", "")
    assert (given(mine, "p1", "ann"), given(mine, "p1", "bob")) == (None, (2, ""))


def test_overruling_one_of_a_group_is_undone_to_the_groups_score(course):
    marking = Marking(course.out)
    decide(marking, "p1", "ann bob cy", "7")
    decide(marking, "p1", "bob", "10")
    assert [given(marking, "p1", name)[0] for name in ("ann", "bob")] == [7, 10]
    marking.undo(marking.saved[-1].number)
    assert given(marking, "p1", "bob") == (7, "")


@pytest.mark.parametrize(
    ("students", "score", "comment"),
    [("ann", "11", ""), ("ann", "-1", ""), ("ann", "nan", ""), ("ann", "", ""), ("ann", "1", "2"), ("", "1", "")],
)
def test_a_bad_decision_changes_nothing(course, students, score, comment):
    before = course.decisions.read_bytes()
    with pytest.raises(UserError):
        decide(Marking(course.out), "p1", students, score, comment)
    assert course.decisions.read_bytes() == before


def test_the_folder_follows_as_if_the_class_had_been_graded_again(course):
    marking = Marking(course.out)
    decide(marking, "p1", "ann bob", "7", "Mind the sign.")
    assert follow(marking) == ""
    names = ("grades.csv", "totals.csv", "review.csv", "gradebook.csv", "results.json", "feedback/ann.html")
    followed = [(course.out / name).read_bytes() for name in names]
    root = course.root
    grade_class(root / "quiz.toml", root / "class.zip", course.out, Outputs(), gradebook=root / "canvas.csv", jobs=1)
    assert [(course.out / name).read_bytes() for name in names] == followed
    assert course.scores("p1")["bob"] == "7"


def test_a_sheet_that_staff_typed_into_is_kept_and_the_decision_too(course):
    marking, totals = Marking(course.out), course.out / "totals.csv"
    totals.write_bytes(typed := totals.read_bytes().replace(b"ann,", b"ann,See me"))
    decide(marking, "p1", "ann", "7")
    assert "See me" in follow(marking)
    assert (totals.read_bytes(), given(Marking(course.out), "p1", "ann")) == (typed, (7, ""))


def test_feedback_says_what_staff_decided_and_marks_the_blamed_line(course):
    marking = Marking(course.out)
    decide(marking, "p1", "ann", str(marking.state().mark("p1", "ann").assessment.suggested))
    decide(marking, "p1", "bob", "10")
    decide(marking, "p1", "cy", "3", "The last step is missing.")
    decide(marking, "p1", "eve", "8")
    decide(marking, "p2", "ann", "0")
    follow(marking)
    assert all(part in feedback(course, "ann", "p1") for part in ("Line 2 is false", "refuted", "blamed"))
    for student in ("bob", "cy", "eve"):
        assert not re.search("flawed|review|refuted|is false|could not", feedback(course, student, "p1"))
    assert "We expand." in feedback(course, "bob", "p1")
    assert "◀ line 2" in feedback(course, "ann", "p2")
    assert not re.search(r"/tmp|answer/", feedback(course, "dee", "p1"))
    errors = (course.out / "summary.html").read_text(encoding="utf-8").partition('id="errors"')[2]
    assert sorted(re.findall(r'href="feedback/(\w+).html#problem-(\w+)"', errors)) == [
        ("ann", "p1"),
        ("ann", "p2"),
        ("cy", "p1"),
    ]


def test_an_answer_that_staff_mark_by_hand_is_typeset(write, tmp_path):
    write("class/ann/p1.md", "It is small, since $x^2 < 1$.")
    assignment = write("quiz.toml", "[p1]\npoints = 2\nby_hand = true")
    grade_class(assignment, tmp_path / "class", tmp_path / "out", Outputs(), jobs=1)
    shown = Marking(tmp_path / "out").state().mark("p1", "ann").assessment.steps_html
    assert "It is small" in shown and "<msup>" in shown
