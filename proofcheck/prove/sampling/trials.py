"""Trying a question for z3 at fixed points first. Most such questions have no proof, and one point shows that.

Every atom is free, as it is to z3, except that a known function takes its true value, so that its lemmas hold.
A point only ever stops a search: a mistake here can cost a proof, never make one.
"""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import shake_128

import numpy as np

from proofcheck.kernel.normal.normaliser import is_about_infinity
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.prove.sampling.floats import FUNCTIONS, Points, Values
from proofcheck.prove.shapes import leaves
from proofcheck.terms import EULER, PI, ZERO, And, Call, Formula, Implies, Not, Or, Pow, Rel, Term, sub
from proofcheck.terms.traverse import REMEMBERED

COUNT = 1024
EVERYWHERE = (1 << COUNT) - 1
"""A set of points is an integer with one bit for each."""
MAX_KEPT_TERMS = 1_000

_SIZES = np.array(
    [
        [1, 1, 2, 2, 3, 4, 0.5, 0.5, 0.25, 1.5, 0.75, 6],
        [0.5, 0.25, 0.75, 0.125, 0.5, 0.25, 0.375, 0.875, 0.5, 1, 2, 3],
        [1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 0.5, 0.5],
        [1, 2, 3, 4, 5, 7, 10, 16, 40, 1.25, 2.5, 0.0625],
    ]
)
"""Each point draws from one row. Few and simple values make sides tie, as an equation needs."""
_SHARE_NEGATIVE = np.resize([0, 0, 0.1, 0.1, 0.2, 0.3, 0.5], COUNT)
_SHARE_ZERO = np.resize([0, 0, 0.05, 0.15, 0.3], COUNT)


@lru_cache(maxsize=MAX_KEPT_TERMS)
def _drawn(name: str, whole: bool) -> Values:
    size, sign, zero = np.frombuffer(shake_128(name.encode()).digest(3 * COUNT), np.uint8).reshape(3, COUNT) / 256
    sizes = _SIZES[np.arange(COUNT) % len(_SIZES), (size * _SIZES.shape[1]).astype(int)]
    return (np.ceil(sizes) if whole else sizes) * np.where(sign < _SHARE_NEGATIVE, -1, 1) * (zero >= _SHARE_ZERO)


class _FreeAtoms(Points):
    """An atom's values depend on nothing but how it is written, so what is remembered holds for every claim."""

    def _from_parts(self, term: Term) -> tuple[Values, Values]:
        if len(self._known) > MAX_KEPT_TERMS:
            self._known.clear()
        if leaves(term) != (term,) or term in (EULER, PI):
            return super()._from_parts(term)
        free = _drawn(term.key, is_integer(term))
        if isinstance(term, Pow) or (isinstance(term, Call) and term.function in FUNCTIONS and not is_matrix(term)):
            value, size = super()._from_parts(term)
            return np.where(np.isnan(value), free, value), np.where(np.isnan(value), abs(free), size)
        return free, abs(free)


_POINTS = _FreeAtoms({}, COUNT)


def _bits(mask: Values) -> int:
    return int.from_bytes(np.packbits(mask).tobytes())


@lru_cache(maxsize=REMEMBERED)
def _signs(term: Term) -> tuple[int, int, int]:
    signs = _POINTS.signs(term)
    return _bits(signs < 0), _bits(signs == 0), _bits(signs > 0)


@lru_cache(maxsize=REMEMBERED)
def _truth(formula: Formula) -> tuple[int, int]:
    """The points where the formula holds, and those where it fails. At the others a side has no value."""
    match formula:
        case Rel(op, lhs, rhs) if not is_about_infinity(formula):
            below, level, above = _signs(lhs if rhs is ZERO else sub(lhs, rhs))
            holds = below | above if op == "!=" else below * ("<" in op) | level * ("=" in op) | above * (">" in op)
            return holds, (below | level | above) & ~holds
        case And(parts):
            holds, fails = EVERYWHERE, 0
            for part_holds, part_fails in map(_truth, parts):
                holds, fails = holds & part_holds, fails | part_fails
            return holds, fails
        case Or(parts):
            return _truth(And(tuple(map(Not, parts))))[::-1]
        case Not(arg):
            return _truth(arg)[::-1]
        case Implies(premise, conclusion):
            return _truth(Or((Not(premise), conclusion)))
    holds = _bits(_drawn(formula.key, True) > 0)
    return holds, EVERYWHERE & ~holds


def has_no_proof(goal: Formula, premises: Iterable[Formula]) -> bool:
    """Whether the goal fails at a point that meets the premises."""
    points = _truth(goal)[1]
    for premise in premises:
        if not points:
            break
        points &= _truth(premise)[0]
    return bool(points)
