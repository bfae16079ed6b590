"""A file as a student handed it in. It is found by its digest, so no other file can ever be served."""

import hashlib
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path, PurePosixPath

from proofcheck.grading.collect.uploads import DAMAGE, MAX_STUDENT_ARCHIVE_BYTES

MAX_SHOWN_BYTES = 200_000_000

_SIGNATURES = {
    b"%PDF-": "application/pdf",
    b"\x89PNG\r\n\x1a\n": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF8": "image/gif",
    b"RIFF": "image/webp",
}


def media_type(content: bytes) -> str | None:
    """Of what a browser shows without running it. A file's name is the student's to choose, and so is not asked."""
    signed = (kind for signature, kind in _SIGNATURES.items() if content.startswith(signature))
    return next(signed, None if b"\0" in content else "text/plain")


def find_original(submissions: Path, student: str, name: str, digest: str) -> bytes | None:
    suffixes = (PurePosixPath(name).suffix.lower(), ".zip")
    with ExitStack() as stack, suppress(*DAMAGE):
        files = [file for file in _files(submissions, stack) if file[0].lower().endswith(suffixes)]
        # The student's own files are tried first, which spares reading the whole class's.
        for path, read in sorted(files, key=lambda file: (student not in file[0], name not in file[0])):
            with suppress(*DAMAGE):
                for content in _unpacked(read()) if path.lower().endswith(".zip") else [read()]:
                    if hashlib.sha256(content).hexdigest() == digest:
                        return content
    return None


def _files(source: Path, stack: ExitStack) -> Iterator[tuple[str, Callable[[], bytes]]]:
    if source.is_dir():
        for path in source.rglob("*"):
            if path.is_file() and path.stat().st_size <= MAX_SHOWN_BYTES:
                yield str(path.relative_to(source)), path.read_bytes
    else:
        archive = stack.enter_context(zipfile.ZipFile(source))
        for entry in archive.infolist():
            if entry.file_size <= MAX_SHOWN_BYTES:
                yield entry.filename, partial(archive.read, entry)


def _unpacked(content: bytes) -> Iterator[bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) <= MAX_STUDENT_ARCHIVE_BYTES:
            yield from map(archive.read, archive.infolist())
