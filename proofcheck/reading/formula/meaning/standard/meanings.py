"""A standard meaning: the words in which a step needs it, and a fact that it gives."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.reading.formula.meaning.analysis.integrals import ALONG_AN_INTEGRAL
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.names import CALLIGRAPHIC, core
from proofcheck.reading.formula.symbols.table import Table
from proofcheck.terms import ALL, INF, NEG_INF, ONE, Big, Formula, Node, Opaque, Rel, Size, Sym, Term, walk


class StandardMeaning(NamedTuple):
    need: Formula
    fact: Formula


def needing(subject: str, words: str, fact: Formula) -> StandardMeaning:
    """The fact, which holds if the words are true of the subject."""
    subject = subject.replace("#", "i")
    said = rf"{subject} \text{{ {words}}}".removesuffix(r" \text{}")
    return StandardMeaning(Rel("=", Opaque(f"[{said}]"), ONE), fact)


def runs_over_all_values(table: Table, operator: Big) -> bool:
    """Whether it is a sum or an integral with no limits, or over a set that by custom is a whole space."""
    end = operator.upper
    if operator.op == "sum" and isinstance(end, Size):
        unnamed = core(end.name).islower() and not end.name.startswith(CALLIGRAPHIC)
        return unnamed or table.is_a_space(end.name)
    if operator.op == "integral" and isinstance(end, Opaque) and end.template.startswith(r"\sup "):
        region = end.template.removeprefix(r"\sup ")
        own = core(region) == core(operator.index.name)
        return own or region.partition("^")[0] == r"\mathbb{R}" or table.is_a_space(region)
    return operator.op == "integral" and (operator.lower, end) == (NEG_INF, INF)


def value_of(operator: Big) -> Term:
    """What its letter stands for in its body: the member of a set or the vector at its index, or else the index."""
    members = (node for node in walk(operator.body) if is_a_member(node) and node.children[:1] == (operator.index,))
    return next((node for node in members if isinstance(node, Term) and is_whole(node)), operator.index)


def is_whole(member: Term) -> bool:
    return all(place is ALL for place in member.children[1:])


def is_a_member(node: Node) -> bool:
    if isinstance(node, Opaque):
        return node.template.endswith("[#1]")
    return isinstance(node, Sym) and node.name.endswith(ALONG_AN_INTEGRAL)


def as_noted(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    """What the reader saw that an opaque term may stand for."""
    if isinstance(node, Opaque) and (noted := parser.table.likely.get(node)):
        subject, words, value = noted
        yield needing(subject, words, Rel("=", node, value))
