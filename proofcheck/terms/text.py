"""Terms and formulas as one line of Unicode, for a terminal."""

import re
import unicodedata

from proofcheck.terms.glyphs import ACCENTS, SUBSCRIPTS, SUPERSCRIPTS
from proofcheck.terms.latex import to_latex
from proofcheck.terms.markup import Box, boxes
from proofcheck.terms.nodes import Node

_TIGHT = frozenset("!′*/¬∀∃")
_WIDE = {"𝔼": "E", "ℙ": "P"}
_RAISED = {**SUPERSCRIPTS, "−": "⁻", "⊤": "ᵀ", "*": "*"}
_LOWERED = {**SUBSCRIPTS, "−": "₋", "∞": "∞"}


def to_text(node: Node) -> str:
    return latex_to_text(to_latex(node))


def latex_to_text(latex: str) -> str:
    """For LaTeX that `to_latex` printed, such as the name of a symbol."""
    return unicodedata.normalize("NFC", " ".join(_text(boxes(latex)).split()))


def _text(box: Box) -> str:
    parts = box.parts
    match box.kind:
        case "row":
            return _row(parts)
        case "applied":
            return _text(parts[0]) + _text(parts[1])
        case "fenced":
            return f"{box.text}{_text(parts[0]).strip()}{box.closer}"
        case "fraction":
            return f"{_wrapped(parts[0], product=True)}/{_wrapped(parts[1])}"
        case "binomial":
            return f"C({_text(parts[0])}, {_text(parts[1])})"
        case "root":
            return (_script(parts[1], "^", _RAISED) if parts[1:] else "") + f"√{_wrapped(parts[0], scripts=False)}"
        case "accent":
            inner = _text(parts[0])
            return inner + ACCENTS[box.text] if parts[0].kind == "letter" else f"{box.text}({inner})"
        case "table":
            rows = (" ".join(_text(cell) for cell in row.parts) for row in parts)
            return f"{box.text}{'; '.join(rows)}{box.closer or '}'}"
        case "scripts":
            return _scripts(*parts)
        case "space":
            return " "
    return _WIDE.get(box.text, box.text)


def _scripts(base: Box, sub: Box, sup: Box) -> str:
    if base.kind == "operator" and not sup.is_empty:
        return f"{base.text}_({_compact(sub)}..{_compact(sup)})"
    # Small letters are hard to read in a terminal, so only digits are lowered.
    digits = {glyph: small for glyph, small in _LOWERED.items() if not glyph.isalpha()}
    below, above = (
        _script(sub, "_", digits),
        _script(sup, "^", _RAISED if not re.search("[a-z]", _compact(sup)) else {}),
    )
    return _text(base) + (above + below if above == "*" else below + above)


def _compact(box: Box) -> str:
    return _text(box).replace(" ", "") if "∈" not in _text(box) else _text(box)


def _script(box: Box, mark: str, small: dict[str, str]) -> str:
    text = _compact(box)
    if all(char in small for char in text):
        return "".join(small[char] for char in text)
    return mark + (text if len(text) == 1 or (mark == "_" and text.isalnum()) or box.kind == "fenced" else f"({text})")


def _wrapped(box: Box, *, product: bool = False, scripts: bool = True) -> str:
    """In brackets, unless it plainly holds together."""
    text = _text(box).strip()
    parts = box.parts if box.kind == "row" else [box]
    kinds = [_core(part).kind for part in parts if part.text not in ("!", "′", "·")]
    loose = not {"sign", "fraction", "operator"}.isdisjoint(kinds) or (len(parts) > 1 and not product)
    return f"({text})" if loose or (not scripts and box.kind == "scripts") else text


def _core(box: Box) -> Box:
    return _core(box.parts[0]) if box.kind in ("scripts", "applied") else box


def _row(parts: list[Box]) -> str:
    text = ""
    after_operand = False
    for before, box, after in zip([None, *parts], parts, [*parts[1:], None], strict=False):
        shown, kind = _text(box), _core(box).kind
        if kind == "sign":
            tight = shown in _TIGHT or after is None or (shown in "+−" and not after_operand)
            text = text.rstrip() if shown in ",:;" else text
            text += f"{shown} " if shown in ",:;" else shown if tight else f" {shown} "
            after_operand = shown in "!′"
            continue
        if kind == "fraction" and after is not None and _core(after).kind not in ("sign", "text"):
            shown = f"({shown})"
        text += " " + shown if after_operand and before is not None and _parted(before, box) else shown
        after_operand = True
    return text


def _parted(before: Box, box: Box) -> bool:
    """Whether two neighbouring factors need a space. `k (k + 1)` has one, so as not to look like `f(x)`."""
    second = _core(box)
    if second.kind == "fenced" and second.text == "(":
        return before.kind != "number" and not (before.kind == "fenced" and before.closer == ")")
    simple = ("letter", "number", "accent")
    return not (before.kind in simple and second.kind in simple and second.text not in _WIDE)
