"""Printing a term and reading it back gives the same term."""

from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck.reading.claims import read_claim
from proofcheck.terms import (
    EULER,
    ONE,
    PI,
    Add,
    Big,
    Call,
    Div,
    Expect,
    If,
    Mul,
    Neg,
    Pow,
    Rel,
    Size,
    Sort,
    Sym,
    covariance,
    indicator,
    num,
    probability,
    variance,
)
from proofcheck.terms.latex import to_latex

DECLARATIONS = [r"X, Y, Z_i \text{ are random variables}", r"n \in \mathbb{Z}", r"\sum_i p_i Q(i) Z_i \le 1"]
N = Sym("n", sort=Sort.INTEGER)
RANDOM = [Sym(name, random=True) for name in "XY"]
SCALARS = [Sym(name) for name in ("a", "b", "f", "x", r"\alpha", r"\hat{q}", r"\sigma_1", "y^*", "z'", "L")]
UNARY = ["abs", "floor", "ceil", "sqrt", "exp", "log", "sin", "arctan", "tanh", "sign", "factorial", "gamma"]
RELATIONS = st.sampled_from(["=", "!=", "<", "<=", ">", ">="])


def entries(index):
    if index.name == "i":
        return [Sym("p", (index,), subscripts=1), Sym("Q", (index,)), Sym("Z", (index,), random=True, subscripts=1)]
    return [index, Sym("c", (index,), subscripts=1), Sym("c", (Add((index, ONE)),), subscripts=1)]


@st.composite
def terms(draw, depth=4, scope=()):
    def below(*bound):
        return draw(terms(depth - 1, (*scope, *bound)))

    def random():
        return Mul((draw(st.sampled_from(RANDOM)), below()))

    def several():
        return tuple(below() for _ in range(draw(st.integers(2, 3))))

    def condition():
        return Rel(draw(RELATIONS), random(), below())

    def conditions():
        return tuple(draw(st.lists(st.sampled_from(RANDOM), max_size=2, unique=True)))

    def operator():
        op, name = draw(st.sampled_from(["sum", "prod", "max", "min"])), draw(st.sampled_from("ik"))
        index = Sym(name, sort=Sort.INTEGER)
        return Big(op, index, *((ONE, Size("i")) if name == "i" else (num(0), N)), below(index))

    leaves = [*SCALARS, *RANDOM, N, EULER, PI, *(entry for index in scope for entry in entries(index))]
    if depth == 0 or draw(st.integers(0, 4)) == 0:
        return draw(st.sampled_from(leaves) | st.integers(0, 120).map(num))
    builders = [
        lambda: Add(several()),
        lambda: Mul(several()),
        lambda: Neg(below()),
        lambda: Div(below(), below()),
        lambda: Pow(below(), below()),
        lambda: Call(draw(st.sampled_from(UNARY)), (below(),)),
        lambda: Call(draw(st.sampled_from(["max", "min", "binom", "root"])), (below(), below())),
        operator,
        lambda: Expect(random(), conditions()),
        lambda: variance(random(), conditions()),
        lambda: covariance(random(), random()),
        lambda: probability(condition(), conditions()),
        lambda: indicator(condition()),
        lambda: If(condition(), Neg(below()), below()),
    ]
    return draw(st.sampled_from(builders))()


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(RELATIONS, terms(), terms(2))
def test_reading_a_printed_formula_gives_it_back_unambiguously(op, lhs, rhs):
    formula = Rel(op, lhs, rhs)
    (link,) = read_claim(to_latex(formula), DECLARATIONS)
    assert [claim.goal for claim in link.claims] == [formula]
