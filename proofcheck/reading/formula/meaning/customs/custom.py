"""A customary meaning: the words in which a step needs it, and a fact that it gives."""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.reading.formula.symbols.table import Table
from proofcheck.terms import INF, NEG_INF, ONE, Big, Formula, Opaque, Rel, Size


class Custom(NamedTuple):
    need: Formula
    fact: Formula


def custom(subject: str, words: str, fact: Formula) -> Custom:
    subject = subject.replace("#", "i")
    return Custom(Rel("=", Opaque(rf"[{subject} \text{{ {words}}}]"), ONE), fact)


def runs_over_all_values(table: Table, operator: Big) -> bool:
    """Whether it is a sum or an integral with no limits, or over a set that by custom is a whole space."""
    end = operator.upper
    if operator.op == "sum" and isinstance(end, Size):
        region = end.name
    elif operator.op == "integral" and isinstance(end, Opaque) and end.template.startswith(r"\sup "):
        region = end.template.removeprefix(r"\sup ")
    else:
        return operator.op == "integral" and (operator.lower, end) == (NEG_INF, INF)
    return region in (operator.index.name.strip("{}"), operator.index.name, "{#1}", r"\mathbb{R}") or (
        table.is_a_space(region)
    )
