"""Means and probabilities of a variable with a named distribution, as integrals or sums over its support."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.moments import has_all_moments
from proofcheck.kernel.rules.probability import function_of
from proofcheck.kernel.sorts import is_finite, is_integer, is_matrix
from proofcheck.kernel.theorem import RuleError, Theorem, derive, require
from proofcheck.library.language import Scope
from proofcheck.library.rows import notion
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    PI,
    ZERO,
    And,
    Big,
    Distributed,
    Expect,
    Node,
    Rel,
    Relation,
    Sort,
    Sym,
    Term,
    add,
    call,
    fresh,
    indicator,
    mul,
    provided,
    sub,
    surely,
    within,
)


def _whole(theorem: Theorem, *beside: Node) -> tuple[Term, Big]:
    """The variable, and the integral of its density or the sum of its masses."""
    said = theorem.conclusion
    if not isinstance(said, Distributed):
        raise RuleError("the premise names no distribution")
    row, (variable, *parameters) = notion(said.phrase), said.args
    if (weight := row.density or row.mass) is None:
        raise RuleError("the distribution has no density")
    require(not any(each.varies for each in parameters), "a parameter is random")
    x = fresh(Sym("x", (), Sort.REAL if row.density else Sort.INTEGER), said, *beside)
    scope = Scope(row.of, {**dict(zip(row.of, said.args, strict=True)), "x": x, "pi": PI})
    lower, upper = (scope.term(end) if end else no_end for end, no_end in ((row.least, NEG_INF), (row.greatest, INF)))
    return variable, Big("integral" if row.density else "sum", x, lower, upper, scope.term(weight))


def mean_by_density(theorem: Theorem, body: Term) -> Theorem:
    """E[g(X)] is the integral of g against the density, if that of |g| converges."""
    variable, whole = _whole(theorem, body)
    require(not is_matrix(body), "the rule is for a number")
    value = function_of(body, variable, whole.index)
    total, size = (replace(whole, body=mul(each, whole.body)) for each in (value, call("abs", value)))
    conditions = [] if is_finite(whole) or has_all_moments(body) else [exists(size)]
    law = (Rel("=", Expect(body), total), exists(Expect(call("abs", body))))
    return derive("the law of the unconscious statistician", provided(conditions, And(law)), (theorem,))


def mean_by_masses(variable: Sym, values: Sequence[Term], body: Term) -> Theorem:
    """E[g(X)] is the sum of g(v) P(X = v) over distinct values v whose masses add up to 1."""
    require(not any(map(is_matrix, (variable, body, *values))), "the rule is for numbers")
    require(not any(each.varies or each in (INF, NEG_INF) for each in values), "a value is no fixed number")
    masses = [Expect(indicator(Rel("=", variable, value))) for value in values]
    total = add(*[mul(function_of(body, variable, value), mass) for value, mass in zip(values, masses, strict=True)])
    conditions = [*(Rel("!=", *pair) for pair in combinations(values, 2)), Rel("=", add(*masses), ONE)]
    law = (Rel("=", Expect(body), total), exists(Expect(call("abs", body))))
    return derive("a law given by its masses", provided(conditions, And(law)))


def chance_by_density(theorem: Theorem, level: Term) -> Theorem:
    """The chances of lying above a level in the support, and below it."""
    variable, whole = _whole(theorem, level)
    require(whole.op == "integral" and not level.varies, "the rule is for a density and a fixed level")
    require(level not in (INF, NEG_INF) and not is_matrix(level), "the level is no number")
    above, below = replace(whole, lower=level), replace(whole, upper=level)
    parts: tuple[tuple[Relation, Big], ...] = ((">", above), (">=", above), ("<", below), ("<=", below))
    law = And(tuple(Rel("=", Expect(indicator(Rel(op, variable, level))), part) for op, part in parts))
    return derive("the density", provided(within(level, whole.lower, whole.upper), law), (theorem,))


def mean_by_tails(variable: Term, level: Sym, op: Relation) -> Theorem:
    """E[X] is the integral of P(X > t), or of P(X >= t), over t from 0 on, if X >= 0 and its mean exists."""
    require(op in (">", ">=") and not is_matrix(variable), "the rule is for the upper tail of a number")
    require(level.sort is Sort.REAL and not (level.args or level.random), "the level is no real variable")
    require(level not in variable.free, "the variable depends on the level")
    tails = Big("integral", level, ZERO, INF, Expect(indicator(Rel(op, variable, level))))
    law = And((Rel("=", Expect(variable), tails), exists(tails)))
    # As a premise of an implication, X >= 0 would be read outcome by outcome.
    conditions = [surely(Rel(">=", variable, ZERO)), exists(Expect(variable))]
    return derive("the tail formula", provided(conditions, law))


def convolution(first: Theorem, second: Theorem, total: Term) -> Theorem:
    """P(X + Y = n) = sum P(X = k and Y = n - k), for two variables that count."""
    (one, masses), (other, more) = _whole(first, total, *second.conclusion.children), _whole(second)
    require(all(each.op == "sum" and each.lower is ZERO for each in (masses, more)), "the variables do not count")
    require(is_integer(total) and not total.varies, "the total is no fixed integer")
    k = masses.index
    both = Expect(indicator(And((Rel("=", one, k), Rel("=", other, sub(total, k))))))
    law = Rel("=", Expect(indicator(Rel("=", add(one, other), total))), Big("sum", k, ZERO, total, both))
    return derive("total probability", law, (first, second))
