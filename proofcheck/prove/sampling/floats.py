"""Terms at many points at once, in floating point. The results only steer the search."""

from collections.abc import Callable, Mapping
from functools import reduce
from math import e, inf, lgamma, nan, pi
from typing import Any, TypeAlias

import numpy as np

from proofcheck.terms import (
    EULER,
    PI,
    Add,
    And,
    Call,
    Div,
    Formula,
    If,
    Mul,
    Neg,
    Not,
    Num,
    Or,
    Pow,
    Rel,
    Relation,
    Sym,
    Term,
    sub,
)

Values: TypeAlias = Any
"""A NumPy array with one entry for each point, or one number for them all."""

NOISE = 1e-12
"""A value below this share of the sizes that went into it may be rounding error."""

_log_gamma = np.vectorize(lambda x: lgamma(x) if 0 < x < 1e300 else nan, otypes=[float])
FUNCTIONS: dict[str, Callable[..., Values]] = {
    **{name: getattr(np, name) for name in ("abs", "sign", "floor", "ceil", "sqrt", "exp", "log", "sin", "cos")},
    "arcsin": np.arcsin,
    "arctan": np.arctan,
    "max": lambda *parts: reduce(np.maximum, parts),
    "min": lambda *parts: reduce(np.minimum, parts),
    "root": lambda x, n: np.sign(x) * np.abs(x) ** (1 / n),
    "factorial": lambda n: np.exp(_log_gamma(n + 1)),
}


class Points:
    """Values for some variables. Where a term has no value, or overflows, it is taken to meet and fail nothing."""

    def __init__(self, values: Mapping[Sym, Values], count: int) -> None:
        self.values, self.count = dict(values), count
        self._known: dict[Term, tuple[Values, Values]] = {name: (v, np.abs(v)) for name, v in values.items()}

    def replacing(self, variable: Sym, values: Values) -> "Points":
        return Points({**self.values, variable: values}, self.count)

    def overriding(self, values: Mapping[Term, Values]) -> "Points":
        """The same points, at which these terms are taken to have other values."""
        changed = Points(self.values, self.count)
        changed._known |= {term: (value, np.abs(value)) for term, value in values.items()}
        return changed

    def where(self, kept: Values) -> "Points":
        return Points({name: values[kept] for name, values in self.values.items()}, int(kept.sum()))

    def value(self, term: Term) -> Values:
        with np.errstate(all="ignore"):
            return self._measured(term)[0] + np.zeros(self.count)

    def signs(self, term: Term) -> Values:
        """1 or -1 where the sign is clear, 0 where the value is lost in rounding, and nan where there is none."""
        with np.errstate(all="ignore"):
            value, size = self._measured(term)
            clear = np.sign(value) * (np.abs(value) > NOISE * size + 1e-290)
            return np.where(np.isfinite(size), clear, nan) + np.zeros(self.count)

    def meets(self, formula: Formula) -> Values:
        match formula:
            case Rel(op, lhs, rhs):
                return _compares(self.signs(sub(lhs, rhs)), op)
            case And(parts):
                return reduce(np.logical_and, map(self.meets, parts), np.full(self.count, True))
            case Or(parts):
                return reduce(np.logical_or, map(self.meets, parts), np.full(self.count, False))
            case Not(arg):
                return ~self.meets(arg)
        return np.full(self.count, True)

    def refutes(self, formula: Formula, *premises: Formula) -> bool:
        """Whether the formula clearly fails at some point that meets the premises."""
        return bool((self._fails(formula) & self.meets(And(premises))).any())

    def _fails(self, formula: Formula) -> Values:
        match formula:
            case Rel(op, lhs, rhs):
                signs = self.signs(sub(lhs, rhs))
                return (np.abs(signs) == 1) & ~_compares(signs, op)
            case And(parts):
                return reduce(np.logical_or, map(self._fails, parts), np.full(self.count, False))
            case Or(parts):
                return reduce(np.logical_and, map(self._fails, parts), np.full(self.count, True))
        return np.full(self.count, False)

    def _measured(self, term: Term) -> tuple[Values, Values]:
        """The value, and a size to which its rounding error is about proportional."""
        if (known := self._known.get(term)) is None:
            known = self._known[term] = self._from_parts(term)
        return known

    def _from_parts(self, term: Term) -> tuple[Values, Values]:
        if isinstance(term, Num):
            whole = abs(term.value) < 1e300
            value = np.float64(term.value if whole else inf if term.value > 0 else -inf)
            return (value, abs(value)) if value or not term.value else (np.float64(nan), np.float64(nan))
        parts = [self._measured(child) for child in term.children if isinstance(child, Term)]
        value, size = parts[0] if parts else (np.float64(e if term is EULER else pi if term is PI else nan),) * 2
        match term:
            case Add():
                for other, its_size in parts[1:]:
                    value, size = value + other, size + its_size
            case Mul():
                for other, its_size in parts[1:]:
                    value, size = value * other, size * np.abs(other) + its_size * np.abs(value)
            case Neg():
                value = -value
            case Div():
                other, its_size = parts[1]
                value = value / other
                size = (size + np.abs(value) * its_size) / np.abs(other)
            case Pow():
                return _disturbed(np.power, parts)
            case Call(function) if parts:
                return _disturbed(FUNCTIONS.get(function, lambda *_: np.float64(nan)), parts)
            case If(condition):
                chosen = self.meets(condition)
                value, size = (np.where(chosen, *pair) for pair in zip(*parts, strict=True))
        return value, size


def _disturbed(function: Callable[..., Values], parts: list[tuple[Values, Values]]) -> tuple[Values, Values]:
    """A function's value, with the error that it takes over from its first argument."""
    (first, size), others = parts[0], [value for value, _ in parts[1:]]
    value = function(first, *others)
    moved = np.abs(function(first + NOISE * size, *others) - value)
    return value, np.abs(value) + np.fmax(moved, 0) / NOISE


def _compares(signs: Values, op: Relation) -> Values:
    above, level, below = ">" in op or op == "!=", op in ("<=", ">=", "="), "<" in op or op == "!="
    return (above & (signs == 1)) | (level & (signs == 0)) | (below & (signs == -1))


def number(term: Term) -> float:
    """The value of a term without variables, or nan."""
    return float(Points({}, 1).value(term)[0])
