"""From a judged class and staff's decisions to the sheets and pages of its grade folder."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from filelock import FileLock

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.deliver import tables
from proofcheck.grading.deliver.folder import GRADEBOOK, WRITTEN, GradeFolder, read_reserved, written_for
from proofcheck.grading.deliver.gradebook import Gradebook, filled, read_gradebook
from proofcheck.grading.deliver.pages import feedback_page, feedback_path, review_page, summary_page
from proofcheck.grading.records.coverage import Coverage
from proofcheck.grading.records.decisions import Decision, read_decisions
from proofcheck.grading.records.marks import Mark, by_student, total
from proofcheck.grading.records.results import RESULTS, Record, read_record, record_of
from proofcheck.grading.records.stored_class import StoredClass
from proofcheck.grading.sheets import to_csv
from proofcheck.reports.files import Outputs
from proofcheck.reports.json import dumps


def folder_lock(out: Path) -> FileLock:
    """Held by whoever rewrites the folder: a run of `grade`, or a marker's `review`."""
    return FileLock(out / ".folder.lock")


def decisions_in(path: Path, assignment: Assignment, last: Record | None) -> tuple[list[Decision], list[str]]:
    if os.path.lexists(path):
        return read_decisions(path, assignment)
    if last and any(result["decided"] for result in last.results):
        raise UserError(
            f"{path} is not there, so this run would erase the scores that staff gave; "
            "put it back, name it with --decisions, or make it an empty file to start again"
        )
    return [], []


def deliver(folder: GradeFolder, stored: StoredClass, marks: Sequence[Mark], book: Gradebook | None) -> list[str]:
    """Write the sheets and pages, and return notes for staff."""
    files = dict(_files(stored, marks))
    notes: list[str] = []
    if book:
        totals = {student: total(own) for student, own in by_student(marks).items()}
        rows, notes = filled(book, totals, stored.platform)
        files[GRADEBOOK] = to_csv(rows)
    folder.write(files)
    return [*notes, *folder.notes]


def write_record(out: Path, record: Record, outputs: Outputs) -> None:
    outputs.write(out / RESULTS, dumps(record.to_json()) + "\n")


def republish(out: Path, stored: StoredClass) -> list[str]:
    """Bring the folder up to date with the decisions file. The caller holds `folder_lock`."""
    outputs, assignment, path = Outputs(), stored.assignment, out / stored.decisions
    written = read_reserved(outputs, out / WRITTEN, partial(written_for, assignment))
    last = read_reserved(outputs, out / RESULTS, read_record)
    decisions, notes = decisions_in(path, assignment, last)
    book = None
    if stored.gradebook and (out / stored.gradebook).is_file():
        book = read_gradebook(out / stored.gradebook, assignment, stored.column or None)
    elif stored.gradebook:
        notes.append(f"{GRADEBOOK} is out of date, since {stored.gradebook} has gone; grade again with --gradebook")
    folder = GradeFolder(out, assignment, written, last, decisions, outputs)
    folder.reserve((work.student for work in stored.works), gradebook=book is not None)
    formerly = (last and last.formerly) or {}
    coverage = Coverage(path, decisions, stored.answers(), last, formerly)
    folder.check_pasted(path, coverage.new)
    marks = stored.marks(coverage.decided)
    notes += [*coverage.notes, *deliver(folder, stored, marks, book)]
    write_record(out, record_of(marks, coverage.made_for, formerly), outputs)
    return notes


def _files(stored: StoredClass, marks: Sequence[Mark]) -> Iterator[tuple[str, str]]:
    assignment = stored.assignment
    for student, own in by_student(marks).items():
        yield feedback_path(student), feedback_page(assignment, student, own)
    yield "review.html", review_page(assignment, marks)
    yield "summary.html", summary_page(assignment, marks, stored.changes)
    yield "changes.csv", to_csv(tables.changes(stored.changes))
    yield "review.csv", to_csv(tables.review(assignment, marks))
    yield "totals.csv", to_csv(tables.totals(assignment, marks))
    yield "grades.csv", to_csv(tables.grades(marks))
