"""A run loses nothing that is in its folder, also one that the first release wrote."""

import csv
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from proofcheck.errors import UserError
from proofcheck.grading.classroom import Classroom
from proofcheck.reports import files

STORED = Path(__file__).parent / "format_1_canvas"
SHEETS = ("grades.csv", "review.csv", "totals.csv", "changes.csv", "gradebook.csv")
OTHER_FILES = ("review.html", "summary.html", "feedback/11.html", "results.json", "written.json", "cache.jsonl")


@pytest.fixture
def stored(course):
    """A folder as release 0.1.0 left it, with decisions for one student, for a group, and for missing answers."""
    shutil.copytree(STORED, course.root, dirs_exist_ok=True)
    course.book = ("--gradebook", course.root / "canvas.csv")
    return course


@pytest.fixture
def graded(stored):
    """The same after a run with one more student, so that every sheet has rows."""
    stored.hand_in({"lätelee_15_907_p1.md": stored.SLIP, "long_123456789012345_908_p1.md": stored.PROOF})
    stored.run(*stored.book)
    return stored


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rewrite(path, change, encoding="utf-8", **dialect):
    rows = list(csv.reader(io.StringIO(path.read_text(encoding="utf-8"))))
    with path.open("w", newline="", encoding=encoding, errors="replace") as file:
        csv.writer(file, **dialect).writerows(change(rows))


def type_into(path, column, text):
    def change(rows):
        at = rows[0].index(column) if column else len(rows[0])
        return [*rows[:-1], [*rows[-1][:at], text, *rows[-1][at + 1 :]]]

    rewrite(path, change)


def test_a_folder_of_the_first_release_opens_with_every_decision_and_gives_none_to_a_newcomer(stored):
    stored.hand_in({"latelee_15_907_p1.md": stored.SLIP})
    for _ in range(2):
        stored.run(*stored.book)
        assert [(row["student"], row["score"], row["comment"]) for row in stored.sheet("grades.csv")] == [
            ("11", "6.5", "Mind the sign of $2ab$."),
            ("11", "1", "Excused, as we agreed."),
            ("12", "7", "On appeal."),
            ("12", "1", "Excused, as we agreed."),
            ("13", "9", "Read by hand."),
            ("13", "5", ""),
            ("14", "4", ""),
            ("14", "5", ""),
            ("15", "", ""),
            ("15", "", ""),
        ]
    assert [row["Quiz (2)"] for row in stored.sheet("gradebook.csv")] == ["15.00", "7.5", "8", "14", "9"]
    assert (stored.out / "decisions.csv").read_bytes() == (STORED / "out/decisions.csv").read_bytes()
    assert not (stored.out / "feedback/7.html").exists()


def test_a_stored_decision_lapses_when_a_file_that_the_answer_includes_changes(stored):
    stored.run()
    stored.hand_in({"raysam_14_906_macros-1.tex": "\\newcommand{\\sq}[1]{#1^3}"})
    assert [stored.grade()["14", "p1"]["score"] for _ in range(2)] == [None, None]


def test_a_comment_reworded_since_the_first_releases_run_is_no_edit(stored):
    decisions = stored.out / "decisions.csv"
    decisions.write_text(decisions.read_text().replace("Mind the sign", "Look at the sign"))
    stored.run()
    assert stored.sheet("grades.csv")[0]["comment"] == "Look at the sign of $2ab$."


@pytest.mark.parametrize("name", [name for name in SHEETS if name != "review.csv"])
def test_text_typed_into_any_cell_of_the_first_releases_sheets_is_kept(stored, name):
    for column in [*stored.sheet(name)[0], None]:
        shutil.rmtree(stored.out)
        shutil.copytree(STORED / "out", stored.out)
        type_into(stored.out / name, column, "See me")
        try:
            assert f"{name} is kept as" in stored.run(*stored.book).stderr
            assert column not in ("score", "comment", "total")
            assert "See me" in (stored.out / "earlier" / name).read_text()
        except UserError as error:
            assert f"{name}:" in str(error) and "See me" in (stored.out / name).read_text()


@pytest.mark.parametrize("name", SHEETS)
@pytest.mark.parametrize("text", ["请来找我", "3.25"])
def test_text_typed_into_any_cell_of_any_sheet_stops_the_run_and_is_placed(graded, name, text):
    path, rows = graded.out / name, graded.sheet(name)
    written = path.read_bytes()
    for column in [*rows[0], None]:
        path.write_bytes(written)
        type_into(path, column, text)
        before = contents(graded.out)
        with pytest.raises(UserError, match=rf"{name}:\d+ has '{text}'"):
            graded.run(*graded.book)
        assert contents(graded.out) == before


def test_a_score_that_is_in_a_decision_does_not_cover_for_a_comment_that_is_not(graded):
    for column, text in (("score", "2"), ("comment", "See me")):
        type_into(graded.out / "review.csv", column, text)
    graded.decide(graded.sheet("review.csv")[-1], 2, comment="")
    with pytest.raises(UserError, match="'See me' under 'comment'"):
        graded.run()
    graded.decide(graded.sheet("review.csv")[-1], 2)
    assert graded.grade()["15", "p2"]["score"] == 2


def test_a_sheet_saved_while_the_run_goes_on_is_not_overwritten(graded, monkeypatch):
    monkeypatch.setattr(Classroom, "judge", lambda *_: type_into(graded.out / "grades.csv", "comment", "See me"))
    with pytest.raises(UserError, match="See me"):
        graded.run()


def as_a_number(cell):
    if not cell.replace(".", "", 1).isdecimal():
        return cell
    return (f"{float(cell):.5E}" if len(cell) > 11 else f"{float(cell):.2f}").replace(".", ",")


SAVED_AGAIN = {
    "semicolons": lambda path: rewrite(path, list, "utf-8-sig", delimiter=";", quoting=csv.QUOTE_ALL),
    "numbers": lambda path: rewrite(path, lambda rows: [[*map(as_a_number, row), ""] for row in rows], delimiter=";"),
    "sorted and cut": lambda path: rewrite(path, lambda rows: [row[:0:-1] for row in (rows[0], *rows[:1:-1])]),
    "code page": lambda path: rewrite(path, list, "cp1252"),
    "misread": lambda path: path.write_bytes(path.read_bytes().decode("cp1252").encode("utf-8-sig")),
}


@pytest.mark.parametrize("how", SAVED_AGAIN)
def test_a_sheet_that_a_spreadsheet_only_saved_again_is_no_edit(graded, how):
    for name in SHEETS:
        SAVED_AGAIN[how](graded.out / name)
    assert "0 changes" in graded.run(*graded.book).stdout


@pytest.mark.parametrize("how", ["semicolons", "numbers"])
def test_nor_is_one_of_the_first_release(stored, how):
    for name in SHEETS:
        SAVED_AGAIN[how](stored.out / name)
    assert stored.grade(*stored.book)["11", "p1"]["score"] == 6.5


@pytest.mark.parametrize("name", [*SHEETS, *OTHER_FILES, "decisions.csv", "feedback"])
@pytest.mark.parametrize("linked", [False, True])
def test_someone_elses_file_in_the_folder_stops_the_run_before_anything_is_written(stored, name, linked):
    shutil.rmtree(stored.out)
    path, own = stored.out / name, stored.root / "own"
    path.parent.mkdir(parents=True)
    own.write_text("student,name,midterm\n11,Jo,80\n")
    path.symlink_to(own) if linked else shutil.copy(own, path)
    before = contents(stored.root)
    with pytest.raises(UserError, match=Path(name).name):
        stored.run(*stored.book)
    assert contents(stored.root) == before


@pytest.mark.parametrize(("option", "name"), [("--gradebook", "gradebook.csv"), ("--decisions", "grades.csv")])
def test_a_file_that_the_run_reads_is_not_written(graded, option, name):
    with pytest.raises(UserError, match="is read by this run"):
        graded.run(option, graded.out / name)


def test_another_assignment_does_not_replace_these_grades(graded):
    graded.assignment.write_text("title = 'Next'\n[p1]\npoints = 10\ngoal = 'x^2 \\ge 0'")
    with pytest.raises(UserError, match="another assignment, Quiz"):
        graded.run()


def test_a_removed_students_page_goes_and_no_file_of_staffs_does(graded):
    feedback = graded.out / "feedback"
    shutil.copy(feedback / "11.html", feedback / "11 for the dean.html")
    (feedback / "12.html").write_text((feedback / "12.html").read_text(encoding="utf-8") + "See me", encoding="utf-8")
    with pytest.raises(UserError, match=r"12\.html was edited"):
        graded.run()
    for path in [*graded.submissions.glob("doejo_*"), *graded.submissions.glob("lizoe_*")]:
        path.unlink()
    assert f"Removed {feedback / '11.html'}." in graded.run().stderr
    assert sorted(path.name for path in feedback.glob("1[12][ .]*")) == ["11 for the dean.html", "12.html"]


def test_a_page_that_the_first_release_left_behind_goes_too(stored):
    shutil.copy(stored.out / "feedback/11.html", stored.out / "feedback/99.html")
    stored.run()
    assert not (stored.out / "feedback/99.html").exists()


@pytest.mark.parametrize("name", ["review.csv", "gradebook.csv", "results.json"])
def test_a_run_that_is_cut_short_while_it_writes_leaves_no_false_edit(stored, monkeypatch, name):
    write = files.write_atomically

    def interrupted(path, content):
        if path == stored.out / name:
            raise KeyboardInterrupt
        write(path, content)

    stored.hand_in({"latelee_15_907_p1.md": stored.SLIP})
    with monkeypatch.context() as patch:
        patch.setattr(files, "write_atomically", interrupted)
        assert stored.run(*stored.book).exit_code != 0
    assert [stored.grade(*stored.book)[student, "p2"]["score"] for student in ("11", "15")] == [1, None]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
def test_the_files_and_the_notes_are_named_when_the_pipe_is_closed(stored):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "proofcheck", "grade", "quiz.toml", "class", "--out", "new"]
    with open(writer) as closed:
        done = subprocess.run(command, cwd=stored.root, stdout=closed, stderr=subprocess.PIPE, text=True)
    written = [str(path.relative_to(stored.root)) for path in contents(stored.root / "new")]
    assert len(written) == 16 and all(name in done.stderr for name in written if not name.endswith(".lock"))


def test_stored_rows_that_were_pasted_whole_know_their_students_without_their_folder(stored):
    decisions = shutil.move(stored.out / "decisions.csv", stored.root)
    shutil.rmtree(stored.out)
    stored.hand_in({"latelee_15_907_p1.md": stored.SLIP})
    assert "it was applied to 11, 12" in stored.run("--decisions", decisions).stderr
    assert [row["total"] for row in stored.sheet("totals.csv")] == ["7.5", "8", "14", "9", ""]


@pytest.mark.parametrize("name", ["review.html", "summary.html", "feedback/11.html", "feedback/7.html"])
def test_a_page_of_the_first_release_is_kept_with_whatever_was_typed_into_it(stored, name):
    edited = (stored.out / name).read_bytes().replace(b"</body>", b"<p>See me</p></body>")
    (stored.out / name).write_bytes(edited)
    assert f"pages are kept in {stored.out / 'earlier'}" in stored.run().stderr
    assert "are kept" not in stored.run().stderr
    assert b"See me" in (stored.out / "earlier" / name).read_bytes() == edited
