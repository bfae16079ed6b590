"""Gradients and Hessians by the chain rule. The reader and the kernel trust them, as they do `derivatives`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from proofcheck.terms.build import add, call, mul
from proofcheck.terms.derivatives import differentiate
from proofcheck.terms.nodes import (
    ALL,
    INF,
    ONE,
    TWO,
    ZERO,
    Add,
    Big,
    Call,
    Column,
    Derivative,
    Div,
    Mul,
    Neg,
    Node,
    Opaque,
    Pow,
    Sym,
    Term,
)
from proofcheck.terms.traverse import map_children, substitute, symbol_names, unfold, walk
from proofcheck.terms.vectors import (
    Range,
    ShapeError,
    Space,
    entry,
    fresh_indices,
    has_matrix_value,
    is_derived,
    open_leaves,
    side,
    unit,
    value_at,
)

Hidden: TypeAlias = Callable[[Sym | Opaque], Term | None]
"""The gradient of a symbol that changes with the point although it is no function of that point alone."""

_IDENTITY = call("identity")
_NO_RULE = "no rule gives this gradient"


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


def gradient(function: Term, point: Sym, axis: Range | None = None, hidden: Hidden = lambda _: None) -> Term:
    """In a matrix, a vector or a number. It is defined only where the function is.

    `axis` is that of the vectors which unknown functions are applied to.
    """
    function = _without_roots(unfold(function))
    shaped = has_matrix_value(point) or ALL in point.args
    return add(*_Chain(point, axis, hidden).of_number(function), mul(ZERO, function, *[point] * shaped))


def hessian(function: Term, point: Column) -> Term:
    function, chain = _without_roots(unfold(function)), _Chain(point)
    rows = [row for slope in chain.of_number(function) for row in chain.jacobian(slope)]
    return add(*rows, mul(ZERO, function, _IDENTITY))


@dataclass(frozen=True)
class _Chain:
    """Each method yields the summands of a derivative in x."""

    x: Sym
    axis: Range | None = None
    hidden: Hidden = lambda _: None

    def _moves(self, term: Node) -> bool:
        leaves = (node for node in walk(term) if isinstance(node, Sym | Opaque))
        return self.x.name in symbol_names(term) or any(map(self.hidden, leaves))

    def of_number(self, term: Term) -> Iterator[Term]:
        match term:
            case _ if not self._moves(term):
                return
            case Sym() | Opaque() if not has_matrix_value(term) and ALL not in term.args:
                yield from self._of_symbol(term)
            case Call("trace", (matrix,)):
                yield from self._of_trace(matrix, _IDENTITY)
            case Call("det", (matrix,)):
                yield from self._of_trace(matrix, mul(term, call("inverse", matrix)))
            case Big("sum", index, lower, upper, body) if (
                upper is not INF and not self._moves(add(lower, upper)) and index not in self.x.free
            ):
                yield Big("sum", index, lower, upper, add(*self.of_number(body)))
            case Add() | Neg() | Mul() | Div() | Pow() | Call() if not has_matrix_value(term) and not _is_kinked(term):
                hole = Sym("#inner")
                for inner in dict.fromkeys(child for child in term.children if self._moves(child)):
                    outer = differentiate(_with_child(term, inner, hole), hole)
                    if not isinstance(inner, Term) or any(hole in node.free for node in _derivatives_in(outer)):
                        raise ShapeError(_NO_RULE)
                    yield from (mul(substitute(outer, {hole: inner}), slope) for slope in self.of_number(inner))
            case _:
                raise ShapeError(_NO_RULE)

    def _of_symbol(self, term: Sym | Opaque) -> Iterator[Term]:
        if own := self.hidden(term):
            yield own
        elif term is self.x:
            yield ONE
        elif isinstance(term, Opaque) or self._moves(add(*term.args[:-1])) or is_derived(term):
            raise ShapeError(_NO_RULE)
        elif term.name != self.x.name:
            yield from self._of_value(term, term.args[-1])
        elif self.x.args == (ALL,) and not self._moves(term.args[0]):
            yield unit(term.args[0])
        else:
            raise ShapeError(_NO_RULE)

    def _of_value(self, function: Sym, at: Term) -> Iterator[Term]:
        """Of an unknown function, at a point that moves."""
        if side(at) == "column":
            yield from self._of_trace(at, call("transpose", Space(columns=True).gradient(function, at)))
        elif has_matrix_value(at):
            raise ShapeError(_NO_RULE)
        elif not any(open_leaves(at)):
            yield from (mul(Space().gradient(value_at(function, ALL), at), slope) for slope in self.of_number(at))
        elif self.axis:
            (index,) = fresh_indices(1, function, self.x, *self.axis)
            outer = entry(Space((self.axis,)).gradient(function, at), [index])
            yield Big("sum", index, *self.axis, mul(outer, add(*self.of_number(entry(at, [index])))))
        else:
            raise ShapeError(_NO_RULE)

    def _of_trace(self, matrix: Term, weight: Term) -> Iterator[Term]:
        """Of tr(weight matrix), with the weight held constant."""
        match matrix:
            case _ if not self._moves(matrix):
                return
            case Sym() if matrix is self.x:
                yield _transposed(weight)
            case Add(terms):
                yield from (slope for term in terms for slope in self._of_trace(term, weight))
            case Neg(inner):
                yield from self._of_trace(inner, Neg(weight))
            case Div(inner, below):
                yield from self._of_trace(mul(Div(ONE, below), inner), weight)
            case Mul(factors) if len(matrices := list(filter(has_matrix_value, factors))) == 1:
                scale = mul(*(factor for factor in factors if factor is not matrices[0]))
                yield from self._of_trace(matrices[0], mul(scale, weight))
                yield from (mul(call("trace", _times(weight, matrices[0])), slope) for slope in self.of_number(scale))
            case Call("transpose", (inner,)):
                yield from self._of_trace(inner, _transposed(weight))
            case Call("inverse", (inner,)):
                yield from self._of_trace(inner, Neg(_times(matrix, weight, matrix)))
            case Call("matmul", factors):
                for place, factor in enumerate(factors):
                    yield from self._of_trace(factor, _times(*factors[place + 1 :], weight, *factors[:place]))
            case _:
                raise ShapeError(_NO_RULE)

    def jacobian(self, column: Term) -> Iterator[Term]:
        match column:
            case _ if not self._moves(column):
                return
            case Sym() if column is self.x:
                yield _IDENTITY
            case Add(terms):
                yield from (part for term in terms for part in self.jacobian(term))
            case Neg(inner):
                yield from map(Neg, self.jacobian(inner))
            case Div(inner, below):
                yield from self.jacobian(mul(Div(ONE, below), inner))
            case Mul(factors) if len(columns := list(filter(has_matrix_value, factors))) == 1:
                scale = mul(*(factor for factor in factors if factor is not columns[0]))
                yield from (mul(scale, part) for part in self.jacobian(columns[0]))
                yield from (_times(columns[0], _transposed(slope)) for slope in self.of_number(scale))
            case Big("sum", index, lower, upper, body):
                yield Big("sum", index, lower, upper, add(*self.jacobian(body)))
            case Call("matmul", (*front, last)) if not self._moves(add(*front)):
                yield from (_times(*front, part) for part in self.jacobian(last))
            case _:
                raise ShapeError(_NO_RULE)


def _derivatives_in(term: Term) -> Iterator[Derivative]:
    return (node for node in walk(term) if isinstance(node, Derivative))


def _with_child(term: Term, old: Node, new: Term) -> Term:
    return map_children(term, lambda child: new if child is old else child)


def _is_kinked(term: Term) -> bool:
    return isinstance(term, Call) and term.function in ("sign", "floor", "ceil", "arcsin", "arccos", "root")


def _times(*factors: Term) -> Term:
    kept = [factor for factor in factors if factor is not _IDENTITY] or [_IDENTITY]
    return call("matmul", *kept) if len(kept) > 1 else kept[0]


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
