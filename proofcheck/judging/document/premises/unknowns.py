"""The unknowns that a relation is written in, and how those of one relation may be moved onto those of another."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from proofcheck.reading.formula.meaning.quantifiers.index_uses import linear_form
from proofcheck.terms import ALL, Binder, Derivative, Expect, Node, Notation, Opaque, Sort, Sym, Term, substitute
from proofcheck.terms.traverse import REMEMBERED
from proofcheck.terms.vectors import COLUMN_OF_ONES, ONES

_NO_BRACES = str.maketrans("", "", "{}")
"""Braces keep apart two uses of one letter, which an author's lines mix freely."""


class Place(NamedTuple):
    """An index, as a letter and what is added to it. A number has no letter, and an index that runs has `ALL`."""

    letter: Term | None
    shift: int = 0


class Unknown(NamedTuple):
    """A symbol or some uninterpreted notation, at its indices. Its other arguments are unknowns of their own."""

    name: str
    places: tuple[Place, ...] = ()

    def moved(self, shifts: Mapping[Term | None, Place]) -> "Unknown":
        targets = (shifts.get(place.letter, Place(place.letter)) for place in self.places)
        places = (Place(to.letter, to.shift + place.shift) for to, place in zip(targets, self.places, strict=True))
        return Unknown(self.name, tuple(places))

    def onto(self, other: "Unknown") -> dict[Term | None, Place] | None:
        """The values of its index letters that make it the other."""
        if self.name != other.name or len(self.places) != len(other.places):
            return None
        shifts: dict[Term | None, Place] = {
            own.letter: Place(to.letter, to.shift - own.shift)
            for own, to in zip(self.places, other.places, strict=True)
            if isinstance(own.letter, Sym) and own.letter.sort is Sort.INTEGER
        }
        return shifts if self.moved(shifts) == other else None


@lru_cache(maxsize=REMEMBERED)
def unknowns(node: Node) -> Counter[Unknown]:
    """How often each is written. Integers do not count, nor do the letters that a binder holds."""
    return Counter(_unknowns(node, frozenset()))


def _unknowns(node: Node, bound: frozenset[Sym]) -> Iterator[Unknown]:
    parts = node.children
    match node:
        case _ if node in bound or node in (ONES, COLUMN_OF_ONES) or getattr(node, "sort", None) is Sort.INTEGER:
            return
        case Sym(name, args):
            indices = node.hidden + node.subscripts
            yield Unknown(name.translate(_NO_BRACES), tuple(_place(arg, bound) for arg in args[:indices]))
            parts = args[indices:]
        case Opaque(template):
            yield Unknown(template)
        case Notation(_, operands):
            parts = operands
        case Derivative(index, at, body):
            parts = (substitute(body, {index: at}),)
        case Binder() | Expect():
            parts, bound = (node.body,), bound | {node.index} if isinstance(node, Binder) else bound
    for part in parts:
        yield from _unknowns(part, bound)


def _place(index: Term, bound: frozenset[Sym]) -> Place:
    form = linear_form(index)
    if form is None or form.factor != 1:
        return Place(index)
    return Place(ALL if form.letter in bound else form.letter, form.shift)
