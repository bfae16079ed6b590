"""The one form to which every source is brought: plain prose, in which each formula is a single character."""

import re
from dataclasses import dataclass, field, replace

from proofcheck.errors import UserError
from proofcheck.reading.source.files import Place
from proofcheck.reading.source.text import Text

MAX_FORMULAS = 60_000
"""Inline ones and lone symbols included. Each needs a private-use character of its own."""

FIRST_SLOT = 0xF0000
SLOT = "[\U000f0000-\U0010ffff]"
END_STATEMENT, END_PROOF, BEGIN_STATEMENT = "\x01", "\x02", "\x03"
GAP = "\x04"
"""A paragraph of its own, where text that would be printed could not be read. `Page.gaps` says why."""
BEGIN_ASIDE, END_ASIDE = "\x05", "\x06"
"""Around a footnote, a caption or a margin note."""
END_LIST = "\x07"
"""A paragraph of its own, where an outermost list ends."""

LAYOUTS = (
    r"(?:equation|displaymath|math|(?:fl|x)?align(?:at|ed|edat)?|split|eqnarray|IEEEeqnarray"
    r"|gather(?:ed)?|multlined?|dmath)\*?"
)
STATEMENTS = "theorem|lemma|proposition|corollary|claim|fact|conjecture"

_MARK = re.compile(r"proofcheck:\s*(assume|ignore)", re.IGNORECASE)


@dataclass(frozen=True)
class Maths:
    text: Text
    display: bool = False
    code: bool = False
    """Set as code, so that it may be a program and no assertion."""
    problem: str | None = None
    listed: bool = False
    """It stands in a table, pseudo-code, a picture or a heading, where nothing is asserted."""


@dataclass
class Page:
    prose: Text = field(default_factory=lambda: Text.original(""))
    formulas: list[Maths] = field(default_factory=list)
    marks: list[tuple[int, str]] = field(default_factory=list)
    """The offset of each comment that says "assume" or "ignore", with that word."""
    notes: list[str] = field(default_factory=list)
    """For the user: what was not read, with its place and the cause."""
    content: str = ""
    """The text of the file, as it was typed."""
    _causes: dict[int, str] = field(default_factory=dict)

    def slot(self, maths: Maths) -> str:
        if len(self.formulas) >= MAX_FORMULAS:
            raise UserError(f"the text is over the limit of {MAX_FORMULAS:,} formulas; split it into several files")
        self.formulas.append(maths)
        return chr(FIRST_SLOT + len(self.formulas) - 1)

    def maths(self, slot: str) -> Maths:
        return self.formulas[ord(slot) - FIRST_SLOT]

    def list_formulas(self, prose: str, *, code: bool = False) -> None:
        """Say of each formula in this prose that it asserts nothing."""
        for slot in re.findall(SLOT, prose):
            maths = self.maths(slot)
            self.formulas[ord(slot) - FIRST_SLOT] = replace(maths, listed=True, code=code or maths.code)

    def read_mark(self, comment: Text) -> None:
        if mark := _MARK.search(comment.chars):
            self.marks.append((comment.starts[0], mark[1].lower()))

    def note(self, place: Place, cause: str) -> None:
        if (note := f"{place}: {cause}") not in self.notes:
            self.notes.append(note)

    def gap(self, unread: Text, cause: str) -> Text:
        """What stands in the prose for this text."""
        self._causes[unread.extent[0]] = cause
        return unread.reworded(f"\n\n{GAP}\n\n")

    def gaps_in(self, text: Text) -> list[tuple[int, str]]:
        """The offset and the cause of each GAP."""
        offsets = [text.starts[gap.start()] for gap in re.finditer(GAP, text.chars)]
        return [(offset, self._causes.get(offset, "a part of the text was not read")) for offset in offsets]

    @property
    def gaps(self) -> list[str]:
        """The cause of each GAP of the prose, in order."""
        return [cause for _, cause in self.gaps_in(self.prose)]
