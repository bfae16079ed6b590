"""Matrices of a known size, worked out entry by entry."""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from proofcheck.terms.build import add, all_of, mul
from proofcheck.terms.nodes import (
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    Expect,
    Formula,
    Mul,
    Neg,
    Opaque,
    Rel,
    Sort,
    Sym,
    Term,
)
from proofcheck.terms.traverse import map_children
from proofcheck.terms.vectors import ShapeError, has_matrix_value

Grid: TypeAlias = list[list[Term]]

MAX_ORDER = 4
"""Of a matrix whose determinant or inverse is written out."""

_WRITTEN_OUT = re.compile(r"\\begin\{pmatrix\}((?: #\d+ (?:&|\\\\))* #\d+ )\\end\{pmatrix\}")


def written_out(rows: Grid) -> Opaque:
    width = len(rows[0])
    cells = (" & ".join(f"#{row * width + column + 1}" for column in range(width)) for row in range(len(rows)))
    template = r"\begin{pmatrix} " + r" \\ ".join(cells) + r" \end{pmatrix}"
    return Opaque(template, tuple(cell for row in rows for cell in row), Sort.MATRIX)


class Coordinates:
    """`named` gives the entries of a symbol."""

    def __init__(self, named: Callable[[Sym], Grid]) -> None:
        self._named = named

    def number(self, term: Term) -> Term:
        """The same number, with no matrix left in it."""
        match term:
            case Call("trace" | "det" as function, (matrix,)):
                rows = _square(self.grid(matrix))
                return add(*(row[at] for at, row in enumerate(rows))) if function == "trace" else _determinant(rows)
        if has_matrix_value(term):
            raise ShapeError("a matrix stands where a number must")
        return map_children(term, self._inside)

    def _inside(self, node: Term) -> Term:
        return self.number(node) if isinstance(node, Term) else map_children(node, self._inside)

    def alike(self, terms: Sequence[Term]) -> list[Grid]:
        """Matrices of one size. 0 and the multiples of an identity take that of the others."""
        sized = {term: self.grid(term) for term in terms if term is not ZERO and _multiple(term) is None}
        shapes = {(len(rows), len(rows[0])) for rows in sized.values()}
        if len(shapes) != 1:
            raise ShapeError("the sizes differ, or are not known")
        ((height, width),) = shapes
        if height != width and any(_multiple(term) for term in terms):
            raise ShapeError("an identity matrix is square")
        scale = {term: self.number(_multiple(term) or ZERO) for term in terms if term not in sized}
        return [
            sized.get(term) or [[scale[term] if i == j else ZERO for j in range(width)] for i in range(height)]
            for term in terms
        ]

    def grid(self, term: Term) -> Grid:
        match term:
            case Sym(sort=Sort.MATRIX):
                return self._named(term)
            case Opaque(template, args) if found := _WRITTEN_OUT.fullmatch(template):
                width = len(args) // (found[1].count("\\\\") + 1)
                return [list(map(self.number, args[start : start + width])) for start in range(0, len(args), width)]
            case Add(terms):
                return [
                    [add(*cells) for cells in zip(*rows, strict=True)] for rows in zip(*self.alike(terms), strict=True)
                ]
            case Neg(inner):
                return _each(Neg, self.grid(inner))
            case Div(inner, below):
                return _each(lambda cell: Div(cell, self.number(below)), self.grid(inner))
            case Mul(factors) if len(matrices := list(filter(has_matrix_value, factors))) == 1:
                numbers = [self.number(factor) for factor in factors if factor is not matrices[0]]
                return _each(lambda cell: mul(*numbers, cell), self.grid(matrices[0]))
            case Expect(body, ()):
                return _each(Expect, self.grid(body))
            case Big("sum", index, lower, upper, body):
                return _each(lambda cell: Big("sum", index, lower, upper, cell), self.grid(body))
            case Call("transpose", (inner,)):
                return [list(column) for column in zip(*self.grid(inner), strict=True)]
            case Call("inverse", (inner,)):
                return _inverse(_square(self.grid(inner)))
            case Call("matmul", factors) if sized := [factor for factor in factors if _multiple(factor) is None]:
                scales = [self.number(scale) for factor in factors if (scale := _multiple(factor))]
                product = self.grid(sized[0])
                for factor in sized[1:]:
                    product = _times(product, self.grid(factor))
                return _each(lambda cell: mul(*scales, cell), product)
        raise ShapeError("its entries are not known")


def _multiple(term: Term) -> Term | None:
    """The c of `c I`."""
    match term:
        case Call("identity"):
            return ONE
        case Neg(inner) | Div(inner, _) if scale := _multiple(inner):
            return Neg(scale) if isinstance(term, Neg) else Div(scale, term.denominator)
        case Mul(factors) if any(map(_multiple, factors)):
            return mul(*(_multiple(factor) or factor for factor in factors))
    return None


def _each(change: Callable[[Term], Term], rows: Grid) -> Grid:
    return [list(map(change, row)) for row in rows]


def _square(rows: Grid) -> Grid:
    if len(rows) != len(rows[0]) or len(rows) > MAX_ORDER:
        raise ShapeError("the matrix is not square, or is too large")
    return rows


def _times(left: Grid, right: Grid) -> Grid:
    if len(left[0]) != len(right):
        raise ShapeError("the sizes do not fit")
    columns = list(zip(*right, strict=True))
    return [[add(*map(mul, row, column)) for column in columns] for row in left]


def _cofactor(rows: Grid, row: int, column: int) -> Term:
    minor = _determinant([cells[:column] + cells[column + 1 :] for cells in rows[:row] + rows[row + 1 :]])
    return Neg(minor) if (row + column) % 2 else minor


def _determinant(rows: Grid) -> Term:
    if len(rows) < 2:
        return rows[0][0] if rows else ONE
    return add(*(mul(cell, _cofactor(rows, 0, column)) for column, cell in enumerate(rows[0])))


def _inverse(rows: Grid) -> Grid:
    places = range(len(rows))
    return [[Div(_cofactor(rows, j, i), _determinant(rows)) for j in places] for i in places]


def definiteness(rows: Grid, *, strict: bool) -> Formula:
    """A matrix is positive semidefinite just if it is symmetric and no principal minor is negative."""
    size = len(_square(rows))
    subsets = ([place for place in range(size) if mask >> place & 1] for mask in range(1, 1 << size))
    minors = [_determinant([[rows[i][j] for j in subset] for i in subset]) for subset in subsets]
    mirrored = (Rel("=", rows[i][j], rows[j][i]) for i in range(size) for j in range(i))
    return all_of([*mirrored, *(Rel(">" if strict else ">=", minor, ZERO) for minor in minors)])
