"""A relation that brings in a symbol stands among unknown words. One about known symbols, or a hedged one, does not."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        r"The scheduler hands the job a share $s = 1/(1 + w^2)$. Then $$s \le 1.$$",
        r"A queue has a backlog $b$ with $|b| \le B$, and a leak $0 < c < 1$. Then $$c |b| \le B.$$",
        r"Let $u$ be real. The curve bottoms out at $v = -u/2$. Hence $$v^2 + uv = -u^2/4.$$",
        r"Suppose $x$ is admissible, meaning $x \ge 1$. Then $$x^2 \ge x.$$",
        r"Let $x > 0$ be real and admissible, meaning $x \ge 1$. Then $$x^2 \ge x.$$",
        r"Let $a_1, \dots, a_n$, with $n \ge 2$, be positive. Then $$a_1 + n > 2.$$",
        r"Let $Z$ have mean zero and variance $s^2$. Then $$E[Z^2] = s^2.$$",
        r"Let $g$ be real. The clipper acts only roughly: we assume $g \le 3$. Then $$2g \le 6.$$",
        r"Set $S_0 = 1$ and $S_t = 2 S_{t-1}$ for $t \ge 1$. Then $$S_0 + 1 = 2.$$",
        r"Suppose $x > 1$. Then $x^2 > x$. The square grows fast. Hence $$x^3 > x.$$",
        r"Let $a > 0$. The square root of $a$ deserves a closer look. Then $$\sqrt{a^2} = a.$$",
        r"We toss the coin in $n \ge 1$ trials. Then $$n / n = 1.$$",
        r"Let $b$ and $u$ be real. Assume that the bonus $b$ covers the slack, $$|u| \le b.$$ Then $$u \le b.$$",
        r"Let $x > 0$ and $y > x$. We walk from $x$ towards $y$. Then $$y^2 > x^2.$$",
        r"Let $x > 0$. The optimality condition plays a role. Then $$|x| = x.$$",
        r"Let $q_1, q_2, \ldots$ be the observed guesses. Then $$2 (q_n + q_{n+1}) - q_n = q_n + 2 q_{n+1}.$$",
    ],
)
def test_a_setting_among_unknown_words_is_sure(verdicts, text):
    assert set(verdicts(text)) == {"proved"}


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x$ be real. A queue has a backlog with $x \ge 0$. Then $$|x| = x.$$",
        r"Many authors pick a leak $c > 0$. Then $$|c| = c.$$",
        r"One would like a backlog with $|b| \le B$. Then $$b \le B.$$",
        r"The solver guarantees $r \ge 0$ on good days. Then $$|r| = r.$$",
        r"After a tedious search we have $t < 0$.",
        r"We recall the famous identity $(a + b)^2 = a^2 + b^2$.",
        r"The learner enjoys the regret bound $R \le \sqrt{T} + 1$.",
        r"Take $x, y \in \mathbb{R}$ and write the usual estimate for them: $$x^2 + y^2 \ge 3xy.$$",
        r"Let $x_k$ be real. For $k \ge 0$ the error satisfies $$x_{k+1} - 1 = (x_k - 1)^2.$$",
        r"Suppose $x > 1$. Then $x^2 > x$. The other values behave alike. Hence $$x^3 > x.$$",
        r"Let $a > 0$. Negative values of $a$ deserve a look. Then $$\sqrt{a^2} = a.$$",
    ],
)
def test_a_wish_a_report_or_a_result_is_no_setting(report, text):
    assert report(text).steps[-1].verdict not in ("proved", "assumed")


def test_the_second_of_two_printed_references_is_one_too(verdicts):
    text = r"**Lemma 3.** Under Assumptions 1 and 2, if $0 < h \le 1$ then $h^2 \le h$."
    assert verdicts(text) == ["proved"]


def test_a_sum_after_the_range_of_its_index_is_a_hypothesis_of_its_own(verdicts):
    text = r"Let $p_i > 0$ for $i = 1, \dots, n$ with $\sum_{i=1}^n p_i = 1$. Then $\sum_{i=1}^n 2 p_i = 2$."
    assert verdicts(text) == ["proved"]


def test_a_bound_that_a_lemma_states_for_all_values_is_its_goal(verdicts):
    assert verdicts(r"**Lemma 1.** For all $x \ge 0$, $g(x) \le x^2/2$.") == ["unproved"]


def test_a_reason_in_brackets_beside_a_row_is_no_part_of_the_chain(verdicts):
    rows = r"a &\le 2a &(\text{by doubling}) \\ &\le 3a &(\text{since } a \text{ is positive}) \\ &\le 4a"
    assert verdicts(rf"Let $a > 0$. Then \begin{{align}} {rows} \end{{align}}", "a.tex") == ["proved"] * 3


def test_a_hypothesis_for_all_vectors_serves_at_any_point(verdicts):
    text = r"Let $f : \mathbb{R}^d \to \mathbb{R}$ with $f(x) \ge 0$ for all $x$."
    assert verdicts(rf"{text} Let $y \in \mathbb{{R}}^d$. So $f(2y) \ge 0$.") == ["proved"]


def test_a_named_member_of_a_list_is_not_dropped(verdicts):
    text = r"Let $Y$ be a random variable determined by $U$ and a second sample $V$. Then $E[Y \mid U] = Y$."
    assert "proved" not in verdicts(text)


def test_one_signature_serves_a_list_of_functions(verdicts):
    text = r"Let $f, g : \mathbb{R} \to \mathbb{R}$ be convex. Then $2 g(1) \le g(0) + g(2)$."
    assert verdicts(text) == ["proved"]


def test_a_capital_after_a_display_starts_a_sentence(verdicts):
    text = (
        "Let $a$ and $b$ be real. Suppose that $$a \\le b$$\nDoubling both sides, $$2a \\le 2b$$\nThus $$a - b \\le 1$$"
    )
    assert verdicts(text) == ["proved", "proved"]


def test_a_remark_in_a_solution_leaves_the_hypotheses_of_its_exercise(verdicts):
    text = "**Exercise.** Let $x > 1$. Find the larger one.\n\n**Solution.** It is quite easy. We have $x^2 > x$."
    assert verdicts(text) == ["proved"]


@pytest.mark.parametrize(
    "words",
    [
        "So there is no cross term in",
        "Take $z$ real and write the usual estimate at each of them:",
        "The parabola is lowest at $z = x / 2$, where",
    ],
)
def test_a_display_about_known_symbols_is_always_a_step(verdicts, words):
    found = verdicts(rf"Let $x$ be real, and let $f(t) = t^2$. {words} $$f(x + 1) = f(x) + 1.$$")
    assert len(found) == 1
    assert found != ["proved"]


def test_a_new_name_in_the_statement_of_a_lemma_is_defined_there(verdicts):
    text = r"**Lemma 2.** Let $x$ and $y$ be real. Then with a step of the form $z = x - y^2$ we have $z \le x$."
    assert verdicts(text) == ["proved"]


@pytest.mark.parametrize("formula", [r"30 + 30 = 1 \text{ minute}", r"2 + 3 = 5 \text{ m}"])
def test_a_number_with_a_unit_is_not_accused(verdicts, formula):
    assert {"suspect", "refuted"}.isdisjoint(verdicts(f"We get $${formula}$$"))


@pytest.mark.parametrize(
    "statement",
    [
        r"Then the square of the shifted iterate $z = y + 1$ is $$z^2 = y^2 + 2y + 1.$$",
        r"Then the mirror image $$z = 1 - y$$ satisfies $$z + y = 1.$$",
    ],
)
def test_an_equation_in_the_subject_of_a_theorem_is_a_definition(verdicts, statement):
    assert verdicts(f"**Theorem.** Let $y$ be real. {statement}") == ["proved"]


@pytest.mark.parametrize(
    "naming",
    [
        "Denote $y + 1$ by $z$.",
        "Let $z$ be $y + 1$.",
        "Let $z$ denote $y + 1$.",
        "Let $z$ equal $y + 1$.",
        "Let $z$ be equal to $y + 1$.",
        "Let $z$ be the error $y + 1$.",
        "Define $z$ as $y + 1$.",
        "Define $z$ to be $y + 1$.",
    ],
)
def test_words_that_give_a_name_its_value_define_it(verdicts, naming):
    assert verdicts(f"Let $y$ be real. {naming} Then $z - y = 1$.") == ["proved"]


@pytest.mark.parametrize("kind", ["$N(0, 1/2)$", "$O(1/y)$", "the maximum $y + 1$", "$y + 1$ or less"])
def test_a_kind_of_value_defines_nothing(verdicts, kind):
    value = kind.split("$")[1]
    assert verdicts(f"Let $y > 0$. Let $z$ be {kind}. Then $2 z = 2 ({value})$.") != ["proved"]


@pytest.mark.parametrize(
    ("description", "step"),
    [
        ("Let $U$ have a Poisson distribution with parameter $3$.", "E[U] = 3"),
        ("Let $U$ be a random variable following a normal distribution with mean $1$ and variance $4$.", "E[U] = 1"),
        (r"Let $U_1, \dots, U_m$ be a random sample from $N(c, 1)$.", "E[U_1] = c"),
        (r"Let $U_1, \dots, U_m$ be drawn i.i.d. from a distribution with mean $c$.", "E[U_1] = c"),
        (r"Let $w \in \mathbb{R}^d$ have unit norm.", r"\|w\|^2 = 1"),
        (r"Let $w \in \mathbb{R}^d$. Suppose that the norm of $w$ is bounded by $B$.", r"\|w\|^2 \le B^2"),
        (r"Let $u, w \in \mathbb{R}^d$. Suppose $u$ is orthogonal to $w$.", r"\|u + w\|^2 = \|u\|^2 + \|w\|^2"),
        ("Let $y$ be bounded in absolute value by $B$.", r"-y \le B"),
        ("Let $p$ and $q$ be real. Let $m$ be the smaller of $p$ and $q$.", r"m \le q"),
        ("Let $p$ and $q$ be real. Let $m$ be the midpoint of $p$ and $q$.", "m - p = q - m"),
        ("Let $M$ be an idempotent matrix.", "M^3 = M"),
    ],
)
def test_an_everyday_description_is_a_hypothesis(verdicts, description, step):
    assert verdicts(f"{description} Then ${step}$.") == ["proved"]
