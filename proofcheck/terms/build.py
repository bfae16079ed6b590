"""Short ways to build terms and formulas. None of them simplifies."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from proofcheck.terms.nodes import (
    INF,
    NEG_INF,
    ONE,
    TWO,
    ZERO,
    Add,
    And,
    Big,
    Call,
    Derivative,
    Expect,
    Extended,
    Forall,
    Formula,
    Function,
    If,
    Implies,
    Mul,
    Neg,
    Node,
    Not,
    Notation,
    Opaque,
    Pow,
    Rel,
    Relation,
    Size,
    Sort,
    Sym,
    Tends,
    Term,
)
from proofcheck.terms.traverse import REMEMBERED, fresh


def add(*terms: Term) -> Term:
    return Add(terms) if len(terms) > 1 else terms[0] if terms else ZERO


@lru_cache(maxsize=REMEMBERED)
def sub(minuend: Term, subtrahend: Term) -> Term:
    return Add((minuend, Neg(subtrahend)))


def mul(*factors: Term) -> Term:
    return Mul(factors) if len(factors) > 1 else factors[0] if factors else ONE


def square(term: Term) -> Term:
    return Pow(term, TWO)


def call(function: Function, *args: Term) -> Term:
    return Call(function, args)


def indicator(event: Formula) -> Term:
    return If(event, ONE, ZERO)


def variance(term: Term, given: tuple[Term, ...] = ()) -> Term:
    return Notation("variance", (term, *given), Expect(square(sub(term, Expect(term, given))), given))


def covariance(first: Term, second: Term, given: tuple[Term, ...] = ()) -> Term:
    centred = [sub(term, Expect(term, given)) for term in (first, second)]
    return Notation("covariance", (first, second, *given), Expect(mul(*centred), given))


def probability(event: Formula, given: tuple[Term, ...] = ()) -> Term:
    return Notation("probability", (event, *given), Expect(indicator(event), given))


def all_of(parts: Iterable[Formula]) -> Formula:
    listed = tuple(parts)
    return listed[0] if len(listed) == 1 else And(listed)


def conjuncts(formula: Formula) -> list[Formula]:
    return [leaf for part in formula.parts for leaf in conjuncts(part)] if isinstance(formula, And) else [formula]


def provided(conditions: Iterable[Formula], conclusion: Formula) -> Formula:
    listed = tuple(conditions)
    return Implies(all_of(listed), conclusion) if listed else conclusion


def some_value(index: Sym, body: Formula, lower: Term = NEG_INF, upper: Term = INF) -> Formula:
    """That the body holds for some value in the range."""
    return Not(Forall(index, lower, upper, Not(body)))


def of_partial_sums(series: Big, value: Term) -> Tends:
    """That the partial sums of the series tend to the value."""
    end = fresh(Sym("n", (), Sort.INTEGER), series, series.index, value)
    return Tends("limit", end, INF, value, replace(series, upper=end))


def may_be_infinite(node: Node) -> bool:
    """Whether the node can make a term infinite. A set that was given no limits may have no end."""
    unbounded = isinstance(node, Opaque | Extended | Size | Expect | Derivative)
    return unbounded or node is INF or (isinstance(node, Big) and node.op == "integral")


def within(point: Term, lower: Term, upper: Term) -> list[Formula]:
    """lower <= point <= upper, leaving out an infinite end."""
    ends = [(lower is not NEG_INF, lower, point), (upper is not INF, point, upper)]
    return [Rel("<=", small, large) for finite, small, large in ends if finite]


def surely(condition: Formula) -> Formula:
    """The statement, the same at every outcome, that the condition holds almost surely."""
    return Rel("=", Expect(indicator(condition)), ONE) if condition.varies else condition


def chained(first: Formula | None, second: Formula | None) -> Formula | None:
    """`a < c` from `a < b` and `b <= c`; None if the two do not join, or point opposite ways."""
    if not isinstance(first, Rel) or not isinstance(second, Rel) or first.rhs is not second.lhs:
        return None
    signs = {first.op, second.op} - {"="}
    joined: list[tuple[set[str], Relation]] = [
        (set(), "="),
        ({"<="}, "<="),
        ({">="}, ">="),
        ({"<", "<="}, "<"),
        ({">", ">="}, ">"),
    ]
    return next((Rel(sign, first.lhs, second.rhs) for allowed, sign in joined if signs <= allowed), None)
