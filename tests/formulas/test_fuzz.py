"""No string makes the reader crash or the printers fail. `PROOFCHECK_FUZZ` lengthens the run."""

import os
import random
from xml.etree import ElementTree

import pytest

from proofcheck.reading.claims import read_links
from proofcheck.reading.formula import Symbols, Unreadable
from proofcheck.reading.formula.syntax.vocabulary import MEANINGS
from proofcheck.terms.mathml import to_mathml
from proofcheck.terms.text import to_text

ROUNDS = int(os.environ.get("PROOFCHECK_FUZZ", "1000"))
SEEDS = r"""
\sum_ { i = 1 } ^ n x _ i ^ 2 \le \left( \max _ j | y _ j | \right) ^ 2
E [ X \mid Y , Z ] = \operatorname{Var} ( X ) + P ( X \ge a ) \mathbb{1} ( X = j )
x , y \in \mathbb{R} ^ n
A \in \mathbb{R} ^ { n \times n }
\| x - y \| _ 2 ^ 2 = x ^ \top A ^ { - 1 } y + \langle x , \nabla f ( x ) \rangle
a _ { k + 1 } \le \rho a _ k + \frac { 1 } { k } \text{ for all } k \ge 1
X _ 1 , \ldots , X _ n \text{ are i.i.d.}
Z _ k ( i , u ) \text{ is determined by } \mathcal{F} _ k
m \in \arg\max _ i v _ i
\frac { d } { d x } \int _ 0 ^ x f ( t ) \, d t = 1 + x + \cdots + x ^ n
f ( x ) = \begin{cases} 1 & x > 0 \\ 0 & \text{otherwise} \end{cases}
\forall i \in \{ 1 , \ldots , n \} : p _ i > 0 \lor q \in ( 0 , 1 ] \implies c \ne 0
\| Q _ k - Q ^ * \| _ \infty \ge \sum _ { j \in \mathcal{S} } \hat{p} _ { i j } ( u ) \max Q _ k ( j , v )
""".strip().splitlines()
PIECES = [
    *MEANINGS, *"xyXAinkdeEPI012", "²", "ᵢ", "𝔼", "√", "\u0302", "#", "\\", "$", r"\left", r"\right.",
    r"\text{", r"\mathbf", r"\mathrm{", r"\text{ and }", r"\text{(by }", r"\text{ for some }", r"\begin{matrix}",
    r"\end{matrix}", "{}", "sqrt",
]  # fmt: skip


def mutated(rng):
    tokens = rng.choice(SEEDS).split(" ")
    for _ in range(rng.choice([0, 1, 1, 2, 3, 8])):
        place, other = rng.randrange(len(tokens) + 1), rng.choice(SEEDS).split(" ")
        start = rng.randrange(len(other))
        added = rng.choice([[], [rng.choice(PIECES)], other[start : start + rng.randrange(1, 8)]])
        tokens[place : place + rng.choice([0, 1, 1, 3])] = added
    return " ".join(tokens)


def formulas(texts, document, plain):
    if not document:
        for link in read_links(texts[0], texts[1:]):
            assert bool(link.claims) != bool(link.error)
            yield from (formula for claim in link.claims for formula in (claim.goal, *claim.givens))
        return
    symbols, previous = Symbols(texts, document=True, plain=plain, hidden={r"\hat p": "k"}), None
    for text in texts:
        symbols.names(text)
        for statement in symbols.read(text, previous):
            previous = statement
            assert 0 <= statement.start <= statement.end <= len(text)
            try:
                givens = symbols.given(statement)
            except Unreadable as error:
                assert error.reason
            else:
                yield from symbols.claim(statement.formula, givens).givens


@pytest.mark.parametrize("document", [False, True])
def test_mutated_formulas_are_read_or_refused_and_always_print(document):
    rng = random.Random(ROUNDS)
    for _ in range(ROUNDS // 2):
        texts = [mutated(rng) for _ in range(rng.randrange(1, 4))]
        try:
            for formula in formulas(texts, document, plain=rng.random() < 0.3):
                assert to_text(formula)
                assert ElementTree.fromstring(to_mathml(formula)).tag == "math"
        except Exception as error:
            error.add_note(f"reading {texts}")
            raise
