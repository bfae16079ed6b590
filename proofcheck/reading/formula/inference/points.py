"""Statements that a document makes of one point, as they are read, though it may mean them of all."""

from collections import Counter
from collections.abc import Iterator

from proofcheck.reading.formula.inference.dependence import COEFFICIENTS
from proofcheck.reading.formula.meaning.quantifiers import closure, extent
from proofcheck.reading.formula.symbols.table import Shape, Table, drafted_shape
from proofcheck.terms import Node, Rel, Sym, walk


def stated_at_one_point(table: Table, roots: list[Node]) -> Iterator[Shape]:
    """The f of `f(x) > 0` and of `f(c) = 2c`, and the u of `u_k \\le \\sum_{j=0}^{k-1} u_j`."""
    for root in roots:
        for side in root.children if isinstance(root, Rel) and root.op != "=" else ():
            if isinstance(side, Sym) and side.free and None in table.domains.get(shape := drafted_shape(side), ()):
                yield from [] if table.has(shape, "function") else [shape]
    mentions = Counter(letter for root in dict.fromkeys(table.hypotheses) for letter in root.free)
    for root in table.hypotheses:
        if not isinstance(root, Rel):
            continue
        symbols = [node for node in walk(root) if isinstance(node, Sym)]
        if letters := {*closure.points(table, root), *closure.limits(table, root)}:
            yield from (drafted_shape(entry) for entry in symbols if entry.args and not letters.isdisjoint(entry.free))
        others = {
            *table.traits["integer"],
            *table.traits["random"],
            *map(Shape, COEFFICIENTS if root.op == "=" else ()),
        }
        numbers = [letter for letter in extent.thresholds(root) if drafted_shape(letter) not in others]
        if any(mentions[letter] == 1 for letter in (*numbers, *extent.counted_to(root))):
            shapes = map(drafted_shape, symbols)
            yield from (shape for shape in shapes if shape.subscripts or table.has(shape, "random"))
