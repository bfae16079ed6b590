"""The few premises that speak of just what a step changes.

Many premises, of which some are misread, may leave no point to sample, or only points at which nothing tells two sides
apart. Among few, an edit that mends the step stands out and is soon proved.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.judging.document.obstacles import opaque_in
from proofcheck.prove.shapes import is_equation
from proofcheck.refute.definitions import peel
from proofcheck.terms import NEG_INF, Claim, Formula, ForVectors, Implies, Node, Num, Or, Sym, symbol_names, walk
from proofcheck.terms.vectors import origin_of


def in_focus(claim: Claim, definitions: Sequence[Formula], sure: Sequence[Formula]) -> Claim:
    """With the definitions, and the givens that have no symbol beyond theirs and the goal's.

    Of those that are not `sure`, an equation must speak of what the step changes. Laws and alternatives are left out.
    """
    goal = peel(claim.goal)[1]
    left, right = (set(walk(side)) for side in goal.children)
    changed = set(map(_subject, left ^ right))
    names = _names(claim.goal, *definitions)

    def bears(given: Formula) -> bool:
        quantifiers, body = peel(given)
        if not _names(given) <= names:
            return False
        if given in sure and not opaque_in(given):
            return True
        if is_equation(body):
            return any(_subject(side) in changed for side in body.children if not isinstance(side, Num))
        return not isinstance(body, Implies | Or | ForVectors) and all(
            each.lower is not NEG_INF for each in quantifiers
        )

    kept = filter(bears, _detached(claim.givens))
    return replace(claim, givens=tuple(dict.fromkeys((*definitions, *kept))), lemmas=())


def _detached(givens: Sequence[Formula]) -> Iterator[Formula]:
    """A customary meaning comes as a need in words and what that implies. Only the latter can be sampled."""
    for given in givens:
        while isinstance(given, Implies) and given.premise in givens:
            given = given.conclusion
        yield given


def _subject(node: Node) -> Node | str:
    """An equation about a family speaks of each of its entries."""
    return node.name if isinstance(node, Sym) else node


def _names(*nodes: Node) -> frozenset[str]:
    return frozenset(map(origin_of, symbol_names(*nodes)))
