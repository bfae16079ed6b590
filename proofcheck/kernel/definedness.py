"""What must hold for a term, as it was written, to have a value."""

from collections.abc import Iterator

from proofcheck.kernel.moments import has_all_moments
from proofcheck.kernel.sorts import is_finite, is_integer
from proofcheck.terms import (
    ALL,
    EULER,
    INF,
    NEG_INF,
    ONE,
    PI,
    ZERO,
    And,
    Big,
    Call,
    Derivative,
    Distributional,
    Div,
    Domains,
    Expect,
    Forall,
    Formula,
    If,
    Implies,
    IsInteger,
    Neg,
    Node,
    Not,
    Num,
    Opaque,
    Or,
    Pow,
    Rel,
    Sym,
    Term,
    add,
    call,
    num,
    provided,
    substitute,
    within,
)

MAX_LISTED = 12
"""Conditions on fewer entries than this are stated one by one."""


def conditions(node: Node, domains: Domains) -> list[Formula]:
    """Conditions that together say that the node is defined. Each is itself defined once those before it hold."""
    return list(dict.fromkeys(_conditions(node, domains)))


def _conditions(node: Node, domains: Domains) -> Iterator[Formula]:
    match node:
        case Implies(premise, conclusion):
            yield from _conditions(premise, domains)
            yield from (Implies(premise, need) for need in _conditions(conclusion, domains))
        case Or((first, *others)):
            yield from _conditions(first, domains)
            yield from (Or((first, need)) for need in _conditions(Or(tuple(others)), domains))
        case If(condition, then, otherwise):
            yield from _conditions(condition, domains)
            yield from (Implies(condition, need) for need in _conditions(then, domains))
            yield from (Implies(Not(condition), need) for need in _conditions(otherwise, domains))
        case Distributional():
            return
        case Rel(_, lhs, rhs) if not {lhs, rhs}.isdisjoint((INF, NEG_INF)):
            # Whether a side is finite is what this relation is about.
            for side in (lhs, rhs):
                own = _own_conditions(side, domains) if isinstance(side, Big | Expect | Derivative) else []
                yield from (need for need in _conditions(side, domains) if need not in own)
        case Derivative(index, point, body):
            yield from _conditions(point, domains)
            yield from (substitute(need, {index: point}) for need in _conditions(body, domains))
        case Big("integral", index, lower, upper, body):
            # The integrand need have no value at the limits.
            ends = [end for end in (lower, upper) if end not in (INF, NEG_INF) and not isinstance(end, Opaque)]
            inside = [Rel("!=", index, end) for end in ends]
            yield from (need for limit in (lower, upper) for need in _conditions(limit, domains))
            for need in _conditions(body, domains):
                yield Forall(index, lower, upper, provided(inside, need)) if index in need.free else need
        case Big(_, index, lower, upper, body) | Forall(index, lower, upper, body):
            for limit in (lower, upper):
                yield from _conditions(limit, domains)
            for need in _conditions(body, domains):
                if points := _few_points(node):
                    yield from (substitute(need, {index: point}) for point in points)
                elif index in need.free or isinstance(node, Forall) or is_finite(node):
                    yield Forall(index, lower, upper, need)
                else:
                    yield need
        case _:
            for child in node.children:
                yield from _conditions(child, domains)
    yield from _own_conditions(node, domains)


def _few_points(node: Node) -> list[Term]:
    """The indices of an operator over a short range of numbers."""
    match node:
        case Big(_, _, Num(lower), Num(upper)) if is_finite(node) and upper - lower < MAX_LISTED:
            return [num(point) for point in range(int(lower), int(upper) + 1)]
    return []


def _own_conditions(node: Node, domains: Domains) -> list[Formula]:
    match node:
        case Div(_, Num(value)) if value:
            return []
        case Div(_, denominator):
            return [Rel("!=", denominator, ZERO)]
        case Pow(base, exponent):
            return _power_conditions(base, exponent)
        case Call("sqrt", (arg,)):
            return [Rel(">=", arg, ZERO)]
        case Call("root", (_, Num(degree))) if degree > 0 and degree % 2 == 1:
            return []
        case Call("root", (arg, Num(degree))) if degree > 0:
            return [Rel(">=", arg, ZERO)]
        case Call("root", (arg, degree)):
            return [Rel(">", degree, ZERO), Or((Rel(">=", arg, ZERO), IsInteger(Div(add(degree, ONE), num(2)))))]
        case Call("log" | "gamma", (arg,)):
            return [Rel(">", arg, ZERO)]
        case Call("tan", (arg,)):
            return [Rel("!=", call("cos", arg), ZERO)]
        case Call("arcsin" | "arccos", (arg,)):
            return within(arg, num(-1), ONE)
        case Call("factorial" | "binom", args):
            return [*(IsInteger(arg) for arg in args if not is_integer(arg)), Rel(">=", args[0], ZERO)]
        case Call("inverse", (arg,)):
            return [Rel("!=", call("det", arg), ZERO)]
        case Big("max" | "min" | "argmax" | "argmin") if is_finite(node):
            return [Rel("<=", node.lower, node.upper)]
        case Big("sum" | "prod" | "max" | "min" | "integral") if not is_finite(node):
            return [exists(node)]
        case Derivative():
            return [exists(node)]
        case Expect(body) if not has_all_moments(body):
            return [exists(Expect(call("abs", body)))]
        case Sym(name, args) if name in domains:
            slots = zip(args, domains[name], strict=False)
            return [need for arg, ends in slots if ends and arg is not ALL for need in within(arg, *ends)]
    return []


def _power_conditions(base: Term, exponent: Term) -> list[Formula]:
    if base in (EULER, PI) or (isinstance(base, Num) and base.value > 0):
        return []
    match exponent:
        case Num(value):
            pass
        case Neg(Num(size)):
            value = -size
        case _:
            usual = (Rel(">", base, ZERO), And((Rel("=", base, ZERO), Rel(">=", exponent, ZERO))))
            if is_integer(exponent):
                return [Or((Rel("!=", base, ZERO), Rel(">=", exponent, ZERO)))]
            return [Or((*usual, And((Rel("<", base, ZERO), IsInteger(exponent)))))]
    if value.denominator == 1:
        return [Rel("!=", base, ZERO)] if value < 0 else []
    return [Rel(">" if value < 0 else ">=", base, ZERO)]


def exists(term: Term) -> Formula:
    """The statement that a series or integral converges, a derivative exists, or an expectation is finite."""
    return Rel("<", term, INF)
