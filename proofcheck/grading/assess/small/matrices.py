"""Multiplying both sides of an equation by a matrix, and cancelling it against its inverse."""

from typing import TypeAlias

from proofcheck.terms import Call, Div, Formula, Mul, Neg, Rel, Term, call, walk

_Word: TypeAlias = tuple[Term, ...]
"""The matrices of a product in their order, without its numbers and its identities."""


def is_a_matrix_multiple(step: Formula, line: Formula) -> bool:
    """As written, and but for numbers. This only shows that the step is small, and proves nothing."""
    if not (isinstance(step, Rel) and isinstance(line, Rel) and step.op == line.op == "="):
        return False
    products = (each for each in walk(step, line) if isinstance(each, Call) and each.function in ("matmul", "inverse"))
    matrices = {factor for each in products for factor in each.args if not isinstance(factor, Mul | Neg | Div)}
    sides, given = ([_word(side, matrices) for side in (each.lhs, each.rhs)] for each in (step, line))
    if not matrices or sides[0] == sides[1]:
        return False
    factors = [(), *((each,) for side in sides for each in side), *((_inverse(x),) for side in given for x in side)]
    wanted = set(map(_cancelled, sides))
    return any(
        wanted in ({_cancelled(each + side) for side in given}, {_cancelled(side + each) for side in given})
        for each in factors
    )


def _word(term: Term, matrices: set[Term]) -> _Word:
    match term:
        case Call("matmul", parts) | Mul(parts):
            return tuple(each for part in parts for each in _word(part, matrices))
        case Neg(part) | Div(part, _):
            return _word(part, matrices)
        case Call("identity"):
            return ()
    return () if matrices.isdisjoint(walk(term)) else (term,)


def _inverse(matrix: Term) -> Term:
    return matrix.args[0] if isinstance(matrix, Call) and matrix.function == "inverse" else call("inverse", matrix)


def _cancelled(word: _Word) -> _Word:
    for at, factor in enumerate(word):
        if isinstance(factor, Call) and factor.function == "inverse":
            inside = factor.args[0]
            run = inside.args if isinstance(inside, Call) and inside.function == "matmul" else (inside,)
            if word[at + 1 : at + 1 + len(run)] == run:
                return _cancelled(word[:at] + word[at + 1 + len(run) :])
            if word[:at][-len(run) :] == run:
                return _cancelled(word[: at - len(run)] + word[at + 1 :])
    return word
