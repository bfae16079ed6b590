"""Infinite series, and the binomial theorem. `exists(S)` says that S converges.

A series that diverges has an arbitrary value that depends linearly on its terms. So linearity and splitting off the
first terms need no premise, while order and reindexing need convergence.
"""

from collections.abc import Sequence
from math import factorial

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.rules.operators import over
from proofcheck.kernel.sorts import is_integer, is_matrix, is_series
from proofcheck.kernel.theorem import Theorem, at, derive, require
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    PI,
    TWO,
    ZERO,
    And,
    Big,
    Div,
    Forall,
    Formula,
    Implies,
    Neg,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    call,
    fresh,
    mul,
    num,
    provided,
    square,
    sub,
)


def _check(series: Big, *constants: Term) -> None:
    require(is_series(series), "the rule is for a sum from a fixed integer to infinity")
    _constant(series.index, series.lower, *constants)


def _constant(index: Sym, *terms: Term) -> None:
    require(index.sort is Sort.INTEGER and not index.random and not index.args, "the index is no integer variable")
    require(not any(index in term.free or is_matrix(term) for term in terms), "a number depends on the index")


def _from(start: Term, index: Sym, statement: Formula) -> Formula:
    require(is_integer(start) and not start.varies and index not in start.free, "the start is no fixed integer")
    return Forall(index, start, INF, statement)


def _sums_to(rule: str, conditions: Sequence[Formula], series: Big, value: Term) -> Theorem:
    return derive(rule, provided(conditions, And((Rel("=", series, value), exists(series)))))


def falling(x: Term, count: int) -> Term:
    """x (x - 1) ... (x - count + 1)."""
    require(count >= 0, "a product has no negative number of factors")
    return mul(*[sub(x, num(step)) for step in range(count)])


def comparison(series: Big, start: Term, parts: Sequence[tuple[Term, Big, Term]], *, exact: bool) -> Theorem:
    """A series converges if from `start` on its terms are, or in size are at most, sum c * g(k + shift), where each
    part (c, series of g, shift) converges."""
    _check(series, *(constant for c, _, shift in parts for constant in (c, shift)))
    require(all(is_series(other) and series.index not in other.free for _, other, _ in parts), "a part is no series")
    terms = add(*[mul(c, at(other.body, other.index, add(series.index, shift))) for c, other, shift in parts])
    compared = Rel("=", series.body, terms) if exact else Rel("<=", call("abs", series.body), terms)
    conditions = (*(exists(other) for _, other, _ in parts), _from(start, series.index, compared))
    return derive("comparison test", Implies(And(conditions), exists(series)))


def bounded_sums(series: Big, bound: Term) -> Theorem:
    """A series of terms that are not negative converges if its partial sums are bounded, and keeps the bound."""
    _check(series, bound)
    require(not series.varies and not bound.varies and not is_matrix(series.body), "the rule is for fixed numbers")
    require(bound not in (INF, NEG_INF), "the bound is not finite")
    last = fresh(series.index, series, series.body, series.index, bound)
    partial = Big("sum", series.index, series.lower, last, series.body)
    conditions = (
        _from(series.lower, series.index, Rel(">=", series.body, ZERO)),
        _from(series.lower, last, Rel("<=", partial, bound)),
    )
    return derive("bounded partial sums", provided(conditions, And((Rel("<=", series, bound), exists(series)))))


def reindex(series: Big, shift: Term) -> Theorem:
    """A convergent series is the same with its index counted from `shift` later."""
    _check(series, shift)
    require(not shift.varies, "the shift must be fixed")
    body = at(series.body, series.index, sub(series.index, shift))
    moved = Big("sum", series.index, add(series.lower, shift), INF, body)
    return derive("reindexing a series", Implies(exists(series), Rel("=", series, moved)))


def telescoping(series: Big, start: Term, size: Term, shift: Term, decay: Term) -> Theorem:
    """sum (F(k) - F(k + 1)) = F(lower), if from `start` on |F(k)| <= size * (k + shift)^-decay. F is the body."""
    _check(series, size, shift, decay)
    k, body = series.index, series.body
    vanishes = Rel("<=", call("abs", body), mul(size, Pow(add(k, shift), Neg(decay))))
    conditions = (Rel(">", decay, ZERO), _from(start, k, vanishes))
    steps = over(series, sub(body, at(body, k, add(k, ONE))))
    return _sums_to("telescoping series", conditions, steps, at(body, k, series.lower))


def geometric(series: Big, ratio: Term, degree: int = 0) -> Theorem:
    """sum (j + 1) ... (j + d) T = T(lower) d! / (1 - q)^(d + 1), where j = k - lower and the body T has ratio q."""
    _check(series, ratio)
    k, body = series.index, series.body
    steady = Rel("=", at(body, k, add(k, ONE)), mul(ratio, body))
    conditions = (Rel("<", call("abs", ratio), ONE), _from(series.lower, k, steady))
    weighted = over(series, mul(falling(add(sub(k, series.lower), num(degree)), degree), body))
    value = Div(mul(num(factorial(degree)), at(body, k, series.lower)), Pow(sub(ONE, ratio), num(degree + 1)))
    return _sums_to("geometric series", conditions, weighted, value)


def exponential(index: Sym, start: Term, x: Term, degree: int = 0) -> Theorem:
    """sum j (j - 1) ... (j - d + 1) x^j / j! = x^d e^x, where j = index - start runs from 0."""
    j = sub(index, start)
    series = Big("sum", index, start, INF, Div(mul(falling(j, degree), Pow(x, j)), call("factorial", j)))
    _check(series, x)
    return _sums_to("exponential series", (), series, mul(Pow(x, num(degree)), call("exp", x)))


def hyperbolic(index: Sym, x: Term) -> Theorem:
    """sum x^(2k) / (2k)! = (e^x + e^-x) / 2."""
    _constant(index, x)
    series = Big("sum", index, ZERO, INF, Div(Pow(x, mul(TWO, index)), call("factorial", mul(TWO, index))))
    return _sums_to("the series of cosh", (), series, Div(add(call("exp", x), call("exp", Neg(x))), TWO))


def logarithmic(index: Sym, x: Term) -> Theorem:
    _constant(index, x)
    series = Big("sum", index, ONE, INF, Div(Pow(x, index), index))
    conditions = (Rel(">=", x, num(-1)), Rel("<", x, ONE))
    return _sums_to("logarithmic series", conditions, series, Neg(call("log", sub(ONE, x))))


def p_series(index: Sym, p: Term) -> Theorem:
    _constant(index, p)
    return derive("p-series", Implies(Rel(">", p, ONE), exists(Big("sum", index, ONE, INF, Pow(index, Neg(p))))))


def basel(index: Sym) -> Theorem:
    _constant(index)
    series = Big("sum", index, ONE, INF, Div(ONE, Pow(index, TWO)))
    return _sums_to("Basel series", (), series, Div(square(PI), num(6)))


def binomial_theorem(index: Sym, n: Term, a: Term, b: Term, degree: int = 0) -> Theorem:
    """sum_k binom(n, k) a^k b^(n - k) = (a + b)^n; with a degree d, a^d times its d-th derivative in a."""
    _constant(index, n, a, b)
    require(is_integer(n), "the exponent must be an integer")
    body = mul(falling(index, degree), call("binom", n, index), Pow(a, index), Pow(b, sub(n, index)))
    value = mul(falling(n, degree), Pow(a, num(degree)), Pow(add(a, b), sub(n, num(degree))))
    return derive("binomial theorem", Implies(Rel(">=", n, ZERO), Rel("=", Big("sum", index, ZERO, n, body), value)))
