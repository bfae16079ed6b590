"""Which random quantities a term is a function of."""

from collections.abc import Iterator
from functools import lru_cache

from proofcheck.terms import ALL, Binder, Expect, Node, Opaque, Sym, Term, map_children
from proofcheck.terms.traverse import REMEMBERED


def sources(node: Node, bound: frozenset[Sym] = frozenset()) -> Iterator[Term]:
    """Random terms that together determine the node. A slot that a binder or a random index runs over is `ALL`."""
    if not node.varies:
        return
    match node:
        case Sym(random=True) | Opaque(random=True):
            loose = [arg for arg in node.args if arg.varies or not bound.isdisjoint(arg.free)]
            yield map_children(node, lambda arg: ALL if arg in loose else arg)
            for arg in loose:
                yield from sources(arg, bound)
        case Expect(_, given):
            for part in given:
                yield from sources(part, bound)
        case _:
            inner = bound | {node.index} if isinstance(node, Binder) else bound
            for child in node.children:
                yield from sources(child, inner)


def covers(whole: Term, part: Term) -> bool:
    """Whether `part` is `whole`, or is among the entries for which `whole` stands."""
    if isinstance(whole, Sym) and isinstance(part, Sym) and whole.name == part.name:
        pairs = zip(whole.args, part.args, strict=False)
        return len(whole.args) == len(part.args) and all(slot is ALL or slot is arg for slot, arg in pairs)
    return whole is part


@lru_cache(maxsize=REMEMBERED)
def is_determined(node: Node, by: tuple[Term, ...]) -> bool:
    """Whether the shape of the node shows it to be a function of `by`."""
    if not node.varies or node in by:
        return True
    if isinstance(node, Sym | Opaque | Binder) and (not isinstance(node, Sym | Opaque) or node.random):
        return all(any(covers(whole, source) for whole in by) for source in sources(node))
    return all(is_determined(child, by) for child in (node.given if isinstance(node, Expect) else node.children))
