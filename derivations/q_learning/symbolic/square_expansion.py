"""The mean square of one entry of the error, and its bound by the sup norm."""

from sympy import Add, Symbol, collect, expand

from ...derivation import Chain, Derivation, Expression, tidy
from .notation import alpha, beta, hypotheses, mean, noise, q_next, q_star

error, passed, norm = Symbol("D(i,u)"), Symbol("M(i,u)"), Symbol(r"\|D\|_\infty")
ABBREVIATIONS = ("D(i,u) = Q(i,u) - Q^*(i,u)", r"M(i,u) = \sum_j p_{ij}(u) (\max_v Q(j,v) - \max_v Q^*(j,v))")


def derive() -> Derivation:
    givens = (
        *hypotheses("rates", "kernel", "bellman", "random", "update", "noise", "fresh"),
        r"D(i,u), M(i,u) \text{ are random variables}",
        *ABBREVIATIONS,
    )
    decomposition = (1 - beta) * error + alpha * beta * passed + noise
    squares, cross = (1 - beta) ** 2 + alpha**2 * beta**2, (1 - beta) * alpha * beta
    worst, variance = mean(norm**2), mean(noise**2)
    expanded = (1 - beta) ** 2 * mean(error**2) + alpha**2 * beta**2 * mean(passed**2) + variance
    chain = (
        Chain(mean((q_next - q_star) ** 2), givens)
        .then("The error decomposition", lambda line: line.subs(q_next, q_star + decomposition))
        .then("Expand the square; expectation is linear", lambda line: line.replace(mean, _linear))
        .then("Fresh noise has mean 0 given $Q$, which the slides leave unsaid", _without_cross_terms)
        .compare("lines 79 to 85 of the slides", expanded + 2 * cross * mean(error * passed))
        .then("$D$ and $M$ are at most the sup norm in size, and their weights are positive", _by_norm, "<=")
        .compare("lines 105 to 109 of the slides", squares * worst - 2 * cross * worst + variance)
        .then("Collect and factor", lambda line: collect(expand(line), worst, tidy))
        .compare("line 114 of the slides", (squares + cross) * worst + variance)
        .compare("the coefficient on line 120 of the slides", (squares + 2 * cross) * worst + variance)
    )
    about = (
        f"We write ${ABBREVIATIONS[0]}$ and ${ABBREVIATIONS[1]}$. The result bounds one entry of the new error. "
        "It does not bound the sup norm, as line 120 of the slides takes it to."
    )
    return Derivation("Expansion of the square", about, [chain])


def _linear(body: Expression) -> Expression:
    terms = expand(body).as_poly(error, passed, noise).as_dict()
    return Add(*(tidy(weight) * mean(error**a * passed**b * noise**c) for (a, b, c), weight in terms.items()))


def _without_cross_terms(line: Expression) -> Expression:
    return line.replace(mean, lambda body: 0 if body.as_poly(noise).degree() == 1 else mean(body))


def _by_norm(line: Expression) -> Expression:
    return line.subs({error: norm, passed: norm})
