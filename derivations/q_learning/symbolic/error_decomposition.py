"""The error after an update is the kept error, plus the error passed back from the next states, plus noise."""

from sympy import Add, Function, Sum, Symbol, collect, expand, factor, factor_terms

from ...derivation import Chain, Derivation, Expression, tidy
from .notation import alpha, beta, hypotheses, noise, q, q_next, q_star, reward

j, states = Symbol("j"), Symbol("S")
p, p_hat, eta, v, v_star = (
    Function(name)(j) for name in ("p_{i#}(u)", r"\hat{p}_{i#}(u)", r"\eta_{i#}(u)", "V(#)", "V^*(#)")
)
ABBREVIATIONS = (r"V(j) = \max_v Q(j,v)", r"V^*(j) = \max_v Q^*(j,v)", r"\eta_{ij}(u) = \hat{p}_{ij}(u) - p_{ij}(u)")


def total(body: Expression) -> Expression:
    return Sum(body, (j, 1, states))


def derive() -> Derivation:
    noise_sum = total(eta * v)
    kept, passed = (1 - beta) * (q - q_star), alpha * beta * total(p * (v - v_star))

    def updated(table: Expression, weights: Expression, values: Expression) -> Expression:
        return (1 - beta) * table + beta * (reward + alpha * total(weights * values))

    def unfold(line: Expression) -> Expression:
        return line.subs(noise, alpha * beta * noise_sum).subs(eta, p_hat - p)

    chain = (
        Chain(q_next - q_star, (*hypotheses("bellman", "update", "noise"), *ABBREVIATIONS))
        .then("Substitute the update", lambda line: line.subs(q_next, updated(q, p_hat, v)))
        .then("Bellman's equation: $Q^*$ is a fixed point", lambda line: line.subs(q_star, updated(q_star, p, v_star)))
        .then("Expand and collect; the reward cancels", _collect)
        .compare("line 39 of the slides", kept + alpha * beta * (total(p_hat * v) - total(p * v_star)))
        .then(r"Write $\hat{p}$ as $p + \eta$, and split the sum", lambda line: _collect(line.subs(p_hat, p + eta)))
        .then("Join the sums that are weighted by $p$", _join_sums)
        .compare("line 43 of the slides", kept + alpha * beta * total((p_hat - p) * v) + passed, unfold)
        .then("Name the noise", lambda line: line.subs(noise_sum, noise / (alpha * beta)))
        .compare("line 55 of the slides", kept + passed + noise, unfold)
    )
    about = "One update takes the table $Q$ to $Q'$. We write " + ", ".join(f"${short}$" for short in ABBREVIATIONS)
    return Derivation("Error decomposition", about + ".", [chain])


def _collect(line: Expression) -> Expression:
    sums, rest = expand(line).as_independent(q, q_star, as_Add=True)
    return tidy(rest) + factor_terms(sums, sign=False)


def _join_sums(line: Expression) -> Expression:
    rest, sums = expand(line).as_independent(Sum, as_Add=True)
    others, weighted = sums.as_independent(p, as_Add=True)
    bodies = [weight * part.function for part, weight in collect(weighted, weighted.atoms(Sum), evaluate=False).items()]
    outside, inside = factor(Add(*bodies)).as_independent(j)
    return tidy(rest) + outside * total(inside) + others
