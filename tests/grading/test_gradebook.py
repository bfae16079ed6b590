import pytest

from proofcheck.errors import UserError
from proofcheck.grading.assignment import read_assignment
from proofcheck.grading.collect.platforms import Platform, Student
from proofcheck.grading.deliver.gradebook import check_platform, filled, read_gradebook
from proofcheck.grading.sheets import to_csv

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Old (1),Quiz (2),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,15.00,(read only)
Jo Doe,11,x1,jo1,A,4.00,,80
Jo Doe,12,x2,jo2,A,3.00,9.00,60
=1+1,13,x3,eq,A,2.00,,40
Al Ex,14,x4,al,A,2.00,EX,40
"""
MOODLE = """Identifier,Full name,Email address,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 71,Jo Doe,jo@example.org,Red,,15.00,Monday,kept
Participant 72,Zoë Li,zoe@example.org,Red,,15.00,Monday,
"""


def fill(course, sheet, totals, platform, column=None, encoding="utf-8"):
    path = course.root / "sheet.csv"
    path.write_text(sheet, encoding=encoding)
    book = read_gradebook(path, read_assignment(course.assignment), column)
    check_platform(book, platform)
    rows, notes = filled(book, totals, platform)
    return to_csv(rows).splitlines(), notes


def test_canvas_gets_one_column_by_id_without_those_who_await_review(course):
    totals = {Student("11", "Jo Doe"): 12.5, Student("12", "Jo Doe"): None, Student("13"): 15, Student("14"): 1}
    rows, notes = fill(course, CANVAS, totals | {Student("99", "Jo Doe"): 3}, Platform.CANVAS)
    assert rows == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (2)",
        "Points Possible,,,,,15.00",
        "Jo Doe,11,x1,jo1,A,12.5",
        "'=1+1,13,x3,eq,A,15",
    ]
    assert [note.split()[0] for note in notes] == ["14", "99"]


def test_folders_may_be_named_by_any_id_in_the_sheet_but_not_by_name(course):
    rows, notes = fill(course, CANVAS, {Student("jo2"): 7, Student("Jo Doe"): 1}, Platform.FOLDERS)
    assert rows[2:] == ["Jo Doe,12,x2,jo2,A,7"] and "no such id" in notes[0]


def test_two_folders_for_one_row_fill_in_neither(course):
    rows, notes = fill(course, CANVAS, {Student("jo2"): 7, Student("12"): 1}, Platform.FOLDERS)
    assert rows[2:] == [] and len(notes) == 2


def test_moodle_keeps_the_other_cells_of_its_worksheet(course):
    rows, _ = fill(course, MOODLE, {Student("71"): 8, Student("72"): None}, Platform.MOODLE)
    assert rows[1:] == ["Participant 71,Jo Doe,jo@example.org,Red,8,15.00,Monday,kept"]


def test_a_teams_id_is_not_taken_for_a_students(course):
    rows, notes = fill(course, MOODLE, {Student("71", "Red"): 8}, Platform.MOODLE)
    assert rows[1:] == [] and "team" in notes[0]


def test_a_translated_sheet_saved_with_semicolons_and_decimal_commas_reads(course):
    sheet = "ID;Name;Bewertung;Bestwertung\nTeilnehmer/in71;Jo;;15,00\n"
    rows, _ = fill(course, sheet, {Student("71"): 7.5}, Platform.MOODLE, "Bewertung", "utf-8-sig")
    assert rows[1] == 'Teilnehmer/in71,Jo,7.5,"15,00"'


@pytest.mark.parametrize(
    ("sheet", "platform", "message"),
    [
        (CANVAS.replace("Quiz", "Test"), Platform.CANVAS, "no column called 'Quiz'"),
        (CANVAS.replace("15.00", "100"), Platform.CANVAS, "marked out of 100"),
        (MOODLE, Platform.CANVAS, "their ids differ"),
        ("a,b,c\nx,y,z\n", Platform.FOLDERS, "neither"),
    ],
)
def test_a_sheet_that_would_take_the_grades_wrongly_is_refused(course, sheet, platform, message):
    with pytest.raises(UserError, match=message):
        fill(course, sheet, {}, platform)
