"""The order in which a claim is attacked, and the verdict that follows from what was found."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from proofcheck.judging.claim.closed_forms import in_closed_form
from proofcheck.judging.claim.evidence import plainly, proof_lines
from proofcheck.judging.claim.frames import on_a_large_frame
from proofcheck.judging.claim.sampling import Sampler
from proofcheck.judging.claim.ties import hidden_tie
from proofcheck.judging.verdicts import Judgement
from proofcheck.kernel.certificate import Certificate
from proofcheck.prove.engine.work import Prospect, one_claim
from proofcheck.prove.search import (
    FULL_EFFORT,
    QUICK_EFFORT,
    USUAL_EFFORT,
    Proof,
    Prover,
    proper_ranges,
    proves,
)
from proofcheck.refute.counterexample import Counterexample
from proofcheck.refute.search.schedule import Effort, Search, search
from proofcheck.terms import Claim, Forall, Formula, Opaque, Rel, Tends, unfold, walk
from proofcheck.terms.latex import to_latex

FIRST_EFFORT = 1_500
HASTY_EFFORT = 10_000
MAX_COMPARED_NEEDS = 5
"""Up to this many conditions are checked for one that makes another needless."""
OUT_OF_BUDGET = "the search for a proof used up its budget; split the step into smaller ones"


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A search keeps nearly all that it makes until it ends, so collecting on the way only walks it many times."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@on_a_large_frame
@_collector_paused()
@one_claim()
def judge(claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement:
    """Prove the claim or refute it.

    `refute=False` is a quick try at a proof, and a `hasty` one spends little on tactics.
    `advise=False` offers no repair.
    """
    if tied := hidden_tie(claim):
        return Judgement(reason=f"the givens may tie ${to_latex(tied)}$ to what varies: state the tie as an equation")
    goal = unfold(claim.goal)
    givens = (*map(unfold, claim.givens), *proper_ranges(goal))
    searched = replace(claim, goal=goal, givens=givens, lemmas=tuple(map(unfold, claim.lemmas)))
    sampler = Sampler(searched, unrefuted=refute, hasty=hasty)
    prover = Prover(claim, prospect=sampler.prospect, hasty=hasty, quick=not refute)
    # Taking in statements for all indices costs more than sampling does, so a quick try samples first.
    sampled = not refute and any(isinstance(fact, Forall) for fact in (*claim.givens, *claim.lemmas))
    prospect = sampler.prospect(goal) if sampled else Prospect.OPEN
    if prospect is Prospect.HOPELESS:
        return Judgement(reason=_why_undecided(claim, prover))

    def look(effort: Effort) -> Search | None:
        return search(searched, effort=effort, proves=proves, hints=prover.hints) if refute else None

    # The quick search also runs on what will be proved, so a fault in the prover cannot hide an easy counterexample.
    found = look(Effort.QUICK)
    if found and found.counterexample:
        return _refuted(claim, found.counterexample, advise)
    unlikely = prospect is Prospect.DOUBTFUL and sampler.meets_givens
    # Among plain numbers the thorough search costs less than a proof that fails, so it comes sooner.
    plain = refute and not claim.domains and not any(node.varies for node in walk(goal))
    usual = HASTY_EFFORT if hasty else USUAL_EFFORT
    effort = FIRST_EFFORT if plain else QUICK_EFFORT if unlikely else usual
    certificate = prover.prove(effort, unless_contradictory=sampled and not sampler.has_met_givens)
    if plain and certificate and certificate.needs:
        certificate = prover.prove(USUAL_EFFORT) or certificate
    consistent = found.satisfiable if found else certificate is None and sampler.has_met_givens
    if not consistent and (clash := prover.contradiction()):
        reason = "the givens contradict each other"
        return replace(_certified(claim, clash), reason=reason)
    if certificate is None or prover.narrowed:
        found = look(Effort.THOROUGH)
        if found and found.counterexample:
            return _refuted(claim, found.counterexample, advise)
    numeric = in_closed_form(claim, prover) if certificate is None and refute else None
    if numeric and (counterexample := search(numeric, effort=Effort.THOROUGH, proves=proves).counterexample):
        return replace(_refuted(claim, counterexample, advise), reason=_true_limit(goal, prover))
    if certificate is None and prover.exhausted and refute:
        certificate = prover.prove(FULL_EFFORT)
    if certificate:
        return _proved(claim, certificate, prover)
    return Judgement(
        reason=_why_undecided(claim, prover), stopped=prover.timed_out, survived=found.survived if found else None
    )


def _true_limit(goal: Formula, prover: Prover) -> str | None:
    limit = prover.limit()
    if limit is None or not isinstance(goal, Tends):
        return None
    return f"the limit{'' if goal.kind == 'limit' else ' of the quotient'} is ${to_latex(limit)}$"


def _certified(claim: Claim, proof: Proof) -> Judgement:
    """The derivation is kept as a list of lines, since its tree may be too deep to pass between processes."""
    return Judgement(evidence=Certificate(claim, proof.sequent), proof=proof_lines(proof.theorem), used=proof.used)


def _proved(claim: Claim, certificate: Proof, prover: Prover) -> Judgement:
    proved = _certified(claim, certificate)
    if not certificate.needs:
        return proved
    if prover.contradiction(*certificate.needs):
        wanted = " and ".join(f"${to_latex(plainly(need))}$" for need in certificate.needs)
        return Judgement(reason=f"it is nowhere defined: it needs {wanted}")
    needs = _without_needless(claim, list(dict.fromkeys(map(plainly, certificate.needs))))
    exact = () if prover.narrowed else certificate.needs
    return replace(proved, needs=tuple(map(to_latex, needs)), conditions=exact)


def _without_needless(claim: Claim, needs: list[Formula]) -> list[Formula]:
    """Drop a bound such as k >= 1 where another, k >= 2, is needed anyway."""
    for need in list(needs) if len(needs) <= MAX_COMPARED_NEEDS else ():
        others = tuple(
            other for other in needs if other is not need and isinstance(other, Rel) and other.free == need.free
        )
        found = others and isinstance(need, Rel) and Prover(Claim(need, others)).prove(QUICK_EFFORT)
        if found and not found.needs and all(len(list(walk(other))) <= len(list(walk(need))) for other in found.used):
            needs.remove(need)
    return needs


def _refuted(claim: Claim, counterexample: Counterexample, advise: bool) -> Judgement:
    refuted = Judgement(evidence=counterexample)
    return with_advice(claim, refuted) if advise else refuted


@on_a_large_frame
@_collector_paused()
@one_claim()
def with_advice(claim: Claim, refuted: Judgement) -> Judgement:
    """A refutation, with the condition under which the claim holds and an edit that mends it, where those are found."""
    from proofcheck.judging.advice.regions import holds_when
    from proofcheck.judging.advice.repairs import suggest_repair

    region, repair = holds_when(claim), suggest_repair(claim)
    return replace(
        refuted, holds_when=to_latex(region) if region else None, repair=to_latex(repair) if repair else None
    )


def _why_undecided(claim: Claim, prover: Prover) -> str:
    if prover.timed_out:
        return "the solver was stopped by the clock, so a faster machine may decide this step"
    if opaque := next((node for node in walk(claim.goal) if isinstance(node, Opaque)), None):
        return f"no proof was found, and ${to_latex(opaque)}$ is notation that is not interpreted"
    if prover.exhausted:
        return OUT_OF_BUDGET
    return "no proof was found by any known method"
