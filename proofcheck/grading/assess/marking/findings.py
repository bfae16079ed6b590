"""From an argument to a finding: a proof, no proof, or something that a person must look at."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from proofcheck.grading.assess.derivation.argument import Argument
from proofcheck.grading.assess.marking.doubts import Doubt, doubts_about
from proofcheck.grading.assess.marking.faults import fault_of
from proofcheck.grading.assess.marking.hypotheses import added_hypotheses, assumed_goal
from proofcheck.grading.assess.script.moves import (
    is_range,
)
from proofcheck.grading.outcomes import Outcome
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.definedness import conditions
from proofcheck.kernel.sequent import cut, discharge, from_theorems
from proofcheck.kernel.theorem import RuleError, Theorem
from proofcheck.prove.search import Prover
from proofcheck.reading.outline import Role
from proofcheck.terms import (
    Claim,
    Formula,
    Rel,
    all_of,
    num,
)

LAST_UNSAID_INDEX = 4
"""An argument that is only defined from a later index than this has to say so."""


@dataclass(frozen=True)
class Finding:
    evidence: Certificate | Literal[Outcome.REVIEW, Outcome.INCOMPLETE]
    reason: str
    line: int | None = None
    likeness: str = ""
    """What an incomplete answer lacks, in a few words."""

    @property
    def outcome(self) -> Outcome:
        """The one door to full marks: the kernel has the goal, from the givens and nothing else."""
        found = self.evidence
        if isinstance(found, Certificate) and not (found.needs or found.is_contradiction):
            return Outcome.COMPLETE
        return Outcome.INCOMPLETE if found is Outcome.INCOMPLETE else Outcome.REVIEW


def is_proof(argument: Argument, theorem: Theorem | None) -> bool:
    return _certificate(argument, theorem) is not None


def _problem(argument: Argument) -> Claim:
    """By setting the goal, staff assert that it is defined."""
    script = argument.script
    return Claim(script.goal, (*script.givens, *conditions(script.goal, {})))


def _certificate(argument: Argument, theorem: Theorem | None, unsaid: Sequence[Formula] = ()) -> Certificate | None:
    """The goal from the givens and the `unsaid` conditions, if that is what the theorem states."""
    problem = _problem(argument)
    with suppress(RuleError):
        return Certificate(problem, from_theorems(problem, theorem, (), unsaid)) if theorem else None
    return None


def certificate_of(argument: Argument, theorem: Theorem | None) -> Certificate | None:
    return _certificate(argument, theorem) or _with_first_indices(argument)


def finding_of(argument: Argument, theorem: Theorem | None) -> Finding:
    """For an answer with no false line."""
    if certificate := certificate_of(argument, theorem):
        if doubt := next(doubts_about(argument), None):
            return Finding(Outcome.REVIEW, f"The steps reach the goal, but {doubt.text}.", doubt.line)
        return Finding(certificate, "Small steps lead from the givens to the goal.")
    if fault := fault_of(argument):
        return Finding(Outcome.INCOMPLETE, fault.reason, fault.line, fault.kind)
    gap = _first_gap(argument)
    return Finding(Outcome.REVIEW, f"Every line is true, but {gap.text}.", gap.line)


def _first_gap(argument: Argument) -> Doubt:
    """Where staff should start to read."""
    if circle := assumed_goal(argument):
        return Doubt(f"line {circle} may take the goal for granted", circle)
    for added in added_hypotheses(argument):
        return Doubt(f"line {added.line} may assume more than is given", added.line)
    for gap in (move for move in argument.gaps() if move.statement.role is Role.CLAIM):
        return Doubt(f"the step on line {gap.line} is longer than the checker can vouch for", gap.line)
    if any(each in line.theorem.hypotheses for each in argument.open_inductions for line in argument.lines):
        return Doubt("the induction could not be closed")
    return Doubt("the goal could not be traced through them")


def _with_first_indices(argument: Argument) -> Certificate | None:
    """A line with a_{k-2} needs k >= 2. A reader lets that go unsaid, so the engine supplies the earlier indices."""
    goal = argument.script.goal
    needs = (each for move in argument.derived for each in move.unsaid)
    unsaid = tuple(
        dict.fromkeys(each for each in needs if is_range(each) and len(each.free) == 1 and each.free <= goal.free)
    )
    unsaid = tuple(each for each in unsaid if not argument.root.shows(each) and _is_met_early(argument, each))
    theorem = argument.reached(argument.crux, unsaid) if unsaid else None
    if (later := _certificate(argument, theorem, unsaid)) is None:
        return None
    lemma = discharge(later.sequent, all_of(unsaid))
    for lemmas in ((lemma.goal,), ()):
        if whole := Prover(replace(later.claim, lemmas=lemmas)).prove():
            return Certificate(later.claim, cut(whole.sequent, lemma))
    return None


def _is_met_early(argument: Argument, condition: Formula) -> bool:
    (index,) = condition.free
    return argument.setting((Rel(">=", index, num(LAST_UNSAID_INDEX)),)).shows(condition) is not None
