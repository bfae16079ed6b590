"""The assignment file: its problems, their givens and goals, and the milestones that earn partial credit."""

import difflib
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proofcheck.errors import UserError
from proofcheck.grading.formats import FORMAT, check_format

MAX_ASSIGNMENT_BYTES = 200_000  # A hundred times a long problem sheet.
MAX_POINTS = 10_000  # Above any real mark, so a larger number is a slip of the keyboard.

_TOP_KEYS = ("format", "title")
_PROBLEM_KEYS = ("points", "goal", "given", "partial", "title")
_PROBLEM_NAME = re.compile(r"\w[\w .-]{0,59}")
_SWALLOWED_BACKSLASH = re.compile(r"[\b\f\r]|\t(?=[a-z])|\n(?=e\b|eq\b|u\b|abla\b)")


@dataclass(frozen=True)
class Milestone:
    statement: str
    points: float


@dataclass(frozen=True, kw_only=True)
class Problem:
    """Statements are LaTeX."""

    id: str
    points: float
    goal: str
    givens: tuple[str, ...] = ()
    milestones: tuple[Milestone, ...] = ()
    title: str = ""


@dataclass(frozen=True)
class Assignment:
    title: str
    problems: tuple[Problem, ...]

    @property
    def points(self) -> float:
        return round(sum(problem.points for problem in self.problems), 2)


def read_assignment(path: Path) -> Assignment:
    if path.stat().st_size > MAX_ASSIGNMENT_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_ASSIGNMENT_BYTES:,} bytes for an assignment")
    try:
        return parse_assignment(path.read_text(encoding="utf-8-sig"), default_title=path.stem)
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def parse_assignment(text: str, default_title: str = "Assignment") -> Assignment:
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = "; put LaTeX in single quotes, which keep backslashes" if "\\" in str(error) else ""
        raise UserError(f"not valid TOML: {error}{hint}") from None
    check_format(table.get("format", FORMAT), "the assignment")
    settings = [key for key, value in table.items() if not isinstance(value, dict)]
    _reject_unknown(settings, _TOP_KEYS, "above the first problem")
    problems = tuple(_problem(name, fields) for name, fields in table.items() if isinstance(fields, dict))
    if not problems:
        raise UserError("there is no problem; add a table such as [p1], with points and goal")
    if len({problem.id.casefold() for problem in problems}) < len(problems):
        raise UserError("two problems have names that differ only in case, so their files cannot be told apart")
    return Assignment(_text(table.get("title", default_title), "title"), problems)


def _problem(name: str, fields: dict[str, Any]) -> Problem:
    if not _PROBLEM_NAME.fullmatch(name):
        raise UserError(f"{name!r} cannot name a problem: use up to 60 letters, digits, spaces, dots and hyphens")
    _reject_unknown(list(fields), _PROBLEM_KEYS, f"in [{name}]")
    for key in ("points", "goal"):
        if key not in fields:
            raise UserError(f"[{name}] has no {key}")
    points = _points(fields["points"], f"{name}.points", MAX_POINTS)
    givens, partial = fields.get("given", []), fields.get("partial", {})
    if not isinstance(partial, dict):
        raise UserError(f"{name}.partial must be a table from statements to points, such as {{ 'x > 0' = 3 }}")
    return Problem(
        id=name,
        points=points,
        goal=_latex(fields["goal"], f"{name}.goal"),
        givens=tuple(_latex(given, f"{name}.given") for given in (givens if isinstance(givens, list) else [givens])),
        milestones=tuple(
            Milestone(_latex(statement, f"{name}.partial"), _points(worth, f"{name}.partial '{statement}'", points))
            for statement, worth in partial.items()
        ),
        title=_text(fields["title"], f"{name}.title") if "title" in fields else "",
    )


def _reject_unknown(keys: Sequence[str], known: Sequence[str], place: str) -> None:
    for key in keys:
        if key not in known:
            close = difflib.get_close_matches(key.lower(), known, n=1)
            advice = f"did you mean {close[0]!r}?" if close else f"the keys there are {', '.join(known)}"
            raise UserError(f"unknown key {key!r} {place}; {advice}")


def _text(value: object, place: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise UserError(f"{place} must be text in quotes, and not empty")
    return value.strip()


def _latex(value: object, place: str) -> str:
    if isinstance(value, str) and _SWALLOWED_BACKSLASH.search(value.replace("\r\n", "\n")):
        raise UserError(f"{place} lost a backslash inside double quotes; put LaTeX in single quotes")
    return _text(value, place)


def _points(value: object, place: str, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
        raise UserError(f"{place} is {value!r}, but must be a number from 0 to {most:g}")
    return value
