"""One run of `proofcheck grade`. Inputs and outputs are checked before any answer is judged or file is written."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.grading.assess.validation import validate
from proofcheck.grading.assignment import Assignment, read_assignment
from proofcheck.grading.classroom import Classroom
from proofcheck.grading.collect.platforms import sort_by_student
from proofcheck.grading.collect.uploads import read_uploads
from proofcheck.grading.deliver import tables
from proofcheck.grading.deliver.folder import GRADEBOOK, WRITTEN, GradeFolder, read_reserved, written_for
from proofcheck.grading.deliver.gradebook import check_platform, filled, read_gradebook
from proofcheck.grading.deliver.pages import feedback_page, feedback_path, review_page, summary_page
from proofcheck.grading.records.cache import Cache
from proofcheck.grading.records.coverage import Coverage
from proofcheck.grading.records.decisions import COLUMNS, Decision, read_decisions
from proofcheck.grading.records.formerly import former_hashes
from proofcheck.grading.records.marks import Mark, by_student, total
from proofcheck.grading.records.results import (
    RESULTS,
    Change,
    Record,
    changes,
    read_record,
    record_beside,
    record_of,
)
from proofcheck.grading.sheets import to_csv
from proofcheck.reports.files import Outputs, kind
from proofcheck.reports.json import dumps
from proofcheck.reports.progress import progress


@dataclass(frozen=True)
class Run:
    assignment: Assignment
    marks: Sequence[Mark]
    record: Record
    changes: Sequence[Change] | None
    """None on the first run into a folder."""
    notes: Sequence[str]
    decisions: Path
    gradebook: Path | None


def grade_class(
    assignment_file: Path,
    submissions: Path,
    out: Path,
    outputs: Outputs,
    *,
    decisions: Path | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
    jobs: int | None = None,
) -> Run:
    assignment = read_assignment(assignment_file)
    if (out / "feedback").resolve().is_relative_to(submissions.resolve()):
        raise UserError(f"{out} is inside the submissions, where it would be taken for a student; choose another --out")
    written = read_reserved(outputs, out / WRITTEN, partial(written_for, assignment))
    last, decisions_file = read_reserved(outputs, out / RESULTS, read_record), decisions or out / "decisions.csv"
    decided, notes = _decisions(decisions_file, assignment, last, given=decisions is not None)
    book = read_gradebook(gradebook, assignment, column) if gradebook else None
    roster = sort_by_student(read_uploads(submissions), assignment.problems, book.canvas_users() if book else {})
    if book:
        check_platform(book, roster.platform)
    folder = GradeFolder(out, assignment, written, last, decided, outputs)
    folder.reserve(roster.files, gradebook=book is not None)
    classroom = Classroom(assignment, roster.files, Cache(out / "cache.jsonl", outputs))
    known = last or record_beside(decisions_file)
    formerly = former_hashes(roster.files, assignment.problems, classroom.answers, known) if known or decided else {}
    coverage = Coverage(decisions_file, decided, classroom.answers, known, formerly)
    folder.check_pasted(decisions_file, coverage.new)
    notes += [*validate(assignment, assignment_file, jobs), *roster.notes, *coverage.notes]

    with progress("Grading", len(classroom.unjudged())) as advance:
        classroom.judge(advance, jobs)
    marks = classroom.marks(coverage.decided)
    record = record_of(marks, coverage.made_for, formerly)
    changed = None if last is None else changes(last, record)

    files = dict(_files(assignment, marks, changed or []))
    if book:
        totals = {student: total(own) for student, own in by_student(marks).items()}
        rows, left_out = filled(book, totals, roster.platform)
        files[GRADEBOOK] = to_csv(rows)
        notes += left_out
    elif (out / GRADEBOOK).exists():
        notes.append(f"{out / GRADEBOOK} is not from this run; pass --gradebook to fill it in")
    folder.write(files)
    if not os.path.lexists(decisions_file):
        outputs.reserve(decisions_file, kind("empty", lambda _: False))
        outputs.write(decisions_file, to_csv([COLUMNS]))
    # Last, so that a run which is cut short before this shows the same changes next time.
    outputs.write(out / RESULTS, dumps(record.to_json()) + "\n")
    notes += folder.notes
    return Run(assignment, marks, record, changed, notes, decisions_file, out / GRADEBOOK if book else None)


def _decisions(
    path: Path, assignment: Assignment, last: Record | None, *, given: bool
) -> tuple[list[Decision], list[str]]:
    if given or os.path.lexists(path):
        return read_decisions(path, assignment)
    if last and any(result["decided"] for result in last.results):
        raise UserError(
            f"{path} is not there, so this run would erase the scores that staff gave; "
            "put it back, name it with --decisions, or make it an empty file to start again"
        )
    return [], []


def _files(assignment: Assignment, marks: Sequence[Mark], changed: Sequence[Change]) -> Iterator[tuple[str, str]]:
    for student, own in by_student(marks).items():
        yield feedback_path(student), feedback_page(assignment, student, own)
    yield "review.html", review_page(assignment, marks)
    yield "summary.html", summary_page(assignment, marks, changed)
    yield "changes.csv", to_csv(tables.changes(changed))
    yield "review.csv", to_csv(tables.review(assignment, marks))
    yield "totals.csv", to_csv(tables.totals(assignment, marks))
    yield "grades.csv", to_csv(tables.grades(marks))
