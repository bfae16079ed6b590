"""Formulas that a proof recalls from elsewhere, and notation that statistics leaves unexplained."""

import pytest


def test_an_undecided_formula_for_a_function_serves_at_other_arguments(report):
    steps = report("So $m = f(1)$. Recall that\n$$f(t) = t^2 + t.$$\nHence $f(2) = 6$.").steps
    assert [step.verdict for step in steps[-2:]] == ["unproved", "proved"]
    assert 2 in steps[-1].rests_on


@pytest.mark.parametrize(
    "opening",
    [
        "Let $t > 3$. Then $f(t) = t^2 + t$.",
        "At the crossing, $f(t) = t^2 + t$.",
        "We solve $f(t) = t^2 + t$.",
        "Let $t$ be the crossing. Then $f(t) = t^2 + t$.",
        "Then $f(t^*) = (t^*)^2 + t^*$.",
    ],
)
def test_a_formula_about_one_argument_does_not(verdicts, opening):
    assert verdicts(f"So $m = f(1)$. {opening} Hence $f(2) = 6$.")[-1] != "proved"


def test_a_recalled_density_does_not_stand_between_a_proof_and_its_theorem(report):
    theorem = report(
        r"**Theorem.** $E[X] = 2/s$."
        "\n\n"
        r"**Proof.** The density is $$f(x) = \frac{x}{s}.$$ Integrating, $$E[X] = \frac{4}{2s}.$$"
    ).steps[0]
    assert theorem.verdict in ("proved", "conditional")
    assert theorem.rests_on


@pytest.mark.parametrize(
    ("claim", "choice"), [("g(x) > 0", "$x = 2$"), ("g(1) > m", "$g(t) = 1/t$"), ("x^2 > 0", "$y = 1/x$")]
)
def test_a_proof_for_one_choice_does_not_prove_its_theorem(verdicts, claim, choice):
    opening = "**Theorem.** Let $x$ and $m$ be real and let $g$ be a function."
    assert verdicts(f"{opening} Then ${claim}$.\n\n**Proof.** Let {choice}. Then ${claim}$.")[0] != "proved"


def test_a_result_quoted_under_another_hypothesis_than_the_theorems_is_not_used(verdicts):
    text = (
        r"Let $X \sim \mathrm{D}(m)$. The mean is $$X \sim \mathrm{G}(m) \quad \Rightarrow \quad E[X] = m.$$"
        "\n\nHence $$E[2X] = 2m.$$"
    )
    assert verdicts(text)[-1] != "proved"


def test_a_theorem_supposes_the_model_that_it_considers(verdicts):
    text = "**Theorem.** Consider a growth model $$y = b x + u.$$ Then $y - u = b x$."
    assert verdicts(text) in (["proved"], ["conditional"])


@pytest.mark.parametrize(("upper", "holds"), [("n", True), ("{n-1}", False)])
def test_a_sample_mean_is_defined_by_its_name(verdicts, upper, holds):
    text = rf"We have $$\sum_{{i=1}}^{upper} x_i = n \bar{{x}},$$ where $\bar{{x}}$ is the sample mean."
    assert (verdicts(text)[-1] in ("proved", "conditional")) == holds


def test_a_sample_mean_is_not_guessed_among_several_sizes(verdicts):
    text = r"Let $\bar{x}$ be the sample mean. So $$\sum_{i=1}^m x_i = m \bar{x} + 0 \sum_{i=1}^n x_i.$$"
    assert verdicts(text) in (["unproved"], ["suspect"])


@pytest.mark.parametrize(
    "formula",
    [
        r"\int_0^b x^2 \, dx = \left[ \frac{x^3}{3} \right]_0^b",
        r"\left[ b t^2 \right]_{t=1}^{t=2} = 3b",
        r"\left. \frac{x^2}{2} \right|_{x=0}^{b} = \frac{b^2}{2}",
        r"E[aX + b - E[aX + b]] = E[aX + b - a E[X] - b]",
        r"\langle 2x + 1 \rangle_{p(x)} = 2 \langle x \rangle + 1",
        r"P(A^\mathrm{c}) = 1 - P(A)",
    ],
)
def test_usual_notation_is_read(verdicts, formula):
    assert verdicts(f"Let $b > 0$. Then $${formula}$$") == ["proved"]


@pytest.mark.parametrize(
    "formula",
    [
        r"[x]_0^2 = 2",
        r"\left. x + x^2 \right|_{x=0}^{1} = 2",
        r"\langle x \rangle_{p(x)} = \langle x \rangle_{q(x)}",
        r"\langle x \rangle_{q(x)} = E[x]",
    ],
)
def test_notation_with_another_reading_is_not_interpreted(verdicts, formula):
    assert verdicts(f"$${formula}$$") == ["unproved"]


def test_a_row_that_continues_a_chain_shows_what_is_constant(verdicts):
    rows = r"E[2 X s] &= E[s X + s X] \\ &= 2 s E[X]"
    assert verdicts(rf"$$\begin{{aligned}} {rows} \end{{aligned}}$$") == ["proved", "proved"]


def test_a_relation_that_is_named_in_passing_is_only_a_possible_premise(verdicts):
    assert verdicts("Let $s$ be real. Look at the size of the case $s = a + b$. Then $s - a = b$.")[-1] == "conditional"


def test_parameters_listed_after_a_formula_are_defined(verdicts):
    assert verdicts("We get $$y = u + v$$ with the parameters $$u = 2a.$$ So $u/2 = a$.")[-1] == "proved"


def test_a_maximum_over_a_variable_of_differentiation_is_not_over_indices(verdicts):
    text = r"Let $m = \max_x f(x)$, so that $\frac{df(x)}{dx} = 0$ somewhere. Then $f(x) + x^2 \ge f(x) + x$."
    assert verdicts(text)[-1] != "proved"


def test_independence_is_read_beside_a_count_and_unread_densities(verdicts):
    text = (
        r"Let $X_1, \ldots, X_n$ be $n$ independent random variables with densities $f_i$. "
        r"Then $\operatorname{Var}(\sum_{i=1}^n X_i) = \sum_{i=1}^n \operatorname{Var}(X_i)$."
    )
    assert verdicts(text) == ["proved"]


def test_listed_moments_belong_to_the_listed_variables_in_order(verdicts):
    opening = "Let $X$ and $Y$ be random variables with means $a$ and $b$ and variances $u$ and $v$."
    steps = r"Then $E[X + 2Y] = a + 2b$ and $E[Y^2] = v + b^2$. Also $E[X^2] = v + a^2$."
    assert verdicts(f"{opening} {steps}") == ["proved", "proved", "refuted"]


def test_words_after_a_definition_do_not_undo_it(verdicts):
    assert verdicts("Let $s = a + b$ be the sum of both loads. Then $s - a = b$.") == ["proved"]
