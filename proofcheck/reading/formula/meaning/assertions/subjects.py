"""What a declaration is about: one term, or a list such as `a, b` or `x_1, \\ldots, x_n`."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning.algebra import dots
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.table import Range
from proofcheck.reading.formula.syntax.items import Item, Items, has, split_at
from proofcheck.terms import TRUE, Forall, Formula, Rel, Sym, Term, all_of


class Subject(NamedTuple):
    term: Term
    variable: Sym | None = None
    limits: Range | None = None
    """Of the variable, for a list with dots."""


def subjects(parser: Parser, items: Items, at: Item) -> list[Subject]:
    if not has(items, "comma"):
        return [Subject(parser.side(items, at))]
    found: list[Subject] = []
    pieces = split_at(items, "comma")
    while pieces:
        piece = pieces.pop(0)
        if not piece or piece[0].kind != "dots":
            found.append(Subject(parser.term(piece, at)))
            continue
        last = piece[1:] or (pieces.pop(0) if pieces else None)
        pattern = (
            dots.find(parser, [subject.term for subject in found], parser.term(last, at) if last else None)
            if found
            else None
        )
        if pattern is None:
            raise Unreadable("the pattern that these dots continue is not clear", piece[0].start)
        found[-pattern.written :] = [Subject(pattern.body, pattern.variable, (pattern.lower, pattern.upper))]
    return found


def of_each(parser: Parser, listed: list[Subject], state: Callable[[Term], Formula]) -> Formula:
    formulas = []
    for term, index, limits in listed:
        formula = state(term)
        if parser.table.draft and formula is TRUE:
            parser.table.mentions.append(Forall(index, *limits, Rel("=", term, term)) if index and limits else term)
        if formula is not TRUE:
            formulas.append(Forall(index, *limits, formula) if index and limits else formula)
    return all_of(formulas)
