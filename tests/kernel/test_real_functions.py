"""The mean value theorem, interval arithmetic and ball arithmetic, against exact evaluation."""

import random
from fractions import Fraction
from itertools import count, product

import pytest

from proofcheck.kernel.arithmetic.enclosures import positive_on_box
from proofcheck.kernel.arithmetic.intervals import Ranges
from proofcheck.kernel.rules.real_functions import at_each_outcome, mean_value
from proofcheck.kernel.theorem import RuleError, assume, discharge
from proofcheck.refute.exact.evaluator import holds
from proofcheck.refute.exact.model import Model
from proofcheck.refute.exact.values import Undecided, Undefined
from proofcheck.terms import (
    EULER,
    ONE,
    PI,
    TWO,
    ZERO,
    Div,
    Expect,
    Implies,
    Neg,
    Pow,
    Rel,
    Sort,
    Sym,
    add,
    call,
    mul,
    num,
    square,
    sub,
)

x, y, X, n = Sym("x"), Sym("y"), Sym("X", random=True), Sym("n", (), Sort.INTEGER)
GRID = [Fraction(top, 4) for top in (-12, -8, -4, -2, -1, 0, 1, 2, 4, 6, 8, 12)]
EXPONENTS = [num(Fraction(value)) for value in (2, 3, -1, -2, "1/2", "-1/2", "3/2", 40, 41)]


def random_term(chance, names, depth):
    if depth == 0 or chance.random() < 0.15:
        return chance.choice([*names, *names, num(chance.choice(GRID)), chance.choice([ONE, TWO, EULER, PI])])
    first, second = (random_term(chance, names, depth - 1) for _ in range(2))
    function = chance.choice(["exp", "log", "abs", "sin", "cos", "sqrt", "arctan"])
    shapes = [add(first, second), sub(first, second), mul(first, second), Div(first, second), Pow(first, second)]
    return chance.choice([*shapes[:3], *shapes, Pow(first, chance.choice(EXPONENTS)), *[call(function, first)] * 2])


def truth(formula, values):
    """True, False, or the reason why it is neither."""
    try:
        return holds(formula, Model(values))
    except (Undecided, Undefined) as error:
        return type(error)


def test_interval_arithmetic_holds_wherever_the_facts_that_it_cites_do():
    chance, checked = random.Random(1), 0
    for _ in range(700):
        sides = [
            sub(chance.choice([x, Neg(x), y, n, sub(x, y), square(x), add(y, n)]), num(chance.choice(GRID)))
            for _ in range(4)
        ]
        ranges = Ranges([assume(Rel(chance.choice([">", ">=", "<", "<=", "="]), side, ZERO)) for side in sides])
        term = random_term(chance, [x, y, n], 2)
        for proof in filter(None, (ranges.show(Rel(op, term, ZERO)) for op in (">", ">=", "<", "<=", "!="))):
            for _ in range(12 if term.free else 1):
                values = {x: chance.choice(GRID), y: chance.choice(GRID), n: chance.randint(-3, 3)}
                if all(truth(fact.conclusion, values) is True for fact in proof.premises):
                    checked += 1
                    assert truth(proof.conclusion, values) in (True, Undecided, Undefined), (proof, values)
    assert checked > 1000


@pytest.mark.parametrize(
    ("facts", "op", "term", "shown"),
    [
        ([(">", x), (">", sub(y, x)), (">=", sub(ONE, y))], ">", sub(ONE, x), True),
        ([(">=", x)], ">=", call("sqrt", x), False),
        ([(">=", x)], ">=", Pow(x, EXPONENTS[4]), True),
        ([(">=", x)], ">", Pow(x, EXPONENTS[4]), False),
        ([("<", x)], "<", Pow(x, EXPONENTS[4]), False),
        ([(">=", x)], ">=", Pow(x, num(-1)), False),
        ([], ">=", Pow(x, num(-2)), False),
        ([(">", n)], ">=", sub(n, ONE), True),
        ([(">", x)], ">=", sub(x, ONE), False),
        ([("<", sub(x, ONE))], "<", call("log", x), False),
        ([(">", x), ("<", sub(x, ONE))], "<", call("log", x), True),
        ([(">=", x)], ">", Pow(x, y), False),
    ],
)
def test_interval_arithmetic_keeps_to_domains_and_strictness(facts, op, term, shown):
    ranges = Ranges([assume(Rel(side, fact, ZERO)) for side, fact in facts])
    assert bool(ranges.show(Rel(op, term, ZERO))) == shown


def on_box(term, box, precision=64):
    boxes = count()
    return positive_on_box(term, box, precision, lambda: next(boxes) < 300)


def test_a_function_that_balls_call_positive_is_defined_and_positive_on_the_box():
    chance, proved = random.Random(2), 0
    for _ in range(250):
        term = random_term(chance, [x, y], 3)
        box = {name: tuple(sorted(chance.sample(GRID, 2))) for name in (x, y)}
        if on_box(term, box):
            proved += 1
            for point in product(*([low, (2 * low + high) / 3, high] for low, high in box.values())):
                assert truth(Rel(">", term, ZERO), dict(zip(box, point, strict=True))) in (True, Undecided), (
                    term,
                    point,
                )
    assert proved > 30


def test_balls_tell_a_narrow_miss_from_a_narrow_hit():
    def gap(constant):
        return add(mul(x, call("log", x)), num(Fraction(constant)))

    box = {x: (Fraction(1, 10), Fraction(1))}
    assert on_box(gap("0.367879442"), box)
    assert not on_box(gap("0.367879441"), box)


@pytest.mark.parametrize("term", [square(x), Div(ONE, square(x)), Pow(call("log", x), ZERO), add(square(y), ONE)])
def test_balls_prove_nothing_of_a_zero_a_pole_or_a_variable_without_bounds(term):
    assert not on_box(term, {x: (Fraction(-1), Fraction(2))})


def needs_hold(law, lower, upper):
    """On a grid that holds every point at which the functions below misbehave."""
    points = [lower + Fraction(step, 4) for step in range(int(4 * (upper - lower)) + 1)]
    return all(truth(need.body, {x: point}) is True for need in law.premise.parts for point in points)


@pytest.mark.parametrize(
    ("body", "lower", "op", "applies"),
    [
        (call("sqrt", x), 0, ">", True),
        (call("exp", x), -1, ">", True),
        (Pow(x, num(3)), -1, ">", False),
        (Neg(Div(ONE, x)), -1, ">=", False),
        (call("log", x), 0, ">=", False),
        (Pow(ZERO, x), 0, "=", False),
        (Neg(call("abs", x)), -1, ">=", False),
    ],
)
def test_the_mean_value_theorem_needs_continuity_at_the_ends_and_a_derivative_between(body, lower, op, applies):
    assert needs_hold(mean_value(body, x, num(lower), ONE, op).conclusion, lower, 1) == applies


def test_the_mean_value_theorem_agrees_with_exact_values():
    chance, applied = random.Random(3), 0
    for _ in range(150):
        body, lower = random_term(chance, [x], 2), chance.choice(GRID)
        for op in (">", "<=") if body.free else ():
            law = mean_value(body, x, num(lower), num(lower + Fraction(1, 2)), op).conclusion
            fine = [lower + Fraction(step, 16) for step in range(9)]
            if all(truth(need.body, {x: point}) is True for need in law.premise.parts for point in fine):
                applied += 1
                assert truth(law.conclusion, {}) in (True, Undecided), law
    assert applied > 40


@pytest.mark.parametrize(
    "arguments",
    [
        (call("floor", x), x, ZERO, ONE, ">="),
        (Sym("f", (x,)), x, ZERO, ONE, ">="),
        (x, x, ZERO, x, ">="),
        (n, n, ZERO, ONE, ">="),
        (mul(X, x), x, ZERO, ONE, ">="),
        (x, x, ZERO, ONE, "!="),
    ],
)
def test_the_mean_value_theorem_is_for_continuous_functions_of_a_real_variable(arguments):
    with pytest.raises(RuleError):
        mean_value(*arguments)


def tautology(formula):
    return discharge(assume(formula), formula)


def test_a_theorem_about_numbers_holds_at_a_random_point():
    positive = Rel(">", X, ZERO)
    assert at_each_outcome(tautology(Rel(">", x, ZERO)), {x: X}).conclusion is Implies(positive, positive)


@pytest.mark.parametrize(
    ("theorem", "values"),
    [
        (assume(Rel(">", x, ZERO)), {x: X}),
        (tautology(Rel(">", n, ZERO)), {n: X}),
        (tautology(Rel(">", Expect(x), ZERO)), {x: X}),
        (assume(Rel("!=", X, y)), {x: X}),
        (tautology(Rel(">", x, ZERO)), {x: Sym("A", (), Sort.MATRIX)}),
    ],
)
def test_no_other_theorem_may_be_taken_at_a_random_point(theorem, values):
    with pytest.raises(RuleError):
        at_each_outcome(theorem, values)
