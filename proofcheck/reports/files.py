"""The files that a command writes. None replaces a file of another kind, and an interruption never leaves half of one.

with Outputs(inputs) as outputs:
    outputs.reserve(path, REPORT)  # Before the work, so that a refusal wastes none.
    outputs.write(path, page)  # Before anything is printed, since standard output may be a closed pipe.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Self, TypeAlias

import click

from proofcheck.errors import UserError

MAX_NAMED_FILES = 12  # In one folder. Past that, such as for a class's feedback, the folder is named with a count.

Kind: TypeAlias = Callable[[Path], None]
"""Given a file that is not empty, it raises `UserError` unless replacing the file would lose nobody's work."""
_Stamp: TypeAlias = tuple[int, int] | None


class Outputs:
    """On leaving, even after an error, it names on standard error each file that was written or removed."""

    def __init__(self, inputs: Iterable[Path | None] = ()) -> None:
        self._inputs = [path for path in inputs if path]
        self._reserved: dict[Path, tuple[Kind, _Stamp]] = {}
        self._done: dict[tuple[str, Path], dict[Path, None]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        done, self._done = self._done, {}
        for (verb, folder), paths in done.items():
            named = ", ".join(map(str, paths)) if len(paths) <= MAX_NAMED_FILES else f"{len(paths)} files in {folder}"
            click.echo(f"{verb} {named}.", err=True)

    def reserve(self, path: Path, kind: Kind) -> None:
        """Raise `UserError` unless the path can be written, and is free or holds an earlier output of this kind."""
        with _naming(path):
            before = stamp(path)
            place = next(place for place in (path, *path.absolute().parents) if place.exists())
            if place.is_dir() == (place is path):
                raise UserError(f"cannot write {path}: {place} is {'a' if place is path else 'not a'} folder")
            if not os.access(place, os.W_OK):
                raise UserError(f"cannot write {path}: {place} is read-only")
            if path.is_file():
                if any(source.exists() and path.samefile(source) for source in self._inputs):
                    raise UserError(
                        f"{path} is read by this run, and would be overwritten; give one of them another name"
                    )
                if path.stat().st_size:
                    kind(path)
        self._reserved[path] = kind, before

    def check(self, path: Path) -> None:
        """Look at a reserved path again, since someone may have saved to it meanwhile."""
        kind, before = self._reserved[path]
        if stamp(path) != before:
            self.reserve(path, kind)

    def write(self, path: Path, content: str | bytes) -> None:
        self.check(path)
        write_atomically(path, content)
        self._record(path)

    def append(self, path: Path, text: str) -> None:
        """Add to a reserved file that is written as the work goes on."""
        with _naming(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.write(text)
        self._record(path)

    def remove(self, path: Path) -> None:
        self.check(path)
        with _naming(path):
            path.unlink()
        self._record(path, "Removed")

    def _record(self, path: Path, verb: str = "Wrote") -> None:
        self._done.setdefault((verb, path.parent), {})[path] = None


def kind(name: str, recognises: Callable[[Path], bool]) -> Kind:
    def require(path: Path) -> None:
        if not recognises(path):
            raise UserError(f"{path} is not {name}, and would be overwritten; move it, or write somewhere else")

    return require


def holds(path: Path, start: bytes, *marks: bytes) -> bool:
    """Whether the file starts so and has each mark in it. A file that starts otherwise is not read further."""
    with path.open("rb") as file:
        if file.read(len(start)) != start:
            return False
        rest = file.read()
    return all(mark in rest for mark in marks)


def is_page(path: Path, mark: bytes) -> bool:
    """Whether it is a page of ours that has the mark. Users' text is escaped, so a tag is a sure mark."""
    return holds(path, b"<!doctype html>", b'<body class="proofcheck">', mark)


REPORT = kind("a proofcheck report", lambda path: is_page(path, b'<section id="summary"'))


def write_atomically(path: Path, content: str | bytes, *, durable: bool = False) -> None:
    """Replace the file in one step, making its folder if need be. Text is written as UTF-8.

    What is `durable` cannot be made again, and so reaches the disk before it takes the old file's place.
    """
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    with _naming(path):
        if path.exists() and not path.is_file():  # A pipe or a device, such as /dev/stdout, must not be replaced.
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data, durable)


def shared_end(first: Sequence[str], second: Sequence[str]) -> int:
    """How many of their last parts two paths have in common."""
    pairs = zip(reversed(first), reversed(second), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def stamp(path: Path) -> _Stamp:
    """The time and size of a file, by which a change shows."""
    found = path.stat() if path.exists() else None
    return (found.st_mtime_ns, found.st_size) if found else None


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error


def _replace(path: Path, data: bytes, durable: bool) -> None:
    if not path.parent.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".proofcheck-{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
