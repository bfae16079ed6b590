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
