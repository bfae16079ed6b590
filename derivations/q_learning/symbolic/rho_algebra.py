"""The rate of contraction: the true one, the slides' margin note, and the floor that each rate gives."""

from sympy import Add, expand

from ...derivation import Chain, Derivation, Expression, tidy
from .notation import alpha, beta, hypotheses, rho


def derive() -> Derivation:
    rates, slides_rate = hypotheses("rates"), 1 - beta + beta**2
    true_rate = (
        Chain((1 - beta) ** 2 + alpha**2 * beta**2 + 2 * (1 - beta) * alpha * beta, rates)
        .then("Expand", expand)
        .then("Factor", tidy)
        .compare("the bound on line 120 of the slides", slides_rate)
        .then("A number between 0 and 1 is at least its square", lambda line: line.base, "<=")
    )
    margin = (
        Chain(_as_written((1 - beta) ** 2, beta**2, (1 - beta) * beta), rates)
        .then(r"Expand each term of the margin note, which is line 114 at $\alpha = 1$", _expand_each)
        .compare("line 130 of the slides", _as_written(1, -beta, beta**2, beta**2, 2 * beta, -2 * beta**2))
        .then("Collect", lambda line: Add(*line.args))
        .compare("line 132 of the slides", slides_rate)
        .compare(r"the $\rho$ of line 140 of the slides", beta + beta**2)
    )
    floor = (
        Chain(beta**2 / (1 - rho), (*rates, r"\rho = 1 - \beta + \beta^2"))
        .then(r"Substitute the rate just found for $\rho$", lambda line: line.subs(rho, margin.last))
        .then("Cancel", tidy)
        .compare("the floor on line 142 of the slides", beta / (1 - beta))
    )
    about = r"The discount $\alpha$ and the step size $\beta$ lie strictly between 0 and 1."
    return Derivation("The algebra of rho", about, [true_rate, margin, floor])


def _as_written(*terms: Expression) -> Expression:
    return Add(*terms, evaluate=False)


def _expand_each(line: Expression) -> Expression:
    return _as_written(*(part for term in line.args for part in expand(term).as_ordered_terms("rev-lex")))
