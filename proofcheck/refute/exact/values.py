"""Exact real numbers: fractions, and polynomials over the atoms (log 2, a square root, a constant c) that are not.

Equal polynomials are equal numbers. Unequal ones may be equal too, so only `signs` tells two values apart.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from typing import TypeAlias

from proofcheck.refute.exact.balls import sign_of
from proofcheck.refute.exact.errors import NoValue, Undecided, Undefined
from proofcheck.terms import ONE, Add, Div, Neg, Num, Pow, Term, mul, num

__all__ = ["NoValue", "Symbolic", "Undecided", "Undefined", "Value"]

# Python refuses to print an integer of more than 4,300 digits, and no reader wants one.
MAX_BITS = 8_000
# A product with more terms than this is kept unexpanded.
MAX_TERMS = 400
# Nested atoms can double in length at each step of a recurrence.
MAX_ATOM_LENGTH = 100_000

Signs: TypeAlias = frozenset[int]
POSITIVE, NEGATIVE, NULL = frozenset({1}), frozenset({-1}), frozenset({0})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | NULL, NEGATIVE | NULL, POSITIVE | NEGATIVE
ANY_SIGN = NONZERO | NULL


@dataclass(frozen=True)
class Atom:
    """A term that is known to be defined, with what else is known of it."""

    term: Term
    signs: Signs = field(compare=False)
    integer: bool = field(compare=False)
    square: Value | None = field(compare=False)


Monomial: TypeAlias = frozenset[tuple[Atom, int]]
"""Atoms with their exponents. An exponent is negative only on an atom that is not zero."""
CONSTANT: Monomial = frozenset()


class Symbolic:
    """A polynomial over atoms that is not constant."""

    def __init__(self, coefficients: dict[Monomial, Fraction]) -> None:
        self.coefficients = coefficients

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Symbolic) and self.coefficients == other.coefficients

    def __hash__(self) -> int:
        return hash(frozenset(self.coefficients.items()))

    def __repr__(self) -> str:
        return self.term.key

    def __add__(self, other: Value | int) -> Value:
        return _collect([*self.coefficients.items(), *coefficients(other).items()])

    def __neg__(self) -> Value:
        return self * -1

    def __sub__(self, other: Value | int) -> Value:
        return self + -other

    def __rsub__(self, other: Value | int) -> Value:
        return -self + other

    def __mul__(self, other: Value | int) -> Value:
        if not isinstance(other, Symbolic):
            return _collect((monomial, factor * other) for monomial, factor in self.coefficients.items())
        if len(self.coefficients) * len(other.coefficients) > MAX_TERMS:
            return packed(self) * packed(other)
        return _collect(
            (monomial, a * b * c)
            for left, a in self.coefficients.items()
            for right, b in other.coefficients.items()
            for monomial, c in coefficients(_monomial([*left, *right])).items()
        )

    __radd__ = __add__
    __rmul__ = __mul__

    @cached_property
    def term(self) -> Term:
        ordered = sorted(self.coefficients.items(), key=lambda item: (item[1] < 0, _spelling(item[0])))
        summands = [_product_term(monomial, factor) for monomial, factor in ordered]
        return Add(tuple(summands)) if len(summands) > 1 else summands[0]

    @cached_property
    def signs(self) -> Signs:
        evident = _signs_of_sum(self.coefficients)
        if len(evident) == 1:
            return evident
        if not self.term.free:
            sign = sign_of(self.term)
            return evident if sign is None else frozenset({sign})
        groups: dict[Monomial, Value] = {}
        for monomial, factor in self.coefficients.items():
            unknown = frozenset(power for power in monomial if power[0].term.free)
            groups[unknown] = groups.get(unknown, Fraction(0)) + _collect([(monomial - unknown, factor)])
        return _signs_of_sum(groups)


Value: TypeAlias = Fraction | Symbolic


def atom(term: Term, known: Signs = ANY_SIGN, *, integer: bool = False, square: Value | None = None) -> Symbolic:
    """The value of a defined term, taken as a whole. `square` is its square, if it is a square root."""
    if len(term.key) > MAX_ATOM_LENGTH:
        raise Undecided("an exact value grew too long")
    return Symbolic({frozenset({(Atom(term, known, integer, square), 1)}): Fraction(1)})


def packed(value: Symbolic) -> Symbolic:
    """The same number as a single monomial."""
    if len(value.coefficients) == 1:
        return value
    return atom(value.term, value.signs, integer=is_integer(value))


def coefficients(value: Value | int) -> dict[Monomial, Fraction]:
    return value.coefficients if isinstance(value, Symbolic) else {CONSTANT: Fraction(value)}


def constant_part(value: Value) -> Fraction:
    return coefficients(value).get(CONSTANT, Fraction(0))


def as_term(value: Value) -> Term:
    if isinstance(value, Symbolic):
        return value.term
    return Neg(Num(bounded(-value))) if value < 0 else Num(bounded(value))


def signs(value: Value) -> Signs:
    """Every sign that the value might have."""
    if isinstance(value, Symbolic):
        return value.signs
    return POSITIVE if value.numerator > 0 else NEGATIVE if value.numerator else NULL


def is_integer(value: Value) -> bool:
    """Whether the value is known to be an integer."""
    return all(
        factor.denominator == 1 and all(base.integer and exponent > 0 for base, exponent in monomial)
        for monomial, factor in coefficients(value).items()
    )


def bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def bounded(number: Fraction) -> Fraction:
    if bits(number) > MAX_BITS:
        raise Undecided(f"an exact number has more than {MAX_BITS} bits")
    return number


def total(values: Iterable[Value]) -> Value:
    result: Value = Fraction(0)
    for value in values:
        result = result + value if result else value
    return result if isinstance(result, Symbolic) else bounded(result)


def product(values: Iterable[Value]) -> Value:
    result: Value = Fraction(1)
    for value in values:
        result = result * value
        if not isinstance(result, Symbolic):
            bounded(result)
    return result


def raised(base: Value, exponent: int) -> Value:
    """base ** exponent. The caller has made sure that a negative exponent has a base other than zero."""
    if not isinstance(base, Symbolic):
        if base in (0, 1, -1):
            return base ** (2 - exponent % 2 if exponent else 0)
        if bits(base) * abs(exponent) <= MAX_BITS:
            return base**exponent
        known = signs(base) if exponent % 2 else POSITIVE
        return atom(Pow(as_term(base), num(exponent)), known, integer=base.denominator == 1 and exponent > 0)
    if len(base.coefficients) > 1 and 0 <= exponent <= 8:
        return product([base] * exponent)
    ((monomial, factor),) = packed(base).coefficients.items()
    return raised(factor, exponent) * _monomial((inner, power * exponent) for inner, power in monomial)


def _collect(pairs: Iterable[tuple[Monomial, Fraction]]) -> Value:
    sums: dict[Monomial, Fraction] = {}
    for monomial, factor in pairs:
        sums[monomial] = sums[monomial] + factor if monomial in sums else factor
    kept = {monomial: bounded(factor) for monomial, factor in sums.items() if factor}
    return Symbolic(kept) if kept.keys() - {CONSTANT} else kept.get(CONSTANT, Fraction(0))


def _monomial(powers: Iterable[tuple[Atom, int]]) -> Value:
    """The product of these powers, with even powers of square roots worked out."""
    exponents: dict[Atom, int] = {}
    for base, exponent in powers:
        exponents[base] = exponents.get(base, 0) + exponent
    radicands = []
    for base in sorted((base for base in exponents if base.square is not None), key=lambda base: base.term.key):
        if base.square is not None and exponents[base] not in (0, 1):
            radicands.append(raised(base.square, exponents[base] // 2))
            exponents[base] %= 2
    rest = frozenset(power for power in exponents.items() if power[1])
    return product([_collect([(rest, Fraction(1))]), *radicands])


def _spelling(monomial: Monomial) -> list[tuple[str, int]]:
    return sorted((base.term.key, exponent) for base, exponent in monomial)


def _product_term(monomial: Monomial, factor: Fraction) -> Term:
    above: list[Term] = [] if abs(factor.numerator) == 1 else [num(abs(factor.numerator))]
    below: list[Term] = [] if factor.denominator == 1 else [num(factor.denominator)]
    for base, exponent in sorted(monomial, key=lambda power: power[0].term.key):
        (above if exponent > 0 else below).append(
            base.term if abs(exponent) == 1 else Pow(base.term, num(abs(exponent)))
        )
    size = Div(mul(*above) if above else ONE, mul(*below)) if below else mul(*above)
    return Neg(size) if factor < 0 else size


def _signs_of_sum(summands: Mapping[Monomial, Value]) -> Signs:
    parts = [reduce(_times, map(_power_signs, monomial), signs(factor)) for monomial, factor in summands.items()]
    return reduce(_plus, parts)


def _power_signs(power: tuple[Atom, int]) -> Signs:
    base, exponent = power
    known = base.signs if exponent > 0 else base.signs - NULL
    return known if exponent % 2 else frozenset(map(abs, known))


def _times(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


def _plus(first: Signs, second: Signs) -> Signs:
    return ANY_SIGN if -1 in _times(first, second) else frozenset(a or b for a in first for b in second)
