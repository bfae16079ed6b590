"""Formal sums of monomials over atoms, with rational coefficients and rational exponents.

A monomial lists each atom once, in the order of `Node.key`, and no exponent or coefficient is zero.
Nothing here knows what an atom means. No function changes its argument.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import TypeAlias

from proofcheck.terms import Neg, Pow, Sym, Term, add, flint, mul, num
from proofcheck.terms.traverse import REMEMBERED

Rational: TypeAlias = int | Fraction
Monomial: TypeAlias = tuple[tuple[Term, Rational], ...]
Poly: TypeAlias = dict[Monomial, Rational]

MAX_FACTORED_DEGREE = 64
"""Factoring is only a way to a canonical form, and past this degree it is no longer quick."""


def exact(value: Rational) -> Rational:
    """The value as an int where it is whole: ints are many times faster than fractions."""
    return value.numerator if value.denominator == 1 else value


def constant(value: Rational) -> Poly:
    return {(): exact(value)} if value else {}


def atom(term: Term, exponent: Rational = 1) -> Poly:
    return {((term, exact(exponent)),): 1} if exponent else {(): 1}


def as_constant(poly: Poly) -> Rational | None:
    return 0 if not poly else poly.get(()) if len(poly) == 1 else None


def total(polys: Iterable[Poly]) -> Poly:
    result: Poly = {}
    for poly in polys:
        for monomial, coefficient in poly.items():
            result[monomial] = result.get(monomial, 0) + coefficient
    return _without_zeros(result)


def _without_zeros(poly: Poly) -> Poly:
    return poly if all(poly.values()) else {monomial: value for monomial, value in poly.items() if value}


def scale(poly: Poly, factor: Rational) -> Poly:
    factor = exact(factor)
    return {monomial: exact(coefficient * factor) for monomial, coefficient in poly.items()} if factor else {}


def minus(left: Poly, right: Poly) -> Poly:
    return total((left, scale(right, -1)))


def merge(left: Monomial, right: Monomial) -> Monomial:
    return _merged(left, right) if left and right else left or right


@lru_cache(maxsize=REMEMBERED)
def _merged(left: Monomial, right: Monomial) -> Monomial:
    exponents = dict(left)
    for base, exponent in right:
        exponents[base] = exact(exponents.get(base, 0) + exponent)
    return tuple(sorted([item for item in exponents.items() if item[1]], key=lambda item: item[0].key))


def multiply(left: Poly, right: Poly) -> Poly:
    result: Poly = {}
    for first, a in left.items():
        for second, b in right.items():
            monomial = merge(first, second)
            result[monomial] = result.get(monomial, 0) + a * b
    return _without_zeros(result)


def ordered(poly: Poly) -> list[tuple[Monomial, Rational]]:
    """The terms in a canonical order, with the constant last."""
    return sorted(poly.items(), key=lambda item: (not item[0], [(base.key, -power) for base, power in item[0]]))


def atoms(poly: Poly) -> list[Term]:
    return sorted({base for monomial in poly for base, _ in monomial}, key=lambda base: base.key)


def content(poly: Poly) -> Fraction:
    """The positive number whose removal leaves coprime integer coefficients."""
    values = poly.values()
    return Fraction(gcd(*[value.numerator for value in values]) or 1, lcm(*[value.denominator for value in values]))


def signed_content(poly: Poly) -> Fraction:
    return -content(poly) if poly and ordered(poly)[0][1] < 0 else content(poly)


def lowest_powers(poly: Poly) -> Monomial:
    """The least exponent of each atom over all monomials, an absent atom counting as exponent 0."""
    rows = [dict(monomial) for monomial in poly]
    least = ((base, min(row.get(base, 0) for row in rows)) for base in atoms(poly))
    return tuple((base, exponent) for base, exponent in least if exponent)


def reciprocal(monomial: Monomial) -> Monomial:
    return tuple((base, -exponent) for base, exponent in monomial)


def irreducible_factors(poly: Poly) -> tuple[Rational, list[tuple[Poly, int]]]:
    """A number and powers of polynomials whose product is this one, which must have no negative exponent."""
    bases = atoms(poly)
    rows = [dict(monomial) for monomial in poly]
    roots = [lcm(*[row.get(base, 0).denominator for row in rows]) for base in bases]
    vectors = [tuple(int(row.get(base, 0) * root) for base, root in zip(bases, roots, strict=True)) for row in rows]
    if not 1 < max(map(sum, vectors)) <= MAX_FACTORED_DEGREE:
        return 1, [(poly, 1)]
    unit = content(poly)
    integers = {vector: int(value / unit) for vector, value in zip(vectors, poly.values(), strict=True)}
    # The factors are the same over the integers, where python-flint overflows as it sorts large ones.
    number, factors = flint.fmpq_mpoly_ctx.get(("x", len(bases)), "lex").from_dict(integers).factor()

    def monomial(vector: Iterable[int]) -> Monomial:
        entries = zip(bases, vector, roots, strict=True)
        return tuple((base, exact(Fraction(int(power), root))) for base, power, root in entries if power)

    found = [({monomial(vector): int(value) for vector, value in factor.terms()}, int(n)) for factor, n in factors]
    return unit * int(number), [(dict(factor), count) for factor, count in found]


@lru_cache(maxsize=REMEMBERED)
def monomial_term(monomial: Monomial) -> Term:
    return mul(*[base if exponent == 1 else Pow(base, num(exponent)) for base, exponent in monomial])


def to_term(poly: Poly) -> Term:
    """The canonical term of a polynomial."""
    return _term_of(tuple(poly.items()))


@lru_cache(maxsize=REMEMBERED)
def _term_of(items: tuple[tuple[Monomial, Rational], ...]) -> Term:
    if len(items) != 1:
        return add(*[_term_of((item,)) for item in ordered(dict(items))])
    ((monomial, coefficient),) = items
    size = abs(coefficient)
    factors = [monomial_term((factor,)) for factor in monomial]
    summand = mul(*factors) if size == 1 else mul(num(size), *factors)
    return Neg(summand) if coefficient < 0 else summand


@lru_cache(maxsize=REMEMBERED)
def apart(monomial: Monomial, index: Sym) -> tuple[Monomial, Monomial]:
    """The factors without the index, and those with it."""
    inner = tuple(factor for factor in monomial if index in factor[0].free)
    return tuple(factor for factor in monomial if factor not in inner), inner
