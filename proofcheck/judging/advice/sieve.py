"""Sampling the variants of a goal, also where its claim speaks of notions, matrices or every entry of a vector."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar, cast

from proofcheck.refute import models
from proofcheck.refute.search.screen import Screen
from proofcheck.terms import Claim, Derivative, Forall, Formula, Node, map_children, substitute, unfold, within
from proofcheck.terms.derivatives import differentiate
from proofcheck.terms.vectors import ShapeError

N = TypeVar("N", bound=Node)


class Sieve:
    """It only nominates: a variant that passes has yet to be proved."""

    def __init__(self, claim: Claim) -> None:
        for sampled, self._narrowed in _among_numbers(replace(claim, goal=_differentiated(claim.goal))):
            self.screen = Screen(sampled)
            if self.screen.sees_failure:
                break

    def plausible(self, goals: Sequence[Formula]) -> dict[Formula, float]:
        """The goals that hold at every point, each with its mean relative slack."""
        narrowed = {}
        for goal in goals:
            with suppress(ShapeError):
                narrowed[goal] = self._narrowed(_differentiated(goal))
        slack = self.screen.plausible(list(narrowed.values()))
        return {goal: slack[own] for goal, own in narrowed.items() if own in slack}


def at_one_entry(claim: Claim) -> Claim:
    """A relation between vectors, as one between their entries at a free index."""
    while isinstance(goal := claim.goal, Forall):
        claim = replace(claim, goal=goal.body, givens=(*claim.givens, *within(goal.index, goal.lower, goal.upper)))
    return claim


def _differentiated(node: N) -> N:
    """Sampling takes a derivative as a difference, which is too coarse to tell an identity."""
    node = map_children(node, _differentiated)
    if isinstance(node, Derivative):
        return cast(N, substitute(differentiate(node.body, node.index), {node.index: node.at}))
    return node


def _among_numbers(claim: Claim) -> Iterator[tuple[Claim, Callable[[Formula], Formula]]]:
    plain = tuple(given for given in claim.givens if not models.needs_a_model(Claim(unfold(given))))
    if models.needs_a_model(whole := replace(claim, goal=unfold(claim.goal), givens=tuple(map(unfold, claim.givens)))):
        # Of matrices the largest come last, and only they tell a product from its reverse.
        found = list(models.instances(whole))
        for instance in found[::-1] if claim.sizes else found:
            yield instance.claim, instance.narrowed
    yield replace(claim, givens=plain), unfold
