"""Rigorous enclosures of sums that are infinite, or too long to add up.

The first terms are added. For the rest, the summand is enclosed as scale * k^power * ratio^k * (k!)^factorials.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import arb, fmpq

from proofcheck.refute.exact.errors import Undecided
from proofcheck.terms import EULER, ONE, TWO, Add, Call, Div, Mul, Neg, Num, Pow, Sym, Term, num

# A rational summand is then enclosed to about one part in this many, of a tail that is already small.
HEAD = 400


@dataclass(frozen=True)
class _Growth:
    """For each k from the start on, the term is defined and in scale * k^power * ratio^k * (k!)^factorials."""

    scale: Any
    power: Fraction = Fraction(0)
    ratio: Any = None
    """A positive ball; None for exactly 1."""
    factorials: Fraction = Fraction(0)

    def __mul__(self, other: "_Growth") -> "_Growth":
        ratios = [ratio for ratio in (self.ratio, other.ratio) if ratio is not None]
        return _Growth(
            self.scale * other.scale,
            self.power + other.power,
            reduce(arb.__mul__, ratios) if ratios else None,
            self.factorials + other.factorials,
        )

    def __pow__(self, exponent: Fraction) -> "_Growth":
        ball = _number(exponent)
        ratio = None if self.ratio is None else self.ratio**ball
        return _Growth(self.scale**ball, self.power * exponent, ratio, self.factorials * exponent)

    def size(self, k: Any) -> Any:
        ratio = arb(1) if self.ratio is None else self.ratio
        return k ** _number(self.power) * ratio**k * k.fac() ** _number(self.factorials)

    def step(self, start: Any) -> Any:
        """A bound such that size(k + h) <= size(k) * step^h for k >= start; h is whole if there are factorials."""
        if self.factorials > 0:
            return arb.pos_inf()
        ratio = arb(1) if self.ratio is None else self.ratio
        return ratio * (_number(max(self.power, Fraction(0))) / start).exp() * start ** _number(self.factorials)


def enclose_sum(body: Term, index: Sym, lower: int, upper: int | None, at: Callable[[Any, Term], Any]) -> Any:
    """The sum from `lower` to `upper` (None: for ever). `at(k, term)` encloses a term at one index."""
    start = max(lower, 0) + HEAD
    if lower < -HEAD or (upper is not None and upper < start):
        return arb.nan()
    head = sum((at(arb(k), body) for k in range(lower, start)), arb(0))
    return head + _by_growth(body, _Analysis(index, arb(start), at), lambda growth: _tail(growth, arb(start), upper))


def enclose_area_beyond(body: Term, index: Sym, start: int, at: Callable[[Any, Term], Any]) -> Any:
    """The integral from `start` to infinity, of a body that is defined between the integers too."""

    def area(growth: _Growth) -> Any:
        if growth.ratio is None:
            falls = growth.power < -1 and not growth.factorials
            return growth.scale * growth.size(arb(start)) * start / _number(-growth.power - 1) if falls else arb.nan()
        step = growth.step(arb(start))
        return growth.scale * arb(0).union(growth.size(arb(start)) / -step.log()) if step < 1 else arb.nan()

    return _by_growth(body, _Analysis(index, arb(start), at), area)


def _by_growth(body: Term, analysis: "_Analysis", total: Callable[[_Growth], Any]) -> Any:
    """The total of the whole body or, failing that, of each of its summands."""
    for parts in ([body], body.terms if isinstance(body, Add) else ()):
        with suppress(Undecided):
            if parts and (result := sum((total(analysis.growth(part)) for part in parts), arb(0))).is_finite():
                return result
    return arb.nan()


def _number(value: Fraction) -> Any:
    return arb(fmpq(value.numerator, value.denominator))


def _tail(growth: _Growth, start: Any, upper: int | None) -> Any:
    if growth.ratio is not None or growth.factorials:
        step = growth.step(start)
        return growth.scale * arb(0).union(growth.size(start) / (1 - step)) if step < 1 else arb.nan()
    exponent = _number(-growth.power)
    if upper is None:
        return growth.scale * exponent.zeta(start) if growth.power < -1 else arb.nan()
    end = arb(upper + 1)
    if growth.power == -1:
        return growth.scale * (end.digamma() - start.digamma())
    return growth.scale * (exponent.zeta(start) - exponent.zeta(end))


@dataclass(frozen=True)
class _Analysis:
    index: Sym
    start: Any
    at: Callable[[Any, Term], Any]

    def growth(self, term: Term) -> _Growth:
        result = self._growth(term)
        if not result.scale.is_finite():
            raise Undecided("a summand may be undefined")
        return result

    def _growth(self, term: Term) -> _Growth:
        if self.index not in term.free:
            return _Growth(self.at(self.start, term))
        match term:
            case Sym(args=()):
                return _Growth(arb(1), Fraction(1))
            case Neg(arg):
                return _Growth(arb(-1)) * self.growth(arg)
            case Add(terms):
                return reduce(self._plus, map(self.growth, terms))
            case Mul(factors):
                return reduce(_Growth.__mul__, map(self.growth, factors))
            case Div(numerator, denominator):
                return self.growth(numerator) * self.growth(denominator) ** Fraction(-1)
            case Pow(base, Num(exponent)):
                return self.growth(base) ** exponent
            case Pow(base, Neg(Num(exponent))):
                return self.growth(base) ** -exponent
            case Call("sqrt", (base,)):
                return self.growth(base) ** Fraction(1, 2)
            case Pow(base, exponent) if self.index not in base.free:
                return self._geometric(self.at(self.start, base), exponent)
            case Call("exp", (exponent,)):
                return self._geometric(self.at(self.start, EULER), exponent)
            case Call("sin" | "cos", (angle,)):
                self.growth(angle)
                return _Growth(arb(0, 1))
            case Call("abs", (arg,)):
                inner = self.growth(arg)
                return replace(inner, scale=abs(inner.scale))
            case Call("factorial", (arg,)):
                return self._factorial(arg)
        raise Undecided("the growth of a summand is not known")

    def _plus(self, first: _Growth, second: _Growth) -> _Growth:
        for large, small in ((first, second), (second, first)):
            relative = replace(small, scale=arb(1)) * replace(large, scale=arb(1)) ** Fraction(-1)
            if relative == _Growth(arb(1)):
                return replace(large, scale=large.scale + small.scale)
            if relative.step(self.start) <= 1:
                return replace(large, scale=large.scale + small.scale * arb(0).union(relative.size(self.start)))
        raise Undecided("neither part of a summand dominates")

    def _line(self, term: Term) -> tuple[Any, Any]:
        """The slope and intercept of a term that is affine in the index."""
        if self._degree(term) > 1:
            raise Undecided("an exponent or factorial is not affine in the index")
        intercept = self.at(arb(0), term)
        return self.at(arb(1), term) - intercept, intercept

    def _degree(self, term: Term) -> int:
        """As a polynomial in the index. Anything else counts as a cubic, which no rule takes."""
        if self.index not in term.free:
            return 0
        match term:
            case Sym(args=()):
                return 1
            case Add(terms):
                return max(map(self._degree, terms))
            case Mul(factors):
                return sum(map(self._degree, factors))
            case Neg(arg):
                return self._degree(arg)
            case Div(top, bottom) if self.index not in bottom.free:
                return self._degree(top)
            case Pow(base, exponent) if exponent is TWO:
                return 2 * self._degree(base)
        return 3

    def _gaussian(self, base: Any, exponent: Term) -> _Growth:
        """A concave exponent lies below its tangent at the start."""
        before, middle, after = (self.at(self.start + step, exponent) * base.log() for step in (-1, 0, 1))
        if not before + after < 2 * middle:
            raise Undecided("a quadratic exponent may not be concave")
        slope = (after - before) / 2
        return _Growth(arb(0).union((middle - slope * self.start).exp()), ratio=slope.exp())

    def _geometric(self, base: Any, exponent: Term) -> _Growth:
        if self._degree(exponent) == 2:
            return self._gaussian(base, exponent)
        slope, intercept = self._line(exponent)
        if base.is_zero() and slope > 0 and slope * self.start + intercept > 0:
            return _Growth(arb(0), ratio=arb(0.5))
        if not (base > 0 or (base < 0 and slope.is_integer() and intercept.is_integer())):
            raise Undecided("a power may be undefined")
        size = abs(base)
        return _Growth(size**intercept * (1 if base > 0 else arb(0, 1)), ratio=None if size == 1 else size**slope)

    def _factorial(self, arg: Term) -> _Growth:
        slope, intercept = self._line(arg)
        if not (slope == 1 and intercept.is_integer() and abs(intercept) < HEAD // 2):
            raise Undecided("the growth of a factorial is not known")
        shift = int(intercept.unique_fmpz())
        steps = range(1, shift + 1) if shift > 0 else range(shift + 1, 1)
        extra = self.growth(Mul((ONE, *(Add((self.index, num(step))) for step in steps))))
        return _Growth(arb(1), factorials=Fraction(1)) * extra ** Fraction(1 if shift > 0 else -1)
