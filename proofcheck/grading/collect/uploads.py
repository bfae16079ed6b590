"""The files of a folder or a zip, in memory. Nothing is unpacked to disk, so no entry can land outside its folder."""

import hashlib
import io
import lzma
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from proofcheck.errors import UserError
from proofcheck.judging.verdicts import Judge
from proofcheck.judging.workers.pool import Failure, run_tasks
from proofcheck.reading.source.files import MAX_FILE_BYTES, Place, markdown_cells
from proofcheck.reading.source.markup import CONVERTED, convert

MAX_ARCHIVE_BYTES = 2_000_000_000  # Unpacked. Room for a class of 400 that hands in 5 MB scans.
MAX_ARCHIVE_ENTRIES = 50_000  # A class of 1,000 with 50 files each.
MAX_STUDENT_ARCHIVE_BYTES = 20_000_000  # A zip that one student handed in, packed or unpacked.
MAX_TEXT_BYTES = 1_000_000  # Some 300 typed pages.
MAX_CLASS_TEXT_BYTES = 200_000_000  # All of it is held in memory.
CONVERSION_SECONDS = 30.0  # CPU time for one file. A page takes a tenth of a second.
BATCH_BYTES = 100_000_000  # Of the files that wait in memory for a worker.

ANSWER_SUFFIXES = (".md", ".markdown", ".txt", ".tex", ".ipynb", ".qmd", ".rmd")
PACKAGE_SUFFIXES = (".sty", ".cls")
GRADESCOPE_METADATA = "submission_metadata.yml"
FOLDER_MARK = ".folder"
"""The name of an entry that stands for its folder, since a student whose folder is empty is still in the class."""
_TEXT_SUFFIXES = (*ANSWER_SUFFIXES, *PACKAGE_SUFFIXES)
_BUILD_SUFFIXES = (".aux", ".log", ".out", ".toc", ".fls", ".fdb_latexmk", ".synctex.gz", ".bak", "~")
_CANVAS_NUMBER = re.compile(r"(?<=[^-])(?:-\d+)+(?=(?:\.\w+)?$)")
DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class Upload:
    """One file. It has either `text`, or `members` (a zip), or a `fault` that says why it cannot be read."""

    path: PurePosixPath
    digest: str
    text: str | None = None
    members: tuple["Upload", ...] = ()
    fault: str | None = None
    from_canvas: bool = False
    content: bytes | None = None
    """Of a PDF or a Word file, until it is written out as `text`."""
    places: tuple[Place, ...] = ()
    """Where each line of that text stands in such a file."""

    @property
    def unnumbered(self) -> PurePosixPath:
        """The path without the -1, -2 that Canvas adds to a name which the student has used before."""
        first, *inside = self.path.parts
        return PurePosixPath(_CANVAS_NUMBER.sub("", first, count=1), *inside) if self.from_canvas else self.path

    def at(self, *parts: str) -> "Upload":
        return replace(self, path=PurePosixPath(*parts))


def read_uploads(source: Path, jobs: int | None = None) -> list[Upload]:
    if source.is_dir():
        found = _folder(source)
    elif source.exists() and not zipfile.is_zipfile(source):
        raise UserError(f"{source} is neither a folder nor a zip; if it is a download, fetch it again")
    else:
        found = _archive(source.open("rb"), str(source), MAX_ARCHIVE_BYTES, nested=False)
    uploads, held = [], 0
    for upload in _with_text(found, jobs):
        uploads.append(upload)
        held += sum(len(file.text or "") for file in (upload, *upload.members))
        if held > MAX_CLASS_TEXT_BYTES:
            raise UserError(f"{source} is over the limit of {MAX_CLASS_TEXT_BYTES:,} bytes of text for a class")
    return sorted(uploads, key=lambda upload: upload.path)


def read_upload(file: Path) -> Upload:
    return next(_with_text([_read(_clean(file.name), file.stat().st_size, partial(_open, file), nested=False)], 1))


def read_own_files(paths: Sequence[Path]) -> list[Upload]:
    """The files and folders that one student will hand in, under their paths from the folder that holds them all."""
    whole = [Path(os.path.abspath(path)) for path in paths]
    root = os.path.commonpath([path if path.is_dir() else path.parent for path in whole])
    uploads = {}
    for given, path in zip(paths, whole, strict=True):
        folder = (path if path.is_dir() else path.parent).relative_to(root).parts
        for upload in read_uploads(given) if path.is_dir() else [read_upload(given)]:
            uploads[folder, upload.path] = upload.at(*folder, *upload.path.parts)
    return [upload for upload in uploads.values() if upload.path.name != FOLDER_MARK]


def _folder(root: Path) -> Iterator[Upload]:
    for file in sorted(root.rglob("*")):
        path = _clean(file.relative_to(root).as_posix())
        if _is_litter(path):
            continue
        owner = root.resolve() / file.relative_to(root).parts[0]
        if file.is_symlink() and not (file.is_file() and file.resolve().is_relative_to(owner)):
            yield _refused(path, "is a link that is not followed")
        elif file.is_file():
            yield _read(path, file.stat().st_size, partial(_open, file), nested=False)
        elif file.is_dir():
            yield Upload(path / FOLDER_MARK, "")


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _archive(stream: IO[bytes], name: str, limit: int, *, nested: bool) -> Iterator[Upload]:
    with stream:
        try:
            archive = zipfile.ZipFile(stream)
        except DAMAGE as error:
            raise UserError(f"{name} is a damaged zip ({error})") from None
        entries = archive.infolist()
        # zipfile never yields more than an entry's stated size, so the stated sizes can be trusted.
        if sum(entry.file_size for entry in entries) > limit:
            raise UserError(f"{name} unpacks to more than the limit of {limit:,} bytes")
        if len(entries) > MAX_ARCHIVE_ENTRIES:
            raise UserError(f"{name} has more than the limit of {MAX_ARCHIVE_ENTRIES:,} entries")
        for entry in entries:
            path = _clean(entry.filename.replace("\\", "/"))
            if path.is_absolute() or ".." in path.parts:
                inside = path.parts[: path.parts.index("..")] if not path.is_absolute() else ()
                stand_in = PurePosixPath(*inside, path.as_posix().replace("/", "_").lstrip("."))
                yield _refused(stand_in, "is a zip entry that leaves its folder")
            elif _is_litter(path) or not path.parts:
                continue
            elif entry.is_dir():
                yield Upload(path / FOLDER_MARK, "")
            elif stat.S_ISLNK(entry.external_attr >> 16):
                yield _refused(path, "is a link that is not followed")
            else:
                yield _read(path, entry.file_size, partial(archive.open, entry), nested=nested)


def _read(path: PurePosixPath, size: int, opener: Callable[[], IO[bytes]], *, nested: bool) -> Upload:
    suffix = path.suffix.lower()
    is_zip, is_text = suffix == ".zip" and not nested, suffix in _TEXT_SUFFIXES or path.name == GRADESCOPE_METADATA
    limit = MAX_STUDENT_ARCHIVE_BYTES if is_zip else MAX_TEXT_BYTES
    if suffix in CONVERTED:
        is_text, limit = True, MAX_FILE_BYTES
    if path.name == GRADESCOPE_METADATA:
        limit = MAX_CLASS_TEXT_BYTES
    try:
        with opener() as stream:
            if size > limit or not (is_zip or is_text):
                fault = f"is over the limit of {limit:,} bytes" if is_zip or is_text else _wrong_kind(suffix)
                return Upload(path, hashlib.file_digest(stream, "sha256").hexdigest(), fault=fault)  # type: ignore[call-overload]
            data = stream.read()
    except DAMAGE as error:
        return _refused(path, f"could not be opened ({getattr(error, 'strerror', None) or type(error).__name__})")
    digest = hashlib.sha256(data).hexdigest()
    if suffix in CONVERTED:
        return Upload(path, digest, content=data)
    try:
        if is_zip:
            return Upload(path, digest, members=tuple(_archive(io.BytesIO(data), "it", limit, nested=True)))
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
        text = _notebook_text(text) if suffix == ".ipynb" else text
    except UserError as error:
        return Upload(path, digest, fault=f"was not opened: {error}")
    except UnicodeDecodeError:
        return Upload(path, digest, fault="is not UTF-8 text")
    return Upload(path, digest, fault="is not UTF-8 text") if "\0" in text else Upload(path, digest, text)


def _with_text(uploads: Iterable[Upload], jobs: int | None) -> Iterator[Upload]:
    """PDF and Word files are read in workers, so that a bad one costs only itself."""
    batch, size = list[Upload](), 0
    for upload in uploads:
        batch.append(upload)
        size += sum(len(file.content or b"") for file in (upload, *upload.members))
        if size > BATCH_BYTES:
            yield from _converted(batch, jobs)
            batch, size = [], 0
    yield from _converted(batch, jobs)


def _converted(uploads: Sequence[Upload], jobs: int | None) -> Iterator[Upload]:
    waiting = [file for files in (uploads, *(each.members for each in uploads)) for file in _without_source(files)]
    results = run_tasks(_convert, waiting, jobs=jobs, seconds=CONVERSION_SECONDS) if waiting else []
    done = {id(file): result for file, result in zip(waiting, results, strict=True)}

    def finished(file: Upload) -> Upload:
        result = done.get(id(file), Failure("its source is beside it"))
        if file.content is None:
            return replace(file, members=tuple(map(finished, file.members)))
        return (
            replace(file, content=None, fault=f"was not read: {result.reason}")
            if isinstance(result, Failure)
            else result
        )

    return map(finished, uploads)


def _without_source(files: Sequence[Upload]) -> list[Upload]:
    typed = {
        file.path.with_suffix(".pdf")
        for file in files
        if file.path.suffix.lower() in ANSWER_SUFFIXES and (file.text or "").strip()
    }
    return [file for file in files if file.content is not None and file.path not in typed]


def _convert(file: Upload, _: Judge) -> Upload | Failure:
    try:
        document = convert(file.content or b"", file.path.suffix.lower(), crops=True)
    except UserError as error:
        return Failure(str(error))
    if document.why_empty:
        return Failure(document.why_empty)
    if len(document.text) > MAX_TEXT_BYTES:
        return Failure(f"its text is over the limit of {MAX_TEXT_BYTES:,} bytes")
    return replace(file, content=None, text=document.text, places=tuple(document.places))


def _notebook_text(notebook: str) -> str:
    """Its Markdown, spaced out so that each line keeps the number that it has in the file."""
    markdown, numbers = markdown_cells(notebook)
    lines: list[str] = []
    for line, number in zip(markdown.split("\n"), numbers, strict=True):
        lines += [*[""] * (number - 1 - len(lines)), line]
    return "\n".join(lines)


def _wrong_kind(suffix: str) -> str:
    kind = f"a {suffix[1:].upper()} file" if suffix else "a file of no known kind"
    return f"is {kind}, and only Markdown, LaTeX, plain text, notebooks, PDF and Word (.docx) are read"


def _refused(path: PurePosixPath, fault: str) -> Upload:
    return Upload(path, hashlib.sha256(path.name.encode()).hexdigest(), fault=fault)


def _clean(name: str) -> PurePosixPath:
    """macOS stores accents decomposed, and a file name need not be text at all."""
    return PurePosixPath(unicodedata.normalize("NFC", name.encode(errors="replace").decode()))


def _is_litter(path: PurePosixPath) -> bool:
    hidden = any(part.startswith((".", "~$")) or part == "__MACOSX" for part in path.parts)
    return hidden or path.name in ("Thumbs.db", "desktop.ini") or path.name.lower().endswith(_BUILD_SUFFIXES)
