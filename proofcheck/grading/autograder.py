"""What `run_autograder` starts: `python -m proofcheck.grading.autograder /autograder`."""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from proofcheck.errors import describe
from proofcheck.grading.assess.preview import previews
from proofcheck.grading.assignment import read_assignment
from proofcheck.grading.classroom import Classroom
from proofcheck.grading.collect.platforms import opened
from proofcheck.grading.collect.students import Student
from proofcheck.grading.collect.uploads import read_uploads
from proofcheck.grading.deliver.gradescope import gradescope_results
from proofcheck.grading.records.cache import Cache
from proofcheck.grading.records.coverage import Coverage
from proofcheck.grading.records.decisions import Decision, read_decisions
from proofcheck.grading.records.formerly import former_hashes
from proofcheck.reports.files import Outputs, write_atomically


def run(root: Path) -> None:
    """Results are written again after each problem, so that a run which is cut short keeps what it had."""
    assignment = read_assignment(root / "source/assignment.toml")
    decided = root / "source/decisions.csv"
    decisions, _ = read_decisions(decided, assignment) if decided.exists() else ([], [])
    files = [file for upload in read_uploads(root / "submission", jobs=1) for file in opened(upload)]
    first, *others = team = _submitters(root)
    with tempfile.TemporaryDirectory() as folder:
        classroom = Classroom(assignment, {first: files}, Cache(Path(folder, "cache.jsonl"), Outputs()))
        answers = {(student, problem): answer for student in team for (_, problem), answer in classroom.answers.items()}
        formerly = former_hashes(dict.fromkeys(team, files), assignment.problems, answers, None) if decisions else {}
        each = Coverage(decided, decisions, answers, None, formerly).decided
        # A team gets one score and reads one comment, so staff must have given the same to every member.
        agreed = {
            key: decision
            for key, decision in each.items()
            if all(_given(each.get((other, decision.problem))) == _given(decision) for other in others)
        }

        public = read_assignment(root / "source/assignment.toml", public=True).problems
        shown = previews([(problem, classroom.answers[first, problem.id]) for problem in public], jobs=1)

        def save() -> None:
            results = gradescope_results(classroom.marks(agreed), [(each.lines, each.is_clear) for each in shown])
            write_atomically(root / "results/results.json", json.dumps(results, indent=1))

        save()
        classroom.judge(save, jobs=1)


def _given(decision: Decision | None) -> tuple[float, str] | None:
    return (decision.score, decision.comment) if decision else None


def _submitters(root: Path) -> list[Student]:
    """Only decisions need to know who they are."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        users = json.loads((root / "submission_metadata.json").read_bytes())["users"]
        if emails := [str(user["email"]) for user in users]:
            return [Student(email, email=email) for email in emails]
    return [Student("unknown")]


if __name__ == "__main__":
    try:
        run(Path(sys.argv[1]))
    except Exception as error:
        sys.exit(f"error: {describe(error)}")
