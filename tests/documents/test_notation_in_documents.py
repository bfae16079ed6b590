"""What may not be guessed in a claim is not guessed in a document either."""

from pathlib import Path

import pytest

TRAPS = Path(__file__).with_name("notation_documents.txt").read_text(encoding="utf-8").splitlines()[1:]


@pytest.mark.parametrize("text", [line[2:] for line in TRAPS if line[0] == "T"])
def test_a_true_step_is_not_called_false(verdicts, text):
    assert {"refuted", "vacuous"}.isdisjoint(verdicts(text))


@pytest.mark.parametrize("text", [line[2:] for line in TRAPS if line[0] == "F"])
def test_a_false_step_does_not_pass(verdicts, text):
    assert {"proved", "conditional", "vacuous"}.isdisjoint(verdicts(text)[-1:])


def test_a_colon_after_a_quantifier_is_punctuation(verdicts):
    assert verdicts(r"Let $x > 0$. Then $$\forall y : x + y^2 > 0.$$")[-1] == "proved"


def test_the_entries_and_the_mean_of_a_list_are_still_numbers(verdicts):
    text = r"Let $y = \{y_1, \ldots, y_n\}$. Then $$(y_1 - \bar{y})^2 \ge 0.$$"
    assert verdicts(text)[-1] == "proved"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"Let $u, w \in \mathcal{K}$ and $t u + w \in \mathcal{K}$. Then $$t u + (1-t) u = u.$$", "proved"),
        (r"Let $v \in \mathbb{R}^{\mathrm{S}}$. Then $$2v - v = v.$$", "proved"),
        (r"Let $g \in K$ and $h \in L$. Then $$gh = hg.$$", "unproved"),
    ],
)
def test_the_members_of_a_named_set_are_points_unless_they_are_multiplied(verdicts, text, verdict):
    assert verdicts(text)[-1] == verdict


def test_a_text_may_define_the_divergence_of_its_own_mass_functions(verdicts):
    text = (
        r"Let $u$ and $w$ be strictly positive probability mass functions on a finite set $\mathcal{A}$. "
        r"Their divergence is $$D_{\mathrm{KL}}(u \| w) = \sum_{a \in \mathcal{A}} u(a) \log \frac{u(a)}{w(a)}.$$ "
        r"Then $$\sum_{a \in \mathcal{A}} (u(a) - w(a)) = 0.$$"
    )
    assert verdicts(text) == ["proved"]


def test_a_mean_may_be_taken_under_the_parameter_of_a_derivative_inside_it(verdicts):
    score = r"\frac{\partial}{\partial \phi} \log g(y \mid \phi)"
    assert verdicts(rf"We get $$E_\phi \left[ {score} \right]^2 = c.$$") == ["unproved"]
