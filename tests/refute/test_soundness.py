"""Random terms: the exact evaluator against mpmath, and the search against claims that cannot be false."""

from fractions import Fraction

import mpmath
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from proofcheck.refute.exact.balls import enclose
from proofcheck.refute.exact.errors import Undecided, Undefined
from proofcheck.refute.exact.evaluator import evaluate
from proofcheck.refute.exact.model import Model
from proofcheck.refute.exact.values import as_term, signs
from proofcheck.refute.search.schedule import Effort, search
from proofcheck.terms import EULER, PI, Add, Call, Claim, Div, Mul, Neg, Num, Pow, Rel, Sym, add, call, mul, num, sub

x, y = Sym("x"), Sym("y")
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=400)
FUNCTIONS = ("abs", "sqrt", "exp", "log", "sin", "cos", "arctan", "tanh")
numbers = st.fractions(-4, 4, max_denominator=4)
terms = st.recursive(
    st.sampled_from([x, y, EULER, PI]) | numbers.map(num),
    lambda inner: st.one_of(
        *(st.builds(build, inner, inner) for build in (add, sub, mul, Div, Pow)),
        st.builds(Pow, inner, numbers.map(num)),
        st.builds(call, st.sampled_from(FUNCTIONS), inner),
        st.builds(call, st.sampled_from(["max", "min"]), inner, inner),
    ),
    max_leaves=7,
)


def reference(term, point):
    """The value by mpmath, None if it is not real. Rounding error is taken for zero, and huge values are skipped."""
    match term:
        case Num() | Sym():
            value = point.get(term, getattr(term, "value", None))
            return mpmath.mpf(value.numerator) / value.denominator
    if term in (EULER, PI):
        return +mpmath.e if term is EULER else +mpmath.pi
    parts = [reference(child, point) for child in term.children]
    if None in parts:
        return None
    assume(all(part == 0 or 1e-30 < abs(part) < 50 for part in parts))
    match term:
        case Add() | Mul():
            value = mpmath.fsum(parts) if isinstance(term, Add) else mpmath.fprod(parts)
        case Neg():
            value = -parts[0]
        case Div():
            value = parts[0] / parts[1] if parts[1] else None
        case Pow():
            exponent = mpmath.nint(parts[1]) if mpmath.almosteq(parts[1], mpmath.nint(parts[1]), 1e-150) else parts[1]
            value = parts[0] ** exponent if parts[0] or exponent >= 0 else None
        case Call(name):
            value = ({"max": max, "min": min, "abs": abs, "arctan": mpmath.atan}.get(name) or getattr(mpmath, name))(
                *parts
            )
    return mpmath.chop(value, 1e-150) if isinstance(value, mpmath.mpf) and mpmath.isfinite(value) else None


@SEEDED
@given(terms, numbers, numbers)
def test_exact_values_signs_and_definedness_agree_with_mpmath(term, first, second):
    point = {x: first, y: second}
    with mpmath.workdps(200):
        expected = reference(term, point)
        try:
            value = evaluate(term, Model(point))
        except Undefined:
            assert expected is None
        except Undecided:
            assume(False)
        else:
            assert expected is not None
            assert mpmath.sign(expected) in signs(value) or abs(expected) < 1e-100
            ball = enclose(as_term(value), 400)
            assume(ball.is_finite())
            assert mpmath.almosteq(mpmath.mpf(ball.mid().str(60, radius=False)), expected, 1e-40, 1e-40)


@settings(SEEDED, max_examples=120)
@given(terms, terms, st.sampled_from(Effort))
def test_an_identity_or_a_consequence_of_a_given_is_never_refuted(a, b, effort):
    claims = [
        Claim(Rel("=", mul(add(a, b), sub(a, b)), sub(mul(a, a), mul(b, b)))),
        Claim(Rel("<=", call("exp", a), call("exp", b)), (Rel("<=", a, b),)),
        Claim(Rel("=", call("sin", a), call("sin", b)), (Rel("=", a, b),)),
        Claim(Rel("<", a, add(a, num(Fraction(1, 10**40))))),
    ]
    for claim in claims:
        assert search(claim, effort=effort, proves=lambda _: False).counterexample is None
