"""Rules for limits, and for the orders O and o."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from proofcheck.kernel import definedness
from proofcheck.kernel.rules.growth import Calculator
from proofcheck.kernel.sorts import is_integer, is_matrix, is_series
from proofcheck.kernel.theorem import RuleError, Theorem, derive, require
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    TRUE,
    ZERO,
    Big,
    Div,
    Forall,
    Formula,
    Implies,
    Neg,
    Rel,
    Sym,
    Tends,
    Term,
    add,
    all_of,
    call,
    fresh,
    mul,
    provided,
    sub,
    substitute,
)

Shows = Callable[[Formula], Theorem | None]


def _at_infinity(goal: Tends) -> tuple[Sym, list[Term]]:
    """A variable that grows without bound, and the body in it for each side from which the target is approached."""
    if goal.target is INF:
        return goal.index, [goal.body]
    require(not is_integer(goal.index) and not goal.target.varies, "only a real variable tends to a fixed point")
    far = fresh(goal.index, goal.body, goal.target)
    if goal.target is NEG_INF:
        return far, [substitute(goal.body, {goal.index: Neg(far)})]
    steps = (Div(ONE, far), Neg(Div(ONE, far)))
    return far, [
        substitute(goal.body, {goal.index: step if goal.target is ZERO else add(goal.target, step)}) for step in steps
    ]


def limit_of(goal: Tends, shows: Shows, known: Sequence[Theorem] = ()) -> Theorem:
    """That the goal's body has a limit, whatever value the goal gives it."""
    index, bodies = _at_infinity(goal)
    calculator = Calculator(index, shows, known)
    value, *others = map(calculator.limit, bodies)
    finite = {value, *others}.isdisjoint((INF, NEG_INF))
    require(
        all(other is value or (finite and calculator.holds(Rel("=", other, value))) for other in others),
        "the two sides differ",
    )
    return derive("the limit laws", replace(goal, kind="limit", value=value), calculator.used)


def from_each_side(goal: Tends) -> Theorem:
    """A limit at a point or at minus infinity, from the limits at infinity that approach it."""
    require(goal.target is not INF and goal.kind == "limit" and goal.index not in goal.value.free, "no such limit")
    index, bodies = _at_infinity(goal)
    require(index not in goal.value.free, "the value would be captured")
    sides = [Tends("limit", index, INF, goal.value, body) for body in bodies]
    return derive("a limit from each side", provided(sides, goal))


def is_bounded(goal: Tends, shows: Shows, known: Sequence[Theorem] = ()) -> Theorem:
    require(goal.kind == "O" and goal.target is INF, "the rule is for an order at infinity")
    calculator = Calculator(goal.index, shows, known)
    require(calculator.compared(calculator.growth(goal.body)) <= 0, "the quotient may grow")
    return derive("the limit laws", goal, calculator.used)


def same_limit(goal: Tends, theorem: Theorem) -> Theorem:
    """A limit with an equal value. A quotient that tends to 0 is o, and one that has a finite limit is O."""
    shown = theorem.conclusion
    if not (isinstance(shown, Tends) and shown is replace(goal, kind="limit", value=shown.value)):
        raise RuleError("the premise is about another limit")
    finite = {shown.value, goal.value}.isdisjoint((INF, NEG_INF))
    require(finite or shown.value is goal.value, "only one limit is infinite")
    conditions = [Rel("=", shown.value, goal.value)] if finite and goal.kind != "O" else []
    return derive("equal limits", provided(conditions, goal), (theorem,))


def _from(start: Term, goal: Tends, statement: Formula) -> Formula:
    """That from the start on the goal's body is defined, and the statement holds."""
    require(goal.target is INF and not goal.varies, "the rule is for a fixed term at infinity")
    require(goal.index not in start.free and not start.varies and start not in (INF, NEG_INF), "the start is not fixed")
    return Forall(goal.index, start, INF, all_of([*definedness.conditions(goal.body, {}), statement]))


def eventually_equal(goal: Tends, start: Term, other: Term) -> Theorem:
    conditions = [
        _from(start, goal, Rel("=", goal.body, other)),
        replace(goal, kind="limit" if goal.kind == "o" else goal.kind, body=other),
    ]
    require(goal.kind != "O" or isinstance(other, Div), "an order is a quotient")
    return derive("equal terms have equal limits", provided(conditions, goal))


def squeeze(goal: Tends, start: Term, bound: Term) -> Theorem:
    """A limit from a bound on the distance that tends to 0, and an order from a bound of that order."""
    require(goal.value not in (INF, NEG_INF), "the limit is not finite")
    if goal.kind == "limit":
        distance, smaller = sub(goal.body, goal.value), replace(goal, value=ZERO, body=bound)
    elif isinstance(goal.body, Div):
        distance, smaller = goal.body.numerator, replace(goal, body=Div(bound, goal.body.denominator))
    else:
        raise RuleError("an order is a quotient")
    conditions = [_from(start, goal, Rel("<=", call("abs", distance), bound)), smaller]
    return derive("the squeeze theorem", provided(conditions, goal))


def vanishing_tail(goal: Tends, start: Term) -> Theorem:
    """The tails of a convergent series tend to 0."""
    match goal:
        case Tends("limit", n, target, value, Big("sum", k, lower, upper, body)) if (target, value, upper) == (
            INF,
            ZERO,
            INF,
        ):
            require(lower is n and n not in body.free - {k} and not goal.varies, "the term is no tail of one series")
            require(
                is_integer(n) and is_integer(start) and n not in start.free and not start.varies,
                "the start is not fixed",
            )
            return derive("the tail of a series", Implies(definedness.exists(Big("sum", k, start, INF, body)), goal))
    raise RuleError("the limit is not that of a tail")


def geometric_decay(goal: Tends, start: Term, ratio: Term) -> Theorem:
    """A sequence has a limit if each step shrinks its distance from it by a fixed ratio below 1."""
    require(
        goal.kind == "limit" and is_integer(goal.index) and goal.value not in (INF, NEG_INF), "no limit of a sequence"
    )
    require(goal.index not in ratio.free and not ratio.varies, "the ratio is not fixed")
    distance = call("abs", sub(goal.body, goal.value))
    step = Rel("<=", substitute(distance, {goal.index: add(goal.index, ONE)}), mul(ratio, distance))
    require(goal.index not in goal.value.free, "the limit depends on the index")
    return derive("geometric decay", provided([Rel("<", ratio, ONE), _from(start, goal, step)], goal))


def keeps_sign(limit: Tends, start: Term) -> Theorem:
    """The limit of terms that are not negative is not negative."""
    require(limit.kind == "limit" and limit.value not in (INF, NEG_INF), "the limit is not finite")
    require(limit.index not in limit.value.free, "the limit depends on the index")
    conditions = [limit, _from(start, limit, Rel(">=", limit.body, ZERO))]
    return derive("limits keep order", provided(conditions, Rel(">=", limit.value, ZERO)))


def vanishing_terms(series: Big) -> Theorem:
    """The terms of a convergent series tend to 0."""
    require(is_series(series) and not is_matrix(series.body), "the rule is for a series of numbers")
    limit = Tends("limit", series.index, INF, ZERO, series.body)
    conditions = [definedness.exists(series), _from(series.lower, limit, TRUE)]
    return derive("the terms of a series", provided(conditions, limit))
