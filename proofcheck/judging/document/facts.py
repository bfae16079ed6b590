"""What is known at a point of a document, indexed by symbol so that finding what bears on a step costs little."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import count, islice

from proofcheck.kernel.sequent import Sequent
from proofcheck.reading.outline import Remark, Scope, ScopeKind, Statement
from proofcheck.terms import Formula, Rel, symbol_names
from proofcheck.terms.vectors import origin_of

MAX_PREMISES = 80
"""Hypotheses and definitions in one claim. A step that is tied to more is never refuted, as some were left out."""
LOOK_BACK = 30
"""Earlier lines weighed for each symbol of a step. A line further back is used if the step cites it."""


class Kind(Enum):
    HYPOTHESIS = auto()
    DEFINITION = auto()
    LEMMA = auto()
    """Proved from the hypotheses and definitions."""
    OPEN = auto()
    """Undecided, or proved from what is."""
    SLIP = auto()
    """Refuted or suspect, and so never a premise."""
    POSSIBLE = auto()
    """It may be meant to hold, so a counterexample should meet it; and a proof that uses it is conditional."""
    UNREAD = auto()
    """With no names, it may bear on every symbol."""
    DISTANT = auto()
    """Words that were not read in a section that has ended. They may bear on a symbol that is not declared afresh."""
    DECLARATION = auto()


_SUPPOSED = (Kind.HYPOTHESIS, Kind.DEFINITION, Kind.OPEN)
_CONSTRAINING = (Kind.HYPOTHESIS, Kind.OPEN, Kind.POSSIBLE, Kind.UNREAD)
_STAGES = (ScopeKind.CASE, ScopeKind.CONTRADICTION, ScopeKind.WLOG, ScopeKind.BASE, ScopeKind.INDUCTION)
_SERIAL = count()


@dataclass(eq=False)
class Fact:
    kind: Kind
    formulas: tuple[Formula, ...]
    origin: Statement | Remark
    scope: Scope
    names: frozenset[str] = frozenset()
    support: frozenset[Fact] = frozenset()
    """The hypotheses and definitions under which it was derived."""
    rests_on: frozenset[int] = frozenset()
    lines: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()
    binding: bool = False
    """An open line that is not true of itself, and so may be a condition that the text never called one."""
    sure: bool = True
    """An open line is not, if it is conditional, or if words that were not read may limit it."""
    owed: bool = False
    """A hypothesis that the text claims, as it does "x = 2k for some k", and that has not been proved."""
    theorem: bool = False
    identity: bool = False
    """An equation that needed no premise. It is no help with another equation, whose normal form has it built in."""
    line: Formula | None = None
    """A derived fact or a definition as it was written, before it was generalised."""
    proofs: dict[Formula, Sequent] = field(default_factory=dict)
    """Of a lemma's line and of each of its formulas, from what the text supposes and never from another lemma."""
    reach: frozenset[str] = frozenset()
    """The symbols that it bears on. With s = x + y, a hypothesis on s is one on x and y."""
    serial: int = field(default_factory=lambda: next(_SERIAL))

    def __post_init__(self) -> None:
        self.names = self.names or symbol_names(*self.formulas)

    @property
    def proof(self) -> Sequent | None:
        return self.proofs.get(self.line) if self.line else None

    @property
    def is_denied(self) -> bool:
        return isinstance(self.origin, Statement) and self.origin.denied

    @property
    def defines(self) -> str | None:
        return self.origin.defines if self.kind is Kind.DEFINITION and isinstance(self.origin, Statement) else None


def in_order(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(set(facts), key=lambda fact: fact.serial)


def _is_a_stage(fact: Fact) -> bool:
    """It is supposed in the course of an argument, which may well rest on a setting that the text leaves out."""
    relates = isinstance(fact.origin, Statement) and isinstance(fact.origin.formula, Rel)
    scope = fact.scope.parent if fact.scope.kind is ScopeKind.SUPPOSITION and fact.scope.parent else fact.scope
    return relates and scope.kind in _STAGES


class Facts:
    """Dictionaries serve as ordered sets."""

    def __init__(self) -> None:
        self._by_name: dict[tuple[Kind, str | None], dict[Fact, None]] = {}
        self._by_scope: dict[Scope, dict[Fact, None]] = {}
        self._by_label: dict[str, list[Fact]] = {}
        self._by_formula: dict[Formula, list[Fact]] = {}
        self.former: dict[str, dict[Fact, None]] = {}
        """For each symbol, what was supposed or defined with it and is no longer in force."""
        self.history: list[Fact] = []
        """Every fact that was ever added, in that order."""
        self.theorems: dict[Fact, None] = {}
        self.redefinitions: list[Fact] = []
        self.standing: set[Formula] = set()
        """What holds all through the text without being one of its lines, such as that an index set has a member."""

    def _keys(self, fact: Fact) -> list[tuple[Kind, str | None]]:
        names: Iterable[str | None] = [fact.defines] if fact.defines else fact.reach or [None]
        return [(fact.kind, name) for name in names]

    def add(self, fact: Fact) -> Fact:
        self._index(fact)
        self.history.append(fact)
        self._by_scope.setdefault(fact.scope, {})[fact] = None
        for formula in fact.formulas if fact.kind in _SUPPOSED else ():
            self._by_formula.setdefault(formula, []).append(fact)
        for label in fact.labels:
            self._by_label.setdefault(label, []).append(fact)
        if fact.theorem:
            self.theorems[fact] = None
        for earlier in (
            known for kind in _CONSTRAINING if fact.defines for known in self.about(kind, [fact.defines], None)
        ):
            self._index(earlier)
        return fact

    def _index(self, fact: Fact) -> None:
        fact.reach |= self.tied_to(fact.names, (Kind.DEFINITION,))[1] if fact.kind in _CONSTRAINING else fact.names
        for key in self._keys(fact):
            self._by_name.setdefault(key, {})[fact] = None

    def remove(self, fact: Fact) -> None:
        if self.holds(fact):
            for key in self._keys(fact):
                del self._by_name[key][fact]
            del self._by_scope[fact.scope][fact]
            self.theorems.pop(fact, None)
            for name in fact.names if fact.kind in (Kind.HYPOTHESIS, Kind.DEFINITION, Kind.POSSIBLE) else ():
                self.former.setdefault(name, {})[fact] = None

    def move(self, fact: Fact, scope: Scope) -> None:
        del self._by_scope[fact.scope][fact]
        fact.scope = scope
        self._by_scope.setdefault(scope, {})[fact] = None

    def holds(self, fact: Fact) -> bool:
        return fact in self._by_scope.get(fact.scope, {})

    def stating(self, formula: Formula) -> Iterator[Fact]:
        """The hypotheses, definitions and open lines in force that state the formula, the latest first."""
        return filter(self.holds, reversed(self._by_formula.get(formula, ())))

    def of_scope(self, scope: Scope) -> list[Fact]:
        return in_order(self._by_scope.get(scope, {}))

    def labelled(self, labels: Iterable[str]) -> list[Fact]:
        return in_order(
            fact for label in labels for fact in self._by_label.get(label, [])[-LOOK_BACK:] if self.holds(fact)
        )

    def about(self, kind: Kind, names: Iterable[str | None], most: int | None = LOOK_BACK) -> list[Fact]:
        """The latest facts of a kind that mention, or for definitions define, one of the names."""
        return in_order(fact for name in names for fact in islice(reversed(self._by_name.get((kind, name), {})), most))

    def tied_to(self, names: frozenset[str], kinds: tuple[Kind, ...]) -> tuple[list[Fact], frozenset[str], bool]:
        """The facts reached from symbol to symbol, all of their symbols, and whether that is every such fact."""
        found: dict[Fact, None] = {}
        reached = {*names, *map(origin_of, names)}
        frontier = sorted(reached)
        while frontier:
            fresh = [
                fact for kind in kinds for fact in self.about(kind, frontier, MAX_PREMISES + 1) if fact not in found
            ]
            room = MAX_PREMISES - len(found)
            found |= dict.fromkeys(in_order(fresh)[::-1][:room])
            met = frozenset().union(*(fact.names for fact in found))
            frontier = sorted({*met, *map(origin_of, met)} - reached)
            reached.update(frontier)
            if len(fresh) > room:
                return in_order(found), frozenset(reached), False
        return in_order(found), frozenset(reached), True

    def declarations(self, name: str) -> list[Fact]:
        """A definition does not declare the symbols on its right, nor does a case or an inductive hypothesis."""
        return [
            fact
            for kind in (Kind.HYPOTHESIS, Kind.DECLARATION)
            for fact in self.about(kind, [name])
            if name in fact.names and not _is_a_stage(fact)
            if not isinstance(origin := fact.origin, Statement) or origin.external or origin.defines in (None, name)
        ]

    def is_declared(self, name: str) -> bool:
        return bool(self.declarations(name))

    def holding(self, names: frozenset[str]) -> list[Fact]:
        """Unlike `mentioning`, this finds the right sides of definitions too, by going through every fact."""
        return in_order(fact for facts in self._by_scope.values() for fact in facts if fact.names & names)

    def mentioning(self, name: str) -> Iterator[Fact]:
        for kind in Kind:
            yield from (fact for fact in self.about(kind, [name], None) if name in fact.names)
