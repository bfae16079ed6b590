"""CSV files, as spreadsheets save them and as they must be written for a spreadsheet to run nothing."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from proofcheck.errors import UserError

MAX_SHEET_BYTES = 20_000_000  # A gradebook of 5,000 students and 500 columns.

Rows: TypeAlias = list[tuple[int, list[str]]]
"""The rows that are not blank, each with its line number."""

_FORMULA = re.compile(r"(?!-\Z)\s*[=+@-]|[\t\r]")  # A dash alone is Moodle's word for "never".
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]\d{1,2})?")


def read_rows(path: Path) -> Rows:
    return parse_rows(sheet_text(path), path)


def sheet_text(path: Path) -> str:
    """As it was saved, with its line ends and any byte-order mark."""
    if path.stat().st_size > MAX_SHEET_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_SHEET_BYTES:,} bytes for a sheet")
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text: save it again as CSV UTF-8") from None


def separator_of(text: str) -> str:
    """The one that the header uses most."""
    header = next((line for line in text.splitlines() if len(re.findall(r"[,;\t]", line)) > 1), text)
    return max(",;\t", key=re.sub(r'"[^"]*"', "", header).count)


def parse_rows(text: str, path: Path) -> Rows:
    """A row of several lines has the number of its last."""
    csv.field_size_limit(MAX_SHEET_BYTES)  # One cell lists every member of a group.
    lines = io.StringIO(text.removeprefix("\ufeff"), newline=None)
    reader = csv.reader(lines, delimiter=separator_of(text), skipinitialspace=True)
    try:
        rows = [(reader.line_num, [_restored(cell.strip()) for cell in row]) for row in reader]
    except csv.Error as error:
        raise UserError(f"{path}:{reader.line_num}: {error}") from None
    return [(line, row) for line, row in rows if any(row)]


def to_csv(rows: Iterable[Sequence[str | float | None]], separator: str = ",", ending: str = "\r\n") -> str:
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator=ending)
    writer.writerows([_cell(value) for value in row] for row in rows)
    return out.getvalue()


def read_number(cell: str) -> float | None:
    """With a decimal point or a decimal comma. No mark has thousands to separate."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def show_number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def same_id(text: str) -> str:
    """The form in which ids are compared: a spreadsheet turns 007 into 7 or 7.0, and may capitalise a word."""
    whole = re.fullmatch(r"0*(\d+?)(?:[.,]0+)?", text)
    return whole[1] if whole else text.casefold()


def show_cell(value: str | float | None) -> str:
    return value if isinstance(value, str) else "" if value is None else show_number(value)


def _cell(value: str | float | None) -> str:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else show_cell(value)


def _restored(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell
