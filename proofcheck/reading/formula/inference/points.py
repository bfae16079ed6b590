"""Statements that a document makes of one point, as they are read, though it may mean them of all."""

from collections.abc import Iterator

from proofcheck.reading.formula.meaning import closure
from proofcheck.reading.formula.symbols.table import Shape, Table, drafted_shape
from proofcheck.terms import Node, Rel, Sym, walk


def stated_at_one_point(table: Table, roots: list[Node]) -> Iterator[Shape]:
    """The f of `f(x) > 0` and of `f(c) = 2c`, and the u of `u_k \\le \\sum_{j=0}^{k-1} u_j`."""
    for root in roots:
        for side in root.children if isinstance(root, Rel) and root.op != "=" else ():
            if isinstance(side, Sym) and side.free and None in table.domains.get(shape := drafted_shape(side), ()):
                yield from [] if table.has(shape, "function") else [shape]
    for root in table.hypotheses:
        if isinstance(root, Rel) and (letters := {*closure.points(table, root), *closure.limits(table, root)}):
            entries = (node for node in walk(root) if isinstance(node, Sym) and node.args)
            yield from (drafted_shape(entry) for entry in entries if not letters.isdisjoint(entry.free))
