"""The relations that a row asserts in passing: under a brace, as in `\\underbrace{a^2}_{\\ge 0}`, or as its reason."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from proofcheck.reading.source.rows import RELATION, Row, has_relation
from proofcheck.reading.source.text import Text, argument

MAX_BRACES = 10
"""In one row."""

_BRACE = re.compile(r"\\(under|over)(?:brace|bracket)(?![A-Za-z])")
_SCRIPT = {"under": re.compile(r"\s*(?:\\limits\s*)?_"), "over": re.compile(r"\s*(?:\\limits\s*)?\^")}
_NAME = re.compile(r"(?:[A-Z]|\\(?:Delta|Phi|Psi|Gamma))(?:_\w|_\{\w+\})?")
_DEFINING = re.compile(r"(?:=:|:=|\\(?:eqqcolon|eqcolon|coloneqq?|triangleq|doteq)(?![A-Za-z]))\s*")
_REASON = re.compile(r"\b(?:[Ss]ince|[Aa]s|[Bb]ecause)\s*\$([^$]+)\$")
_WORDS = re.compile(r"(?:\s|\\[,; ]|\\q?quad)*\\(?:text\w*|mbox)\b.*", re.DOTALL)


class Annotation(NamedTuple):
    relation: Text
    names: bool
    """The label is only a letter, which may be a name for the part or a count."""


def under_braces(row: Text) -> Iterator[Annotation]:
    for brace in islice(_BRACE.finditer(row.chars), MAX_BRACES):
        part, end = argument(row, brace.end())
        script = _SCRIPT[brace[1]].match(row.chars, end)
        label = argument(row, script.end())[0].sub(_WORDS, "").strip() if script else None
        if not label or not part.chars.strip() or has_relation(part.chars) or "dots" in part.chars:
            continue
        sign = _DEFINING.match(label.chars) or RELATION.match(label.chars)
        rest = label[sign.end() :].strip() if sign else label
        if _NAME.fullmatch(rest.chars) and (sign is None or sign.re is _DEFINING):
            yield Annotation(rest + (" := " if sign else " = ") + part, names=sign is None)
        elif sign and rest and sign.re is RELATION:
            yield Annotation(part + " " + label, names=False)


def reasons_beside(row: Row, formula: Text) -> Iterator[Annotation]:
    """As in "(since $x > 0$)". The `formula` is the whole display, which has the place of each character."""
    for reason in _REASON.finditer(" ".join((row.reason, *row.labels))):
        start = formula.chars.find(f"${reason[1]}$") + 1
        if start and has_relation(reason[1]):
            yield Annotation(formula[start : start + len(reason[1])], names=False)
