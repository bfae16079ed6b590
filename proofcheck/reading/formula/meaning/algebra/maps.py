"""Functions and operators on a space of points: their signatures, their values, iterates and gradients.

Each has an unwritten point. A draft adds it to every argument, so that all of them are found to be of one kind.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal

from proofcheck.library.language import Scope
from proofcheck.library.rows import notion
from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import introduced, linear
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.calls import mapped
from proofcheck.reading.formula.symbols.names import core, is_capital
from proofcheck.reading.formula.symbols.prefixes import is_operand
from proofcheck.reading.formula.symbols.survey import Survey
from proofcheck.reading.formula.symbols.table import Shape, Table
from proofcheck.reading.formula.syntax.items import Cursor, Item, Items, has, lone, sequences, spell, split_at, split_on
from proofcheck.terms import (
    ALL,
    INF,
    ONE,
    TRUE,
    ZERO,
    Add,
    Formula,
    Mul,
    Neg,
    Node,
    Num,
    Opaque,
    Rel,
    Size,
    Sort,
    Sym,
    Term,
    all_of,
    conjuncts,
    variables,
    walk,
)
from proofcheck.terms.vectors import Space, has_matrix_value

Kind = Literal["function", "operator"]

_USUAL_OPERATORS = ("T", "B", r"\mathcal{T}", r"\mathcal{B}")
_VALUES = tuple("uvVqQ")
MAX_NESTED = 4
"""A power of an operator up to this is written out as repeated application."""


def _point_shape(name: str) -> Shape:
    return Shape(rf"\bullet{name.encode().hex()}")


def point(parser: Parser, name: str) -> Sym:
    return parser.table.symbol(_point_shape(name).name)


def declare_map(table: Table, name: str, kind: Kind) -> None:
    if not table.draft or table.maps.setdefault(name, kind) != kind:
        return
    shape = _point_shape(name)
    table.mark(shape, "constant")
    table.mentions.append(Rel("!=", table.symbol(shape.name), ZERO))
    if kind == "operator":
        table.mark(shape, "vector")


def space(parser: Parser, vector: Term) -> Space:
    if linear.is_vector(parser, vector):
        return Space(tuple(linear.axes(parser, vector)))
    return Space(columns=has_matrix_value(vector))


def whole(parser: Parser, letter: Item, at: Term = ALL) -> Sym:
    """The map that the letter names, at a point or as a whole."""
    head = parser.survey.head(letter)
    indices = tuple(parser.term(index, letter) for index in head.indices)
    if parser.table.draft:
        parser.table.mark(Shape(head.name, len(indices), 1), "scalar")
        at = Add((ZERO if at is ALL else at, point(parser, head.name)))
    return opaque.symbol(parser, head.name, indices, (at,))


def find_operators(table: Table, survey: Survey, formulas: Iterable[Items]) -> None:
    """The T of `(TV)(s) = ...`, or of `T v = r + P v`, if it never stands alone."""
    formulas = list(formulas)
    for letter in _bellman_operators(formulas) if table.document else ():
        table.bellman_operators.add(survey.head(letter).name)
        declare_map(table, survey.head(letter).name, "operator")
    for items in formulas:
        for letter in _applied_in_a_sup_norm(items):
            if survey.prefixes.only_leads(letter) and not survey.head(letter).power:
                declare_map(table, survey.head(letter).name, "operator")
        if _defines_an_image(items) and table.document and survey.prefixes.only_leads(items[0]):
            declare_map(table, survey.head(items[0]).name, "operator")
        if len(items) > 3 and items[0].is_group("(") and items[1].is_group("(") and items[2].kind == "relation":
            first, *rest = items[0].inside or items
            named = first.kind == "letter" and (is_capital(first.text) or first.text.startswith(r"\mathcal"))
            if named and lone(rest, "letter") and survey.prefixes.only_leads(first) and not survey.head(first).power:
                declare_map(table, survey.head(first).name, "operator")


def _bellman_operators(formulas: Sequence[Items]) -> list[Item]:
    """Each T that stands before a value function, in a text that labels some such T with a policy."""
    pairs = (pair for formula in formulas for items in sequences(formula) for pair in pairwise(items))
    found = [
        letter
        for letter, value in pairs
        if core(letter.text) in ("T", r"\mathcal{T}") and value.kind == "letter" and core(value.text) in _VALUES
    ]
    scripts = (item for letter in found for item in (*(letter.sub or ()), *(letter.sup or ())))
    return found if any(core(item.text) == r"\pi" for item in scripts) else []


def _applied_in_a_sup_norm(items: Items) -> Iterator[Item]:
    """The T of `\\|T(u) - T(v)\\|_\\infty`, where another norm of the formula holds u itself."""
    norms = [item.inside for item in items if item.is_group(r"\|") and spell(item.sub or ()) == r"\infty"]
    bare = {spell([item]) for inside in norms for item in inside if item.kind == "letter"}
    for letter, group in (pair for inside in norms for pair in pairwise(inside)):
        if letter.text in _USUAL_OPERATORS and group.is_group("(") and spell(group.inside) in bare:
            yield letter


def _defines_an_image(items: Items) -> bool:
    if len(items) < 5 or items[0].kind != "letter" or items[2].text not in ("=", ":="):
        return False
    point = items[1].inside if items[1].is_group("(") else items[1:2]
    later = pairwise(items[3:])
    multiplied = any(is_capital(matrix.text) and spell([vector]) == spell(point) for matrix, vector in later)
    return core(items[0].text) in ("T", r"\mathcal{T}") and bool(lone(point, "letter")) and multiplied


def signature(parser: Parser, left: Items, sign: Item, right: Items) -> Formula | None:
    """`f : \\mathbb{R}^d \\to \\mathbb{R}`. None unless it maps a whole space to the numbers or to itself."""
    table, names = parser.table, mapped([*left, sign])
    letters = [letter for piece in split_at(names, "comma") if (letter := lone(piece, "letter"))]
    if not letters or len(letters) != len(split_at(names, "comma")):
        return None
    domain, heads = left[len(names) + 1 :], [parser.survey.head(letter).name for letter in letters]
    reals = lone(domain, "letter") if spell(domain).startswith(r"\mathbb{R}") else None
    if reals is None or reals.sub is not None or has((reals.sup or ())[:1], "sign", "relation"):
        table.partial_maps.update(heads)
        factors = split_on(domain, r"\times")
        spaces = all(table.is_a_space(spell(factor)) for factor in factors)
        if spaces and (interval := lone(right, "group")) and interval.is_group("[") and interval.closer == "]":
            return _bounded(parser, heads, len(factors), interval)
        return (
            TRUE if spaces and spell(right) == r"\mathbb{R}" and _is_declared(parser, [*left, sign, *right]) else None
        )
    if spell(right) not in (r"\mathbb{R}", spell(domain)):
        table.partial_maps.update(heads)
        return None
    if not _is_declared(parser, [*left, sign, *right]):
        return None
    if reals.sup is None:
        for name in heads if table.draft else ():
            table.mark(_point_shape(name), "scalar")
        return TRUE
    kind: Kind = "function" if spell(right) == r"\mathbb{R}" else "operator"
    size = lone(reals.sup, "number") or lone(reals.sup, "letter")
    counted = size is not None and not (size.text.startswith(r"\mathcal") or size.text in "SAX")
    facts = []
    for letter, name in zip(letters, heads, strict=True):
        declare_map(table, name, kind)
        if table.maps.get(name) != kind:
            return None
        if counted:
            facts.append(introduced.sized(parser, point(parser, name), [parser.term(reals.sup, reals)]))
        elif table.draft:
            table.mark(_point_shape(name), "vector")
        subject = whole(parser, letter)
        if table.draft:
            table.mentions.append(subject)
        else:
            facts.append(Scope({}, {}, space(parser, point(parser, name))).said(notion(kind), [subject]))
            facts += [on_the_whole_space(subject.name)] if name in table.partial_maps else []
    return all_of(dict.fromkeys(part for fact in facts for part in conjuncts(fact)))


def on_the_whole_space(name: str) -> Formula:
    """What is needed of a function that the text somewhere defines on a smaller set. A signature can state it."""
    return Rel("=", Opaque(rf"[\text{{what is said of }} {name} \text{{ holds on the whole space}}]"), ONE)


def _bounded(parser: Parser, names: Sequence[str], slots: int, interval: Item) -> Formula | None:
    """`r : S \\times A \\to [0, 1]` bounds every entry of r."""
    table, ends = parser.table, split_at(interval.inside, "comma")
    if table.draft or interval.scripted or len(ends) != 2 or has(interval.inside, "infinity", "dots"):
        return None
    lower, upper = (parser.term(end, interval) for end in ends)
    facts = []
    for name in names:
        family = table.symbol(name, (), (ALL,) * slots) if Shape(name, 0, slots) in table.seen else None
        axes = tuple(filter(None, table.domain(family))) if family else ()
        if family is None or len(axes) != slots or not all(isinstance(end, Size) for _, end in axes):
            return None
        facts += [Space(axes).throughout(partial(Rel, "<="), *pair) for pair in ((lower, family), (family, upper))]
    return all_of(facts)


def _is_declared(parser: Parser, items: Items) -> bool:
    """A signature is declared and never derived, so a claim of one holds only if a given says the same."""
    if parser.table.draft and parser.declaring:
        parser.table.signatures.add(spell(items))
    return parser.table.draft or spell(items) in parser.table.signatures


def is_operator(parser: Parser, letter: Item) -> bool:
    """`T^\\pi` and `\\hat T` are operators if T is one."""
    table = parser.table
    if letter.kind != "letter" or not table.maps or letter.text in parser.bound:
        return False
    name = parser.survey.head(letter).name
    alike = any(kind == "operator" and core(other) == core(name) for other, kind in table.maps.items())
    if alike and parser.survey.prefixes.only_leads(letter):
        declare_map(table, name, "operator")
    return table.maps.get(name) == "operator"


def read(parser: Parser, item: Item, cursor: Cursor) -> Term | None:
    """A value of a function or an operator that starts at this item, if one does."""
    if not parser.table.maps:
        return None
    after = cursor.peek()
    if item.is_group("(", "[") and len(item.inside) > 1 and is_operator(parser, item.inside[0]):
        slots = _slots(parser, item, cursor)
        if slots is None:
            return None
        vector = parser.term(item.inside, item)
        return parser.raised(_entry(parser, item.inside[0], vector, slots, item.sub is not None), cursor.last.sup, item)
    if after is None or item.kind != "letter":
        return None
    if is_operator(parser, item) and is_operand(after):
        return _image(parser, item, cursor)
    head = parser.survey.head(item)
    plain = after.is_group("(") and not has(after.inside, "comma", "semicolon", "mid", "relation", "foreign", "text")
    if (
        parser.table.maps.get(head.name) == "function"
        and plain
        and head.power is None
        and head.name not in parser.bound
    ):
        return parser.scripted(whole(parser, item, parser.term(cursor.take().inside, after)), after)
    return None


def _slots(parser: Parser, last: Item, cursor: Cursor) -> tuple[Term, ...] | None:
    """The `s, a` of `(TQ)(s, a)`, or the i of `(Tv)_i`."""
    if last.kind == "group" and last.sub is not None:
        return (parser.term(last.sub, last),) if len(last.sub) == 1 else None
    group = cursor.peek()
    if group is None or not group.is_group("(") or group.spaced or (last.sup is not None and last.kind == "group"):
        return None
    if not all(lone(piece, "letter") or lone(piece, "number") for piece in split_at(group.inside, "comma")):
        return None
    return parser.arguments(cursor.take())


def _entry(parser: Parser, operator: Item, vector: Term, slots: tuple[Term, ...], lowered: bool = False) -> Term:
    if not parser.table.draft:
        if linear.is_vector(parser, vector):
            return linear.entry(vector, slots)
        return Opaque(f"(#1)({', '.join(f'#{place + 2}' for place in range(len(slots)))})", (vector, *slots))
    name = _point_shape(parser.survey.head(operator).name).name
    parser.table.mentions.append(Rel("!=", vector, ZERO))
    found = parser.table.symbol(name, slots, ()) if lowered else parser.table.symbol(name, (), slots)
    parser.table.mark(parser.table.shape_of(found), "constant")
    return found


def _image(parser: Parser, letter: Item, cursor: Cursor) -> Term:
    """`T v`, `T(v)`, `T^k v`, and `TV(s)`, which is an entry of `TV`."""
    start, first = cursor.place - 1, cursor.take()
    following = cursor.peek()
    if first.kind == "letter" and parser.table.draft:
        parser.table.operands.add(parser.survey.head(first).name)
    bracketed = first.is_group("(", "[")
    if bracketed:
        operand = parser.term(first.inside, first)
    elif (
        first.kind == "letter"
        and following
        and following.is_group("(")
        and parser.survey.head(first).name not in parser.table.maps
    ):
        operand = parser.term([first], first)
    else:
        cursor.place -= 1
        operand = parser.factor(cursor)
    vector = _applied(parser, letter, operand) or opaque.uninterpreted(parser, cursor.since(start), Sort.MATRIX)
    if (bracketed or first is cursor.last) and (slots := _slots(parser, first, cursor)) is not None:
        lowered = first.kind == "group" and first.sub is not None
        return parser.raised(_entry(parser, letter, vector, slots, lowered), cursor.last.sup, letter)
    return parser.scripted(vector, first) if bracketed else vector


def _applied(parser: Parser, letter: Item, operand: Term) -> Term | None:
    head = parser.survey.head(letter)
    if head.power is not None and has(head.power[:1], "sign", "foreign"):
        return None
    count = ONE if head.power is None else parser.term(head.power, letter)
    if parser.table.draft:
        for symbol in variables(count):
            if parser.survey.is_index(symbol.name):
                parser.table.counts(Shape(symbol.name))
        return Add((operand, point(parser, head.name), whole(parser, letter, operand)))
    points = space(parser, point(parser, head.name))
    if not _fits(parser, operand, points):
        return None
    operator = whole(parser, letter)
    if isinstance(count, Num) and count.value in range(1, MAX_NESTED + 1):
        for _ in range(int(count.value)):
            operand = _with_domain(parser, points.image(operator, operand), operator, points)
        return operand
    if not all(isinstance(node, Add | Neg | Mul) or _is_whole(node) for node in walk(count)):
        return None
    return _with_domain(parser, points.iterate(operator, count, operand), operator, points, (ZERO, INF))


def _is_whole(node: Node) -> bool:
    return node.value.denominator == 1 if isinstance(node, Num) else isinstance(node, Sym) and node.sort is Sort.INTEGER


def _fits(parser: Parser, vector: Term, points: Space) -> bool:
    own = space(parser, vector)
    return (vector is ZERO and not points.columns) or (len(own.axes), own.columns) == (len(points.axes), points.columns)


def _with_domain(parser: Parser, value: Sym, function: Sym, points: Space, *first: tuple[Term, Term]) -> Sym:
    table = parser.table
    shape = table.shapes.setdefault(value.name, Shape(value.name, value.subscripts, 1))
    table.domains[shape] = (*first, *table.domain(function)[:-1], *points.axes, None)
    return value


def gradient(parser: Parser, letter: Item, group: Item) -> Term | None:
    """`\\nabla f(x)`, for a function of one point."""
    table, head = parser.table, parser.survey.head(letter)
    if head.power or has(group.inside, "comma", "semicolon", "mid", "relation", "foreign", "text"):
        return None
    declare_map(table, head.name, "function")
    if table.maps.get(head.name) != "function":
        return None
    at = parser.term(group.inside, group)
    if table.draft:
        if not table.has(shape := _point_shape(head.name), "scalar"):
            table.mark(shape, "vector")
        return Add((point(parser, head.name), whole(parser, letter, at)))
    points, function = space(parser, point(parser, head.name)), whole(parser, letter)
    if not _fits(parser, at, points):
        return None
    value = points.gradient(function, at)
    return _with_domain(parser, value, function, points) if isinstance(value, Sym) else value
