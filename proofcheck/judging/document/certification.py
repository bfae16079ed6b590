"""The certificate that a document's step is reported with: one that rests only on what is in force at that step."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from proofcheck.judging.claim.restating import at_chosen_value, implied
from proofcheck.judging.document.facts import Fact, Facts, Kind
from proofcheck.judging.document.outcome import Outcome
from proofcheck.judging.verdicts import Judgement
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.sequent import cut, weaken
from proofcheck.reading.formula import Symbols
from proofcheck.terms import Formula, symbol_names


def certified(
    outcome: Outcome,
    facts: Facts,
    may_use: Callable[[Fact], bool],
    symbols: Symbols,
    granted: Iterable[Formula],
    presumed: Sequence[Formula],
) -> Outcome:
    """Cut the lemmas out. A hypothesis of the proof that is not surely in force must be shown, or else is a need."""
    found = outcome.judgement.certificate
    if found is None:
        return outcome
    sequent = cut(found.sequent, *(proof for fact in outcome.premises for proof in fact.proofs.values()))
    unsure = {formula for fact in outcome.premises if not may_use(fact) for formula in fact.formulas}
    given = (each for each in outcome.claim.givens if each not in unsure)
    stated = (each for each in sequent.hypotheses if each in facts.standing or any(map(may_use, facts.stating(each))))
    in_force = dict.fromkeys((*given, *granted, *stated))
    if any(each not in in_force and each not in found.needs for each in sequent.hypotheses):
        in_force |= dict.fromkeys(symbols.claim(outcome.claim.goal, in_force).givens)

    def around(formula: Formula) -> tuple[Formula, ...]:
        tied = filter(may_use, facts.tied_to(symbol_names(formula), (Kind.HYPOTHESIS, Kind.DEFINITION))[0])
        return (*in_force, *(each for fact in tied for each in fact.formulas))

    for choice in [each for each in sequent.hypotheses[::-1] if each not in in_force and not found.is_contradiction]:
        if choice in sequent.hypotheses and (chosen := at_chosen_value(sequent, choice, known := around(choice))):
            sequent = chosen
            in_force |= dict.fromkeys(each for each in known if each in chosen.hypotheses)
    for hypothesis in (each for each in sequent.hypotheses if each not in in_force and each not in found.needs):
        # An open line has had its tries.
        is_open = any(fact.kind is Kind.OPEN for fact in facts.stating(hypothesis))
        if not is_open and (shown := implied(hypothesis, around(hypothesis))):
            sequent = cut(sequent, shown)
            in_force |= dict.fromkeys(shown.hypotheses)
    sequent = weaken(sequent, *presumed)
    in_force |= dict.fromkeys(each for each in presumed if any(map(may_use, facts.stating(each))))
    if found.is_contradiction and not set(sequent.hypotheses) <= in_force.keys():
        reason = "it clashes with something that the text does not surely suppose here"
        return Outcome(Judgement(reason=reason), outcome.claim)
    return outcome.certified_by(Certificate(replace(outcome.claim, givens=tuple(in_force), lemmas=()), sequent))
