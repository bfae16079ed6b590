"""The pages: feedback for each student and, for staff, the review queue and the class summary."""

import hashlib
import html
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from markupsafe import escape

from proofcheck.grading.assignment import Assignment
from proofcheck.grading.collect.students import Student
from proofcheck.grading.deliver import tables
from proofcheck.grading.outcomes import Outcome
from proofcheck.grading.records.marks import Mark, by_student, review_queue, total
from proofcheck.grading.records.results import Change
from proofcheck.grading.sheets import show_number, to_csv
from proofcheck.judging.verdicts import Step
from proofcheck.reports.evidence import pieces
from proofcheck.reports.files import is_page
from proofcheck.reports.html import environment_for

MAX_SHOWN_LINES = 300  # Of one answer in the queue. A longer one is better read in an editor.
MAX_SHOWN_COLUMNS = 1_000  # A long paragraph on one line.
MAX_SHOWN_MEMBERS = 12  # Of one group: enough to see that they are alike, in a page that still opens quickly.

STAFF_PAGES = {"review.html": b": review queue</title>", "summary.html": b": class summary</title>"}
"""Each with the mark by which it is known."""

_TONES = {
    Outcome.COMPLETE: "good",
    Outcome.FLAWED: "bad",
    Outcome.INCOMPLETE: "warn",
    Outcome.REVIEW: "plain",
    Outcome.MISSING: "plain",
}


def feedback_path(student: Student) -> str:
    """An id that is not a safe file name on every system gets its hash added, so that no two share a file."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_.@-]{0,80}", student.id):
        return f"feedback/{student.id}.html"
    safe = re.sub(r"[^\w-]+", "_", student.id)[:40]
    return f"feedback/{safe}-{hashlib.sha256(student.id.encode()).hexdigest()[:8]}.html"


def is_page_called(name: str, path: Path) -> bool:
    """Whether the file is the page that has this name in a grade folder."""
    staff = [page for page, mark in STAFF_PAGES.items() if is_page(path, mark)]
    return staff == [name] if name in STAFF_PAGES else not staff and is_page(path, b'<p class="scroll">To show: ')


def is_named_for_its_student(path: Path, assignment: Assignment) -> bool:
    """Whether it is feedback on this assignment under the name that a run gave it, as a copy by staff is not."""
    title = re.search(r"<title>(.*)</title>", path.read_text(encoding="utf-8", errors="replace"))
    before, _, student = html.unescape(title[1] if title else "").partition(f"{assignment.title}: ")
    named = path.stem.isdecimal() or feedback_path(Student(student)) == f"feedback/{path.name}"
    return not before and bool(student) and named


def shows_comment(page: Path, comment: str) -> bool:
    """Its words, that is: releases differ in how they typeset its mathematics."""
    parts = (re.escape(escape(text)) if kind == "words" else "<(?:math|code).*?" for kind, text in pieces(comment))
    pattern = f"From staff: {''.join(parts)}</p>"
    return page.is_file() and bool(re.search(pattern, page.read_text(encoding="utf-8", errors="replace")))


def steps_html(steps: Sequence[Step], first_fault: Step | None) -> str:
    return _render("answer.html", steps=steps, first_fault=first_fault)


def feedback_page(assignment: Assignment, student: Student, marks: Sequence[Mark]) -> str:
    title = f"{assignment.title}: {student.name or student.id}"
    return _render("feedback.html", title=title, assignment=assignment, marks=marks, total=total(marks))


def review_page(assignment: Assignment, marks: Sequence[Mark]) -> str:
    return _render(
        "review.html",
        title=f"{assignment.title}: review queue",
        queue=review_queue(marks, assignment.problems),
        decision_row=lambda group: to_csv([tables.decision_row(group, group[0].assessment.suggested)]).strip(),
        source_lines=_source_lines,
        most_members=MAX_SHOWN_MEMBERS,
    )


def summary_page(assignment: Assignment, marks: Sequence[Mark], changes: Sequence[Change]) -> str:
    problems = {problem: [mark for mark in marks if mark.problem is problem] for problem in assignment.problems}
    errors: dict[str, list[Mark]] = {}
    for mark in marks:
        if mark.group and mark.assessment.outcome is not Outcome.MISSING:
            errors.setdefault(mark.group, []).append(mark)
    return _render(
        "summary.html",
        title=f"{assignment.title}: class summary",
        problems=problems,
        counts={problem: Counter(mark.assessment.outcome for mark in own) for problem, own in problems.items()},
        errors=sorted(errors.values(), key=lambda group: -len(group)),
        students=by_student(marks),
        total=total,
        changes=changes,
        feedback_path=feedback_path,
    )


def _source_lines(text: str) -> list[tuple[int, str]]:
    numbered = [(number, line[:MAX_SHOWN_COLUMNS]) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    return numbered[:MAX_SHOWN_LINES]


def _render(template: str, **values: object) -> str:
    found = environment_for("proofcheck.grading.deliver").get_template(template)
    return found.render(values, OUTCOME_TONES=_TONES, number=show_number)
