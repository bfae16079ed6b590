"""The rows of the library's tables. Each table is read when it is first asked for."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, TypeAlias

Sorts: TypeAlias = Mapping[str, str]
"""The sort of each variable, in order."""

PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True, eq=False, kw_only=True)
class NotionRow:
    """Something that may be said of a subject, which is the first variable in `of`."""

    name: str
    words: Sequence[str]
    """The phrases that may follow "is". `{g}` stands for a formula. The first phrase is the one that is printed."""
    of: Sorts
    spelt: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a placeholder that is no variable, the formulas that may stand there."""
    symbols: Sequence[str] = ()
    """The names of a distribution, as in `X \\sim N(m, v)`."""
    requires: Sequence[str] = ()
    for_all: Sorts = field(default_factory=dict)
    where: Sequence[str] = ()
    means: Sequence[str] = ()
    """The definition: `requires` holds, and so does this for all values of `for_all` that meet `where`."""
    implies: Sequence[str] = ()
    density: str | None = None
    mass: str | None = None
    """Of a distribution, at the real number or the integer `x`."""
    least: str | None = None
    greatest: str | None = None
    """The ends of its support, where it has them."""

    @property
    def is_plain(self) -> bool:
        """Whether the definition is an ordinary formula, which then stands in the notion's place."""
        return bool(self.means) and not self.for_all

    @cached_property
    def template(self) -> str:
        """The first phrase, with `#2` for the second variable and so on."""
        return PLACEHOLDER.sub(lambda slot: f"#{list(self.of).index(slot[1]) + 1}", self.words[0])


@dataclass(frozen=True, eq=False, kw_only=True)
class Law:
    """For all values of the variables, the premises in `given` imply each statement in `gives`."""

    name: str
    for_all: Sorts
    given: Sequence[str] = ()
    gives: Sequence[str]


@dataclass(frozen=True, eq=False, kw_only=True)
class Member:
    """A family of functions or operators, with a condition on its parameters under which it meets each notion."""

    name: str
    sort: str
    parameters: Sorts
    value: str
    """At the point `x`."""
    gradient: str | None = None
    iterate: str | None = None
    """The value at `x` after `k` applications."""
    meets: Mapping[str, Sequence[str]]


def _table(name: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


@cache
def notions() -> tuple[NotionRow, ...]:
    return tuple(NotionRow(name=name, **row) for name, row in _table("notions.toml").items())


@cache
def notion(key: str) -> NotionRow:
    """The row with this name or this template."""
    return next(row for row in notions() if key in (row.name, row.template))


@cache
def laws() -> tuple[Law, ...]:
    """The definitions and consequences that the notions' own rows state, and then the table of laws."""
    found = []
    for row in (row for row in notions() if not row.is_plain):
        said, name = f"{row.name}({', '.join(row.of)})", row.name.replace("_", " ")
        if row.requires or row.implies:
            found.append(
                Law(name=f"{name}: what it implies", for_all=row.of, given=[said], gives=[*row.requires, *row.implies])
            )
        if row.means:
            sorts = {**row.of, **row.for_all}
            found.append(Law(name=f"{name}: the definition", for_all=sorts, given=[said, *row.where], gives=row.means))
    return (*found, *(Law(name=name, **row) for name, row in _table("laws.toml").items()))


@cache
def members() -> tuple[Member, ...]:
    return tuple(Member(name=name, **row) for name, row in _table("models.toml").items())
