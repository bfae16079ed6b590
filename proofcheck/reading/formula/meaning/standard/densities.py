"""The laws that tie `p(x | y)`, `p(x, y)` and `p(y)` together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard.meanings import (
    StandardMeaning,
    needing,
    runs_over_all_values,
    value_of,
)
from proofcheck.reading.formula.symbols.table import Density, Table
from proofcheck.terms import (
    ALL,
    ONE,
    ZERO,
    Big,
    Call,
    Div,
    Node,
    Opaque,
    Rel,
    Sort,
    Sym,
    Term,
    walk,
)
from proofcheck.terms.vectors import Space

_ONE_DISTRIBUTION = "gives the marginals and conditionals of one distribution"


def parts(table: Table, node: Node) -> tuple[Density, list[tuple[str, Term]]] | None:
    """What the density is of, and the value of each of its variables."""
    if not isinstance(node, Sym | Opaque) or not node.args:
        return None
    density = table.densities.get(node.name if isinstance(node, Sym) else node.args[-1])
    return density and (density, list(zip(density.variables, node.args, strict=False)))


def _joint(name: str, values: Sequence[tuple[str, Term]]) -> Term:
    """The same term, in whatever order the variables are written."""
    if not values:
        return ONE
    variables, terms = zip(*sorted(values, key=lambda pair: (pair[0], pair[1].key)), strict=True)
    slots = ", ".join(f"#{place + 1}" for place in range(len(terms)))
    return Opaque(f"{{{name}}}({slots})", (*terms, Opaque(",".join(variables), (), Sort.INTEGER)))


def conditional(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    """A conditional density is written only where its condition has a positive one."""
    if isinstance(node, Term) and (found := parts(parser.table, node)):
        (name, _, outcomes), values = found
        whole, given = _joint(name, values), _joint(name, values[outcomes:])
        yield needing(name, _ONE_DISTRIBUTION, Rel("=", node, whole if given is ONE else Div(whole, given)))
        if given is not ONE:
            yield needing(name, _ONE_DISTRIBUTION, Rel(">", given, ZERO))


def positive(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    """The densities under a logarithm."""
    inside = walk(*node.args) if isinstance(node, Call) and node.function == "log" else ()
    for density, values in filter(None, (parts(parser.table, each) for each in inside)):
        if all(value.free <= node.free for _, value in values):
            yield needing(density.name, "is positive", Rel(">", _joint(density.name, values), ZERO))


def marginal(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    if not (isinstance(node, Big) and runs_over_all_values(parser.table, node)):
        return
    for density, values in filter(None, (parts(parser.table, each) for each in walk(node.body))):
        kept = [pair for pair in values if node.index not in pair[1].free]
        summed = [value for _, value in values if node.index in value.free]
        total = Big(node.op, node.index, node.lower, node.upper, _joint(density.name, values))
        if summed == [value_of(node)] and total.free <= node.free:
            yield needing(density.name, _ONE_DISTRIBUTION, Rel("=", total, _joint(density.name, kept)))


def simplex(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    """The entries of a vector whose letter the text puts in a set called Delta."""
    table = parser.table
    if isinstance(node, Sym) and node.args and (name := table.shape_of(node).name) in parser.survey.in_a_simplex:
        axis, whole = table.domain(node)[-1], replace(node, args=(*node.args[:-1], ALL))
        if axis and table.shape_of(node) in table.wholes.values() and ALL not in node.args[:-1]:
            points = Space(tuple(linear.axes(parser, whole)))
            signs = points.throughout(lambda mass: Rel(">=", mass, ZERO), whole)
            for fact in (signs, Rel("=", points.reduced("sum", lambda mass: mass, whole), ONE)):
                yield needing(name, "lies in the probability simplex", fact)
