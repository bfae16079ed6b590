"""A text may give ordinary notation a meaning of its own."""

import pytest


@pytest.mark.parametrize(
    ("convention", "step"),
    [
        ("Here $+$ stands for OR.", "$1 + 1 = 1$"),
        ("Constants may change from line to line.", "$2C = C$"),
        ("We work modulo 5.", r"$2 \cdot 3 = 1$"),
        (r"We work in $\mathbb{F}_2$.", "$(a+b)^2 = a^2 + b^2$"),
        (r"Define $a \cdot b = a + b + ab$.", r"$2 \cdot 3 = 11$"),
        (r"Define $\|x\|_2 = \sqrt{\frac1n \sum_{i=1}^n x_i^2}$.", r"$\|y\|_2 \le \|y\|_\infty$"),
    ],
)
def test_a_convention_holds_back_a_refutation(verdicts, convention, step):
    rest = rf"Let $y \in \mathbb{{R}}^n$. Then {step}."
    assert verdicts(rest) == ["refuted"]
    assert verdicts(f"{convention} {rest}")[-1] in ("unproved", "suspect")


@pytest.mark.parametrize(
    "opening",
    [
        r"Define $\|v\|_\infty = \max_i |v_i|$.",
        r"Define $1 + r = s^2$.",
    ],
)
def test_a_slip_in_other_notation_is_still_refuted(verdicts, opening):
    text = rf"{opening} Let $y \in \mathbb{{R}}^n$. Then $\|y\|_\infty + 1 \le \|2y\|_\infty$."
    assert verdicts(text)[-1] == "refuted"


@pytest.mark.parametrize(
    ("definition", "true_by_it", "true_as_usual"),
    [
        (r"\|u\| = |u_1| + 2|u_2|", r"\|x\| \ge 2|x_2|", r"\|x\| \le |x_1| + |x_2|"),
        (r"\|u\| := \sum_i |u_i|", r"\|x\| \ge |x_1| + |x_2|", r"\|x\|^2 \le x_1^2 + x_2^2"),
        (r"\langle u, v \rangle = 2 u^\top v", r"\|x\|^2 \ge 2 x_1^2", r"\langle x, x \rangle = x_1^2 + x_2^2"),
    ],
)
def test_a_norm_of_the_texts_own_is_not_taken_for_the_usual_one(verdicts, definition, true_by_it, true_as_usual):
    opening = rf"Define ${definition}$. Let $x \in \mathbb{{R}}^2$. Then "
    assert verdicts(f"{opening}${true_by_it}$.")[-1] == "unproved"
    assert verdicts(f"{opening}${true_as_usual}$.")[-1] == "unproved"


def test_a_mean_as_inner_product_is_not_taken_for_a_sum(verdicts):
    text = r"Let $X$ and $W$ be random variables with $E[W \mid X] = 0$. Write $\langle A, B \rangle = E[AB]$. "
    assert verdicts(text + r"Then $\langle X, W \rangle = 0$.")[-1] == "unproved"


@pytest.mark.parametrize("definition", [r"\|u\| = \max_i |u(i)|", r"\|u\| = \sqrt{\langle u, u \rangle}"])
def test_a_usual_definition_keeps_the_norm(verdicts, definition):
    assert verdicts(rf"Define ${definition}$. Let $x \in \mathbb{{R}}^n$. Then $\|2x\| = 2\|x\|$.")[-1] == "proved"


@pytest.mark.parametrize("convention", ["All logarithms are to base 2.", r"Throughout, $\log$ means $\log_2$."])
def test_a_declared_base_is_applied(verdicts, convention):
    assert verdicts(rf"{convention} Then $\log 8 = 3$. Also $\log e = 1$.") == ["proved", "suspect"]


@pytest.mark.parametrize(
    ("convention", "true_by_it", "true_as_usual"),
    [
        (r"Write $|x| = \max(x, 0)$.", "|y| - |-y| = y", "|-y| = |y|"),
        ("Write $|x|$ for the positive part of $x$.", "|y| - |-y| = y", "|-y| = |y|"),
        ("Here $[x]$ is the integer part.", "[2.5] = 2", "[y] = y"),
        (r"$\{x\}$ denotes the fractional part.", r"\{y + 1\} = \{y\}", r"\{y\} = y"),
    ],
)
def test_brackets_of_the_texts_own_lose_their_usual_meaning(verdicts, convention, true_by_it, true_as_usual):
    for step in (true_by_it, true_as_usual):
        assert verdicts(f"{convention} Let $y$ be real. Then ${step}$.")[-1] == "unproved"


@pytest.mark.parametrize(
    "opening", ["Write $|x|$ for the absolute value.", r"Write $|x| = \max(x, -x)$.", "Let $|x| = 2x - 1$."]
)
def test_bars_that_are_only_explained_or_used_keep_their_meaning(verdicts, opening):
    assert verdicts(f"{opening} Let $y$ be real. Then $|-y| = |y|$.")[-1] == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $n \ge 1$. Then $$2^{\log n} = n.$$",
        r"Let $x > 0$. Then $$\log(10x) = 1 + \log x.$$",
        r"We have $$\sin 30 = \frac12.$$",
        r"Let $u = x^2$. Then $$du = 2x \, dx.$$",
        r"Let $t$ be real. Then $$(\cos t + i \sin t)^2 = \cos 2t + i \sin 2t.$$",
        r"Let $i = \sqrt{-1}$. Then $$(1 + i)^2 = 2i.$$",
        r"Let $a, b, c > 0$. Then $$\sum_{cyc} a = a + b + c.$$",
        r"Let $X: \Omega \to \{0, 1\}$. Then $$E[X^2] = E[X].$$",
        r"Let $x$ be real. Then $$(x + 1)^2 \stackrel{?}{=} x^2 + 1.$$",
        r"Let $x$ be real. Then $x^2 < 0$ is impossible.",
    ],
)
def test_a_convention_that_goes_without_saying_is_no_slip(verdicts, text):
    assert verdicts(text)[-1] in ("suspect", "unproved")


def test_a_step_that_fails_in_every_base_is_refuted(verdicts):
    assert verdicts(r"Let $x > 0$. Then $$\log(2x) = 2 \log x.$$") == ["refuted"]


def test_a_step_that_fails_only_for_a_negative_probability_is_not_flagged(verdicts):
    text = r"""Consider dynamics $P(s' \mid s, a)$, and fix any state $s$. Then
$$\max_a \Big| \sum_{s'} P(s' \mid s, a) u(s') \Big| \le \max_a \sum_{s'} P(s' \mid s, a) |u(s')|.$$"""
    assert verdicts(text) == ["conditional"]
