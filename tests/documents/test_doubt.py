"""The rule itself: words that are not understood never make a step proved or refuted, nor does another section."""

import random
import re

import pytest

TEXTS = [
    r"Let $x > 0$ and let $y$ be a negative number. Then $|x| = x$. Hence $|xy| = -xy$. Also $|y| = y$.",
    r"Suppose that $0 < g < 1$ and that $n$ is a positive integer. We have $g^2 \le g$ and $n^2 \ge 2n$.",
    r"Let $X$ and $Y$ be independent random variables with mean $0$. So $E[XY] = 0$, and $E[X^2] = 0$.",
    r"Let $a$ be real. If $a \ge 1$, then $a^2 \ge a$. Therefore $a^3 \ge a$.",
    r"Define $s = a + b$, where $a$ and $b$ are positive. Expanding, $$s^2 = a^2 + 2ab + b^2 \le a^2 + b^2.$$",
    "**Theorem.** Let $x > 1$. Then $x^2 > x$.\n\n**Proof.** Since $x > 1$, we get $x (x - 1) > 0$. ∎\n\n"
    "Let $x$ be real. Then $x^2 > x$.",
    "Let $x$ be real.\n\nCase 1: $x \\ge 0$. Then $|x| = x$.\n\nCase 2: $x < 0$. Then $|x| = -x$.\n\n"
    "In both cases $|x| = x$.",
    r"Assume that $a_k \ge 0$ for all $k$, and fix $t \in [0, 1]$. Then $t a_1 \le a_1$ and $t a_1 \le a_2$.",
]
NONSENSE = ["blorpy", "quenchly", "frobnicates", "zorgs"]
SENTENCES = ["The frobs quench the zorgs.", "Blorp it twice.", "Let the frobs be zorgy.", "Zorgs are never blorped:"]
DECIDED = ("proved", "refuted")
SAMPLES = 12


@pytest.fixture
def decided(report):
    def steps(text):
        return {(step.source, step.verdict) for step in report(text).steps if step.verdict in DECIDED}

    return steps


def outside_formulas(text, pattern):
    return [found.end() for found in re.finditer(rf"\$\$.*?\$\$|\$.*?\$|({pattern})", text, re.DOTALL) if found[1]]


@pytest.mark.parametrize("text", TEXTS)
def test_a_nonsense_word_decides_nothing(decided, text):
    chance, before = random.Random(text), decided(text)
    assert before
    places = outside_formulas(text, " ")
    for at in chance.sample(places, min(SAMPLES, len(places))):
        changed = f"{text[:at]}{chance.choice(NONSENSE)} {text[at:]}"
        assert decided(changed) <= before, changed


@pytest.mark.parametrize("text", TEXTS)
def test_a_nonsense_sentence_decides_nothing(decided, text):
    chance, before = random.Random(text), decided(text)
    for at in [0, *outside_formulas(text, r"\.\s+"), len(text)]:
        changed = f"{text[:at]} {chance.choice(SENTENCES)} {text[at:]}".strip()
        assert decided(changed) <= before, changed


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize(
    "other",
    [r"Let $u \in \mathbb{R}^d$ be a zorgy vector. Then $\|u\|_2 \ge 0$.", r"Suppose $w < 0$. Frobs give $w^3 = 1$."],
)
def test_an_unrelated_section_changes_no_verdict(report, text, other):
    def verdicts(whole):
        return [(step.source, step.verdict) for step in report(whole).steps if step.source not in other]

    own = f"# Part 1\n\n{text}\n"
    assert verdicts(f"# Part 2\n\n{other}\n\n{own}") == verdicts(own) == verdicts(f"{own}\n# Part 2\n\n{other}\n")
