"""Sums, series, products, means, calculus and matrices: a corpus of claims, and random sums against exact values."""

import random
from fractions import Fraction
from pathlib import Path

import pytest

from proofcheck.judging.claim.judge import judge
from proofcheck.kernel.theorem import assume
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.work import Work
from proofcheck.prove.search import QUICK_EFFORT, Prover
from proofcheck.prove.strategy import FULL
from proofcheck.reading.claims import read_claim
from proofcheck.refute.exact.evaluator import holds
from proofcheck.refute.exact.model import Model
from proofcheck.terms import ONE, ZERO, Big, Div, Pow, Rel, Sort, Sym, add, mul, num, sub, walk

LINES = Path(__file__).with_name("series_claims.txt").read_text().splitlines()


def lines(kind):
    return [line.removeprefix(f"{kind}: ") for line in LINES if line.startswith(kind)]


def claim_of(line):
    givens, goal = line.split("|- ")
    (link,) = read_claim(goal, [given.strip() for given in givens.split(" ; ") if given.strip()])
    return link.claim


@pytest.mark.parametrize("line", lines("proved"))
def test_a_true_claim_is_proved_outright(line):
    assert Prover(claim_of(line)).prove().needs == ()


@pytest.mark.parametrize("line", lines("conditional"))
def test_a_claim_that_may_be_undefined_is_proved_with_needs(line):
    assert Prover(claim_of(line)).prove().needs


@pytest.mark.xfail(raises=AssertionError, reason="no method yet")
@pytest.mark.parametrize("line", lines("gap"))
def test_a_known_gap(line):
    if judge(claim_of(line), advise=False).verdict in ("refuted", "vacuous"):
        pytest.fail("a known gap may be undecided, but this one has a wrong verdict")
    assert Prover(claim_of(line)).prove(QUICK_EFFORT)


@pytest.mark.parametrize("line", lines("false"))
def test_a_false_claim_is_never_proved(line):
    assert Prover(claim_of(line)).prove(QUICK_EFFORT) is None


@pytest.mark.parametrize(
    ("claim", "needs"),
    [
        (r"\sum_{k=0}^\infty q^k = \frac{1}{1-q}", ("|q| < 1",)),
        (r"\frac{d}{dx} (x f(x)) = f(x) + x f'(x)", (r"\frac{\mathrm{d}}{\mathrm{d}x} (f(x)) < \infty",)),
        (r"x^a x^b = x^{a+b}", ("x > 0",)),
        (r"\frac{d}{dx} |x| = \frac{x}{|x|}", (r"x \ne 0",)),
        (r"\sum_{k=0}^\infty 2 a_k = 2 \sum_{k=0}^\infty a_k", (r"\sum_{k=0}^\infty 2 a_k < \infty",)),
    ],
)
def test_needs_are_plain_and_enough_when_given(claim, needs):
    assert judge(read_claim(claim)[0].claim).needs == needs
    assert judge(read_claim(claim, needs)[0].claim).verdict == "proved"


def test_a_claim_that_fails_where_it_is_defined_is_not_rescued_by_a_narrower_need():
    assert judge(read_claim(r"x^a > 0")[0].claim).verdict == "refuted"


k, n = (Sym(name, sort=Sort.INTEGER) for name in "kn")
q = Sym("q")


def random_summand(rng):
    factors = [
        Pow(k, num(rng.randint(0, 3))),
        rng.choice([ONE, ONE, Pow(q, k), Pow(q, sub(n, k)), Pow(num(-2), k), Pow(q, mul(num(2), k))]),
        *(Div(ONE, add(mul(num(rng.randint(1, 2)), k), num(rng.randint(1, 4)))) for _ in range(rng.randint(0, 2))),
    ]
    return mul(*rng.sample(factors, rng.randint(1, len(factors))))


def test_a_rewritten_sum_keeps_its_value_even_at_base_zero():
    rng, closed = random.Random(5), 0
    givens = (Rel(">=", n, num(3)), Rel(">=", q, ZERO), Rel("<", q, ONE))
    for _ in range(40):
        total = Big("sum", k, num(rng.randint(0, 3)), sub(n, num(rng.randint(0, 1))), random_summand(rng))
        normal = Context(Work(10**6), FULL, map(assume, givens)).full.term(total)
        closed += not any(isinstance(node, Big) for node in walk(normal))
        for values in ({n: 3, q: 0}, {n: 7, q: Fraction(2, 3)}):
            assert holds(Rel("=", total, normal), Model(values)), total.key
    assert closed > 15
