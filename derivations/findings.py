"""Judging the rows of a ledger, and summing up what was found."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import proofcheck
from proofcheck import Failure, Judge, Judgement, Step, Verdict
from proofcheck.reports.evidence import GRAVEST_FIRST
from proofcheck.terms import Claim

from .ledger import Fault, Kind, Ledger, Row, Statement

HEADINGS = {
    Kind.SLIP: "Slips of transcription",
    Kind.CONSEQUENCE: "Knock-on errors",
    Kind.GAP: "Real gaps in the argument",
    Kind.CONCLUSION: "The conclusion",
    None: "Other refuted steps",
}


@dataclass(frozen=True)
class Finding:
    row: Row
    steps: tuple[Step, ...]
    """One for each link of the row's claim."""
    lemmas: tuple[Step, ...] = ()
    repair: tuple[Step, ...] = ()
    """The links of the row's repair, judged only if the row is refuted."""

    @property
    def verdict(self) -> Verdict:
        return gravest(self.steps)

    @property
    def repaired(self) -> bool:
        return bool(self.repair) and gravest(self.repair) is Verdict.PROVED

    @property
    def fault(self) -> Fault | None:
        """The ledger's account of it, which counts only once the engine has refuted the row."""
        return self.row.fault if self.verdict is Verdict.REFUTED else None

    @property
    def reported(self) -> tuple[Step, ...]:
        """The steps with one remedy: the ledger's, if it gives one, and then not the engine's as well."""
        repair = self.row.repair
        if self.verdict is not Verdict.REFUTED or not (self.repaired or self.row.repair_row):
            return self.steps
        claim = repair.claim if repair and not repair.given and len(self.steps) == 1 else None
        # Where a miscopied formula happens to hold is no help.
        miscopied = self.fault is not None and self.fault.kind in (Kind.SLIP, Kind.CONSEQUENCE)
        return tuple(
            replace(step, repair=claim, holds_when=None if miscopied else step.holds_when) for step in self.steps
        )


def gravest(steps: Sequence[Step]) -> Verdict:
    return min((step.verdict for step in steps), key=GRAVEST_FIRST.index)


def judge_ledger(
    ledger: Ledger, *, jobs: int | None = None, advance: Callable[[], None] = lambda: None
) -> list[Finding]:
    # Naming the functions imports the engine, once, for the workers to inherit.
    _ = proofcheck.check_with_hints, proofcheck.check_chain
    results = proofcheck.run_tasks(judge_row, ledger.rows, jobs=jobs, on_done=lambda *_: advance())
    return [
        _unjudged(row, result) if isinstance(result, Failure) else result
        for row, result in zip(ledger.rows, results, strict=True)
    ]


def judge_row(row: Row, judge: Judge) -> Finding:
    def thrifty(claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement:
        # Looking for a repair among families is slow, and needless once the ledger explains the fault.
        return judge(claim, refute=refute, hasty=hasty, advise=advise and not (row.fault and claim.domains))

    proved: dict[str, Sequence[Step]] = {}

    def links(statement: Statement) -> tuple[Step, ...]:
        steps = proofcheck.check_with_hints(
            statement.claim,
            [*row.given, *statement.given],
            premises=statement.premises,
            witness=statement.witness,
            lemmas=proved,
            judge=thrifty,
        )
        return _placed(row, steps)

    lemmas: list[Step] = []
    for lemma in row.lemmas:
        lemmas += (steps := links(lemma))
        if gravest(steps) is Verdict.PROVED:
            proved[lemma.claim] = steps
    steps = links(row.statement)
    repair = links(row.repair) if row.repair and gravest(steps) is Verdict.REFUTED else ()
    return Finding(row, steps, tuple(lemmas), repair)


def headlines(findings: Sequence[Finding]) -> list[tuple[str, Finding, Fault]]:
    """What a report opens with: each refuted conclusion, and then the main fault, each under a label."""
    faults = [(finding, finding.fault) for finding in findings if finding.fault]
    found = [(each.row.title, each, fault) for each, fault in faults if fault.kind is Kind.CONCLUSION]
    return found + [(f"The main {fault.kind}: {each.row.title}", each, fault) for each, fault in faults if fault.main]


def refuted_by_kind(findings: Sequence[Finding]) -> Iterator[tuple[Kind | None, list[Finding]]]:
    refuted = [finding for finding in findings if finding.verdict is Verdict.REFUTED]
    for kind in HEADINGS:
        if group := [finding for finding in refuted if (finding.row.fault and finding.row.fault.kind) == kind]:
            yield kind, group


def proved_by_omission(findings: Sequence[Finding]) -> dict[str, list[str]]:
    """For each hypothesis that the text omits, the ids of the proved rows that are stated with it."""
    rows: dict[str, list[str]] = {}
    for finding in findings:
        for name in finding.row.omitted if finding.verdict is Verdict.PROVED else ():
            rows.setdefault(name, []).append(finding.row.id)
    return rows


def _unjudged(row: Row, failure: Failure) -> Finding:
    return Finding(row, _placed(row, [Step(reason=failure.reason, source=row.statement.claim)]))


def _placed(row: Row, steps: Sequence[Step]) -> tuple[Step, ...]:
    return tuple(replace(step, id=row.id, line=row.line, column=1, span=None) for step in steps)
