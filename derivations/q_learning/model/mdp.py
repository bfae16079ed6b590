"""A finite MDP in exact rationals. Tables are indexed [state][action], and transitions [state][action][next state]."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import flint
import numpy as np
from numpy.typing import NDArray

from proofcheck import UserError

Table: TypeAlias = tuple[tuple[Fraction, ...], ...]
Exact: TypeAlias = NDArray[Any]
"""An array of Fractions."""

# Q* is solved for exactly, which takes seconds at these sizes.
MAX_STATES = 100
MAX_ACTIONS = 20


@dataclass(frozen=True)
class MDP:
    transitions: tuple[Table, ...]
    rewards: Table
    alpha: Fraction
    """The discount."""

    def __post_init__(self) -> None:
        if not 0 <= self.alpha < 1:
            raise UserError(f"alpha must be at least 0 and below 1, not {float(self.alpha):g}")
        if not (self.transitions and self.transitions[0]):
            raise UserError("transitions must have at least one state and one action")
        check_size(self.states, self.actions)
        self.check_table("rewards", self.rewards)
        self.check_table("transitions", self.transitions)
        for state, action in np.ndindex(self.states, self.actions):
            row, field = self.transitions[state][action], f"transitions[{state}][{action}]"
            if len(row) != self.states:
                raise UserError(f"{field} needs one probability for each of {self.states} states, but has {len(row)}")
            if min(row) < 0:
                raise UserError(f"{field} has a negative probability, {float(min(row)):g}")
            if sum(row) != 1:
                raise UserError(f"{field} must sum to 1, but sums to {float(sum(row)):.12g}")

    @property
    def states(self) -> int:
        return len(self.transitions)

    @property
    def actions(self) -> int:
        return len(self.transitions[0])

    @property
    def pairs(self) -> int:
        return self.states * self.actions

    @cached_property
    def p(self) -> Exact:
        return np.array(self.transitions, dtype=object)

    @cached_property
    def r(self) -> Exact:
        return np.array(self.rewards, dtype=object)

    @cached_property
    def q_star(self) -> Exact:
        """The solution of Bellman's equation, by policy iteration."""
        states = np.arange(self.states)
        policy = np.zeros(self.states, dtype=int)
        discounted = _to_flint(self.p.reshape(self.pairs, self.states)) * _to_flint_number(self.alpha)
        while True:
            system = np.identity(self.states, dtype=object) - self.alpha * self.p[states, policy]
            values = _to_flint(system).solve(_to_flint(self.r[states, policy, None]))
            q = self.r + _from_flint(discounted * values).reshape(self.r.shape)
            if (q[states, policy] == q.max(axis=1)).all():
                return q
            policy = q.argmax(axis=1)

    @cached_property
    def stationary(self) -> Exact:
        """The long-run share of each state when actions are chosen uniformly."""
        moves = self.p.sum(axis=1) / self.actions
        # Adding 1 to every entry folds "the shares sum to 1" into the balance equations.
        system = np.identity(self.states, dtype=object) - moves.T + 1
        try:
            shares = _from_flint(_to_flint(system).solve(flint.fmpq_mat([[1]] * self.states))).ravel()
        except ZeroDivisionError:
            shares = np.zeros(self.states, dtype=object)
        if not shares.all():
            raise UserError("transitions must let every state reach every other, for one trajectory to visit them all")
        return shares

    def check_table(self, field: str, table: tuple[tuple[object, ...], ...]) -> None:
        if len(table) != self.states:
            raise UserError(f"{field} needs one row for each of {self.states} states, but has {len(table)}")
        for state, row in enumerate(table):
            if len(row) != self.actions:
                raise UserError(
                    f"{field}[{state}] needs one entry for each of {self.actions} actions, but has {len(row)}"
                )


def check_size(states: int, actions: int) -> None:
    for field, size, limit in (("states", states, MAX_STATES), ("actions", actions, MAX_ACTIONS)):
        if not 1 <= size <= limit:
            raise UserError(f"{field} must number from 1 to the limit of {limit}, not {size}")


def table(rows: Iterable[Iterable[Fraction | int | str]]) -> Table:
    return tuple(tuple(Fraction(entry) for entry in row) for row in rows)


def normalised(weights: Iterable[Fraction | int]) -> tuple[Fraction, ...]:
    listed = tuple(weights)
    total = sum(listed)
    return tuple(Fraction(weight, total) for weight in listed)


def loop(alpha: Fraction) -> MDP:
    """One state, one action and no reward: learning has no noise."""
    return MDP((table([[1]]),), table([[0]]), alpha)


def coin(alpha: Fraction) -> MDP:
    """Two states and one action; a fair coin picks the next state, and the first state pays 1."""
    return MDP((table([["1/2", "1/2"]]),) * 2, table([[1], [0]]), alpha)


def river(alpha: Fraction) -> MDP:
    """Three states in a row. Drifting left is safe and pays little; swimming right often fails, and pays at the end."""
    transitions = (
        table([[1, 0, 0], ["2/5", "3/5", 0]]),
        table([[1, 0, 0], ["1/10", "3/10", "3/5"]]),
        table([[0, 1, 0], [0, "2/5", "3/5"]]),
    )
    return MDP(transitions, table([["1/10", 0], [0, 0], [0, 1]]), alpha)


def random_mdp(alpha: Fraction, states: int, actions: int, seed: int) -> MDP:
    """Every move is possible, and rewards lie between 0 and 1."""
    check_size(states, actions)
    draw = random.Random(seed).randint
    transitions = tuple(
        tuple(normalised(draw(1, 10) ** 2 for _ in range(states)) for _ in range(actions)) for _ in range(states)
    )
    rewards = table([Fraction(draw(0, 10), 10) for _ in range(actions)] for _ in range(states))
    return MDP(transitions, rewards, alpha)


BUILT_IN = {"river": river, "coin": coin, "loop": loop}


def _to_flint_number(value: Fraction) -> Any:
    return flint.fmpq(value.numerator, value.denominator)


def _to_flint(matrix: Exact) -> Any:
    return flint.fmpq_mat([[_to_flint_number(entry) for entry in row] for row in matrix])


def _from_flint(matrix: Any) -> Exact:
    return np.array([[Fraction(int(entry.p), int(entry.q)) for entry in row] for row in matrix.tolist()], dtype=object)
