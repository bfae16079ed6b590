"""A page whose formulas were typed as plain text, such as x^2 >= 0. They are found as in a text file."""

import re
from collections.abc import Iterator, Sequence

from proofcheck.reading.source import plain
from proofcheck.reading.source.pdf import prose, rows
from proofcheck.reading.source.pdf.glyphs import face
from proofcheck.reading.source.pdf.lines import Line
from proofcheck.reading.source.pdf.nodes import Node
from proofcheck.reading.source.pdf.style import Style
from proofcheck.reading.source.tex.commands import escaped, unread
from proofcheck.reading.source.text import Text

_NARROWEST_COLUMN = 25
"""Ems. A shorter line was not wrapped."""
_OPEN_END = re.compile(r"[-−+*·×/^_=<>≤≥(\[{]\Z")
_LABEL = re.compile(r"(?:\(?(?:\d+|[a-h]|[ivx]+)\)|\d+\.) +(?=[\w(|])")
_TERMS_APART = re.compile(r"(?P<term>\w+|\}) +(?=[A-Z]\d|\d|\{)|(?<!\S)[{}](?!\S)")
_NUMBERED = re.compile(r"\d+, |\([a-z]\) ")
_UNKNOWN = "\ufffd"
_COMMAND = "\ue000"
"""Stands for a backslash that was not printed, but spells a script."""
_MARKUP = str.maketrans(dict.fromkeys("$%#&", _UNKNOWN) | {"\\": "＼", _COMMAND: "\\"})


def typed_lines(lines: Sequence[Line], style: Style) -> Iterator[str]:
    """Each as LaTeX."""
    texts = [_text(line) for line in lines]
    wraps = [_may_wrap(*pair, style) for pair in zip(lines, lines[1:], texts, texts[1:], strict=False)]
    for line, text, following, (from_before, runs_on) in zip(
        lines, texts, [*texts[1:], ""], zip([False, *wraps], [*wraps, False], strict=True), strict=True
    ):
        if style.is_code(line):
            yield _as_prose(text)
            continue
        spoilt = next(filter(None, map(_fault, line.nodes)), None)
        start = done = label.end() if (label := _LABEL.match(text)) else 0
        latex = escaped(text[:start])
        for left, right in plain.formulas_in(text[start:], continued=plain.has_relation(following[:1])):
            left, right = start + left, start + right
            cause = prose.BROKEN if (from_before and left == start) or (runs_on and right == len(text)) else spoilt
            cause = cause or _doubt(text[start:left], text[left:right], text[right:])
            formula = plain.to_latex(Text.original(text[left:right].translate(_MARKUP))).chars
            latex += f"{_as_prose(text[done:left])} ${prose.with_cause(formula, cause) if cause else formula}$"
            done = right
        yield (
            latex
            + _as_prose(text[done:])
            + unread(f"a line of the PDF was not read: {spoilt}") * bool(spoilt and done == start)
        )


def _doubt(before: str, formula: str, after: str) -> str | None:
    """Why a relation may be more or less than what was found. No font tells where a typed one ends."""
    if not plain.has_relation(formula):
        return None
    if _NUMBERED.match(formula) or any(found["term"] not in rows.FUNCTIONS for found in _TERMS_APART.finditer(formula)):
        return prose.PARTED
    last, following = "".join(before.split()[-1:]), "".join(after.split()[:1])
    has_no_left_side = plain.has_relation(formula[0]) and last.isalpha() and not prose.LINKING.fullmatch(last)
    return prose.WORDED if has_no_left_side or following == "mod" else None


def _as_prose(text: str) -> str:
    return escaped(text.replace(_COMMAND, ""))


def _text(line: Line) -> str:
    gaps = [0, *map(rows.gap, line.nodes, line.nodes[1:])]
    return "".join(
        " " * ((gap > 0.15) + (gap > 0.9)) + _spelt(node) for gap, node in zip(gaps, line.nodes, strict=True)
    )


def _spelt(node: Node) -> str:
    """With its scripts, which a word processor sets smaller."""
    if node.text and not re.search(r"[_^]\{", node.latex):
        return node.text
    return (
        re.sub(r"\\math(?:rm|bf)\{(\w+)\}|(?<![a-z]{2}) ", lambda found: found[1] or "", node.latex).replace(
            "\\", _COMMAND
        )
        or _UNKNOWN
    )


def _fault(node: Node) -> str | None:
    """That its font is none for formulas is no fault here."""
    if (face(node.font).alphabet and node.text.isalpha()) or node.centred or _is_struck(node):
        return "it mixes plain text with typeset signs"
    only_its_font = node.text and face(node.font).name in (node.fault or "") and not node.latex
    return None if only_its_font else node.fault


def _is_struck(node: Node) -> bool:
    """A sign with a stroke through it has no character of its own."""
    return node.text == "≠" and node.latex.startswith(r"\not")


def _may_wrap(line: Line, following: Line, text: str, next_text: str, style: Style) -> bool:
    """Whether a formula may go on in the next line, other than with a further link of its chain."""
    if plain.has_relation(next_text[:1]) or not (text.split() and next_text.split()):
        return False
    full = line.box.width > _NARROWEST_COLUMN * style.body and not style.is_short(line, following)
    touching = plain.is_formula(f"{text.split()[-1]} {next_text.split()[0]}") and text[-1] not in ".:"
    return touching and bool(full or _OPEN_END.search(text) or re.match(r"[-−+*·×/] ", next_text))
