"""A class while it is being marked. The decisions file is the only state, so other markers and editors are seen."""

import hashlib
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Problem
from proofcheck.grading.deliver import tables
from proofcheck.grading.publish import decisions_in
from proofcheck.grading.records.coverage import Coverage
from proofcheck.grading.records.decisions import COLUMNS, parse_decisions
from proofcheck.grading.records.marks import Mark, review_queue
from proofcheck.grading.records.results import last_record
from proofcheck.grading.records.stored_class import CLASS, StoredClass, read_class
from proofcheck.grading.review import decisions_file
from proofcheck.grading.sheets import parse_rows, read_number, sheet_text, show_number
from proofcheck.reports.files import write_atomically

LOCK_SECONDS = 10
"""Another marker holds the decisions file for a few hundredths of a second."""
MAX_COMMENT_CHARACTERS = 10_000


class Conflict(UserError):
    """The answer or its score has changed since the marker's page was drawn."""


class Comment(NamedTuple):
    text: str
    deduction: float


class Saved(NamedTuple):
    """What this marker added to the decisions file in one go."""

    number: int
    problem: str
    student: str
    words: str
    rows: str


@dataclass(frozen=True)
class State:
    stored: StoredClass
    text: str
    """Of the decisions file."""
    marks: Sequence[Mark]

    @cached_property
    def queue(self) -> list[list[Mark]]:
        return review_queue(self.marks, self.stored.assignment.problems)

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], Mark]:
        return {(mark.problem.id, mark.student.id): mark for mark in self.marks}

    def mark(self, problem: str, student: str) -> Mark | None:
        return self._by_name.get((problem, student))

    def group(self, mark: Mark) -> list[Mark]:
        """The open answers that one decision would settle together with this one."""
        return next((group for group in self.queue if any(each is mark for each in group)), [mark])

    def comments(self, problem: Problem) -> list[Comment]:
        """Those given for this problem, oldest first, so that each keeps its key."""
        given = (mark.decision for mark in self.marks if mark.problem is problem and mark.decision)
        found = sorted((each.line, each.comment, each.score) for each in given if each.comment)
        return list(dict.fromkeys(Comment(text, round(problem.points - score, 2)) for _, text, score in found))


def version_of(mark: Mark) -> str:
    """It changes when the work or its decision does."""
    decided = mark.decision and (mark.decision.score, mark.decision.comment)
    return hashlib.sha256(repr((mark.answer.hash, mark.problem.points, decided)).encode()).hexdigest()[:12]


class Marking:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.saved: list[Saved] = []
        """What may be undone, the latest last."""
        self._count = 0
        self._lock = threading.RLock()
        self._load()
        self._state: State | None = None

    @property
    def decisions(self) -> Path:
        return self.out / self._stored.decisions

    def state(self) -> State:
        with self._lock:
            if self._stamp != _stamp(self.out / CLASS):
                self._load()
            if not self.decisions.exists():
                decisions_in(self.decisions, self._stored.assignment, last_record(self.out))
            text = sheet_text(self.decisions) if self.decisions.exists() else ""
            if self._state is None or self._state.text != text or self._state.stored is not self._stored:
                self._state = self._with(text)
            return self._state

    def decide(self, problem: str, seen: Mapping[str, str], score: str, comment: str) -> None:
        """`seen` has, for each student that it is for, the `version_of` their answer on the marker's page."""
        comment = "\n".join(comment.strip().splitlines())
        with self._changing() as state:
            marks = self._unchanged(state, problem, seen)
            points = _score(score, marks[0].problem)
            if read_number(comment) is not None:
                raise UserError("a comment cannot be a bare number; add a word to it")
            if len(comment) > MAX_COMMENT_CHARACTERS:
                raise UserError(f"the comment is over the limit of {MAX_COMMENT_CHARACTERS:,} characters")
            # A row for one student outranks a group's, so only such a row is sure to replace an earlier decision.
            groups = [[mark] for mark in marks] if any(mark.decision for mark in marks) else [marks]
            rows = [dict(zip(COLUMNS, tables.decision_row(group, points), strict=True)) for group in groups]
            text, added = decisions_file.with_rows(state.text, self.decisions, [r | {"comment": comment} for r in rows])
            after = self._with(text)
            for student in seen:
                mark = after.mark(problem, student)
                if not (mark and mark.decision and (mark.decision.score, mark.decision.comment) == (points, comment)):
                    raise UserError(f"{self.decisions} would not give that score to {student}; edit the file by hand")
            self._write(after)
            self._count += 1
            whom = marks[0].student.id if len(marks) == 1 else f"{len(marks)} students"
            words = f"{show_number(points)} of {show_number(marks[0].problem.points)} for {whom} on {problem}"
            self.saved.append(Saved(self._count, problem, marks[0].student.id, words, added))

    def undo(self, number: int) -> Saved:
        with self._changing() as state:
            saved = next((each for each in self.saved if each.number == number), None)
            if saved is None:
                raise Conflict("that decision was undone already")
            self.saved.remove(saved)
            self._write(self._with(decisions_file.without_rows(state.text, saved.rows)))
            return saved

    def withdraw(self, problem: str, student: str, seen: str) -> None:
        """Take out the row that decides this answer, whoever wrote it, and for all whom it covers."""
        with self._changing() as state:
            (mark,) = self._unchanged(state, problem, {student: seen})
            if mark.decision:
                row = decisions_file.row_ending_on(state.text, self.decisions, mark.decision.line)
                self._write(self._with(decisions_file.without_rows(state.text, row)))
                self.saved = [each for each in self.saved if row not in each.rows]

    def _load(self) -> None:
        self._stamp, self._stored = _stamp(self.out / CLASS), read_class(self.out)

    @contextmanager
    def _changing(self) -> Iterator[State]:
        path = self.decisions.resolve()
        try:
            with self._lock, FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_SECONDS):
                yield self.state()
        except Timeout:
            raise UserError(f"another marker has been writing {self.decisions} for too long; try again") from None

    def _unchanged(self, state: State, problem: str, seen: Mapping[str, str]) -> list[Mark]:
        if not seen:
            raise UserError("no student is ticked")
        marks = []
        for student, version in seen.items():
            mark = state.mark(problem, student)
            if mark is None:
                raise Conflict(f"the class was graded again, and has no answer of {student} to {problem}")
            if version_of(mark) != version:
                now = f"was given {show_number(mark.decision.score)}" if mark.decision else "was changed"
                raise Conflict(f"the answer of {student} {now} elsewhere after this page was opened")
            marks.append(mark)
        return marks

    def _with(self, text: str) -> State:
        stored, path = self._stored, self.decisions
        decisions, _ = parse_decisions(parse_rows(text, path), path, stored.assignment)
        last = last_record(self.out)
        coverage = Coverage(path, decisions, stored.answers(), last, (last and last.formerly) or {})
        return State(stored, text, stored.marks(coverage.decided))

    def _write(self, state: State) -> None:
        write_atomically(self.decisions, state.text, durable=True)
        self._state = state


def _score(typed: str, problem: Problem) -> float:
    score = read_number(typed.strip())
    if score is None or not 0 <= score <= problem.points:
        raise UserError(f"the score must be a number from 0 to {show_number(problem.points)}")
    return round(score, 2)


def _stamp(path: Path) -> tuple[int, int] | None:
    found = path.stat() if path.is_file() else None
    return (found.st_mtime_ns, found.st_size) if found else None
