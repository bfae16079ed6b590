"""`C = \\{x : ...\\}`, from which each member of C meets the conditions."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.assertions import membership
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.quantifiers.closure import free_indices, is_a_point
from proofcheck.reading.formula.symbols.names import FUNCTION_LETTERS, core, is_capital
from proofcheck.reading.formula.symbols.table import Shape
from proofcheck.reading.formula.syntax.items import (
    Item,
    Items,
    has,
    lone,
    sequences,
    spell,
    split,
    split_at,
    unscripted_letters,
)
from proofcheck.terms import Formula, Implies, Opaque, Rel, Sort, Sym, all_of, symbol_names, walk


def note_members(parser: Parser, name: Items, sign: Item, right: Items, equation: Formula) -> None:
    """Record what the equation says of each member, for where it is supposed."""
    group, table = lone(right, "group"), parser.table
    if not (group and group.is_group(r"\{") and name[0].kind == "letter") or group.scripted:
        return
    head, *rest = split_at(group.inside, "colon", "mid")
    if len(rest) != 1 or not head or head[0].kind != "letter" or head[0].scripted:
        return
    letter, pieces = head[0], split(rest[0], lambda item: item.kind == "comma" or item.text.strip() == "and")
    if (head[1:] and head[1].text != "in") or not all(_restricts(letter, piece) for piece in pieces):
        return
    declaring = parser.declaring
    if table.draft and table.document and head[2:] and head[2].text == r"\mathbb{R}" and head[2].sup:
        parser.declaring = True
        _declare_members(parser, letter, name, head[2:])
    parser.declaring = False
    with suppress(Unreadable):
        conditions = [parser.formula(piece) for piece in pieces]
        if table.draft:
            table.mentions += conditions
        elif isinstance(point := parser.term([letter], sign), Sym) and point.name not in symbol_names(
            equation.children[0]
        ):
            member = parser.formula([letter, replace(sign, text="in"), *name])
            conditions += [parser.formula(head)] if head[1:] else []
            stated = list(_about_the_point_alone(parser, point, conditions))
            if stated and isinstance(member, Rel) and isinstance(member.lhs, Opaque):
                table.members[equation] = point, Implies(member, all_of(stated))
    parser.declaring = declaring


def _declare_members(parser: Parser, letter: Item, name: Items, space: Items) -> None:
    """What the text picks from the set lies in the same space as its bound letter."""
    with suppress(Unreadable):
        named = opaque.uninterpreted(parser, name)
        picked = [symbol for symbol, among in parser.table.choices if among is named]
        for term in (parser.term([letter], letter), *picked):
            membership.member(parser, term, space)


def _restricts(letter: Item, piece: Items) -> bool:
    """Not so `y = Ax`, `m + 1 = 2k` or `x \\ge 0` in a set of y or m, where "for some" goes unsaid."""
    items = [item for sequence in sequences(piece) for item in sequence]
    sides = split_at(piece, "relation")
    others = set(unscripted_letters(piece)) - {letter.text}
    solved = any(item.text == "=" for item in piece) and (
        any(spell(side) == letter.text for side in sides) or not all(map(_is_a_coefficient, others))
    )
    plain = len(sides) > 1 and all(sides) and not has(items, "text", "joiner", "predicate", "dots", "error", "foreign")
    return plain and not solved and any(item.text == letter.text for item in items)


def _is_a_coefficient(name: str) -> bool:
    return is_capital(name) or core(name) in (*"abcr", *FUNCTION_LETTERS)


def _about_the_point_alone(parser: Parser, point: Sym, conditions: list[Formula]) -> Iterator[Formula]:
    """Those in which nothing else may change with the point, and no index may stand for "some"."""
    table, own = parser.table, parser.table.shape_of(point)
    if point.random or not (is_a_point(point) or (not point.args and point.sort is not Sort.MATRIX)):
        return
    for condition in conditions:
        symbols = [node for node in walk(condition) if isinstance(node, Sym) and node.name != point.name]
        shapes = [table.shape_of(symbol) for symbol in symbols if point not in walk(symbol)]
        moving = any(
            Shape(own.name) in table.depends.get(Shape(each.name), ())
            or own.name in each.name.partition("_")[2]
            or each.name == own.name
            for each in shapes
        )
        if not (moving or condition.varies or set(free_indices(table, condition)) - {point}):
            yield condition
