"""Rules for notions: the library's laws, proof by definition, and statements about every vector."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from proofcheck.kernel.definedness import conditions, exists
from proofcheck.kernel.sorts import is_finite, is_integer, is_matrix
from proofcheck.kernel.theorem import RuleError, Theorem, derive, require
from proofcheck.library import Law, laws
from proofcheck.library.language import INTEGERS, LISTS, MAPS, POINTS, VARIABLES, Scope, space_of
from proofcheck.library.rows import notion
from proofcheck.terms import (
    ALL,
    INF,
    NEG_INF,
    Add,
    Big,
    Call,
    Column,
    Div,
    Expect,
    Forall,
    Formula,
    ForVectors,
    Mul,
    Neg,
    Node,
    Notion,
    Num,
    Opaque,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    all_of,
    fresh,
    provided,
    substitute,
    symbol_names,
    walk,
)
from proofcheck.terms.gradients import gradient, hessian, is_a_square
from proofcheck.terms.vectors import ShapeError, Space, hessian_at, is_closed, is_derived, put_vector, side


@contextmanager
def _well_shaped() -> Iterator[None]:
    try:
        yield
    except ShapeError as error:
        raise RuleError(str(error)) from None


def _require_sorts(scope: Scope) -> None:
    require(scope.values.keys() == scope.sorts.keys(), "a variable of the law has no value")
    run = scope.run
    if run:
        require(is_integer(run.index) and not run.index.varies, "a list has an integer index")
        limits = (run.lower, run.upper)
        require(
            all(is_integer(end) and not end.varies and run.index not in end.free for end in limits),
            "a list has fixed ends",
        )
    require(all(is_integer(end) and not end.varies for end in scope.space.ends), "a space has fixed ends")
    chance = any(sort in VARIABLES for sort in scope.sorts.values())
    for name, sort in scope.sorts.items():
        value = scope.values[name]
        require(sort in LISTS or not run or run.index not in value.free, f"{name} changes along the list")
        if sort in MAPS:
            require(isinstance(value, Sym) and value.args[-1:] == (ALL,), f"{name} is no function")
        elif sort in POINTS:
            require(is_matrix(value) == scope.space.columns, f"{name} is no point of the space")
            require(sort != "column" or side(value) == "column", f"{name} may have several columns")
            require(scope.space.axes or is_closed(value), f"{name} is a vector among numbers")
        elif sort == "matrix":
            require(is_matrix(value), f"{name} is no matrix")
        elif sort not in ("set", "algebras"):
            require(is_closed(value) and not is_matrix(value), f"{name} is no number")
            require(sort not in INTEGERS or is_integer(value), f"{name} may not be an integer")
            require(sort in VARIABLES or not (chance and value.varies), f"{name} is random")


def premises_of(law: Law, scope: Scope) -> list[Formula]:
    with _well_shaped():
        return [scope.formula(text) for text in law.given]


def apply_law(law: Law, scope: Scope, premises: Sequence[Theorem]) -> Theorem:
    """What a law of the library gives for these values, from a theorem for each of its premises."""
    require(law in laws() and scope.sorts is law.for_all, "the law is not in the library")
    _require_sorts(scope)
    require([premise.conclusion for premise in premises] == premises_of(law, scope), "a premise of the law is missing")
    with _well_shaped():
        return derive(law.name, all_of(scope.formula(text) for text in law.gives), premises)


def definition(goal: Notion) -> tuple[list[Sym], Formula]:
    """What the notion means, about new symbols that stand for any values."""
    row, space = notion(goal.phrase), space_of(goal)
    require(row.means, "the notion has no definition")
    taken, values = symbol_names(goal), dict(zip(row.of, goal.args, strict=True))
    arbitrary: list[Sym] = []
    for name, sort in row.for_all.items():
        while (name := rf"\tilde{{{name}}}") in taken:
            pass
        if sort in POINTS and space.columns:
            arbitrary.append(Column(name, (), Sort.MATRIX))
        else:
            slots = len(space.axes) if sort in POINTS else 0
            arbitrary.append(Sym(name, (ALL,) * slots, subscripts=slots))
    scope = Scope({**row.of, **row.for_all}, values | dict(zip(row.for_all, arbitrary, strict=True)), space)
    with _well_shaped():
        meaning = provided(map(scope.formula, row.where), all_of(map(scope.formula, row.means)))
        return arbitrary, all_of([*map(scope.formula, row.requires), meaning])


def by_definition(goal: Notion, proof: Theorem) -> Theorem:
    """A notion, from its definition at values of which nothing is assumed."""
    arbitrary, meaning = definition(goal)
    require(proof.conclusion is meaning, "the premise is not the definition")
    require(symbol_names(*proof.hypotheses).isdisjoint(symbol_names(*arbitrary)), "a hypothesis restricts a variable")
    require(not goal.varies, "a random function is not known to have the property at all points at once")
    return derive("definition", goal, (proof,))


def at_vectors(theorem: Theorem, values: Sequence[Term]) -> Theorem:
    """From a statement for all vectors, the statement for these."""
    statement = theorem.conclusion
    if not isinstance(statement, ForVectors) or len(values) != len(statement.points):
        raise RuleError("the premise is not a statement for as many vectors")
    body, bound = statement.body, symbol_names(*statement.points)
    for point, value in zip(statement.points, values, strict=True):
        require(is_matrix(value) == is_matrix(point), "only one of point and value is a matrix")
        require(bound.isdisjoint(symbol_names(value)), "the value holds a bound name")
        require(
            not (value.varies and (body.varies or any(isinstance(node, Expect) for node in walk(statement)))),
            "a random point cannot meet other chance",
        )
    with _well_shaped():
        for point, value in zip(statement.points, values, strict=True):
            body = put_vector(body, point, value)
    return derive("instance", body, (theorem,))


def continuous_is_integrable(integral: Big, smoothness: Sequence[Theorem]) -> Theorem:
    """An integrand made of polynomials, norms, and the values and gradients of smooth functions has an integral."""
    t, smooth = integral.index, [theorem.conclusion for theorem in smoothness]
    require(integral.op == "integral" and not integral.varies, "the rule is for a fixed integral")
    require({integral.lower, integral.upper}.isdisjoint((INF, NEG_INF)), "the integral is improper")
    require(all(isinstance(each, Notion) and each.phrase == notion("smooth").template for each in smooth), "not smooth")
    functions = [each.children[0] for each in smooth]

    def is_continuous(node: Node) -> bool:
        match node:
            case _ if t not in node.free or node is t:
                return True
            case Sym(name, (*others, point)) if all(t not in other.free for other in others):
                own = (
                    each for each in functions if isinstance(each, Sym) and name in (each.name, rf"\nabla {each.name}")
                )
                return any(each.args[:-1] == node.args[: len(each.args) - 1] for each in own) and is_continuous(point)
            case Add() | Neg() | Mul() | Call("abs" | "max" | "min" | "trace" | "matmul" | "transpose"):
                return all(map(is_continuous, node.children))
            case Call("sqrt", (inner,)):
                return is_a_square(inner) and is_continuous(inner)
            case Pow(base, Num(value)):
                return value.denominator == 1 and value >= 0 and is_continuous(base)
            case Div(above, below):
                return t not in below.free and is_continuous(above)
            case Big("sum", _, lower, upper, body):
                return is_finite(node) and t not in lower.free | upper.free and is_continuous(body)
        return False

    require(is_continuous(integral.body), "the integrand may not be continuous")
    return derive("a continuous function has an integral", exists(integral), smoothness)


def gradient_of_definition(theorem: Theorem, value: Term, *, second: bool = False) -> Theorem:
    """From `f(x) = t` for every vector x, the gradient or the Hessian of f at a point where that of t is defined."""
    statement = theorem.conclusion
    if not isinstance(statement, ForVectors) or len(statement.points) != 1:
        raise RuleError("the premise is not a statement for every vector")
    (point,) = statement.points
    require(point.name not in symbol_names(value), "the value holds a bound name")
    with _well_shaped():
        return derive("the chain rule", _chain_rule(statement.body, point, value, second=second), (theorem,))


def _chain_rule(equation: Formula, point: Sym, value: Term, *, second: bool) -> Formula:
    match equation:
        case Forall(index, lower, upper, inner):
            require(point.name not in symbol_names(lower, upper), "the family changes with the point")
            own = fresh(index, equation, value)
            return Forall(own, lower, upper, _chain_rule(substitute(inner, {index: own}), point, value, second=second))
        case Rel("=", Sym(args=(*labels, argument)) as function, body) if argument is point:
            columns = isinstance(point, Column)
            require(columns or (point.args == (ALL,) and not second), "the point is no vector")
            require(is_matrix(value) == columns and not is_matrix(function), "no gradient is known")
            fixed = point.name not in symbol_names(*labels) and len(labels) == function.subscripts
            require(fixed and ALL not in labels, "the labels do not pick one function")
            require(not (body.varies or function.varies), "the function is random")
            averages = any(isinstance(node, Expect) for node in walk(body))
            require(not (value.varies and averages), "a random point cannot enter an expectation")
            require(function.name not in symbol_names(body), "the equation is no definition")
            space = Space(columns=True) if columns else Space(((NEG_INF, INF),))
            if second and isinstance(point, Column):
                slope = hessian(body, point)
            else:
                slope = gradient(body, point, hidden=partial(_gradient_at, space, point))
            name = hessian_at(function, value) if second else space.gradient(function, value)
            sides = name, put_vector(slope, point, value)
            return _where_defined(*sides) if columns else space.throughout(_where_defined, *sides)
    raise RuleError("the premise does not define a function of a vector")


def _gradient_at(space: Space, point: Sym, value: Sym | Opaque) -> Term | None:
    """That of another function of the very point, such as one term of a finite sum of losses."""
    if not isinstance(value, Sym) or is_derived(value) or is_matrix(value) or not is_closed(value):
        return None
    alone = value.args[-1:] == (point,) and point.name not in symbol_names(*value.args[:-1])
    return space.gradient(value, point) if alone else None


def _where_defined(name: Term, value: Term) -> Formula:
    return provided(conditions(value, {}), Rel("=", name, value))
