"""A sieve that is asked for again answers from memory, and just as a new one would."""

from proofcheck.judging.advice import sieve
from proofcheck.reading.claims import read_claim

GIVENS = [r"0 < w < 1"]


def _claim(latex):
    return read_claim(latex, GIVENS)[0].claim


CLAIM = _claim(r"w \le w^2")
TRUE, FALSE = (_claim(latex).goal for latex in (r"w^3 \le w", r"w \le w^3"))


def test_a_repeated_question_draws_no_points(monkeypatch):
    first = sieve.sieve_for(CLAIM).plausible([TRUE, FALSE])
    monkeypatch.setattr(sieve, "Screen", None)
    again = sieve.sieve_for(CLAIM)
    assert again.screen.sees_failure
    assert again.plausible([TRUE, FALSE]) == first
    assert list(first) == [TRUE]


def test_a_new_question_after_a_remembered_one_is_answered_as_without_memory(monkeypatch):
    def answers():
        own = sieve.sieve_for(CLAIM)
        return own.plausible([FALSE]), own.plausible([TRUE]), own.overshoot(TRUE)

    sieve.sieve_for(CLAIM).plausible([FALSE])
    remembered = answers()
    monkeypatch.setattr(sieve, "_KEPT", {})
    assert remembered == answers()
