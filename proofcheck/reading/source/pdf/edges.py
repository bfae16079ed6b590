"""Whether a formula of a paragraph surely starts and ends where it was taken to."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from proofcheck.reading.source.pdf import rows
from proofcheck.reading.source.pdf.nodes import Kind, Node
from proofcheck.reading.source.pdf.prose import (
    APART,
    LINKING,
    MEASURED,
    PARTED,
    SPACED,
    TIGHT,
    TYPED,
    WORDED,
    is_measured,
    is_prose,
    is_variable,
    parts_terms,
    widest_space,
)
from proofcheck.reading.source.pdf.rows import CLOSERS, FUNCTIONS, OPENERS, OPERATORS, RELATIONS

_LONGEST_CONDITION = 80
"""Nodes within which the brace that closes a set is looked for."""
_PUNCTUATION = frozenset(",.;:?!“”‘’'\"–—，。；：、（）") | OPENERS | CLOSERS
_COUNTED = re.compile(r"[\d.]+,[^\d.…−]|\([a-h]\)[^\W\d]")
"""As in "by lemma 1.1, x = 0" and "(a) x = 0"."""


def _space(first: Node, second: Node) -> float:
    """No italic correction is made before or after a word of prose."""
    return rows.gap(first, second) + first.overhang * any(
        LINKING.fullmatch(node.text) is not None for node in (first, second)
    )


class Edges:
    def __init__(
        self, nodes: list[Node], italic_maths: bool, space: float, footnotes: Sequence[str], starts: Sequence[int]
    ) -> None:
        """`space` is that between words, `footnotes` the marks of its page's, and `starts` where its lines start."""
        self._nodes, self._italic_maths, self._space = nodes, italic_maths, space
        self._footnotes, self._starts = footnotes, starts
        self.gaps = [1.0, *map(_space, nodes, nodes[1:]), 1.0]
        """The gap before each node."""

    def word_space(self, at: int) -> float:
        """All the spaces of a line are stretched or shrunk alike, so any two of its words give the measure."""
        row = bisect_right(self._starts, at)
        places = range(self._starts[row - 1] + 1, self._starts[row]) if self._starts else ()
        spaces = (self.gaps[each] for each in places if all(map(rows.is_word, self._nodes[each - 1 : each + 1])))
        return min((space for space in spaces if space > TIGHT), default=self._space - 0.02)

    def is_in_a_set(self, start: int, at: int) -> bool:
        """Words between the braces of a set belong to it. Its conditions would else be read as assertions."""

        def depths(nodes: list[Node]) -> Iterator[int]:
            return accumulate(
                (node.latex.startswith(r"\{") - node.latex.startswith(r"\}") for node in nodes), initial=0
            )

        *_, depth = depths(self._nodes[start:at])
        return depth > 0 and -depth in depths(self._nodes[at : at + _LONGEST_CONDITION])

    def doubt(self, start: int, stop: int) -> str | None:
        """Why these nodes may be more or less than one formula."""
        nodes, gaps = self._nodes[start:stop], self.gaps[start:stop]
        if any(self._may_part(start, at, stop) for at in range(start + 1, stop)):
            return PARTED
        ends = [*nodes[:1] * (len(nodes) > 1 and gaps[1] > 0.1), *nodes[-1:] * (len(nodes) > 1 and gaps[-1] > 0.1)]
        words = [node.text for node in ends if is_prose(node, self._italic_maths) and node.text[1:].islower()]
        if any(len(word) > 2 + word.istitle() or LINKING.fullmatch(word) for word in words) or self._runs_on(start):
            return WORDED
        relations = [at for at in range(start, stop) if self._nodes[at].text in RELATIONS]
        unspaced = any(self.gaps[at] < 0.1 and self._nodes[at - 1].text != ":" for at in relations)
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
                spaced = min(self.gaps[at : at + 2]) + node.overhang > 0.1 and at + 1 < stop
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
            self.gaps[gap] < min(TIGHT, self.word_space(at) - 0.03) and self._nodes[at].text not in _PUNCTUATION
            for at, gap in outside
        ):
            return "it touches text that may be a part of it"
        return "the brackets after it may be a part of it" if self._may_be_a_factor(stop) else None

    def _is_a_name(self, at: int, stop: int) -> bool:
        """Whether upright letters are set as only a formula sets them: as a function, an acronym or a constant."""
        text = self._nodes[at].text
        following = self._nodes[at + 1].text if at + 1 < stop else "."
        applied = following not in OPERATORS | SPACED and self.gaps[at + 1] < min(0.22, self.word_space(at) - 0.02)
        if len(text) > 1:
            # TeX puts a thin space after an operator. With none, a space may have been forgotten after a word.
            applied &= following in OPENERS or self.gaps[at + 1] > 0.08
            return applied or text in FUNCTIONS or (text.isupper() and self.gaps[at] > 0.1)
        return (applied and following in OPENERS) or (text in "dei" and (applied or self.gaps[at] < 0.1))

    def _may_be_a_factor(self, at: int) -> bool:
        """Whether brackets open here that hold a bare term. A remark has words, and a condition a relation."""
        following = self._nodes[at : at + _LONGEST_CONDITION]
        depths = rows.depths(following)[1:]
        if not following or following[0].text != "(" or 0 not in depths or self.gaps[at] > rows.QUAD:
            return False
        inside = following[1 : depths.index(0)]
        return any(is_variable(node, self._italic_maths) and node.text.isalpha() for node in inside) and not any(
            node.text in RELATIONS or is_prose(node, self._italic_maths) for node in inside
        )

    def _may_part(self, start: int, at: int, stop: int) -> bool:
        """Whether the space before a node is wider than TeX puts there within one formula."""
        before, node, gap = self._nodes[at - 1], self._nodes[at], self.gaps[at]
        if {before.text, node.text} & (OPERATORS | SPACED):
            return gap > 1.2 and node.text in RELATIONS - rows.ARROWS
        opens = at == start + 1 and before.kind is Kind.WORD  # A name with no script may be a word of the sentence.
        usual = APART if opens and not node.centred else widest_space(before, node)
        wide = gap >= usual or (gap > 0.21 and parts_terms(before, node, self.word_space(at)))
        modulus = any(each.text == "mod" for each in self._nodes[start:stop])
        return wide and gap < rows.QUAD and node.text != "d" and not modulus and not self.is_in_a_set(start, at)

    def _runs_on(self, start: int) -> bool:
        """Whether it goes on from a number and a word, as in "7 div 3 = 2" and "10 ms = t"."""
        at = start - self._nodes[start].text.isdigit()
        if at < 1 or not self._nodes[at - 1].text.isdigit():
            return False
        return rows.is_word(self._nodes[at]) and not LINKING.fullmatch(self._nodes[at].text)
