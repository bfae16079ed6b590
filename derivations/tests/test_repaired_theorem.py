"""Theorems A and B, and their hypotheses, against exact enumeration."""

from fractions import Fraction

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from proofcheck_derivations.q_learning.model.bounds import PRECISE, Bounds, real
from proofcheck_derivations.q_learning.model.exact import batches, mean, mean_squared_errors
from proofcheck_derivations.q_learning.model.learner import Learner
from proofcheck_derivations.q_learning.model.mdp import coin, loop, table
from proofcheck_derivations.q_learning.model.strategies import learners

SEEDED = settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
# A is an equality on some inputs, so its square root, taken to 60 digits, needs this much room.
ROUNDING = PRECISE.mpf(10) ** -45
HORIZONS = st.one_of(
    st.tuples(learners(max_actions=1, spare_draws=0), st.just(4)),
    st.tuples(learners(), st.just(2)),
    st.tuples(learners(max_states=3), st.just(1)),
)


@SEEDED
@given(HORIZONS)
def test_a_and_b_bound_the_exact_error(horizon):
    learner, steps = horizon
    bounds = Bounds(learner)
    for k, truth in enumerate(mean_squared_errors(learner, steps)):
        assert real(truth) <= bounds.theorem_a(k) + ROUNDING
        assert real(truth) <= bounds.theorem_b(k) + ROUNDING


@SEEDED
@given(learners(spare_draws=4))
def test_fresh_batches_meet_the_hypotheses(learner):
    mdp, law = learner.mdp, batches(learner)

    def xi(batch):
        return (batch.estimate - mdp.p) @ mdp.q_star.max(axis=1)

    assert all((batch.estimate >= 0).all() and (batch.estimate.sum(axis=2) == 1).all() for batch in law)
    assert not mean(law, xi).any()
    assert abs(real(mdp.alpha**2 * mean(law, lambda batch: xi(batch) ** 2).sum()) - Bounds(learner).noise) < ROUNDING


def test_a_is_attained_without_noise():
    learner = Learner(loop(Fraction(2, 3)), Fraction(1, 3), 1, initial=table([[2]]))
    assert abs(real(mean_squared_errors(learner, 9)[9]) - Bounds(learner).theorem_a(9)) < ROUNDING


def test_the_floor_of_a_is_within_five_times_the_true_error_on_the_coin():
    mdp = coin(Fraction(1, 2))
    learner = Learner(mdp, Fraction(1, 2), 2, initial=table(mdp.q_star))
    assert 1 < Bounds(learner).theorem_a(5) / real(mean_squared_errors(learner, 5)[5]) < 5
