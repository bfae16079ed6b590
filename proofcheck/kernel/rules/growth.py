"""How a term grows as its variable goes to infinity, on the scale of b^n n^p (log n)^q."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from proofcheck.kernel.definedness import conditions, exists
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.kernel.theorem import RuleError, Theorem, require
from proofcheck.terms import (
    EULER,
    INF,
    NEG_INF,
    ONE,
    TWO,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    Forall,
    Formula,
    Function,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Relation,
    Sym,
    Tends,
    Term,
    add,
    call,
    mul,
    num,
    sub,
    substitute,
)
from proofcheck.terms.functions import REAL_FUNCTIONS

_LIKE_THEIR_ARGUMENT = ("sin", "tan", "arcsin", "arctan", "sinh", "tanh")
"""At 0."""


@dataclass(frozen=True)
class Growth:
    """A term is eventually defined, and is (factor + o(1)) base^n n^power (log n)^logs. With no factor it is O of that.

    The base is not negative, and is positive if there is a factor.
    """

    factor: Term | None
    base: Term = ONE
    power: Term = ZERO
    logs: Term = ZERO

    def __mul__(self, other: "Growth") -> "Growth":
        vanishing = ZERO in (self.factor, other.factor)
        factor = ZERO if vanishing else self.factor and other.factor and mul(self.factor, other.factor)
        return Growth(factor, mul(self.base, other.base), add(self.power, other.power), add(self.logs, other.logs))


_CONSTANT = Growth(ONE)


class Calculator:
    """`shows` is untrusted, and `used` collects the theorems that it gave. `known` are limits already shown."""

    def __init__(self, index: Sym, shows: Callable[[Formula], Theorem | None], known: Sequence[Theorem]) -> None:
        self._index, self._shows, self._known = index, shows, known
        self.used: list[Theorem] = []

    def holds(self, fact: Formula) -> bool:
        proof = self._shows(fact)
        if proof is None or proof.conclusion is not fact:
            return False
        self.used.append(proof)
        return True

    def _is(self, term: Term | None, op: Relation, other: Term = ZERO) -> bool:
        return term is not None and self.holds(Rel(op, term, other))

    def compared(self, first: Growth, second: Growth = _CONSTANT) -> int:
        """-1, 0 or 1, as the first scale is negligible beside the second, the same, or the other way round."""
        for own, other in ((first.base, second.base), (first.power, second.power), (first.logs, second.logs)):
            if not self._is(own, "=", other):
                require(self._is(own, "<", other) or self._is(own, ">", other), "two rates cannot be compared")
                return -1 if self._is(own, "<", other) else 1
        return 0

    def limit(self, term: Term) -> Term:
        """A number, or either infinity."""
        growth = self.growth(term)
        order = self.compared(growth)
        if order < 0:
            return ZERO
        if order == 0 and growth.factor is not None:
            return growth.factor
        require(order > 0 and self._is(growth.factor, "!="), "the limit is not known")
        require(self._is(growth.factor, ">") or self._is(growth.factor, "<"), "the sign is not known")
        return INF if self._is(growth.factor, ">") else NEG_INF

    def growth(self, term: Term) -> Growth:
        n = self._index
        require(not term.varies and not is_matrix(term), "only a fixed number has a limit here")
        if n not in term.free:
            return Growth(term)
        if known := self._stated(term):
            return known
        match term:
            case Sym(args=()):
                return Growth(ONE, power=ONE)
            case Add(terms) if (small := self._departure(terms)) is not None:
                return small
            case Add(terms):
                return reduce(self._plus, map(self.growth, terms))
            case Neg(inner):
                return Growth(Neg(ONE)) * self.growth(inner)
            case Mul(factors):
                return reduce(Growth.__mul__, map(self.growth, factors))
            case Div(above, Call("factorial", (count,))) if count is n and is_integer(n):
                self.growth(above)  # Whatever lies on the scale is negligible beside a factorial.
                return Growth(ZERO)
            case Div(above, below):
                return self.growth(above) * self._raised(self.growth(below), num(-1))
            case Pow(base, exponent) if n not in exponent.free:
                return self._raised(self.growth(base), exponent)
            case Pow(base, exponent) if n not in base.free and not self._is(base, ">"):
                require(exponent is n and is_integer(n), "the power may not be defined")
                return Growth(None, call("abs", base))
            case Pow(base, exponent):
                return self._exponential(exponent if base is EULER else mul(exponent, call("log", base)), base)
            case Call("exp", (exponent,)):
                return self._exponential(exponent, EULER)
            case Call(function, (inner,)):
                return self._of_a_function(function, inner)
            case Big("sum", index, lower, upper, body) if _is_a_step_from(upper, n) and n not in lower.free | (
                body.free - {index}
            ):
                return self._of_a_sum(term, substitute(body, {index: n}))
        raise RuleError("no rule gives the growth of this term")

    def _stated(self, term: Term) -> Growth | None:
        for theorem in self._known:
            match theorem.conclusion:
                case Tends(kind, index, target, value, body) if target is INF and (
                    is_integer(self._index) or not is_integer(index)
                ):
                    if self._index in theorem.conclusion.free or value in (INF, NEG_INF):
                        continue
                    own = substitute(body, {index: self._index})
                    following = substitute(body, {index: add(self._index, ONE)})
                    if kind == "limit" and term in (own, following):
                        self.used.append(theorem)
                        return Growth(value)
                    if (
                        kind != "limit"
                        and isinstance(own, Div)
                        and own.numerator is term
                        and own.denominator is not term
                    ):
                        order = Calculator(self._index, self._shows, ())
                        scale = order.growth(own.denominator)
                        require(order._is(scale.factor, "!="), "the order may vanish")
                        self.used += [theorem, *order.used]
                        return replace(scale, factor=ZERO if kind == "o" else None)
        return None

    def _plus(self, first: Growth, second: Growth) -> Growth:
        if order := self.compared(first, second):
            return first if order > 0 else second
        return replace(first, factor=first.factor and second.factor and add(first.factor, second.factor))

    def _departure(self, terms: tuple[Term, ...]) -> Growth | None:
        """`e^u - 1` and `1 - cos u`, for a u that tends to 0."""
        match terms:
            case (Call("exp", (small,)), Neg(one)) if one is ONE and self._vanishes(small):
                return self.growth(small)
            case (Pow(base, small), Neg(one)) if one is ONE and base is EULER and self._vanishes(small):
                return self.growth(small)
            case (one, Neg(Call("cos", (small,)))) if one is ONE and self._vanishes(small):
                return self.growth(Div(mul(small, small), TWO))
        return None

    def _vanishes(self, term: Term) -> bool:
        return self.compared(self.growth(term)) < 0

    def _raised(self, growth: Growth, exponent: Term) -> Growth:
        if isinstance(exponent, Num) and exponent.value in range(1, 9):
            return reduce(Growth.__mul__, [growth] * int(exponent.value))
        if growth.factor is None or not self._is(growth.factor, "!=" if is_integer(exponent) else ">"):
            raise RuleError("the base may vanish, or be negative")
        base = ONE if growth.base is ONE else Pow(growth.base, exponent)
        return Growth(Pow(growth.factor, exponent), base, mul(growth.power, exponent), mul(growth.logs, exponent))

    def _exponential(self, exponent: Term, base: Term) -> Growth:
        """Of e to this exponent, which holds the logarithm of `base` unless that is e."""
        n = self._index
        own = exponent.factors[0] if isinstance(exponent, Mul) and base is not EULER else exponent
        if n not in base.free and (line := _line(own, n)):
            return Growth(Pow(base, line[1]), Pow(base, line[0]) if line[0] is not ONE else base)
        value = self.limit(exponent)
        require(value is not INF, "it grows faster or slower than any scale")
        return Growth(ZERO if value is NEG_INF else call("exp", value))

    def _of_a_function(self, function: Function, inner: Term) -> Growth:
        if function == "sqrt":
            return self._raised(self.growth(inner), Div(ONE, TWO))
        if function == "log" and isinstance(inner, Add) and ONE in inner.terms:
            place = inner.terms.index(ONE)
            if self._vanishes(small := add(*inner.terms[:place], *inner.terms[place + 1 :])):
                return self.growth(small)
        growth = self.growth(inner)
        if function == "abs":
            return replace(growth, factor=growth.factor and call("abs", growth.factor))
        if function == "log":
            return self._logarithm(growth)
        order, row = self.compared(growth), REAL_FUNCTIONS.get(function)
        if function in ("floor", "ceil"):
            return growth if order > 0 else Growth(None)
        if order < 0 and function in _LIKE_THEIR_ARGUMENT:
            return growth
        point = ZERO if order < 0 else growth.factor if order == 0 else None
        if (
            row
            and row.derivative
            and point is not None
            and all(map(self.holds, (row.differentiable or row.domain)(point)))
        ):
            return Growth(call(function, point))
        require(row and row.bounded and not row.domain(inner), "no rule gives the growth of this function")
        return Growth(None)

    def _logarithm(self, growth: Growth) -> Growth:
        if growth.factor is None or not self._is(growth.factor, ">"):
            raise RuleError("the argument of a logarithm may not be positive")
        if not self._is(growth.base, "=", ONE):
            return Growth(call("log", growth.base), power=ONE)
        if self._is(growth.power, "=") and self._is(growth.logs, "="):
            return Growth(call("log", growth.factor))
        return Growth(growth.power, logs=ONE)

    def _of_a_sum(self, total: Big, summand: Term) -> Growth:
        require(is_integer(total.lower) and is_integer(self._index), "a sum has integer limits")
        for need in conditions(total.body, {}):
            require(self.holds(Forall(total.index, total.lower, INF, need)), "a term of the sum may not be defined")
        series = replace(total, upper=INF)
        if self.holds(exists(series)):
            return Growth(series)
        growth = self.growth(summand)
        order = self.compared(growth, Growth(ONE, power=num(-1)))
        require(self._is(growth.base, "=", ONE), "no rule gives the growth of this sum")
        if order == 0:
            return Growth(growth.factor, logs=ONE)
        require(self._is(power := add(growth.power, ONE), ">"), "no rule gives the growth of this sum")
        return Growth(growth.factor and Div(growth.factor, power), ONE, power, growth.logs)


def _is_a_step_from(end: Term, n: Sym) -> bool:
    return end in (n, add(n, ONE), sub(n, ONE))


def _line(term: Term, n: Sym) -> tuple[Term, Term] | None:
    """The a and b of a n + b."""
    match term:
        case _ if n not in term.free:
            return ZERO, term
        case Sym(args=()):
            return ONE, ZERO
        case Neg(inner) if line := _line(inner, n):
            return Neg(line[0]), Neg(line[1])
        case Div(inner, below) if n not in below.free and (line := _line(inner, n)):
            return Div(line[0], below), Div(line[1], below)
        case Add(terms) if all(lines := [_line(each, n) for each in terms]):
            slopes, rests = zip(*filter(None, lines), strict=True)
            return add(*slopes), add(*rests)
        case Mul(factors) if len(moving := [each for each in factors if n in each.free]) == 1 and (
            line := _line(moving[0], n)
        ):
            fixed = [each for each in factors if n not in each.free]
            return mul(*fixed, line[0]), mul(*fixed, line[1])
    return None
