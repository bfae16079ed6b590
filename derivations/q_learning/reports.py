"""The two reports on the lecture: the audit of its slides, and the check of the repaired proof."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import proofcheck
from proofcheck import Failure, FileReport, Judge, Step, UserError, Verdict
from proofcheck.reports.json import report_json
from proofcheck.reports.progress import progress

from ..audit_report import AuditReport
from ..ledger import read_ledger
from . import COIN, CORRECTED, FRESH_SAMPLES, LEDGER, symbolic

if TYPE_CHECKING:
    from proofcheck.reports.html import Section


class SlidesReport(AuditReport):
    def __init__(self, only: Sequence[str] = (), jobs: int | None = None) -> None:
        super().__init__(LEDGER, only, jobs, name="Q-learning slides")

    def sections(self) -> list["Section"]:
        from proofcheck.reports.html import Section
        from proofcheck.reports.markup import figure, paragraph, side_by_side

        from ..derivation_formats import html_blocks
        from . import plots, simulation

        if not self.whole:
            return []
        result = simulation.run_simulation(*simulation.choose_learner(), steps=800, runs=200)
        captions = f"The simulated error beside each bound. {result.setting}.", "Where the rate of line 120 fails."
        figures = side_by_side(*map(figure, plots.panels(result), captions))
        blocks = [figures, paragraph(" ".join(simulation.findings(result)))]
        derivations = map(symbolic.derive, symbolic.NAMES)
        return [Section("Simulation", blocks), *(Section(each.title, html_blocks(each)) for each in derivations)]


class CorrectedReport:
    TITLE = "The repaired proof that Q-learning converges"
    DOCUMENTS = (CORRECTED, FRESH_SAMPLES, COIN)

    def __init__(self, jobs: int | None = None) -> None:
        self.files: list[FileReport] = []
        with progress("Checking", len(self.DOCUMENTS)) as advance:
            results = proofcheck.run_tasks(_check, self.DOCUMENTS, jobs=jobs, on_done=lambda *_: advance())
        for path, result in zip(self.DOCUMENTS, results, strict=True):
            if isinstance(result, Failure):
                raise UserError(f"{path}: {result.reason}")
            if result.error:
                raise UserError(result.error)
            self.files.append(result)

    def as_json(self, explain: bool = False) -> dict[str, Any]:
        return report_json(self._portable(), explain=explain)

    def print(self, explain: bool = False) -> None:
        from proofcheck.reports.terminal import print_report

        from ..audit_terminal import Screen, print_statement, statement

        screen = Screen()
        screen.heading(self.TITLE)
        print_statement(screen, read_ledger(LEDGER).repaired)
        for name, step in self._theorems().items():
            screen.verdict(step.verdict, f"Theorem {name}")
        for file in self.files:
            screen.line(f"\n{file.path}")
            results = [step for step in file.steps if step.id and step.verdict is not Verdict.ASSUMED]
            for heading, steps in (("Assumed: definitions and hypotheses", _assumed(file)), ("Results", results)):
                screen.line()
                screen.heading(heading)
                for step in steps:
                    screen.step(step.verdict, f"({step.id})" if step.id else f"line {step.line}", statement(step))
        screen.line()
        print_report(self.files, explain=explain)

    def as_page(self) -> str:
        from markupsafe import Markup

        from proofcheck.reports.document import written
        from proofcheck.reports.html import Section, anchor, report_page
        from proofcheck.reports.markup import card, folded, link, paragraph, table

        verdicts = [
            paragraph(Markup("{} is {}.").format(link(f"file-1-{anchor(name)}", f"Theorem {name}"), step.verdict))
            for name, step in self._theorems().items()
        ]
        lead = Section("The theorem", [card(*map(paragraph, read_ledger(LEDGER).repaired)), *verdicts])
        intro = []
        for file in self._portable():
            rows = [(str(step.line), f"${step.reading or step.source}$", step.id or "") for step in _assumed(file)]
            intro.append(folded(f"`{file.path}` assumes only these", table(("Line", "Statement", "Label"), rows)))
        texts = [written(path) for path in self.DOCUMENTS]
        return report_page(self._portable(), title=self.TITLE, lead=[lead], intro=intro, texts=texts)

    def _theorems(self) -> dict[str, Step]:
        return {step.id: step for step in self.files[0].steps if step.id and step.id in ("A", "B")}

    def _portable(self) -> list[FileReport]:
        """The reports without the place of the installation, which differs between machines."""
        return [replace(file, path=Path(file.path).name) for file in self.files]


def _assumed(file: FileReport) -> list[Step]:
    return [step for step in file.steps if step.verdict is Verdict.ASSUMED]


def _check(path: Path, judge: Judge) -> FileReport:
    return proofcheck.check_file(path, judge=judge)
