"""Bounds on the mean squared sup error after k updates: the slides', and the repaired theorems.

They are computed in mpmath, since 1 - rho cancels to nothing in floats when the step is small.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import mpmath
import numpy as np

from .learner import Learner

Real: TypeAlias = Any
"""An mpmath number."""

# A context of our own, so that a caller's precision is neither used nor changed.
PRECISE = mpmath.mp.clone()
PRECISE.dps = 60


def real(value: Fraction | int) -> Real:
    return PRECISE.mpf(value.numerator) / value.denominator


@dataclass(frozen=True)
class Bounds:
    learner: Learner
    c: Fraction = Fraction(1)
    """The constant that the slides leave open."""

    def as_printed(self, k: int) -> Real:
        return (self._beta + self._beta**2) ** k * self._first_error + self._slides_floor

    def slips_mended(self, k: int) -> Real:
        return (1 - self._beta + self._beta**2) ** k * self._first_error**2 + self._slides_floor

    def theorem_a(self, k: int) -> Real:
        floor = PRECISE.sqrt(self._beta * self.noise / (2 - self._beta)) / self._gap
        return (self._rate**k * self._first_error + floor) ** 2

    def theorem_b(self, k: int) -> Real:
        return self._rate**k * self._first_error**2 + 2 * self._beta * self.noise / self._gap**2

    @cached_property
    def noise(self) -> Real:
        """S for fresh batches: alpha^2 times the sum over pairs of the variance of V*, divided by the pair's draws."""
        mdp = self.learner.mdp
        values = [real(value) for value in mdp.q_star.max(axis=1)]
        centred = [value - values[0] for value in values]
        squares = [value**2 for value in centred]
        total = PRECISE.zero
        for pair in np.ndindex(mdp.r.shape):
            row = [real(probability) for probability in mdp.p[pair]]
            variance = PRECISE.fdot(row, squares) - PRECISE.fdot(row, centred) ** 2
            total += max(variance, 0) / PRECISE.mpf(int(self.learner.draws[pair]))
        return real(mdp.alpha) ** 2 * total

    @cached_property
    def _beta(self) -> Real:
        return real(self.learner.beta)

    @cached_property
    def _gap(self) -> Real:
        return real(1 - self.learner.mdp.alpha)

    @cached_property
    def _rate(self) -> Real:
        return 1 - self._gap * self._beta

    @cached_property
    def _first_error(self) -> Real:
        return real(self.learner.error(self.learner.q_0))

    @cached_property
    def _slides_floor(self) -> Real:
        size = self.learner.size
        if self.learner.beta == 1:
            return PRECISE.inf
        return real(self.c) * self._beta * PRECISE.log(size) ** 2 / ((1 - self._beta) * size)
