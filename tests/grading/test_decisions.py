"""A decision covers those it was made for, and nothing that staff typed into it is passed over in silence."""

import shutil

import pytest

from proofcheck.errors import UserError


def append(course, text):
    with (course.out / "decisions.csv").open("a", encoding="utf-8") as file:
        file.write(text + "\n")


def scores(course, problem, *options):
    return {student: result["score"] for (student, name), result in course.grade(*options).items() if name == problem}


@pytest.mark.parametrize("problem", ["p1", "p2"], ids=["the same slip", "no answer"])
@pytest.mark.parametrize("cells", [{}, {"student": ""}], ids=["as in the queue", "naming nobody"])
@pytest.mark.parametrize("applied_first", [False, True])
def test_a_groups_decision_does_not_reach_a_student_who_comes_later(course, problem, cells, applied_first):
    course.hand_in({"a/p1.md": course.SLIP, "b/p1.md": course.SLIP})
    course.grade()
    (row,) = (row for row in course.sheet("review.csv") if row["problem"] == problem)
    course.decide(row, 3, comment="You were ill.", **cells)
    if applied_first:
        course.grade()
    course.hand_in({"late/p1.md": course.SLIP})
    for _ in range(2):
        assert scores(course, problem) == {"a": 3, "b": 3, "late": None}
    assert "You were ill." not in (course.out / "feedback/late.html").read_text(encoding="utf-8")
    (row,) = (row for row in course.sheet("review.csv") if row["problem"] == problem)
    course.decide(row, 1)
    assert scores(course, problem) == {"a": 3, "b": 3, "late": 1}


def test_a_row_that_names_nobody_keeps_its_students_through_an_absence_and_in_another_folder(course):
    course.hand_in({"a/p1.md": course.PROOF, "b/p1.md": course.PROOF})
    course.grade()
    append(course, "p2,,2,,nothing,,1")
    course.grade()
    (course.submissions / "b").rename(course.submissions / "c")
    assert "was not made for c" in course.run().stderr
    course.hand_in({"b/p1.md": course.PROOF})
    assert scores(course, "p2") == {"a": 2, "b": 2, "c": None}
    elsewhere = ("--decisions", course.out / "decisions.csv", "--out", course.root / "again")
    assert scores(course, "p2", *elsewhere) == {"a": 2, "b": 2, "c": None}


def test_a_decision_for_one_student_is_not_for_one_with_a_like_id_or_a_leftover_address(course):
    course.hand_in({"007/p1.md": course.PROOF, "7/p1.md": course.PROOF})
    course.grade()
    append(course, "p2,007,2,,nothing,,1")
    assert scores(course, "p2") == {"007": 2, "7": None}
    who = "s{0}:\n  :submitters:\n  - :sid: {0}\n    :email: {0}@example.org\n"
    metadata = who.format("a") + who.format("b")
    course.download({"submission_metadata.yml": metadata, "sa/p1.md": course.PROOF, "sb/p1.md": course.PROOF})
    append(course, "p2,b,4,,nothing,a@example.org,1")
    assert scores(course, "p2") == {"a": None, "b": 4}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("p2,a,2,,nothing,,1,Well done", "'Well done' is in cell 8"),
        ("p2,a,2,,nothing,Well done,1", "'Well done' is under 'email'"),
        ("p2,a,,,nothing,,Well done", "format is 'Well done'"),
        ("p2,a,2,Good,but late,nothing,,1", "'1' is in cell 8"),
        ("p2,a,,2,nothing,,1", "the comment is the number '2'"),
        ("p2,a,2,5,nothing,,1", "the comment is the number '5'"),
        ("p2,a,,Well done,nothing,,1", "'Well done' has no score"),
        (",,,and more,,,", "'and more' has no score"),
        ("p2;a;2;;nothing;;1", "in one cell"),
        ("p2,a,2,,nothing,,1,missing,0,5,,,Well done,,a", "'Well done' is in the cell for 'reason'"),
        ("p2,a,2,,nothing,,1,missing,0,5,,,,,a,Well done", "'Well done' is in cell 16"),
        ("problem,student,score,comments,submission", "call it 'comment'"),
        ("problem,score,score,submission", "two columns"),
    ],
)
def test_text_in_the_wrong_cell_stops_the_run_and_is_placed(course, row, message):
    course.hand_in({"a/p1.md": course.PROOF})
    course.grade()
    append(course, row)
    with pytest.raises(UserError, match=f"decisions.csv:2: .*{message}"):
        course.run()


@pytest.mark.parametrize(
    ("row", "note"),
    [
        ("p2,Well done,2,,nothing,,1", "was not applied: 'Well done'"),
        ("p2,a,,,nothing,,1,missing,3", "the cell under 'score' is empty"),
        ("Checked on Monday", "'Checked on Monday' is no decision"),
        ("problem,score,submission,marker", "the column 'marker' is not read"),
    ],
)
def test_what_is_not_applied_is_placed_in_a_note(course, row, note):
    course.hand_in({"a/p1.md": course.PROOF})
    course.grade()
    append(course, row)
    assert any("decisions.csv:2" in line and note in line for line in course.run().stderr.splitlines())


def test_an_open_quotation_mark_does_not_move_a_score_to_the_next_rows_answer(course):
    course.hand_in({"a/p1.md": course.SLIP})
    digest = course.grade()["a", "p1"]["submission"]
    append(course, f'p1,,2,"Poor,h{"0" * 16},,1\np1,,9,Good",{digest},,1')
    with pytest.raises(UserError, match="close its quotation mark"):
        course.run()


def test_a_row_sorted_above_the_header_is_read(course):
    course.hand_in({"a/p1.md": course.PROOF})
    course.grade()
    decisions = course.out / "decisions.csv"
    decisions.write_text("p2,a,2,,nothing,,1\n" + decisions.read_text())
    assert scores(course, "p2") == {"a": 2}


def test_losing_the_decisions_does_not_erase_the_last_copy_of_their_scores(course):
    course.hand_in({"a/p1.md": course.PROOF})
    course.grade()
    append(course, "p2,a,2,,nothing,,1")
    course.grade()
    shutil.move(course.out / "decisions.csv", course.root)
    with pytest.raises(UserError, match="would erase the scores"):
        course.run()


def test_a_row_pasted_before_its_group_changed_is_not_taken_for_typed_text(course):
    course.hand_in({"b/p1.md": course.SLIP, "c/p1.md": course.SLIP})
    course.grade()
    row = course.sheet("review.csv")[0]
    shutil.rmtree(course.submissions / "c")
    course.hand_in({"a/p1.md": "\n\n" + course.SLIP})
    course.grade()
    course.decide(row, 4)
    assert scores(course, "p1") == {"a": None, "b": 4}


def test_decisions_may_lie_beside_another_programs_results(course):
    course.hand_in({"a/p1.md": course.PROOF})
    (course.root / "results.json").write_text("[]")
    (course.root / "mine.csv").write_text("problem,student,score,submission\np2,a,2,nothing\n")
    assert scores(course, "p2", "--decisions", course.root / "mine.csv") == {"a": 2}
