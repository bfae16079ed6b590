"""Symbols that are labelled with a random variable or with a sample, as `\\sigma_X`, `M_X(t)` and `\\bar{x}` are."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeAlias

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.analysis.probability import covariance_matrix
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard.meanings import (
    StandardMeaning,
    needing,
    runs_over_all_values,
)
from proofcheck.reading.formula.symbols.table import Shape
from proofcheck.reading.formula.syntax.grouping import parse
from proofcheck.terms import (
    INF,
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Column,
    Derivative,
    Div,
    Expect,
    Formula,
    If,
    Measure,
    Mul,
    Neg,
    Node,
    Notation,
    Opaque,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    call,
    covariance,
    fresh,
    map_children,
    mul,
    num,
    probability,
    square,
    sub,
    substitute,
    variance,
    walk,
)
from proofcheck.terms.vectors import has_matrix_value

Statistic: TypeAlias = tuple[str, Callable[..., Term]]


def _deviation(x: Term) -> Term:
    return call("sqrt", variance(x))


def _correlation(x: Term, y: Term) -> Term:
    return Div(covariance(x, y), mul(_deviation(x), _deviation(y)))


def _skewness(x: Term) -> Term:
    return Expect(Pow(Div(sub(x, Expect(x)), _deviation(x)), num(3)))


_OF_VARIABLES: dict[tuple[str, int, int], Statistic] = {
    (r"\mu", 1, 0): ("is a mean", Expect),
    (r"\sigma", 1, 0): ("is a standard deviation", _deviation),
    (r"\mathrm{sd}", 1, 0): ("is a standard deviation", _deviation),
    (r"\mathrm{SD}", 1, 0): ("is a standard deviation", _deviation),
    (r"\mathrm{std}", 1, 0): ("is a standard deviation", _deviation),
    (r"\mathrm{Skew}", 1, 0): ("is a skewness", _skewness),
    (r"\sigma", 2, 0): ("is a covariance", covariance),
    (r"\rho", 2, 0): ("is a correlation", _correlation),
    ("F", 1, 1): ("is a distribution function", lambda x, at: probability(Rel("<=", x, at))),
    ("M", 1, 1): ("is a moment-generating function", lambda x, t: Expect(call("exp", mul(t, x)))),
}
"""By the letter, the number of random variables that it is labelled with or applied to, and of further arguments."""

_LABELLED = re.compile(r"(\\[a-z]+|[A-Za-z])_(?:\{(.+)\}|(.))")
_NAMED = re.compile(r"(\\mathrm\{\w+\})\(#1\)")
_MEDIAN = re.compile(r"\\mathrm\{med(ian)?\}(\(#1\))?")
_BARRED = re.compile(r"\\bar\{([A-Za-z])\}")


def of_a_variable(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    if isinstance(node, Opaque) and (named := _NAMED.fullmatch(node.template)):
        name, letter, variables, others = named[1], named[1], node.args, tuple[Term, ...]()
    elif isinstance(node, Sym) and not node.hidden:
        name = parser.table.shape_of(node).name
        letter, variables, others = _labels(parser, node) or (name, node.args, ())
    else:
        return
    statistic = _OF_VARIABLES.get((letter, len(variables), len(others)))
    if statistic is None or not all(each.varies for each in variables) or any(each.varies for each in others):
        return
    if not node.random and not any(linear.is_array(parser, each) for each in (node, *variables, *others)):
        yield needing(name, statistic[0], Rel("=", node, statistic[1](*variables, *others)))


def _labels(parser: Parser, symbol: Sym) -> tuple[str, tuple[Term, ...], tuple[Term, ...]] | None:
    """The letter, the terms in its subscript, and its arguments."""
    found = _LABELLED.fullmatch(parser.table.shape_of(symbol).name)
    if found is None or (label := found[2] or found[3]).count("#") != symbol.subscripts or symbol.subscripts > 1:
        return None
    pieces = label.split(" ") if re.fullmatch("[A-Za-z] [A-Za-z]", label) else label.split(",")
    index = parser.table.bound("i", Sort.INTEGER)
    with suppress(Unreadable), parser.binding({"i": index}):
        terms = (parser.term(items, items[0]) for piece in pieces if (items := parse(piece.replace("#", "i"))))
        places = dict.fromkeys([index] * symbol.subscripts, symbol.args[0] if symbol.args else ONE)
        return found[1], tuple(substitute(term, places) for term in terms), symbol.args[symbol.subscripts :]
    return None


def moment(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    """The derivatives of a moment-generating function at 0."""
    order, function = 0, node
    while isinstance(function, Derivative):
        order, function = order + 1, function.body
    found = _labels(parser, function) if isinstance(function, Sym) and order else None
    if not (found and isinstance(node, Derivative) and isinstance(function, Sym) and node.at is ZERO):
        return
    inner = (each for each in walk(node.body) if isinstance(each, Derivative))
    plain = found[2] == (node.index,) and all(each.index is each.at is node.index for each in inner)
    if plain and found[0] == "M" and len(found[1]) == 1 and found[1][0].varies:
        fact = Rel("=", node, Expect(Pow(found[1][0], num(order))))
        yield needing(parser.table.shape_of(function).name, "is a moment-generating function, finite near 0", fact)


def at_the_median(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    match node:
        case Sym(args=(Opaque(name, (variable,)) | Sym(name, (variable,)),)) if _MEDIAN.fullmatch(name):
            if (found := _labels(parser, node)) and found[:2] == ("F", (variable,)):
                words = "is a median, and its distribution function is continuous"
                yield needing(r"\mathrm{median}", words, Rel("=", node, Div(ONE, num(2))))


def centre(_: Parser, node: Node) -> Iterator[StandardMeaning]:
    """The μ of `E[(X - μ)^2]`."""
    match node:
        case Expect(Pow(Add((Sym(args=(), random=True) as variable, Neg(Sym(r"\mu", (), random=False) as mean)))), ()):
            yield needing(mean.name, rf"is the mean of }} {variable.name} \text{{", Rel("=", mean, Expect(variable)))


def joint_density(parser: Parser, formula: Formula, node: Node) -> Iterator[StandardMeaning]:
    """`f_{X,Y}(x, y)` integrates to the densities beside it, or is their product."""
    function = node.body if isinstance(node, Big) else node
    found = _labels(parser, function) if isinstance(function, Sym) and not function.subscripts else None
    if not (found and isinstance(function, Sym) and found[0] in ("f", "p") and len(found[1]) == len(found[2]) == 2):
        return
    singles = (each for each in walk(formula) if isinstance(each, Sym))
    beside = {own[1:]: each for each in singles if (own := labelled_density(parser, each))}
    first, second = map(beside.get, zip(found[1], found[2], strict=True))
    name = parser.table.shape_of(function).name
    if not isinstance(node, Big):
        if first and second:
            yield needing(name, "is the density of independent variables", Rel("=", function, mul(first, second)))
    elif node.op == "integral" and (marginal := {found[2][1]: first, found[2][0]: second}.get(node.index)):
        whole = node.upper is INF or runs_over_all_values(parser.table, node)
        if whole and node.index not in marginal.free:
            words = "is a joint density, and the integral covers its support"
            yield needing(name, words, Rel("=", node, marginal))


def over_its_variable(_: Parser, node: Node) -> Iterator[StandardMeaning]:
    """`E_X[g(X)]`, where nothing else is random."""
    match node:
        case Expect(body, (Measure("_{X}" | "_{Y}" | "_{Z}" as label, (variable,)),)):
            if {each for each in walk(body) if isinstance(each, Sym | Opaque) and each.random} == {variable}:
                yield needing(rf"\mathbb{{E}}{label}", "is the mean over that variable", Rel("=", node, Expect(body)))


def of_a_vector(_: Parser, node: Node) -> Iterator[StandardMeaning]:
    """Others mean by the variance of a vector the trace of this matrix."""
    match node:
        case Opaque(r"\operatorname{Var}(#1)", (vector,)) if has_matrix_value(vector) and vector.varies:
            fact = Rel("=", node, covariance_matrix(vector, vector))
            yield needing(r"\operatorname{Var}", "of a vector is its covariance matrix", fact)


def of_a_sample(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    """The mean, variance and covariance of lists that the text always sums from 1 to the same size."""
    if not isinstance(node, Sym) or node.args or node.sort is not Sort.REAL:
        return
    name = parser.table.shape_of(node).name
    barred, spread = _BARRED.fullmatch(name), re.fullmatch(r"s_(?:([a-z])|\{([a-z]) ([a-z])\})", name)
    letters = [letter for found in (barred, spread) if found for letter in found.groups() if letter]
    spans = {parser.table.spans.get((Shape(letter, 1), 0)) for letter in letters}
    if len(spans) != 1 or (span := spans.pop()) is None or span[0] is not ONE:
        return
    index, size = parser.table.bound("i", Sort.INTEGER), span[1]
    entries = [parser.table.symbol(letter, (index,)) for letter in letters]
    means = [parser.table.symbol(rf"\bar{{{letter}}}") for letter in letters]
    if any(linear.is_array(parser, each) or each.random != node.random for each in (*entries, *means)):
        return
    for entry, mean in zip(entries, means, strict=True):
        yield needing(mean.name, "is a sample mean", Rel("=", mean, Div(Big("sum", index, *span, entry), size)))
    if spread:
        first, last = sub(entries[0], means[0]), sub(entries[-1], means[-1])
        value = Div(Big("sum", index, *span, mul(first, last)), sub(size, ONE))
        if len(letters) == 1:
            yield needing(f"{name}^2", "is an unbiased sample variance", Rel("=", square(node), value))
        else:
            yield needing(name, "is an unbiased sample covariance", Rel("=", node, value))


def sample_correlation(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    table = parser.table
    if isinstance(node, Sym) and (found := re.fullmatch(r"r_\{([a-z]) ([a-z])\}", table.shape_of(node).name)):
        joint, *spreads = (table.symbol(name) for name in ("s" + found[0][1:], f"s_{found[1]}", f"s_{found[2]}"))
        if not node.args and all(table.shape_of(each) in table.seen for each in (joint, *spreads)):
            yield needing(found[0], "is a sample correlation", Rel("=", node, Div(joint, mul(*spreads))))


def of_a_group(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    """The mean of the y_{ij} over j, which the text always sums from 1 to n_i."""
    table = parser.table
    if not (isinstance(node, Sym) and node.subscripts == len(node.args) == 1):
        return
    barred = _BARRED.fullmatch(name := table.shape_of(node).name)
    if barred and {Shape(barred[1], 2), Shape("n", 1)}.issubset(table.seen):
        index = fresh(table.bound("j", Sort.INTEGER), node)
        entry, size = table.symbol(barred[1], (*node.args, index)), table.symbol("n", node.args)
        if size.sort is Sort.INTEGER and entry.random == node.random and not linear.is_array(parser, entry):
            fact = Rel("=", node, Div(Big("sum", index, ONE, size, entry), size))
            yield needing(name, "is the mean of its group", fact)


def weighted_mean(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    """A sum or an integral against the masses or the density of X, over all its values, is an expectation."""
    if not (isinstance(node, Big) and (runs_over_all_values(parser.table, node) or _runs_over_classes(node))):
        return
    factors = list(_factors(node.body))
    for weight in factors:
        if found := _weight(parser, weight):
            subject, words, variable, value = found
            body = _at(mul(*(each for each in factors if each is not weight)), node.index, variable)
            plain = factors.count(weight) == 1 and not node.varies and _at(value, node.index, variable) is variable
            if plain and node.index not in body.free and not linear.is_array(parser, variable):
                yield needing(subject, words, Rel("=", node, Expect(body)))


def _runs_over_classes(operator: Big) -> bool:
    """By custom a label takes the values from 1 to K."""
    return (
        operator.op == "sum"
        and operator.lower is ONE
        and isinstance(operator.upper, Sym)
        and operator.upper.name == "K"
    )


def _factors(term: Term) -> Iterator[Term]:
    yield from (each for factor in term.factors for each in _factors(factor)) if isinstance(term, Mul) else [term]


def _weight(parser: Parser, factor: Term) -> tuple[str, str, Term, Term] | None:
    """What is needed of it, the variable whose distribution it gives, and the value at which it is taken."""
    match factor:
        case Notation("probability", (Rel("=", Sym(name, ()) as variable, value),)) if variable.random:
            return name, "is discrete, and the sum runs over its values", variable, value
        case Sym() if (found := labelled_density(parser, factor)) and found[1].varies:
            return found[0], "is the density of its variable", *found[1:]
    return None


def labelled_density(parser: Parser, symbol: Sym) -> tuple[str, Term, Term] | None:
    """The name, the variable and the argument of `f_X(x)`."""
    found = _labels(parser, symbol) if len(symbol.args) == 1 and not symbol.subscripts else None
    if found is None or found[0] not in ("f", "p") or len(found[1]) != 1:
        return None
    return parser.table.shape_of(symbol).name, found[1][0], symbol.args[0]


def _at(term: Term, index: Sym, variable: Term) -> Term:
    """The variable in the place of the operator's value, which is the index itself or a member of a set."""
    member = isinstance(term, Opaque) and term.args == (index,) and term.template.endswith("[#1]")
    if member or term is index:
        return variable
    match term:
        case _ if index not in term.free:
            return term
        case Div(Expect(Mul((body, If(event))), ()), Notation("probability", (Rel("=", drawn, value) as same,))):
            if event is same and drawn is variable is _at(value, index, variable):
                return Expect(_at(body, index, variable), (variable,))
    # Under another mean the value is held fixed, so the variable cannot take its place.
    if isinstance(term, Expect) or (isinstance(term, Notation) and isinstance(term.meaning, Expect)):
        return term
    return map_children(term, lambda child: _at(child, index, variable))


def by_entries(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    """The inner product of two columns whose letters also stand with an index that is always summed from 1."""
    match node:
        case Call("trace", (Call("matmul", (Call("transpose", (Column(_, ()) as left,)), Column(_, ()) as right)),)):
            names = [parser.table.shape_of(each).name for each in (left, right)]
            spans = {parser.table.spans.get((Shape(name, 1), 0)) for name in names}
            index = parser.table.bound("i", Sort.INTEGER)
            if len(spans) == 1 and (span := spans.pop()) and span[0] is ONE:
                body = mul(*(parser.table.symbol(name, (index,)) for name in names))
                if not linear.is_array(parser, body) and body.varies == node.varies:
                    subject = ", ".join(f"{{{name}}}_i" for name in dict.fromkeys(names))
                    yield needing(
                        subject, "runs over its vector's entries", Rel("=", node, Big("sum", index, *span, body))
                    )
