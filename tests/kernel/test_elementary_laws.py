"""Each law is true at random exact points, and false or undefined at one where a condition is dropped."""

import random
from fractions import Fraction

import pytest

from proofcheck.kernel.rules import elementary, trigonometry
from proofcheck.kernel.theorem import RuleError, separate
from proofcheck.refute.exact.evaluator import holds
from proofcheck.refute.exact.model import Model
from proofcheck.refute.exact.values import Undecided, Undefined
from proofcheck.terms import EULER, ONE, PI, Div, Implies, Sort, Sym, call, conjuncts, num, sub, variables

a, b, p, q = map(Sym, "abpq")
n, k = (Sym(name, (), Sort.INTEGER) for name in "nk")
REALS = [Fraction(top, 2) for top in (-9, -4, -2, -1, 0, 0, 1, 2, 2, 3, 4, 6, 7, 11, 15)] + [Fraction(1, 3)]
POINTS = 150

LAWS = {
    "e is positive": elementary.is_positive(EULER),
    "exp is positive": elementary.is_positive(call("exp", a)),
    **{f"log keeps {op}": elementary.log_is_increasing(a, b, op) for op in ("<", ">=", "=")},
    **{f"exp {op} its tangent": elementary.exp_above_tangent(a, op) for op in (">", ">=")},
    "size of a power": elementary.power_sign(a, p),
    **{f"power in base {op}": elementary.power_is_increasing(a, b, p, op) for op in ("<", "<=")},
    "odd power": elementary.power_is_increasing(a, b, num(3), "<"),
    "even power": elementary.power_is_increasing(a, b, num(4), "<"),
    **{f"power in exponent {op}": elementary.power_in_exponent(a, p, q, op) for op in ("<", "<=")},
    "Bernoulli": elementary.bernoulli(a, b, p),
    "Young": elementary.young(a, b, p, q),
    "Young at conjugates": elementary.young(a, b, p, Div(p, sub(p, ONE))),
    **{name: elementary.characterisation(call(name, a)) for name in ("floor", "ceil", "sign")},
    "odd root": elementary.characterisation(call("root", a, num(3))),
    "7!": elementary.counted(call("factorial", num(7))),
    "7 choose 3": elementary.counted(call("binom", num(7), num(3))),
    "factorial step": elementary.factorial_step(n),
    "factorial ratio": elementary.factorial_ratio(n, k),
    "Stirling": elementary.stirling(n),
    "binomial": elementary.binomial(n, k),
    "binomial bounds": elementary.binomial_bounds(n, k, p),
    "a factorial counts": elementary.is_a_count(call("factorial", n)),
    "a coefficient counts": elementary.is_a_count(call("binom", n, k)),
    **{name: trigonometry.definition(call(name, a)) for name in ("tan", "sinh", "cosh", "tanh", "arccos")},
    "angle sum": trigonometry.angle_sum(a, b),
    "opposite angle": trigonometry.opposite_angle(a),
    "half turns": trigonometry.half_turns(n),
    **{f"{share} pi": trigonometry.special_angle(share) for share in trigonometry.SQUARED_SINES},
    "Pythagoras": trigonometry.pythagoras(a),
    **{f"sign of {name}": trigonometry.quadrant(call(name, a)) for name in ("sin", "cos")},
    **{name: trigonometry.inverse(call(name, a)) for name in ("arcsin", "arctan")},
}
SPARE = {
    "log keeps <": [(0, 1), (1, 0), (1, 1)],
    "log keeps >=": [(0, 0), (1, 0), (1, 1)],
    "log keeps =": [(0, 0), (0, 1), (1, 0), (1, 1)],
    "odd power": [(0, 1)],
    "even power": [(0, 2)],
    "Young": [(0, 0), (0, 1)],
    "Young at conjugates": [(0, 4)],
    "a factorial counts": [(1, 1)],
    "tan": [(0, 0)],
    "sign of cos": [(0, 0), (3, 0)],
}
"""(case, condition) without a miss here: the other conditions imply it, or no point of the grid is near enough."""


def models(formula, count=POINTS):
    chance = random.Random(0)
    names = variables(formula)
    drawn = (
        tuple(chance.randint(-2, 6) if x.sort is Sort.INTEGER else chance.choice(REALS) for x in names)
        for _ in range(count)
    )
    return [Model(dict(zip(names, values, strict=True))) for values in dict.fromkeys(drawn)]


def outcome(formula, model):
    """Sides that agree to every digit tried, as those of a true equation do, are not a failure."""
    try:
        return holds(formula, model)
    except Undecided:
        return True
    except Undefined:
        return None


def parts(formula):
    return (conjuncts(formula.premise), formula.conclusion) if isinstance(formula, Implies) else ([], formula)


@pytest.mark.parametrize("name", LAWS)
def test_a_law_is_defined_and_true_wherever_its_conditions_are(name):
    met = 0
    for case in separate(LAWS[name]):
        conditions, statement = parts(case.conclusion)
        for model in models(case.conclusion):
            if all(outcome(condition, model) for condition in conditions):
                met += 1
                assert outcome(statement, model), (statement, model)
    assert met


CONDITIONAL = [name for name, law in LAWS.items() if isinstance(separate(law)[0].conclusion, Implies)]


@pytest.mark.parametrize("name", CONDITIONAL)
def test_each_condition_of_a_law_has_a_near_miss(name):
    spare = []
    for place, case in enumerate(separate(LAWS[name])):
        conditions, statement = parts(case.conclusion)
        for dropped, condition in enumerate(conditions):
            others = [other for other in conditions if other is not condition]
            points = (
                model for model in models(case.conclusion, 4 * POINTS) if all(outcome(each, model) for each in others)
            )
            spare += [(place, dropped)] if all(outcome(statement, model) for model in points) else []
    assert spare == SPARE.get(name, [])


def test_an_inverse_function_undoes_only_angles_within_a_quarter_turn():
    law = trigonometry.inverse_undoes(call("arctan", ONE), Div(a, Div(num(4), PI))).conclusion
    conditions, statement = parts(law)
    assert all(outcome(formula, Model({a: 1})) for formula in (*conditions, statement))
    for quarters in (5, -3, 0):
        assert not outcome(statement, Model({a: quarters}))
        assert not all(outcome(condition, Model({a: quarters})) for condition in conditions)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: elementary.is_positive(call("log", a)),
        lambda: elementary.exp_above_tangent(a, "<="),
        lambda: elementary.power_is_increasing(a, b, p, ">"),
        lambda: elementary.power_in_exponent(a, p, q, "="),
        lambda: elementary.characterisation(call("root", a, num(4))),
        lambda: elementary.counted(call("factorial", num(-1))),
        lambda: elementary.counted(call("factorial", num(Fraction(1, 2)))),
        lambda: elementary.counted(call("factorial", num(10**6))),
        lambda: elementary.factorial_step(a),
        lambda: elementary.stirling(a),
        lambda: elementary.binomial(n, a),
        lambda: elementary.is_a_count(call("factorial", a)),
        lambda: trigonometry.definition(call("sin", a)),
        lambda: trigonometry.half_turns(a),
        lambda: trigonometry.special_angle(Fraction(2, 3)),
        lambda: trigonometry.quadrant(call("tan", a)),
        lambda: trigonometry.inverse(call("arccos", a)),
        lambda: trigonometry.inverse_undoes(call("arccos", a), b),
    ],
)
def test_a_law_is_refused_at_a_term_that_it_is_not_about(misuse):
    with pytest.raises(RuleError):
        misuse()
