"""A document as the judge and the grader see it: statements and remarks in text order, each in a scope."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple, TypeAlias

from proofcheck.reading.formula import Symbols
from proofcheck.reading.formula.symbols.sorts import OtherNumbers
from proofcheck.reading.source.files import Place as Place
from proofcheck.terms import Domains, Formula, Sym


class ScopeKind(StrEnum):
    DOCUMENT = "document"
    SECTION = "section"
    THEOREM = "theorem"
    """A statement with its proof, which is a scope inside it."""
    PROOF = "proof"
    CASE = "case"
    CONTRADICTION = "contradiction"
    BASE = "base"
    INDUCTION = "induction"
    """The induction hypothesis and the step that uses it."""
    WLOG = "wlog"
    SUPPOSITION = "supposition"
    """ "If ..., then ..." or "For k > 1, ...": a hypothesis that lasts for one sentence."""


@dataclass(eq=False)
class Scope:
    kind: ScopeKind
    parent: Scope | None = None
    title: str = ""
    labels: tuple[str, ...] = ()
    """What a theorem may be cited as."""
    lingers: int = -1
    """The last paragraph in which the author may still mean its hypotheses, although it has ended."""

    def outwards(self) -> Iterator[Scope]:
        """This scope, then each one around it."""
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent


class Role(StrEnum):
    HYPOTHESIS = "hypothesis"
    DEFINITION = "definition"
    """It gives meaning to the name in `defines`. "Let m be the argmax of v" is one."""
    CLAIM = "claim"
    GOAL = "goal"
    """A theorem's statement, or "we want to show ...": judged when its scope ends, and no premise until then."""
    PREMISE = "premise"
    """What an arrow starts from, or a "where" that names nothing. It is supposed, unless it can be proved."""
    CITED = "cited"
    """Taken on trust: marked as assumed, or a bound "for some constant"."""
    MENTION = "mention"
    """A relation that the prose names and does not assert, as in "the event $Y = 1$"."""


Arrow: TypeAlias = Literal["=>", "<=", "<=>"]


class Prose(NamedTuple):
    """Sentences with words that are neither read nor routine. Any of them may say why a formula holds."""

    own: str | None = None
    """The formula's own sentence."""
    in_scope: str | None = None
    """The latest in the open scopes, or else the sentence after it. One that only names a manipulation is left out."""
    earlier: str | None = None
    """The same, in all the text so far."""
    condition: str | None = None
    """As `in_scope`, of those that are worded as a reason or a circumstance is."""


@dataclass(eq=False, kw_only=True)
class Statement:
    """One hypothesis or definition, or one link of a chain."""

    role: Role
    scope: Scope
    place: Place
    """Of its relation sign."""
    span: tuple[int, int, int, int] | None
    source: str
    formula: Formula | None = None
    """As written, with its indices free. None if it was not understood; `problem` then says why."""
    problem: str | None = None
    ranges: tuple[Formula, ...] = ()
    """The ranges of the free indices of `formula`, and any condition written beside it ("for k > 1")."""
    givens: tuple[Formula, ...] = ()
    """What a hypothesis or definition contributes: `formula` for every value of each index that is not fixed."""
    names: frozenset[str] = frozenset()
    """The symbols in it, also when it was not understood."""
    defines: str | None = None
    for_some: tuple[Sym, ...] = ()
    introduces: frozenset[str] = frozenset()
    """The symbols that it brings in afresh ("Let x ..."), so that what was said of them earlier lapses."""
    bound: frozenset[str] = frozenset()
    """The symbols for all values of which it is stated, so that no value given to one of them earlier applies."""
    chosen_again: frozenset[str] = frozenset()
    """The c of a second "for some c", which need not be the first one."""
    labels: tuple[str, ...] = ()
    readings: tuple[Formula, ...] = ()
    """Every reading, when there is more than one; `problem` then says why."""
    paragraph: int = 0
    display: bool = False
    hedge: str | None = None
    """Words around it that may restrict its symbols and were not understood."""
    unasserted: str | None = None
    """Words around it that suggest an equation to solve, or a warning."""
    prose: Prose = field(default_factory=Prose)
    lasting: bool = False
    """A definition that outlives its section, or a hypothesis that outlives the "for k > 1" before it."""
    before: Statement | None = None
    """The link before it in its chain, whose right side is this one's left side."""
    continued: bool = False
    """Another link follows it in its chain."""
    after_dots: bool = False
    """A row of dots stands between it and the row before."""
    arrow: Arrow | None = None
    premises: tuple[Statement, ...] = ()
    """The links of the row on the other side of `arrow`."""
    side: list[Statement] = field(default_factory=list, repr=False)
    """The links that stand together with it, by a chain, "and" or a comma. They all share the list."""
    lead: str = ""
    """The words of its sentence that come before it."""
    reason: str = ""
    """Words written beside it, such as "(by Jensen)"."""
    cites: tuple[str, ...] = ()
    """The labels that `lead` and `reason` refer to."""
    silent: bool = False
    """It is no step of its own: a declaration, a given, or a hypothesis that its scope discharges."""
    external: bool = False
    """It comes from the context file or the givens."""


class RemarkKind(StrEnum):
    SIMILARLY = "similarly"
    """ "Similarly", "by symmetry", "with v and w switched"."""
    INDUCTION = "induction"
    """ "By induction", "iterating", "unrolling"."""
    ABSURD = "absurd"
    DECLARATION = "declaration"
    """It introduces `names`, and was understood."""
    UNREAD = "unread"
    """A hypothesis or definition that was not understood. With no `names`, it may bear on any symbol."""
    TOPIC = "topic"
    """Prose about a field with conventions of its own, which may bear on any symbol that was never declared."""
    THE_GOAL = "the goal"
    """ "Suppose that the claim holds", "suppose not". The hypothesis that it stands for follows it."""


@dataclass(eq=False, kw_only=True)
class Remark:
    kind: RemarkKind
    scope: Scope
    place: Place
    text: str
    names: frozenset[str] = frozenset()
    introduces: frozenset[str] = frozenset()
    supposed: bool = False
    """A word such as "let" or "assume" shows it to be a hypothesis."""
    external: bool = False


@dataclass(frozen=True)
class Skipped:
    """Mathematics that is no step."""

    place: Place
    source: str
    reason: str


@dataclass(frozen=True)
class Convention:
    """Words that may give another meaning to the formulas that `notation` is found in."""

    line: int
    text: str
    notation: re.Pattern[str]


@dataclass(kw_only=True)
class Document:
    symbols: Symbols
    entries: list[Statement | Remark] = field(default_factory=list)
    """The givens and the context's entries come first."""
    targets: list[Statement] = field(default_factory=list)
    domains: Domains = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    conventions: list[Convention] = field(default_factory=list)
    redefinitions: list[Statement] = field(default_factory=list)
    """Equations after "define" whose left side is notation with a meaning of its own, and no new name."""
    other_numbers: OtherNumbers = field(default_factory=OtherNumbers)
    complete: frozenset[str] = frozenset()
    """The symbols about which the context or the givens say all that there is to say."""
    answer: bool = False
    """It answers a problem whose givens and targets were supplied."""
    notes: list[str] = field(default_factory=list)
    """What the context changed."""
