"""`check --watch`: only files that changed are read again, and only claims that changed are judged again."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, TypeAlias

import click

from proofcheck.cli.output import Output
from proofcheck.errors import UserError, describe
from proofcheck.judging.batch import Batch
from proofcheck.judging.verdicts import FileReport
from proofcheck.judging.workers.pool import Workers
from proofcheck.project import Project
from proofcheck.reports.evidence import counted
from proofcheck.reports.progress import progress

POLL_SECONDS = 0.1

_Stamp: TypeAlias = list[tuple[Path, int, int]]


def keep_checking(find_project: Callable[[], Project], output: Output) -> NoReturn:
    """Run until interrupted."""
    stamps: dict[Path, _Stamp] | None = None
    reports: dict[Path, FileReport] = {}
    complaint = None
    # One worker, since each remembers only the claims that it has judged itself.
    with Workers(jobs=1, remember=True) as pool:
        while True:
            try:
                project = find_project()
                current = {file: _stamp(file, project.settings.context) for file in project.files}
                if current != stamps:
                    changed = [file for file in current if current[file] != (stamps or {}).get(file)]
                    stamps, complaint, start = current, None, time.perf_counter()
                    reports.update(_check(changed, project, pool))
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


def _check(files: list[Path], project: Project, pool: Workers) -> dict[Path, FileReport]:
    batch = Batch(files, project.settings.context)
    with progress("Checking", len(batch)) as advance:
        return dict(zip(files, batch.check(pool, advance), strict=True))


def _stamp(file: Path, context: Path | None) -> _Stamp:
    """The times and sizes of all that the file's verdicts may depend on."""
    nearby = file.parent.rglob("*") if file.suffix.lower() == ".tex" else ()
    includable = sorted(path for path in nearby if path.suffix in (".tex", ".sty", ".cls"))
    sources = [path for path in (file, context, *includable) if path and path.exists()]
    return [(path, path.stat().st_mtime_ns, path.stat().st_size) for path in sources]
