"""Words that change what ordinary notation means, such as "logarithms are to base 2". They hold for the whole text."""

import re

from proofcheck.reading.document.outline import Convention, Remark, Role, Statement
from proofcheck.terms import Num, Rel, Sym, symbol_names

_LOGARITHM = r"\blog(?!_)"
_EVERYTHING = ""
_CHANGES = {
    r"\bbase[- ~$]*(?:2|10|two|ten|b)\b|\bin (?:bits|shannons|decibels)\b|\b(?:binary|common|decimal) log"
    r"|\\log\W{0,4} (?:means|denotes|stands for|refers to)|\\log ?:?= ?\\log_": _LOGARITHM,
    r"\bin degrees\b": r"sin|cos|tan",
    r"\bmodulo\b|\bmod[ ~$]+\w|\\mathbb\s?\{?F\}?_\{?[\dpq]|\\mathbb\s?\{?Z\}?(?:/|_\{?[\dnmpq])|\bGF\("
    r"|\bcharacteristic[ ~$]+(?:\d|p\b|two)|\bin (?:binary|octal|hexadecimal)(?=[,:.])"
    r"|\b(?:boolean|tropical|max-plus) (?:algebra|arithmetic|semiring)": _EVERYTHING,
    r"\bconvention\b[^.]{0,80}?0\^\{?0": r"0\^\{?0",
}


def conventions_in(text: str) -> list[Convention]:
    matches = ((re.search(words, text, re.IGNORECASE), notation) for words, notation in _CHANGES.items())
    return [
        Convention(text.count("\n", 0, found.start()) + 1, _around(text, found), re.compile(notation))
        for found, notation in matches
        if found
    ]


def redefinitions_among(entries: list[Statement | Remark]) -> list[Statement]:
    return [
        entry
        for entry in entries
        if isinstance(entry, Statement) and entry.role is not Role.DEFINITION and "defin" in entry.lead.lower()
        if isinstance(entry.formula, Rel) and entry.formula.op == "=" and not isinstance(entry.formula.lhs, Sym | Num)
        if symbol_names(entry.formula.lhs) <= symbol_names(entry.formula.rhs)
    ]


def _around(text: str, found: re.Match[str]) -> str:
    """The rest of the sentence, as far as it stands on the same line."""
    before, after = text[max(found.start() - 200, 0) : found.start()], text[found.end() : found.end() + 200]
    return (re.split(r"\. |\n", before)[-1] + found[0] + re.split(r"\.\s|\n", after)[0]).strip()
