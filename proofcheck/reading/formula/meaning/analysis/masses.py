"""Finite distributions: mass functions, policies and stochastic matrices, and means that are taken under them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from proofcheck.library import NotionRow
from proofcheck.library.language import Run, Scope
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.analysis import nabla
from proofcheck.reading.formula.meaning.parser import Parser, declare
from proofcheck.reading.formula.symbols.table import Range, Shape, Table
from proofcheck.reading.formula.syntax.items import Cursor, Item, Items, lone, spell, split_at, split_on
from proofcheck.terms import (
    ALL,
    INF,
    NEG_INF,
    ONE,
    TRUE,
    ZERO,
    Add,
    And,
    Big,
    Binder,
    Call,
    Forall,
    Formula,
    Implies,
    IsInteger,
    Mul,
    Neg,
    Node,
    Opaque,
    Rel,
    Relation,
    Size,
    Sort,
    Sym,
    Term,
    all_of,
    conjuncts,
    fresh,
    mul,
    provided,
    sub,
    variables,
    walk,
)
from proofcheck.terms.vectors import COLUMN_OF_ONES, ShapeError, Space, has_matrix_value, put_vector, side

SORTS = ("rows", "masses", "conditional masses")

_DIVERGENCE = re.compile(r"D_\{(?:K L|\\mathrm\{KL\})\}|\\mathrm\{KL\}|K L|D|\\mathrm\{D\}")
_LENGTHS = tuple("dmnKMN")
"""A sum up to any other letter may be a partial sum."""


def stated(parser: Parser, row: NotionRow, subject: Items, at: Item, *, positive: bool = False) -> Formula:
    table = parser.table
    if not subject or subject[0].kind != "letter":
        raise ShapeError("a distribution must be named by a letter")
    name = parser.survey.head(subject[0]).name
    if table.draft and "rows" in row.of.values():
        declare(parser, term := parser.term(subject, at), "matrix")
        table.stochastic.update([table.shape_of(term)] if isinstance(term, Sym) else [])
        table.mentions.append(Rel("!=", term, ZERO))
        return TRUE
    if table.draft:
        table.masses.add(name)
        table.mentions += [parser.term(subject, at)] if subject[1:] or parser.survey.head(subject[0]).indices else []
        letters = variables_of(parser, name) if "masses" in row.of.values() else []
        if unsummed := [letter for letter in letters if not parser.survey.is_index(letter.text)]:
            table.mentions.append(parser.term(_summed(unsummed, _value(subject[0], letters)), at))
        return TRUE
    if "rows" in row.of.values() and has_matrix_value(matrix := parser.term(subject, at)) and not side(matrix):
        return And((is_stochastic(matrix), Rel("=", Call("matmul", (matrix, COLUMN_OF_ONES)), COLUMN_OF_ONES)))
    if len(letters := variables_of(parser, name)) > 1 and "masses" in row.of.values():
        joint = table.symbol(name, (), (ALL,) * len(letters))
        space = Space(tuple(_whole_range(parser, joint, place) for place in range(len(letters))))
        signs = space.throughout(lambda mass: Rel(">" if positive else ">=", mass, ZERO), joint)
        return And((signs, Rel("=", space.reduced("sum", lambda mass: mass, joint), ONE)))
    family, place = _family(parser, row, subject, name, at)
    indices = linear.fresh_indices(parser, len(family.args), family)
    # The state in `\pi(a|s)` is any state, whatever the text does with that letter.
    conditions = range(place + 1, len(family.args)) if "conditional masses" in row.of.values() else ()
    loose = [slot for slot in conditions if table.domain(family)[slot] and isinstance(family.args[slot], Sym)]
    opened = [slot for slot, arg in enumerate(family.args) if arg is ALL or slot in (place, *loose)]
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
    return all_of([*parts, *_of_its_powers(parser, family, parts), *_balanced(parser, entry, run)])


def is_stochastic(matrix: Term) -> Formula:
    """Of a matrix whose entries are not known. `averaging` gives what follows from it."""
    return Rel("=", Opaque(r"[#1 \text{ is stochastic}]", (matrix,)), ONE)


def averaging(product: Node, may_be_stochastic: Callable[[Term], bool]) -> Iterator[Formula]:
    """A stochastic matrix, or a power of one, keeps a column's sign and does not enlarge its sup norm.

    So does `(1 - c) (I - c P)^{-1}`, which by the Neumann series is an average of such powers.
    """
    if not (isinstance(product, Call) and product.function == "matmul" and side(product) == "column"):
        return
    matrix, *rest = product.args
    column, columns = rest[0] if len(rest) == 1 else Call("matmul", tuple(rest)), Space(columns=True)
    conditions: list[Formula] = []
    norms = columns.sup_norm(product), columns.sup_norm(column)
    match matrix:
        case Call("inverse", (Add((Call("identity"), Neg(Mul((rate, inner))))) as gap,)) if not has_matrix_value(rate):
            matrix, norms = inner, (mul(sub(ONE, rate), norms[0]), norms[1])
            conditions += [Rel(">=", rate, ZERO), Rel("<", rate, ONE)]
            regular = Rel("!=", Call("det", (gap,)), ZERO)
            yield from [provided([*conditions, is_stochastic(inner)], regular)] if may_be_stochastic(inner) else []
    if isinstance(matrix, Opaque) and matrix.template == linear.POWER:
        matrix, exponent = matrix.args
        conditions += [IsInteger(exponent), Rel(">=", exponent, ZERO)]
    if may_be_stochastic(matrix):
        signs = (columns.throughout(lambda value: Rel(">=", value, ZERO), each) for each in (column, product))
        conditions.append(is_stochastic(matrix))
        yield provided(conditions, Rel("<=", *norms))
        yield provided(conditions, Implies(*signs))
        if norms[0] is columns.sup_norm(product):
            order: Relation = "=" if column is COLUMN_OF_ONES else "<="
            yield provided(conditions, columns.throughout(lambda value: Rel(order, value, norms[1]), product))


def is_declared_stochastic(table: Table, matrix: Term) -> bool:
    return isinstance(matrix, Sym) and table.shape_of(matrix) in table.stochastic


def _of_its_powers(parser: Parser, matrix: Sym, facts: Sequence[Formula]) -> Iterator[Formula]:
    """The powers of a stochastic matrix are stochastic."""
    table = parser.table
    count = fresh(table.bound("k", Sort.INTEGER), *(node.index for node in walk(*facts) if isinstance(node, Binder)))
    powered = table.shape_of(matrix) in map(table.wholes.get, table.powered)
    if powered and (power := linear.table_power(parser, matrix, count)):
        yield from (Forall(count, ZERO, INF, put_vector(fact, matrix, power)) for fact in facts)


def _balanced(parser: Parser, entry: Sym, run: Run) -> Iterator[Formula]:
    """The masses sum to 1 at every value of a parameter, so their gradients in it sum to 0."""
    for name in parser.table.differentiated_in:
        if slope := nabla.hidden_gradient(parser, parser.table.symbol(name), entry):
            (place,) = linear.fresh_indices(parser, 1, entry)
            total = Big("sum", run.index, run.lower, run.upper, slope)
            formula: Formula = Rel("=", linear.entry(total, [place]), ZERO)
            others = [
                each for each in variables(entry) if each is not run.index and each.name not in parser.survey.names
            ]
            for index in (*others, *[place] * (ALL in slope.children)):
                formula = Forall(index, NEG_INF, INF, formula)
            yield formula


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


def variables_of(parser: Parser, name: str) -> list[Item]:
    """The letters of a mass function: one, or several if the text has `p(x, z)` or both `p(x | z)` and `p(z)`."""
    groups = parser.survey.calls.groups(name)
    lists = [[lone(piece, "letter") for piece in split_at(group.inside, "comma", "mid")] for group in groups]
    written = [[letter for letter in letters if letter and not letter.scripted] for letters in lists]
    if not groups or list(map(len, written)) != list(map(len, lists)):
        return []
    written.sort(key=len, reverse=True)
    letters = {letter.text.rstrip("'"): letter for each in written for letter in each}
    if len(written[0]) == 1:
        return written[0]
    drawn = {item.text.rstrip("'") for group in groups for item in split_at(group.inside, "mid")[0]}
    distinct = all(len({letter.text.rstrip("'") for letter in each}) == len(each) for each in written)
    return (
        [replace(letter, text=text) for text, letter in letters.items()] if distinct and drawn >= set(letters) else []
    )


def _bracket(items: Items) -> Item:
    return Item("group", "(", items[0].start, items[-1].end, parts=(items,))


def _value(name: Item, letters: Sequence[Item]) -> list[Item]:
    comma = Item("comma", ",", name.start, name.end)
    return [name, _bracket([item for letter in letters for item in (comma, letter)][1:])]


def _summed(letters: Sequence[Item], body: Items) -> list[Item]:
    return [*(Item("word", "sum", letter.start, letter.end, sub=[letter]) for letter in letters), *body]


def _quotient(above: Items, below: Items) -> Item:
    return Item("frac", "frac", above[0].start, above[0].end, parts=(above, below))


def spelt_out(parser: Parser, letter: Item, cursor: Cursor) -> Items | None:
    """A marginal, a conditional, a divergence or an entropy of declared mass functions, in their joint values.

    The cursor moves only if it is one of these.
    """
    length = 2 if letter.text == "K" and (second := cursor.peek()) and second.text == "L" else 1
    name, group = spell(cursor.items[cursor.place - 1 : cursor.place - 1 + length]), cursor.peek(length - 1)
    if group is None or not group.is_group("(", "["):
        return None
    if name in parser.table.masses:
        spelt = _from_the_joint(letter, variables_of(parser, name), group)
    elif f"defined {name}" not in parser.survey.marks:
        spelt = _of_information(parser, name, group)
    else:
        return None
    cursor.place += length if spelt else 0
    return spelt


def _from_the_joint(name: Item, letters: list[Item], group: Item) -> Items | None:
    def marginal(items: Items) -> list[Item]:
        named = {item.text.rstrip("'"): item for item in items if item.kind == "letter"}
        others = [letter for letter in letters if letter.text not in named]
        return _summed(others, _value(name, [named.get(letter.text, letter) for letter in letters]))

    if len(letters) < 2 or spell(marginal(group.inside)[1:]) == spell([group.unscripted()]):
        return None
    _, *conditions = split_at(group.inside, "mid")
    return [_quotient(marginal(group.inside), marginal(conditions[0]))] if conditions else marginal(group.inside)


def _of_information(parser: Parser, name: str, group: Item) -> Items | None:
    laws = [item for item in group.inside if item.kind not in ("mid", "comma")]
    if not laws or any(spell([law]) not in parser.table.masses for law in laws):
        return None
    used = [variables_of(parser, spell([law])) for law in laws]
    if any(len(letters) > 1 for letters in used):
        return None
    index = next((letters[0] for letters in used if letters), Item("letter", "i", group.start, group.end))
    lowered = any(Shape(law.text, 1) in parser.table.seen for law in laws) and not any(used)
    values = [[replace(law, sub=[index])] if lowered else _value(law, [index]) for law in laws]
    log = Item("word", "log", group.start, group.end)
    if len(laws) == 2 and len(group.inside) > 2 and _DIVERGENCE.fullmatch(name):
        barred = group.inside[1].kind == "mid"
        return _summed([index], [*values[0], log, _bracket([_quotient(*values)])]) if barred or "K" in name else None
    if len(group.inside) == 1 and name in ("H", r"\mathrm{H}"):
        return [Item("sign", "-", group.start, group.end), *_summed([index], [*values[0], log, _bracket(values[0])])]
    return None
