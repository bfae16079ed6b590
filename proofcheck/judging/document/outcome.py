"""The judgement of one step of a document, with the facts that it was judged under."""

from __future__ import annotations

from dataclasses import dataclass, replace

from proofcheck.judging.claim.evidence import plainly
from proofcheck.judging.document.facts import Fact, in_order
from proofcheck.judging.verdicts import Cause, Judgement, Verdict
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.sequent import cut
from proofcheck.terms import Claim
from proofcheck.terms.latex import to_latex


@dataclass(frozen=True)
class Outcome:
    judgement: Judgement
    claim: Claim
    premises: tuple[Fact, ...] = ()
    context: tuple[str, ...] = ()
    follows_from: int | None = None
    binding: bool = False
    cause: Cause | None = None
    suspected: Claim | None = None
    """The claim of an undecided step, if nothing that its symbols need is seen to be missing."""

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def used(self) -> list[Fact]:
        return [fact for fact in self.premises if any(formula in self.judgement.used for formula in fact.formulas)]

    @property
    def certificate(self) -> Certificate:
        """That of an outcome which holds."""
        if self.judgement.certificate is None:
            raise ValueError(f"an outcome that is {self.verdict} has no certificate")
        return self.judgement.certificate

    def certified_by(self, certificate: Certificate) -> Outcome:
        """With another certificate for the same goal. The needs that remain keep their wording."""
        before = self.judgement
        if certificate.needs == self.certificate.needs:
            return replace(self, claim=certificate.claim, judgement=replace(before, evidence=certificate))
        written = {to_latex(plainly(need)): need for need in certificate.needs}
        earlier = {to_latex(plainly(need)) for need in self.certificate.needs}
        # A need that another made needless was left out, and must be listed again if that other one is now met.
        needless = earlier.difference(before.needs) if written.keys() >= set(before.needs) else set()
        return replace(
            self,
            claim=certificate.claim,
            judgement=replace(
                before,
                evidence=certificate,
                needs=tuple(need for need in written if need not in needless),
                conditions=tuple(need for need in before.conditions if need in certificate.needs),
            ),
        )

    def with_lemma(self, lemma: Outcome, standing_for: Fact | None = None) -> Outcome:
        """The lemma proves one of this outcome's needs, or else the premise `standing_for` it."""
        own, other = self.claim, lemma.claim
        lemmas = [each for each in (*own.lemmas, *other.lemmas) if each is not other.goal]
        claim = replace(own, givens=tuple(dict.fromkeys((*own.givens, *other.givens))), lemmas=tuple(lemmas))
        joined = self.certified_by(Certificate(claim, cut(self.certificate.sequent, lemma.certificate.sequent)))
        used = tuple(dict.fromkeys((*self.judgement.used, *lemma.judgement.used)))
        premises = in_order(fact for fact in (*self.premises, *lemma.premises) if fact is not standing_for)
        return replace(joined, judgement=replace(joined.judgement, used=used), premises=tuple(premises))
