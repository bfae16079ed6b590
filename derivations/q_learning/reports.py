"""The two reports on the lecture: the audit of its slides, and the check of the repaired proof."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import proofcheck
from proofcheck import Failure, FileReport, Judge, Step, UserError, Verdict
from proofcheck.reports.json import report_json

from ..audit_report import AuditReport
from . import CORRECTED, LEDGER, symbolic

if TYPE_CHECKING:
    from proofcheck.reports.html import Section


class SlidesReport(AuditReport):
    def __init__(self, only: Sequence[str] = (), jobs: int | None = None) -> None:
        super().__init__(LEDGER, only, jobs, name="Q-learning slides")

    def sections(self) -> list["Section"]:
        from proofcheck.reports.html import Section
        from proofcheck.reports.markup import figure, paragraph

        from ..derivation_formats import html_blocks
        from . import plots, simulation

        if not self.whole:
            return []
        result = simulation.run_simulation(*simulation.choose_learner(), steps=800, runs=200)
        caption = "Left: the simulated error beside each bound. Right: where the rate of line 120 fails."
        blocks = [figure(plots.picture(result), caption), paragraph(" ".join(simulation.findings(result)))]
        derivations = map(symbolic.derive, symbolic.NAMES)
        return [Section("Simulation", blocks), *(Section(each.title, html_blocks(each)) for each in derivations)]


class CorrectedReport:
    TITLE = "The repaired proof that Q-learning converges"

    def __init__(self) -> None:
        (result,) = proofcheck.run_tasks(_check, [CORRECTED], jobs=1)
        if isinstance(result, Failure):
            raise UserError(f"{CORRECTED}: {result.reason}")
        if result.error:
            raise UserError(result.error)
        self.file = result
        self.assumed = [step for step in result.steps if step.verdict is Verdict.ASSUMED]

    def as_json(self, explain: bool = False) -> dict[str, Any]:
        return report_json([self._portable()], explain=explain)

    def print(self, explain: bool = False) -> None:
        from proofcheck.reports.terminal import print_report

        from ..audit_terminal import Screen, statement

        def show(heading: str, steps: Sequence[Step]) -> None:
            screen.heading(heading)
            for step in steps:
                screen.verdict(step.verdict, f"line {step.line}" + (f" [{step.id}]" if step.id else ""))
                screen.formula("", statement(step))
            screen.line()

        screen = Screen()
        screen.words("", self.TITLE, "bold")
        screen.line(f"{CORRECTED}\n")
        show("Assumed: definitions and hypotheses", self.assumed)
        show("Labelled results", [step for step in self.file.steps if step.id and step.verdict is not Verdict.ASSUMED])
        print_report([self.file], explain=explain)

    def as_page(self) -> str:
        from proofcheck.reports.html import report_page
        from proofcheck.reports.markup import math, paragraph, table

        rows = [
            (str(step.line), step.id or "", math(step.claim.goal) if step.claim else f"${step.source}$")
            for step in self.assumed
        ]
        intro = [
            paragraph("Only these definitions and hypotheses are assumed:"),
            table(("Line", "Label", "Statement"), rows),
        ]
        return report_page([self._portable()], title=self.TITLE, intro=intro)

    def _portable(self) -> FileReport:
        """The report without the place of the installation, which differs between machines."""
        return replace(self.file, path=CORRECTED.name)


def _check(path: Path, judge: Judge) -> FileReport:
    return proofcheck.check_file(path, judge=judge)
