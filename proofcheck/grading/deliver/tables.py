"""The rows of the sheets that a run writes. A row of `grades` or `review` can be pasted into the decisions file."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from typing import TypeAlias

from proofcheck.grading.assignment import Assignment
from proofcheck.grading.formats import FORMAT
from proofcheck.grading.records.decisions import BETWEEN_STUDENTS, GRADES_COLUMNS, REVIEW_COLUMNS
from proofcheck.grading.records.marks import Mark, by_student, review_queue, total
from proofcheck.grading.records.results import Change

Row: TypeAlias = Sequence[str | float | None]
CHANGES_COLUMNS = ("student", "problem", "before", "after", "cause", "format")


def grades(marks: Sequence[Mark]) -> Iterator[Row]:
    yield GRADES_COLUMNS
    for mark in marks:
        yield (*decision_row([mark], mark.score), *_details(mark), mark.student.name, mark.answer.file)


def review(assignment: Assignment, marks: Sequence[Mark]) -> Iterator[Row]:
    yield REVIEW_COLUMNS
    for group in review_queue(marks, assignment.problems):
        members = ", ".join(mark.student.id for mark in group)
        yield (*decision_row(group, None), *_details(group[0]), group[0].assessment.basis, members)


def totals_header(problems: Sequence[str]) -> Sequence[str]:
    return ("student", "name", *problems, "total", "out of", "awaiting staff", "late", "format")


def totals(assignment: Assignment, marks: Sequence[Mark]) -> Iterator[Row]:
    yield totals_header([problem.id for problem in assignment.problems])
    for student, own in by_student(marks).items():
        awaiting = ", ".join(mark.problem.id for mark in own if mark.score is None)
        scores = [*(mark.score for mark in own), total(own), assignment.points]
        yield (student.id, student.name, *scores, awaiting, "late" if student.late else "", FORMAT)


def changes(changed: Sequence[Change]) -> Iterator[Row]:
    yield CHANGES_COLUMNS
    yield from ((*astuple(change), FORMAT) for change in changed)


def decision_row(group: Sequence[Mark], score: float | None) -> Row:
    first = group[0]
    student = BETWEEN_STUDENTS.join(mark.student.id for mark in group)
    email = BETWEEN_STUDENTS.join(mark.student.email for mark in group) if any(m.student.email for m in group) else ""
    hashes = " ".join(dict.fromkeys(mark.answer.hash for mark in group))
    return (first.problem.id, student, score, first.decision.comment if first.decision else "", hashes, email, FORMAT)


def _details(mark: Mark) -> Row:
    found = mark.assessment
    return (found.outcome.value, found.suggested, mark.problem.points, found.first_false_line, mark.group, found.reason)
