"""The blocks of a document, written out as LaTeX."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, zip_longest
from math import inf
from typing import NamedTuple

from proofcheck.reading.source import plain
from proofcheck.reading.source.files import Converted, Place
from proofcheck.reading.source.page import STATEMENTS
from proofcheck.reading.source.pdf import prose, rows
from proofcheck.reading.source.pdf.blocks import SECTION, Block, Role, blocks_of, slant_of
from proofcheck.reading.source.pdf.displays import display_lines
from proofcheck.reading.source.pdf.glyphs import face
from proofcheck.reading.source.pdf.lines import Line
from proofcheck.reading.source.pdf.nodes import Box, Kind, Node
from proofcheck.reading.source.pdf.paragraph import Paragraph, end_to_end
from proofcheck.reading.source.pdf.style import Style
from proofcheck.reading.source.pdf.typed import typed_lines
from proofcheck.reading.source.tex.commands import CLOSE_STATEMENT, OPEN_STATEMENT, unread

_UPRIGHT_BY_CUSTOM = re.compile(r"[deiEP]|d[a-z]|[A-Z]\w+|\w{4,}")
_STATEMENT = re.compile(rf"(?i)(?:{STATEMENTS}|assumption|definition)\b")


class Picture(NamedTuple):
    place: Place
    cause: str | None = None
    """Why it leaves a gap, if it stands for text."""

    def is_before(self, line: Line) -> bool:
        height = Box(*self.place.box).y if self.place.box and not self.cause else -inf
        return (self.place.page or 0, -height) < (line.page, -line.axis)


def written(lines: Sequence[Line], pictures: Iterable[Picture]) -> Converted:
    style = Style(lines)
    own_comma = any(
        node.text == "," and face(node.font).maths and node.kind is Kind.MATHS for line in lines for node in line.nodes
    )
    for line in lines:
        line.nodes = line.nodes if own_comma else _with_commas_of_formulas(line.nodes, style)
        line.nodes = line.nodes if style.is_plain else _with_upright_variables_spoilt(line.nodes, style)
    writer, waiting = _Writer(style), deque(pictures)
    for block in blocks_of(lines, style):
        passed = []
        while waiting and waiting[0].is_before(block.lines[0]):
            passed.append(waiting.popleft())
        writer.pictures(passed)
        writer.block(block)
    writer.pictures(waiting)
    writer.end_statement()
    return writer.converted


def _with_commas_of_formulas(nodes: list[Node], style: Style) -> list[Node]:
    """Where prose and formulas share one comma, only the space after it tells them apart."""
    spaces = [rows.gap(*pair) for pair in pairwise(nodes) if len(style.words(pair)) == 2]
    widest = max(0.24, min(spaces, default=0) - 0.03)
    return [
        replace(node, kind=Kind.MATHS)
        if node.text == ","
        and after
        and prose.is_variable(after, style.italic_maths)
        and rows.gap(node, after) < widest
        else node
        for node, after in zip_longest(nodes, nodes[1:])
    ]


def _with_upright_variables_spoilt(nodes: list[Node], style: Style) -> list[Node]:
    """An author who forgets the dollars still means the variable. Read as printed, it would be another symbol."""

    def is_doubtful(at: int, node: Node) -> bool:
        if node.kind is not Kind.WORD or node.bold or not style.variables.issuperset(node.text):
            return False
        if _UPRIGHT_BY_CUSTOM.fullmatch(node.text) or node.text in rows.FUNCTIONS or not plain.is_formula(node.text):
            return False
        before, after = ("".join(each.text for each in part) for part in (nodes[:at][-1:], nodes[at + 1 :][:1]))
        return after not in rows.OPENERS and bool({before, after} & rows.OPERATORS or before + after == "()")

    return [replace(node, fault=prose.TYPED) if is_doubtful(at, node) else node for at, node in enumerate(nodes)]


class _Writer:
    def __init__(self, style: Style) -> None:
        self.converted, self._style = Converted(), style
        self._broken = False
        """The last formula stopped at a sign, so that the next may be only the rest of it."""
        self._statement: Line | None = None
        """The last line so far of a statement in italics, which ends where they do."""

    def pictures(self, pictures: Iterable[Picture]) -> None:
        for place, cause in {(picture.place.page, picture.cause): picture for picture in pictures}.values():
            if cause:
                self.converted.add(f"\n\n{unread(cause)}\n\n", place)
            else:
                self.converted.add_picture(place)

    def block(self, block: Block) -> None:
        first, last = block.lines[0], block.lines[-1]
        is_typed = self._style.is_plain and block.role is Role.PARAGRAPH
        level = "sub" * min(2, section[1].count(".")) if (section := SECTION.match(first.text)) else ""
        opening, closing = {
            Role.HEADING: (rf"\{level}section*{{", "}"),
            Role.DISPLAY: (r"\[ ", r" \]"),
            Role.FOOTNOTE: (r"\footnote{", "}"),
            Role.LISTING: (r"\begin{picture} ", r" \end{picture}"),
        }.get(block.role, (r"\item " * first.bulleted, ""))
        opening = self._follow_statement(block) + opening
        self.converted.add(("\n" if block.runs_on else "\n\n") + opening, _place(first))
        if is_typed:
            for line, latex in zip(block.lines, typed_lines(block.lines, self._style), strict=True):
                self.converted.add("\n" * (line is not first) + latex, _place(line))
        elif block.role is Role.DISPLAY:
            self._display(block.lines)
        elif block.role is Role.LISTING:
            for line in block.lines:
                self.converted.add("\n", _place(line))
                self._paragraph([line], block.role)
        else:
            self._paragraph(block.lines, block.role)
        self.converted.add(closing + r" \qed" * any(line.ends_proof for line in block.lines), _place(last))
        if block.role not in (Role.FOOTNOTE, Role.LISTING):
            self._broken = len(last.nodes) > 1 and last.nodes[-1].text in rows.OPERATORS

    def end_statement(self) -> None:
        if self._statement:
            self.converted.add(CLOSE_STATEMENT, _place(self._statement))
        self._statement = None

    def _follow_statement(self, block: Block) -> str:
        """What opens a statement, if this block does."""
        if block.role in (Role.FOOTNOTE, Role.LISTING):
            return ""
        first = block.lines[0]
        words = [node for line in block.lines for node in self._style.words(line.nodes)]
        labelled = not block.runs_on and bool(_STATEMENT.match(first.text)) and not face(first.nodes[0].font).italic
        upright = (
            block.role is Role.PARAGRAPH and slant_of(first, self._style) is not True and self._style.words(first.nodes)
        )
        titled = first.text.startswith("Proof") or (
            first.nodes[0].bold and first.nodes[0].kind is Kind.WORD and len(first.nodes[0].text) > 1
        )
        if labelled or titled or upright or block.role is Role.HEADING:
            self.end_statement()
        opens = labelled and block.role is Role.PARAGRAPH and face(words[-1].font).italic and len(words) > 1
        if opens or self._statement:
            self._statement = block.lines[-1]
        return f"{OPEN_STATEMENT}{{}}" * opens

    def _paragraph(self, lines: list[Line], role: Role) -> None:
        nodes = end_to_end([line.nodes for line in lines])
        starts = [0, *accumulate(len(line.nodes) for line in lines)]
        marks = [line.footnote for page in {lines[0].page, lines[-1].page} for line in self._style.pages[page]]
        paragraph = Paragraph(nodes, self._style.italic_maths, self._style.space, marks, starts)
        row, bold, broken = 0, False, self._broken and role is Role.PARAGRAPH
        for piece in paragraph.pieces():
            latex, space, is_formula = piece.latex, paragraph.space_before(piece), piece.latex.endswith("$")
            if broken and is_formula:
                latex, broken = f"${prose.spoilt(nodes[piece.start : piece.stop], prose.BROKEN)}$", False
            while piece.start >= starts[row + 1]:
                row, space = row + 1, "\n" if space else ""
            stressed = (
                nodes[piece.start].bold
                and role is not Role.HEADING
                and not is_formula
                and (bold or latex[:1].isalnum())
            )
            before = "}" * (bold and not stressed) + space + r"\textbf{" * (stressed and not bold)
            self.converted.add(before + latex, _place(lines[row]))
            bold = stressed
        self.converted.add("}" * bold, _place(lines[-1]))

    def _display(self, lines: list[Line]) -> None:
        for line, latex in zip(lines, display_lines(lines, self._style, broken=self._broken), strict=True):
            self.converted.add(latex, _place(line))


def _place(line: Line) -> Place:
    return Place(0, page=line.page, box=line.box, crop=line.crop)
