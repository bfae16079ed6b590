"""A letter and what follows it: a constant, a variable, an entry of a family, or the value of a function."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.analysis import densities, masses
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols import guesses
from proofcheck.reading.formula.symbols.names import FUNCTION_LETTERS, Head, core, is_capital, is_counted, is_upright
from proofcheck.reading.formula.symbols.prefixes import INCREMENTS
from proofcheck.reading.formula.symbols.table import Shape
from proofcheck.reading.formula.syntax.items import (
    OPERANDS,
    Cursor,
    Item,
    Items,
    has,
    lone,
    neighbours,
    spell,
    split,
    split_at,
    split_on,
)
from proofcheck.reading.formula.syntax.limits import check_size
from proofcheck.reading.formula.syntax.vocabulary import BINDING
from proofcheck.terms import EULER, PI, Call, Derivative, Div, Opaque, Sort, Term, add, call, covariance, mul, variance

_MATRIX_VALUED = (r"\mathrm{diag}", r"\mathrm{vec}", r"\mathrm{adj}", r"\mathrm{Diag}")
_BESIDE_BETA = (r"\Gamma", r"\mathrm{Bet}", r"\mathrm{Beta}")
_ITERATE = "a power on the name of a function may also mean that it is applied again: write f(x)^2 or f(f(x))"
_SPECIAL = (r"\Phi", r"\Gamma", r"\zeta")


def read(parser: Parser, letter: Item, cursor: Cursor) -> Term:
    start = cursor.place - 1
    group = cursor.peek()
    if letter.kind == "differential" or _operates(parser, letter, group):
        operand = _skip_operand(parser, letter, cursor)
        number = letter.text in INCREMENTS and cursor.last.kind != "number" and not linear.is_array(parser, operand)
        return opaque.uninterpreted(parser, cursor.since(start), Sort.REAL if number else None)
    head = parser.survey.head(letter)
    if (
        parser.table.draft
        and head.name not in parser.table.masses | parser.table.operands
        and _may_be_fixed_by_custom(parser, letter, head, group)
    ):
        mentions = opaque.mentioned(parser.survey, cursor.items[start : start + 2])
        parser.table.guess(guesses.CUSTOMARY, *(shape for item, shape in mentions if item is letter))
    if parser.table.masses and (spelt := masses.spelt_out(parser, letter, cursor)):
        return parser.scripted(parser.term(spelt, letter), cursor.last)
    if group is not None and _takes(parser, letter, head, group):
        cursor.take()
        return parser.scripted(_applied(parser, letter, head, group), group)
    if group is not None and head.name not in parser.bound and parser.survey.prefixes.is_sampled(letter, group):
        return parser.scripted(opaque.uninterpreted(parser, [letter, cursor.take().unscripted()]), group)
    return parser.raised(_named(parser, letter, head), head.power, letter)


def _operates(parser: Parser, letter: Item, after: Item | None) -> bool:
    """Read so, the term is unknown, which also covers the reading in which the letter is a factor."""
    if after is None or letter.text in parser.bound or not parser.survey.prefixes.operates(letter, after):
        return False
    if is_upright(letter.text):
        return not after.is_group("(", "[", r"\{")
    return not (after.is_group("(") and parser.survey.calls.is_called(letter))


def _skip_operand(parser: Parser, operator: Item, cursor: Cursor) -> Term:
    """Gives the first of its factors."""
    first = parser.factor(cursor)
    if (operator.kind == "differential" or operator.text in INCREMENTS) and cursor.last.kind != "number":
        return first
    while (item := cursor.peek()) is not None and item.kind in OPERANDS and not item.spaced:
        if item.kind == "letter" and _operates(parser, item, cursor.peek(1)):
            break
        parser.factor(cursor)
    return first


def _may_be_fixed_by_custom(parser: Parser, letter: Item, head: Head, after: Item | None) -> bool:
    """No counterexample may choose the imaginary unit, a unit of measure, `f^{(2)}`, or a bare f beside `f(x)`."""
    survey = parser.survey
    if is_counted(head.name):
        return survey.calls.is_called(letter) or survey.has_other_forms(letter)
    if survey.calls.is_loose(letter) and not (after and after.is_group("(")):
        return not survey.document or core(head.name) in FUNCTION_LETTERS
    return letter.text in survey.imaginary or (letter.text in survey.units and letter.text not in survey.subjects)


def is_applied(parser: Parser, written: Items, term: Term, group: Item) -> bool:
    """Whether brackets hold the argument of the factor before them, as in `(f + g)(x)` and `\\frac{df}{dx}(0)`."""
    calls = parser.survey.calls
    unknown = isinstance(term, Opaque)
    single = calls.is_single(group) and group.sup is None
    compound = written[0].kind in ("group", "frac", "accented") and not written[0].is_group(r"\|")
    bare = list(_unapplied(written)) if compound else []
    usual = [letter for letter in bare if core(letter.text) in FUNCTION_LETTERS]
    capitals = bool(bare) and all(is_capital(letter.text) for letter in bare) and not written[0].is_group("|")
    if single and lone(group.inside, "letter") and capitals:
        return not is_capital(group.inside[0].text)
    if single:
        return unknown or bool(usual) or any(map(calls.is_called, bare))
    return any(map(calls.is_map, bare)) or any(unknown or calls.is_called(letter) for letter in usual)


def pointwise(parser: Parser, functions: Item, cursor: Cursor) -> Item | None:
    """`(f - 2g)(x)` and `|f - g|(x)` with the argument written after each function."""
    calls, group = parser.survey.calls, cursor.peek()
    before = cursor.items[: cursor.place - 1][-1:]
    if not all(item.kind == "number" or item.is_sign("+", "-") or item.text in BINDING for item in before):
        return None  # What stands before may be an operator on functions.

    def is_function(item: Item) -> bool:
        return item.kind == "letter" and calls.is_called(item)

    def is_number(item: Item) -> bool:
        declared = item.kind == "letter" and parser.table.has(Shape(item.text), "scalar") and not is_function(item)
        return item.kind == "number" or declared

    if not (group and group.is_group("(") and functions.is_group("(", "|")) or functions.scripted or group.spaced:
        return None
    if group.scripted or not (calls.is_single(group) or has(group.inside, "comma")) or is_function(group.inside[0]):
        return None
    summands = split(functions.inside, lambda item: item.is_sign("+", "-"))
    for summand in summands:
        if not (summand and is_function(summand[-1]) and all(map(is_number, summand[:-1]))):
            return None
        if parser.survey.head(summand[-1]).power is not None:
            return None
    inside = (each for item in functions.inside for each in ((item, group) if is_function(item) else (item,)))
    return replace(functions, parts=(tuple(inside),))


def _unapplied(items: Items) -> Iterator[Item]:
    """The letters outside scripts and arguments that have no argument of their own."""
    for before, item, after in neighbours(items):
        if item.kind == "letter" and not (after and after.is_group("(")):
            yield item
        elif not (before and before.kind in ("letter", "word") and item.is_group("(", "[")):
            yield from (letter for part in item.parts for letter in _unapplied(part))


def _takes(parser: Parser, letter: Item, head: Head, group: Item) -> bool:
    if group.is_group("[", r"\{") and is_upright(head.name) and not group.spaced:
        return True
    if not group.is_group("(") or (head.name in parser.bound and not head.indices and not has(group.inside, "comma")):
        return False
    if parser.table.has(Shape(head.name), "function") or (head.name in parser.table.masses and not head.indices):
        return True
    if head.name in parser.table.operands and parser.survey.calls.is_single(group):
        return True
    role = parser.survey.calls.role(letter, group)
    scalar = parser.table.has(Shape(head.name), "scalar")
    listed = head.indices or has(group.inside, "comma", "mid")
    if role == "call" and scalar and not listed and parser.survey.calls.is_torn(letter):
        role = "likely call"
    if role in ("call", "product"):
        return role == "call"
    if role == "likely product" and not parser.table.document and scalar:
        return False
    if role == "likely product" and Shape(head.name, len(head.indices)) in parser.table.matrix_sizes:
        return False
    name = head.name.replace("#", r"\cdot")
    advice = rf"write {name} \cdot (...) for a product, or declare {name} \text{{ is a function}}"
    return (role == "likely call") != parser.doubt(f"{name}(...) may be a value of a function or a product: {advice}")


def _named(parser: Parser, letter: Item, head: Head) -> Term:
    name, table = head.name, parser.table
    if name.startswith((r"\textcircled", r"\mathbb")):
        if head.indices:
            return opaque.uninterpreted(parser, [replace(letter, sup=None if head.power else letter.sup)])
        return Opaque(name, (), Sort.REAL, name.startswith(r"\textcircled"))
    if not head.indices:
        if name in parser.bound:
            return parser.bound[name]
        exponent = head.power is not None and not (
            len(head.power) == 1 and core(head.power[0].text) in "0123456789ijkmnT"
        )
        described = Shape(name) in table.undescribed and not (name == "e" and exponent)
        if described and name in ("e", r"\pi"):
            table.guess(guesses.CUSTOMARY, Shape(name))
        redefined = described or f"variable {name}" in parser.survey.marks
        if name in ("e", r"\pi") and not redefined and not table.has(Shape(name), "vector"):
            return EULER if name == "e" else PI
    if letter.text in ("I", r"\mathbf{I}") and (table.traits["matrix"] or table.tables) and not table.draft:
        sizes = split_on(letter.sub, r"\times")[:1] if letter.sub else []
        return Call("identity", tuple(parser.term(size, letter) for size in sizes))
    return opaque.symbol(parser, name, tuple(parser.term(index, letter) for index in head.indices))


def _applied(parser: Parser, letter: Item, head: Head, group: Item) -> Term:
    name, table = head.name, parser.table
    named = None if head.indices else densities.density(parser, name, group)
    named = named or densities.divergence(parser, head, group)
    if conditional := named or _conditional(parser, letter, head, group):
        densities.note_family(parser, head, group, conditional)
        return parser.raised(conditional, head.power, letter)
    count = 1 + sum(item.kind in ("comma", "semicolon") for item in group.inside)
    shape = Shape(name, len(head.indices), count)
    # In other people's texts p(x) and p(y) are different densities.
    density = table.document and name in ("p", "q") and not head.indices and not _indexed(group)
    if density and name not in table.masses and _keeps_its_letters(parser, name, group):
        table.guess(guesses.DENSITY, shape)
    density = density and name not in table.masses and not _keeps_its_letters(parser, name, group)
    transposed = spell(head.power or ()) == r"\top"
    inverse = head.power is not None and not transposed and not lone(head.power, "number")
    iterated = lone(head.power, "number") is not None and count == 1 and parser.doubt(_ITERATE)
    one_sided = any(spell(item.sup or ()) == "+" for item in group.inside[-1:])
    unclear = density or iterated or one_sided or parser.survey.calls.mixes_separators(letter, group)
    if unclear or has(group.inside, "mid", "relation", "foreign", "text", "dots", "colon"):
        return densities.by_its_letters(parser, head, group, opaque.whole(parser, shape)) or opaque.uninterpreted(
            parser, [letter, group.unscripted()], None if inverse else Sort.REAL
        )
    if inverse:
        function, values = opaque.uninterpreted(parser, [letter]), parser.arguments(group)
        whole = opaque.whole(parser, shape)
        array = any(linear.is_array(parser, term) for term in (function, *values)) or whole.sort is Sort.MATRIX
        return replace(opaque.applied(function, values, whole), sort=Sort.MATRIX if array else Sort.REAL)
    indices = tuple(parser.term(index, letter) for index in head.indices)
    args = parser.arguments(group, places=count > 1)
    defined = table.draft or table.has(shape, "function") or parser.survey.calls.is_map(letter)
    defined = defined or table.has(shape, "vector") or table.has(shape, "matrix")
    term: Term
    if name == r"\Gamma" and len(args) == 1 and not indices and not linear.is_array(parser, args[0]):
        term = Call("gamma", args)
    elif not indices and len(args) == 2 and (standard := _standard(parser, name, *args)):
        term = standard
    elif name in _MATRIX_VALUED or (not defined and (is_upright(name) or core(name) in _SPECIAL)):
        slots = [f"#{number}" for number in range(1, len(indices) + len(args) + 1)]
        scripts, written = slots[: len(indices)], slots[len(indices) :]
        shown = name.replace("#", r"\cdot") + (f"_{{{', '.join(scripts)}}}" if scripts and "#" not in name else "")
        sort = Sort.MATRIX if name in _MATRIX_VALUED else Sort.REAL
        term = Opaque(f"{shown}({', '.join(written)})", indices + args, sort)
    elif not table.draft and (derived := _primed(parser, shape, indices, args)):
        term = derived
    else:
        term = opaque.symbol(parser, name, indices, args)
        densities.note_family(parser, head, group, term)
    return parser.raised(term, head.power, letter)


def _standard(parser: Parser, name: str, first: Term, second: Term) -> Term | None:
    """Correlation, and the beta function in a text that speaks of the gamma function or the beta distribution."""
    if linear.is_array(parser, first) or linear.is_array(parser, second):
        return None
    if name in (r"\mathrm{Corr}", r"\mathrm{corr}", r"\mathrm{Cor}"):
        check_size(add(first, second), 0)
        return Div(covariance(first, second), mul(call("sqrt", variance(first)), call("sqrt", variance(second))))
    if name in ("B", r"\mathrm{B}") and not parser.survey.names.isdisjoint(_BESIDE_BETA):
        return Div(mul(call("gamma", first), call("gamma", second)), call("gamma", add(first, second)))
    return None


def _conditional(parser: Parser, letter: Item, head: Head, group: Item) -> Term | None:
    """A policy `\\pi(a|s)` or a transition `P(s'|s,a)` is a family. Other densities change with their letters."""
    pieces = split_at(group.inside, "mid", "comma")
    if not all(lone(piece, "letter") for piece in pieces) or len(pieces) < 2 or group.inside[1].kind != "mid":
        return None
    letters = "".join(core(piece[0].text) for piece in pieces)
    policy = core(head.name) in (r"\pi", r"\mu") and re.fullmatch("[abu][sxi]", letters)
    usual = policy or re.fullmatch("(ss|xx|ji)[au]", letters)
    plain = all(not is_capital(piece[0].text) and not piece[0].scripted for piece in pieces)
    if "#" in head.name or not (usual or (plain and _is_summed(parser, head.name, group))):
        return None
    subscript = f"_{{{','.join('#' * len(head.indices))}}}" if head.indices else ""
    name = rf"{head.name}{subscript}(# \mid {', '.join('#' * (len(pieces) - 1))})"
    return opaque.symbol(parser, name, tuple(parser.term(index, letter) for index in (*head.indices, *pieces)))


def _keeps_its_letters(parser: Parser, name: str, group: Item) -> bool:
    """Whether the text has no other density of this name and form, as p(y) is beside p(x)."""
    alike = (other for other in parser.survey.calls.groups(name) if _form(other) == _form(group))
    return all(_letters(other) == _letters(group) for other in alike)


def _letters(group: Item) -> list[str]:
    """`p(x)`, `p(x')`, `p(x_i)` and `p(X)` are values of one density."""
    return [core(item.text).lower() if item.kind == "letter" else spell([item]) for item in group.inside]


def _form(group: Item) -> list[str]:
    return [item.kind for item in group.inside if item.kind in ("comma", "semicolon", "mid")]


def _is_summed(parser: Parser, name: str, group: Item) -> bool:
    """Whether it is the one conditional of its name, and is over an index."""
    return parser.survey.is_index(group.inside[0].text) and _keeps_its_letters(parser, name, group)


def _indexed(group: Item) -> bool:
    return all(item.kind in ("comma", "number") or core(item.text) in "ijk" for item in group.inside)


def _primed(parser: Parser, shape: Shape, indices: tuple[Term, ...], args: tuple[Term, ...]) -> Term | None:
    """A prime on a function of one real variable is a derivative. On anything else it is part of the name."""
    table = parser.table
    letter, *labels = re.split("(?=[_^])", shape.name, maxsplit=1)
    plain = shape._replace(name="".join([letter.replace("'", ""), *labels]))
    if plain == shape or len(args) != 1 or plain not in table.seen or table.domains.get(plain, (None,))[-1] is not None:
        return None
    if is_capital(letter) and table.has(shape._replace(brackets=0), "vector"):
        return None  # Beside `\|V - V'\|` it is another function.
    variable = table.bound("x", Sort.REAL)
    if any(variable in index.free for index in indices):
        return None
    term: Term = opaque.symbol(parser, plain.name, indices, (variable,))
    for _ in range(letter.count("'") - 1):
        term = Derivative(variable, variable, term)
    return Derivative(variable, args[0], term)
