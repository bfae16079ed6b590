"""Vectors and matrices.

A vector is a term with `ALL` in the slots that it runs over; norms, inner products and equations fill those slots.
A matrix only multiplies, in the order written, unless the text needs its entries. It is then a table, with two slots.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.names import core, is_bold, is_capital
from proofcheck.reading.formula.symbols.table import UNKNOWN_SIZE, Range, Shape
from proofcheck.reading.formula.syntax.items import Item, Items, spell
from proofcheck.terms import (
    ALL,
    INF,
    ONE,
    TWO,
    ZERO,
    Add,
    Big,
    Call,
    Derivative,
    Div,
    Expect,
    Forall,
    Formula,
    Function,
    Mul,
    Neg,
    Node,
    Not,
    Notation,
    Num,
    Opaque,
    Operator,
    Rel,
    Relation,
    Size,
    Sort,
    Sym,
    Term,
    all_of,
    indicator,
    map_children,
    mul,
    square,
    substitute,
    walk,
)
from proofcheck.terms.coordinates import Coordinates, Grid
from proofcheck.terms.latex import to_latex
from proofcheck.terms.vectors import (
    ENTRYWISE,
    ONES,
    ROWS,
    ShapeError,
    carriers,
    column_entry,
    has_matrix_value,
    open_leaves,
    side,
    summand_ends,
)
from proofcheck.terms.vectors import entry as entry_of

POWER = r"\left(#1\right)^{#2}"
ROW_OF = "{#1}"
"""The template of the row that a column has for a value, such as a state."""
_ROW, _COLUMN = Sym("#row", (), Sort.INTEGER), Sym("#column", (), Sort.INTEGER)


def is_vector(parser: Parser, term: Term) -> bool:
    return not parser.table.draft and next(open_leaves(term), None) is not None


def is_array(parser: Parser, term: Term) -> bool:
    return not parser.table.draft and (has_matrix_value(term) or is_vector(parser, term))


def axes(parser: Parser, vector: Term) -> list[Range]:
    """The range of each open slot."""
    leaves = list(open_leaves(vector))
    for leaf in leaves:
        if isinstance(leaf, Sym):
            slots = [slot for slot, arg in zip(parser.table.domain(leaf), leaf.args, strict=True) if arg is ALL]
            return [slot if slot and slot[1] is not INF else (ONE, UNKNOWN_SIZE) for slot in slots]
    # A gradient has as many entries as the point at which it is taken.
    points = [arg for leaf in leaves for arg in leaf.args if is_vector(parser, arg)]
    return axes(parser, points[-1])[:1] if points else [(ONE, UNKNOWN_SIZE if leaves[0] is ONES else Size(r"\nabla"))]


def entry(vector: Term, indices: Sequence[Term]) -> Term:
    try:
        return entry_of(vector, indices)
    except ShapeError as error:
        raise Unreadable(str(error)) from None


def entry_at(parser: Parser, array: Term, places: Sequence[Term]) -> Term | None:
    """None unless the places are as many indices as the array has slots."""
    if any(is_array(parser, place) for place in places):
        return None
    if side(array) == "column" and len(places) == 1 and parser.table.entrywise:
        row = Opaque(ROW_OF, tuple(places), Sort.INTEGER)
        return Notation("written", (Opaque("(#1)_{#2}", (array, *places)),), column_entry(array, row))
    if not all(isinstance(place, Num) or getattr(place, "sort", None) is Sort.INTEGER for place in places):
        return None
    if is_table(parser, array):
        with suppress(ShapeError):
            return _cell(parser, array, *places) if len(places) == 2 else None
    elif is_vector(parser, array) and not has_matrix_value(array) and len(axes(parser, array)) == len(places):
        return entry(array, places)
    return None


def fresh_indices(parser: Parser, count: int, *beside: Term) -> list[Sym]:
    taken = {child.name for term in beside for child in _variables(term)}
    names = (letter + "'" * primes for primes in range(100) for letter in "ijlm")
    unused = (index for name in names if (index := parser.table.bound(name, Sort.INTEGER)).name not in taken)
    return [next(unused) for _ in range(count)]


def _variables(node: Node) -> Iterator[Sym]:
    """Bound ones too: an entry is filled in under binders."""
    yield from node.free
    if isinstance(node, Big | Derivative):
        yield node.index
    for child in carriers(node):
        yield from _variables(child)


def over_entries(parser: Parser, operator: Operator, vectors: Sequence[Term], function: Function | None = None) -> Term:
    """The operator over all entries of the product of the vectors, each through `function` if there is one."""
    ranges = axes(parser, Add(tuple(vectors)))
    indices = fresh_indices(parser, len(ranges), *vectors)
    entries = [entry(vector, indices) for vector in vectors]
    body = square(entries[0]) if len(vectors) == 2 and vectors[0] is vectors[1] else mul(*entries)
    body = Call(function, (body,)) if function else body
    for index, (lower, upper) in reversed(list(zip(indices, ranges, strict=True))):
        body = Big(operator, index, lower, upper, body)
    return body


def inner_product(parser: Parser, first: Term, second: Term) -> Term:
    if parser.table.draft:
        return Notation("inner", (first, second), Add((first, second)))
    if all(is_vector(parser, term) and not has_matrix_value(term) for term in (first, second)):
        return Notation("inner", (first, second), over_entries(parser, "sum", [first, second]))
    if all(has_matrix_value(term) and not is_vector(parser, term) for term in (first, second)):
        return Call("trace", (Call("matmul", (transpose(parser, first), second)),))
    return Opaque(r"\langle #1, #2 \rangle", (first, second))


def is_transposition(parser: Parser, base: Term, power: Items) -> bool:
    text = spell(power).replace(r"\mathcal{T}", "T") if len(power) == 1 else ""
    if text == r"\top" or text not in ("T", "'"):
        return text == r"\top"
    if not parser.table.draft:
        return is_array(parser, base)
    # A plain T is an exponent unless the text has no quantity T, and the base could be a matrix.
    lettered = not isinstance(base, Sym) or is_capital(base.name) or not base.name.startswith("\\")
    declared = any(isinstance(part, Sym) and parser.table.has(Shape(part.name), "vector") for part in base.free)
    for end in summand_ends(base):
        declared |= parser.table.has(parser.table.shape_of(end), "vector")
        declared |= parser.table.document and end.name in parser.survey.vectors
    capital = isinstance(base, Sym | Mul | Add) and all(is_capital(part.name) for part in base.free) and bool(base.free)
    likely = lettered if parser.table.document else capital
    return text == "T" and (declared or (likely and ("T" not in parser.survey.names or power[0].text != "T")))


def is_its_own_transpose(parser: Parser, base: Term, power: Items) -> bool:
    """A product such as `x^T A x` is read as a number, and may still be transposed."""
    marked = spell(power) == r"\top" or (spell(power) == "T" and "T" not in parser.survey.names)
    if not marked or parser.table.draft or is_array(parser, base):
        return False
    kinds = (node.function if isinstance(node, Call) else getattr(node, "kind", None) for node in walk(base))
    return not {"trace", "inner"}.isdisjoint(kinds)


def as_number(term: Term) -> Term | None:
    """For a term that is known to be a number, such as a denominator: its products of matrices are their traces."""
    if isinstance(term, Call) and term.function == "matmul":
        return Call("trace", (term,))
    if not has_matrix_value(term):
        return None if next(open_leaves(term), None) else term
    if not isinstance(term, Add | Neg | Mul | Div):
        return None
    parts = {child: as_number(child) for child in term.children if isinstance(child, Term)}
    return None if None in parts.values() else map_children(term, lambda child: parts[child] or child)


def transpose(parser: Parser, term: Term) -> Term:
    if term is ZERO:
        return term
    if parser.table.draft or is_array(parser, term):
        return Call("transpose", (term,))
    return Opaque(r"(#1)^\top", (term,), Sort.MATRIX)


def power(parser: Parser, base: Term, exponent: Term) -> Term:
    if is_table(parser, base) and isinstance(exponent, Num) and exponent.value in (2, 3, 4):
        return multiply(parser, (base,) * int(exponent.value))
    whole = all(
        isinstance(part, Add | Neg | Num) or getattr(part, "sort", None) is Sort.INTEGER for part in walk(exponent)
    )
    if isinstance(base, Sym) and whole and exponent.free and (family := table_power(parser, base, exponent)):
        return family
    if has_matrix_value(base) and not is_vector(parser, base):
        if exponent is Neg(ONE):
            return Call("inverse", (base,))
        if isinstance(exponent, Num) and exponent.value in (2, 3, 4):
            return Call("matmul", (base,) * int(exponent.value))
    return Opaque(POWER, (base, exponent), Sort.MATRIX)


def table_power(parser: Parser, base: Sym, exponent: Term) -> Sym | None:
    """An entry of the family of a table's powers, which a recurrence defines."""
    table = parser.table
    if not is_table(parser, base) or base.args != (ALL, ALL) or len(set(limits := axes(parser, base))) > 1:
        return None
    name = f"{{{{{base.name}}}^{{ # }}}}"
    family = Sym(name, (exponent, ALL, ALL), Sort.REAL, base.random, 3)
    if name not in table.powers:
        table.domains[table.shapes.setdefault(name, Shape(name, 3))] = ((ZERO, INF), *limits)
        table.powers[name] = base, ()
        (count,) = fresh_indices(parser, 3)[2:]
        first, this, following = (replace(family, args=(k, ALL, ALL)) for k in (ZERO, count, Add((count, ONE))))
        products = (Call("matmul", (this, base)), Call("matmul", (base, this)))
        steps = (Forall(count, ZERO, INF, relate(parser, "=", following, product)) for product in products)
        table.powers[name] = base, (relate(parser, "=", first, Call("identity", ())), *steps)
    return family


def apply(parser: Parser, function: Function, *args: Term) -> Term:
    """A known function, which is interpreted only on the kind of argument that it is known for."""
    if function == "trace" and not parser.table.draft and is_table(parser, args[0]):
        (index,) = fresh_indices(parser, 1, args[0])
        with suppress(ShapeError):
            total = Big("sum", index, *_table_axes(parser, args[0])[0], _cell(parser, args[0], index, index))
            return Notation("written", (Opaque(r"\operatorname{tr}(#1)", args),), total)
    if parser.table.draft or function in ("trace", "det") or not any(is_array(parser, arg) for arg in args):
        if function in ("trace", "det") and not parser.table.draft and not has_matrix_value(args[0]):
            is_number = any(isinstance(node, Call) and node.function == "trace" for node in walk(args[0]))
            return args[0] if is_number else Opaque(rf"\operatorname{{{function}}}(#1)", args)
        if function in ("trace", "det") and not parser.table.draft:
            with suppress(ShapeError):
                return WRITTEN.number(Call(function, args))
        return Call(function, args)
    if function in ENTRYWISE and function != "abs" and parser.table.document and is_a_list(parser, args[0]):
        return Call(function, args)
    slots = ", ".join(f"#{number + 1}" for number in range(len(args)))
    return Opaque(rf"\operatorname{{{function}}}({slots})", args, Sort.MATRIX)


def multiply(parser: Parser, factors: Sequence[Term]) -> Term:
    """Scalars commute; matrices keep their order; a row before a column is an inner product."""
    if len(factors) == 1 or parser.table.draft:
        return mul(*factors)
    places = [place for place, factor in enumerate(factors) if is_array(parser, factor)]
    if len(places) < 2:
        return mul(*factors)
    arrays = [factors[place] for place in places]
    if any(is_vector(parser, array) or is_table(parser, array) for array in arrays):
        combined = _vector_product(parser, arrays)
    else:
        chain = Call("matmul", tuple(arrays))
        is_number = side(arrays[0]) == "row" and side(arrays[-1]) == "column"
        combined = Call("trace", (chain,)) if is_number else _only_entry(chain) or chain
    kept = [factor for place, factor in enumerate(factors) if place not in places[1:]]
    kept[places[0]] = combined
    return mul(*kept)


def _only_entry(product: Term) -> Term | None:
    """Of a product of written matrices that has one row and one column."""
    with suppress(ShapeError):
        match WRITTEN.grid(product):
            case [[entry]]:
                return Notation("written", (Opaque("#1", (product,)),), entry)
    return None


def _vector_product(parser: Parser, arrays: list[Term]) -> Term:
    """From right to left, so that a table is applied to a vector wherever there is one."""
    numbers: list[Term] = []
    rest = list(arrays)
    with suppress(ShapeError):
        while len(rest) > 1:
            rest[-2:] = [_times(parser, *rest[-2:])]
            numbers[:0] = [] if is_array(parser, rest[-1]) else [rest.pop()]
        return mul(*numbers, *rest)
    slots = " ".join(rf"\left(#{number + 1}\right)" for number in range(len(arrays)))
    return Opaque(slots, tuple(arrays), Sort.MATRIX)


def _times(parser: Parser, left: Term, right: Term) -> Term:
    row, tables = _as_a_column(parser, left), [is_table(parser, each) for each in (left, right)]
    if all(tables) or (parser.table.tables and is_a_list(parser, left) and _as_a_column(parser, right)):
        return Call("matmul", (left, right))
    if tables[0] and is_a_list(parser, right):
        return _table_times(parser, left, right)
    if row and tables[1]:
        return Call("transpose", (_table_times(parser, Call("transpose", (right,)), row),))
    if row and not _as_a_column(parser, right):
        return inner_product(parser, row, right)
    # The row `P(s, a)` of a transition kernel is written before a vector of values with no sign of transposition.
    ends = summand_ends(left)
    if (
        ends
        and all(core(end.name) == "P" and len(end.args) > end.subscripts + 1 for end in ends)
        and is_a_list(parser, left)
        and is_a_list(parser, right)
    ):
        return inner_product(parser, left, right)
    raise ShapeError("the factors do not fit together")


def is_a_list(parser: Parser, term: Term) -> bool:
    """Whether it is a vector with one slot, and is not transposed."""
    return is_vector(parser, term) and not has_matrix_value(term) and len(axes(parser, term)) == 1


def _as_a_column(parser: Parser, row: Term) -> Term | None:
    """The vector of which this is the transpose, if it is one."""
    if isinstance(row, Call) and row.function == "transpose":
        return row.args[0] if is_vector(parser, row) and not is_table(parser, row) else None
    arrays = [child for child in carriers(row) if isinstance(child, Term) and is_array(parser, child)]
    columns = {child: _as_a_column(parser, child) for child in arrays if not isinstance(row, Notation)}
    if not columns or None in columns.values():
        return None
    return map_children(row, lambda child: columns.get(child) or child)


def is_dotted(parser: Parser, left: Term | None, sign: Item, right: Term) -> bool:
    """A dot between two bold small letters is their inner product. Between others a document may multiply entries."""
    if sign.text != r"\cdot" or left is None:
        return False
    table = parser.table
    if all(isinstance(each, Sym) and is_bold(each.name) and not is_capital(each.name) for each in (left, right)):
        return True
    if table.draft:
        ends = [list(summand_ends(each)) for each in (left, right)]
        vectors = all(ends) and all(table.has(table.shape_of(end), "vector") for each in ends for end in each)
    else:
        vectors = all(is_vector(parser, each) and not has_matrix_value(each) for each in (left, right))
    return vectors and not table.document


def is_crossed(parser: Parser, left: Term, sign: Item, right: Term) -> bool:
    """Whether a sign between two vectors names a product of its own, such as the cross product."""
    if not (is_array(parser, left) and is_array(parser, right)):
        return False
    if side(left) == side(right) == "column":
        return True
    return sign.text != r"\cdot" and is_vector(parser, left) and is_vector(parser, right)


def relate(parser: Parser, op: Relation, lhs: Term, rhs: Term) -> Formula:
    """A comparison. Vectors are compared entry by entry."""
    if not (is_array(parser, lhs) or is_array(parser, rhs)):
        return Rel(op, lhs, rhs)
    with suppress(ShapeError):
        if by_entries := _of_tables(parser, op, lhs, rhs) or _of_columns(parser, op, lhs, rhs):
            return by_entries
    if (first := _as_a_column(parser, lhs)) and (second := rhs if rhs is ZERO else _as_a_column(parser, rhs)):
        lhs, rhs = first, second
    vectors = [each for each in (lhs, rhs) if is_vector(parser, each)]
    other = rhs if vectors[:1] == [lhs] else lhs
    if not vectors and op in ("=", "!="):
        with suppress(ShapeError):
            rows_of = zip(*WRITTEN.alike([lhs, rhs]), strict=True)
            equal = all_of(Rel("=", *pair) for both in rows_of for pair in zip(*both, strict=True))
            return equal if op == "=" else Not(equal)
        return Rel(op, lhs, rhs)
    if (
        not vectors
        or any(is_table(parser, each) for each in (lhs, rhs))
        or len({leaf.args.count(ALL) for vector in vectors for leaf in open_leaves(vector) if leaf is not ONES}) > 1
        or has_matrix_value(vectors[0])
        or has_matrix_value(other)
        or (op in ("=", "!=") and len(vectors) == 1 and other is not ZERO)
    ):
        sign = to_latex(Rel(op, ONE, TWO))[1:-1]
        return Rel("=", Opaque(f"[#1{sign}#2]", (lhs, rhs)), ONE)
    ranges = axes(parser, Add(tuple(vectors)))
    indices = fresh_indices(parser, len(ranges), lhs, rhs)
    formula: Formula = Rel("=" if op == "!=" else op, entry(lhs, indices), entry(rhs, indices))
    for index, (lower, upper) in reversed(list(zip(indices, ranges, strict=True))):
        formula = Forall(index, lower, upper, formula)
    return Not(formula) if op == "!=" else formula


def _of_tables(parser: Parser, op: Relation, lhs: Term, rhs: Term) -> Formula | None:
    tables = [each for each in (lhs, rhs) if is_table(parser, each)]
    if not tables:
        return None
    rows, columns = _table_axes(parser, Add(tuple(tables)))
    i, j = fresh_indices(parser, 2, lhs, rhs)
    numbers = [each for each in (lhs, rhs) if each is ZERO or (op not in ("=", "!=") and not is_array(parser, each))]
    cells = (each if each in numbers else _cell(parser, each, i, j) for each in (lhs, rhs))
    formula = Forall(i, *rows, Forall(j, *columns, Rel("=" if op == "!=" else op, *cells)))
    return Not(formula) if op == "!=" else formula


def _of_columns(parser: Parser, op: Relation, lhs: Term, rhs: Term) -> Formula | None:
    if op in ("=", "!=") or not all(side(each) == "column" or not is_array(parser, each) for each in (lhs, rhs)):
        return None
    (index,) = fresh_indices(parser, 1, lhs, rhs)
    shown = (
        Notation("written", (Opaque("(#1)_{#2}", (each, index)),), column_entry(each, index)) if side(each) else each
        for each in (lhs, rhs)
    )
    return Forall(index, *ROWS, Rel(op, *shown))


def is_table(parser: Parser, term: Node) -> bool:
    """Whether it is a matrix that is read entry by entry."""
    table = parser.table
    match term:
        case _ if table.draft or not table.tables:
            return False
        case Sym():
            named = term.name in table.powers or table.shape_of(term) in map(table.wholes.get, table.tables)
            return named and term.args.count(ALL) == 2
        case Call("matmul" | "identity"):
            return True
        case Call("transpose" | "abs", (inner,)):
            return is_table(parser, inner)
    return any(is_table(parser, child) for child in carriers(term))


def _table_axes(parser: Parser, matrix: Node) -> list[Range]:
    match matrix:
        case Sym():
            return axes(parser, matrix)
        case Call("transpose" | "abs" as function, (inner,)):
            return _table_axes(parser, inner)[:: -1 if function == "transpose" else 1]
        case Call("matmul", (left, right)) if is_a_list(parser, left):
            return [*axes(parser, left), *axes(parser, _as_a_column(parser, right) or left)]
        case Call("matmul", (left, right)) if is_table(parser, left) and is_table(parser, right):
            return [_table_axes(parser, left)[0], _table_axes(parser, right)[1]]
    for child in carriers(matrix):
        with suppress(ShapeError):
            if is_table(parser, child):
                return _table_axes(parser, child)
    raise ShapeError("its size is not known")


def _cell(parser: Parser, matrix: Term, row: Term, column: Term) -> Term:
    match matrix:
        case _ if not is_table(parser, matrix):
            raise ShapeError("it is not known to be a matrix")
        case Sym():
            return entry(matrix, [row, column])
        case Call("identity"):
            return indicator(Rel("=", row, column))
        case Call("transpose", (inner,)):
            return _cell(parser, inner, column, row)
        case Call("matmul", (left, right)) if is_a_list(parser, left) and (other := _as_a_column(parser, right)):
            return mul(entry(left, [row]), entry(other, [column]))
        case Call("matmul", (left, right)):
            (index,) = fresh_indices(parser, 1, left, right, row, column)
            cells = _cell(parser, left, row, index), _cell(parser, right, index, column)
            return Big("sum", index, *_table_axes(parser, left)[1], mul(*cells))
        case Add() | Neg() | Mul() | Div() | Call("abs") | Big("sum") | Expect():
            parts = [child for child in matrix.children if isinstance(matrix, Add) or is_table(parser, child)]
            filled = map_children(
                matrix, lambda child: _cell(parser, child, _ROW, _COLUMN) if child in parts else child
            )
            return substitute(filled, {_ROW: row, _COLUMN: column})
    raise ShapeError("its entries are not known")


def _table_times(parser: Parser, matrix: Term, vector: Term) -> Term:
    match matrix:
        case Call("identity"):
            return vector
        case Call("matmul", (left, right)):
            return _vector_product(parser, [left, right, vector])
        case Add() | Neg() | Mul() | Div() if any(isinstance(node, Call) for node in walk(matrix)):
            if isinstance(matrix, Add) and not all(is_table(parser, term) for term in matrix.terms):
                raise ShapeError("a number is added to a matrix")
            return map_children(
                matrix, lambda child: _table_times(parser, child, vector) if is_table(parser, child) else child
            )
    (index,) = fresh_indices(parser, 1, matrix, vector)
    product = mul(_cell(parser, matrix, ALL, index), entry(vector, [index]))
    return Notation("product", (matrix, vector), Big("sum", index, *_table_axes(parser, matrix)[1], product))


def _unknown_entries(symbol: Sym) -> Grid:
    raise ShapeError(f"the entries of {symbol.name} are not known")


WRITTEN = Coordinates(_unknown_entries)
