"""Exact series, integrals and derivatives: each evaluates its body once, at a symbol, and works on the result."""

from __future__ import annotations

from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from fractions import Fraction
from typing import Protocol

from proofcheck.refute.exact.balls import BINDER_PRECISION, enclose
from proofcheck.refute.exact.errors import Undecided
from proofcheck.refute.exact.functions import Truth, apply, compare, divide, every, polynomial_in, power
from proofcheck.refute.exact.model import Scope
from proofcheck.refute.exact.tables import Family
from proofcheck.refute.exact.values import (
    NONNEGATIVE,
    NONZERO,
    Signs,
    Symbolic,
    Value,
    as_term,
    atom,
    coefficients,
    product,
    raised,
    signs,
    total,
)
from proofcheck.terms import (
    INF,
    NEG_INF,
    ZERO,
    Add,
    Big,
    Derivative,
    Div,
    Formula,
    Neg,
    Rel,
    Sym,
    Term,
    num,
    substitute,
    symbol_names,
    walk,
    within,
)
from proofcheck.terms.derivatives import differentiate, smoothness


class Evaluation(Protocol):
    """What is asked here of the evaluator that meets a series, an integral or a derivative."""

    families: dict[str, Family]
    conditions: list[Formula]

    def value(self, term: Term, scope: Scope, outcome: int | None) -> Value: ...

    def truth(self, formula: Formula, scope: Scope, outcome: int | None) -> Truth: ...

    def indices(self, lower: Term, upper: Term, scope: Scope, outcome: int | None) -> list[Fraction]: ...

    def require(self, condition: Truth) -> None: ...

    def assuming(self, truth: Truth) -> AbstractContextManager[None]: ...

    def unknown(self, like: Sym, known: Signs = ...) -> AbstractContextManager[Symbolic]: ...


def series(
    evaluator: Evaluation, term: Big, scope: Scope, outcome: int | None, first: Fraction, last: Value | None
) -> Value:
    """A sum that is infinite (`last` is None), long, or of a length that is not known."""

    def summand(point: Value) -> Value:
        return evaluator.value(term.body, {**scope, term.index: point}, outcome)

    # Two steps past the tables, so that a summand which looks back an entry or two is past them as well.
    tables = evaluator.families.values() if not symbol_names(term.body).isdisjoint(evaluator.families) else ()
    start = max([first, *(end + 3 for family in tables for end in family.last)])
    if last is not None and compare(">=", last, start - 1) is not True:
        raise Undecided("a sum may end inside a table")
    head = total(summand(point) for point in evaluator.indices(num(first), num(start - 1), {}, None))
    with evaluator.unknown(term.index, NONNEGATIVE) as offset, evaluator.assuming(Rel(">=", offset.term, ZERO)):
        this, following = summand(start + offset), summand(start + offset + 1)
    if this == 0:
        return head
    ratio = following * raised(this, -1) if signs(this) <= NONZERO else offset
    if as_term(ratio).free:
        if tables:
            return head + _enclosed_sum(evaluator, offset, Fraction(0), None if last is None else last - start, this)
        with (
            evaluator.unknown(term.index, frozenset(range(min(signs(start)), 2))) as index,
            evaluator.assuming(Rel(">=", index.term, as_term(start))),
        ):
            body = summand(index)
        return head + _enclosed_sum(evaluator, index, start, last, body)
    one = Fraction(1)
    if last is None:
        evaluator.require(compare("<", apply("abs", [ratio], evaluator.require), one))
    elif ratio == 1:
        return head + summand(start) * (last - start + 1)
    left_over = Fraction(0) if last is None else power(ratio, last - start + 1, evaluator.require)
    return head + summand(start) * divide(one - left_over, one - ratio, evaluator.require)


def reflected(term: Big) -> Term:
    """An integral from minus infinity, in terms of integrals that run towards plus infinity."""
    mirrored = substitute(term.body, {term.index: Neg(term.index)})
    if term.upper is INF:
        return Add((replace(term, lower=ZERO), replace(term, lower=ZERO, body=mirrored)))
    return replace(term, lower=Neg(term.upper), upper=INF, body=mirrored)


def integral(evaluator: Evaluation, term: Big, scope: Scope, outcome: int | None) -> Value:
    if term.lower is NEG_INF:
        return evaluator.value(reflected(term), scope, outcome)
    lower = evaluator.value(term.lower, scope, outcome)
    upper = None if term.upper is INF else evaluator.value(term.upper, scope, outcome)
    if upper is not None and compare("<=", lower, upper) is not True:
        raise Undecided("the limits of an integral may be out of order")
    ends = as_term(lower), INF if upper is None else as_term(upper)
    between = frozenset(range(min(signs(lower)), 2 if upper is None else max(signs(upper)) + 1))
    with evaluator.unknown(term.index, between) as x, evaluator.assuming(every(within(x.term, *ends))):
        body = evaluator.value(term.body, {**scope, term.index: x}, outcome)
    if upper is None or (powers := polynomial_in(x, body)) is None:
        return _enclosed(Big("integral", _symbol(x), *ends, as_term(body)))
    return total(c * (raised(upper, n + 1) - raised(lower, n + 1)) * Fraction(1, n + 1) for n, c in powers.items())


def derivative(evaluator: Evaluation, term: Derivative, scope: Scope, outcome: int | None) -> Value:
    point = evaluator.value(term.at, scope, outcome)
    evaluator.value(term.body, {**scope, term.index: point}, outcome)
    recorded = len(evaluator.conditions)
    with evaluator.unknown(Sym(term.index.name)) as x, evaluator.assuming(Rel("=", x.term, as_term(point))):
        body = evaluator.value(term.body, {**scope, term.index: x}, outcome)
    # These say that the body is defined at the point, which was seen above.
    del evaluator.conditions[recorded:]
    slope, there = differentiate(as_term(body), _symbol(x)), {_symbol(x): point}
    if any(isinstance(part, Derivative) for part in walk(slope)):
        raise Undecided("no rule gives a derivative")
    for condition in smoothness(as_term(body), _symbol(x)):
        if (smooth := evaluator.truth(condition, there, None)) is False:
            raise Undecided("a derivative may not exist")
        evaluator.require(smooth)
    return evaluator.value(slope, there, None)


def _symbol(unknown: Symbolic) -> Sym:
    (symbol,) = unknown.term.free
    return symbol


def _enclosed_sum(evaluator: Evaluation, index: Symbolic, first: Fraction, last: Value | None, body: Value) -> Value:
    term = Big("sum", _symbol(index), num(first), INF if last is None else as_term(last), as_term(body))
    with suppress(Undecided):
        return _enclosed(term)
    # Over one denominator, the leading parts of a summand such as 1/k - 1/(k+1) cancel.
    poles = {base: 0 for monomial in coefficients(body) for base, _ in monomial}
    for monomial in coefficients(body):
        poles.update({base: max(poles[base], -exponent) for base, exponent in monomial})
    denominator = product(Symbolic({frozenset({pole}): Fraction(1)}) for pole in poles.items() if pole[1])
    numerator = evaluator.value(as_term(body * denominator), {term.index: index}, None)
    return _enclosed(replace(term, body=Div(as_term(numerator), as_term(denominator))))


def _enclosed(term: Big) -> Value:
    """A finite enclosure shows that the sum or integral exists."""
    if term.free or not enclose(term, BINDER_PRECISION).is_finite():
        raise Undecided("a series or integral could not be enclosed")
    return atom(term)
