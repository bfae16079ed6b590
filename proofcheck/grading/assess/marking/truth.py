"""Is each line true? One that a small step has derived is, so only the others are put to the whole engine."""

from proofcheck.errors import UserError
from proofcheck.grading.assess.derivation.argument import Argument
from proofcheck.grading.assess.script.moves import is_range
from proofcheck.judging.document.steps import judge_document
from proofcheck.judging.verdicts import Judge, Judgement, Step
from proofcheck.kernel.certificate import Certificate
from proofcheck.reading.outline import Document, Statement
from proofcheck.terms import Claim

MAX_STOPS = 3
"""Each costs seconds, so an answer that is full of them is given up before it holds up the class."""


def judge_lines(document: Document, argument: Argument, judge: Judge) -> list[tuple[Statement, Step]]:
    stops = 0

    def limited(claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement:
        nonlocal stops
        judgement = judge(claim, refute=refute, hasty=hasty, advise=False)
        stops += judgement.stopped
        if stops > MAX_STOPS:
            raise UserError(f"more than {MAX_STOPS} attempts on its steps ran out of time or memory")
        return judgement

    return judge_document(document, judge=limited, standing=argument.script.givens, proofs=_proofs(document, argument))


def _proofs(document: Document, argument: Argument) -> dict[Statement, Certificate]:
    """The lines that small steps have derived, and that are defined if their indices are in range."""
    proofs: dict[Statement, Certificate] = {}
    unsettled = set()
    for move in argument.script.moves:
        certificate = None if move.statement.readings else argument.certificate_of(move, document.domains)
        if certificate and all(map(is_range, certificate.needs)):
            proofs.setdefault(move.statement, certificate)
        else:
            unsettled.add(move.statement)
    return {statement: proof for statement, proof in proofs.items() if statement not in unsettled}
