"""A context file names a notion, and the document uses the name."""

import pytest

COERCIVE = r"We say that $f$ is $m$-coercive if $f(x) \ge \frac{m}{2} x^2$ for all $x$."
RATE = r"We say that $r$ is a safe rate if $0 < r \le 1$."


@pytest.mark.parametrize(
    ("context", "text"),
    [
        (COERCIVE, r"Let $g : \mathbb{R} \to \mathbb{R}$ be $4$-coercive. Then $g(3) \ge 18$."),
        (COERCIVE, r"Let $a, b > 0$, and let $g : \mathbb{R} \to \mathbb{R}$ be $a + b$-coercive. Then $g(2) \ge 2b$."),
        (RATE, r"Let $h$ be a safe rate and $k$ a safe rate. Then $hk \le h$."),
        (f"{RATE} Let $h$ be a safe rate.", r"Then $h^2 \le h$."),
    ],
)
def test_the_name_stands_for_its_definition(verdicts, context, text):
    assert verdicts(text, context=context) == ["proved"]


def test_a_slip_about_it_is_refuted(verdicts):
    assert verdicts(r"Let $h$ be a safe rate. Then $h^2 \ge h$.", context=RATE) == ["refuted"]


@pytest.mark.parametrize(("value", "verdict"), [("1/2", "proved"), ("2", "refuted")])
def test_a_claim_that_something_has_it_is_a_step(verdicts, value, verdict):
    assert verdict in verdicts(f"Let $h = {value}$. Then $h$ is a safe rate.", context=RATE)


def test_it_is_not_said_of_a_letter_that_its_definition_binds(verdicts):
    text = r"Let $x > 0$, and let $g : \mathbb{R} \to \mathbb{R}$ be $x$-coercive. Then $g(2) \ge 4$."
    assert verdicts(text, context=COERCIVE) == ["unproved"]
