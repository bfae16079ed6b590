"""The rules that join a document's lines: a case that each proves, and a near miss for each side condition."""

from itertools import product

import pytest

from proofcheck.kernel import theorem
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.sequent import (
    assume,
    conjoin,
    conjunct,
    cut,
    discharge,
    eliminate_definition,
    fold,
    from_contradiction,
    from_theorems,
    generalise,
    transitivity,
)
from proofcheck.kernel.theorem import RuleError
from proofcheck.prove.search import Prover
from proofcheck.refute.exact.evaluator import holds
from proofcheck.refute.exact.model import Model
from proofcheck.terms import (
    FALSE,
    INF,
    NEG_INF,
    ONE,
    ZERO,
    And,
    Claim,
    Div,
    Forall,
    Implies,
    Rel,
    Sort,
    Sym,
    add,
    call,
    square,
    surely,
    unfold,
    variance,
)

x, y, z = map(Sym, "xyz")
k, n = (Sym(name, sort=Sort.INTEGER) for name in "kn")
X, Y = (Sym(name, random=True) for name in "XY")


def positive(term):
    return Rel(">", term, ZERO)


def a(*index):
    return Sym("a", index)


def also_supposing(hypothesis, goal):
    return conjunct(conjoin(assume(hypothesis), assume(goal)), goal)


def test_a_sequent_rests_on_the_givens_that_its_theorem_uses():
    claim = Claim(positive(x), (positive(x), positive(y)))
    assert from_theorems(claim, theorem.assume(positive(x))).hypotheses == (positive(x),)
    with pytest.raises(RuleError, match="not the goal"):
        from_theorems(claim, theorem.assume(positive(y)))
    with pytest.raises(RuleError, match="not given"):
        from_theorems(Claim(positive(x)), theorem.assume(positive(x)))


def test_a_condition_that_was_not_shown_is_a_need_until_a_lemma_meets_it():
    claim, need = Claim(Rel("=", Div(ONE, x), Div(ONE, x))), Rel("!=", x, ZERO)
    proof = Prover(claim).prove()
    assert proof.needs == (need,)
    met = cut(proof.sequent, Prover(Claim(need, (positive(x),))).prove().sequent)
    assert Certificate(claim, met).needs == (positive(x),)
    assert Certificate(Claim(claim.goal, (positive(x),)), met).needs == ()


def test_a_certificate_is_for_the_claim_that_was_asked():
    with pytest.raises(RuleError, match="another goal"):
        Certificate(Claim(positive(y), (positive(x),)), assume(positive(x)))
    with pytest.raises(RuleError, match="not given"):
        Certificate(Claim(positive(y)), assume(FALSE))


def test_a_cut_leaves_the_hypotheses_that_no_lemma_proves():
    both = conjoin(assume(positive(x)), assume(positive(y)))
    whole = And((positive(x), positive(z)))
    assert cut(both, conjunct(assume(whole), positive(x))).hypotheses == (whole, positive(y))
    with pytest.raises(RuleError):
        conjunct(assume(whole), positive(y))


def test_only_notation_for_the_same_formula_can_be_folded():
    written = positive(variance(X))
    assert fold(assume(unfold(written)), written).goal is written
    with pytest.raises(RuleError):
        fold(assume(unfold(written)), positive(variance(Y)))


def test_whatever_links_join_the_chain_is_true():
    joined = 0
    for first, second in product(("=", "!=", "<", "<=", ">", ">="), repeat=2):
        try:
            chain = transitivity(assume(Rel(first, x, y)), assume(Rel(second, y, z)))
        except RuleError:
            continue
        joined += 1
        for values in product(range(3), repeat=3):
            model = Model(dict(zip((x, y, z), values, strict=True)))
            assert holds(Implies(And(chain.hypotheses), chain.goal), model)
    assert joined == 17
    with pytest.raises(RuleError):
        transitivity(assume(Rel("<", x, y)), assume(Rel("<", z, ONE)))
    with pytest.raises(RuleError):
        transitivity(assume(Rel("=", x, INF)), assume(Rel("=", INF, y)))


def test_only_a_contradiction_gives_everything():
    assert from_contradiction(assume(FALSE), positive(x)).hypotheses == (FALSE,)
    with pytest.raises(RuleError):
        from_contradiction(assume(positive(y)), positive(x))


def test_a_discharged_premise_must_still_be_defined():
    premise = positive(Div(ONE, x))
    closed = discharge(also_supposing(positive(y), premise), premise)
    assert closed.goal is Implies(premise, premise)
    assert closed.hypotheses == (Rel("!=", x, ZERO), positive(y))


def test_a_random_hypothesis_is_discharged_only_as_holding_almost_surely():
    with pytest.raises(RuleError):
        discharge(assume(positive(X)), positive(X))
    assert discharge(assume(positive(X)), surely(positive(X))).hypotheses == ()


def test_only_an_arbitrary_index_is_generalised():
    start = Rel("<=", ONE, k)
    assert generalise(assume(start), k, ONE, INF).hypotheses == ()
    for lower, upper in [(ZERO, INF), (NEG_INF, INF), (ONE, k)]:
        with pytest.raises(RuleError):
            generalise(assume(start), k, lower, upper)


@pytest.mark.parametrize(
    ("definition", "left"),
    [
        (Rel("=", y, add(x, ONE)), ()),
        (Rel("=", y, Div(ONE, x)), (Rel("!=", x, ZERO),)),
        (Forall(k, ZERO, INF, Rel("=", a(k), square(k))), ()),
        (Rel("=", Y, square(X)), ()),
    ],
)
def test_a_definition_that_nothing_mentions_leaves_only_its_domain(definition, left):
    goal = positive(x)
    assert eliminate_definition(also_supposing(definition, goal), definition).hypotheses == (*left, goal)


@pytest.mark.parametrize(
    "hypothesis",
    [
        Rel("=", x, ONE),
        Rel("=", y, add(y, z)),
        Rel("<", y, z),
        Rel("=", square(y), z),
        Rel("=", n, z),
        Rel("=", y, X),
        Rel("=", Y, call("exp", square(X))),
        Rel("=", Sym("A", sort=Sort.MATRIX), z),
        Forall(k, ZERO, INF, Rel("=", y, a(k))),
        Forall(k, NEG_INF, INF, Rel("=", a(square(k)), k)),
        Implies(Rel("!=", y, ONE), Rel("=", y, z)),
    ],
)
def test_what_may_constrain_another_symbol_is_no_definition(hypothesis):
    with pytest.raises(RuleError):
        eliminate_definition(also_supposing(hypothesis, positive(x)), hypothesis)
