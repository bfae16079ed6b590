"""Statements in which a limit, an order of growth, or a supremum over real numbers is one whole side."""

from dataclasses import replace

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.algebra.operators import limit
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.formula.symbols.table import Shape
from proofcheck.reading.formula.syntax.items import Cursor, Item, Items, has, lone, sequences, spell, split_on
from proofcheck.reading.formula.syntax.reach import bound_letters
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    ZERO,
    And,
    Big,
    Div,
    Expect,
    Forall,
    Formula,
    Implies,
    Neg,
    Node,
    Opaque,
    Rel,
    Relation,
    Sort,
    Sym,
    Tends,
    Term,
    add,
    all_of,
    conjuncts,
    fresh,
    of_partial_sums,
    provided,
    some_value,
    sub,
    substitute,
    variables,
    walk,
)

_COUNTS = tuple("nkmNTKH")
"""Letters that go to infinity through the integers."""
_ORDERS = {"O": "O", r"\mathcal{O}": "O", r"\mathrm{O}": "O", "o": "o"}
_MIRRORED: dict[str, Relation] = {"=": "=", "<=": ">=", ">=": "<="}


def stated(parser: Parser, left: Items, sign: Item, right: Items) -> Formula | None:
    """None if the statement is of another kind, or its other symbols may change with the variable."""
    if sign.scripted:
        return None
    try:
        if sign.text == r"\to":
            return _arrow(parser, left, sign, right)
        for one, other, op in ((left, right, sign.text), (right, left, _MIRRORED.get(sign.text))):
            if op == "=" and one[0].text == "lim" and one[0].kind == "word":
                return _limit(parser, one, other)
            if op in _MIRRORED and one[0].text in ("sup", "inf", "max", "min") and one[0].kind == "word":
                return _extreme(parser, one, _MIRRORED[_MIRRORED[op]], other)
        if sign.text == "=" and left[0].text == "sum" and spell(right) in (r"\infty", r"+ \infty"):
            return _divergence(parser, left, sign)
        if sign.text == "=" and len(right) == 2 and right[0].text in _ORDERS.keys() & parser.survey.valueless:
            return _order(parser, left, sign, right)
    except Unreadable:
        return None
    return None


def _divergence(parser: Parser, items: Items, sign: Item) -> Formula | None:
    series = None if parser.table.draft else parser.term(items, sign)
    if not isinstance(series, Big) or series.op != "sum" or series.upper is not INF or series.varies:
        return None
    return None if linear.is_array(parser, series) else of_partial_sums(series, INF)


def _is_plain(parser: Parser, *sides: Items) -> bool:
    items = [item for side in sides for sequence in sequences(side) for item in sequence]
    return not any(item.text in parser.survey.valueless for item in items) and not any(
        has(side, "comma") for side in sides
    )


def _variable(parser: Parser, name: str) -> Sym:
    counted = name in _COUNTS or parser.table.has(Shape(name), "integer")
    return parser.table.bound(
        name, Sort.INTEGER if counted and not parser.table.has(Shape(name), "real") else Sort.REAL
    )


def _operand(parser: Parser, items: Items, name: str, variable: Sym) -> Term | None:
    """All that follows the operator, if that is one product."""
    cursor = Cursor(items[1:])
    if any(item.kind in ("foreign", "error") for item in items):
        return None
    with parser.binding({} if parser.table.draft else {name: variable}):
        body = parser.signed(cursor, parser.product)
    return body if cursor.peek() is None else None


def _settled(parser: Parser, name: str, variable: Sym, body: Term, value: Term) -> bool:
    """Whether the body shows all its dependence on the variable. A draft only notes how its indices are used."""
    table = parser.table
    if table.draft:
        entries = any(isinstance(node, Sym) and node.args for node in walk(body))
        # The step to the next index shows that the sequence has no end.
        later = substitute(body, {Sym(name): add(Sym(name), ONE)})
        table.mentions += [Rel("!=", body, later), Rel("!=", value, ZERO)] if entries else []
        return False
    nodes = list(walk(body, value))
    if (
        variable not in body.free
        or name in {core(each.name) for each in value.free}
        or any(isinstance(node, Opaque) for node in nodes)
    ):
        return False
    if body.varies or value.varies or linear.is_array(parser, body) or linear.is_array(parser, value):
        return False
    tied = {Shape(name)}
    stated = [
        {Shape(each.name) for each in root.free} for root in table.hypotheses if not _is_about_entries(root, name)
    ]
    for _ in stated:
        tied = tied.union(*(letters for letters in stated if letters & tied))
    held = {
        table.shape_of(node)
        for node in nodes
        if isinstance(node, Sym) and node is not variable and (node.args or node in body.free | value.free)
    }
    averaged = any(isinstance(node, Expect) for node in nodes) and not tied.isdisjoint(table.in_distributions)
    marked = any(shape.name.startswith((r"\bar", r"\hat")) and not shape.subscripts for shape in held)
    return not (
        averaged
        or marked
        or held & tied
        or any(Shape(name) in table.depends.get(shape, ()) for shape in held if shape == Shape(shape.name))
    )


def _is_about_entries(root: Node, name: str) -> bool:
    """`a_n \\le c/n` is a statement for all n, and does not tie c to n. Nor does a limit."""
    if isinstance(root, Rel) and isinstance(root.lhs, Opaque) and r" \to " in root.lhs.template:
        return True
    return any(
        isinstance(node, Sym) and any(each.name == name for arg in node.args for each in arg.free)
        for node in walk(root)
    )


def _limit(parser: Parser, items: Items, other: Items) -> Formula | None:
    word = items[0]
    halves = split_on(word.sub or (), r"\to")
    letter = lone(halves[0], "letter")
    if (
        len(halves) != 2
        or letter is None
        or letter.scripted
        or word.sup is not None
        or not _is_plain(parser, items[1:], other)
    ):
        return None
    if not halves[1] or halves[1][-1].kind == "sign" or spell(halves[1][-1].sup or ()) not in ("", "+", "-"):
        return None
    *front, last = halves[1]
    target, side = limit(parser, [*front, replace(last, sup=None)], word), spell(last.sup or ())
    variable = _variable(parser, letter.text)
    if target is not INF and variable.sort is Sort.INTEGER:
        return None
    body, value = _operand(parser, items, letter.text, variable), limit(parser, other, word)
    if body is None or not _settled(parser, letter.text, variable, body, add(value, target)):
        return None
    if side and target not in (INF, NEG_INF):
        step = Div(ONE, variable) if side == "+" else Neg(Div(ONE, variable))
        body = substitute(body, {variable: step if target is ZERO else add(target, step)})
        target = INF
    return Tends("limit", variable, target, value, body)


def _running(parser: Parser, items: Items, among: tuple[str, ...]) -> str | None:
    """The only one of these letters that is free in the items."""
    everything = [item for sequence in sequences(items) for item in sequence]
    bound = {letter.text for item in everything if item.kind == "word" for letter in bound_letters(item.sub or ())}
    names = {item.text for item in everything if item.kind == "letter" and item.text in among} - bound
    return names.pop() if len(names) == 1 else None


def _arrow(parser: Parser, left: Items, sign: Item, right: Items) -> Formula | None:
    """`a_n \\to c`, where nothing but n can be what grows."""
    name = _running(parser, left, (*_COUNTS, "t", "i", "j"))
    if name not in ("n", "k") or not _is_plain(parser, left, right) or has(left, "foreign"):
        return None
    variable = _variable(parser, name)
    with parser.binding({} if parser.table.draft else {name: variable}):
        body = parser.term(left, sign)
    value = limit(parser, right, sign)
    sequence = any(isinstance(node, Sym) and node.subscripts for node in walk(body))
    if (
        not (sequence or body.free == {variable})
        or body is variable
        or not _settled(parser, name, variable, body, value)
    ):
        return None
    return Tends("limit", variable, INF, value, body)


def _order(parser: Parser, left: Items, sign: Item, right: Items) -> Formula | None:
    """`f = O(g)`, where one count is all that may grow."""
    word, group = right
    name = _running(parser, [*left, group], (*_COUNTS, "t", "d"))
    if (
        name not in (*_COUNTS, "t")
        or word.scripted
        or group.scripted
        or not group.is_group("(")
        or not _is_plain(parser, left, group.inside)
    ):
        return None
    variable = _variable(parser, name)
    with parser.binding({} if parser.table.draft else {name: variable}):
        size, order = parser.term(left, sign), parser.term(group.inside, group)
    if not parser.table.draft and (variable not in size.free or not order.free <= {variable}):
        return None
    body = Div(size, order)
    return (
        Tends("O" if _ORDERS[word.text] == "O" else "o", variable, INF, ZERO, body)
        if _settled(parser, name, variable, body, ZERO)
        else None
    )


def _extreme(parser: Parser, items: Items, op: Relation, other: Items) -> Formula | None:
    """A supremum bounds every value, and values come as near to it as one likes."""
    word, table = items[0], parser.table
    letters = bound_letters(word.sub or ())
    if len(letters) != 1 or letters[0].scripted or word.sup is not None or not _is_plain(parser, items[1:], other):
        return None
    name, ranged = letters[0].text, spell(word.sub or ())
    real = r"\mathbb{R}" in ranged or any(
        item.is_group("(", "[") and has(item.inside, "comma") for item in word.sub or ()
    )
    usual = (
        name in ("x", "y", "u", r"\lambda", r"\theta", r"\eta", r"\alpha")
        and has(word.sub or (), "relation")
        and r"\in" not in ranged
    )
    if (
        table.draft
        or not (real or usual)
        or table.has(Shape(name), "integer")
        or table.has(Shape(name), "vector")
        or "^" in ranged
    ):
        return None
    variable = table.bound(name, Sort.REAL)
    with parser.binding({name: variable}):
        region = conjuncts(parser.formula(word.sub or ()))
    body, value = _operand(parser, items, name, variable), parser.term(other, word)
    if body is None or not _settled(
        parser,
        name,
        variable,
        body,
        add(value, *(each for part in region for each in variables(part) if each is not variable)),
    ):
        return None
    if any(isinstance(node, Opaque) for node in walk(*region)) or (word.text in ("max", "min") and op != "="):
        return None
    upper = word.text in ("sup", "max")
    bounds = Forall(variable, NEG_INF, INF, provided(region, Rel("<=" if upper else ">=", body, value)))
    slack = fresh(Sym(r"\varepsilon"), body, value, *region)
    near = Rel(">", body, sub(value, slack)) if upper else Rel("<", body, add(value, slack))
    reached = Forall(slack, NEG_INF, INF, Implies(Rel(">", slack, ZERO), some_value(variable, all_of([*region, near]))))
    if word.text in ("max", "min"):
        return And((bounds, some_value(variable, all_of([*region, Rel("=", body, value)]))))
    return And((bounds, reached)) if op == "=" else bounds if (op == "<=") == upper else reached
