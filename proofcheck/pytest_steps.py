"""Under `pytest --proofcheck`, each document is a collector and each of its steps a test."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from proofcheck.errors import UserError, describe
from proofcheck.judging.batch import Batch
from proofcheck.judging.verdicts import FileReport, Step, Verdict
from proofcheck.judging.workers.pool import Workers
from proofcheck.project import CHECKED_SUFFIXES, Project
from proofcheck.reports.baseline import Baseline, Comparison
from proofcheck.reports.evidence import FAULTS, MEANINGS, SETTLED
from proofcheck.reports.typeset import file_error, plain, summary


class StepCollection:
    """The plugin's state. All files are checked together, in workers, when the first is collected."""

    def __init__(self, config: pytest.Config) -> None:
        paths = [config.invocation_params.dir / argument.partition("::")[0] for argument in config.args]
        context = config.getoption("proofcheck_context")
        try:
            self._project = Project(paths or [config.rootpath], context=context and Path(context))
            baseline = self._project.settings.baseline
            self._baseline = Baseline(baseline) if baseline else None
        except (UserError, OSError) as error:
            raise pytest.UsageError(describe(error)) from error
        self._files = {
            os.path.realpath(file) for file in self._project.files if file.suffix.lower() in CHECKED_SUFFIXES
        }
        self._strict = bool(config.getoption("proofcheck_strict") or self._project.settings.fail_undecided)

    @cached_property
    def reports(self) -> dict[str, FileReport]:
        batch = Batch([Path(file) for file in sorted(self._files)], self._project.settings.context)
        with Workers() as pool:
            return {report.path: report for report in self._project.without_included(batch.check(pool))}

    @cached_property
    def _comparison(self) -> Comparison | None:
        return self._baseline.compare(list(self.reports.values())) if self._baseline else None

    def fails(self, step: Step) -> bool:
        if self._comparison:
            return any(step is worse.step for worse in self._comparison.regressions)
        return step.verdict in FAULTS or (self._strict and step.verdict not in SETTLED)

    def is_broken(self, report: FileReport) -> bool:
        return report in self._comparison.broken if self._comparison else report.error is not None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        wanted = os.path.realpath(file_path) in self._files
        return ProofFile.from_parent(parent, path=file_path, collection=self) if wanted else None


class ProofFile(pytest.File):
    def __init__(self, *, collection: StepCollection, **rest: Any) -> None:
        super().__init__(**rest)
        self._collection = collection

    def collect(self) -> Iterator[pytest.Item]:
        report = self._collection.reports.get(os.path.realpath(self.path), FileReport(path=""))
        # A failing test, since an error in collection would stop the other files' tests.
        if self._collection.is_broken(report):
            yield StepItem.from_parent(self, name="file", line=1, failure=file_error(report))
        seen: Counter[str] = Counter()
        for step in report.steps:
            if step.verdict is Verdict.ASSUMED and not self._collection.fails(step):
                continue
            name = f"{Path(step.path).name}-line-{step.line}" if step.path else f"line-{step.line}"
            seen[name] += 1
            yield self._item(step, name if seen[name] == 1 else f"{name}.{seen[name]}")

    def _item(self, step: Step, name: str) -> pytest.Item:
        fails = self._collection.fails(step)
        heading = f"{step.verdict}: {MEANINGS[step.verdict]}"
        place = f"{os.path.relpath(step.path or self.path)}:{step.line}:{step.column}"
        failure = f"{heading}\n{place}: {summary(step)}" if fails else None
        item = StepItem.from_parent(self, name=name, line=step.line, included=step.path, failure=failure)
        if not fails and step.verdict is not Verdict.PROVED:
            why = f"needs {', '.join(step.needs)}" if step.needs else plain(step.reason or MEANINGS[step.verdict])
            item.add_marker(pytest.mark.skip(reason=f"{step.verdict}: {why}"))
        return item


class StepItem(pytest.Item):
    def __init__(self, *, line: int, failure: str | None, included: str | None = None, **rest: Any) -> None:
        super().__init__(**rest)
        self._line, self._failure, self._included = line, failure, included

    def runtest(self) -> None:
        if self._failure:
            pytest.fail(self._failure, pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: object = None) -> str:
        return str(excinfo.value)

    def reportinfo(self) -> tuple[Path, int, str]:
        return Path(self._included or self.path), self._line - 1, f"{self.path.name}:{self._line}"
