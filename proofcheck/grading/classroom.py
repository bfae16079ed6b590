"""Grading a class: each distinct answer is judged once, in a worker of its own, and saved as soon as it is."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from proofcheck.errors import UserError
from proofcheck.grading.assess.assessment import assess
from proofcheck.grading.assess.notation.reading import as_written
from proofcheck.grading.assignment import Assignment, Problem
from proofcheck.grading.collect.answers import Answer, find_answers
from proofcheck.grading.collect.students import Student
from proofcheck.grading.collect.uploads import Upload
from proofcheck.grading.deliver.pages import steps_html
from proofcheck.grading.outcomes import Assessment, Outcome
from proofcheck.grading.records.cache import Cache, cache_key
from proofcheck.grading.records.decisions import Decision
from proofcheck.grading.records.marks import Mark
from proofcheck.judging.verdicts import Judge
from proofcheck.judging.workers.pool import Failure, Workers
from proofcheck.reading.source.files import PICTURE, line_in_print

ANSWER_SECONDS = 20.0  # CPU time outside the engine. An ordinary answer takes a hundredth of this.
_PICTURE = re.compile(rf"{re.escape(PICTURE)}|\\include(?:graphics|pdf)|!\[[^][]*\][(\[]|^[^`\n]*<img\b", re.M)
"""It may be the rest of the answer."""


class Classroom:
    def __init__(self, assignment: Assignment, files: Mapping[Student, Sequence[Upload]], cache: Cache) -> None:
        self._cache = cache
        self._work = [
            (student, problem, answer, cache_key(problem, answer))
            for student, own in files.items()
            for problem, answer in zip(
                assignment.problems, find_answers(own, assignment.problems).values(), strict=True
            )
        ]
        self.answers = {(student, problem.id): answer for student, problem, answer, _ in self._work}
        self._readable = {key: (problem, answer) for _, problem, answer, key in self._work if answer.text is not None}

    def unjudged(self) -> dict[str, tuple[Problem, Answer]]:
        return {key: task for key, task in self._readable.items() if key not in self._cache.entries}

    def judge(self, after_each: Callable[[], None], jobs: int | None = None) -> None:
        tasks = self.unjudged()
        keys = list(tasks)

        def save(index: int, result: Assessment | Failure) -> None:
            self._cache.add(keys[index], _failed(result.reason) if isinstance(result, Failure) else result)
            after_each()

        with Workers(jobs, remember=True) as workers:
            workers.run(_assess_and_typeset, list(tasks.values()), on_done=save, seconds=ANSWER_SECONDS)
        self._cache.keep_only(set(self._readable))

    def marks(self, decided: Mapping[tuple[Student, str], Decision]) -> list[Mark]:
        return [
            Mark(student, problem, answer, self._assessment(answer, key), decided.get((student, problem.id)))
            for student, problem, answer, key in self._work
        ]

    def _assessment(self, answer: Answer, key: str) -> Assessment:
        if answer.text is not None:
            return self._cache.entries.get(key) or _failed("the run ended before its turn")
        if answer.fault:
            return Assessment(outcome=Outcome.REVIEW, reason=f"The answer could not be read: {answer.fault}.")
        return Assessment(outcome=Outcome.MISSING, reason="No answer was found.", suggested=0, likeness="missing")


def _assess_and_typeset(task: tuple[Problem, Answer], judge: Judge) -> Assessment:
    """Staff read an answer that was not judged, such as one that they mark by hand, all the more closely."""
    found = assess(task, judge)
    if found.outcome in (Outcome.FLAWED, Outcome.INCOMPLETE) and _PICTURE.search(task[1].text or ""):
        reason = "The answer holds a picture or handwriting, which is not read."
        found = Assessment(outcome=Outcome.REVIEW, reason=reason, lasting=found.lasting)
    found = _as_printed(found, task[1]) if task[1].places else found
    if not found.steps_html:
        with suppress(UserError):
            return replace(found, steps_html=steps_html(as_written(*task), [], task[0], None))
    return found


def _as_printed(found: Assessment, answer: Answer) -> Assessment:
    """A PDF or a Word file shows no line numbers."""

    def printed(line: re.Match[str]) -> str:
        where = line_in_print(answer.places, int(line[2]))
        return where.capitalize() if line[1] == "L" else where

    reason, basis = (re.sub(r"\b([Ll])ine (\d+)\b", printed, words) for words in (found.reason, found.basis))
    return replace(found, reason=reason, basis=basis)


def _failed(cause: str) -> Assessment:
    return Assessment(outcome=Outcome.REVIEW, reason=f"The answer could not be checked: {cause}.", lasting=False)
