"""From the paths that a user names to the files that get checked."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.judging.batch import CLAIM_LIST_SUFFIX
from proofcheck.judging.verdicts import FileReport
from proofcheck.reading.source.markup import CONVERTED, SUFFIXES
from proofcheck.settings import find_settings

CHECKED_SUFFIXES = SUFFIXES | {*CONVERTED, CLAIM_LIST_SUFFIX}


class Project:
    """The settings for some paths, and their files: each once, in a fixed order.

    A file that is named outright is always checked, unless `force_ignore` lets the settings exclude it.
    """

    def __init__(self, paths: Sequence[Path], *, context: Path | None = None, force_ignore: bool = False) -> None:
        if context and not context.is_file():
            raise UserError(f"{context}: no such context file")
        settings = find_settings(paths)
        self.settings = replace(settings, context=context or settings.context)
        found: dict[str, Path] = {}
        for path in paths:
            files = list(self._under(path)) if path.is_dir() else [path]
            if path.is_dir() or force_ignore:
                files = [file for file in files if self._wanted(file)]
            if path.is_dir():
                files = _without_printed(files)
            for file in files:
                found.setdefault(os.path.realpath(file), file)
        self.files = list(found.values())

    def inputs(self) -> list[Path]:
        return [*self.files, self.settings.context] if self.settings.context else self.files

    @staticmethod
    def without_included(reports: Sequence[FileReport]) -> list[FileReport]:
        """Drop a file that another one includes: alone, it lacks that file's macros and hypotheses."""
        includes = {
            os.path.realpath(report.path): {os.path.realpath(path) for path in {s.path for s in report.steps} if path}
            for report in reports
        }
        included = {
            inner for outer, paths in includes.items() for inner in paths if outer not in includes.get(inner, ())
        }
        return [report for report in reports if os.path.realpath(report.path) not in included]

    def _wanted(self, file: Path) -> bool:
        if file.suffix.lower() not in CHECKED_SUFFIXES or self.settings.ignores(file):
            return False
        return not self.settings.context or os.path.realpath(file) != os.path.realpath(self.settings.context)

    def _under(self, folder: Path) -> Iterator[Path]:
        for path in sorted(folder.iterdir()):
            if path.name.startswith("."):
                continue
            if path.is_file():
                yield path
            elif path.is_dir() and not (path.is_symlink() or _holds_packages(path) or self.settings.ignores(path)):
                yield from self._under(path)


def _without_printed(files: Sequence[Path]) -> list[Path]:
    """Among LaTeX files a PDF is their output or a figure. Elsewhere it is output if its source has its name."""
    has_latex = any(file.suffix.lower() == ".tex" for file in files)
    sources = {file.with_suffix("") for file in files if file.suffix.lower() != ".pdf"}
    return [
        file for file in files if file.suffix.lower() != ".pdf" or not (has_latex or file.with_suffix("") in sources)
    ]


def _holds_packages(folder: Path) -> bool:
    return folder.name == "node_modules" or folder.suffix == ".egg-info" or (folder / "pyvenv.cfg").exists()
