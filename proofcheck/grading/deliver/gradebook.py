"""Filling in the sheet that Canvas or Moodle exports. A grade goes only to a row that can be nobody else's."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.collect.platforms import Platform
from proofcheck.grading.collect.students import Student, same_name
from proofcheck.grading.sheets import read_number, read_rows, same_id, show_number

_CANVAS_IDS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")
_MOODLE_IDS = ("ID number", "Username")
_MOODLE_ID = re.compile(r"(?P<word>\D+?)(?P<id>\d+)")


@dataclass(frozen=True)
class Entry:
    """One student's row, cut down to the columns that are sent back."""

    cells: Sequence[str]
    id: str
    """The one that the platform's downloads carry."""
    other_ids: Sequence[str]
    names: Sequence[str]
    """What the platform's downloads may call the student."""


@dataclass(frozen=True)
class Gradebook:
    platform: Platform
    head: Sequence[Sequence[str]]
    entries: Sequence[Entry]
    column: int
    teams: frozenset[str] = frozenset()

    def canvas_users(self) -> dict[str, str]:
        """The name for each user id."""
        return {entry.id: entry.names[0] for entry in self.entries if self.platform is Platform.CANVAS}


def read_gradebook(path: Path, assignment: Assignment, column: str | None = None) -> Gradebook:
    rows = [row for _, row in read_rows(path)]
    while rows and sum(map(bool, rows[0])) < 3:  # A title above the header.
        del rows[0]
    if not rows:
        raise UserError(f"{path} has no header row; export the sheet from Canvas or Moodle again")
    header, *body = [row + [""] * (len(rows[0]) - len(row)) for row in rows]
    if shifted := next((row for row in body if any(row[len(header) :])), None):
        raise UserError(f"{path}: the row of {shifted[0]!r} has more cells than the header; export the sheet again")
    match platform_of(rows):
        case Platform.CANVAS:
            return _canvas(path, header, body, assignment, column)
        case Platform.MOODLE:
            return _moodle(path, header, body, assignment, column)
    raise UserError(
        f"{path} is neither a Canvas gradebook (Student, ID, ..., Section) "
        "nor a Moodle grading worksheet (Identifier first)"
    )


def platform_of(rows: Sequence[Sequence[str]]) -> Platform | None:
    header, *body = rows
    if "id" in map(str.casefold, header[:3]) and "section" in map(str.casefold, header):
        return Platform.CANVAS
    # A filled-in sheet has no row until some student has a total.
    is_moodle = any(_MOODLE_ID.fullmatch(row[0]) for row in body) or (not body and len(header) > 2)
    return Platform.MOODLE if is_moodle else None


def check_platform(book: Gradebook, platform: Platform) -> None:
    if platform in (Platform.CANVAS, Platform.MOODLE) and platform is not book.platform:
        raise UserError(f"the submissions are from {platform} and the gradebook from {book.platform}: their ids differ")


def filled(
    book: Gradebook, totals: Mapping[Student, float | None], platform: Platform
) -> tuple[list[Sequence[str | float]], list[str]]:
    """The sheet with a row for each student who has a total, and notes on who was left out or had a grade already.

    A blank cell would wipe a grade on the platform, so every other row is left out.
    """
    positions: dict[str, set[int]] = {}
    for position, entry in enumerate(book.entries):
        # A download carries the platform's own id, Gradescope any other that the sheet lists, and a folder either.
        ids = [entry.id] * (platform is not Platform.GRADESCOPE) + [*entry.other_ids] * (platform is not book.platform)
        for known_as in filter(None, ids):
            positions.setdefault(same_id(known_as), set()).add(position)
    matches, notes = {}, []
    for student in totals:
        keys = (student.id, student.email, *student.aliases * (platform is Platform.MOODLE))
        found = {position for key in keys for position in positions.get(same_id(key), ())}
        if found and platform is Platform.MOODLE and not _is_participant(student, book, found):
            notes.append(
                f"{student.id} is left out of the gradebook: participant {book.entries[min(found)].id} is not called "
                f"{student.name}, which may be a team, whose id is no student's; enter its grade by hand"
            )
        else:
            matches[student] = found
    claims = Counter(position for found in matches.values() for position in found)
    scores = {}
    for student, found in matches.items():
        before = book.entries[min(found)].cells[book.column] if found else ""
        if len(found) != 1 or claims[min(found)] > 1:
            notes.append(
                f"{student.id} is left out of the gradebook: {'the id is not unique' if found else 'no such id'}"
            )
        elif before.upper() == "EX":
            notes.append(f"{student.id} is left out of the gradebook: excused")
        elif (total := totals[student]) is not None:
            scores[min(found)] = total
            if before and read_number(before) != total:
                notes.append(f"{student.id} has {before} in the gradebook, which {show_number(total)} will replace")
    rows: list[Sequence[str | float]] = list(book.head)
    for at, score in sorted(scores.items()):
        rows.append([score if column == book.column else cell for column, cell in enumerate(book.entries[at].cells)])
    return rows, notes


def _is_participant(student: Student, book: Gradebook, positions: set[int]) -> bool:
    """Moodle names a team's folder as it does a student's, with a group's id, so the name must agree too."""
    named = any(same_name(student.name, name) for position in positions for name in book.entries[position].names)
    return named and not any(same_name(student.name, team) for team in book.teams)


def _canvas(
    path: Path, header: list[str], body: list[list[str]], assignment: Assignment, name: str | None
) -> Gradebook:
    spelling = {known.casefold(): known for known in (*_CANVAS_IDS, "Section")}
    header = [spelling.get(cell.casefold(), cell) for cell in header]
    own, identity = header.index("ID"), header.index("Section") + 1
    column = _column(path, header, identity, name or assignment.title)
    header, *body = ([*row[:identity], row[column]] for row in (header, *body))
    # The row of points possible has a translated name. It is nobody's, as is the nameless row of posting policies.
    nobodys = (row for row in body[:2] if row[-1] and not any(row[own:identity]))
    possible = [row for row in nobodys if any(row[:own]) or read_number(row[-1]) is not None]
    for row in possible:
        _check_maximum(path, header[-1], row[-1], assignment)
        row[-1] = f"{assignment.points:.2f}"
    for row in body:
        row[own] = same_id(row[own])  # Canvas would not know 12.0, and would fall back on the name.
    others = [at for at, title in enumerate(header) if title in _CANVAS_IDS[1:]]
    entries = [Entry(row, row[own], [row[at] for at in others], [" ".join(row[:own])]) for row in body]
    return Gradebook(Platform.CANVAS, [header, *possible], entries, identity)


def _moodle(
    path: Path, header: list[str], body: list[list[str]], assignment: Assignment, name: str | None
) -> Gradebook:
    column = _column(path, header, 1, name or "Grade")
    places = {title.casefold(): at for at, title in enumerate(header)}
    entries = []
    for row in body:
        if identifier := _MOODLE_ID.fullmatch(row[0]):
            # In every language the name stands second, and the maximum, or a scale in its place, just after the grade.
            full_name, most = row[places.get("full name", 1)], places.get("maximum grade", column + 1)
            _check_maximum(path, header[column], "" if "scale" in places else "".join(row[most : most + 1]), assignment)
            others = [row[places[title.casefold()]] for title in _MOODLE_IDS if title.casefold() in places]
            others += [cell for cell in row[:column] if "@" in cell]
            # Blind marking calls everyone "Participant", and Moodle 3 put the team's name before each member's.
            names = [full_name, identifier["word"], *(f"{cell} {full_name}" for cell in row[2:column])]
            entries.append(Entry(row, identifier["id"], others, names))
    teams = frozenset(entry.cells[places["group"]] for entry in entries if "group" in places)
    return Gradebook(Platform.MOODLE, [header], entries, column, teams)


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


def _check_maximum(path: Path, column: str, cell: str, assignment: Assignment) -> None:
    if (most := read_number(cell)) is None:
        raise UserError(
            f"{path} gives no maximum in points for {column!r}, which may be marked on a scale or be read-only; "
            f"set it to {assignment.points:g} points on the platform, and export the whole sheet again"
        )
    if most != assignment.points:
        raise UserError(f"{path} is marked out of {most:g}, but the assignment has {assignment.points:g} points")
