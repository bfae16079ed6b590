"""Judging a claim with its author's hints: lemmas, the givens that prove it, or a counterexample. None is trusted."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import zip_longest
from typing import TypeAlias

from proofcheck.judging.claim.judge import judge as engine
from proofcheck.judging.claim.restating import implied, restated
from proofcheck.judging.claim.typed import judge_claim
from proofcheck.judging.verdicts import Judge, Judgement, Step, Verdict
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.sequent import Sequent, cut
from proofcheck.prove.search import proper_ranges, proves
from proofcheck.reading.claims import Link, read_links
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula import Symbols
from proofcheck.refute.counterexample import Counterexample
from proofcheck.refute.exact.errors import NoValue, Rejected
from proofcheck.refute.exact.model import Assigned, Model
from proofcheck.refute.exact.tables import literal
from proofcheck.refute.search.witness import confirm_witness
from proofcheck.terms import Claim, Formula, Num, Size, Sym, Term, unfold, walk

Written: TypeAlias = str | int
Witness: TypeAlias = Mapping[str, Written | Sequence[Written]]
"""From a symbol or entry to its value, both in LaTeX.

A random symbol has a list of values, one for each outcome, and the key "probability" lists the chances of those. An
entry at letters, such as `p_{ij}`, gives every entry that is not listed. A value may mention a "for some" constant.
An index set is as large as the largest index that is listed. What the givens define may be left out.
"""


def check_with_hints(
    claim: str,
    given: Sequence[str] = (),
    *,
    premises: Collection[str] | None = None,
    witness: Witness | None = None,
    lemmas: Mapping[str, Sequence[Step]] | None = None,
    judge: Judge = engine,
) -> list[Step]:
    """As `check_chain`. A link that the hints do not settle is judged as usual, under all the givens.

    `premises` are those of the givens from which a proof is sought first, which spares the prover the rest.
    `lemmas` are earlier claims under the same givens, each with its steps. One is used only as far as the kernel can
    derive it from the certificates of those steps.
    """
    plain = [each for link in read_links(claim, given) for each in link.claims] if lemmas else []
    bare = {formula for each in plain for formula in each.givens}
    if lemmas and _reads_alike(plain, read_links(claim, [*given, *lemmas])):
        given = [*given, *lemmas]
    symbols = cache(partial(Symbols, given, goals=[claim]))  # Most claims come with no hint that needs it.
    proofs = [step.certificate.sequent for steps in (lemmas or {}).values() for step in steps if step.certificate]

    def with_lemmas(claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement:
        stated = tuple(formula for formula in claim.givens if formula in bare)
        added = (formula for formula in claim.givens if formula not in bare)
        shown = {each.goal: each for formula in added if (each := _derived(formula, proofs, stated))}
        usable = tuple(formula for formula in claim.givens if formula in stated or formula in shown)
        judgement = with_hints(replace(claim, givens=usable), refute=refute, advise=advise, hasty=hasty)
        if judgement.certificate is None:
            return judgement
        whole = cut(judgement.certificate.sequent, *shown.values())
        return replace(judgement, evidence=Certificate(replace(claim, givens=stated), whole))

    def with_hints(claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement:
        rejection = None
        if witness and refute:
            try:
                return Judgement(evidence=_confirm(claim, symbols(), witness))
            except (Rejected, NoValue, Unreadable) as error:
                rejection = f"the proposed witness was not accepted: {error}"
        if premises is not None:
            spared = _formulas(symbols(), given) - _formulas(symbols(), premises)
            fewer = replace(claim, givens=tuple(formula for formula in claim.givens if formula not in spared))
            # A proof from some of the givens is one from all of them. Any other verdict needs them all.
            if (judgement := judge(fewer, refute=refute, hasty=hasty, advise=False)).verdict is Verdict.PROVED:
                return judgement
        judgement = judge(claim, refute=refute, hasty=hasty, advise=advise)
        return replace(judgement, reason="; ".join(filter(None, [judgement.reason, rejection])) or None)

    return judge_claim(claim, given, judge=with_lemmas if lemmas else with_hints)


def _reads_alike(plain: Sequence[Claim], with_lemmas: Sequence[Link]) -> bool:
    """Whether the lemmas leave the problem as it was. One that used n as an index would make it an integer."""
    return all(
        bare and more and bare.goal is more.goal and set(bare.givens) <= set(more.givens)
        for bare, more in zip_longest(plain, (each for link in with_lemmas for each in link.claims))
    )


def _derived(formula: Formula, proofs: Sequence[Sequent], givens: Sequence[Formula]) -> Sequent | None:
    """The formula from the givens alone, if it is a form of what one of the proofs shows."""
    for proof in filter(None, (restated(each, formula) for each in proofs)):
        lacking = [implied(hypothesis, givens) for hypothesis in proof.hypotheses if hypothesis not in givens]
        if None not in lacking:
            return cut(proof, *filter(None, lacking))
    return None


def _formulas(symbols: Symbols, texts: Iterable[str]) -> set[Formula]:
    found: set[Formula] = set()
    for statement in (statement for text in texts for statement in symbols.read(text)):
        with suppress(Unreadable):
            found.update(symbols.given(statement))
    return found


def _confirm(claim: Claim, symbols: Symbols, witness: Witness) -> Counterexample:
    goal = unfold(claim.goal)
    unfolded = replace(claim, goal=goal, givens=(*map(unfold, claim.givens), *proper_ranges(goal)))
    return confirm_witness(unfolded, _model(unfolded, symbols, witness), proves=proves)


def _model(claim: Claim, symbols: Symbols, witness: Witness) -> Model:
    def value(written: Written | Sequence[Written]) -> Assigned:
        if isinstance(written, list | tuple):
            return tuple(_number(symbols, each) for each in written)
        return _number(symbols, written)

    probabilities = value(witness.get("probability", 1))
    chances = probabilities if isinstance(probabilities, tuple) else (probabilities,)
    sizes = {node: 1 for node in walk(claim.goal, *claim.givens) if isinstance(node, Size)}
    values: dict[Term, Assigned] = {}
    for name in (name for name in witness if name != "probability"):
        entry = symbols.term(name)
        if not isinstance(entry, Sym):
            raise Unreadable(f"{name} is not a symbol or an entry of a family")
        values[entry] = assigned = value(witness[name])
        if isinstance(assigned, tuple) and len(assigned) != len(chances):
            raise Unreadable(f"{name} needs one value for each probability")
        for index, slot in zip(entry.args, claim.domains.get(entry.name, ()), strict=False):
            if isinstance(index, Num) and slot and isinstance(slot[1], Size):
                sizes[slot[1]] = max(sizes.get(slot[1], 1), int(index.value))
    values.update(sizes.items())
    return Model(values, chances)


def _number(symbols: Symbols, written: object) -> Term | Fraction:
    term = unfold(symbols.term(str(written)))
    return term if (number := literal(term)) is None else number
