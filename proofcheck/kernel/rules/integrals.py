"""Integrals, and the Gamma function. An integral whose limits are out of order is minus the one with them in order."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.rules.derivatives import slope
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.kernel.theorem import RuleError, Theorem, at, derive, require
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    PI,
    TWO,
    ZERO,
    And,
    Big,
    Div,
    Forall,
    Formula,
    Implies,
    Neg,
    Pow,
    Rel,
    Sort,
    Sym,
    Tends,
    Term,
    add,
    call,
    mul,
    num,
    provided,
    square,
    sub,
    within,
)


def _primitive(antiderivative: Term, function: Term, x: Sym) -> list[Formula]:
    """That F' = f at x, and that f is smooth there."""
    smooth, value = slope(antiderivative, x, x)
    return [*smooth, *slope(function, x, x)[0], Rel("=", value, function)]


def _constant(x: Sym, *terms: Term) -> None:
    require(x.sort is Sort.REAL and not x.random and not x.args, "the variable is not a real one")
    fixed = not any(x in term.free or term.varies or is_matrix(term) for term in terms)
    require(fixed, "a limit or parameter is no fixed number")


def _equals(rule: str, conditions: Sequence[Formula], integral: Big, value: Term) -> Theorem:
    return derive(rule, provided(conditions, And((Rel("=", integral, value), exists(integral)))))


def _between(integral: Big, conditions: Sequence[Formula]) -> Formula:
    """That the conditions hold at and between the limits of a proper integral."""
    x, limits = integral.index, (integral.lower, integral.upper)
    require(integral.op == "integral" and {INF, NEG_INF}.isdisjoint(limits), "the rule is for a proper integral")
    require(not integral.varies and all(x not in limit.free for limit in limits), "the integral must be fixed")
    return Forall(x, call("min", *limits), call("max", *limits), And(tuple(conditions)))


def fundamental_theorem(integral: Big, antiderivative: Term) -> Theorem:
    """The integral of a continuous f is F(upper) - F(lower), if F' = f between the limits."""
    x = integral.index
    between = _between(integral, _primitive(antiderivative, integral.body, x))
    require(not antiderivative.varies, "the antiderivative must not be random")
    difference = sub(at(antiderivative, x, integral.upper), at(antiderivative, x, integral.lower))
    return _equals("fundamental theorem of calculus", [between], integral, difference)


def out_to_infinity(integral: Big, antiderivative: Term, limit: Theorem) -> Theorem:
    """From F(x) -> c at infinity: the integral of a continuous f from a to infinity is c - F(a), if F' = f there."""
    x, shown = integral.index, limit.conclusion
    require(integral.op == "integral" and integral.upper is INF, "the integral does not run to infinity")
    if not (isinstance(shown, Tends) and shown is Tends("limit", x, INF, shown.value, antiderivative)):
        raise RuleError("the premise is not the limit of the antiderivative")
    require({integral.lower, shown.value}.isdisjoint((INF, NEG_INF)), "the start or the limit is not finite")
    _constant(x, integral.lower, shown.value, integral, at(antiderivative, x, ONE))
    onwards = Forall(x, integral.lower, INF, And(tuple(_primitive(antiderivative, integral.body, x))))
    law = And((Rel("=", integral, sub(shown.value, at(antiderivative, x, integral.lower))), exists(integral)))
    return derive("fundamental theorem of calculus", Implies(onwards, law), (limit,))


def over_part_of_the_range(integral: Big, whole: Big) -> Theorem:
    """A function with an integral over a range has one over each part of it."""
    require(integral.op == "integral" and whole is replace(integral, lower=whole.lower, upper=whole.upper), "no part")
    lower, upper = integral.lower, integral.upper
    require(lower is not INF and upper is not NEG_INF, "the limits are out of order")
    require(whole.lower is not INF and whole.upper is not NEG_INF, "the limits are out of order")
    endless = (lower is NEG_INF, whole.lower is NEG_INF), (upper is INF, whole.upper is INF)
    require(all(outer for inner, outer in endless if inner), "the part reaches past the whole")
    inside = [
        need for end in (lower, upper) if end not in (INF, NEG_INF) for need in within(end, whole.lower, whole.upper)
    ]
    return derive("part of an integral", provided([*inside, exists(whole)], exists(integral)))


def smooth_is_integrable(integral: Big) -> Theorem:
    return derive(
        "a continuous function has an integral",
        Implies(_between(integral, slope(integral.body, integral.index, integral.index)[0]), exists(integral)),
    )


def split(integral: Big, point: Term) -> Theorem:
    """An integral is its part up to the point with its part from there, if both exist."""
    require(integral.op == "integral" and point not in (INF, NEG_INF), "an integral is split at a number")
    parts = [
        Big("integral", integral.index, *ends, integral.body)
        for ends in ((integral.lower, point), (point, integral.upper))
    ]
    return _equals("splitting an integral", list(map(exists, parts)), integral, add(*parts))


def affine_substitution(integral: Big, scale: Term, shift: Term, *, rising: bool) -> Theorem:
    """With x = c u + d, an integral that exists is |c| times that of f(c u + d) over the matching range."""
    x = integral.index
    require(integral.op == "integral", "the rule is for an integral")
    _constant(x, integral, integral.lower, integral.upper, scale, shift)
    require({scale, shift}.isdisjoint((INF, NEG_INF)), "infinity is not a value")
    endless: dict[Term, Term] = {INF: INF, NEG_INF: NEG_INF} if rising else {INF: NEG_INF, NEG_INF: INF}
    ends = [endless.get(end) or Div(sub(end, shift), scale) for end in (integral.lower, integral.upper)]
    body = at(integral.body, x, add(mul(scale, x), shift))
    lower, upper = ends if rising else ends[::-1]
    moved = Big("integral", x, lower, upper, body)
    law = And((Rel("=", integral, mul(scale if rising else Neg(scale), moved)), exists(moved)))
    return derive("substitution", provided([Rel(">" if rising else "<", scale, ZERO), exists(integral)], law))


def integral_comparison(antiderivative: Term, function: Term, x: Sym, start: Term, *, falling: bool) -> Theorem:
    """The integral of a monotone f over [start, start + 1] lies between the values of f at the ends."""
    _constant(x, start, at(antiderivative, x, ONE), at(function, x, ONE))
    end = add(start, ONE)
    monotone = Rel("<=" if falling else ">=", slope(function, x, x)[1], ZERO)
    area = sub(at(antiderivative, x, end), at(antiderivative, x, start))
    least, most = (at(function, x, point) for point in ((end, start) if falling else (start, end)))
    between = Forall(x, start, end, And((*_primitive(antiderivative, function, x), monotone)))
    return derive("integral comparison", Implies(between, And((Rel("<=", least, area), Rel("<=", area, most)))))


def strictly_between(integral: Big) -> list[Formula]:
    ends = ((integral.lower, integral.index), (integral.index, integral.upper))
    return [Rel("<", small, large) for small, large in ends if small is not NEG_INF and large is not INF]


def _inside(integral: Big, statement: Formula) -> Formula:
    """That the limits are in order, and the statement holds strictly between them."""
    lower, upper = integral.lower, integral.upper
    require(integral.op == "integral" and lower is not INF and upper is not NEG_INF, "no integral with limits in order")
    ordered = [] if lower is NEG_INF or upper is INF else [Rel("<=", lower, upper)]
    return And((*ordered, Forall(integral.index, lower, upper, provided(strictly_between(integral), statement))))


def monotone(integral: Big, larger: Term) -> Theorem:
    """The integral of f is at most that of g, if both exist and f <= g."""
    other = Big("integral", integral.index, integral.lower, integral.upper, larger)
    _constant(integral.index, integral.lower, integral.upper, integral, other)
    conditions = [exists(each) for each in (integral, other) if each.body is not ZERO]
    below = _inside(integral, Rel("<=", integral.body, larger))
    return derive("integrals keep order", provided([*conditions, below], Rel("<=", integral, other)))


def combination(integral: Big, parts: Sequence[tuple[Term, Big, Term]]) -> Theorem:
    """The integral of f is sum c v, if inside the limits f = sum c g over the parts (c, integral of g, its value v)."""
    x, lower, upper = integral.index, integral.lower, integral.upper
    _constant(x, lower, upper, *(c for c, _, _ in parts), *(other for _, other, _ in parts), at(integral.body, x, ONE))
    alike = all(
        (each.op, each.lower, each.upper) == ("integral", lower, upper) for each in (integral, *(p[1] for p in parts))
    )
    require(alike, "the integrals must have the same limits")
    conditions = [part for _, other, value in parts for part in (Rel("=", other, value), exists(other))]
    same = Rel("=", integral.body, add(*[mul(c, at(other.body, other.index, x)) for c, other, _ in parts]))
    inside = _inside(integral, same)
    return _equals(
        "linearity of integrals", [*conditions, inside], integral, add(*[mul(c, value) for c, _, value in parts])
    )


def power_integral(x: Sym, end: Term, p: Term, *, from_zero: bool) -> Theorem:
    """The integral of x^p from 0 to `end`, or from there to infinity."""
    _constant(x, end, p)
    lower, upper = (ZERO, end) if from_zero else (end, INF)
    integral = Big("integral", x, lower, upper, Pow(x, p))
    value = Div(Pow(end, add(p, ONE)), add(p, ONE))
    conditions = (Rel(">", end, ZERO), Rel(">" if from_zero else "<", p, num(-1)))
    return _equals("integral of a power", conditions, integral, value if from_zero else Neg(value))


def gamma_integral(x: Sym, start: Term, a: Term, rate: Term) -> Theorem:
    _constant(x, start, a, rate)
    body = mul(Pow(sub(x, start), sub(a, ONE)), call("exp", Neg(mul(rate, sub(x, start)))))
    conditions = (Rel(">", a, ZERO), Rel(">", rate, ZERO))
    return _equals(
        "Gamma integral", conditions, Big("integral", x, start, INF, body), Div(call("gamma", a), Pow(rate, a))
    )


def beta_integral(x: Sym, a: Term, b: Term) -> Theorem:
    _constant(x, a, b)
    integral = Big("integral", x, ZERO, ONE, mul(Pow(x, sub(a, ONE)), Pow(sub(ONE, x), sub(b, ONE))))
    value = Div(mul(call("gamma", a), call("gamma", b)), call("gamma", add(a, b)))
    return _equals("Beta integral", (Rel(">", a, ZERO), Rel(">", b, ZERO)), integral, value)


def gaussian_integral(x: Sym, centre: Term, a: Term, degree: int) -> Theorem:
    """The integral of (x - m)^d exp(-a (x - m)^2) is sqrt(pi / a) (d - 1)!! / (2a)^(d / 2) for even d, and else 0."""
    _constant(x, centre, a)
    require(degree >= 0, "the degree is negative")
    body = mul(Pow(sub(x, centre), num(degree)), call("exp", Neg(mul(a, square(sub(x, centre))))))
    moment = Div(num(prod(range(1, degree, 2))), Pow(mul(TWO, a), num(degree // 2)))
    value = ZERO if degree % 2 else mul(call("sqrt", Div(PI, a)), moment)
    return _equals("Gaussian integral", [Rel(">", a, ZERO)], Big("integral", x, NEG_INF, INF, body), value)


def half_gaussian_integral(x: Sym, a: Term, p: Term) -> Theorem:
    """The integral of x^p exp(-a x^2) from 0 on, which is the Gamma integral in x^2."""
    _constant(x, a, p)
    integral = Big("integral", x, ZERO, INF, mul(Pow(x, p), call("exp", Neg(mul(a, square(x))))))
    half = Div(add(p, ONE), TWO)
    value = Div(call("gamma", half), mul(TWO, Pow(a, half)))
    return _equals("Gaussian integral", [Rel(">", a, ZERO), Rel(">", half, ZERO)], integral, value)


def gamma_is_positive(x: Term) -> Theorem:
    return derive("Gamma is positive", Implies(Rel(">", x, ZERO), Rel(">", call("gamma", x), ZERO)))


def gamma_step(x: Term) -> Theorem:
    law = Rel("=", call("gamma", add(x, ONE)), mul(x, call("gamma", x)))
    return derive("Gamma(x + 1) = x Gamma(x)", Implies(Rel(">", x, ZERO), law))


def gamma_is_factorial(n: Term) -> Theorem:
    require(is_integer(n), "the rule is for an integer")
    law = Rel("=", call("gamma", n), call("factorial", sub(n, ONE)))
    return derive("Gamma(n) = (n - 1)!", Implies(Rel(">", n, ZERO), law))


def gamma_of_one_half() -> Theorem:
    return derive("Gamma(1/2)", Rel("=", call("gamma", Div(ONE, TWO)), call("sqrt", PI)))
