"""Walking, rebuilding and substituting into trees."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any, TypeVar, cast

from proofcheck.terms.nodes import Binder, Node, Notation, Sym, Term

N = TypeVar("N", bound=Node)
REMEMBERED = 5_000
"""How many results a function of trees keeps: about those of one step. More only fill the heap with dead terms."""


def walk(*roots: Node) -> Iterator[Node]:
    """Each distinct node once, parents first, left to right. It enters binders."""
    return iter(_below(roots[0]) if len(roots) == 1 else dict.fromkeys(chain.from_iterable(map(_below, roots))))


@lru_cache(maxsize=REMEMBERED)
def _below(root: Node) -> tuple[Node, ...]:
    seen: dict[Node, None] = {}
    stack = [root]
    while stack:
        node = stack.pop()
        if node not in seen:
            seen[node] = None
            stack += node.children[::-1]
    return tuple(seen)


def map_children(node: N, change: Callable[[Any], Node]) -> N:
    """The same node over changed children. A binder's index is a child."""
    children = tuple(map(change, node.children))
    if children == node.children:
        return node
    fields, at = list(node.fields), 0
    for place, field in enumerate(fields):
        if type(field) is tuple:
            fields[place] = children[at : (at := at + len(field))]
        elif isinstance(field, Node):
            fields[place] = children[at]
            at += 1
    return type(node)(*fields)


def variables(*roots: Node) -> list[Sym]:
    """The free variables, in order of first appearance."""
    free = frozenset().union(*(root.free for root in roots))
    return [node for node in walk(*roots) if isinstance(node, Sym) and node in free]


def symbol_names(*roots: Node) -> frozenset[str]:
    """The names of the free variables and of the families."""
    return _names(roots[0]) if len(roots) == 1 else frozenset().union(*map(_names, roots))


@lru_cache(maxsize=REMEMBERED)
def _names(root: Node) -> frozenset[str]:
    families = {node.name for node in walk(root) if isinstance(node, Sym) and node.args}
    return frozenset(families.union(variable.name for variable in root.free))


def fresh(like: Sym, *avoid: Node) -> Sym:
    """A variable like this one that is free in none of `avoid`."""
    taken = {variable.name for node in avoid for variable in node.free}
    name = like.name
    while name in taken:
        name += "'"
    return replace(like, name=name)


def substitute(node: N, values: Mapping[Sym, Term]) -> N:
    """Replace free variables all at once, renaming a bound index wherever it would capture."""
    free = node.free
    if free.isdisjoint(values):
        return node
    relevant = tuple([pair for pair in values.items() if pair[0] in free])
    return cast(N, _substituted(node, relevant))


@lru_cache(maxsize=REMEMBERED)
def _substituted(node: Node, pairs: tuple[tuple[Sym, Term], ...]) -> Node:
    """Remembered, since trees share their parts. Every variable in `pairs` is free in the node."""
    values = dict(pairs)
    if isinstance(node, Sym) and not node.args:
        return values[node]
    if not isinstance(node, Binder):
        return map_children(node, lambda child: substitute(child, values))
    inner = {old: new for old, new in pairs if old is not node.index and old in node.body.free}
    index = node.index
    if any(index in new.free for new in inner.values()):
        index = inner[node.index] = fresh(index, node.body, *inner.values())
    limits = [substitute(child, values) for child in node.children[1:-1]]
    labels = [field for field in node.fields if not isinstance(field, Node)]
    fields = (*labels, index, *limits, substitute(node.body, inner))
    return type(node)(*fields)


def unfold(node: N) -> N:
    """The tree with every `Notation` replaced by its meaning."""
    return cast(N, _unfolded(node))


@lru_cache(maxsize=REMEMBERED)
def _unfolded(node: Node) -> Node:
    return _unfolded(node.meaning) if isinstance(node, Notation) else map_children(node, _unfolded)
