"""Checking files and claims in workers: one task a document, and a few entries of a claim list at a time.

The readers and the engine are imported only where they are needed, since a cached document needs neither.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from proofcheck.errors import UserError, describe
from proofcheck.judging.claim.lists import Entry, read_claim_list
from proofcheck.judging.verdicts import FileReport, Judge, Step
from proofcheck.judging.workers.guard import Guard
from proofcheck.judging.workers.pool import STEP_SECONDS, Failure, Workers, run_tasks

if TYPE_CHECKING:
    from proofcheck.reading.document.opening import Opened

CLAIM_LIST_SUFFIX = ".jsonl"
ENTRIES_A_TASK = 8
"""Enough to hide the cost of a message, and few enough that the workers finish together."""

_Part: TypeAlias = Path | list[Entry]


class _Checked(NamedTuple):
    report: FileReport
    sources: set[Path]


class Batch:
    """Files to be checked. Its length is the number of tasks, for a progress bar."""

    def __init__(self, paths: Sequence[Path], context: Path | None) -> None:
        self._context = context
        self.sources: list[set[Path]] = [{path} for path in paths]
        """For each file, all that were read to check it."""
        self._blank = [FileReport(path=str(path)) for path in paths]
        self._parts: list[tuple[int, _Part]] = []
        # Large files go first, so that none is left to run alone at the end.
        for index, path in sorted(enumerate(paths), key=lambda pair: -_size(pair[1])):
            try:
                self._parts += [(index, part) for part in _split(path)]
            except (UserError, OSError) as error:
                self._blank[index] = FileReport(path=str(path), error=describe(error))

    def __len__(self) -> int:
        return len(self._parts)

    def check(
        self,
        pool: Workers,
        advance: Callable[[], None] = lambda: None,
        on_step: Callable[[str, Step], None] | None = None,
    ) -> list[FileReport]:
        """`on_step(path, step)` is called for each step that is judged anew, before its file is done."""
        results = pool.run(
            partial(_check_part, self._context, {}),
            [part for _, part in self._parts],
            on_done=lambda *_: advance(),
            on_step=(lambda at, step: on_step(self._blank[self._parts[at][0]].path, step)) if on_step else None,
        )
        reports = list(self._blank)
        listed: dict[int, list[Step]] = {}
        for (index, part), result in zip(self._parts, results, strict=True):
            if isinstance(part, list):
                steps = _one_by_one(part, pool) if isinstance(result, Failure) else result.report.steps
                listed.setdefault(index, []).extend(steps)
            elif isinstance(result, Failure):
                reports[index] = replace(reports[index], error=result.reason)
            else:
                reports[index] = result.report
                self.sources[index] |= result.sources
        for index, steps in listed.items():
            reports[index] = replace(reports[index], steps=tuple(steps))
        return reports


def check_unsaved(
    path: Path,
    context: Path | None,
    unsaved: Mapping[str, str],
    pool: Workers,
    stale: Callable[[], bool],
    on_step: Callable[[Step], None],
) -> FileReport:
    """A document as an editor has it. `unsaved` gives the text of the open files, by their real paths."""
    work = partial(_check_part, context, unsaved)
    (result,) = pool.run(work, [path], stale=stale, on_step=lambda _, step: on_step(step))
    return FileReport(path=str(path), error=result.reason) if isinstance(result, Failure) else result.report


def check_claim(latex: str, given: Sequence[str]) -> list[Step]:
    """One step a link of the chain."""
    import proofcheck.judging.claim.typed  # noqa: F401  (Here, so that it takes none of the worker's few seconds.)

    work = partial(_check_claim, given)
    (result,) = run_tasks(work, [latex], jobs=1, seconds=STEP_SECONDS)
    if isinstance(result, Failure):
        return [Step(reason=result.reason, source=latex)]
    return result


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _split(path: Path) -> Sequence[_Part]:
    if not path.exists():
        raise UserError(f"{path}: no such file or folder")
    if path.suffix.lower() != CLAIM_LIST_SUFFIX:
        return [path]
    entries = read_claim_list(path)
    return [entries[start : start + ENTRIES_A_TASK] for start in range(0, len(entries), ENTRIES_A_TASK)]


def _one_by_one(entries: list[Entry], pool: Workers) -> list[Step]:
    """Trouble in reading one entry must not cost its neighbours their verdicts."""
    results = pool.run(partial(_check_part, None, {}), [[entry] for entry in entries], seconds=STEP_SECONDS)
    steps: list[Step] = []
    for entry, result in zip(entries, results, strict=True):
        if isinstance(result, Failure):
            steps.append(Step(reason=result.reason, source="", line=entry.line, id=entry.id))
        else:
            steps.extend(result.report.steps)
    return steps


def _check_part(context: Path | None, unsaved: Mapping[str, str], part: _Part, guard: Guard) -> _Checked:
    if isinstance(part, list):
        return _Checked(guard.cached(part, partial(_check_entries, part, guard)), set())
    from proofcheck.reading.document.opening import open_document
    from proofcheck.reading.source.files import Loading

    with Loading(unsaved) as loading:
        try:
            opened = open_document(part, context)
            report = guard.cached((str(part), opened), partial(_check_document, part, opened, guard))
        except UserError as error:
            report = FileReport(path=str(part), error=str(error))
    return _Checked(report, loading.listed)


def _check_entries(entries: list[Entry], judge: Judge) -> FileReport:
    from proofcheck.judging.claim.typed import judge_entry

    return FileReport(path="", steps=tuple(step for entry in entries for step in judge_entry(entry, judge=judge)))


def _check_document(path: Path, opened: "Opened", guard: Guard) -> FileReport:
    from proofcheck.judging.document.steps import check_opened

    return check_opened(path, opened, guard, guard, guard.announce)


def _check_claim(given: Sequence[str], latex: str, judge: Judge) -> list[Step]:
    from proofcheck.judging.claim.typed import judge_claim

    return judge_claim(latex, given, judge=judge)
