"""Terms as quotients of polynomials, in which whatever is not arithmetic counts as a variable."""

from collections.abc import Iterator
from fractions import Fraction
from math import prod
from typing import Any, TypeAlias

from proofcheck.terms import Add, Div, Mul, Neg, Num, Pow, Term, add, flint, mul, num

Polynomial: TypeAlias = Any
"""An `fmpz_mpoly`."""

# Past these, a condition would be no easier to read than the step itself.
MAX_EXPONENT, MAX_DEGREE, MAX_MONOMIALS = 12, 40, 300


class TooLarge(Exception):
    """A term is past the limits above, or divides by zero."""


class Ring:
    def __init__(self, term: Term) -> None:
        self.atoms = list(dict.fromkeys(_atoms(term)))
        self._context = flint.fmpz_mpoly_ctx.get(("x", max(len(self.atoms), 1)), "deglex")

    def quotient(self, term: Term) -> tuple[Polynomial, Polynomial]:
        """Numerator and denominator, in lowest terms."""
        one = self._context.constant(1)
        match term:
            case Num(value):
                return one * value.numerator, one * value.denominator
            case _ if term in self.atoms:
                return self._context.gen(self.atoms.index(term)), one
            case Pow(base, exponent):
                steps, (top, bottom) = _whole_exponent(exponent) or 0, self.quotient(base)
                pairs = [(top, bottom) if steps > 0 else (bottom, top)] * abs(steps)
            case Div(numerator, denominator):
                pairs = [self.quotient(numerator), self.quotient(denominator)[::-1]]
            case _:
                pairs = [self.quotient(child) for child in term.children if isinstance(child, Term)]
        top, bottom = one * (0 if isinstance(term, Add) else -1 if isinstance(term, Neg) else 1), one
        for above, below in pairs:
            top, bottom = top * below + above * bottom if isinstance(term, Add) else top * above, bottom * below
            if (
                not bottom
                or max(len(top), len(bottom)) > MAX_MONOMIALS
                or top.total_degree() + bottom.total_degree() > MAX_DEGREE
            ):
                raise TooLarge
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        return top, bottom

    def factored(self, polynomial: Polynomial) -> tuple[int, list[tuple[Polynomial, int]]]:
        """A number and powers of irreducible polynomials. Over the integers, python-flint overflows on large ones."""
        rationals = flint.fmpq_mpoly_ctx.from_context(self._context)
        number, factors = rationals.from_dict(polynomial.to_dict()).factor()
        whole = [({powers: int(value) for powers, value in factor.terms()}, int(n)) for factor, n in factors]
        return int(number), [(self._context.from_dict(terms), n) for terms, n in whole]

    def term(self, polynomial: Polynomial) -> Term:
        """With the positive monomials first."""
        summands: list[Term] = []
        for exponents, factor in sorted(polynomial.terms(), key=lambda pair: bool(pair[1] < 0)):
            powers = [power(atom, int(n)) for atom, n in zip(self.atoms, exponents, strict=False) if n]
            size = mul(*([] if abs(factor) == 1 and powers else [num(abs(int(factor)))]), *powers)
            summands.append(Neg(size) if factor < 0 else size)
        return add(*summands)

    def coefficients(self, polynomial: Polynomial, atom: Term) -> list[Polynomial]:
        """Of the powers of one atom, the constant first."""
        place, found = self.atoms.index(atom), []
        for degree in range(int(polynomial.degrees()[place]) + 1):
            found.append(polynomial.subs({place: 0}) / prod(range(1, degree + 1)))
            polynomial = polynomial.derivative(place)
        return found

    def atoms_of(self, polynomial: Polynomial) -> list[Term]:
        return [atom for atom, degree in zip(self.atoms, polynomial.degrees(), strict=False) if degree > 0]


def power(base: Term, exponent: int) -> Term:
    return base if exponent == 1 else Pow(base, num(exponent))


def _whole_exponent(exponent: Term) -> int | None:
    size = exponent.arg if isinstance(exponent, Neg) else exponent
    if isinstance(size, Num) and size.value.denominator == 1 and abs(size.value) <= MAX_EXPONENT:
        return int(size.value * Fraction(1 if size is exponent else -1))
    return None


def _atoms(term: Term) -> Iterator[Term]:
    match term:
        case Num():
            pass
        case Pow(base, exponent) if _whole_exponent(exponent) is not None:
            yield from _atoms(base)
        case Add() | Mul() | Neg() | Div():
            yield from (atom for child in term.children if isinstance(child, Term) for atom in _atoms(child))
        case _:
            yield term
