"""What is worse than in an earlier `--json` output. Steps are told by their text, so lines may move freely."""

import difflib
import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeAlias

from proofcheck.errors import UserError
from proofcheck.judging.verdicts import FileReport, Step, Verdict
from proofcheck.reports.evidence import ALARMS, FAULTS
from proofcheck.reports.files import shared_end
from proofcheck.reports.json import SCHEMA

LIKENESS = 0.6
"""A step whose text is this like that of one which has gone is taken for an edit of it."""

_Name: TypeAlias = tuple[str, ...]


class _Entry(NamedTuple):
    source: str
    reading: str | None
    verdict: Verdict


class Regression(NamedTuple):
    path: str
    step: Step
    was: Verdict | None
    """None for a step that the baseline does not have."""

    @property
    def words(self) -> str:
        return f"it was {self.was}" if self.was else "it is new"


@dataclass(frozen=True)
class Comparison:
    regressions: Sequence[Regression]
    """Alarms come first."""
    broken: Sequence[FileReport]
    """The files that cannot be checked, and could before or are new."""


class Baseline:
    """An empty file is a baseline with no steps, since `--json > FILE` empties FILE before the run reads it."""

    def __init__(self, path: Path) -> None:
        self._folder = path.absolute().parent
        self._steps: dict[_Name, list[_Entry]] = {}
        self._errors: set[_Name] = set()
        self._includers: dict[_Name, _Name] = {}
        advice = f"write one with `proofcheck check PATH... --json > {path}`"
        if not path.is_file():
            raise UserError(f"{path}: no such baseline; {advice}")
        try:
            stored = json.loads(path.read_bytes() or '{"schema": 1, "files": []}')
            if stored["schema"] > SCHEMA:
                raise UserError(f"{path} is from a later proofcheck; upgrade, or {advice}")
            for file in stored["files"]:
                self._steps.setdefault(_name(file["path"]), [])
                self._errors.update([_name(file["path"])] if "error" in file else [])
                for step in file["steps"]:
                    entry = _entry(step["source"], step["reading"], Verdict(step["verdict"]))
                    self._steps.setdefault(_name(step.get("path", file["path"])), []).append(entry)
                    if "path" in step:
                        self._includers[_name(step["path"])] = _name(file["path"])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise UserError(f"{path} is not the JSON of a check; {advice}") from None

    def as_checked(self, path: Path) -> Path:
        """The document that included this file when the baseline was made, if one did. Alone, it lacks hypotheses."""
        name = self._name_of(str(path))
        if name is None or name not in self._includers:
            return path
        way = os.path.relpath(Path(*self._includers[name]), Path(*name).parent)
        includer = Path(os.path.normpath(path.parent / way))
        return includer if includer.is_file() else path

    def compare(self, files: Sequence[FileReport]) -> Comparison:
        held: dict[str, list[Step]] = {}
        for file in files:
            for step in file.steps:
                held.setdefault(step.path or file.path, []).append(step)
        names = {path: self._name_of(path) for path in held}
        # A file that the baseline lacks may be one of its files under a new name.
        gone = [name for name in self._steps if name not in names.values() and not self._exists(name)]
        renamed = [entry for name in gone for entry in self._steps[name]]
        regressions = []
        for path, steps in held.items():
            name = names[path]
            before = _earlier_verdicts(steps, renamed if name is None else self._steps[name])
            regressions += [
                Regression(path, step, was)
                for step, was in zip(steps, before, strict=True)
                if _is_worse(step.verdict, was)
            ]
        broken = [file for file in files if file.error and self._name_of(file.path) not in self._errors]
        return Comparison(sorted(regressions, key=lambda one: one.step.verdict not in ALARMS), broken)

    def _name_of(self, path: str) -> _Name | None:
        """The baseline may have been made in another folder, or on another machine, so paths are matched by their ends.

        A relative name must match whole. Of several names, the longest match wins.
        """
        parts = _name(os.path.abspath(path))
        shared = {name: shared_end(name, parts) for name in self._steps}
        fitting = [name for name, count in shared.items() if count and (count == len(name) or name[0] == "/")]
        return max(fitting, key=shared.__getitem__, default=None)

    def _exists(self, name: _Name) -> bool:
        return any(os.path.exists(Path(folder, *name)) for folder in (Path(), self._folder))


def _name(path: str) -> _Name:
    parts = PurePosixPath(path.replace("\\", "/")).parts
    return tuple("/" if part.endswith(":") else part for part in parts if part != "..")


def _entry(source: str, reading: str | None, verdict: Verdict) -> _Entry:
    return _Entry("".join(source.split()), reading, verdict)


def _is_worse(now: Verdict, was: Verdict | None) -> bool:
    if now in ALARMS:
        return was not in (FAULTS if now in FAULTS else ALARMS)
    return was is Verdict.PROVED and now is not Verdict.PROVED


_KEYS: tuple[Callable[[_Entry], object], ...] = (
    lambda entry: (entry.source, entry.verdict),
    lambda entry: (entry.reading or entry.source, entry.verdict),
    lambda entry: entry.source,
    lambda entry: entry.reading or entry.source,
)
"""From the surest match to the loosest. Equal verdicts pair first, so that copies of a formula may change places."""


def _earlier_verdicts(steps: Sequence[Step], earlier: Iterable[_Entry]) -> list[Verdict | None]:
    """Each earlier entry stands for one step at most, so a second copy of a known slip is new."""
    found: list[Verdict | None] = [None] * len(steps)
    entries = [_entry(step.source, step.reading, step.verdict) for step in steps]
    left = list(earlier)
    for key in _KEYS:
        waiting: dict[object, list[_Entry]] = {}
        for entry in left:
            waiting.setdefault(key(entry), []).append(entry)
        for at, entry in enumerate(entries):
            if found[at] is None and waiting.get(key(entry)):
                found[at] = waiting[key(entry)].pop(0).verdict
        left = [entry for group in waiting.values() for entry in group]
    edited = {entry.source: entry.verdict for entry in left}
    if Verdict.PROVED in edited.values():
        # Proved steps choose first: an edit that is still proved must not leave its old form to a new neighbour.
        for at, entry in sorted(enumerate(entries), key=lambda pair: pair[1].verdict is not Verdict.PROVED):
            if found[at] is None and (alike := difflib.get_close_matches(entry.source, edited, 1, LIKENESS)):
                was = edited.pop(alike[0])
                found[at] = was if was is Verdict.PROVED else None  # An alarm that was edited is a new alarm.
    return found
