"""Laws of the trigonometric and hyperbolic functions."""

from fractions import Fraction

from proofcheck.kernel.rules.elementary import law, signed
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, derive, require
from proofcheck.terms import (
    ONE,
    PI,
    TWO,
    ZERO,
    And,
    Call,
    Div,
    Implies,
    Neg,
    Pow,
    Rel,
    Relation,
    Term,
    add,
    call,
    mul,
    num,
    square,
    sub,
    within,
)

HALF_PI = Div(PI, TWO)
SQUARED_SINES = {
    Fraction(1, 6): Fraction(1, 4),
    Fraction(1, 4): Fraction(1, 2),
    Fraction(1, 3): Fraction(3, 4),
    Fraction(1, 2): Fraction(1),
}
"""At multiples of pi in the first quadrant."""


def _sine_and_cosine(name: str, angle: Term, sine: Term, cosine: Term) -> Theorem:
    return derive(name, And((Rel("=", call("sin", angle), sine), Rel("=", call("cos", angle), cosine))))


def definition(term: Call) -> Theorem:
    """tan by sin and cos, the hyperbolic functions by exp, and arccos by arcsin."""
    x = term.args[0]
    up, down = call("exp", x), call("exp", Neg(x))
    cases = {
        "tan": (signed("!=", call("cos", x)), Div(call("sin", x), call("cos", x))),
        "sinh": ([], Div(sub(up, down), TWO)),
        "cosh": ([], Div(add(up, down), TWO)),
        "tanh": ([], Div(sub(up, down), add(up, down))),
        "arccos": (within(x, Neg(ONE), ONE), sub(HALF_PI, call("arcsin", x))),
    }
    require(term.function in cases, "the function is not defined by others")
    conditions, value = cases[term.function]
    return law(f"definition of {term.function}", (conditions, Rel("=", term, value)))


def angle_sum(a: Term, b: Term) -> Theorem:
    sin_a, cos_a, sin_b, cos_b = call("sin", a), call("cos", a), call("sin", b), call("cos", b)
    sine, cosine = add(mul(sin_a, cos_b), mul(cos_a, sin_b)), sub(mul(cos_a, cos_b), mul(sin_a, sin_b))
    return _sine_and_cosine("addition formula", add(a, b), sine, cosine)


def opposite_angle(x: Term) -> Theorem:
    return _sine_and_cosine("sin is odd and cos is even", Neg(x), Neg(call("sin", x)), call("cos", x))


def half_turns(count: Term) -> Theorem:
    require(is_integer(count), "the multiple of pi must be whole")
    return _sine_and_cosine("multiple of pi", mul(count, PI), ZERO, Pow(num(-1), count))


def special_angle(share: Fraction) -> Theorem:
    require(share in SQUARED_SINES, "not pi/6, pi/4, pi/3 or pi/2")
    sine, cosine = (call("sqrt", num(value)) for value in (SQUARED_SINES[share], 1 - SQUARED_SINES[share]))
    return _sine_and_cosine("special angle", mul(num(share), PI), sine, cosine)


def pythagoras(x: Term) -> Theorem:
    return derive("sin^2 + cos^2 = 1", Rel("=", add(square(call("sin", x)), square(call("cos", x))), ONE))


def quadrant(term: Call) -> Theorem:
    """The sign of sin within a half turn of 0, and of cos within a whole one."""
    require(term.function in ("sin", "cos"), "not a sine or cosine")
    x = term.args[0] if term.function == "sin" else add(term.args[0], HALF_PI)
    return law(
        f"sign of {term.function}",
        *(
            ([Rel(op, mul(num(start), PI), x), Rel(op, x, mul(num(start + 1), PI))], Rel(op, *sides))
            for op in ("<", "<=")
            for start, sides in ((-1, (term, ZERO)), (0, (ZERO, term)), (1, (term, ZERO)))
        ),
    )


def inverse(term: Call) -> Theorem:
    """The sine and cosine of arcsin x or arctan x, and that it is within a quarter turn of 0 on the side of x."""
    require(term.function in ("arcsin", "arctan"), "not arcsin or arctan")
    x, is_arcsin = term.args[0], term.function == "arcsin"
    cosine = call("sqrt", sub(ONE, square(x))) if is_arcsin else Div(ONE, call("sqrt", add(ONE, square(x))))
    op: Relation = "<=" if is_arcsin else "<"
    sides = (Implies(Rel(side, x, ZERO), Rel(side, term, ZERO)) for side in ("<", "=", ">"))
    statements = (
        Rel("=", call("sin", term), x if is_arcsin else mul(x, cosine)),
        Rel("=", call("cos", term), cosine),
        And((Rel(op, Neg(HALF_PI), term), Rel(op, term, HALF_PI), *sides)),
    )
    return law(
        f"definition of {term.function}",
        *((within(x, Neg(ONE), ONE) if is_arcsin else [], each) for each in statements),
    )


def inverse_undoes(term: Call, angle: Term) -> Theorem:
    """The converse: any such angle is the value."""
    require(term.function in ("arcsin", "arctan"), "not arcsin or arctan")
    x, sine = term.args[0], call("sin", angle)
    fits = Rel("=", sine, x if term.function == "arcsin" else mul(x, call("cos", angle)))
    return law(f"definition of {term.function}", ([*within(angle, Neg(HALF_PI), HALF_PI), fits], Rel("=", term, angle)))
