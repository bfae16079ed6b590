from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from proofcheck_derivations.q_learning.model import exact, sampling, simulator
from proofcheck_derivations.q_learning.model.exact import batches, mean, mean_squared_errors
from proofcheck_derivations.q_learning.model.learner import Learner, Scheme
from proofcheck_derivations.q_learning.model.mdp import MDP, coin, loop, random_mdp, river, table
from proofcheck_derivations.q_learning.model.simulator import simulate
from proofcheck_derivations.q_learning.model.strategies import learners, mdps

from proofcheck import UserError

HALF = Fraction(1, 2)
SEEDED = settings(max_examples=25, derandomize=True, deadline=None)
WALK = Learner(coin(HALF), HALF, 2, Scheme.TRAJECTORY, table([[1], [0]]))
LOPSIDED = MDP(
    (table([["1/5", "4/5"], [1, 0]]), table([["1/3", "2/3"], ["3/4", "1/4"]])), table([[1, 0], [-2, 3]]), HALF
)


def test_the_coin_has_the_known_values():
    assert coin(HALF).q_star.tolist() == [[Fraction(3, 2)], [HALF]]


@SEEDED
@given(mdps(max_states=5, max_actions=3))
def test_the_true_table_solves_bellmans_equation(mdp):
    assert (mdp.q_star == mdp.r + mdp.alpha * (mdp.p @ mdp.q_star.max(axis=1))).all()


@SEEDED
@given(learners(spare_draws=2) | learners(scheme=Scheme.TRAJECTORY))
def test_the_batches_are_a_distribution_over_transition_tables(learner):
    law = batches(learner)
    assert sum(batch.probability for batch in law) == 1
    assert all((batch.estimate.sum(axis=2) == 1).all() for batch in law)


@pytest.mark.parametrize("size", [2, 3, 4, 6, 8])
def test_a_trajectory_overestimates_leaving_by_one_over_2n(size):
    assert mean(batches(replace(WALK, size=size)), lambda batch: batch.estimate[0, 0, 1]) == HALF + HALF / size


def test_a_trajectory_keeps_the_cross_terms_that_fresh_batches_lose():
    def moments(learner):
        def noise(batch):
            return learner.noise(learner.q_0, batch.estimate)[0, 0]

        def square(batch):
            return (learner.update(learner.q_0, batch.estimate) - learner.mdp.q_star)[0, 0] ** 2

        return mean(batches(learner), noise), mean(batches(learner), square)

    assert moments(WALK) == (Fraction(-1, 16), Fraction(13, 64))
    assert moments(replace(WALK, scheme=Scheme.FRESH)) == (0, Fraction(5, 32))


def test_the_sup_norm_of_the_coin_has_the_known_mean_square():
    assert mean_squared_errors(Learner(coin(HALF), HALF, 2, initial=table([[2], [1]])), 1)[1] == Fraction(13, 64)


def test_enumeration_past_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr(exact, "MAX_OUTCOMES", 100)
    with pytest.raises(UserError, match="limited to 100 outcomes"):
        batches(Learner(random_mdp(HALF, 3, 2, 0), HALF, 6))


@pytest.mark.parametrize(
    ("learner", "steps"),
    [
        (Learner(LOPSIDED, HALF, 4), 2),
        (Learner(LOPSIDED, HALF, 7), 2),
        (Learner(river(HALF), HALF, 8, initial=table([[3, 0], [0, -1], [5, 1]])), 1),
        (Learner(coin(HALF), HALF, 2 * sampling.DRAWS_A_STATE * 2 + 1, initial=table([[9], [-9]])), 1),
        (WALK, 4),
        (Learner(LOPSIDED, HALF, 5, Scheme.TRAJECTORY, table([[3, 0], [0, -1]])), 2),
    ],
)
def test_the_simulator_agrees_with_exact_enumeration(learner, steps):
    curve = simulate(learner, steps=steps, runs=20_000)
    truth = np.array(mean_squared_errors(learner, steps), dtype=float)
    assert (abs(curve.mean - truth) <= 4.5 * curve.standard_error + 1e-12).all()
    assert curve.standard_error[-1] < truth[-1] / 100


def test_runs_in_several_groups_have_the_statistics_of_one_group(monkeypatch):
    learner = Learner(LOPSIDED, HALF, 4)
    whole = simulate(learner, steps=3, runs=5000)
    monkeypatch.setattr(simulator, "GROUP_CELLS", 1000)
    split = simulate(learner, steps=3, runs=5000)
    assert split.mean == pytest.approx(whole.mean, rel=0.03)
    assert split.standard_error == pytest.approx(whole.standard_error, rel=0.1)


def test_a_run_without_noise_has_no_spread():
    curve = simulate(Learner(loop(HALF), HALF, 3, initial=table([[1]])), steps=2, runs=10)
    assert curve.mean.tolist() == [1, 9 / 16, 81 / 256]
    assert not curve.standard_error.any()


def test_a_trajectory_that_cannot_visit_every_pair_is_refused():
    with pytest.raises(UserError, match="N = 30 is too small"):
        simulate(Learner(random_mdp(HALF, 10, 3, 0), HALF, 30, Scheme.TRAJECTORY), steps=1, runs=10)
    for rows in ([[1, 0]], [[0, 1]]), ([[0, 1]], [[0, 1]]):
        with pytest.raises(UserError, match="transitions must let every state reach every other"):
            batches(Learner(MDP(tuple(map(table, rows)), table([[0], [0]]), HALF), HALF, 2, Scheme.TRAJECTORY))
