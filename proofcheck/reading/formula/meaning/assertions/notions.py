"""The library's notions: in words after "is", and in the signs that stand for them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple, TypeAlias

from proofcheck.library import NotionRow, notions
from proofcheck.library.language import MAPS, Run, Scope
from proofcheck.library.rows import notion
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import introduced, linear, maps
from proofcheck.reading.formula.meaning.analysis import masses
from proofcheck.reading.formula.meaning.assertions.membership import joined
from proofcheck.reading.formula.meaning.assertions.subjects import of_each, subjects
from proofcheck.reading.formula.meaning.parser import Parser, declare
from proofcheck.reading.formula.symbols.laws import family_of
from proofcheck.reading.formula.symbols.names import FUNCTION_LETTERS, core, is_capital
from proofcheck.reading.formula.symbols.table import Shape, Table
from proofcheck.reading.formula.syntax.grouping import parse
from proofcheck.reading.formula.syntax.items import Item, Items, has, lone, spell, split_at
from proofcheck.terms import (
    ALL,
    ONE,
    TRUE,
    ZERO,
    Add,
    And,
    Determined,
    Expect,
    Formula,
    Neg,
    Notion,
    Opaque,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    sub,
    substitute,
    symbol_names,
    variables,
    walk,
)
from proofcheck.terms.coordinates import definiteness
from proofcheck.terms.vectors import ShapeError, Space, has_matrix_value, side

Token: TypeAlias = str | Items
"""A word, or a formula between words."""

_ON_ANY_CONVEX_SET = (
    "function",
    "continuous",
    "differentiable",
    "convex",
    "concave",
    "lipschitz",
    "nondecreasing",
    "nonincreasing",
)
"""The laws of these notions also hold for a function that is defined on part of a space."""


class Said(NamedTuple):
    """The rows that a phrase may name, each with what stands for its variables."""

    options: list[tuple[NotionRow, dict[str, Items]]]


def _words(text: str) -> list[str]:
    """Without case, hyphens, articles or a plural s."""
    found = re.findall(r"\{\w+\}|[^\s,-]+|,", re.sub(r"\b([Nn]on|semi)[- ]", r"\1", text).replace(".", ""))
    words = (word if word[0] == "{" else "and" if word == "," else word.lower() for word in found)
    return [word.removesuffix("s") if len(word) > 3 else word for word in words if word not in ("a", "an", "the")]


@cache
def _phrases() -> dict[str, list[tuple[list[str], NotionRow]]]:
    """By their first word that is no formula, the longest first."""
    found: dict[str, list[tuple[list[str], NotionRow]]] = {}
    listed = [(_words(phrase), row) for row in notions() for phrase in row.words]
    for words, row in sorted(listed, key=lambda pair: -len(pair[0])):
        found.setdefault(next(word for word in words if word[0] != "{"), []).append((words, row))
    return found


def found_in(items: Items) -> tuple[list[Said], list[Token]]:
    """The notions among the words and formulas of a predicate, and all that is left."""
    tokens: list[Token] = []
    for item in items:
        if item.kind in ("predicate", "comma"):
            tokens += _words(item.text)
        elif tokens and not isinstance(tokens[-1], str):
            tokens[-1] = [*tokens[-1], item]
        else:
            tokens.append([item])
    said, rest = [], []
    while tokens:
        first = next((token for token in tokens[:2] if isinstance(token, str)), "")
        fitting = [
            (words, row, fit)
            for words, row in _phrases().get(first, ())
            if (fit := _fit(words, row, tokens)) is not None
        ]
        length = len(fitting[0][0]) if fitting else 1
        if fitting:
            said.append(Said([(row, fit) for words, row, fit in fitting if len(words) == length]))
        else:
            rest.append(tokens[0])
        tokens = tokens[length:]
    return said, rest


def _fit(words: list[str], row: NotionRow, tokens: list[Token]) -> dict[str, Items] | None:
    values: dict[str, Items] = {}
    for word, token in zip(words, tokens, strict=False):
        if word[0] == "{" and not isinstance(token, str):
            values[word[1:-1]] = token
        elif word != token:
            return None
    for name, spellings in row.spelt.items():
        if name in values and spell(values.pop(name)) not in [spell(parse(text)) for text in spellings]:
            return None
    if "interval" in values:
        ends = _ends(values.pop("interval"))
        values |= dict(zip(list(row.of)[1:], ends, strict=False))
    return values if len(words) <= len(tokens) and len(values) == len(row.of) - 1 else None


def _ends(interval: Items) -> list[list[Item]]:
    group = lone(interval, "group")
    ends = split_at(group.inside, "comma") if group and group.is_group("(", "[") and not group.scripted else []
    return ends if len(ends) == 2 else []


def subject_sort(row: NotionRow) -> str:
    return next(iter(row.of.values()))


def chosen(parser: Parser, said: Said, subject: Items) -> tuple[NotionRow, dict[str, Items]]:
    """A subject that is never applied is a "convex" set. Beside inner products, "monotone" is about them."""
    letter = subject[0]
    if [row.name for row, _ in said.options] == ["order_preserving", "monotone_operator"]:
        return said.options["inner product" in parser.survey.marks]
    applied = letter.kind != "letter" or _is_a_function(parser, letter)
    return next((option for option in said.options if (subject_sort(option[0]) in MAPS) == applied), said.options[0])


def _is_a_function(parser: Parser, letter: Item) -> bool:
    named = core(letter.text) in FUNCTION_LETTERS or (
        not is_capital(letter.text) and not letter.text.startswith(r"\mathcal")
    )
    return named or parser.survey.calls.is_called(letter) or parser.survey.head(letter).name in parser.table.maps


def stated(
    parser: Parser, row: NotionRow, subject: Items, written: Mapping[str, Items], at: Item, *, positive: bool = False
) -> Formula:
    """The notion, said of each member of the subject. A mass function may be `positive` too."""
    if (
        row.name == "fixed_point"
        and _is_a_function(parser, written["T"][0])
        and not maps.is_operator(parser, written["T"][0])
    ):
        image = [*written["T"], Item("group", "(", at.start, at.end, parts=(subject,))]
        return linear.relate(parser, "=", parser.term(image, at), parser.term(subject, at))
    try:
        if (
            row.name == "invertible"
            and core(subject[0].text) in FUNCTION_LETTERS
            and parser.survey.calls.is_called(subject[0])
        ):
            raise ShapeError("it is a function, and no matrix")
        if subject_sort(row) in ("variable", "point", "matrix"):
            listed = subjects(parser, subject, at)
            return of_each(parser, listed, lambda term: _of_terms(parser, row, term, written, at))
        members = split_at(subject, "comma")
        if subject_sort(row) == "process":
            return joined(*(_of_process(parser, row, [member, *written.values()], at) for member in members))
        if subject_sort(row) in masses.SORTS:
            return joined(*(masses.stated(parser, row, member, at, positive=positive) for member in members))
        return joined(*(_of_a_name(parser, row, member, written, at) for member in members))
    except ShapeError as error:
        raise Unreadable(f"this cannot be said of its subject: {error}", at.start) from None


def _of_a_name(parser: Parser, row: NotionRow, subject: Items, written: Mapping[str, Items], at: Item) -> Formula:
    if "monotone" in row.words and not (subject and maps.is_operator(parser, subject[0])):
        raise ShapeError("a function that is monotone may rise or fall")
    if row.name == "lipschitz" and len(subject) > 1 and subject[0].text == "nabla" and not subject[0].scripted:
        return _of_a_name(parser, notion("smooth"), subject[1:], {"L": written["G"]}, at)
    return _of_terms(parser, row, _value(parser, row, subject_sort(row), subject, at), written, at, subject)


def _value(parser: Parser, row: NotionRow, sort: str, items: Items, at: Item) -> Term:
    table = parser.table
    if sort not in (*MAPS, "set"):
        return parser.term(items, at)
    letter = lone(items[:1], "letter")
    argument = lone(items[1:], "group")
    if letter is None or (items[1:] and not (sort != "set" and argument and len(argument.inside) == 1)):
        raise ShapeError(f"a {sort} must be named by a letter")
    head = parser.survey.head(letter)
    if sort == "set":
        if table.draft and parser.declaring:
            table.point_sets.add(spell(items))
        return opaque.uninterpreted(parser, items, Sort.REAL)
    if head.power or (sort == "function" and not _is_a_function(parser, letter)):
        raise ShapeError(f"{spell(items)} is not known to be a function")
    maps.declare_map(table, head.name, "function" if sort == "function" else "operator")
    others = [shape for shape in table.seen if shape.name == head.name and shape.brackets > 1]
    if table.maps.get(head.name) != sort or others:
        raise ShapeError(f"{spell(items)} is not used as a {sort} of one point")
    function = maps.whole(parser, letter)
    if sort == "function" and head.name in table.partial_maps and row.name not in _ON_ANY_CONVEX_SET:
        if row.is_plain or not table.document:
            raise ShapeError(f"{spell(items)} is defined only on part of a space")
        table.extended_maps.add((row.template, function.name))
    return function


def on_the_whole_space(table: Table, formulas: Sequence[Formula]) -> Iterator[Formula]:
    """What is presumed where these formulas apply a notion to a function that may have a smaller domain."""
    for node in (node for node in walk(*formulas) if isinstance(node, Notion)):
        for name in sorted(name for name in symbol_names(*node.args) if (node.phrase, name) in table.extended_maps):
            yield maps.on_the_whole_space(name)


def _of_terms(
    parser: Parser, row: NotionRow, subject: Term, written: Mapping[str, Items], at: Item, named: Items = ()
) -> Formula:
    first, *others = row.of
    values = {first: subject, **{name: _value(parser, row, row.of[name], written[name], at) for name in others}}
    spelt = {first: named, **written}
    anchors = [maps.point(parser, parser.survey.head(spelt[name][0]).name) for name in row.of if row.of[name] in MAPS]
    points = [*anchors, *(values[name] for name in row.of if row.of[name] == "point")]
    if parser.table.draft:
        return _drafted(parser, row, values, points)
    space = maps.space(parser, points[0]) if points else Space()
    for name, sort in row.of.items():
        value = values[name]
        if sort == "point" and maps.space(parser, value).columns != space.columns:
            raise ShapeError("a point lies in another space")
        if sort == "matrix" and (not has_matrix_value(value) or side(value)):
            raise ShapeError("it is no square matrix")
        if sort in ("number", "integer", "variable") and linear.is_array(parser, value) and not row.is_plain:
            raise ShapeError("a vector stands where a number must")
        if sort in ("number", "integer") and value.varies:
            raise ShapeError("a parameter is random")
    if row.is_plain and "variable" in row.of.values() and linear.is_array(parser, subject):
        raise ShapeError("write what holds of its mean as an equation")
    return Scope({}, {}, space).said(row, list(values.values()))


def _drafted(parser: Parser, row: NotionRow, values: Mapping[str, Term], points: Sequence[Term]) -> Formula:
    """Declare the sorts. A distribution stands as an opaque statement, which ties it to its parameters."""
    table, chance = parser.table, "variable" in row.of.values()
    for name, sort in row.of.items():
        value = values[name]
        if sort == "variable" and isinstance(value, Sym):
            declare(parser, replace(value, args=(ALL,) * len(value.args)), "random")
        elif sort == "integer":
            declare(parser, value, "integer")
        elif sort == "matrix":
            introduced.declare_matrices(parser, value)
        elif sort == "number" and not chance:
            for letter in variables(value):
                declare(parser, letter, "scalar")
        table.mentions.append(Rel("!=", value, ZERO))
    table.mentions += [Rel("!=", Add(tuple(points)), ZERO)] if points else []
    if row.name == "member":
        declare(parser, points[0], "vector")
    if not chance:
        return TRUE
    args = tuple(values.values())
    return (
        Scope({}, {}).said(row, args)
        if row.name in ("centred", "unbiased")
        else Rel("=", Opaque(r"[ #1 \sim # ]", args), ONE)
    )


def _sequence(parser: Parser, items: Items, at: Item) -> Sym:
    """`M_k`, `(M_k)` or `(M_k)_{k \\ge 0}`, as its entry."""
    if (
        (group := lone(items, "group"))
        and group.sup is None
        and re.fullmatch(r"(\S+( \\ge [01]| \\in \\mathbb\{N\})?)?", spell(group.sub or ()))
    ):
        items = group.inside
    term = parser.term(items, at)
    if not (isinstance(term, Sym) and term.args and isinstance(term.args[-1], Sym) and not term.args[-1].args):
        raise ShapeError("a process must be a number with an index, such as M_k")
    declare(parser, replace(term, args=(ALL,) * len(term.args)), "random")
    return term


def _of_process(parser: Parser, row: NotionRow, written: Sequence[Items], at: Item) -> Formula:
    terms = [_sequence(parser, items, at) for items in written]
    index = variables(terms[0].args[-1])[0]
    terms = [replace(term, args=(*term.args[:-1], index)) for term in terms]
    if parser.table.draft:
        later = [substitute(term, {index: add(index, ONE)}) for term in terms]
        return And((Rel("!=", Expect(later[0], (terms[-1],)), terms[0]), Determined(terms[-1], (later[-1],))))
    slot = parser.table.domain(terms[-1])[-1]
    if slot is None or index.sort is not Sort.INTEGER:
        raise ShapeError("only a process in discrete time is understood")
    return Scope({}, {}, run=Run(index, *slot)).said(row, terms)


def signed(parser: Parser, left: Items, sign: Item, right: Items) -> Formula | None:
    """A notion that a sign stands for. None where the sign may mean something else."""
    try:
        if sign.text == ">" and spell(right) == "0" and spell(left) in parser.table.masses:
            conditional = any(has(group.inside, "mid") for group in parser.survey.calls.groups(spell(left)))
            kernel = conditional and len(masses.variables_of(parser, spell(left))) < 2
            return stated(parser, notion("kernel" if kernel else "mass_function"), left, {}, sign, positive=True)
        for row, subject, written in _signified(parser, left, sign, right):
            formula = stated(parser, row, subject, written, sign)
            return None if sign.text == "~" and parser.table.draft else formula
        return _ordered(parser, left, sign, right) if sign.text in _ORDERS and not sign.scripted else None
    except Unreadable:
        return None


def _signified(
    parser: Parser, left: Items, sign: Item, right: Items
) -> Iterator[tuple[NotionRow, Items, dict[str, Items]]]:
    texts = [item.text for item in right]
    if (
        sign.text == "in"
        and texts[::2] == [r"\partial", "("]
        and len(right) == 3
        and not right[0].scripted
        and not right[2].scripted
    ):
        yield notion("subgradient"), left, {"f": right[1:2], "z": right[2].inside}
    elif sign.text == "in" and spell(right) in parser.table.point_sets:
        yield notion("member"), left, {"C": right}
    elif sign.text in (r"\subset", r"\subseteq") and re.fullmatch(r"\\mathbb\{R\}\^\{[a-z]\}", spell(right)):
        yield notion("subset"), left, {}
    elif sign.text in ("in", "=") and texts[0] in ("argmin", "argmax") and len(right) == 3 and texts[2] == "(":
        over = re.fullmatch(r"(\S+) \\in \\mathbb\{R\}(\^\{\w\})?|(\S+)", spell(right[0].sub or ()))
        described = parser.table.maps.get(parser.survey.head(right[1]).name) == "function"
        if over and described and (over[1] or over[3]) == spell(right[2].inside) and not right[2].scripted:
            yield notion("minimiser" if texts[0] == "argmin" else "maximiser"), left, {"f": right[1:2]}
    elif sign.text == "~" and not sign.scripted and not has(left, "mid") and (law := distribution(parser, right)):
        yield law[0], left, law[1]


def distribution(parser: Parser, items: Items) -> tuple[NotionRow, dict[str, Items]] | None:
    """`N(m, v)`, unless conventions differ on what its parameters are."""
    if (
        len(items) != 2
        or items[0].kind != "letter"
        or not items[1].is_group("(", "[")
        or any(item.scripted for item in items)
    ):
        return None
    row = next((row for row in notions() if family_of(items[0].text) in row.symbols), None)
    args = split_at(items[1].inside, "comma")
    if row and row.name == "uniform" and (ends := _ends(items[1].inside)):
        args = ends
    elif (
        row
        and row.name == "uniform"
        and items[1].text == "("
        and parser.table.document
        and spell(items[1].inside) != "0 , 1"
    ):
        return None  # Some write the uniform distribution on the integers from a to b in the same way.
    if row is None or len(args) != len(row.of) - 1:
        return None
    last = spell(args[-1])
    if (row.name == "normal" and re.fullmatch(r"(\\sigma|\\tau|\\lambda|s)(_\{[^{}]*\})?", last)) or (
        row.name == "exponential" and last != "1" and not last.startswith(r"\lambda")
    ):
        return None  # It may be a standard deviation, a precision or a scale.
    return row, dict(zip(list(row.of)[1:], args, strict=True))


_ORDERS = {r"\succeq": "semidefinite", r"\preceq": "semidefinite", r"\succ": "definite", r"\prec": "definite"}


def _ordered(parser: Parser, left: Items, sign: Item, right: Items) -> Formula | None:
    """`A \\succeq B`, where a side is 0, a multiple of I, or a declared matrix. Other things have such orders too."""
    table = parser.table
    small, large = (parser.term(items, sign) for items in ((right, left) if "succ" in sign.text else (left, right)))
    if table.draft:
        names = [table.shape_of(node) for node in walk(small, large) if isinstance(node, Sym)]
        capitals = any(is_capital(shape.name) for shape in names)
        if capitals and (
            ZERO in (small, large) or Shape("I") in names or any(table.has(shape, "matrix") for shape in names)
        ):
            introduced.declare_matrices(parser, Add((small, large)))
        table.mentions += [Rel("!=", Add((small, large)), ZERO)]
        return None
    if (
        not all(term is ZERO or (has_matrix_value(term) and not side(term)) for term in (small, large))
        or small is large
    ):
        return None
    gap = large if small is ZERO else Neg(small) if large is ZERO else sub(large, small)
    with suppress(ShapeError):
        return definiteness(linear.WRITTEN.grid(gap), strict=_ORDERS[sign.text] == "definite")
    return Scope({}, {}).said(notion(_ORDERS[sign.text]), [gap])
