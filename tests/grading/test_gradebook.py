"""A grade goes only to a row that can be nobody else's."""

import pytest

from proofcheck.errors import UserError

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Old (1),Quiz (2),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,15.00,(read only)
"Doe, Jo",11,x1,jo1,A,4.00,,80
"Doe, Jo",12,x2,jo2,A,3.00,9.00,60
=1+1,13,x3,eq,A,2.00,,40
"Ex, Al",14,x4,al@example.org,A,2.00,EX,40
"Seven, Sam",7,x7,sam@example.org,A,2.00,,40
"Ng, Bo",1006,x6,bo@example.org,A,2.00,,40
"""
MOODLE = """Identifier,Full name,Email address,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 7,Jo Doe,jo@example.org,Team_A,,15.00,-,kept
Participant 72,Zoë O'Li,zoe@example.org,Team_A,,15.00,Monday,
"""
GERMAN = "ID;Vollständiger Name;Gruppe;Bewertung;Bestwertung\nTeilnehmer/in7;Jo Doe;Team A;;15,00\n"


@pytest.fixture
def fill(course):
    """Hand in a complete answer under each name, and give the filled-in sheet's rows and the notes."""

    def fill(sheet, names, *options, files=()):
        whole = f"# Problem 1\n{course.PROOF}# Problem 2\n{course.SECOND}"
        course.download(dict.fromkeys(names, whole) | dict(files))
        (course.root / "sheet.csv").write_text(sheet, encoding="utf-8-sig")
        notes = course.run("--gradebook", course.root / "sheet.csv", *options).stderr
        return (course.out / "gradebook.csv").read_text(encoding="utf-8").splitlines(), notes

    return fill


def canvas_ids(rows):
    return [row.split(",")[-5] for row in rows[2:]]


def test_canvas_gets_one_column_by_id_without_those_who_await_review(fill):
    names = [f"doejo_{user}_9{user}_hw.md" for user in (12, 13, 14, 99)]
    rows, notes = fill(CANVAS, names, files={"doejo_11_911_hw.pdf": "%PDF"})
    assert rows == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (2)",
        "Points Possible,,,,,15.00",
        '"Doe, Jo",12,x2,jo2,A,15',
        "'=1+1,13,x3,eq,A,15",
    ]
    assert all(note in notes for note in ("12 has 9.00", "14 is left out", "99 is left out"))


@pytest.mark.parametrize(
    ("names", "graded"),
    [
        (["team_7_1006_506_hw4.md"], []),
        (["team_7_LATE_1006_506_hw4.md"], ["1006"]),
        (["team_7_1006_506_hw4.md", "team_7_1006_507_copy.md"], ["1006"]),
        (["team_7_1006_506_hw4.md", "sevensam_7_400_hw4.md"], ["7", "1006"]),
        (["team_8_1006_506_hw4.md"], ["1006"]),
        (["team_7_2000_506_hw4.md"], []),
        (["team_8_1006_506_hw4.md", "other_99_400_hw4.md"], []),
        (["sevensam_7_1006_506_hw4.md"], ["7"]),
        (["sevensam_7_500_hw_1006_1_a.md"], ["7"]),
        (["sevensam_LATE_7_1006_506_hw4.md"], ["7"]),
        (["7_1006_506_hw4.md"], ["1006"]),
        (["ngbo_1006_506_hw.md", "7_1_rubric.md"], ["1006"]),
        (["ngbo_1006_506_hw.md", "other_1006_507_hw.md"], []),
        (["ngbo_1006_506_Sam_7_assignsubmission_file_hw.md", "doejo_11_9_hw.md"], ["11", "1006"]),
        (["LATE_anon_10060_506_hw.md"], []),
    ],
)
def test_a_canvas_file_is_credited_only_if_one_reading_is_left(fill, names, graded):
    assert canvas_ids(fill(CANVAS, names)[0]) == graded


def test_a_file_with_two_readings_is_graded_and_its_decision_follows_it_to_its_owner(course, fill):
    files = {"team_8_1006_506_p1.md": course.SLIP}
    course.download(files)
    assert "8 or 1006: the file's name can be read as either" in course.run().stderr
    for row in course.sheet("review.csv"):
        course.decide(row, 2)
    assert fill(CANVAS, [], files=files)[0][2:] == ['"Ng, Bo",1006,x6,bo@example.org,A,4']


def test_folders_may_be_named_by_any_id_in_the_sheet_but_not_by_name(fill):
    rows, notes = fill(CANVAS, ["jo2/hw.md", "Doe, Jo/hw.md"])
    assert canvas_ids(rows) == ["12"] and "no such id" in notes


@pytest.mark.parametrize("folders", [("jo2", "12"), ("007", "7")])
def test_two_folders_for_one_row_fill_in_neither(fill, folders):
    rows, notes = fill(CANVAS, [f"{folder}/hw.md" for folder in folders])
    assert rows[2:] == [] and notes.count("not unique") == 2


@pytest.mark.parametrize(
    ("submitters", "graded"),
    [
        ([("x7", "sam@example.org"), ("x6", "")], ["7", "1006"]),
        ([("x7", "bo@example.org")], []),
        ([("0", "sam@example.org"), ("0", "bo@example.org")], ["7", "1006"]),
        ([("x7", "sam@example.org"), ("x7", "sam@example.org")], []),
    ],
    ids=["clear", "the id and the address are two students'", "one id for two", "two submissions by one"],
)
def test_gradescope_submitters_are_matched_by_id_and_address(fill, submitters, graded):
    entry = "submission_{}:\n  :submitters:\n  - :sid: '{}'\n    :email: '{}'\n"
    metadata = "".join(entry.format(at, *who) for at, who in enumerate(submitters))
    names = [f"submission_{at}/hw.md" for at in range(len(submitters))]
    assert canvas_ids(fill(CANVAS, names, files={"submission_metadata.yml": metadata})[0]) == graded


def test_moodle_keeps_the_other_cells_of_its_worksheet(fill):
    rows, _ = fill(MOODLE, ["Jo Doe_7_assignsubmission_file/hw.md"])
    assert rows[1:] == ["Participant 7,Jo Doe,jo@example.org,Team_A,15,15.00,-,kept"]


@pytest.mark.parametrize("name", ["Zoë OLi", "Zoe O'Li", "OLi, Zoë", "Zo├½ OLi", "Participant", "Team A-Zoë OLi"])
def test_a_moodle_folder_may_spell_the_students_name_as_moodle_does(fill, name):
    assert ",15,15.00" in fill(MOODLE, [f"{name}_72_assignsubmission_file/hw.md"])[0][1]


@pytest.mark.parametrize(
    ("sheet", "options"),
    [(MOODLE, ()), (MOODLE.replace("Team_A", "Team B"), ()), (GERMAN, ("--column", "Bewertung"))],
)
def test_a_teams_id_is_not_taken_for_a_students(fill, sheet, options):
    rows, notes = fill(sheet, ["Team A_7_assignsubmission_file/hw.md"], *options)
    assert rows[1:] == [] and "Team A, which may be a team" in notes


def test_a_team_and_a_student_with_one_number_are_graded_apart(course, fill):
    own = {"Jo Doe_7_assignsubmission_file/p1.md": course.PROOF}
    assert fill(MOODLE, ["Team A_7_assignsubmission_file/hw.md"], files=own)[0][1:] == []
    assert [(row["student"], row["total"]) for row in course.sheet("totals.csv")] == [
        ("7 (Jo Doe)", ""),
        ("7 (Team A)", "15"),
    ]


def test_a_translated_sheet_saved_with_semicolons_and_decimal_commas_reads(fill):
    rows, _ = fill(GERMAN, ["Jo Doe_7_assignsubmission_file/hw.md"], "--column", "Bewertung")
    assert rows[1] == 'Teilnehmer/in7,Jo Doe,Team A,15,"15,00"'


@pytest.mark.parametrize(
    ("sheet", "options", "message"),
    [
        (CANVAS.replace("Quiz", "Test"), (), "no column called 'Quiz'"),
        (CANVAS.replace("15.00", "100"), (), "marked out of 100"),
        (CANVAS, ("--column", "Final Score"), "read-only"),
        (MOODLE, (), "their ids differ"),
        (MOODLE.replace("Maximum Grade", "Scale").replace("15.00", '"Fail\nPass"'), (), "on a scale"),
        (GERMAN.replace("15,00", '"1\n2\n3"'), ("--column", "Bewertung"), "on a scale"),
        ("a,b,c\nx,y,z\n", (), "neither"),
    ],
)
def test_a_sheet_that_would_take_the_grades_wrongly_is_refused(course, fill, sheet, options, message):
    with pytest.raises(UserError, match=message):
        fill(sheet, ["doejo_11_900_hw.md"], *options)
    assert not course.out.exists()


def test_numbers_that_a_spreadsheet_altered_go_back_as_canvas_wrote_them(fill):
    rows, _ = fill(CANVAS.replace(",11,", ",11.0,").replace("15.00", '"15,00"'), ["doejo_11_900_hw.md"])
    assert rows[1:] == ["Points Possible,,,,,15.00", '"Doe, Jo",11,x1,jo1,A,15']
