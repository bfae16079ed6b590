"""Using a proof that is already at hand, as grading has for each line that it derived by a small step."""

from dataclasses import replace

from proofcheck.judging.claim.evidence import plainly
from proofcheck.judging.verdicts import Judge, Judgement
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.sequent import cut, fold
from proofcheck.terms import Claim, Formula, unfold
from proofcheck.terms.latex import to_latex


def building_on(known: Certificate, line: Formula, judge: Judge) -> Judge:
    """A judge that never refutes the line. The certificate may state it with the author's own names replaced."""

    def with_proof(claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement:
        if claim.goal is not line:
            return judge(claim, refute=refute, advise=advise, hasty=hasty)
        if unfold(line) is known.claim.goal:
            sequent = fold(known.sequent, line)
        else:
            bridge = judge(replace(claim, lemmas=(*claim.lemmas, known.claim.goal)), refute=False, hasty=True)
            if bridge.certificate is None or bridge.certificate.is_contradiction:
                return Judgement(reason=bridge.reason)
            sequent = cut(bridge.certificate.sequent, known.sequent)
        certificate = Certificate(replace(claim, givens=(*claim.givens, *known.used)), sequent)
        needs = tuple(dict.fromkeys(to_latex(plainly(need)) for need in certificate.needs))
        return Judgement(
            evidence=certificate, needs=needs, used=(*claim.givens, *(x for x in claim.lemmas if x in certificate.used))
        )

    return with_proof
