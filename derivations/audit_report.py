"""The audit of a ledger, as JSON, in the terminal and as a page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from proofcheck import FileReport, Verdict
from proofcheck.reports.json import report_json, step_json
from proofcheck.reports.progress import progress

from .findings import HEADINGS, Finding, gravest, judge_ledger, proved_by_omission, refuted_by_kind
from .ledger import read_ledger

if TYPE_CHECKING:
    from proofcheck.reports.html import Section


class AuditReport:
    def __init__(self, path: Path, only: Sequence[str] = (), jobs: int | None = None, name: str | None = None) -> None:
        ledger = read_ledger(path)
        self.name, self.whole = name or str(path), not only
        self.ledger = ledger if self.whole else ledger.only(only)
        with progress("Auditing", len(self.ledger.rows)) as advance:
            self.findings = judge_ledger(self.ledger, jobs=jobs, advance=advance)

    def as_json(self, explain: bool = False) -> dict[str, Any]:
        return report_json([self._file()], explain=explain) | {
            "rows": [_row_json(finding, explain) for finding in self.findings],
            "summary": {
                kind or "other": [finding.row.id for finding in group] for kind, group in refuted_by_kind(self.findings)
            },
        }

    def print(self, explain: bool = False) -> None:
        from .audit_terminal import print_audit

        print_audit(self.ledger, self.findings, whole=self.whole, explain=explain)

    def as_page(self) -> str:
        from proofcheck.reports.html import Note, report_page
        from proofcheck.reports.markup import paragraph, table

        intro = [*map(paragraph, self.ledger.about)]
        # A terminal shows its last lines and a page its first, so here the conclusion leads.
        for kind, group in reversed(list(refuted_by_kind(self.findings))):
            rows = [(row.id, row.title, row.fault.why if row.fault else "") for row in (found.row for found in group)]
            intro.append(table(("Row", HEADINGS[kind], "Why"), rows))
        for name, ids in proved_by_omission(self.findings).items():
            intro.append(paragraph(f"Proved by assuming {name}, which the text leaves unsaid: {', '.join(ids)}."))
        intro += [paragraph(self.ledger.closing)] if self.ledger.closing else []
        notes = {finding.row.id: Note(finding.row.title, list(_remarks(finding))) for finding in self.findings}
        return report_page([self._file()], title=self.ledger.title, intro=intro, notes=notes, sections=self.sections())

    def sections(self) -> list["Section"]:
        """What the page holds after the steps."""
        return []

    def _file(self) -> FileReport:
        # A repair from the ledger takes the place of the engine's suggestion, unless it needs more hypotheses.
        steps = [
            replace(step, repair=repair.claim)
            if (repair := finding.row.repair) and finding.repaired and not repair.given and len(finding.steps) == 1
            else step
            for finding in self.findings
            for step in finding.steps
        ]
        return FileReport(path=self.name, steps=tuple(steps))


def _row_json(finding: Finding, explain: bool) -> dict[str, Any]:
    row = finding.row
    data: dict[str, Any] = {"id": row.id, "title": row.title, "verdict": finding.verdict.value, "given": row.given}
    fault = row.fault if finding.verdict is Verdict.REFUTED else None
    optional = {
        "where": row.where,
        "omitted": row.omitted,
        "lemmas": [step_json(step, explain=explain) for step in finding.lemmas],
        "fault": fault and {"kind": fault.kind.value, "why": fault.why, "of": fault.of},
        "repair": finding.repair
        and row.repair
        and {"claim": row.repair.claim, "given": row.repair.given, "verdict": gravest(finding.repair).value},
        "repair_row": row.repair_row,
    }
    return data | {key: value for key, value in optional.items() if value}


def _remarks(finding: Finding) -> Iterator[str]:
    row = finding.row
    if row.where:
        yield f"Setting: {row.where}."
    if row.omitted:
        yield f"This assumes {', '.join(row.omitted)}, which the text leaves unsaid."
    if row.fault and finding.verdict is Verdict.REFUTED:
        yield f"{row.fault.label.capitalize()}. {row.fault.why}"
    if row.repair and finding.repaired and row.repair.given:
        yield f"Repair, proved: {row.repair.words}."
    if row.repair_row:
        yield f"For a repair, see row {row.repair_row}."
    for lemma in finding.lemmas:
        yield f"On the way, {lemma.verdict}: ${lemma.source.strip()}$."
    if row.given:
        yield "Given: " + "; ".join(f"${given}$" for given in row.given) + "."
