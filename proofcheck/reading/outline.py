"""A document as the judge and the grader see it: statements and remarks in text order, each in a scope."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from typing import Literal, NamedTuple, TypeAlias

from proofcheck.reading.formula import Symbols
from proofcheck.reading.formula.symbols.sorts import OtherNumbers
from proofcheck.reading.source.files import Place as Place
from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.text import Text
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
    ASIDE = "aside"
    """A footnote or a caption."""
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
    delimited: bool = True
    """The text marks where it ends, as it does not for the last of several cases."""
    start: int = 0
    place: Place | None = None
    """Of a theorem."""
    proves: Scope | None = None
    """The theorem of a proof that stands apart from it."""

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
    """What an arrow starts from, or a definition of notation. It is supposed, unless it can be proved."""
    CITED = "cited"
    """Marked as taken on trust."""
    EXISTS = "exists"
    """A claim "for some c". It is not decided, and later lines may speak of that c."""
    MENTION = "mention"
    """A relation that the prose neither surely supposes nor asserts. It is a possible premise, and no step."""


Arrow: TypeAlias = Literal["=>", "<=", "<=>"]


class Connective(StrEnum):
    """How the words tie a clause to what went before."""

    THEREFORE = "therefore"
    BECAUSE = "because"
    OTHERWISE = "otherwise"
    SUFFICES = "suffices"


class Lapse(NamedTuple):
    """The sentences of a scope for which a hypothesis is only possible."""

    first: int
    last: int
    scope: Scope


class Written(NamedTuple):
    """A link's LaTeX, with its macros expanded and the place of each character."""

    left: Text
    sign: Text
    right: Text
    sources: Sources

    @property
    def latex(self) -> tuple[str, str, str]:
        return self.left.chars, self.sign.chars, self.right.chars


@dataclass(eq=False, kw_only=True)
class Statement:
    """One hypothesis or definition, or one link of a chain."""

    role: Role
    scope: Scope
    place: Place
    """Of its relation sign."""
    span: tuple[int, int, int, int] | None
    source: str
    written: Written | None = field(default=None, repr=False)
    formula: Formula | None = None
    """As written, with its indices free. None if it was not understood; `problem` then says why."""
    problem: str | None = None
    problem_at: Place | None = None
    """Where reading stopped."""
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
    sentence: int = -1
    asserted: bool = False
    """A word such as "hence" or "we have", or the statement of a theorem, puts it forward as true."""
    sure: bool = True
    """Words that were read assert it. If it stays undecided, only then is it a sure premise of later steps."""
    doubt: str | None = None
    """Words beside or after it that were not read, and that may be why it holds."""
    may_be_supposed: bool = False
    """It is a step only because the words that may suppose or set it were not read."""
    denied: bool = False
    """Words beside it may say that it does not hold."""
    offered: bool = False
    """It stands as an aim, a condition or an option. No word says that it is false, and the text may rely on it."""
    connective: Connective | None = None
    conjoined: bool = False
    """The word "and" comes before it."""
    rules: frozenset[str] = frozenset()
    """The keys in `library/words.toml` of the reasons that are given for it."""
    appeals: bool = False
    """A reason that is given is something known of its symbols, such as "by assumption"."""
    presumes: tuple[Formula, ...] = ()
    """The sorts that it was read with, and that the text does not surely give."""
    lapses: list[Lapse] = field(default_factory=list, repr=False)
    redefines: bool = False
    """It follows "define", and its left side is notation that has a meaning of its own."""
    chooses: bool = False
    """It is a definition that may pick one case out of all that a theorem is about."""
    lasting: bool = False
    """A definition that outlives its section, or a hypothesis that outlives the "for k > 1" before it."""
    before: Statement | None = None
    """The link before it in its chain, whose right side is this one's left side."""
    continued: bool = False
    """Another link follows it in its chain."""
    misdivided: bool = False
    """Its display may be divided into statements in another way."""
    unread_condition: bool = False
    """A condition that was not read stands in its display."""
    has_unit: bool = False
    """It ends in a number and a word."""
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
    carried: bool = False
    """It is a step of an earlier part of the text, and here only a premise."""

    @property
    def placed_problem(self) -> str | None:
        at = self.problem_at
        return f"line {at.line}, column {at.column}: {self.problem}" if at else self.problem

    @property
    def chain(self) -> list[Statement]:
        """All the links of its chain, in order."""
        links = [self]
        while before := links[0].before:
            links.insert(0, before)
        for each in self.side:
            links += [each] * (each.before is links[-1])
        return links

    def is_sure_at(self, sentence: int, scope: Scope) -> bool:
        return not any(each.first <= sentence <= each.last and each.scope in scope.outwards() for each in self.lapses)


class RemarkKind(StrEnum):
    SIMILARLY = "similarly"
    """ "Similarly", "by symmetry", "with v and w switched"."""
    INDUCTION = "induction"
    """ "By induction", "iterating", "unrolling"."""
    ABSURD = "absurd"
    DECLARATION = "declaration"
    """It introduces `names`, and was understood."""
    UNREAD = "unread"
    """A clause that was not understood. It may bear on any symbol in its scope, and on its `names` beyond."""
    BASE = "base"
    """A base case that is said to hold."""
    REVERSIBLE = "reversible"
    DONE = "done"
    """ "As required", "this proves the claim"."""
    REASON = "reason"
    """A sentence with no formula that names `rules`."""
    THE_GOAL = "the goal"
    """ "Suppose that the claim holds", "suppose not". The hypothesis that it stands for follows it."""


class Weight(IntEnum):
    """The most that words which were not read may do. It is worked out only in an answer."""

    IDLE = auto()
    """Nothing: "this is a standard result"."""
    PLAIN = auto()
    """Give a reason or state a fact. They suppose nothing, and take nothing back."""
    SUPPOSING = auto()
    """Suppose something too, but take nothing back."""
    GIVING_UP = auto()
    """Say that the argument is unfinished, and perhaps that a line is wrong."""
    ANY = auto()


class Hint(StrEnum):
    """What an answer's words suggest of its argument. The words are in `library/gist.toml`."""

    SYMMETRY = auto()
    UNROLLING = auto()
    REVERSAL = auto()
    BOUNDS = auto()
    AGREEMENT = auto()
    EXTREME = auto()
    TRIAL = auto()
    GIVING_UP = auto()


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
    describes: bool = False
    """It says what its `names` are."""
    labelled: bool = False
    """It calls its symbols something, such as a width, that may be positive without a word being said."""
    heading: bool = False
    sentence: int = -1
    weight: Weight = Weight.ANY
    connective: Connective | None = None
    rules: frozenset[str] = frozenset()
    external: bool = False


@dataclass(frozen=True)
class Skipped:
    """Mathematics that is no step."""

    place: Place
    source: str
    reason: str
    display: bool = False
    """It is worked out only in an answer."""


@dataclass(kw_only=True)
class Document:
    symbols: Symbols
    entries: list[Statement | Remark] = field(default_factory=list)
    """The givens and the context's entries come first."""
    targets: list[Statement] = field(default_factory=list)
    domains: Domains = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    other_numbers: OtherNumbers = field(default_factory=OtherNumbers)
    complete: frozenset[str] = frozenset()
    """The symbols about which the context or the givens say all that there is to say."""
    answer: bool = False
    """It answers a problem whose givens and targets were supplied."""
    hints: dict[Hint, set[int]] = field(default_factory=dict)
    """In an answer, the sentences that give each."""
    notes: list[str] = field(default_factory=list)
    """What the context changed."""

    def own_statements(self) -> list[Statement]:
        """Without the givens and the context's."""
        return [each for each in self.entries if isinstance(each, Statement) and not each.external]

    def problem_formulas(self) -> list[Formula]:
        """The targets, the givens and the context's."""
        supplied = (each for each in self.entries if isinstance(each, Statement) and each.external)
        return [each.formula for each in (*self.targets, *supplied) if each.formula]
