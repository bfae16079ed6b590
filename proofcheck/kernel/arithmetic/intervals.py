"""Interval arithmetic on exact numbers, with short chains of linear facts: most signs, at a tenth of z3's cost."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from proofcheck.kernel.normal.polynomial import Rational, exact
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, derive
from proofcheck.terms import EULER, ONE, PI, ZERO, Add, Call, Formula, Mul, Neg, Num, Or, Pow, Rel, Term, mul

Linear: TypeAlias = tuple[tuple[Term, Rational], ...]
"""A sum of multiples of terms, of which `ONE` may be one."""

MAX_CHAIN = 3
"""How many facts with several terms one bound may pass through."""
MAX_RAISED = 32
"""A bound is not raised to a higher power: it is only compared with 1."""
DIRECTIONS = {">": (1,), ">=": (1,), "<": (-1,), "<=": (-1,), "=": (1, -1)}


class Bound(NamedTuple):
    """Something is at least `value`, or above it, because of these facts."""

    value: Rational
    strict: bool = False
    facts: tuple[Theorem, ...] = ()


@lru_cache(maxsize=4096)
def _linear(term: Term, factor: Rational) -> Linear:
    match term:
        case Num(value):
            return ((ONE, exact(value * factor)),)
        case Add(terms):
            return _merged(item for part in terms for item in _linear(part, factor))
        case Neg(arg):
            return _linear(arg, -factor)
        case Mul((Num(value), *rest)) if value:
            return _linear(mul(*rest), exact(value * factor))
    return ((term, factor),)


def _merged(items: Iterable[tuple[Term, Rational]]) -> Linear:
    total: dict[Term, Rational] = {}
    for term, factor in items:
        total[term] = total.get(term, 0) + factor
    return tuple(item for item in total.items() if item[1])


def _is_signed(bound: Bound | None, strict: bool = False) -> bool:
    return bound is not None and (bound.value > 0 or (bound.value == 0 and (bound.strict or not strict)))


class Ranges:
    def __init__(self, facts: Iterable[Theorem]) -> None:
        self._facts: dict[tuple[Term, bool], list[tuple[Theorem, bool, Linear, Rational]]] = {}
        self._bounds: dict[tuple[Linear, int], Bound | None] = {}
        for fact in facts:
            match fact.conclusion:
                case Rel(op, lhs, rhs) if rhs is ZERO:
                    for gap in (_linear(lhs, direction) for direction in DIRECTIONS.get(op, ())):
                        for term, factor in gap:
                            self._facts.setdefault((term, factor > 0), []).append((fact, op in "<>", gap, factor))

    def show(self, goal: Formula) -> Theorem | None:
        """A comparison with 0, or a choice of them."""
        match goal:
            case Or(parts):
                proof = next(filter(None, map(self.show, parts)), None)
                return proof and derive(proof.rule, goal, proof.premises)
            case Rel(op, term, zero) if zero is ZERO and op != "=":
                for direction in DIRECTIONS.get(op, (1, -1)):
                    bound = self._least(_linear(term, direction), MAX_CHAIN)
                    if bound and _is_signed(bound, strict=op in ("<", ">", "!=")):
                        return derive("interval arithmetic", goal, dict.fromkeys(bound.facts))
        return None

    def _least(self, form: Linear, chain: int) -> Bound | None:
        if not form:
            return Bound(0)
        if (form, chain) not in self._bounds:
            self._bounds[form, chain] = None
            best = max(self._candidates(form, chain), key=lambda bound: bound[:2], default=None)
            if best and best.strict and len(form) == 1 and form[0][1] in (1, -1) and is_integer(form[0][0]):
                best = Bound(best.value // 1 + 1, False, best.facts)
            self._bounds[form, chain] = best
        return self._bounds[form, chain]

    def _candidates(self, form: Linear, chain: int) -> Iterator[Bound]:
        """Bound the first term alone, or cancel it with a fact."""
        (term, factor), rest = form[0], form[1:]
        direction, size = (1, factor) if factor > 0 else (-1, -factor)
        if rest:
            if (own := self._least(((term, direction),), chain)) and (other := self._least(rest, chain)):
                yield Bound(own.value * size + other.value, own.strict or other.strict, own.facts + other.facts)
        elif own := Bound(direction) if term is ONE else self._by_shape(term, direction, chain):
            yield own._replace(value=own.value * size)
        for fact, strict, gap, its_factor in () if term is ONE else self._facts.get((term, factor > 0), ()):
            ties = sum(other is not ONE for other, _ in gap) > 1
            if chain >= ties and (ties or not rest):
                ratio = factor * its_factor if its_factor in (1, -1) else Fraction(factor) / its_factor
                left = _merged((*form, *((other, -ratio * value) for other, value in gap)))
                if other := self._least(tuple(sorted(left, key=lambda item: item[0] is ONE)), chain - ties):
                    yield Bound(other.value, strict or other.strict, (fact, *other.facts))

    def _signed(self, term: Term, chain: int) -> tuple[int, Bound, Bound | None] | None:
        """For a term of one sign: that sign, the least of its size, and minus the greatest."""
        for sign in (1, -1):
            if (near := self._least(_linear(term, sign), chain)) and _is_signed(near):
                far = self._least(_linear(term, -sign), chain)
                return sign, near, far and far._replace(facts=near.facts + far.facts)
        return None

    def _by_shape(self, term: Term, direction: int, chain: int) -> Bound | None:
        """A lower bound of `direction * term`."""
        match term:
            case Mul(factors):
                return self._product([(factor, 1) for factor in factors], direction, chain)
            case Pow(base, Num(value)):
                even = Bound(0) if direction > 0 and value > 0 and value % 2 == 0 else None
                return self._product([(base, exact(value))], direction, chain) or even
            case Call("abs"):
                return Bound(0) if direction > 0 else None
            case Call("sin" | "cos"):
                return Bound(-1)
            case Call("exp", (exponent,)):
                side = self._least(_linear(exponent, direction), chain)
                if side and _is_signed(side):
                    return Bound(direction, _is_signed(side, strict=True), side.facts)
                return Bound(0, True) if direction > 0 else None
            case Call("log", (argument,)) if _is_signed(inside := self._least(_linear(argument, 1), chain), True):
                side = self._least(_linear(Add((argument, Neg(ONE))), direction), chain)
                if inside and side and _is_signed(side):
                    return Bound(0, _is_signed(side, strict=True), inside.facts + side.facts)
            case Pow(base, _) if direction > 0 and _is_signed(inside := self._least(_linear(base, 1), chain), True):
                return inside and Bound(0, True, inside.facts)
            case _ if term in (EULER, PI):
                tenths = 27 if term is EULER else 31
                return Bound(Fraction(tenths if direction > 0 else -tenths - 1, 10), True)
        return None

    def _product(self, powers: list[tuple[Term, Rational]], direction: int, chain: int) -> Bound | None:
        """Each factor must have one sign. Then the least size bounds one side, and the greatest the other."""
        sizes = []
        for base, power in powers:
            if (found := self._signed(base, chain)) is None:
                return None
            sign, near, far = found
            if power == 0 or (sign < 0 and power.denominator > 1) or (power < 0 and not _is_signed(near, True)):
                return None
            direction *= sign ** int(power % 2) if sign < 0 else 1
            sizes.append((near, far and far._replace(value=-far.value), power))
        value: Rational = 1
        open_ends = True
        facts: tuple[Theorem, ...] = ()
        for near, far, power in sizes:
            end = near if (power > 0) == (direction > 0) else far
            size = end and _raised(end.value, power, direction)
            if size is None and direction < 0:
                return None
            value *= size or 0
            open_ends = open_ends and _is_signed(near, strict=True)
            facts += (end if end and size is not None else near).facts
        if direction > 0 and not value:
            return Bound(0, open_ends, tuple(fact for near, _, _ in sizes for fact in near.facts))
        return Bound(direction * value, False, facts)


def _raised(size: Rational, power: Rational, direction: int) -> Rational | None:
    """A number below size^power if the direction is 1, and above it if it is -1."""
    if power < 0 and not size:
        return None
    if power.denominator == 1 and -MAX_RAISED <= power <= MAX_RAISED:
        return exact(Fraction(size) ** power.numerator) if power != 1 else size
    return 1 if direction * (size - 1) * power >= 0 else None
