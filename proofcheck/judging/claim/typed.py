"""Verdicts for claims typed with their givens, one at a time or in a claim list."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.judging.claim.conventions import other_readings
from proofcheck.judging.claim.frames import on_a_large_frame
from proofcheck.judging.claim.judge import judge as default_judge
from proofcheck.judging.claim.lists import Entry, read_claim_list
from proofcheck.judging.claim.other_numbers import allowing_for
from proofcheck.judging.verdicts import HOLDS, FileReport, Judge, Judgement, NoEvidence, Step, Suspicion, Verdict
from proofcheck.reading.claims import Link, read_links
from proofcheck.reading.conventions import customary_meanings, may_have_complex_solutions
from proofcheck.reading.formula.symbols.sorts import OtherNumbers
from proofcheck.reading.other_numbers import other_numbers_in
from proofcheck.refute.counterexample import Counterexample
from proofcheck.terms.latex import to_latex

MAX_GIVENS = 200
"""Of one claim. Real steps have under ten."""


def judge_readings(link: Link, judge: Judge = default_judge) -> Judgement:
    """The judgement of the usual reading, if every other has the same verdict."""
    first = judge(link.claims[0])
    for claim in (*link.claims[1:], *(() if first.verdict is Verdict.PROVED else link.widest)):
        other = judge(claim, advise=False)
        if other.verdict is not first.verdict:
            reason = f"one reading is {first.verdict} and another {other.verdict}: {link.ambiguity}"
            return Judgement(evidence=NoEvidence.UNREADABLE, reason=reason)
    return first


@on_a_large_frame
def judge_claim(latex: str, given: Sequence[str] = (), *, judge: Judge = default_judge) -> list[Step]:
    """One step for each link. Lines and columns are those of the claim's own text."""
    if len(given) > MAX_GIVENS:
        return [Step(evidence=NoEvidence.UNREADABLE, source=latex, reason=f"more than {MAX_GIVENS} givens, the limit")]
    worded = other_numbers_in(" ; ".join([*given, latex]))
    return [_step(latex, link, worded, judge) for link in read_links(latex, given)]


def _place(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def _step(latex: str, link: Link, worded: OtherNumbers, judge: Judge) -> Step:
    line, column = _place(latex, link.at)
    span = (*_place(latex, link.start), *_place(latex, link.end))
    step = Step(evidence=NoEvidence.UNREADABLE, source=link.source, line=line, column=column, span=span)
    if link.error:
        row, place = _place(latex, link.error.offset)
        where = f"line {row}, column {place}" if "\n" in latex else f"column {place}"
        return replace(step, reason=f"{where}: {link.error.reason}")
    judge = allowing_for(worded | link.other_numbers, judge, kept=[Verdict.REFUTED] if link.unread else [])
    judgement = judge_readings(link, judge)
    if isinstance(judgement.evidence, Counterexample) and (doubt := next(_doubts(link, judge), None)):
        reason = f"it fails as read, but {doubt}"
        judgement = replace(
            judgement, evidence=Suspicion(judgement.evidence), reason=reason, holds_when=None, repair=None
        )
    elif judgement.verdict is Verdict.VACUOUS and may_have_complex_solutions(judgement.used):
        judgement = Judgement(reason="no real numbers meet the givens, but complex ones may")
    elif link.unread and judgement.verdict in (Verdict.UNPROVED, Verdict.CONDITIONAL):
        judgement = replace(judgement, reason="; ".join(filter(None, [judgement.reason, *link.unread])))
    reading = to_latex(link.claim.goal)
    return judgement.as_step(
        source=link.source, line=line, column=column, span=span, reading=reading, claim=link.claim, context=link.unread
    )


def _doubts(link: Link, judge: Judge) -> Iterator[str]:
    """Why a claim that fails as read may be right as it was meant."""
    yield from link.unread
    yield from customary_meanings(link.claim)
    for convention, goal in other_readings(link.claim.goal, link.source):
        if goal is not link.claim.goal and judge(replace(link.claim, goal=goal), refute=False).verdict in HOLDS:
            yield f"it holds if {convention}"


def judge_entry(entry: Entry, *, judge: Judge = default_judge) -> list[Step]:
    """Steps placed on the entry's line. Their columns stay those of the claim's own text."""
    if entry.fault:
        return [
            Step(evidence=NoEvidence.UNREADABLE, source=entry.claim, line=entry.line, id=entry.id, reason=entry.fault)
        ]
    steps = judge_claim(entry.claim, entry.given, judge=judge)
    return [replace(step, line=entry.line, id=entry.id, span=None) for step in steps]


def judge_claim_list(path: Path, *, judge: Judge = default_judge) -> FileReport:
    try:
        entries = read_claim_list(path)
    except UserError as error:
        return FileReport(path=str(path), error=str(error))
    return FileReport(
        path=str(path), steps=tuple(step for entry in entries for step in judge_entry(entry, judge=judge))
    )
