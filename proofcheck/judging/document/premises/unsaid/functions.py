"""Convexity, smoothness and symmetry."""

from collections.abc import Iterator, Sequence

from proofcheck.judging.document.premises.unsaid.suggestions import Suggestion
from proofcheck.library.language import Scope
from proofcheck.library.rows import notion
from proofcheck.prove.shapes import apart, entries, factors, summands_of
from proofcheck.terms import (
    ALL,
    Big,
    Call,
    Domains,
    Expect,
    Formula,
    Rel,
    Sym,
    Term,
    add,
    call,
    unfold,
    variables,
    walk,
)
from proofcheck.terms.vectors import Space, has_matrix_value, is_derived, open_leaves, origin_of, side

_CONSTANTS = [("smooth", ("L", r"\beta")), ("strongly_convex", (r"\mu",)), ("lipschitz", ("G",))]
"""The letters that these constants are written with."""


def _space(point: Term, domains: Domains) -> Space:
    leaf = next((each for each in open_leaves(point) if isinstance(each, Sym)), None)
    slots = zip(leaf.args, domains.get(leaf.name, ()), strict=False) if leaf else ()
    return Space(tuple(slot for arg, slot in slots if arg is ALL and slot), has_matrix_value(point))


def _without_shared_terms(goal: Formula) -> Formula:
    if not isinstance(goal, Rel):
        return goal
    _, left, right = apart(summands_of(goal.lhs), summands_of(goal.rhs))
    return Rel(goal.op, add(*left), add(*right))


def of_functions(goal: Formula, domains: Domains) -> Iterator[Suggestion]:
    """The notions of a function of vectors or of an average, if its gradient is written or its values compared."""
    written = _without_shared_terms(goal)
    goal = unfold(written)
    points: dict[Sym, dict[Term, None]] = {}
    sloped: set[Sym] = set()
    for entry, _ in entries(goal):
        space, name = _space(point := entry.args[-1], domains), origin_of(entry.name)
        slope = entry.name == rf"\nabla {name}"
        averaged = any(isinstance(node, Expect | Big) for node in (point, *factors(point)))
        applied = len(entry.args) == entry.subscripts + 1 and (space.axes or space.columns or averaged)
        if applied and (slope or not (is_derived(entry) or has_matrix_value(entry))):
            labels = entry.args[: entry.subscripts - slope * len(space.axes)]
            function = Sym(name, (*labels, ALL), random=entry.random, subscripts=len(labels))
            points.setdefault(function, {})[point] = None
            sloped.update([function] if slope else [])
    for function, own in points.items():
        scope = Scope({}, {}, _space(next(iter(own)), domains))
        for name, args in _function_notions(written, function, list(own), sloped=function in sloped):
            yield Suggestion(function.name, scope.said(notion(name), args))


def _function_notions(
    goal: Formula, function: Sym, points: Sequence[Term], *, sloped: bool
) -> Iterator[tuple[str, Sequence[Term]]]:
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


def of_matrices(goal: Formula) -> Iterator[Suggestion]:
    """Of the matrix of a quadratic form, unless the step tells it from its transpose."""
    nodes = list(walk(unfold(goal)))
    for node in nodes:
        match node:
            case Call("matmul", (Call("transpose", (row,)), Sym() as matrix, column)) if row is column:
                if side(column) == "column" and (turned := call("transpose", matrix)) not in nodes:
                    yield Suggestion(matrix.name, Rel("=", turned, matrix))
