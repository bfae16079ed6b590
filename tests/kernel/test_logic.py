"""The rules of logical form: a case that each proves, and a near miss for each side condition."""

from fractions import Fraction

import pytest

from proofcheck.kernel.arithmetic.solver import Method, Solver
from proofcheck.kernel.theorem import (
    RuleError,
    assume,
    conjoin,
    discharge,
    generalise,
    induction,
    instantiate,
    modus_ponens,
    rename_index,
    separate,
)
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    TRUE,
    ZERO,
    And,
    Big,
    Div,
    Expect,
    Forall,
    Implies,
    Or,
    Pow,
    Rel,
    Sort,
    Sym,
    add,
    mul,
    num,
    square,
)

x, y = Sym("x"), Sym("y")
i, k, n = (Sym(name, sort=Sort.INTEGER) for name in "ikn")
X = Sym("X", random=True)
K = Sym("K", sort=Sort.INTEGER, random=True)


def positive(term):
    return Rel(">", term, ZERO)


def a(index, random=False):
    return Sym("a", (index,), random=random)


def arithmetic(goal, *premises, method=Method.CELLS):
    return Solver().arithmetic(goal, list(map(assume, premises)), method, 100_000).theorem


def test_closing_an_assumption_removes_it():
    closed = discharge(assume(positive(x)), positive(x))
    assert (closed.conclusion, closed.hypotheses) == (Implies(positive(x), positive(x)), frozenset())


def test_a_random_assumption_cannot_be_closed():
    with pytest.raises(RuleError):
        discharge(assume(positive(X)), positive(X))


def test_modus_ponens_needs_every_condition():
    rule = assume(Implies(And((positive(x), positive(y))), positive(k)))
    assert modus_ponens(rule, conjoin(assume(positive(x)), assume(positive(y)))).conclusion is positive(k)
    with pytest.raises(RuleError):
        modus_ponens(rule, assume(positive(x)))
    with pytest.raises(RuleError):
        modus_ponens(assume(positive(x)), assume(positive(x)))


def test_only_a_conjunction_comes_apart():
    parts = (positive(x), positive(y))
    assert tuple(part.conclusion for part in separate(assume(And(parts)))) == parts
    assert [part.conclusion for part in separate(assume(Or(parts)))] == [Or(parts)]


def test_an_instance_keeps_its_range_as_a_condition():
    instance = instantiate(assume(Forall(i, ZERO, INF, positive(a(i)))), k)
    assert instance.conclusion is Implies(Rel("<=", ZERO, k), positive(a(k)))


def test_an_instance_captures_nothing():
    statement = Forall(i, NEG_INF, INF, positive(Big("sum", k, ONE, n, mul(i, k))))
    assert k in instantiate(assume(statement), k).conclusion.free


@pytest.mark.parametrize(
    ("statement", "point"),
    [
        (Forall(i, ZERO, INF, positive(a(i))), x),
        (Forall(i, ZERO, INF, positive(Expect(a(i, random=True)))), K),
        (Forall(x, NEG_INF, INF, Rel("!=", X, x)), X),
        (Forall(x, NEG_INF, INF, Rel(">=", square(x), ZERO)), Sym("A", sort=Sort.MATRIX)),
        (positive(x), x),
    ],
    ids=["a real for an integer", "random under E", "random for a real", "a matrix for a real", "no quantifier"],
)
def test_an_instance_is_refused(statement, point):
    with pytest.raises(RuleError):
        instantiate(assume(statement), point)


def test_generalising_closes_the_range_and_nothing_else():
    in_range = Rel("<=", ZERO, k)
    assert not generalise(assume(in_range), k, ZERO, INF).hypotheses
    for theorem, lower in [
        (assume(positive(k)), ZERO),
        (assume(in_range), NEG_INF),
        (assume(TRUE), k),
        (assume(TRUE), K),
    ]:
        with pytest.raises(RuleError):
            generalise(theorem, k, lower, INF)


def test_an_index_is_renamed_only_where_nothing_else_changes():
    known = assume(Forall(i, ZERO, INF, Rel("<=", a(i), a(n))))
    assert rename_index(known, Forall(k, ZERO, INF, Rel("<=", a(k), a(n)))).hypotheses == known.hypotheses
    for other in [
        Forall(k, NEG_INF, INF, Rel("<=", a(k), a(n))),
        Forall(x, ZERO, INF, Rel("<=", a(x), a(n))),
        Forall(k, ZERO, INF, Rel("<=", a(i), a(n))),
    ]:
        with pytest.raises(RuleError):
            rename_index(known, other)


def test_induction_needs_its_base_and_an_unrestricted_step():
    statement = Forall(k, ZERO, INF, positive(a(k)))
    following = positive(a(add(k, ONE)))
    rule = assume(Forall(i, NEG_INF, INF, Implies(positive(a(i)), positive(a(add(i, ONE))))))
    base, step = assume(positive(a(ZERO))), modus_ponens(instantiate(rule, k), assume(statement.body))
    assert induction(statement, base, step).hypotheses == {base.conclusion, rule.conclusion}
    for wrong in [(assume(positive(a(ONE))), step), (base, assume(statement.body)), (base, assume(following))]:
        with pytest.raises(RuleError):
            induction(statement, *wrong)
    with pytest.raises(RuleError):
        induction(Forall(x, ZERO, INF, positive(a(x))), base, assume(positive(a(add(x, ONE)))))


@pytest.mark.parametrize("method", list(Method))
def test_arithmetic_rests_on_the_premises_that_it_needs(method):
    proof = arithmetic(positive(add(x, y)), positive(x), positive(k), positive(y), method=method)
    assert {positive(x), positive(y)} <= proof.hypotheses
    assert arithmetic(positive(add(x, y)), positive(x), method=method) is None


def test_linear_arithmetic_knows_nothing_of_products():
    assert arithmetic(Rel(">=", square(x), ZERO))
    assert arithmetic(Rel(">=", square(x), ZERO), method=Method.LINEAR) is None


@pytest.mark.parametrize(
    ("goal", "condition"),
    [
        (Rel("=", Div(x, x), ONE), Rel("!=", x, ZERO)),
        (Rel("=", square(Pow(x, num(Fraction(1, 2)))), x), Rel(">=", x, ZERO)),
        (Rel(">=", k, ONE), positive(k)),
    ],
)
def test_arithmetic_keeps_side_conditions(goal, condition):
    assert arithmetic(goal, condition)
    assert arithmetic(goal) is None


def test_only_integers_have_gaps_between_them():
    assert arithmetic(Rel(">=", x, ONE), positive(x)) is None


def test_a_name_cannot_reach_the_solver():
    assert arithmetic(positive(Sym("v0 Real)(assert false)(declare-const w"))) is None
