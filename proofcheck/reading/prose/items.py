"""What prose is read into: rows of mathematics with their purpose, and notes on the words."""

import re
from dataclasses import dataclass, field

from proofcheck.reading.outline import Arrow, Prose, RemarkKind, Scope
from proofcheck.reading.prose.cues import Cue, Stance
from proofcheck.reading.source.markup import SLOT, Maths, Page
from proofcheck.reading.source.rows import Row
from proofcheck.reading.source.text import Text


@dataclass(kw_only=True)
class Draft:
    """A row of mathematics with what the prose says of it, before any formula is parsed."""

    row: Row
    maths: Maths
    stance: Stance
    scope: Scope
    paragraph: int
    lead: str = ""
    hedge: str | None = None
    cites: tuple[str, ...] = ()
    arrow: Arrow | None = None
    unasserted: str | None = None
    prose: Prose = field(default_factory=Prose)
    guards: list["Draft"] = field(default_factory=list)
    """Conditions that limit a hypothesis: "... for k > 1"."""
    bound: list[str] = field(default_factory=list)
    """The symbols after "for all"."""
    some: list[str] = field(default_factory=list)
    """The symbols after "for some"."""
    cue: Cue | None = None
    worded: bool = False
    """The row is our own phrasing of the author's words."""
    aside: bool = False
    """It stands in brackets, and so does not interrupt a chain."""


@dataclass(kw_only=True)
class Note:
    """A remark whose symbols are still LaTeX."""

    kind: RemarkKind
    scope: Scope
    text: Text
    subjects: tuple[str, ...] = ()
    cue: Cue | None = None
    if_new: bool = False
    """It counts only for symbols that have not been declared."""


def wording(text: Text, page: Page) -> str:
    """A sentence for quoting, with its inline formulas put back."""
    shown = re.sub(
        SLOT,
        lambda slot: "…" if page.maths(slot[0]).display else f"${page.maths(slot[0]).text.chars.strip()}$",
        text.chars[:400],
    )
    return " ".join(re.sub(r"\*\*", "", shown).split())
