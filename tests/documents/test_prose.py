import pytest

ROOT = r"\sqrt{x^2} = x"


@pytest.mark.parametrize(
    "text",
    [
        f"Let $x > 0$. Then ${ROOT}$.",
        f"Suppose that $x$ is positive. We have $${ROOT}.$$",
        f"Let $x$ be a non-negative real number. Clearly ${ROOT}$.",
        f"Assume that $x$ lies in $(0, 1)$. So ${ROOT}$.",
        f"Let $x$ be at least 1. So ${ROOT}$.",
        f"We have $${ROOT},$$\n\nwhere $x > 0$.",
        rf"$${ROOT} \quad \text{{for }} x > 0$$",
        rf"$${ROOT} \quad \text{{if}} \quad x > 0$$",
        f"For all $x > 0$, ${ROOT}$.",
        f"If $x > 0$, then ${ROOT}$.",
        f"${ROOT}$ whenever $x > 0$.",
        f"If $x = 1$ or $x = 2$, then ${ROOT}$.",
        f"Let $x$ be such that $x^3 = 2$. Then ${ROOT}$.",
        f"Let $y$ be real and define $x = y^2 + 1$. Then ${ROOT}$.",
        f"$$x = y^2$$\n\nHence ${ROOT}$.",
        f"Let $x > 0$ be a width. Simplifying, $${ROOT}.$$",
        r"Let $x$ and $y$ be real and define $s = x + y$. Suppose $s = 1$. Then $x^2 = (1 - y)^2$.",
        r"Let $x > 0$ and let $y$ be real. Define $x = y^2$. Then $y^4 > 0$.",
        r"For $k \ge 1$, define $a_k = 1/k$. Then $a_2 < a_1$.",
        r"Let $x$ be real. $x = 2$: $x^2 = 4$.",
        r"Let $x$ be real. If $x \ge 0$, let $y = x$; then $|y| = x$.",
        r"Let $x$ be real. If $x \ge 0$ we are done. Otherwise $|x| = -x$.",
        r"Define $M = \max_j |x_j|$. For all $j$, $x_j \le M$, so we are done with $M$.",
        r"Throughout, $0 < g < 1$. Hence $g^2 < g$.",
        "Assume:\n\n- $x > 0$,\n- $y > x$.\n\nThen $y^2 > x^2$.",
        r"Let $0 < s, t < 1$. Then $st < 1$.",
        r"Let $a, b$ be real. Then $a^2 + b^2 \ge 2ab$, with equality if and only if $a = b$.",
        r"Substituting $x = 2$ gives $x^2 - 4 = 0$.",
        r"Let $f(t) = t^2$. Then $f(a + 1) = f(a) + 2a + 1$.",
        r"Suppose that $g(t) \ge 0$ for all $t$. Then $g(1) + g(2) \ge 0$.",
        r"Suppose that for all $k \ge 1$, $a_k > 0$. Then $a_1 a_2 > 0$.",
        r"Let $X$ and $Y$ be independent random variables. Then $E[XY] = E[X] E[Y]$.",
        r"Let $X$ be a random variable with mean $m$ and variance $s^2$. Then $E[X^2] = m^2 + s^2$.",
        r"$X$ has mean $m$. So $E[2X] = 2m$.",
        r"Let $i^*$ be the argmax of $v$. Then $v_{i^*} \ge v_j$.",
        r"Define $z_0 = 0$ and $z_{k+1} = z_k + 2$. Then $z_k = 2k$.",
        r"Define $h(x) = \begin{cases} x & x > 0 \\ 0 & \text{otherwise} \end{cases}$. Then $h(t) \ge 0$.",
    ],
)
def test_prose_supplies_the_hypotheses(verdicts, text):
    assert verdicts(text) == ["proved"]


@pytest.mark.parametrize(
    "text",
    [
        f"Let $x$ be real. Then ${ROOT}$.",
        r"Let $X$ and $Y$ be random variables. Then $E[XY] = E[X] E[Y]$.",
        r"Let $x$ and $y$ be real and define $s = x + y$. Then $s^2 = x^2 + y^2$.",
        r"Suppose that $a_k > 0$ for $k \ge 1$. Then $a_0 > 0$.",
        r"Let $x > 0$, expanding, $$(x + 1)^2 = x^2 + 1.$$",
        r"Let $a_k$ be real and $t = a_k$. Then $2t = a_k + a_{k+1}$.",
    ],
)
def test_a_slip_among_understood_hypotheses_is_refuted(verdicts, text):
    assert verdicts(text) == ["refuted"]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $m$ be the mean of the $x_i$. Then $\sum_{i=1}^n (x_i - m) = 0$.",
        r"Let $p$ be a posterior probability. Then $p^2 \le p$.",
        r"We have $$p^2 \le p,$$ where $p$ is the chance of rain.",
        r"Let $X \sim \mathrm{Bern}(p)$. Then $E[X^2] = E[X]$.",
        r"Let $X$ and $Y$ be random variables. For uncorrelated variables, $$E[XY] = E[X] E[Y].$$",
        r"Let $a$, $b$ and $c$ be real. They are the sides of a right triangle. So $a^2 + b^2 = c^2$.",
        r"Assume the usual conditions. Then $a b \le a$.",
        r"Let $x$ be real. We solve $$x^2 = 2x.$$",
        r"Let $x$ be real. The equation $x^2 = 2x$ has two roots.",
        r"In general $(a+b)^2 = a^2 + b^2$ is false.",
        r"It is not true that $(a+b)^2 = a^2 + b^2$.",
        r"Let $d > 0$ and let $x$, $y$ be real. The distance is $$d = |x - y|.$$",
        r"$$\sum_{i=1}^n x_i = n \bar{x}$$",
        r"$$f(x + y) = f(x) + f(y)$$",
        r"Sei $x$ positiv. Dann gilt $\sqrt{x^2} = x$.",
        r"Let $X$ and $Y$ be random variables. In general $E[XY] \ne E[X] E[Y]$.",
        "**Theorem.** Means multiply under independence.\n\n**Proof.** Let $X$, $Y$ be random. So $E[XY] = E[X] E[Y]$.",
        "Let $x$ be real.\n\n**Proof.** If $x > 0$, then $2x > 0$.\n\nSo $|x| = x$.",
        r"We update $x = x + 1$ in each round.",
        r"Let $a$ and $b$ be real. Does $(a+b)^2 = a^2 + b^2$ hold?",
        r"Let $x$ be real. The event $x = 1$ is rare.",
        r"Let $x$ be real with $x \star x = 1$. Then $x^2 \le 1$.",
        f"Let $x$ be real. For $x > 0$ we have $|x| = x$. Hence ${ROOT}$.",
        f"# One\nLet $x > 0$.\n# Two\nThen ${ROOT}$.",
        "Let $x = 2$. Then $x^2 = 4$. Now let $x = 3$. Then $x^2 = 9$.",
        "Suppose $x > 0$. Then $|x| = x$. Now suppose $x < 0$. Then $|x| = -x$.",
    ],
)
def test_what_context_could_rescue_is_not_accused(verdicts, text):
    assert not {"refuted", "vacuous"} & set(verdicts(text))


def test_a_likely_slip_beside_an_unread_hypothesis_is_suspect_and_quotes_it(report):
    step = report("Let $a$ and $b$ be the eigenvalues.\nThen $(a+b)^2 = a^2 + ab + b^2$.").steps[-1]
    assert step.verdict == "suspect"
    assert step.counterexample
    assert "eigenvalues" in step.context[0]


def test_an_unread_claim_blocks_nothing(verdicts):
    assert verdicts(r"Let $a, b > 0$. Then $a + = b$. Also $(a+b)^2 = a^2 + b^2$.") == ["unreadable", "refuted"]


def test_an_undecided_step_says_what_it_lacks(report):
    (step,) = report(r"Let $x_i$ be real. Then $$\sum_{i=1}^n x_i = n \tilde{x}$$").steps
    assert step.reason == r"$\tilde{x}$ is not defined here"


def test_contradictory_hypotheses_are_vacuous(verdicts):
    assert verdicts("Let $x > 1$ and $x < 0$. Then $x^2 = 7$.") == ["vacuous"]


@pytest.mark.parametrize("formula", [r"\frac{1}{3} = 0.33", r"\sqrt{2} = 1.414", r"\frac{x}{3} = 0.33 x"])
def test_a_rounded_decimal_is_neither_proved_nor_refuted(report, formula):
    (step,) = report(f"$${formula}$$").steps
    assert (step.verdict, step.reason) == ("unproved", "the two sides agree to the printed digits")


def test_a_wrong_decimal_is_refuted_and_an_exact_one_proved(verdicts):
    assert verdicts(r"$$\sqrt{2} = 1.441$$ $$\frac{1}{4} = 0.25$$") == ["refuted", "proved"]


def test_a_bound_for_some_constant_is_open_and_later_lines_rest_on_it(report):
    steps = report(
        "Let $n \\ge 1$ and $t \\ge 0$. It is known that\n$$t \\le c/n$$\nfor some $c > 0$. So $t \\le c$."
    ).steps
    assert [(step.verdict, 2 in step.rests_on) for step in steps[-2:]] == [("unproved", False), ("proved", True)]


def test_there_is_after_a_noun_announces_a_step_and_no_existence(verdicts):
    assert verdicts("Let $a > 0$. The value there is $$(a + 1)^2 = a^2 + 2a + 1.$$") == ["proved"]


def test_a_display_after_a_choice_and_an_action_is_a_step(verdicts):
    assert verdicts(r"Let $a, b > 0$. Choose $t = a$, and add: $$t + b > a.$$")[-1] == "proved"


def test_a_new_name_after_its_noun_is_defined_among_unread_words(verdicts):
    text = "Let $a > b$. The learner pulls an arm with gap $g = a - b$, alas. Then $$g > 0.$$"
    assert verdicts(text) == ["proved"]


@pytest.mark.parametrize(
    ("described", "step", "verdict"),
    [
        ("the first Fourier coefficient of the signal", r"|w|^2 = w^2", "conditional"),
        ("the first Fourier coefficient of the signal", r"w^2 \ge 0", "conditional"),
        ("the value at $t = 1$ of the characteristic function of a Poisson variable", r"|w|^2 = w^2", "conditional"),
        ("the first Fourier coefficient of the signal", r"(w + 1)^2 = w^2 + 2w + 1", "proved"),
        ("a real coefficient of the fitted spline", r"w^2 \ge 0", "proved"),
    ],
)
def test_a_number_that_unknown_words_describe_may_be_complex(verdicts, described, step, verdict):
    assert verdicts(f"Let $w$ be {described}. Then $${step}.$$") == [verdict]
