"""Derivatives. They hold other symbols constant, so any that may not be makes them opaque."""

from __future__ import annotations

import re

from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.analysis import nabla
from proofcheck.reading.formula.meaning.analysis.unfolding import unfolded
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.table import ANYTHING, Shape, letters_in
from proofcheck.reading.formula.syntax.items import Cursor, Item, Items, spell
from proofcheck.terms import (
    Derivative,
    Expect,
    Notation,
    Opaque,
    Sort,
    Sym,
    Term,
    add,
    fresh,
    substitute,
    walk,
)

_HAT = re.compile(r"\\hat\{([^{}]*)\}")
MAX_ORDER = 4
"""Of a derivative that is written out as repeated derivatives. A higher one is read, but not interpreted."""


def is_d(item: Item | None) -> bool:
    return item is not None and (item.kind == "differential" or item.text == "d") and item.sub is None


def derivative(parser: Parser, fraction: Item, cursor: Cursor) -> Term | None:
    """`\\frac{d}{dx} f` or `\\frac{d f}{dx}`; None for any other fraction."""
    above, below = fraction.parts
    marked = bool(above) and above[0].kind == "differential"
    if not (above and is_d(above[0]) and len(below) > 1 and is_d(below[0])):
        return None
    if not marked and (any(item.kind != "letter" for item in below) or "d" in parser.survey.subjects):
        return None
    return _differentiated(parser, above, below, cursor, cursor.place - 1, fraction)


def slashed_derivative(parser: Parser, first: Item, cursor: Cursor) -> Term | None:
    """`d/dx f` or `dy/dx`."""
    if not is_d(first):
        return None
    start = cursor.place - 1
    for length in (1, 2):
        rest = cursor.items[start + length : start + length + 3]
        if len(rest) == 3 and rest[0].is_sign("/") and is_d(rest[1]) and rest[2].kind == "letter":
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
        and not _is_at_an_estimate(body, names[letters[0]])
        and (value := _of_a_name(parser, body, letters, names))
    ):
        return parser.scripted(value, at)
    if not letters or not (table.draft or (smooth and is_explicit(parser, body, names, must_show=True))):
        matrix = linear.is_array(parser, body) or any(linear.is_array(parser, point) for point in points.values())
        written = opaque.uninterpreted(parser, cursor.since(start), Sort.MATRIX if matrix else Sort.REAL)
        if letters and smooth and len(names) == 1 and table.document and not (matrix or table.draft or at.scripted):
            return _partial(parser, written, body, names[letters[0]], len(letters))
        return written
    if len(letters) == 1 and (slope := nabla.along_a_line(parser, body, names[letters[0]])):
        return parser.scripted(substitute(slope, {names[letters[0]]: points[letters[0]]}), at)
    for number, name in enumerate(reversed(letters), 1):
        body = Derivative(names[name], names[name] if name in letters[: len(letters) - number] else points[name], body)
    return parser.scripted(body, at)


def _is_at_an_estimate(body: Term, variable: Sym) -> bool:
    names = (arg.name for arg in body.children if isinstance(body, Sym) and isinstance(arg, Sym))
    return any(name != variable.name == _HAT.sub(r"\1", name) for name in names)


def _partial(parser: Parser, written: Opaque, body: Term, variable: Sym, order: int) -> Term:
    """`df(x, y)/dx` is likely the derivative in that argument. `df(\\hat{x})/dx` surely is, at the estimate."""
    letters = [arg for arg in body.children if isinstance(arg, Sym) and not arg.args] if isinstance(body, Sym) else []
    own = [arg for arg in letters if _HAT.sub(r"\1", arg.name) == _HAT.sub(r"\1", variable.name)]
    if len(own) != 1 or own[0].sort is not Sort.REAL or body.varies:
        return written
    if sum(not arg.free.isdisjoint((variable, own[0])) for arg in body.children) > 1:
        return written
    x = fresh(variable, body) if own[0] is not variable else variable
    point = own[0] if r"\hat" in own[0].name else variable
    value = substitute(body, {own[0]: x})
    for left in reversed(range(order)):
        value = Derivative(x, x if left else point, value)
    if own[0] is not variable:
        return Notation("written", (written,), value)
    parser.table.likely[written] = variable.name, "alone varies in its derivative", value
    return written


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
        or is_explicit(parser, body, names, must_show=True)
    ):
        return None
    # Beside the variable itself, a letter that is set equal to something may be meant as held constant.
    held = variable in body.free and any(letter.name in parser.table.definitions for letter in body.free)
    value = None if held else unfolded(parser.table, body, letters[0])
    if value is None or linear.is_array(parser, value) or not is_explicit(parser, value, names, must_show=True):
        return None
    return Notation("partial", (variable, body), Derivative(variable, variable, value))


def _variables(parser: Parser, top: Item, below: Items) -> list[str] | None:
    """The variable of each differentiation. `d\\sigma^2` under a first derivative is not plain."""
    if len(below) % 2 or not all(
        is_d(d) and letter.kind == "letter" for d, letter in zip(below[::2], below[1::2], strict=True)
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


def is_explicit(parser: Parser, body: Term, variables: dict[str, Sym], *, must_show: bool) -> bool:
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
