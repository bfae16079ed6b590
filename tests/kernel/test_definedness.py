"""What a goal needs in order to be defined, against what a given asserts."""

import pytest

from proofcheck.kernel.definedness import asserted, conditions, exists, guarded
from proofcheck.kernel.rules.integrability import by_bounds, by_name
from proofcheck.kernel.sequent import from_theorems
from proofcheck.kernel.theorem import RuleError, assume, separate
from proofcheck.terms import INF, ONE, ZERO, And, Claim, Div, Extended, Forall, Implies, Or, Rel, Sort, Sym, call

x, y, k = Sym("x"), Sym("y"), Sym("k", sort=Sort.INTEGER)
QUOTIENT, NONZERO = Rel("=", Div(y, x), ONE), Rel("!=", x, ZERO)


@pytest.mark.parametrize(
    "prefix",
    [lambda body: body, lambda body: Forall(k, ONE, INF, Implies(Rel(">", y, k), body))],
    ids=["bare", "under"],
)
def test_a_prefix_is_kept_over_what_the_body_asserts(prefix):
    assert asserted(prefix(QUOTIENT)) == conditions(prefix(QUOTIENT), {}) == [prefix(NONZERO)]


@pytest.mark.parametrize(
    "formula", [Or((QUOTIENT, Rel("=", x, ZERO))), Implies(QUOTIENT, Rel("=", y, ONE)), Rel("=", y, call("gamma", x))]
)
def test_a_goal_may_need_what_a_given_does_not_assert(formula):
    assert conditions(formula, {})
    assert set(conditions(formula, {})).isdisjoint(asserted(formula))


def test_an_if_is_guarded_once():
    once = guarded(Implies(QUOTIENT, Rel("=", y, ONE)))
    assert once.premise is And((NONZERO, QUOTIENT))
    assert guarded(once) is once
    nested = Implies(NONZERO, Implies(QUOTIENT, Rel("=", y, ONE)))
    assert guarded(nested) is nested


def test_the_presumed_moments_cannot_prove_that_a_mean_is_finite():
    theorem = by_bounds(Sym("X", random=True), lambda *_: None, [])
    with pytest.raises(RuleError, match="presumes"):
        from_theorems(Claim(theorem.conclusion), theorem)


def test_a_name_is_finite_only_through_an_equation_that_was_given():
    name = Extended("S")
    equation = Rel("=", name, ONE)
    assert by_name(assume(equation), name).conclusion is Implies(exists(ONE), exists(name))
    for premise in (separate(assume(And((equation, NONZERO))))[0], assume(Rel(">=", name, ONE))):
        with pytest.raises(RuleError):
            by_name(premise, name)
