"""Terms and formulas as MathML. Every character of a name or template is escaped, so none can become markup."""

from html import escape

from proofcheck.terms.latex import to_latex
from proofcheck.terms.markup import Box, boxes
from proofcheck.terms.nodes import Node

_ACCENTS = {"hat": "^", "tilde": "~", "bar": "¯", "dot": "˙", "ddot": "¨", "check": "ˇ", "breve": "˘", "vec": "→"}
_THIN = '<mspace width="0.17em"></mspace>'


def to_mathml(node: Node, *, block: bool = False) -> str:
    """A whole `<math>` element."""
    return latex_to_mathml(to_latex(node), block=block)


def latex_to_mathml(latex: str, *, block: bool = False) -> str:
    """For LaTeX that `to_latex` printed, such as the name of a symbol."""
    display = ' display="block"' if block else ""
    return f"<math{display}>{_element(boxes(latex))}</math>"


def _tag(name: str, content: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{content}</{name}>"


def _fence(sign: str, stretchy: bool) -> str:
    fixed = ' lspace="0" rspace="0"' + ("" if stretchy else ' stretchy="false"')
    return _tag("mo", escape(sign), fixed) if sign else ""


def _is_tall(box: Box) -> bool:
    if box.kind == "scripts":
        return _is_tall(box.parts[0])
    return box.kind in ("fraction", "binomial", "table") or box.text in ("∑", "∏", "∫") or any(map(_is_tall, box.parts))


def _element(box: Box) -> str:
    text = escape(box.text)
    inner = "".join(map(_element, box.parts)) if box.kind not in ("row", "table", "scripts") else ""
    match box.kind:
        case "letter":
            return _tag("mi", text, ' mathvariant="normal"' if "Α" <= box.text <= "Ω" else "")
        case "word":
            return _tag("mi", text)
        case "number":
            return _tag("mn", text)
        case "sign":
            return _tag("mo", text)
        case "operator":
            return _tag(
                "mo", text, ' lspace="0" rspace="0.17em"' + ("" if box.text == "∫" else ' movablelimits="true"')
            )
        case "applied":
            return _tag("mrow", inner)
        case "text":
            return _tag("mtext", text.replace(" ", "\u00a0"))
        case "space":
            return _THIN
        case "row":
            return _tag("mrow", "".join(_spaced(box.parts, place) for place in range(len(box.parts))))
        case "fenced":
            return _tag("mrow", _fence(box.text, _is_tall(box)) + inner + _fence(box.closer, _is_tall(box)))
        case "fraction":
            return _tag("mfrac", inner)
        case "binomial":
            return _tag("mrow", _fence("(", True) + _tag("mfrac", inner, ' linethickness="0"') + _fence(")", True))
        case "root":
            return _tag("mroot" if box.parts[1:] else "msqrt", inner)
        case "accent" if box.text == "underline":
            return _tag("munder", inner + _tag("mo", "_"), ' accentunder="true"')
        case "accent":
            return _tag("mover", inner + _tag("mo", _ACCENTS[box.text], ' stretchy="false"'), ' accent="true"')
        case "table":
            rows = (_tag("mtr", "".join(_tag("mtd", _element(cell)) for cell in row.parts)) for row in box.parts)
            return _tag("mrow", _fence(box.text, True) + _tag("mtable", "".join(rows)) + _fence(box.closer, True))
        case "scripts":
            return _scripts(*box.parts)


def _spaced(parts: list[Box], place: int) -> str:
    """A sign with nothing to its left is a prefix, and a function's name stands a little apart from a factor."""
    box, before = parts[place], parts[place - 1] if place else None
    if (
        box.kind == "sign"
        and box.text in "+−"
        and before is not None
        and before.kind == "sign"
        and before.text not in "!′"
    ):
        return _tag("mo", box.text, ' form="prefix" lspace="0" rspace="0"')
    head = box
    while head.kind in ("scripts", "applied"):
        head = head.parts[0]
    apart = head.kind in ("word", "operator") and before is not None and before.kind != "sign"
    return _THIN + _element(box) if apart else _element(box)


def _scripts(base: Box, sub: Box, sup: Box) -> str:
    below, above, both = (
        ("munder", "mover", "munderover")
        if base.kind == "operator" and base.text != "∫"
        else ("msub", "msup", "msubsup")
    )
    name = above if sub.is_empty else below if sup.is_empty else both
    present = [script for script in (sub, sup) if not script.is_empty]
    return _tag(name, "".join(map(_element, [base, *present]))) if present else _element(base)
