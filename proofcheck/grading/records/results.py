"""results.json: the record of a run, against which the next run shows what changed."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from proofcheck.errors import UserError
from proofcheck.grading.collect.students import Student
from proofcheck.grading.formats import FORMAT, check_format
from proofcheck.grading.records.marks import Mark
from proofcheck.grading.sheets import show_number

RESULTS = "results.json"

Result: TypeAlias = dict[str, Any]
MadeFor: TypeAlias = dict[tuple[str, str], list[str]]
"""For a problem and a hash, the ids of the students whom a decision covers if it names nobody."""
Formerly: TypeAlias = dict[tuple[str, str], str]
"""For a student's id and a problem, the hash that release 0.1.0 gave to the same work, where that is another."""
_COMPARED = ("student", "problem", "outcome", "score", "suggested", "submission")


@dataclass(frozen=True)
class Change:
    student: str
    problem: str
    before: str
    after: str
    cause: str


@dataclass(frozen=True)
class Record:
    results: Sequence[Result]
    made_for: MadeFor
    formerly: Formerly | None
    """None in a record of that release."""

    @cached_property
    def by_answer(self) -> dict[tuple[str, str], Result]:
        return {(result["student"], result["problem"]): result for result in self.results}

    def result(self, student: Student, problem: str) -> Result | None:
        keys = ((known_as, problem) for known_as in (student.id, *student.aliases))
        return next((self.by_answer[key] for key in keys if key in self.by_answer), None)

    def made_for_or_holding(self, problem: str, digest: str) -> list[str]:
        """Whom a decision on this answer is for, if it names nobody."""
        holders = (one["student"] for one in self.results if (one["problem"], one["submission"]) == (problem, digest))
        return self.made_for.get((problem, digest), list(holders))

    def to_json(self) -> dict[str, Any]:
        made_for = [
            {"problem": problem, "submission": digest, "students": students}
            for (problem, digest), students in sorted(self.made_for.items())
        ]
        formerly = [
            {"student": student, "problem": problem, "submission": digest}
            for (student, problem), digest in sorted((self.formerly or {}).items())
        ]
        return {"schema": FORMAT, "results": self.results, "made_for": made_for, "formerly": formerly}


def _result(mark: Mark) -> Result:
    return {
        "student": mark.student.id,
        "problem": mark.problem.id,
        "outcome": mark.assessment.outcome.value,
        "score": mark.score,
        "suggested": mark.assessment.suggested,
        "first_false_line": mark.assessment.first_false_line,
        "reason": mark.assessment.reason,
        "decided": mark.decision is not None,
        "group": mark.group,
        "submission": mark.answer.hash,
        "file": mark.answer.file,
        "name": mark.student.name,
    }


def record_of(marks: Sequence[Mark], made_for: MadeFor, formerly: Formerly) -> Record:
    return Record([_result(mark) for mark in marks], made_for, formerly)


def holds_text(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def last_record(folder: Path) -> Record | None:
    path = folder / RESULTS
    return read_record(path) if holds_text(path) else None


def record_beside(decisions: Path) -> Record | None:
    """A decisions file need not be in a grade folder, so a results.json beside it may be anyone's."""
    with suppress(UserError):
        return last_record(decisions.parent)
    return None


def read_record(path: Path) -> Record:
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        check_format(stored["schema"], str(path))
        return Record(
            [result | {key: result[key] for key in (*_COMPARED, "decided", "name")} for result in stored["results"]],
            {(each["problem"], each["submission"]): each["students"] for each in stored.get("made_for", ())},
            {(each["student"], each["problem"]): each["submission"] for each in stored["formerly"]}
            if "formerly" in stored
            else None,
        )
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{path} is not a record of grades; move it away, or choose another --out") from None


def changes(before: Record, after: Record) -> list[Change]:
    old, new, formerly = before.by_answer, after.by_answer, after.formerly or {}
    return [
        Change(*key, _state(old.get(key)), _state(new.get(key)), _cause(old.get(key), new.get(key), formerly.get(key)))
        for key in new | old
        if key not in old or key not in new or any(old[key][field] != new[key][field] for field in _COMPARED)
    ]


def _state(result: Result | None) -> str:
    if result is None:
        return "absent"
    if result["score"] is not None:
        return f"{result['outcome']}, scored {show_number(result['score'])}"
    suggestion = "" if result["suggested"] is None else f", suggested {show_number(result['suggested'])}"
    return f"{result['outcome']}{suggestion}"


def _cause(old: Result | None, new: Result | None, former: str | None) -> str:
    if old is None or new is None:
        return "new in this run" if old is None else "not in this run"
    if old["submission"] != new["submission"] and old["submission"] != former:
        lapsed = old["decided"] and not new["decided"]
        return "the submission changed, so its decision lapsed" if lapsed else "the submission changed"
    if old["score"] != new["score"] and (old["decided"] or new["decided"]):
        return "staff decision" if new["decided"] else "the decision was removed"
    return "judged afresh"
