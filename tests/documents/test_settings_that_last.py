"""Remarks that leave a hypothesis sure, and settings that a later section may still mean."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "Let $t > 0$. We tidy things before squaring. Then $|t| = t$.",
        "Let $t > 0$. Then $2t > 0$. The rewards cancel when we subtract. Then $|t| = t$.",
        "Let $t > 0$. Then $2t > 0$. No payout is ever lost. Consequently $|t| = t$.",
        "Let $t$ be real and assume $t \\ne 0$. Then $t^2 > 0$. It opens upwards, since $2t^2 > 0$. So $t/t = 1$.",
        "For $a \\in [0,1]$ put $y = 2a$.\n\nThen $y \\le 2$.",
        "The walker moves from a point $t > 0$ to $y = 2t$. Then $y > t$.",
        "For real $t$, $t^2 \\ge 0$. Let $c > 0$. We use it with $t = c + 1$. Then $t > 1$.",
    ],
)
def test_a_hypothesis_outlasts_a_remark_on_the_argument(verdicts, text):
    assert verdicts(text)[-1] == "proved"


@pytest.mark.parametrize(
    "remark",
    ["Refunds are negative payouts.", "From here on we go the other way.", "That restriction is lifted."],
)
def test_but_not_one_that_may_widen_it(verdicts, remark):
    assert verdicts(f"Let $t > 0$. {remark} Then $|t| = t$.") == ["conditional"]


EARLIER = "**Lemma.** Let $0 < q < 1$ and $r = 1 - q$. Then $r > 0$.\n\n**Proof.** Clear. ∎\n\n"


def test_a_step_may_need_the_setting_of_an_earlier_theorem(report):
    step = report(EARLIER + "The same model gives $q r \\le q$.").steps[-1]
    assert step.verdict == "conditional"
    assert step.needs


def test_a_letter_that_is_brought_in_afresh_has_no_earlier_setting(verdicts):
    assert verdicts(EARLIER + "Let $q$ and $r$ be real. Then $q r \\le q$.")[-1] == "refuted"


@pytest.mark.parametrize(
    "remark",
    [
        "This operator is well behaved.",
        "The curve has infinite area under it.",
        "Results for $c$-smooth functions carry over.",
    ],
)
def test_a_remark_on_one_object_leaves_the_other_symbols_real(verdicts, remark):
    assert verdicts(f"{remark} Then $(c + b)^2 = c^2 + 2cb + b^2$.") == ["proved"]


def test_a_value_that_is_the_subject_of_its_sentence_is_a_setting(verdicts):
    assert verdicts("Let $L > 0$. A step size of $h = 1/L$ gives $h L = 1$.") == ["proved"]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $L > 0$. Writing $k = L/2$ for the ratio, we get $k > 0$.",
        r"Assume that the old entry and the target obey $|q| \le B$ and $|v| \le B$. Then $|q + v| \le 2B$.",
        r"Take a chain with rewards $r(s)$ and discount $\gamma \in (0,1)$. Then $\gamma^2 < \gamma$.",
        r"To follow a drift we update $q_{n+1} = q_n + r_n$ for each $n \ge 1$. Then $q_2 - q_1 = r_1$.",
        r"Consider $g(x) = x^2$ on the real line. Then $g(-1) = 1$.",
        r"Let $b > 0$. The bottom is at $c = 1/b$, where $$c b = 1.$$",
        r"Let $Y$ be an estimator and write $m = E[Y]$. Then $E[m Y] = m^2$.",
        r"Let $p > 0$. Then $$2p > 0.$$ It has no negative part. Then $|p| = p$.",
    ],
)
def test_common_ways_to_set_the_scene_are_read(verdicts, text):
    assert verdicts(text)[-1] == "proved"


@pytest.mark.parametrize(
    ("law", "mean"),
    [
        ("take the values $1$ and $-1$ with probability $1/2$ each", "0"),
        ("take the value $3$ with probability $p$ and $0$ otherwise", "3p"),
        (
            "be a variable which takes $2$ with probability $p$, and $1$ with probability $1 - p$",
            "1 + p",
        ),
    ],
)
def test_a_distribution_may_be_given_by_its_masses(verdicts, law, mean):
    right, wrong = verdicts(f"Let $0 < p < 1$ and let $X$ {law}. Then $E[X] = {mean}$. Also $E[X] = 4$.")
    assert right == "proved" != wrong


def test_the_main_clause_after_a_reason_and_its_substitution_is_a_step(report):
    steps = report(r"Using $\log u \le u - 1$ with $u = 1/x$, $-\log x \le 1/x - 2$.").steps
    assert steps[-1].verdict not in ("assumed", "proved")


def test_a_disclaimer_withdraws_only_the_property_that_it_names(verdicts):
    setting = "Let $X$ and $Y$ be {}random variables with mean $1$. They need not be independent. Then "
    assert verdicts(setting.format("") + "$E[X + Y] = 2$.") == ["proved"]
    assert verdicts(setting.format("independent ") + "$E[XY] = 1$.") == ["conditional"]


@pytest.mark.parametrize(("last", "holds"), [("n", True), ("{n-1}", False)])
def test_masses_on_the_first_numbers_sum_to_one_over_all_of_them(verdicts, last, holds):
    text = rf"Let $p$ be a probability mass function on $\{{1, \dots, n\}}$. Then $\sum_{{i=1}}^{last} p_i = 1$."
    assert (verdicts(text) == ["proved"]) == holds


def test_a_notion_stays_sure_beside_what_else_the_function_has(verdicts):
    text = r"Let $f : \mathbb{R}^d \to \mathbb{R}$ be convex with minimum value $m$. Then $f(x) \ge m$."
    assert verdicts(text) == ["proved"]


def test_an_implicit_recurrence_is_a_definition(verdicts):
    text = r"The iterates satisfy $x_{k+1} = x_k - g_k$, where $g_k \le x_{k+1}$. Then $x_k - x_{k+1} = g_k$."
    assert verdicts(text)[-1] == "proved"
