"""Breaking words and formulas into lines."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence

from proofcheck.reports.evidence import pieces
from proofcheck.reports.terminal import plain

GLUE = "\N{NO-BREAK SPACE}"
"""Stands for a space at which a line must not be broken."""
SHORT_FORMULA = 56
# What a line may start with, and inside how many brackets; best first. A LaTeX group is too deep to be broken.
_BREAKS = (("given ", 0), ("[=≤<≥>] ", 0), ("[-−+] ", 0), ("[-−+] |∑", 1), ("[-−+·] ", 3))
_DEPTHS = {"(": 1, "[": 1, "{": 10, ")": -1, "]": -1, "}": -10}


def wrap(text: str, width: int, first: str = "", rest: str | None = None) -> list[str]:
    rest = first if rest is None else rest
    lines = textwrap.wrap(text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
    return [line.replace(GLUE, " ") for line in lines]


def flowing(text: str) -> str:
    """Text with mathematics between dollar signs as plain text, in which `wrap` keeps a short formula on one line."""
    shown = []
    for kind, piece in pieces(text):
        written = plain(f"${piece}$" if kind == "math" else f"`{piece}`" if kind == "code" else piece)
        shown.append(written.replace(" ", GLUE) if kind == "math" and len(written) <= SHORT_FORMULA else written)
    return "".join(shown)


def break_formula(formula: str, width: int, measure: Callable[[str], int] = len) -> list[str]:
    """Break at a relation if that is enough, or else at signs, and inside round brackets only as a last resort."""
    return _broken(formula, width, measure, _BREAKS)


def _broken(formula: str, width: int, measure: Callable[[str], int], breaks: Sequence[tuple[str, int]]) -> list[str]:
    if measure(formula) <= width or not breaks:
        return [formula]
    lines: list[str] = []
    for part in _split(formula, *breaks[0]):
        if lines and measure(f"{lines[-1]} {part}") <= width:
            lines[-1] += f" {part}"
        else:
            lines += _broken(part, width, measure, breaks[1:])
    return lines


def _split(formula: str, signs: str, deepest: int) -> Iterator[str]:
    depth = start = 0
    for match in re.finditer(rf"[][(){{}}]| (?={signs})", formula):
        depth += _DEPTHS.get(match[0], 0)
        if match[0] == " " and depth <= deepest:
            yield formula[start : match.start()]
            start = match.end()
    yield formula[start:]
