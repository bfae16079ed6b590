"""The files that a document may reach: those of its project, and no others."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.reading.source.files import Place

MAX_INCLUDED_FILES = 1_000
"""Far more than a book has chapters, figures and packages."""
MAX_INCLUSION_DEPTH = 15
"""As in TeX."""


class Unreachable(Exception):
    """Says why a file is not read, in words that follow its name."""


@dataclass
class Inputs:
    folder: Path | None
    """Where a relative name starts."""
    project: Path | None
    file: Path | None = None
    """The document itself, unless it came as a text."""
    _open: list[Path] = field(default_factory=list)
    _count: int = 0

    @staticmethod
    def of_file(path: Path, within: Path | None) -> "Inputs":
        """The project is the enclosing repository, else the folder that was named, else the file's own."""
        above = Path(os.path.realpath(path.parent))
        repository = next((folder for folder in (above, *above.parents) if os.path.exists(folder / ".git")), None)
        return Inputs(path.parent, repository or within or path.parent, path)

    def holds(self, path: Path) -> bool:
        """Links are followed first, so that none leads out of the project."""
        return self.project is not None and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self.project))

    def upwards(self) -> list[Path]:
        """The document's folder, and each above it in the project."""
        folders: list[Path] = []
        folder = self.folder
        while folder is not None and self.holds(folder) and not (folders and folder.samefile(folders[-1])):
            folders.append(folder)
            folder = Path(os.path.normpath(folder / ".."))
        return folders

    def find(self, name: str, suffixes: Sequence[str], first: Sequence[Path] = ()) -> Path:
        """Look in the `first` folders, the document's, that of the file being read, and those above the document."""
        if self.folder is None:
            raise Unreachable("is missing: no other file came with this one")
        folders = [*first, self.folder, *(path.parent for path in self._open[-1:]), *self.upwards()[1:]]
        stems = [folder / name for folder in folders]
        if self.project and (absolute := re.match(r"(?:[A-Za-z]:|~)?/", name)):
            # It was written on the author's machine, where the project lay somewhere along it.
            parts = name[absolute.end() :].split("/")
            stems += [self.project.joinpath(*parts[start:]) for start in range(len(parts))]
        choices = [Path(os.path.normpath(f"{stem}{suffix}")) for stem in stems for suffix in suffixes]
        for choice in choices:
            if self.holds(choice) and os.path.isfile(choice):
                return choice
        if not self.holds(choices[0]):
            raise Unreachable("is outside the project, so it is not read")
        raise Unreachable("is missing: there is no such file in the project")

    @contextmanager
    def reading(self, path: Path, place: Place) -> Iterator[None]:
        self._count += 1
        if len(self._open) >= MAX_INCLUSION_DEPTH:
            raise UserError(f"{place}: {path.name} includes itself, or passes the limit of {MAX_INCLUSION_DEPTH} deep")
        if self._count > MAX_INCLUDED_FILES:
            raise UserError(f"{place}: {path.name} passes the limit of {MAX_INCLUDED_FILES:,} included files")
        self._open.append(path)
        try:
            yield
        finally:
            self._open.pop()
