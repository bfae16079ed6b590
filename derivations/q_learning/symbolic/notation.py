"""The symbols that the derivations share, and the hypotheses about them."""

from sympy import Function, Symbol

from ...ledger import read_ledger
from .. import LEDGER

alpha, beta, rho, epsilon = map(Symbol, (r"\alpha", r"\beta", r"\rho", r"\epsilon"))
q, q_next, q_star, reward, noise = map(Symbol, ("Q(i,u)", "Q'(i,u)", "Q^*(i,u)", "r(i,u)", "W(i,u)"))
mean = Function("E[#]")


def hypotheses(*names: str) -> tuple[str, ...]:
    """Hypotheses of the audit's ledger, so that a derivation and the audit assume the same."""
    return read_ledger(LEDGER).givens(names)
