"""Model-written texts that set out cases, solutions and conditions in the usual ways."""

import pytest

TRUE_TEXTS = [
    r"Let $x$ be real. $$\begin{aligned} 2x + 3 &= 7 \\ 2x &= 4 \\ x &= 2 \end{aligned}$$",
    r"Let $x$ be real. $$\begin{aligned} 2x + 3 &< 7 \\ 2x &< 4 \\ x &< 2 \end{aligned}$$",
    r"Let $x, y$ be real. $$\begin{aligned} x + y &= 3 \\ x - y &= 1 \end{aligned}$$ Adding, $2x = 4$.",
    r"Let $x$ be real. $$|x| = \begin{cases} x, & x \ge 0 \\ -x, & x < 0 \end{cases}$$",
    r"Let $x$ be real. $$\begin{cases} |x| = x, & x \ge 0 \\ |x| = -x, & x < 0 \end{cases}$$",
    r"Let $x$ be real. $$\begin{aligned} |x| &= x, && x \ge 0, \\ |x| &= -x, && x < 0. \end{aligned}$$",
    r"Let $x$ be real. $$\begin{aligned} |x| &= x && \text{if } x \ge 0, \\ &= -x && \text{if } x < 0."
    r" \end{aligned}$$",
    r"Let $x$ be real. $$\begin{aligned} |x| &= x && \text{if } x \ge 0, \\ &= -x && \text{otherwise}."
    r" \end{aligned}$$",
    r"Let $x$ be real. Then $|x| = x$ for $x \ge 0$ and $|x| = -x$ for $x < 0$.",
    r"Let $x$ be real. Then $|x| = x$ if $x \ge 0$, and $|x| = -x$ otherwise.",
    r"Let $x$ be real. Then $|x| = x$ or $|x| = -x$ according as $x \ge 0$ or $x<0$.",
    r"Let $x$ be real. Then $(x-1)^2 \ge 0$, with equality if and only if $x = 1$.",
    r"Let $x$ be real. Then $(x-1)^2 \ge 0$, and $(x-1)^2 = 0$ only for $x = 1$.",
    r"Let $x$ be real. Then $(x-1)^2 \ge 0$; equality holds at $x = 1$.",
    r"Let $x$ be real. Then $x^2 - 2x \ge -1$, and the minimum is attained at $x = 1$.",
    r"Let $x$ be real. If $x = 0$ then $x^2 = 0$. Conversely, if $x^2 = 0$ then $x = 0$.",
    r"Let $x$ be real. ($\Rightarrow$) Suppose $x > 1$. Then $x^3 > 1$. ($\Leftarrow$) Suppose $x^3 > 1$."
    r" Then $x > 1$.",
    r"Let $x$ be real. There is a $y$ with $y > x$.",
    r"Let $x > 0$. Then there exists $n \in \mathbb{N}$ such that $n x > 1$.",
    r"Let $x > 0$. $$\exists y: y^2 = x$$",
    r"Let $x > 0$. Choose $y$ so that $y^2 = x$. Then $y^4 = x^2$.",
    r"Let $a, b$ be real. We need $a + b > 0$.",
    r"Let $a, b$ be real. The condition is $$a + b > 0.$$",
    r"Let $a, b$ be real. Check whether $$a^2 > b^2.$$",
    r"Let $a, b > 0$. $$\frac{a}{b} > 1 \iff a > b \iff a - b > 0.$$",
    r"Let $a, b$ be real. $$a < b \implies a < \frac{a+b}{2} < b$$",
    r"Let $a, b, c$ be real. $$a < b < c \implies a < c$$",
    r"Let $a, b, c$ be real. $$a < b, \ b < c \implies a < c$$",
    r"Let $a, b, c$ be real. $$a < b \text{ and } c > 0 \implies ac < bc$$",
    r"Let $a, b, c$ be real. $$(a < b) \land (c > 0) \Rightarrow ac < bc$$",
    r"Let $a, b, c$ be real. $$ac < bc \impliedby a < b,\ c > 0$$",
    r"Let $a, b$ be real. $$ab = 0 \implies a = 0 \text{ or } b = 0$$",
    r"Let $a, b$ be real. $$a = 0 \text{ or } b = 0 \implies ab = 0$$",
    r"Let $a, b$ be real. $$ab > 0 \iff (a>0, b>0) \text{ or } (a<0, b<0)$$",
    r"Let $a, b$ be real. $$ab > 0 \iff a,b>0 \text{ or } a,b<0$$",
    r"Let $a, b$ be real. $$ab \ne 0 \iff a, b \ne 0$$",
    r"Let $a, b$ be real. $$\max(a,b) \le 1 \iff a, b \le 1$$",
    r"Let $x$ be real. $$x^2 - 5x + 6 = 0 \iff x \in \{2, 3\}$$",
    r"Let $x$ be real. $$x^2 - 2 = 0 \iff x = \pm\sqrt{2}$$",
    r"Let $x$ be real. $$x^2 - 5x + 6 = 0 \implies x = 2 \text{ or } 3$$",
    r"Let $x$ be real. $$x^2 - 5x + 6 = 0 \implies x = 2, 3$$",
    r"Let $x$ be real. Suppose $x^2 = 4$. Then $x = 2$ or $-2$.",
    r"Let $x$ be real. Suppose $x^2 = 4$. Then $x = 2$ or $x = -2$.",
    r"Let $x$ be real. Suppose $x^2 = 4$. Then either $$x = 2$$ or $$x = -2.$$",
    r"Let $x$ be real. Suppose $x^2 = 4$. Then $x = 2$ (or $x = -2$).",
    r"Let $x$ be real. Suppose $x^2 = 4$. The solutions are $x = 2$, $x = -2$.",
    r"Let $x$ be real. Suppose $x^2 = 4$. So $x = 2$. Or $x = -2$.",
    r"Let $x$ be real. $$\begin{aligned} x^2 = 4 &\iff x = 2 \\ &\text{ or } x = -2 \end{aligned}$$",
    r"Let $x$ be real. $$\begin{aligned} x^2 < 4 \iff & x < 2 \\ & \text{and } x > -2 \end{aligned}$$",
    r"Let $x$ be real. $$\begin{aligned} x^2 < 4 \iff -2 &< x \\ &< 2 \end{aligned}$$",
    r"Let $x$ be real. $$x^2 < 4 \iff \begin{cases} x < 2 \\ x > -2 \end{cases}$$",
    r"Let $x$ be real. $$\begin{cases} x < 2 \\ x > -2 \end{cases} \implies x^2 < 4$$",
    r"Let $x$ be real. $$\left.\begin{aligned} x < 2 \\ x > -2 \end{aligned}\right\} \implies x^2 < 4$$",
    r"Let $x$ be real. Then $x^2 < 4$ is equivalent to $-2 < x < 2$.",
    r"Let $x$ be real. Then $x^2 < 4$ means that $-2 < x < 2$.",
    r"Let $x$ be real. Then $x^2 < 4$ exactly when $-2 < x < 2$.",
    r"Let $x$ be real. Then $x^2 < 4$ provided $-2 < x < 2$.",
    r"Let $x$ be real. For $x^2 < 4$ it is necessary that $x < 2$.",
    r"Let $x$ be real. For $x^2 < 4$ it is enough that $|x| < 1$.",
    r"Let $x$ be real. Then $x > 2$ gives $x^2 > 4$, while $x < 0$ gives $x^3 < 0$.",
    r"Let $x$ be real. Then $x > 2$ forces $x^2 > 4$.",
    r"Let $x$ be real. Then $x > 2 \to x^2 > 4$.",
    r"Let $x$ be real. $$x > 2 \;\therefore\; x^2 > 4$$",
    r"Let $n \ge 1$ be an integer. Then $2^n > n^2$ for $n \ge 5$, but not for $n = 3$.",
    r"Let $n \ge 1$ be an integer. Then $$2^n \ge n^2, \qquad n = 4, 5, 6, \dots$$",
    r"Let $n \ge 1$ be an integer. Then $$n^2 = 2^n \qquad (n = 2, 4).$$",
    r"Let $n \ge 1$ be an integer. Then $$n^2 = n \qquad (n = 1).$$",
    r"Let $n \ge 1$ be an integer. Then $$(-1)^n = 1 \qquad (n \text{ even}).$$",
    r"Let $n \ge 1$ be an integer. Then $$(-1)^n = 1, \qquad n \text{ even}.$$",
    r"Let $x$ be real. $$\left. x^2 + 1 \right|_{x=2} = 5$$",
    r"Let $x$ be real. $$x = 2: \quad x^2 + 1 = 5$$",
    r"Let $x$ be real. At $x = 2$: $$x^2 + 1 = 5$$",
    r"Let $x$ be real. $$x^2 + 1 \overset{x=2}{=} 5$$",
    r"Let $x$ be real. $$|x| + 1 \overset{x>0}{=} x + 1 = 1 + x$$",
    r"Let $x$ be real. $$x^2 - 1 \overset{!}{=} 0$$",
    r"Let $x$ be real. $$(x+1)^2 = x^2 + 2x + 1 \stackrel{!}{=} x^2 + 3$$",
    r"Let $x$ be real. $$(x+1)^2 = x^2 + 2x + 1 \stackrel{\text{set}}{=} x^2 + 3$$",
]


@pytest.mark.parametrize("text", TRUE_TEXTS)
def test_a_true_text_is_not_accused(verdicts, text):
    assert {"refuted", "vacuous"}.isdisjoint(verdicts(text))


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x$ be real. Suppose $x^2 = 4$. Then $x = 2$.",
        r"Let $x$ be real. $$x^2 + x \ge 0$$",
        r"Let $x$ be real. $$(x+1)^2 \overset{(a)}{=} x^2 + 1 = 1 + x^2$$",
    ],
)
def test_a_plain_slip_is_refuted(verdicts, text):
    assert "refuted" in verdicts(text)
