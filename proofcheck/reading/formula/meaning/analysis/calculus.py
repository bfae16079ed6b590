"""Derivatives and integrals. They hold other symbols constant, so any that may not be makes them opaque."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.algebra.operators import limit
from proofcheck.reading.formula.meaning.analysis import nabla
from proofcheck.reading.formula.meaning.analysis.unfolding import unfolded
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.formula.symbols.table import ANYTHING, Range, Shape, letters_in
from proofcheck.reading.formula.syntax.items import OPERANDS, Cursor, Item, Items, lone, sequences, spell, split_at
from proofcheck.terms import (
    ALL,
    Big,
    Derivative,
    Expect,
    Notation,
    Opaque,
    Sort,
    Sym,
    Term,
    add,
    sub,
    substitute,
    unfold,
    walk,
)
from proofcheck.terms.vectors import put_vector

ALONG_AN_INTEGRAL = "{}{}"
"""The end of the name of the vector that an integral is taken in."""
MAX_ORDER = 4
"""Of a derivative that is written out as repeated derivatives. A higher one is read, but not interpreted."""


def _is_d(item: Item | None) -> bool:
    return item is not None and (item.kind == "differential" or item.text == "d") and item.sub is None


def derivative(parser: Parser, fraction: Item, cursor: Cursor) -> Term | None:
    """`\\frac{d}{dx} f` or `\\frac{d f}{dx}`; None for any other fraction."""
    above, below = fraction.parts
    marked = bool(above) and above[0].kind == "differential"
    if not (above and _is_d(above[0]) and len(below) > 1 and _is_d(below[0])):
        return None
    if not marked and (any(item.kind != "letter" for item in below) or "d" in parser.survey.subjects):
        return None
    return _differentiated(parser, above, below, cursor, cursor.place - 1, fraction)


def slashed_derivative(parser: Parser, first: Item, cursor: Cursor) -> Term | None:
    """`d/dx f` or `dy/dx`."""
    if not _is_d(first):
        return None
    start = cursor.place - 1
    for length in (1, 2):
        rest = cursor.items[start + length : start + length + 3]
        if len(rest) == 3 and rest[0].is_sign("/") and _is_d(rest[1]) and rest[2].kind == "letter":
            cursor.place = start + length + 3
            return _differentiated(parser, cursor.items[start : start + length], rest[1:], cursor, start, rest[0])
    return None


def _differentiated(parser: Parser, above: Items, below: Items, cursor: Cursor, start: int, at: Item) -> Term:
    if partial := nabla.partial(parser, above, below, cursor, at):
        return partial
    letters = _variables(parser, above[0], below)
    names = {name: parser.bound.get(name) or parser.table.bound(name, Sort.REAL) for name in letters or ()}
    points = {name: parser.bound.get(name) or parser.table.symbol(name) for name in names}
    if len(below) == 2:
        above = [*above[:1], *nabla.with_its_arguments(parser, above[1:], below[1])]
    with parser.binding(names):
        body = parser.term(above[1:], at) if above[1:] else nabla.operand(parser, cursor)
    table = parser.table
    if table.draft and body.free.isdisjoint(names.values()) and (not table.document or body in body.free):
        for letter in body.free:
            table.depends[table.shape_of(letter)].update(map(Shape, names))
    smooth = all(point.sort is Sort.REAL and not point.args for point in points.values())
    if (
        letters
        and smooth
        and not table.draft
        and len(names) == 1
        and (value := _of_a_name(parser, body, letters, names))
    ):
        return parser.scripted(value, at)
    if not letters or not (table.draft or (smooth and _is_explicit(parser, body, names, must_show=True))):
        matrix = linear.is_array(parser, body) or any(linear.is_array(parser, point) for point in points.values())
        return opaque.uninterpreted(parser, cursor.since(start), Sort.MATRIX if matrix else Sort.REAL)
    if len(letters) == 1 and (slope := nabla.along_a_line(parser, body, names[letters[0]])):
        return parser.scripted(substitute(slope, {names[letters[0]]: points[letters[0]]}), at)
    for number, name in enumerate(reversed(letters), 1):
        body = Derivative(names[name], names[name] if name in letters[: len(letters) - number] else points[name], body)
    return parser.scripted(body, at)


def primed(parser: Parser, body: Term) -> Term | None:
    """`(x^2 e^x)'`, where x is the only symbol and has no prime of its own."""
    symbols = [node for node in walk(body) if isinstance(node, Sym | Opaque)]
    variable = parser.table.bound("x", Sort.REAL)
    return Derivative(variable, variable, body) if symbols == [variable] and "x'" not in parser.survey.names else None


def _of_a_name(parser: Parser, body: Term, letters: list[str], names: dict[str, Sym]) -> Term | None:
    """A first derivative of something that shows its variable only once its definitions are put in."""
    variable = names[letters[0]]
    if (
        len(letters) > 1
        or variable is not parser.table.symbol(letters[0])
        or _is_explicit(parser, body, names, must_show=True)
    ):
        return None
    # Beside the variable itself, a letter that is set equal to something may be meant as held constant.
    held = variable in body.free and any(letter.name in parser.table.definitions for letter in body.free)
    value = None if held else unfolded(parser.table, body, letters[0])
    if value is None or linear.is_array(parser, value) or not _is_explicit(parser, value, names, must_show=True):
        return None
    return Notation("partial", (variable, body), Derivative(variable, variable, value))


def _variables(parser: Parser, top: Item, below: Items) -> list[str] | None:
    """The variable of each differentiation. `d\\sigma^2` under a first derivative is not plain."""
    if len(below) % 2 or not all(
        _is_d(d) and letter.kind == "letter" for d, letter in zip(below[::2], below[1::2], strict=True)
    ):
        return None
    names: list[str] = []
    for letter in below[1::2]:
        head = parser.survey.head(letter)
        order = _order(head.power)
        if head.indices or order is None:
            return None
        names += [head.name] * order
    return names if len(names) == _order(top.sup) else None


def _order(power: Items | None) -> int | None:
    if power is None:
        return 1
    return next((order for order in range(1, MAX_ORDER + 1) if spell(power) == str(order)), None)


def _is_explicit(parser: Parser, body: Term, variables: dict[str, Sym], *, must_show: bool) -> bool:
    """Whether the body shows all its dependence on the variables."""
    table = parser.table
    own = set(variables.values())
    symbols = [
        node for node in walk(body) if isinstance(node, Sym) and (node.args or node in body.free) and node not in own
    ]
    means = any(isinstance(node, Expect) for node in walk(body))
    if must_show and symbols and (table.document or means) and not own & body.free:
        return False
    hidden = {ANYTHING, *map(Shape, variables)}
    moved = set[Shape]().union(*(table.ingredients.get(letter, ()) for letter in hidden))
    if table.document and not must_show and len(moved) > 1:
        moved.clear()  # After a change of variable such as z = (x - m)/s, the integral in z holds m and s constant.
    if means and (hidden | moved) & (table.in_distributions | letters_in(" ".join(parser.survey.measures))):
        return False
    if table.document and not must_show:
        # What is written as a function of the variable of integration shows how it depends on it.
        symbols = [symbol for symbol in symbols if own.isdisjoint(add(*symbol.args[symbol.subscripts :]).free)]
    shapes = {table.shape_of(symbol) for symbol in symbols}
    if table.document and not must_show and all(table.has(Shape(name), "integer") for name in variables):
        # What changes with the count t of a document's iterations does not change with the t of an integral.
        return not any(hidden & (table.ingredients.get(shape, set()) | letters_in(shape.name)) for shape in shapes)
    return not shapes & moved and not any((hidden | moved) & table.depends.get(shape, set()) for shape in shapes)


def integral(parser: Parser, word: Item, cursor: Cursor) -> Term:
    start = cursor.place - 1
    if spelt := _with_the_differential_last(cursor.items[start : start + 2]):
        cursor.take()
        return parser.term(spelt, word)
    end = _differential(cursor)
    if end is None:
        parser.signed(cursor, parser.product)
        return opaque.uninterpreted(parser, cursor.since(start))
    integrand, letter = cursor.items[start + 1 : end], cursor.items[end + 1]
    cursor.place = end + 2
    head = parser.survey.head(letter)
    measure = (
        cursor.take_group("(")
        if (after := cursor.peek()) and len(after.parts) == 1 and lone(after.inside, "letter")
        else None
    )
    if word.text != "int" or not integrand:
        while _is_d(cursor.peek()) and cursor.peek(1) is not None:
            cursor.place += 2
        if not integrand and cursor.at(*OPERANDS, "word"):
            parser.product(cursor)
            return opaque.uninterpreted(parser, cursor.since(start))
    if word.text != "int" or measure or head.indices or head.power:
        return opaque.uninterpreted(parser, cursor.since(start))
    variable = parser.table.bound(head.name, Sort.REAL)
    while integrand and integrand[-1].is_sign(r"\cdot", "*"):
        integrand = integrand[:-1]
    with parser.binding({head.name: variable}):
        body = parser.term(integrand or [Item("number", "1", word.start, word.end)], word)
    outer = parser.bound.get(head.name) or (None if word.sup is not None else parser.table.symbol(head.name))
    many = any(parser.table.has(Shape(head.name), trait) for trait in ("vector", "matrix"))
    if (
        many
        and not parser.table.draft
        and word.sup is None
        and (value := _over_vectors(parser, word, integrand, letter))
    ):
        return Notation("written", (opaque.uninterpreted(parser, cursor.since(start), Sort.REAL),), value)
    if not parser.table.draft and (many or not _is_explicit(parser, body, {head.name: variable}, must_show=False)):
        return opaque.uninterpreted(
            parser, cursor.since(start), Sort.MATRIX if linear.is_array(parser, body) else Sort.REAL
        )
    if word.sub is not None and word.sup is not None:
        return Big("integral", variable, limit(parser, word.sub, word), limit(parser, word.sup, word), body)
    # The limits are not known. Without a region it may be an antiderivative, and so depend on its own variable.
    region = opaque.uninterpreted(parser, word.sub or [letter])
    args = (*region.args, *filter(None, [outer if word.sub is None else None]))
    return Big("integral", variable, *_ends(region.template, args), body)


def _over_vectors(parser: Parser, word: Item, integrand: Items, letter: Item) -> Term | None:
    """As a measure space, a region of vectors is an interval. So the vector is an unknown function of one number."""
    table, point, body = parser.table, parser.term([letter], word), parser.term(integrand or [letter], word)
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
    if len(above) < 2 or not _is_d(above[-2]) or above[-1].kind != "letter" or any(map(_is_d, (*above[:-2], *below))):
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
    """`[F(x)]_a^b` is F(b) - F(a), where x is named in a limit or is the only letter in F that the text integrates."""
    if scripts.sub is None or scripts.sup is None:
        return None
    ends = [split_at(script, "relation") for script in (scripts.sub, scripts.sup)]
    letters = {item.text for sequence in sequences(body) for item in sequence if item.kind == "letter"}
    names = {spell(end[0]) for end in ends if len(end) > 1} or letters & parser.survey.integrated
    if len(names) != 1 or not names <= letters or any(len(end) > 2 or not end[-1] for end in ends):
        return None
    (name,) = names
    variable = parser.table.bound(name, Sort.REAL)
    with parser.binding({name: variable}):
        term = parser.term(body, scripts)
    lower, upper = (parser.term(end[-1], scripts) for end in ends)
    if variable not in term.free or any(isinstance(node, Opaque) for node in walk(term, lower, upper)):
        return None
    if not parser.table.draft and not _is_explicit(parser, term, {name: variable}, must_show=True):
        return None
    return sub(substitute(term, {variable: upper}), substitute(term, {variable: lower}))


def _differential(cursor: Cursor) -> int | None:
    """The place of the `dx` that ends this integral, past those of the integrals inside it."""
    inner = 0
    items = cursor.items
    for place in range(cursor.place, len(items) - 1):
        if items[place].kind == "word" and items[place].text == "int":
            inner += 1
        elif _is_d(items[place]) and items[place + 1].kind == "letter" and items[place].sup is None:
            if inner == 0:
                return place
            inner -= 1
    return None
