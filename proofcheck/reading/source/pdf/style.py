"""What is usual in one document: the size of its text, its margins, and the font of its variables."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from proofcheck.reading.source.pdf import prose, rows
from proofcheck.reading.source.pdf.glyphs import face
from proofcheck.reading.source.pdf.lines import Line
from proofcheck.reading.source.pdf.nodes import Kind, Node

_LATIN = re.compile(r"[A-Za-z]")
_FULL_LINE = 4
"""Words. A line with fewer may be a title or a part of a display, and shows no margin."""
_TITLE_LINES = 3
"""A document with more lines of prose outside its typewriter font keeps that font for code."""


class Style:
    def __init__(self, lines: Sequence[Line]) -> None:
        nodes = [node for line in lines if not line.listed for node in line.nodes]
        sizes = Counter(
            round(node.size, 1) for node in nodes if node.kind in (Kind.WORD, Kind.ITALIC) for _ in node.text
        )
        self.body = max(sizes, key=sizes.__getitem__, default=10.0)
        letters = Counter(
            _letter_kind(node)
            for node in nodes
            if node.text.isalpha() and len(node.text) == 1 and node.text not in "aAI"
        )
        own = sum(
            node.kind is Kind.MATHS and face(node.font).maths and _LATIN.match(node.latex) is not None for node in nodes
        )
        self.italic_maths = own <= letters["italic"]
        """Its variables are letters of the italic text font. Greek ones come from a font for formulas even then."""
        spaces = [rows.gap(*pair) for pair in pairwise(nodes) if all(map(rows.is_word, pair))]
        self.space = median([space for space in spaces if space > 0.15] or [1 / 3])
        """Between words, as a share of the font's size."""
        self.variables = {node.text for node in nodes if node.text.isalpha() and face(node.font).alphabet == ""}
        beside_a_sign = (
            node
            for a, b in pairwise(nodes)
            for node, sign in ((a, b), (b, a))
            if sign.text in rows.OPERATORS and sign.kind is Kind.MATHS
        )
        operands = Counter(_letter_kind(node) for node in beside_a_sign if node.text.isalpha() and len(node.text) == 1)
        typed = [any(face(node.font).typewriter for node in line.nodes) for line in lines]
        typeset = sum(self._is_full(line) for line, is_typed in zip(lines, typed, strict=True) if not is_typed)
        self._typewritten = 2 * sum(typed) > len(lines) and typeset <= _TITLE_LINES and not letters["maths"]
        self.is_plain = self._typewritten or operands["upright"] > operands["maths"] + operands["italic"]
        """Its formulas were typed as text."""
        steps = Counter(
            round(a.axis - b.axis) for a, b in pairwise(lines) if self._is_full(a) and self.opens_with_prose(b)
        )
        usual = [step for step, _ in steps.most_common() if 1.1 * self.body <= step + 0.5 and step < 2.1 * self.body]
        self.leading = usual[0] if usual and steps[usual[0]] > 2 else 1.25 * self.body
        self.pages: dict[int, list[Line]] = {}
        for line in lines:
            self.pages.setdefault(line.page, []).append(line)
        self._margins = {page: self._margins_of(own) for page, own in self.pages.items()}

    def words(self, nodes: Sequence[Node]) -> list[Node]:
        return [node for node in nodes if prose.is_prose(node, self.italic_maths)]

    def is_code(self, line: Line) -> bool:
        return not self._typewritten and 2 * sum(face(node.font).typewriter for node in line.nodes) > len(line.nodes)

    def has_maths(self, line: Line) -> bool:
        return any(prose.is_variable(node, self.italic_maths) for node in line.nodes)

    def opens_with_prose(self, line: Line) -> bool:
        first = next((at for at, node in enumerate(line.nodes[:6]) if node.kind is not Kind.SHARED), 0)
        word, following = line.nodes[first], line.nodes[first + 1 : first + 2]
        named = any(
            node.text in rows.OPERATORS or (rows.gap(word, node) + word.overhang < 0.2 and node.text not in ",.:;-’")
            for node in following
        )
        return line.bulleted or (prose.is_prose(word, self.italic_maths) and not named)

    def indent(self, line: Line) -> float:
        """From the nearest margin to its left, in ems."""
        margins = [left for left in self._margins[line.page] if left < line.box.left + 0.3 * self.body]
        return (line.box.left - max(margins, default=line.box.left)) / self.body

    def is_short(self, line: Line, following: Line) -> bool:
        """It was ended on purpose, since the start of the next line would have fitted on it."""
        column = [
            each.box.right for each in self.pages[line.page] if abs(each.box.left - line.box.left) < 3 * self.body
        ]
        justified = sum(right > max(column) - 0.3 * self.body for right in column) > 2
        room = (max(column) - line.box.right) / self.body
        return room > (2 if justified else 8 + following.nodes[0].box.width / self.body)

    def _is_full(self, line: Line) -> bool:
        return len(self.words(line.lead)) >= _FULL_LINE

    def _margins_of(self, lines: Sequence[Line]) -> list[float]:
        """The leftmost start of a line, and each place at which several lines of prose start."""
        starts = Counter(round(line.box.left) for line in lines if self._is_full(line))
        return [min(line.box.left for line in lines), *(left for left, count in starts.items() if count > 1)]


def _letter_kind(node: Node) -> str:
    if node.bold or face(node.font).maths:
        return "maths" if node.kind is Kind.MATHS else "other"
    return "italic" if face(node.font).italic else "upright"
