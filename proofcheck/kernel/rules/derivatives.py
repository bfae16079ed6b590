"""Derivatives. `exists(D)` says that there is one at the point; where there is none, D is an arbitrary number."""

from collections.abc import Sequence

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.theorem import Theorem, at, derive, require
from proofcheck.terms import (
    INF,
    NEG_INF,
    And,
    Derivative,
    Forall,
    Formula,
    Implies,
    Rel,
    Sort,
    Sym,
    Term,
    provided,
    sub,
)
from proofcheck.terms.derivatives import differentiate, smoothness


def slope(body: Term, variable: Sym, point: Term) -> tuple[list[Formula], Term]:
    """Conditions under which the body has a derivative at the point, and its value then."""
    require(variable.sort is Sort.REAL and not variable.args, "a derivative is taken in a real variable")
    conditions = [at(condition, variable, point) for condition in smoothness(body, variable)]
    return conditions, at(differentiate(body, variable), variable, point)


def same_near(term: Derivative, region: Sequence[Rel], other: Term) -> Theorem:
    """Functions that agree on an open region around the point have the same derivative there, if they have one."""
    x = term.index
    require(x.sort is Sort.REAL, "a derivative is taken in a real variable")
    require(all(edge.op in ("<", ">", "!=") for edge in region), "the region is not open")
    require(not any(node.varies for node in (x, term, other, *region)), "the functions must not be random")
    inside = [
        need for edge in region for need in (*slope(sub(edge.lhs, edge.rhs), x, term.at)[0], at(edge, x, term.at))
    ]
    alike = Derivative(x, term.at, other)
    agree = Forall(x, NEG_INF, INF, provided(region, Rel("=", term.body, other)))
    law = And((Rel("=", term, alike), exists(term)))
    return derive("equal functions have equal derivatives", Implies(And((*inside, agree, exists(alike))), law))


def differentiation(term: Derivative) -> Theorem:
    """Where the body is smooth, its derivative exists and is what the rules of calculus give."""
    conditions, value = slope(term.body, term.index, term.at)
    return derive("differentiation", provided(conditions, And((Rel("=", term, value), exists(term)))))
