"""The slides' statements where exact enumeration cannot go: long vectors, large samples, and rates next to 1."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from proofcheck_derivations.q_learning.model.bounds import PRECISE, Bounds, real
from proofcheck_derivations.q_learning.model.exact import batches, mean, mean_squared_errors
from proofcheck_derivations.q_learning.model.learner import Learner, Scheme
from proofcheck_derivations.q_learning.model.mdp import coin, loop, river, table
from proofcheck_derivations.q_learning.model.sampling import sampler

SEEDED = settings(max_examples=60, derandomize=True, deadline=None)
HALF = Fraction(1, 2)
TIES = st.sampled_from([-1.0, -0.0, 0.0, 1.0])
EXTREMES = st.floats(allow_nan=False, allow_infinity=False)
CONSTANTS = st.integers(-6, 30).map(lambda power: Fraction(10) ** power)

# The chance that a Monte Carlo test below raises an alarm on noise of mean zero, by Hoeffding's inequality.
FALSE_ALARM_RATE = 1e-9
SAMPLES = 40_000


@SEEDED
@given(st.one_of(*(st.lists(st.tuples(entry, entry), min_size=1) for entry in (TIES, EXTREMES, TIES | EXTREMES))))
@example([(1.7e308, -1.7e308), (5e-324, 0.0)])
def test_89_a_maximum_moves_no_more_than_its_entries(entries):
    # Floats are the inputs only: their differences overflow and round, so the arithmetic is exact.
    first, second = np.array([[Fraction(entry) for entry in pair] for pair in entries]).T
    assert abs(first.max() - second.max()) <= abs(first - second).max()


@SEEDED
@given(st.integers(1, 100_000), st.sampled_from([1, 3, 2**60]), st.integers(0, 2**32))
def test_89_holds_for_long_vectors_and_is_tight_for_a_shift(length, spread, seed):
    first, second = np.random.default_rng(seed).integers(-spread, spread, (2, length), endpoint=True)
    assert abs(first.max() - second.max()) <= abs(first - second).max()
    assert abs(first.max() - (first + spread).max()) == spread


def noise_has_a_mean(learner, values):
    """Whether some pair's p-hat average of the values is further from its p average than chance allows."""
    mdp, values = learner.mdp, np.array(values, dtype=float)
    averages = sampler(learner, SAMPLES, np.random.default_rng(0))(np.repeat(values[:, None], SAMPLES, axis=1))
    allowed = np.ptp(values) * math.sqrt(math.log(2 * mdp.pairs / FALSE_ALARM_RATE) / (2 * SAMPLES))
    return abs(averages.mean(axis=1) - mdp.p.astype(float).reshape(mdp.pairs, -1) @ values).max() > allowed


@pytest.mark.parametrize("size", [6, 9, 60, 6000])
def test_57_monte_carlo_finds_no_mean_in_fresh_noise(size):
    assert not noise_has_a_mean(Learner(river(HALF), HALF, size), [3, -1, 7])


@pytest.mark.parametrize("size", [2, 4, 8])
def test_57_monte_carlo_finds_the_mean_of_noise_from_a_trajectory(size):
    assert noise_has_a_mean(Learner(coin(HALF), HALF, size, Scheme.TRAJECTORY), [1, 0])


@SEEDED
@given(st.integers(17, 25), st.integers(0, 40))
def test_142_the_series_bound_survives_rates_that_floats_round_to_one(digits, log_terms):
    assert 1 - 10.0**-digits + 10.0 ** (-2 * digits) == 1
    beta = real(Fraction(1, 10**digits))
    rho = 1 - beta + beta**2
    series = -PRECISE.expm1(10**log_terms * PRECISE.log(rho)) / (1 - rho)
    assert rho < 1
    assert 1 - 1e-30 <= series <= 1 / (1 - rho)
    assert PRECISE.almosteq(beta**2 / (1 - rho), beta / (1 - beta), rel_eps=1e-30, abs_eps=0)


@SEEDED
@given(st.integers(17, 25))
def test_120_fails_at_steps_too_small_for_floats_to_show_it(digits):
    def excess(alpha, beta):
        return (1 - beta + alpha * beta) ** 2 - (1 - beta + beta**2)

    assert excess(0.9, 10.0**-digits) == 0
    assert excess(real(Fraction(9, 10)), real(Fraction(1, 10**digits))) > 0


def large_batch(c):
    """An N for which c log^2 N / N is below 1/100."""
    return (100 * math.ceil(c)) ** 4


@SEEDED
@given(CONSTANTS)
def test_no_constant_saves_the_final_bound(c):
    learner = Learner(loop(Fraction(2, 3)), Fraction(1, 3), 1, initial=table([[1]]))
    truth = real(mean_squared_errors(learner, 1)[1])
    bounds = Bounds(replace(learner, size=large_batch(c)), c)
    assert truth > bounds.slips_mended(1) > bounds.as_printed(1)


@SEEDED
@given(CONSTANTS)
def test_124_no_constant_bounds_the_noise_of_a_pair_with_one_draw(c):
    learner = Learner(coin(HALF), HALF, 2, initial=table([[1], [0]]))
    noise = mean(batches(learner), lambda batch: learner.noise(learner.q_0, batch.estimate)[0, 0] ** 2)
    size = large_batch(c)
    assert real(noise) > real(c * learner.beta**2) * PRECISE.log(size) ** 2 / size
