"""Which symbols are vectors, whole families or matrices.

Taking a number for a matrix only loses proofs, while the reverse would commute a product. So doubt goes to matrices.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from proofcheck.reading.formula.inference.entries import find_tables, find_wholes, larger, summands_and_factors
from proofcheck.reading.formula.inference.numbers import Numbers, is_a_coefficient, is_a_tie, is_transposed
from proofcheck.reading.formula.symbols import guesses
from proofcheck.reading.formula.symbols.names import core, is_bold, is_capital, is_upright
from proofcheck.reading.formula.symbols.table import Shape, Table, drafted_shape
from proofcheck.terms import (
    ALL,
    ONE,
    Add,
    Big,
    Call,
    Div,
    Mul,
    Neg,
    Node,
    Notation,
    Num,
    Opaque,
    Pow,
    Rel,
    Size,
    Sort,
    Sym,
    walk,
)
from proofcheck.terms.vectors import carriers, summand_ends

_USUAL_SCALARS = (r"\sigma", r"\tau", r"\pi", "n", "N")
_VALUE_FUNCTIONS = ("V", "Q", "J", "U")
_NUMBERED = re.compile(r"(.+)_\{?[1-9][\d, ]*\}?")
_BOLD = r"\mathbf"


def infer(table: Table, roots: Sequence[Node]) -> None:
    nodes = list(walk(*roots))
    find_tables(table, nodes)
    _Arrays(table, nodes).infer()
    find_wholes(table, nodes)
    _doubt_numbered_names(table)


def _doubt_numbered_names(table: Table) -> None:
    """Beside a vector x, a number `x_1` is read as unrelated to it, and may be its first entry."""
    arrays = {*table.traits["vector"], *table.traits["matrix"]}
    names = {shape.name for shape in arrays}
    for shape in table.seen:
        if shape not in arrays and (numbered := _NUMBERED.fullmatch(shape.name)) and numbered[1] in names:
            table.guess(guesses.ENTRY, shape)


def _base(node: Node) -> Node:
    while isinstance(node, Pow) or is_transposed(node):
        node = node.children[0]
    return node


class _Arrays:
    def __init__(self, table: Table, nodes: list[Node]) -> None:
        self.table = table
        self.nodes = nodes
        self.news = False
        self.measured: Counter[Shape] = Counter()
        """How many norms, inner products and transposes have a summand that ends in each symbol."""
        self.scalars = {*table.traits["scalar"], *table.traits["integer"]}
        self.matrices = bool(table.traits["matrix"])
        self.numbers = Numbers(table, self.scalars, self._is_array)

    def infer(self) -> None:
        table = self.table
        declared = {*table.traits["matrix"], *table.traits["vector"]}
        operands = [operand for node in self.nodes for operand in self._operands(node)]
        bold = [shape for shape in table.seen if is_bold(shape.name) and not shape.brackets]
        listed = table.document and any(isinstance(node, Opaque) and node.sort is Sort.MATRIX for node in self.nodes)
        if not (operands or bold or listed or self.matrices or table.traits["vector"]):
            return
        self._find_scalars(operands)
        for shape in bold:
            if not shape.subscripts or Shape(shape.name) not in table.seen:
                self._mark(shape)
        self.matrices = self.matrices or (not table.tables and any(map(self._needs_matrices, self.nodes)))
        if table.document:
            self._spread_all(operands)
            if not self.matrices:
                self._find_acting_capitals(declared)
        if self.matrices:
            self._mark_capitals()
        self._spread_all(operands)
        table.numbers = self.scalars | self.numbers.shown
        table.entrywise |= any(isinstance(node, Rel) and self._orders_columns(node) for node in self.nodes)
        if self.matrices:
            self._find_columns(declared)
            for shape in list(table.traits["vector"]):
                table.mark(shape, "column")
                table.mark(shape, "matrix")
            table.traits["vector"].clear()
            # The entries of a matrix are not tied to it here.
            names = {shape.name for shape in table.traits["matrix"]}
            entries = {shape.name for shape in table.seen if shape.name in names and not table.has(shape, "matrix")}
            sure = declared | (self.measured.keys() & set(table.traits["column"]))
            unsure = [shape for shape in table.seen if shape.name in names and shape not in sure]
            table.guess(guesses.ARRAY, *unsure, *(shape for shape in table.seen if shape.name in entries))

    def _operands(self, node: Node) -> Sequence[Node]:
        if isinstance(node, Notation) and node.kind.startswith(("norm", "inner")):
            return node.operands
        return node.args if isinstance(node, Call) and node.function in ("transpose", "trace", "det") else ()

    def _find_scalars(self, operands: Sequence[Node]) -> None:
        """A document may use a letter for a number in one example and for a vector elsewhere. The commoner use wins."""
        table = self.table
        uses = Counter(shape for node in self.nodes for shape in set(self._shown_scalar(node)))
        self.measured.update(shape for each in operands for shape in set(map(drafted_shape, _summands(each))))
        contested = [shape for shape, count in uses.items() if table.document and self.measured[shape] >= count]
        table.guess(guesses.ARRAY, *(shape for shape in table.seen if shape in contested))
        self.scalars.update(uses.keys() - contested)

    def _shown_scalar(self, node: Node) -> Iterator[Shape]:
        """What stands in a denominator, an exponent or a root, or before an identity matrix, is a number."""
        if isinstance(node, Pow) and not any(map(self._is_whole_capital, walk(node.base))):
            yield from self._scalars_in(node.base)  # A vector has no powers.
        match node:
            case Div(_, inner) | Pow(_, inner) | Call("sqrt" | "log" | "exp" | "gamma" | "factorial", (inner,)):
                yield from self._scalars_in(inner)
            case Add(terms) if ONE in terms:
                yield from self._scalars_in(node)
            case Mul((*front, Div() as inner, Sym(name))) if core(name) == "I":
                yield from self._scalars_in(Mul((*front, inner)))
            case Big(lower=lower, upper=upper) if not isinstance(upper, Size):
                yield from self._scalars_in(Add((lower, upper)))
            case Rel("<" | ">", Sym() as inner, Num()) | Rel("<" | ">", Num(), Sym() as inner):
                yield from () if is_capital(inner.name) else self._scalars_in(inner)

    def _scalars_in(self, number: Node) -> Iterator[Shape]:
        if isinstance(number, Sym):
            yield from () if self._is_array(number) else [drafted_shape(number)]
        elif isinstance(number, Add | Neg | Div | Pow) or (
            isinstance(number, Mul) and not any(map(is_transposed, walk(number)))
        ):
            for child in number.children:
                yield from self._scalars_in(child)

    def _may_be_array(self, shape: Shape) -> bool:
        usual = self.matrices and core(shape.name) in _USUAL_SCALARS and not is_bold(shape.name)
        named = is_upright(shape.name) and not (shape.brackets and shape in self.measured)
        return not (usual or named or shape in self.scalars or shape in self.numbers.shown)

    def _is_capital(self, node: Node) -> bool:
        base = _base(node)
        if not isinstance(base, Sym) or not is_capital(base.name):
            return False
        return (
            self._may_be_array(shape := drafted_shape(base))
            and not shape.brackets
            and not self.table.has(shape, "vector")
        )

    def _is_entry(self, symbol: Sym) -> bool:
        return bool(symbol.subscripts) and Shape(symbol.name) in self.table.seen

    def _is_whole_capital(self, node: Node) -> bool:
        return isinstance(node, Opaque) or (
            isinstance(node, Sym) and is_capital(node.name) and not self._is_entry(node)
        )

    def _needs_matrices(self, node: Node) -> bool:
        """Whether this is beyond vectors read entry by entry."""
        if isinstance(node, Call) and node.function in ("trace", "det"):
            return True
        if isinstance(node, Call) and is_transposed(node):
            return any(self._is_capital(part) for part in summands_and_factors(node.args[0]))
        if not isinstance(node, Mul):
            return False
        if any(
            isinstance(base := _base(each), Opaque) and base.template.startswith(r"\nabla^{2}")
            for each in node.factors[:-1]
        ):
            return any(map(is_transposed, node.factors)) or any(isinstance(each, Pow) for each in node.factors)
        if self.table.document and any(
            Sym("I") in _base(factor).children for factor in node.factors[:-1] if isinstance(_base(factor), Add)
        ):
            return any(map(self._is_array, node.factors)) or any(
                isinstance(factor, Pow) and factor.exponent is Neg(ONE) for factor in node.factors
            )
        rows = [place for place, factor in enumerate(node.factors) if is_transposed(factor)]
        if rows and (rows[-1] == len(node.factors) - 1 or any(map(self._is_capital, node.factors[rows[0] :]))):
            return True
        capitals = [place for place, factor in enumerate(node.factors) if self._is_capital(factor)]
        after = node.factors[capitals[0] + 1 :] if capitals and self.table.document else ()
        return any(self._is_array(factor) or _BOLD in getattr(_base(factor), "name", "") for factor in after)

    def _spread_all(self, operands: Sequence[Node]) -> None:
        """Being an array and being a number spread through sums a step at a time, so the nearest evidence wins.

        A sum that has both passes on neither, lest one misread product turn a whole text into vectors.
        """
        sums = [node for node in self.nodes if isinstance(node, Add | Rel)]
        self.news = True
        while self.news:
            self.news = False
            for operand in operands:
                self._make_array(operand)
            for node in self.nodes:
                if isinstance(node, Mul):
                    self._spread_along(node.factors)
            kinds = [(node, any(map(self._is_array, node.children)), self._has_a_number(node)) for node in sums]
            parts = (part for node, array, number in kinds if number and not array for part in node.children)
            shown = {shape for part in parts for shape in self.numbers.factors(part)} - self.numbers.shown
            self.numbers.shown |= shown
            self.news |= bool(shown)
            for node in (node for node, array, number in kinds if array and not number):
                self._spread(node)

    def _has_a_number(self, node: Node) -> bool:
        return self.table.document and not is_a_tie(node) and any(map(self.numbers.is_one, node.children))

    def _find_acting_capitals(self, declared: set[Shape]) -> None:
        """A capital before a vector is a matrix, unless it is shown to be a number."""
        table = self.table
        capitals = [shape for shape in table.traits["vector"] if is_capital(shape.name) and not shape.brackets]
        inferred = set(capitals) - declared
        pairs = (pair for node in self.nodes if isinstance(node, Mul) for pair in pairwise(node.factors))
        acting = [
            left
            for left, right in pairs
            if self._is_array(right)
            and (self._is_capital(left) or (isinstance(left, Sym) and drafted_shape(left) in inferred))
        ]
        if table.tables or (table.entrywise and all(isinstance(each, Sym) for each in acting)):
            for each in acting:
                self._make_table(each)
        elif acting:
            self.matrices = True
            for shape in (shape for shape in capitals if shape in inferred):
                del table.traits["vector"][shape]
                table.mark(shape, "matrix")

    def _make_table(self, node: Node) -> None:
        if isinstance(node, Sym) and is_capital(node.name) and drafted_shape(node) not in self.table.tables:
            self.table.tables.add(drafted_shape(node))
            self.table.mark(drafted_shape(node), "vector")
            self.news = True

    def _is_table_valued(self, node: Node) -> bool:
        if not isinstance(node, Mul):
            return self._is_table(node) or any(map(self._is_table_valued, carriers(node)))
        arrays = [factor for factor in node.factors if self._is_array(factor)]
        return (
            bool(arrays)
            and not self._is_row(arrays[0])
            and (self._is_table_valued(arrays[-1]) or self._is_row(arrays[-1]))
        )

    def _orders_columns(self, relation: Rel) -> bool:
        return relation.op not in ("=", "!=") and all(map(self._is_column, relation.children))

    def _find_columns(self, declared: set[Shape]) -> None:
        """A capital is a column if it is added to one, or is a value function under a sup norm, and acts on nothing."""
        table = self.table
        products = (node.factors for node in self.nodes if isinstance(node, Mul))
        acting = {
            _base(factor)
            for factors in products
            for factor in [each for each in factors if self._is_array(each) and not is_transposed(each)][:-1]
        }
        whole = {drafted_shape(each) for each in acting if isinstance(each, Sym)} | declared
        sups = (node for node in self.nodes if isinstance(node, Notation) and node.kind == "norminf")
        found = [each for node in sups for each in _summands(node.operands[0]) if core(each.name) in _VALUE_FUNCTIONS]
        sums = [
            [each for child in node.children for each in _summands(child)]
            for node in self.nodes
            if isinstance(node, Add | Rel) and not is_a_tie(node)
        ]
        while True:
            found += [each for ends in sums if any(map(self._is_column, ends)) for each in ends]
            news = {drafted_shape(each) for each in found}.intersection(table.traits["matrix"]) - whole
            if not news:
                return
            for shape in [shape for shape in table.traits["matrix"] if shape in news]:
                del table.traits["matrix"][shape]
                table.mark(shape, "vector")

    def _mark_capitals(self) -> None:
        """In a document with matrices every capital is one, but for numbers and entries that are never used as one."""
        operands: list[Node] = []
        for node in self.nodes:
            if isinstance(node, Mul) and sum(map(self._is_capital, node.factors)) > 1:
                operands += map(_base, node.factors)
            elif isinstance(node, Call | Pow) and isinstance(node.children[-1], Sym | Neg):
                operands += [_base(node.children[0])]
        # In a claim, they are those under a transposition, a trace or a determinant.
        under = (part for node in self.nodes if isinstance(node, Call) for part in self._operands(node))
        bounds = self._bounds(operands) if self.table.document else set()
        for node in self.nodes if self.table.document else walk(*under):
            whole = isinstance(node, Sym) and (not self._is_entry(node) or node in operands)
            if isinstance(node, Sym) and whole and self._is_capital(node) and drafted_shape(node) not in bounds:
                self._mark(drafted_shape(node))

    def _bounds(self, operands: Sequence[Node]) -> set[Shape]:
        """The capitals that stand in an inequality, and that nothing uses as a matrix."""
        orders = (node for node in self.nodes if isinstance(node, Rel) and node.op not in ("=", "!="))
        compared = (part for order in orders for side in order.children for part in summands_and_factors(side))
        products = (node for node in self.nodes if isinstance(node, Mul) and any(map(self._is_array, node.factors)))
        used = walk(*operands, *products)
        return _shapes(compared) - _shapes(used) - self.measured.keys() if not self.table.entrywise else set()

    def _mark(self, shape: Shape) -> None:
        table = self.table
        if not (table.has(shape, "matrix") or table.has(shape, "vector")):
            matrix = is_capital(shape.name) and (self.matrices or _BOLD in shape.name) and not table.tables
            table.mark(shape, "matrix" if matrix else "vector")
            self.matrices = self.matrices or matrix
            self.news = True

    def _is_array(self, node: Node) -> bool:
        match node:
            case Sym():
                shape = drafted_shape(node)
                return self.table.has(shape, "matrix") or self.table.has(shape, "vector") or ALL in node.args
            case Opaque():
                return ALL in node.args or (node.sort is Sort.MATRIX and self.matrices)
            case Pow() | Call("transpose"):
                return self._is_array(node.children[0]) and (
                    self.matrices or self._is_table(node) or not isinstance(node, Pow)
                )
            case Mul():
                arrays = [factor for factor in node.factors if self._is_array(factor)]
                if len(arrays) < 2 or not self._is_column(arrays[-1]):
                    return bool(arrays)
                # Two vectors side by side may be an inner product, or a product entry by entry.
                return not (self._is_row(arrays[0]) or self._is_column(arrays[0]))
        return any(map(self._is_array, carriers(node)))

    def _is_table(self, node: Node) -> bool:
        return isinstance(base := _base(node), Sym) and drafted_shape(base) in self.table.tables

    def _is_row(self, node: Node) -> bool:
        return self._is_column(node.children[0]) if is_transposed(node) else any(map(self._is_row, carriers(node)[:1]))

    def _is_column(self, node: Node) -> bool:
        if isinstance(node, Sym) and drafted_shape(node) in self.table.tables:
            return False
        if isinstance(node, Sym):
            return self.table.has(drafted_shape(node), "vector") or self.table.has(drafted_shape(node), "column")
        if isinstance(node, Mul):
            return any(map(self._is_column, [factor for factor in node.factors if self._is_array(factor)][-1:]))
        return ALL in node.args if isinstance(node, Opaque) else any(map(self._is_column, carriers(node)))

    def _make_array(self, node: Node) -> None:
        """The node is a vector or matrix, so something in each of its summands is."""
        if isinstance(node, Sym):
            if self._may_be_array(drafted_shape(node)) and node.sort is Sort.REAL and ALL not in node.args:
                self._mark(drafted_shape(node))
        elif isinstance(node, Mul):
            known = [factor for factor in node.factors if self._is_array(factor)]
            candidates = [factor for factor in node.factors if any(self._candidates(factor))]
            likely = [
                factor for factor in candidates if isinstance(factor, Sym) and larger(self.table, drafted_shape(factor))
            ]
            for factor in known or likely[-1:] or candidates[-1:]:
                self._make_array(factor)
        elif isinstance(node, Pow):
            if self.matrices and is_capital(getattr(_base(node), "name", "A")):
                self._make_array(node.base)
        else:
            for child in node.children if is_transposed(node) else carriers(node):
                self._make_array(child)

    def _candidates(self, node: Node) -> Iterator[bool]:
        return (self._may_be_array(drafted_shape(part)) for part in summands_and_factors(node) if isinstance(part, Sym))

    def _spread(self, node: Node) -> None:
        if not isinstance(node, Rel) or node.op == "=":
            for child in node.children:
                if self.table.tables and any(map(self._is_table_valued, node.children)):
                    self._make_table(child)
                self._make_array(child)
            return
        # A vector may be compared with a number, but hardly with one that has a vector's letter.
        letters = {core(shape.name) for shape in self.table.traits["vector"] if not shape.brackets}
        for each in _summands(Add((node.lhs, node.rhs))):
            if core(each.name) in letters and not drafted_shape(each).brackets and "\\m" not in each.name[1:]:
                self._make_array(each)

    def _is_matrix_function(self, node: Node) -> bool:
        """A(t) may be a matrix. F_X(t), labelled with a variable, is not."""
        return (
            isinstance(node, Sym)
            and bool(drafted_shape(node).brackets)
            and is_capital(node.name)
            and "_" not in node.name
        )

    def _may_multiply(self, node: Node) -> bool:
        return self._is_matrix_function(node) or self._is_array(node)

    def _spread_along(self, factors: Sequence[Node]) -> None:
        """After a row or a matrix comes a matrix or a column."""
        expecting = False
        for factor in factors:
            if (
                self.matrices
                and self._is_matrix_function(factor)
                and len(list(filter(self._may_multiply, factors))) > 1
            ):
                self._make_array(factor)
            between = is_a_coefficient(factor) and any(map(self._is_array, factors[factors.index(factor) + 1 :]))
            if expecting and not (between or self._is_array(factor) or any(map(is_transposed, walk(factor)))):
                self._make_array(factor)
            if self._is_array(factor):
                expecting = not self._is_column(factor)
                if not self.matrices and expecting and any(map(self._is_array, factors[factors.index(factor) + 1 :])):
                    expecting = False


def _summands(node: Node) -> list[Sym]:
    return summand_ends(node, skipping=is_a_tie)


def _shapes(nodes: Iterable[Node]) -> set[Shape]:
    return {drafted_shape(node) for node in nodes if isinstance(node, Sym)}
