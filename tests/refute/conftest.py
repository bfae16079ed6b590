from dataclasses import replace

import pytest

from proofcheck.prove.search import proves
from proofcheck.reading.claims import read_claim
from proofcheck.refute.search.schedule import Effort, search
from proofcheck.terms import unfold


def _claim(goal, *givens):
    claim = read_claim(goal, givens)[0].claim
    return replace(claim, goal=unfold(claim.goal), givens=tuple(map(unfold, claim.givens)))


def _hunt(goal, *givens):
    claim = _claim(goal, *givens)
    quick = search(claim, effort=Effort.QUICK, proves=proves)
    return quick if quick.counterexample else search(claim, effort=Effort.THOROUGH, proves=proves)


@pytest.fixture
def read():
    """Reads LaTeX into an unfolded claim."""
    return _claim


@pytest.fixture
def hunt():
    """Searches as the judge does: quickly, then thoroughly."""
    return _hunt
