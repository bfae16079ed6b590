"""Notation and words to which text that was not read may have given a meaning of its own.

A proof that leans on the usual meaning, in a scope where such text stands, has that meaning as a need.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from proofcheck.reading.formula.symbols.redefined import Usage
from proofcheck.reading.outline import Scope, Statement
from proofcheck.reading.prose.items import Convention, Note
from proofcheck.reading.prose.words.lexicon import Class
from proofcheck.terms import (
    EULER,
    ONE,
    PI,
    Expect,
    Formula,
    Notation,
    Opaque,
    Pow,
    Rel,
    Sym,
    Term,
    symbol_names,
    unfold,
    walk,
)
from proofcheck.terms.latex import to_latex


def presumption(latex: str, *terms: Term) -> Formula:
    """A need in words, with `#1` and so on for its terms."""
    return Rel("=", Opaque(f"[{latex}]", terms), ONE)


USUAL_ARITHMETIC = presumption(r"\text{the arithmetic is that of the reals}")
USUAL_NOTATION = presumption(r"\text{its notation has the usual meaning}")
ASSERTED_AS_IT_STANDS = presumption(r"\text{the words before it assert it, and change no hypothesis}")
_USUAL_MEASURE = presumption(r"\text{its means are over the distribution that was stated}")
_FROM_ONE = presumption(r"\mathbb{N} \text{ starts at 1}")
_USUAL = {
    Convention.NORMS: presumption(r"\text{the norm is Euclidean}"),
    Convention.LOGARITHMS: presumption(r"\text{the logarithm is natural}"),
    Convention.SUPERSCRIPTS: presumption(r"\text{its superscripts are powers}"),
}
_DISTRIBUTION = re.compile(r"\\sim\s*([^(]+?)(?:\\left)?\(")
_NATURALS = re.compile(r"\\mathbb\s?\{?N\b(?!\}?[_^])")
_NAMED_NORM = re.compile(r"(?:\||Vert)\}?(?:\^\{?2\}?)?_\{?2")


class _Topic(Enum):
    """The kinds of thing that may be in doubt. Each thing is a string."""

    CONVENTION = auto()
    PATTERN = auto()
    """A regular expression for LaTeX."""
    WORD = auto()
    """One that the text defines for itself, and so perhaps not as the library does."""
    NAME = auto()
    """A formula that stands alone among the words. It may be that of a constant or of a distribution."""
    OPERANDS = auto()
    """The names, with spaces between, of the symbols whose arithmetic may be another. With none, it is that of all."""
    REORDERED = auto()
    """A random variable that was taken, without loss of generality, to be the greater or the like."""
    NATURAL = auto()
    """A symbol that is a natural number, in a text that may count zero as one."""


class Meanings:
    def __init__(self, usage: Usage) -> None:
        self._usage = usage
        self._in_doubt: dict[tuple[_Topic, Scope], set[str]] = {}

    def _doubt(self, topic: _Topic, things: Iterable[str], scope: Scope) -> None:
        self._in_doubt.setdefault((topic, scope), set()).update(things)

    def _doubted(self, topic: _Topic, scope: Scope) -> set[str]:
        return {thing for around in scope.outwards() for thing in self._in_doubt.get((topic, around), ())}

    def doubt(self, note: Note) -> None:
        settled = {Convention.LOGARITHMS} if self._usage.log_base else set()
        self._doubt(_Topic.CONVENTION, note.conventions - settled, note.scope)
        self._doubt(_Topic.PATTERN, note.notations, note.scope)
        self._doubt(_Topic.WORD, note.defines, note.scope)
        self._doubt(_Topic.NAME, (each.partition("(")[0].strip() for each in note.letters), note.scope)
        if Class.OTHER_ARITHMETIC in note.classes:
            self.doubt_the_arithmetic(note.scope)

    def doubt_the_arithmetic(self, scope: Scope, *operands: Term) -> None:
        """Of the steps that have all these terms' symbols, as "$A + B$ is the union" does."""
        self._doubt(_Topic.OPERANDS, [" ".join(sorted(symbol_names(*operands)))], scope)

    def meet_naturals(self, statement: Statement, latex: str) -> None:
        if self._usage.zero_may_be_natural and _NATURALS.search(latex):
            self._doubt(_Topic.NATURAL, statement.names, list(statement.scope.outwards())[-1])

    def reorder(self, names: Iterable[str], scope: Scope) -> None:
        self._doubt(_Topic.REORDERED, names, scope)

    def may_have_own_meaning(self, notion: str, scope: Scope) -> bool:
        return not self._doubted(_Topic.WORD, scope).isdisjoint(re.findall("[a-z]+", notion.lower()))

    def may_have_own_parameters(self, distribution: str, scope: Scope) -> bool:
        """Whether those of the distribution that this LaTeX names may not be the usual ones."""
        named = not self._doubted(_Topic.NAME, scope).isdisjoint(map(str.strip, _DISTRIBUTION.findall(distribution)))
        return named or Convention.NOTATION in self._doubted(_Topic.CONVENTION, scope)

    def presumed_by(self, step: Statement, goal: Formula, latex: str, *, remeasured: bool) -> Iterator[Formula]:
        doubted = {topic: self._doubted(topic, step.scope) for topic in _Topic}
        if any(step.names.issuperset(operands.split()) for operands in doubted[_Topic.OPERANDS]):
            yield USUAL_ARITHMETIC
        constants = (to_latex(node) for node in walk(goal) if node in (PI, EULER))
        renamed = not doubted[_Topic.NAME].isdisjoint(constants)
        if renamed or any(re.search(pattern, latex) for pattern in doubted[_Topic.PATTERN]):
            yield USUAL_NOTATION
        means = [node for node in walk(unfold(goal)) if isinstance(node, Expect)]
        unconditional = bool(means) and not any(mean.varies for mean in means)
        remeasured |= Convention.MEANS in doubted[_Topic.CONVENTION]
        if (remeasured and unconditional) or not symbol_names(*means).isdisjoint(doubted[_Topic.REORDERED]):
            yield _USUAL_MEASURE
        if not step.names.isdisjoint(doubted[_Topic.NATURAL]):
            yield _FROM_ONE
        for convention, need in _USUAL.items():
            if convention in doubted[_Topic.CONVENTION] and _follows(convention, goal, latex):
                yield need


def _follows(convention: Convention, goal: Formula, latex: str) -> bool:
    """Whether the goal's reading rests on the convention."""
    if convention is Convention.NORMS:
        euclidean = any(isinstance(node, Notation) and node.kind == "norm2" for node in walk(goal))
        return euclidean and not _NAMED_NORM.search(latex)
    if convention is Convention.LOGARITHMS:
        return re.search(r"\\log(?!_)", latex) is not None
    return any(isinstance(node, Pow) and isinstance(node.base, Sym) for node in walk(goal))
