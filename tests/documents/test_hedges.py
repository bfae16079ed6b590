"""Words that may be why a formula holds keep it from being refuted. Words that only name a manipulation do not."""

import pytest

POSITIVE = "Let $a, b, c > 0$."


@pytest.mark.parametrize(
    "text",
    [
        rf"{POSITIVE} In the balanced case, $$(a + b)^2 = 4ab = (2a)(2b).$$",
        rf"{POSITIVE} At the peak, $$a + b = 2a = a + a.$$",
        rf"{POSITIVE} Now consider the situation of a fair split. Then $$(a + b)^2 = 4ab = (2a)(2b).$$",
        rf"{POSITIVE} They form a geometric progression. Then $b^2 = ac$.",
        rf"{POSITIVE} The two plots have one area. Hence $2a = 3b$.",
        rf"{POSITIVE} Our $a$ is the golden ratio. Hence $a^2 = a + 1$.",
        rf"{POSITIVE} The budget is spent, so $$a + b = 10.$$",
        rf"{POSITIVE} The load is matched, and then $$\frac{{a}}{{(a + b)^2}} = \frac{{1}}{{4b}}.$$",
        rf"{POSITIVE} Nothing leaks. Thus $$a + b = a + c.$$ Cancelling gives $b^2 + 1 = c^2$.",
        rf"{POSITIVE} The firms are alike, so $$2a = c - b = c - a.$$",
        rf"{POSITIVE} The wall takes no heat. Thus $$a (b + c) = ab + ac = ab.$$",
        rf"{POSITIVE} Then $a^2 = a$ at the fixed point.",
        rf"{POSITIVE} The region $a^2 + b^2 \le 1$ is bounded.",
        rf"{POSITIVE} We get $$\sqrt{{1 + a}} = 1 + a/2,$$ a fair approximation.",
        rf"{POSITIVE} We get $$\sqrt{{1 + a}} = 1 + a/2.$$ This is only a first guess.",
        "Let $a, b, c > 0$ be in arithmetic progression. Then $2b = a + c$.",
        r"For $n$ large enough, $\log n \le \sqrt{n} / 10$.",
        "The cash doubles in $72/5 = 14$ years.",
        r"That is $1/3 = 33\%$.",
        r"Let $S$ be a random sign. Then $$E[S^2] = 1 + 0 E[S].$$",
        "Let $f$ be a linear function. Then $$f(2) = 2 f(1).$$",
        r"Put $t = (x/s)^k$. Then $$x = s t^{1/k}.$$",
        r"The density has a scale. Put $p = 1 - (s/x)^k$. Then $$s (1 - p) = s (1 - 1/2) = s/2.$$",
        r"$$\sqrt{s^2 n} = s \sqrt{n} = \sqrt{n} s$$",
    ],
)
def test_what_the_words_could_explain_is_not_refuted(verdicts, text):
    found = verdicts(text)
    assert not {"refuted", "vacuous"} & set(found)
    assert {"suspect", "unproved", "conditional"} & set(found)


@pytest.mark.parametrize(
    "text",
    [
        f"{POSITIVE} Expanding the square, we get $(a + b)^2 = a^2 + b^2$.",
        rf"{POSITIVE} By AM-GM, $a + b \ge 4ab$.",
        f"{POSITIVE} For the second term, $$a (b + c) = ab + a = a (b + 1).$$",
        f"{POSITIVE} In this case $(a + b)^2 = a^2 + b^2$.",
        "Let $X$ be a discrete random variable. Then $E[X^2] = E[X]^2$.",
        "The total comes to $3 + 4 = 8$.",
    ],
)
def test_routine_words_excuse_nothing(verdicts, text):
    assert verdicts(text)[0] == "refuted"


@pytest.mark.parametrize("opening", ["To first order,", "Dropping the small terms,", "It is not true that"])
def test_what_is_not_claimed_exactly_is_not_even_suspect(verdicts, opening):
    assert verdicts(f"{POSITIVE} {opening} $(1 + a)^2 = 1 + 2a$.") == ["unproved"]


@pytest.mark.parametrize("formula", ["O(n) + O(n) = O(n)", "O(n) - O(n) = 0", "o(1) + o(1) = o(1)"])
def test_orders_of_growth_are_not_numbers(verdicts, formula):
    assert verdicts(f"$${formula}$$") == ["unproved"]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $d$ be the distance between $a$ and $b$. Then $d \le b$.",
        r"Let $h$ be the height above $g$. Then $h > g$.",
        "Let $X$ be a negative binomial random variable. Then $E[X] \\le 0$.",
        "Let $X$ be a random variable with positive variance. Then $E[X] > 0$.",
        r"Let $X$ be a random variable with integer mean. Then $E[X^2] \ge E[X]$.",
        "Let $X$ and $Y$ be random variables with independent signs. Then $E[XY] = E[X] E[Y]$.",
        "Let $X$ and $Y$ be independent with mean $m$ given $Z$. Then $E[XY] = E[X] E[Y]$.",
        "Let $L$ be the negative score. Then $L < 0$.",
    ],
)
def test_words_about_something_else_are_no_hypothesis(verdicts, text):
    assert "proved" not in verdicts(text)


@pytest.mark.parametrize("words", ["a number between $a$ and $1$", "a discount factor between 0 and 1"])
def test_a_number_between_two_others_is_bounded_by_them(verdicts, words):
    assert verdicts(rf"Let $g$ be {words}. Then $g \le 1$.") == ["proved"]


def test_a_theorem_in_words_may_hold_the_hypothesis_of_its_proof(verdicts):
    text = (
        "**Theorem.** The second moment of a standard score is its variance.\n\n"
        r"**Proof.** Let $X$ be a random variable. Then $$\operatorname{Var}(X) = E[X^2] - E[X]^2 = E[X^2].$$"
    )
    assert verdicts(text) == ["proved", "unproved"]


def test_otherwise_does_not_deny_a_condition_that_was_read_in_part(verdicts):
    text = "If $x > 0$ and $y$ is a perfect cube, we are done. Otherwise $|x| = -x$."
    assert "proved" not in verdicts(text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Let $a, b > 0$. Prove or give a counterexample: $$(a + b)^2 = a^2 + b^2.$$"),
        ("a.md", "Let $a, b > 0$. The first printing has $$(a + b)^2 = a^2 + b^2.$$ This is a misprint."),
        ("a.md", "Let $a, b > 0$. Then $$(a + b)^2 = a^2 + b^2.$$ That line is popular, and it is never right."),
        ("a.md", "Let $h, k > 0$. The best step balances the two: $$1 - h = h k - 1.$$ Solving, $h = 2 / (k + 1)$."),
        ("a.md", "Let $a$ be real. Some of you wrote $$(2a)^2 = 2a^2.$$ The correct rule is $(2a)^2 = 4a^2$."),
        ("a.md", "Let $c, m$ be real. The second term vanishes exactly when $c + m = m - c$."),
        ("a.md", "Let $a > 0$. One of these is right. Tick it.\n\n- $(2a)^2 = 2a^2$\n- $(2a)^2 = 4a^2$"),
        ("a.md", "Let $a > 0$. Line 4 reads $$(2a)^2 = 2a^2.$$ It should be replaced by $$(2a)^2 = 4a^2.$$"),
        ("a.tex", r"Let $t > 0$. \begin{align} t^3 &\le t \tag{when small} \\ t^3 &\ge t \tag{when large} \end{align}"),
        ("a.md", r"The polygon is fenced in by $$\begin{aligned} u + 3v &\le 7 \\ 2u + v &\le 5 \end{aligned}$$"),
    ],
)
def test_a_relation_that_the_text_does_not_put_forward_as_true_is_not_accused(verdicts, name, text):
    assert verdicts(text, name)[0] == "unproved"
