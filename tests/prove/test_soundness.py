"""Random terms with binders and expectations, held against exact evaluation.

PROOFCHECK_CASES sets how many cases this file and tests/judging/test_mutations.py try together.
"""

import os
import random
from contextlib import suppress
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from proofcheck.kernel.theorem import assume
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.work import Work
from proofcheck.prove.search import QUICK_EFFORT, STOPPED, Prover
from proofcheck.prove.strategy import FULL
from proofcheck.refute.exact.evaluator import holds
from proofcheck.refute.exact.model import Model
from proofcheck.refute.exact.values import NoValue
from proofcheck.terms import (
    ONE,
    TWO,
    ZERO,
    Big,
    Claim,
    Div,
    Expect,
    Forall,
    If,
    Independent,
    Neg,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    call,
    map_children,
    mul,
    num,
    square,
    sub,
    walk,
)

CASES = int(os.environ.get("PROOFCHECK_CASES", "400"))
EFFORT = 1_500
ROUND = min(CASES // 8, 500)


def rounds(percent):
    """Seeds for this share of the cases. Short rounds spread over workers, and keep Hypothesis's memory small."""
    return pytest.mark.parametrize("round_seed", range(CASES * percent // 100 // ROUND))


def run(check, cases, round_seed):
    many = settings(max_examples=ROUND, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    seed(round_seed)(many(given(cases, st.integers(0, 999))(check)))()


x, p, z = Sym("x"), Sym("p"), Sym("z")
i, j, m, n = (Sym(name, sort=Sort.INTEGER) for name in "ijmn")
X, Y, Z = (Sym(name, random=True) for name in "XYZ")
INDICES = range(-6, 10)


def entry(name, index):
    return Sym(name, (index,), random=name == "R")


GIVENS = (
    Rel(">", p, ZERO),
    Rel(">=", z, ZERO),
    Rel(">=", n, ZERO),
    Forall(i, ONE, n, Rel(">", entry("w", i), ZERO)),
    Independent((X, Y)),
    Rel("=", Expect(Z, (X,)), ZERO),
)
NUMBERS = st.sampled_from([0, 1, -1, 2, -2, 3, 4, Fraction(1, 2), Fraction(-1, 2), Fraction(1, 4), Fraction(3, 2)])


@cache
def terms(depth, bound=()):
    integers = st.sampled_from([*bound, *bound, n, m, ONE])
    indices = st.one_of(integers, integers.map(lambda k: add(k, ONE)), integers.map(lambda k: sub(n, k)))
    plain = st.sampled_from([x, p, z, n, m, X, Y, Z, *bound])
    leaves = st.one_of(plain, NUMBERS.map(num), st.builds(entry, st.sampled_from("awR"), indices))
    if depth == 0:
        return leaves
    part = terms(depth - 1, bound)
    index = (i, j)[len(bound) % 2]
    relation = st.builds(Rel, st.sampled_from(["<", "<=", "=", "!="]), part, terms(0, bound))
    binder = st.builds(
        Big,
        st.sampled_from(["sum", "sum", "sum", "prod", "max", "min"]),
        st.just(index),
        st.sampled_from([ZERO, ONE, ONE, m]),
        st.sampled_from([n, n, add(n, ONE), sub(n, ONE), TWO, *bound]),
        terms(depth - 1, tuple(dict.fromkeys((*bound, index)))),
    )
    return st.one_of(
        leaves,
        st.builds(lambda op, a, b: op(a, b), st.sampled_from([add, sub, mul, mul, Div]), part, part),
        st.builds(Pow, part, st.one_of(NUMBERS.map(num), indices, plain)),
        st.builds(call, st.sampled_from(["abs", "sqrt", "exp", "log", "floor"]), part),
        st.builds(call, st.sampled_from(["max", "min"]), part, part),
        st.builds(If, relation, part, terms(0, bound)),
        st.builds(Expect, part, st.sampled_from([(), (), (X,), (Y,), (X, Y)])),
        binder,
    )


def model(rng):
    """A model of GIVENS on eight outcomes: two coins give X and Y, and a fair third gives Z its sign."""

    def small():
        return Fraction(rng.choice([0, 0, 1, 1, -1, 2, -2, 4, -3, 9]), rng.choice([1, 1, 1, 2, 4]))

    coins = [(u, v, sign) for u in (0, 1) for v in (0, 1) for sign in (1, -1)]
    chance, xs, ys, sizes = Fraction(rng.randint(1, 2), 3), *([small() for _ in range(4)] for _ in range(3))
    values = {x: small(), p: abs(small()) or 1, z: abs(small()), n: rng.randint(0, 3), m: rng.randint(-1, 3)}
    values |= {X: tuple(xs[u] for u, _, _ in coins), Y: tuple(ys[v] for _, v, _ in coins)}
    values[Z] = tuple(sign * sizes[2 * u + v] for u, v, sign in coins)
    for index in INDICES:
        values[entry("a", num(index))] = small()
        values[entry("w", num(index))] = abs(small()) or 1 if 1 <= index <= values[n] else small()
        values[entry("R", num(index))] = tuple(small() for _ in coins)
    return Model(values, tuple((chance if u else 1 - chance) / 4 for u, _, _ in coins))


def assert_never_false(formula, seed, needs=()):
    rng = random.Random(seed)
    for _ in range(6):
        point = model(rng)
        with suppress(NoValue):
            assert not all(holds(need, point) for need in needs) or holds(formula, point), point


def normal_form(term):
    with suppress(*STOPPED):
        return Context(Work(QUICK_EFFORT), FULL, map(assume, GIVENS)).full.term(term)
    return term


def test_the_models_meet_the_givens_and_break_a_falsehood():
    points = [model(random.Random(number)) for number in range(10)]
    assert all(holds(formula, point) for formula in GIVENS for point in points)
    assert not all(holds(Rel("=", Expect(mul(Y, Z, Z)), ZERO), point) for point in points)


@rounds(68)
def test_a_normal_form_keeps_the_exact_value(round_seed):
    def check(term, number):
        assert_never_false(Rel("=", term, normal_form(term)), number)

    run(check, terms(3), round_seed)


@st.composite
def near_identities(draw):
    """A term against itself, or its normal form, with one part replaced."""
    term = draw(terms(3))
    other = draw(st.sampled_from([term, normal_form(term)]))
    bound = {node.index for node in walk(other) if isinstance(node, Big)}
    old = draw(st.sampled_from([node for node in walk(other) if isinstance(node, Term) and node not in bound]))
    new = draw(
        st.one_of(terms(0), st.sampled_from([Neg(old), call("abs", old), square(old), add(old, ONE), Expect(old)]))
    )

    def edited(node):
        return new if node is old else node if isinstance(node, Sym) else map_children(node, edited)

    return Rel(draw(st.sampled_from(["=", "<=", ">=", "<", "!="])), term, edited(other))


@rounds(30)
def test_nothing_proved_is_false_in_a_model(round_seed):
    def check(goal, number):
        if certificate := Prover(Claim(goal, GIVENS)).prove(EFFORT):
            assert_never_false(goal, number, certificate.needs)

    run(check, near_identities(), round_seed)
