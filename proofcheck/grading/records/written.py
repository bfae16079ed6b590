"""written.json: what each sheet and page of a grade folder held when it was written, so that an edit shows."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.formats import FORMAT, check_format


@dataclass(frozen=True)
class Written:
    title: str
    goals: list[str]
    files: dict[str, list[str]]
    """For each file, its `version`. While a run writes there are two, so that one which is cut short shows no edit.

    There is none for a file of ours that was written before this record was kept.
    """
    details: dict[str, list[str]]
    """By column, all that any run wrote in the cells which come along when a row is pasted into the decisions."""

    def is_of(self, assignment: Assignment) -> bool:
        """Staff may correct the title or some goals, but another assignment shares neither."""
        return self.title == assignment.title or any(problem.goal in self.goals for problem in assignment.problems)

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT} | asdict(self), indent=1) + "\n"


def read_written(path: Path) -> Written:
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        check_format(stored["format"], str(path))
        return Written(stored["title"], stored["goals"], dict(stored["files"]), dict(stored["details"]))
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{path} is not a record of what was written; move it away, or choose another --out") from None


def version(name: str, text: str) -> str:
    """A sheet's whole text, since an edit is looked for cell by cell, or a page's digest."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")  # As it will be read back.
    return text if name.endswith(".csv") else hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
