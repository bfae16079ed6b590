"""Exponentials whose exponents agree only once they are put over one denominator, as after completing a square."""

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Monomial, Poly
from proofcheck.kernel.rules.operators import equal_arguments
from proofcheck.kernel.theorem import Theorem, modus_ponens
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import is_call
from proofcheck.terms import TRUE, Call, Formula, Rel, Sym, Term, add, call, mul, num

_EXPONENT = Sym("#exponent")


def exponent_of(monomial: Monomial) -> Term:
    """That of the one exponential which its exponentials make together."""
    factors = ((atom, power) for atom, power in monomial if isinstance(atom, Call) and atom.function == "exp")
    return add(*(mul(num(power), *atom.args) for atom, power in factors))


def by_equal_exponents(context: Context, goal: Formula, _: int) -> Theorem | None:
    if not isinstance(goal, Rel) or goal.op != "=":
        return None
    coefficients: dict[Term, Poly] = {}
    for monomial, value in pl.ordered(context.gap(goal)):
        rest = tuple(factor for factor in monomial if not is_call(factor[0], "exp"))
        coefficients.setdefault(exponent_of(monomial), {})[rest] = value
    if len(coefficients) != 2:
        return None
    (first, coefficient), (second, _other) = coefficients.items()
    if context.full.formula(same := Rel("=", first, second)) is not TRUE:
        return None
    equal = modus_ponens(equal_arguments(call("exp", _EXPONENT), _EXPONENT, first, second), context.full.conclude(same))
    return context.full.combine(goal, [(pl.to_term(coefficient), equal)])
