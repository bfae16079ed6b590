"""The last check: that some theorems settle the claim as it was asked."""

from collections.abc import Sequence
from dataclasses import dataclass

from proofcheck.kernel.definedness import asserted, conditions, guarded
from proofcheck.kernel.theorem import Theorem, require
from proofcheck.terms import FALSE, Claim, Formula, unfold


@dataclass(frozen=True)
class Certificate:
    theorem: Theorem
    used: tuple[Formula, ...]
    """The claim's givens and lemmas that the theorems rest on."""
    needs: tuple[Formula, ...] = ()
    """What they rest on besides, and each condition of being defined that they do not show."""


def assumptions(claim: Claim) -> dict[Formula, Formula]:
    """Each formula that a proof may assume, with the given or lemma that asserts it by being true and defined."""
    found: dict[Formula, Formula] = {}
    for stated in (*claim.givens, *claim.lemmas):
        plain = guarded(unfold(stated)) if stated in claim.givens else unfold(stated)
        for formula in (*asserted(plain), plain):
            found.setdefault(formula, stated)
    return found


def _used(claim: Claim, theorems: Sequence[Theorem], extra: Sequence[Formula]) -> tuple[Formula, ...]:
    allowed = assumptions(claim)
    hypotheses = frozenset().union(*(theorem.hypotheses for theorem in theorems))
    require(hypotheses <= {*allowed, *extra}, "the proof assumes something that was not given")
    origins = {allowed[formula] for formula in hypotheses if formula in allowed}
    return tuple(stated for stated in (*claim.givens, *claim.lemmas) if stated in origins)


def certify(claim: Claim, theorem: Theorem, defined: Sequence[Theorem], assumed: Sequence[Formula] = ()) -> Certificate:
    """The goal holds, and is defined, wherever the givens and the certificate's `needs` hold."""
    goal = unfold(claim.goal)
    require(theorem.conclusion is goal, "the theorem is not the goal")
    shown = {proof.conclusion for proof in defined}
    needs = (*(condition for condition in conditions(goal, claim.domains) if condition not in shown), *assumed)
    return Certificate(theorem, _used(claim, (theorem, *defined), needs), needs)


def certify_contradiction(claim: Claim, theorem: Theorem) -> Certificate:
    require(theorem.conclusion is FALSE, "the theorem is no contradiction")
    return Certificate(theorem, _used(claim, (theorem,), ()))
