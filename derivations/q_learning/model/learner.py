"""The lecture's algorithm: Q-learning that updates every pair once from each batch of N experiences."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from proofcheck import UserError

from .mdp import MDP, Exact, Table


class Scheme(StrEnum):
    FRESH = "fresh"
    """The pairs share the batch evenly, and each next state is an independent draw."""
    TRAJECTORY = "trajectory"
    """A batch is the next N moves of one walk with uniform actions and a stationary start, given that it visits
    every pair."""


@dataclass(frozen=True)
class Learner:
    mdp: MDP
    beta: Fraction
    """The step size."""
    size: int
    """N, the number of experiences in a batch."""
    scheme: Scheme = Scheme.FRESH
    initial: Table | None = None
    """Q_0; zero if left out."""

    def __post_init__(self) -> None:
        if not 0 < self.beta <= 1:
            raise UserError(f"beta must be above 0 and at most 1, not {float(self.beta):g}")
        if self.size < self.mdp.pairs:
            raise UserError(f"N must be at least the number of state-action pairs, {self.mdp.pairs}, not {self.size}")
        if self.initial is not None:
            self.mdp.check_table("initial", self.initial)

    @cached_property
    def q_0(self) -> Exact:
        return self.mdp.r * 0 if self.initial is None else np.array(self.initial, dtype=object)

    @cached_property
    def draws(self) -> NDArray[np.int64]:
        """How many experiences of a fresh batch each pair gets."""
        each, extra = divmod(self.size, self.mdp.pairs)
        return (each + (np.arange(self.mdp.pairs) < extra)).reshape(self.mdp.r.shape)

    def update(self, q: Exact, estimate: Exact) -> Exact:
        """The next table, from this one and a batch's estimate of the transitions."""
        target = self.mdp.r + self.mdp.alpha * (estimate @ q.max(axis=1))
        return np.asarray((1 - self.beta) * q + self.beta * target)

    def noise(self, q: Exact, estimate: Exact) -> Exact:
        """W, the part of the update that comes from using the estimate in place of the true transitions."""
        return np.asarray(self.mdp.alpha * self.beta * ((estimate - self.mdp.p) @ q.max(axis=1)))

    def error(self, q: Exact) -> Fraction:
        """The sup norm of Q - Q*."""
        return Fraction(abs(q - self.mdp.q_star).max())
