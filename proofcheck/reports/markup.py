"""Pieces of a page. Whatever is not already `Markup` is escaped."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from markupsafe import Markup

from proofcheck.reports.evidence import pieces
from proofcheck.terms import Node
from proofcheck.terms.latex import to_latex
from proofcheck.terms.mathml import latex_to_mathml

UNBROKEN_LENGTH = 30
"""LaTeX that is no longer than this fits on a phone."""

_STRUCTURE = re.compile(
    r"(?P<open>\\(?:left\b|begin|langle|lfloor|lceil)|[{(\[])|(?P<close>\\(?:right\b|end|rangle|rfloor|rceil)|[})\]])"
    r"|(?P<sign> (?:[-+=<>]|\\(?:le|ge|ne|implies|land|lor)) )"
)


@lru_cache(maxsize=4096)
def math(formula: Node | str, *, block: bool = False) -> Markup:
    """A term or a formula, or the LaTeX that was printed for one."""
    latex = formula if isinstance(formula, str) else to_latex(formula)
    typeset = Markup("<wbr>".join(map(latex_to_mathml, _breakable(latex))))
    return Markup('<div class="scroll display">{}</div>').format(typeset) if block else typeset


def _breakable(latex: str) -> Iterator[str]:
    """Pieces that start at the outermost signs, since Chromium never breaks a line within one `<math>`."""
    start = depth = 0
    for found in _STRUCTURE.finditer(latex) if len(latex) > UNBROKEN_LENGTH else ():
        depth += (found.lastgroup == "open") - (found.lastgroup == "close")
        if found.lastgroup == "sign" and depth == 0:
            yield "{}" * bool(start) + latex[start : found.start()]
            start = found.start()
    yield "{}" * bool(start) + latex[start:]  # The empty group keeps the spacing of a sign between two operands.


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
    return Markup('<div class="scroll reflow">{}</div>').format(_tag("table", head, body))


def figure(image: bytes, caption: str) -> Markup:
    """A PNG or SVG picture, held in the page itself."""
    kind = "png" if image.startswith(b"\x89PNG") else "svg+xml"
    picture = Markup('<img src="data:image/{};base64,{}" alt="{}">').format(kind, b64encode(image).decode(), caption)
    return _tag("figure", picture, _tag("figcaption", prose(caption)))


def _tag(name: str, *content: str) -> Markup:
    return Markup("<{0}>{1}</{0}>").format(name, Markup().join(content))
