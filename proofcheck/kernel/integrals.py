"""Integrals, and the Gamma function. An integral whose limits are out of order is minus the one with them in order."""

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.derivatives import slope
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, at, derive, require
from proofcheck.terms import (
    INF, NEG_INF, ONE, PI, TWO, ZERO, And, Big, Div, Forall, Implies, Rel, Term, add, call, mul, sub,
)  # fmt: skip


def fundamental_theorem(integral: Big, antiderivative: Term) -> Theorem:
    """The integral of a continuous f is F(upper) - F(lower), if F' = f between the limits."""
    x, limits = integral.index, (integral.lower, integral.upper)
    require(integral.op == "integral" and {INF, NEG_INF}.isdisjoint(limits), "the rule is for a proper integral")
    require(not any(limit.varies for limit in limits), "the limits must be fixed")
    smooth, value = slope(antiderivative, x, x)
    between = And((*smooth, *slope(integral.body, x, x)[0], Rel("=", value, integral.body)))
    difference = sub(at(antiderivative, x, integral.upper), at(antiderivative, x, integral.lower))
    law = And((Rel("=", integral, difference), exists(integral)))
    return derive(
        "fundamental theorem of calculus", Implies(Forall(x, call("min", *limits), call("max", *limits), between), law)
    )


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
