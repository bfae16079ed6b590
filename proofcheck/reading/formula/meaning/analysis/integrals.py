"""Integrals. They hold other symbols constant, so any that may not be makes them opaque."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.algebra.operators import INFINITY, limit
from proofcheck.reading.formula.meaning.analysis.calculus import is_d, is_explicit
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.formula.symbols.table import ANYTHING, Range, Shape, Table, letters_in
from proofcheck.reading.formula.syntax.items import (
    OPERANDS,
    Cursor,
    Item,
    Items,
    lone,
    sequences,
    spell,
    split_at,
    unscripted_letters,
)
from proofcheck.terms import (
    ALL,
    INF,
    NEG_INF,
    Add,
    Big,
    Call,
    Div,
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
    add,
    mul,
    sub,
    substitute,
    unfold,
    walk,
)
from proofcheck.terms.derivatives import differentiate
from proofcheck.terms.functions import REAL_FUNCTIONS
from proofcheck.terms.latex import to_latex
from proofcheck.terms.vectors import put_vector

ALONG_AN_INTEGRAL = "{}{}"
"""The end of the name of the vector that an integral is taken in."""


def integral(parser: Parser, word: Item, cursor: Cursor) -> Term:
    start = cursor.place - 1
    if spelt := _with_the_differential_last(cursor.items[start : start + 2]):
        cursor.take()
        return parser.term(spelt, word)
    end = _differential(cursor, "letter") or (_differential(cursor, "group") if word.sup and word.sub else None)
    if end is None:
        parser.signed(cursor, parser.product)
        return opaque.uninterpreted(parser, cursor.since(start))
    integrand, integrator = cursor.items[start + 1 : end], cursor.items[end + 1]
    cursor.place = end + 2
    after = cursor.peek()
    measure = cursor.take_group("(") if after and len(after.parts) == 1 and lone(after.inside, "letter") else None
    if word.text != "int" or not integrand:
        while is_d(cursor.peek()) and cursor.peek(1) is not None:
            cursor.place += 2
        if not integrand and cursor.at(*OPERANDS, "word"):
            parser.product(cursor)
            return opaque.uninterpreted(parser, cursor.since(start))
    name = _variable(parser, integrator)
    if word.text != "int" or measure or name is None:
        return opaque.uninterpreted(parser, cursor.since(start))
    while integrand and integrand[-1].is_sign(r"\cdot", "*"):
        integrand = integrand[:-1]
    integrand = integrand or [Item("number", "1", word.start, word.end)]
    variable = parser.table.bound(name, Sort.REAL)
    with parser.binding({name: variable}):
        body = parser.term(integrand, word)
        inner = parser.term([integrator], word) if integrator.kind == "group" else variable
    sort = Sort.MATRIX if linear.is_array(parser, body) else Sort.REAL
    written = opaque.uninterpreted(parser, cursor.since(start), sort)
    table = parser.table
    if not table.draft and any(table.has(Shape(name), trait) for trait in ("vector", "matrix")):
        value = _over_vectors(parser, word, integrand, integrator) if word.sup is None else None
        return Notation("written", (written,), value) if value else written
    if any(_may_jump(node) for node in walk(inner) if variable in node.free):
        return written
    # With `d g(x)` it is a Stieltjes integral, whose limits are values of x. Some mean values of g by them.
    scaled = body if inner is variable else mul(body, differentiate(inner, variable))
    positive: list[Term] = []
    value = Big("integral", variable, *_limits(parser, word, name, positive), scaled)
    if not (table.draft or is_explicit(parser, add(body, inner), {name: variable}, must_show=False)):
        if table.document and not positive and not _may_follow(table, add(body, inner), variable):
            table.likely[written] = name, "alone varies in its integral", value
        return written
    if positive:
        table.likely[written] = to_latex(mul(*dict.fromkeys(positive))), "has positive factors", value
        return written
    return value if inner is variable else Notation("written", (written,), value)


def _may_follow(table: Table, body: Term, variable: Sym) -> bool:
    """Whether another symbol is defined or is labelled with the variable, and not only tied to it by a substitution."""
    equations = (root for root in table.hypotheses if isinstance(root, Rel) and root.op == "=")
    defined = {root.lhs.name for root in equations if isinstance(root.lhs, Sym)}
    others = {table.shape_of(node).name for node in walk(body) if isinstance(node, Sym) and node is not variable}
    own = Shape(table.shape_of(variable).name)
    return any(name in defined or own in letters_in(name) for name in others)


def _variable(parser: Parser, integrator: Item) -> str | None:
    """The x of `dx`. That of `d(a x + b)` is the one letter in it that follows a d elsewhere."""
    if integrator.kind == "group":
        letters = parser.survey.integrated.intersection(unscripted_letters(integrator.inside))
        return letters.pop() if len(letters) == 1 and not integrator.scripted else None
    head = parser.survey.head(integrator)
    return None if head.indices or head.power else head.name


def _limits(parser: Parser, word: Item, name: str, positive: list[Term]) -> Range:
    if word.sub is not None and word.sup is not None:
        lower, upper = (_limit(limit(parser, script, word), positive) for script in (word.sub, word.sup))
        return lower, upper
    if word.sup is None and spell(word.sub or ()) == r"\mathbb{R}":
        return NEG_INF, INF
    # The limits are not known. Without a region it may be an antiderivative, and so depend on its own variable.
    region = opaque.uninterpreted(parser, word.sub or [Item("letter", name, word.start, word.end)])
    outer = () if word.sub or word.sup else (parser.bound.get(name) or parser.table.symbol(name),)
    return _ends(region.template, (*region.args, *outer))


def _may_jump(node: Node) -> bool:
    if isinstance(node, Call):
        return node.function not in REAL_FUNCTIONS or REAL_FUNCTIONS[node.function].piecewise
    return bool(node.children) and not isinstance(node, Add | Neg | Mul | Div | Pow)


def _limit(term: Term, positive: list[Term]) -> Term:
    """A change of variable leaves limits such as `(-\\infty - m)/s`, which is infinite if some terms are `positive`."""
    endless = [child for child in term.children if isinstance(child, Term) and INFINITY in walk(child)]
    if len(endless) != 1 or not isinstance(term, Add | Neg | Mul | Div) or term.children.count(endless[0]) > 1:
        return INF if term is INFINITY else term
    inner = _limit(endless[0], positive)
    if inner not in (INF, NEG_INF) or (isinstance(term, Div) and endless[0] is term.denominator):
        return term
    if isinstance(term, Mul | Div):
        positive += [each for each in term.children if isinstance(each, Term) and each not in endless]
    return inner if not isinstance(term, Neg) else NEG_INF if inner is INF else INF


def _over_vectors(parser: Parser, word: Item, integrand: Items, letter: Item) -> Term | None:
    """As a measure space, a region of vectors is an interval. So the vector is an unknown function of one number."""
    table, point, body = parser.table, parser.term([letter], word), parser.term(integrand, word)
    if not isinstance(point, Sym) or not set(point.args) <= {ALL} or linear.is_array(parser, body) or point.random:
        return None
    name = table.shape_of(point).name
    others = {node.name for node in walk(body) if isinstance(node, Sym)} - {point.name}
    if any(core(other) == core(name) for other in others):
        return None  # It may be an entry of the vector.
    variable = table.bound(name, Sort.REAL)
    moving = replace(point, name=point.name + ALONG_AN_INTEGRAL, args=(variable, *point.args), hidden=1)
    body = put_vector(unfold(body), point, moving)
    held = {table.shape_of(node) for node in walk(body) if isinstance(node, Sym) and variable not in node.free}
    held |= {short for short, full in table.wholes.items() if full in held}
    own = {ANYTHING, Shape(name), table.shape_of(point)}
    own |= set[Shape]().union(*(table.ingredients.get(shape, ()) for shape in own))
    if held & own or any(own & table.depends.get(shape, set()) for shape in held):
        return None
    region = opaque.uninterpreted(parser, word.sub) if word.sub else Opaque(name)
    return Big("integral", variable, *_ends(region.template, region.args), body)


def _ends(region: str, args: tuple[Term, ...]) -> Range:
    return Opaque(rf"\inf {region}", args), Opaque(rf"\sup {region}", args)


def _with_the_differential_last(items: Items) -> Items | None:
    """`\\int \\frac{dx}{x}` as `\\int \\frac{1}{x} dx`."""
    if len(items) != 2 or items[1].kind != "frac" or items[1].scripted:
        return None
    word, fraction = items
    above, below = fraction.parts
    if len(above) < 2 or not is_d(above[-2]) or above[-1].kind != "letter" or any(map(is_d, (*above[:-2], *below))):
        return None
    rest = above[:-2] or [Item("number", "1", fraction.start, fraction.end)]
    return [word, replace(fraction, parts=(rest, below)), *above[-2:]]


def before_a_bar(parser: Parser, items: Items) -> Term | None:
    """`F(x) |_a^b`. After a sum it is not clear how far back the bar reaches."""
    *body, bar = items
    if bar.kind != "foreign" or not body or any(item.is_sign("+", "-") for item in body[1:]):
        return None
    return between_limits(parser, body, bar)


def between_limits(parser: Parser, body: Items, scripts: Item) -> Term | None:
    """`[F(x)]_a^b` is F(b) - F(a), where x is named in a limit or is the only letter in F that the text integrates.

    Failing that, it is the x or the t of a formula whose lower limit is a number.
    """
    if scripts.sub is None or scripts.sup is None:
        return None
    ends = [split_at(script, "relation") for script in (scripts.sub, scripts.sup)]
    letters = {item.text for sequence in sequences(body) for item in sequence if item.kind == "letter"}
    names = {spell(end[0]) for end in ends if len(end) > 1} or letters & parser.survey.integrated
    if not names and body and (len(body) > 1 or body[0].sup) and lone(scripts.sub, "number"):
        names = letters & {"x", "t"}
    if len(names) != 1 or not names <= letters or any(len(end) > 2 or not end[-1] for end in ends):
        return None
    (name,) = names
    variable = parser.table.bound(name, Sort.REAL)
    with parser.binding({name: variable}):
        term = parser.term(body, scripts)
    lower, upper = (parser.term(end[-1], scripts) for end in ends)
    if variable not in term.free or any(isinstance(node, Opaque) for node in walk(term, lower, upper)):
        return None
    if not parser.table.draft and not is_explicit(parser, term, {name: variable}, must_show=True):
        return None
    return sub(substitute(term, {variable: upper}), substitute(term, {variable: lower}))


def _differential(cursor: Cursor, kind: str) -> int | None:
    """The place of the `dx` that ends this integral, past those of the integrals inside it."""
    inner = 0
    items = cursor.items
    for place in range(cursor.place, len(items) - 1):
        if items[place].kind == "word" and items[place].text == "int":
            inner += 1
        elif is_d(items[place]) and items[place + 1].kind == kind and items[place].sup is None:
            if inner == 0:
                return place
            inner -= 1
    return None
