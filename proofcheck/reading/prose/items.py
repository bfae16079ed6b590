"""What prose is read into: rows of mathematics with their purpose, and notes on the words."""

import re
from dataclasses import dataclass, field
from enum import Enum, IntEnum, StrEnum, auto

from proofcheck.reading.outline import Arrow, Connective, RemarkKind, Scope
from proofcheck.reading.prose.words.lexicon import Class, Cue, Mark
from proofcheck.reading.source.markup import SLOT, Maths, Page
from proofcheck.reading.source.rows import Row
from proofcheck.reading.source.text import Text


class Stance(Enum):
    PLAIN = auto()
    """No word says."""
    ASSERT = auto()
    ASSUME = auto()
    DEFINE = auto()
    SET = auto()
    """ "Set", "take", "where": a definition if it names something new, else a condition."""
    GOAL = auto()
    MENTION = auto()


class Footing(IntEnum):
    """How far the words around a relation can be relied on to suppose or assert it."""

    POSSIBLE = auto()
    IF_IT_NAMES = auto()
    """Sure if it gives a new name to an expression, which takes nothing for granted whatever the words say."""
    IF_NEW = auto()
    """Sure as well if it tells what a new symbol is: "a step size $h > 0$", "rewards with $|r| \\le R$"."""
    SURE = auto()


class Reach(IntEnum):
    """The most that a sentence which was not read may set aside."""

    ITS_SYMBOLS = auto()
    """What was supposed of the symbols that it names, and what was supposed only for an argument that is over."""
    USED = auto()
    """Any hypothesis of running text that a step has used. Nobody withdraws one that has yet to serve."""
    HYPOTHESES = auto()
    """Any hypothesis of running text."""
    DEFINITIONS = auto()
    """The definitions and sorts too."""


class Convention(StrEnum):
    """What is read in a usual way unless the text says otherwise. Each has its words in `words.toml`."""

    NORMS = auto()
    LOGARITHMS = auto()
    SUPERSCRIPTS = auto()
    MEANS = auto()
    NOTATION = auto()


@dataclass(eq=False, kw_only=True)
class Item:
    scope: Scope
    paragraph: int
    sentence: int = 0
    cue: Cue | None = None
    marks: frozenset[Mark] = frozenset()
    """Those of its sentence."""
    rules: frozenset[str] = frozenset()
    cites: tuple[str, ...] = ()
    connective: Connective | None = None
    listed: bool = False
    """It stands in an item of a list."""
    carried: bool = False
    """It belongs to an earlier part of the text."""


@dataclass(eq=False, kw_only=True)
class Draft(Item):
    """A row of mathematics with what the prose says of it, before any formula is parsed."""

    row: Row
    maths: Maths
    stance: Stance
    footing: Footing = Footing.SURE
    verb: Class | None = None
    """That of "the error is ...", "we run ..." or "$v$ solves ..."."""
    lead: str = ""
    doubt: str | None = None
    """Words that were not read, and that stand beside it or after it in its paragraph."""
    denied: bool = False
    appeals: bool = False
    arrow: Arrow | None = None
    joint: str = ""
    """The comma or "and" that alone joins it to the relation before."""
    guards: list["Draft"] = field(default_factory=list)
    """Conditions that limit a hypothesis: "... for k > 1"."""
    bound: list[str] = field(default_factory=list)
    """The symbols after "for all"."""
    narrowed: tuple[str, ...] = ()
    """Those of them that the words give a role, which may have a range of its own."""
    some: list[str] = field(default_factory=list)
    """The symbols after "for some"."""
    depends: bool = False
    """What exists may be another for each value of the symbols in `bound`."""
    supposing: bool = False
    """The main clause of its sentence is a hypothesis."""
    chosen: bool = False
    """It follows "such that"."""
    worded: bool = False
    """The row is our own phrasing of the author's words."""
    fronted: bool = False
    """It is the range in a "for ..." that stands before its main clause."""
    apposed: bool = False
    """It follows a noun that names its left side, as in "the slack $s = b - Ax$", and is no condition."""
    bare: bool = False
    """No word that was not read stands between it and its cue."""
    predicated: bool = False
    """It is the main clause of its sentence, as in "at the origin, $f(0) = 1$"."""
    reported: bool = False
    """It may be all that its sentence asserts, whatever the words before it seem to do."""
    worked_out: bool = False
    """The words give it as a result, as "comes to" and "solving, the mass is" do. It is then no setting."""
    reworked: bool = False
    """Words for work on a formula lead to it, in its sentence or in one of words alone before that."""
    remeasured: bool = False
    """Its sentence opens with words that may put its means and probabilities under another distribution."""
    offered: bool = False
    """It stands as an aim, or as the condition for a statement in words."""
    optional: bool = False
    """It is one of the answers that a quiz offers."""
    limited: bool = False
    """Its sentence opens with a place or time that was not read, and that may limit its indices."""
    annotates: bool = False
    """It is what a brace or a reason in the margin says beside its row."""
    aside: bool = False
    """It stands in brackets, and so does not interrupt a chain."""


@dataclass(eq=False, kw_only=True)
class Note(Item):
    """A remark whose symbols are still LaTeX."""

    kind: RemarkKind
    text: Text
    subjects: tuple[str, ...] = ()
    """The symbols that it describes."""
    mentions: tuple[str, ...] = ()
    untyped: tuple[str, ...] = ()
    """The symbols in it that no known noun comes before."""
    declared: tuple[str, ...] = ()
    """The symbols that its sentence has already described in full. It brings in none of their letters."""
    objects: tuple[str, ...] = ()
    """The symbols to which it may do something, as "we now double $w$" does."""
    letters: tuple[str, ...] = ()
    """The formulas that stand in it as words of their own, as the $L$ of "$L$-smooth" does not."""
    complements: tuple[str, ...] = ()
    """Those that follow a preposition."""
    reach: Reach = Reach.ITS_SYMBOLS
    conventions: frozenset[Convention] = frozenset()
    """Those that it speaks of, and so may change."""
    notations: tuple[str, ...] = ()
    """Patterns for the LaTeX to which it may give a meaning of its own."""
    defines: frozenset[str] = frozenset()
    """The words to which its sentence may give a meaning of its own."""
    disclaims: str = ""
    """The property of "they need not be independent", which withdraws no other."""
    comments: bool = False
    """Its sentence only states something, and does not turn to another case."""
    argues: bool = False
    """Its sentence has a formula and no word that turns to another case, so it goes on with the argument."""
    spelt_out: bool = False
    """A formula follows that says what the words mean."""
    restricts: bool = False
    """It follows "such that", and so brings in none of its subjects."""
    only_labelled: bool = False
    """A label such as "coefficient" is all that tells their sort."""
    has_a_sort: bool = False
    other_objects: bool = False
    """It speaks of matrices, or of other things that are no real numbers."""
    heading: bool = False
    labelled: bool = False
    classes: str = ""
    """Those of its words."""


def wording(text: Text, page: Page) -> str:
    """A sentence for quoting, with its inline formulas put back."""
    shown = re.sub(
        SLOT,
        lambda slot: "…" if page.maths(slot[0]).display else f"${page.maths(slot[0]).text.chars.strip()}$",
        text.chars[:400],
    )
    return " ".join(re.sub(r"\*\*|[\x00-\x08]", "", shown).split())
