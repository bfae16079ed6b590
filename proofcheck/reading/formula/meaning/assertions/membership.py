"""`x \\in S`, for the sets that have a meaning here."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from proofcheck.reading.formula.meaning.algebra import extremes, introduced, linear
from proofcheck.reading.formula.meaning.algebra.maps import space
from proofcheck.reading.formula.meaning.algebra.operators import limit, listed_range, shifted
from proofcheck.reading.formula.meaning.parser import Parser, declare
from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.formula.symbols.number_sets import holds_infinity
from proofcheck.reading.formula.symbols.survey import COUNTERS
from proofcheck.reading.formula.symbols.table import Extreme, Range
from proofcheck.reading.formula.syntax.items import Item, Items, has, lone, spell, split_at, split_on
from proofcheck.terms import (
    ALL,
    INF,
    NEG_INF,
    ONE,
    TRUE,
    ZERO,
    Add,
    Big,
    Div,
    Expect,
    Forall,
    Formula,
    IsInteger,
    Neg,
    Not,
    Notation,
    Or,
    Rel,
    Relation,
    Sort,
    Sym,
    Term,
    add,
    all_of,
    conjuncts,
    may_be_infinite,
    probability,
    sub,
    substitute,
    unfold,
    walk,
    within,
)
from proofcheck.terms.vectors import ShapeError, put_vector

_NUMBERS = re.compile(r"\\math(?:bb|bf)\{([RZN])\}(\^\*)?")
_SIGNS: dict[str, Relation] = {
    "> 0": ">", "+ +": ">", r"\ge 0": ">=", "0": ">=", "< 0": "<", r"\le 0": "<=", "-": "<=", r"\ne 0": "!=",
}  # fmt: skip
_COMPLEMENTS = ("c", "C", r"\mathrm{c}", r"\mathrm{C}")
_NATURALS = r"it is not clear whether \mathbb{N} holds 0: write n \in \mathbb{Z}, and n \ge 0 or n \ge 1"
_POSITIVES = r"it is not clear whether a set marked + holds 0: write x > 0 or x \ge 0"


def joined(*formulas: Formula) -> Formula:
    return all_of(part for formula in formulas for part in conjuncts(formula))


def integer(parser: Parser, term: Term) -> Formula:
    declared = declare(parser, term, "integer") and parser.table.draft
    return TRUE if declared or _is_integer(term) else IsInteger(term)


def _is_integer(term: Term) -> bool:
    return isinstance(term, Sym) and term.sort is Sort.INTEGER


def in_range(parser: Parser, term: Term, limits: Range) -> Formula:
    table = parser.table
    if table.draft and parser.declaring:
        if isinstance(term, Sym) and not term.args:
            table.declared_ranges.setdefault(table.shape_of(term), limits)
        for end in limits:
            if isinstance(end, Sym):
                declare(parser, end, "integer", "limit")
    return joined(integer(parser, term), *within(term, *limits))


def uniform(parser: Parser, term: Term, items: Items) -> Formula | None:
    """That a random index takes each value of `\\{1, \\ldots, n\\}` or `[n]` with the same probability."""
    limits = listed_range(parser, items)
    if limits is None or limits[1] is INF or not isinstance(term, Sym):
        return None
    declare(parser, replace(term, args=(ALL,) * len(term.args)), "random", "integer")
    (value,) = linear.fresh_indices(parser, 1, term, *limits)
    count = limits[1] if limits[0] is ONE else add(sub(limits[1], limits[0]), ONE)
    chances = Forall(value, *limits, Rel("=", probability(Rel("=", term, value)), Div(ONE, count)))
    if not parser.table.draft:
        return joined(integer(parser, term), *within(term, *limits), chances)
    for end in limits:
        declare(parser, end, "integer", "limit", "constant")
    return all_of(within(term, *limits))


def member(parser: Parser, term: Term, items: Items) -> Formula | None:
    """None if the set is not interpreted."""
    if items[0].kind == "word" and items[0].text.startswith("arg"):
        return chosen(parser, term, items)
    if len(halves := split_on(items, r"\setminus")) == 2 and all(halves):
        inside, excluded = member(parser, term, halves[0]), _listed(parser, term, halves[1])
        return inside and excluded and joined(inside, Not(excluded))
    if len(parts := split_on(items, r"\cup")) > 1 and all(parts):
        declaring, parser.declaring = parser.declaring, False
        options = [option for part in parts if (option := member(parser, term, part))]
        parser.declaring = declaring
        return Or(tuple(options)) if len(options) == len(parts) else None
    if len(items) != 1:
        return None
    (item,) = items
    if item.kind == "letter":
        numbers = _NUMBERS.fullmatch(item.text)
        return _number(parser, term, item, numbers[1], bool(numbers[2])) if numbers else _named(parser, term, item)
    if item.kind != "group" or item.sub is not None or holds_infinity(item) or spell(item.sup or ()) in _COMPLEMENTS:
        return None
    if item.sup is not None:
        return (
            joined(_array(parser, term, item.sup, item), _interval(parser, term, item) or TRUE)
            if item.text != r"\{" and _has_size(parser, term, item.sup)
            else None
        )
    if limits := listed_range(parser, items):
        return in_range(parser, term, limits)
    return _listed(parser, term, items) if item.text == r"\{" else _interval(parser, term, item)


def _listed(parser: Parser, term: Term, items: Items) -> Formula | None:
    group = lone(items, "group")
    if group is None or group.text != r"\{" or has(group.inside, "dots", "colon", "mid", "relation", "text"):
        return None
    return one_of(parser, term, parser.arguments(group))


def one_of(parser: Parser, term: Term, values: tuple[Term, ...]) -> Formula:
    consecutive = all(after is shifted(before, 1) for before, after in pairwise(values)) and values[0] in (ZERO, ONE)
    if consecutive and isinstance(term, Sym) and not term.args and parser.survey.is_index(term.name):
        return in_range(parser, term, (values[0], values[-1]))
    options = [linear.relate(parser, "=", term, value) for value in values]
    return Or(tuple(options)) if len(options) > 1 else options[0]


def _declare_number(parser: Parser, term: Term, *, real: bool) -> None:
    declare(parser, term, "scalar")
    if real and isinstance(term, Sym) and not term.args:
        declare(parser, term, "real")


def _interval(parser: Parser, term: Term, group: Item) -> Formula | None:
    ends = split_at(group.inside, "comma", "semicolon")
    if group.text not in ("(", "[") or len(ends) != 2:
        return None
    lower, upper = (limit(parser, end, group) for end in ends)
    if group.sup is None:
        closed = group.text == "[" and group.closer == "]" and (lower, upper) != (ZERO, ONE)
        _declare_number(parser, term, real=not (closed and isinstance(term, Sym) and term.name in COUNTERS))
    above = [] if lower is NEG_INF else [linear.relate(parser, "<" if group.text == "(" else "<=", lower, term)]
    below = [] if upper is INF else [linear.relate(parser, "<" if group.closer == ")" else "<=", term, upper)]
    if (lower is NEG_INF and group.text == "[") or (upper is INF and group.closer == "]"):
        declare(parser, term, "unbounded")
    ends_left_out = (lower is NEG_INF and group.text == "(", upper is INF and group.closer == ")")
    return all_of(above + below + _finite(parser, term, *ends_left_out))


def _finite(parser: Parser, term: Term, below: bool, above: bool) -> list[Formula]:
    """That the term is not infinite on these sides, if it might be. Of a series or a mean, one statement says both."""
    asked = parser.table.draft and not parser.declaring
    if not (asked or any(map(may_be_infinite, walk(term)))) or linear.is_array(parser, term):
        return []
    negated = term if isinstance(term, Big | Expect) else Neg(term)
    return [Rel("<", side, INF) for side in dict.fromkeys([negated] * below + [term] * above)]


def _number(parser: Parser, term: Term, item: Item, letter: str, starred: bool) -> Formula | None:
    marks = [spell(script) for script in (item.sub, item.sup) if script is not None]
    signs = [mark for mark in marks if mark in _SIGNS or mark == "+"]
    sized = item.sup is not None and spell(item.sup) not in signs
    if len(signs) + sized != len(marks) or may_be_no_real(parser, term):
        return None
    if sized and not _has_size(parser, term, item.sup or ()):
        return None
    facts = [_array(parser, term, item.sup or (), item)] if sized else []
    if not sized:
        _declare_number(parser, term, real=letter == "R")
        facts += _finite(parser, term, below=True, above=True)
    if letter != "R":
        facts.append(integer(parser, term))
    elif not facts and not isinstance(term, Sym):
        facts.append(Rel("=", term, term))  # It is a real number where it is defined.
    sign: Relation | None = "!=" if starred else None
    if signs:
        sign = _SIGNS.get(signs[0]) or (">" if _excludes_zero(parser, term, item, letter) else ">=")
    elif letter == "N":
        sign = ">" if starred or _excludes_zero(parser, term, item, letter) else ">="
    if sign == ">" and letter != "R":
        facts.append(linear.relate(parser, ">=", term, ONE))
    elif sign:
        facts.append(linear.relate(parser, sign, term, ZERO))
    return joined(*facts)


def may_be_no_real(parser: Parser, term: Term) -> bool:
    """Whether it is an open question that the term is real, though all terms are read as reals."""
    symbols = (node for node in walk(term) if isinstance(node, Sym) and node.sort is Sort.REAL)
    return any(symbol.name in parser.table.other_numbers for symbol in symbols)


def _excludes_zero(parser: Parser, term: Term, item: Item, letter: str) -> bool:
    if item.scripted and (letter == "N" or (item.sup is not None and spell(item.sup) == "+")):
        return True
    if parser.table.document:
        return not isinstance(term, Sym) or f"{term.name} = 0" not in parser.survey.marks
    return parser.doubt(_POSITIVES if item.scripted else _NATURALS)


def _has_size(parser: Parser, term: Term, size: Items) -> bool:
    """Sizes are declared and never derived, so a claim that something has a size holds only if a given says so."""
    table = parser.table
    if not isinstance(term, Sym):
        return table.document
    if table.draft and parser.declaring:
        table.sizes.add((core(term.name), spell(size)))
    return table.draft or table.document or (core(term.name), spell(size)) in table.sizes


def _array(parser: Parser, term: Term, size: Items, at: Item) -> Formula:
    return introduced.sized(parser, term, [parser.term(piece, at) for piece in split_on(size, r"\times")])


def _named(parser: Parser, term: Term, item: Item) -> Formula | None:
    table, name = parser.table, spell([item])
    if table.draft:
        if parser.declaring and isinstance(term, Sym) and not term.args and not parser.survey.head(item).indices:
            table.declared_sets.setdefault(table.shape_of(term), name)
        return None
    limits = table.index_sets.get(name)
    if limits is None or not _is_integer(term):
        return None
    return all_of(within(term, *limits))


def chosen(parser: Parser, term: Term, items: Items) -> Formula | None:
    """`m \\in \\arg\\max_i v_i`: the maximum is attained at m. With `=` for `\\in`, it says no more."""
    word = replace(items[0], text=items[0].text.removeprefix("arg"))
    extreme = parser.term([word, *items[1:]], items[0])
    declare(parser, term, "fixed")
    if isinstance(extreme, Big) and not parser.table.draft and not _is_integer(term) and items[1:]:
        names = (letter.text for letter in extremes.letters_of(word))
        with parser.binding({name: parser.table.bound(name, Sort.REAL) for name in names}):
            extreme = extremes.over_a_set(parser, word, parser.term(items[1:], word)) or extreme
    if isinstance(extreme, Notation) and (known := parser.table.extremes.get(extreme.meaning)):
        return _attained_at(parser, term, extreme, known)
    if isinstance(extreme, Big) and not _binds_again(extreme, items[0]):
        attained = Rel("=", substitute(extreme.body, {extreme.index: term}), extreme)
        if parser.table.draft:
            return attained
        if _is_integer(term):
            return all_of([*within(term, extreme.lower, extreme.upper), attained])
    elif parser.table.draft and items[0].sub is None:
        declare(parser, term, "integer")
        parser.table.mentions.append(extreme)
    elif parser.table.draft and len(letters := extremes.letters_of(word)) == 1:
        parser.table.mentions.append(Rel("!=", Add((term, parser.term(letters, word))), ZERO))
    return None


def _attained_at(parser: Parser, term: Term, extreme: Term, known: Extreme) -> Formula | None:
    point = known.points[0]
    if known.points[1:] or (
        space(parser, term) != space(parser, point) and not (point.args and linear.is_vector(parser, term))
    ):
        return None
    hole = Sym("#extreme")
    stated = joined(known.condition, Rel("=", unfold(known.body), hole))
    with suppress(ShapeError):
        stated = put_vector(stated, point, term) if point.args else substitute(stated, {point: term})
        return substitute(stated, {hole: extreme}) if point.sort in (Sort.REAL, getattr(term, "sort", None)) else None
    return None


def _binds_again(extreme: Big, word: Item) -> bool:
    return isinstance(extreme.body, Big) and (word.sub is None or has(word.sub, "comma", "group"))
