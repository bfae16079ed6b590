"""What stands together on a side of an arrow, what is written after a step, and what an excerpt leaves out."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x$ be real. Then $$x^2 \le 1 \iff -1 \le x \le 1.$$",
        r"Let $a,b$ be real. $$a^2+b^2 = 0 \iff a = 0, b = 0$$",
        r"Let $a,b$ be real. $$a = 0, b = 0 \iff a^2+b^2 = 0$$",
        r"Let $a,b$ be real. $$a > 0, b > 0 \implies ab > 0$$",
        r"Let $x$ be real. $$|x-2| < 1 \iff -1 < x-2 < 1 \iff 1 < x < 3$$",
        r"Let $t_0 = 0$. Let $t_{n+1} \le 2 t_n + 1$. Then $t_1 \le 1$.",
        r"Let $a, b$ be real. Take $a = b = 1$. Then $a + b = 2$.",
    ],
)
def test_a_true_text_is_proved(verdicts, text):
    assert set(verdicts(text)) - {"assumed"} == {"proved"}


@pytest.mark.parametrize(
    "text",
    [
        r"Let $z$ be real. $$\begin{aligned} & z(z-1) \le 0 \\ \Longleftarrow\ & 0 \le z \le 1 \end{aligned}$$",
        r"Let $z$ be real. $$\begin{aligned} & z(z-1) \le 0 \\ \iff & 0 \le z \le 1 \end{aligned}$$",
        r"Let $z$ be real. $$z(z-1) \le 0 \iff 0 \le z \text{ and } z \le 1$$",
        r"Let $z$ be real. $$z(z-1) = 0 \iff z = 0 \text{ or } z = 1$$",
        r"Let $a,b$ be real. $$a^2+b^2 = 0 \iff a = b = 0$$",
        r"Let $X, W$ be random variables. Write $m(Z) = E[Z^2]$. Then $$m(X+W) = m(X) + m(W) + 2E[XW].$$",
        r"Let $X, W$ be random variables. Write $m_2(Z) = E[Z^2]$. Then $$m_2(X+W) = m_2(X) + m_2(W) + 2E[XW].$$",
        r"Let $k \ge 1$ be an integer and $j \ge 0$ an integer. We add up over $j = 0, \dots, k-1$.",
        r"Let $v \in \mathbb{R}^n$ and $j = \arg\max_i v_i$. Then $\max_i v_i = v[j]$.",
        r"Let $r, e_0$ be real and $a_k$ be a sequence. Then $$\begin{aligned} a_{k+1} &\le r a_k + e_0 &&"
        r" \text{(by the recursion)} \\ &= e_0 + r a_k \end{aligned}$$",
        r"Let $a, b$ be real. Then $$\begin{aligned} (a+b)^2 &= a^2 + b^2 && \text{(by assumption)} \\ &="
        r" b^2+a^2 \end{aligned}$$",
        r"Let $a, b$ be real. Then $$\begin{aligned} |a| + b &= a + b && \text{(as $a$ is positive)} \\ &="
        r" b+a \end{aligned}$$",
        r"Let $a, b$ be real. Then $$\begin{aligned} |a| + b &= a + b && (a > 0) \\ &= b+a \end{aligned}$$",
        r"Let $a, b$ be real. Then $$\begin{aligned} |a| + b &= a + b && \text{since } a > 0 \\ &= b+a"
        r" \end{aligned}$$",
        r"Let $X, Y$ be random variables. Then $$\begin{aligned} E[XY] + 1 &= E[X]E[Y] + 1 &&"
        r" \text{(independence)} \\ &= 1+E[X]E[Y] \end{aligned}$$",
        r"Let $a, b$ be real. Then $$\begin{aligned} (a+b)^2 &= a^2 + b^2 && \text{(by Lemma 3)} \\ &="
        r" b^2+a^2 \end{aligned}$$",
        r"Let $a,b$ be real. Then $a^2+b^2 = 0$ if and only if $a = 0$ and $b = 0$.",
        r"Let $a,b$ be real. Then $a = 0$ and $b = 0$ if and only if $a^2+b^2 = 0$.",
        r"Let $a,b$ be real. Then $a > 0$ and $b > 0$ implies $ab > 0$.",
        r"Let $a,b$ be real. $$a^2 = 0 \iff a = 0, \quad b^2 = 0 \iff b = 0$$",
        r"Let $a,b$ be real. $$a^2 + b^2 = 0 \iff a = 0 \text{ and } b = 0 \iff |a| + |b| = 0$$",
        r"Let $a,b$ be real. $$\begin{aligned} a^2 + b^2 = 0 &\iff a = 0 \text{ and } b = 0 \\ &\iff |a| +"
        r" |b| = 0\end{aligned}$$",
        r"Let $x$ be real. Then $|x| < 1$ if and only if $-1 < x < 1$.",
        r"Let $x$ be real. $$|x| > 1 \iff x > 1 \text{ or } x < -1$$",
        r"Let $x$ be real. Then $|x| > 1$ if and only if $x > 1$ or $x < -1$.",
        r"Let $x$ be real. Then $x^2 = 1$ implies $x = 1$ or $x = -1$.",
        r"Let $x$ be real. Then $x^2 = 1 \implies x = \pm 1$.",
        r"Let $x,y$ be real. $$\begin{cases} x+y = 2 \\ x-y = 0 \end{cases} \iff x = y = 1$$",
        r"Let $x,y$ be real. $$x+y=2,\ x-y=0 \implies x = 1,\ y = 1$$",
        r"Let $x,y$ be real. $$x+y=2 \land x-y=0 \iff x = 1 \land y = 1$$",
        r"Let $0 < a < 1$ and $0<b<1$. Check: with $a = b = 1/2$ we get $ab = 1/4$.",
        r"Let $a, b$ be real. If $a = b = 1$ then $a + b = 2$.",
        r"Let $x$ be real. Then $x^2 > 1$ unless $|x| \le 1$.",
        r"Let $x$ be real. Then $x > 1$ only if $x^2 > 1$.",
        r"Let $x$ be real. Then $x^2 > 1$ whenever $x > 1$ or $x < -1$.",
        r"Let $x$ be real. Then either $x > 0$ or $x \le 0$.",
        r"Let $x$ be real. Then $x^2 = 4$ has the solutions $x = 2$ and $x = -2$.",
        r"Let $x$ be real. $$x^2 = 4 \iff x = 2, -2$$",
        r"Let $x$ be real. $$x^2 = 4 \iff x = 2, x = -2$$",
        r"Let $x$ be real. $$x^2 = 4 \implies x = 2, \; x = -2$$",
        r"Let $x$ be real. $$x^2 = 4 \implies x_1 = 2, \; x_2 = -2$$",
        r"Let $x$ be real. $$x^2 - 1 > 0 \iff x \in (-\infty,-1) \cup (1,\infty)$$",
        r"Let $x$ be real. $$x^2 \le 1 \iff x \in [-1, 1]$$",
        r"Let $x, a$ be real. $$ax = a \iff x = 1 \quad (a \ne 0)$$",
        r"Let $x, a$ be real. $$ax = a \implies x = 1 \quad (a \ne 0)$$",
        r"Let $x, a$ be real. $$ax = a \implies x = 1, \quad a \ne 0$$",
        r"Let $x$ be real. $$\sqrt{x^2} = x, \quad x \ge 0$$",
        r"Let $x$ be real. $$\sqrt{x^2} = x \qquad (x \ge 0)$$",
        r"Let $x$ be real. $$\sqrt{x^2} = x \qquad (0 \le x \le 1)$$",
        r"Let $x, y$ be real. $$|x-y| = x - y \qquad (x \ge y)$$",
        r"Let $x, y$ be real. $$|xy| = xy, \qquad x, y > 0.$$",
        r"Let $x$ be real. $$x^2 \le x, \qquad x \in [0,1].$$",
        r"Let $x$ be real. Then $x^2 \le x$ ($0 \le x \le 1$).",
        r"Let $x$ be real. Then $x^2 \le x$, $0 \le x \le 1$.",
        r"Let $x$ be real. Then $x^2 \le x$ on $[0,1]$.",
        r"Let $x$ be real. $$x > 1 \not\Rightarrow x > 2$$",
        r"Let $x$ be real. $$\neg (x^2 < 0)$$",
        r"Let $x$ be real. $$(x > 1 \implies x^2 > 1) \text{ and } (x < -1 \implies x^2 > 1)$$",
        r"Let $x$ be real. $$x > 1 \implies x^2 > 1, \qquad x < -1 \implies x^2 > 1$$",
        r"Let $x$ be real. $$\begin{aligned} x > 1 &\implies x^2 > 1 \\ x < -1 &\implies x^3 < -1 \end{aligned}$$",
        r"Induction on $n$. Step: assume $t_n \le 2^n - 1$. Then $$t_{n+1} \le 2t_n + 1 \le 2^{n+1} - 1.$$",
        r"$$E[(X+W)^2] = E[X^2] + 2E[XW] + E[W^2] = E[X^2] + E[W^2]$$",
        r"Case 1: $x \ge 1$. Then $1 - 1/x \ge 0$. // Case 2: $x < 1$. Then $1 - 1/x < 0$.",
        r"Let $v \in \mathbb{R}^n$ and $j = \arg\max_i v_i$. Then $$\max_i v_i - 1 = v[j] - 1 \le v[j].$$",
    ],
)
def test_a_true_text_is_not_accused(verdicts, text):
    assert {"refuted", "vacuous"}.isdisjoint(verdicts(text.replace(" // ", "\n\n")))


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x$ be real. $$x^2 \le 1 \iff -1 \le x \le 2$$",
        r"Let $x$ be real. $$x^2 \le 1 \iff -2 \le x \le 1$$",
        r"Let $a,b$ be real. $$ab = 0 \iff a = 0, b = 0$$",
        r"Let $x > 0$. Then $$x^2 \ge x,$$ since $x > 0$.",
        r"Let $x$ be real. $$x^2 \le x, \qquad x \in [0,2].$$",
        r"Let $a > 0$ and $b$ be real. $$\begin{aligned} |a| + b &= b - a && \text{(as $a$ is positive)} \\"
        r" &= -a + b \end{aligned}$$",
    ],
)
def test_a_slip_is_still_flagged(verdicts, text):
    assert {"refuted", "suspect"} & set(verdicts(text))


@pytest.mark.parametrize(
    "text",
    [
        r"Let $a,b$ be real. $$a > 0, b > 0 \implies ab > 0$$ // Then $$|a| = a.$$",
        r"Let $a,b$ be real. $$a^2+b^2 = 0 \implies a = 0, b = 0$$ // Then $$b + 1 = 1.$$",
        r"Let $x$ be real. $$x > 1 \implies x^2 > 1, \qquad x < 5 \implies x^2 > 1$$",
        r"Let $x$ be real. $$\begin{aligned} x > 1 &\implies x^2 > 1 \\ x < 5 &\implies x^3 > 1 \end{aligned}$$",
    ],
)
def test_a_supposition_does_not_outlive_its_arrow(verdicts, text):
    assert verdicts(text.replace(" // ", "\n\n"))[-1] != "proved"


def test_a_link_after_iff_shows_what_was_proved_of_it(report):
    _, first, second = report(r"Let $x$ be real. $$x^2 \le 1 \iff -1 \le x \le 0$$").steps
    assert (first.verdict, second.verdict) == ("proved", "refuted")
    assert first.reading.count(r"\le 0") == 1
    assert first.reading.endswith(r"(x^2 \le 1 \implies -1 \le x)")
