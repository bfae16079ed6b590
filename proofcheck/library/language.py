"""What the library's formulas mean. They have Python's syntax, and are parsed by `ast` but never run."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import cast

from proofcheck.library.rows import NotionRow, notion, notions
from proofcheck.terms import (
    FALSE,
    INF,
    ONE,
    TRUE,
    ZERO,
    And,
    Big,
    Call,
    Determined,
    Distributed,
    Div,
    Expect,
    Forall,
    Formula,
    Function,
    Independent,
    IndependentFamily,
    Neg,
    Not,
    Notion,
    Opaque,
    Operator,
    Or,
    Pow,
    Rel,
    Relation,
    Sort,
    Sym,
    Term,
    add,
    all_of,
    conjuncts,
    fresh,
    indicator,
    mul,
    num,
    sub,
    substitute,
)
from proofcheck.terms.vectors import ShapeError, Space, fresh_indices, has_matrix_value, is_closed, value_at

POINTS = (
    "point",
    "points",
    "slope point",
    "random point",
    "inner point",
    "square-integrable point",
    "square-integrable vector",
    "start",
    "member",
    "normed",
    "letter",
    "column",
    "end",
)
"""These sorts are all vectors. Like the other groups, they differ only in where the prover looks for values."""
VARIABLES = ("variable", "variables", "bounded variable", "deviation", "process", "algebras")
INTEGERS = ("integer", "count", "whole level")
LISTS = ("weights", "points", "variables", "proxies", "algebras", "bounds", "rows", "masses", "conditional masses")
"""A value of one of these sorts may hold the running index."""
MAPS = ("function", "operator")

_RELATIONS: dict[type[ast.cmpop], Relation] = {
    ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
_OVER_THE_LIST: dict[str, Operator] = {"sum": "sum", "product": "prod", "largest": "max", "smallest": "min"}
OPERATOR_NORM, MATRIX_POWER = r"\|#1\|_{2}", r"\left(#1\right)^{#2}"
"""The templates by which the reader writes these two. Only the library's laws give them a meaning."""
_CALLS = (
    "abs",
    "exp",
    "log",
    "sqrt",
    "max",
    "min",
    "factorial",
    "gamma",
    "binom",
    "transpose",
    "inverse",
    "trace",
    "det",
    "identity",
)


@cache
def parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def notion_call(text: str) -> tuple[NotionRow, list[str]] | None:
    """The row and the variables of a premise such as `smooth(f, L)`."""
    match parsed(text):
        case ast.Call(ast.Name(name), args) if _is_notion(name) and all(isinstance(arg, ast.Name) for arg in args):
            return notion(name), list(map(ast.unparse, args))
    return None


def _is_notion(name: str) -> bool:
    return any(row.name == name for row in notions())


def space_of(stated: Notion) -> Space:
    return Space(tuple(zip(stated.ends[::2], stated.ends[1::2], strict=True)), stated.columns)


@dataclass(frozen=True)
class Run:
    """The index of a list, with its range."""

    index: Sym
    lower: Term
    upper: Term


@dataclass(frozen=True)
class Scope:
    """Values for the variables of one row. Raises `ShapeError` wherever a formula makes no sense for them."""

    sorts: Mapping[str, str]
    values: Mapping[str, Term]
    space: Space = field(default_factory=Space)
    run: Run | None = None

    def said(self, row: NotionRow, args: Sequence[Term]) -> Formula:
        """A notion of these arguments, or its definition if that is a plain formula."""
        if row.is_plain:
            inner = Scope(row.of, dict(zip(row.of, args, strict=True)), self.space, self.run)
            return all_of(part for text in row.means for part in conjuncts(inner.formula(text)))
        sorts = set(row.of.values())
        space = self.space if sorts & {*MAPS, *POINTS} else Space(columns="matrix" in sorts)
        kind = Distributed if "variable" in sorts else Notion
        return kind(row.template, tuple(args), space.ends, space.columns)

    def formula(self, text: str) -> Formula:
        return self._formula(parsed(text))

    def term(self, text: str) -> Term:
        return self._term(parsed(text))

    def _formula(self, node: ast.expr, *, entrywise: bool = False) -> Formula:
        match node:
            case ast.Compare(first, ops, others):
                sides = pairwise(map(self._term, (first, *others)))
                links = (Rel(_RELATIONS[type(op)], *pair) for op, pair in zip(ops, sides, strict=True))
                return all_of(self._compared(link, entrywise) for link in links)
            case ast.BoolOp(op, parts):
                return (And if isinstance(op, ast.And) else Or)(tuple(map(self._formula, parts)))
            case ast.UnaryOp(ast.Not(), inner):
                return Not(self._formula(inner))
            case ast.Call(ast.Name("entrywise"), [inner]):
                return self._formula(inner, entrywise=True)
            case ast.Call(ast.Name("each"), [inner]):
                return Forall(self._run.index, self._run.lower, self._run.upper, self._formula(inner))
            case ast.Call(ast.Name("finite"), [inner]):
                return self._compared(Rel("<", self._term(inner), INF), entrywise)
            case ast.Call(ast.Name(name), args):
                return self._predicate(name, list(map(self._term, args)))
        raise SyntaxError(f"{ast.unparse(node)} is no statement")

    def _compared(self, relation: Rel, entrywise: bool) -> Formula:
        if any(map(has_matrix_value, (relation.lhs, relation.rhs))) and not (entrywise and relation.op != "="):
            if relation.op != "=":
                raise ShapeError("matrices are not ordered entry by entry")
            return relation
        if entrywise:
            return self.space.throughout(
                lambda *sides: self._compared(Rel(relation.op, *sides), False), relation.lhs, relation.rhs
            )
        if not is_closed(relation):
            raise ShapeError("a vector stands where a number must")
        return relation

    def _predicate(self, name: str, args: list[Term]) -> Formula:
        match name, args:
            case "fixed", [term]:
                return FALSE if term.varies else TRUE
            case "determined", [term, algebra]:
                return Determined(term, (algebra,))
            case "independent", [term]:
                return IndependentFamily(False, self._run.index, self._run.lower, self._run.upper, term)
            case "independent", [first, second]:
                return Independent((first, second))
            case "grows", [algebra]:
                index = self._run.index
                (earlier,) = fresh_indices(1, algebra, self._run.lower)
                return Forall(
                    earlier, self._run.lower, index, Determined(substitute(algebra, {index: earlier}), (algebra,))
                )
        return self.said(notion(name), args)

    @property
    def _run(self) -> Run:
        if self.run is None:
            raise ShapeError("there is no index to run over")
        return self.run

    def _term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(int(value)):
                return num(value)
            case ast.Name(name):
                return self.values[name]
            case ast.UnaryOp(ast.USub(), inner):
                return Neg(self._term(inner))
            case ast.BinOp(left, op, right):
                return _combined(op, self._term(left), self._term(right))
            case ast.Call(ast.Name("P"), [event]):
                return Expect(indicator(self._formula(event)))
            case ast.Call(ast.Name("integral"), [body]):
                # It runs over t from 0 to 1.
                t = fresh(Sym("t"), *self.values.values())
                return Big("integral", t, ZERO, ONE, self.with_values(t=t)._term(body))
            case ast.Call(ast.Name(name), args):
                return self._call(name, list(map(self._term, args)))
        raise SyntaxError(f"{ast.unparse(node)} is no term")

    def _call(self, name: str, args: list[Term]) -> Term:
        space = self.space
        match self.sorts.get(name) if name in self.values else name, args:
            case "function", [point] if isinstance(function := self.values[name], Sym):
                return value_at(function, point)
            case "operator", [point] if isinstance(operator := self.values[name], Sym):
                return space.image(operator, point)
            case "grad", [Sym() as function, point]:
                return space.gradient(function, point)
            case "subgrad", [Sym() as function, point]:
                return space.subgradient(function, point)
            case "iterate", [Sym() as operator, count, point]:
                return space.iterate(operator, count, point)
            case "dot", [first, second]:
                return space.dot(first, second)
            case "square", [vector]:
                return space.dot(vector, vector)
            case "norm", [vector]:
                return space.norm(vector)
            case "sup_norm", [vector]:
                return space.sup_norm(vector)
            case "E", [body, *given]:
                return Expect(body, tuple(given))
            case str(word), [body] if word in _OVER_THE_LIST:
                return Big(_OVER_THE_LIST[word], self._run.index, self._run.lower, self._run.upper, body)
            case "operator_norm", [matrix]:
                return Call("abs", (Opaque(OPERATOR_NORM, (matrix,)),))
            case "power", [matrix, count]:
                return Opaque(MATRIX_POWER, (matrix, count), Sort.MATRIX)
            case "following" | "preceding", [term]:
                return substitute(term, {self._run.index: (add if name == "following" else sub)(self._run.index, ONE)})
            case "abs", [term] if has_matrix_value(term):
                raise ShapeError("a matrix has no absolute value")
        if name not in _CALLS:
            raise SyntaxError(f"{name} is not known, or has other arguments")
        return Call(cast(Function, name), tuple(args))

    def with_values(self, **values: Term) -> "Scope":
        return replace(self, values={**self.values, **values})


def _combined(op: ast.operator, left: Term, right: Term) -> Term:
    match op:
        case ast.Add():
            return add(left, right)
        case ast.Sub():
            return sub(left, right)
        case ast.Mult():
            return mul(left, right)
        case ast.Div():
            return Div(left, right)
        case ast.Pow():
            return Pow(left, right)
        case ast.MatMult():
            return Call("matmul", (left, right))
    raise SyntaxError(f"{type(op).__name__} is no operation of the library")
