"""Comparisons, division, powers and the known functions, on exact values."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from proofcheck.refute.exact.balls import floor_of
from proofcheck.refute.exact.errors import Undecided, Undefined
from proofcheck.refute.exact.values import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
    Symbolic,
    Value,
    as_term,
    atom,
    bits,
    coefficients,
    constant_part,
    is_integer,
    product,
    raised,
    signs,
    total,
)
from proofcheck.terms import (
    EULER,
    PI,
    And,
    Call,
    Formula,
    Function,
    IsInteger,
    Not,
    Num,
    Or,
    Pow,
    Rel,
    Relation,
    Term,
    flint,
)

Truth: TypeAlias = bool | Formula
"""A truth value or, where arithmetic did not settle it, the formula that is left to decide."""
Require: TypeAlias = Callable[[Truth], None]
"""Takes a condition without which a term is undefined."""

E, HALF_TURN = atom(EULER, POSITIVE), atom(PI, POSITIVE)
# Factoring is instant up to here.
MAX_FACTORED_BITS = 48
# 900! is just inside the limit on exact numbers.
MAX_FACTORIAL = 900

_MEANS: dict[Relation, Signs] = {
    "=": NULL, "!=": NONZERO, "<": NEGATIVE, "<=": NONPOSITIVE, ">": POSITIVE, ">=": NONNEGATIVE,
}  # fmt: skip
_OPPOSITE: dict[Relation, Relation] = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_ZERO, _ONE = Fraction(0), Fraction(1)
_SINES_SQUARED = {Fraction(degrees): Fraction(n, 4) for n, degrees in enumerate((0, 30, 45, 60, 90))}
_LOGARITHMS = {EULER: _ONE, Call("sqrt", (EULER,)): Fraction(1, 2)}
_ROOTS: dict[Function, Fraction] = {
    "sinh": _ZERO, "tanh": _ZERO, "arctan": _ZERO, "arcsin": _ZERO, "arccos": _ONE,
}  # fmt: skip


def compare(op: Relation, lhs: Value, rhs: Value = _ZERO) -> Truth:
    possible = signs(lhs - rhs)
    if possible <= _MEANS[op] or possible.isdisjoint(_MEANS[op]):
        return possible <= _MEANS[op]
    return Rel(op, as_term(lhs), as_term(rhs))


def whole(value: Value) -> Truth:
    """Whether the value is an integer."""
    if is_integer(value) or not isinstance(value, Symbolic):
        return is_integer(value)
    if not value.term.free and (floor := floor_of(value.term)) is not None:
        return compare("=", value, Fraction(floor))
    return IsInteger(value.term)


def negation(truth: Truth) -> Truth:
    match truth:
        case bool():
            return not truth
        case Rel(op, lhs, rhs):
            return Rel(_OPPOSITE[op], lhs, rhs)
        case And(parts):
            return some(map(negation, parts))
        case Or(parts):
            return every(map(negation, parts))
    return Not(truth)


def every(truths: Iterable[Truth]) -> Truth:
    return _joined(list(truths), decisive=False)


def some(truths: Iterable[Truth]) -> Truth:
    return _joined(list(truths), decisive=True)


def _joined(truths: list[Truth], *, decisive: bool) -> Truth:
    if any(truth is decisive for truth in truths):
        return decisive
    left = tuple(dict.fromkeys(truth for truth in truths if not isinstance(truth, bool)))
    return not decisive if not left else left[0] if len(left) == 1 else Or(left) if decisive else And(left)


def insist(condition: Truth) -> None:
    """The `Require` that leaves nothing for later."""
    if condition is False:
        raise Undefined("a term is outside its domain")
    if condition is not True:
        raise Undecided("a term may be outside its domain")


def divide(numerator: Value, denominator: Value, require: Require) -> Value:
    require(compare("!=", denominator))
    return product([numerator, raised(denominator, -1)])


def power(base: Value, exponent: Value, require: Require) -> Value:
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        if exponent < 0:
            require(compare("!=", base))
        return raised(base, int(exponent))
    if isinstance(exponent, Fraction):
        require(compare(">=" if exponent > 0 else ">", base))
    elif signs(base) != POSITIVE:
        at_zero = every([compare("=", base), compare(">=", exponent)])
        require(some([compare(">", base), at_zero, every([compare("<", base), whole(exponent)])]))
    if base == 1 or (base == 0 and signs(exponent) == POSITIVE):
        return base
    if isinstance(exponent, Fraction) and (root := _root(base, exponent.denominator)) is not None:
        return raised(root, exponent.numerator)
    if base == E and (argument := _argument("log", exponent)) is not None:
        return argument
    # Taking out the whole part of the exponent makes r^(k+1) and r r^k the same polynomial.
    steps = math.floor(constant_part(exponent)) if signs(base) <= NONZERO else 0
    known = signs(base) | (NONZERO if -1 in signs(base) else POSITIVE)
    rest = exponent - steps
    integer = is_integer(base) and is_integer(rest) and signs(rest) <= NONNEGATIVE
    return raised(base, steps) * atom(Pow(as_term(base), as_term(rest)), known, integer=integer)


def apply(function: Function, args: Sequence[Value], require: Require) -> Value:
    if not args:
        raise Undecided("matrices have no finite model")
    x = args[0]
    match function:
        case "abs":
            return -x if signs(x) <= NONPOSITIVE else x if signs(x) <= NONNEGATIVE else _call("abs", args, NONNEGATIVE)
        case "sign":
            return Fraction(*signs(x)) if len(signs(x)) == 1 else _call("sign", args, signs(x), integer=True)
        case "max" | "min":
            return reduce(lambda a, b: _extreme(function, a, b), args)
        case "floor" | "ceil":
            return _rounded(function, x)
        case "sqrt":
            return power(x, Fraction(1, 2), require)
        case "root":
            odd = isinstance(args[1], Fraction) and args[1] % 2 == 1
            if odd and not (signs(x) <= NONNEGATIVE or signs(x) <= NONPOSITIVE):
                raise Undecided("the sign under a root is not known")
            if not odd:
                require(compare(">=", x))
            sign = -1 if odd and signs(x) <= NONPOSITIVE else 1
            return sign * power(sign * x, divide(_ONE, args[1], require), require)
        case "exp":
            return power(E, x, require)
        case "log":
            require(compare(">", x))
            return _logarithm(x)
        case "sin" | "cos":
            return _circular(function, x)
        case "tan":
            return divide(_circular("sin", x), _circular("cos", x), require)
        case "arcsin" | "arccos" | "arctan" | "sinh" | "tanh":
            if function in ("arcsin", "arccos"):
                require(every([compare(">=", x, -_ONE), compare("<=", x, _ONE)]))
            return _ZERO if x == _ROOTS[function] else _call(function, args)
        case "cosh":
            return _ONE if x == 0 else _call(function, args, POSITIVE)
        case "factorial":
            require(every([whole(x), compare(">=", x)]))
            if isinstance(x, Fraction) and x <= MAX_FACTORIAL:
                return Fraction(math.factorial(int(x)))
            return _call(function, args, POSITIVE, integer=True)
        case "gamma":
            require(compare(">", x))
            return apply("factorial", [x - 1], require) if is_integer(x) else _call(function, args, POSITIVE)
        case "binom":
            require(every([whole(x), whole(args[1]), compare(">=", x)]))
            return _binomial(x, args[1])
    raise Undecided("matrices have no finite model")


def _call(function: Function, args: Sequence[Value], known: Signs = ANY_SIGN, *, integer: bool = False) -> Value:
    return atom(Call(function, tuple(map(as_term, args))), known, integer=integer)


def _lone_atom(value: Value) -> Term | None:
    """The term of a value that is one atom and nothing else."""
    if isinstance(value, Symbolic) and list(value.coefficients.values()) == [1]:
        (monomial,) = value.coefficients
        if [exponent for _, exponent in monomial] == [1]:
            return value.term
    return None


def _argument(function: Function, value: Value) -> Value | None:
    """The rational r, if the value is function(r)."""
    match _lone_atom(value):
        case Call(name, (Num(argument),)) if name == function:
            return argument
    return None


def _extreme(function: Function, first: Value, second: Value) -> Value:
    order = signs(first - second if function == "max" else second - first)
    if order <= NONNEGATIVE or order <= NONPOSITIVE:
        return first if order <= NONNEGATIVE else second
    choose = max if function == "max" else min
    known = frozenset(choose(a, b) for a in signs(first) for b in signs(second))
    return _call(function, [first, second], known, integer=is_integer(first) and is_integer(second))


def _rounded(function: Function, x: Value) -> Value:
    direction = 1 if function == "floor" else -1
    if isinstance(x, Fraction):
        return Fraction(direction * math.floor(direction * x))
    if is_integer(x):
        return x
    if not x.term.free and (floor := floor_of(as_term(direction * x))) is not None:
        return Fraction(direction * floor)
    return _call(function, [x], signs(x) | NULL if direction in signs(x) else signs(x), integer=True)


def _factors(number: int) -> list[tuple[int, int]]:
    """Coprime factors and their exponents: the primes, unless the number is large."""
    if number.bit_length() > MAX_FACTORED_BITS:
        return [(number, 1)]
    return [(int(prime), exponent) for prime, exponent in flint.fmpz(number).factor()]


def _root(base: Value, degree: int) -> Value | None:
    """A root of a base that is not negative, if it is rational or a square root."""
    if isinstance(base, Symbolic):
        return atom(Call("sqrt", (base.term,)), base.signs - NEGATIVE, square=base) if degree == 2 else None
    if degree <= bits(base):
        root = Fraction(*(int(flint.fmpz(n).root(degree)) for n in base.as_integer_ratio()))
        if root**degree == base:
            return root
    if degree != 2:
        return None
    factors = _factors(base.numerator * base.denominator)
    inside = Fraction(math.prod(factor for factor, exponent in factors if exponent % 2))
    outside = Fraction(math.prod(factor ** (exponent // 2) for factor, exponent in factors), base.denominator)
    return outside * atom(Call("sqrt", (as_term(inside),)), POSITIVE, square=inside)


def _logarithm(x: Value) -> Value:
    if isinstance(x, Fraction):
        return total(
            sign * exponent * _call("log", [Fraction(factor)], POSITIVE)
            for sign, number in zip((1, -1), x.as_integer_ratio(), strict=True)
            for factor, exponent in _factors(number)
        )
    ((monomial, factor), *others) = x.coefficients.items()
    if not others and factor > 0 and all(base.term in _LOGARITHMS for base, _ in monomial):
        return _logarithm(factor) + sum(exponent * _LOGARITHMS[base.term] for base, exponent in monomial)
    above_one = signs(x - 1)
    return _call("log", [x], above_one)


def _circular(function: Function, x: Value) -> Value:
    degrees = x * raised(HALF_TURN, -1) * 180 + (90 if function == "cos" else 0)
    if isinstance(degrees, Fraction) and (square := _SINES_SQUARED.get(min(degrees % 180, -degrees % 180))) is not None:
        return power(square, Fraction(1, 2), insist) * (1 if degrees % 360 < 180 else -1)
    return _call(function, [x])


def _binomial(n: Value, k: Value) -> Value:
    if isinstance(n, Fraction) and isinstance(k, Fraction):
        if not 0 <= k <= n:
            return _ZERO
        if min(k, n - k) * bits(n) <= MAX_FACTORIAL * 8:
            return Fraction(math.comb(int(n), int(k)))
    return _call("binom", [n, k], NONNEGATIVE, integer=True)


def polynomial_in(variable: Symbolic, value: Value) -> dict[int, Value] | None:
    """The coefficient of each power of a lone variable, if the value is a polynomial in it."""
    result: dict[int, Value] = {}
    for monomial, factor in coefficients(value).items():
        degree = sum(exponent for base, exponent in monomial if base.term is variable.term)
        rest = (Symbolic({monomial: factor}) if monomial else factor) * raised(variable, -degree)
        if degree < 0 or not as_term(rest).free.isdisjoint(variable.term.free):
            return None
        result[degree] = result.get(degree, _ZERO) + rest
    return result
