"""Notation that is read but not interpreted."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.survey import Survey
from proofcheck.reading.formula.symbols.table import Shape
from proofcheck.reading.formula.syntax.items import Item, Items, sequences, spell, unexpected
from proofcheck.terms import ALL, ONE, Formula, Opaque, Rel, Sort, Sym, Term


def mentioned(survey: Survey, items: Items) -> Iterator[tuple[Item, Shape]]:
    """Every symbol in the items, with the letter that starts it. Labels are no symbols."""
    for place, item in enumerate(items):
        nested = [*item.parts, item.sub, item.sup]
        if item.kind == "letter":
            head = survey.head(item)
            after = items[place + 1] if place + 1 < len(items) else None
            called = after is not None and after.is_group("(") and survey.calls.role(item, after).endswith("call")
            count = 1 + sum(inner.kind in ("comma", "semicolon") for inner in after.inside) if after and called else 0
            yield item, Shape(head.name, len(head.indices), count)
            nested = [*head.indices, head.power]
        for sequence in nested:
            yield from mentioned(survey, sequence or ())


def uninterpreted(parser: Parser, items: Items, sort: Sort | None = None, *, extra: tuple[Term, ...] = ()) -> Opaque:
    """An unknown function of every symbol in the items.

    Only indices become placeholders. Other names stay in the template, since notation such as `p(x)` and `p(y)` may
    mean different functions, and are passed as further arguments, so that it is known what the term depends on.
    Unless its `sort` is known, a term that holds a vector or a matrix may be one itself.
    """
    for sequence in sequences(items):
        for item in sequence:
            if item.kind == "error":
                raise unexpected(item)
    indices: dict[Term, None] = {}
    others: dict[Term, None] = {}
    placeholders: dict[Item, str] = {}
    table, holds_array = parser.table, False
    for item, shape in mentioned(parser.survey, items):
        symbol = whole(parser, shape)
        holds_array |= not table.draft and (table.has(shape, "matrix") or table.has(shape, "vector"))
        bound = parser.bound.get(shape.name) is symbol and symbol.sort is Sort.INTEGER
        if not symbol.args and item.sub is None and (bound or parser.survey.is_index(shape.name)):
            indices[symbol] = None
            placeholders[item] = f"{{#{list(indices).index(symbol) + 1}}}"
        else:
            others[symbol] = None
    template = spell(items, placeholders.get)
    if len(items) > 1 and any(item.kind == "foreign" or item.is_sign("+", "-") for item in items):
        template = f"({template})"
    if sort is None:
        sort = Sort.MATRIX if holds_array else Sort.REAL
    return Opaque(template, (*indices, *others, *extra), sort)


def applied(function: Opaque, values: tuple[Term, ...], *unwritten: Term) -> Opaque:
    """An unknown function at arguments that are read as terms, so that equal arguments give equal values."""
    slots = ", ".join(f"#{len(function.args) + place + 1}" for place in range(len(values)))
    return Opaque(f"{function.template}({slots})", (*function.args, *values, *unwritten))


def whole(parser: Parser, shape: Shape) -> Sym:
    """The symbol of this shape, with every written slot left open."""
    if shape == Shape(shape.name) and shape.name in parser.bound:
        return parser.bound[shape.name]
    return symbol(parser, shape.name, (ALL,) * shape.subscripts, (ALL,) * shape.brackets)


def symbol(parser: Parser, name: str, subscripts: tuple[Term, ...] = (), brackets: tuple[Term, ...] = ()) -> Sym:
    """A symbol with the arguments that a context says the text omits, unless the text writes them out."""
    table = parser.table
    omitted = table.hidden.get(name, ())
    hidden: tuple[Term, ...] = tuple(parser.bound.get(letter) or table.symbol(letter) for letter in omitted)
    written = table.hidden_from.get(name)
    if written and len(subscripts) + len(brackets) == written.subscripts + written.brackets + len(omitted):
        extra = len(subscripts) - written.subscripts
        hidden = subscripts[:extra] + brackets[written.brackets :]
        subscripts, brackets = subscripts[extra:], brackets[: written.brackets]
    return table.symbol(name, subscripts, brackets, hidden)


def statement(parser: Parser, items: Items) -> Formula:
    """A statement that is not interpreted: its truth value, unknown, is 1."""
    term = uninterpreted(parser, [Item("group", "[", items[0].start, items[-1].end, parts=(items,))], Sort.REAL)
    return Rel("=", term, ONE)
