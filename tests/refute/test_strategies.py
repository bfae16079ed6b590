from itertools import pairwise

import pytest
from hypothesis import find, given, settings

from proofcheck import strategy_for
from proofcheck.errors import UserError

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=40)


@pytest.mark.parametrize(
    ("givens", "meets"),
    [
        ([r"0 < \beta < 1", r"n \in \mathbb{Z}", "n > 3"], lambda v: 0 < v[r"\beta"] < 1 and v["n"] in range(4, 10**9)),
        ([r"p_{ij} \ge 0", r"\sum_j p_{ij} = 1"], lambda v: all(sum(row) == 1 and min(row) >= 0 for row in v["p"])),
        ([r"x, y \in \mathbb{R}^n", r"m \in \mathbb{Z}"], lambda v: len(v["x"]) == len(v["y"]) == v["n"] and "m" in v),
        ([r"a_{k+1} \le a_k", r"a_k \ge 0"], lambda v: all(a >= b >= 0 for a, b in pairwise(v["a"]))),
        (
            [r"X \text{ is a random variable}", "E[X] = 0"],
            lambda v: sum(p * x for p, x in zip(v["probability"], v["X"], strict=True)) == 0,
        ),
    ],
)
def test_every_value_meets_the_givens_exactly(givens, meets):
    @SEEDED
    @given(strategy_for(givens))
    def check(values):
        assert meets(values)

    check()


def test_hypothesis_can_find_a_violation_with_it():
    found = find(strategy_for([r"x \in \mathbb{R}^n"]), lambda v: max(v["x"]) > sum(v["x"]), settings=SEEDED)
    assert found["n"] == 2


@pytest.mark.parametrize(
    ("givens", "message"),
    [(["x > 1", "x < 0"], "contradict"), (["x <"], "not read"), ([r"A \in \mathbb{R}^{2 \times 2}"], "matrix")],
)
def test_givens_that_cannot_be_met_are_refused_at_once(givens, message):
    with pytest.raises(UserError, match=message):
        strategy_for(givens)
