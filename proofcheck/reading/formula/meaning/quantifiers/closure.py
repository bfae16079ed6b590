"""A given holds for every value of its free indices, and a definition for every value of its parameters."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import ceil
from typing import NamedTuple, TypeVar, cast

from proofcheck.reading.formula.meaning.algebra.operators import shifted
from proofcheck.reading.formula.meaning.quantifiers.index_uses import linear_form
from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.formula.symbols.table import Definition, Range, Shape, Table
from proofcheck.terms import (
    ALL,
    INF,
    NEG_INF,
    ONE,
    ZERO,
    Big,
    Binder,
    Call,
    Column,
    Div,
    Expect,
    Forall,
    Formula,
    ForVectors,
    If,
    Implies,
    Mul,
    Neg,
    Node,
    Notation,
    Num,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    all_of,
    conjuncts,
    map_children,
    num,
    provided,
    substitute,
    symbol_names,
    variables,
    walk,
    within,
)

N = TypeVar("N", bound=Node)

_MARKED = re.compile(r"[_^]|\\(?:hat|bar|tilde)\b")
_CONSTANTS = ("a", "b", "c", r"\xi")


class Quantified(NamedTuple):
    """`bound` run over all values that meet the `conditions`; `some` take one value that meets them."""

    conditions: tuple[Formula, ...] = ()
    bound: tuple[Sym, ...] = ()
    some: tuple[Sym, ...] = ()
    vectors: tuple[Sym, ...] = ()
    """These are bound too."""


def slot_fills(table: Table, *roots: Node) -> Iterator[tuple[Sym, int, Term, Range | None]]:
    """Each filled slot: the entry, the slot's position, what fills it, and its domain."""
    for node in walk(*roots):
        if isinstance(node, Sym) and node.args:
            for place, (arg, domain) in enumerate(zip(node.args, table.domain(node), strict=False)):
                yield node, place, arg, domain


def outside(node: Node, bound: frozenset[Sym] = frozenset()) -> Iterator[Sym]:
    """The symbols that no expectation averages over and no operator binds."""
    if isinstance(node, Sym) and node not in bound:
        yield node
    if isinstance(node, Binder):
        bound |= {node.index}
    below = node.given if isinstance(node, Expect) else (node.meaning,) if isinstance(node, Notation) else node.children
    for child in below:
        yield from outside(child, bound)


def free_indices(table: Table, node: Node) -> list[Sym]:
    """The free letters that fill a slot, and are not one fixed number."""
    filling = frozenset().union(*(arg.free for _, _, arg, domain in slot_fills(table, node) if domain))
    if filling.isdisjoint(node.free):
        return []
    return [letter for letter in variables(node) if letter in filling and _may_vary(table, letter)]


def _may_vary(table: Table, letter: Sym) -> bool:
    return letter.sort is Sort.INTEGER and not letter.random and not table.has(table.shape_of(letter), "fixed")


def parameters(table: Table, formula: Formula) -> list[Sym]:
    """The real arguments of a definition such as `f(x) = x^2`."""
    if not (isinstance(formula, Rel) and formula.op == "=" and isinstance(formula.lhs, Sym)):
        return []
    slots = zip(formula.lhs.args, table.domain(formula.lhs), strict=False)
    letters = [arg for arg, domain in slots if domain is None and isinstance(arg, Sym) and not arg.args]
    plain = [letter for letter in dict.fromkeys(letters) if not letter.random and letter.sort is not Sort.MATRIX]
    return [letter for letter in plain if letter in formula.rhs.free and not table.has(table.shape_of(letter), "fixed")]


def is_a_point(term: Node) -> bool:
    """Whether it is a whole vector with a name of its own."""
    whole = isinstance(term, Sym) and bool(term.args) and all(arg is ALL for arg in term.args)
    return whole or (isinstance(term, Column) and not term.args)


def _vector_parameters(table: Table, formula: Formula) -> list[Sym]:
    """The x of a definition such as `f(x) = \\|x\\|^2`. `T v = 2 v + w` may be about one point."""
    while isinstance(formula, Forall):
        formula = formula.body
    if not (isinstance(formula, Rel) and formula.op == "=" and isinstance(head := formula.lhs, Sym)):
        return []
    value, own = formula.rhs, head.name.removeprefix(r"\nabla ")
    if isinstance(value, Sym) or not symbol_names(value).isdisjoint((own, head.name)):
        return []
    points = (arg for arg in dict.fromkeys(head.args) if isinstance(arg, Sym) and is_a_point(arg))
    return [point for point in points if _stands_for_any_vector(table, point, value)]


def _stands_for_any_vector(table: Table, point: Sym, value: Term) -> bool:
    if point.random or re.search(r"[_^']|hat|bar|tilde", point.name):
        return False
    letter = Shape(table.shape_of(point).name)
    others = (node for node in walk(value) if isinstance(node, Sym) and point.name not in symbol_names(node))
    if any(letter in table.depends.get(table.shape_of(other), ()) for other in others):
        return False  # A symbol such as `p_x` would stay as it is at every other point.
    operators = (
        node
        for node in walk(value)
        if isinstance(node, Big | Call | Notation) or (isinstance(node, Sym) and point in node.args)
    )
    return point.name in symbol_names(*operators)


def _for_vectors(table: Table, formula: Formula, vectors: Sequence[Sym]) -> Formula:
    own = [replace(vector, name=table.name(Shape(vector.name, 0, -3))) for vector in vectors]
    for vector, bound in zip(vectors, own, strict=True):
        formula = _renamed(formula, vector.name, bound.name)
    return ForVectors(tuple(own), formula) if vectors else formula


def _renamed(node: N, old: str, new: str) -> N:
    node = map_children(node, lambda child: _renamed(child, old, new))
    return cast(N, replace(node, name=new)) if isinstance(node, Sym) and node.name == old else node


def points(table: Table, formula: Formula) -> list[Sym]:
    """The `parameters` that are as likely to name one point: a marked letter, a constant, where graphs cross."""
    letters = parameters(table, formula)
    cores = [core(letter.name) for letter in letters]
    alone = len(letters) == 1 and isinstance(formula, Rel) and len(formula.lhs.children) == 1
    crossing = isinstance(formula, Rel) and isinstance(formula.rhs, Sym) and formula.rhs.args in ((), tuple(letters))
    return [
        letter
        for letter, plain in zip(letters, cores, strict=True)
        if (_MARKED.search(letter.name) and cores.count(plain) == 1) or (alone and (plain in _CONSTANTS or crossing))
    ]


def limits(table: Table, formula: Formula) -> list[Sym]:
    """Letters taken for one number only by custom, which this formula uses as it would a running index."""
    letters = [letter for letter in variables(formula) if table.shape_of(letter) in table.maybe_running]
    filling = frozenset().union(*(arg.free for _, _, arg, _ in slot_fills(table, formula))) if letters else frozenset()
    return [letter for letter in letters if letter in filling]


def attained_at(formula: Node) -> Sym | None:
    """The m of `v_m = \\max_i v_i`."""
    if not isinstance(formula, Rel) or formula.op in ("!=", "<", ">"):
        return None
    for value, extreme in ((formula.lhs, formula.rhs), (formula.rhs, formula.lhs)):
        if isinstance(extreme, Notation) and extreme.kind == "norminf" and formula.op == "=" and _is_a_size(value):
            entries = (node for node in walk(value) if isinstance(node, Sym) and node.name in symbol_names(extreme))
            return next((letter for letter in variables(*entries) if letter in value.free - extreme.free), None)
        if isinstance(extreme, Big) and extreme.op in ("max", "min"):
            reached = formula.op == "=" or (formula.op == ">=") == ((extreme.op == "max") == (value is formula.lhs))
            entries = (node for node in walk(value) if isinstance(node, Sym) and node.free <= value.free)
            for entry in entries if reached else ():
                if substitute(extreme.body, {extreme.index: entry}) is value and extreme.index in extreme.body.free:
                    return entry
    return None


def _is_a_size(term: Term) -> bool:
    return isinstance(term, Sym) or (isinstance(term, Call) and term.function == "abs")


def compared(formula: Node) -> list[Sym]:
    """The m and i of `v_m \\ge v_i`. For all values of both it would make the entries equal, so it singles one out."""
    if not isinstance(formula, Rel) or formula.op in ("=", "!="):
        return []
    letters = [*(formula.lhs.free - formula.rhs.free), *(formula.rhs.free - formula.lhs.free)]
    alike = len(letters) == 2 and substitute(formula.lhs, {letters[0]: letters[1]}) is formula.rhs
    return letters if alike and formula.lhs.children else []


def arguments(table: Table, formula: Formula) -> list[Sym]:
    """Free letters that stand alone in a slot for real numbers. Outside a definition, they may or may not vary."""
    found = (arg for _, _, arg, domain in slot_fills(table, formula) if domain is None and isinstance(arg, Sym))
    return [arg for arg in dict.fromkeys(found) if arg in formula.free and not arg.random and arg.sort is Sort.REAL]


def index_range(table: Table, index: Sym, node: Node) -> Range:
    """The values at which every entry that the index picks out exists."""
    lowers: list[int] = []
    symbolic: Term | None = None
    upper: Term = INF
    for _, _, arg, domain in slot_fills(table, node):
        form = linear_form(arg)
        if domain is None or index not in arg.free:
            continue
        if form is None or form.letter is not index:
            lowers += [] if lowers else [0]
        elif isinstance(domain[0], Num):
            least = 0 if domain[1] is INF else int(domain[0].value)
            lowers.append(max(ceil((domain[0].value - form.shift) / form.factor), least))
        else:
            symbolic = shifted(domain[0], -form.shift)
        if form is not None and form.letter is index and domain[1] is not INF and (upper is INF or form.shift > 0):
            upper = shifted(domain[1], -max(form.shift, 0))
    if not lowers and symbolic is None:
        return NEG_INF, INF
    lower = max(lowers, default=0)
    return symbolic or num(1 if lower == 0 and _fails_at_zero(node, index) else lower), upper


def _fails_at_zero(node: Node, index: Sym) -> bool:
    """`\\alpha_k = 1/k` speaks of k from 1. So does a sum of `1/n` that starts at k, or a maximum from 1 to k."""
    for big in (each for each in walk(node) if isinstance(each, Big) and each.op != "integral"):
        if big.lower is index and _fails_at_zero(big.body, big.index):
            return True
        if big.op not in ("sum", "prod") and (big.lower, big.upper) == (ONE, index):
            return True

    def vanishes(term: Term) -> bool:
        match term:
            case Mul(factors):
                return any(map(vanishes, factors))
            case Pow(inner, _) | Call("sqrt", (inner,)):
                return vanishes(inner)
        return term is index

    return any(isinstance(need, Rel) and need.op != ">=" and vanishes(need.lhs) for need in index_needs(node, {index}))


def index_needs(node: Node, letters: Collection[Sym]) -> Iterator[Formula]:
    """What the plainest partial functions ask of these letters, innermost first."""
    if node.free.isdisjoint(letters) or isinstance(node, If | Implies):
        return
    inner = (node.meaning,) if isinstance(node, Notation) else node.children
    needs = [need for child in inner for need in index_needs(child, letters)]
    match node:
        case Div(_, below):
            needs.append(Rel("!=", below, ZERO))
        case Call("log" | "gamma", (arg,)):
            needs.append(Rel(">", arg, ZERO))
        case Call("sqrt", (arg,)):
            needs.append(Rel(">=", arg, ZERO))
        case Pow(base, Neg(Num(value))) if value.denominator == 1:
            needs.append(Rel("!=", base, ZERO))
        case Pow(base, exponent) if not isinstance(exponent, Num) or exponent.value.denominator != 1:
            needs += [Rel(">", base, ZERO)] if any(letter.sort is Sort.REAL for letter in letters) else []
    bound = node.index if isinstance(node, Binder) else None
    yield from (need for need in needs if bound not in need.free and not need.free.isdisjoint(letters))


def quantify(table: Table, formula: Formula, letters: Sequence[Sym], conditions: Sequence[Formula] = ()) -> Formula:
    """For all values of the letters that meet the conditions, and at which the formula's entries exist."""
    if vectors := list(filter(is_a_point, letters)):
        numbers = [letter for letter in letters if letter not in vectors]
        return _for_vectors(table, quantify(table, formula, numbers, conditions), vectors)
    pending = list(conditions)
    binders = []
    for place, letter in enumerate(letters):
        lower, upper = index_range(table, letter, formula) if letter.sort is Sort.INTEGER else (NEG_INF, INF)
        for condition in list(pending):
            below, above = _bounds(condition, letter)
            end = below or above
            if end is None or not end.free.isdisjoint(letters[place:]):
                continue
            if below is not None and (lower is NEG_INF or (isinstance(lower, Num) and isinstance(below, Num))):
                lower = (
                    below
                    if not isinstance(lower, Num) or not isinstance(below, Num)
                    else num(max(lower.value, below.value))
                )
            elif above is not None and upper in (INF, above):
                upper = above
            else:
                continue
            pending.remove(condition)
        binders.append((letter, lower, upper))
    reals = [letter for letter in letters if letter.sort is Sort.REAL]
    guards = [*pending, *_in_domain(table, formula, letters), *(index_needs(formula, reals) if reals else ())]
    formula = provided(dict.fromkeys(guards), formula)
    for letter, lower, upper in reversed(binders):
        formula = Forall(letter, lower, upper, formula)
    return formula


def _bounds(condition: Formula, letter: Sym) -> tuple[Term | None, Term | None]:
    """The lower or upper limit that a condition puts on an integer."""
    if not isinstance(condition, Rel) or condition.op in ("=", "!=") or letter.sort is not Sort.INTEGER:
        return None, None
    small, large = (condition.lhs, condition.rhs) if condition.op[0] == "<" else (condition.rhs, condition.lhs)
    other = small if large is letter else large
    form = linear_form(other)
    if letter not in (small, large) or form is None or (form.letter and form.letter.sort is not Sort.INTEGER):
        return None, None
    strict = len(condition.op) == 1
    return (shifted(small, strict), None) if large is letter else (None, shifted(large, -strict))


def _in_domain(table: Table, formula: Formula, letters: Sequence[Sym]) -> Iterator[Formula]:
    """For an index such as `n - k`, which no limit on one letter keeps in its slot's domain."""
    for _, _, arg, domain in slot_fills(table, formula):
        falls = linear_form(arg) is None and any(isinstance(node, Neg) for node in walk(arg))
        if domain and falls and arg.free <= formula.free and not arg.free.isdisjoint(letters):
            yield from within(arg, *domain)


def close(
    table: Table,
    formula: Formula,
    bound: Sequence[Sym] = (),
    conditions: Sequence[Formula] = (),
    keep: Collection[str] = (),
) -> list[Formula]:
    """Each conjunct, for all values of its free indices."""
    closed = []
    everywhere = not bound or any(map(is_a_point, bound))
    for part in conjuncts(formula):
        relevant = [condition for condition in conditions if not condition.free.isdisjoint(part.free) or everywhere]
        whole = all_of([part, *relevant])
        single = points(table, part)
        found = [letter for letter in (*free_indices(table, whole), *parameters(table, part)) if letter not in single]
        if (chosen := attained_at(part)) and not chosen.args:
            found = []  # The choice holds for the other indices as they stand, and may differ for others.
        letters = [
            letter for letter in dict.fromkeys([*bound, *found]) if letter in whole.free and letter.name not in keep
        ]
        vectors = dict.fromkeys([*filter(is_a_point, bound), *_vector_parameters(table, part)])
        letters = [letter for letter in letters if letter not in vectors]
        letters += [vector for vector in vectors if vector.name in symbol_names(part) and vector.name not in keep]
        closed.append(quantify(table, part, letters, relevant) if letters or relevant else part)
        if part in table.members:
            point, of_members = table.members[part]
            closed.append(quantify(table, of_members, list(dict.fromkeys([*letters, point])), relevant))
    return closed


def definition(table: Table, formula: Formula) -> Definition | None:
    """An equation that gives a symbol its value in terms of others."""
    if not (isinstance(formula, Rel) and formula.op == "=" and isinstance(head := formula.lhs, Sym)):
        return None
    general = {*free_indices(table, formula), *parameters(table, formula), *_vector_parameters(table, formula)}
    if ALL in head.args or len(set(head.args)) < len(head.args) or formula.varies:
        return None
    names = symbol_names(formula.rhs)
    if not names or head.name in names:
        return None
    return Definition(
        head, frozenset(general.difference(points(table, formula))), formula.rhs, all_of(close(table, formula))
    )


def asserted(table: Table, formula: Formula, over: Quantified, keep: Collection[str] = ()) -> tuple[Formula, ...]:
    unbound = [condition for condition in over.conditions if condition.free.isdisjoint(over.bound)]
    chosen = [condition for condition in unbound if not condition.free.isdisjoint(over.some)]
    premises = [condition for condition in over.conditions if condition not in chosen]
    keep = {*keep, *(symbol.name for symbol in over.some)}
    return tuple(dict.fromkeys([*chosen, *close(table, formula, (*over.bound, *over.vectors), premises, keep)]))
