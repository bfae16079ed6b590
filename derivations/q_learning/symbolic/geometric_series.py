"""From a recursion with rate rho to a geometric decay plus a floor."""

from sympy import Add, Function, Sum, Symbol, expand, piecewise_fold

from ...derivation import Chain, Derivation, Expression, tidy
from .notation import beta, epsilon, rho

k, m = Symbol("k", integer=True, nonnegative=True), Symbol("m")
a = Function("a_{#}")
unsquared, scale = Symbol("b_0"), Symbol("K")
RECURSION = r"a_{m+1} \le \rho a_m + \epsilon"


def derive() -> Derivation:
    by_hand = (
        Chain(a(k + 1), (RECURSION, r"\rho \ge 0", r"k \ge 2"))
        .then("The recursion", _one_step_back, "<=")
        .then(r"The recursion again, since $\rho \ge 0$", _one_step_back, "<=")
        .then("Expand", expand)
        .then("The recursion a third time", _one_step_back, "<=")
        .then("Expand", expand)
        .compare("line 144 of the slides", rho**3 * a(k - 2) + rho**2 * epsilon + rho * epsilon + epsilon)
    )
    givens = (RECURSION, r"0 < \beta < 1", r"\rho = 1 - \beta + \beta^2", r"\epsilon = \beta^2 K", r"K \ge 0")
    series = Sum(rho**m, (m, 0, k))
    in_full = (
        Chain(a(k + 1), givens)
        .then("The recursion", _one_step_back, "<=")
        .then("Unroll to the start, by induction", _unroll, "<=")
        .compare("the third row of line 142 of the slides", rho ** (k + 1) * unsquared + series * epsilon)
        .then(r"Sum the geometric series, since $\rho \ne 1$", lambda line: line.replace(Sum, _closed_form))
        .then(r"Drop the negative part, since $0 < \rho < 1$", _drop_tail, "<=")
        .then(r"Substitute $\rho$ and $\epsilon$, and cancel", _in_beta)
        .compare(
            "the last row of line 142 of the slides",
            (beta + beta**2) ** (k + 1) * unsquared + beta * scale / (1 - beta),
        )
    )
    about = (
        rf"Suppose that the mean squared sup error $a_m$ obeys ${RECURSION}$, with $\rho = 1 - \beta + \beta^2$ and "
        r"$\epsilon = \beta^2 K$, where $K = c \log^2 N / N$. The audit refutes that recursion for Q-learning; this is "
        "what would follow from it. $b_0$ is the mean first error, not squared."
    )
    return Derivation("The geometric series", about, [by_hand, in_full])


def _one_step_back(line: Expression) -> Expression:
    return line.replace(a, lambda index: rho * a(index - 1) + epsilon)


def _unroll(line: Expression) -> Expression:
    """Apply the affine map of this line k + 1 times."""
    rate, shift = line.as_poly(a(k)).all_coeffs()
    return rate ** (k + 1) * a(0) + shift * Sum(rate**m, (m, 0, k))


def _closed_form(body: Expression, limits: Expression) -> Expression:
    """SymPy's last case is the one for a rate other than 1."""
    return piecewise_fold(Sum(body, limits).doit()).args[-1].expr


def _drop_tail(line: Expression) -> Expression:
    floor, decay = line.as_independent(a(0), as_Add=True)
    return decay + floor.subs(rho ** (k + 1), 0)


def _in_beta(line: Expression) -> Expression:
    floor, decay = line.subs({rho: 1 - beta + beta**2, epsilon: beta**2 * scale}).as_independent(a(0), as_Add=True)
    return Add(decay, tidy(floor))
