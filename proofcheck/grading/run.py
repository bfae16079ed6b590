"""One run of `proofcheck grade`. Every input is checked before any answer is judged or any file is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.grading.assess.validation import validate
from proofcheck.grading.assignment import Assignment, read_assignment
from proofcheck.grading.classroom import Classroom
from proofcheck.grading.collect.platforms import sort_by_student
from proofcheck.grading.collect.uploads import read_uploads
from proofcheck.grading.deliver import tables
from proofcheck.grading.deliver.gradebook import check_platform, filled, read_gradebook
from proofcheck.grading.deliver.pages import feedback_file, feedback_page, review_page, summary_page
from proofcheck.grading.records.cache import Cache
from proofcheck.grading.records.decisions import COLUMNS, Decision, read_decisions, scored_rows
from proofcheck.grading.records.marks import Mark, by_student, lapsed, total
from proofcheck.grading.records.results import Change, Result, changes, read_results, results_json
from proofcheck.grading.sheets import read_number, same_id, to_csv
from proofcheck.reports.files import write_atomically
from proofcheck.reports.json import dumps
from proofcheck.reports.progress import progress


@dataclass(frozen=True)
class Run:
    assignment: Assignment
    marks: Sequence[Mark]
    changes: Sequence[Change] | None
    """None on the first run into a folder."""
    notes: Sequence[str]
    decisions: Path
    gradebook: Path | None


def grade_class(
    assignment_file: Path,
    submissions: Path,
    out: Path,
    *,
    decisions: Path | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
    jobs: int | None = None,
) -> Run:
    assignment = read_assignment(assignment_file)
    _check_places(submissions, out, [path for path in (decisions, gradebook) if path])
    decisions_file = decisions or out / "decisions.csv"
    decided = read_decisions(decisions_file, assignment) if decisions or decisions_file.exists() else []
    before = read_results(out / "results.json") if (out / "results.json").exists() else None
    _check_no_score_is_lost(out, before, decided, decisions_file)
    roster = sort_by_student(read_uploads(submissions), assignment.problems)
    book = read_gradebook(gradebook, assignment, column) if gradebook else None
    if book:
        check_platform(book, roster.platform)
    notes = [*validate(assignment, assignment_file, jobs), *roster.notes]

    classroom = Classroom(assignment, roster.files, Cache(out / "cache.jsonl"))
    with progress("Grading", len(classroom.unjudged())) as advance:
        classroom.judge(advance, jobs)
    marks = classroom.marks(decided)
    notes += [
        f"{decisions_file}:{decision.line} was not applied: no answer to {decision.problem} matches it any more"
        for decision in lapsed(decided, marks)
    ]

    changed = None if before is None else changes(before, marks)
    if book:
        totals = {student: total(own) for student, own in by_student(marks).items()}
        rows, left_out = filled(book, totals, roster.platform)
        write_atomically(out / "gradebook.csv", to_csv(rows))
        notes += left_out
    elif changed and (out / "gradebook.csv").exists():
        notes.append(f"{out / 'gradebook.csv'} is from an earlier run; pass --gradebook to fill it in again")
    for name, content in _outputs(assignment, marks, changed or []):
        write_atomically(out / name, content)
    if not decisions_file.exists():
        write_atomically(decisions_file, to_csv([COLUMNS]))
    return Run(assignment, marks, changed, notes, decisions_file, out / "gradebook.csv" if book else None)


def _outputs(assignment: Assignment, marks: Sequence[Mark], changed: Sequence[Change]) -> Iterator[tuple[str, str]]:
    for student, own in by_student(marks).items():
        yield f"feedback/{feedback_file(student)}", feedback_page(assignment, student, own)
    yield "review.html", review_page(assignment, marks)
    yield "summary.html", summary_page(assignment, marks, changed)
    yield "changes.csv", to_csv(tables.changes(changed))
    yield "review.csv", to_csv(tables.review(assignment, marks))
    yield "totals.csv", to_csv(tables.totals(assignment, marks))
    yield "grades.csv", to_csv(tables.grades(marks))
    # Last, so that a run which is cut short before this shows the same changes next time.
    yield "results.json", dumps(results_json(marks)) + "\n"


def _check_places(submissions: Path, out: Path, inputs: Sequence[Path]) -> None:
    if out.resolve().is_relative_to(submissions.resolve()):
        raise UserError(f"{out} is inside the submissions, where it would be taken for a student; choose another --out")
    for path in inputs:
        if path.resolve().parent == out.resolve() and path.stem in (
            "gradebook",
            "review",
            "grades",
            "totals",
            "changes",
        ):
            raise UserError(f"{path} is a file that this run writes; copy it to another name first")


def _check_no_score_is_lost(
    out: Path, before: Sequence[Result] | None, decided: Sequence[Decision], decisions_file: Path
) -> None:
    """Staff may type scores straight into a sheet that is about to be written again."""
    known = {(result["problem"], result["submission"], result["score"]) for result in before or ()}
    known |= {(found.problem, digest, found.score) for found in decided for digest in found.hashes}
    known = {(same_id(problem), digest, score) for problem, digest, score in known}
    for path in (out / "review.csv", out / "grades.csv"):
        for line, cells in scored_rows(path) if path.exists() else ():
            problem, score = same_id(cells.get("problem", "")), read_number(cells["score"])
            if any((problem, digest, score) not in known for digest in cells.get("submission", "").split()):
                raise UserError(
                    f"{path}:{line} has a score that this run would overwrite; "
                    f"copy the row into {decisions_file}, or delete {path.name}"
                )
