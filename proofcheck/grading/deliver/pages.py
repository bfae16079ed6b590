"""The pages: feedback for each student and, for staff, the review queue and the class summary."""

import hashlib
import html
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment
from markupsafe import Markup, escape

from proofcheck.grading.assignment import Assignment, Problem
from proofcheck.grading.collect.students import Student
from proofcheck.grading.deliver import tables
from proofcheck.grading.outcomes import Outcome
from proofcheck.grading.records.marks import Mark, by_student, review_queue, total
from proofcheck.grading.records.results import Change
from proofcheck.grading.sheets import show_number, to_csv
from proofcheck.judging.verdicts import Step
from proofcheck.reports.document import Written
from proofcheck.reports.evidence import ALARMS, SETTLED, pieces
from proofcheck.reports.files import is_page, shared_end
from proofcheck.reports.html import anchors, document, environment_for

STAFF_PAGES = {"review.html": b": review queue</title>", "summary.html": b": class summary</title>"}
"""Each with the mark by which it is known."""
_FEEDBACK_MARKS = (b'<section id="scores"', b'<p class="scroll">To show: ')
"""The second is that of a page from release 0.1.0."""
_QUOTED_LINE = Markup('<p class="card"><span class="badge warn">◀ line {}</span> <code>{}</code></p>')
"""For a blamed line that holds no step to mark."""


def feedback_path(student: Student) -> str:
    """An id that is not a safe file name on every system gets its hash added, so that no two share a file."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_.@-]{0,80}", student.id):
        return f"feedback/{student.id}.html"
    safe = re.sub(r"[^\w-]+", "_", student.id)[:40]
    return f"feedback/{safe}-{hashlib.sha256(student.id.encode()).hexdigest()[:8]}.html"


def is_page_called(name: str, path: Path) -> bool:
    """Whether the file is the page that has this name in a grade folder."""
    staff = [page for page, mark in STAFF_PAGES.items() if is_page(path, mark)]
    if name in STAFF_PAGES or staff:
        return staff == [name]
    return any(is_page(path, mark) for mark in _FEEDBACK_MARKS)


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


def steps_html(text: Written, steps: Sequence[Step], problem: Problem, blamed_line: int | None) -> str:
    """The answer as it was written, with its verdicts and nothing that would give a solution away."""
    files = {path for maths in text.page.formulas if (path := text.sources.place(maths.text.extent[0]).path)}

    def as_read_now(step: Step) -> Step:
        """Each reading unpacks the included files into a folder of its own, so only the ends of their paths agree."""
        end = Path(step.path or "").parts
        path = max(sorted(files), key=lambda file: shared_end(Path(file).parts, end), default=None)
        return replace(step, path=path if end else None, follows_from_path=None)

    steps = [*map(as_read_now, steps)]
    on_line = [step for step in steps if step.line == blamed_line]
    gravest = [step for step in on_line if step.verdict in ALARMS] or [s for s in on_line if s.verdict not in SETTLED]
    blamed = {id(step) for step in gravest[:1] or on_line[-1:]}
    typed = (
        text.page.content.split("\n")[blamed_line - 1 : blamed_line] if blamed_line and not (blamed or files) else []
    )
    quoted = Markup().join(_QUOTED_LINE.format(blamed_line, line) for line in typed)
    names = anchors(steps, f"{_anchor(problem)}-")
    return str(document(text, steps, names, reveal=False, blamed=blamed, remark=quoted))


def feedback_page(assignment: Assignment, student: Student, marks: Sequence[Mark]) -> str:
    title = f"{assignment.title}: {student.name or student.id}"
    return render("feedback.html", title=title, assignment=assignment, marks=marks, problem_anchor=_anchor)


def review_page(assignment: Assignment, marks: Sequence[Mark]) -> str:
    return render(
        "review.html",
        title=f"{assignment.title}: review queue",
        queue=review_queue(marks, assignment.problems),
        decision_row=lambda group: to_csv([tables.decision_row(group, group[0].assessment.suggested)]).strip(),
        address=_address,
    )


def summary_page(assignment: Assignment, marks: Sequence[Mark], changes: Sequence[Change]) -> str:
    return render(
        "summary.html",
        title=f"{assignment.title}: class summary",
        problems={problem: [mark for mark in marks if mark.problem is problem] for problem in assignment.problems},
        errors=_errors(marks),
        students=by_student(marks),
        changes=changes,
        address=_address,
    )


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def _errors(marks: Sequence[Mark]) -> dict[str, list[list[Mark]]]:
    """Each kind of error, with its groups of like answers, the commonest first. Staff's full marks clear an answer."""
    kinds: dict[str, dict[object, list[Mark]]] = {}
    for mark in marks:
        found = mark.assessment
        if found.outcome in (Outcome.FLAWED, Outcome.INCOMPLETE) and mark.score != mark.problem.points:
            groups = kinds.setdefault(found.error or found.outcome, {})
            groups.setdefault(mark.group or (mark.problem.id, mark.student.id), []).append(mark)
    commonest = sorted(kinds.items(), key=lambda kind: -sum(map(len, kind[1].values())))
    return {error: sorted(groups.values(), key=lambda group: -len(group)) for error, groups in commonest}


def _anchor(problem: Problem) -> str:
    return "problem-" + problem.id.replace(" ", "~")


def _address(mark: Mark) -> str:
    return f"{quote(feedback_path(mark.student))}#{quote(_anchor(mark.problem))}"


@cache
def _environment() -> Environment:
    environment = environment_for("proofcheck.grading.deliver", "proofcheck.grading.review")
    environment.filters.update(number=show_number, total=total)
    return environment
