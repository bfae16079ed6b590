"""The audit of a ledger, as JSON, in the terminal and as a page."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from proofcheck import FileReport
from proofcheck.reports.json import report_json, step_json
from proofcheck.reports.progress import progress

from .findings import Finding, gravest, judge_ledger, refuted_by_kind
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
        from .audit_page import audit_page

        return audit_page(self.ledger, self.findings, self._file(), self.sections(), whole=self.whole)

    def sections(self) -> list["Section"]:
        """What the page holds after the steps."""
        return []

    def _file(self) -> FileReport:
        return FileReport(path=self.name, steps=tuple(step for finding in self.findings for step in finding.reported))


def _row_json(finding: Finding, explain: bool) -> dict[str, Any]:
    row, fault = finding.row, finding.fault
    data: dict[str, Any] = {"id": row.id, "title": row.title, "verdict": finding.verdict.value, "given": row.given}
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
