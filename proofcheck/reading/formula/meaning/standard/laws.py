"""What `X \\sim D` is taken to say of `f_X(x)`, of a likelihood `p(x | t)`, and of the means of X."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard import densities, families, statistics
from proofcheck.reading.formula.meaning.standard.meanings import StandardMeaning, needing
from proofcheck.reading.formula.symbols.laws import Law
from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.formula.syntax.items import spell
from proofcheck.terms import (
    ALL,
    NEG_INF,
    Big,
    Expect,
    Formula,
    If,
    Node,
    Rel,
    Sort,
    Sym,
    Term,
    fresh,
    indicator,
    map_children,
    mul,
    substitute,
    symbol_names,
    walk,
)


class _Read(NamedTuple):
    law: Law
    subject: Sym
    parameters: list[Term]

    def density(self, x: Term) -> Term:
        """At an entry of the subject's family, the parameters are those of that entry."""
        pairs = zip(self.subject.args, x.args, strict=False) if isinstance(x, Sym) else ()
        places = {old: new for old, new in pairs if isinstance(old, Sym)}
        return families.written(spell([self.law.name]), x, [substitute(each, places) for each in self.parameters])

    def giving(self, subject: str, words: str, fact: Formula) -> StandardMeaning:
        return needing(subject, rf"{words} }} {self.law.spelt} \text{{", fact)


def _law_of(parser: Parser, formula: Formula, letter: str) -> _Read | None:
    """Of several, the first whose parameters the formula has most of."""
    found = []
    for law in parser.survey.laws.get(letter, ()):
        with suppress(Unreadable):
            subject, *parameters = (parser.term(items, law.name) for items in ([law.subject], *law.parameters))
            found += [_Read(law, subject, parameters)] if isinstance(subject, Sym) else []
    return max(found, key=lambda each: len(symbol_names(*each.parameters) & symbol_names(formula)), default=None)


def _is_an_entry(term: Term) -> bool:
    return isinstance(term, Sym) and bool(term.args) and ALL not in term.args


def density(parser: Parser, formula: Formula, node: Node) -> Iterator[StandardMeaning]:
    if isinstance(node, Sym) and (found := statistics.labelled_density(parser, node)):
        name, variable, x = found
        if isinstance(variable, Sym) and (read := _law_of(parser, formula, core(variable.name))):
            yield from (
                [] if read.subject.args else [read.giving(name, "is the density of", Rel("=", node, read.density(x)))]
            )


def likelihood(parser: Parser, formula: Formula, node: Node) -> Iterator[StandardMeaning]:
    """That of a whole sample is the product over its entries, if the formula has such a product."""
    if not (isinstance(node, Term) and (found := densities.parts(parser.table, node)) and found[0].outcomes == 1):
        return
    name, ((letter, x), *conditions) = found[0].name, found[1]
    products = [each for each in walk(formula) if isinstance(each, Big) and each.op == "prod"]
    for product in [] if _is_an_entry(x) else products:
        each = densities.parts(parser.table, product.body)
        if each and each[0] == found[0] and each[1][1:] == conditions:
            yield needing(f"{{{letter}}}_i", "are independent under each condition", Rel("=", node, product))
            return
    read = _law_of(parser, formula, letter)
    named = {core(each) for each in symbol_names(*read.parameters)} if read else set()
    if read is None or (conditions and named.isdisjoint(variable.partition("^")[0] for variable, _ in conditions)):
        return  # Under other conditions it is a marginal.
    if _is_an_entry(read.subject) == _is_an_entry(x):
        yield read.giving(name, "is the density of", Rel("=", node, read.density(x)))
    elif products and len(read.subject.args) == 1 and _is_an_entry(read.subject):
        whole = replace(products[0], body=read.density(replace(read.subject, args=(products[0].index,))))
        yield read.giving(name, "is the density of independent draws from", Rel("=", node, whole))


def mean(parser: Parser, formula: Formula, node: Node) -> Iterator[StandardMeaning]:
    """The prover knows the means under a notion, so those are spelt out only beside an integral or a sum."""
    if not (isinstance(node, Expect) and isinstance(formula, Rel) and formula.op == "="):
        return
    drawn = [each for each in walk(node.body) if isinstance(each, Sym) and each.random]
    conditioned = any(isinstance(each, Expect) and each.given for each in walk(node))
    if len(drawn) != 1 or conditioned or linear.is_array(parser, drawn[0]):
        return
    read = _law_of(parser, formula, core(drawn[0].name))
    family = families.families().get(read.law.family) if read and read.subject is drawn[0] else None
    if not (read and family) or len(read.parameters) != len(family.parameters):
        return
    if family.is_a_notion and not any(isinstance(each, Big) for each in walk(formula)):
        return
    x = fresh(Sym("x", (), Sort.INTEGER if family.discrete else Sort.REAL), formula, node, *read.parameters)
    whole = Big("sum" if family.discrete else "integral", x, *family.support(read.parameters), read.density(x))
    match node.body:
        case If(Rel("<=", variable, level) as event) if node.body is indicator(event) and variable is read.subject:
            endless = NEG_INF in walk(formula) and not family.discrete
            value = replace(whole, lower=NEG_INF if endless else whole.lower, upper=level)
        case body:
            value = replace(whole, body=mul(_at(body, read.subject, x), family.at(x, read.parameters)))
    if not value.varies:
        yield read.giving(read.subject.name, f"has {family.words},", Rel("=", node, value))


def _at(term: Term, variable: Sym, value: Term) -> Term:
    """A mean inside the term does not vary, and so keeps its variable."""
    if term is variable or not term.varies:
        return value if term is variable else term
    return map_children(term, lambda child: _at(child, variable, value))
