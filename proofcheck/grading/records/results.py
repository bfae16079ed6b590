"""results.json: the record of a run, against which the next run shows what changed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from proofcheck.errors import UserError
from proofcheck.grading.formats import FORMAT, check_format
from proofcheck.grading.records.marks import Mark
from proofcheck.grading.sheets import show_number

Result: TypeAlias = dict[str, Any]
_COMPARED = ("student", "problem", "outcome", "score", "suggested", "submission")


@dataclass(frozen=True)
class Change:
    student: str
    problem: str
    before: str
    after: str
    cause: str


def result_of(mark: Mark) -> Result:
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


def results_json(marks: Sequence[Mark]) -> dict[str, Any]:
    return {"schema": FORMAT, "results": [result_of(mark) for mark in marks]}


def read_results(path: Path) -> list[Result]:
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        check_format(stored["schema"], str(path))
        return [{key: result[key] for key in (*_COMPARED, "decided")} for result in stored["results"]]
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{path} is not a record of grades; move it away, or choose another --out") from None


def changes(before: Sequence[Result], marks: Sequence[Mark]) -> list[Change]:
    old, new = (
        {(result["student"], result["problem"]): result for result in results}
        for results in (before, map(result_of, marks))
    )
    return [
        Change(*key, _state(old.get(key)), _state(new.get(key)), _cause(old.get(key), new.get(key)))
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


def _cause(old: Result | None, new: Result | None) -> str:
    if old is None or new is None:
        return "new in this run" if old is None else "not in this run"
    if old["submission"] != new["submission"]:
        lapsed = old["decided"] and not new["decided"]
        return "the submission changed, so its decision lapsed" if lapsed else "the submission changed"
    if old["score"] != new["score"] and (old["decided"] or new["decided"]):
        return "staff decision" if new["decided"] else "the decision was removed"
    return "judged afresh"
