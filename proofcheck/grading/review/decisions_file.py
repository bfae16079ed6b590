"""Adding rows to the decisions file and taking them out again. Every other byte stays as staff saved it."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.grading.records.decisions import COLUMNS, is_header
from proofcheck.grading.sheets import parse_rows, separator_of, to_csv

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def with_rows(text: str, path: Path, rows: Sequence[Mapping[str, str | float | None]]) -> tuple[str, str]:
    """The new text, and the part of it that holds the rows, in the columns and the separator of the last header."""
    separator, ending = separator_of(text), found[0] if (found := re.search(r"\r?\n", text)) else "\r\n"
    headers = [names for _, row in parse_rows(text, path) if is_header(names := [c.casefold() for c in row])]
    header = headers[-1] if headers else []
    text += ending * (text.removeprefix("\ufeff")[-1:] not in ("", "\r", "\n"))
    if not {name for row in rows for name, cell in row.items() if cell and name != "format"} <= set(header):
        header, separator = list(COLUMNS), separator if headers else ","
        text += to_csv([header], separator, ending)
    added = to_csv(([row.get(name, "") for name in header] for row in rows), separator, ending)
    return text + added, added


def without_rows(text: str, rows: str) -> str:
    """`rows` is what `with_rows` or `row_ending_on` gave."""
    found = list(re.finditer(rf"(?<![^\r\n\ufeff]){re.escape(rows)}", text))
    if not found:
        raise UserError("the decisions file was changed since, and no longer has that row; nothing was undone")
    return text[: found[-1].start()] + text[found[-1].end() :]


def row_ending_on(text: str, path: Path, line: int) -> str:
    """As it stands in the file, with any blank rows above it. A comment may take several lines."""
    start = max((end for end, _ in parse_rows(text, path) if end < line), default=0)
    return "".join(_LINE.findall(text.removeprefix("\ufeff"))[start:line])
