"""The files behind a document: loading them, and finding the line and column of an offset."""

import json
import os
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from proofcheck.errors import UserError
from proofcheck.reading.source.text import Text

MAX_FILE_BYTES = 20_000_000
"""Room for a notebook with its pictures."""
MAX_CHARACTERS = 2_000_000
"""Of text, with every included file: a book of some 600 pages."""

PICTURE = r"\includegraphics{picture}"
"""Stands in a converted text for a picture or a drawing."""

_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"(\s*:)?')
# Private-use and control characters serve as markers further on, so none may come from the author.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\xad\u200b-\u200f\u2060-\u2064\ufeff\ue000-\uf8ff\U000f0000-\U0010ffff]")
_SPACE = re.compile(r"[^\S \n]")
_SPACE_BUT_TAB = re.compile(r"[^\S \n\t]")
_LINE_END = re.compile(r"\r\n?")
_DECLARES_LATIN = re.compile(rb"(?m)^[^%\n]{0,80}\\usepackage\[(?:latin1|ansinew|cp1252)\]\{inputenc\}")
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
    box: tuple[float, float, float, float] | None = None
    """Of the line on that page: left, bottom, right and top, in points."""
    paragraph: int | None = None
    """Of a Word file, from 1."""
    crop: bytes | None = field(default=None, repr=False, compare=False)
    """A PNG of the box, if one was asked for."""

    def __str__(self) -> str:
        unit = "page" if self.page else "paragraph" if self.paragraph else "line"
        where = f"{unit} {self.page or self.paragraph or self.line}"
        return f"{self.path}, {where}" if self.path else where


@dataclass
class Loading:
    """Inside `with Loading(...)`, an editor's `unsaved` text stands in for files, and those asked for are `listed`."""

    unsaved: Mapping[str, str] = field(default_factory=dict)
    """By real path."""
    listed: set[Path] = field(default_factory=set)

    def __enter__(self) -> Self:
        self._token = _LOADING.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _LOADING.reset(self._token)


_LOADING: ContextVar[Loading | None] = ContextVar("loading", default=None)


@dataclass
class Converted:
    """A document that is no text file, written out as LaTeX or Markdown."""

    parts: list[str] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    """Where each line of the text stands in the document."""
    notes: list[tuple[Place, str]] = field(default_factory=list)
    why_empty: str | None = None
    """Set if no word or formula of it was read."""

    def add(self, text: str, place: Place) -> None:
        self.parts.append(text)
        for _ in range(text.count("\n") + (not self.places)):
            self.places.append(replace(place, line=len(self.places) + 1))

    def add_picture(self, place: Place) -> None:
        self.add(f" {PICTURE}", place)
        self.notes.append((place, "a picture or a drawing is not read"))

    @property
    def text(self) -> str:
        return "".join(self.parts)


def line_in_print(places: Sequence[Place], line: int) -> str:
    """How to find a line of a converted text in the document itself."""
    place = places[min(line, len(places)) - 1]
    printed = {each.box for each in places[:line] if each.page == place.page}
    return f"line {len(printed)} of {place}" if place.page else str(place)


def load(path: Path, *, strict: bool = True) -> str:
    """Unless `strict`, a byte that is not UTF-8 costs only the word or formula in which it stands."""
    data = load_bytes(path)
    if data.startswith(b"%PDF-"):
        raise UserError(f"{path.name} is a PDF; give it a name that ends in .pdf")
    try:
        content = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        if strict and not _DECLARES_LATIN.search(data):
            raise UserError(f"{path.name} is not UTF-8 text; if it is a text file, save it as UTF-8") from None
        content = data.decode("cp1252" if _DECLARES_LATIN.search(data) else "utf-8-sig", errors="replace")
    if "\0" in content:
        raise UserError(f"{path.name} is not UTF-8 text: it holds zero bytes")
    return _LINE_END.sub("\n", content)


def load_bytes(path: Path) -> bytes:
    if loading := _LOADING.get():
        loading.listed.add(path)
        if loading.unsaved and (text := loading.unsaved.get(os.path.realpath(path))) is not None:
            return text.encode(errors="replace")
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"{path.name} is over the limit of {MAX_FILE_BYTES // 10**6} MB for one file")
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None


@dataclass(frozen=True)
class Cell:
    number: int
    """From 1, counting the cells of code too."""
    markdown: str
    lines: list[int]
    """For each line of the Markdown, its line in the notebook's file."""

    @property
    def places(self) -> list[Place]:
        return [Place(line, cell=self.number) for line in self.lines]


def notebook_cells(notebook: str) -> list[Cell]:
    """The cells that hold Markdown."""
    strings: list[tuple[str, int]] = []
    line, seen = 1, 0

    def numbered(match: re.Match[str]) -> str:
        nonlocal line, seen
        if match[1]:
            return match[0]
        line, seen = line + notebook.count("\n", seen, match.start()), match.start()
        strings.append((_LINE_END.sub("\n", json.loads(match[0])), line))
        return str(len(strings) - 1)

    cells = []
    try:
        json.loads(notebook)
        for number, cell in enumerate(json.loads(_JSON_STRING.sub(numbered, notebook))["cells"], 1):
            if strings[cell["cell_type"]][0] == "markdown" and cell["source"] != []:
                parts = [strings[n] for n in (cell["source"] if isinstance(cell["source"], list) else [cell["source"]])]
                lines = [at for part, at in parts for _ in range(part.count("\n"))] + [parts[-1][1]]
                cells.append(Cell(number, "".join(part for part, _ in parts), lines))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UserError("this is not a Jupyter notebook: its JSON is damaged or has no list of cells") from None
    return cells


def markdown_cells(notebook: str) -> tuple[str, list[int]]:
    """The Markdown of a notebook in one piece and, for each line of that, its line in the notebook's file."""
    cells = notebook_cells(notebook)
    lines = [line for cell in cells for line in (*cell.lines, cell.lines[-1])]
    return "".join(f"{cell.markdown}\n\n" for cell in cells), [*lines, lines[-1] if lines else 1]


@dataclass
class _File:
    offset: int
    content: str
    path: str | None
    line_starts: list[int]
    places: Sequence[Place]


@dataclass
class Sources:
    """Files laid end to end, so that one offset names a character of any of them."""

    _files: list[_File] = field(default_factory=list)
    _size: int = 0

    def add(self, content: str, path: str | None = None, *, places: Sequence[Place] = (), tabs: bool = False) -> Text:
        """The file's text, with its spaces and accents in one spelling.

        Markdown needs its `tabs` to see an indent.
        A file that does not show the text as it is has `places` for its lines.
        """
        if self._size + len(content) > MAX_CHARACTERS:
            raise UserError(f"the text is over the limit of {MAX_CHARACTERS:,} characters; split it into several files")
        content = _LINE_END.sub("\n", content)
        line_starts = [0, *(match.end() for match in re.finditer("\n", content))]
        self._files.append(_File(self._size, content, path, line_starts, places))
        text = Text.original(content, self._size)
        self._size += len(content) + 1
        text = text.sub(_INVISIBLE, "").sub(_SPACE_BUT_TAB if tabs else _SPACE, " ")
        return text.sub(_ACCENTED, lambda match: unicodedata.normalize("NFC", match[0]))

    def _file(self, offset: int) -> _File:
        return self._files[bisect_right(self._files, offset, key=lambda file: file.offset) - 1]

    def place(self, offset: int) -> Place:
        file = self._file(offset)
        row = bisect_right(file.line_starts, offset - file.offset) - 1
        column = offset - file.offset - file.line_starts[row] + 1
        return replace(file.places[row], column=column) if row < len(file.places) else Place(row + 1, column, file.path)

    def span(self, text: Text) -> tuple[int, int, int, int] | None:
        """None where the file does not show the text as it was typed, as in a notebook."""
        first, last = map(self.place, text.extent)
        if first.path != last.path or self._file(text.extent[0]).places:
            return None
        return first.line, first.column, last.line, last.column

    def between(self, start: int, end: int) -> tuple[str, list[Place]]:
        """The source between two offsets, and places enough to find that of each character in it."""
        file = self._file(start)
        rows = [bisect_right(file.line_starts, offset - file.offset) for offset in (start, end)]
        places = [self.place(start), *file.places[rows[0] : rows[1]], self.place(end)]
        return file.content[start - file.offset : end - file.offset], places

    def is_verbatim(self, text: Text) -> bool:
        """Whether the file has just these characters there, and no macro that gave them."""
        start, end = text.extent
        file = self._file(start)
        return file.content[start - file.offset : end - file.offset] == text.chars

    def as_written(self, text: Text) -> str:
        start, end = text.extent
        file = self._file(start)
        return " ".join(file.content[start - file.offset : end - file.offset].split())
