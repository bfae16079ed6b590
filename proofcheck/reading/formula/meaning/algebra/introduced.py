"""Vectors and matrices as a text introduces them: by their size, or with their entries written out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from proofcheck.reading.formula.meaning.algebra.linear import is_array
from proofcheck.reading.formula.meaning.parser import Parser, declare
from proofcheck.reading.formula.symbols.names import is_capital
from proofcheck.reading.formula.symbols.table import UNKNOWN_SIZE, Shape
from proofcheck.reading.formula.syntax.items import Item, Items, has, lone, split_at
from proofcheck.terms import (
    ONE,
    Add,
    Call,
    Formula,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    all_of,
    num,
    variables,
    walk,
)
from proofcheck.terms.coordinates import written_out

_MAYBE_A_BLOCK = re.compile(r"\\math|(?![a-z]_\{?\d)[^\\]")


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


def declare_matrices(parser: Parser, term: Term) -> None:
    """The term is a square matrix, so each summand ends in one. What stands before an I is a number."""
    parser.table.whole_matrices = True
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
    symbols = [node for row in cells for node in walk(*row) if isinstance(node, Sym)]
    blocks = (is_capital(symbol.name) for symbol in symbols)
    # Beside other matrices a small Latin letter may be a vector, and so a block. With a number it is an entry.
    latin = any(_MAYBE_A_BLOCK.match(symbol.name) for symbol in symbols)
    if (
        any(blocks)
        or any(is_array(parser, cell) for row in cells for cell in row)
        or (parser.table.traits["matrix"] and parser.table.document and latin)
    ):
        return None
    return written_out(cells)
