"""Vectors as terms, and the functions that take them.

A vector is a term with `ALL` in the slots that it runs over or, beside matrices, a matrix with one column. A function
is its value at the point `ALL`, which is its last argument.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeAlias, TypeVar, cast

from proofcheck.terms.build import call, indicator, mul, square
from proofcheck.terms.nodes import (
    ALL,
    ONE,
    Add,
    Big,
    Binder,
    Call,
    Column,
    Derivative,
    Div,
    Expect,
    Forall,
    Formula,
    ForVectors,
    If,
    Mul,
    Neg,
    Node,
    Notation,
    Opaque,
    Operator,
    Rel,
    Sort,
    Sym,
    Term,
)
from proofcheck.terms.traverse import fresh, map_children, substitute, walk

N = TypeVar("N", bound=Node)
Range: TypeAlias = tuple[Term, Term]

ONES = Opaque(r"\mathbf{1}_{#1}", (ALL,))
COLUMN_OF_ONES = Opaque(r"\mathbf{1}", (), Sort.MATRIX)
ENTRYWISE = ("abs", "log", "exp", "sqrt")
"""The functions that act on each entry of a list."""
ENTRYWISE_ABS = "|#1|"
"""The template of the column that holds the absolute values of another's entries."""
ROWS: Range = ONE, Opaque(r"N_{\mathrm{rows}}", (), Sort.INTEGER)
"""The places of a column's entries. A shorter column repeats its last entry, which changes no order and no maximum."""

_DERIVED = re.compile(r"\\nabla(?:\^2)? (.+)|\{(.+)\{\}\}|\{(.+)\}\^\{#\}")
_GRADIENT = re.compile(r"\\(?:nabla|partial)(?:_\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})? ")
_OF_MATRICES = ("matmul", "transpose", "inverse", "identity")


class ShapeError(Exception):
    """Terms do not fit together, or an operation is not known for their kind."""


def carriers(node: Node) -> Sequence[Node]:
    """The children through which being a vector or a matrix passes up to this node."""
    match node:
        case Add() | Neg() | Mul():
            return node.children
        case Div():
            return (node.numerator,)
        case If():
            return (node.then, node.otherwise)
        case Expect() | Big() | Derivative():
            return (node.body,)
        case Notation(kind="dots" | "gradient" | "product") | Notation("written", (Opaque(sort=Sort.MATRIX),)):
            return (node.meaning,)
    return ()


def summand_ends(node: Node, skipping: Callable[[Node], bool] = lambda _: False) -> list[Sym]:
    """The symbol in which each summand ends, and which so gives it its number of columns."""
    if isinstance(node, Sym):
        return [node]
    children = node.factors[-1:] if isinstance(node, Mul) else carriers(node)
    return [each for child in children if not skipping(node) for each in summand_ends(child, skipping)]


def open_leaves(term: Node) -> Iterator[Sym | Opaque]:
    if isinstance(term, Sym | Opaque):
        if ALL in term.args:
            yield term
    else:
        for child in (
            term.args if isinstance(term, Call) and term.function in (*ENTRYWISE, "transpose") else carriers(term)
        ):
            yield from open_leaves(child)


def has_matrix_value(term: Node) -> bool:
    if isinstance(term, Sym | Opaque):
        return term.sort is Sort.MATRIX
    if isinstance(term, Call):
        return term.function in _OF_MATRICES
    return any(map(has_matrix_value, carriers(term)))


def side(term: Node) -> str | None:
    """Whether a matrix is known to be one "row" or one "column"."""
    match term:
        case Sym():
            return "column" if isinstance(term, Column) else None
        case Opaque(template, args, Sort.MATRIX) if template == ENTRYWISE_ABS or _GRADIENT.match(template):
            # A gradient has the shape of its point, which comes last among its vectors.
            shapes = [side(arg) for arg in args if has_matrix_value(arg)]
            return "column" if shapes[-1:] == ["column"] else None
        case Opaque() if term is COLUMN_OF_ONES:
            return "column"
        case Call("transpose", (inner,)):
            return {"row": "column", "column": "row"}.get(side(inner) or "")
        case Call("matmul", args):
            return "column" if side(args[-1]) == "column" else "row" if side(args[0]) == "row" else None
    return next(filter(None, map(side, carriers(term))), None)


def unit(index: Term) -> Term:
    """The vector that is 1 at this index and 0 elsewhere."""
    return indicator(Rel("=", index, ALL))


def entry(vector: Term, indices: Sequence[Term]) -> Term:
    """A number stands for the vector with that number in each entry."""
    if vector is ONES:
        return ONES if ALL in indices else ONE
    if isinstance(vector, Sym | Opaque):
        if ALL in vector.args and vector.args.count(ALL) != len(indices):
            raise ShapeError("families with different numbers of indices are combined: write their entries")
        remaining = iter(indices)
        return replace(vector, args=tuple(next(remaining) if arg is ALL else arg for arg in vector.args))
    if isinstance(vector, If) and isinstance(vector.condition, Rel) and vector.condition.rhs is ALL:
        return replace(vector, condition=replace(vector.condition, rhs=indices[0]))
    if isinstance(vector, Expect):
        return Expect(entry(vector.body, indices), vector.given)
    vector = _clear_of(vector, indices)
    inner = vector.args if isinstance(vector, Call) and vector.function in ENTRYWISE else carriers(vector)
    if isinstance(vector, Notation) and inner:
        if not any(open_leaves(vector)):
            return vector
        point, value = vector.operands[0], entry(vector.meaning, indices)
        if vector.kind == "gradient" and isinstance(point, Sym):
            return Notation("partial", (entry(point, indices), vector.operands[-1]), value)
        return value
    return map_children(vector, lambda child: entry(child, indices) if child in inner else child)


def column_entry(column: Term, index: Term) -> Term:
    """The product with a unit vector, of which no more is known than that it is linear. A number is its own entry."""
    match column:
        case _ if not has_matrix_value(column):
            return column
        case _ if column is COLUMN_OF_ONES:
            return ONE
        case Opaque(template, (inner,)) if template == ENTRYWISE_ABS:
            return call("abs", column_entry(inner, index))
        case Add() | Neg() | Mul() | Div():
            return map_children(column, lambda child: column_entry(child, index))
    unit_column = Column(r"\mathrm{e}", (index,), Sort.MATRIX, subscripts=1)
    return call("trace", call("matmul", call("transpose", unit_column), column))


def _clear_of(node: N, terms: Sequence[Term]) -> N:
    """A binder under a name that captures nothing in the terms."""
    if not isinstance(node, Binder) or all(node.index not in term.free for term in terms):
        return node
    index = fresh(node.index, node.body, *terms)
    return cast(N, replace(node, index=index, body=substitute(node.body, {node.index: index})))  # type: ignore[type-var]


def put_vector(node: N, point: Sym, value: Term) -> N:
    """The node with another vector for a named one, whose entries become those of the other."""
    if isinstance(node, ForVectors) and any(bound.name == point.name for bound in node.points):
        return node
    if isinstance(node, Sym) and node.name == point.name:
        return cast(N, entry(value, [put_vector(arg, point, value) for arg in node.args]))
    return map_children(_clear_of(node, [value]), lambda child: put_vector(child, point, value))


def is_closed(node: Node) -> bool:
    """Whether no open slot is left, but in the argument of a function."""
    if isinstance(node, Sym | Opaque):
        return ALL not in node.args
    return node is not ALL and all(map(is_closed, (node.body,) if isinstance(node, Expect) else node.children))


def fresh_indices(count: int, *beside: Node) -> list[Sym]:
    taken = {node.name for node in walk(*beside) if isinstance(node, Sym)}
    names = (letter + "'" * primes for primes in range(len(taken) + count) for letter in "ijlm")
    return [Sym(name, (), Sort.INTEGER) for name in names if name not in taken][:count]


@dataclass(frozen=True)
class Space:
    """Where points lie: among the families over these `axes`, among `columns` or, with neither, among the numbers."""

    axes: tuple[Range, ...] = ()
    columns: bool = False

    @property
    def ends(self) -> tuple[Term, ...]:
        return tuple(end for axis in self.axes for end in axis)

    def _over(self, terms: Sequence[Term], inside: Callable[..., N], around: Callable[[Sym, Term, Term, N], N]) -> N:
        if not self.columns and any(map(has_matrix_value, terms)):
            raise ShapeError("a matrix has no entries here")
        axes = (ROWS,) if self.columns else self.axes
        indices = fresh_indices(len(axes), *terms, *self.ends)
        node = inside(*(column_entry(term, *indices) if self.columns else entry(term, indices) for term in terms))
        for index, (lower, upper) in reversed(list(zip(indices, axes, strict=True))):
            node = around(index, lower, upper, node)
        return node

    def reduced(self, op: Operator, inside: Callable[..., Term], *vectors: Term) -> Term:
        """The sum or maximum of a function of the vectors' entries."""
        return self._over(vectors, inside, lambda *parts: Big(op, *parts))

    def throughout(self, inside: Callable[..., Formula], *vectors: Term) -> Formula:
        return self._over(vectors, inside, Forall)

    def dot(self, first: Term, second: Term) -> Term:
        if not self.columns:
            return self.reduced(
                "sum", square if first is second else mul, *([first] if first is second else [first, second])
            )
        if not (has_matrix_value(first) and has_matrix_value(second)):
            raise ShapeError("a number is not a column")
        return call("trace", call("matmul", call("transpose", first), second))

    def norm(self, vector: Term) -> Term:
        return call("sqrt", self.dot(vector, vector)) if self.axes or self.columns else call("abs", vector)

    def sup_norm(self, vector: Term) -> Term:
        return self.reduced("max", lambda value: call("abs", value), vector)

    def _vector_valued(self, name: str, function: Sym, first: tuple[Term, ...], point: Term) -> Sym:
        subscripts = (*first, *function.args[:-1], *(ALL,) * len(self.axes))
        kind = Column if side(point) == "column" else Sym
        sort = Sort.MATRIX if self.columns else Sort.REAL
        return kind(name, (*subscripts, point), sort, function.random, len(subscripts))

    def image(self, operator: Sym, point: Term) -> Sym:
        return self._vector_valued(f"{{{operator.name}{{}}}}", operator, (), point)

    def iterate(self, operator: Sym, count: Term, point: Term) -> Sym:
        return self._vector_valued(f"{{{operator.name}}}^{{#}}", operator, (count,), point)

    def gradient(self, function: Sym, point: Term) -> Term:
        if self.axes or self.columns:
            return self._vector_valued(rf"\nabla {function.name}", function, (), point)
        variable = fresh(Sym("x"), function)
        return Derivative(variable, point, value_at(function, variable))

    def subgradient(self, function: Sym, point: Term) -> Sym:
        """Some one of them, which no text can name."""
        return self._vector_valued(rf"\partial {function.name}", function, (), point)


def hessian_at(function: Sym, point: Term) -> Sym:
    return Sym(rf"\nabla^2 {function.name}", (*function.args[:-1], point), Sort.MATRIX, function.random)


def is_derived(symbol: Sym) -> bool:
    """Whether it is a gradient, an image or an iterate, and so tied to a function that has another name."""
    return symbol.name.startswith(r"\nabla") or symbol.name.endswith(("{}}", "^{#}"))


@cache
def origin_of(name: str) -> str:
    """The name of the function or operator whose gradient, image or iterate has this name. Any other is its own."""
    derived = _DERIVED.fullmatch(name)
    return next(filter(None, derived.groups())) if derived else name


def letter_of(name: str) -> str:
    """The origin without the braces that keep a function's values apart from a plain use of its letter."""
    return re.sub(r"\A\{(.*)\}\Z", r"\1", origin_of(name))


def namesakes(name: str) -> tuple[str, ...]:
    """The name itself, its plain letter, and that of the values of a function with that letter."""
    letter = letter_of(name)
    return name, letter, f"{{{letter}}}"


def value_at(function: Sym, point: Term) -> Sym:
    return replace(function, args=(*function.args[:-1], point))


def one_by_one(node: Node) -> Node:
    """An operation on matrices as it acts on numbers. Any other node is left as it is."""
    match node:
        case Call("matmul", args):
            return mul(*args)
        case Call("transpose" | "trace" | "det", (arg,)):
            return arg
        case Call("inverse", (arg,)):
            return Div(ONE, arg)
        case Call("identity"):
            return ONE
    return node
