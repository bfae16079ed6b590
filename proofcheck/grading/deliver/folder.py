"""The grade folder: a run replaces or removes only what an earlier run wrote there, and nobody has changed since."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.collect.students import Student
from proofcheck.grading.deliver import pages
from proofcheck.grading.deliver.unrecorded import unrecorded_original
from proofcheck.grading.records.decisions import PASTED, Decision
from proofcheck.grading.records.edits import Edit, Original
from proofcheck.grading.records.results import Record, holds_text
from proofcheck.grading.records.written import Written, read_written, version
from proofcheck.grading.sheets import Rows, parse_rows
from proofcheck.reports.files import Outputs, kind

MAX_LISTED_EDITS = 5  # Enough to show whether it is one cell or a whole column.

SHEETS = ("changes.csv", "review.csv", "totals.csv", "grades.csv")
GRADEBOOK = "gradebook.csv"
WRITTEN = "written.json"
EARLIER = "earlier"

_Stored = TypeVar("_Stored")


class GradeFolder:
    def __init__(
        self,
        root: Path,
        assignment: Assignment,
        written: Written | None,
        last: Record | None,
        decisions: Sequence[Decision],
        outputs: Outputs,
    ) -> None:
        self.notes: list[str] = []
        self._root, self._assignment, self._last = root, assignment, last
        self._decisions, self._outputs = decisions, outputs
        self._kept_pages: list[str] = []
        if written:
            self._files, self._details = written.files, written.details
        else:
            self._details = {}
            self._files = {name: [] for name in self._unrecorded() if (root / name).is_file()}

    def reserve(self, students: Iterable[Student], *, gradebook: bool) -> None:
        for name in (*SHEETS, *[GRADEBOOK] * gradebook):
            self._outputs.reserve(self._root / name, partial(self._check_sheet, name))
        for name in (*pages.STAFF_PAGES, *map(pages.feedback_path, students)):
            self._outputs.reserve(self._root / name, partial(self._check_page, name))

    def check_pasted(self, path: Path, decisions: Sequence[Decision]) -> None:
        """Stop at text that was typed over the cells which come along when a row is pasted into the decisions."""
        if not (decisions and self._details):
            return
        known = Original((), ({column: cell} for column, cells in self._details.items() for cell in cells))
        for decision in decisions:
            for column, cell in decision.pasted.items():
                if not known.has(column, cell):
                    raise UserError(
                        f"{path}:{decision.line}: {cell!r} is in the cell for {column!r}, which is not read; "
                        "move it under 'score' or 'comment', or clear it"
                    )

    def write(self, files: Mapping[str, str]) -> None:
        """Write reserved files, and remove the feedback of students who are no longer in the class."""
        new = {name: [version(name, text)] for name, text in files.items()}
        either = dict(new)
        for name in files:  # All are checked before any is replaced, in case staff saved one while the run went on.
            if holds_text(path := self._root / name):
                self._outputs.check(path)
                either[name] = [*new[name], version(name, _text(path))]
                if not self._files.get(name):
                    (self._keep_sheet if name.endswith(".csv") else self._keep_page)(name, files[name])
        self._record(either)
        for name, text in files.items():
            if either[name] != new[name] * 2:  # One decision changes a few of a class's pages.
                self._outputs.write(self._root / name, text)
        for path in sorted((self._root / "feedback").glob("*.html")):
            if (name := f"feedback/{path.name}") not in files and path.is_file():
                self._remove_page(name)
        self._record(new)
        if self._kept_pages:
            self.notes.append(
                f"the earlier pages are kept in {self._root / EARLIER}, since no record shows whether staff had edited "
                f"them: {', '.join(self._kept_pages[:MAX_LISTED_EDITS])}"
                + ", and more"
                * (len(self._kept_pages) > MAX_LISTED_EDITS)
            )

    def _unrecorded(self) -> Iterator[str]:
        """What a run that kept no record may have left."""
        yield from SHEETS
        if self._last:
            yield GRADEBOOK
            yield from (pages.feedback_path(Student(result["student"])) for result in self._last.results)
            for path in (self._root / "feedback").glob("*.html"):
                if path.is_file() and pages.is_named_for_its_student(path, self._assignment):
                    yield f"feedback/{path.name}"

    def _record(self, files: Mapping[str, list[str]]) -> None:
        self._files |= files
        for name in ("review.csv", "grades.csv"):
            for text in files[name]:
                self._details = _with_details(self._details, parse_rows(text, self._root / name))
        goals = [problem.goal for problem in self._assignment.problems if problem.goal]
        written = Written(self._assignment.title, goals, dict(sorted(self._files.items())), self._details)
        self._outputs.write(self._root / WRITTEN, written.to_json())
        self._outputs.reserve(self._root / WRITTEN, lambda _: None)  # It is this run's own from here on.

    def _check_sheet(self, name: str, path: Path) -> None:
        text = _text(path)
        if text in self._files.get(name, ()):
            return
        rows, original = parse_rows(text, path), None
        if versions := self._files.get(name):
            original = Original.of([found for each in versions if (found := parse_rows(each, path))])
        elif name in self._files:
            original = unrecorded_original(path, rows, self._assignment, self._last, self._decisions)
        if original is None or (rows and not any(original.has_header(row) for _, row in rows)):
            raise UserError(f"{path} is not a sheet that grade wrote, and would be overwritten; move it away")
        if edits := list(original.edits(rows, self._decisions)):
            places = [f"{path}:{edit.line} has {_shown(edit)}" for edit in edits[:MAX_LISTED_EDITS]]
            more = [f"and {len(edits) - len(places)} more rows"] * (len(edits) > len(places))
            raise UserError(
                f"this run would overwrite what was typed: {'; '.join(places + more)}. "
                f"Put scores and comments into the decisions file, or move {name} away"
            )

    def _check_page(self, name: str, path: Path) -> None:
        kind("a page that grade wrote under that name", partial(pages.is_page_called, name))(path)
        if (versions := self._files.get(name)) and version(name, _text(path)) not in versions:
            raise UserError(f"{path} was edited, and this run would overwrite it; move it away")

    def _keep_sheet(self, name: str, replacement: str) -> None:
        """Without a record, not every edit can be told. So the sheet is kept, unless all its text is written again."""
        path = self._root / name
        if any(Original.of([parse_rows(replacement, path)]).edits(parse_rows(_text(path), path))):
            copy = self._copy(name)
            self.notes.append(f"{name} is kept as {copy}, since no record shows whether staff had typed into it")

    def _keep_page(self, name: str, replacement: str = "") -> None:
        if _text(self._root / name) != replacement:
            self._copy(name)
            self._kept_pages.append(name)

    def _copy(self, name: str) -> Path:
        path, copy = self._root / name, self._root / EARLIER / name
        content = path.read_bytes()
        self._outputs.reserve(copy, kind(f"a copy of {path}", lambda found: found.read_bytes() == content))
        self._outputs.write(copy, content)
        return copy

    def _remove_page(self, name: str) -> None:
        path = self._root / name
        if name in self._files:
            try:
                self._outputs.reserve(path, partial(self._check_page, name))
            except UserError:
                self.notes.append(f"{path} is for nobody in this class, but was edited, and so is left in place")
                return
            if not self._files[name]:
                self._keep_page(name)
            self._outputs.remove(path)
            del self._files[name]


def read_reserved(outputs: Outputs, path: Path, read: Callable[[Path], _Stored]) -> _Stored | None:
    """Reserve a file that the run reads and then replaces. Reading it is what shows that it is of the right kind."""
    found: list[_Stored] = []
    outputs.reserve(path, lambda each: found.append(read(each)))
    return found[0] if found else None


def written_for(assignment: Assignment, path: Path) -> Written:
    if not (written := read_written(path)).is_of(assignment):
        raise UserError(f"{path.parent} holds the grades of another assignment, {written.title}; choose another --out")
    return written


def _with_details(details: Mapping[str, list[str]], rows: Rows) -> dict[str, list[str]]:
    merged = {column: set(cells) for column, cells in details.items()}
    for _, row in rows[1:]:
        for name, cell in zip(rows[0][1], row, strict=False):
            if cell and name in PASTED:
                merged.setdefault(PASTED[name], set()).add(cell)
    return {column: sorted(cells) for column, cells in merged.items()}


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def _shown(edit: Edit) -> str:
    text = re.sub(r"(?s)(?<=^.{60}).+", "...", edit.text)
    return f"{text!r} under {edit.column!r}" if edit.column else repr(text)
