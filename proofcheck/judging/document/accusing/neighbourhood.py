"""Steps that stand out: undecided, where the steps around them in the same symbols are proved from what was read."""

from collections.abc import Collection, Mapping, Sequence

from proofcheck.judging.verdicts import HOLDS, Step, Verdict
from proofcheck.reading.outline import Statement

REACH = 4
"""Steps on each side that are weighed."""


def standing_out(
    candidates: Collection[Statement], ordered: Sequence[Statement], steps: Mapping[Statement, Step]
) -> frozenset[Statement]:
    judged = [each for each in ordered if steps[each].verdict is not Verdict.ASSUMED]
    found = set()
    for at, statement in ((at, each) for at, each in enumerate(judged) if each in candidates):
        # One wrong row fails both of its links.
        near = [
            other
            for other in judged[max(at - REACH, 0) : at + REACH + 1]
            if other is not statement and other.names & statement.names
            if steps[other].verdict in HOLDS or not (other.before is statement or statement.before is other)
        ]
        holding = sum(steps[other].verdict in HOLDS for other in near)
        if holding >= max(1 if statement.before or statement.continued else 2, 2 * (len(near) - holding)):
            found.add(statement)
    return frozenset(found)
