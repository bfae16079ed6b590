"""Which numbers a reader finds simple, and the fraction that a float stands for."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from proofcheck.refute.exact.balls import enclose
from proofcheck.refute.exact.functions import HALF_TURN, apply, insist
from proofcheck.refute.exact.values import Value, as_term
from proofcheck.refute.search.numeric.floats import Floats

# A float this close to a fraction with a denominator up to the second figure is taken to be that fraction.
CLOSE, MAX_DENOMINATOR = 2e-14, 100_000
# How near local search comes to the bottom of a smooth valley.
NEAR = 1e-5


def convergents(x: float) -> Iterator[tuple[int, int]]:
    """Ever better fractions for x, as numerator and denominator."""
    (p, q), (earlier_p, earlier_q), rest = (1, 0), (0, 1), x
    while True:
        whole = math.floor(rest)
        p, q, earlier_p, earlier_q = whole * p + earlier_p, whole * q + earlier_q, p, q
        if q > MAX_DENOMINATOR:
            return
        yield p, q
        if rest - whole < 1e-9:
            return
        rest = 1 / (rest - whole)


@lru_cache(maxsize=8192)
def _ratio(x: float) -> tuple[int, int]:
    size = abs(x)
    for p, q in convergents(size) if size < 1e15 else ():
        if abs(p / q - size) <= CLOSE * size and (q == 1 or size < 1e6):
            return (p if x > 0 else -p), q
    return Fraction(f"{x:.15g}").as_integer_ratio()


def recognised(x: float) -> Value:
    """The number that a float stands for: a fraction or, if that is long, perhaps sqrt(1/2), 1/e or pi/4."""
    fraction = Fraction(*_ratio(x))
    for form in _FORMS if fraction.denominator > MAX_DENOMINATOR else ():
        if (inner := _inner(form, x, CLOSE)) is not None:
            return form.exact(inner)
    return fraction


def nearest_irrational(x: float) -> float:
    """A number of one of the recognised forms near x, or else x."""
    inners = ((form, _inner(form, x, NEAR)) for form in _FORMS)
    return next((form.rounded(inner) for form, inner in inners if inner), x)


class _Form(NamedTuple):
    """A function whose values at simple fractions turn up where an inequality is tight."""

    inverse: Callable[[float], float]
    exact: Callable[[Fraction], Value]

    def rounded(self, inner: Fraction) -> float:
        return float(enclose(as_term(self.exact(inner)), 64))


_FORMS = (
    _Form(lambda x: x * abs(x), lambda r: apply("sqrt", [abs(r)], insist) * (1 if r > 0 else -1)),
    _Form(lambda x: x / math.pi, lambda r: r * HALF_TURN),
    _Form(math.log, lambda r: apply("exp", [r], insist)),
    _Form(math.exp, lambda r: apply("log", [r], insist)),
)


def _inner(form: _Form, x: float, tolerance: float) -> Fraction | None:
    with suppress(ValueError, OverflowError):
        y = form.inverse(x)
        close = (Fraction(p, q) for p, q in convergents(y) if q <= 12 and abs(p / q - y) <= tolerance * abs(y))
        return next(close, None) if 0 < abs(y) < 50 else None
    return None


@lru_cache(maxsize=8192)
def _cost(x: float) -> float:
    if not math.isfinite(x):
        return 1e4
    p, q = _ratio(x)
    return _digits(abs(p)) + (1 + 1.5 * _digits(q) if q > 1 else 0) + (0.7 if p < 0 else 0)


def _digits(n: int) -> float:
    """Grows with the size of a number, but slowly with its trailing zeros."""
    leading = str(n).rstrip("0") or "0"
    zeros = len(str(n)) - len(leading)
    return min(math.log2(1 + n), math.log2(1 + int(leading)) + 2 + 2 * math.log2(1 + zeros))


def costs(*blocks: Floats) -> Floats:
    """How hard each column is to read."""
    distinct, positions = np.unique(np.vstack(blocks), return_inverse=True)
    result: Floats = np.array([_cost(x) for x in distinct.tolist()])[positions].sum(axis=0)
    return result


def roundings(x: float) -> list[float]:
    """Simpler numbers near x."""
    if not math.isfinite(x) or x == 0:
        return []
    sign, scale = math.copysign(1, x), 10.0 ** math.floor(math.log10(abs(x)))
    fractions = [sign * p / q for p, q in convergents(abs(x))]
    decimals = [float(f"{x:.{digits}g}") for digits in (1, 2, 3, 4, 6, 8, 10)]
    tens = [sign * scale * factor for factor in (1, 10, 0.1, math.ceil(abs(x) / scale))]
    far = [sign * 10.0 ** round(math.log10(scale) * share) for share in (0.25, 0.5, 0.75)]
    return list(dict.fromkeys([*fractions, *decimals, *tens, *far, x / 2, x - sign, float(math.ceil(x)), -x]))
