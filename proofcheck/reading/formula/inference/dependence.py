"""Which symbols may change when another does, so that no derivative or integral holds them constant."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from proofcheck.reading.formula.inference.numbers import is_a_tie
from proofcheck.reading.formula.meaning.quantifiers.closure import attained_at, outside
from proofcheck.reading.formula.symbols.table import ANYTHING, Shape, Table, drafted_shape, letters_in
from proofcheck.terms import (
    Add,
    And,
    Big,
    Derivative,
    Expect,
    Forall,
    Implies,
    Node,
    Opaque,
    Or,
    Pow,
    Rel,
    Sym,
    substitute,
    walk,
)

Definition: TypeAlias = tuple[Sym, Node]

COEFFICIENTS = ("a", "b", "c", "d")
_LOOSE_RELATION = re.compile(r"^\[.* \\(?:in|notin|sim|to) ")
"""A statement that is not interpreted, and that does not make one value follow from the others."""
_DEPENDENT = tuple("uvwyz")
"""By custom these are the letters of quantities that change with x or t."""
_DERIVATIVE = re.compile(r"(.+?)'+|\\d?dot\{(.+)\}")


def equations(node: Node) -> Iterator[Rel]:
    """Those that a statement asserts, if only in one of its cases."""
    match node:
        case Rel("=", _, _):
            yield node
        case Forall(body=inner) | Implies(conclusion=inner):
            yield from equations(inner)
        case And(parts) | Or(parts):
            for part in parts:
                yield from equations(part)


def definitions(roots: Sequence[tuple[Node, bool]]) -> list[Definition]:
    found = (equation for root, is_goal in roots if not is_goal for equation in equations(root))
    return [(equation.lhs, equation.rhs) for equation in found if isinstance(equation.lhs, Sym)]


def choices(table: Table, stated: Sequence[Node]) -> list[Definition]:
    """Each symbol that is picked from a set or attains an extreme, with what the choice looks at."""
    named = {
        root.lhs: root.rhs
        for root in table.hypotheses
        if isinstance(root, Rel) and root.op == "=" and _is_extreme(root.rhs)
    }
    values = {letter: value for letter, value in named.items() if isinstance(letter, Sym) and not letter.args}
    relations = [root for root in (*stated, *table.hypotheses) if isinstance(root, Rel)]
    found = [(attained_at(spelt), spelt) for root in relations for spelt in [substitute(root, values)]]
    return [*table.choices, *((index, relation) for index, relation in found if index)]


def _is_extreme(term: Node) -> bool:
    return isinstance(term, Big) and term.op in ("max", "min")


def fix_attained(table: Table) -> None:
    """The l of `v_l = M`, where M names the maximum of v, is one index."""
    for index, relation in choices(table, ())[len(table.choices) :]:
        if not index.args and relation not in table.hypotheses:
            table.mark(drafted_shape(index), "fixed")


def infer(table: Table, roots: Sequence[Node], defined: Sequence[Definition]) -> None:
    for symbol, value in (*defined, *choices(table, roots)):
        shape, used = drafted_shape(symbol), _used(value)
        brackets = symbol.args[symbol.hidden + symbol.subscripts :]
        letters = [arg.base if table.document and isinstance(arg, Pow) and brackets[1:] else arg for arg in brackets]
        if brackets and all(isinstance(arg, Sym) for arg in letters) and (symbol, value) in defined:
            table.mark(shape, "function")
        table.depends[shape] |= used - {Shape(letter.name) for letter in symbol.free}
    _tie_by_equations(table, [*table.hypotheses, *_differentiated(roots)])
    for shape in table.seen:
        table.depends[shape] |= _labels(shape.name)
        if shape == Shape(shape.name) and (
            table.has(shape, "function") or (shape in table.undescribed and not table.document)
        ):
            table.depends[shape].add(ANYTHING)
        elif shape in table.undescribed and shape.name in _DEPENDENT:
            table.depends[shape].update(map(Shape, "xt"))
        derivative = _DERIVATIVE.fullmatch(shape.name)
        if derivative and shape == Shape(shape.name):
            table.depends[Shape(derivative[1] or derivative[2])].add(ANYTHING)
    table.in_distributions.update(_in_distributions(table))
    for symbol, value in defined:
        if any(isinstance(node, Expect) for node in walk(value)):
            table.depends[drafted_shape(symbol)] |= table.in_distributions
    for direct in list(table.depends.values()):
        pending = list(direct)
        while pending:
            further = table.depends.get(pending.pop(), set()) - direct
            direct |= further
            pending += further
    table.in_distributions.update(*(table.depends[shape] for shape in list(table.in_distributions)))


def _used(value: Node) -> set[Shape]:
    return {drafted_shape(node) for node in walk(value) if isinstance(node, Sym) and (node.args or node in value.free)}


def _labels(name: str) -> set[Shape]:
    """The letters in a name's scripts: `p_\\theta` and `V^\\pi` are written so because they change with those."""
    return letters_in("".join(re.split("[_^]", name, maxsplit=1)[1:]))


def _differentiated(roots: Sequence[Node]) -> Iterator[Rel]:
    """Equations that are no identities, and of which the text differentiates a side."""
    bodies = {node.body for node in walk(*roots) if isinstance(node, Derivative) and node.body not in node.body.free}
    for root in roots if bodies else ():
        if isinstance(root, Rel) and root.op == "=" and root.lhs in bodies and not root.lhs.free <= root.rhs.free:
            yield from [] if isinstance(root.lhs, Sym) else [root]


def _tie_by_equations(table: Table, constraints: Sequence[Node]) -> None:
    """In `x y = 1` each symbol changes with the other. Only a new name for a value leaves its ingredients free."""
    stated = dict.fromkeys(equation for root in constraints for equation in equations(root))
    heads = Counter(equation.lhs for equation in stated)
    bodies = {equation.rhs for equation in stated if isinstance(equation.lhs, Sym) and equation.lhs.args}
    for equation in stated:
        left = equation.lhs
        left = left.terms[-1] if table.document and isinstance(left, Add) and is_a_tie(left) else left
        if left in bodies or (isinstance(left, Opaque) and (table.document or _LOOSE_RELATION.search(left.template))):
            continue
        tied = {drafted_shape(symbol) for symbol in outside(equation) if not symbol.args or symbol.subscripts}
        tied |= {drafted_shape(letter) for letter in equation.free} - set(table.traits["random"])
        moving = tied - set(table.traits["constant"])
        # A document may state the formula of a function twice. With `F(x, y) = 0` among them it means a curve.
        values = (each.rhs for each in stated if each.lhs is equation.lhs)
        restated = table.document and bool(left.children) and all(left.free <= value.free for value in values)
        once = heads[left] == 1 or restated or left is not equation.lhs
        if isinstance(left, Sym) and once and _is_a_new_name(table, left, equation.rhs):
            table.ingredients[drafted_shape(left)] |= moving - {drafted_shape(left)}
        else:
            for shape in moving:
                table.depends[shape] |= tied - {shape}


def _is_a_new_name(table: Table, symbol: Sym, value: Node) -> bool:
    shape = drafted_shape(symbol)
    constant = symbol.name in (*COEFFICIENTS, "k", "C", "K") or table.has(shape, "constant")
    if symbol.args:
        arguments = {letter for arg in symbol.args[symbol.hidden + symbol.subscripts :] for letter in arg.free}
        return table.document or arguments <= value.free
    return not constant and shape not in _used(value)


def _in_distributions(table: Table) -> Iterator[Shape]:
    """The θ of `X \\sim N(θ, 1)` or of `E[X] = θ`: a mean may change with it, though it shows no θ."""
    for root in table.hypotheses:
        averages = any(isinstance(node, Expect) for node in walk(root))
        if averages or (any(table.has(shape, "random") for shape in _used(root)) and is_opaque(root)):
            inside = {letter for node in walk(root) if isinstance(node, Expect) for letter in node.free}
            for symbol in outside(root):
                if symbol not in inside:
                    yield drafted_shape(symbol)


def is_opaque(root: Node) -> bool:
    return isinstance(root, Rel) and isinstance(root.lhs, Opaque)
