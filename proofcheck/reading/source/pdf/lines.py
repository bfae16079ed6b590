"""The lines of a page, in the order in which they were drawn, which is the order of reading even in two columns."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from proofcheck.reading.source.pdf import rows
from proofcheck.reading.source.pdf.nodes import Box, Kind, Node, box_of
from proofcheck.reading.source.pdf.pieces import assembled
from proofcheck.reading.source.pdf.programs import pseudo_code, spread_lines
from proofcheck.reading.source.pdf.rulings import bands, frames
from proofcheck.reading.source.pdf.structures import structured
from proofcheck.reading.source.pdf.tables import table_rows

STRAY = "ink in it or beside it is not accounted for"
_IN_A_TABLE = "it may be a cell of a table, which asserts nothing"
_LABEL = re.compile(r"[(\[]?(?:[A-Z]?\d[\d.]*[a-z]?|[A-Za-z]|[ivxIVX]+)[)\].:]*")
_MOST_NEIGHBOURS = 30
_LONGEST_CAPTION = 2
"""Lines. More between two rules are a part of the text."""


@dataclass
class Line:
    page: int
    nodes: list[Node]
    """Those on its axis, each with its scripts."""
    listed: bool = False
    """It stands in a figure, a table or pseudo-code."""
    ends_proof: bool = False
    bulleted: bool = False
    labelled: bool = False
    """Its first node is the label of an item."""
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
    def lead(self) -> list[Node]:
        """Its nodes up to the first wide space, after which a reason or a number may stand."""
        wide = (at for at, pair in enumerate(pairwise(self.nodes), 1) if rows.is_wide(*pair))
        return self.nodes[: next(wide, len(self.nodes))]

    @cached_property
    def text(self) -> str:
        gaps = [0, *map(rows.gap, self.nodes, self.nodes[1:])]
        return "".join(" " * (gap > 0.15) + node.text for gap, node in zip(gaps, self.nodes, strict=True))


def lines_of(nodes: list[Node], strokes: list[Box], page: int) -> list[Line]:
    squares, sides = list[Box](), set[Box]()
    for frame, four in frames([*strokes, *(node.box for node in nodes if node.kind is Kind.RULE)]):
        held = [node.box for node in nodes if node.kind is not Kind.RULE and frame.meets(node.box)]
        is_square = not held and max(frame.width, frame.height) < 12 and abs(frame.width - frame.height) < 2
        squares += [frame] * is_square
        sides.update(four if is_square or (held and all(map(frame.holds, held))) else ())
    programs = spread_lines(nodes)
    nodes = structured(assembled([node for node in nodes if node.box not in sides]))
    rules = [node.box for node in nodes if node.kind is Kind.RULE]
    lines = [_line(page, run) for run in _runs([node for node in nodes if node.kind is not Kind.RULE])]
    strokes = [box for box in (*strokes, *rules) if box not in sides and not _is_tombstone(box, lines)]
    strokes += [square for square in squares if not _ends_proof(square, lines)]
    _list_ruled([*rules, *(side for side in sorted(sides) if side.width > side.height)], lines)
    programs += pseudo_code([line.nodes for line in lines])
    for line in lines:
        line.listed |= any(box.padded(1, 1).holds(line.nodes[-1].box) for box in programs)
        _account_for(strokes, line)
    _account_for_neighbours(lines)
    for line in (lines[at] for at in table_rows([line.nodes for line in lines]) if not lines[at].listed):
        line.nodes = [replace(node, fault=_IN_A_TABLE) if node.text in rows.RELATIONS else node for node in line.nodes]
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
    run = run[1:] if _is_bulleted(run) else run
    first, last = run[0], run[-1]
    if len(run) < 3 and node.size > 1.2 * first.size and 0 < first.axis - node.axis < 0.6 * node.size:
        return -0.1 < rows.gap(last, node) < 0.6
    guide = next((each for each in run[:4] if each.size > 1.2 * first.size and not each.centred), first)
    size = max(guide.size, node.size)
    if rows.on_axis(node, guide):
        return node.box.left > guide.box.left
    nearby = any(each.box.padded(0.7 * size, 0.45 * size).meets(node.box) for each in run[-12:])
    fresh = node.size > 0.9 * guide.size and guide.axis - node.axis > 0.9 * size and node.box.left < last.box.right
    return nearby and not fresh and (node.box.left > guide.box.left + 0.1 * size or guide.axis - node.axis < 0.5 * size)


def _is_bulleted(run: list[Node]) -> bool:
    return len(run) > 1 and run[0].text in ("•", "▶", "‣", "–", "▪", "∘") and rows.gap(*run[:2]) > 0.3


def _line(page: int, run: list[Node]) -> Line:
    mark = [node for node in run[:2] if node.size < 0.85 * run[-1].size and node.axis > run[-1].axis]
    if mark and mark[0] is run[0] and re.fullmatch(r"\d+|[∗*†‡a-c]", text := "".join(node.text for node in mark)):
        rest = run[len(mark) :]
        worded = text.isdigit() and any(map(rows.is_word, rest))
        if rest and rest[0].text not in rows.FUNCTIONS and (rest[0].kind is not Kind.MATHS or worded):
            return Line(page, rows.with_scripts(rest), footnote=text)
    bulleted = _is_bulleted(run)
    line = Line(page, rows.with_scripts(run[bulleted:]), bulleted=bulleted)
    line.listed = bool(re.match(r"\d+: ", line.text)) and run[0].size < 0.95 * run[-1].size
    if count := _label_length(line.nodes):
        label = line.nodes[:count]
        whole = replace(label[-1], kind=Kind.PROSE, text="".join(node.text for node in label), box=box_of(label))
        line.nodes, line.labelled = [replace(whole, bold=any(node.bold for node in label)), *line.nodes[count:]], True
    nodes = line.nodes
    if nodes[-1].text in ("□", "■", "∎") and (len(nodes) == 1 or rows.gap(*nodes[-2:]) > 0.25):
        line.nodes, line.ends_proof = nodes[:-1] or [replace(nodes[0], kind=Kind.PROSE, text="")], True
    return line


def _label_length(nodes: list[Node]) -> int:
    """The nodes of a label before a formula. A list sets it off by half an em, which TeX never puts between terms."""
    gaps = [*map(rows.gap, nodes, nodes[1:8]), 0]
    count = next((at for at, gap in enumerate(gaps, 1) if gap > 0.15), 0)
    if (
        not count
        or not 0.4 < gaps[count - 1] < 0.62
        or not _LABEL.fullmatch("".join(node.text for node in nodes[:count]))
    ):
        return 0
    first, following = nodes[0], nodes[count]
    is_term = first.kind is Kind.MATHS or (count == 1 and first.kind is Kind.ITALIC)
    is_term |= any(mark in node.latex for node in nodes[:count] for mark in "^_")
    is_sign = following.text in rows.RELATIONS or (following.text in rows.OPERATORS and gaps[count] > 0.15)
    return 0 if is_term or is_sign or following.kind is Kind.PROSE or rows.is_word(following) else count


def _is_tombstone(stroke: Box, lines: list[Line]) -> bool:
    return 4 < stroke.width < 9 and abs(stroke.width - stroke.height) < 2 and _ends_proof(stroke, lines, filled=True)


def _ends_proof(square: Box, lines: list[Line], *, filled: bool = False) -> bool:
    """Marks the line that this square ends. A square that is followed by text, or filled and near it, is a sign."""
    level = [line for line in lines if line.box.meets(square.padded(3 * square.width, 0))]
    if any(filled or line.nodes[-1].box.left > square.right for line in level):
        return False
    earlier = [line for line in lines if line.box.top > square.y and square.left - 500 < line.box.left < square.left]
    if not earlier:
        return False
    last = min(earlier, key=lambda line: (round((line.axis - square.y) / 4), square.left - line.box.left))
    if filled and (last.axis - square.y > 3 * last.size or square.right < max(line.box.right for line in earlier) - 2):
        return False
    last.ends_proof = True
    return True


def _list_ruled(rules: list[Box], lines: list[Line]) -> None:
    """Pseudo-code has its caption between two rules, and its steps below. A ruled table has cells in most lines."""
    for stack in bands(rules):
        held = [[line for line in lines if band.padded(2, 0).holds(line.box)] for band in stack]
        for caption, steps in pairwise([*held, []]):
            if 0 < len(caption) <= _LONGEST_CAPTION and caption[0].text.startswith("Algorithm"):
                for line in (*caption, *steps):
                    line.listed = True
        divided = [len(line.lead) < len(line.nodes) for part in held for line in part]
        for band, inside in zip(stack, held, strict=True):
            fitted = inside and min(line.box.left for line in inside) - band.left < 4 * inside[0].size
            if fitted and len(stack) > 1 and sum(divided) > 0.75 * len(divided):
                for line in inside:
                    line.listed = True


def _account_for_neighbours(lines: list[Line]) -> None:
    """A piece of a formula that was drawn out of turn, or was not understood, makes a line that runs into another."""
    ordered = sorted(lines, key=lambda line: -line.box.top)
    for at, line in enumerate(ordered):
        for other in ordered[at + 1 : at + _MOST_NEIGHBOURS]:
            if line.box.padded(line.size, 3).meets(other.box):
                line.nodes, other.nodes = _beside(line, other), _beside(other, line)


def _beside(line: Line, other: Line) -> list[Node]:
    """The nodes of a line, with a fault in those that the other line comes too near."""
    size = min(line.size, other.size)
    if (
        abs(line.axis - other.axis) > 0.85 * size
        and (other.size > 0.85 * line.size or len(other.nodes) > 12)
        and (line.size > 0.85 * other.size or len(line.nodes) > 12)
    ):
        reach = (-0.1 * size, -0.25 * size)
    else:
        reach = (0.7 * size, 0.25 * size)
    near = [node.box.padded(*reach) for node in other.nodes]
    return [replace(node, fault=STRAY) if any(map(node.box.meets, near)) else node for node in line.nodes]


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
