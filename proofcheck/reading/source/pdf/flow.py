"""Lines set into headings, paragraphs and displays, and written out as LaTeX."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import accumulate, pairwise, zip_longest
from math import inf
from typing import NamedTuple

from proofcheck.reading.source.files import Converted, Place
from proofcheck.reading.source.pdf import prose, rows
from proofcheck.reading.source.pdf.glyphs import face
from proofcheck.reading.source.pdf.lines import Line
from proofcheck.reading.source.pdf.nodes import Box, Kind, Node
from proofcheck.reading.source.tex.commands import unread

_NUMBER = re.compile(r"\((?:[A-Z]\.?)?\d+(?:[.-]\d+)*[a-z′']?\)|\([∗*†⋆]+\)")
_ITEM = re.compile(r"(?:\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})\)|\d{1,2}\.) ")
_SECTION = re.compile(r"(?:\d+|[A-Z])((?:\.\d+)*)\.? +\w")


class Role(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    DISPLAY = auto()
    FOOTNOTE = auto()
    FIGURE = auto()


@dataclass
class _Block:
    role: Role
    lines: list[Line]
    runs_on: bool = False
    """It goes on with the paragraph before it."""


class Picture(NamedTuple):
    place: Place
    cause: str | None = None
    """Why it leaves a gap, if it fills its page."""

    def is_before(self, line: Line) -> bool:
        height = Box(*self.place.box).y if self.place.box and not self.cause else -inf
        return (self.place.page or 0, -height) < (line.page, -line.axis)


@dataclass
class Flow:
    lines: Sequence[Line]
    pictures: list[Picture]
    _written: Converted = field(default_factory=Converted)

    def __post_init__(self) -> None:
        nodes = [node for line in self.lines for node in line.nodes]
        if not any(node.text == "," and node.kind is Kind.MATHS for node in nodes):
            for line in self.lines:
                line.nodes = _with_commas_of_formulas(line.nodes)
        sizes = Counter(
            round(node.size, 1) for node in nodes if node.kind in (Kind.WORD, Kind.ITALIC) for _ in node.text
        )
        self._body = max(sizes, key=sizes.__getitem__, default=10.0)
        variables = sum(
            node.kind is Kind.MATHS and node.latex[:1].isalpha() and not rows.is_word(node) and _is_maths_font(node)
            for node in nodes
        )
        lone = sum(
            node.text[:1].isalpha()
            and len(node.text) == 1
            and node.text not in "aAI"
            and node.kind is not Kind.WORD
            and not _is_maths_font(node)
            for node in nodes
        )
        self._italic_maths = variables <= lone
        steps = Counter(
            round(a.axis - b.axis)
            for a, b in pairwise(self.lines)
            if self._opens_with_prose(a) and self._opens_with_prose(b)
        )
        usual = [step for step, _ in steps.most_common() if 1.1 * self._body <= step + 0.5 and step < 2.1 * self._body]
        self._leading = usual[0] if usual and steps[usual[0]] > 2 else 1.25 * self._body
        self._pages: dict[int, list[Line]] = {}
        for line in self.lines:
            self._pages.setdefault(line.page, []).append(line)
        self._margins: dict[int, list[float]] = {}
        for line in filter(self._opens_with_prose, self.lines):
            self._margins.setdefault(line.page, []).append(line.box.left)

    def converted(self) -> Converted:
        pictures, broken = deque(self.pictures), False
        for block in self._blocks():
            passed = []
            while pictures and pictures[0].is_before(block.lines[0]):
                passed.append(pictures.popleft())
            self._write_pictures(passed)
            broken = self._write(block, broken)
        self._write_pictures(pictures)
        return self._written

    def _words(self, line: Line) -> int:
        return sum(prose.is_prose(node, self._italic_maths) for node in line.nodes)

    def _opens_with_prose(self, line: Line) -> bool:
        first = next((at for at, node in enumerate(line.nodes[:6]) if node.kind is not Kind.SHARED), 0)
        word, following = line.nodes[first], line.nodes[first + 1 : first + 2]
        named = any(
            node.text in rows.OPERATORS or (rows.gap(word, node) < 0.2 and node.text not in ",.:;-’")
            for node in following
        )
        return line.bulleted or (prose.is_prose(word, self._italic_maths) and not named)

    def _has_maths(self, line: Line) -> bool:
        return any(prose.is_variable(node, self._italic_maths) for node in line.nodes)

    def _role(self, line: Line, last: _Block | None) -> Role:
        before = last.lines[-1] if last else None
        if line.in_figure:
            return Role.FIGURE
        if line.footnote or (
            last
            and before
            and last.role is Role.FOOTNOTE
            and before.page == line.page
            and 0 < before.axis - line.axis < 2 * self._leading
            and line.size < 1.05 * before.size
        ):
            return Role.FOOTNOTE
        words = [node for node in line.nodes if prose.is_prose(node, self._italic_maths)]
        bold = bool(words) and all(node.bold for node in words)
        large = line.size > (1.12 if bold else 1.3) * self._body
        if (
            words
            and (self._opens_with_prose(line) or bold)
            and (large or (bold and _SECTION.match(line.text) and line.text[-1] != "."))
        ):
            return Role.HEADING
        in_display = last is not None and last.role is Role.DISPLAY
        numbered = self._tag(line.nodes, -1)
        if numbered and (
            len(numbered) == len(line.nodes) or rows.gap(line.nodes[-len(numbered) - 1], numbered[0]) > 1.5
        ):
            return Role.DISPLAY
        if (
            before
            and not in_display
            and before.nodes[-1].text in rows.OPERATORS
            and line.box.left < before.box.left + 3 * self._body
        ):
            return Role.PARAGRAPH
        if self._opens_with_prose(line) and not (
            self._is_indented(line, 4, but=line) and len(words) < 3 and self._has_maths(line)
        ):
            return Role.PARAGRAPH
        if not self._has_maths(line) and not (in_display and not words and re.search(r"\d", line.text)):
            return Role.PARAGRAPH
        if _ITEM.match(line.text) and not (line.text[0] == "(" and self._tag(line.nodes, 0)):
            return Role.PARAGRAPH
        follows = before is not None and not in_display and 0 < before.axis - line.axis < 1.2 * self._leading
        if (
            self._is_indented(line, 2)
            and 2 * len(words) < len(line.nodes)
            and not (follows and before and abs(line.box.left - before.box.left) < self._body)
        ):
            return Role.DISPLAY
        return (
            Role.DISPLAY
            if (not words and not follows) or (in_display and line.nodes[0].text in rows.OPERATORS)
            else Role.PARAGRAPH
        )

    def _is_indented(self, line: Line, ems: float, but: Line | None = None) -> bool:
        margins = [
            left
            for left in self._margins.get(line.page, ())
            if left < line.box.left + self._body and not (but and left == but.box.left)
        ]
        return bool(margins) and line.box.left > max(margins) + ems * self._body

    def _blocks(self) -> list[_Block]:
        """A footnote waits until the paragraph that the foot of its page interrupts has ended."""
        blocks: list[_Block] = []
        waiting: list[_Block] = []
        last = None
        for line in self.lines:
            role = self._role(line, last)
            if role in (Role.FOOTNOTE, Role.FIGURE):
                waiting += [_Block(role, [])] * bool(line.footnote or not waiting or waiting[-1].role is not role)
                last = waiting[-1]
            else:
                last = blocks[-1] if blocks else None
                runs_on = last is not None and self._runs_on(last, line, role)
                if not (last and runs_on and last.role is role):
                    blocks += [*(() if runs_on else waiting), last := _Block(role, [], runs_on)]
                    waiting = waiting if runs_on else []
            last.lines.append(line)
        return blocks + waiting

    def _runs_on(self, block: _Block, line: Line, role: Role) -> bool:
        before = block.lines[-1]
        drop = before.axis - line.axis if before.page == line.page else 0
        if before.ends_proof or line.bulleted or Role.HEADING in (role, block.role):
            return role is block.role is Role.HEADING and 0 < drop < 1.4 * line.size and line.size == before.size
        if role is Role.DISPLAY:
            return True
        stopped, opens = before.text[-1:] in ".?!:", not line.text[:1].islower()
        labelled = _ITEM.match(line.text) or line.nodes[0].bold or line.text.startswith("Proof")
        indented = 0.8 * self._body < line.box.left - before.box.left < 4 * self._body
        if block.role is Role.DISPLAY:
            return not labelled
        wide = drop > (1.15 if stopped else 1.6) * self._leading or abs(line.size - before.size) > 0.15 * self._body
        if before.nodes[-1].text in rows.OPERATORS:
            return True
        return not (wide or self._is_short(before, line) or (stopped and (labelled or (opens and indented))))

    def _is_short(self, line: Line, following: Line) -> bool:
        """It was ended on purpose, since the start of the next line would have fitted on it."""
        column = (each for each in self._pages[line.page] if abs(each.box.left - line.box.left) < 3 * self._body)
        return line.box.right + following.nodes[0].box.width + 8 * self._body < max(each.box.right for each in column)

    # Writing

    def _write_pictures(self, pictures: Iterable[Picture]) -> None:
        for place, cause in {picture.place.page: picture for picture in pictures}.values():
            if cause:
                self._written.add(f"\n\n{unread(cause)}\n\n", place)
            else:
                self._written.add_picture(place)

    def _write(self, block: _Block, broken: bool) -> bool:
        """`broken` says that the last formula stopped at a sign, so that the next may be only the rest of it."""
        first = block.lines[0]
        level = "sub" * min(2, section[1].count(".")) if (section := _SECTION.match(first.text)) else ""
        opening, closing = {
            Role.HEADING: (rf"\{level}section*{{", "}"),
            Role.DISPLAY: (r"\[ ", r" \]"),
            Role.FOOTNOTE: (r"\footnote{", "}"),
            Role.FIGURE: (r"\begin{picture} ", r" \end{picture}"),
        }.get(block.role, (r"\item " * first.bulleted, ""))
        self._written.add(("\n" if block.runs_on else "\n\n") + opening, _place(first))
        if block.role is Role.DISPLAY:
            self._write_display(block.lines, broken)
        else:
            self._write_paragraph(block.lines, broken, heading=block.role is Role.HEADING)
        self._written.add(closing + r" \qed" * any(line.ends_proof for line in block.lines), _place(block.lines[-1]))
        if block.role in (Role.FOOTNOTE, Role.FIGURE):
            return broken
        return len(block.lines[-1].nodes) > 1 and block.lines[-1].nodes[-1].text in rows.OPERATORS

    def _write_paragraph(self, lines: list[Line], broken: bool, *, heading: bool) -> None:
        nodes = prose.end_to_end([line.nodes for line in lines])
        marks = [line.footnote for page in {lines[0].page, lines[-1].page} for line in self._pages[page]]
        paragraph, starts = (
            prose.Paragraph(nodes, self._italic_maths, marks),
            [0, *accumulate(len(line.nodes) for line in lines)],
        )
        row, bold = 0, False
        for piece in paragraph.pieces():
            latex, space = piece.latex, paragraph.space_before(piece)
            if broken and latex.startswith("$"):
                latex = f"${prose.spoilt(nodes[piece.start : piece.stop], _BROKEN)}$"
            broken &= not latex.startswith("$")
            while piece.start >= starts[row + 1]:
                row, space = row + 1, "\n" if space else ""
            stressed = (
                nodes[piece.start].bold and not (heading or latex.startswith("$")) and (bold or latex[:1].isalnum())
            )
            self._written.add(
                "}" * (bold and not stressed) + space + r"\textbf{" * (stressed and not bold) + latex,
                _place(lines[row]),
            )
            bold = stressed
        self._written.add("}" * bold, _place(lines[-1]))

    def _write_display(self, lines: list[Line], broken: bool) -> None:
        size = max(line.size for line in lines)
        for number, line in enumerate(lines):
            nodes, tag = line.nodes, ""
            if found := self._tag(nodes, -1) or self._tag(nodes, 0):
                tag = rf" \tag{{{''.join(node.text for node in found[1:-1])}}}"
                nodes = [node for node in nodes if node not in found]
            small = line.size < 0.85 * size and not all(node.centred for node in nodes)
            if nodes and (small or (broken and not number)):
                latex = prose.spoilt(nodes, "a small line of it belongs to nothing" if small else _BROKEN)
            else:
                latex = self._display_row(nodes) if nodes else ""
            separator = " \\\\\n" * bool(nodes and any(not _NUMBER.fullmatch(each.text) for each in lines[:number]))
            self._written.add(separator + latex + tag, _place(line))

    def _display_row(self, nodes: list[Node]) -> str:
        """Words that stand well apart at the end of a row give its reason, and are read as prose."""
        for at in range(1, len(nodes)):
            rest = nodes[at:]
            opens = next((node for node in rest[:2] if node.text not in ("(", "[")), rest[0])
            remark = prose.is_prose(opens, self._italic_maths) and (
                rest[0] is not opens or not _CONDITION.fullmatch(opens.text)
            )
            if (
                remark
                and rows.gap(nodes[at - 1], nodes[at]) >= rows.QUAD
                and (rest[0] is not opens or self._opens_with_prose(Line(0, rest)))
            ):
                paragraph = prose.Paragraph(rest, self._italic_maths, ())
                words = "".join(paragraph.space_before(piece) + piece.latex for piece in paragraph.pieces())
                return rf"{prose.formula(nodes[:at], self._italic_maths)} \quad \text{{{words}}}"
        return "& " * (nodes[0].text in rows.OPERATORS - {"−"}) + prose.formula(nodes, self._italic_maths)

    @staticmethod
    def _tag(nodes: list[Node], end: int) -> list[Node]:
        """The number of an equation, at its start or its end, set apart from it."""
        for count in range(3, min(len(nodes), 9) + 1):
            part, cut = (nodes[-count:], len(nodes) - count) if end else (nodes[:count], count)
            apart = count == len(nodes) or rows.gap(nodes[cut - 1], nodes[cut]) > (0.4 if end else 0.9)
            if (
                apart
                and _NUMBER.fullmatch("".join(node.text for node in part))
                and all("^" not in node.latex and "_" not in node.latex for node in part)
            ):
                return part
        return []


_BROKEN = "it may be the rest of a formula that was broken off"
_CONDITION = re.compile(r"for|if|and|or|where|with|when|whenever|otherwise|such|subject|s")


def _with_commas_of_formulas(nodes: list[Node]) -> list[Node]:
    """Where prose and formulas share one comma, only the space after it tells them apart."""
    return [
        replace(node, kind=Kind.MATHS)
        if node.text == "," and after and after.kind is Kind.MATHS and rows.gap(node, after) < 0.24
        else node
        for node, after in zip_longest(nodes, nodes[1:])
    ]


def _is_maths_font(node: Node) -> bool:
    return face(node.font).maths


def _place(line: Line) -> Place:
    return Place(0, page=line.page, box=line.box, crop=line.crop)
