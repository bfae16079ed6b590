"""The plain properties that the shape of a step suggests, such as convexity. A proof that uses one is conditional."""

from collections.abc import Iterator, Sequence

from proofcheck.judging.document.premises.signs import A_SCALE
from proofcheck.kernel.normal.measurable import sources
from proofcheck.library.language import Scope
from proofcheck.library.rows import notion
from proofcheck.prove.shapes import entries, factors, is_equation, multiplied
from proofcheck.reading.formula import Symbols
from proofcheck.terms import (
    ALL,
    Add,
    Big,
    Call,
    Determined,
    Div,
    Domains,
    Expect,
    Forall,
    Formula,
    Independent,
    IndependentFamily,
    Measure,
    Mul,
    Node,
    Notation,
    Rel,
    Sym,
    Term,
    call,
    unfold,
    variables,
    walk,
)
from proofcheck.terms.vectors import Space, has_matrix_value, is_derived, open_leaves, origin_of, side

_CONSTANTS = [("smooth", ("L", r"\beta")), ("strongly_convex", (r"\mu",)), ("lipschitz", ("G",))]
"""The letters that these constants are written with."""


def suggested(goal: Formula, symbols: Symbols) -> list[Formula]:
    plain = unfold(goal)
    found = [*_of_functions(goal, symbols.claim(goal).domains), *_symmetry(plain)]
    found += (*_constancy(plain, symbols.guessed), *_measurability(plain), *_independence(goal))
    return list(dict.fromkeys(found))


def _for_every_index(statement: Formula, goal: Formula) -> Formula:
    """The statement for each value of the letters that the goal binds in it."""
    for node in reversed(list(walk(goal))):
        if isinstance(node, Big | Forall) and node.index in statement.free - goal.free:
            statement = Forall(node.index, node.lower, node.upper, statement)
    return statement


def _space(point: Term, domains: Domains) -> Space:
    leaf = next((each for each in open_leaves(point) if isinstance(each, Sym)), None)
    slots = zip(leaf.args, domains.get(leaf.name, ()), strict=False) if leaf else ()
    return Space(tuple(slot for arg, slot in slots if arg is ALL and slot), has_matrix_value(point))


def _of_functions(goal: Formula, domains: Domains) -> Iterator[Formula]:
    """Of each function of a vector whose gradient is written, or whose values are compared."""
    written, goal = goal, unfold(goal)
    points: dict[Sym, dict[Term, None]] = {}
    sloped: set[Sym] = set()
    for entry, _ in entries(goal):
        space, name = _space(point := entry.args[-1], domains), origin_of(entry.name)
        slope = entry.name == rf"\nabla {name}"
        applied = len(entry.args) == entry.subscripts + 1 and (space.axes or space.columns)
        if applied and (slope or not (is_derived(entry) or has_matrix_value(entry))):
            labels = entry.args[: entry.subscripts - slope * len(space.axes)]
            function = Sym(name, (*labels, ALL), random=entry.random, subscripts=len(labels))
            points.setdefault(function, {})[point] = None
            sloped.update([function] if slope else [])
    for function, own in points.items():
        scope = Scope({}, {}, _space(next(iter(own)), domains))
        for name, args in _function_notions(written, function, list(own), sloped=function in sloped):
            yield _for_every_index(scope.said(notion(name), args), goal)


def _function_notions(
    goal: Formula, function: Sym, points: Sequence[Term], *, sloped: bool
) -> Iterator[tuple[str, list[Term]]]:
    written = (node for node in walk(goal) if isinstance(node, Sym) and node.args.count(ALL) == len(node.args))
    optima = [node for node in dict.fromkeys(written) if "^*" in node.name or r"\ast" in node.name]
    optima = [node for node in optima if node in points or (sloped and (node.args or has_matrix_value(node)))]
    constants = {each.name: each for each in variables(goal) if not has_matrix_value(each)}
    compares = any(isinstance(node, Rel) and node.op in ("<=", ">=") for node in walk(goal))
    several = len({*points, *optima}) > 1
    if sloped:
        yield "differentiable", [function]
    if sloped or (compares and several):
        yield from (("minimiser", [optimum, function]) for optimum in optima[:1])
    if not compares:
        return
    if len(points) > 2 or (sloped and several) or not all(isinstance(point, Sym) for point in points):
        yield "convex", [function]
    for name, letters in _CONSTANTS if sloped and several else [("lipschitz", ("L", "G"))]:
        yield from ((name, [function, constants[letter]]) for letter in letters if letter in constants)


def _measurability(goal: Formula) -> Iterator[Formula]:
    """What multiplies a conditional mean is known given its conditions."""
    for product in (node for node in walk(goal) if isinstance(node, Mul | Div)):
        parts = multiplied(product)
        for mean in (part for part in parts if isinstance(part, Expect)):
            given = tuple(each for each in mean.given if not isinstance(each, Measure))
            beside = (source for part in parts if not isinstance(part, Expect) for source in sources(part))
            known = (each for each in beside if given and each not in given)
            yield from (_for_every_index(Determined(each, given), goal) for each in known)


def _constancy(goal: Formula, guessed: frozenset[str]) -> Iterator[Formula]:
    """A rate, or what is only guessed to be random, may be constant if it stands outside means and alone in none."""
    bodies = [set(sources(node.body)) for node in walk(goal) if isinstance(node, Expect)]
    for each in sources(goal) if bodies else ():
        if isinstance(each, Sym) and (each.name in guessed or A_SCALE.fullmatch(each.name)) and {each} not in bodies:
            yield _for_every_index(Determined(each, ()), goal)


def _independence(goal: Formula) -> Iterator[Formula]:
    """Of variables whose means are multiplied, or whose variances are added."""
    for node in walk(goal) if isinstance(goal, Rel) and is_equation(goal) else ():
        match node:
            case Mul() | Add():
                parts = [_averaged(part, node) for part in node.children]
                members = dict.fromkeys(each for part in parts for each in part)
                if len(members) > 1 and all(len(part) < 2 for part in parts):
                    yield _for_every_index(Independent(tuple(members)), goal)
            case Big("sum" | "prod", index, lower, upper, body):
                if len(own := _averaged(body, node)) == 1 and index in own[0].free:
                    yield _for_every_index(IndependentFamily(False, index, lower, upper, own[0]), goal)


def _averaged(term: Node, within: Term) -> list[Term]:
    """The variables of a mean that is a factor, or of a variance that is a summand."""
    multiplies = isinstance(within, Mul) or (isinstance(within, Big) and within.op == "prod")
    for part in factors(term) if isinstance(term, Term) else ():
        match part:
            case Expect(body, ()) if multiplies:
                return list(dict.fromkeys(sources(body)))
            case Notation("variance", (Term() as body,)) if not multiplies:
                return list(dict.fromkeys(sources(body)))
    return []


def _symmetry(goal: Formula) -> Iterator[Formula]:
    """Of the matrix of a quadratic form, unless the step tells it from its transpose."""
    nodes = list(walk(goal))
    for node in nodes:
        match node:
            case Call("matmul", (Call("transpose", (row,)), Sym() as matrix, column)) if row is column:
                if side(column) == "column" and (turned := call("transpose", matrix)) not in nodes:
                    yield Rel("=", turned, matrix)
