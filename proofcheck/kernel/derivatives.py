"""Derivatives. `exists(D)` says that the function has a derivative at the point; without one, D is an arbitrary number."""

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.theorem import Theorem, at, derive, require
from proofcheck.terms import And, Derivative, Formula, Rel, Sort, Sym, Term, provided
from proofcheck.terms.derivatives import differentiate, smoothness


def slope(body: Term, variable: Sym, point: Term) -> tuple[list[Formula], Term]:
    """Conditions under which the body has a derivative at the point, and its value then."""
    require(variable.sort is Sort.REAL and not variable.args, "a derivative is taken in a real variable")
    conditions = [at(condition, variable, point) for condition in smoothness(body, variable)]
    return conditions, at(differentiate(body, variable), variable, point)


def differentiation(term: Derivative) -> Theorem:
    """Where the body is smooth, its derivative exists and is what the rules of calculus give."""
    conditions, value = slope(term.body, term.index, term.at)
    return derive("differentiation", provided(conditions, And((Rel("=", term, value), exists(term)))))
