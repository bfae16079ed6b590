"""`\\pm` and `\\mp`. A relation's choice of sign is its own, and says nothing of another's."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.syntax.items import Item, Items, lone, sequences
from proofcheck.terms import ONE, ZERO, If, Neg, Opaque, Rel, Sort, Sym, Term, num

_TEMPLATE = r"(\pm 1)"


def _written(items: Items) -> list[Item]:
    return [item for sequence in sequences(items) for item in sequence if item.is_sign(r"\pm", r"\mp")]


@contextmanager
def within(parser: Parser, left: Items, right: Items) -> Iterator[None]:
    outer = parser.relation
    parser.relation = outer or ((left, right) if _written([*left, *right]) else None)
    try:
        yield
    finally:
        parser.relation = outer


def either(parser: Parser, sign: Item) -> Term:
    """The factor that `\\pm` stands for. It is unknown, so a proof holds for both signs and nothing is refuted.

    Signs on both sides, or a `\\mp`, go together and are 1 or -1. Any other may be independent, or a tolerance.
    """
    if parser.relation is None:
        return Opaque(_TEMPLATE, (num(sign.start),))
    left, right = parser.relation
    choice = opaque.uninterpreted(parser, [*left, *right], Sort.REAL)
    if (named := lone(left, "letter")) and not choice.varies:
        # So that `x = \pm a` can define x.
        subject = Sym(parser.survey.head(named).name)
        choice = replace(choice, args=tuple(arg for arg in choice.args if arg is not subject))
    written = [*_written(left), *_written(right)]
    if (_written(left) and _written(right)) or any(item.text == r"\mp" for item in written):
        if _written(left) and _written(right):
            # Such a relation stands for two, so its sign is the same at every outcome.
            choice = replace(choice, args=tuple(ZERO if arg.varies else arg for arg in choice.args))
        return If(Rel(">", Opaque(_TEMPLATE, (choice,)), ZERO), ONE, Neg(ONE))
    return Opaque(_TEMPLATE, (choice, num(sum(item.start < sign.start for item in written))))
