"""The formulas of named densities. Conventions differ on what the parameters are, so each need says which is taken."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from proofcheck.library.language import Scope
from proofcheck.library.rows import notion
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard.meanings import StandardMeaning, needing, runs_over_all_values
from proofcheck.reading.formula.symbols.laws import family_of
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    PI,
    ZERO,
    Big,
    Call,
    Div,
    Formula,
    If,
    Mul,
    Node,
    Opaque,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    all_of,
    symbol_names,
    variables,
    walk,
    within,
)
from proofcheck.terms.vectors import has_matrix_value


class Family(NamedTuple):
    words: str
    parameters: Sequence[str]
    density: str
    """At `x`, in the library's language."""
    least: str | None = None
    greatest: str | None = None
    discrete: bool = False
    is_a_notion: bool = False

    def _term(self, text: str, x: Term, parameters: Sequence[Term]) -> Term:
        return Scope({}, {**dict(zip(self.parameters, parameters, strict=True)), "x": x, "pi": PI}).term(text)

    def at(self, x: Term, parameters: Sequence[Term]) -> Term:
        """The formula, which is the density only on the support."""
        return self._term(self.density, x, parameters)

    def support(self, parameters: Sequence[Term]) -> tuple[Term, Term]:
        least = self._term(self.least, ZERO, parameters) if self.least else NEG_INF
        return least, self._term(self.greatest, ZERO, parameters) if self.greatest else INF


_OF_NOTIONS = {
    "normal": "the normal density with that mean and variance",
    "exponential": "the exponential density with that rate",
    "uniform": "the uniform density on that interval",
    "binomial": "the binomial mass function",
    "poisson": "the Poisson mass function",
}
_OTHERS = {
    ("Gam", "Gamma"): Family(
        "the gamma density with that shape and rate", "ab", "b**a / gamma(a) * x**(a - 1) * exp(-b*x)", "0"
    ),
    ("Bet", "Beta"): Family(
        "the beta density", "ab", "gamma(a + b) / (gamma(a) * gamma(b)) * x**(a - 1) * (1 - x)**(b - 1)", "0", "1"
    ),
    (r"\chi^2",): Family("the chi-squared density", "k", "x**(k/2 - 1) * exp(-x/2) / (2**(k/2) * gamma(k/2))", "0"),
    ("Ber", "Bern", "Bernoulli"): Family("the Bernoulli mass function", "p", "p**x * (1 - p)**(1 - x)", "0", "1", True),
}
_OF_ARRAYS = {
    "N": Family(
        "the normal density in {} dimensions",
        "mSn",
        "exp(-trace(transpose(x - m) @ inverse(S) @ (x - m)) / 2) / sqrt((2*pi)**n * det(S))",
    ),
    "MN": Family(
        "the normal density of a {} by {} matrix",
        "MUVnp",
        "exp(-trace(inverse(V) @ transpose(x - M) @ inverse(U) @ (x - M)) / 2)"
        " / sqrt((2*pi)**(n*p) * det(V)**n * det(U)**p)",
    ),
}
"""The last parameters are the sizes, which the notation does not show."""
_WRITTEN = re.compile(r"(\\math(?:rm|cal|sf)\{\w+\}|\\chi\^\{2\})\(#1(?:, #\d)+\)")
_ORDER = r"\dim(#1)"
"""The template by which the normal form writes the number of rows of a matrix."""


@cache
def families() -> dict[str, Family]:
    """By each name that is written for them."""
    found = {name: family for names, family in _OTHERS.items() for name in names}
    for key, words in _OF_NOTIONS.items():
        row = notion(key)
        weight = row.density or row.mass or ""
        family = Family(words, list(row.of)[1:], weight, row.least, row.greatest, bool(row.mass), is_a_notion=True)
        found |= dict.fromkeys(row.symbols, family)
    return found


def written(name: str, x: Term, parameters: Sequence[Term]) -> Opaque:
    """As `N(x; m, v)` is read."""
    return Opaque(f"{name}({', '.join(f'#{place + 1}' for place in range(len(parameters) + 1))})", (x, *parameters))


def _name(node: Node) -> str | None:
    return found[1] if isinstance(node, Opaque) and (found := _WRITTEN.fullmatch(node.template)) else None


def of_numbers(parser: Parser, formula: Formula, node: Node) -> Iterator[StandardMeaning]:
    body = node.body if isinstance(node, Big) else node
    if not (isinstance(body, Opaque) and (name := _name(body)) and (family := families().get(family_of(name)))):
        return
    x, *parameters = body.args
    if len(parameters) != len(family.parameters) or any(linear.is_array(parser, each) for each in body.args):
        return
    value, support = family.at(x, parameters), family.support(parameters)
    if not isinstance(node, Big):
        # A letter that the formula neither binds nor splits into cases is meant to lie in the support.
        inside = within(x, *support)
        meant = x.free <= formula.free and not any(isinstance(each, If) for each in walk(formula))
        words = f"is {family.words}" + ", at a point of its support" * bool(inside and meant)
        yield needing(name, words, Rel("=", body, If(all_of(inside), value, ZERO) if inside and not meant else value))
    elif (node.op == "sum") == family.discrete and x is node.index and x not in variables(*parameters):
        whole = (node.lower, node.upper) == support or runs_over_all_values(parser.table, node)
        totals = (node, replace(node, body=value)) if whole and node.op in ("sum", "integral") else ()
        yield from (needing(name, f"is {family.words}", Rel("=", total, ONE)) for total in totals)


def of_arrays(parser: Parser, formula: Formula, node: Node) -> Iterator[StandardMeaning]:
    if not (isinstance(node, Opaque) and (name := _name(node)) and (family := _OF_ARRAYS.get(family_of(name)))):
        return
    sizes = _sizes(formula, node.args[-1], len(family.parameters) - len(node.args) + 1)
    if sizes and all(map(has_matrix_value, node.args)):
        words = family.words.format(*(rf"}} {size.name} \text{{" for size in sizes))
        yield needing(name, f"is {words}", Rel("=", node, family.at(node.args[0], [*node.args[1:], *sizes])))


def order(_: Parser, formula: Formula, node: Node) -> Iterator[StandardMeaning]:
    """A number leaves a determinant to the power of the matrix's size."""
    if isinstance(node, Call) and node.function == "det" and any(isinstance(each, Mul | Div) for each in walk(node)):
        for size in _sizes(formula, node, 1):
            names = ", ".join(sorted(each.name for each in node.free if each.sort is Sort.MATRIX))
            fact = Rel("=", Opaque(_ORDER, node.args, Sort.INTEGER), size)
            yield needing(names, rf"has }} {size.name} \text{{ rows", fact)


def _sizes(formula: Formula, matrix: Term, count: int) -> list[Sym]:
    """The letters in a power of π, under the same root as the matrix or else in the whole formula."""
    roots = (node for node in walk(formula) if isinstance(node, Call) and node.function == "sqrt")
    for part in (*(root for root in roots if symbol_names(matrix) <= symbol_names(root)), formula):
        exponents = [node.exponent for node in walk(part) if isinstance(node, Pow) and PI in walk(node.base)]
        if len(sizes := variables(*exponents)) == count:
            return sizes
    return []
