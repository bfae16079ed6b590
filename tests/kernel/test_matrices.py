"""The normal form of a matrix term has its value, for exact matrices that may be singular or not square."""

import random
from fractions import Fraction
from functools import reduce
from operator import add as plus
from operator import mul as times

import pytest
from flint import fmpq, fmpq_mat

from proofcheck.kernel.theorem import assume
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.work import Work
from proofcheck.prove.strategy import FULL
from proofcheck.terms import (
    ONE,
    TRUE,
    ZERO,
    Add,
    Call,
    Div,
    Expect,
    Mul,
    Neg,
    Num,
    Opaque,
    Pow,
    Rel,
    Sort,
    Sym,
    add,
    call,
    mul,
    num,
    sub,
)

A, B, S, X = (Sym(name, sort=Sort.MATRIX) for name in "ABSX")
Y = Sym("Y", sort=Sort.MATRIX, random=True)
c = Sym("c")
IDENTITY = call("identity")
UNIT = fmpq_mat([[1, 0], [0, 1]])
VALUES = {
    A: fmpq_mat([[1, 2], [3, 5]]),
    B: fmpq_mat([[0, 1], [-2, 7]]),
    S: fmpq_mat([[1, 2], [3, 6]]),
    X: fmpq_mat([[1, 0], [4, 1], [2, 9]]),
    c: fmpq(3, 2),
}
OUTCOMES = (fmpq_mat([[2, 1], [0, 3]]), fmpq_mat([[1, -1], [5, 2]]))


def dot(*factors):
    return call("matmul", *factors)


def transposed(matrix):
    return call("transpose", matrix)


def inverse(matrix):
    return call("inverse", matrix)


def det(matrix):
    return call("det", matrix)


def trace(matrix):
    return call("trace", matrix)


def as_matrix(found):
    return found if isinstance(found, fmpq_mat) else UNIT * found


def value(term, outcome=None):
    """With the kernel's conventions: what has no inverse, or no determinant, gets 0."""
    match term:
        case Num(number):
            return fmpq(number.numerator, number.denominator)
        case Sym():
            return OUTCOMES[outcome] if term is Y else VALUES[term]
        case Opaque(r"\dim(#1)"):
            return fmpq(2)
        case Expect(body):
            return (value(body, 0) + value(body, 1)) / 2
        case Add(parts) | Mul(parts) | Call("matmul", parts):
            return reduce(plus if isinstance(term, Add) else times, [value(part, outcome) for part in parts])
        case Neg(arg):
            return -value(arg, outcome)
        case Div(top, bottom):
            return value(top, outcome) * (1 / value(bottom, outcome) if value(bottom, outcome) else 0)
        case Pow(base, exponent):
            return value(base, outcome) ** int(value(exponent, outcome))
        case Call("identity"):
            return UNIT
        case Call(function, (arg,)):
            inner = as_matrix(value(arg, outcome))
            if function in ("transpose", "trace"):
                return inner.transpose() if function == "transpose" else sum(inner[i, i] for i in range(inner.nrows()))
            size = inner.det() if inner.nrows() == inner.ncols() else fmpq(0)
            return size if function == "det" else inner.inv() if size else inner.transpose() * 0


def random_matrix(rng, depth):
    if depth == 0:
        return rng.choice([A, B, S, Y, IDENTITY, dot(transposed(X), X)])
    u, v = random_matrix(rng, depth - 1), random_matrix(rng, rng.randrange(depth))
    scalar = rng.choice([c, num(Fraction(-2, 3)), trace(v), det(v)])
    return rng.choice(
        [
            add(u, v),
            sub(u, v),
            dot(u, v),
            dot(v, u, v),
            dot(inverse(u), u, v),
            transposed(u),
            inverse(u),
            mul(scalar, u),
            Expect(u),
        ]
    )


def normaliser(*givens):
    return Context(Work(10**6), FULL, map(assume, givens)).full


def test_a_normal_form_has_the_value_of_its_term():
    rng = random.Random(3)
    ring = normaliser(*(Rel("!=", term, ZERO) for term in (c, *map(det, (A, B, add(A, B), dot(transposed(X), X))))))
    for _ in range(250):
        term = rng.choice([trace, det, transposed])(random_matrix(rng, rng.randint(1, 2)))
        assert as_matrix(value(ring.term(term), 0)) == as_matrix(value(term, 0)), term.key


REGULAR = [Rel("!=", det(matrix), ZERO) for matrix in (A, B, add(A, B))]


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (transposed(dot(A, S)), dot(transposed(S), transposed(A))),
        (inverse(dot(A, B)), dot(inverse(B), inverse(A))),
        (dot(inverse(add(A, B)), add(A, B), S), S),
        (trace(dot(A, B, S)), trace(dot(S, A, B))),
        (trace(dot(inverse(A), S, A)), trace(S)),
        (det(dot(A, S)), mul(det(A), det(S))),
        (trace(call("identity", c)), c),
        (Expect(dot(A, Y, B)), dot(A, Expect(Y), B)),
        (Expect(trace(dot(transposed(Y), A, Y))), trace(dot(A, Expect(dot(Y, transposed(Y)))))),
    ],
)
def test_a_law_of_matrices_is_plain_algebra(lhs, rhs):
    assert normaliser(*REGULAR).formula(Rel("=", lhs, rhs)) is TRUE


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (dot(A, B), dot(B, A)),
        (transposed(dot(A, B)), dot(transposed(A), transposed(B))),
        (trace(dot(A, B, S)), trace(dot(B, A, S))),
        (dot(inverse(S), S), IDENTITY),
        (inverse(inverse(S)), S),
        (inverse(dot(transposed(X), X)), dot(inverse(X), inverse(transposed(X)))),
        (det(dot(transposed(X), X)), mul(det(X), det(X))),
        (det(mul(num(2), A)), mul(num(2), det(A))),
        (det(add(A, B)), add(det(A), det(B))),
        (trace(call("identity", c)), trace(call("identity", ONE))),
        (trace(dot(inverse(A), A)), trace(dot(inverse(B), B))),
        (Expect(dot(Y, A, Y)), dot(A, Expect(dot(Y, Y)))),
        (dot(sub(X, c), A), sub(dot(X, A), mul(c, A))),
    ],
)
def test_a_near_miss_stays_unproved(lhs, rhs):
    assert normaliser(*REGULAR).formula(Rel("=", lhs, rhs)) is not TRUE
