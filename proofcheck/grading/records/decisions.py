"""Staff's decisions: one CSV file that they edit and the tool only reads.

A row gives a score to the submissions whose hashes it lists, and so lapses when the work changes. A row that names a
student holds for that student alone and comes before a row that names none. Of two like rows, the lower one holds.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.collect.answers import NOTHING
from proofcheck.grading.collect.platforms import Student
from proofcheck.grading.formats import FORMAT, check_format
from proofcheck.grading.sheets import read_number, read_rows, same_id

COLUMNS = ("problem", "student", "score", "comment", "submission", "email", "format")
"""The review queue starts with these too, so that its rows can be pasted in."""
_REQUIRED = ("problem", "score", "submission")
_HASH = re.compile(rf"h[0-9a-f]{{16}}|{NOTHING}")


@dataclass(frozen=True, kw_only=True)
class Decision:
    line: int
    problem: str
    hashes: frozenset[str]
    score: float
    student: str = ""
    email: str = ""
    """Gradescope tells an autograder a student's address, and not the id that its export has."""
    comment: str = ""

    def covers(self, student: Student, submission: str) -> bool:
        by_email = bool(self.email) and self.email.casefold() == student.email.casefold()
        return submission in self.hashes and (not self.student or by_email or self.names(student))

    def names(self, student: Student) -> bool:
        return same_id(self.student) == same_id(student.id)


def read_decisions(path: Path, assignment: Assignment) -> list[Decision]:
    return [_decision(cells, line, f"{path}:{line}", assignment) for line, cells in scored_rows(path)]


def scored_rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows with a score, by column name. A title above the header, or a header pasted in again, is passed over."""
    rows, header = read_rows(path), None
    for line, row in rows:
        names = [cell.casefold() for cell in row]
        if set(_REQUIRED) <= set(names):
            header = names
        elif header and (cells := dict(zip(header, row, strict=False))).get("score"):
            yield line, cells
    if rows and header is None:
        raise UserError(f"{path} has no header row with the columns {', '.join(_REQUIRED)}")


def decision_for(decisions: Sequence[Decision], problem: str, student: Student, submission: str) -> Decision | None:
    covering = (found for found in decisions if found.problem == problem and found.covers(student, submission))
    return max(covering, key=lambda found: (bool(found.student), found.line), default=None)


def _decision(cells: dict[str, str], line: int, place: str, assignment: Assignment) -> Decision:
    version = read_number(cells.get("format") or str(FORMAT))
    check_format(int(version) if version and version.is_integer() else cells["format"], place)
    name = cells.get("problem", "")
    problem = next((problem for problem in assignment.problems if same_id(problem.id) == same_id(name)), None)
    if problem is None:
        raise UserError(f"{place}: the assignment has no problem {name!r}")
    score = read_number(cells["score"])
    if score is None or not 0 <= score <= problem.points:
        raise UserError(f"{place}: the score is {cells['score']!r}, but must be a number from 0 to {problem.points:g}")
    hashes = cells.get("submission", "").casefold().split()
    if not hashes or not all(map(_HASH.fullmatch, hashes)):
        raise UserError(
            f"{place}: the submission is {cells.get('submission', '')!r}; copy it from review.csv or grades.csv"
        )
    student, email, comment = (cells.get(column, "") for column in ("student", "email", "comment"))
    return Decision(
        line=line,
        problem=problem.id,
        hashes=frozenset(hashes),
        score=int(score) if score.is_integer() else score,
        student=student,
        email=email,
        comment=comment,
    )
