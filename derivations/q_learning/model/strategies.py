"""Hypothesis strategies for small exact MDPs and learners. They shrink to few states and simple fractions."""

from fractions import Fraction

from hypothesis import strategies as st

from .learner import Learner, Scheme
from .mdp import MDP, Table, normalised, table


def rates(*, max_denominator: int = 12) -> st.SearchStrategy[Fraction]:
    """Fractions strictly between 0 and 1, for a discount or a step size."""
    return st.integers(2, max_denominator).flatmap(
        lambda denominator: st.integers(1, denominator - 1).map(lambda numerator: Fraction(numerator, denominator))
    )


def distributions(size: int, *, positive: bool = False) -> st.SearchStrategy[tuple[Fraction, ...]]:
    weights = st.lists(st.integers(int(positive), 3), min_size=size, max_size=size)
    return weights.map(lambda drawn: normalised(drawn if any(drawn) else [1] * size))


def tables(states: int, actions: int, *, bound: int = 4) -> st.SearchStrategy[Table]:
    row = st.lists(st.integers(-bound, bound), min_size=actions, max_size=actions)
    return st.lists(row, min_size=states, max_size=states).map(table)


@st.composite
def mdps(draw: st.DrawFn, *, max_states: int = 3, max_actions: int = 2, connected: bool = False) -> MDP:
    """With `connected`, every move has positive probability, so one trajectory can visit every pair."""
    states, actions = draw(st.integers(1, max_states)), draw(st.integers(1, max_actions))
    row = distributions(states, positive=connected)
    transitions = tuple(tuple(draw(row) for _ in range(actions)) for _ in range(states))
    return MDP(transitions, draw(tables(states, actions)), draw(rates()))


@st.composite
def learners(
    draw: st.DrawFn, *, scheme: Scheme = Scheme.FRESH, max_states: int = 2, max_actions: int = 2, spare_draws: int = 1
) -> Learner:
    """Learners whose batches can visit every pair, with at most `spare_draws` experiences beyond one a pair.

    Half start at an offset from Q*, since inequalities about the error are tight where its entries are alike.
    """
    mdp = draw(mdps(max_states=max_states, max_actions=max_actions, connected=scheme is Scheme.TRAJECTORY))
    initial = draw(tables(mdp.states, mdp.actions))
    if draw(st.booleans()):
        initial = table(mdp.q_star + initial[0][0])
    return Learner(mdp, draw(rates()), mdp.pairs + draw(st.integers(0, spare_draws)), scheme, initial)
