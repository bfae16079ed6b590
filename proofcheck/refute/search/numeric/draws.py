"""Points to try, the same on every run and machine. Each column takes all its values from one pool.

Small pools make the zeros, ties and symmetries on which claims tend to fail, and which wide sampling never meets.
"""

from functools import lru_cache

import numpy as np

from proofcheck.refute.search.numeric.floats import Floats

_FRACTIONS = [1 / 2, 1 / 3, 2 / 3, 1 / 4, 3 / 4, 1 / 5, 4 / 5, 1 / 10, 9 / 10]
_POSITIVE = [1, 2, 3, 4, 5, 10, 1 / 2, 3 / 2, 1 / 3, 1 / 4, 1 / 10]
_SPREAD = [1 / 1000, 1 / 100, 1 / 10, 1 / 2, 1, 2, 3, 6, 7, 10, 20, 50, 100, 1000]
_SMALL_POOLS: list[list[float]] = [[0, 1], [-1, 1], [-1, 0, 1], [1, 2], [0, 0, 0, 1, 2], [1, 1, 1, 0, -1], [0, 1, 2, 3]]
_POOLS: list[list[float]] = [
    *_SMALL_POOLS,
    [-3, -2, -1, 0, 1, 2, 3],
    _FRACTIONS,
    [0, 1, *_FRACTIONS],
    _POSITIVE,
    [0, *_POSITIVE, *(-x for x in _POSITIVE)],
    _SPREAD,
    [*_SPREAD, *(-x for x in _SPREAD)],
    [n / 20 for n in range(1, 20)],
    [n / 4 for n in range(-20, 21)],
]
_DEPTHS = [0, 0, 1 / 2, 1 / 100, 99 / 100, *_FRACTIONS]
SIMPLE = np.array(
    [0, 1, 2, -1, 1 / 2, 3, -2, 1 / 3, 2 / 3, 4, 5, 1 / 4, 3 / 4, -1 / 2, 3 / 2, -3, 6, 10, 1 / 5, 1 / 10]
)
"""The numbers that a counterexample is shrunk towards."""


def uniform(rows: int, columns: int, seed: int) -> Floats:
    """Numbers in (0, 1), hashed from their position by SplitMix64: NumPy's generators may change between versions."""
    positions = (np.arange(rows, dtype=np.uint64)[:, None] << 20) + np.arange(columns, dtype=np.uint64)
    state = (positions + np.uint64((seed << 40) + 1)) * np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> 27)) * np.uint64(0x94D049BB133111EB)
    result: Floats = (((state ^ (state >> 31)) >> 11) + 0.5) / 2.0**53
    return result


def pick(pool: Floats | list[float], chance: Floats) -> Floats:
    return np.take(np.asarray(pool, dtype=float), (chance * len(pool)).astype(np.intp))


def plain(rows: int, columns: int, seed: int) -> tuple[Floats, Floats]:
    """Values of ordinary size, and depths for those that miss their bounds. The first columns are constant."""
    raw, depth = _plain(max(8, 1 << rows.bit_length()), columns, seed)
    raw = raw[:rows].copy()
    raw[:, 2:8] = 1 / np.array([rows + 1, 2, 3, 4, 5, 6])
    return raw, depth[:rows]


@lru_cache(maxsize=32)
def _plain(rows: int, columns: int, seed: int) -> tuple[Floats, Floats]:
    raw, depth = uniform(rows, columns, 4 * seed), uniform(rows, columns, 4 * seed + 1)
    for style, pool in enumerate(_POOLS):
        own = slice(style, None, len(_POOLS))
        raw[:, own] = pick(pool, raw[:, own])
        depth[:, own] = pick([0, 1 / 2] if style < len(_SMALL_POOLS) else _DEPTHS, depth[:, own])
    raw[:, :2], depth[:, :2] = (0, 1), 0
    return raw, depth


def coarse(rows: int, columns: int, seed: int) -> tuple[Floats, Floats]:
    """Values from the smallest pools alone."""
    chance = uniform(rows, columns, 4 * seed + 3)
    return np.where(np.arange(columns) % 3, pick([0, 1], chance), pick([-1, 0, 1], chance)), pick(
        [0, 1 / 2], chance * 6 % 1
    )


def smooth(rows: int, columns: int, seed: int, block: int) -> tuple[Floats, Floats]:
    """Values off every lattice, for regions that are thin and lie between the simple numbers."""
    raw, depth = _smooth(max(8, 1 << rows.bit_length()), columns, seed)
    # Each block pairs the rows differently, which makes new points of the same numbers.
    turned = [np.roll(row, 6 * (block * (7 * place + 1) ** 2)) for place, row in enumerate(raw[:rows])]
    return np.array(turned) + block / 1009, depth[:rows]


@lru_cache(maxsize=4)
def _smooth(rows: int, columns: int, seed: int) -> tuple[Floats, Floats]:
    chance = uniform(rows, columns, 4 * seed + 2)
    place = np.arange(columns)
    return (chance - place % 2 / 2) * np.array([1.0, 4.0, 20.0])[place % 3], chance


def wild(rows: int, columns: int, seed: int, landmarks: list[float]) -> tuple[Floats, Floats]:
    """Ordinary values mixed with huge ones, tiny ones, and those at or beside the claim's own numbers."""
    raw, depth = plain(rows, columns, seed)
    size, kind, sign = (uniform(rows, columns, 4 * seed + 2 + (offset << 12)) for offset in range(3))
    reach = np.array([2, 4, 8, 14, 40, 300])[np.arange(columns) // len(_POOLS) % 6]
    power = 10.0 ** np.rint((2 * size - 1) * reach) * np.where(sign < 0.25, -1, 1)
    tiny = 10.0 ** -np.ceil(size * np.minimum(reach, 12))
    beside = pick([0.0, 1.0, *landmarks], sign) + pick([0, 0, 1, -1], kind * 16 % 1) * np.where(kind < 0.5, tiny, 1)
    extreme = np.where(sign < 0.5, tiny, 1 - tiny)
    return np.where(kind < 0.4, power, np.where(kind < 0.6, beside, raw)), np.where(kind * 4 % 1 < 0.5, extreme, depth)
