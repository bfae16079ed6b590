"""Gradients and Hessians by the chain rule. The reader and the kernel trust them, as they do `derivatives`."""

from collections.abc import Iterator
from dataclasses import replace

from proofcheck.terms.build import add, call, indicator, mul
from proofcheck.terms.derivatives import differentiate
from proofcheck.terms.nodes import (
    ALL,
    INF,
    ONE,
    TWO,
    ZERO,
    Add,
    Big,
    Binder,
    Call,
    Column,
    Derivative,
    Div,
    Mul,
    Neg,
    Node,
    Opaque,
    Pow,
    Rel,
    Sym,
    Term,
)
from proofcheck.terms.traverse import fresh, map_children, substitute, symbol_names, unfold, walk
from proofcheck.terms.vectors import Range, ShapeError, fresh_indices, has_matrix_value, unit

_IDENTITY = call("identity")
_NO_RULE = "no rule gives this gradient"


def partial_derivative(function: Term, entry: Sym) -> Term:
    """In one entry of a family, with all its other entries held constant."""
    step = fresh(Sym("h"), *(node for node in walk(function, entry) if isinstance(node, Sym)))

    def moved(node: Node) -> Node:
        if isinstance(node, Binder) and node.index in entry.free:
            index = fresh(node.index, node.body, entry)
            node = replace(node, index=index, body=substitute(node.body, {node.index: index}))  # type: ignore[type-var]
        if not isinstance(node, Sym | Opaque) or entry.name not in symbol_names(node):
            return map_children(node, moved)
        if isinstance(node, Sym) and node.name == entry.name and ALL not in node.args:
            same = [Rel("=", own, other) for own, other in zip(node.args, entry.args, strict=True) if own is not other]
            return add(node, mul(step, *map(indicator, same)))
        raise ShapeError(_NO_RULE)

    return Derivative(step, ZERO, map_children(Neg(_without_roots(unfold(function))), moved).arg)


def _without_roots(term: Term) -> Term:
    """The square of a norm is smooth at 0, though the norm is not."""
    match term:
        case Pow(Call("sqrt", (inner,)), exponent) if exponent is TWO and is_a_square(inner):
            return _without_roots(inner)
    return map_children(term, _without_roots)


def is_a_square(term: Term) -> bool:
    match term:
        case Big("sum", body=body):
            return is_a_square(body)
        case Call("trace", (Call("matmul", (Call("transpose", (first,)), second)),)):
            return first is second
    return isinstance(term, Pow) and term.exponent is TWO


def gradient(function: Term, point: Sym, axis: Range | None = None) -> Term:
    """In a matrix, or in a vector whose entries run along `axis`. It is defined only where the function is."""
    if axis is None:
        function = _without_roots(unfold(function))
        slopes = list(_of_number(function, point))
    else:
        (index,) = fresh_indices(1, function, point, *axis)
        entry = replace(point, args=tuple(index if arg is ALL else arg for arg in point.args))
        slopes = [Big("sum", index, *axis, mul(partial_derivative(function, entry), unit(index)))]
    return add(*slopes, mul(ZERO, function, point))


def _moves(term: Node, point: Sym) -> bool:
    return point.name in symbol_names(term)


def _of_number(term: Term, x: Sym) -> Iterator[Term]:
    """The summands of the gradient."""
    match term:
        case _ if not _moves(term, x):
            return
        case Call("trace", (matrix,)):
            yield from _of_trace(matrix, _IDENTITY, x)
        case Call("det", (matrix,)):
            yield from _of_trace(matrix, mul(term, call("inverse", matrix)), x)
        case Big("sum", index, lower, upper, body) if (
            upper is not INF and not _moves(add(lower, upper), x) and index not in x.free
        ):
            yield Big("sum", index, lower, upper, add(*_of_number(body, x)))
        case Add() | Neg() | Mul() | Div() | Pow() | Call() if not has_matrix_value(term):
            hole = Sym("#inner")
            for inner in dict.fromkeys(child for child in term.children if _moves(child, x)):
                outer = differentiate(_with_child(term, inner, hole), hole)
                if (
                    not isinstance(inner, Term)
                    or _is_kinked(term)
                    or any(isinstance(node, Derivative) for node in walk(outer))
                ):
                    raise ShapeError(_NO_RULE)
                yield from (mul(substitute(outer, {hole: inner}), slope) for slope in _of_number(inner, x))
        case _:
            raise ShapeError(_NO_RULE)


def _with_child(term: Term, old: Node, new: Term) -> Term:
    return map_children(term, lambda child: new if child is old else child)


def _is_kinked(term: Term) -> bool:
    return isinstance(term, Call) and term.function in ("sign", "floor", "ceil", "arcsin", "arccos", "root")


def _times(*factors: Term) -> Term:
    kept = [factor for factor in factors if factor is not _IDENTITY] or [_IDENTITY]
    return call("matmul", *kept) if len(kept) > 1 else kept[0]


def _of_trace(matrix: Term, weight: Term, x: Sym) -> Iterator[Term]:
    """The gradient of tr(weight matrix), with the weight held constant."""
    match matrix:
        case _ if not _moves(matrix, x):
            return
        case Sym() if matrix is x:
            yield _transposed(weight)
        case Add(terms):
            yield from (slope for term in terms for slope in _of_trace(term, weight, x))
        case Neg(inner):
            yield from _of_trace(inner, Neg(weight), x)
        case Div(inner, below):
            yield from _of_trace(mul(Div(ONE, below), inner), weight, x)
        case Mul(factors) if len(matrices := list(filter(has_matrix_value, factors))) == 1:
            scale = mul(*(factor for factor in factors if factor is not matrices[0]))
            yield from _of_trace(matrices[0], mul(scale, weight), x)
            yield from (mul(call("trace", _times(weight, matrices[0])), slope) for slope in _of_number(scale, x))
        case Call("transpose", (inner,)):
            yield from _of_trace(inner, _transposed(weight), x)
        case Call("inverse", (inner,)):
            yield from _of_trace(inner, Neg(_times(matrix, weight, matrix)), x)
        case Call("matmul", factors):
            for place, factor in enumerate(factors):
                yield from _of_trace(factor, _times(*factors[place + 1 :], weight, *factors[:place]), x)
        case _:
            raise ShapeError(_NO_RULE)


def _transposed(matrix: Term) -> Term:
    """With the transposition moved down to the letters, so that a column stays last in its product."""
    match matrix:
        case _ if matrix is _IDENTITY or not has_matrix_value(matrix):
            return matrix
        case Call("transpose", (inner,)):
            return inner
        case Call("matmul", factors):
            return call("matmul", *map(_transposed, reversed(factors)))
        case Add() | Neg() | Mul() | Div():
            return map_children(matrix, _transposed)
    return call("transpose", matrix)


def hessian(function: Term, point: Column) -> Term:
    function = _without_roots(unfold(function))
    rows = [row for slope in _of_number(function, point) for row in _jacobian(slope, point)]
    return add(*rows, mul(ZERO, function, _IDENTITY))


def _jacobian(column: Term, x: Sym) -> Iterator[Term]:
    match column:
        case _ if not _moves(column, x):
            return
        case Sym() if column is x:
            yield _IDENTITY
        case Add(terms):
            yield from (part for term in terms for part in _jacobian(term, x))
        case Neg(inner):
            yield from map(Neg, _jacobian(inner, x))
        case Div(inner, below):
            yield from _jacobian(mul(Div(ONE, below), inner), x)
        case Mul(factors) if len(columns := list(filter(has_matrix_value, factors))) == 1:
            scale = mul(*(factor for factor in factors if factor is not columns[0]))
            yield from (mul(scale, part) for part in _jacobian(columns[0], x))
            yield from (_times(columns[0], _transposed(slope)) for slope in _of_number(scale, x))
        case Big("sum", index, lower, upper, body):
            parts = list(_jacobian(body, x))
            yield Big("sum", index, lower, upper, add(*parts))
        case Call("matmul", (*front, last)) if not _moves(add(*front), x):
            yield from (_times(*front, part) for part in _jacobian(last, x))
        case _:
            raise ShapeError(_NO_RULE)
