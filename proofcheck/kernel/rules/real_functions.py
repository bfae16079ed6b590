"""Rules for an elementary function of real variables: the mean value theorem, and its use at random points."""

from collections.abc import Iterator, Mapping

from proofcheck.kernel.definedness import conditions
from proofcheck.kernel.rules.derivatives import slope
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.kernel.theorem import RuleError, Theorem, at, derive, require
from proofcheck.terms import (
    ZERO,
    Add,
    And,
    Binder,
    Call,
    Distributional,
    Div,
    Expect,
    Forall,
    Formula,
    Implies,
    Mul,
    Neg,
    Num,
    Or,
    Pow,
    Rel,
    Relation,
    Sym,
    Term,
    substitute,
    walk,
)

CONTINUOUS = ("exp", "log", "sqrt", "abs", "sin", "cos", "arcsin", "arctan")
"""Wherever they are defined."""


def _continuity(body: Term, x: Sym) -> Iterator[Formula]:
    """Conditions that, if they hold on an interval, make the body continuous on it."""
    yield from conditions(body, {})
    for node in walk(body):
        match node:
            case _ if x not in node.free or node is x:
                continue
            case Add() | Neg() | Mul() | Div() | Pow(_, Num()):
                continue
            case Pow(base, exponent):
                yield Or((Rel(">", base, ZERO), And((Rel(">=", base, ZERO), Rel(">", exponent, ZERO)))))
            case _ if not (isinstance(node, Call) and node.function in CONTINUOUS):
                raise RuleError("the function may have a jump")


def mean_value(body: Term, x: Sym, lower: Term, upper: Term, op: Relation) -> Theorem:
    """f(upper) op f(lower), if f is continuous on the closed interval and f' op 0 inside it."""
    require(op != "!=", "the rule is for an order or an equation")
    require(x not in lower.free | upper.free, "an end depends on the variable")
    require(not any(term.varies or is_matrix(term) for term in (body, lower, upper)), "not a plain real function")
    smooth, derivative = slope(body, x, x)
    inside = Implies(And((Rel("<", lower, x), Rel("<", x, upper))), And((*smooth, Rel(op, derivative, ZERO))))
    needs = (Forall(x, lower, upper, And(tuple(_continuity(body, x)))), Forall(x, lower, upper, inside))
    ordered = Rel("<" if op in ("<", ">") else "<=", lower, upper)
    ends = Rel(op, at(body, x, upper), at(body, x, lower))
    return derive("mean value theorem", Implies(And(needs), Implies(ordered, ends)))


def at_each_outcome(theorem: Theorem, values: Mapping[Sym, Term]) -> Theorem:
    """What holds for all numbers holds for any terms in their place, random ones included."""
    statement = theorem.conclusion
    plain = not statement.varies and not any(
        isinstance(node, Binder | Expect | Distributional) for node in walk(statement)
    )
    require(plain, "the statement is not about plain numbers")
    for variable, value in values.items():
        require(
            all(variable not in formula.free for formula in theorem.hypotheses), "a hypothesis restricts the variable"
        )
        require(is_integer(value) or not is_integer(variable), "the variable is an integer, and the value may not be")
        require(not is_matrix(value), "a matrix is not a number")
    return derive("instance", substitute(statement, values), (theorem,))
