"""Notation that is easily misread gets the right verdict or none, and its plain neighbours are still decided."""

from pathlib import Path

import pytest

from proofcheck import check, check_chain

TRAPS = Path(__file__).with_name("notation_claims.txt").read_text(encoding="utf-8").splitlines()[1:]


@pytest.mark.parametrize("trap", TRAPS)
def test_a_trap_gets_the_right_verdict_or_none(trap):
    givens, claim = trap[1:].split(" |- ")
    verdicts = [step.verdict for step in check_chain(claim, givens.split(" ; ") if givens else [])]
    assert "vacuous" not in verdicts
    if trap[0] == "T":
        assert "refuted" not in verdicts
    else:
        assert not set(verdicts) <= {"proved", "conditional"}


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("a(b+c) = ab + ac", []),
        ("A(B+C) = AB + AC", []),
        ("2a(x+1) = 2a(1+x)", []),
        (r"c(x+1) \le c(x+2)", ["c > 0"]),
        ("V(s+1) + V(s+2) = V(2s+3)", [r"V \in \mathbb{R}"]),
        ("a + dn - d(n-1) = a + d", []),
        (r"\delta x \le x", [r"0 < \delta < 1", "x > 0"]),
        (r"x \, dy + x \, dy = 2 x \, dy", []),
        (r"(1+i)^2 \ge 1 + 2i", ["i > 0"]),
        ("(i+j)^2 = i^2 + 2ij + j^2", []),
        ("2[x + 3(y - 1)] = 2x + 6y - 6", []),
        (r"\frac{d}{dx}[x^2] = 2x", []),
        (r"2^{(n+1)} = 2 \cdot 2^n", []),
        (r"x^2 \ge 0", [r"x \in \mathbb{Q}"]),
        (r"x^2 \ge 0", [r"x \in S", r"S \subseteq \mathbb{R}"]),
        (r"x^2 \ge 0", [r"x \in S", r"x \in \mathbb{R}"]),
        (r"x^2 \le 1", [r"x \in \{-1, 1\}"]),
        ("f(x) + 1 > f(x)", [r"f \text{ is convex}"]),
        (r"x \in \mathbb{R}^n", [r"x \in \mathbb{R}^n"]),
        (r"x^2 + y^2 \overset{\text{AM-GM}}{\ge} 2xy", []),
        (r"x^2 + y^2 \overset{(a)}{\ge} 2xy \quad \text{(by squares)} \quad \square", []),
        (r"\forall x > 0 : x + 1/x \ge 2", []),
        (r"\mu = 0", [r"H_0 : \mu = 0"]),
        (r"x > 1 \wedge y > 1 \implies xy > 1", []),
        ("x + y = 3", [r"x = 1 \\ y = 2"]),
        (r"2 \text{ cm} + 3 \text{ cm} = 5 \text{ cm}", []),
    ],
)
def test_plain_notation_beside_a_trap_is_still_proved(claim, given):
    assert check(claim, given).verdict == "proved"


@pytest.mark.parametrize(
    "claim", ["2x + 3y = 5xy", "a(x+1) = a(x+2)", r"\log 6 = \log 2 \cdot \log 3", "f(x+y) = f(x) + f(y)"]
)
def test_a_plain_slip_is_still_refuted(claim):
    assert check(claim).verdict == "refuted"


def test_a_symbol_that_may_be_no_real_is_named_with_a_way_to_declare_it():
    assert r"$g \in \mathbb{R}$" in check("g h = h g", [r"g \in G"]).reason
