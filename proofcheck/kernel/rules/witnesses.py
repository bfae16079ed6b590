"""Existence, which is written as the denial that a statement fails for all values."""

from proofcheck.kernel.definedness import conditions
from proofcheck.kernel.theorem import RuleError, Theorem, at, derive, require
from proofcheck.terms import (
    INF,
    NEG_INF,
    Forall,
    Formula,
    Not,
    Term,
    provided,
    within,
)


def by_witness(goal: Formula, point: Term) -> Theorem:
    """Some value has a property if this one is defined, lies in the range, and has it."""
    match goal:
        case Not(Forall(index, lower, upper, Not(body))):
            require(not point.varies and point not in (INF, NEG_INF), "a witness is a fixed number")
            instance = at(body, index, point)
            needs = [*conditions(point, {}), *within(point, lower, upper), *conditions(instance, {}), instance]
            return derive("a witness", provided(needs, goal))
    raise RuleError("the goal does not say that a value exists")
