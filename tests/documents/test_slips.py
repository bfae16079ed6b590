"""A step that is proved speaks up when one small edit breaks it, also where words around it were not read."""

import pytest

STORY = "Farmers in the valley trade by an old custom."
VECTORS = r"Let $x, y, z \in \mathbb{R}^d$ and $0 < \eta < 1$."
SMOOTH = rf"{VECTORS} Let $f : \mathbb{{R}}^d \to \mathbb{{R}}$ be $L$-smooth, with $L > 0$."
MATRICES = r"Let $A, B \in \mathbb{R}^{n \times n}$ be invertible."
ACCUSED = {"suspect", "refuted"}


@pytest.mark.parametrize(
    ("setting", "step", "right", "wrong"),
    [
        (VECTORS, r"2 \langle x - y, y - z \rangle = \|x - z\|^2 - \|x - y\|^2 @ \|y - z\|^2", "-", "+"),
        (VECTORS, r"\|x - \eta y\|^2 = \|x\|^2 - 2 \eta \langle x, y \rangle + @ \|y\|^2", r"\eta^2", r"\eta"),
        (VECTORS, r"\|x + y\|^2 \le @ \|x\|^2 + 2 \|y\|^2", "2", ""),
        (SMOOTH, r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{@} \|y - x\|^2", "2", "4"),
        (MATRICES, r"(A B)^\top + A = @ + A", r"B^\top A^\top", r"A^\top B^\top"),
        (MATRICES, r"(A + B)^\top B = A^\top B + @ B", r"B^\top", "B"),
        ("", r"\sum_{s=1}^t (a_s - a_{s+1}) = a_1 - a_{@}", "t+1", "t"),
        ("", r"c (\Psi(u \mid v) + 2) - c = c \Psi(u \mid v) @ c", "+", "-"),
        ("", r"\lambda g(u) + (1 - \lambda) g(u) + u = @ g(u) + u", "", r"\lambda"),
        ("", r"\frac{1 - p}{q} - \frac{1 - p}{2q} + \frac{p}{r} = \frac{@}{2q} + \frac{p}{r}", "1 - p", "p"),
        ("", r"\frac{a}{2} x^2 + c x = \frac{1}{2} (x @ c/a) a (x @ c/a) - \frac{c^2}{2a}", "+", "-"),
        (r"Let $|r_t| \le R$ for all $t$, and $u > 0$.", r"R (1 + 2u) \le R e^{@u}", "2", ""),
        (r"Let $0 < g < 1$. Define $V(u) = r + g u$.", "V(a) - V(b) = @ (a - b)", "g", ""),
        ("", r"\sin(u) (\sin(u) + v) = v \sin(u) + (\sin(u))@", "^2", ""),
        (r"Let $n$ be a positive integer.", r"n^{3/4} = O(n^{@})", "4/5", "1/2"),
        ("", r"1 + 4^1 u + 7^1 v = 1 + @", "4 u + 7 v", "7 u + 4 v"),
        (r"Let $a, b > 0$. Define $r = b / a$.", r"\frac{3 a}{a + b} + a = \frac{3}{@} + a", "1 + r", "r"),
        ("Let $0 < q < 1$.", r"(1 - q) \sum_{k=@}^{n} q^k = 1 - q^{n+1}", "0", "1"),
    ],
)
def test_one_edit_away_from_a_proof_is_accused(verdicts, setting, step, right, wrong):
    text = f"{setting} {STORY} Then $${step}.$$"
    assert verdicts(text.replace("@", right)) in (["proved"], ["conditional"])
    assert verdicts(text.replace("@", wrong)) == ["suspect"]


def test_a_letter_that_stands_nowhere_else_may_be_a_misprint(verdicts):
    step = r"Then $$(a + b)^2 - b^2 = a^2 + 2 z b = a (a + 2 b).$$"
    assert verdicts(f"Let $a, b > 0$. {STORY} {step}") == ["suspect", "suspect"]


def test_a_link_that_points_against_its_chain_is_accused(verdicts):
    chain = r"Then $$\Psi(u \mid v) \le \Psi(v \mid u) + c @ \Psi(w \mid u) + c \le \Psi(w \mid w).$$"
    assert verdicts(f"{STORY} {chain}".replace("@", r"\ge")) == ["unproved", "suspect", "unproved"]
    assert ACCUSED.isdisjoint(verdicts(f"{STORY} {chain}".replace("@", r"\le")))


def test_of_two_links_that_point_apart_either_may_be_turned(verdicts):
    chain = r"Then $$\Psi(u \mid v) \le \Psi(v \mid u) + c \ge @.$$"
    assert verdicts(f"{STORY} {chain}".replace("@", r"\Psi(w \mid u)")) == ["suspect", "suspect"]
    assert verdicts(f"{STORY} {chain}".replace("@", r"\Psi(v \mid u) + c + w^2")) == ["unproved", "suspect"]


@pytest.mark.parametrize(
    ("step", "right", "wrong"),
    [
        (r"\Psi(u \mid v) - c = \Phi(v \mid w) @ c", "-", "+"),
        (r"\Psi(u \mid v) - c = \Phi(v \mid w) - @ c", "", "2"),
        (r"\Psi(u \mid v) + c \le \Phi(v \mid w) @ c", "+", "-"),
        (r"e^{a + 2 b} \Psi(u \mid v) \le e^{a @ 2 b}", "+", "-"),
        (r"\gamma^k \|u - v\| = \gamma^{@} \Phi(v \mid w)", "k", "k + 1"),
    ],
)
def test_a_part_that_is_carried_over_wrongly_is_accused_though_the_rest_is_not_understood(report, step, right, wrong):
    text = f"{STORY} Then $${step}.$$"
    assert [step.verdict for step in report(text.replace("@", right)).steps] == ["unproved"]
    (accused,) = report(text.replace("@", wrong)).steps
    assert accused.verdict == "suspect"
    assert "carries over" in accused.reason


@pytest.mark.parametrize(
    "step",
    [
        r"\Psi(u \mid v) - c \le \Phi(v \mid w) + c",
        r"\Psi(u \mid v) + 2 c \le \Phi(v \mid w) + c",
        r"\Psi(u + c \mid v) + c = \Psi(u \mid v) + 2 c",
        r"\Psi(u_{k+1} \mid v) + c = \Psi(u_k \mid v) - c",
        r"\gamma \Psi(u_{k+1} \mid v) = \gamma^2 \Psi(u_k \mid v)",
        r"\gamma \Psi(u \mid v) \le \gamma^2 \Phi(v \mid w)",
        r"\Psi(-u \mid v) + c = \Phi(u \mid v) - c",
        r"\Psi(u \mid v) (1 + a) + b = \Phi(u \mid v) (1 - a) - b",
    ],
)
def test_a_change_that_the_rest_of_the_link_may_make_up_for_is_not_accused(verdicts, step):
    assert verdicts(f"{STORY} Then $${step}.$$") == ["unproved"]


def test_a_definition_may_make_up_for_a_changed_sign(verdicts):
    text = rf"Define $z = \Psi(u \mid c)$. {STORY} Then $$z + c = \Phi(u \mid v) - c.$$"
    assert verdicts(text) == ["unproved"]


def test_an_edit_is_found_where_other_lines_leave_only_a_special_case(verdicts):
    text = (
        r"Let $Z$ be a random variable. Suppose $P(Z = m - 3) = q$, $P(Z = m + 3) = q$ and $P(Z = m) = 1 - 2q$. "
        rf"{STORY} Then $$(m - 3)^2 q + m^2 (1 - 2q) + (m + 3)^2 q = m^2 + @ q.$$"
    )
    assert verdicts(text.replace("@", "18")) in (["proved"], ["conditional"])
    assert verdicts(text.replace("@", "9")) == ["suspect"]


def test_an_edit_may_rest_on_the_setting_of_an_earlier_theorem(verdicts):
    text = (
        f"# One\n\n{SMOOTH}\n\n# Two\n\n{STORY} "
        r"Then $$f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{@} \|y - x\|^2.$$"
    )
    assert verdicts(text.replace("@", "2")) == ["conditional"]
    assert verdicts(text.replace("@", "4")) == ["suspect"]


def test_a_term_that_a_substitution_should_have_changed_is_accused(verdicts):
    text = (
        rf"Let $a > 0$. Define $y = x - g / a$. {STORY} Then $$g y + \frac{{g^2}}{{2a}} = g x @ \frac{{g^2}}{{2a}}.$$"
    )
    assert verdicts(text.replace("@", "-")) in (["proved"], ["conditional"])
    assert verdicts(text.replace("@", "+")) == ["suspect"]


def test_a_doubtful_bound_gives_way_to_a_later_hypothesis_that_was_not_read(verdicts):
    text = (
        r"A scale is called $c$-fair if $|a - b| \le c$."
        "\n\n"
        r"**Lemma.** Assume that the scale for $a$ is $c/2$-fair. Then $$a \le b + \frac{c}{2}.$$"
    )
    assert ACCUSED.isdisjoint(verdicts(text))


def test_a_bound_that_is_restated_with_a_slip_is_accused(verdicts):
    text = (
        r"Let $X$ be a random variable and $s, t > 0$. Assume $P(X \ge t) \le e^{-\lambda t + \lambda^2 s / 2}$. "
        r"Let $\lambda = t / s$. Farmers call $t^2 > 0$ a custom. Then $$P(X \ge t) \le e^{-t^2 / (@ s)}.$$"
    )
    assert verdicts(text.replace("@", "2"))[-1] in ("proved", "conditional")
    assert verdicts(text.replace("@", ""))[-1] == "suspect"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $y \in \mathbb{R}^d$ mark the winning ticket with a one. Then $$\|y\|_1 = \|y\|_2^2.$$",
        r"Let $A$ and $B$ be random variables. They mirror each other. Then $$\operatorname{Var}(A + B) = 0.$$",
        r"At the fair let $\pi$ denote the chance of rain. The odds are fair, and $$0 \le \pi (1 - \pi) \le 1/4.$$",
        r"On this farm $\Gamma(n)$ counts the fence posts of $n$ fields. Thus $\Gamma(4) = 12$.",
        rf"{VECTORS} Let $f : \mathbb{{R}}^d \to \mathbb{{R}}$ be differentiable. The ball comes to rest at $z$. "
        r"Then $$f(z) + \langle \nabla f(z), x - z \rangle + \|x - z\|^2 = f(z) + \|x - z\|^2.$$",
        rf"{VECTORS} Let $T : \mathbb{{R}}^d \to \mathbb{{R}}^d$. The ball comes to rest at $z$. "
        r"Then $$\|z - T x\|_\infty = \|T z - T x\|_\infty.$$",
        rf"Let $Y$ be a random variable and $K \ge 1$ an integer. {STORY} "
        r"Then $$a + b \sum_{k=1}^K P(Y = k) = a + b.$$",
        rf"{STORY} Then $$g(a) \ge g(b) = g(c) = g(d).$$ "
        r"The custom asks for $$g(a) \ge g(c) + g(d)$$ $$g(a) \ge 2 g(b)$$",
        rf"Let $n$ be a positive integer. {STORY} Then $$\sqrt{{n \log n}} = O(\sqrt{{n}}).$$",
        rf"Let $A$ and $B$ be random variables. {STORY} Then $$E[A^2] = E[B^2] = s^2.$$",
        r"Let $S$ shift a signal and let $M$ weigh it by its position. Then $$S M - M S = 1.$$",
        r"Let $w$ and $\hat w$ be the true and the guessed shares of the crop. Assume $u(s) \ge 0$ for all $s$, "
        r"and $|\sum_s \hat w(s) - w(1)| \le c$. Then $$c + \sum_s \hat w(s) (u(s) + 1) = c + \sum_s \hat w(s) u(s) "
        r"+ \sum_s \hat w(s) \ge c + \sum_s \hat w(s) = \sum_s \hat w(s) + c.$$",
        rf"Let $A$ and $B$ be random variables. {STORY} Then $$2 E[A^2] + E[A (A - B)] = E[2 A^2] + 0.$$",
        rf"Let $a, b$ be real. {STORY} Then $$g(a) = h(b) \le g(a) + a h(a) \le g(a).$$",
        rf"Let $h > 0$. {STORY} Then $$h + h^2 = O(h).$$",
        rf"Let $a, b$ be real. {STORY} Then $$h(a) + b \le h(b) + a.$$ Likewise $$h(a) + b \ge h(b) + a.$$",
    ],
)
def test_a_property_that_only_words_give_is_no_slip(verdicts, text):
    assert ACCUSED.isdisjoint(verdicts(text))


@pytest.mark.parametrize(
    "text",
    [
        "Let $u,v$ be real. Suppose $v=1$. Then $2v=2$.\n\nIn the experiments we changed the shortcuts, "
        "so $u+v=2v=20$.",
        rf"{STORY} Then $$(a^2 + 8p) - m^2 + p = a^2 + 9p - a^2.$$",
        rf"{STORY} Then $$\|x_s - u\|^2 - \|y_s - u\|^2 \le \|x_s - u\|^2 - \|x_{{s+1}} - u\|^2.$$",
        rf"{VECTORS} {STORY} Then $$\|x\|^2 + 2 \langle x, y \rangle + \|y\|^2 \le \|x\|^2 + \|y\|^2.$$",
        "Let $a, b > 0$. Then $(a + b)^2 = a^2 + 2ab + b^2$. Also $(a - b)^2 = a^2 - 2ab + b^2$. "
        "Farmers keep $b = a$ by custom, and $$a^2 + b^2 = 2 a b.$$",
        r"Recall that we used $f(x) = x^2 + 1$ in the valley. We distort it via $$f(x) = 3 x^2 + 1.$$",
        rf"Let $X$ be a random variable and $s, t > 0$. {STORY} Then $$P(X \ge t) \le e^{{-t^2 / s^2}}.$$",
    ],
)
def test_what_an_unread_hypothesis_would_explain_is_not_accused(verdicts, text):
    assert ACCUSED.isdisjoint(verdicts(text))


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X_1, \ldots, X_n$ be independent random variables. Then $E[X_1 X_2] = E[X_1] E[X_2]$.",
        r"Let $w_1, \ldots, w_n > 0$. Then $w_2 > 0$.",
        "Let $n$ be an even integer. Then $(-1)^n = 1$.",
    ],
)
def test_no_point_cuts_a_list_short_or_breaks_a_given_on_the_symbols_of_the_step(verdicts, text):
    assert ACCUSED.isdisjoint(verdicts(text))


def test_an_entry_of_a_list_is_refuted_where_the_list_is_long_enough(verdicts):
    assert verdicts(r"Let $w_1, \ldots, w_n > 0$. Then $w_2 > w_1$.") == ["refuted"]
