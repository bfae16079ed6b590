"""Sums, products, maxima and minima: what they bind, what they run over, and where they end."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import cast

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import extremes, linear
from proofcheck.reading.formula.meaning.parser import Index, Parser
from proofcheck.reading.formula.symbols.names import core, is_capital
from proofcheck.reading.formula.symbols.survey import CONVENTIONAL_INDICES
from proofcheck.reading.formula.symbols.table import UNKNOWN_SIZE, Range, Shape, Table, letters_in
from proofcheck.reading.formula.syntax.items import Cursor, Item, Items, has, lone, spell, split_at
from proofcheck.reading.formula.syntax.reach import bound_letters
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    ZERO,
    Big,
    Div,
    Function,
    If,
    Mul,
    Neg,
    Node,
    Notation,
    Num,
    Opaque,
    Operator,
    Rel,
    Size,
    Sort,
    Sym,
    Term,
    add,
    map_children,
    num,
    sub,
    substitute,
    symbol_names,
    variables,
    walk,
)
from proofcheck.terms.glyphs import GREEK
from proofcheck.terms.latex import to_latex

INFINITY = Opaque(r"\infty")
UNNAMED = "#"
"""In a draft, the size of the set that a letter without limits runs over is named by this and the letter."""

_INTERPRETED = ("sum", "prod", "max", "min", "argmax", "argmin")
_FINITE = {"sup": "max", "inf": "min"}
"""What these are over a finite range."""
_LISTED = re.compile(r"\\?[a-z]+ \\in \\\{ ((?:[-+] )?\d{1,3}(?: , (?:[-+] )?\d{1,3}){1,5}) \\\}")
_SCOPE = "it is not clear whether the factors after this operator are inside it: add brackets, or move them in front"


def limit(parser: Parser, items: Items, at: Item) -> Term:
    """A term in one of the few places where infinity has a meaning."""
    term = parser.term(items, at)
    return INF if term is INFINITY else NEG_INF if term is Neg(INFINITY) else term


def shifted(term: Term, by: int) -> Term:
    if isinstance(term, Num):
        return num(term.value + by)
    return term if by == 0 or term in (INF, NEG_INF) else add(term, num(by)) if by > 0 else sub(term, num(-by))


def listed_range(parser: Parser, items: Items) -> Range | None:
    """The ends of `1, \\ldots, n`, `0, 1, 2, \\ldots`, `\\{1, \\ldots, n\\}` or `[n]`."""
    if (group := lone(items, "group")) and not group.scripted:
        if group.text == "[" and group.inside and not has(group.inside, "comma", "semicolon"):
            return ONE, parser.term(group.inside, group)
        items = group.inside if group.text == r"\{" else ()
    pieces = [piece for piece in split_at(items, "comma", "dots") if piece]
    if sum(item.kind == "dots" for item in items) != 1 or not pieces or items[0].kind == "dots":
        return None
    terms = [limit(parser, piece, items[0]) for piece in pieces]
    heads, last = (terms, INF) if items[-1].kind == "dots" else (terms[:-1], terms[-1])
    consecutive = all(after is shifted(before, 1) for before, after in pairwise(heads))
    return (heads[0], last) if heads and consecutive else None


def read(parser: Parser, word: Item, cursor: Cursor) -> Term:
    start = cursor.place - 1
    group = cursor.peek()
    term: Term | None
    if word.text in ("max", "min") and word.sub is None and group and group.is_group("(", r"\{", "[", "{"):
        if has(group.inside, "dots", "colon", "mid"):
            return opaque.uninterpreted(parser, [word, cursor.take()])
        if has(group.inside, "comma"):
            value = linear.apply(parser, cast(Function, word.text), *parser.arguments(cursor.take()))
            return parser.scripted(value, group)
    # Without limits, `\sum_{x_i > 0}` runs over i.
    letters = bound_letters(word.sub or ()) if word.sup is not None else []
    if indexed := [letter for letter in letters if letter.sub and parser.survey.head(letter).indices]:
        named = Cursor(_with_plain_names(cursor.items, {spell([replace(letter, sup=None)]) for letter in indexed}))
        named.place = cursor.place
        term = read(parser, named.last, named)
        cursor.place = named.place
        return term
    if (
        word.text == "sum"
        and len(halves := _range_and_condition(word.sub or ())) == 2
        and (term := _selected(parser, word, halves, cursor))
    ):
        return term
    if term := _over_listed_numbers(parser, word, cursor):
        return term
    if word.text in _INTERPRETED and word.sub is None:
        term = _without_index(parser, cast(Operator, word.text), cursor)
    else:
        term = _with_index(parser, word, cursor)
    return term or opaque.uninterpreted(parser, cursor.since(start))


def _with_index(parser: Parser, word: Item, cursor: Cursor) -> Term | None:
    start, operator = cursor.place, _FINITE.get(word.text, word.text) if parser.table.document else word.text
    indices = _indices(parser, word) if operator in _INTERPRETED else None
    if indices and word.text in _FINITE and not all(index.limits and not index.may_be_real for index in indices):
        indices = None
    if indices and word.text in extremes.WORDS:
        following = takewhile(lambda item: not item.is_sign("+", "-"), cursor.items[start + 1 :])
        indices = (
            indices if extremes.is_over_numbers(parser, word, [*cursor.items[start : start + 1], *following]) else None
        )
    if indices:
        parser.indices.update({index.variable: index for index in indices})
        with parser.binding({index.name: index.variable for index in indices}):
            factors = _body(parser, cursor)
        if operator == "prod" and _is_fenced(cursor.items[start], factors, indices):
            cursor.place, factors = start + 1, factors[:1]
        slashed = any(item.is_sign("/") for item in cursor.since(start))
        term = _built(parser, cast(Operator, operator), indices, factors, slashed)
        if term or word.text not in extremes.WORDS:
            return term
        cursor.place = start
    constants = [letter.text for letter in extremes.letters_of(word) if letter.text in ("e", r"\pi")]
    with parser.binding({name: parser.table.symbol(name) for name in constants}):
        body = linear.multiply(parser, _body(parser, cursor))
        if parser.table.draft:
            parser.table.mentions.append(Rel("!=", body, body))
            return None
        if word.text in extremes.WORDS:
            term = extremes.over_a_set(parser, word, body)
        else:
            term = _over_unknown_range(parser, word, body) if word.text == "sum" else None
    if term is None and word.text in (*extremes.WORDS, "lim", "limsup", "liminf", "sum", "prod"):
        sort = Sort.MATRIX if linear.is_array(parser, body) else Sort.REAL
        return opaque.uninterpreted(parser, cursor.since(start - 1), sort)
    return term


def _over_listed_numbers(parser: Parser, word: Item, cursor: Cursor) -> Term | None:
    """`\\sum_{x \\in \\{0, 1\\}}` and `\\min_{r \\in \\{-1, 1\\}}`, written out."""
    listed = _LISTED.fullmatch(spell(word.sub or ()))
    if not (listed and word.sub and word.sup is None and word.text in ("sum", "max", "min")):
        return None
    values = [num(int(each.replace(" ", ""))) for each in listed[1].split(",")]
    start, variable = cursor.place, parser.table.bound(word.sub[0].text, Sort.REAL)
    with parser.binding({word.sub[0].text: variable}):
        body = linear.multiply(parser, _body(parser, cursor))
    # Where the letter is only a label or a part of a name, its values cannot be put in.
    labelled = any(Shape(word.sub[0].text) in letters_in(name.partition("_")[2]) for name in symbol_names(body))
    if labelled or variable not in body.free or linear.is_array(parser, body) or len(set(values)) < len(values):
        cursor.place = start
        return None
    terms = [substitute(body, {variable: value}) for value in values]
    return add(*terms) if word.text == "sum" else linear.apply(parser, cast(Function, word.text), *terms)


def _with_plain_names(items: Items, names: set[str]) -> list[Item]:
    """Under `\\sum_{n_k}`, the `n_k` is one letter."""
    renamed = []
    for item in items:
        if item.kind == "letter" and (name := spell([replace(item, sup=None)])) in names:
            item = replace(item, text=name, sub=None)
        if item.parts or item.scripted:
            sub, sup = (script and _with_plain_names(script, names) for script in (item.sub, item.sup))
            item = replace(item, parts=tuple(_with_plain_names(part, names) for part in item.parts), sub=sub, sup=sup)
        renamed.append(item)
    return renamed


def _range_and_condition(subscript: Items) -> list[list[Item]]:
    """As in `k : d_k > 0` and `k \\in S, d_k > 0`."""
    halves = split_at(subscript, "colon", "mid")
    first, *others = split_at(subscript, "comma")
    if len(halves) > 1 or len(others) != 1 or not any(item.text == "in" for item in first):
        return halves
    compared = has(others[0], "relation") and not any(item.text in ("in", "=") for item in others[0])
    return [first, others[0]] if compared else halves


def _selected(parser: Parser, word: Item, halves: list[list[Item]], cursor: Cursor) -> Term | None:
    """A sum over the indices that meet a condition. The cursor moves only if it is understood."""
    start, indices = cursor.place, _indices(parser, replace(word, sub=halves[0]))
    if not indices or not has(halves[1], "relation") or has(halves[1], "text", "dots", "error"):
        return None
    with suppress(Unreadable), parser.binding({index.name: index.variable for index in indices}):
        body = If(parser.formula(halves[1]), linear.multiply(parser, _body(parser, cursor)), ZERO)
        if not linear.is_array(parser, body) and (term := _built(parser, "sum", indices, [body], False)):
            return term
    cursor.place = start
    return None


def _body(parser: Parser, cursor: Cursor) -> list[Term]:
    group = cursor.peek()
    if (
        group is not None
        and group.kind == "group"
        and has(group.inside, "colon", "mid", "comma")
        and group.text == r"\{"
    ):
        return [opaque.uninterpreted(parser, [cursor.take()])]
    return [parser.signed(cursor, parser.product)] if cursor.at("sign") else parser.factors(cursor)


def _is_fenced(first: Item, factors: list[Term], indices: list[Index]) -> bool:
    """Brackets that a fraction has no need of end a product, if nothing after them has its index."""
    own = {index.variable for index in indices}
    needless = first.is_group("(", "[") and not first.scripted and lone(first.inside, "frac") is not None
    return needless and not own.isdisjoint(factors[0].free) and all(own.isdisjoint(f.free) for f in factors[1:])


def _built(parser: Parser, operator: Operator, indices: list[Index], factors: list[Term], slashed: bool) -> Term | None:
    own = {index.variable for index in indices}
    inside = 1 + max((place for place, factor in enumerate(factors) if factor.free & own), default=0)
    rest = factors[inside:]
    divisor = None
    quotient = factors[0] if slashed and operator == "prod" and inside == 1 else None
    if isinstance(quotient, Div) and not quotient.denominator.free & own and parser.doubt(_SCOPE):
        factors, divisor = [quotient.numerator, *rest], quotient.denominator
    following = rest[0].factors[0] if rest and isinstance(rest[0], Mul) else rest[0] if rest else None
    another = isinstance(following, Big) and following.op == operator and following.index in own
    doubtful = operator == "prod" or (another and operator != "sum" and parser.table.document)
    if not (rest and doubtful and ((another and operator == "prod") or parser.doubt(_SCOPE))):
        inside, rest = len(factors), []
    body = linear.multiply(parser, factors[:inside])
    if operator != "sum" and linear.is_array(parser, body):
        return None
    if operator not in ("sum", "prod") and any(
        (index.name == "t" or index.may_be_real) and not _is_a_slot(index, body) for index in indices
    ):
        return None  # It is as likely to run over real numbers.
    for index in reversed(indices):
        if (found := _over(parser.table, operator, index, body)) is None:
            return None
        body = found
    return linear.multiply(parser, [Div(body, divisor) if divisor else body, *rest])


def _is_a_slot(index: Index, body: Term) -> bool:
    entries = (node for node in walk(body) if isinstance(node, Sym))
    scripts = (
        arg for node in entries for arg in (node.args[: node.hidden + node.subscripts] if index.limits else node.args)
    )
    return any(index.variable in arg.free for arg in scripts)


def _over(table: Table, operator: Operator, index: Index, body: Term) -> Term | None:
    variable = index.variable
    if index.excluded is not None:
        if operator not in ("sum", "prod"):
            return None
        body = If(Rel("!=", variable, index.excluded), body, ZERO if operator == "sum" else ONE)
    if index.limits is not None:
        unbounded = index.limits[0] is NEG_INF or (index.limits[1] is INF and operator not in ("sum", "prod"))
        return None if unbounded else Big(operator, variable, *index.limits, body)
    name = index.members or UNNAMED + (index.like or index.name)
    if table.draft:
        return Big(operator, variable, ONE, Size(name), body)
    limits = table.index_sets.get(name) if index.members else table.letter_ranges.get(index.like or index.name)
    # The members of a set are numbered, and where a member itself is used, its number must not stand in for it.
    owner = index.members or (limits[1].name if limits and isinstance(limits[1], Size) else index.name)
    drawn = table.has(Shape(owner), "random") and index.members is not None
    member = Opaque(f"{owner}[#1]", (variable,), random=drawn)
    if limits is not None and limits[1] is INF and operator not in ("sum", "prod"):
        return None
    if (limits is None or isinstance(limits[1], Size)) and _runs_over_entries(table, index, body):
        limits = ONE, UNKNOWN_SIZE
    elif limits is None:
        body = substitute(body, {variable: replace(member, sort=Sort.INTEGER)})
        subset = index.members and operator in ("sum", "prod") and not table.is_a_space(index.members)
        maybe_empty = subset or index.members in table.described_sets
        size = (
            Opaque(f"|{index.members}|", (), Sort.INTEGER, drawn) if maybe_empty else Size(index.members or index.name)
        )
        limits = ONE, size
    elif isinstance(limits[1], Size) and _used_as_value(table, body, variable):
        body = _with_member(table, body, variable, member)
    return Big(operator, variable, *limits, body)


def _runs_over_entries(table: Table, index: Index, body: Term) -> bool:
    """As the s of `\\max_s |V(s)|` does beside `\\|V\\|_\\infty`, where s is no index elsewhere in the text."""
    holders = [node for node in walk(body) if index.variable in node.children]
    shapes = {table.shape_of(node) for node in holders if isinstance(node, Sym) and node.args == (index.variable,)}
    whole = index.members is None or table.is_a_space(index.members)
    plain = all(isinstance(node, Sym) and not any(table.domain(node)) for node in holders)
    return table.document and whole and plain and not shapes.isdisjoint(table.wholes.values())


def _over_unknown_range(parser: Parser, word: Item, body: Term) -> Term | None:
    """A sum such as `\\sum_{i<j}` is still linear: it runs over some list of values of the letters under it."""
    subscript = word.sub or ()
    sides = split_at(subscript, "relation")
    if has(subscript, "text", "colon", "mid", "dots") or len(sides) > 2 or r"\mathbb" in spell(subscript):
        return None
    summed = bound_letters(subscript)
    if not summed or not all(item.kind in ("letter", "comma") for item in sides[0]):
        return None
    compared = not any(item.text == "in" for item in subscript)
    summed += [item for item in sides[-1] if compared and item.kind == "letter" and item.text not in parser.bound]
    terms = [parser.term([letter], word) for letter in summed]
    if not all(isinstance(term, Sym) and term.free and not linear.is_array(parser, term) for term in terms):
        return None
    extent = opaque.uninterpreted(parser, [replace(word, kind="foreign", text="")], Sort.INTEGER)
    (index,) = linear.fresh_indices(parser, 1, body, extent)
    place = f"[#{len(extent.args) + 1}]"
    members = {
        letter: Opaque(f"{{{to_latex(letter)}}}{extent.template}{place}", (*extent.args, index), letter.sort)
        for letter in variables(*terms)
    }
    return Big("sum", index, ONE, Opaque(f"N{extent.template}", extent.args, Sort.INTEGER), substitute(body, members))


def _values(table: Table, node: Node) -> list[Node]:
    """The children that are not indices in a slot."""
    if isinstance(node, Sym):
        return [arg for arg, slot in zip(node.args, table.domain(node), strict=True) if slot is None]
    return [] if isinstance(node, Opaque) else list(node.children)


def _used_as_value(table: Table, node: Node, variable: Sym) -> bool:
    if variable not in node.free or (isinstance(node, Rel) and node.op in ("=", "!=") and not table.document):
        return False
    return node is variable or any(_used_as_value(table, child, variable) for child in _values(table, node))


def _is_index(node: Node) -> bool:
    return isinstance(node, Sym) and node.sort is Sort.INTEGER and not node.random


def _with_member(table: Table, node: Term, variable: Sym, member: Term) -> Term:
    if node is variable or variable not in node.free:
        return member if node is variable else node
    if isinstance(node, Rel) and all(map(_is_index, node.children)):
        return node
    values = _values(table, node)
    return map_children(node, lambda child: _with_member(table, child, variable, member) if child in values else child)


def _indices(parser: Parser, word: Item) -> list[Index] | None:
    """What the subscript binds, or None where that is not plain."""
    subscript = word.sub or ()
    letters = bound_letters(subscript)
    heads = [parser.survey.head(letter) for letter in letters]
    if spell(subscript) in ("c y c", "s y m") or not heads:
        return None
    if any(head.indices or head.power for head in heads) or has(subscript, "colon", "text", "mid"):
        return None
    indices = [Index(head.name, parser.table.bound(head.name, Sort.INTEGER)) for head in heads]
    signs = [item for item in subscript if item.kind == "relation"]
    sides = split_at(subscript, "relation")
    upper = limit(parser, word.sup, word) if word.sup is not None else None
    chained = len(signs) > 1 and all(sign.text in ("<", "<=") for sign in signs)
    if chained:
        return _chained(parser, word, indices, sides, signs) if upper is None else None
    if len(signs) == 2 and signs[1].text == "!=" and len(indices) == 1 and len(split_at(sides[1], "comma")) == 2:
        sides[1], repeated = split_at(sides[1], "comma")
        if spell(repeated) != spell(sides[0]):
            return None
        indices[0].excluded = parser.term(sides[2], word)
    elif len(signs) > 1 or not all(item.kind in ("letter", "comma") or item.is_group("(") for item in sides[0]):
        return None
    if not signs:
        continuous = word.text not in ("sum", "prod") and any(
            (core(head.name)[1:] in GREEK and head.name != r"\ell")
            or (parser.table.document and head.name in parser.survey.integrated)
            for head in heads
        )
        limits = None if upper is None else (ONE, upper)
        for index in indices:
            capitals = (index.name.upper(), rf"\mathcal{{{index.name.upper()}}}")
            index.members = next((name for name in capitals if name in parser.table.set_names), None)
            if parser.table.document and parser.survey.summed_in[index.name] == {capitals[1]} and upper is None:
                index.members = capitals[1] if parser.table.is_a_space(capitals[1]) else index.members
        return None if continuous else _within(indices, limits)
    return _related(parser, word, indices, signs[0].text, sides[1], upper)


def _within(indices: list[Index], limits: Range | None) -> list[Index]:
    for index in indices:
        index.limits = limits
    return indices


def _related(
    parser: Parser, word: Item, indices: list[Index], sign: str, other: Items, upper: Term | None
) -> list[Index] | None:
    if sign in ("=", "in") and upper is None and (limits := listed_range(parser, other)):
        return _within(indices, limits)
    if sign == "in" and upper is None:
        return _in_sets(parser, word, indices, other)
    if has(other, "comma"):
        return None
    bound = limit(parser, other, word)
    if sign == "=" and upper is not None:
        return _within(indices, (bound, upper))
    if sign in (">=", ">") and word.text in ("sum", "prod") and isinstance(bound, Num):
        return _within(indices, (shifted(bound, sign == ">"), upper or INF))
    # In `\sum_{i \ne j}` a j that nothing else binds may be summed over as well.
    letter = lone(other, "letter")
    settled = letter is None or letter.text in parser.bound or is_capital(letter.text)
    if sign == "!=" and len(indices) == 1 and settled:
        indices[0].excluded = bound
        if upper is None and (outer := parser.indices.get(bound)):
            indices[0].members, indices[0].like = outer.members, outer.like or outer.name
            return _within(indices, outer.limits)
        return _within(indices, None if upper is None else (ONE, upper))
    return None


def _in_sets(parser: Parser, word: Item, indices: list[Index], sets: Items) -> list[Index] | None:
    names = [item for item in sets if not item.is_sign(r"\times")]
    if any(item.kind != "letter" or item.sup is not None for item in names) or len(names) not in (1, len(indices)):
        return None
    if len(names) == 1 and (word.sub or ())[0].kind == "group":
        return None
    if any(parser.survey.head(name).indices or name.text.startswith(r"\mathbb") for name in names):
        return None
    for place, index in enumerate(indices):
        index.members = spell([names[place % len(names)]])
    return indices


def _chained(
    parser: Parser, word: Item, indices: list[Index], sides: list[list[Item]], signs: list[Item]
) -> list[Index] | None:
    """`1 \\le i \\le n`, `1 \\le i, j \\le n` and `1 \\le i < j \\le n`."""
    if not all(item.kind in ("letter", "comma") for side in sides[1:-1] for item in side) or has(sides[-1], "comma"):
        return None
    for index in indices:
        index.may_be_real = core(index.name) not in CONVENTIONAL_INDICES
    if word.text not in ("sum", "prod") and any(index.may_be_real for index in indices) and spell(sides[0]) != "1":
        return None
    if word.text not in ("sum", "prod") and indices[0].name == "t" and spell(sides[-1]) == "1":
        return None
    lower = shifted(limit(parser, sides[0], word), signs[0].text == "<")
    upper = shifted(limit(parser, sides[-1], word), -(signs[-1].text == "<"))
    if parser.table.draft:
        parser.table.loose_limits.update(Shape(letter.name) for letter in lower.free | upper.free)
    if len(sides) == 3:
        return _within(indices, (lower, upper))
    if len(indices) != len(sides) - 2 or word.text not in ("sum", "prod"):
        return None
    for index, sign in zip(indices, signs[1:], strict=True):
        index.limits = lower, upper
        lower = shifted(index.variable, sign.text == "<")
    return indices


def _without_index(parser: Parser, operator: Operator, cursor: Cursor) -> Term | None:
    """`\\max v` runs over the entries of v, and `\\max v_i` over the indices that nothing else binds."""
    table, entrywise = parser.table, parser.entrywise
    parser.entrywise = True
    body = parser.signed(cursor, parser.product)
    parser.entrywise = entrywise
    if linear.is_vector(parser, body):
        return linear.over_entries(parser, operator, [body])
    entries = [node for node in walk(body) if isinstance(node, Sym) and node.args]
    bracketed = [arg for node in entries for arg in node.args[node.hidden + node.subscripts :]]
    written = bracketed or [arg for node in entries for arg in node.args[node.hidden :]]
    outer = list(parser.bound.values())
    free = [arg for arg in dict.fromkeys(written) if isinstance(arg, Sym) and arg in body.free and arg not in outer]
    if not free:
        return Notation("norminf", (body,), body) if table.draft else None
    if len(free) > 1 and operator.startswith("arg"):
        raise Unreadable("it is not clear which index is chosen: write it under the operator", cursor.last.start)
    for letter in reversed(free):
        name = table.shape_of(letter).name
        variable = table.bound(name, Sort.INTEGER)
        body = _over(table, operator, Index(name, variable), substitute(body, {letter: variable})) or body
    return body
