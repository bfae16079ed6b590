"""Telling the prover which subgoals fail at sample points, so that it spends nothing on them.

This only ever stops a search. A mistake here can cost a proof, never make one.
"""

from dataclasses import replace
from functools import cached_property
from typing import cast

from proofcheck.refute.screen import Screen
from proofcheck.terms import (
    ALL,
    ONE,
    Call,
    Claim,
    Div,
    Forall,
    Formula,
    Node,
    Opaque,
    Sort,
    Sym,
    Term,
    map_children,
    mul,
    unfold,
)


class Outlook:
    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        self._seen: dict[Formula, bool] = {}

    @cached_property
    def _screen(self) -> Screen:
        facts = [*self._claim.givens, *(lemma for lemma in self._claim.lemmas if not _is_general(lemma))]
        givens = tuple(_interpreted(unfold(fact)) for fact in facts)
        return Screen(replace(self._claim, goal=_interpreted(self._claim.goal), givens=givens, lemmas=(), for_some=()))

    def fails(self, goal: Formula) -> bool:
        if goal not in self._seen:
            self._seen[goal] = self._screen.breaks(_interpreted(goal))
        return self._seen[goal]


def _is_general(lemma: Formula) -> bool:
    """Whether it is about all numbers or random variables, and so restricts no point."""
    return isinstance(lemma, Forall) and lemma.index.sort is not Sort.INTEGER


def _interpreted(formula: Formula) -> Formula:
    """One meaning of what the prover treats as unknown: each matrix is 1 by 1, and each opaque term a function."""

    def change(node: Node) -> Node:
        node = map_children(node, change)
        match node:
            case Opaque(template, args, _, random):
                return Sym(f"#{template}", tuple(arg for arg in args if not _is_whole(arg)), random=random)
            case Sym(sort=Sort.MATRIX):
                return replace(node, sort=Sort.REAL)
            case Call("matmul", args):
                return mul(*args)
            case Call("transpose" | "trace" | "det", (arg,)):
                return arg
            case Call("inverse", (arg,)):
                return Div(ONE, arg)
            case Call("identity"):
                return ONE
        return node

    return cast(Formula, change(formula))


def _is_whole(term: Term) -> bool:
    return ALL in term.children
