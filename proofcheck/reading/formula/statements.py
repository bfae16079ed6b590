"""What reading a string of maths gives. Offsets index that string."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.syntax.items import Items
from proofcheck.terms import Formula, Sym, Term


@dataclass(frozen=True, kw_only=True)
class Link:
    """One sign with its two sides, or a whole declaration."""

    sign: str
    at: int
    start: int
    end: int
    source: str
    readings: tuple[Formula, ...] = ()
    """Several if the notation is ambiguous, the usual one first. None if it is unreadable."""
    ambiguity: str | None = None
    error: Unreadable | None = None
    lhs: Term | None = None
    rhs: Term | None = None
    defines: Sym | None = None
    """The left side, if it is a lone symbol or entry."""
    has_unit: bool = False
    """Whether it ends in a number and a word, as `d = 5 \\text{ cm}` does."""

    @property
    def formula(self) -> Formula | None:
        return self.readings[0] if self.readings else None


@dataclass(frozen=True, kw_only=True)
class Statement:
    """A chain, a declaration, alternatives joined by "or", or a bare term. Its indices are left free."""

    kind: Literal["chain", "declaration", "logic", "term"]
    start: int
    end: int
    joiner: str | None = None
    """How it attaches to what went before: "implies", "implied_by", "iff", "and", "where", "if" or "since"."""
    joiner_at: int = 0
    links: tuple[Link, ...] = ()
    formula: Formula | None = None
    term: Term | None = None
    error: Unreadable | None = None
    conditions: tuple[Formula, ...] = ()
    """On the `bound` letters, for all of which it is stated, and on those introduced by "for `some`"."""
    bound: tuple[Sym, ...] = ()
    some: tuple[Sym, ...] = ()
    vectors: tuple[Sym, ...] = ()
    """Those for all of which it is stated."""
    remarks: tuple[str, ...] = ()
    last_side: tuple[Items, str] | None = field(default=None, repr=False, compare=False)
    """The syntax and the source of its last side, from which another string may continue."""

    def meaning(self) -> Formula:
        """Raises `Unreadable` unless it has exactly one."""
        if self.formula is None:
            raise self.error or Unreadable(r"there is no relation here, such as = or \le", self.start)
        if doubtful := next((link for link in self.links if link.ambiguity), None):
            raise Unreadable(doubtful.ambiguity or "", doubtful.at)
        return self.formula
