"""The files behind a document: loading them, and finding the line and column of an offset."""

import json
import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.reading.source.text import Text

MAX_FILE_BYTES = 20_000_000
"""Room for a notebook with its pictures."""
MAX_CHARACTERS = 2_000_000
"""Of text, with every included file: a book of some 600 pages."""

_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"(\s*:)?')
# Private-use and control characters serve as markers further on, so none may come from the author.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\xad\u200b-\u200f\u2060-\u2064\ufeff\ue000-\uf8ff\U000f0000-\U0010ffff]")
_SPACE = re.compile(r"[^\S \n]")
_ACCENTED = re.compile(".[\u0300-\u036f]+")


@dataclass(frozen=True)
class Place:
    """`line` and `column` count from 1. `path` is set for a file that the document includes."""

    line: int
    column: int = 1
    path: str | None = None
    cell: int | None = None
    """Of a notebook, counting every cell from 1."""
    page: int | None = None
    """Of a PDF, from 1."""


def load(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"{path.name} is over the limit of {MAX_FILE_BYTES // 10**6} MB for one file")
        with path.open("rb") as file:
            if file.read(5) == b"%PDF-":
                raise UserError(f"{path.name} is a PDF; check the .tex or .md file that it was made from")
        content = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path.name} is not UTF-8 text; if it is a text file, save it as UTF-8") from None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    if "\0" in content:
        raise UserError(f"{path.name} is not UTF-8 text: it holds zero bytes")
    return content


def markdown_cells(notebook: str) -> tuple[str, list[int]]:
    """The Markdown of a notebook and, for each line of that, its line in the notebook's file."""
    strings: list[tuple[str, int]] = []
    line, seen = 1, 0

    def numbered(match: re.Match[str]) -> str:
        nonlocal line, seen
        if match[1]:
            return match[0]
        line, seen = line + notebook.count("\n", seen, match.start()), match.start()
        strings.append((json.loads(match[0]), line))
        return str(len(strings) - 1)

    parts: list[tuple[str, int]] = []
    try:
        json.loads(notebook)
        for cell in json.loads(_JSON_STRING.sub(numbered, notebook))["cells"]:
            if strings[cell["cell_type"]][0] == "markdown" and cell["source"] != []:
                parts += [
                    strings[n] for n in (cell["source"] if isinstance(cell["source"], list) else [cell["source"]])
                ]
                parts.append(("\n\n", parts[-1][1]))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UserError("this is not a Jupyter notebook: its JSON is damaged or has no list of cells") from None
    parts = [(re.sub(r"\r\n?", "\n", part), at) for part, at in parts]
    return "".join(part for part, _ in parts), [at for part, at in parts for _ in range(part.count("\n"))] + [line]


@dataclass
class _File:
    offset: int
    content: str
    path: str | None
    line_starts: list[int]
    line_numbers: list[int] | None


@dataclass
class Sources:
    """Files laid end to end, so that one offset names a character of any of them."""

    _files: list[_File] = field(default_factory=list)
    _size: int = 0

    def add(self, content: str, path: str | None = None, line_numbers: list[int] | None = None) -> Text:
        """The file's text, with its spaces and accents in one spelling."""
        if self._size + len(content) > MAX_CHARACTERS:
            raise UserError(f"the text is over the limit of {MAX_CHARACTERS:,} characters; split it into several files")
        content = re.sub(r"\r\n?", "\n", content)
        line_starts = [0, *(match.end() for match in re.finditer("\n", content))]
        self._files.append(_File(self._size, content, path, line_starts, line_numbers))
        text = Text.original(content, self._size)
        self._size += len(content) + 1
        text = text.sub(_INVISIBLE, "").sub(_SPACE, " ")
        return text.sub(_ACCENTED, lambda match: unicodedata.normalize("NFC", match[0]))

    def _file(self, offset: int) -> _File:
        return self._files[bisect_right(self._files, offset, key=lambda file: file.offset) - 1]

    def place(self, offset: int) -> Place:
        file = self._file(offset)
        row = bisect_right(file.line_starts, offset - file.offset) - 1
        line = file.line_numbers[row] if file.line_numbers else row + 1
        return Place(line, offset - file.offset - file.line_starts[row] + 1, file.path)

    def span(self, text: Text) -> tuple[int, int, int, int] | None:
        """None where the file does not show the text as it was typed, as in a notebook."""
        first, last = map(self.place, text.extent)
        if first.path != last.path or self._file(text.extent[0]).line_numbers:
            return None
        return first.line, first.column, last.line, last.column

    def as_written(self, text: Text) -> str:
        start, end = text.extent
        file = self._file(start)
        return " ".join(file.content[start - file.offset : end - file.offset].split())
