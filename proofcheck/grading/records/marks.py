"""The marks of a class: the machine's assessments with staff's decisions laid over them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.answers import Answer
from proofcheck.grading.collect.students import Student
from proofcheck.grading.outcomes import Assessment, Outcome
from proofcheck.grading.records.decisions import Decision


@dataclass(frozen=True)
class Mark:
    student: Student
    problem: Problem
    answer: Answer
    assessment: Assessment
    decision: Decision | None

    @property
    def score(self) -> float | None:
        """None while it awaits staff: the machine awards marks alone, and never deducts alone."""
        if self.decision:
            return self.decision.score
        return self.problem.points if self.assessment.outcome is Outcome.COMPLETE else None

    @property
    def finding_stands(self) -> bool:
        """Whether the machine's account of the answer still fits the score and the comment that staff gave."""
        if self.decision is None:
            return True
        found, score = self.assessment, self.decision.score
        if found.outcome is Outcome.COMPLETE:
            return score == self.problem.points
        if found.outcome is Outcome.REVIEW or score == self.problem.points:
            return False
        return score == found.suggested or not (self.decision.comment or found.outcome is Outcome.MISSING)

    @property
    def group(self) -> str | None:
        """A name shared by the answers that went wrong in the same way."""
        if not self.assessment.likeness:
            return None
        key = repr((self.assessment.outcome.value, self.assessment.likeness, self.assessment.suggested))
        return f"{self.problem.id}-g{hashlib.sha256(key.encode()).hexdigest()[:8]}"


def by_student(marks: Sequence[Mark]) -> dict[Student, list[Mark]]:
    own: dict[Student, list[Mark]] = {}
    for mark in marks:
        own.setdefault(mark.student, []).append(mark)
    return own


def total(marks: Sequence[Mark]) -> float | None:
    """None until every one of them has a score."""
    scores = [mark.score for mark in marks if mark.score is not None]
    return round(sum(scores), 2) if len(scores) == len(marks) else None


def review_queue(marks: Sequence[Mark], problems: Sequence[Problem]) -> list[list[Mark]]:
    """What awaits staff, one list a decision: by problem, and the largest group first."""
    groups: dict[object, list[Mark]] = {}
    for mark in marks:
        if mark.score is None:
            groups.setdefault(mark.group or (mark.problem.id, mark.student.id), []).append(mark)
    return sorted(groups.values(), key=lambda group: (problems.index(group[0].problem), -len(group)))
