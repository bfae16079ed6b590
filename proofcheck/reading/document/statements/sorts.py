"""Which symbols are only guessed to be real numbers or integers where a step stands.

The table of symbols gives each letter one sort. A proof that leans on a sort which the text does not surely give in
that scope has it as a need.
"""

import re
from collections.abc import Iterator

from proofcheck.reading.document.statements.latest import Latest
from proofcheck.reading.document.statements.meanings import presumption
from proofcheck.reading.document.statements.roles import indices_in, known, learn
from proofcheck.reading.outline import Scope, ScopeKind, Statement
from proofcheck.reading.prose.items import Note, Reach
from proofcheck.reading.prose.words.lexicon import Class
from proofcheck.terms import (
    ALL,
    And,
    Big,
    Call,
    Derivative,
    Div,
    Expect,
    Forall,
    Formula,
    IsInteger,
    Mul,
    Node,
    Notation,
    Num,
    Opaque,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    symbol_names,
    unfold,
    variables,
    walk,
)

_OF_THE_SAME = re.compile(f"[{Class.PRONOUN}{Class.DEFINITE}]{Class.ORDINAL}?[{Class.IS}{Class.ARE}]")
"""A clause whose subject has no noun, as "both are" and "the latter is" have not."""


class Sorts:
    def __init__(self) -> None:
        self._real: dict[str, Scope] = {}
        self._integer: dict[str, list[Statement]] = {}
        """The hypotheses and steps that declare a letter an integer, or use it as an index."""
        self._untyped: dict[str, Scope] = {}
        """The symbols that were brought in by words which were not read."""
        self._described: dict[str, Scope] = {}
        """The symbols of which such words say something, which may be that they are random."""
        self._partly_read: dict[str, Scope] = {}
        """The subjects and new symbols of any clause that was not read whole. Each may depend on other symbols."""
        self._latest = Latest()
        """The latest sentence that describes symbols, and those symbols."""
        self._unread_sentence: int | None = None
        """The latest one with a clause that was not read, and that has no subject of its own."""
        self._met = Latest()
        """The latest sentence with a relation, and the symbols that it brings in."""
        self._labelled: dict[str, int] = {}
        """The symbols that are only called something such as a value or a coefficient, each with its sentence."""
        self._maybe_complex: dict[str, Scope] = {}
        """Those whose sentence has unknown words: a Fourier coefficient is a number, but need not be real."""
        self._real_by_context: set[str] = set()
        self._brought_in: dict[str, Scope] = {}
        """The symbols that are first met among such words, which may make them random."""
        self._beside: dict[str, set[str]] = {}
        """For each symbol, those that stand in one unread clause with it."""
        self._other_objects: set[Scope] = set()

    def describe(self, names: frozenset[str], note: Note, *, has_a_sort: bool) -> None:
        scope = note.scope
        self._latest.add(note.sentence, names)
        for name in names:
            self._real.pop(name, None)
            self._maybe_complex.pop(name, None)
            self._integer[name] = [each for each in self._integer.get(name, []) if each.external]
        if has_a_sort:
            learn(self._real, names, scope)
            self._labelled |= dict.fromkeys(names if note.only_labelled else (), note.sentence)
        else:
            theorem = next((each for each in scope.outwards() if each.kind is ScopeKind.THEOREM), None)
            self._untyped |= dict.fromkeys(names, theorem or list(scope.outwards())[-1])

    def doubt(self, note: Note, subjects: frozenset[str]) -> None:
        self._partly_read |= dict.fromkeys(subjects, note.scope)
        self._unread_sentence = self._unread_sentence if subjects else note.sentence
        if not note.mentions and _OF_THE_SAME.match(note.classes):
            self._brought_in |= dict.fromkeys(self._met.of(note.sentence - 1), note.scope)
        if Class.UNKNOWN in note.classes:
            # "A step size, computed from $G$" says so of the symbol before it.
            trailing = self._latest.of(note.sentence) if note.letters and not subjects else ()
            self._described |= dict.fromkeys((*subjects, *trailing), note.scope)
            labelled = {name for name in self._latest.names if self._labelled.get(name) == note.sentence}
            self._maybe_complex |= dict.fromkeys(labelled - self._real_by_context, note.scope)
        if not note.mentions and note.other_objects:
            self._other_objects.add(note.scope)
            described = self._latest.of(note.sentence)
            for name in list(self._real) if note.reach is Reach.DEFINITIONS else described:
                self._real.pop(name, None)

    def bring_in(self, names: set[str], scope: Scope) -> None:
        self._partly_read |= dict.fromkeys(names, scope)
        self._brought_in |= dict.fromkeys(names, scope)

    def meet(self, new: frozenset[str], statement: Statement, *, conditioned: bool) -> None:
        """A relation brings these symbols in. The rest of its sentence, or the next one, may make them random."""
        if statement.defines or statement.external:
            return
        if conditioned or statement.sentence == self._unread_sentence:
            self._brought_in |= dict.fromkeys(new, statement.scope)
        self._met.add(statement.sentence, new)

    def make_random(self, names: frozenset[str], scope: Scope) -> None:
        self._described |= dict.fromkeys(names, scope)

    def name_together(self, names: frozenset[str]) -> None:
        for name in names:
            self._beside.setdefault(name, set()).update(names)

    def suppose(self, statement: Statement, *, types: bool, counts: bool, sets: frozenset[str]) -> None:
        """`types` is set if it says that its symbols are real, and `counts` if it says that they are integers.

        `sets` are the names among which is that of a set that they are said to lie in.
        """
        formula = statement.formula
        parts = formula.parts if isinstance(formula, And) else (formula,)
        if statement.defines:
            learn(self._real, {statement.defines}, statement.scope)
            # What is made of a symbol that may be random may be so too.
            sources = sorted(_outside_means(formula) - {statement.defines}) if formula else []
            doubted = [*map(self._described.get, sources), *map(self._untyped.get, sources)]
            if not set(statement.scope.outwards()).isdisjoint(doubted):
                self._described[statement.defines] = statement.scope
        elif types or any(isinstance(each, Rel) and each.op not in ("=", "!=") for each in parts):
            learn(self._real, statement.names, statement.scope)
            self._real_by_context |= statement.names if statement.external else set()
            for name in statement.names:
                self._maybe_complex.pop(name, None)
        elif homes := [self._untyped[name] for name in sets if name in self._untyped]:
            self._untyped |= dict.fromkeys(statement.names, homes[0])
        valued = {statement.defines} if statement.defines else set()
        for name in statement.names if counts else {*_indices(*statement.givens), *valued}:
            self._integer.setdefault(name, []).append(statement)

    def presumed_by(self, step: Statement, goal: Formula, complete: frozenset[str]) -> list[Formula]:
        """A context says all that there is to say of the symbols in `complete`."""
        for name in _indices(goal, *step.ranges):
            self._integer.setdefault(name, []).append(step)
        around = set(step.scope.outwards())
        needs = (*self._not_random(goal, around), *self._independent(goal, around), *self._numbers(step, goal, around))
        return [need for symbol, need in needs if symbol.name not in complete]

    def _not_random(self, goal: Formula, around: set[Scope]) -> Iterator[tuple[Sym, Formula]]:
        averaged = (node for node in walk(unfold(goal)) if isinstance(node, Expect))
        for symbol in (each for node in averaged for each in variables(node) if not each.random):
            homes = [self._described.get(symbol.name), self._untyped.get(symbol.name)]
            homes += [self._brought_in.get(symbol.name)] if symbol.sort is Sort.REAL else []
            if not around.isdisjoint(homes):
                yield symbol, presumption(r"#1 \text{ is not random}", symbol)

    def _independent(self, goal: Formula, around: set[Scope]) -> Iterator[tuple[Sym, Formula]]:
        """What is held fixed in a derivative or a sum. "The step size $h$ at round $t$" may hide a subscript."""
        for node in (node for node in walk(goal) if isinstance(node, Derivative) and isinstance(node.at, Sym)):
            for each in variables(node.body):
                if each.name != node.index.name and each is not node.at and self._partly_read.get(each.name) in around:
                    yield each, is_independent_of(each, node.at)
        for big in (node for node in walk(goal) if isinstance(node, Big)):
            for each in variables(big.body):
                if (
                    each.sort is Sort.REAL
                    and each is not big.index
                    and big.index.name in self._beside.get(each.name, ())
                ):
                    yield each, is_independent_of(each, big.index)

    def _numbers(self, step: Statement, goal: Formula, around: set[Scope]) -> Iterator[tuple[Sym, Formula]]:
        foreign = bool(around & self._other_objects)
        ordered, multiplied = _ordered(goal), _not_only_added(goal)
        for symbol in _operands(goal):
            name = symbol.name
            if symbol.sort is Sort.INTEGER and symbol in goal.free:
                if not any(_is_in_force(each, step, around) for each in reversed(self._integer.get(name, []))):
                    yield symbol, IsInteger(symbol)
            elif symbol.sort is Sort.REAL and (symbol.args or symbol in goal.free) and not symbol.random:
                scaled = ALL in symbol.args or (bool(symbol.args) and name not in multiplied)
                doubted = foreign or (self._untyped.get(name) in around and not scaled)
                doubted = doubted and not known(self._real, name, step.scope)
                doubted |= name in ordered and ALL not in symbol.args and known(self._maybe_complex, name, step.scope)
                if doubted:
                    yield symbol, presumption(r"#1 \in \mathbb{R}", Sym(name))


def _is_in_force(earlier: Statement, step: Statement, around: set[Scope]) -> bool:
    if earlier.scope in around:
        return earlier.is_sure_at(step.sentence, step.scope)
    home = next(scope for scope in earlier.scope.outwards() if scope.kind is not ScopeKind.SUPPOSITION)
    used_as_an_index = bool(earlier.formula and _indices(earlier.formula) & step.names)
    return earlier.lasting or (home in around and used_as_an_index)


def _ordered(goal: Formula) -> frozenset[str]:
    """The symbols in more than an equation of sums, products and quotients, which holds for complex numbers too."""
    places = (
        node
        for node in walk(goal)
        if isinstance(node, Call | Notation)
        or (isinstance(node, Rel) and node.op != "=")
        or (isinstance(node, Pow) and not (isinstance(node.exponent, Num) and node.exponent.value.denominator == 1))
    )
    return symbol_names(*places)


def _not_only_added(goal: Formula) -> frozenset[str]:
    """The symbols that need more than to be added and scaled, which anything in a vector space can be."""
    places: list[Node] = []
    for node in walk(goal):
        if isinstance(node, Mul):
            places += node.children[:-1]
        elif isinstance(node, Pow | Div):
            places.append(node.base if isinstance(node, Pow) else node.children[1])
        elif isinstance(node, Call) or (isinstance(node, Big) and node.op != "sum") or isinstance(node, Derivative):
            places.append(node)
    return frozenset(each.name for place in places for each in _operands(place))


def _outside_means(node: Node) -> frozenset[str]:
    if isinstance(node, Expect) and not node.varies:
        return frozenset()
    own = {node.name} if isinstance(node, Sym) else set()
    return frozenset(own).union(*map(_outside_means, [node.meaning] if isinstance(node, Notation) else node.children))


def is_independent_of(symbol: Sym, variable: Term) -> Formula:
    return presumption(r"#1 \text{ does not depend on } #2", symbol, variable)


def _indices(*formulas: Formula) -> frozenset[str]:
    limits = [
        end
        for node in walk(*formulas)
        if (isinstance(node, Big) and node.op != "integral") or isinstance(node, Forall)
        for end in (node.lower, node.upper)
    ]
    return indices_in(*formulas) | symbol_names(*limits)


def _operands(node: Node) -> Iterator[Sym]:
    """The symbols that are calculated with. Anything at all may be an argument."""
    if isinstance(node, Sym):
        yield node
    elif not isinstance(node, Opaque):
        for child in node.operands if isinstance(node, Notation) else node.children:
            yield from _operands(child)
