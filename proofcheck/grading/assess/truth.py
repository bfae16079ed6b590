"""Is each line true? One that a small step has derived is, so only the others are put to the whole engine."""

import re

from proofcheck.errors import UserError
from proofcheck.grading.assess.argument import Argument
from proofcheck.grading.assess.moves import is_range
from proofcheck.judging.document.steps import judge_document
from proofcheck.judging.verdicts import Judge, Judgement, Step, Verdict
from proofcheck.kernel.definedness import conditions
from proofcheck.reading.outline import Document, Statement
from proofcheck.terms import Claim, Formula
from proofcheck.terms.latex import to_latex

MAX_STOPS = 3
"""Each costs seconds, so an answer that is full of them is given up before it holds up the class."""


def was_stopped(judgement: Judgement) -> bool:
    """Whether the machine, and not the mathematics, left it undecided."""
    return judgement.verdict is Verdict.UNPROVED and bool(
        re.search("time limit|clock|memory|internal error", judgement.reason or "")
    )


def judge_lines(document: Document, argument: Argument, judge: Judge) -> list[tuple[Statement, Step]]:
    settled = _settled(document, argument)
    stops = 0

    def unless_settled(claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement:
        nonlocal stops
        if (needs := settled.get(claim.goal)) is not None:
            return Judgement(verdict=Verdict.CONDITIONAL if needs else Verdict.PROVED, needs=needs, used=claim.givens)
        judgement = judge(claim, refute=refute, hasty=hasty, advise=False)
        stops += was_stopped(judgement)
        if stops > MAX_STOPS:
            raise UserError(f"more than {MAX_STOPS} attempts on its steps ran out of time or memory")
        return judgement

    return judge_document(document, judge=unless_settled)


def _settled(document: Document, argument: Argument) -> dict[Formula | None, tuple[str, ...]]:
    """The formulas that the kernel derived wherever they stand, each with what its indices need to be defined."""
    settled: dict[Formula | None, tuple[str, ...]] = {}
    unsettled = set()
    for move in argument.script.moves:
        needs = argument.unmet(move, conditions(move.formula, document.domains)) if move in argument.derived else None
        if needs is None or move.statement.readings or not all(map(is_range, needs)):
            unsettled.add(move.statement.formula)
        else:
            settled[move.statement.formula] = tuple(map(to_latex, needs))
    return {formula: needs for formula, needs in settled.items() if formula not in unsettled}
