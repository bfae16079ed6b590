"""Suggested scores, and which errors count as alike. Nothing here is final: staff confirm or change it."""

from collections.abc import Sequence

from proofcheck.grading.assess.derivation.argument import Argument
from proofcheck.grading.assess.marking.faults import fault_of
from proofcheck.grading.assess.script.moves import Move
from proofcheck.grading.assess.small.setting import Setting
from proofcheck.grading.assess.small.steps import Crux
from proofcheck.grading.assignment import Problem
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.theorem import assume
from proofcheck.prove.engine.work import Work
from proofcheck.prove.shapes import has_operator
from proofcheck.reading.outline import Role
from proofcheck.terms import Formula, Rel, Sort, Sym, substitute, variables

SLIP_COST = 0.3
"""The share of the points for a wrong sign, factor, term or limit, in an argument that is otherwise a proof."""
ERROR_COST = 0.5
"""The same for any other false step."""
SHORTCUT_COST = 0.8
"""The same when little else is derived, so that the false step does the work of the proof."""
UNFINISHED_COST = 0.3
"""Besides, when the answer would be no proof even if the false steps were true."""
MAX_SLIP_TERMS = 2
"""A false equation whose sides differ in no more terms than this is a slip."""
MIN_OTHER_STEPS = 2
EFFORT = 30_000


def credit_for_gaps(problem: Problem, argument: Argument) -> tuple[float, str]:
    """The points of the best milestone that was derived from the givens alone."""
    listed = zip(problem.milestones, argument.script.milestones, strict=True)
    for milestone, statement in sorted(listed, key=lambda pair: -pair[0].points):
        theorem = argument.reached(Crux(argument.root, statement))
        if theorem and theorem.hypotheses <= set(argument.script.givens):
            return milestone.points, f"Its lines add up to the milestone ${milestone.statement}$."
    return 0, "It derives no milestone." if problem.milestones else "The problem has no milestones."


def not_carried(argument: Argument, slips: Sequence[Move]) -> list[Move]:
    """Without those that plainly follow from an earlier one. The engine cannot tell when that clashes with a given."""

    def follows(later: Formula, earlier: Formula) -> bool:
        if not isinstance(later, Rel) or not isinstance(earlier, Rel):
            return False
        weaker = Rel("=" if later.op == "=" else ">=", gap(later)[1], gap(earlier)[1])
        root = argument.root
        return root.full.formula(later) is root.full.formula(earlier) or root.shows(weaker) is not None

    return [
        slip for at, slip in enumerate(slips) if not any(follows(slip.formula, each.formula) for each in slips[:at])
    ]


def credit_for_slips(problem: Problem, argument: Argument, slips: Sequence[Move]) -> tuple[float, str, str]:
    """The points, their basis, and the kind of the first slip. A slip that is only carried forward is not listed."""
    finished = argument.run() is not None or _may_be_a_proof(argument)
    others = [move for move in argument.script.moves if move in argument.derived or not _says_the_goal(argument, move)]
    kinds = [_kind(argument, slip, len(others) - len(slips)) for slip in slips]
    cost = sum(cost for cost, _ in kinds) + (0 if finished else UNFINISHED_COST)
    points = max(round(2 * problem.points * (1 - cost)) / 2, 0)
    charges = "; ".join(
        f"line {slip.statement.place.line} is {kind}" for slip, (_, kind) in zip(slips, kinds, strict=True)
    )
    rest = "the rest may be a proof" if finished else "the rest is no proof"
    error = kinds[0][1] if kinds else "a false step"
    earned, milestone = credit_for_gaps(problem, argument)
    if earned > points:
        return earned, milestone, error
    return int(points) if points == int(points) else points, f"Charged once each: {charges}. Given that, {rest}.", error


def _says_the_goal(argument: Argument, move: Move) -> bool:
    return argument.crux.is_carried_by(move.whole or move.formula)


def _may_be_a_proof(argument: Argument) -> bool:
    """By steps that are too long for the checker, and for which the student should not be charged."""
    ends = (move for move in argument.gaps() if move.statement.role is Role.CLAIM and _says_the_goal(argument, move))
    return any(ends) and fault_of(argument) is None


def _kind(argument: Argument, slip: Move, other_steps: int) -> tuple[float, str]:
    if other_steps < MIN_OTHER_STEPS:
        return SHORTCUT_COST, "a false step that does the work of the proof"
    if isinstance(slip.formula, Rel):
        difference = argument.root.gap(slip.formula)
        if slip.formula.op == "=" and len(difference) <= MAX_SLIP_TERMS and not has_operator(pl.to_term(difference)):
            return SLIP_COST, "a slip in algebra"
    return ERROR_COST, "a false step"


def likeness_of(argument: Argument, slips: Sequence[Move]) -> str:
    """What the false steps claim once multiplied out, whatever their layout and the names in them."""
    setting = Setting(Work(EFFORT), map(assume, argument.script.givens))
    claims = []
    for slip in slips:
        indices = [each for each in variables(slip.formula) if each.sort is Sort.INTEGER]
        renamed = substitute(slip.formula, {each: Sym(f"#{at}", (), Sort.INTEGER) for at, each in enumerate(indices)})
        claims.append(setting.full.formula(renamed).key)
    setting.work.release()
    return " ".join(claims)
