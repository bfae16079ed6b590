"""Vectors and matrices.

A vector is a term with `ALL` in the slots that it runs over; norms, inner products and equations fill those slots.
A matrix has no entries here: it only multiplies, in the order written.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.parser import Parser, declare
from proofcheck.reading.formula.symbols.names import CALLIGRAPHIC, is_capital
from proofcheck.reading.formula.symbols.number_sets import is_cardinal
from proofcheck.reading.formula.symbols.redefined import brackets_of
from proofcheck.reading.formula.symbols.table import UNKNOWN_SIZE, Range, Shape
from proofcheck.reading.formula.syntax.items import Item, Items, has, lone, spell, split_at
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
    Pow,
    Rel,
    Relation,
    Size,
    Sort,
    Sym,
    Term,
    all_of,
    map_children,
    mul,
    num,
    square,
    variables,
    walk,
)
from proofcheck.terms.coordinates import Coordinates, Grid, written_out
from proofcheck.terms.latex import to_latex
from proofcheck.terms.vectors import ONES, ShapeError, carriers, has_matrix_value, open_leaves, side
from proofcheck.terms.vectors import entry as entry_of

Norm = Literal["norm1", "norm2", "norminf"]
_NORMS: dict[str, Norm] = {"1": "norm1", "2": "norm2", r"\infty": "norminf"}
_WHICH_NORM = r"it is not clear which norm this is: write \|x\|_1, \|x\|_2 or \|x\|_\infty"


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
    if leaves[0] is ONES:
        return [(ONE, UNKNOWN_SIZE)]
    # A gradient has as many entries as the point at which it is taken.
    points = [arg for arg in leaves[0].args if is_vector(parser, arg)]
    return axes(parser, points[-1])[:1] if points else [(ONE, Size(r"\nabla"))]


def entry(vector: Term, indices: Sequence[Term]) -> Term:
    try:
        return entry_of(vector, indices)
    except ShapeError as error:
        raise Unreadable(str(error)) from None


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


def enclosed(parser: Parser, group: Item) -> Term:
    """An absolute value, determinant, size of a set, norm or inner product."""
    inside, table = group.inside, parser.table
    if brackets_of(group) in parser.survey.redefined:
        return parser.raised(opaque.uninterpreted(parser, [replace(group, sup=None)], Sort.REAL), group.sup, group)
    if group.text == r"\langle":
        if has(inside, "comma") and group.sub is None and len(args := parser.arguments(group)) == 2:
            return parser.raised(_inner(parser, *args), group.sup, group)
        return parser.raised(opaque.uninterpreted(parser, [replace(group, sup=None)], Sort.REAL), group.sup, group)
    if group.text == "|" and len(inside) == 1 and (name := spell(inside)) in table.index_sets:
        lower, upper = table.index_sets[name]
        return parser.scripted(upper if lower is ONE else Opaque(f"|{name}|"), group)
    if is_cardinal(group):
        return opaque.uninterpreted(parser, [group], Sort.MATRIX)
    term = parser.term(inside, group)
    if group.text == "|" and group.sub is None:
        if group.inside[0].text.startswith(CALLIGRAPHIC) or (is_vector(parser, term) and not _by_entries(parser)):
            return parser.scripted(Opaque("|#1|", (term,)), group)
        return parser.scripted(
            Call("det" if is_array(parser, term) and has_matrix_value(term) else "abs", (term,)), group
        )
    if group.text == r"\|" and group.sub and (weighted := _weighted_norm(parser, term, group.sub, group)):
        return parser.raised(weighted, group.sup, group)
    kind = _NORMS.get(spell(group.sub)) if group.sub is not None else _unnamed_norm(parser, term)
    norm = _norm(parser, kind, term) if kind else opaque.uninterpreted(parser, [replace(group, sup=None)], Sort.REAL)
    return parser.raised(norm, group.sup, group)


def _by_entries(parser: Parser) -> bool:
    """Whether bars around a vector are surely no length, as beside stochastic matrices and operators."""
    return parser.entrywise or bool(parser.table.tables) or "operator" in parser.table.maps.values()


def _weighted_norm(parser: Parser, term: Term, subscript: Items, group: Item) -> Term | None:
    """The Frobenius norm, and `\\|x\\|_A` for a matrix A."""
    table = parser.table
    if spell(subscript) in ("F", r"\mathrm{F}") and not table.has(Shape("F"), "matrix"):
        if table.draft:
            return Call("trace", (term,))
        whole = has_matrix_value(term) and not is_vector(parser, term)
        return Call("sqrt", (Call("trace", (Call("matmul", (Call("transpose", (term,)), term)),)),)) if whole else None
    letter = lone(subscript, "letter")
    head = letter and parser.survey.head(letter)
    if not head or not table.has(Shape(head.name, len(head.indices)), "matrix"):
        return None
    weight = parser.term(subscript, group)
    if not table.draft and (side(term) != "column" or side(weight) or not has_matrix_value(weight)):
        return None
    return Call("sqrt", (multiply(parser, [transpose(parser, term), weight, term]),))


def _unnamed_norm(parser: Parser, term: Term) -> Norm:
    """Beside inner products, gradients or convexity it is the Euclidean norm, unless the text says which it is."""
    if parser.survey.norm and is_vector(parser, term):
        return _NORMS[parser.survey.norm]
    if (
        not is_vector(parser, term)
        or "inner product" in parser.survey.marks
        or "function" in parser.table.maps.values()
    ):
        return "norm2"
    return "norminf" if parser.doubt(_WHICH_NORM) == (len(axes(parser, term)) == 1) else "norm2"


def _norm(parser: Parser, kind: Norm, term: Term) -> Term:
    if parser.table.draft:
        return Notation(kind, (term,), term)
    if kind == "norm2" and side(term) == "column":
        return Notation(kind, (term,), Call("sqrt", (multiply(parser, [transpose(parser, term), term]),)))
    if has_matrix_value(term) or not is_vector(parser, term) or is_table(parser, term):
        leaves = [node for node in walk(term) if isinstance(node, Sym | Opaque)]
        if all(isinstance(leaf, Sym) and parser.table.has(parser.table.shape_of(leaf), "scalar") for leaf in leaves):
            return Call("abs", (term,))
        subscript = next(text for text, norm in _NORMS.items() if norm == kind)
        return Call("abs", (Opaque(rf"\|#1\|_{{{subscript}}}", (term,)),))
    if kind == "norm2":
        return Notation(kind, (term,), Call("sqrt", (over_entries(parser, "sum", [term, term]),)))
    return Notation(kind, (term,), over_entries(parser, "sum" if kind == "norm1" else "max", [term], "abs"))


def _inner(parser: Parser, first: Term, second: Term) -> Term:
    if parser.table.draft:
        return Notation("inner", (first, second), Add((first, second)))
    if all(is_vector(parser, term) and not has_matrix_value(term) for term in (first, second)):
        return Notation("inner", (first, second), over_entries(parser, "sum", [first, second]))
    if all(has_matrix_value(term) and not is_vector(parser, term) for term in (first, second)):
        return Call("trace", (Call("matmul", (transpose(parser, first), second)),))
    return Opaque(r"\langle #1, #2 \rangle", (first, second))


def is_transposition(parser: Parser, base: Term, power: Items) -> bool:
    text = spell(power) if len(power) == 1 else ""
    if text == r"\top" or text not in ("T", "'"):
        return text == r"\top"
    if not parser.table.draft:
        return is_array(parser, base)
    # A plain T is an exponent unless the text has no quantity T, and the base could be a matrix.
    lettered = not isinstance(base, Sym) or is_capital(base.name) or not base.name.startswith("\\")
    declared = any(isinstance(part, Sym) and parser.table.has(Shape(part.name), "vector") for part in base.free)
    capital = isinstance(base, Sym | Mul | Add) and all(is_capital(part.name) for part in base.free) and bool(base.free)
    likely = lettered if parser.table.document else capital
    return text == "T" and (declared or (likely and "T" not in parser.survey.names))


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
    if has_matrix_value(base) and not is_vector(parser, base):
        if exponent is Neg(ONE):
            return Call("inverse", (base,))
        if isinstance(exponent, Num) and exponent.value in (2, 3, 4):
            return Call("matmul", (base,) * int(exponent.value))
    return Opaque(r"\left(#1\right)^{#2}", (base, exponent), Sort.MATRIX)


def apply(parser: Parser, function: Function, *args: Term) -> Term:
    """A known function, which is interpreted only on the kind of argument that it is known for."""
    if parser.table.draft or function in ("trace", "det") or not any(is_array(parser, arg) for arg in args):
        if function in ("trace", "det") and not parser.table.draft and not has_matrix_value(args[0]):
            is_number = any(isinstance(node, Call) and node.function == "trace" for node in walk(args[0]))
            return args[0] if is_number else Opaque(rf"\operatorname{{{function}}}(#1)", args)
        if function in ("trace", "det") and not parser.table.draft:
            with suppress(ShapeError):
                return WRITTEN.number(Call(function, args))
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
    if any(is_vector(parser, array) for array in arrays):
        combined = _vector_product(parser, arrays)
    else:
        chain = Call("matmul", tuple(arrays))
        is_number = side(arrays[0]) == "row" and side(arrays[-1]) == "column"
        combined = Call("trace", (chain,)) if is_number else chain
    kept = [factor for place, factor in enumerate(factors) if place not in places[1:]]
    kept[places[0]] = combined
    return mul(*kept)


def _vector_product(parser: Parser, vectors: list[Term]) -> Term:
    factors = []
    rest = list(vectors)
    while len(rest) > 1 and is_table(parser, rest[-2]) and is_vector(parser, rest[-1]) and not _is_a_row(rest[-1]):
        if len(axes(parser, rest[-1])) > 1:
            break
        rest[-2:] = [_table_times(parser, *rest[-2:])]
    while len(rest) > 1 and isinstance(row := rest[0], Call) and row.function == "transpose":
        factors.append(_inner(parser, row.args[0], rest[1]))
        rest = rest[2:]
    if len(rest) > 1:
        slots = " ".join(rf"\left(#{number + 1}\right)" for number in range(len(vectors)))
        return Opaque(slots, tuple(vectors), Sort.MATRIX)
    return mul(*factors, *rest)


def _is_a_row(vector: Term) -> bool:
    return isinstance(vector, Call) and vector.function == "transpose"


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
    vectors = [each for each in (lhs, rhs) if is_vector(parser, each)]
    other = rhs if vectors[:1] == [lhs] else lhs
    rows = any(map(_is_a_row, vectors))
    if not vectors and op in ("=", "!="):
        with suppress(ShapeError):
            rows_of = zip(*WRITTEN.alike([lhs, rhs]), strict=True)
            equal = all_of(Rel("=", *pair) for both in rows_of for pair in zip(*both, strict=True))
            return equal if op == "=" else Not(equal)
        return Rel(op, lhs, rhs)
    if (
        not vectors
        or rows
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


def sized(parser: Parser, term: Term, sizes: Sequence[Term]) -> Formula:
    """Declare a vector or a matrix with these dimensions, and say that none is 0."""
    table = parser.table
    for node in walk(*sizes):
        if isinstance(node, Sym):
            declare(parser, node, "integer", "fixed", "limit")
    if len(sizes) > 1:
        if declare(parser, term, "matrix") and table.draft and parser.declaring and isinstance(term, Sym):
            table.matrix_sizes.setdefault(table.shape_of(term), (sizes[0], sizes[-1]))
        if sizes[1] is ONE:
            declare(parser, term, "column")
    elif declare(parser, term, "vector") and table.draft and parser.declaring and isinstance(term, Sym):
        # A letter has one size in the whole table, so two declarations that differ leave it unknown.
        known = table.dimensions.get(table.shape_of(term), sizes[0])
        table.dimensions[table.shape_of(term)] = known if known is sizes[0] else UNKNOWN_SIZE
    return all_of(Rel(">=", size, ONE) for size in dict.fromkeys(sizes) if not isinstance(size, Num))


def listed_entries(parser: Parser, left: Items, sign: Item, right: Items) -> Formula | None:
    """`v = (1, 0)`, in a text that writes the entries of v."""
    letter, group = lone(left, "letter"), lone(right, "group")
    if not (letter and group and parser.survey.lists_entries(letter, group)):
        return None
    members = split_at(group.inside, "comma")
    values = [parser.term(member, sign) for member in members]
    if any(is_array(parser, value) for value in values):
        return None
    sized(parser, parser.term(left, sign), [num(len(members))])
    places = (Item("number", str(place + 1), letter.start, letter.end) for place in range(len(members)))
    entries = (parser.term([replace(letter, sub=(place,))], sign) for place in places)
    return all_of(Rel("=", *pair) for pair in zip(entries, values, strict=True))


def declare_matrices(parser: Parser, term: Term) -> None:
    """The term is a square matrix, so each summand ends in one. What stands before an I is a number."""
    match term:
        case Sym(name) if is_capital(name):
            parser.table.mark(parser.table.shape_of(term), "matrix")
        case Mul((*numbers, Sym("I") as last)):
            parser.table.mark(Shape(last.name), "matrix")
            for letter in variables(*numbers):
                parser.table.mark(Shape(letter.name), "scalar")
        case Mul((*_, inner)) | Neg(inner) | Call("transpose", (inner,)) | Pow(inner, _):
            declare_matrices(parser, inner)
        case Add(terms):
            for summand in terms:
                declare_matrices(parser, summand)


def is_table(parser: Parser, term: Term) -> bool:
    """Whether it is a square matrix that is read entry by entry."""
    table = parser.table
    leaves = [leaf for leaf in open_leaves(term) if isinstance(leaf, Sym) and leaf.args.count(ALL) == 2]
    return any(table.wholes[shape] == table.shape_of(leaf) for leaf in leaves for shape in table.tables)


def _table_times(parser: Parser, matrix: Term, other: Term) -> Term:
    (index,) = fresh_indices(parser, 1, matrix, other)
    column = entry(other, [index])
    product = Big("sum", index, *axes(parser, matrix)[1], mul(entry(matrix, [ALL, index]), column))
    return Notation("product", (matrix, other), product)


def written_matrix(parser: Parser, item: Item) -> Term | None:
    """A matrix whose entries are all written, and are numbers."""
    rows = [split_at(row, "cell") for row in split_at(item.inside, "row") if row]
    regular = len({len(row) for row in rows}) == 1 and all(cell for row in rows for cell in row)
    if (
        parser.table.draft
        or item.text not in ("pmatrix", "bmatrix")
        or not regular
        or has(item.inside, "dots", "foreign", "text", "error", "relation")
    ):
        return None
    cells = [[parser.term(cell, item) for cell in row] for row in rows]
    blocks = (node for row in cells for node in walk(*row) if isinstance(node, Sym) and is_capital(node.name))
    if (
        any(blocks)
        or any(is_array(parser, cell) for row in cells for cell in row)
        or (parser.table.traits["matrix"] and parser.table.document)
    ):
        return None
    return written_out(cells)


def _unknown_entries(symbol: Sym) -> Grid:
    raise ShapeError(f"the entries of {symbol.name} are not known")


WRITTEN = Coordinates(_unknown_entries)
