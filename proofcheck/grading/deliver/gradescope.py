"""The autograder that Gradescope runs: its zip, and the results.json that it leaves."""

import json
import sys
import zipfile
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from importlib import resources
from pathlib import Path
from typing import Any

from proofcheck.grading.assignment import Assignment
from proofcheck.grading.collect.answers import NOTHING
from proofcheck.grading.collect.students import Student
from proofcheck.grading.deliver.tables import Row
from proofcheck.grading.deliver.wheel import own_wheel, pinned_requirements, zipped
from proofcheck.grading.formats import FORMAT
from proofcheck.grading.records.coverage import Register
from proofcheck.grading.records.decisions import COLUMNS, Decision, read_decisions
from proofcheck.grading.records.marks import Mark
from proofcheck.grading.records.results import Record, record_beside
from proofcheck.grading.sheets import read_rows, show_number, to_csv
from proofcheck.reports.files import kind

MAX_READINGS = 200  # Lines shown for one problem. Gradescope states no limit on output, so it is kept modest.

_NOT_A_GRADE = (
    "This is not a grade. It shows only how your work was read, and says nothing of whether it is right.\n"
    "If a line was misread or not read, rewrite it and submit again. Staff read whatever the checker cannot."
)
_ENTRIES = {"setup.sh", "run_autograder", "python-version", "requirements.txt", "unchecked.json", "assignment.toml"}
_AWAITS = "Awaits staff. It has no score yet, which is not a zero."


def _is_autograder(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            names = {name for name in archive.namelist() if not fnmatch(name, "proofcheck-*.whl")}
    except zipfile.BadZipFile:
        return False
    return names - {"decisions.csv"} == _ENTRIES


AUTOGRADER = kind("an autograder that proofcheck built", _is_autograder)


def decisions_by_email(path: Path, assignment: Assignment) -> tuple[str, list[str]]:
    """The decisions as the autograder needs them, since it is told only addresses, and notes on those left out.

    The grade folder that holds the file says whom a row was made for, and what their addresses are.
    """
    decisions, notes = read_decisions(path, assignment)
    last, grades = record_beside(path), path.parent / "grades.csv"
    sheet = [row for _, row in read_rows(grades)] if last and grades.exists() else []
    cells = [dict(zip(sheet[0], row, strict=False)) for row in sheet[1:]]
    register = Register({Student(row.get("student", ""), email=row.get("email", "")) for row in cells})
    rows: list[Row] = [COLUMNS]
    for decision in sorted(decisions, key=lambda decision: decision.rank):
        for hashes, email in _addressed(decision, register, last):
            # Where no address is known, an answer's text still tells whose it is, but the lack of an answer does not.
            if email or not (decision.students or NOTHING in hashes):
                rows.append((decision.problem, "", decision.score, decision.comment, " ".join(hashes), email, FORMAT))
            else:
                notes.append(f"{path}:{decision.line} is left out for those whose email address is not known")
    return to_csv(rows), list(dict.fromkeys(notes))


def _addressed(decision: Decision, register: Register, last: Record | None) -> Iterator[tuple[list[str], str]]:
    """For each student that the decision was made for, the hashes that it covers and their address, if it is known."""
    for name, email in decision.addressees:
        student = register.find(name)
        yield sorted(decision.hashes), (student and student.email) or email or (name if "@" in name else "")
    for digest in sorted(decision.hashes) if not decision.addressees else ():
        for name in (last and last.made_for_or_holding(decision.problem, digest)) or [""]:
            student = register.find(name)
            yield [digest], student.email if student else ""


def autograder_zip(assignment: Path, decisions: str | None) -> bytes:
    scripts = resources.files("proofcheck.grading.deliver") / "scripts"
    wheel_name, wheel = own_wheel()
    files = {
        # Reading as text undoes the Windows line ends of a checkout there, which Bash cannot run.
        "setup.sh": (scripts / "setup.sh").read_text(encoding="utf-8").encode(),
        "run_autograder": (scripts / "run_autograder.sh").read_text(encoding="utf-8").encode(),
        "python-version": "{}.{}\n".format(*sys.version_info).encode(),
        "requirements.txt": pinned_requirements().encode(),
        "unchecked.json": json.dumps(gradescope_results([])).encode(),
        "assignment.toml": assignment.read_bytes(),
        wheel_name: wheel,
    }
    return zipped(files | ({"decisions.csv": decisions.encode()} if decisions else {}))


def gradescope_results(marks: Sequence[Mark], readings: Sequence[tuple[Sequence[str], bool]] = ()) -> dict[str, Any]:
    """Readings are visible at once. Verdicts stay hidden until grades are published, and with them the total.

    Gradescope has no pending state, so what awaits staff is a test without a score. `readings` has, for each mark,
    the lines of its preview and whether all was read: nothing of an assessment may show at once.
    """
    tests = [*(_reading(mark, *read) for mark, read in zip(marks, readings, strict=True)), *map(_outcome, marks)]
    unchecked = "The checker could not run, which is no fault of yours and is not a grade. Staff will read your work."
    return {
        "score": round(sum(mark.score or 0 for mark in marks), 2),
        "output": _NOT_A_GRADE if marks else unchecked,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests
        or [{"name": "Awaits staff", "status": "failed", "output": _AWAITS, "visibility": "after_published"}],
        "extra_data": {"awaiting_staff": not marks or any(mark.score is None for mark in marks)},
    }


def _reading(mark: Mark, lines: Sequence[str], is_clear: bool) -> dict[str, Any]:
    return {
        "name": f"{mark.problem.id}: how it was read (not a grade)",
        "status": "passed" if is_clear else "failed",
        "output": "\n".join(lines[:MAX_READINGS]),
        "visibility": "visible",
    }


def _outcome(mark: Mark) -> dict[str, Any]:
    explained = mark.decision and (mark.decision.comment or not mark.finding_stands)
    lines = [] if explained else [mark.assessment.reason]
    name = mark.problem.id if mark.decision else f"{mark.problem.id}: {mark.assessment.outcome}"
    test: dict[str, Any] = {"name": name, "visibility": "after_published"}
    if mark.score is None:
        test |= {"name": f"{test['name']}, awaits staff", "status": "failed"}
        lines.append(_AWAITS)
    else:
        test |= {"score": mark.score, "max_score": mark.problem.points}
    if mark.decision:
        lines.append(f"Staff gave {show_number(mark.decision.score)}. {mark.decision.comment}".strip())
    extra = {"outcome": mark.assessment.outcome.value, "submission": mark.answer.hash}
    return test | {"output": "\n".join(lines), "extra_data": extra}
