"""Which numbers a reader finds simple, and the fraction that a float stands for."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

import numpy as np

from proofcheck.refute.numeric.floats import Floats

# A float this close to a fraction with a denominator up to the second figure is taken to be that fraction.
CLOSE, MAX_DENOMINATOR = 2e-14, 100_000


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


def rational(x: float) -> Fraction:
    return Fraction(*_ratio(x))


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
