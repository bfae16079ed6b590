"""Anyone's LaTeX as MathML. latex2mathml parses it, and only listed elements and attributes of its tree are written.

The library's own output is never used, since it lets `\\text{<script>}` and `\\href` through.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape, unescape
from itertools import pairwise
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

MAX_TYPESET_CHARACTERS = 20_000
"""A longer formula is shown as it was typed."""
UNBROKEN_WIDTH = 22
"""Symbols that fit on one line of a phone."""

_ELEMENTS = re.compile(
    r"m(?:row|[ino]|text|space|frac|sqrt|root|su[bp]|subsup|under|over|underover|table|t[rd]|style|phantom)"
)
_FLAG, _LENGTH = "true|false", r"[0-3](?:\.\d+)?em|0"
_ATTRIBUTES = {
    **dict.fromkeys(("accent", "accentunder", "displaystyle", "movablelimits", "stretchy"), _FLAG),
    **dict.fromkeys(("lspace", "rspace", "minsize", "maxsize", "width", "linethickness"), _LENGTH),
    "columnalign": "left|right",
    "form": "prefix|postfix",
    "mathvariant": "normal|bold|bold-italic",
}
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_WITH_LIMITS = ("∑", "∏", "⋃", "⋂", "max", "min", "sup", "inf", "lim")
_OPENING, _CLOSING, _BARS = frozenset("([{⟨⌊⌈"), frozenset(")]}⟩⌋⌉"), frozenset("|‖")
_RELATIONS = frozenset("=<>≤≥≠≈≔⩽⩾⟹⟺⇒⇔∧∨")
_BREAKS = _RELATIONS | {"+", "−"}
_THIN = "0.17em"

_DEFINITION = re.compile(r"\\(?:newcommand|newenvironment|def|DeclareMathOperator)")
_TEXT = re.compile(r"\\(?:text(?:rm|it|bf|normal)?|mbox)\s*\{((?:[^{}$]|\{[^{}]*\})*\$(?:[^{}]|\{[^{}]*\})*)\}")
_RESPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"\\label\s*\{[^{}]*\}|\\(?:nonumber|notag|qedhere|allow[a-z]+|ensuremath|xspace|nolimits)(?![A-Za-z])", " "),
        (r"\\eqref\s*\{([^{}]*)\}", r"(\1)"),
        (r"\\(?:mathds|mathbbm)(?![A-Za-z])", r"\\mathbb"),
        (r"\\(math(?:bb|cal|scr|frak|bf|sf))\s+([A-Za-z0-9])", r"\\\1{\2}"),
        (r"\\mathbb\{1\}", "𝟙"),
        (r"\\arg(?![A-Za-z])", r"\\operatorname{arg}"),
        (r"\\textsc(?![A-Za-z])", r"\\text"),
        (r"\\vdotswithin\{[^{}]*\}", r"\\vdots "),
        (r"\\textcircled\{(\w+)\}", r"(\1)"),
        (r"\\(begin|end)\{(?:aligned|gathered)\}", r"\\\1{matrix}"),
        (r"\\(begin|end)\{dcases\}", r"\\\1{cases}"),
    )
]


@lru_cache(maxsize=8192)
def typeset(latex: str, *, display: bool = False) -> Markup:
    """Several `<math>` elements if it is long, since Chromium never breaks a line within one."""
    try:
        if len(latex) > MAX_TYPESET_CHARACTERS or _DEFINITION.search(latex):  # The library expands without a limit.
            raise ValueError(latex)
        if not (spelt := _respelt(latex)).strip():
            return Markup()
        (row,) = convert_to_element(spelt, display="block" if display else "inline")
        return Markup(_breakable(list(_loosened(row)), display))
    except Exception:  # The library's errors have no common base.
        return Markup("<code>{}</code>").format(latex)


def _respelt(latex: str) -> str:
    for pattern, spelling in _RESPELLINGS:
        latex = pattern.sub(spelling, latex)

    def apart(text: re.Match[str]) -> str:
        return "".join(f"{{{part}}}" if at % 2 else rf"\text{{{part}}}" for at, part in enumerate(text[1].split("$")))

    return _TEXT.sub(apart, latex)


def _text(element: Element) -> str:
    return unescape(element.text or "")


def _head(element: Element) -> str:
    """The text of a symbol, whatever scripts it has."""
    return _head(element[0]) if element.tag in _SCRIPTED and len(element) else _text(element)


def _width(element: Element) -> float:
    if element.tag in ("mfrac", "mtable"):
        return max(map(_width, element), default=0)
    if element.tag in _SCRIPTED and len(element):
        return _width(element[0]) + max(map(_width, element[1:]), default=0) / 2
    return len(_text(element)) + sum(map(_width, element))


def _loosened(row: Element) -> Iterator[Element]:
    """A long `\\left( ... \\right)` becomes brackets of a fixed size, between which a line may be broken."""
    for element in row:
        fenced = len(element) > 2 and _text(element[0]) in _OPENING and _text(element[-1]) in _CLOSING
        if element.tag == "mrow" and fenced and _width(element) > UNBROKEN_WIDTH and element.find(".//mtable") is None:
            for fence in (element[0], element[-1]):
                fence.attrib = {"minsize": "1.6em", "maxsize": "1.6em"}
            yield from _loosened(element)
        else:
            yield element


def _breakable(elements: Sequence[Element], display: bool, *, continued: bool = False) -> str:
    """In a display each part is a box of its own, so that a line is broken within a part only if that is too wide."""
    cuts = _cuts(elements) if sum(map(_width, elements)) > UNBROKEN_WIDTH else []
    if not cuts:
        # An empty operand keeps the spacing of a sign that now starts its piece.
        lead = "<mrow></mrow>" * (continued and _head(elements[0]) in _BREAKS)
        return f"""<math{' displaystyle="true"' * display}>{lead}{_row(elements)}</math>"""
    parts = (
        _breakable(elements[start:end], display, continued=continued or start > 0)
        for start, end in pairwise([0, *cuts, len(elements)])
    )
    return "<wbr>".join(f'<span class="part">{part}</span>' if display else part for part in parts)


def _cuts(elements: Sequence[Element]) -> list[int]:
    """Before the outermost relations, or else signs, or else sums. Never inside a norm."""
    depths: dict[int, list[int]] = {}
    opened: list[str] = []
    for at, element in enumerate(elements):
        sign = _head(element)
        if sign in _CLOSING:
            while opened and opened.pop() in _BARS:  # The bar of a condition has no partner.
                pass
        elif sign in _BARS and opened[-1:] == [sign]:
            opened.pop()
        elif sign in _OPENING | _BARS:
            opened.append(sign)
        elif any(map(_width, elements[: min(at, 2)])) and _BARS.isdisjoint(opened):
            before = _head(elements[at - 1])
            ranks = (sign in _RELATIONS or element.tag == "mtext", sign in _BREAKS, sign in "∑∏∫" or before == ",")
            if sign and any(ranks) and before not in _BREAKS | _OPENING:
                rank = ranks.index(True)
                depths.setdefault(3 * len(opened) + (5 if rank == 2 else rank), []).append(at)
    return depths[min(depths)] if depths else []


def _row(elements: Sequence[Element]) -> str:
    """A function's name stands a little apart from its neighbours, but for a bracket or a sign."""
    parts = []
    for at, element in enumerate(elements):
        before, after = elements[at - 1] if at else None, elements[at + 1] if at + 1 < len(elements) else None
        word = _is_word(element)
        if word and before is not None and not _is_word(before) and _head(before) not in _BREAKS | _OPENING | _BARS:
            parts.append(f'<mspace width="{_THIN}"></mspace>')
        prefix = before is not None and _head(before) in _BREAKS | _OPENING | {","} and _text(element) in ("+", "−")
        parts.append(f'<mo lspace="0" rspace="0">{_text(element)}</mo>' if prefix else _written(element))
        if word and after is not None and _head(after) not in _BREAKS | _OPENING | _CLOSING:
            parts.append(f'<mspace width="{_THIN}"></mspace>')
    return "".join(parts)


def _is_word(element: Element) -> bool:
    return element.tag != "mtext" and len(name := _head(element)) > 1 and name.isascii() and name.isalpha()


def _written(element: Element) -> str:
    tag = element.tag if _ELEMENTS.fullmatch(element.tag) else "mrow"
    text = _text(element).replace("*", "∗") if tag == "mo" else _text(element)
    attributes = {
        name: value for name, value in element.items() if name in _ATTRIBUTES and re.fullmatch(_ATTRIBUTES[name], value)
    }
    if tag == "msup" and len(element) == 2 and _text(element[1]) in ("′", "″", "‴"):  # The glyph is raised already.
        return f'<mrow>{_written(element[0])}<mo lspace="0" rspace="0">{_text(element[1])}</mo></mrow>'
    if tag in _SCRIPTED and len(element) and "minsize" in element[0].attrib:
        fence, element[0] = element[0], Element("mrow")  # Chromium does not enlarge a bracket that has scripts.
        element[0].extend([fence, Element("mi")])
    if tag == "mi" and len(text) == 1 and "Α" <= text <= "Ω":
        attributes.setdefault("mathvariant", "normal")
    for script in element[1:] if tag in _SCRIPTED else ():  # TeX sets the signs of a script without space.
        for sign in script.iter("mo"):
            sign.attrib |= {"lspace": "0", "rspace": "0"}
    if tag in _LIMITS and len(element) and _text(element[0]) in _WITH_LIMITS:
        tag, element[0].tag = _LIMITS[tag], "mo"
        element[0].set("movablelimits", "true")
    if tag == "mi" and len(text) == 1 and unicodedata.category(text) in ("Sm", "Po") and text not in "∞∇∂∅⊤.":
        tag = "mo"
    if tag == "mo" and (text in _OPENING | _CLOSING | _BARS | {".", "/"} or _is_word(element)):
        attributes |= {"lspace": "0", "rspace": "0"}
        attributes.setdefault("stretchy", "true" if "minsize" in attributes else "false")
        if attributes["stretchy"] == "true":
            attributes["symmetric"] = "true"
        if text in _BARS:  # Browsers stretch a bar only as a prefix or a postfix.
            attributes.setdefault("form", "prefix")
    inner = _row(list(element)) if tag in ("mrow", "mtd", "mstyle", "msqrt") else "".join(map(_written, element))
    listed = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f"<{tag}{listed}>{escape(text)}{inner}</{tag}>"
