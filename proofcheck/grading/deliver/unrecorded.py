"""What the sheets of a folder with no written.json must have held, as far as its results.json tells."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from proofcheck.grading.assignment import Assignment
from proofcheck.grading.collect.students import Student
from proofcheck.grading.deliver import pages, tables
from proofcheck.grading.deliver.gradebook import platform_of
from proofcheck.grading.records.decisions import GRADES_COLUMNS, REVIEW_COLUMNS, Decision
from proofcheck.grading.records.edits import Original
from proofcheck.grading.records.results import Record, Result
from proofcheck.grading.sheets import Rows, show_cell

_TOLD = ("problem", "score", "outcome", "suggested", "first false line", "group", "reason")


def unrecorded_original(
    path: Path, rows: Rows, assignment: Assignment, last: Record | None, decisions: Sequence[Decision]
) -> Original | None:
    """None if the file is no such sheet."""
    results = last.results if last else []
    problems = list(dict.fromkeys(result["problem"] for result in results)) or [each.id for each in assignment.problems]
    header: Sequence[str]
    told: Sequence[str] = ()
    known: list[dict[str, str]] = []
    match path.name:
        case "grades.csv":
            header, told = GRADES_COLUMNS, (*_TOLD, "student", "comment", "submission", "name", "file")
            known = [*map(_cells, results), *_commented(path.parent, rows, results, decisions)]
        case "review.csv":
            header, told = REVIEW_COLUMNS, (*_TOLD, "comment")
            known = [_cells(result) for result in results if result["score"] is None]
        case "totals.csv":
            header, told = tables.totals_header(problems), ("student", "name", *problems, "total")
            known = list(_totals(results))
        case "changes.csv":
            header = tables.CHANGES_COLUMNS
        case _ if rows and platform_of([row for _, row in rows]):
            header = rows[0][1]
        case _:
            return None
    return Original(header, known, unchecked=set(header) - set(told if last else ()))


def _cells(result: Result) -> dict[str, str]:
    return {key.replace("_", " "): show_cell(value) for key, value in result.items()}


def _commented(
    root: Path, rows: Rows, results: Sequence[Result], decisions: Sequence[Decision]
) -> Iterator[dict[str, str]]:
    """A comment came from a decision. If that has been reworded since, the student's page still shows it."""
    written = {(result["problem"], result["student"]): result for result in results if result["decided"]}
    comments = {decision.comment for decision in decisions}
    for _, row in rows:
        cells = dict(zip(rows[0][1], row, strict=False))
        comment, student = cells.get("comment", ""), Student(cells.get("student", ""))
        result = written.get((cells.get("problem"), student.id))
        if result and comment not in comments and pages.shows_comment(root / pages.feedback_path(student), comment):
            yield _cells(result) | {"comment": comment}
    for decision in decisions:
        alike = (one for one in written.values() if one["submission"] in decision.hashes and decision.comment)
        yield from (_cells(result) | {"comment": decision.comment} for result in alike)


def _totals(results: Sequence[Result]) -> Iterator[dict[str, str]]:
    own: dict[tuple[str, str], dict[str, float | None]] = {}
    for result in results:
        own.setdefault((result["student"], result["name"]), {})[result["problem"]] = result["score"]
    for (student, name), scores in own.items():
        total = None if None in scores.values() else sum(score or 0 for score in scores.values())
        cells = {"student": student, "name": name, **scores, "total": total}
        yield {column: show_cell(value) for column, value in cells.items()}
