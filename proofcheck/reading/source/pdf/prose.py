"""What tells the words of a page from its formulas, and a formula as LaTeX or with the cause of its not being read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from proofcheck.reading.source import plain
from proofcheck.reading.source.pdf import rows
from proofcheck.reading.source.pdf.glyphs import face
from proofcheck.reading.source.pdf.nodes import Kind, Node, Unread
from proofcheck.reading.source.pdf.rows import FUNCTIONS, OPERATORS, RELATIONS
from proofcheck.reading.source.tex.commands import unread

TIGHT, APART = 0.18, 0.26
"""Gaps, as shares of the font's size: up to TeX's thin space, and from a space between words."""
BROKEN = "it may be a part of a formula that was broken across lines"
TYPED = "it is typed as plain text among typeset formulas"
WORDED = "a word beside it may be a part of it"
PARTED = "a space in it may part two formulas"
MEASURED = "the word after it may be its unit"
_UNIT = re.compile(
    r"[kcdmnµμMGT]?(?:[mgLlsWJNVFBKC]|Hz|Wh|Pa|eV|mol|cal|bps)|[kmµμ]A|h|hr|min|sec|ft|yd|mi|lb|oz|mph|rad|deg|atm"
    r"|(?:kilo|centi|milli|micro|nano|mega|giga)?(?:met(?:er|re)|lit(?:er|re)|gram|second|byte|bit|watt|joule|volt)s?"
    r"|(?:minute|hour|day|week|month|year|mile|yard|pound|ounce|ton|degree|radian|dollar|euro|cent|hr|min|lb)s?"
    r"|inch(?:es)?|foot|feet|percent|dozen|hundred|thousand|[mb]illion"
)
SPACED = frozenset(",:;|.…∀∃∴∵")
"""Besides operators, the signs that a space may stand beside within one formula."""
LINKING = re.compile(
    r"(?i)is|are|be|and|or|so|then|thus|hence|which|that|this|it|i\.e|was|if|but|of|to|with|by|the|as"
    r"|let|for|all|any|now|get|has|have|put|say|use|we|on|at|in|since|where|when|from"
)


def is_variable(node: Node, italic_maths: bool) -> bool:
    if node.kind is Kind.ITALIC and italic_maths:
        return node.text not in ("a", "A", "I") and len(node.text) <= 3 and plain.is_formula(node.text)
    return node.kind is Kind.MATHS


def is_prose(node: Node, italic_maths: bool) -> bool:
    return rows.is_word(node) or (
        node.kind is Kind.ITALIC and len(node.text) > 1 and not is_variable(node, italic_maths)
    )


def is_unit(node: Node) -> bool:
    return node.kind is Kind.WORD and _UNIT.fullmatch(node.text) is not None


def is_measured(nodes: Sequence[Node], following: Sequence[Node]) -> bool:
    """Whether a relation ends in a number, and a unit follows. It prints alike inside and outside the dollars."""
    last, spelt = nodes[-1], "".join(node.text for node in following[:3])
    is_number = last.text.isdigit() or last.text == "π" or last.latex.startswith((r"\frac", r"\sqrt"))
    has_unit = bool(following and _UNIT.fullmatch(following[0].text)) and spelt != "s.t"
    return is_number and has_unit and any(node.text in RELATIONS for node in nodes)


def parts_terms(first: Node, second: Node, word_space: float) -> bool:
    """Whether the space between them is wider than any that TeX puts there by itself, or is that between words."""
    if {first.text, second.text} & (OPERATORS | SPACED) or second.text == "d":
        return False
    gap, widest = rows.gap(first, second), widest_space(first, second)
    return gap >= widest or (widest == APART and gap > 0.21 and abs(gap - word_space) < 0.015)


def widest_space(first: Node, second: Node) -> float:
    if first.text in FUNCTIONS or first.text in {*"∑∏∫"}:
        return 0.45
    return 0.31 if first.centred or second.centred or second.text in FUNCTIONS else APART


def formula(nodes: Sequence[Node], italic_maths: bool) -> str:
    """Its LaTeX, or else what could be seen of it, with the cause."""
    try:
        letters = [node for node in nodes if node.kind is Kind.WORD and len(node.text) == 1 and not node.bold]
        if any(node.text not in "deEPia" for node in letters) and not any(
            node.kind is Kind.ITALIC or node.centred or face(node.font).maths for node in nodes
        ):
            raise Unread(TYPED)
        if any(node.latex == "T" for node in letters):
            raise Unread("an upright T in it is not raised, so it may be a variable or a transpose")
        units = list(map(is_unit, nodes))
        if any(units[at - 1] and nodes[at].text == "/" and units[at + 1] for at in range(1, len(nodes) - 1)):
            raise Unread("a unit in it may be one name or a quotient")
        return rows.joined(list(_with_text(nodes, italic_maths)))
    except Unread as cause:
        return spoilt(nodes, str(cause))


def _with_text(nodes: Sequence[Node], italic_maths: bool) -> Iterator[Node]:
    """An italic word is text that took the font of a theorem, unless it is set as closely as a product."""
    for at, node in enumerate(nodes):
        pairs = pairwise(nodes[max(0, at - 1) : at + 2])
        spaced = any(rows.gap(a, b) > 0.24 and not {a.text, b.text} & OPERATORS for a, b in pairs)
        is_text = node.kind is Kind.ITALIC and is_prose(node, italic_maths) and (spaced or not italic_maths)
        yield replace(node, kind=Kind.WORD) if is_text else node


def spoilt(nodes: Sequence[Node], cause: str) -> str:
    """An unknown sign that is spaced as a relation is spelt as one, so that its formula is still reported as a step."""
    spaced = {
        b for a, b, c in zip(nodes, nodes[1:], nodes[2:], strict=False) if min(rows.gap(a, b), rows.gap(b, c)) > 0.24
    }
    seen = " ".join(rows.in_formula(node) or (r"\overset{?}{=}" if node in spaced else "?") for node in nodes)
    # An upright letter may be any variable, and no step about that variable is then accused.
    return with_cause(re.sub(r"\\mathrm\{(\w)\}", r" \1", seen), cause)


def with_cause(latex: str, cause: str) -> str:
    return f"{latex} {unread(f'this formula of the PDF was not read: {cause}')}"
