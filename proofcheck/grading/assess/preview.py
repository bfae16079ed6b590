"""How a student's answers are found and read. It is given only the public problem, and judges nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from proofcheck.grading.assess.assessment import readings_of, unread_lines
from proofcheck.grading.assess.notation.reading import UnreadProblem, read_answer
from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.answers import Answer
from proofcheck.judging.verdicts import Judge
from proofcheck.judging.workers.pool import Failure, run_tasks


@dataclass(frozen=True)
class Preview:
    lines: tuple[str, ...]
    is_clear: bool
    """Whether the answer was found and each of its formulas was read."""


def previews(tasks: Sequence[tuple[Problem, Answer]], jobs: int | None = None) -> list[Preview]:
    return [
        Preview((f"NOT READ: {result.reason}",), False) if isinstance(result, Failure) else result
        for result in run_tasks(_preview, tasks, jobs=jobs)
    ]


def _preview(task: tuple[Problem, Answer], _: Judge) -> Preview:
    problem, answer = task
    if answer.text is None and not answer.fault:
        return Preview(("NOT FOUND: name a file for it, or put its number in a heading.",), False)
    if answer.fault:
        return Preview((f"NOT FOUND for sure: {answer.fault}. Staff would look for it.",), False)
    found = f"Found in {answer.place}."
    if problem.task == "by_hand":
        return Preview((found, "Staff mark it by hand."), True)
    try:
        document = read_answer(problem, answer)
    except UnreadProblem:
        return Preview((found, "The checker cannot read this problem, so staff mark it by hand."), True)
    readings = tuple(readings_of(document))
    return Preview(
        (found, *(readings or ["No formula was read in it."])), bool(readings) and not any(unread_lines(document))
    )
