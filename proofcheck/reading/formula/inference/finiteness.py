"""Which symbols may stand for infinity, or lack a finite mean."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from proofcheck.reading.formula.symbols.table import Shape, Table, drafted_shape
from proofcheck.terms import INF, ONE, Big, Binder, Call, Neg, Node, Opaque, Rel, Sym, may_be_infinite, walk

_NAMED_LAW = re.compile(r"\\sim\S* (?:\\(?:mathrm|text)\{([^}]+)\}|([tF])(?![A-Za-z]))")
_WITH_ALL_MOMENTS = re.compile(
    r"n|u|norm.*|gauss.*|mvn|unif.*|ber.*|bin.*|cat.*|mult.*|rad.*|poi.*|geo.*|exp.*|gam.*|beta?|dir.*|chi.*|lap.*"
)
"""The names of distributions, in lower case. One that is not among them, such as Cauchy's, may have heavy tails."""


def infer(table: Table, roots: Sequence[tuple[Node, bool]]) -> None:
    _mark_heavy_tails(table, [root for root, is_goal in roots if not is_goal])
    _mark_infinite_values(table, roots)


def _mark_heavy_tails(table: Table, hypotheses: Sequence[Node]) -> None:
    """A variable is presumed to have all moments only if the text names no distribution that may lack them."""
    for statement in walk(*hypotheses):
        law = _NAMED_LAW.search(statement.template) if isinstance(statement, Opaque) else None
        if law and not _WITH_ALL_MOMENTS.fullmatch((law[1] or law[2]).lower()):
            for shape in (drafted_shape(each) for each in statement.children if isinstance(each, Sym)):
                if table.has(shape, "random"):
                    table.mark(shape, "extended")


def _mark_infinite_values(table: Table, roots: Sequence[tuple[Node, bool]]) -> None:
    """The mark matters only to a statement about finiteness, so a text without one gets none."""
    raised = [(node, root) for root, _ in roots for node in walk(root) if isinstance(node, Rel) and node.rhs is INF]
    if not raised:
        return
    named = {shape for node, _ in raised for shape in _values(node.lhs)}
    # Nothing says that an unknown function, such as an entropy or a measure, has finite values.
    doubtful = {*table.traits["unbounded"], *(shape for shape in named if shape.brackets)}
    for node, root in raised:
        # Words may have defined the symbol, it may be a random time, or the text may go by cases on its being finite.
        if (shape := _alone(node.lhs)) and (table.document or table.has(shape, "random") or node is not root):
            doubtful.add(shape)
    stated = [node for node in walk(*(root for root, is_goal in roots if not is_goal)) if isinstance(node, Rel)]
    while news := {shape for relation in stated for shape in _tied(relation, doubtful)} - doubtful:
        doubtful |= news
    for shape in table.seen:
        if shape in doubtful and (shape in named or not table.has(shape, "integer")):
            table.mark(shape, "extended")


def _values(node: Node) -> set[Shape]:
    """The symbols that make the node infinite by being so: no index, and nothing under a series or a mean."""
    if isinstance(node, Sym):
        return {drafted_shape(node)}
    if may_be_infinite(node) or (isinstance(node, Big) and node.upper is INF):
        return set()
    bound = {Shape(node.index.name)} if isinstance(node, Binder) else set()
    return {shape for child in node.children for shape in _values(child)} - bound


def _alone(term: Node) -> Shape | None:
    """The symbol that the term is, but for its sign."""
    match term:
        case Neg(inner) | Call("abs", (inner,)):
            return _alone(inner)
    return drafted_shape(term) if isinstance(term, Sym) else None


def _tied(relation: Rel, doubtful: set[Shape]) -> Iterator[Shape]:
    """The symbols that a relation ties to something which may be infinite, or of which it says something unread.

    A bound with several symbols, such as R / (1 - q), names nothing.
    """
    for side, other in ((relation.lhs, relation.rhs), (relation.rhs, relation.lhs)):
        inside, outside = {drafted_shape(node) for node in walk(side) if isinstance(node, Sym)}, _values(other)
        if isinstance(side, Opaque) and other is ONE:
            yield from inside
        unbounded = any(map(may_be_infinite, walk(side))) or not doubtful.isdisjoint(_values(side))
        if unbounded and side is not INF and (relation.op == "=" or len(outside) == 1):
            yield from outside if _alone(other) else outside - inside
