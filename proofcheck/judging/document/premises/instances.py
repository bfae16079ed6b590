"""A line about the value of a function at a letter, taken to hold at other arguments too.

The text may have meant only that letter, so a proof that uses the wider statement is conditional on it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from proofcheck.judging.document.facts import Fact
from proofcheck.prove.shapes import entries, is_equation
from proofcheck.reading.formula import Quantified, Symbols
from proofcheck.reading.formula.meaning.quantifiers.closure import is_a_point
from proofcheck.reading.outline import Statement
from proofcheck.terms import (
    TWO,
    Binder,
    Derivative,
    Expect,
    Formula,
    Node,
    Opaque,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    map_children,
    symbol_names,
    walk,
)
from proofcheck.terms.traverse import N
from proofcheck.terms.vectors import letter_of


def at_other_arguments(goal: Formula, facts: Sequence[Fact], symbols: Symbols) -> Iterator[Formula]:
    """For each function that the goal applies elsewhere, the latest of the facts that gives its value."""
    applied = [entry for entry, _ in entries(goal) if len(entry.args) > entry.subscripts]
    bound = {node.index for node in walk(goal) if isinstance(node, Binder)}
    given: set[str] = set()
    for fact in reversed(facts) if applied else ():
        line = fact.line or (fact.origin.formula if isinstance(fact.origin, Statement) else None)
        if not isinstance(line, Rel) or fact.is_denied:
            continue
        line = _at_fixed_arguments(line)
        head = _head(line)
        values = [head] if head else [entry for entry, _ in entries(line)]
        own = [value for value in values if any(letter_of(each.name) == letter_of(value.name) for each in applied)]
        if head and isinstance(line.lhs, Derivative) and _order(line.lhs) not in map(_order, walk(goal)):
            continue
        letters = list(dict.fromkeys(filter(_is_a_letter, _arguments(line, own))))
        if not letters or (head and letter_of(head.name) in given):
            continue
        moved = head and any(letter_of(each.name) == letter_of(head.name) and each is not head for each in applied)
        # Any other relation is widened only where the goal runs over the very letter, as an integral does.
        if moved or bound.issuperset(letters) or (head and not bound.isdisjoint(letters)):
            given.update([letter_of(head.name)] if head else [])
            yield from (each for each in _for_all(line, letters, symbols) if each not in fact.formulas)


def _at_fixed_arguments(line: Rel) -> Rel:
    """A formula for a function holds at fixed arguments too, though its letter may stand for a random one."""
    head = _head(line)
    letters = {arg.name for arg in head.args[head.subscripts :] if isinstance(arg, Sym) and arg.random} if head else ()

    def fixed(node: N) -> N:
        node = map_children(node, fixed)
        return cast(N, replace(node, random=False)) if isinstance(node, Sym) and node.name in letters else node

    return fixed(line) if letters and not any(isinstance(node, Expect) for node in walk(line)) else line


def _order(node: Node) -> int:
    return 1 + _order(node.body) if isinstance(node, Derivative) else 0


def _head(line: Rel) -> Sym | None:
    """The function whose value, or whose derivative, the line spells out."""
    side = line.lhs
    while isinstance(side, Derivative):
        side = side.body
    spelt_out = is_equation(line) and isinstance(side, Sym) and side.name not in symbol_names(line.rhs)
    return side if spelt_out and isinstance(side, Sym) and len(side.args) > side.subscripts else None


def _arguments(line: Rel, values: Sequence[Sym]) -> list[Term]:
    """Those that the rest of the line depends on in a way that is understood."""
    places = [line.lhs.at] if isinstance(line.lhs, Derivative) and values else []
    places += [arg for value in values for arg in value.args[value.subscripts :] if arg.free <= line.free]
    places = [place.base if isinstance(place, Pow) and place.exponent is TWO else place for place in places]
    hidden = {arg.name for node in walk(line) if isinstance(node, Opaque) for arg in node.args if isinstance(arg, Sym)}
    both = symbol_names(line.lhs) & symbol_names(line.rhs)
    understood = both if not any(isinstance(node, Opaque) for node in walk(line.rhs)) else both & hidden
    return [place for place in places if isinstance(place, Sym) and place.name in understood]


def _is_a_letter(term: Term) -> bool:
    plain = isinstance(term, Sym) and not term.args and term.sort is Sort.REAL
    return not term.varies and (plain or is_a_point(term))


def _for_all(line: Rel, letters: Sequence[Term], symbols: Symbols) -> tuple[Formula, ...]:
    named = [letter for letter in letters if isinstance(letter, Sym)]
    numbers = tuple(letter for letter in named if not is_a_point(letter))
    kept = line.free.difference(named, symbols.free_indices(line))
    over = Quantified(bound=numbers, vectors=tuple(letter for letter in named if letter not in numbers))
    return symbols.asserted(line, over, [letter.name for letter in kept])
