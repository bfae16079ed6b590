"""`f^{-1}`, which may also be a reciprocal or a preimage."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard.meanings import StandardMeaning, needing
from proofcheck.terms import ALL, Expect, Formula, If, Node, Opaque, Rel, Sort, Sym, Term, indicator, walk

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def _inverted(node: Node) -> tuple[str, Sym, Term] | None:
    """The name of f, the family of its values, and the y of `f^{-1}(y)`."""
    if not (isinstance(node, Opaque) and node.sort is Sort.REAL and len(node.args) > 1):
        return None
    value, function = node.args[-2:]
    name, sign, argument = node.template.partition("^{- 1}(")
    plain = sign and "," not in argument and isinstance(function, Sym) and function.args == (ALL,)
    return (name, function, value) if plain and isinstance(function, Sym) else None


def inverse(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    if not (isinstance(node, Opaque) and (found := _inverted(node))):
        return
    name, function, value = found
    subject, words = f"{name}^{{-1}}", "is an inverse function at these points"
    if isinstance(value, Sym) and value.name == function.name:
        yield needing(subject, words, Rel("=", node, value.args[0]))
    else:
        yield needing(subject, words, Rel("=", replace(function, args=(node,)), value))


def solved_event(_: Parser, formula: Formula, node: Node) -> Iterator[StandardMeaning]:
    """The chance of `x <= f^{-1}(y)`, beside that of `f(x) <= y` or of `f(x) >= y`."""
    if not isinstance(node, Term) or (event := _event(node)) is None:
        return
    for x, inverse_value, turned in ((event.lhs, event.rhs, False), (event.rhs, event.lhs, True)):
        if (found := _inverted(inverse_value)) is None:
            continue
        name, function, y = found
        sides = (replace(function, args=(x,)), y)[:: -1 if turned else 1]
        for other in (each for each in walk(formula) if isinstance(each, Term)):
            if (said := _event(other)) is None or said.children != sides:
                continue
            op = said.op
            kept = "one-to-one" if op in ("=", "!=") else "strictly increasing"
            if op == event.op or _MIRRORED.get(op) == event.op:
                words = kept if op == event.op else "strictly decreasing"
                yield needing(name, f"is {words}, with that inverse", Rel("=", node, other))


def _event(node: Node) -> Rel | None:
    match node:
        case Expect(If(Rel() as event) as body, ()) if body is indicator(event):
            return event
    return None
