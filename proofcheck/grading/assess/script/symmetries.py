"""The renamings that "similarly" and "without loss of generality" might mean."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, permutations
from typing import TypeAlias

from proofcheck.terms import Formula, Neg, Node, Rel, Sort, Sym, map_children, walk

Renaming: TypeAlias = Callable[[Formula], Formula]

MAX_PERMUTED = 3
"""Symbols that are tried in every order. More have too many orders, and are only swapped in pairs."""


def symmetries(goal: Formula) -> Iterator[Renaming]:
    """Swaps and changes of sign. None is trusted: each renamed line is checked afresh."""
    alike: dict[tuple[object, ...], dict[str, None]] = {}
    for node in walk(goal):
        if isinstance(node, Sym) and (node.args or node in goal.free):
            alike.setdefault((len(node.args), node.sort, node.random), {})[node.name] = None
    for names in map(list, alike.values()):
        orders = permutations(names) if len(names) <= MAX_PERMUTED else ()
        swaps = ({a: b, b: a} for a, b in combinations(names, 2) if len(names) > MAX_PERMUTED)
        for mapping in (*(dict(zip(names, order, strict=True)) for order in list(orders)[1:]), *swaps):
            yield _renaming(mapping, frozenset())
    reals = [name for (_, sort, _), names in alike.items() if sort is Sort.REAL for name in names]
    for negated in dict.fromkeys((frozenset(reals), *(frozenset({name}) for name in reals))):
        yield _renaming({}, negated)


def _renaming(mapping: dict[str, str], negated: frozenset[str]) -> Renaming:
    def rename(node: Node) -> Node:
        node = map_children(node, rename)
        if isinstance(node, Sym) and node.name in negated:
            return Neg(node)
        return replace(node, name=mapping[node.name]) if isinstance(node, Sym) and node.name in mapping else node

    return lambda formula: map_children(formula, rename)


def is_a_choice_of_order(formula: Formula, goal: Formula) -> bool:
    """Whether it only says which is the larger of two things that the goal treats alike."""
    if not isinstance(formula, Rel) or formula.op == "=":
        return False
    return any(rename(formula) is Rel(formula.op, formula.rhs, formula.lhs) for rename in symmetries(goal))
