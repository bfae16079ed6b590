"""Rules that show an expectation to be finite. `exists(E[f])` says the same as `exists(E[|f|])`."""

from collections.abc import Sequence

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.finiteness import BY_MOMENTS
from proofcheck.kernel.moments import Ceiling, moment_conditions
from proofcheck.kernel.normal.measurable import is_determined
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import RuleError, Theorem, at, derive, require
from proofcheck.terms import (
    And,
    Big,
    Determined,
    Expect,
    Forall,
    Implies,
    IndependentFamily,
    Mul,
    Rel,
    Term,
    add,
    call,
    mul,
    provided,
    square,
    within,
)


def by_bounds(body: Term, ceiling: Ceiling, bounds: Sequence[Theorem], *, bounded: bool = False) -> Theorem:
    """A body has a mean if it almost surely keeps within the bounds that give it all moments, or make it `bounded`."""
    needed = moment_conditions(body, ceiling, bounded=bounded)
    require(needed == [bound.conclusion for bound in bounds], "a bound is missing")
    return derive("a bounded function has a mean" if bounded else BY_MOMENTS, exists(Expect(body)), bounds)


def by_name(definition: Theorem, name: Term) -> Theorem:
    """A name is finite if the other side of its equation is. Only a given will do: a derived equation may not hold
    between infinite values."""
    equation = definition.conclusion
    if not (isinstance(equation, Rel) and equation.op == "=" and name in equation.children):
        raise RuleError("the premise is no equation for the name")
    require(definition.hypotheses == {equation}, "the equation is not a given")
    value = equation.rhs if name is equation.lhs else equation.lhs
    return derive("a name for something finite", Implies(exists(value), exists(name)), (definition,))


def domination(body: Term, parts: Sequence[tuple[Term, Term]]) -> Rel:
    return Rel("<=", call("abs", body), add(*[mul(c, call("abs", other)) for c, other in parts]))


def dominated(body: Term, parts: Sequence[tuple[Term, Term]], bound: Theorem) -> Theorem:
    """From |f| <= sum c |g| over the parts (c, g), f has a mean if each g has."""
    require(bound.conclusion is domination(body, parts), "the premise is not the bound")
    require(not any(c.varies for c, _ in parts), "a factor is random")
    means = [exists(Expect(other)) for _, other in parts]
    return derive("a dominated function has a mean", provided(means, exists(Expect(body))), (bound,))


def combination(mean: Expect, parts: Sequence[tuple[Term, Term]], equation: Theorem) -> Theorem:
    """From f = sum c g over the parts (c, g), E[f | given] exists if each g has a mean and each c is known."""
    require(equation.conclusion is expansion(mean.body, parts), "the premise is not the equation")
    unknown = [Determined(c, mean.given) for c, _ in parts if not is_determined(c, mean.given)]
    conditions = [*unknown, *(exists(Expect(other)) for _, other in parts)]
    return derive("a combination of functions with means has one", provided(conditions, exists(mean)), (equation,))


def expansion(body: Term, parts: Sequence[tuple[Term, Term]]) -> Rel:
    return Rel("=", body, add(*[mul(*part) for part in parts]))


def conditioned(product: Term, mean: Expect) -> Theorem:
    """The product K E[X | given] has a mean if K X has, and `given` determines K."""
    parts = list(product.factors if isinstance(product, Mul) else [product])
    require(mean in parts, "the conditional mean is no factor")
    parts.remove(mean)
    known = mul(*parts)
    conditions = (Determined(known, mean.given), exists(Expect(mul(known, mean.body))))
    return derive("a conditional mean has a mean", provided(conditions, exists(Expect(product))))


def conditioned_square(mean: Expect) -> Theorem:
    law = Implies(exists(Expect(square(mean.body))), exists(Expect(square(mean))))
    return derive("a conditional mean has a second moment", law)


def finite_sum(big: Big) -> Theorem:
    """A finite sum or maximum has a mean if each of its entries has."""
    require(big.op in ("sum", "max", "min") and is_finite(big), "the rule is for a finite sum, maximum or minimum")
    require(not (big.lower.varies or big.upper.varies), "the limits must be fixed")
    each = Forall(big.index, big.lower, big.upper, exists(Expect(big.body)))
    return derive("a finite sum has a mean", Implies(each, exists(Expect(big))))


def independent_product(independence: Theorem, big: Big) -> Theorem:
    """E[prod g_i] exists and is prod E[g_i], if each g_i has a mean and is a function of its own independent member."""
    family = independence.conclusion
    if not isinstance(family, IndependentFamily):
        raise RuleError("the premise is not about an independent family")
    require(big.op == "prod" and is_finite(big), "the rule is for a finite product")
    require(not (big.lower.varies or big.upper.varies or big.index in family.free), "the range must be fixed")
    i, mean = big.index, Expect(big.body)
    own = Determined(big.body, (at(family.body, family.index, i),))
    each = Forall(i, big.lower, big.upper, And((*within(i, family.lower, family.upper), own, exists(mean))))
    law = And((Rel("=", Expect(big), Big("prod", i, big.lower, big.upper, mean)), exists(Expect(big))))
    return derive("independence", Implies(each, law), (independence,))
