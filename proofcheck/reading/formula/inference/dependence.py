"""Which symbols are random, and which are defined in terms of which."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from proofcheck.reading.formula.symbols.survey import core, is_capital, is_upright
from proofcheck.reading.formula.symbols.table import Shape, Table, drafted_shape
from proofcheck.terms import Binder, Expect, Forall, If, Node, Notation, Num, Opaque, Rel, Sort, Sym, walk

_PARAMETERS = (r"\theta", r"\mu", r"\sigma", r"\beta", r"\lambda", "p")
_VARIATES = tuple("UVWXYZ")
_COEFFICIENTS = ("a", "b", "c", "d")


def infer(table: Table, roots: Sequence[tuple[Node, bool]]) -> None:
    equations = [equation for root, is_goal in roots if not is_goal for equation in _equations(root)]
    definitions = [(equation.lhs, equation.rhs) for equation in equations if isinstance(equation.lhs, Sym)]
    _infer_dependence(table, definitions)
    if table.document:
        table.guessed.update(_loosely_bounded(table, [root for root, _ in roots]))
    nodes = list(walk(*(root for root, _ in roots)))
    expectations = [node for node in nodes if isinstance(node, Expect)]
    _spread_randomness(table, definitions)
    if expectations:
        bounds = [root for root, is_goal in roots if isinstance(root, Rel) and not is_goal]
        constants = _constants(table, nodes, definitions, expectations) | _described(table, bounds, expectations)
        _guess_random(table, expectations, constants)
        _spread_randomness(table, definitions)


def _loosely_bounded(table: Table, roots: list[Node]) -> Iterator[Shape]:
    """Functions bounded as in `f(x) > 0`, which is read at one x but may be meant of all."""
    for root in roots:
        for side in root.children if isinstance(root, Rel) and root.op != "=" else ():
            if isinstance(side, Sym) and side.free and None in table.domains.get(shape := drafted_shape(side), ()):
                yield from [] if table.has(shape, "function") else [shape]


def _equations(node: Node) -> Iterator[Rel]:
    if isinstance(node, Forall):
        yield from _equations(node.body)
    elif isinstance(node, Rel) and node.op == "=":
        yield node


def _infer_dependence(table: Table, definitions: Sequence[tuple[Sym, Node]]) -> None:
    for symbol, value in definitions:
        shape = drafted_shape(symbol)
        used = {
            drafted_shape(node) for node in walk(value) if isinstance(node, Sym) and (node.args or node in value.free)
        }
        brackets = symbol.args[symbol.hidden + symbol.subscripts :]
        if brackets and all(isinstance(arg, Sym) for arg in brackets):
            table.mark(shape, "function")
        if shape not in used:
            table.depends[shape] |= used - {Shape(letter.name) for letter in symbol.free if symbol.args}
    for shape in table.seen:
        if shape == Shape(shape.name) and Shape(f"{shape.name}'") in table.seen:
            table.depends[shape].update(table.seen)
    for direct in list(table.depends.values()):
        pending = list(direct)
        while pending:
            further = table.depends.get(pending.pop(), set()) - direct
            direct |= further
            pending += further


def _outside(node: Node, bound: frozenset[Sym] = frozenset()) -> Iterator[Sym]:
    """The symbols whose randomness would make the node random."""
    if isinstance(node, Sym) and node not in bound:
        yield node
    if isinstance(node, Binder):
        bound |= {node.index}
    below = node.given if isinstance(node, Expect) else (node.meaning,) if isinstance(node, Notation) else node.children
    for child in below:
        yield from _outside(child, bound)


def _is_random(table: Table, node: Node) -> bool:
    return any(table.has(drafted_shape(symbol), "random") for symbol in _outside(node))


def _is_functional(node: Node) -> bool:
    return isinstance(node, Opaque) or (isinstance(node, Sym) and is_upright(node.name) and bool(node.args))


def _is_parameter(table: Table, shape: Shape) -> bool:
    """By convention σ_X and M_X(t) belong to a distribution, and so does a θ that has an estimate with a hat."""
    labelled = re.search(r"_\{?[A-Z]", shape.name) and (shape.brackets or not is_capital(shape.name))
    estimated = shape.name in _PARAMETERS and shape._replace(name=rf"\hat{{{shape.name}}}") in table.seen
    return table.document and bool(labelled or estimated)


def _spread_randomness(table: Table, definitions: Sequence[tuple[Sym, Node]]) -> None:
    """What is defined by something random is random."""
    news = bool(table.traits["random"])
    while news:
        news = False
        for symbol, value in definitions:
            shape = drafted_shape(symbol)
            if table.has(shape, "random") or table.has(shape, "constant") or _is_random(table, symbol):
                continue
            # In a document, notation such as H(X) or p(X) may not vary with X.
            functional = any(_is_functional(node) for node in walk(symbol, value))
            if _is_random(table, value) and not (table.document and functional):
                news = table.mark(shape, "random")


def _averaged(expectations: list[Expect]) -> set[Shape]:
    """What stands alone in an expectation, as x does in E[x^2]."""
    return {shapes[0] for node in expectations if len(shapes := _shapes(node.body)) == 1}


def _described(table: Table, bounds: list[Rel], expectations: list[Expect]) -> set[Shape]:
    """Small letters that are called real or are bounded by numbers: nobody adds "is a constant" to "let a > 0"."""
    described = set(table.traits["scalar"])
    for bound in bounds:
        if bound.op != "=" and any(isinstance(side, Num) for side in bound.children):
            described.update(drafted_shape(side) for side in bound.children if isinstance(side, Sym))
    small = {shape for shape in described if not is_capital(shape.name)}
    parameters = {shape for shape in table.seen if _is_parameter(table, shape)}
    return (small | parameters | set(_coefficients(table, expectations))) - _averaged(expectations)


def _coefficients(table: Table, expectations: list[Expect]) -> Iterator[Shape]:
    """The a and b of `E[aX + b]`."""
    for node in expectations if table.document else ():
        shapes = _shapes(node.body)
        if any(is_capital(shape.name) for shape in shapes):
            yield from (shape for shape in shapes if shape.name in _COEFFICIENTS and not shape.brackets)


def _constants(
    table: Table, nodes: list[Node], definitions: Sequence[tuple[Sym, Node]], expectations: list[Expect]
) -> set[Shape]:
    """Declared, an index, defined without chance, or written outside an expectation that it is equated with."""
    averaged = _averaged(expectations)
    conditions = {shape for node in expectations for given in node.given for shape in _shapes(given)[:1]}
    constants = set(table.traits["constant"]) | (set(table.traits["integer"]) - averaged)
    for node in nodes:
        if not isinstance(node, Rel):
            continue
        for side, other in ((node.lhs, node.rhs), (node.rhs, node.lhs)):
            if isinstance(side, Expect) and side.body is other:
                averaged -= {shape for shape in _shapes(other) if not is_capital(shape.name)}
            if not _shapes(side) and any(isinstance(part, Expect) for part in walk(side)):
                usual = (shape for shape in _shapes(other) if not is_capital(shape.name) or table.has(shape, "matrix"))
                unaveraged = (shape for shape in usual if shape not in averaged or isinstance(other, Sym))
                constants.update(shape for shape in unaveraged if shape not in conditions)
    for symbol, value in definitions:
        shape = drafted_shape(symbol)
        fixed = not isinstance(value, Num) or not (is_capital(shape.name) or shape in averaged or symbol.args)
        if fixed and set(_shapes(value)) <= constants and not any(isinstance(part, Opaque) for part in walk(value)):
            constants.add(shape)
    return constants


def _shapes(node: Node) -> list[Shape]:
    """The values in a node: not its indices, nor a function that is applied to something."""
    symbols = [symbol for symbol in _outside(node) if symbol.sort is Sort.REAL]
    indices = {arg for symbol in symbols for arg in symbol.args[: symbol.hidden + symbol.subscripts]}
    shapes = (drafted_shape(symbol) for symbol in symbols if symbol not in indices)
    return list(dict.fromkeys(shapes))


def _guess_random(table: Table, expectations: list[Expect], constants: set[Shape]) -> None:
    """A claim that declares its random variables has no others, but for what it conditions on."""
    declared = bool(table.traits["random"])
    for node in sorted(expectations, key=lambda node: len(_shapes(node.body))):
        for given in node.given:
            for shape in _shapes(given)[:1] if not _is_random(table, given) else ():
                if shape not in constants:
                    table.mark(shape, "random")
        shapes = [shape for shape in _shapes(node.body) if shape not in constants and not table.has(shape, "random")]
        shapes = [shape for shape in shapes if not _is_applied(table, node.body, shape, constants)]
        capitals = [shape for shape in shapes if is_capital(shape.name)]
        varies = _is_random(table, node.body)
        if table.document:
            # In P(X = x) the small letter is a value that X may take.
            chosen = capitals if isinstance(node.body, If) and (capitals or varies) else shapes
        elif varies:
            # The C of E[CX] is a constant, but the Y of E[XY] may well be random.
            chosen = [shape for shape in capitals if not declared and core(shape.name) in _VARIATES]
        else:
            chosen = [] if declared else capitals or shapes
        for shape in chosen:
            table.mark(shape, "random")
            if shape not in capitals or varies or (table.document and len(capitals) > 1):
                table.guessed.add(shape)


def _is_applied(table: Table, body: Node, shape: Shape, constants: set[Shape]) -> bool:
    """Whether this is the g of g(X): a fixed function of something random."""
    entries = [node for node in walk(body) if isinstance(node, Sym) and drafted_shape(node) == shape]
    arguments = [arg for entry in entries for arg in entry.args[entry.hidden + entry.subscripts :]]
    return any(inner not in constants or table.has(inner, "random") for arg in arguments for inner in _shapes(arg))
