"""Entropy and the Kullback-Leibler divergence, taken over the range of a sum or an integral that stands beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.analysis.densities import DIVERGENCE
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard.meanings import (
    StandardMeaning,
    needing,
    runs_over_all_values,
    value_of,
)
from proofcheck.reading.formula.symbols.names import core
from proofcheck.terms import (
    ALL,
    ONE,
    Big,
    Call,
    Div,
    Neg,
    Node,
    Num,
    Opaque,
    Rel,
    Sym,
    Term,
    add,
    call,
    mul,
    sub,
    substitute,
    walk,
)
from proofcheck.terms.vectors import put_vector

_ENTROPY = ("H", r"\mathrm{H}", r"\mathrm{h}")


def information(parser: Parser, relation: Node) -> Iterator[StandardMeaning]:
    nodes = list(walk(relation)) if isinstance(relation, Rel) else []
    operators = [node for node in nodes if isinstance(node, Big) and node.op in ("sum", "integral")]
    for node in (node for node in nodes if isinstance(node, Sym | Opaque) and node.args):
        name = _name(parser, node)
        if isinstance(node, Opaque) and node.template.endswith(DIVERGENCE):
            values = [*_divergences(parser, node.args[0], node.args[1], operators)][:1]
            yield from (needing(name, "is the Kullback-Leibler divergence", Rel("=", node, each)) for each in values)
        elif name in _ENTROPY and len(node.args) == 1 and not (isinstance(node, Sym) and node.subscripts):
            values = [*_entropies(parser, node.args[0], operators)][:1]
            yield from (needing(name, "is the entropy", Rel("=", node, each)) for each in values)


def _name(parser: Parser, term: Term) -> str:
    if isinstance(term, Sym):
        return parser.table.shape_of(term).name
    return re.split(r"[(\[]", term.template)[0] if isinstance(term, Opaque) else ""


def _divergences(parser: Parser, first: Term, second: Term, operators: list[Big]) -> Iterator[Term]:
    for operator in operators:
        if (p := _mass(parser, first, operator)) and (q := _mass(parser, second, operator)):
            yield _over(operator, p, Div(p, q))
    # Of two numbers it is the divergence between coins that show heads with those chances.
    if any(isinstance(node, Num) for each in (first, second) for node in (each, *each.children)) and not any(
        linear.is_array(parser, each) or (isinstance(each, Sym | Opaque) and each.args) for each in (first, second)
    ):
        pairs = (first, second), (sub(ONE, first), sub(ONE, second))
        yield add(*(mul(p, call("log", Div(p, q))) for p, q in pairs))


def _entropies(parser: Parser, of: Term, operators: list[Big]) -> Iterator[Term]:
    """That of X is the entropy of p(x), or of f_X."""
    for operator in operators:
        named = [of]
        if isinstance(of, Sym) and core(of.name).lower() == core(operator.index.name):
            named += [Sym(f"f_{of.name}"), Sym(f"p_{of.name}"), Sym("p")]
        yield from (Neg(_over(operator, p, p)) for each in named if (p := _mass(parser, each, operator)))


def _mass(parser: Parser, law: Term, operator: Big) -> Term | None:
    """Its value at the operator's index, if the operator runs over all its values."""
    table, whole = parser.table, runs_over_all_values(parser.table, operator)
    if not linear.is_array(parser, law) and law.children:
        named = (each for each in law.children if isinstance(each, Sym) and set(each.args) <= {ALL})
        letters = [letter for letter in named if core(letter.name) == core(operator.index.name)]
        vector = any(linear.is_array(parser, letter) for letter in letters)
        if not whole or len(letters) != 1:
            return None
        value = value_of(operator)
        return put_vector(law, letters[0], value) if vector else substitute(law, {letters[0]: value})
    names = (name := _name(parser, law)), name.lower()
    for entry in (node for node in walk(operator.body) if isinstance(node, Sym | Opaque)):
        if _name(parser, entry) in names and entry.free == {operator.index} and entry is not operator.index:
            span = table.spans.get((table.shape_of(entry), 0)) if isinstance(entry, Sym) else None
            shifted = isinstance(entry, Sym) and not isinstance(entry.args[0], Sym | Opaque)
            if not shifted and (whole or span == (operator.lower, operator.upper)):
                return entry
    return None


def _over(operator: Big, mass: Term, argument: Term) -> Term:
    """The mean of a logarithm, to the base that the operator has."""
    logarithm: Term = call("log", argument)
    for node in walk(operator.body):
        match node:
            case Div(Call("log"), Call("log") as base) if operator.index not in base.free:
                logarithm = Div(call("log", argument), base)
    return Big(operator.op, operator.index, operator.lower, operator.upper, mul(mass, logarithm))
