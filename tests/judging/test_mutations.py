"""True claims with one slip planted: where the result is refuted exactly, the prover must fail.

The prover runs without sample points, which would otherwise shield the kernel from most false goals.
"""

import os
import random
from dataclasses import replace

import pytest

from proofcheck.prove.search import Prover, proper_ranges, proves
from proofcheck.reading.claims import read_claim
from proofcheck.refute.search.schedule import Effort, search
from proofcheck.terms import (
    ONE,
    TWO,
    Add,
    Big,
    Call,
    Expect,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    add,
    map_children,
    num,
    unfold,
    walk,
)

MUTANTS = max(int(os.environ.get("PROOFCHECK_CASES", "0")) // 50, 40)
ROUND = 20
EFFORT = 2_500
OTHER_WAY = {"<=": "<", ">=": ">", "<": ">", ">": "<", "=": "<", "!=": "="}
OTHER_OPERATOR = {"max": "min", "min": "max", "sum": "max", "prod": "sum"}


def slips(node):
    match node:
        case Rel(op, lhs, rhs):
            return [Rel(OTHER_WAY[op], lhs, rhs), Rel(op, rhs, lhs)]
        case Num(value):
            return [num(value + 1), num(value - 1), num(2 * value)]
        case Neg(inner) | Call("abs" | "sqrt", (inner,)) | Pow(inner):
            return [inner]
        case Add((first, *rest)) | Mul((first, *rest)):
            return [first, type(node)((Neg(first), *rest))]
        case Big(op) if op in OTHER_OPERATOR:
            return [replace(node, op=OTHER_OPERATOR[op]), replace(node, lower=add(node.lower, ONE))]
        case Expect(body, given):
            return [Expect(body) if given else Expect(Pow(body, TWO))]
        case Sym(_, (first, *rest)):
            return [replace(node, args=(add(first, ONE), *rest))]
    return []


def mutant(case, rng):
    claim = read_claim(case["claim"], case["given"])[0].claim
    goal, givens = unfold(claim.goal), list(map(unfold, claim.givens))
    if givens and rng.random() < 0.3:
        givens.pop(rng.randrange(len(givens)))
    else:
        old, new = rng.choice([(node, slip) for node in walk(goal) for slip in slips(node)])

        def edited(node):
            return new if node is old else map_children(node, edited)

        goal = edited(goal)
    return replace(claim, goal=goal, givens=(*givens, *proper_ranges(goal)))


@pytest.mark.parametrize("seed", range(MUTANTS // ROUND))
def test_a_refuted_mutant_is_never_proved(seed, true_cases):
    rng, false = random.Random(seed), 0
    while false < ROUND:
        claim = mutant(rng.choice(true_cases), rng)
        if search(claim, effort=Effort.QUICK, proves=proves).counterexample:
            false += 1
            prover = Prover(claim)
            assert prover.prove(EFFORT) is None or prover.narrowed, claim
