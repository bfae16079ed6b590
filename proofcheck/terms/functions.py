"""The functions of one real argument, a row each: where it is defined, its derivative, and its name in each library."""

from collections.abc import Callable
from dataclasses import dataclass

from proofcheck.terms.build import add, call, mul, square, sub, within
from proofcheck.terms.nodes import ONE, TWO, ZERO, Div, Formula, Function, IsInteger, Neg, Not, Rel, Term, num

Conditions = Callable[[Term], list[Formula]]


@dataclass(frozen=True)
class RealFunction:
    sympy: str
    numpy: str | None
    arb: str | None
    """The method of python-flint's real balls."""
    derivative: Callable[[Term], Term] | None
    domain: Conditions = lambda _: []
    differentiable: Conditions | None = None
    """Where the derivative exists, if that is not the whole domain."""
    piecewise: bool = False
    """Whether it has a corner or a jump inside its domain."""
    bounded: bool = False


def _positive(u: Term) -> list[Formula]:
    return [Rel(">", u, ZERO)]


def _nonzero(u: Term) -> list[Formula]:
    return [Rel("!=", u, ZERO)]


def _no_integer(u: Term) -> list[Formula]:
    return [Not(IsInteger(u))]


def _inverse_sine(sympy: str, numpy: str, sign: Term) -> RealFunction:
    return RealFunction(
        sympy,
        numpy,
        sympy,
        lambda u: Div(sign, call("sqrt", sub(ONE, square(u)))),
        domain=lambda u: within(u, num(-1), ONE),
        differentiable=lambda u: [Rel("<", Neg(ONE), u), Rel("<", u, ONE)],
        bounded=True,
    )


REAL_FUNCTIONS: dict[Function, RealFunction] = {
    "abs": RealFunction("Abs", "abs", None, lambda u: Div(u, call("abs", u)), differentiable=_nonzero, piecewise=True),
    "sign": RealFunction("sign", "sign", "sgn", lambda _: ZERO, differentiable=_nonzero, piecewise=True, bounded=True),
    "floor": RealFunction("floor", "floor", "floor", lambda _: ZERO, differentiable=_no_integer, piecewise=True),
    "ceil": RealFunction("ceiling", "ceil", "ceil", lambda _: ZERO, differentiable=_no_integer, piecewise=True),
    "sqrt": RealFunction(
        "sqrt",
        "sqrt",
        "sqrt",
        lambda u: Div(ONE, mul(TWO, call("sqrt", u))),
        domain=lambda u: [Rel(">=", u, ZERO)],
        differentiable=_positive,
    ),
    "exp": RealFunction("exp", "exp", "exp", lambda u: call("exp", u)),
    "log": RealFunction("log", "log", "log", lambda u: Div(ONE, u), domain=_positive),
    "sin": RealFunction("sin", "sin", "sin", lambda u: call("cos", u), bounded=True),
    "cos": RealFunction("cos", "cos", "cos", lambda u: Neg(call("sin", u)), bounded=True),
    "tan": RealFunction(
        "tan", "tan", "tan", lambda u: Div(ONE, square(call("cos", u))), domain=lambda u: _nonzero(call("cos", u))
    ),
    "arcsin": _inverse_sine("asin", "arcsin", ONE),
    "arccos": _inverse_sine("acos", "arccos", Neg(ONE)),
    "arctan": RealFunction("atan", "arctan", "atan", lambda u: Div(ONE, add(ONE, square(u))), bounded=True),
    "sinh": RealFunction("sinh", "sinh", "sinh", lambda u: call("cosh", u)),
    "cosh": RealFunction("cosh", "cosh", "cosh", lambda u: call("sinh", u)),
    "tanh": RealFunction("tanh", "tanh", "tanh", lambda u: Div(ONE, square(call("cosh", u))), bounded=True),
    "gamma": RealFunction("gamma", None, None, None, domain=_positive),
}
