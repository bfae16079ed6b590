"""The rows of a display as LaTeX. A row that cannot be rebuilt spoils those that may belong to its statement."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from proofcheck.reading.source.pdf import prose, rows
from proofcheck.reading.source.pdf.blocks import tag_of
from proofcheck.reading.source.pdf.lines import Line
from proofcheck.reading.source.pdf.nodes import Kind, Node, box_of
from proofcheck.reading.source.pdf.paragraph import Paragraph
from proofcheck.reading.source.pdf.style import Style
from proofcheck.reading.source.tex.commands import UNREAD

_CONDITION = re.compile(r"for|if|and|or|where|with|when|whenever|otherwise|such|subject|s")


@dataclass(frozen=True)
class _Row:
    nodes: list[Node]
    latex: str
    tag: str

    @property
    def is_spoilt(self) -> bool:
        return UNREAD in self.latex


def display_lines(lines: Sequence[Line], style: Style, *, broken: bool) -> Iterator[str]:
    """Each with what parts it from the one before. `broken`: the formula before the display stopped at a sign."""
    found = list(_rows(lines, style, broken))
    filled = [at for at, row in enumerate(found) if row.nodes]
    cuts = {filled[at] for at in _cuts([found[at] for at in filled])}
    for at, row in enumerate(found):
        separator = " \\]\n\\[ " if at in cuts else " \\\\\n" if at in filled[1:] else ""
        yield separator + row.latex + row.tag


def _rows(lines: Sequence[Line], style: Style, broken: bool) -> Iterator[_Row]:
    size, opening = min(style.body, max(line.size for line in lines)), lines[0].nodes
    for number, line in enumerate(lines):
        nodes, tag = line.nodes, ""
        if found := tag_of(nodes, at_end=True) or tag_of(nodes, at_end=False):
            tag = rf" \tag{{{''.join(node.text for node in found[1:-1]).replace('∗', '*')}}}"
            nodes = [node for node in nodes if node not in found]
        small = line.size < 0.85 * size and not all(node.centred for node in nodes)
        if not nodes:
            latex = ""
        elif small or (broken and not number):
            latex = prose.spoilt(nodes, "a small line of it belongs to nothing" if small else prose.BROKEN)
        elif _is_open(nodes, lines[number + 1 :]):
            latex = prose.spoilt(nodes, "the rows after its open bracket may be cases or a matrix")
        else:
            continued = _continues(opening, nodes)
            opening = opening if continued else nodes
            latex = "& " * continued + _with_reason(nodes, style)
        yield _Row(nodes, latex, tag)


def _is_open(nodes: list[Node], later: Sequence[Line]) -> bool:
    """Whether it leaves a brace open that no later row closes, or ends in a bracket that any row may belong to."""
    signs = [node.text for node in (*nodes, *(node for line in later for node in line.nodes))]
    unclosed = any(node.text == "{" for node in nodes) and signs.count("{") > signs.count("}")
    return bool(later) and (unclosed or nodes[-1].text in rows.OPENERS)


def _with_reason(nodes: list[Node], style: Style) -> str:
    """Words that stand well apart at the end of a row give its reason, and are read as prose."""
    for at, depth in enumerate(rows.depths(nodes)[1:-1], 1):
        before, rest = nodes[at - 1], nodes[at:]
        bracketed = rest[0].text in ("(", "[") and (style.words(rest[1:2]) or len(style.words(rest)) > 1)
        if not rows.is_wide(before, rest[0]):
            is_aside = bracketed and not depth and 0 not in rows.depths(rest)[1:-2]
            if not (is_aside and prose.parts_terms(before, rest[0], style.space)):
                continue
        elif len(style.words(rest)) < 2 and prose.is_measured(nodes[:at], rest):
            return prose.spoilt(nodes, prose.MEASURED)
        if bracketed or (style.opens_with_prose(Line(0, rest)) and not _CONDITION.fullmatch(rest[0].text)):
            paragraph = Paragraph(rest, style.italic_maths, style.space)
            words = "".join(paragraph.space_before(piece) + piece.latex for piece in paragraph.pieces())
            return rf"{_formula(nodes[:at], style)} && \text{{{words}}}"
    return _formula(nodes, style)


def _formula(nodes: list[Node], style: Style) -> str:
    signs = [at for at in _outer(nodes) if nodes[at].text in rows.RELATIONS]
    sides = (nodes[left + 1 : right] for left, right in pairwise([-1, *signs, len(nodes)]))
    is_bullet = nodes[0].text in ("−", "∗", "·") and any(0.4 < rows.gap(nodes[0], node) < 0.62 for node in nodes[1:2])
    if signs and (is_bullet or any(_may_be_two(side, style) for side in sides)):
        return prose.spoilt(nodes, prose.PARTED)
    return prose.formula(nodes, style.italic_maths)


def _may_be_two(side: list[Node], style: Style) -> bool:
    """Whether a mere space may part a formula from the next, or from a label. As one they would be multiplied."""
    if any(rows.is_wide(*pair) for pair in pairwise(side)) or style.words(side):
        return False
    for at in _outer(side):
        if side[at].text in {*",;:∀∃∑∏∫‖"} | rows.FUNCTIONS or _opens_condition(side[at:]):
            return False
        if at and prose.parts_terms(side[at - 1], side[at], style.space) and not prose.is_unit(side[at]):
            return True
    return False


def _opens_condition(nodes: list[Node]) -> bool:
    return nodes[0].text == "(" and any(node.text in rows.RELATIONS or node.text == "mod" for node in nodes)


def _outer(nodes: Sequence[Node]) -> list[int]:
    """The places of those that stand in no bracket."""
    return [at for at, depth in enumerate(rows.depths(nodes)[:-1]) if not depth]


def _continues(opening: list[Node], row: list[Node]) -> bool:
    """Whether a row goes on with the statement that an earlier one opens. A minus sign may as well start a new one."""
    first = row[0]
    if first.text != "−":
        return first.text in rows.OPERATORS
    if first.box.left < opening[0].box.left + first.size:
        return False
    signs = [node.box.left for node in opening if node.text in rows.RELATIONS]
    if any(abs(node.box.left - left) < 0.1 for left in signs for node in row if node.text in rows.RELATIONS):
        return False
    return not signs or first.box.left > signs[0] or (len(row) > 1 and rows.gap(first, row[1]) > 0.19)


def _cuts(found: Sequence[_Row]) -> list[int]:
    """The rows before which the display is cut, so that each spoilt link stands in a display of its own."""
    if not any(row.is_spoilt for row in found) or any(row.is_spoilt and _may_limit(row) for row in found):
        return []
    starts = [0]
    for at in range(1, len(found)):
        starts += [at] * _opens_link(found[at], found[starts[-1] : at])
    spoilt = [any(row.is_spoilt for row in found[start:stop]) for start, stop in pairwise([*starts, len(found)])]
    return [start for start, beside in zip(starts[1:], pairwise(spoilt), strict=True) if any(beside)]


def _opens_link(row: _Row, link: Sequence[_Row]) -> bool:
    """Whether the rows of the link before it are surely complete, and it is surely no part of them."""
    earlier, first = [node for each in link for node in each.nodes], row.nodes[0]
    if earlier[-1].text in rows.OPERATORS or rows.depths(earlier)[-1] or min(rows.depths(row.nodes)) < 0:
        return False
    if box_of(earlier).meets(box_of(row.nodes)) or first.text in rows.OPERATORS - rows.RELATIONS:
        return False
    return _has_relation(earlier) and _has_relation(row.nodes) and not _CONDITION.fullmatch(first.text)


def _has_relation(nodes: Sequence[Node]) -> bool:
    return any(nodes[at].text in rows.RELATIONS for at in _outer(nodes))


def _may_limit(row: _Row) -> bool:
    """Whether it may hold a condition on the other rows."""
    outer = [row.nodes[at] for at in _outer(row.nodes)]
    worded = any(node.kind is not Kind.MATHS and _CONDITION.fullmatch(node.text) for node in outer)
    return worded or any(node.text in (",", "∀", "∃") for node in outer[:-1])
