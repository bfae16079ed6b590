"""`check --watch`: only files that changed are read again, and only claims that changed are judged again."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn, TypeAlias

import click

from proofcheck.cli.output import Output
from proofcheck.errors import UserError, describe
from proofcheck.judging.batch import Batch
from proofcheck.judging.verdicts import ACCUSED, FileReport, Step
from proofcheck.judging.workers.pool import Workers
from proofcheck.project import Project
from proofcheck.reports.evidence import counted
from proofcheck.reports.files import stamp
from proofcheck.reports.progress import progress

POLL_SECONDS = 0.1

_Stamps: TypeAlias = dict[Path, tuple[int, int] | None]
"""The time and size of each file, or None if it does not exist."""


def keep_checking(find_project: Callable[[], Project], output: Output, cache: Path | None) -> NoReturn:
    """Run until interrupted."""
    stamps: dict[Path, _Stamps] | None = None
    sources: dict[Path, set[Path]] = {}
    reports: dict[Path, FileReport] = {}
    complaint = None
    # One worker, since each remembers only the claims that it has judged itself.
    with Workers(jobs=1, remember=True, cache=cache) as pool:
        while True:
            try:
                project = find_project()
                context = project.settings.context
                current = {file: _stamps(file, context, sources.get(file, ())) for file in project.files}
                if current != stamps:
                    changed = [file for file in current if current[file] != (stamps or {}).get(file)]
                    stamps, complaint, start = current, None, time.perf_counter()
                    batch = Batch(changed, context)
                    with progress("Checking", len(batch)) as advance:
                        reports.update(
                            zip(changed, batch.check(pool, advance, _flag if reports else None), strict=True)
                        )
                    for file, read in zip(changed, batch.sources, strict=True):
                        sources.setdefault(file, set()).update(read)
                        # The earlier stamps are kept, so that a save during the check is noticed.
                        stamps[file] = _stamps(file, context, read) | stamps[file]
                    click.clear()
                    output.show(project.without_included([reports[file] for file in current]))
                    took = f"{counted(len(changed), 'file')} in {time.perf_counter() - start:.3f} s"
                    click.echo(f"Checked {took}. Watching for changes; Ctrl-C stops.", err=True)
            except BrokenPipeError:
                raise
            except (UserError, OSError) as error:  # The settings may be half edited, or a file half saved.
                if describe(error) != complaint:
                    complaint = describe(error)
                    click.echo(f"error: {complaint}", err=True)
            time.sleep(POLL_SECONDS)


def _flag(path: str, step: Step) -> None:
    """A slip costs the later steps a premise, so the rest of the check may take far longer than finding it did."""
    if step.verdict in ACCUSED and not step.follows_from:
        click.echo(f"{step.path or path}:{step.line}:{step.column}: {step.verdict} (still checking)", err=True)


def _stamps(file: Path, context: Path | None, read: Iterable[Path]) -> _Stamps:
    """Of the files that were read for this one, and of those nearby, one of which may be an input that was missing."""
    nearby = file.parent.rglob("*") if file.suffix.lower() == ".tex" else ()
    includable = (path for path in nearby if path.suffix in (".tex", ".sty", ".cls"))
    return {path: stamp(path) for path in (file, context, *read, *includable) if path}
