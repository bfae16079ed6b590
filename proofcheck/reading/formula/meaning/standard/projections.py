"""The projection of a point onto a convex set, which holds the optimum."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofcheck.reading.formula.meaning.algebra import maps
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard.meanings import StandardMeaning, needing
from proofcheck.terms import ALL, Node, Rel, Sym, sub
from proofcheck.terms.latex import to_latex
from proofcheck.terms.vectors import has_matrix_value

PROJECTION = re.compile(r"\{*(\\Pi|\\mathrm\{?[Pp]roj)(?![a-zA-Z])")
_OPTIMUM = re.compile(r"\^\{?(\*|\\ast|\\star)")


def projection(parser: Parser, image: Node) -> Iterator[StandardMeaning]:
    """It takes the point no further from a starred point of the same space."""
    if not (isinstance(image, Sym) and PROJECTION.match(image.name) and len(image.args) == image.subscripts + 1):
        return
    point, table = image.args[-1], parser.table
    space = maps.space(parser, point)
    if space.axes and len(space.axes) <= image.subscripts:
        labels = image.args[: image.subscripts - len(space.axes)]
        image = replace(image, args=(*labels, *(ALL,) * len(space.axes), point))
    elif not (space.columns and has_matrix_value(image)):
        return
    starred = (shape for shape in table.seen if _OPTIMUM.search(shape.name) and not shape.brackets + shape.subscripts)
    for optimum in (table.symbol(shape.name) for shape in starred):
        if maps.space(parser, optimum) == space:
            after, before = (space.dot(gap, gap) for gap in (sub(image, optimum), sub(point, optimum)))
            words = rf"is the projection onto a convex set that holds }} {to_latex(optimum)} \text{{"
            yield needing(image.name, words, Rel("<=", after, before))
