"""The lines of a page, in the order in which they were drawn, which is the order of reading even in two columns."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from proofcheck.reading.source.pdf import rows
from proofcheck.reading.source.pdf.nodes import Box, Kind, Node, box_of
from proofcheck.reading.source.pdf.pieces import assembled
from proofcheck.reading.source.pdf.structures import structured

STRAY = "ink in it or beside it is not accounted for"


@dataclass
class Line:
    page: int
    nodes: list[Node]
    """Those on its axis, each with its scripts."""
    in_figure: bool = False
    ends_proof: bool = False
    bulleted: bool = False
    footnote: str = ""
    """The mark that opens it, if it is the first line of a footnote."""
    crop: bytes | None = None

    @cached_property
    def box(self) -> Box:
        return box_of(self.nodes)

    @cached_property
    def size(self) -> float:
        return max([node.size for node in self.nodes if not node.centred] or [node.size for node in self.nodes])

    @property
    def axis(self) -> float:
        return self.nodes[0].axis

    @cached_property
    def text(self) -> str:
        gaps = [0, *map(rows.gap, self.nodes, self.nodes[1:])]
        return "".join(" " * (gap > 0.15) + node.text for gap, node in zip(gaps, self.nodes, strict=True))


def lines_of(nodes: list[Node], strokes: list[Box], page: int) -> list[Line]:
    nodes = structured(assembled(nodes))
    strokes = strokes + [node.box for node in nodes if node.kind is Kind.RULE]
    lines = [_line(page, run) for run in _runs([node for node in nodes if node.kind is not Kind.RULE])]
    strokes = _without_tombstones(strokes, lines)
    for line in lines:
        _account_for(strokes, line)
    return lines


def _runs(nodes: list[Node]) -> list[list[Node]]:
    runs: list[list[Node]] = []
    for node in nodes:
        if runs and _continues(runs[-1], node):
            runs[-1].append(node)
        else:
            runs.append([node])
    return runs


def _continues(run: list[Node], node: Node) -> bool:
    """When in doubt it does: a sign that is out of place then spoils the formula, and is not lost from it."""
    first, last = run[0], run[-1]
    if len(run) < 3 and node.size > 1.2 * first.size and 0 < first.axis - node.axis < 0.6 * node.size:
        return -0.1 < rows.gap(last, node) < 0.6
    guide = next((each for each in run[:4] if each.size > 1.2 * first.size and not each.centred), first)
    size = max(guide.size, node.size)
    if rows.on_axis(node, guide):
        return node.box.left > guide.box.left
    nearby = any(each.box.padded(0.7 * size, 0.45 * size).meets(node.box) for each in run[-12:])
    fresh = node.size > 0.9 * guide.size and guide.axis - node.axis > 0.9 * size and node.box.left < last.box.right
    return nearby and not fresh


def _line(page: int, run: list[Node]) -> Line:
    mark = [node for node in run[:2] if node.size < 0.85 * run[-1].size and node.axis > run[-1].axis]
    if mark and mark[0] is run[0] and re.fullmatch(r"\d+|[∗*†‡a-c]", text := "".join(node.text for node in mark)):
        rest = run[len(mark) :]
        if rest and rest[0].kind is not Kind.MATHS:
            return Line(page, rows.with_scripts(rest), footnote=text)
    line = Line(page, rows.with_scripts(run))
    nodes = line.nodes
    if nodes[-1].text in ("□", "■", "∎") and (len(nodes) == 1 or rows.gap(*nodes[-2:]) > 0.25):
        line.nodes, line.ends_proof = nodes[:-1] or [replace(nodes[0], kind=Kind.PROSE, text="")], True
    elif nodes[0].text in ("•", "▶", "‣", "–", "▪", "∘") and len(nodes) > 1 and rows.gap(*nodes[:2]) > 0.3:
        line.nodes, line.bulleted = nodes[1:], True
    return line


def _without_tombstones(strokes: list[Box], lines: list[Line]) -> list[Box]:
    """amsthm draws the square that ends a proof as four rules."""
    small = [box for box in strokes if 4 < max(box.width, box.height) < 10][:400]
    for upright in (box for box in small if box.width < 1):
        sides = [box for box in small if upright.padded(0.3, 0.3).meets(box) or _faces(upright, box)]
        square = Box.around(sides)
        if len(sides) == 4 and square.left > upright.left - 0.1 and abs(square.width - square.height) < 2:
            strokes = [box for box in strokes if box not in sides]
            earlier = [
                line
                for line in lines
                if line.box.top > square.y and line.box.right < square.left + 400 and line.box.left < square.left
            ]
            if earlier:
                min(
                    earlier, key=lambda line: (round(line.axis - square.y), square.left - line.box.left)
                ).ends_proof = True
    return strokes


def _faces(left: Box, right: Box) -> bool:
    return right.width < 1 and abs(left.y - right.y) < 0.3 and 4 < right.x - left.x < 10


def _account_for(strokes: list[Box], line: Line) -> None:
    """Any stroke may be a sign, a bar or a deletion. A rule that runs far past the line only parts or frames it."""
    size, first = line.size, line.nodes[0]
    for stroke in strokes:
        if not line.box.padded(2.5 * size, 0.35 * size).meets(stroke):
            continue
        small = stroke.width < 1.5 * size and stroke.height < 1.5 * size
        if small and stroke.right < first.box.left - 0.2 * size and 0.6 < stroke.width / max(stroke.height, 0.01) < 1.6:
            line.bulleted = True
            continue
        frames = stroke.height < 2 and stroke.width > line.box.width + size
        reach = (0, 0) if frames else (0.7 * size if stroke.height < 6 * size else 0.1 * size, 0.3 * size)
        line.nodes = [
            replace(node, fault=STRAY) if node.box.padded(*reach).meets(stroke) else node for node in line.nodes
        ]
