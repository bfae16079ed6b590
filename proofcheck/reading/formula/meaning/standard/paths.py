"""The fundamental theorem of calculus along a path, which authors use of any function that has a gradient."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofcheck.reading.formula.meaning.analysis import nabla
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard.meanings import StandardMeaning, needing
from proofcheck.terms import Big, Node, Num, Rel, Sym, sub, substitute, walk
from proofcheck.terms.vectors import origin_of


def along_a_path(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    if not (isinstance(node, Big) and node.op == "integral" and {type(node.lower), type(node.upper)} == {Num}):
        return
    slopes = (each for each in walk(node.body) if isinstance(each, Sym) and each.name.startswith("\\nabla "))
    for slope in slopes:
        function = parser.table.shapes.get(origin_of(slope.name))
        if function and not function.subscripts and slope.args and node.index in slope.args[-1].free:
            value = parser.table.symbol(function.name, (), slope.args[-1:])
            if rate := nabla.along_a_line(parser, value, node.index):
                change = sub(*(substitute(value, {node.index: end}) for end in (node.upper, node.lower)))
                yield needing(function.name, "has a continuous gradient", Rel("=", replace(node, body=rate), change))
