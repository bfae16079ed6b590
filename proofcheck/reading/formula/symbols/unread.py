"""The symbols whose sort a given may have declared, if that given was not understood."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from proofcheck.reading.formula.syntax.clauses import Clause, is_citation
from proofcheck.reading.formula.syntax.items import Items, has, sequences, split_at
from proofcheck.reading.formula.syntax.vocabulary import ORDERS, words

_FILLERS = words("is are be a an the of by not and both all any some very enough sufficiently")
_OF_NUMBERS = words(
    "distinct real number integer natural whole positive negative non nonnegative even odd prime composite coprime"
    " relatively rational irrational perfect square cube multiple divisor divide divisible digit small large angle"
    " length side triangle probability"
)
"""Words in which nothing but a real number is described."""
_OF_FUNCTIONS = words(
    "convex concave increasing decreasing monotone continuous differentiable smooth lipschitz bounded integrable"
    " density"
)


class Described(NamedTuple):
    items: Items
    real_valued: bool = False
    """Whether the words are among those said of functions with real values."""


def described_in_unknown_words(clauses: Sequence[tuple[Clause, bool]], failed: Sequence[Items]) -> list[Described]:
    """Each clause comes with whether it is a goal. `failed` are the givens that could not be read."""
    remarked = [clause.items for clause, is_goal in clauses if not (is_goal or all(map(is_citation, clause.remarks)))]
    found = [*(subject for given in failed for subject in _subject(given)), *map(Described, remarked)]
    if all(any(has(inner, "letter") for inner in sequences(each.items)) for each in found):
        return found
    return [Described(clause.items) for clause, _ in clauses]  # Words that name no symbol may be about all of them.


def _subject(given: Items) -> Iterator[Described]:
    """What stands before its verb or its sign, or else all of it. Nothing, if it can only be about numbers."""
    if all(item.kind in ("letter", "comma", "group") for item in given):
        return  # These are the letters after a quantifier.
    text = " ".join(item.text for item in given if item.kind in ("text", "predicate")).lower()
    said = set(re.findall(r"[a-z]+", text)) - _FILLERS
    if not {word.removesuffix("s") for word in said} <= _OF_NUMBERS or not (
        said or any(item.text in ORDERS for item in given)
    ):
        subject = split_at(given, "relation", "predicate")[0]
        yield Described(subject if has(subject, "letter") else given, bool(said & _OF_FUNCTIONS))
