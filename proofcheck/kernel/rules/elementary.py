"""Laws of exp, log, powers, rounding and factorials. Each is an implication from the conditions that it needs."""

from collections.abc import Sequence
from math import comb, factorial

from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import RuleError, Theorem, derive, require
from proofcheck.terms import (
    EULER,
    ONE,
    PI,
    TWO,
    ZERO,
    And,
    Call,
    Div,
    Formula,
    If,
    Neg,
    Num,
    Or,
    Pow,
    Rel,
    Relation,
    Term,
    add,
    all_of,
    call,
    mul,
    num,
    provided,
    sub,
    within,
)

MAX_COMPUTED_FACTORIAL = 3000
"""A larger one has over 9,000 digits, and stays as it is written."""
ORDERS: tuple[Relation, ...] = ("<", "<=")


def law(name: str, *cases: tuple[Sequence[Formula], Formula]) -> Theorem:
    """Each case says that its conditions imply its statement."""
    return derive(name, all_of(provided(conditions, statement) for conditions, statement in cases))


def signed(op: Relation, *terms: Term) -> list[Formula]:
    return [Rel(op, term, ZERO) for term in terms]


def is_positive(term: Term) -> Theorem:
    require(term in (EULER, PI) or (isinstance(term, Call) and term.function == "exp"), "not e, pi or an exponential")
    return derive("positivity", Rel(">", term, ZERO))


def log_is_increasing(a: Term, b: Term, op: Relation) -> Theorem:
    """Positive numbers compare as their logarithms do. At e^x and e^y this says that exp increases."""
    plain, logs = Rel(op, a, b), Rel(op, call("log", a), call("log", b))
    return law("log is increasing", ([*signed(">", a, b), plain], logs), ([*signed(">", a, b), logs], plain))


def exp_above_tangent(x: Term, op: Relation = ">=") -> Theorem:
    """e^x >= 1 + x, strictly unless x = 0. At x = log u this is log u <= u - 1."""
    require(op in (">=", ">"), "the tangent is a lower bound")
    return law("tangent line of exp", (signed("!=", x) if op == ">" else [], Rel(op, call("exp", x), add(ONE, x))))


def power_sign(base: Term, exponent: Term) -> Theorem:
    power = Pow(base, exponent)
    return law(
        "size of a power",
        (signed(">", base), Rel(">", power, ZERO)),
        (signed("=", exponent), Rel("=", power, ONE)),
        ([*signed("=", base), *signed(">", exponent)], Rel("=", power, ZERO)),
        (signed(">=", base, exponent), Rel(">=", power, ZERO)),
        ([*signed(">=", base, exponent), Rel("<=", base, ONE)], Rel("<=", power, ONE)),
        ([*signed(">=", exponent), Rel(">=", base, ONE)], Rel(">=", power, ONE)),
    )


def power_is_increasing(small: Term, large: Term, exponent: Term, op: Relation) -> Theorem:
    """In its base: from 0 on or, for an odd exponent, everywhere."""
    require(op in ORDERS, "the first base is the smaller")
    odd = isinstance(exponent, Num) and exponent.value % 2 == 1
    conditions = [*([] if odd else signed(">=", small)), Rel(op, small, large), Rel(op, ZERO, exponent)]
    return law("a power increases with its base", (conditions, Rel(op, Pow(small, exponent), Pow(large, exponent))))


def power_in_exponent(base: Term, small: Term, large: Term, op: Relation) -> Theorem:
    """A power rises with its exponent if the base is above 1, and falls if it is below."""
    require(op in ORDERS, "the first exponent is the smaller")
    ordered, low, high = Rel(op, small, large), Pow(base, small), Pow(base, large)
    return law(
        "a power is monotone in its exponent",
        ([ordered, Rel(op, ONE, base)], Rel(op, low, high)),
        ([ordered, *signed(">", base), Rel(op, base, ONE)], Rel(op, high, low)),
    )


def bernoulli(x: Term, point: Term, exponent: Term) -> Theorem:
    """x^p lies above its tangent line at the point where it is convex, and below where it is concave."""
    power = Pow(x, exponent)
    tangent = add(Pow(point, exponent), mul(exponent, Pow(point, sub(exponent, ONE)), sub(x, point)))
    below_one = And((*signed(">", point), Or((And((*signed(">", x), *signed("<", exponent))), *signed("=", exponent)))))
    return law(
        "Bernoulli's inequality",
        ([*signed(">=", x, point), Or((Rel(">=", exponent, ONE), below_one))], Rel(">=", power, tangent)),
        ([*signed(">=", x), *signed(">", point), *within(exponent, ZERO, ONE)], Rel("<=", power, tangent)),
    )


def young(a: Term, b: Term, p: Term, q: Term) -> Theorem:
    conditions = [*signed(">=", a, b), *signed(">", p, q), Rel("=", add(p, q), mul(p, q))]
    return law("Young's inequality", (conditions, Rel("<=", mul(a, b), add(Div(Pow(a, p), p), Div(Pow(b, q), q)))))


def characterisation(term: Call) -> Theorem:
    """What floor, ceil, sign or an odd root is."""
    match term:
        case Call("floor", (x,)):
            statement: Formula = And((Rel("<=", term, x), Rel("<", x, add(term, ONE))))
        case Call("ceil", (x,)):
            statement = And((Rel("<=", x, term), Rel("<", term, add(x, ONE))))
        case Call("sign", (x,)):
            statement = Rel("=", term, If(Rel(">", x, ZERO), ONE, If(Rel("<", x, ZERO), Neg(ONE), ZERO)))
        case Call("root", (x, Num(value) as degree)) if value > 0 and value % 2 == 1:
            statement = Rel("=", Pow(term, degree), x)
        case _:
            raise RuleError("not floor, ceil, sign or an odd root")
    return derive(f"definition of {term.function}", statement)


def _factorial(n: Term) -> Term:
    require(is_integer(n), "a factorial is taken of an integer")
    return call("factorial", n)


def counted(term: Call) -> Theorem:
    """The value of a factorial or binomial coefficient of numbers."""
    values = [int(arg.value) for arg in term.args if isinstance(arg, Num) and is_integer(arg) and arg.value >= 0]
    require(term.function in ("factorial", "binom") and len(values) == len(term.args), "not a count of whole numbers")
    require(values[-1] <= MAX_COMPUTED_FACTORIAL and values[0].bit_length() < 64, "the number is too large")
    return derive("arithmetic", Rel("=", term, num(comb(*values) if term.function == "binom" else factorial(*values))))


def factorial_step(n: Term) -> Theorem:
    return law("factorial", (signed(">", n), Rel("=", _factorial(n), mul(n, _factorial(sub(n, ONE))))))


def factorial_ratio(n: Term, m: Term) -> Theorem:
    """n! / m! has n - m factors, each from m + 1 to n."""
    low, high = (mul(_factorial(m), Pow(factor, sub(n, m))) for factor in (add(m, ONE), n))
    ordered = within(m, ZERO, n)
    return law(
        "factors of a factorial", (ordered, Rel("<=", low, _factorial(n))), (ordered, Rel("<=", _factorial(n), high))
    )


def stirling(n: Term) -> Theorem:
    """The bound that holds from 0 on, those that are exact at 1, and Robbins's."""
    whole, main = _factorial(n), mul(Pow(n, n), call("exp", Neg(n)))
    sharp, twelve = mul(main, call("sqrt", mul(TWO, PI, n))), mul(num(12), n)
    return law(
        "Stirling's bounds",
        (signed(">=", n), Rel(">=", whole, main)),
        (signed(">", n), Rel(">=", whole, mul(EULER, main))),
        (signed(">", n), Rel("<=", whole, mul(EULER, main, call("sqrt", n)))),
        (signed(">", n), Rel(">", whole, mul(sharp, call("exp", Div(ONE, add(twelve, ONE)))))),
        (signed(">", n), Rel("<", whole, mul(sharp, call("exp", Div(ONE, twelve))))),
    )


def binomial(n: Term, k: Term) -> Theorem:
    """The coefficient inside its range and outside it, its ratios to the two in the next row, and Pascal's rule."""
    term, row = call("binom", n, k), add(n, ONE)
    above = add(call("binom", sub(n, ONE), sub(k, ONE)), call("binom", sub(n, ONE), k))
    return law(
        "binomial coefficient",
        (within(k, ZERO, n), Rel("=", term, Div(_factorial(n), mul(_factorial(k), _factorial(sub(n, k)))))),
        ([*signed(">=", n), Or((*signed("<", k), Rel(">", k, n)))], Rel("=", term, ZERO)),
        (signed(">=", n), Rel("=", term, mul(Div(sub(row, k), row), call("binom", row, k)))),
        (signed(">=", n), Rel("=", term, mul(Div(add(k, ONE), row), call("binom", row, add(k, ONE))))),
        (signed(">", n), Rel("=", term, above)),
    )


def binomial_bounds(n: Term, k: Term, p: Term) -> Theorem:
    """(n/k)^k is a lower bound, and a binomial probability is at most 1."""
    term, rest = Div(_factorial(n), mul(_factorial(k), _factorial(sub(n, k)))), sub(n, k)
    probability = mul(term, Pow(p, k), Pow(sub(ONE, p), rest))
    return law(
        "bounds of a binomial coefficient",
        (within(k, ONE, n), Rel(">=", term, Pow(Div(n, k), k))),
        ([*within(k, ZERO, n), *within(p, ZERO, ONE)], Rel("<=", probability, ONE)),
    )


def is_a_count(term: Call) -> Theorem:
    """A factorial is at least 1. So is a binomial coefficient inside its range, and it is never negative."""
    require(term.function in ("factorial", "binom") and all(map(is_integer, term.args)), "not a count of integers")
    inside = within(term.args[-1], ZERO, term.args[0])
    return law("a count", (signed(">=", term.args[0]), Rel(">=", term, ZERO)), (inside, Rel(">=", term, ONE)))
