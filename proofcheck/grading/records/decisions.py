"""Staff's decisions: one CSV file, edited by hand or through `review`. No text in it is passed over in silence."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.collect.answers import NOTHING
from proofcheck.grading.formats import FORMAT, check_format
from proofcheck.grading.outcomes import Outcome
from proofcheck.grading.sheets import Rows, read_number, read_rows, same_id

COLUMNS = ("problem", "student", "score", "comment", "submission", "email", "format")
"""The review queue and the grades start with these too, so that their rows can be pasted in."""
DETAILS = ("outcome", "suggested", "out of", "first false line", "group", "reason")
REVIEW_COLUMNS = (*COLUMNS, *DETAILS, "basis", "students")
GRADES_COLUMNS = (*COLUMNS, *DETAILS, "name", "file")
PASTED = dict(zip(GRADES_COLUMNS[len(COLUMNS) :], REVIEW_COLUMNS[len(COLUMNS) :], strict=True))
PASTED |= {name: name for name in PASTED.values()}
"""The other columns of those sheets. They are told by position, so each maps to its name in the queue."""
BETWEEN_STUDENTS = " | "
"""A folder's name, which is an id, may hold spaces and commas."""

_REQUIRED = ("problem", "score", "submission")
_DIGEST = re.compile(r"h[0-9a-f]{16}")
_SUBMISSION = re.compile(rf"{_DIGEST.pattern}|(?:^|[,;\t]){NOTHING}(?:$|[,;\t])")


@dataclass(frozen=True, kw_only=True)
class Decision:
    line: int
    problem: str
    hashes: frozenset[str]
    score: float
    students: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    """Gradescope tells an autograder a student's address, and not the id that its export has."""
    comment: str = ""
    pasted: Mapping[str, str] = field(default_factory=dict)
    """The other cells of a row that was pasted whole."""

    @property
    def addressees(self) -> list[tuple[str, str]]:
        """The id and the address of each student that it names. Either may be empty."""
        paired = len(self.emails) == len(self.students) or not self.students
        return list(zip_longest(self.students, self.emails if paired else (), fillvalue=""))

    @property
    def rank(self) -> tuple[bool, int]:
        """A row for one student comes before a group's. Of two like rows, the lower one holds."""
        return len(self.addressees) == 1, self.line


def read_decisions(path: Path, assignment: Assignment) -> tuple[list[Decision], list[str]]:
    """The decisions, and notes on what is not read."""
    return parse_decisions(read_rows(path), path, assignment)


def is_header(names: Sequence[str]) -> bool:
    return set(_REQUIRED) <= set(names)


def parse_decisions(sheet: Rows, path: Path, assignment: Assignment) -> tuple[list[Decision], list[str]]:
    rows = [(line, row, [cell.casefold() for cell in row]) for line, row in sheet]
    headers = {line: names for line, _, names in rows if is_header(names)}
    if not headers:
        if rows:
            raise UserError(f"{path} has no header row with the columns {', '.join(_REQUIRED)}")
        return [], []
    first = min(headers)
    header, decisions, unscored, notes = headers[first], [], [], []
    for line, row, names in rows:
        place = f"{path}:{line}"
        # Above the header stands a title, or a decision that a spreadsheet sorted there.
        is_row = any(map(_SUBMISSION.search, names))
        if line in headers:  # It may have been pasted in again, with more columns.
            header = names
            notes += [f"{place}: the column {name!r} is not read" for name in _own_columns(header, place)]
        elif line > first and not is_row and not any(row[1:]) and header[0] == "problem":
            notes.append(f"{place}: {row[0]!r} is no decision, and is not read")
        elif line > first or is_row:
            cells = _cells(header, row, place)
            if cells.get("score"):
                decisions.append(_decision(cells, line, place, assignment))
            else:
                unscored.append(str(line))
    if unscored:
        notes.append(f"{path}:{', '.join(unscored)} was passed over: the cell under 'score' is empty")
    return decisions, notes


def listed(cell: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in cell.split(BETWEEN_STUDENTS.strip())) if cell else ()


def _own_columns(header: Sequence[str], place: str) -> list[str]:
    """Staff may add columns for themselves, but not one that looks as if it were read."""
    for name in COLUMNS:
        if header.count(name) > 1:
            raise UserError(f"{place}: two columns are called {name!r}; keep one")
    own = [name for name in header if name and name not in (*COLUMNS, *PASTED)]
    lacking = [name for name in COLUMNS if name not in header]
    for name in own:
        if meant := difflib.get_close_matches(name, lacking, n=1):
            raise UserError(f"{place}: the column {name!r} would not be read; call it {meant[0]!r}")
    return own


def _cells(header: Sequence[str], row: Sequence[str], place: str) -> dict[str, str]:
    """The row's text by column. Text that stands where it would be lost stops the run."""
    names = [name for name, _ in zip_longest(header, row, fillvalue="")]
    outcomes = (at for at, cell in enumerate(row) if names[at] not in COLUMNS and cell.casefold() in tuple(Outcome))
    if "outcome" not in names and (start := next(outcomes, None)) is not None:
        for at, name in zip(range(start, len(names)), REVIEW_COLUMNS[len(COLUMNS) :], strict=False):
            names[at] = names[at] if names[at] in COLUMNS else name
    cells = {name: cell for name, cell in zip(names, row, strict=False) if cell}
    comment, emails, version = (cells.get(name, "") for name in ("comment", "email", "format"))
    if not any(row[1:]):
        raise UserError(f"{place}: the whole row is in one cell; separate its cells as the header's are")
    for at, (name, cell) in enumerate(zip(names, row, strict=False), 1):
        if cell and not name:
            raise UserError(
                f"{place}: {cell!r} is in cell {at}, which has no column; move it, or quote a comment that has a comma"
            )
    if not all("@" in email for email in listed(emails) if email):
        raise UserError(f"{place}: {emails!r} is under 'email', but is no address; move it to its own column")
    number = read_number(version or str(FORMAT))
    check_format(int(number) if number and number.is_integer() else version, place)
    if read_number(comment) is not None:
        raise UserError(f"{place}: the comment is the number {comment!r}; put the whole score under 'score'")
    if "\n" in comment and _DIGEST.search(comment):
        raise UserError(f"{place}: the comment runs on into another row; close its quotation mark")
    if comment and "score" not in cells:
        raise UserError(f"{place}: the comment {comment!r} has no score, and would not be shown; give one")
    if not all(word == NOTHING or _DIGEST.fullmatch(word) for word in cells.get("submission", "").casefold().split()):
        raise UserError(f"{place}: the submission is {cells['submission']!r}; copy it from review.csv or grades.csv")
    return cells


def _decision(cells: Mapping[str, str], line: int, place: str, assignment: Assignment) -> Decision:
    name = cells.get("problem", "")
    problem = next((problem for problem in assignment.problems if same_id(problem.id) == same_id(name)), None)
    if problem is None:
        raise UserError(f"{place}: the assignment has no problem {name!r}")
    score = read_number(cells["score"])
    if score is None or not 0 <= score <= problem.points:
        raise UserError(f"{place}: the score is {cells['score']!r}, but must be a number from 0 to {problem.points:g}")
    if "submission" not in cells:
        raise UserError(f"{place}: the submission is empty; copy it from review.csv or grades.csv")
    return Decision(
        line=line,
        problem=problem.id,
        hashes=frozenset(cells["submission"].casefold().split()),
        score=int(score) if score.is_integer() else score,
        students=listed(cells.get("student", "")),
        emails=listed(cells.get("email", "")),
        comment=cells.get("comment", ""),
        pasted={PASTED[name]: cell for name, cell in cells.items() if name in PASTED},
    )
