"""`f^{-1}`, which may also be a reciprocal or a preimage."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard.meanings import StandardMeaning, needing
from proofcheck.terms import ALL, Node, Opaque, Rel, Sort, Sym


def inverse(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    if not (isinstance(node, Opaque) and node.sort is Sort.REAL and len(node.args) > 1):
        return
    value, function = node.args[-2:]
    name, sign, argument = node.template.partition("^{- 1}(")
    if not (sign and "," not in argument and isinstance(function, Sym) and function.args == (ALL,)):
        return
    subject, words = f"{name}^{{-1}}", "is an inverse function at these points"
    if isinstance(value, Sym) and value.name == function.name:
        yield needing(subject, words, Rel("=", node, value.args[0]))
    else:
        yield needing(subject, words, Rel("=", replace(function, args=(node,)), value))
