"""The context for the Q-learning slides, on the formulas of their mean-square step."""

from pathlib import Path

import pytest

CONTEXT = (Path(__file__).parents[2] / "derivations/q_learning/context.md").read_text(encoding="utf-8")
ERROR, NORM = r"(Q_k(i,u) - Q^*(i,u))", r"E[\|Q_k - Q^*\|_\infty^2]"
DRIFT = r"\sum_j p_{ij}(u) (\max_v Q_k(j,v) - \max_v Q^*(j,v))"
NEXT = r"E[(Q_{k+1}(i,u) - Q^*(i,u))^2]"
EXPANSION = rf"""Define $W_k = \alpha\beta \sum_j (\hat p_{{ij}}(u) - p_{{ij}}(u)) \max_v Q_k(j,v)$.
Then $E[W_k | Q_k] = 0$, so
$${NEXT} = (1-\beta)^2 E[{ERROR}^2] + \alpha^2 \beta^2 E[({DRIFT})^2] + E[W_k^2]
+ 2(1-\beta)\alpha\beta E[{ERROR} {DRIFT}].$$
"""


@pytest.mark.parametrize(("sign", "verdict"), [("-", "refuted"), ("+", "proved")])
def test_the_verdict_follows_the_sign_of_the_cross_term(verdicts, sign, verdict):
    bound = rf"(1-\beta)^2 {NORM} + \alpha^2\beta^2 {NORM} + E[W_k^2] {sign} 2(1-\beta)\alpha\beta {NORM}"
    assert verdicts(rf"{EXPANSION} So $${NEXT} \le {bound}$$", context=CONTEXT) == ["proved", "proved", verdict]


def test_an_undecided_line_above_does_not_excuse_a_step_that_the_context_refutes(verdicts):
    bound = rf"(1-\beta)^2 {NORM} + \alpha^2\beta^2 {NORM} + E[W_k^2] - 2(1-\beta)\alpha\beta {NORM}"
    largest = rf"Here $Q^*$ is what we are after. So $$E[\|Q_{{k+1}} - Q^*\|_\infty^2] \le {bound}$$"
    found = verdicts(rf"{EXPANSION} So $${NEXT} \le {bound}$$ {largest}", context=CONTEXT)
    assert found[-2:] == ["refuted", "refuted"]
