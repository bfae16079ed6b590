"""Terms to and from SymPy, tree to tree: no text is ever evaluated. Import this module only when it is needed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Any, cast

import sympy

from proofcheck.terms import build
from proofcheck.terms.functions import REAL_FUNCTIONS
from proofcheck.terms.glyphs import GREEK
from proofcheck.terms.latex import to_latex
from proofcheck.terms.nodes import (
    ALL,
    EULER,
    FALSE,
    INF,
    NEG_INF,
    ONE,
    PI,
    TRUE,
    ZERO,
    Add,
    And,
    Big,
    Call,
    Derivative,
    Div,
    Formula,
    Function,
    If,
    Implies,
    IsInteger,
    Mul,
    Neg,
    Node,
    Not,
    Notation,
    Num,
    Or,
    Pow,
    Rel,
    Relation,
    Sort,
    Sym,
    Term,
    num,
)
from proofcheck.terms.traverse import substitute, variables

MAX_POWER_BITS = 100_000
"""SymPy works out a power of numbers at once, and would never finish 9^9^9. A larger one is left unevaluated."""

_FUNCTIONS: dict[Function, Any] = {
    **{name: getattr(sympy, row.sympy) for name, row in REAL_FUNCTIONS.items()},
    "max": sympy.Max,
    "min": sympy.Min,
    "factorial": sympy.factorial,
    "binom": sympy.binomial,
}
_OPERATORS: dict[Any, Any] = {"sum": sympy.Sum, "prod": sympy.Product, "integral": sympy.Integral}
_RELATIONS: dict[Relation, Any] = {
    "=": sympy.Eq,
    "!=": sympy.Ne,
    "<": sympy.Lt,
    "<=": sympy.Le,
    ">": sympy.Gt,
    ">=": sympy.Ge,
}
_CONSTANTS: dict[Node, Any] = {
    EULER: sympy.E, PI: sympy.pi, INF: sympy.oo, NEG_INF: -sympy.oo, TRUE: sympy.true, FALSE: sympy.false,
}  # fmt: skip
_SIGNS: dict[str, Relation] = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


class Bridge:
    """Conversions that share their symbols. What SymPy has no form for, such as an expectation, crosses as a symbol
    (or as a function of the indices bound around it) and comes back as it was.

    SymPy simplifies as it builds: `x/x` becomes 1. Nothing that comes back may be trusted without a check.
    """

    def __init__(self) -> None:
        self._originals: dict[Any, tuple[Term, tuple[Sym, ...]]] = {}
        self._heads: dict[tuple[Term, tuple[Sym, ...]], Any] = {}
        self._integers: set[Any] = set()

    def to_sympy(self, node: Node, bound: tuple[Sym, ...] = ()) -> Any:
        def each(children: Iterable[Node]) -> list[Any]:
            return [self.to_sympy(child, bound) for child in children]

        if node in _CONSTANTS:
            return _CONSTANTS[node]
        match node:
            case Num(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Sym() if node.sort is not Sort.MATRIX and ALL not in node.args:
                return self._symbol(node, each(node.args))
            case Add() | Mul() | And() | Or() | Not() | Implies():
                return getattr(sympy, type(node).__name__)(*each(node.children))
            case Neg(arg):
                return -self.to_sympy(arg, bound)
            case Div():
                numerator, denominator = each(node.children)
                return numerator / denominator
            case Pow():
                return _power(*each(node.children))
            case Call("root", args):
                return sympy.real_root(*each(args))
            case Call(function, args) if function in _FUNCTIONS:
                values = each(args)
                huge = function in ("factorial", "gamma", "binom") and values[0].is_Number and abs(values[0]) > 10_000
                return _FUNCTIONS[function](*values, **({"evaluate": False} if huge else {}))
            case If():
                condition, then, otherwise = each(node.children)
                return sympy.Piecewise((then, condition), (otherwise, True))
            case Big(op, index, lower, upper, body) if op in _OPERATORS:
                return _OPERATORS[op](self.to_sympy(body, (*bound, index)), tuple(each((index, lower, upper))))
            case Derivative(index, at, body):
                variable, point = each((index, at))
                derivative = sympy.Derivative(self.to_sympy(body, (*bound, index)), variable)
                return derivative if at is index else sympy.Subs(derivative, variable, point)
            case Notation(kind="dots"):
                return self.to_sympy(node.meaning, bound)
            case Rel(op, lhs, rhs):
                return _RELATIONS[op](*each((lhs, rhs)), evaluate=False)
            case IsInteger(arg):
                return sympy.Contains(self.to_sympy(arg, bound), sympy.Integers, evaluate=False)
            case Term():
                indices = tuple(index for index in variables(node) if index in bound or index.sort is Sort.INTEGER)
                return self._stand_in(node, indices, to_latex(node), each(indices))
        raise ValueError(f"SymPy has no form for {to_latex(node)}")

    def _symbol(self, symbol: Sym, args: list[Any]) -> Any:
        slots = tuple(Sym(f"#{place}") for place in range(len(args)))
        return self._stand_in(replace(symbol, args=slots), slots, _sympy_name(symbol.name), args)

    def _stand_in(self, term: Term, slots: tuple[Sym, ...], name: str, args: list[Any]) -> Any:
        head: Any = self._heads.get((term, slots))
        if head is None:
            sort = getattr(term, "sort", Sort.REAL)
            matrix = sort is Sort.MATRIX or (isinstance(term, Call) and term.function not in ("trace", "det"))
            kind = {"commutative": False} if matrix else {"integer": True} if sort is Sort.INTEGER else {"real": True}
            indexed = isinstance(term, Sym) and 0 < term.subscripts == len(slots) and not matrix
            make = sympy.IndexedBase if indexed else sympy.Function if slots else sympy.Symbol
            while (head := make(name, **kind)) in self._originals:
                name = f"{{{name}}}"
            self._heads[term, slots], self._originals[head] = head, (term, slots)
        return head[tuple(args)] if isinstance(head, sympy.IndexedBase) else head(*args) if slots else head

    def from_sympy(self, expression: Any) -> Node:
        if isinstance(expression, bool | int | Fraction | float):
            expression = sympy.sympify(expression, strict=True)
        if not isinstance(expression, sympy.Basic):
            raise ValueError(f"{type(expression).__name__} is not a SymPy expression")
        for indexed in expression.atoms(sympy.Indexed):
            self._integers.update(symbol for index in indexed.indices for symbol in index.free_symbols)
        for operator in expression.atoms(sympy.Sum, sympy.Product):
            self._integers.update(symbol for limits in operator.limits for symbol in limits.free_symbols)
        return self._node(expression)

    def _term(self, expression: Any) -> Term:
        node = self._node(expression)
        if not isinstance(node, Term):
            raise ValueError(f"{expression} is a statement, where a number is needed")
        return node

    def _formula(self, expression: Any) -> Formula:
        node = self._node(expression)
        if not isinstance(node, Formula):
            raise ValueError(f"{expression} is a number, where a statement is needed")
        return node

    def _node(self, expression: Any) -> Node:
        if (constant := _key_of(_CONSTANTS, expression)) is not None:
            return cast(Node, constant)
        args = expression.args
        if expression.is_Rational or expression.is_Float:
            value = Fraction(expression.p, expression.q) if expression.is_Rational else Fraction(str(expression))
            return Neg(num(-value)) if value < 0 else num(value)
        if isinstance(expression, sympy.Symbol | sympy.Indexed | sympy.core.function.AppliedUndef):
            return self._named(expression)
        if expression.is_Add:
            return Add(tuple(map(self._term, expression.as_ordered_terms())))
        if expression.is_Mul or expression.is_Pow:
            return self._product(expression)
        if function := _key_of(_FUNCTIONS, expression.func):
            values = tuple(map(self._term, args))
            return (
                Div(*(Call("log", (value,)) for value in values))
                if function == "log" and args[1:]
                else Call(function, values)
            )
        if op := _key_of(_RELATIONS, expression.func):
            return Rel(op, *map(self._term, args))
        if op := _key_of(_OPERATORS, expression.func):
            return self._operator(op, expression)
        return self._other(expression)

    def _named(self, expression: Any) -> Term:
        indexed = isinstance(expression, sympy.Indexed)
        head = expression.base if indexed else expression if expression.is_Symbol else expression.func
        args = tuple(map(self._term, expression.indices if indexed else expression.args))
        if head in self._originals:
            term, slots = self._originals[head]
            return substitute(term, dict(zip(slots, args, strict=True)))
        if not expression.is_commutative or expression.is_extended_real is False:
            raise ValueError(f"{expression} is not a real number")
        sort = Sort.INTEGER if expression.is_integer or expression in self._integers else Sort.REAL
        name = _latex_name(head.name)
        taken = {term.name for term, _ in self._originals.values() if isinstance(term, Sym)}
        while name in taken:
            name = f"{{{name}}}"
        slots = tuple(Sym(f"#{place}") for place in range(len(args)))
        self._originals[head] = Sym(name, slots, sort, False, len(args) * indexed), slots
        return self._named(expression)

    def _product(self, expression: Any) -> Term:
        above: list[Term] = []
        below: list[Term] = []
        negative = False
        factors = (
            expression.as_ordered_factors()
            if expression.is_Mul and expression.is_commutative
            else sympy.Mul.make_args(expression)
        )
        for factor in factors:
            if factor.is_Rational:
                negative ^= bool(factor < 0)
                above += [num(abs(factor.p))] if abs(factor.p) != 1 else []
                below += [num(factor.q)] if factor.q != 1 else []
            elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0 and factor.is_commutative:
                below.append(self._power(factor.base, -factor.exp))
            else:
                above.append(self._power(*factor.args) if factor.is_Pow else self._term(factor))
        matrices = sum(not factor.is_commutative for factor in factors)
        if matrices > 1:
            above[-matrices:] = [Call("matmul", tuple(above[-matrices:]))]
        term = Div(build.mul(*above), build.mul(*below)) if below else build.mul(*above)
        return Neg(term) if negative else term

    def _power(self, base: Any, exponent: Any) -> Term:
        term = self._term(base)
        if not base.is_commutative:
            if exponent == -1 or (exponent.is_Integer and 1 < exponent < 100):
                return Call("inverse", (term,)) if exponent == -1 else Call("matmul", (term,) * int(exponent))
            raise ValueError(f"this power of the matrix {base} is not supported")
        return (
            term
            if exponent == 1
            else Call("sqrt", (term,))
            if exponent == sympy.S.Half
            else Pow(term, self._term(exponent))
        )

    def _variable(self, symbol: Any) -> Sym:
        variable = self._term(symbol)
        if not isinstance(variable, Sym) or variable.args:
            raise ValueError(f"{symbol} is not a variable")
        return variable

    def _operator(self, op: Any, expression: Any) -> Term:
        term = self._term(expression.function)
        for index, *limits in expression.limits:
            if len(limits) != 2:
                raise ValueError(f"{expression} needs both its limits")
            term = Big(op, self._variable(index), self._term(limits[0]), self._term(limits[1]), term)
        return term

    def _other(self, expression: Any) -> Node:
        args = expression.args
        logic: dict[Any, Callable[..., Formula]] = {
            sympy.And: lambda *parts: And(parts),
            sympy.Or: lambda *parts: Or(parts),
            sympy.Not: Not,
            sympy.Implies: Implies,
        }
        if expression.func in logic:
            return logic[expression.func](*map(self._formula, args))
        if isinstance(expression, sympy.Piecewise) and args[-1].cond is sympy.true:
            term = self._term(args[-1].expr)
            for value, condition in reversed(args[:-1]):
                term = If(self._formula(condition), self._term(value), term)
            return term
        if isinstance(expression, sympy.Derivative):
            term = self._term(expression.expr)
            for variable in map(self._variable, expression.variables):
                term = Derivative(variable, variable, term)
            return term
        if isinstance(expression, sympy.Subs):
            pairs = zip(expression.variables, expression.point, strict=True)
            return substitute(self._term(expression.expr), {self._variable(old): self._term(new) for old, new in pairs})
        if isinstance(expression, sympy.Contains) and args[1] is sympy.Integers:
            return IsInteger(self._term(args[0]))
        raise ValueError(f"SymPy's {type(expression).__name__} is not supported")

    def assumptions(self, *expressions: Any) -> list[Formula]:
        """What the symbols' own assumptions say, as givens: `x > 0` for `Symbol("x", positive=True)`."""
        facts: list[Formula] = []
        symbols = {symbol for expression in expressions for symbol in getattr(expression, "free_symbols", ())}
        for symbol in sorted(symbols, key=sympy.default_sort_key):
            if not symbol.is_Symbol:
                continue
            term = self._term(symbol)
            signs = [op for name, op in _SIGNS.items() if getattr(symbol, f"is_{name}")]
            facts += [Rel("=", term, ZERO)] if symbol.is_zero else [Rel(op, term, ZERO) for op in signs[:1]]
            if symbol.is_even or symbol.is_odd:
                facts.append(IsInteger(Div(term if symbol.is_even else build.sub(term, ONE), num(2))))
        return facts


def to_sympy(node: Node) -> Any:
    """Use a `Bridge` where the result is to come back with the same symbols."""
    return Bridge().to_sympy(node)


def from_sympy(expression: Any) -> Node:
    """Raises `ValueError` for what has no form here. Symbols are real unless they are integers or serve as indices."""
    return Bridge().from_sympy(expression)


def _key_of(table: dict[Any, Any], value: Any) -> Any:
    return next((key for key, known in table.items() if known is value), None)


def _power(base: Any, exponent: Any) -> Any:
    numeric = base.is_Rational and exponent.is_Rational
    huge = numeric and abs(exponent) * max(abs(base.p), base.q).bit_length() > MAX_POWER_BITS
    return sympy.Pow(base, exponent, evaluate=not huge and (exponent.is_Rational or not exponent.is_number))


def _sympy_name(name: str) -> str:
    return name[1:] if name[1:] in GREEK and name[0] == "\\" else name


def _latex_name(name: str) -> str:
    """`alpha_1` is `\\alpha_1`, `x1` is `x_1`, and `rate` is `\\mathrm{rate}`."""
    found = re.fullmatch(r"([A-Za-z]+)(?:_?([0-9]+)|_([A-Za-z0-9]+))?", name)
    if found is None:
        return name
    stem, label = found[1].replace("lamda", "lambda"), found[2] or found[3]
    stem = f"\\{stem}" if stem in GREEK else stem if len(stem) == 1 else rf"\mathrm{{{stem}}}"
    return stem if label is None else f"{stem}_{label}" if len(label) == 1 else f"{stem}_{{{label}}}"
