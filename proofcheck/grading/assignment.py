"""The assignment file: its problems and their parts, what each asks for, and what only staff may see."""

import difflib
import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, TypeAlias

from proofcheck.errors import UserError
from proofcheck.grading.formats import ASSIGNMENT_FORMAT, check_format

MAX_ASSIGNMENT_BYTES = 200_000  # A hundred times a long problem sheet.
MAX_POINTS = 10_000  # Above any real mark, so a larger number is a slip of the keyboard.

Task: TypeAlias = Literal["goal", "find", "disprove", "by_hand"]

_TASKS: dict[Task, str] = {"goal": "To show", "find": "To find", "disprove": "To disprove", "by_hand": "Marked by hand"}
_TOP_KEYS = ("format", "title", "context")
_SHARED_KEYS = ("given", "title")
_PROBLEM_KEYS = ("points", *_TASKS, *_SHARED_KEYS, "answer", "partial", "solution")
HIDDEN_KEYS = ("answer", "partial", "solution")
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
    task: Task = "goal"
    goal: str
    """What is to be shown, found or disproved. Students may see it."""
    givens: tuple[str, ...] = ()
    context: str = ""
    """The course's notation, in prose."""
    title: str = ""
    part_of: str = ""
    """For a part, the name of its problem, with which its own id starts."""
    earlier: tuple[str, ...] = ()
    """What the earlier parts establish under givens that this part has too."""
    milestones: tuple[Milestone, ...] = ()
    answer: str = ""
    solution: str = ""
    """The path of a model answer, from the assignment's folder."""

    @property
    def asked(self) -> str:
        """A sentence for students, with its mathematics between dollar signs."""
        return f"{_TASKS[self.task]}: ${self.goal}$" if self.goal else _TASKS[self.task]

    @property
    def statement(self) -> str:
        """What a right answer establishes or, for one that disproves, denies."""
        return f"{self.goal} = {self.answer or self.goal}" if self.task == "find" else self.goal


@dataclass(frozen=True)
class Assignment:
    title: str
    problems: tuple[Problem, ...]

    @property
    def points(self) -> float:
        return round(sum(problem.points for problem in self.problems), 2)


def read_assignment(path: Path, *, public: bool = False) -> Assignment:
    """With `public`, what only staff may see is left out, and need not be there."""
    try:
        return parse_assignment(assignment_text(path), default_title=path.stem, public=public)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def assignment_text(path: Path) -> str:
    if path.stat().st_size > MAX_ASSIGNMENT_BYTES:
        raise UserError(f"it is over the limit of {MAX_ASSIGNMENT_BYTES:,} bytes for an assignment")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("it is not UTF-8 text: save it again as UTF-8") from None


def parse_assignment(text: str, default_title: str = "Assignment", *, public: bool = False) -> Assignment:
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = "; put LaTeX in single quotes, which keep backslashes" if "\\" in str(error) else ""
        raise UserError(f"not valid TOML: {error}{hint}") from None
    check_format(table.get("format", ASSIGNMENT_FORMAT), "the assignment", ASSIGNMENT_FORMAT)
    settings = [key for key, value in table.items() if not isinstance(value, dict)]
    _reject_unknown(settings, _TOP_KEYS, "above the first problem")
    context = _latex(table["context"], "context") if "context" in settings else ""
    problems = tuple(
        replace(problem, context=context)
        for name, fields in (without_hidden(table) if public else table).items()
        if name not in settings
        for problem in _problems(name, fields, public)
    )
    if not problems:
        raise UserError("there is no problem; add a table such as [p1], with points and goal")
    for name, count in Counter(problem.id.casefold() for problem in problems).items():
        if count > 1:
            raise UserError(f"two problems or parts are called {name}, or differ only in case; rename one")
    return Assignment(_text(table["title"], "title") if "title" in settings else default_title, problems)


def without_hidden(table: dict[str, Any]) -> dict[str, Any]:
    """An assignment's table with none of what only staff may see. A problem may itself be called "solution"."""

    def public(fields: dict[str, Any]) -> dict[str, Any]:
        kept = {key: value for key, value in fields.items() if key not in HIDDEN_KEYS}
        return {key: public(value) if isinstance(value, dict) else value for key, value in kept.items()}

    return {name: public(fields) if isinstance(fields, dict) else fields for name, fields in table.items()}


def _problems(name: str, fields: dict[str, Any], public: bool) -> Iterator[Problem]:
    """The problem, or else each of its parts."""
    parts = {key: value for key, value in fields.items() if isinstance(value, dict) and key not in _PROBLEM_KEYS}
    if not parts or any(task in fields for task in _TASKS):
        if parts and all("points" in part for part in parts.values()):
            raise UserError(f"[{name}] has parts, so its points and what it asks for belong in those")
        yield _problem(name, name, fields, public)
        return
    _reject_unknown([key for key in fields if key not in parts], _SHARED_KEYS, f"in [{name}], which has parts")
    shared, title = _givens(fields, name), _text(fields["title"], f"{name}.title") if "title" in fields else ""
    before: list[Problem] = []
    for label, own in parts.items():
        part = _problem(name + label, f"{name}.{label}", own, public)
        givens = (*shared, *part.givens)
        usable = (each for each in before if set(each.givens) <= set(givens) and (each.task == "goal" or each.answer))
        before.append(
            replace(
                part,
                givens=givens,
                part_of=name,
                earlier=tuple(each.statement for each in usable),
                title=part.title or (title and f"{title} ({label})"),
            )
        )
    yield from before


def _problem(name: str, place: str, fields: dict[str, Any], public: bool) -> Problem:
    if not _PROBLEM_NAME.fullmatch(name):
        raise UserError(f"{name!r} cannot name a problem: use up to 60 letters, digits, spaces, dots and hyphens")
    _reject_unknown(list(fields), _PROBLEM_KEYS, f"in [{place}]")
    if "points" not in fields:
        raise UserError(f"[{place}] has no points")
    task = _task(fields, place, public)
    points, partial = _points(fields["points"], f"{place}.points", MAX_POINTS), fields.get("partial", {})
    if not isinstance(partial, dict):
        raise UserError(f"{place}.partial must be a table from statements to points, such as {{ 'x > 0' = 3 }}")
    return Problem(
        id=name,
        points=points,
        task=task,
        goal="" if task == "by_hand" else _latex(fields[task], f"{place}.{task}"),
        givens=_givens(fields, place),
        milestones=tuple(
            Milestone(_latex(statement, f"{place}.partial"), _points(worth, f"{place}.partial '{statement}'", points))
            for statement, worth in partial.items()
        ),
        title=_text(fields["title"], f"{place}.title") if "title" in fields else "",
        answer=_value(fields["answer"], f"{place}.answer") if "answer" in fields else "",
        solution=_text(fields["solution"], f"{place}.solution") if "solution" in fields else "",
    )


def _task(fields: dict[str, Any], place: str, public: bool) -> Task:
    if not isinstance(fields.get("by_hand", False), bool):
        raise UserError(f"{place}.by_hand must be true or false, without quotes")
    tasks = [task for task in _TASKS if fields.get(task, False) is not False]
    if len(tasks) != 1:
        found = " and ".join(tasks) or "no goal"
        raise UserError(f"[{place}] has {found}; it needs exactly one of {', '.join(_TASKS)}")
    if tasks == ["find"] and "answer" not in fields and not public:
        raise UserError(f"[{place}] has no answer; if this is the students' copy, use staff's own")
    unused = {"goal": ("answer",), "find": (), "disprove": ("answer", "partial"), "by_hand": HIDDEN_KEYS}[tasks[0]]
    if key := next((key for key in unused if key in fields), None):
        raise UserError(f"[{place}] has {tasks[0]}, so its {key} would not be used; remove one of them")
    return tasks[0]


def _givens(fields: dict[str, Any], place: str) -> tuple[str, ...]:
    givens = fields.get("given", [])
    return tuple(_latex(given, f"{place}.given") for given in (givens if isinstance(givens, list) else [givens]))


def _value(value: object, place: str) -> str:
    """A number needs no quotes."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < math.inf
    return format(Decimal(repr(value)), "f") if is_number else _latex(value, place)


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
