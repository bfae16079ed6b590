"""How much of a problem's notation a passage repeats. This only suggests where to look, and decides no outcome."""

import re
from functools import lru_cache

from proofcheck.grading.assignment import Problem

RESEMBLES = 0.5
"""The share of a goal's runs of symbols from which a passage is taken to be about that goal."""
HINTS = 0.2
"""The share from which a passage is worth a try, where no heading says which is the answer."""
_RUN = 3

_LAYOUT = re.compile(r"\\(?:left|right|[bB]igg?[lr]?|math[a-z]+|text[a-z]*|operatorname|limits|q?quad|bm)\b|\\[,;! \\]")
_VARIANCE = re.compile(r"\\?[Vv]ar(?:iance)?\b")
_SYMBOL = re.compile(r"\\[A-Za-z]+|[A-Za-z0-9+\-=<>|^]")
_SPELLINGS = {r"\leq": r"\le", r"\geq": r"\ge", r"\dfrac": r"\frac", r"\top": "T", r"\mid": "|", r"\infin": r"\infty"}


def resemblance(problem: Problem, passage: str) -> float:
    """The share of the goal's runs that the passage has, or of all the problem's, if that is more."""
    stated = (_runs(problem.goal), frozenset().union(*map(_runs, (problem.goal, *problem.givens))))
    return max(len(wanted & _runs(passage)) / len(wanted) if wanted else 0 for wanted in stated)


@lru_cache(maxsize=1024)
def _runs(latex: str) -> frozenset[tuple[str, ...]]:
    symbols = [_SPELLINGS.get(each, each) for each in _SYMBOL.findall(_VARIANCE.sub("V", _LAYOUT.sub("", latex)))]
    return frozenset(zip(*(symbols[at:] for at in range(_RUN)), strict=False))
