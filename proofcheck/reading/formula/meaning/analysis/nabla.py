"""Gradients, Hessians and partial derivatives, worked out by the chain rule where all that moves is known."""

from contextlib import suppress
from dataclasses import replace
from functools import partial as with_arguments

from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import linear, maps
from proofcheck.reading.formula.meaning.analysis.unfolding import unfolded
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.formula.symbols.table import ANYTHING, Range, Shape, letters_in
from proofcheck.reading.formula.syntax.items import OPERANDS, Cursor, Item, Items, has, lone, spell, split_at
from proofcheck.terms import (
    ALL,
    ZERO,
    Add,
    Column,
    Derivative,
    Expect,
    Notation,
    Num,
    Opaque,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    fresh,
    gradients,
    symbol_names,
    walk,
)
from proofcheck.terms.latex import to_latex
from proofcheck.terms.vectors import ShapeError, hessian_at

_REACH = "it is not clear whether the factors after the bracket are differentiated: add brackets around all of them"
_COORDINATE = r"\nabla"
"""In a draft, the family that stands for the entries of a gradient."""
_PARAMETER = r"\theta"
_FOLLOW_A_POLICY = (*"AJQVdpqv", r"\mu", r"\pi", r"\rho")
"""By custom values and distributions change with a parameter, whether or not they show it."""


def operand(parser: Parser, cursor: Cursor) -> Term:
    group, after = cursor.peek(), cursor.peek(1)
    followed = after is not None and (after.kind in OPERANDS or after.is_sign(r"\cdot", "*"))
    if group is not None and group.is_group("(", "[") and group.sup is None and followed and not parser.doubt(_REACH):
        return parser.factor(cursor)
    return parser.signed(cursor, parser.product)


def is_a_gradient(item: Item, cursor: Cursor) -> bool:
    """As `\\partial_x` is before `f(x)`."""
    group = cursor.peek(1)
    return item.text == r"\partial" and bool(
        lone(item.sub, "letter") and cursor.at("letter") and group and group.is_group("(")
    )


def read(parser: Parser, word: Item, cursor: Cursor) -> Term:
    start = cursor.place - 1
    letter, group = cursor.peek(), cursor.peek(1)
    if letter is None or letter.kind != "letter" or group is None or not group.is_group("("):
        if value := _of_an_expression(parser, word, cursor):
            return value
        parser.factor(cursor)
        return _as_a_vector(parser, opaque.uninterpreted(parser, cursor.since(start)), square=word.sup is not None)
    cursor.place += 2
    return parser.scripted(_of_a_value(parser, word, letter, group.unscripted()), group)


def _of_a_value(parser: Parser, word: Item, letter: Item, group: Item) -> Term:
    """`\\nabla f(x)`, which reaches no further than the bracket."""
    if (value := _in_one_coordinate(parser, word, letter, group)) is not None:
        return value
    plain = word.sub is None or spell(word.sub) == spell(group.inside)
    if parser.table.definitions and not parser.table.draft:
        point = word if word.sub else replace(word, sub=group.inside)
        body, variable = parser.term([letter, group], word), _variable(parser, point)
        hidden = variable and unfolded(parser.table, body, parser.table.shape_of(variable).name)
        if hidden and (value := _by_the_chain_rule(parser, point, body)):
            return value
    if (
        plain
        and word.sup is None
        and not _is_labelled(letter, word)
        and (value := maps.gradient(parser, letter, group))
    ):
        return value
    if plain and spell(word.sup or ()) == "2" and (value := maps.gradient(parser, letter, group)):
        if isinstance(value, Column):
            return hessian_at(maps.whole(parser, letter), value.args[-1])
    elif value := _by_the_chain_rule(parser, word, parser.term([letter, group], word)):
        return value
    if plain and word.sup is None and (value := _of_one_number(parser, letter, group)):
        return value
    name = opaque.uninterpreted(parser, [word, letter])
    pieces, points = split_at(group.inside, "comma", "semicolon"), parser.arguments(group)
    moved = [point for point, piece in zip(points, pieces, strict=True) if _is_its_point(word, group, piece)][:1]
    slope = _as_a_vector(parser, opaque.applied(name, points, *moved), square=word.sup is not None)
    tied = parser.table.draft and word.sup is None and word.text == "nabla" and word.sub is None
    return add(slope, *moved) if tied else slope


def _of_one_number(parser: Parser, letter: Item, group: Item) -> Term | None:
    """At a point that a document squares or divides by, the gradient is the derivative."""
    table = parser.table
    value = parser.term([letter, group], group) if table.document and not table.draft else None
    if not (isinstance(value, Sym) and len(value.args) == value.subscripts + 1) or linear.is_array(parser, value):
        return None
    *indices, point = value.args
    if not isinstance(point, Sym) or table.shape_of(point) not in table.numbers or linear.is_array(parser, point):
        return None
    variable = fresh(table.bound("x", Sort.REAL), value)
    slope = Derivative(variable, point, replace(value, args=(*indices, variable)))
    return Notation("written", (Opaque(r"\nabla #1", (value,)),), slope)


def _in_one_coordinate(parser: Parser, word: Item, letter: Item, group: Item) -> Term | None:
    """`\\nabla_i f(x)` is an entry of the gradient. Of a function with several arguments it may be a whole block."""
    index = lone(word.sub, "letter")
    if index is None or index.text not in ("i", "j", "k") or word.sup is not None or _is_labelled(letter, word):
        return None
    if any(item.text == index.text for item in group.inside) or not (whole := maps.gradient(parser, letter, group)):
        return None
    place = parser.term([index], word)
    if parser.table.draft:
        parser.table.mentions.append(Rel("!=", whole, ZERO))
        return parser.table.symbol(_COORDINATE, (place,))
    return linear.entry_at(parser, whole, [place])


def _is_its_point(word: Item, group: Item, argument: Items) -> bool:
    """A gradient is taken in the argument that its subscript names, or else in the one before a semicolon."""
    if word.sub is None:
        return has(group.inside, "semicolon") and not has(group.inside, "comma") and argument[0] is group.inside[0]
    return len(argument) == 1 and core(argument[0].text) == core(spell(word.sub))


def _is_labelled(letter: Item, word: Item) -> bool:
    return bool(letters_in(spell(word.sub or ())) & letters_in(spell([*(letter.sub or ()), *(letter.sup or ())])))


def _of_an_expression(parser: Parser, word: Item, cursor: Cursor) -> Term | None:
    """The cursor moves only if it is worked out. In `\\nabla \\log p(x) R` the gradient is of the logarithm alone."""
    start, first = cursor.place, cursor.peek()
    if first is None or _variable(parser, word) is None:
        return None
    body = parser.factor(cursor) if first.text in ("log", "ln") else operand(parser, cursor)
    value = ZERO if isinstance(body, Num) else _by_the_chain_rule(parser, word, body)
    cursor.place = cursor.place if value else start
    return value


def _variable(parser: Parser, word: Item) -> Sym | None:
    """With no subscript, it is the parameter of a text that has one."""
    if word.sub is None:
        return parser.table.symbol(_PARAMETER) if _PARAMETER in parser.survey.names else None
    point = parser.term(word.sub, word) if lone(word.sub, "letter") else None
    return point if isinstance(point, Sym) else None


def _by_the_chain_rule(parser: Parser, word: Item, body: Term) -> Term | None:
    table, point, second = parser.table, _variable(parser, word), spell(word.sup or ()) == "2"
    if point is None or (word.sup is not None and not second):
        return None
    if table.draft:
        table.mentions.append(Rel("!=", body, body))
        table.differentiated_in[point.name] = None
        known = table.has(table.shape_of(point), "vector") or table.has(table.shape_of(point), "matrix")
        return (
            Opaque("#1", (body,), Sort.MATRIX) if second else Add((point, ZERO)) if known else Opaque("#1", (body, ALL))
        )
    written, body = body, unfolded(table, body, table.shape_of(point).name) or body
    if linear.is_array(parser, body) or any(isinstance(node, Expect) for node in walk(body)):
        return None
    hidden = with_arguments(hidden_gradient, parser, point)
    following = [node for node in walk(body) if isinstance(node, Sym | Opaque) and hidden(node)]
    if linear.is_array(parser, point):
        known = bool(following) or point.name in symbol_names(body)
    else:
        # A parameter of no declared shape has no entries to calculate with.
        holders = [node for node in walk(body) if point in node.children]
        known = bool(following) and set(following).issuperset(holders)
    if not known or not _is_fixed_beside(parser, body, point, bool(following)):
        return None
    with suppress(ShapeError):
        if not second:
            slope = gradients.gradient(body, point, _axis(parser, body, point), hidden)
            return Notation("gradient", (point, written), slope)
        if isinstance(point, Column) and not following:
            return Notation("gradient", (point, point, written), gradients.hessian(body, point))
    return None


def _axis(parser: Parser, body: Term, point: Sym) -> Range | None:
    """The one axis of the vectors that functions are applied to in the body."""
    applied = (node.args[-1] for node in walk(body) if isinstance(node, Sym) and node.args)
    moving = (at for at in applied if linear.is_vector(parser, at) and point.name in symbol_names(at))
    axes = {tuple(linear.axes(parser, at)) for at in moving}
    return axes.pop()[0] if list(map(len, axes)) == [1] else None


def hidden_gradient(parser: Parser, point: Sym, symbol: Sym | Opaque) -> Term | None:
    """An unknown vector, for a symbol that changes with the point and is no function of it alone, as a policy."""
    table, own = parser.table, Shape(parser.table.shape_of(point).name)
    moving = [arg for arg in symbol.args if point.name in symbol_names(arg)]
    if linear.is_array(parser, symbol) or moving not in ([], [point]):
        return None
    if isinstance(symbol, Opaque):
        follows = bool(moving) or not letters_in(symbol.template).isdisjoint((own, Shape(r"\pi")))
        template = symbol.template
    else:
        shape = table.shape_of(symbol)
        labels = letters_in(symbol.name.partition("(")[0]) - {Shape(core(symbol.name))}
        usual = (
            own.name == _PARAMETER
            and symbol.args
            and (core(symbol.name) in _FOLLOW_A_POLICY or Shape(r"\pi") in labels)
        )
        alone = len(symbol.args) - symbol.subscripts == 1 and linear.is_array(parser, point)
        follows = own in labels or (not alone if moving else bool(usual) and shape.name != own.name)
        template = to_latex(replace(symbol, args=tuple(Sym(f"#{place + 1}") for place in range(len(symbol.args)))))
    return _as_a_vector(parser, Opaque(rf"\nabla_{{{own.name}}} {template}", symbol.args)) if follows else None


def _as_a_vector(parser: Parser, term: Opaque, *, square: bool = False) -> Opaque:
    if square or (parser.table.traits["matrix"] and not parser.table.draft):
        return Opaque(term.template, term.args, Sort.MATRIX)
    return Opaque(f"{{{term.template}}}_{{#{len(term.args) + 1}}}", (*term.args, ALL))


def _is_fixed_beside(parser: Parser, body: Term, point: Sym, labelled: bool = False) -> bool:
    """Whether nothing else in the body may change with the point, but for what is `labelled` with it."""
    table = parser.table
    full = table.shape_of(point)
    own = {ANYTHING, full, Shape(full.name), *(shape for shape, whole in table.wholes.items() if whole == full)}
    own |= set[Shape]().union(*(table.ingredients.get(shape, ()) for shape in own))
    leaves = [node for node in walk(body) if isinstance(node, Sym | Opaque)]
    leaves = [leaf for leaf in leaves if not (labelled and hidden_gradient(parser, point, leaf))]
    named = [leaf for leaf in leaves if isinstance(leaf, Sym) and leaf.name != point.name]
    others = set(map(table.shape_of, named))
    others |= {shape for shape, whole in table.wholes.items() if whole in others}
    unknown = any(isinstance(leaf, Opaque) and (not labelled or point.name in symbol_names(leaf)) for leaf in leaves)
    if unknown or any(shape.name == full.name for shape in others):
        return False
    return not others & own and not any(own & table.depends.get(shape, set()) for shape in others)


def partial(parser: Parser, above: Items, below: Items, cursor: Cursor, at: Item) -> Term | None:
    """A first derivative in one entry of a declared vector. The cursor moves only if it is understood."""
    table, start = parser.table, cursor.place
    if len(below) != 2 or above[0].sup is not None or below[1].kind != "letter" or at.scripted:
        return None
    head = parser.survey.head(below[1])
    if len(head.indices) != 1 or head.power or not table.has(Shape(head.name), "vector"):
        return None
    entry = parser.term(below[1:], at)
    written = parser.term(with_its_arguments(parser, above[1:], below[1]), at) if above[1:] else operand(parser, cursor)
    if table.draft:
        return Add((written, entry))
    body = unfolded(table, written, head.name) or written
    explicit = isinstance(entry, Sym) and entry.name in symbol_names(body) and len(entry.args) == 1
    if isinstance(entry, Sym) and explicit and not linear.is_array(parser, add(body, entry)):
        point = replace(entry, args=(ALL,))
        with suppress(ShapeError):
            if not any(isinstance(node, Expect) for node in walk(body)) and _is_fixed_beside(parser, body, entry):
                slope = gradients.gradient(body, point, _axis(parser, body, point))
                return Notation("partial", (entry, written), linear.entry(slope, entry.args))
    cursor.place = start
    return None


def with_its_arguments(parser: Parser, name: Items, variable: Item) -> Items:
    """The f of `df/dx` is `f(x)` or `f(x, y)`, in a text that applies f to nothing else."""
    if letter := lone(name, "letter"):
        groups = parser.survey.calls.groups(parser.survey.head(letter).name)
        written = {spell(group.inside) for group in groups}
        plain = groups and all(lone(piece, "letter") for piece in split_at(groups[0].inside, "comma"))
        if len(written) == 1 and plain and any(item.text == variable.text for item in groups[0].inside):
            return [letter, groups[0].unscripted()]
    return name


def along_a_line(parser: Parser, body: Term, variable: Sym) -> Term | None:
    """The derivative in a number, if that moves a vector to which a function is applied."""
    if parser.table.draft or linear.is_array(parser, body) or (axis := _axis(parser, body, variable)) is None:
        return None
    with suppress(ShapeError):
        return gradients.gradient(body, variable, axis)
    return None
