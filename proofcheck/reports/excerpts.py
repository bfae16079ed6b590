"""The lines of a source file that hold a step, cut to a width, with the step's place in each."""

from pathlib import Path
from typing import NamedTuple

from proofcheck.judging.verdicts import Step

MOST_LINES = 4
"""A longer step is shown from the line of its relation sign."""


class Row(NamedTuple):
    number: int | None
    before: str
    marked: str
    after: str


def source_lines(path: str) -> list[str]:
    """The file's lines; none where escapes or a binary format would only hide the formula."""
    if Path(path).suffix.lower() in (".jsonl", ".pdf", ".docx") or not Path(path).is_file():
        return []
    return Path(path).read_text(encoding="utf-8-sig", errors="replace").split("\n")


def excerpt(step: Step, lines: list[str], width: int) -> list[Row]:
    if not step.span or step.span[2] > len(lines):
        return [_cut(Row(None, "", " ".join(step.source.split()), ""), MOST_LINES * width)] if step.source else []
    first, start, last, end = step.span
    top = first if last - first < MOST_LINES else step.line
    rows = []
    for number in range(top, min(last + 1, top + MOST_LINES)):
        text = lines[number - 1].replace("\t", " ").rstrip()
        left = start - 1 if number == first else len(text) - len(text.lstrip())
        right = end - 1 if number == last else len(text)
        rows.append(_cut(Row(number, text[:left], text[left:right], text[right:]), width))
    return rows


def edited(step: Step, lines: list[str], width: int) -> list[Row]:
    """The line as the step's edit would leave it."""
    if not step.edit or step.edit.span[2] > len(lines):
        return []
    first, start, last, end = step.edit.span
    parts = (lines[first - 1][: start - 1], " ".join(step.edit.text.split("\n")), lines[last - 1][end - 1 :].rstrip())
    return [_cut(Row(first, *(part.replace("\t", " ") for part in parts)), width)]


def _cut(row: Row, width: int) -> Row:
    """Give up the surroundings before the step itself."""
    number, before, marked, after = row
    if len(before + marked + after) <= width:
        return row
    if len(marked) > width - 2:
        return Row(number, "…" * bool(before.strip()), marked[: width - 2], "…")
    spare = width - len(marked)
    left = max(spare // 2, spare - len(after))
    if len(before) > left:
        before = "…" + before[len(before) - left + 1 :]
    right = spare - len(before)
    return Row(number, before, marked, after if len(after) <= right else after[: right - 1] + "…")
