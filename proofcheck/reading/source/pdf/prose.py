"""Which nodes of a paragraph are words, and which form its formulas. A doubtful boundary spoils the formula."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from proofcheck.reading.source import plain
from proofcheck.reading.source.pdf import rows
from proofcheck.reading.source.pdf.glyphs import face
from proofcheck.reading.source.pdf.nodes import Box, Kind, Node, Unread
from proofcheck.reading.source.pdf.rows import CLOSERS, FUNCTIONS, OPENERS, OPERATORS, RELATIONS
from proofcheck.reading.source.tex.commands import UNREAD, escaped, unread

_TIGHT, _APART = 0.18, 0.26
"""Gaps, as shares of the font's size: up to TeX's thin space, and from a space between words."""
_LONGEST_CONDITION = 80
"""Nodes within which the brace that closes a set is looked for."""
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
_SPACED = frozenset(",:;|.…∀∃∴∵")
"""Besides operators, the signs that a space may stand beside within one formula."""
_PUNCTUATION = frozenset(",.;:?!“”‘’'\"–—，。；：、（）") | OPENERS | CLOSERS
_COUNTED = re.compile(r"[\d.]+,[^\d.…−]|\([a-h]\)[^\W\d]")
"""As in "by lemma 1.1, x = 0" and "(a) x = 0"."""
_TYPED_SIGNS = frozenset("-–^_*\\{}~")
LINKING = re.compile(
    r"(?i)is|are|be|and|or|so|then|thus|hence|which|that|this|it|i\.e|was|if|but|of|to|with|by|the|as"
    r"|let|for|all|any|now|get|has|have|put|say|use|we|on|at|in|since|where|when|from"
)


@dataclass(frozen=True)
class Piece:
    """A word or a formula, with the places of its first node and past its last."""

    latex: str
    start: int
    stop: int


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
    if {first.text, second.text} & (OPERATORS | _SPACED) or second.text == "d":
        return False
    gap, widest = rows.gap(first, second), _widest_space(first, second)
    return gap >= widest or (widest == _APART and gap > 0.21 and abs(gap - word_space) < 0.015)


def _widest_space(first: Node, second: Node) -> float:
    if first.text in FUNCTIONS or first.text in {*"∑∏∫"}:
        return 0.45
    return 0.31 if first.centred or second.centred or second.text in FUNCTIONS else _APART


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


def _space(first: Node, second: Node) -> float:
    """No italic correction is made before or after a word of prose."""
    return rows.gap(first, second) + first.overhang * any(
        LINKING.fullmatch(node.text) is not None for node in (first, second)
    )


def _ends_term(node: Node) -> bool:
    return (
        node.kind in (Kind.MATHS, Kind.SHARED) and (node.text.isalnum() or node.text in CLOSERS) and len(node.text) < 2
    )


def _starts_term(node: Node) -> bool:
    return node.kind is Kind.MATHS and node.text.isalpha()


def end_to_end(lines: Sequence[Sequence[Node]]) -> list[Node]:
    """The nodes of a paragraph, moved onto one long line."""
    nodes: list[Node] = []
    for line in lines:
        shift = nodes[-1].box.right + 0.3 * nodes[-1].size - line[0].box.left if nodes else 0
        if len(nodes) > 1 and nodes[-1].text == "-" and nodes[-2].kind is line[0].kind in (Kind.WORD, Kind.ITALIC):
            shift = nodes[-1].box.left - line[0].box.left
            nodes[-1] = replace(nodes[-1], text="", box=nodes[-1].box._replace(right=nodes[-1].box.left))
        nodes += [replace(n, box=Box(n.box.left + shift, n.box.bottom, n.box.right + shift, n.box.top)) for n in line]
    return nodes


class Paragraph:
    def __init__(
        self,
        nodes: list[Node],
        italic_maths: bool,
        space: float,
        footnotes: Sequence[str] = (),
        starts: Sequence[int] = (),
    ) -> None:
        """`space` is that between words, `footnotes` the marks of its page's, and `starts` where its lines start."""
        self._space = space
        self._starts, self._ends = starts, set[int]()
        self._nodes, self._italic_maths, self._footnotes = nodes, italic_maths, footnotes
        self._gaps = [1.0, *map(_space, nodes, nodes[1:]), 1.0]
        """The gap before each node."""

    def pieces(self) -> Iterator[Piece]:
        done = 0
        for start, stop in self._formulas():
            yield from self._words(done, start)
            latex = self._formula(start, stop)
            # A word that a spoilt formula has swallowed may still say that the formula is supposed.
            word = self._nodes[start].text if UNREAD in latex and self._nodes[start].text[1:].isalpha() else ""
            yield Piece(f"{escaped(word)} ${latex}$".lstrip(), start, stop)
            self._ends.add(done := stop)
        yield from self._words(done, len(self._nodes))

    def space_before(self, piece: Piece) -> str:
        """Two formulas must not touch, since two dollar signs open a display."""
        touching = piece.start in self._ends and piece.latex.startswith("$")
        return " " if touching or (piece.start and self._gaps[piece.start] > 0.13) else ""

    def _words(self, start: int, stop: int) -> Iterator[Piece]:
        return (Piece(escaped(self._nodes[at].text), at, at + 1) for at in range(start, stop))

    def _formulas(self) -> Iterator[tuple[int, int]]:
        done = 0
        for at in range(len(self._nodes)):
            if at >= done and self._is_seed(at):
                start, stop = at, at + 1
                while start > done and self._joins(start - 1, start, start - 1):
                    start -= 1
                while stop < len(self._nodes) and (
                    self._joins(stop - 1, stop, stop) or self._is_open(start, stop) or self._is_in_a_set(start, stop)
                ):
                    stop += 1
                start, done = self._trimmed(start, stop, at)
                yield start, done

    def _is_seed(self, at: int) -> bool:
        node = self._nodes[at]
        if node.kind is Kind.ITALIC and self._italic_maths and node.text in ("a", "A", "I"):
            around = [*self._nodes[max(0, at - 1) : at], *self._nodes[at + 1 : at + 2]]
            return not any(each.kind is Kind.ITALIC for each in around) or around[-1].text in ("be", "is", "and", ",")
        bold_letter = node.kind is Kind.WORD and node.bold and len(node.text) == 1
        if bold_letter and not any(
            each.bold for each in (*self._nodes[max(0, at - 1) : at], *self._nodes[at + 1 : at + 2])
        ):
            return True
        return is_variable(node, self._italic_maths)

    def _is_open(self, start: int, stop: int) -> bool:
        """A mark between brackets belongs to the formula, if a formula goes on after it."""
        depth = rows.depths(self._nodes[start:stop])[-1]
        mark = self._nodes[stop].text in (",", ";", ":") or self._nodes[stop - 1].text in (",", ";", ":")
        opened_by_prose = start + 1 < stop and self._nodes[start].text == "("
        following = self._nodes[stop + (self._nodes[stop].text in (",", ";", ":")) :][:1]
        return (
            depth > 0
            and mark
            and not opened_by_prose
            and any(
                each.kind in (Kind.MATHS, Kind.SHARED) or is_variable(each, self._italic_maths) for each in following
            )
        )

    def _is_in_a_set(self, start: int, at: int) -> bool:
        """Words between the braces of a set belong to it. Its conditions would else be read as assertions."""

        def depths(nodes: list[Node]) -> Iterator[int]:
            return accumulate(
                (node.latex.startswith(r"\{") - node.latex.startswith(r"\}") for node in nodes), initial=0
            )

        *_, depth = depths(self._nodes[start:at])
        return depth > 0 and -depth in depths(self._nodes[at : at + _LONGEST_CONDITION])

    def _joins(self, left: int, right: int, new: int) -> bool:
        """Whether the `new` one of two neighbours belongs to the formula that the other is in."""
        first, second, node, gap = self._nodes[left], self._nodes[right], self._nodes[new], self._gaps[right]
        if right in self._starts and second.text in OPERATORS and first.kind is not Kind.MATHS:
            return False  # A line is broken after a sign, so this one goes on from an earlier formula.
        if right in self._starts and _ends_term(first) and _starts_term(second):
            return False  # TeX breaks a formula only after a sign, so these are two.
        if node.text in ".,;:" and node.kind is Kind.SHARED:
            return self._is_inner_mark(new)
        if node.kind is Kind.WORD and node.text == "x" and self._stands_between_terms(new):
            return True  # It was typed for a multiplication sign.
        if node.kind is Kind.WORD and new == right and node.text == "d" and self._gaps[new + 1] < 0.1:
            return True  # It is a differential.
        if node.kind is Kind.PROSE:
            return node.text in _TYPED_SIGNS and self._stands_between_terms(new)
        if node.kind is Kind.SHARED:
            if (
                new == left
                and node.text in CLOSERS
                and gap >= _APART
                and second.text not in OPERATORS
                and is_prose(self._nodes[left - 1], self._italic_maths)
            ):
                return False
            aside = (
                new == right
                and node.text in OPENERS
                and gap > min(0.24, self._word_space(new) - 0.02)
                and first.text not in OPERATORS | {",", ":"} | rows.NAMES
            )
            modulus = any(each.text == "mod" for each in self._nodes[new + 1 : new + 2])
            return modulus or not (aside or self._is_reference(new))
        is_noun = gap >= _APART and left > 0 and self._nodes[left - 1].text.lower() in ("the", "a", "its")
        if is_variable(node, self._italic_maths) or (node.text in FUNCTIONS and new == left and not is_noun):
            return True
        if first.text == "∗" and new == right and is_prose(node, self._italic_maths):
            return False  # It is the star of x*.
        if node.text == "mod" or first.text in OPERATORS or (first.text in FUNCTIONS and new == right):
            return True
        if second.text in OPERATORS and new == left:
            unary = second.text in "+−±" and self._gaps[right + 1] < 0.15
            return gap < _TIGHT or not (unary or LINKING.fullmatch(node.text))
        if gap > 0.1 and LINKING.fullmatch(node.text) and node.kind is Kind.WORD:
            return False  # Some fonts leave as little between words as TeX leaves after the name of a function.
        after_a_word = new == left > 0 and node.kind is self._nodes[left - 1].kind is Kind.WORD
        if after_a_word and 0.1 < gap < min(0.21, self._gaps[left] - 0.03):
            return True  # The name of an operator stands nearer to its argument than to the word before it.
        marked = (first.text == "," and first.kind is Kind.MATHS) or (first.text == ":" and node.kind is Kind.ITALIC)
        bracket = any(each.text in OPENERS for each in self._nodes[new + 1 : new + 2]) and self._gaps[new + 1] < 0.1
        applied = new == right and gap < 0.3 and (bracket or (node.text in FUNCTIONS and self._gaps[new + 1] < 0.3))
        return (
            (gap < _TIGHT and first.text not in OPENERS | {","})
            or (marked and len(node.text) == 1)
            or applied
            or (gap < _TIGHT and self._gaps[new + 1] < _TIGHT)
            or (new == right and first.text in OPENERS and len(node.text) == 1)
        )

    def _is_inner_mark(self, at: int) -> bool:
        """A decimal point, a comma within a number, or a colon that is spaced as a relation."""
        text, around = self._nodes[at].text, [*self._nodes[max(0, at - 1) : at], *self._nodes[at + 1 : at + 2]]
        if len(around) < 2:
            return False
        if text == "," and "…" in (around[0].text, around[1].text):
            return not is_prose(around[1], self._italic_maths)
        if text == ":":
            return self._gaps[at] > (0.14 if around[0].latex.endswith("}") else 0.06) or self._gaps[at + 1] < 0.1
        return (
            self._gaps[at + 1] < _TIGHT
            and not is_prose(around[1], self._italic_maths)
            and around[1].kind is not Kind.PROSE
            and around[1].text not in ")]"
        )

    def _stands_between_terms(self, at: int) -> bool:
        """A hyphen or a caret that was typed for a sign. In "L-smooth" it is only a hyphen."""
        following = self._nodes[at + 1 : at + 2]
        before = self._nodes[max(0, at - 1) : at]
        if self._nodes[at].text in "*^_":
            return bool(before and following)
        terms = [
            not is_prose(each, self._italic_maths) and each.kind is not Kind.PROSE for each in (*before, *following)
        ]
        return (
            bool(following)
            and terms[-1]
            and (all(terms) or self._gaps[at] > _TIGHT > self._gaps[at + 1])
            and bool(before)
        )

    def _is_reference(self, at: int) -> bool:
        """The (3), [3] or 3 of prose, which a space parts from the formula after it."""
        if at + 1 >= len(self._nodes) or self._gaps[at + 1] < min(_APART, self._word_space(at) - 0.02):
            return False
        if self._nodes[at + 1].text in OPERATORS and not (self._nodes[at + 1].text == "−" and self._gaps[at + 2] < 0.1):
            return False
        start = at
        while start and self._gaps[start] < _TIGHT:
            start -= 1
        token, before = (
            "".join(node.text for node in self._nodes[start : at + 1]),
            self._nodes[start - 1].text if start else "",
        )
        if any(node.kind is Kind.MATHS for node in self._nodes[start : at + 1]) or before in OPERATORS:
            return False
        return bool(re.fullmatch(r"[(\[][\w.]+[)\]]|\w\)", token) or (token[0].isdigit() and before.istitle()))

    def _trimmed(self, start: int, stop: int, seed: int) -> tuple[int, int]:
        """Without the brackets of the sentence around it."""
        nodes = self._nodes
        depth = rows.depths(nodes[start:stop])[-1]
        while depth > 0 and start < seed and nodes[start].text in OPENERS:
            start, depth = start + 1, depth - 1
        while depth > 0 and stop - 1 > seed and nodes[stop - 1].text in OPENERS and self._gaps[stop - 1] > 0.1:
            stop, depth = stop - 1, depth - 1
        while depth < 0 and stop - 1 > seed and nodes[stop - 1].text in CLOSERS:
            stop, depth = stop - 1, depth + 1
        return start, stop

    def _formula(self, start: int, stop: int) -> str:
        nodes = self._nodes[start:stop]
        cause = None if any(node.fault for node in nodes) else self._doubt(start, stop)
        return spoilt(nodes, cause) if cause else formula(nodes, self._italic_maths)

    def _doubt(self, start: int, stop: int) -> str | None:
        """Why these nodes may be more or less than one formula."""
        nodes, gaps = self._nodes[start:stop], self._gaps[start:stop]
        if any(self._may_part(start, at, stop) for at in range(start + 1, stop)):
            return PARTED
        ends = [*nodes[:1] * (len(nodes) > 1 and gaps[1] > 0.1), *nodes[-1:] * (len(nodes) > 1 and gaps[-1] > 0.1)]
        words = [node.text for node in ends if is_prose(node, self._italic_maths) and node.text[1:].islower()]
        if any(len(word) > 2 + word.istitle() or LINKING.fullmatch(word) for word in words) or self._runs_on(start):
            return WORDED
        relations = [at for at in range(start, stop) if self._nodes[at].text in RELATIONS]
        unspaced = any(self._gaps[at] < 0.1 and self._nodes[at - 1].text != ":" for at in relations)
        if unspaced and any(node.kind is Kind.WORD and not node.bold for node in nodes):
            return TYPED
        if is_measured(nodes, self._nodes[stop : stop + 3]):
            return MEASURED
        if relations and (cause := self._unsure_extent(start, stop)):
            return cause
        mark = re.search(r"\^\{(\d+)\}\Z", nodes[-1].latex)
        if relations and mark and mark[1] in self._footnotes:
            return "its last exponent may be the mark of a footnote"
        if (
            relations
            and nodes[-1].text == "!"
            and all(node.text[:1].isupper() for node in self._nodes[stop : stop + 1])
        ):
            return "its last sign may be a factorial or end the sentence"
        return None

    def _unsure_extent(self, start: int, stop: int) -> str | None:
        """Why a relation may hold text that is no part of it, or go on past one of its ends."""
        for at, depth in zip(range(start, stop), rows.depths(self._nodes[start:stop]), strict=False):
            node = self._nodes[at]
            if node.kind is Kind.WORD and not (depth or node.bold or self._is_a_name(at, stop)):
                return TYPED if len(node.text) == 1 else WORDED
            if (
                node.kind is Kind.ITALIC
                and not depth
                and is_prose(node, self._italic_maths)
                and LINKING.fullmatch(node.text)
            ):
                spaced = min(self._gaps[at : at + 2]) + node.overhang > 0.1 and at + 1 < stop
                if spaced and not {self._nodes[at - 1].text, self._nodes[at + 1].text} & OPERATORS:
                    return WORDED
        before = self._nodes[max(0, start - 1) : start]
        if self._nodes[start].text in RELATIONS - rows.ARROWS and any(
            node.kind in (Kind.WORD, Kind.ITALIC) and not LINKING.fullmatch(node.text) for node in before
        ):
            return WORDED
        if _COUNTED.match("".join(node.text or "?" for node in self._nodes[start:stop])):
            return "it may start with a label or a number of the sentence"
        outside = [(start - 1, start)] * (start > 0) + [(stop, stop)] * (stop < len(self._nodes))
        if self._nodes[start].text == "!" or any(
            self._gaps[gap] < min(0.2, self._word_space(at) - 0.03) and self._nodes[at].text not in _PUNCTUATION
            for at, gap in outside
        ):
            return "it touches text that may be a part of it"
        return "the brackets after it may be a part of it" if self._may_be_a_factor(stop) else None

    def _is_a_name(self, at: int, stop: int) -> bool:
        """Whether upright letters are set as only a formula sets them: as a function, an acronym or a constant."""
        text = self._nodes[at].text
        following = self._nodes[at + 1].text if at + 1 < stop else "."
        applied = following not in OPERATORS | _SPACED and self._gaps[at + 1] < min(0.22, self._word_space(at) - 0.02)
        if len(text) > 1:
            # TeX puts a thin space after an operator. With none, a space may have been forgotten after a word.
            applied &= following in OPENERS or self._gaps[at + 1] > 0.08
            return applied or text in FUNCTIONS or (text.isupper() and self._gaps[at] > 0.1)
        return (applied and following in OPENERS) or (text in "dei" and (applied or self._gaps[at] < 0.1))

    def _may_be_a_factor(self, at: int) -> bool:
        """Whether brackets open here that hold a bare term. A remark has words, and a condition a relation."""
        following = self._nodes[at : at + _LONGEST_CONDITION]
        depths = rows.depths(following)[1:]
        if not following or following[0].text != "(" or 0 not in depths or self._gaps[at] > rows.QUAD:
            return False
        inside = following[1 : depths.index(0)]
        return any(is_variable(node, self._italic_maths) and node.text.isalpha() for node in inside) and not any(
            node.text in RELATIONS or is_prose(node, self._italic_maths) for node in inside
        )

    def _word_space(self, at: int) -> float:
        """All the spaces of a line are stretched or shrunk alike, so any two of its words give the measure."""
        row = bisect_right(self._starts, at)
        places = range(self._starts[row - 1] + 1, self._starts[row]) if self._starts else ()
        spaces = (self._gaps[each] for each in places if all(map(rows.is_word, self._nodes[each - 1 : each + 1])))
        return min((space for space in spaces if space > _TIGHT), default=self._space - 0.02)

    def _may_part(self, start: int, at: int, stop: int) -> bool:
        """Whether the space before a node is wider than TeX puts there within one formula."""
        before, node, gap = self._nodes[at - 1], self._nodes[at], self._gaps[at]
        if {before.text, node.text} & (OPERATORS | _SPACED):
            return gap > 1.2 and node.text in RELATIONS - rows.ARROWS
        opens = at == start + 1 and before.kind is Kind.WORD  # A name with no script may be a word of the sentence.
        usual = _APART if opens and not node.centred else _widest_space(before, node)
        wide = gap >= usual or (gap > 0.21 and parts_terms(before, node, self._word_space(at)))
        modulus = any(each.text == "mod" for each in self._nodes[start:stop])
        return wide and gap < rows.QUAD and node.text != "d" and not modulus and not self._is_in_a_set(start, at)

    def _runs_on(self, start: int) -> bool:
        """Whether it goes on from a number and a word, as in "7 div 3 = 2" and "10 ms = t"."""
        at = start - self._nodes[start].text.isdigit()
        if at < 1 or not self._nodes[at - 1].text.isdigit():
            return False
        return rows.is_word(self._nodes[at]) and not LINKING.fullmatch(self._nodes[at].text)
