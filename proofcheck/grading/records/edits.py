"""What did someone type into a sheet that we wrote? Saving it again, sorting it or deleting from it is no edit."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from proofcheck.grading.records.decisions import Decision, listed
from proofcheck.grading.sheets import Rows, read_number, same_id

_ROUNDED = re.compile(r"\d(?:[.,](\d+))?E\+\d+")


class Edit(NamedTuple):
    line: int
    column: str
    text: str


class Original:
    """The rows that a sheet may hold, by column. The cells of an `unchecked` column are not known."""

    def __init__(
        self, header: Iterable[str], rows: Iterable[Mapping[str, str]], unchecked: Collection[str] = ()
    ) -> None:
        self._columns = {form: name for name in header for form in _forms(name)}
        self._unchecked = unchecked
        self._rows: dict[str, dict[str, set[int]]] = {}
        for position, row in enumerate(rows):
            for name, cell in row.items():
                for form in _forms(cell):
                    self._rows.setdefault(name, {}).setdefault(form, set()).add(position)

    @classmethod
    def of(cls, versions: Sequence[Rows]) -> "Original":
        header = [name for rows in versions for name in rows[0][1]]
        return cls(header, (dict(zip(rows[0][1], row, strict=False)) for rows in versions for _, row in rows[1:]))

    def has_header(self, row: Sequence[str]) -> bool:
        return 2 * sum(_key(cell) in self._columns for cell in row) > len([cell for cell in row if cell])

    def has(self, column: str, cell: str) -> bool:
        return bool(self._having(column, cell))

    def edits(self, rows: Rows, decisions: Sequence[Decision] = ()) -> Iterator[Edit]:
        """The first typed cell of each row. What staff have also put into a decision is safe, and so is left out."""
        header: list[str] = []
        for line, row in rows:
            if not header and self.has_header(row):
                header = [self._columns.get(_key(cell), "") for cell in row]
                yield from (Edit(line, "", cell) for name, cell in zip(header, row, strict=True) if cell and not name)
                continue
            cells = list(zip([*header, *[""] * len(row)], row, strict=False))
            if self._typed(cells):
                safe = _decided(dict(cells), decisions)
                if typed := self._typed([(name, cell) for name, cell in cells if name not in safe]):
                    yield Edit(line, *typed)

    def _typed(self, cells: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
        """The first cell that no row has together with the cells before it."""
        candidates: set[int] | None = None
        for name, cell in cells:
            if cell and name not in self._unchecked:
                having = self._having(name, cell)
                candidates = having if candidates is None else candidates & having
                if not candidates:
                    return name, cell
        return None

    def _having(self, column: str, cell: str) -> set[int]:
        known = self._rows.get(column, {})
        if rounded := _ROUNDED.fullmatch(cell):  # A spreadsheet saves a long id as 1.23457E+11.
            alike = (key for key in known if key.isdecimal() and len(key) < 100)
            digits = len(rounded[1] or "")
            return {at for key in alike if f"{float(key):.{digits}E}" == cell.replace(",", ".") for at in known[key]}
        return known.get(_key(cell), set())


def _decided(cells: Mapping[str, str], decisions: Sequence[Decision]) -> set[str]:
    """The columns of the row whose text is in a decision on the same answers."""
    hashes, students = set(cells.get("submission", "").split()), set(map(same_id, listed(cells.get("student", ""))))
    safe = set()
    for decision in decisions:
        named = set(map(same_id, decision.students))
        alike = same_id(decision.problem) == same_id(cells.get("problem", "")) and hashes <= decision.hashes
        if hashes and alike and (students <= named or not named):
            kept = {"score": str(decision.score), "comment": decision.comment}
            safe |= {name for name, text in kept.items() if _key(text) == _key(cells.get(name, ""))}
            safe |= {"student", "submission"} if students <= named else {"submission"}
    return safe


def _forms(cell: str) -> set[str]:
    """On Windows, a spreadsheet may read the file in the system's code page, or save it in that."""
    misread = cell.encode().decode("cp1252", errors="replace")
    return {_key(cell), _key(misread), _key(cell.encode("cp1252", errors="replace").decode(errors="replace"))}


def _key(cell: str) -> str:
    number = None if cell.isdecimal() else read_number(cell)
    return same_id(" ".join(cell.split()) if number is None else repr(number))
