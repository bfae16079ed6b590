"""Workflow commands that GitHub Actions shows as annotations on the lines of a pull request."""

from collections.abc import Iterator, Sequence

from proofcheck.judging.verdicts import FileReport, Verdict
from proofcheck.reports.evidence import FAULTS, MEANINGS, SETTLED
from proofcheck.reports.typeset import summary

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(files: Sequence[FileReport]) -> Iterator[str]:
    for file in files:
        if file.error:
            yield _command("error", file.error, file=file.path, title="not checked")
        for step in file.steps:
            if step.verdict not in SETTLED:
                yield _command(
                    "error" if step.verdict in FAULTS else "warning" if step.verdict is Verdict.SUSPECT else "notice",
                    summary(step),
                    file=step.path or file.path,
                    line=step.line,
                    col=step.column,
                    title=f"{step.verdict}: {MEANINGS[step.verdict]}",
                )


def _command(level: str, message: str, **properties: object) -> str:
    listed = ",".join(f"{name}={str(value).translate(_IN_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {listed}::{message.translate(_IN_MESSAGE)}"
