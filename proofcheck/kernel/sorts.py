"""What the shape of a term says about its values."""

from functools import lru_cache

from proofcheck.terms import (
    INF,
    Add,
    Big,
    Call,
    Derivative,
    Div,
    Expect,
    If,
    Mul,
    Neg,
    Num,
    Opaque,
    Pow,
    Size,
    Sort,
    Sym,
    Term,
    may_be_infinite,
    walk,
)
from proofcheck.terms.traverse import REMEMBERED


@lru_cache(maxsize=REMEMBERED)
def is_integer(term: Term) -> bool:
    """Whether the term is sure to be an integer. False means that its shape does not tell."""
    match term:
        case Num(value):
            return value.denominator == 1
        case Sym() | Opaque():
            return term.sort is Sort.INTEGER
        case Size() | Call("floor" | "ceil" | "sign") | Big("argmax" | "argmin"):
            return True
        case Add(parts) | Mul(parts) | Call("abs" | "max" | "min" | "factorial" | "binom", parts):
            return all(map(is_integer, parts))
        case Neg(arg):
            return is_integer(arg)
        case Pow(base, Num(value)):
            return value >= 0 and value.denominator == 1 and is_integer(base)
        case If(_, then, otherwise):
            return is_integer(then) and is_integer(otherwise)
        case Big("sum" | "prod" | "max" | "min"):
            return is_finite(term) and is_integer(term.body)
    return False


def is_finite(big: Big) -> bool:
    """Whether the operator runs over finitely many integers."""
    return big.op != "integral" and is_integer(big.lower) and is_integer(big.upper)


@lru_cache(maxsize=REMEMBERED)
def is_real(term: Term) -> bool:
    """Whether the term is sure to be finite wherever it is defined."""
    return not any(may_be_infinite(node) or (isinstance(node, Big) and not is_finite(node)) for node in walk(term))


def is_series(term: Term) -> bool:
    """Whether the term is a sum from a fixed integer to infinity."""
    match term:
        case Big("sum", _, lower, upper):
            return upper is INF and is_integer(lower) and not lower.varies
    return False


@lru_cache(maxsize=REMEMBERED)
def is_matrix(term: Term) -> bool:
    match term:
        case Sym() | Opaque():
            return term.sort is Sort.MATRIX
        case Call(function):
            return function in ("matmul", "transpose", "inverse", "identity")
        case Add(parts) | Mul(parts):
            return any(map(is_matrix, parts))
        case Neg(inner) | Div(inner, _) | Pow(inner, _) | Expect(inner) | Big(body=inner) | Derivative(body=inner):
            return is_matrix(inner)
        case If(_, then, otherwise):
            return is_matrix(then) or is_matrix(otherwise)
    return False
