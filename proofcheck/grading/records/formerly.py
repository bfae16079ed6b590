"""Decisions of release 0.1.0 know some answers by another hash. That one is carried on until the work changes."""

from collections.abc import Mapping, Sequence

from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.answers import NOTHING, Answer
from proofcheck.grading.collect.format_1 import first_hashes
from proofcheck.grading.collect.students import Student
from proofcheck.grading.collect.uploads import Upload
from proofcheck.grading.records.results import Formerly, Record


def former_hashes(
    files: Mapping[Student, Sequence[Upload]],
    problems: Sequence[Problem],
    answers: Mapping[tuple[Student, str], Answer],
    last: Record | None,
) -> Formerly:
    formerly: Formerly = {}
    for student, own in files.items():
        before = {each.id: result for each in problems if last and (result := last.result(student, each.id))}
        now = {each.id: answers[student, each.id].hash for each in problems}
        if last and last.formerly is not None:
            known = {
                problem: last.formerly.get((result["student"], problem), now[problem])
                for problem, result in before.items()
                if result["submission"] == now[problem]
            }
        else:
            known = _of_the_same_work(first_hashes(own, problems), now, {k: v["submission"] for k, v in before.items()})
        formerly |= {(student.id, problem): digest for problem, digest in known.items() if digest != now[problem]}
    return formerly


def _of_the_same_work(first: Mapping[str, str], now: Mapping[str, str], recorded: Mapping[str, str]) -> dict[str, str]:
    """The lack of an answer says nothing of the work, so there the record must show the student's other answers too."""
    unchanged = bool(recorded) and all(first[problem] == digest for problem, digest in recorded.items())
    return {
        problem: digest
        for problem, digest in first.items()
        if (unchanged if digest == NOTHING else recorded.get(problem, digest) in (digest, now[problem]))
    }
