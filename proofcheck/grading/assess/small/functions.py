"""Small steps with roots, powers, exp, log and indicators. Each rule is applied only to terms that were written."""

from collections.abc import Iterator, Sequence

from proofcheck.grading.assess.small.lines import Line, facts_for
from proofcheck.grading.assess.small.setting import Finish, Setting, linearly
from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.rules import elementary
from proofcheck.kernel.theorem import Theorem, modus_ponens, separate
from proofcheck.prove.engine.arithmetic import USUAL_LIMIT, gather
from proofcheck.prove.shapes import has_operator, leaves, outermost
from proofcheck.terms import EULER, ZERO, Add, And, Call, Formula, If, Implies, Pow, Rel, Term, conjuncts, square

MAX_INDICATOR_ATOMS = 4
"""A step with an indicator is taken by cases only while each case is plain to see."""


def _ordered(step: Formula) -> Rel | None:
    """An inequality, with its smaller side on the left."""
    match step:
        case Rel("<" | "<="):
            return step
        case Rel(">" | ">=" as op, lhs, rhs):
            return Rel("<" if op == ">" else "<=", rhs, lhs)
    return None


def square_roots(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """A <= B from A^2 <= B^2, where B is at least 0 and the lines, not the setting alone, compare the squares."""
    if isinstance(goal, Rel) and goal.op == "=" and any(map(_is_a_root, goal.children)):
        below = square_roots(setting, Rel("<=", goal.lhs, goal.rhs), lines, finish)
        above = below and square_roots(setting, Rel(">=", goal.lhs, goal.rhs), lines, finish)
        return below and above and linearly(setting, goal, [below, above])
    if (order := _ordered(goal)) is None or not lines:
        return None
    squares = Rel(order.op, square(order.lhs), square(order.rhs))
    facts = facts_for(setting, lines, [goal])
    compared = linearly(setting, squares, facts)
    if compared is None or linearly(setting, squares):
        return None
    sign = setting.shows(Rel(">=", order.rhs, ZERO)) or linearly(setting, Rel(">=", order.rhs, ZERO), facts)
    return sign and setting.work.ask(goal, [compared, sign], Method.CELLS, USUAL_LIMIT).theorem


def _is_a_root(node: object) -> bool:
    return isinstance(node, Call) and node.function == "sqrt"


def increasing_functions(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """Take exp, log or one power of both sides of what the lines add up to."""
    if (order := _ordered(goal)) is None:
        return None
    for law in _laws(order):
        for case in separate(law):
            if isinstance(case.conclusion, Implies) and _gives(setting, case.conclusion.conclusion, order):
                needs = conjuncts(case.conclusion.premise)
                facts = facts_for(setting, lines, needs)
                shown = [proof for need in needs if (proof := setting.shows(need) or finish(setting, need, facts))]
                if len(shown) == len(needs):
                    return linearly(setting, goal, [modus_ponens(case, *shown)])
    return None


def _gives(setting: Setting, conclusion: Formula, goal: Rel) -> bool:
    return not isinstance(conclusion, And) and setting.full.formula(conclusion) is setting.full.formula(goal)


def _laws(order: Rel) -> Iterator[Theorem]:
    match order.lhs, order.rhs:
        case Call("log", (small,)), Call("log", (large,)):
            yield elementary.log_is_increasing(small, large, order.op)
        case Pow(small, exponent), Pow(large, other) if exponent is other:
            yield elementary.power_is_increasing(small, large, exponent, order.op)
    products = not isinstance(order.lhs, Add) and not isinstance(order.rhs, Add)
    if products and any(_exponent(node) or (isinstance(node, Pow) and node.exponent.free) for node in outermost(order)):
        yield elementary.log_is_increasing(order.lhs, order.rhs, order.op)


def _exponent(node: object) -> Term | None:
    match node:
        case Call("exp", (exponent,)):
            return exponent
        case Pow(base, exponent) if base is EULER:
            return exponent
    return None


def tangents(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """1 + u <= e^u and log u <= u - 1."""
    points = [_exponent(node) or node for node in outermost(goal) if _exponent(node) or _is_log(node)]
    bounds = [elementary.exp_above_tangent(point) for point in points if isinstance(point, Term)]
    return finish(setting, goal, [*facts_for(setting, lines, [goal]), *bounds]) if bounds else None


def _is_log(node: object) -> bool:
    return isinstance(node, Call) and node.function == "log"


def indicators(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """An event either happens or does not."""
    plain = not has_operator(goal) and len(leaves(goal)) <= MAX_INDICATOR_ATOMS
    if not plain or not any(isinstance(node, If) for node in outermost(goal)):
        return None
    known = [*facts_for(setting, lines, [goal]), *gather(setting, [goal])]
    return setting.work.ask(goal, known, Method.CELLS, USUAL_LIMIT).theorem
