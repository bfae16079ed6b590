"""What `proofcheck grade` prints: the counts, what changed, and what to do next."""

import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
from rich.table import Table

from proofcheck.grading.outcomes import Outcome
from proofcheck.grading.records.marks import by_student, review_queue
from proofcheck.grading.run import Run
from proofcheck.reports.evidence import counted
from proofcheck.reports.terminal import console
from proofcheck.reports.typeset import printable

MAX_PRINTED_CHANGES = 20  # A screenful. changes.csv has them all.


def print_overview(run: Run, out: Path) -> None:
    _say(f"{run.assignment.title}: {counted(len(by_student(run.marks)), 'student')}")
    table = Table("problem", box=None, pad_edge=False)
    for heading in (*Outcome, "await staff"):
        table.add_column(heading, justify="right")
    for problem in run.assignment.problems:
        own = [mark for mark in run.marks if mark.problem is problem]
        counts = Counter(mark.assessment.outcome for mark in own)
        awaiting = sum(mark.score is None for mark in own)
        table.add_row(problem.id, *(str(counts[outcome]) for outcome in Outcome), str(awaiting))
    console().print("", table, "")
    if run.changes is not None:
        _say(f"Since the last run: {counted(len(run.changes), 'change')}")
        for change in run.changes[:MAX_PRINTED_CHANGES]:
            _say(f"  {change.student} {change.problem}: {change.before} -> {change.after} ({change.cause})")
        if len(run.changes) > MAX_PRINTED_CHANGES:
            _say(f"  and more, in {out / 'changes.csv'}")
    _say(f"Grades are in {out / 'grades.csv'}, and feedback in {out / 'feedback'}.")
    if run.gradebook:
        _say(f"Upload {run.gradebook}. It leaves out the students who await staff.")
    if queue := review_queue(run.marks, run.assignment.problems):
        _say(f"{counted(len(queue), 'decision')} to make: run `proofcheck review {shlex.quote(str(out))}`,")
        _say(f"or copy rows of {out / 'review.html'} into {run.decisions}, and grade again.")


def print_notes(notes: Sequence[str]) -> None:
    for note in notes:
        click.echo(printable(f"note: {note}"), err=True)


def _say(line: str) -> None:
    click.echo(printable(line))
