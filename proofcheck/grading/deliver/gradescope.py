"""The autograder that Gradescope runs: its zip, and the results.json that it leaves."""

import json
import sys
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from proofcheck.grading.deliver.wheel import own_wheel, pinned_requirements, zipped
from proofcheck.grading.records.marks import Mark
from proofcheck.grading.sheets import show_number

MAX_READINGS = 200  # Lines shown for one problem. Gradescope states no limit on output, so it is kept modest.

_NOT_A_GRADE = (
    "This is not a grade. It shows only how your work was read, and says nothing of whether it is right.\n"
    "If a line was misread or not read, rewrite it and submit again. Staff read whatever the checker cannot."
)
_AWAITS = "Awaits staff. It has no score yet, which is not a zero."


def autograder_zip(assignment: Path, decisions: Path | None) -> bytes:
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
    return zipped(files | ({"decisions.csv": decisions.read_bytes()} if decisions else {}))


def gradescope_results(marks: Sequence[Mark]) -> dict[str, Any]:
    """Readings are visible at once. Verdicts stay hidden until grades are published, and with them the total.

    Gradescope has no pending state, so what awaits staff is a test without a score.
    """
    tests = [*map(_reading, marks), *map(_outcome, marks)]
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


def _reading(mark: Mark) -> dict[str, Any]:
    readings = mark.assessment.readings
    shown = [f"Read from {mark.answer.file}:", *readings[:MAX_READINGS]] if readings else [mark.assessment.reason]
    return {
        "name": f"{mark.problem.id}: how it was read (not a grade)",
        "status": "passed" if mark.assessment.all_read else "failed",
        "output": "\n".join(shown),
        "visibility": "visible",
    }


def _outcome(mark: Mark) -> dict[str, Any]:
    lines = [mark.assessment.reason]
    test: dict[str, Any] = {"name": f"{mark.problem.id}: {mark.assessment.outcome}", "visibility": "after_published"}
    if mark.score is None:
        test |= {"name": f"{test['name']}, awaits staff", "status": "failed"}
        lines.append(_AWAITS)
    else:
        test |= {"score": mark.score, "max_score": mark.problem.points}
    if mark.decision:
        lines.append(f"Staff gave {show_number(mark.decision.score)}. {mark.decision.comment}".strip())
    extra = {"outcome": mark.assessment.outcome.value, "submission": mark.answer.hash}
    return test | {"output": "\n".join(lines), "extra_data": extra}
