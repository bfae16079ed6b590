"""Normal forms of quotients, absolute values, roots, powers, exponentials and logarithms.

Each law is used only where the signs that it needs were shown. Otherwise the term stays an atom.
"""

from fractions import Fraction
from functools import partial
from math import ceil, floor

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Monomial, Poly, Rational
from proofcheck.kernel.normal.ring import MINUS_ONE, Ring
from proofcheck.kernel.sorts import is_finite, is_integer
from proofcheck.terms import (
    EULER,
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    Expect,
    If,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Term,
    call,
    flint,
    num,
)

SMALL_PRIME_BITS = 20
"""Larger prime factors are left together: any split of a number is sound, and a full one can take for ever."""
MAX_LOWERED_EXPONENT = 3
"""How far below a written exponent to look for a common one, as in a^k = a * a^(k-1)."""


def inverse(ring: Ring, term: Term) -> Poly:
    """1 / term. Products are inverted factor by factor, which saves expanding and factoring them again."""
    match term:
        case Mul(parts):
            return ring.times(*[inverse(ring, part) for part in parts])
        case Pow(base, Num(value)) if value.denominator == 1 and value > 0:
            return ring.whole_power(inverse(ring, base), value.numerator)
    poly = ring.poly(term)
    number, factors = ring.factored(poly)
    if number and all(power < 0 or ring.base_has_sign(base, "!=") for base, power in factors):
        return ring.factors_power(number, factors, -1)
    return ring.atom(Div(ONE, pl.to_term(poly)))


def _magnitude(ring: Ring, base: Term) -> Term:
    """An atom equal to the absolute value of this one."""
    has_sign = partial(ring.base_has_sign, base)
    if has_sign(">=") or isinstance(base, If) or (isinstance(base, Call) and base.function == "abs"):
        return base
    return pl.to_term(pl.scale(ring.expansion(base), -1)) if has_sign("<=") else call("abs", base)


def _magnitudes(ring: Ring, poly: Poly) -> Monomial:
    """The absolute value of a non-zero polynomial, as powers of non-negative atoms and of primes."""
    number, factors = ring.factored(poly)
    result: Monomial = ()
    for whole, direction in ((abs(number.numerator), 1), (number.denominator, -1)):
        for prime, count in (
            flint.fmpz(whole).factor_smooth(SMALL_PRIME_BITS) if whole.bit_length() < 512 else [(whole, 1)]
        ):
            result = pl.merge(result, ((num(int(prime)), direction * int(count)),))
    for base, power in factors:
        result = pl.merge(result, ((_magnitude(ring, base), power),))
    return result


def _raised(ring: Ring, magnitudes: Monomial, exponent: Rational) -> Poly:
    return ring.reduced({tuple((base, pl.exact(power * exponent)) for base, power in magnitudes): 1})


def _all_nonzero(ring: Ring, magnitudes: Monomial) -> bool:
    inner = (base.args[0] if isinstance(base, Call) and base.function == "abs" else base for base, _ in magnitudes)
    return all(ring.base_has_sign(base, "!=") for base in inner)


def absolute(ring: Ring, poly: Poly) -> Poly:
    has_sign = partial(ring.has_sign, poly)
    if has_sign(">=") or has_sign("<="):
        return poly if has_sign(">=") else pl.scale(poly, -1)
    number, factors = ring.factored(poly)
    if not number:
        return {}
    magnitudes = [_raised(ring, ((_magnitude(ring, base), power),), 1) for base, power in factors]
    return ring.times(pl.constant(max(number, -number)), *magnitudes)


def rational_power(ring: Ring, base: Term, exponent: Fraction) -> Poly:
    if exponent.denominator == 1:
        return ring.whole_power(inverse(ring, base) if exponent < 0 else ring.poly(base), abs(exponent.numerator))
    poly = ring.poly(base)
    if not ring.cleared(poly, keep_sign=False):
        return {}
    # Multiplying out a sum of squares hides its sign, so it is first asked about as it is written.
    if (isinstance(base, Big | Call | Expect) and ring.shows(Rel(">=", base, ZERO))) or ring.has_sign(poly, ">="):
        magnitudes = _magnitudes(ring, poly)
        if exponent > 0 or _all_nonzero(ring, magnitudes):
            return _raised(ring, magnitudes, exponent)
    return ring.atom(Pow(pl.to_term(poly), Num(exponent)))


def root(ring: Ring, radicand: Term, degree: Term) -> Poly:
    poly, order = ring.poly(radicand), pl.as_constant(ring.poly(degree))
    has_sign = partial(ring.has_sign, poly)
    if has_sign(">=") and ring.has_sign(ring.poly(degree), ">"):
        return ring.poly(Pow(radicand, Div(ONE, degree)))
    if has_sign("<=") and order is not None and order > 0 and order % 2 == 1:
        return ring.poly(Neg(Pow(Neg(radicand), Div(ONE, degree))))
    return ring.atom(call("root", pl.to_term(poly), ring.term(degree)))


def logarithm(ring: Ring, poly: Poly) -> Poly:
    if ring.has_sign(poly, ">"):
        return pl.total(pl.scale(_log_of_atom(ring, base), power) for base, power in _magnitudes(ring, poly))
    return ring.atom(call("log", pl.to_term(poly)))


def _log_of_atom(ring: Ring, base: Term) -> Poly:
    """The logarithm of an atom that is positive."""
    match base:
        case _ if base is EULER:
            return pl.constant(1)
        case Call("exp", (exponent,)):
            return ring.poly(exponent)
        case Pow(inner, exponent) if ring.has_sign(ring.poly(inner), ">"):
            return ring.poly(Mul((exponent, call("log", inner))))
        case Big("prod", index, lower, upper, body) if is_finite(base) and index in ring.indices.ranges:
            same_range = ring.indices.ranges[index] == (lower, upper)
            if same_range and ring.throughout(index, lambda: ring.has_sign(ring.poly(body), ">")):
                return ring.poly(Big("sum", index, lower, upper, call("log", body)))
    return ring.atom(call("log", base))


def exponential(ring: Ring, exponent: Poly) -> Poly:
    """One factor for each monomial of the exponent; exp(m log a) is written a^m."""
    return ring.times(*[_exp_of_monomial(ring, monomial, value) for monomial, value in pl.ordered(exponent)])


def _exp_of_monomial(ring: Ring, monomial: Monomial, coefficient: Rational) -> Poly:
    for factor, power in monomial:
        match factor:
            case Call("log", (base,)) if power == 1 and ring.has_sign(ring.poly(base), ">"):
                rest = pl.merge(monomial, ((factor, -1),))
                return ring.reduced(pl.atom(Pow(base, pl.monomial_term(rest)) if rest else base, coefficient))
    return pl.atom(call("exp", pl.monomial_term(monomial)) if monomial else EULER, coefficient)


def power(ring: Ring, base: Term, exponent: Term) -> Poly:
    raised = ring.poly(exponent)
    if (value := pl.as_constant(raised)) is not None:
        return rational_power(ring, base, Fraction(value))
    poly = ring.poly(base)
    has_sign = partial(ring.has_sign, poly)
    if has_sign(">"):
        return exponential(ring, ring.times(raised, logarithm(ring, poly)))
    if poly and is_integer(pl.to_term(raised)):
        number, factors = ring.factored(poly)
        splits = has_sign("!=") or ring.has_sign(raised, ">=")
        if number and splits and all(count.denominator == 1 for _, count in factors):
            parts = [(factor, pl.scale(raised, count)) for factor, count in factors]
            sign = [(MINUS_ONE, raised)] if number < 0 else []
            size = power(ring, num(max(number, -number)), exponent)
            return ring.times(size, *[_power_of_atom(ring, *part) for part in (*sign, *parts)])
    if poly and has_sign(">=") and ring.has_sign(raised, ">="):
        parts = [(factor, pl.scale(raised, count)) for factor, count in _magnitudes(ring, poly)]
        return ring.times(*[_power_of_atom(ring, *part) for part in parts])
    return ring.atom(Pow(pl.to_term(poly), pl.to_term(raised)))


def _power_of_atom(ring: Ring, base: Term, exponent: Poly) -> Poly:
    """A power that is defined: to an integer, or of a base that is at least 0."""
    has_sign = partial(ring.base_has_sign, base)
    if has_sign(">"):
        return power(ring, base, pl.to_term(exponent))
    shift = exponent.get((), 0)
    varying = {monomial: value for monomial, value in exponent.items() if monomial}
    whole = is_integer(pl.to_term(exponent))
    if whole and has_sign("!="):
        pieces = [ring.reduced(pl.atom(Pow(base, pl.monomial_term(m)), value)) for m, value in varying.items()]
        return ring.times(rational_power(ring, base, Fraction(shift)), *pieces)
    # The base may be 0, so every piece of the exponent must stay at least 0.
    if all(value > 0 and value.denominator == 1 for value in varying.values()) and shift >= 0:
        pieces = [{monomial: 1} for monomial in varying]
        if list(varying.values()) != [1] and all(ring.has_sign(piece, ">=") for piece in pieces):
            powers = [_power_of_atom(ring, base, piece) for piece in pieces]
            repeated = [ring.whole_power(part, int(n)) for part, n in zip(powers, varying.values(), strict=True)]
            return ring.times(rational_power(ring, base, Fraction(shift)), *repeated)
    for monomial in varying if len(varying) > 1 and shift < 0 else ():
        piece = {monomial: varying[monomial], (): shift}
        if all(ring.has_sign(part, ">=") for part in (piece, pl.minus(exponent, piece))):
            return ring.times(*[_power_of_atom(ring, base, part) for part in (piece, pl.minus(exponent, piece))])
    lowered = 0
    while lowered < max(floor(shift), 0) + MAX_LOWERED_EXPONENT and lowered < 4 * MAX_LOWERED_EXPONENT:
        if not ring.has_sign(pl.minus(exponent, pl.constant(lowered + 1)), ">="):
            break
        lowered += 1
    rest = ring.atom(Pow(base, pl.to_term(pl.minus(exponent, pl.constant(lowered)))))
    return ring.times(rest, ring.whole_power(ring.expansion(base), lowered))


def rounded(ring: Ring, term: Call) -> Poly:
    """floor or ceil, with the integer part of the argument taken out."""
    poly = ring.poly(term.args[0])
    if (value := pl.as_constant(poly)) is not None:
        return pl.constant(floor(value) if term.function == "floor" else ceil(value))
    whole = {monomial: value for monomial, value in poly.items() if is_integer(pl.to_term({monomial: value}))}
    rest = pl.minus(poly, whole)
    return pl.total((whole, ring.atom(call(term.function, pl.to_term(rest))) if rest else {}))


def cancelled(ring: Ring, poly: Poly) -> Poly:
    """A product in lowest terms, where a sum in a denominator may divide the numerator."""
    if len(poly) < 2 or not any(power < 0 and isinstance(base, Add) for base, power in next(iter(poly))):
        return poly
    number, factors = ring.factored(poly)
    lowest = ring.reduced({factors: number}) if number else {}
    return lowest if len(lowest) < len(poly) else poly
