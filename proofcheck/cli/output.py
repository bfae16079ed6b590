"""Where the verdicts of `claim` and `check` go, and the exit status that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from proofcheck.errors import COULD_NOT_RUN
from proofcheck.judging.verdicts import FileReport, Verdict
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
    github: bool = False

    def __post_init__(self) -> None:
        if self.html:
            self.outputs.reserve(self.html, REPORT)

    def show(self, files: Sequence[FileReport]) -> None:
        with self.outputs:
            if self.html:
                from proofcheck.reports.html import report_page

                self.outputs.write(self.html, report_page(files))
            self._print(files)

    def _print(self, files: Sequence[FileReport]) -> None:
        for file in files:
            if file.error:
                from proofcheck.reports.typeset import file_error

                click.echo(f"error: {file_error(file)}", err=True)
        if self.github:
            from proofcheck.reports.github import annotations

            for annotation in annotations(files):
                click.echo(annotation)
        if self.as_json:
            from proofcheck.reports.json import dumps, report_json

            click.echo(dumps(report_json(files, explain=self.explain)))
        elif not _none_checked(files):
            from proofcheck.reports.terminal import print_report

            print_report(files, show_all=self.show_all, explain=self.explain)


def exit_status(files: Sequence[FileReport], *, fail_undecided: bool = True) -> int:
    verdicts = {step.verdict for file in files for step in file.steps}
    unchecked = [Path(file.path) for file in files if file.error]
    if _none_checked(files) or not all(path.exists() for path in unchecked):
        return COULD_NOT_RUN
    if verdicts & FAULTS:
        return FAULT
    if unchecked:
        return COULD_NOT_RUN
    return PASSED if not fail_undecided or (Verdict.PROVED in verdicts and verdicts <= SETTLED) else UNDECIDED


def _none_checked(files: Sequence[FileReport]) -> bool:
    return bool(files) and all(file.error for file in files)
