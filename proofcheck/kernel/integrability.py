"""Rules that show an expectation to be finite. `exists(E[f])` says the same as `exists(E[|f|])`."""

from collections.abc import Sequence

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.moments import Ceiling, moment_conditions
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem, derive, require
from proofcheck.terms import Big, Expect, Forall, Implies, Rel, Term, add, call, mul, provided


def by_bounds(body: Term, ceiling: Ceiling, bounds: Sequence[Theorem]) -> Theorem:
    """A body that almost surely keeps within the bounds that give it all moments has a mean."""
    require(moment_conditions(body, ceiling) == [bound.conclusion for bound in bounds], "a bound is missing")
    return derive("a function of moderate growth has a mean", exists(Expect(body)), bounds)


def domination(body: Term, parts: Sequence[tuple[Term, Term]]) -> Rel:
    return Rel("<=", call("abs", body), add(*[mul(c, call("abs", other)) for c, other in parts]))


def dominated(body: Term, parts: Sequence[tuple[Term, Term]], bound: Theorem) -> Theorem:
    """From |f| <= sum c |g| over the parts (c, g), f has a mean if each g has."""
    require(bound.conclusion is domination(body, parts), "the premise is not the bound")
    require(not any(c.varies for c, _ in parts), "a factor is random")
    means = [exists(Expect(other)) for _, other in parts]
    return derive("a dominated function has a mean", provided(means, exists(Expect(body))), (bound,))


def finite_sum(big: Big) -> Theorem:
    """A finite sum or maximum has a mean if each of its entries has."""
    require(big.op in ("sum", "max", "min") and is_finite(big), "the rule is for a finite sum, maximum or minimum")
    require(not (big.lower.varies or big.upper.varies), "the limits must be fixed")
    each = Forall(big.index, big.lower, big.upper, exists(Expect(big.body)))
    return derive("a finite sum has a mean", Implies(each, exists(Expect(big))))
