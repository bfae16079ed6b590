"""Arithmetic on polynomials whose atoms have a meaning, with a record of the theorems that it relied on.

Invariant: an atom has a negative exponent only if it was shown to be non-zero, and a fractional one only if it was
shown to be non-negative. Adding exponents is sound for that reason alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from math import comb, floor
from operator import call
from typing import Protocol, TypeAlias, TypeVar

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.indices import Indices
from proofcheck.kernel.normal.polynomial import Monomial, Poly, Rational
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, generalise, require
from proofcheck.terms import (
    ALL,
    EULER,
    INF,
    PI,
    ZERO,
    Add,
    Binder,
    Call,
    Formula,
    If,
    Neg,
    Num,
    Opaque,
    Pow,
    Rel,
    Relation,
    Size,
    Sym,
    Term,
    map_children,
    num,
)
from proofcheck.terms.traverse import REMEMBERED, N

S = TypeVar("S")
T = TypeVar("T")
Signs: TypeAlias = frozenset[int]
POSITIVE, NEGATIVE, NONZERO = frozenset({1}), frozenset({-1}), frozenset({-1, 1})
NONNEGATIVE, NONPOSITIVE, ANY_SIGN = frozenset({0, 1}), frozenset({-1, 0}), frozenset({-1, 0, 1})
SIGNS_OF = {">": POSITIVE, ">=": NONNEGATIVE, "<": NEGATIVE, "<=": NONPOSITIVE, "!=": NONZERO, "=": frozenset({0})}
MINUS_ONE = num(-1)
IDENTITY = Call("identity", ())

MAX_EXPANDED_TERMS = 2000
MAX_EXPANDED_POWER = 24
MAX_NUMBER_BITS = 100_000
"""Past these a power stays as it is written: working it out would be slow, and no help to a proof."""


class Oracle(Protocol):
    """The untrusted side of normalising. Whatever it returns is checked."""

    def shows(self, condition: Formula) -> Theorem | None:
        """A theorem with this conclusion."""

    def rewrite(self, atom: Term) -> Theorem | None:
        """A theorem `atom = something simpler`."""

    def spend(self, work: int) -> None:
        """Count work, and raise if there has been too much."""


class Ring(ABC):
    def __init__(self, oracle: Oracle, indices: Indices) -> None:
        self.oracle = oracle
        self.indices = indices
        self._relied_on: dict[Theorem, None] = {}
        self._rewriting: set[Term] = set()
        """Equations may lead back to an atom, which is then left as it is."""

    @abstractmethod
    def poly(self, term: Term) -> Poly:
        """A polynomial equal to the term."""

    @abstractmethod
    def formula(self, formula: Formula) -> Formula:
        """An equivalent formula in normal form."""

    def term(self, term: Term) -> Term:
        return pl.to_term(self.poly(term))

    def entries_normalised(self, node: N) -> N:
        """The node with the arguments of its entries in normal form, outside binders."""
        if isinstance(node, Sym | Opaque):
            return map_children(node, self._argument)
        return node if isinstance(node, Binder) else map_children(node, self.entries_normalised)

    def _argument(self, arg: Term) -> Term:
        """A multiple of the identity stays as it is written, since its normal form has no size."""
        if _is_no_value(arg):
            return self.entries_normalised(arg) if isinstance(arg, Sym) else arg
        poly = self.poly(arg)
        for monomial in poly:
            if (IDENTITY, 1) not in monomial:
                return pl.to_term(poly)
        return arg if poly else ZERO

    def rely_on(self, theorems: Iterable[Theorem]) -> None:
        self._relied_on.update(dict.fromkeys(theorems))

    def tracked(self, compute: Callable[[], T]) -> tuple[T, tuple[Theorem, ...]]:
        """The result, and the theorems that it rests on, which the caller must pass on."""
        return self.tracked_at(call, compute)

    def tracked_at(self, compute: Callable[[S], T], subject: S) -> tuple[T, tuple[Theorem, ...]]:
        outer, self._relied_on = self._relied_on, {}
        try:
            return compute(subject), tuple(self._relied_on)
        finally:
            self._relied_on = outer

    def throughout(self, index: Sym, compute: Callable[[], T]) -> T:
        """A result that holds for every index in its range."""
        result, theorems = self.tracked(compute)
        for theorem in theorems:
            local = any(index in hypothesis.free for hypothesis in theorem.hypotheses)
            self.rely_on([generalise(theorem, index, *self.indices.ranges[index]) if local else theorem])
        return result

    def _ask(self, question: Callable[[N], Theorem | None], subject: N) -> Theorem | None:
        """The oracle may use this ring while it searches. What it relies on then is no part of our result."""
        rewriting, self._rewriting = self._rewriting, set()
        try:
            return self.tracked_at(question, subject)[0]
        finally:
            self._rewriting = rewriting

    def shows(self, condition: Formula) -> bool:
        theorem = self._ask(self.oracle.shows, condition)
        if theorem is None:
            return False
        require(theorem.conclusion is condition, "the oracle answered another question")
        # A factor without the index leaves its sum, so its sign must not rest on that range having a member.
        foreign = self.indices.bound.difference(self.indices.reachable(condition))
        if any(not foreign.isdisjoint(hypothesis.free) for hypothesis in theorem.hypotheses):
            return False
        self.rely_on([theorem])
        return True

    def atom(self, term: Term) -> Poly:
        """A term that normalising cannot take apart, or what the oracle shows it to equal."""
        theorem = None if term in self._rewriting else self._ask(self.oracle.rewrite, term)
        if theorem is None:
            return pl.atom(term)
        match theorem.conclusion:
            case Rel("=", lhs, rhs) if lhs is term:
                self.rely_on([theorem])
                self._rewriting.add(term)
                try:
                    return self.poly(rhs)
                finally:
                    self._rewriting.discard(term)
        return pl.atom(term)

    def has_sign(self, poly: Poly, op: Relation) -> bool:
        """Whether `poly op 0` can be shown."""
        if (value := pl.as_constant(poly)) is not None:
            return (value > 0) - (value < 0) in SIGNS_OF[op]
        term = pl.to_term(poly)
        if isinstance(term, Size) or term in (EULER, PI) or (isinstance(term, Call) and term.function == "exp"):
            return 1 in SIGNS_OF[op]
        return self.shows(Rel(op, term, ZERO))

    def base_has_sign(self, base: Term, op: Relation) -> bool:
        return self.has_sign(self.expansion(base), op)

    def expansion(self, base: Term) -> Poly:
        """The polynomial that an atom stands for: itself, unless it is a sum kept whole under an exponent."""
        return self.poly(base) if isinstance(base, Add | Neg | Num) else pl.atom(base)

    def times(self, *polys: Poly) -> Poly:
        result = polys[0] if polys else pl.constant(1)
        for poly in polys[1:]:
            self.oracle.spend(len(result) * len(poly))
            result = self.reduced(pl.multiply(result, poly))
        return result

    def reduced(self, poly: Poly) -> Poly:
        """Work out whole powers of roots, of sums and of absolute values."""
        if not any(map(_has_whole_part, poly)):
            return poly
        return pl.total(self._reduced(monomial, coefficient) for monomial, coefficient in poly.items())

    def _reduced(self, monomial: Monomial, coefficient: Rational) -> Poly:
        for base, exponent in monomial:
            if whole := _whole_part(base, exponent):
                rest = {pl.merge(monomial, ((base, -whole),)): coefficient}
                match base:
                    case Num(value):
                        return self.reduced(pl.scale(rest, value**whole))
                    case If() | Pow():
                        return self.reduced(rest)
                    case Call(_, (inner,)):
                        return self.times(rest, self.whole_power(self.poly(inner), whole))
                return self.times(rest, *[self.poly(base)] * whole)
        return {monomial: coefficient}

    def whole_power(self, poly: Poly, exponent: int) -> Poly:
        """The polynomial to a power that is at least 0."""
        if exponent == 0 or (len(poly) > 1 and _can_expand(len(poly), exponent)):
            return self.times(*[poly] * exponent)
        return self.factors_power(*self.factored(poly), exponent) if poly else {}

    def factors_power(self, number: Rational, factors: Monomial, exponent: int) -> Poly:
        """A factored polynomial to a power, which may be negative if no factor is 0."""
        sign = -1 if number < 0 and exponent % 2 else 1
        size = abs(Fraction(number))
        numbers = [(num(size.numerator), 1), (num(size.denominator), -1)]
        raised: Monomial = ()
        for base, power in (*[item for item in numbers if item[0].value != 1], *factors):
            raised = pl.merge(raised, ((base, pl.exact(power * exponent)),))
        return self.reduced({raised: sign})

    def factored(self, poly: Poly) -> tuple[Rational, Monomial]:
        """A non-zero polynomial as a number times powers of atoms, sums among them. Nothing is multiplied out."""
        common: Monomial = ()
        while len(poly) > 1 and (lowest := pl.lowest_powers(poly)):
            common = pl.merge(common, lowest)
            poly = self.times(poly, {pl.reciprocal(lowest): 1})
        if len(poly) <= 1:
            ((monomial, number),) = poly.items() or [((), 0)]
            return number, pl.merge(common, monomial)
        self.oracle.spend(5 * len(poly))
        number, factors = pl.irreducible_factors(poly)
        for factor, count in factors:
            unit = pl.signed_content(factor)
            if self.has_sign(pl.scale(factor, 1 / unit), "<="):
                unit = -unit
            number *= unit**count
            common = pl.merge(common, ((pl.to_term(pl.scale(factor, 1 / unit)), count),))
        return number, common

    def cleared(self, poly: Poly, *, keep_sign: bool) -> Poly:
        """The polynomial times its denominators; if `keep_sign`, times only those whose sign is known."""
        if all(exponent > 0 for monomial in poly for _, exponent in monomial):
            return poly
        multiplier: Monomial = ()
        sign = 1
        for base, exponent in pl.lowest_powers(poly):
            if exponent > 0:
                continue
            turns = keep_sign and exponent % 2 == 1 and not self.base_has_sign(base, ">=")
            if not turns or self.base_has_sign(base, "<="):
                multiplier += ((base, -exponent),)
                sign = -sign if turns else sign
        return self.times(poly, {multiplier: sign})


def _is_no_value(term: Term) -> bool:
    return term is ALL or term is INF or ALL in term.children or INF in term.children


def _can_expand(terms: int, exponent: int) -> bool:
    return exponent <= MAX_EXPANDED_POWER and comb(terms + exponent - 1, exponent) <= MAX_EXPANDED_TERMS


@lru_cache(maxsize=REMEMBERED)
def _has_whole_part(monomial: Monomial) -> bool:
    return any(_whole_part(*factor) for factor in monomial)


def _whole_part(base: Term, exponent: Rational) -> int:
    """How much of the exponent can be worked out or dropped."""
    kind = type(base)
    if kind is Sym:
        return 0
    match base:
        case Num(value):
            return floor(exponent) if max(exponent, -exponent) * value.numerator.bit_length() <= MAX_NUMBER_BITS else 0
        case Add(terms) if exponent >= 1:
            return floor(exponent) if _can_expand(len(terms), floor(exponent)) else 0
        case Neg() if 1 <= exponent <= MAX_EXPANDED_POWER:
            return floor(exponent)
        case Call("abs") if exponent >= 2:
            return 2 * floor(exponent / 2)
        case If() if exponent >= 2:
            return floor(exponent) - 1
        case Pow(sign, count) if sign is MINUS_ONE and is_integer(count):
            return 2 * floor(exponent / 2)
    return 0
