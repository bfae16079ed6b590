"""Lines gathered into headings, paragraphs, displays and footnotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from proofcheck.reading.source.pdf import rows
from proofcheck.reading.source.pdf.glyphs import face
from proofcheck.reading.source.pdf.lines import Line
from proofcheck.reading.source.pdf.nodes import Kind, Node
from proofcheck.reading.source.pdf.style import Style

NUMBER = re.compile(r"\((?:[A-Z]\.?)?\d+(?:[.-]\d+)*[a-z′']?\)|\([∗*†⋆]+\)")
SECTION = re.compile(r"(?:\d+|[A-Z])((?:\.\d+)*)\.? +\w")
_ITEM = re.compile(r"(?:\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})\)|\d{1,2}\.) ")
_LARGER = 1.07
"""The least by which a heading is larger than the text: 12 points over 11."""


class Role(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    DISPLAY = auto()
    FOOTNOTE = auto()
    LISTING = auto()
    """A figure, a table or pseudo-code, where nothing is asserted."""


class Break(Enum):
    """What parts a line from the one before it."""

    NONE = auto()
    LINE = auto()
    PARAGRAPH = auto()


@dataclass
class Block:
    role: Role
    lines: list[Line]
    runs_on: bool = False
    """It goes on with the paragraph before it."""


def blocks_of(lines: Sequence[Line], style: Style) -> list[Block]:
    """A footnote or a figure waits until the paragraph that it interrupts has ended."""
    blocks: list[Block] = []
    waiting: list[Block] = []
    last = None
    for line in lines:
        role = _role(line, last, style)
        if role in (Role.FOOTNOTE, Role.LISTING):
            waiting += [Block(role, [])] * bool(line.footnote or not waiting or waiting[-1].role is not role)
            last = waiting[-1]
        else:
            last = blocks[-1] if blocks else None
            parted = _break(last, line, role, style) if last else Break.PARAGRAPH
            if parted is Break.PARAGRAPH:
                blocks, waiting = blocks + waiting, []
            if not (last and parted is Break.NONE and last.role is role):
                blocks.append(last := Block(role, [], parted is not Break.PARAGRAPH))
        last.lines.append(line)
    return _with_notes_at_their_marks(blocks + waiting)


def _with_notes_at_their_marks(blocks: list[Block]) -> list[Block]:
    """At the foot of its column, a note would stand in the scope of a later section."""
    placed: list[Block] = []
    for block in blocks:
        note, at = block.lines[0], len(placed)
        for place in reversed(range(len(placed))) if note.footnote else ():
            nodes = (node for line in placed[place].lines if line.page == note.page for node in line.nodes)
            if any(node.kind is not Kind.MATHS and node.latex.endswith(f"^{{{note.footnote}}}") for node in nodes):
                at, block.runs_on = place + 1, placed[place].role is Role.PARAGRAPH
                break
        placed.insert(at, block)
    return placed


def tag_of(nodes: list[Node], *, at_end: bool) -> list[Node]:
    """The number of an equation, set apart from it."""
    for count in range(3, min(len(nodes), 9) + 1):
        part, cut = (nodes[-count:], len(nodes) - count) if at_end else (nodes[:count], count)
        apart = count == len(nodes) or rows.gap(nodes[cut - 1], nodes[cut]) > _least_gap(nodes[cut - 1], at_end)
        scripted = any(mark in node.latex for node in part for mark in "^_")
        if apart and not scripted and NUMBER.fullmatch("".join(node.text for node in part)):
            return part
    return []


def _least_gap(before: Node, at_end: bool) -> float:
    """A number that was typed by hand may follow after a single space."""
    return 0.9 if not at_end else 0.4 if before.text in rows.OPERATORS | rows.FUNCTIONS else 0.3


def slant_of(line: Line, style: Style) -> bool | None:
    """Whether its prose is italic, as the statement of a theorem is. None if it is mixed, or has none."""
    slants = {face(node.font).italic for node in style.words(line.nodes) if not node.bold}
    return slants.pop() if len(slants) == 1 else None


def _role(line: Line, last: Block | None, style: Style) -> Role:
    if line.listed:
        return Role.LISTING
    if line.footnote or (last and last.role is Role.FOOTNOTE and _continues_note(last.lines[-1], line, style)):
        return Role.FOOTNOTE
    if _is_heading(line, style):
        return Role.HEADING
    return Role.DISPLAY if not style.is_plain and _is_displayed(line, last, style) else Role.PARAGRAPH


def _is_item(line: Line) -> bool:
    return line.labelled or _ITEM.match(line.text) is not None


def _continues_note(before: Line, line: Line, style: Style) -> bool:
    return (
        before.page == line.page and 0 < before.axis - line.axis < 2 * style.leading and line.size < 1.05 * before.size
    )


def _is_heading(line: Line, style: Style) -> bool:
    words = style.words(line.nodes)
    numbered = re.fullmatch(r"\d+(?:\.\d+)*\.", line.text) or (line.size > _LARGER * style.body and not words)
    if numbered and all(node.bold for node in line.nodes):
        return True
    if bool(words) and all(node.bold for node in words):
        return line.size > _LARGER * style.body or (bool(SECTION.match(line.text)) and line.text[-1] != ".")
    is_title = not any(node.text in rows.RELATIONS for node in line.nodes) and line.text[-1:] not in ".,:"
    return style.opens_with_prose(line) and line.size > 1.3 * style.body and is_title


def _is_displayed(line: Line, last: Block | None, style: Style) -> bool:
    nodes, words, indent = line.nodes, style.words(line.lead), style.indent(line)
    in_display = last is not None and last.role is Role.DISPLAY
    before = last.lines[-1] if last and not in_display else None
    tag = tag_of(nodes, at_end=True)
    if tag and (len(tag) == len(nodes) or rows.gap(nodes[-len(tag) - 1], tag[0]) > 1.5):
        return True
    if before and before.nodes[-1].text in rows.OPERATORS and line.box.left < before.box.left + 3 * style.body:
        return False
    text = nodes if style.opens_with_prose(line) else line.lead  # In a narrow column, sentences stand far apart.
    if any(stop.text == "." and word.text.istitle() and style.words([word]) for stop, word in pairwise(text)):
        return False  # A sentence starts in it.
    if style.opens_with_prose(line) and not (indent > 4 and len(words) < 3 and style.has_maths(line)):
        return False
    if nodes[0].bold and indent < 0.5 and len(style.words(nodes)) > 1:
        return False  # Its label is set off as in "Q6", which might be a product of vectors.
    if not style.has_maths(line) and not (in_display and not words and re.search(r"\d", line.text)):
        return False
    if _is_item(line) and not tag_of(nodes, at_end=False):
        return False
    if in_display and nodes[0].text in rows.OPERATORS:
        return True
    follows = before is not None and 0 < before.axis - line.axis < 1.2 * style.leading
    flush = follows and before is not None and abs(line.box.left - before.box.left) < style.body
    return (indent > 2 and 2 * len(words) < len(line.lead) and not flush) or not (words or follows)


def _break(block: Block, line: Line, role: Role, style: Style) -> Break:
    before = block.lines[-1]
    drop = before.axis - line.axis if before.page == line.page else 0
    if role is block.role is Role.HEADING and 0 < drop < 1.4 * line.size and line.size == before.size:
        return Break.PARAGRAPH if SECTION.match(line.text) else Break.NONE
    if before.ends_proof or line.bulleted or Role.HEADING in (role, block.role):
        return Break.PARAGRAPH
    if role is Role.DISPLAY:
        return Break.NONE
    if block.role is Role.PARAGRAPH and before.nodes[-1].text in rows.OPERATORS:
        named = len(before.nodes) > 1 and bool(style.words(before.nodes[-2:-1])) and style.is_short(before, line)
        return Break.LINE if named else Break.NONE
    if style.is_plain and (before.text[-1:] not in ".:" or drop < 1.3 * style.leading) and not line.nodes[0].bold:
        return Break.NONE  # Each line is written out as it stands.
    labelled = _is_item(line) or (line.nodes[0].bold and len(line.nodes[0].text) > 1) or line.text.startswith("Proof")
    opens = not line.text[:1].islower()
    if block.role is Role.DISPLAY:
        return Break.PARAGRAPH if labelled or (opens and 0.8 < style.indent(line) < 2) else Break.NONE
    is_title = all(node.bold for node in before.nodes) and not line.nodes[0].bold
    stopped = before.text[-1:] in ".?!:" or is_title
    indented = 0.8 * style.body < line.box.left - before.box.left < 4 * style.body
    wide = drop > (1.15 if stopped else 1.6) * style.leading or abs(line.size - before.size) > 0.15 * style.body
    if wide or (stopped and (labelled or (opens and indented))):
        return Break.PARAGRAPH
    if style.is_short(before, line):
        return Break.PARAGRAPH if stopped or labelled else Break.LINE
    return Break.LINE if _ITEM.match(line.text) and before.nodes[-1].kind is Kind.SHARED else Break.NONE
