"""Every identity and inequality of the slides, in exact arithmetic on generated inputs, without the engine.

A step returns its two sides. Under `holds`, they must be related on every input. Under `fails`, Hypothesis has to
find and shrink a violation with no help, and the run closes by listing it.
"""

import operator
import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise
from random import Random

import numpy as np
from hypothesis import HealthCheck, Phase, find, given, settings
from hypothesis import strategies as st
from proofcheck_derivations.q_learning.model.exact import batches, laws, mean, mean_squared_errors
from proofcheck_derivations.q_learning.model.learner import Learner, Scheme
from proofcheck_derivations.q_learning.model.mdp import table
from proofcheck_derivations.q_learning.model.strategies import learners, rates

RELATIONS = {"=": operator.eq, "<=": operator.le, "<": operator.lt}
CHECK = settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
SEARCH = settings(max_examples=5000, database=None, deadline=None, phases=[Phase.generate, Phase.shrink])


def violations(relation, sides):
    pairs = np.broadcast(*(np.array(side, dtype=object) for side in sides))
    return [(left, right) for left, right in pairs if not RELATIONS[relation](left, right)]


def holds(relation, **strategies):
    def as_test(step):
        @CHECK
        @given(st.fixed_dictionaries(strategies))
        def test(values):
            assert not violations(relation, step(**values))

        return test

    return as_test


def fails(row, relation, **strategies):
    def as_test(step):
        def test(request):
            inputs = st.fixed_dictionaries(strategies)
            values = find(inputs, lambda drawn: violations(relation, step(**drawn)), settings=SEARCH, random=Random(0))
            left, right = violations(relation, step(**values))[0]
            where = ", ".join(describe(name, values[name]) for name in strategies)
            line = int(re.match(r"\d*", row)[0] or 999)
            witness = f"needs {left} {relation} {right}, at {where}"
            request.node.user_properties.append(("finding", (line, row, step.__doc__, witness)))

        return test

    return as_test


def describe(name, value):
    learner = value.learner if isinstance(value, Update) else value
    if not isinstance(learner, Learner):
        return f"{name}={value}"
    mdp = learner.mdp
    arrays = {"p": mdp.p, "r": mdp.r, "Q0": learner.q_0}
    listed = ", ".join(f"{key}={str(array.astype(str).tolist()).replace(' ', '')}" for key, array in arrays.items())
    return f"alpha={mdp.alpha}, beta={learner.beta}, N={learner.size}, " + listed.replace("'", "")


@dataclass(frozen=True, eq=False)
class Case:
    """One table and one batch, with the quantities that the slides name."""

    learner: Learner
    probability: Fraction
    q: np.ndarray
    estimate: np.ndarray

    @cached_property
    def error(self):
        return self.q - self.learner.mdp.q_star

    @cached_property
    def next_error(self):
        return self.learner.update(self.q, self.estimate) - self.learner.mdp.q_star

    @cached_property
    def propagated(self):
        mdp = self.learner.mdp
        return mdp.p @ (self.q.max(axis=1) - mdp.q_star.max(axis=1))

    @cached_property
    def noise(self):
        return self.learner.noise(self.q, self.estimate)


class Update:
    """The joint law of Q_k and batch k."""

    def __init__(self, learner, k=0):
        self.learner, self.mdp, self.alpha, self.beta = learner, learner.mdp, learner.mdp.alpha, learner.beta
        self.cases = [
            Case(learner, outcome.probability * batch.probability, outcome.q, batch.estimate)
            for outcome in next(islice(laws(learner), k, None))
            for batch in batches(learner, outcome.position)
        ]

    def mean(self, value):
        return mean(self.cases, value)

    def mean_given_table(self, value):
        groups = {}
        for case in self.cases:
            groups.setdefault(tuple(case.q.flat), []).append(case)
        return [mean(group, value) / mean(group, lambda _: 1) for group in groups.values()]

    def each(self, value):
        return [value(case) for case in self.cases]

    def bound(self, cross_terms):
        """The bound on one entry's mean square, with this multiple of the cross term, and no noise."""
        alpha, beta = self.alpha, self.beta
        coefficient = (1 - beta) ** 2 + alpha**2 * beta**2 + cross_terms * (1 - beta) * alpha * beta
        return coefficient * self.mean(lambda case: abs(case.error).max() ** 2)

    @property
    def next_square(self):
        return self.mean(lambda case: case.next_error**2)

    @property
    def noise_square(self):
        return self.mean(lambda case: case.noise**2)


def reusing_its_batch(learner):
    """A second update from the batch of the first: p-hat is still unbiased, but the table depends on it."""
    update = Update(learner)
    update.cases = [replace(case, q=learner.update(case.q, case.estimate)) for case in update.cases]
    return update


def without_noise(learner):
    """Every move goes to its likeliest state, so the run is the same for every N."""
    certain = np.identity(learner.mdp.states, dtype=int)[learner.mdp.p.argmax(axis=2)]
    return replace(learner, mdp=replace(learner.mdp, transitions=tuple(map(table, certain.tolist()))))


FIRST = learners().map(Update)
FRESH = learners(max_states=3).map(Update) | learners(spare_draws=0).map(lambda learner: Update(learner, 1))
TRAJECTORY = learners(scheme=Scheme.TRAJECTORY).map(Update)
ANY = FIRST | TRAJECTORY
# With no noise, a large N sends c log^2 N / N to 0, so a violation without that term is one for every c.
NOISELESS = learners().map(without_noise)
REALS = st.fractions(-10, 10, max_denominator=6)
SIZES = st.fractions(0, 10, max_denominator=4)


@holds("=", beta=rates(), q=REALS, target=REALS)
def test_11_the_two_forms_of_the_update_agree(beta, q, target):
    return (1 - beta) * q + beta * target, q + beta * (target - q)


@fails("23", "=", visits=st.integers(1, 5), others=st.integers(0, 5), difference=st.integers(-3, 3))
def test_23_a_batch_is_not_n_small_updates(visits, others, difference):
    """a batch at rate beta moves Q as N updates at rate beta/N do"""
    # Both sides are the slope of the movement in beta, at beta = 0.
    return sum(Fraction(difference, visits + others) for _ in range(visits)), difference


@holds("<=", learner=learners(), moves=st.lists(st.tuples(*[st.integers(0, 1)] * 3), min_size=1))
def test_23_the_table_moves_little_in_n_small_updates(learner, moves):
    mdp, q, largest = learner.mdp, learner.q_0.copy(), 0
    for state, action, target in moves:
        pair = state % mdp.states, action % mdp.actions
        largest = max(largest, abs(q).max())
        q[pair] += learner.beta / len(moves) * (mdp.r[pair] + mdp.alpha * q[target % mdp.states].max() - q[pair])
    return abs(q - learner.q_0), learner.beta * (abs(mdp.r).max() + (1 + mdp.alpha) * largest)


@holds("=", learner=learners(max_states=4, max_actions=3))
def test_33_the_true_table_is_a_fixed_point(learner):
    return learner.update(learner.mdp.q_star, learner.mdp.p), learner.mdp.q_star


@holds("=", update=ANY)
def test_39_subtracting_the_fixed_point(update):
    def difference(case):
        targets = case.estimate @ case.q.max(axis=1) - update.mdp.p @ update.mdp.q_star.max(axis=1)
        return (1 - update.beta) * case.error + update.alpha * update.beta * targets

    return update.each(lambda case: case.next_error), update.each(difference)


@holds("=", update=ANY)
def test_43_and_55_the_error_splits_in_three(update):
    def parts(case):
        return (1 - update.beta) * case.error + update.alpha * update.beta * case.propagated + case.noise

    return update.each(lambda case: case.next_error), update.each(parts)


@holds("=", update=FRESH)
def test_47_and_53_fresh_noise_is_uncorrelated_with_the_errors(update):
    return update.mean(lambda case: np.array([case.error, case.propagated]) * case.noise), 0


@holds("=", update=FRESH)
def test_49_fresh_estimates_are_unbiased(update):
    return update.mean(lambda case: case.estimate), update.mdp.p


@fails("49-trajectory", "=", update=TRAJECTORY)
def test_49_estimates_from_a_trajectory_are_biased(update):
    """E p-hat = p, along one trajectory"""
    return update.mean(lambda case: case.estimate), update.mdp.p


@holds("=", update=FRESH)
def test_57_and_59_fresh_noise_has_mean_zero_given_the_table(update):
    return [*update.mean_given_table(lambda case: case.noise), update.mean(lambda case: case.noise)], 0


@fails("57-trajectory", "=", update=TRAJECTORY)
def test_57_noise_from_a_trajectory_has_a_mean(update):
    """E[W | Q] = 0, along one trajectory"""
    return update.mean_given_table(lambda case: case.noise), 0


@fails("57b", "=", update=learners().map(reusing_its_batch))
def test_57_an_unbiased_estimate_is_not_enough(update):
    """E p-hat = p gives E[W | Q] = 0 (here one batch is used twice)"""
    assert (update.mean(lambda case: case.estimate) == update.mdp.p).all()
    return update.mean_given_table(lambda case: case.noise), 0


@holds("=", update=learners(scheme=Scheme.TRAJECTORY, max_actions=1).map(lambda learner: Update(learner, 1)))
def test_63_what_is_known_comes_out_of_the_mean(update):
    biases = update.mean_given_table(lambda case: case.estimate - update.mdp.p)
    values = update.mean_given_table(lambda case: case.q.max(axis=1))
    outside = [update.alpha * update.beta * (bias @ value) for bias, value in zip(biases, values, strict=True)]
    return update.mean_given_table(lambda case: case.noise), outside


@holds("=", learner=learners(scheme=Scheme.TRAJECTORY, max_states=4))
def test_67_and_73_a_stationary_walk_keeps_the_law_of_each_move(learner):
    mdp = learner.mdp
    moves = mdp.stationary[:, None, None] * mdp.p / mdp.actions
    return moves.sum(axis=(0, 1)), mdp.stationary


@holds("<=", learner=learners(max_states=4, max_actions=3))
def test_75_an_entry_is_at_most_the_sup_norm(learner):
    return abs(learner.q_0 - learner.mdp.q_star), learner.error(learner.q_0)


@holds("=", update=FRESH)
def test_79_the_square_expands_without_cross_terms_in_the_noise(update):
    kept, passed = 1 - update.beta, update.alpha * update.beta
    return update.next_square, (
        kept**2 * update.mean(lambda case: case.error**2)
        + passed**2 * update.mean(lambda case: case.propagated**2)
        + update.noise_square
        + 2 * kept * passed * update.mean(lambda case: case.error * case.propagated)
    )


@holds("<=", learner=learners(max_states=3, max_actions=5))
def test_101_the_best_action_moves_no_more_than_the_entries(learner):
    q, q_star = learner.q_0, learner.mdp.q_star
    return abs(q.max(axis=1) - q_star.max(axis=1)), abs(q - q_star).max(axis=1)


@fails("109", "<=", update=FIRST)
def test_109_the_cross_term_cannot_be_subtracted(update):
    """the bound on one entry, with a minus on the cross term"""
    return update.next_square, update.bound(-2) + update.noise_square


@holds("<=", update=FRESH)
def test_109_holds_with_a_plus(update):
    return update.next_square, update.bound(2) + update.noise_square


@fails("111", "=", update=FIRST)
def test_111_the_noise_depends_on_the_pair(update):
    """the bound is the same for every pair"""
    return update.noise_square.min(), update.noise_square.max()


@fails("114", "<=", update=FIRST)
def test_114_the_cross_term_needs_its_factor_two(update):
    """the collected coefficient, without the factor 2"""
    return update.next_square, update.bound(1) + update.noise_square


@fails("120a", "<=", update=FIRST)
def test_120_a_bound_for_each_pair_is_none_for_the_sup_norm(update):
    """from every pair to the mean of the sup norm, even adding up the noise"""
    return update.mean(lambda case: abs(case.next_error).max() ** 2), update.bound(2) + update.noise_square.sum()


@fails("120b", "<=", alpha=rates(), beta=rates())
def test_120_the_rate_depends_on_the_discount(alpha, beta):
    """the coefficient is at most 1 - beta + beta^2"""
    return (1 - beta) ** 2 + alpha**2 * beta**2 + 2 * (1 - beta) * alpha * beta, 1 - beta + beta**2


@holds("<=", alpha=rates(max_denominator=1000).map(lambda rate: rate / 2), beta=rates(max_denominator=1000))
def test_120_the_rate_is_right_for_discounts_up_to_a_half(alpha, beta):
    return (1 - beta + alpha * beta) ** 2, 1 - beta + beta**2


@fails("124-any-gamma", "<=", update=FIRST)
def test_124_a_rare_pair_keeps_its_noise(update):
    """the noise bound for any c, as N grows and one pair keeps its draws"""
    return update.noise_square, 0


@holds("<=", update=learners(spare_draws=5).map(Update))
def test_124_the_noise_shrinks_with_the_draws_of_the_pair(update):
    largest = abs(update.learner.q_0).max()
    return update.noise_square * update.learner.draws.astype(object), (update.alpha * update.beta * largest) ** 2


@fails("130", "=", beta=rates())
def test_130_the_middle_line_of_the_margin_is_miscopied(beta):
    """the middle line of the margin note"""
    return (1 - beta) ** 2 + beta**2 + (1 - beta) * beta, 1 - beta + beta**2 + beta**2 + 2 * beta - 2 * beta**2


@holds("=", beta=REALS)
def test_132_the_margin_ends_right(beta):
    return (1 - beta) ** 2 + beta**2 + (1 - beta) * beta, 1 - beta + beta**2


@holds("<", beta=rates(max_denominator=10**30))
def test_134_the_rate_is_below_one(beta):
    return 1 - beta + beta**2, 1


@fails("142a", "<=", beta=rates())
def test_142_rho_is_not_the_rate_of_line_120(beta):
    """the recursion holds with rho = beta + beta^2"""
    return 1 - beta + beta**2, beta + beta**2


def errors_that_obey_the_recursion(learner):
    """Rho, and the errors of a run; zeros if the run breaks the recursion, so that only later steps can fail."""
    rho = learner.beta + learner.beta**2
    errors = [learner.error(law[0].q) for law in islice(laws(learner), 3)]
    return rho, errors if all(new**2 <= rho * old**2 for old, new in pairwise(errors)) else [0] * 3


@fails("142b", "<=", learner=NOISELESS)
def test_142_the_second_unrolling_needs_its_square(learner):
    """the second unrolling, with the square dropped"""
    rho, errors = errors_that_obey_the_recursion(learner)
    return rho * errors[1] ** 2, rho**2 * errors[0]


@fails("142c", "<=", learner=NOISELESS)
def test_142_the_full_unrolling_needs_its_squares(learner):
    """the full unrolling, with the squares dropped"""
    rho, errors = errors_that_obey_the_recursion(learner)
    return rho**2 * errors[1], rho**3 * errors[0]


@fails("142d", "<=", beta=rates(), k=st.integers(0, 20))
def test_142_the_series_in_this_rho_can_diverge(beta, k):
    """the geometric series is at most 1/(1 - rho)"""
    rho = beta + beta**2
    return sum(rho**m for m in range(k + 1)), 1 / (1 - rho)


@fails("142e", "=", beta=rates())
def test_142_the_floor_belongs_to_another_rho(beta):
    """beta^2/(1 - rho) = beta/(1 - beta)"""
    return beta**2 / (1 - beta - beta**2), beta / (1 - beta)


@holds("<=", rho=SIZES, epsilon=REALS, start=REALS, slacks=st.tuples(SIZES, SIZES, SIZES))
def test_144_the_margin_unrolls_a_recursion(rho, epsilon, start, slacks):
    a = [start]
    for slack in slacks:
        a.append(rho * a[-1] + epsilon - slack)
    chain = [
        a[3],
        rho * a[2] + epsilon,
        rho * (rho * a[1] + epsilon) + epsilon,
        rho**2 * a[1] + rho * epsilon + epsilon,
        rho**2 * (rho * a[0] + epsilon) + rho * epsilon + epsilon,
        rho**3 * a[0] + rho**2 * epsilon + rho * epsilon + epsilon,
    ]
    return chain[:-1], chain[1:]


@fails("theorem", "<=", learner=NOISELESS)
def test_the_final_bound_is_false_as_printed(learner):
    """the final bound as printed, for any c, as N grows"""
    return mean_squared_errors(learner, 1)[1], (learner.beta + learner.beta**2) * learner.error(learner.q_0)


@fails("theorem-slips-repaired", "<=", learner=NOISELESS)
def test_the_final_bound_is_false_with_its_slips_mended(learner):
    """the final bound with every slip mended, for any c, as N grows"""
    first, second = mean_squared_errors(learner, 1)
    return second, (1 - learner.beta + learner.beta**2) * first
