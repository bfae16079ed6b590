"""Finite distributions: mass functions, policies and stochastic matrices, and means that are taken under them."""

from dataclasses import replace

from proofcheck.library import NotionRow
from proofcheck.library.language import Run, Scope
from proofcheck.reading.formula.meaning import linear
from proofcheck.reading.formula.meaning.parser import Parser, declare
from proofcheck.reading.formula.symbols.table import Range, Shape
from proofcheck.reading.formula.syntax.items import Item, Items, lone, split_on
from proofcheck.terms import (
    ALL,
    TRUE,
    ZERO,
    And,
    Forall,
    Formula,
    Rel,
    Size,
    Sym,
    all_of,
    conjuncts,
)
from proofcheck.terms.vectors import ShapeError

SORTS = ("rows", "masses", "conditional masses")

_LENGTHS = tuple("dmnKMN")
"""A sum up to any other letter may be a partial sum."""


def stated(parser: Parser, row: NotionRow, subject: Items, at: Item, *, positive: bool = False) -> Formula:
    table = parser.table
    if not subject or subject[0].kind != "letter":
        raise ShapeError("a distribution must be named by a letter")
    name = parser.survey.head(subject[0]).name
    if table.draft and "rows" in row.of.values():
        declare(parser, term := parser.term(subject, at), "matrix")
        table.stochastic = True
        table.mentions.append(Rel("!=", term, ZERO))
        return TRUE
    if table.draft:
        table.masses.add(name)
        table.mentions += [parser.term(subject, at)] if subject[1:] or parser.survey.head(subject[0]).indices else []
        return TRUE
    family, place = _family(parser, row, subject, name, at)
    indices = linear.fresh_indices(parser, len(family.args), family)
    opened = [slot for slot, arg in enumerate(family.args) if arg is ALL or slot == place]
    entry = replace(
        family, args=tuple(indices[slot] if slot in opened else arg for slot, arg in enumerate(family.args))
    )
    run = Run(indices[place], *_whole_range(parser, family, place))
    formula = Scope({}, {}, run=run).said(row, [entry])
    if positive:
        formula = And((*conjuncts(formula), Forall(run.index, run.lower, run.upper, Rel(">", entry, ZERO))))
    parts = conjuncts(formula)
    for slot in (slot for slot in opened if slot != place):
        limits = table.domain(family)[slot]
        if limits is None:
            raise ShapeError("it is conditioned on something that is no index")
        parts = [Forall(indices[slot], *limits, part) for part in parts]
    return all_of(parts)


def _family(parser: Parser, row: NotionRow, subject: Items, name: str, at: Item) -> tuple[Sym, int]:
    """An entry of the family, and the slot over which it sums to 1."""
    table = parser.table
    if "rows" in row.of.values():
        matrix = parser.term(subject, at)
        if not (isinstance(matrix, Sym) and linear.is_table(parser, matrix)):
            raise ShapeError("its entries are not known beside a transpose, an inverse or an identity matrix")
        return matrix, len(matrix.args) - 1
    written = parser.term(subject, at)
    if not (isinstance(written, Sym) and written.args):
        shapes = [
            shape
            for shape in table.seen
            if shape.name.startswith(rf"{name}(# \mid") or shape in (Shape(name, 1), Shape(name, 0, 1))
        ]
        if len(shapes) != 1:
            raise ShapeError("its entries are written in several ways, or not at all")
        written = table.symbol(shapes[0].name, (ALL,) * shapes[0].subscripts, (ALL,) * shapes[0].brackets)
    conditional = written.name.partition(r"(# \mid")
    if conditional[1]:
        return written, conditional[0].count("#")
    if "masses" not in row.of.values() or (len(written.args) > 1 and written.args.count(ALL) != 1):
        raise ShapeError("it is not clear over which index it sums to 1")
    return written, written.args.index(ALL) if ALL in written.args else 0


def _whole_range(parser: Parser, family: Sym, place: int) -> Range:
    table = parser.table
    limits = table.domain(family)[place]
    if limits is not None:
        end = limits[1]
        subset = isinstance(end, Size) and end.name in table.index_sets and not table.is_a_space(end.name)
        declared = table.dimensions.get(table.shape_of(family))
        if (isinstance(end, Size) and not subset) or declared or (isinstance(end, Sym) and end.name in _LENGTHS):
            return limits
    raise ShapeError(r"it is not clear what it sums over: write \sum_x p(x) = 1")


def mean_as_a_sum(parser: Parser, word: Item, group: Item) -> Items | None:
    """`E_{x \\sim p}[f(x)]` spelt as the sum of `p(x) [f(x)]`, if p is declared to be a mass function."""
    halves = split_on(word.sub or (), "~")
    if len(halves) != 2 or word.sup is not None or not (letter := lone(halves[0], "letter")) or not halves[1]:
        return None
    name, *rest = halves[1]
    if name.kind != "letter" or parser.survey.head(name).name not in parser.table.masses:
        return None
    brackets = lone(rest, "group") or Item("group", "(", name.start, name.end, parts=([letter],))
    if (rest and brackets is not rest[0]) or brackets.inside[0].text not in (r"\cdot", letter.text):
        return None
    mass = replace(brackets, parts=([letter, *brackets.inside[1:]],))
    times = Item("sign", r"\cdot", group.start, group.start)
    return [
        replace(word, kind="word", text="sum", sub=[letter]),
        name,
        mass,
        times,
        replace(group.unscripted(), text="(", closer=")"),
    ]
