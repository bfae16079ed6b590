"""Model-written texts that set out cases, solutions, conditions, labels and long rows in the usual ways."""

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
    r"Let $a, b > 0$. $$\frac{a}{b} + \frac{b}{a} \ge 2, \quad \text{with equality iff } a = b.$$",
    r"Let $a, b > 0$. $$a + b \ge 2\sqrt{ab} \quad (= \text{ iff } a = b)$$",
    r"Let $a, b$ be real. $$(a \pm b)^2 = a^2 \pm 2ab + b^2$$",
    r"Let $a, b$ be real. $$\begin{aligned} (a+b)^3 = a^3 &+ 3a^2 b \\ &+ 3ab^2 + b^3 \end{aligned}$$",
    r"Let $a, b$ be real. $$\begin{aligned} (a+b)^2 (a-b) &= (a^2+2ab+b^2) \\ &\quad \times (a-b) \end{aligned}$$",
    r"Let $a, b$ be real. $$\begin{aligned} (a+b)^2 (a-b) &= (a^2+2ab+b^2) \\ &\quad (a-b) \end{aligned}$$",
    r"Let $a, b$ be real. $$\begin{aligned} (a+b)^2 &= a^2 + 2ab + \\ &\quad + b^2 \end{aligned}$$",
    r"Let $a, b$ be real. $$\begin{aligned} (a-b)^2 &= a^2 + b^2 - \\ &\quad - 2ab \end{aligned}$$",
    r"Let $a, b$ be real. $$(a+b)^2 = a^2 + 2ab$$ $$+ b^2$$",
    r"Let $a, b$ be real. Then $(a+b)^2 = a^2$ $+ 2ab + b^2$.",
    r"Let $a, b$ be real. Then $(a+b)^2 = a^2 + b^2$ plus a cross term.",
    r"Let $a, b$ be real. Then $$(a+b)^2 = a^2 + b^2 + \text{cross terms}.$$",
    r"Let $a, b$ be real. Then $$(a+b)^3 = a^3 + 3a^2b + \cdots$$",
    r"Let $a, b$ be real. Then twice $a + b = 2a + 2b$.",
    r"Let $a, b$ be real. The square of $a + b = a^2 + 2ab + b^2$.",
    r"Let $x$ be real. The derivative of $x^2 = 2x$.",
    r"Let $a, b$ be real. $$(a+b)^2 = a^2 + 2ab + b^2 \quad (1)$$",
    r"Let $a, b$ be real. $$(a+b)^2 = a^2 + 2ab + b^2 \ (2.3)$$",
    r"Let $a, b$ be real. $$(a+b)^2 = a^2 + 2ab + b^2 (3)$$",
    r"Let $a, b$ be real. $$(a+b)^2 = a^2 + 2ab + b^2 \qquad [4]$$",
    r"Let $a, b$ be real. $$(a+b)^2 = a^2 + 2ab + b^2 \quad (*)$$",
    r"Let $a, b$ be real. $$(1) \quad (a+b)^2 = a^2 + 2ab + b^2$$",
    r"Let $a, b$ be real. $$(a) \quad (a+b)^2 = a^2 + 2ab + b^2$$",
    r"Let $a, b$ be real. $$2. \quad (a+b)^2 = a^2 + 2ab + b^2$$",
    r"Let $a, b$ be real. $$(a+b)^2 = a^2 + 2ab + b^2 \eqno(5)$$",
    r"Let $a, b$ be real. $$(a+b)^2 = a^2 + 2ab + b^2!$$",
    r"Let $a, b$ be real. $$(a+b)^2 = a^2 + 2ab + b^2.\footnote{1}$$",
    r"Let $a, b$ be real. $$\begin{aligned} a + 2 &= b \\ a &= b - 2 \end{aligned}$$",
    r"Let $a, b$ be real. $$\begin{aligned} (a+b)^2 &= a^2+2ab+b^2 & (a-b)^2 &= a^2-2ab+b^2 \\ &="
    r" b^2+2ab+a^2 & &= b^2-2ab+a^2 \end{aligned}$$",
    r"Let $a, b$ be real. $$\begin{aligned} (a+b)^2 &\ge 4ab \\ &\ge 4ab - 1 \end{aligned}$$",
    r"Let $a, b$ be real. $$\frac{a\cancel{b}}{\cancel{b}} = a$$",
    r"Let $a, b$ be real. $$a + \cancelto{0}{b - b} = a$$",
    r"Let $a, b$ be real. $$\underbrace{a + \dots + a}_{3} = 3a$$",
    r"Let $a, b$ be real. $$a\phantom{+b} = a + 0$$",
    r"Let $a, b$ be real. $${\color{red} a + b} \cdot 2 = a + 2b$$",
    r"Then $$1\frac{1}{2} + 1 = 2\frac{1}{2}.$$",
    r"Then $$1{,}000 + 1{,}000 = 2{,}000.$$",
    r"Then $$1,000 \cdot 2 = 2,000.$$",
    r"Then $$0,5 + 0,5 = 1.$$",
    r"Then $$1\,000 \cdot 2 = 2\,000.$$",
    r"Then $$0.\overline{3} = \frac13, \quad 0.333\ldots = \frac13.$$",
    r"Then $$50\% \cdot 4 = 2.$$",
    r"Then $$1.5e3 = 1500.$$",
    r"Then $$7 \div 2 = 3 \text{ remainder } 1.$$",
    r"Then $$7 = 1 \pmod 3, \quad 7 \bmod 3 = 1.$$",
    r"Then $$101_2 = 5.$$",
    r"Then $$\sin 30^\circ = \frac12, \quad \sin^{-1}(1) = \frac{\pi}{2}.$$",
    r"Then $$\frac{1}{0^+} = \infty, \quad e^{-\infty} = 0.$$",
    r"Then $$\sqrt[3]{-8} = -2, \quad (-8)^{1/3} = -2.$$",
    r"Let $x > 0$. $$x^2 + x = O(x^2), \quad e^x = 1 + x + o(x).$$",
    r"Let $x$ be real. $$\int x \, dx = \frac{x^2}{2} + C = \frac{x^2 + 1}{2} + C.$$",
    r"Let $x$ be real. $$\left[ x^2 \right]_0^1 = 1.$$",
    r"Let $x$ be real. $$(x^2)' = 2x, \quad (x^3)'' = 6x.$$",
    r"Let $x$ be real. Update $x = x + 1$.",
    r"Let $x$ be real. $$x \mapsto x^2 = x \cdot x$$",
    r"Let $x$ be real. $$x^2 + x \to 0 = 0 \cdot 1$$",
    r"Let $n \ge 1$ be an integer. $$\frac{n+1}{n} \to 1 = \frac{2}{2}$$",
    r"Let $n \ge 1$ be an integer. $$\frac{n+1}{n} = 1 + \frac1n = 1 \quad (n \to \infty)$$",
    r"Let $n \ge 1$ be an integer. $$\frac{n+1}{n} = 1 + \frac1n \overset{n\to\infty}{=} 1$$",
    r"Let $n \ge 1$ be an integer. As $n \to \infty$, $$\frac{n+1}{n} = 1 + \frac1n = 1.$$",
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


@pytest.mark.parametrize(
    "rows",
    [
        r"|a - b| &= \Big| a + b \\ &\qquad - 2 b \Big| \\ &\le |a| + |b|",
        r"|a - b| &= |b - a| \\ \left(\text{triangle inequality}\right) &\le |a| + |b|",
        r"|a - b| &= |b - a| \\ {\scriptsize \text{triangle inequality}} \quad &\le |a| + |b|",
    ],
)
def test_indentation_and_a_reason_in_the_left_margin_are_no_part_of_a_row(verdicts, rows):
    assert verdicts(rf"Let $a, b$ be real. Then \begin{{align}} {rows} \end{{align}}", "a.tex") == ["proved"] * 2


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x \in [0; 1]$. Then $x^2 \le x$.",
        r"Let $\varkappa > 1$. Then $\varkappa^2 > \varkappa$.",
        r"Let $y^{**} > 1$. Then $2 y^{**} > 2$.",
        r"Let $n \ge 1$ be an integer. Add up from $k = 1$ to $k = n$: $$\sum_{k=1}^n 2 = 2n.$$",
    ],
)
def test_less_usual_notation_is_read(verdicts, text):
    assert verdicts(text) == ["proved"]


@pytest.mark.parametrize("condition", [r"x \ge 0", r"x \in S", r"x \unknownsign 0"])
def test_a_condition_beside_the_last_row_may_be_meant_of_the_whole_chain(verdicts, condition):
    rows = rf"|x| &= x \\ &= \sqrt{{x^2}} \quad \text{{for }} {condition}"
    found = verdicts(rf"Let $x$ be real. Then $$\begin{{aligned}} {rows} \end{{aligned}}$$")
    assert found[0] in ("conditional", "unproved")
    assert {"suspect", "refuted"}.isdisjoint(found)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $y_n = (C + Dn) 3^n$. Using the start, $$y_0 = (C + D0) 3^0$$",
        r"For a Gaussian, $$u^T \Sigma^{-1} u = \|u\|_\Sigma^2$$",
        r"The sample is representative. So $$R(h) \le \hat{R}(h) + \frac{\epsilon}{2}$$",
    ],
)
def test_a_habit_of_writing_is_no_slip(verdicts, text):
    assert {"suspect", "refuted"}.isdisjoint(verdicts(text))


def test_the_capital_accents_of_amsmath_are_the_usual_ones(verdicts):
    assert verdicts(r"Then $\Bar{u} + \Hat{u} = \hat{u} + \bar{u}$.") == ["proved"]


def test_a_chain_goes_on_past_a_formula_between_its_rows(verdicts):
    rows = r"(t+1)^2 &= (t+1)(t+1) \\ \intertext{Recall that $2 = 1 + 1$, so} &= t^2 + 2t + 1"
    assert verdicts(rf"Let $t$ be real. \begin{{align*}} {rows} \end{{align*}}", "a.tex") == ["proved"] * 3


def test_a_row_after_a_row_of_words_with_a_relation_is_not_accused(verdicts):
    rows = r"(t+1)^2 &= (t+1)(t+1) \\ &\text{As seen before: } 1 + 1 = 2 \\ &= t^2 + 2t + 1"
    assert verdicts(rf"Let $t$ be real. \begin{{align*}} {rows} \end{{align*}}", "a.tex")[-1] == "unproved"


def test_a_row_continues_the_row_above_it_whatever_words_lead_to_its_display(report):
    rows = r"\begin{aligned} w &= t + t \\ &= 2t \end{aligned}"
    text = f"Let $t$ be real. Then $$3t = t + 2t,$$ which, with the estimates, becomes: $${rows}$$"
    assert report(text).steps[-1].source.startswith("t + t")
