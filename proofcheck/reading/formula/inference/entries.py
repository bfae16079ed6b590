"""The families of entries that vectors stand for, and matrices too where they are read as tables."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from proofcheck.reading.formula.symbols.names import is_bold, is_capital
from proofcheck.reading.formula.symbols.table import Shape, Table, drafted_shape
from proofcheck.terms import (
    ALL,
    Add,
    Call,
    Determined,
    Div,
    Expect,
    Independent,
    Neg,
    Node,
    Notation,
    Opaque,
    Pow,
    Rel,
    Sym,
    map_children,
)
from proofcheck.terms.vectors import carriers


def find_tables(table: Table, nodes: list[Node]) -> None:
    """Matrices are read entry by entry where the text needs their entries, and asks nothing of them as wholes."""
    matrices = list(table.traits["matrix"])
    names = {shape.name for shape in matrices}
    arrays = {*matrices, *table.traits["vector"]}

    def has_any(node: Node, shapes: Collection[Shape]) -> bool:
        return any(isinstance(part, Sym) and drafted_shape(part) in shapes for part in summands_and_factors(node))

    normed = any(isinstance(node, Notation) and node.kind in ("norminf", "norm1") for node in nodes)
    sides = (node.children for node in nodes if isinstance(node, Rel) and node.op not in ("=", "!="))
    ordered = any(isinstance(side, Sym) and has_any(side, table.traits["vector"]) for pair in sides for side in pair)
    table.entrywise = normed or ordered or bool(table.stochastic)
    needed = table.entrywise or table.entries_of_products
    if not matrices or not (needed or any(shape.name in names and shape not in arrays for shape in table.seen)):
        return
    operations = [node for node in nodes if isinstance(node, Pow | Call) and node.children]
    capitals = [shape for shape in table.seen if table.document and is_bold(shape.name) and is_capital(shape.name)]
    on_matrices = [node for node in operations if has_any(node.children[0], (*matrices, *capitals))]
    by_entries = all(
        isinstance(node.base, Sym) and not isinstance(node.exponent, Neg | Div)
        if isinstance(node, Pow)
        else node.function in ("transpose", "trace", "abs")
        for node in on_matrices
        if isinstance(node, Pow) or node.function in ("transpose", "trace", "det")
    )
    square = all(rows is columns for rows, columns in table.matrix_sizes.values())
    applied = (
        square
        and Shape("I") not in table.seen
        and not any(isinstance(node, Pow) or node.function in ("transpose", "trace", "det") for node in on_matrices)
    )
    if not (applied or (needed and by_entries and not table.whole_matrices)):
        return
    table.traits["matrix"].clear()
    bases = (node.base for node in on_matrices if isinstance(node, Pow) and node.exponent.free)
    table.powered.update(drafted_shape(base) for base in bases if isinstance(base, Sym))
    table.entrywise = True
    for shape in (*matrices, *[Shape("I")] * (Shape("I") in table.seen)):
        table.mark(shape, "vector")
        if shape in table.matrix_sizes:
            table.dimensions[shape] = table.matrix_sizes[shape][not table.has(shape, "column")]
        table.tables.update([] if table.has(shape, "column") else [shape])


def find_wholes(table: Table, nodes: list[Node]) -> None:
    """A vector stands for its entries, and so does a family's name where it is only conditioned on."""
    numbers = {
        drafted_shape(child)
        for node in nodes
        if not isinstance(node, Opaque | Independent | Determined | Notation)
        for child in ((node.body,) if isinstance(node, Expect) else node.children)
        if isinstance(child, Sym)
    }
    vectors = list(table.traits["vector"])
    names = [shape.name for shape in table.seen]
    for shape in [*vectors, *(shape for shape in table.seen if shape not in numbers and names.count(shape.name) > 1)]:
        if not table.has(shape, "matrix") and not table.has(shape, "integer") and (full := larger(table, shape)):
            table.wholes[shape] = full
    slots = _slot_counts(table, nodes)
    for shape in table.tables:
        table.wholes.setdefault(shape, shape._replace(subscripts=shape.subscripts + 2))
    for shape in vectors:
        if shape not in table.wholes:
            count = slots.get(shape, 1)
            full = (
                shape._replace(subscripts=shape.subscripts + 1)
                if count == 1
                else shape._replace(brackets=shape.brackets + count)
            )
            table.wholes[shape] = full._replace(name=f"{{{full.name}}}") if table.has(full, "vector") else full
    for shape, full in list(table.wholes.items()):
        while full in table.wholes:
            full = table.wholes[shape] = table.wholes[full]
        table.seen[full] = None
        for trait in ("random", "constant", "integer"):
            if table.has(shape, trait):
                table.mark(full, trait)
        if shape in table.dimensions:
            table.dimensions[full] = table.dimensions.pop(shape)


def larger(table: Table, shape: Shape) -> Shape | None:
    """The family whose entries a name with fewer slots would stand for."""
    namesakes = [other for other in table.seen if other.name == shape.name and other != shape]
    wider = [other for other in namesakes if other.subscripts >= shape.subscripts and other.brackets >= shape.brackets]
    options = [other for other in wider if not table.has(other, "vector") and not table.has(other, "matrix")]
    return min(options, key=lambda other: (other.subscripts, -other.brackets), default=None)


def padded(table: Table, node: Node) -> Node:
    """A draft with the open slots of its vectors written out."""
    node = map_children(node, lambda child: padded(table, child))
    if not isinstance(node, Sym) or (full := table.wholes.get(shape := drafted_shape(node))) is None:
        return node
    cut = node.hidden + node.subscripts
    open_subscripts, open_brackets = (
        (ALL,) * (full.subscripts - shape.subscripts),
        (ALL,) * (full.brackets - shape.brackets),
    )
    args = node.args[:cut] + open_subscripts + node.args[cut:] + open_brackets
    return replace(node, name=full.name, args=args, subscripts=full.subscripts)


def summands_and_factors(node: Node) -> Iterator[Node]:
    yield node
    for child in carriers(node):
        yield from summands_and_factors(child)


def _slot_counts(table: Table, nodes: list[Node]) -> dict[Shape, int]:
    """A vector whose entries are never written has as many slots as those that it is added to."""
    counts = {
        shape: sum(full[1:]) - sum(shape[1:]) for shape, full in table.wholes.items() if shape not in table.tables
    }
    if max(counts.values(), default=1) == 1:
        return counts
    sums = [
        Add((node.lhs, node.rhs)) if isinstance(node, Rel) else node for node in nodes if isinstance(node, Add | Rel)
    ]
    groups = [[drafted_shape(part) for part in summands_and_factors(node) if isinstance(part, Sym)] for node in sums]
    for group in groups + groups[::-1]:
        vectors = [shape for shape in group if table.has(shape, "vector") and shape not in table.tables]
        if known := next((counts[shape] for shape in vectors if shape in counts), None):
            counts = dict.fromkeys(vectors, known) | counts
    return counts
