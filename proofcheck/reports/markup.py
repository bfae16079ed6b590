"""Pieces of a page. Whatever is not already `Markup` is escaped."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from proofcheck.reports.evidence import pieces
from proofcheck.reports.mathml import typeset
from proofcheck.terms import Node
from proofcheck.terms.latex import to_latex


def math(formula: Node | str, *, block: bool = False) -> Markup:
    """A term, a formula or LaTeX."""
    shown = typeset(formula if isinstance(formula, str) else to_latex(formula), display=block)
    return Markup('<div class="scroll display">{}</div>').format(shown) if block else shown


def prose(text: str) -> Markup:
    """Words in which `$...$` is typeset and backticks mark code."""
    if isinstance(text, Markup):
        return text
    return Markup().join(
        math(piece) if kind == "math" else _tag("code", piece) if kind == "code" else piece
        for kind, piece in pieces(text)
    )


def comment(text: str) -> Markup:
    """What a person typed, with any of LaTeX's ways to mark mathematics. The class "comment" keeps its line breaks."""
    marked = r"(?s)\$\$(.+?)\$\$|\\\[(.+?)\\\]|\\\((.+?)\\\)"
    return prose(re.sub(marked, lambda found: f"${found[found.lastindex or 0].strip()}$", text))


def paragraph(text: str) -> Markup:
    """One that is only a formula is displayed."""
    if alone := re.fullmatch(r"\$([^$]+)\$", text):
        return math(alone[1], block=True)
    return Markup('<p class="scroll">{}</p>').format(prose(text))


def link(target: str, text: str) -> Markup:
    """To an anchor of the same page."""
    return Markup('<a href="#{}">{}</a>').format(target, prose(text))


def card(*blocks: Markup) -> Markup:
    return Markup('<div class="card">{}</div>').format(Markup().join(blocks))


def folded(summary: str, block: Markup) -> Markup:
    return _tag("details", _tag("summary", prose(summary)), block)


def side_by_side(*blocks: Markup) -> Markup:
    """One below the other where there is no room."""
    return Markup('<div class="columns">{}</div>').format(Markup().join(blocks))


def bullets(texts: Iterable[str]) -> Markup:
    return _tag("ul", *(_tag("li", prose(text)) for text in texts))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Markup:
    head = _tag("thead", _tag("tr", *(_tag("th", prose(cell)) for cell in header)))
    body = _tag("tbody", *(_tag("tr", *(_tag("td", prose(cell)) for cell in row)) for row in rows))
    return Markup('<div class="scroll reflow">{}</div>').format(_tag("table", head, body))


def figure(image: bytes, caption: str) -> Markup:
    """A PNG or SVG picture, held in the page itself."""
    kind = "png" if image.startswith(b"\x89PNG") else "svg+xml"
    picture = Markup('<img src="data:image/{};base64,{}" alt="{}">').format(kind, b64encode(image).decode(), caption)
    return _tag("figure", picture, _tag("figcaption", prose(caption)))


def _tag(name: str, *content: str) -> Markup:
    return Markup("<{0}>{1}</{0}>").format(name, Markup().join(content))
