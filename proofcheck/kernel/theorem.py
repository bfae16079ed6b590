"""Theorems, and the rules that concern only their logical form.

A theorem says: whenever every hypothesis holds almost surely, so does the conclusion. Every function is total
here, with an arbitrary value (0, where one is needed) outside its domain; `definedness` says what a claim needs
so that those values do not matter. Python cannot hide a function, so a test checks that only this package
calls `derive`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from proofcheck.kernel.moments import has_all_moments
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    And,
    Distributional,
    Expect,
    Forall,
    Formula,
    Implies,
    Node,
    Sort,
    Sym,
    Term,
    add,
    conjuncts,
    provided,
    substitute,
    walk,
    within,
)
from proofcheck.terms.traverse import REMEMBERED, N


class RuleError(Exception):
    """A side condition of a rule does not hold."""


class Sealed:
    """What only the kernel's rules make. Calling the class fails, and so does `dataclasses.replace`."""

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError(f"only a rule of the kernel can make a {type(self).__name__}")


@dataclass(frozen=True, eq=False, init=False)
class Theorem(Sealed):
    conclusion: Formula
    hypotheses: frozenset[Formula]
    rule: str
    premises: tuple["Theorem", ...]


def _theorem(conclusion: Formula, hypotheses: frozenset[Formula], rule: str, premises: tuple[Theorem, ...]) -> Theorem:
    made = object.__new__(Theorem)
    made.__dict__.update(conclusion=conclusion, hypotheses=hypotheses, rule=rule, premises=premises)
    return made


def require(condition: object, message: str) -> None:
    if not condition:
        raise RuleError(message)


def derive(rule: str, conclusion: Formula, premises: Iterable[Theorem] = ()) -> Theorem:
    """The door through which every rule passes. The result rests on all that its premises rest on."""
    listed = tuple(premises)
    return _theorem(conclusion, frozenset().union(*[premise.hypotheses for premise in listed]), rule, listed)


def assume(formula: Formula) -> Theorem:
    return _theorem(formula, frozenset({formula}), "given", ())


def discharge(theorem: Theorem, assumption: Formula) -> Theorem:
    """From B under the hypothesis A, A implies B."""
    require(not assumption.varies, "an implication holds outcome by outcome, so a random assumption cannot be closed")
    conclusion = Implies(assumption, theorem.conclusion)
    return _theorem(conclusion, theorem.hypotheses - {assumption}, "closing an assumption", (theorem,))


def modus_ponens(implication: Theorem, *premises: Theorem) -> Theorem:
    """From (A1 and A2 ...) implies B, and each Ai, B."""
    formula = implication.conclusion
    if not isinstance(formula, Implies):
        raise RuleError("the first premise is no implication")
    shown = {part for premise in premises for part in conjuncts(premise.conclusion)}
    require(shown.issuperset(conjuncts(formula.premise)), "a condition of the implication is missing")
    return derive("modus ponens", formula.conclusion, (implication, *premises))


def conjoin(*parts: Theorem) -> Theorem:
    return derive("conjunction", And(tuple(part.conclusion for part in parts)), parts)


def separate(theorem: Theorem) -> list[Theorem]:
    """Each conjunct, as a theorem."""
    if not isinstance(theorem.conclusion, And):
        return [theorem]
    return [derive("conjunct", part, (theorem,)) for part in conjuncts(theorem.conclusion)]


def at(body: N, index: Sym, point: Term) -> N:
    """The body with the point for the index, if that is the body's value at that point."""
    require(index.sort is not Sort.INTEGER or is_integer(point), "the index is an integer, and the point may not be")
    require(is_matrix(point) == (index.sort is Sort.MATRIX), "only one of index and point is a matrix")
    if point.varies and not (index.random and has_all_moments(point)):
        # Countably many null sets are one null set. E[x_i] at a random i is not the mean of the random entry, and what
        # is shown of the means of a random variable may rest on its moments.
        surely = index.random or index.sort is Sort.INTEGER or not body.varies
        require(surely, "a real index cannot take a random value in what holds only almost surely")
        averaged = (node for node in walk(body) if isinstance(node, Expect | Distributional))
        require(all(index not in node.free for node in averaged), "a random point cannot enter an expectation")
    return substitute(body, {index: point})


def instantiate(theorem: Theorem, point: Term) -> Theorem:
    """From a statement for all values in a range, the statement at a point, if that is in the range."""
    formula = theorem.conclusion
    if not isinstance(formula, Forall):
        raise RuleError("the premise is not a statement for all values")
    return derive("instance", _instance(formula, point), (theorem,))


@lru_cache(maxsize=REMEMBERED)
def _instance(formula: Forall, point: Term) -> Formula:
    return provided(within(point, formula.lower, formula.upper), at(formula.body, formula.index, point))


def require_arbitrary(index: Sym, limits: Iterable[Node], hypotheses: Iterable[Formula]) -> None:
    require(not index.args, "only a variable can be bound")
    require(all(index not in limit.free and not limit.varies for limit in limits), "the limits must be fixed")
    require(all(index not in formula.free for formula in hypotheses), "a hypothesis restricts the variable")


def generalise(theorem: Theorem, index: Sym, lower: Term = NEG_INF, upper: Term = INF) -> Theorem:
    """From a statement about an index of which nothing is assumed but its range, the statement for the whole range."""
    hypotheses = theorem.hypotheses.difference(within(index, lower, upper))
    require_arbitrary(index, (lower, upper), hypotheses)
    return _theorem(Forall(index, lower, upper, theorem.conclusion), hypotheses, "generalisation", (theorem,))


def rename_index(theorem: Theorem, statement: Forall) -> Theorem:
    """A statement for all values, from one that differs only in the name of its index."""
    shown = theorem.conclusion
    if not isinstance(shown, Forall):
        raise RuleError("the premise is not a statement for all values")
    alike = (shown.index.sort, shown.index.random) == (statement.index.sort, statement.index.random)
    require(alike and shown.index not in statement.free, "the indices are of different kinds, or one is captured")
    body = substitute(statement.body, {statement.index: shown.index})
    require(shown is Forall(shown.index, statement.lower, statement.upper, body), "the statements differ")
    return _theorem(statement, theorem.hypotheses, theorem.rule, theorem.premises)


def induction(statement: Forall, base: Theorem, step: Theorem) -> Theorem:
    """From P(lower), and P(k + 1) under the hypothesis P(k) with k and k + 1 in the range, P on the whole range."""
    index, lower, upper, body = statement.index, statement.lower, statement.upper, statement.body
    following = add(index, ONE)
    require(index.sort is Sort.INTEGER and not index.random, "induction needs an integer index")
    require(base.conclusion is at(body, index, lower), "the base case is not the statement at the lower limit")
    require(step.conclusion is at(body, index, following), "the step does not reach the next index")
    allowed = (body, *within(index, lower, upper), *within(following, NEG_INF, upper))
    hypotheses = step.hypotheses.difference(allowed)
    require_arbitrary(index, (lower, upper), hypotheses)
    return _theorem(statement, hypotheses | base.hypotheses, "induction", (base, step))
