"""Maxima and suprema over any set: of numbers, vectors, functions or policies.

A proof meets only finitely many members of the set, those that attain its maxima among them. So a maximum is read as
one over a finite list of unknown members. A supremum need not be attained, and `presumes_attainment` says when that
matters.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.formula.symbols.survey import CONVENTIONAL_INDICES
from proofcheck.reading.formula.symbols.table import Extreme, Shape, Table
from proofcheck.reading.formula.syntax.items import Item, Items, has, lone, sequences, spell, split_at
from proofcheck.reading.formula.syntax.reach import bound_letters
from proofcheck.terms import (
    ALL,
    ONE,
    TRUE,
    Add,
    Big,
    Call,
    Div,
    Expect,
    Formula,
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
    all_of,
    map_children,
    substitute,
    unfold,
    variables,
    walk,
)
from proofcheck.terms.traverse import N

WORDS = ("max", "min", "sup", "inf")
ATTAINED = Rel("=", Opaque(r"[\text{each supremum and infimum is attained}]"), ONE)

_MEMBERS, _SOME_MEMBERS = r"N_{\max}", r"N_{\sup}"
_PLACE = Sym("#place", (), Sort.INTEGER)


def letters_of(word: Item) -> list[Item]:
    """Those that the subscript of an extreme binds. None at all, if that is not plain."""
    head = split_at(word.sub or (), "colon", "mid")[0]
    pieces = split_at(head, "comma")
    apart = len(pieces) > 1 and has(pieces[-1], "relation") and sum(has(piece, "relation") for piece in pieces) > 1
    letters = []
    for piece in pieces if apart else [head]:
        sides = split_at(piece, "relation")
        named = sides[0][0].inside if lone(sides[0], "group") else sides[0]
        chained = len(sides) == 3 and lone(sides[1], "letter")
        if not chained and (len(sides) > 2 or not all(item.kind in ("letter", "comma") for item in named)):
            return []
        letters += bound_letters(piece if chained else named)
    return [] if word.sup is not None or has(word.sub or (), "error") or any(each.sup for each in letters) else letters


def is_over_numbers(parser: Parser, word: Item, body: Items) -> bool:
    """Whether the letters under it can be indices. Not so one that is applied, has entries, or stands in a norm."""
    names = {letter.text for letter in letters_of(word) if letter.sub is None}
    for items in sequences(body):
        for item, after in zip(items, [*items[1:], None], strict=False):
            applied = after is not None and after.is_group("(") and parser.survey.calls.is_called(item)
            if item.text in names and (applied or item.sub is not None or spell(item.sup or ()) == r"\top"):
                return False
            if item.is_group(r"\|", r"\langle") and not names.isdisjoint(inner.text for inner in item.inside):
                return False
    arrays = (Shape(name) for name in names if core(name) not in CONVENTIONAL_INDICES)
    return not any(parser.table.has(shape, trait) for shape in arrays for trait in ("vector", "matrix"))


def over_a_set(parser: Parser, word: Item, body: Term) -> Term | None:
    """The body was read with the letters under the operator left free."""
    table, letters = parser.table, letters_of(word)
    attained = word.text in ("max", "min")
    if table.draft or not letters or linear.is_array(parser, body) or not (attained or table.document):
        return None
    own = [parser.term([letter], word) for letter in letters]
    points = [point for point in own if isinstance(point, Sym) and set(point.args) <= {ALL}]
    if len(points) < len(own) or _may_bind_more(parser, word, letters, body):
        return None
    names = [table.shape_of(point).name for point in points]
    region = _region(parser, word, letters)
    moved = _moved(table, unfold(body), points, names)
    if not moved:
        return None
    count = Opaque(_MEMBERS if attained else _SOME_MEMBERS, (), Sort.INTEGER)
    table.has_suprema |= not attained
    table.least_sizes[count] = Rel(">=", count, ONE)
    (index,) = linear.fresh_indices(parser, 1, body, region)

    def at_a_member(node: N) -> N:
        return substitute(
            _renamed(unfold(node), {*moved, *(point.name for point in points)}, names, region), {_PLACE: index}
        )

    extreme = Big("max" if word.text in ("max", "sup") else "min", index, ONE, count, at_a_member(body))
    if (condition := _condition(parser, word)) and moved <= {point.name for point in points}:
        table.extremes[extreme] = Extreme(tuple(points), condition, body, at_a_member(condition))
    shown = opaque.uninterpreted(parser, [word])
    return Notation(
        "written", (Opaque(f"{shown.template} #{len(shown.args) + 1}", (*shown.args, _as_a_factor(body))),), extreme
    )


def _as_a_factor(body: Term) -> Term:
    return Opaque(r"\left( #1 \right)", (body,)) if isinstance(body, Add | Neg) else body


def _may_bind_more(parser: Parser, word: Item, letters: Sequence[Item], body: Term) -> bool:
    """The j of `\\max_{i < j}` may be bound as well."""
    sides = split_at(split_at(word.sub or (), "colon", "mid")[0], "relation")
    others = {item.text for side in sides[1:] for item in side if item.kind == "letter" and not item.scripted}
    others -= {*parser.bound, *(letter.text for letter in letters)}
    compared = any(item.kind == "relation" and item.text != "in" for item in word.sub or ())
    used = {parser.table.shape_of(node).name for node in walk(body) if isinstance(node, Sym)}
    return compared and any(name in used and not name.isupper() for name in others) and not lone(sides[0], "group")


def _region(parser: Parser, word: Item, letters: Sequence[Item]) -> Opaque:
    """The set, as a function of the other symbols in the subscript. That of `x \\in S` is the same for any letter."""
    subscript = word.sub or ()
    if len(letters) == 1 and [item.text for item in subscript[1:2]] == ["in"] and not has(subscript[2:], "relation"):
        return opaque.uninterpreted(parser, subscript[1:], Sort.REAL)
    region = opaque.uninterpreted(parser, subscript, Sort.REAL)
    names = {parser.survey.head(letter).name for letter in letters}
    others = [arg for arg in region.args if not (isinstance(arg, Sym) and parser.table.shape_of(arg).name in names)]
    return Opaque(spell(subscript), tuple(others))


def _condition(parser: Parser, word: Item) -> Formula | None:
    pieces = [piece for piece in split_at(word.sub or (), "colon", "mid") if has(piece, "relation", "text")]
    with suppress(Unreadable):
        return all_of(map(parser.formula, pieces)) if pieces else TRUE
    return None


def _moved(table: Table, body: Term, points: Sequence[Sym], names: Sequence[str]) -> set[str]:
    """The names of all that changes with the bound letters: their entries, values and what they label or define."""
    symbols = [node for node in walk(body) if isinstance(node, Sym) and (node.args or node in body.free)]
    present = {symbol.name for symbol in symbols}

    def is_array(shape: Shape) -> bool:
        return table.has(shape, "matrix") or shape in table.wholes.values()

    def moves(symbol: Sym, point: Sym, name: str) -> bool:
        shape = table.shape_of(symbol)
        letter = re.split(r"_|\^\{[(\[]|\(", shape.name)[0]
        if shape.name == name or letter == name:
            iterate = point.name in present and is_array(table.shape_of(point)) and is_array(shape)
            return symbol.name == point.name or not iterate or bool(shape.brackets)
        explicit = any(point.name == each.name for each in walk(*symbol.args) if isinstance(each, Sym))
        shapes = (shape, *(short for short, full in table.wholes.items() if full == shape))
        defined = not explicit and any(Shape(name) in table.depends.get(each, ()) for each in shapes)
        return defined or _letter(name).search(shape.name, len(letter) if letter != shape.name else 1) is not None

    pairs = list(zip(points, names, strict=True))
    return {symbol.name for symbol in symbols if any(moves(symbol, *pair) for pair in pairs)}


def _letter(name: str) -> re.Pattern[str]:
    """Where it stands in a label, and is not a part of a command or of another letter such as `\\pi'`."""
    return re.compile(rf"(?<![a-zA-Z\\]){re.escape(name)}(?![a-zA-Z']|\^\*)")


def _renamed(node: N, moved: set[str], names: Sequence[str], region: Opaque) -> N:
    """With a family of its own for each symbol that moves, whose first slots say which member it belongs to."""

    def of_the_member(symbol: Sym) -> Sym:
        role = symbol.name
        for place, name in enumerate(names):
            role = _letter(name).sub(rf"\\mathrm{{member{place or ''}}}", role)
        own, label = (*region.args, _PLACE), region.template.replace("#", "")
        random = symbol.random and symbol.name not in names
        moved = replace(symbol, name=f"{{{role}}}^{{{label}}}", args=own + symbol.args, random=random)
        if symbol.hidden or "#" in role:
            return replace(moved, hidden=symbol.hidden + len(own))
        return replace(moved, subscripts=symbol.subscripts + len(own))

    def families(inner: N) -> N:
        inner = map_children(inner, families)
        return of_the_member(inner) if isinstance(inner, Sym) and inner.args and inner.name in moved else inner  # type: ignore[return-value]

    return substitute(
        families(node), {letter: of_the_member(letter) for letter in variables(node) if letter.name in moved}
    )


def presumes_attainment(goal: Formula, used: Iterable[Formula]) -> bool:
    """A weak inequality that holds for every finite list of members holds for the whole set, in the limit."""

    def has_one(node: Node) -> bool:
        return any(isinstance(part, Opaque) and part.template == _SOME_MEMBERS for part in walk(node))

    def is_continuous(node: Node) -> bool:
        match node:
            case _ if not has_one(node):
                return True
            case Big("sum" | "max" | "min", body=inner) | Expect(inner) | Div(inner, _) | Pow(inner, _):
                others = (child for child in node.children if child is not inner and not isinstance(child, Opaque))
                falling = isinstance(node, Pow) and isinstance(node.exponent, Neg)
                return is_continuous(inner) and not falling and not any(map(has_one, others))
            case Rel("=" | "<=" | ">=") | Add() | Neg() | Mul() | Call("abs" | "max" | "min" | "sqrt" | "exp"):
                return all(map(is_continuous, node.children))
        return False

    return any(map(has_one, used)) or not is_continuous(unfold(goal))
