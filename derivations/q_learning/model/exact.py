"""Every batch that a learner can see, and every table that it can reach, with exact probabilities."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import factorial, prod
from typing import Any, TypeAlias

import numpy as np

from proofcheck import UserError

from .learner import Learner, Scheme
from .mdp import MDP, Exact

# Outcomes multiply with every draw; this many take some seconds.
MAX_OUTCOMES = 200_000

_Move: TypeAlias = tuple[int, int, int]


@dataclass(frozen=True, eq=False)
class Batch:
    probability: Fraction
    estimate: Exact
    """p-hat, indexed like the transitions."""
    position: int | None = None
    """The state in which a trajectory ends."""


@dataclass(frozen=True, eq=False)
class Outcome:
    probability: Fraction
    q: Exact
    position: int | None = None


def batches(learner: Learner, position: int | None = None) -> list[Batch]:
    """The law of one batch. A trajectory starts from `position`, or from the stationary law if that is None."""
    if learner.scheme is Scheme.FRESH:
        return _fresh_batches(learner)
    return _trajectory_batches(learner.mdp, learner.size, position)


def laws(learner: Learner) -> Iterator[list[Outcome]]:
    """The laws of Q_0, Q_1, and so on without end."""
    batches_from = cache(lambda position: batches(learner, position))
    law = [Outcome(Fraction(1), learner.q_0)]
    while True:
        yield law
        _check_count(sum(len(batches_from(outcome.position)) for outcome in law))
        merged: defaultdict[tuple[tuple[Fraction, ...], int | None], Fraction] = defaultdict(Fraction)
        for outcome in law:
            for batch in batches_from(outcome.position):
                entries = tuple(learner.update(outcome.q, batch.estimate).flat)
                merged[entries, batch.position] += outcome.probability * batch.probability
        law = [
            Outcome(probability, np.array(entries, dtype=object).reshape(learner.q_0.shape), position)
            for (entries, position), probability in merged.items()
        ]


def mean(law: Iterable[Batch] | Iterable[Outcome], value: Callable[[Any], Any]) -> Any:
    """The expectation of a number, or of an array of them."""
    return sum(case.probability * value(case) for case in law)


def mean_squared_errors(learner: Learner, steps: int) -> list[Fraction]:
    """The mean of the squared sup error of Q_0, ..., Q_steps."""
    return [
        mean(law, lambda outcome: learner.error(outcome.q) ** 2)
        for _, law in zip(range(steps + 1), laws(learner), strict=False)
    ]


def _fresh_batches(learner: Learner) -> list[Batch]:
    mdp = learner.mdp
    rows = [_frequencies(mdp.p[pair], int(learner.draws[pair])) for pair in np.ndindex(mdp.r.shape)]
    _check_count(prod(map(len, rows)))
    return [
        Batch(
            prod((probability for probability, _ in choice), start=Fraction(1)),
            np.array([row for _, row in choice], dtype=object).reshape(mdp.p.shape),
        )
        for choice in product(*rows)
    ]


def _frequencies(row: Exact, draws: int) -> list[tuple[Fraction, list[Fraction]]]:
    """The multinomial law of the frequencies of the next states, in `draws` draws from `row`."""
    law = []
    for sample in combinations_with_replacement(np.flatnonzero(row).tolist(), draws):
        counts = Counter(sample)
        weight: Any = prod(row[state] ** count / factorial(count) for state, count in counts.items())
        law.append((factorial(draws) * weight, [Fraction(counts[state], draws) for state in range(len(row))]))
        _check_count(len(law))
    return law


def _trajectory_batches(mdp: MDP, size: int, position: int | None) -> list[Batch]:
    starts = dict(enumerate(mdp.stationary)) if position is None else {position: Fraction(1)}
    # The estimate ignores the order of the moves, so walks are merged by their sorted moves.
    walks: dict[tuple[tuple[_Move, ...], int], Fraction] = {((), state): share for state, share in starts.items()}
    for _ in range(size):
        longer: defaultdict[tuple[tuple[_Move, ...], int], Fraction] = defaultdict(Fraction)
        for (moves, state), probability in walks.items():
            for action, target in np.argwhere(mdp.p[state]).tolist():
                walk = tuple(sorted((*moves, (state, action, target)))), target
                longer[walk] += probability * mdp.p[state, action, target] / mdp.actions
        _check_count(len(longer))
        walks = longer
    covering = {walk: chance for walk, chance in walks.items() if len({move[:2] for move in walk[0]}) == mdp.pairs}
    if not covering:
        raise UserError(f"N = {size} is too small for a trajectory to visit every state-action pair")
    total = sum(covering.values())
    return [Batch(chance / total, _estimate(mdp, moves), end) for (moves, end), chance in covering.items()]


def _estimate(mdp: MDP, moves: Iterable[_Move]) -> Exact:
    counts = mdp.p * 0
    for move in moves:
        counts[move] += 1
    return np.asarray(counts / counts.sum(axis=2, keepdims=True))


def _check_count(outcomes: int) -> None:
    if outcomes > MAX_OUTCOMES:
        raise UserError(f"exact enumeration is limited to {MAX_OUTCOMES:,} outcomes; simulate this instead")
