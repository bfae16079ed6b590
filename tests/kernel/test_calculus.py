"""Derivatives, integrals and series: each law against high-precision numerics, and near misses that must be refused."""

import random
from fractions import Fraction

import mpmath
import pytest

from proofcheck.kernel.definedness import conditions, exists
from proofcheck.kernel.rules import derivatives, integrals, operators, series
from proofcheck.kernel.theorem import RuleError, assume
from proofcheck.refute.exact.evaluator import holds
from proofcheck.refute.exact.model import Model
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    TWO,
    ZERO,
    Add,
    And,
    Big,
    Call,
    Const,
    Derivative,
    Div,
    Forall,
    If,
    Implies,
    IsInteger,
    Mul,
    Neg,
    Not,
    Num,
    Or,
    Pow,
    Rel,
    Sort,
    Sym,
    add,
    call,
    conjuncts,
    mul,
    num,
    square,
    sub,
)
from proofcheck.terms.derivatives import differentiate, smoothness

x, a, b, c = map(Sym, "xabc")
k, m, n = (Sym(name, sort=Sort.INTEGER) for name in "kmn")
X, A = Sym("X", random=True), Sym("A", sort=Sort.MATRIX)
HALF = num(Fraction(1, 2))
FUNCTIONS = {"abs": abs, "arcsin": mpmath.asin, "arccos": mpmath.acos, "arctan": mpmath.atan, "max": max, "min": min}
FUNCTIONS["root"] = lambda radicand, degree: mpmath.sign(radicand) * abs(radicand) ** (1 / degree)
COMPARE = {"<": "__lt__", "<=": "__le__", ">": "__gt__", ">=": "__ge__"}


def value(term, at):
    """An evaluator that shares nothing with the product."""
    match term:
        case Num(number):
            return mpmath.mpf(number.numerator) / number.denominator
        case Const(name):
            return getattr(mpmath, name)
        case Sym():
            return mpmath.mpf(at[term])
        case Add(parts) | Mul(parts):
            return (mpmath.fsum if isinstance(term, Add) else mpmath.fprod)(value(part, at) for part in parts)
        case Neg(arg):
            return -value(arg, at)
        case Div(top, bottom):
            return value(top, at) / value(bottom, at)
        case Pow(base, exponent):
            return value(base, at) ** value(exponent, at)
        case Call(name, args):
            return (FUNCTIONS.get(name) or getattr(mpmath, name))(*(value(arg, at) for arg in args))
        case If(condition, then, otherwise):
            return value(then if is_true(condition, at) else otherwise, at)
        case Big(op, index, lower, upper, body):
            low, high = value(lower, at), value(upper, at)
            if op == "integral":
                return mpmath.quad(lambda point: value(body, {**at, index: point}), [low, high])
            if upper is INF:
                return mpmath.nsum(lambda point: value(body, {**at, index: point}), [low, high])
            entries = (value(body, {**at, index: point}) for point in range(int(low), int(high) + 1))
            return (mpmath.fsum if op == "sum" else mpmath.fprod)(entries)


def is_true(formula, at):
    match formula:
        case Rel(op, lhs, rhs):
            if rhs is INF:
                return True
            left, right = value(lhs, at), value(rhs, at)
            same = mpmath.almosteq(left, right, 1e-7, 1e-7)
            return (
                same == (op == "=") if op in ("=", "!=") else "=" in op if same else getattr(left, COMPARE[op])(right)
            )
        case And(parts) | Or(parts):
            return (all if isinstance(formula, And) else any)(is_true(part, at) for part in parts)
        case Not(arg):
            return not is_true(arg, at)
        case Implies(premise, conclusion):
            return not is_true(premise, at) or is_true(conclusion, at)
        case IsInteger(arg):
            return mpmath.isint(value(arg, at))
        case Forall(index, lower, upper, body):
            low = value(lower, at)
            high = min(value(upper, at), low + 20)
            points = range(int(low), int(high) + 1) if index.sort is Sort.INTEGER else mpmath.linspace(low, high, 13)
            return all(is_true(body, {**at, index: point}) for point in points)


UNARY = ("exp", "log", "sqrt", "abs", "sign", "floor", "ceil", "sin", "cos", "tan", "sinh", "cosh", "tanh")


def random_function(rng, depth):
    if depth == 0:
        return rng.choice([x, x, a, num(rng.randint(1, 3))])
    u, v = random_function(rng, depth - 1), random_function(rng, rng.randrange(depth))
    name = rng.choice([*UNARY, "arctan", "arcsin", "arccos"])
    return rng.choice(
        [
            *(add(u, v), sub(u, v), mul(u, v), Div(u, v), Pow(u, v), call(name, u), call(name, v)),
            Pow(u, num(Fraction(rng.randint(-3, 4), rng.randint(1, 2)))),
            call(rng.choice(["max", "min"]), u, v),
            call("root", u, num(3)),
            If(Rel("<", u, ONE), u, v),
            Big(rng.choice(["sum", "prod"]), k, ONE, num(3), add(mul(k, u), v)),
        ]
    )


def test_a_derivative_matches_both_difference_quotients_wherever_the_term_is_called_smooth():
    rng, checked = random.Random(1), 0
    with mpmath.workdps(50):
        step = mpmath.mpf(10) ** -20
        for _ in range(700):
            term = random_function(rng, rng.randint(1, 2))
            at = {x: rng.randint(-4, 4) / 2, a: rng.randint(-3, 3) / 2}
            try:
                if not all(is_true(need, at) for need in (*conditions(term, {}), *smoothness(term, x))):
                    continue
                slope = value(differentiate(term, x), at)
            except ZeroDivisionError:
                continue
            for h in (step, -step):
                quotient = (value(term, {**at, x: at[x] + h}) - value(term, at)) / h
                assert mpmath.almosteq(quotient, slope, 1e-6, 1e-6), (term.key, at)
            checked += 1
    assert checked > 300


@pytest.mark.parametrize(
    "term",
    [
        Sym("f", (x,)),
        Sym("f", (x, square(x))),
        Big("integral", c, ZERO, x, mul(c, x)),
        Big("sum", k, ONE, INF, Pow(x, k)),
        Big("max", k, ONE, n, mul(k, x)),
        Pow(mul(x, A), TWO),
        call("inverse", mul(x, A)),
    ],
)
def test_a_function_without_a_rule_keeps_its_derivative_and_must_have_one(term):
    assert differentiate(term, x) is Derivative(x, x, term)
    assert smoothness(term, x) == [exists(Derivative(x, x, term))]


def from_m(body):
    return Big("sum", k, m, INF, body)


LAWS = {
    "geometric": series.geometric(from_m(mul(c, Pow(a, sub(k, m)))), a),
    "arithmetico-geometric": series.geometric(from_m(Pow(a, sub(k, m))), a, 2),
    "geometric with another ratio": series.geometric(from_m(Pow(HALF, k)), a),
    "exponential": series.exponential(k, m, a),
    "exponential, twice differentiated": series.exponential(k, m, a, 2),
    "logarithmic": series.logarithmic(k, a),
    "Basel": series.basel(k),
    "telescoping": series.telescoping(from_m(Div(a, add(k, num(3)))), m, ONE, num(3), ONE),
    "power from 0": integrals.power_integral(x, c, mul(TWO, a), from_zero=True),
    "power to infinity": integrals.power_integral(x, c, mul(TWO, a), from_zero=False),
    "Gamma": integrals.gamma_integral(x, c, mul(TWO, a), b),
    "Beta": integrals.beta_integral(x, mul(TWO, a), mul(TWO, b)),
    **{f"Gaussian {degree}": integrals.gaussian_integral(x, c, a, degree) for degree in (0, 1, 2, 4)},
    "half Gaussian": integrals.half_gaussian_integral(x, a, b),
    "fundamental theorem": integrals.fundamental_theorem(Big("integral", x, a, b, Pow(x, num(-2))), Neg(Div(ONE, x))),
    "splitting": integrals.split(Big("integral", x, a, b, call("exp", x)), c),
    "order": integrals.monotone(Big("integral", x, a, b, x), square(x)),
    "Gamma's step": integrals.gamma_step(a),
    "Gamma's sign": integrals.gamma_is_positive(a),
    "Gamma at integers": integrals.gamma_is_factorial(m),
    "Gamma of a half": integrals.gamma_of_one_half(),
    "falling comparison": integrals.integral_comparison(
        mul(a, Pow(x, num(3))), mul(num(3), a, square(x)), x, b, falling=True
    ),
    "rising comparison": integrals.integral_comparison(
        mul(a, Pow(x, num(3))), mul(num(3), a, square(x)), x, b, falling=False
    ),
}


@pytest.mark.parametrize("name", LAWS)
def test_a_law_holds_wherever_its_conditions_do(name):
    law, rng, checked = LAWS[name].conclusion, random.Random(name), 0
    premise, conclusion = (law.premise, law.conclusion) if isinstance(law, Implies) else (And(()), law)
    for _ in range(60):
        at = {**{symbol: rng.randint(-3, 3) / 2 for symbol in (a, b, c)}, m: rng.randint(-1, 3)}
        try:
            applies = is_true(premise, at) and not (name == "fundamental theorem" and at[a] * at[b] < 0)
        except ZeroDivisionError:
            applies = False
        if applies and checked < 3:
            assert is_true(conclusion, at), at
            checked += 1
    assert checked


@pytest.mark.parametrize(
    "law",
    [
        *(series.binomial_theorem(k, n, a, b, degree) for degree in (0, 1, 2)),
        operators.telescope_product(Big("prod", k, m, n, mul(a, k)), mul(Pow(a, k), call("factorial", sub(k, ONE)))),
        operators.factorwise(assume(Forall(k, m, n, Rel("<=", add(a, k), add(a, k, square(b)))))),
    ],
)
def test_a_finite_law_holds_exactly(law):
    rng = random.Random(2)
    for _ in range(40):
        values = {a: Fraction(rng.randint(-9, 9), 2), b: rng.randint(5, 9), m: rng.randint(1, 4), n: rng.randint(-1, 5)}
        assert holds(law.conclusion, Model(values)), values


def test_reindexing_keeps_the_value_of_a_convergent_series():
    law = series.reindex(from_m(Div(k, Pow(TWO, k))), num(3)).conclusion
    assert is_true(law.conclusion, {m: 1})


def f(index):
    return Sym("f", (index,))


OTHER = Big("sum", n, ZERO, INF, Sym("g", (n,)))
ROOT = Big("integral", x, a, b, Div(ONE, x))


@pytest.mark.parametrize(
    ("law", "condition"),
    [
        (series.reindex(from_m(f(k)), ONE), exists(from_m(f(k)))),
        (series.comparison(from_m(f(k)), m, [(c, OTHER, ONE)], exact=False), exists(OTHER)),
        (series.p_series(k, a), Rel(">", a, ONE)),
        (series.telescoping(from_m(f(k)), m, c, ZERO, a), Rel(">", a, ZERO)),
        (operators.termwise(assume(Forall(k, m, INF, Rel(">=", f(k), ZERO)))), exists(from_m(f(k)))),
        (derivatives.differentiation(Derivative(x, a, call("abs", x))), Rel("!=", a, ZERO)),
        (derivatives.same_near(Derivative(x, a, f(x)), [Rel(">", x, ZERO)], x), Rel(">", a, ZERO)),
        (integrals.combination(ROOT, [(c, ROOT, ONE)]), Rel("<=", a, b)),
        (integrals.combination(ROOT, [(c, ROOT, ONE)]), exists(ROOT)),
        (integrals.monotone(ROOT, ZERO), exists(ROOT)),
        (integrals.monotone(ROOT, ZERO), Rel("<=", a, b)),
        (integrals.split(ROOT, c), exists(Big("integral", x, c, b, ROOT.body))),
    ],
)
def test_what_a_law_rests_on_is_among_its_conditions(law, condition):
    assert condition in conjuncts(law.conclusion.premise)


def test_the_fundamental_theorem_asks_for_smoothness_between_limits_in_either_order():
    between = integrals.fundamental_theorem(ROOT, call("log", x)).conclusion.premise
    assert (between.lower, between.upper) == (call("min", a, b), call("max", a, b))
    assert Rel(">", x, ZERO) in conjuncts(between.body)


NEAR_MISSES = {
    "a finite sum as a series": lambda: series.geometric(Big("sum", k, ONE, n, Pow(a, k)), a),
    "a series over all integers": lambda: series.reindex(Big("sum", k, NEG_INF, INF, f(k)), ONE),
    "a ratio that moves": lambda: series.geometric(from_m(f(k)), Div(ONE, k)),
    "a matrix as ratio": lambda: series.geometric(from_m(f(k)), A),
    "a negative degree": lambda: series.exponential(k, m, a, -1),
    "an argument that moves": lambda: series.exponential(k, m, k),
    "a real index": lambda: series.basel(x),
    "a shift that is not whole": lambda: series.reindex(from_m(f(k)), a),
    "a shift that moves": lambda: series.reindex(from_m(f(k)), k),
    "a factor that moves": lambda: series.comparison(from_m(f(k)), m, [(k, OTHER, ZERO)], exact=True),
    "a finite sum as majorant": lambda: series.comparison(
        from_m(f(k)), m, [(ONE, Big("sum", n, ONE, m, ONE), ZERO)], exact=True
    ),
    "a start that moves": lambda: series.comparison(from_m(f(k)), add(k, ONE), [], exact=True),
    "a bound that moves": lambda: series.telescoping(from_m(f(k)), m, k, ZERO, ONE),
    "a real binomial exponent": lambda: series.binomial_theorem(k, c, a, b),
    "a binomial base that moves": lambda: series.binomial_theorem(k, n, k, b),
    "factors from below": lambda: operators.factorwise(assume(Forall(k, ONE, n, Rel(">=", f(k), ONE)))),
    "an endless product": lambda: operators.telescope_product(Big("prod", k, ONE, INF, ONE), ONE),
    "a derivative in an integer": lambda: derivatives.differentiation(Derivative(k, m, square(k))),
    "near an integer": lambda: derivatives.same_near(Derivative(k, m, k), [], k),
    "a closed region": lambda: derivatives.same_near(Derivative(x, a, f(x)), [Rel(">=", x, ZERO)], x),
    "random functions": lambda: derivatives.same_near(Derivative(x, a, mul(X, x)), [], x),
    "an improper integral": lambda: integrals.fundamental_theorem(Big("integral", x, ONE, INF, ONE), x),
    "continuity without end": lambda: integrals.smooth_is_integrable(Big("integral", x, ONE, INF, ONE)),
    "a split at infinity": lambda: integrals.split(ROOT, INF),
    "a sum as an integral": lambda: integrals.fundamental_theorem(Big("sum", k, ONE, n, ONE), k),
    "a rate that moves": lambda: integrals.gamma_integral(x, ZERO, a, x),
    "other limits": lambda: integrals.combination(ROOT, [(ONE, Big("integral", x, a, c, ONE), ONE)]),
    "a coefficient that moves": lambda: integrals.combination(ROOT, [(x, ROOT, ONE)]),
    "a factorial of a real": lambda: integrals.gamma_is_factorial(a),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_refused(name):
    with pytest.raises(RuleError):
        NEAR_MISSES[name]()


def test_a_statement_about_being_finite_does_not_presume_it():
    assert conditions(Rel("=", from_m(f(k)), INF), {}) == []
    assert conditions(Rel("=", from_m(f(k)), ONE), {}) == [exists(from_m(f(k)))]
