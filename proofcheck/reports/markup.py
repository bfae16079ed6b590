"""Pieces of a page. Whatever is not already `Markup` is escaped."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import lru_cache

from markupsafe import Markup

from proofcheck.reports.evidence import pieces
from proofcheck.terms import Node
from proofcheck.terms.mathml import latex_to_mathml, to_mathml


@lru_cache(maxsize=4096)
def math(formula: Node | str, *, block: bool = False) -> Markup:
    """A term or a formula, or the LaTeX that was printed for one."""
    typeset = Markup(latex_to_mathml(formula) if isinstance(formula, str) else to_mathml(formula))
    return Markup('<div class="scroll display">{}</div>').format(typeset) if block else typeset


def prose(text: str) -> Markup:
    """Words in which `$...$` is typeset and backticks mark code."""
    if isinstance(text, Markup):
        return text
    return Markup().join(
        math(piece) if kind == "math" else _tag("code", piece) if kind == "code" else piece
        for kind, piece in pieces(text)
    )


def paragraph(text: str) -> Markup:
    return _tag("p", prose(text))


def bullets(texts: Iterable[str]) -> Markup:
    return _tag("ul", *(_tag("li", prose(text)) for text in texts))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Markup:
    head = _tag("thead", _tag("tr", *(_tag("th", prose(cell)) for cell in header)))
    body = _tag("tbody", *(_tag("tr", *(_tag("td", prose(cell)) for cell in row)) for row in rows))
    return Markup('<div class="scroll">{}</div>').format(_tag("table", head, body))


def figure(image: bytes, caption: str) -> Markup:
    """A PNG or SVG picture, held in the page itself."""
    kind = "png" if image.startswith(b"\x89PNG") else "svg+xml"
    picture = Markup('<img src="data:image/{};base64,{}" alt="{}">').format(kind, b64encode(image).decode(), caption)
    return _tag("figure", picture, _tag("figcaption", prose(caption)))


def _tag(name: str, *content: str) -> Markup:
    return Markup("<{0}>{1}</{0}>").format(name, Markup().join(content))
