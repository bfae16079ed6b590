"""Many runs of a learner at once, keeping only the statistics of each step."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from proofcheck import UserError

from .learner import Learner, Scheme
from .sampling import FEW_DRAWS, Floats, sampler

# Runs are simulated in groups whose largest array has about this many numbers, so memory does not grow with runs.
GROUP_CELLS = 1 << 21
# The statistics of every step are kept, and plotted.
MAX_STEPS = 1_000_000
# NumPy counts draws in 64-bit integers.
MAX_SIZE = 10**15
# About an hour's worth: a mistyped option should be refused, and not look like a hang.
MAX_DRAWS = 10**11
# The two-sided 95% point of the normal law.
CONFIDENCE_WIDTH = 1.96


@dataclass(frozen=True, eq=False)
class Curve:
    """The mean over the runs of the squared sup error of Q_0, Q_1, ..., and the standard error of each mean."""

    runs: int
    mean: Floats
    standard_error: Floats

    @property
    def lower(self) -> Floats:
        return np.maximum(self.mean - CONFIDENCE_WIDTH * self.standard_error, 0)

    @property
    def upper(self) -> Floats:
        return self.mean + CONFIDENCE_WIDTH * self.standard_error


def simulate(
    learner: Learner, *, steps: int, runs: int, seed: int = 0, advance: Callable[[int], None] | None = None
) -> Curve:
    """`advance` is told how many runs have just made a step; its arguments add up to steps * runs."""
    _check_work(learner, steps, runs)
    mdp = learner.mdp
    generator = np.random.default_rng(seed)
    alpha, beta = float(mdp.alpha), float(learner.beta)
    rewards, q_star, q_0 = (exact.astype(float).reshape(-1, 1) for exact in (mdp.r, mdp.q_star, learner.q_0))
    group = max(1, GROUP_CELLS // (mdp.pairs * (mdp.states + min(learner.size // mdp.pairs, FEW_DRAWS))))
    # Sums are taken about the first run's error, so that a small spread is not lost to cancellation.
    origin, total, squares = np.zeros((3, steps + 1))
    origin[0] = learner.error(learner.q_0) ** 2
    for done in range(0, runs, group):
        count = min(group, runs - done)
        sample = sampler(learner, count, generator)
        q = np.repeat(q_0, count, axis=1)
        for step in range(1, steps + 1):
            target = sample(q.reshape(mdp.states, mdp.actions, count).max(axis=1))
            q += beta * (rewards + alpha * target - q)
            errors = np.square(q - q_star).max(axis=0)
            if not done:
                origin[step] = errors[0]
            errors -= origin[step]
            total[step] += errors.sum()
            squares[step] += np.square(errors).sum()
            if advance:
                advance(count)
    variance = np.maximum(squares - total**2 / runs, 0) / (runs - 1)
    return Curve(runs, origin + total / runs, np.sqrt(variance / runs))


def _check_work(learner: Learner, steps: int, runs: int) -> None:
    if runs < 2:
        raise UserError(f"runs must be at least 2 to give a confidence band, not {runs}")
    if not 1 <= steps <= MAX_STEPS:
        raise UserError(f"steps must be from 1 to the limit of {MAX_STEPS:,}, not {steps}")
    if learner.size > MAX_SIZE:
        raise UserError(f"N is past the limit of {MAX_SIZE:.0e}")
    draws = learner.size if learner.scheme is Scheme.TRAJECTORY else learner.mdp.pairs * learner.mdp.states
    if draws * steps * runs > MAX_DRAWS:
        raise UserError(f"this needs more than the limit of {MAX_DRAWS:.0e} random draws; lower runs, steps or N")
