"""Which nodes of a paragraph are words, and which form its formulas."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from proofcheck.reading.source.pdf import rows
from proofcheck.reading.source.pdf.edges import Edges
from proofcheck.reading.source.pdf.nodes import Box, Kind, Node
from proofcheck.reading.source.pdf.prose import (
    APART,
    LINKING,
    TIGHT,
    formula,
    is_prose,
    is_variable,
    spoilt,
)
from proofcheck.reading.source.pdf.rows import CLOSERS, FUNCTIONS, OPENERS, OPERATORS
from proofcheck.reading.source.tex.commands import UNREAD, escaped

_TYPED_SIGNS = frozenset("-–^_*\\{}~")


@dataclass(frozen=True)
class Piece:
    """A word or a formula, with the places of its first node and past its last."""

    latex: str
    start: int
    stop: int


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
        self._nodes, self._italic_maths, self._starts, self._ends = nodes, italic_maths, starts, set[int]()
        self._edges = Edges(nodes, italic_maths, space, footnotes, starts)
        self._gaps = self._edges.gaps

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
                    self._joins(stop - 1, stop, stop)
                    or self._is_open(start, stop)
                    or self._edges.is_in_a_set(start, stop)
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
                and gap >= APART
                and second.text not in OPERATORS
                and is_prose(self._nodes[left - 1], self._italic_maths)
            ):
                return False
            aside = (
                new == right
                and node.text in OPENERS
                and gap > min(0.24, self._edges.word_space(new) - 0.02)
                and first.text not in OPERATORS | {",", ":"} | rows.NAMES
            )
            modulus = any(each.text == "mod" for each in self._nodes[new + 1 : new + 2])
            return modulus or not (aside or self._is_reference(new))
        is_noun = gap >= APART and left > 0 and self._nodes[left - 1].text.lower() in ("the", "a", "its")
        if is_variable(node, self._italic_maths) or (node.text in FUNCTIONS and new == left and not is_noun):
            return True
        if first.text == "∗" and new == right and is_prose(node, self._italic_maths):
            return False  # It is the star of x*.
        if node.text == "mod" or first.text in OPERATORS or (first.text in FUNCTIONS and new == right):
            return True
        if second.text in OPERATORS and new == left:
            unary = second.text in "+−±" and self._gaps[right + 1] < 0.15
            return gap < TIGHT or not (unary or LINKING.fullmatch(node.text))
        if gap > 0.1 and LINKING.fullmatch(node.text) and node.kind is Kind.WORD:
            return False  # Some fonts leave as little between words as TeX leaves after the name of a function.
        after_a_word = new == left > 0 and node.kind is self._nodes[left - 1].kind is Kind.WORD
        if after_a_word and 0.1 < gap < min(0.21, self._gaps[left] - 0.03):
            return True  # The name of an operator stands nearer to its argument than to the word before it.
        marked = (first.text == "," and first.kind is Kind.MATHS) or (first.text == ":" and node.kind is Kind.ITALIC)
        bracket = any(each.text in OPENERS for each in self._nodes[new + 1 : new + 2]) and self._gaps[new + 1] < 0.1
        applied = new == right and gap < 0.3 and (bracket or (node.text in FUNCTIONS and self._gaps[new + 1] < 0.3))
        return (
            (gap < TIGHT and first.text not in OPENERS | {","})
            or (marked and len(node.text) == 1)
            or applied
            or (gap < TIGHT and self._gaps[new + 1] < TIGHT)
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
            self._gaps[at + 1] < TIGHT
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
            and (all(terms) or self._gaps[at] > TIGHT > self._gaps[at + 1])
            and bool(before)
        )

    def _is_reference(self, at: int) -> bool:
        """The (3), [3] or 3 of prose, which a space parts from the formula after it."""
        if at + 1 >= len(self._nodes) or self._gaps[at + 1] < min(APART, self._edges.word_space(at) - 0.02):
            return False
        if self._nodes[at + 1].text in OPERATORS and not (self._nodes[at + 1].text == "−" and self._gaps[at + 2] < 0.1):
            return False
        start = at
        while start and self._gaps[start] < TIGHT:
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
        cause = None if any(node.fault for node in nodes) else self._edges.doubt(start, stop)
        return spoilt(nodes, cause) if cause else formula(nodes, self._italic_maths)
