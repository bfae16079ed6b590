"""Filling in the sheet that Canvas or Moodle exports. Students are matched by id, and never by name."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.collect.platforms import Platform, Student
from proofcheck.grading.sheets import read_number, read_rows, same_id

_CANVAS_IDS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")
_MOODLE_ID = re.compile(r"\D+?(\d+)")


@dataclass(frozen=True)
class Gradebook:
    """A sheet, cut down to the columns that are sent back."""

    platform: Platform
    head: list[list[str]]
    rows: list[list[str]]
    column: int


def read_gradebook(path: Path, assignment: Assignment, column: str | None = None) -> Gradebook:
    rows = [row for _, row in read_rows(path)]
    while rows and sum(map(bool, rows[0])) < 3:  # A title above the header.
        del rows[0]
    if not rows:
        raise UserError(f"{path} has no header row; export the sheet from Canvas or Moodle again")
    header, *body = [row + [""] * (len(rows[0]) - len(row)) for row in rows]
    if "id" in map(str.casefold, header[:3]) and "section" in map(str.casefold, header):
        return _canvas(path, header, body, assignment, column)
    if any(_MOODLE_ID.fullmatch(row[0]) for row in body):
        return _moodle(path, header, body, assignment, column)
    raise UserError(
        f"{path} is neither a Canvas gradebook (Student, ID, ..., Section) "
        "nor a Moodle grading worksheet (Identifier first)"
    )


def check_platform(book: Gradebook, platform: Platform) -> None:
    if platform in (Platform.CANVAS, Platform.MOODLE) and platform is not book.platform:
        raise UserError(f"the submissions are from {platform} and the gradebook from {book.platform}: their ids differ")


def filled(
    book: Gradebook, totals: Mapping[Student, float | None], platform: Platform
) -> tuple[list[Sequence[str | float]], list[str]]:
    """The sheet with a row for each student who has a total, and a note for each who could not be placed.

    A blank cell would wipe a grade on the platform, so every other row is left out.
    """
    positions: dict[str, set[int]] = {}
    for position, row in enumerate(book.rows):
        for known_as in _ids(book, row, platform):
            positions.setdefault(same_id(known_as), set()).add(position)
    matches = {
        student: positions.get(same_id(student.id)) or positions.get(same_id(student.email), set())
        for student in totals
    }
    claims = Counter(position for found in matches.values() for position in found)
    teams = {row[at] for row in book.rows for at, name in enumerate(book.head[0]) if name == "Group"} - {""}
    scores, notes = {}, []
    for student, found in matches.items():
        if student.name in teams:
            notes.append(f"{student.name} is a team, whose id is no student's: enter its grade by hand")
        elif len(found) != 1 or claims[min(found)] > 1:
            notes.append(
                f"{student.id} is left out of the gradebook: {'the id is not unique' if found else 'no such id'}"
            )
        elif book.rows[min(found)][book.column].upper() == "EX":
            notes.append(f"{student.id} is left out of the gradebook: excused")
        elif (total := totals[student]) is not None:
            scores[min(found)] = total
    rows: list[Sequence[str | float]] = list(book.head)
    for at, score in sorted(scores.items()):
        rows.append([score if column == book.column else cell for column, cell in enumerate(book.rows[at])])
    return rows, notes


def _ids(book: Gradebook, row: Sequence[str], platform: Platform) -> list[str]:
    """A download carries the platform's own id. A folder, or Gradescope, may carry any id that the sheet lists."""
    if book.platform is Platform.MOODLE:
        own = _MOODLE_ID.findall(row[0])[:1] if platform is not Platform.GRADESCOPE else []
        others: Sequence[str] = ("Email address", "ID number", "Username")
    else:
        own = [row[book.head[0].index("ID")]] if platform is not Platform.GRADESCOPE else []
        others = _CANVAS_IDS[1:]
    listed = [cell for name, cell in zip(book.head[0], row, strict=False) if name in others]
    return [cell for cell in (own if platform is book.platform else own + listed) if cell]


def _canvas(
    path: Path, header: list[str], body: list[list[str]], assignment: Assignment, name: str | None
) -> Gradebook:
    spelling = {known.casefold(): known for known in (*_CANVAS_IDS, "Section")}
    header = [spelling.get(cell.casefold(), cell) for cell in header]
    identity = header.index("Section") + 1
    column = _column(path, header, identity, name or assignment.title)
    header, *body = ([*row[:identity], row[column]] for row in (header, *body))
    # The row of points possible has a translated name. It is the one that has a number and is nobody's.
    possible = [row for row in body[:2] if not any(row[1:identity]) and read_number(row[-1]) is not None]
    _check_maximum(path, [row[-1] for row in possible], assignment)
    return Gradebook(Platform.CANVAS, [header, *possible], [row for row in body if row not in possible], identity)


def _moodle(
    path: Path, header: list[str], body: list[list[str]], assignment: Assignment, name: str | None
) -> Gradebook:
    column = _column(path, header, 1, name or "Grade")
    # In every language the maximum stands just after the grade.
    _check_maximum(path, [cell for row in body for cell in row[column + 1 : column + 2]], assignment)
    return Gradebook(Platform.MOODLE, [header], body, column)


def _column(path: Path, header: Sequence[str], first: int, name: str) -> int:
    """Canvas puts an assignment's id after its title. A column that it does not know becomes a new assignment."""
    spellings = {at: (cell, re.sub(r"\s*\(\d+\)$", "", cell)) for at, cell in enumerate(header) if at >= first}
    found = [at for at, both in spellings.items() if name.casefold() in map(str.casefold, both)]
    if len(found) != 1:
        raise UserError(
            f"{path} has {'several columns' if found else 'no column'} called {name!r}; "
            f"choose one with --column from: {', '.join(header[first:])}"
        )
    return found[0]


def _check_maximum(path: Path, cells: Sequence[str], assignment: Assignment) -> None:
    for most in map(read_number, cells):
        if most is not None and most != assignment.points:
            raise UserError(f"{path} is marked out of {most:g}, but the assignment has {assignment.points:g} points")
