"""Random batches for many runs at once. Runs are the last axis of every array, so that NumPy's inner loops are long."""

from collections.abc import Callable
from math import prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from proofcheck import UserError

from .learner import Learner, Scheme

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Sampler: TypeAlias = Callable[[Floats], Floats]
"""Draws the next batch of each run. From values [state, run], it gives their p-hat averages [pair, run]."""

# Up to this many draws a pair for each state, drawing each next state is quicker than drawing their counts.
DRAWS_A_STATE = 25
# Draws that are made one by one are counted in a byte.
FEW_DRAWS = 255
# A batch is redrawn until it visits every pair. Past this many tries a run, that event is too rare to wait for.
MAX_TRIES = 200
# Moves of a trajectory are tallied in blocks of about this many, which bounds memory for any N.
BLOCK_MOVES = 1 << 15


def sampler(learner: Learner, runs: int, generator: np.random.Generator) -> Sampler:
    if learner.scheme is Scheme.TRAJECTORY:
        return _Trajectories(learner, runs, generator)
    p = learner.mdp.p.reshape(learner.mdp.pairs, -1).astype(float)
    draws = learner.draws.reshape(-1, 1)
    if draws.max() > min(FEW_DRAWS, DRAWS_A_STATE * learner.mdp.states):
        return lambda values: np.einsum("prj,jr->pr", _counts(p, draws, runs, generator), values) / draws
    # Draws are 32-bit integers, which are twice as quick as floats and round each probability by at most 2^-32.
    thresholds = np.minimum(p.cumsum(axis=1).T[:-1, :, None] * 2**32, 2**32 - 1).astype(np.uint32)
    shape = (int(draws.max()), len(p), runs)
    has_last_draw = draws == shape[0]

    def sample(values: Floats) -> Floats:
        words = generator.bit_generator.random_raw((prod(shape) + 1) // 2).view(np.uint32)
        uniform = words[: prod(shape)].reshape(shape)
        uniform[-1] *= has_last_draw
        # A draw lands on state 0, and moves on by one state for each threshold that it passes.
        passed = np.array([(uniform > level).view(np.uint8).sum(axis=0, dtype=np.uint8) for level in thresholds])
        rises = np.einsum("jpr,jr->pr", passed.reshape(-1, *shape[1:]), values[1:] - values[:-1])
        return np.asarray(values[0] + rises / draws)

    return sample


def _counts(p: Floats, draws: NDArray[np.int64], runs: int, generator: np.random.Generator) -> NDArray[np.int64]:
    return generator.multinomial(draws, p[:, None, :], size=(len(p), runs))


class _Trajectories:
    """One walk a run, over state-action pairs numbered as state * actions + action."""

    def __init__(self, learner: Learner, runs: int, generator: np.random.Generator) -> None:
        self.mdp, self.size, self.runs, self.generator = learner.mdp, learner.size, runs, generator
        mdp = learner.mdp
        self.stationary = mdp.stationary.astype(float)
        onward = np.repeat(mdp.p.reshape(mdp.pairs, -1).astype(float), mdp.actions, axis=1) / mdp.actions
        self.keep, self.alias = _alias_tables(onward)
        self.positions: Indices | None = None

    def __call__(self, values: Floats) -> Floats:
        means = np.empty((self.mdp.pairs, self.runs))
        ends = np.empty(self.runs, dtype=np.intp)
        waiting = np.arange(self.runs)
        tries = 0
        while len(waiting):
            tries += len(waiting)
            if tries > MAX_TRIES * max(self.runs, 100):
                raise UserError(f"N = {self.size} is too small: a trajectory that long hardly ever visits every pair")
            if self.positions is None:
                starts = self.generator.choice(self.mdp.states, len(waiting), p=self.stationary)
            else:
                starts = self.positions[waiting]
            totals, visits, ends[waiting] = self._walk(starts, values[:, waiting])
            means[:, waiting] = totals / np.maximum(visits, 1)
            waiting = waiting[~visits.all(axis=0)]
        self.positions = ends
        return means

    def _walk(self, starts: Indices, values: Floats) -> tuple[Floats, Floats, Indices]:
        """For each pair and run, the sum of the next states' values and the number of visits; and the last states."""
        runs, pairs, actions = len(starts), self.mdp.pairs, self.mdp.actions
        run = np.arange(runs)
        arrival = np.repeat(values, actions, axis=0).ravel()
        totals, visits = np.zeros(pairs * runs), np.zeros(pairs * runs)
        pair = starts * actions + self.generator.integers(actions, size=runs)
        block = max(1, BLOCK_MOVES // runs)
        for done in range(0, self.size, block):
            scaled = self.generator.random((min(block, self.size - done), runs)) * pairs
            columns = scaled.astype(np.intp)
            path = [pair]
            for column, point in zip(columns, scaled, strict=True):
                cell = pair * pairs + column
                pair = self.alias.take(2 * cell + (point >= self.keep.take(cell)))
                path.append(pair)
            cells = np.array(path) * runs + run
            left = cells[:-1].ravel()
            totals += np.bincount(left, arrival.take(cells[1:].ravel()), len(totals))
            visits += np.bincount(left, minlength=len(visits))
        return totals.reshape(pairs, runs), visits.reshape(pairs, runs), pair // actions


def _alias_tables(rows: Floats) -> tuple[Floats, Indices]:
    """Walker's alias method, which draws from any row in constant time.

    A uniform point of [0, size) lies in some column. With cell = row * size + column, the draw is alias[2 * cell]
    (the column itself) if the point is below keep[cell], and alias[2 * cell + 1] otherwise.
    """
    size = rows.shape[1]
    keep = np.ones(rows.shape)
    alias = np.broadcast_to(np.arange(size)[:, None], (*rows.shape, 2)).copy()
    for row, weights in enumerate((rows * size).tolist()):
        light = [column for column in range(size) if weights[column] < 1]
        heavy = [column for column in range(size) if weights[column] >= 1]
        while light and heavy:
            small, large = light.pop(), heavy.pop()
            keep[row, small], alias[row, small, 1] = weights[small], large
            weights[large] -= 1 - weights[small]
            (light if weights[large] < 1 else heavy).append(large)
    return (keep + np.arange(size)).ravel(), alias.ravel()
