"""Textbook identities and inequalities in exp, log, powers, trigonometry and factorials, each with a false twin."""

from pathlib import Path

import pytest

from proofcheck.judging.claim.judge import judge
from proofcheck.prove.search import QUICK_EFFORT, Prover
from proofcheck.reading.claims import read_claim

LINES = [line for line in Path(__file__).with_name("scalar_claims.txt").read_text().splitlines() if line[0] != "#"]
GAP = pytest.mark.xfail(reason="no method finds this proof", raises=AssertionError)


def claims(text, inherited=""):
    givens, turnstile, goal = f" {text}".rpartition(" |- ")
    listed = (givens if turnstile else inherited).split(" ; ")
    return [link.claim for link in read_claim(goal, [given for given in listed if given.strip()])]


def twins(line):
    true, false = line.removeprefix("? ").split(" || ")
    return claims(true), claims(false, f" {true}".rpartition(" |- ")[0])


@pytest.mark.parametrize("line", [pytest.param(line, marks=[GAP] if line[0] == "?" else []) for line in LINES])
def test_a_true_claim_is_proved_without_further_conditions(line):
    true = twins(line)[0]
    if line[0] == "?" and any(judge(claim, advise=False).verdict in ("refuted", "vacuous") for claim in true):
        pytest.fail("a known gap may be undecided, but this one has a wrong verdict")
    certificates = [Prover(claim).prove() for claim in true]
    assert all(certificate and not certificate.needs for certificate in certificates)


@pytest.mark.parametrize("line", LINES)
def test_its_false_twin_is_not_proved(line):
    assert not all(Prover(claim).prove(QUICK_EFFORT) for claim in twins(line)[1])
