"""Which symbols are random. To take one for random only costs proofs, so a doubt is settled that way."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from proofcheck.reading.formula.inference.dependence import COEFFICIENTS, Definition, choices, equations, is_opaque
from proofcheck.reading.formula.meaning.quantifiers.closure import compared, outside
from proofcheck.reading.formula.symbols import guesses
from proofcheck.reading.formula.symbols.names import core, is_capital, is_upright
from proofcheck.reading.formula.symbols.table import Shape, Table, drafted_shape
from proofcheck.terms import (
    EULER,
    ONE,
    Add,
    Big,
    Call,
    Distributional,
    Expect,
    Formula,
    If,
    Neg,
    Node,
    Num,
    Opaque,
    Pow,
    Rel,
    Size,
    Sort,
    Sym,
    variables,
    walk,
)

_PARAMETERS = (r"\theta", r"\mu", r"\sigma", r"\beta", r"\lambda", "p")
_RATES = ("s", "t", r"\lambda")
_STEP_SIZES = (r"\alpha", r"\eta", r"\gamma", r"\lambda")
_HORIZONS = tuple("HKT")
"""A document seldom means these two kinds to be random. It is read so, and a proof about means is conditional."""
_VARIATES = tuple("WXYZ")
_MAYBE_VARIATES = ("U", "V", *_VARIATES)
"""U and V are as often a bound and a value function."""
_COUNTS = tuple("AHKS")
"""Capitals that count arms, actions, stages or states, where an N or a T may be a stopping time."""
_NOISES = (r"\epsilon", r"\varepsilon", r"\xi", r"\zeta")
_ADDED_NOISES = (*"euvwzDENRSU", r"\delta", r"\Delta", r"\eta", r"\nu", r"\omega")
_POINTWISE = re.compile(r"\(??\\(?:min|max|inf|sup|lim|operatorname\{(?:arg|lim))|\(?\\\{")
"""The start of opaque notation that is worked out outcome by outcome, as a hitting time is."""


def infer(table: Table, roots: Sequence[tuple[Node, bool]], definitions: Sequence[Definition]) -> None:
    nodes = list(walk(*(root for root, _ in roots)))
    expectations = [node for node in nodes if isinstance(node, Expect)]
    sources = [*definitions, *choices(table, [root for root, is_goal in roots if not is_goal])]
    _spread_randomness(table, sources)
    if not expectations and (table.document or not table.traits["random"]):
        return
    bounds = [root for root, is_goal in roots if isinstance(root, Rel) and not is_goal]
    described = _described(table, bounds, expectations)
    _guess_random(table, expectations, _constants(table, nodes, definitions, expectations) | described)
    _spread_randomness(table, sources)
    constants = _constants(table, list(walk(*table.hypotheses)), definitions, expectations) | described
    while tied := [shape for shape in _tied_to_chance(table, nodes, constants) if table.mark(shape, "random")]:
        table.guess(guesses.RANDOM, *tied)
        _spread_randomness(table, sources)


def _tied_to_chance(table: Table, nodes: list[Node], constants: set[Shape]) -> Iterator[Shape]:
    """Undeclared symbols that a hypothesis relates to something random, and that may well be random themselves."""
    for root in table.hypotheses:
        if not _is_random(table, root) or is_opaque(root):
            continue
        unknown = [shape for shape in _shapes(root) if shape not in constants]
        yield from (shape for shape in unknown if core(shape.name) in _VARIATES)
        for equation in equations(root):
            parts = list(walk(equation))
            if any(isinstance(part, Expect) or (table.document and _is_functional(part)) for part in parts):
                continue
            if _is_random(table, equation):
                yield from _solved_for(table, equation, constants)
            elif isinstance(equation.lhs, Sym):
                yield from {drafted_shape(equation.lhs)} - set(table.traits["constant"])  # Chance picks its case.
        yield from (drafted_shape(letter) for letter in compared(root) if letter.name != "i")
        for letter in _places(table, root):
            # An entry that is singled out by its value, as in S_T = 0, need not be the same one at every outcome.
            if table.has(letter, "fixed") and (is_capital(letter.name) or not table.has(letter, "limit")):
                yield from [] if table.has(letter, "constant") else [letter]
    yield from _random_times(table, nodes)


def _random_times(table: Table, nodes: list[Node]) -> Iterator[Shape]:
    """A τ, or a letter from unread words or "for some", that says where to look in something random or when to stop."""
    binders = [node for node in nodes if isinstance(node, Big)]
    stepped = {Shape(node.index.name) for node in binders} | table.running
    ends = {drafted_shape(letter) for node in binders if _is_random(table, node.body) for letter in node.upper.free}
    ends |= {
        Shape(node.upper.name) for node in binders if isinstance(node.upper, Size) and _is_random(table, node.body)
    }
    places = {letter for node in nodes if isinstance(node, Rel) for letter in _places(table, node, averaged=True)}
    supposed = {drafted_shape(letter) for root in table.hypotheses for letter in root.free} | set(table.traits["limit"])
    for letter in table.seen:
        if letter in places | ends and not table.has(letter, "constant"):
            usual = letter.name == "n" or (letter in stepped and not is_capital(letter.name))
            unsaid = table.document and is_capital(letter.name) and letter not in ends | supposed
            unknown = letter in table.existential or unsaid or (letter in table.undescribed and not usual)
            if unknown and table.document and letter.name in _HORIZONS and letter not in table.existential:
                _presume_constant(table, letter)
            elif unknown or core(letter.name) == r"\tau":
                yield letter


def _presume_constant(table: Table, *shapes: Shape) -> None:
    table.presumed_constant.update(shapes)
    table.guess(guesses.RANDOM, *shapes)


def constancy(table: Table, formulas: Sequence[Formula]) -> Iterator[Formula]:
    """What a proof from these formulas presumes, if it speaks of means or distributions at all."""
    nodes = list(walk(*formulas))
    if any(isinstance(node, Expect | Distributional) for node in nodes):
        shapes = (table.shape_of(node) for node in nodes if isinstance(node, Sym) and not node.random)
        for name in dict.fromkeys(shape.name for shape in shapes if shape in table.presumed_constant):
            yield Rel("=", Opaque(rf"[{name} \text{{ is not random}}]"), ONE)


def _places(table: Table, node: Node, *, averaged: bool = False) -> Iterator[Shape]:
    """The free letters that stand in a slot of a random family."""
    for entry in walk(node) if averaged else outside(node):
        if isinstance(entry, Sym) and table.has(drafted_shape(entry), "random"):
            yield from (drafted_shape(letter) for letter in variables(*entry.args) if letter in node.free)


def _solved_for(table: Table, equation: Rel, constants: set[Shape]) -> list[Shape]:
    """What else must be random, lest an equation say that something random is constant."""
    random = {symbol for symbol in outside(equation) if table.has(drafted_shape(symbol), "random")}
    values = {symbol.name.lower() for symbol in random}
    slots = {drafted_shape(arg) for symbol in outside(equation) for arg in symbol.args if isinstance(arg, Sym)}

    sizes = {shape for shape in table.traits["limit"] if not is_capital(shape.name) or shape.name in _COUNTS}
    unsure = {Shape(letter) for letter in "xyz"}.union(table.traits["integer"]).difference(table.traits["constant"])
    settled = (constants - unsure) | slots | sizes

    if any(letter in table.running for letter in slots):
        # What is new at each step of a recurrence carries the step's index.
        settled |= {shape for shape in _shapes(equation) if shape == Shape(shape.name) and shape.name not in _VARIATES}

    def unknown(node: Node) -> list[Shape]:
        named = (
            shape for shape in _shapes(node) if shape.subscripts or shape.name not in (*COEFFICIENTS, "n", *values)
        )
        unapplied = (
            shape for shape in named if not (shape.brackets and _is_applied(table, equation, shape, constants))
        )
        return [shape for shape in unapplied if shape not in settled and not table.has(shape, "random")]

    sums = [side.terms for side in equation.children if isinstance(side, Add)]
    summands = [term.arg if isinstance(term, Neg) else term for terms in sums for term in terms]
    added = {drafted_shape(term) for term in summands if isinstance(term, Sym) and _may_be_noise(term)}
    if likely := [shape for shape in unknown(equation) if core(shape.name) in (*_VARIATES, *_NOISES) or shape in added]:
        return likely
    steady = [side for side in equation.children if not _is_random(table, side)]
    shapes = (unknown(steady[0]) if steady else []) or (unknown(equation) if len(random) == 1 else [])
    return [shape for shape in shapes if core(shape.name) not in _PARAMETERS] or shapes


def _may_be_noise(summand: Sym) -> bool:
    process = summand.subscripts and summand.name.isupper() and summand.name not in ("Q", "V")
    return summand.name in _ADDED_NOISES or bool(process and len(summand.name) == 1)


def _is_random(table: Table, node: Node) -> bool:
    shapes = map(drafted_shape, outside(node))
    return any(table.has(shape, "random") or table.has(table.wholes.get(shape, shape), "random") for shape in shapes)


def _is_functional(node: Node) -> bool:
    if isinstance(node, Opaque):
        return not _POINTWISE.match(node.template)
    return isinstance(node, Sym) and is_upright(node.name) and bool(node.args)


def _is_parameter(table: Table, shape: Shape) -> bool:
    """By convention σ_X and M_X(t) belong to a distribution, and so does a θ that has an estimate with a hat."""
    labelled = re.search(r"_\{?[A-Z]", shape.name) and (shape.brackets or not is_capital(shape.name))
    estimated = shape.name in _PARAMETERS and shape._replace(name=rf"\hat{{{shape.name}}}") in table.seen
    return table.document and bool(labelled or estimated)


def _spread_randomness(table: Table, definitions: Sequence[Definition]) -> None:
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
    """The a and b of `E[aX + b]`, and the t of `E[e^{tX}]`."""
    for node in expectations if table.document else ():
        shapes = _shapes(node.body)
        if any(is_capital(shape.name) for shape in shapes):
            yield from (shape for shape in shapes if shape.name in COEFFICIENTS and not shape.brackets)
            exponents = (each.children[-1] for each in walk(node.body) if _is_an_exponential(each))
            yield from (shape for each in exponents for shape in _shapes(each) if shape in map(Shape, _RATES))


def _is_an_exponential(node: Node) -> bool:
    return (isinstance(node, Pow) and node.base is EULER) or (isinstance(node, Call) and node.function == "exp")


def _constants(
    table: Table, nodes: list[Node], definitions: Sequence[Definition], expectations: list[Expect]
) -> set[Shape]:
    """Declared, an index, defined without chance, or written outside an expectation that it is equated with."""
    averaged = _averaged(expectations)
    conditions = {shape for node in expectations for given in node.given for shape in _shapes(given)[:1]}
    # Standing as an argument where an index does, as in `E[v(S_t)]`, does not make a variable constant.
    inside = (shape for node in expectations for shape in _shapes(node.body) if is_capital(shape.name))
    variates = {shape for shape in inside if shape.name in _VARIATES or shape.subscripts}
    constants = set(table.traits["constant"]) | (set(table.traits["integer"]) - averaged - variates)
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
    symbols = [symbol for symbol in outside(node) if symbol.sort is Sort.REAL]
    indices = {arg for symbol in symbols for arg in symbol.args[: symbol.hidden + symbol.subscripts]}
    shapes = (drafted_shape(symbol) for symbol in symbols if symbol not in indices)
    return list(dict.fromkeys(shapes))


def _guess_random(table: Table, expectations: list[Expect], constants: set[Shape]) -> None:
    """Nobody takes the mean of a constant, so something in each expectation is random."""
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
            chosen = [shape for shape in capitals if core(shape.name) in (_VARIATES if declared else _MAYBE_VARIATES)]
        else:
            chosen = capitals or shapes
        rates = [shape for shape in chosen if table.document and _is_a_rate_or_a_mean(shape)]
        if varies or len(rates) < len(chosen):
            chosen = [shape for shape in chosen if shape not in rates]
            _presume_constant(table, *rates)
        for shape in chosen:
            table.mark(shape, "random")
            if shape not in capitals or varies or (len(capitals) > 1 if table.document else declared):
                table.guess(guesses.RANDOM, shape)


def _is_a_rate_or_a_mean(shape: Shape) -> bool:
    return (shape.name in _STEP_SIZES and not shape.brackets) or shape == Shape(r"\mu")


def _is_applied(table: Table, body: Node, shape: Shape, constants: set[Shape]) -> bool:
    """Whether this is the g of g(X): a fixed function of something random."""
    entries = [node for node in walk(body) if isinstance(node, Sym) and drafted_shape(node) == shape]
    arguments = [arg for entry in entries for arg in entry.args[entry.hidden + entry.subscripts :]]
    return any(inner not in constants or table.has(inner, "random") for arg in arguments for inner in _shapes(arg))
