"""Whom a decision covers: the students it was made for, for as long as their work is the work it was made for.

A row names its students. One that names none was made for those who had its answers in the run before it was first
read, and the record of each run carries that list forward.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from proofcheck.grading.collect.answers import NOTHING, Answer
from proofcheck.grading.collect.students import Student
from proofcheck.grading.records.decisions import BETWEEN_STUDENTS, Decision
from proofcheck.grading.records.results import Formerly, MadeFor, Record
from proofcheck.grading.sheets import same_id


class Register:
    """A class, to be looked up by what staff wrote in a decision."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._found: dict[tuple[str, str], set[Student]] = {}
        for student in students:
            keys = [("id", student.id), ("loose", same_id(student.id)), ("email", student.email.casefold())]
            for key in (*keys, *(("alias", same_id(alias)) for alias in student.aliases)):
                self._found.setdefault(key, set()).add(student)

    def find(self, name: str) -> Student | None:
        """The one student that it means. An id as written comes before one that a spreadsheet may have altered."""
        keys = (("id", name), ("loose", same_id(name)), ("alias", same_id(name)), ("email", name.casefold()))
        found = next((self._found[key] for key in keys if name and key in self._found), set())
        return next(iter(found)) if len(found) == 1 else None

    def named(self, decision: Decision) -> Iterator[tuple[str, Student | None]]:
        """Each name in the row, and the student that it means."""
        if len(decision.students) > 1 and (whole := self.find(BETWEEN_STUDENTS.join(decision.students))):
            yield whole.id, whole
            return
        for name, email in decision.addressees:
            # Staff may retype the id and leave the address, so it counts only with work that is that student's own,
            # or where a spreadsheet rounded a long id to 1.2E+11.
            trusted = not name or "E+" in name or NOTHING not in decision.hashes
            yield name or email, self.find(name) or (self.find(email) if trusted else None)


class Coverage:
    """The decision that holds for each answer of a class, and notes on the rows that do less than they seem to."""

    def __init__(
        self,
        path: Path,
        decisions: Sequence[Decision],
        answers: Mapping[tuple[Student, str], Answer],
        last: Record | None,
        formerly: Formerly,
    ) -> None:
        self.decided: dict[tuple[Student, str], Decision] = {}
        self.made_for: MadeFor = dict(last.made_for) if last else {}
        self._register, self._last = Register(student for student, _ in answers), last
        self._holders: dict[tuple[str, str], list[Student]] = {}
        for (student, problem), answer in answers.items():
            for digest in {answer.hash, formerly.get((student.id, problem), answer.hash)}:
                self._holders.setdefault((problem, digest), []).append(student)
        covered = {decision.line: self._covered(decision) for decision in decisions}
        pairs = [((student, each.problem), each) for each in decisions for student in covered[each.line]]
        # A decision on the answer as it is found now comes before one under its former hash.
        self.decided |= sorted(pairs, key=lambda pair: (answers[pair[0]].hash in pair[1].hashes, pair[1].rank))
        self.new = list({one.line: one for key, one in self.decided.items() if self._was_open(*key)}.values())
        """The decisions that settle an answer which the last run left open."""
        self.notes = [
            f"{path}:{decision.line} {note}"
            for decision in decisions
            for note in self._notes(decision, covered[decision.line])
        ]
        self.notes += [
            f"{path}:{decision.line} was made when {student.id} seemed to have no answer to {problem}. Its score is "
            f"kept, but look at {answer.file}, and confirm or change it with the row from grades.csv"
            for (student, problem), decision in self.decided.items()
            if formerly.get((student.id, problem)) == NOTHING
            and (answer := answers[student, problem]).hash not in decision.hashes
        ]

    def _was_open(self, student: Student, problem: str) -> bool:
        before = self._last.result(student, problem) if self._last else None
        return before is not None and not before["decided"]

    def _holding(self, problem: str, hashes: Iterable[str]) -> set[Student]:
        return {student for digest in hashes for student in self._holders.get((problem, digest), ())}

    def _covered(self, decision: Decision) -> set[Student]:
        if decision.addressees:
            named = {student for _, student in self._register.named(decision) if student}
            return named & self._holding(decision.problem, decision.hashes)
        return {
            student
            for digest in sorted(decision.hashes)
            for student in self._holding(decision.problem, [digest]).intersection(
                map(self._register.find, self._made_for(decision, digest))
            )
        }

    def _made_for(self, decision: Decision, digest: str) -> Sequence[str]:
        key = (decision.problem, digest)
        if key not in self.made_for:
            ids = self._last.made_for_or_holding(*key) if self._last else []
            # No run here has seen the work, so the row was made in another folder.
            if not ids and (self._last is None or digest != NOTHING):
                ids = [student.id for student in self._holders.get(key, ())]
                pasted = {self._register.find(name) for name in decision.pasted.get("students", "").split(", ")}
                ids = [student.id for student in self._holders.get(key, ()) if student in pasted] or ids
            if ids or digest == NOTHING:
                self.made_for[key] = ids
        return self.made_for.get(key, ())

    def _notes(self, decision: Decision, covered: set[Student]) -> Iterator[str]:
        strangers = [repr(name) for name, student in self._register.named(decision) if student is None]
        if strangers:
            verb = "was applied in part" if covered else "was not applied"
            yield f"{verb}: {', '.join(strangers)} is no one student of this class"
        elif not covered:
            yield f"was not applied: no answer to {decision.problem} matches it any more"
        if not decision.addressees and covered and self._last is None:
            ids = ", ".join(student.id for student in sorted(covered))
            yield f"names nobody, and no earlier run shows whom it was made for: it was applied to {ids}"
        if not decision.addressees:
            holders = sorted(self._holding(decision.problem, decision.hashes))
            if later := [student.id for student in holders if (student, decision.problem) not in self.decided]:
                yield f"was not made for {', '.join(later)}, who came later: they need a row that names them"
