"""Workflow commands that GitHub Actions shows as annotations on the lines of a pull request."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from proofcheck.judging.verdicts import FileReport, Step, Verdict
from proofcheck.reports.baseline import Comparison
from proofcheck.reports.digest import by_cause, likely_slips, placed
from proofcheck.reports.evidence import MEANINGS
from proofcheck.reports.typeset import summary

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(files: Sequence[FileReport], comparison: Comparison | None = None) -> Iterator[str]:
    """GitHub keeps only the first ten of each level, so what matters most comes first."""
    steps = placed(files)
    if comparison:
        yield from (_on_step("error", one.path, one.step, f" ({one.words})") for one in comparison.regressions)
    else:
        for path, step in likely_slips(steps):
            yield _on_step("warning" if step.verdict is Verdict.SUSPECT else "error", path, step)
    for file in comparison.broken if comparison else files:
        if file.error:
            yield _command("error", file.error, file=_from_root(file.path), title="not checked")
    if not comparison:
        # One step of each cause comes before the second of any.
        ranked = ((rank, one) for group in by_cause(steps) for rank, one in enumerate(group.members))
        yield from (_on_step("notice", *one) for _, one in sorted(ranked, key=lambda pair: pair[0]))


def _on_step(level: str, path: str, step: Step, remark: str = "") -> str:
    title = f"{step.verdict}{remark}: {MEANINGS[step.verdict]}"
    return _command(level, summary(step), file=_from_root(path), line=step.line, col=step.column, title=title)


def _from_root(path: str) -> str:
    """GitHub finds a file only by its path in the repository, wherever the command was run."""
    whole = Path(os.path.realpath(path))
    # A checkout that was downloaded as an archive has no .git.
    workspace = Path(os.path.realpath(os.environ.get("GITHUB_WORKSPACE", ".")))
    root = next((folder for folder in whole.parents if (folder / ".git").exists()), workspace)
    return (whole.relative_to(root) if whole.is_relative_to(root) else Path(path)).as_posix()


def _command(level: str, message: str, **properties: object) -> str:
    listed = ",".join(f"{name}={str(value).translate(_IN_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {listed}::{message.translate(_IN_MESSAGE)}"
