"""Choosing the few premises that a try at a proof is given. A wrong choice loses a proof, and never makes one.

Each premise costs the prover time whether it is used or not, and takes that time from the search for the goal.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

from proofcheck.judging.document.facts import Fact, in_order
from proofcheck.judging.document.premises.relevance import core_of
from proofcheck.judging.document.premises.unknowns import unknowns
from proofcheck.prove.engine.relevance import mark
from proofcheck.prove.shapes import has_operator
from proofcheck.terms import (
    Add,
    Big,
    Binder,
    Const,
    Div,
    Expect,
    Forall,
    Formula,
    Implies,
    Mul,
    Neg,
    Node,
    Notation,
    Num,
    Opaque,
    Rel,
    Size,
    Sort,
    Sym,
    walk,
)
from proofcheck.terms.traverse import REMEMBERED
from proofcheck.terms.vectors import letter_of, origin_of

Shape: TypeAlias = object
"""A term without its indices, so that a line still resembles itself when it is shifted, summed or averaged."""

LEAST_LIKENESS = 0.25
"""The share of what a line changes that must be of use to the step."""
REUSE = 0.3
"""What a shape still counts for when a line that was already chosen has it."""
SAME_SIDE = 0.4
"""What it adds that one side of a line has the shape of one side of the step, or is a value of the same function."""
SHORT = 16
"""A hypothesis of up to this many nodes, and with no sum or mean, costs next to nothing."""


def _parts(node: Node) -> tuple[Node, ...]:
    """The children that are more than an index, a limit or a condition."""
    match node:
        case Notation(_, operands):
            return operands
        case Binder() | Expect():
            return (node.body,)
        case Sym(args=args) | Opaque(args=args):
            return tuple(arg for arg in args if not _is_an_index(arg))
    return node.children


@lru_cache(maxsize=REMEMBERED)
def _is_an_index(node: Node) -> bool:
    if isinstance(node, Sym):
        return node.sort is Sort.INTEGER and not node.args
    return isinstance(node, Num | Const | Size | Add | Neg | Mul) and all(map(_is_an_index, node.children))


@lru_cache(maxsize=REMEMBERED)
def _shape(node: Node) -> Shape:
    labels = (field for field in node.fields[:1] if not isinstance(field, Node | tuple))
    parts = tuple(map(_shape, _parts(node)))
    return mark(node) if isinstance(node, Sym | Opaque) and not parts else (type(node), *labels, *parts)


def _subterms(node: Node) -> set[Node]:
    return {node}.union(*map(_subterms, _parts(node)))


def _shapes(nodes: Iterable[Node]) -> Iterator[Shape]:
    for node in nodes:
        if isinstance(node, Sym | Opaque):
            yield mark(node)
        linear = isinstance(node, Add | Neg | Mul | Div | Expect) or (isinstance(node, Big) and node.op == "sum")
        if not linear and not isinstance(node, Num | Const | Formula):
            yield _shape(node)


def _summands(node: Node, sign: int = 1) -> set[tuple[Node, int]]:
    if isinstance(node, Neg):
        return _summands(node.arg, -sign)
    return set().union(*(_summands(term, sign) for term in node.terms)) if isinstance(node, Add) else {(node, sign)}


@lru_cache(maxsize=REMEMBERED)
def _changed(formula: Formula) -> frozenset[Shape]:
    """The shapes in the summands that one side of a relation has and the other lacks."""
    match formula:
        case Forall(body=inner) | Implies(_, inner):
            return _changed(inner)
        case Rel(_, lhs, rhs):
            moved = (term for term, _ in _summands(lhs) ^ _summands(rhs))
            return frozenset(_shapes(set().union(*map(_subterms, moved))))
    return frozenset(_shapes(_subterms(formula)))


def _changed_by(fact: Fact) -> frozenset[Shape]:
    return frozenset().union(*map(_changed, [fact.line] if fact.line else fact.formulas))


def _sides(formula: Formula | None) -> set[Shape]:
    match formula:
        case Forall(body=inner) | Implies(_, inner):
            return _sides(inner)
        case Rel(_, lhs, rhs):
            sides = (side for side in (lhs, rhs) if not isinstance(side, Num))
            return {side.name if isinstance(side, Sym) else _shape(side) for side in sides}
    return set()


def _named_by(line: Fact) -> str | None:
    match line.line:
        case Rel("=", Sym(name), _) | Rel("=", _, Sym(name)):
            return name
    return None


def helpful(lines: Sequence[Fact], goal: Formula, definitions: Iterable[Fact], most: int) -> list[Fact]:
    """The lines that change what the step changes. What one of them brings in is then looked for in the others."""
    wanted = dict.fromkeys(_changed(goal).union(*map(_changed_by, definitions)), 1.0)
    left, chosen = {line: _changed_by(line) for line in lines}, list[Fact]()
    sides = _sides(goal)
    names = {node.name for node in _subterms(goal) if isinstance(node, Sym)}.difference(sides)

    def likeness(line: Fact) -> tuple[float, int]:
        weights = sorted(wanted.get(shape, 0) for shape in left[line])
        share = sum(weights) / (len(weights) + 1)
        return share + SAME_SIDE * (not sides.isdisjoint(_sides(line.line))), line.serial

    while left and len(chosen) < most and likeness(best := max(left, key=likeness))[0] >= LEAST_LIKENESS:
        chosen.append(best)
        # A line that only spells out a name of the step leaves all the work to the others.
        if (name := _named_by(best)) in names:
            names.remove(name)
            most += 1
        wanted |= {shape: REUSE if shape in wanted else 1.0 for shape in left.pop(best)}
    return in_order(chosen)


@lru_cache(maxsize=REMEMBERED)
def _subjects(formula: Formula) -> frozenset[str]:
    """The symbols that it speaks of, as against those that it only counts with."""
    names = {node.name for node in _subterms(formula) if isinstance(node, Sym) and (node.args or node in formula.free)}
    return frozenset(names.union(map(origin_of, names)))


@lru_cache(maxsize=REMEMBERED)
def is_short(formula: Formula) -> bool:
    return not has_operator(formula) and len(list(walk(formula))) <= SHORT


def bearing_on(goal: Formula, lines: Sequence[Fact], names: frozenset[str], givens: Sequence[Fact]) -> list[Fact]:
    """The givens that speak of what the step and the lines do. Only definitions and short ones lead on to others."""
    reached = set(names).union(*(line.names for line in lines))
    subjects = set(_subjects(goal)).union(*(_subjects(each) for line in lines for each in line.formulas))
    chosen: dict[Fact, None] = {}

    def bears(fact: Fact) -> bool:
        if fact.defines:
            return fact.defines in reached
        short = all(map(is_short, fact.formulas))
        own = frozenset().union(*map(_subjects, fact.formulas))
        return fact.names <= reached or not own.isdisjoint(reached if short else subjects)

    while more := [fact for fact in givens if fact not in chosen and bears(fact)]:
        chosen |= dict.fromkeys(more)
        reached = reached.union(*(fact.names for fact in more))
        reached |= set(map(origin_of, reached))
        subjects = subjects.union(*(_subjects(each) for fact in more if fact.defines for each in fact.formulas))
    return in_order(chosen)


def without_dead_ends(goal: Formula, premises: Sequence[Fact], kept: Collection[Fact]) -> list[Fact]:
    """Leave out each long relation with an unknown that nothing else speaks of, since that could make it true."""
    own = {fact: {each.name for formula in fact.formulas for each in unknowns(formula)} for fact in premises}
    own = {fact: set(map(letter_of, names)) for fact, names in own.items()}
    wanted = {letter_of(each.name) for each in unknowns(goal)}
    while True:
        counts = Counter(name for names in own.values() for name in names)
        lone = {name for name, count in counts.items() if count == 1} - wanted
        dead = [fact for fact in own if not lone.isdisjoint(own[fact]) and fact not in kept and _is_a_long_line(fact)]
        if not dead:
            return list(own)
        own = {fact: names for fact, names in own.items() if fact not in dead}


def _is_a_long_line(fact: Fact) -> bool:
    return all(isinstance(core_of(each), Rel) and not is_short(each) for each in fact.formulas)
