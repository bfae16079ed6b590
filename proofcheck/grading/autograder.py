"""What `run_autograder` starts: `python -m proofcheck.grading.autograder /autograder`."""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from proofcheck.errors import describe
from proofcheck.grading.assignment import read_assignment
from proofcheck.grading.classroom import Classroom
from proofcheck.grading.collect.platforms import Student, opened
from proofcheck.grading.collect.uploads import read_uploads
from proofcheck.grading.deliver.gradescope import gradescope_results
from proofcheck.grading.records.cache import Cache
from proofcheck.grading.records.decisions import read_decisions
from proofcheck.reports.files import write_atomically


def run(root: Path) -> None:
    """Results are written again after each problem, so that a run which is cut short keeps what it had."""
    assignment = read_assignment(root / "source/assignment.toml")
    decided = root / "source/decisions.csv"
    decisions = read_decisions(decided, assignment) if decided.exists() else []
    files = [file for upload in read_uploads(root / "submission") for file in opened(upload)]
    with tempfile.TemporaryDirectory() as folder:
        classroom = Classroom(assignment, {_submitter(root): files}, Cache(Path(folder, "cache.jsonl")))

        def save() -> None:
            results = gradescope_results(classroom.marks(decisions))
            write_atomically(root / "results/results.json", json.dumps(results, indent=1))

        save()
        classroom.judge(save, jobs=1)


def _submitter(root: Path) -> Student:
    """Only a decision for one student needs to know who this is."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        email = str(json.loads((root / "submission_metadata.json").read_bytes())["users"][0]["email"])
        return Student(email, email=email)
    return Student("")


if __name__ == "__main__":
    try:
        run(Path(sys.argv[1]))
    except Exception as error:
        sys.exit(f"error: {describe(error)}")
