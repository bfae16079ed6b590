"""One run of `proofcheck grade`. Inputs and outputs are checked before any answer is judged or file is written."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.grading.assess.validation import validate
from proofcheck.grading.assignment import Assignment, read_assignment
from proofcheck.grading.classroom import Classroom
from proofcheck.grading.collect.platforms import sort_by_student
from proofcheck.grading.collect.students import Student
from proofcheck.grading.collect.uploads import Upload, read_uploads
from proofcheck.grading.deliver.folder import GRADEBOOK, WRITTEN, GradeFolder, read_reserved, written_for
from proofcheck.grading.deliver.gradebook import check_platform, read_gradebook
from proofcheck.grading.publish import decisions_in, deliver, folder_lock, write_record
from proofcheck.grading.records.cache import Cache
from proofcheck.grading.records.coverage import Coverage
from proofcheck.grading.records.decisions import COLUMNS, read_decisions
from proofcheck.grading.records.formerly import former_hashes
from proofcheck.grading.records.marks import Mark, by_student
from proofcheck.grading.records.results import (
    RESULTS,
    Change,
    Record,
    changes,
    read_record,
    record_beside,
    record_of,
)
from proofcheck.grading.records.stored_class import CLASS, CLASS_RECORD, StoredClass, Work, from_folder
from proofcheck.grading.sheets import to_csv
from proofcheck.reports.files import Outputs, kind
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
    with folder_lock(out) if (out / CLASS).is_file() else nullcontext():  # Until then, no `review` can be running.
        return _grade(assignment_file, submissions, out, outputs, decisions, gradebook, column, jobs)


def _grade(
    assignment_file: Path,
    submissions: Path,
    out: Path,
    outputs: Outputs,
    decisions: Path | None,
    gradebook: Path | None,
    column: str | None,
    jobs: int | None,
) -> Run:
    assignment = read_assignment(assignment_file)
    if (out / "feedback").resolve().is_relative_to(submissions.resolve()):
        raise UserError(f"{out} is inside the submissions, where it would be taken for a student; choose another --out")
    written = read_reserved(outputs, out / WRITTEN, partial(written_for, assignment))
    last, decisions_file = read_reserved(outputs, out / RESULTS, read_record), decisions or out / "decisions.csv"
    outputs.reserve(out / CLASS, CLASS_RECORD)
    decided, notes = (
        read_decisions(decisions, assignment) if decisions else decisions_in(decisions_file, assignment, last)
    )
    book = read_gradebook(gradebook, assignment, column) if gradebook else None
    roster = sort_by_student(read_uploads(submissions, jobs), assignment.problems, book.canvas_users() if book else {})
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

    stored = StoredClass(
        assignment=assignment,
        submissions=from_folder(out, submissions),
        decisions=from_folder(out, decisions_file),
        platform=roster.platform,
        gradebook=from_folder(out, gradebook) if gradebook else "",
        column=column or "",
        changes=changed or [],
        works=list(_works(roster.files, marks)),
    )
    notes += deliver(folder, stored, marks, book)
    if not book and (out / GRADEBOOK).exists():
        notes.append(f"{out / GRADEBOOK} is not from this run; pass --gradebook to fill it in")
    if not os.path.lexists(decisions_file):
        outputs.reserve(decisions_file, kind("empty", lambda _: False))
        outputs.write(decisions_file, to_csv([COLUMNS]))
    Path(folder_lock(out).lock_file).touch()  # Now, so that a later run which refuses to start adds no file.
    outputs.write(out / CLASS, stored.to_json())
    write_record(out, record, outputs)  # Last, so that a run which is cut short shows the same changes next time.
    return Run(assignment, marks, record, changed, notes, decisions_file, out / GRADEBOOK if book else None)


def _works(files: Mapping[Student, Sequence[Upload]], marks: Sequence[Mark]) -> Iterator[Work]:
    for student, own in by_student(marks).items():
        shown = {name for mark in own for name in (mark.answer.file, *mark.answer.originals)}
        digests = {str(file.path): file.digest for file in files[student] if str(file.path) in shown}
        yield Work(student, [mark.answer for mark in own], [mark.assessment for mark in own], digests)
