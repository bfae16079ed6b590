"""Where the verdicts of `claim` and `check` go, and the exit status that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from proofcheck.errors import COULD_NOT_RUN
from proofcheck.judging.verdicts import FileReport, Verdict
from proofcheck.reports.baseline import Baseline, Comparison
from proofcheck.reports.evidence import FAULTS, SETTLED
from proofcheck.reports.files import REPORT, Outputs

PASSED, FAULT, UNDECIDED = 0, 1, 3


@dataclass(frozen=True, kw_only=True)
class Output:
    as_json: bool
    html: Path | None
    explain: bool
    show_all: bool
    outputs: Outputs
    show_undecided: bool = False
    github: bool = False
    baseline: Baseline | None = None

    def __post_init__(self) -> None:
        if self.html:
            self.outputs.reserve(self.html, REPORT)

    def show(self, files: Sequence[FileReport]) -> Comparison | None:
        comparison = self.baseline.compare(files) if self.baseline else None
        with self.outputs:
            if self.html:
                from proofcheck.reports.html import report_page

                self.outputs.write(self.html, report_page(files))
            self._print(files, comparison)
        return comparison

    def _print(self, files: Sequence[FileReport], comparison: Comparison | None) -> None:
        for file in files:
            if file.error:
                from proofcheck.reports.typeset import file_error

                click.echo(f"error: {file_error(file)}", err=True)
        if self.github:
            from proofcheck.reports.github import annotations

            for annotation in annotations(files, comparison):
                click.echo(annotation)
        if self.as_json:
            from proofcheck.reports.json import dumps, report_json

            click.echo(dumps(report_json(files, explain=self.explain)))
        elif not _none_checked(files):
            from proofcheck.reports.terminal import print_comparison, print_report

            if not comparison or self.show_all or self.show_undecided:
                print_report(files, show_all=self.show_all, show_undecided=self.show_undecided, explain=self.explain)
            if comparison:
                print_comparison(files, comparison, explain=self.explain)


def exit_status(
    files: Sequence[FileReport], comparison: Comparison | None = None, *, fail_undecided: bool = True
) -> int:
    verdicts = {step.verdict for file in files for step in file.steps}
    unchecked = [Path(file.path) for file in files if file.error]
    if not all(path.exists() for path in unchecked):
        return COULD_NOT_RUN
    if comparison:
        return FAULT if comparison.regressions else COULD_NOT_RUN if comparison.broken else PASSED
    if verdicts & FAULTS:
        return FAULT
    if unchecked:
        return COULD_NOT_RUN
    return PASSED if not fail_undecided or (Verdict.PROVED in verdicts and verdicts <= SETTLED) else UNDECIDED


def _none_checked(files: Sequence[FileReport]) -> bool:
    return bool(files) and all(file.error for file in files)
