"""Breaking words and formulas into lines."""

import re
import textwrap
from collections.abc import Callable, Iterator


def wrap(text: str, width: int, first: str = "", rest: str | None = None) -> list[str]:
    return textwrap.wrap(
        text, width, initial_indent=first, subsequent_indent=first if rest is None else rest, break_on_hyphens=False
    )


def break_formula(formula: str, width: int, measure: Callable[[str], int] = len) -> list[str]:
    """Break before relations and signs that stand outside every bracket. A single term may still be too wide."""
    lines: list[str] = []
    for term in _terms(formula):
        if lines and measure(f"{lines[-1]} {term}") <= width:
            lines[-1] += f" {term}"
        else:
            lines.append(term)
    return lines


def _terms(formula: str) -> Iterator[str]:
    depth = start = 0
    for match in re.finditer(r"[(\[{]|[)\]}]| (?=[-−+=≤<≥>] )", formula):
        depth += (match[0] in "([{") - (match[0] in ")]}")
        if match[0] == " " and not depth:
            yield formula[start : match.start()]
            start = match.end()
    yield formula[start:]
