"""The operations of a tape on many points at once. An undefined value is nan."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from proofcheck.refute.exact.balls import enclose
from proofcheck.refute.search.numeric.tape import Cell, Tape, needed
from proofcheck.terms.functions import REAL_FUNCTIONS

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

# A sum this much smaller than its parts is rounding error, and is taken for zero. That keeps ties exact.
CANCELLED = 2e-14
TIE = 1e-300
"""The margin of a relation whose sides are equal: positive if that makes it true, negative if false."""
# A long sum is this many terms, and an integral in log k for the rest.
HEAD_TERMS, QUADRATURE_POINTS = 64, 32
# An infinite sum is cut off at this multiple of where its head ends.
FAR = 1e7


def add(a: Floats, b: Floats) -> Floats:
    result = a + b
    return result * (abs(result) > CANCELLED * abs(a))


def _gap(small: Floats, large: Floats) -> Floats:
    return add(large, -small) / (abs(small) + abs(large) + 1)


def _positive(x: Floats) -> Floats:
    return np.where(x > 0, x, np.nan)


def _whole(x: Floats) -> Floats:
    return np.where(_fraction_of(x) == 0, np.rint(x), np.nan)


def _fraction_of(x: Floats) -> Floats:
    return add(x, -np.rint(x))


def _tidy(x: Floats) -> Floats:
    return np.where(_fraction_of(x) == 0, np.rint(x), x)


def _log_gamma(x: Floats) -> Floats:
    """Stirling's series at x + 16, brought back by the recurrence. NumPy has no gamma function of its own."""
    y = x + 16
    inverse = 1 / (y * y)
    correction = (1 / 12 - inverse * (1 / 360 - inverse * (1 / 1260 - inverse * (1 / 1680 - inverse / 1188)))) / y
    lowered = np.log(np.add.outer(x, np.arange(16))).sum(axis=-1)
    result: Floats = (y - 0.5) * np.log(y) - y + math.log(2 * math.pi) / 2 + correction - lowered
    return result


def _factorial(x: Floats) -> Floats:
    return np.rint(np.exp(_log_gamma(_positive(_whole(x) + 1))))


def _binomial(n: Floats, k: Floats) -> Floats:
    top, bottom = _positive(_whole(n) + 1), _whole(k) + 1
    size = np.rint(np.exp(_log_gamma(top) - _log_gamma(bottom) - _log_gamma(top - bottom + 1)))
    return np.where((bottom < 1) | (bottom > top), 0 * top * bottom, size)


def _power(base: Floats, exponent: Floats) -> Floats:
    return np.where((base == 0) & (exponent < 0), np.nan, base**exponent)


def _root(x: Floats, n: Floats) -> Floats:
    return np.where((x < 0) & (n % 2 == 1), -((-x) ** (1 / n)), x ** (1 / n))


@cache
def _gauss() -> tuple[Floats, Floats]:
    """Gauss-Legendre points and weights on [0, 1], as columns."""
    points, weights = np.polynomial.legendre.leggauss(QUADRATURE_POINTS)
    return (points[:, None] + 1) / 2, weights[:, None] / 2


def _sum_rule(lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
    lower, upper = np.atleast_1d(*np.broadcast_arrays(_whole(lower), np.where(upper == np.inf, upper, _whole(upper))))
    head = lower + np.arange(HEAD_TERMS)[:, None]
    start = lower + HEAD_TERMS - 0.5
    length = np.log(np.maximum(np.where(upper == np.inf, FAR, (upper + 0.5) / start), 1))
    points, weights = _gauss()
    tail = start * np.exp(points * length)
    return np.vstack([head, tail]), np.vstack([(head <= upper) + 0 * length, weights * length * tail])


def _integral_rule(lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
    points, weights = _gauss()
    stretch = np.where(upper == np.inf, 1 / (1 - points), 1)
    length = np.where(upper == np.inf, 2, upper - lower)
    return lower + points * stretch * length, weights * stretch**2 * length


def _weighted(body: Floats, weights: Floats) -> Floats:
    terms = np.where(weights == 0, 0, body * weights)
    # Between the integers and far out, a summand may be undefined or overflow though it is negligible.
    terms[HEAD_TERMS:] = np.nan_to_num(terms[HEAD_TERMS:], nan=0, posinf=0, neginf=0)
    result: Floats = terms.sum(axis=0)
    return result


OPERATIONS: dict[str, Callable[..., Any]] = {
    # Later rows take the place of those that need more care at a jump or outside the domain.
    **{name: getattr(np, row.numpy) for name, row in REAL_FUNCTIONS.items() if row.numpy},
    "add": add,
    "neg": np.negative,
    "mul": np.multiply,
    "div": lambda a, b: a / np.where(b == 0, np.nan, b),
    "pow": _power,
    "le": lambda a, b: _gap(a, b) + TIE,
    "lt": lambda a, b: _gap(a, b) - TIE,
    "eq": lambda a, b: TIE - abs(_gap(a, b)),
    "whole": lambda x: TIE - abs(_fraction_of(x)),
    "finite": lambda x: 0 * x + 1,
    "if": lambda margin, then, otherwise: np.where(margin > 0, then, np.where(margin < 0, otherwise, np.nan)),
    "floor": lambda x: np.floor(_tidy(x)),
    "ceil": lambda x: np.ceil(_tidy(x)),
    "or": lambda a, b: np.where(np.fmax(a, b) > 0, np.fmax(a, b), np.maximum(a, b)),
    "max": np.maximum,
    "min": np.minimum,
    "root": _root,
    "log": lambda x: np.log(_positive(x)),
    "factorial": _factorial,
    "binom": _binomial,
    "gamma": lambda x: np.exp(_log_gamma(_positive(x))),
    "sum points": lambda *ends: _sum_rule(*ends)[0],
    "sum weights": lambda *ends: _sum_rule(*ends)[1],
    "integral points": lambda *ends: _integral_rule(*ends)[0],
    "integral weights": lambda *ends: _integral_rule(*ends)[1],
    "weighted sum": _weighted,
    "no end": lambda _: np.float64(np.inf),
}


def constant(tape: Tape, cell: Cell) -> np.float64:
    if cell.value is None:
        return np.float64(float(enclose(tape.irrationals[cell].term, 64)) if cell in tape.irrationals else np.nan)
    try:
        return np.float64(cell.value.numerator / cell.value.denominator)
    except OverflowError:
        return np.float64(np.inf if cell.value > 0 else -np.inf)


def work_out(tape: Tape, target: Cell, values: dict[Cell, Any]) -> Floats:
    """The value of one cell, given those of the unknowns. What is worked out on the way is added to `values`."""
    known = values.__getitem__
    for cell in needed([target], values.__contains__):
        values[cell] = OPERATIONS[cell.op](*map(known, cell.args)) if cell.args else constant(tape, cell)
    result: Floats = values[target]
    return result
