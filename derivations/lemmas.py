"""When a proved lemma may be added to the givens. A given is read more widely than a claim, so it is not always."""

from collections.abc import Sequence
from itertools import zip_longest

import proofcheck
from proofcheck import Judgement, Step
from proofcheck.terms import Claim


def holds_as_given(proved: Sequence[Step], lemma: str, given: Sequence[str]) -> bool:
    """A given holds for every value of its indices, which a lemma proved under `k >= 2` does not."""
    (before,), (after,) = _read("0 = 0", given), _read("0 = 0", [*given, lemma])
    if before is None or after is None:
        return False
    constrained = {variable.name for formula in before.givens for variable in formula.free}
    added = [formula for formula in after.givens if formula not in before.givens]
    used = {variable.name for step in proved if step.claim for variable in step.claim.goal.free}
    kept = {variable.name for formula in added for variable in formula.free}
    return used & constrained <= kept


def reads_alike(claim: str, given: Sequence[str], with_lemmas: Sequence[str]) -> bool:
    """Whether the lemmas leave the problem as it was. One that used n as an index would make it an integer."""
    return all(
        bare and more and bare.goal is more.goal and set(bare.givens) <= set(more.givens)
        for bare, more in zip_longest(_read(claim, given), _read(claim, with_lemmas))
    )


def _read(claim: str, given: Sequence[str]) -> list[Claim | None]:
    unjudged = Judgement()
    return [step.claim for step in proofcheck.check_chain(claim, given, judge=lambda claim, **_: unjudged)]
