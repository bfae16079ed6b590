"""Telling the prover which subgoals fail at sample points, so that it spends nothing on them.

This only ever stops a search. A mistake here can cost a proof, never make one.
"""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import cast

from proofcheck.kernel.theorem import assume
from proofcheck.prove.engine.consequences import states_a_notion
from proofcheck.prove.engine.relevance import idle_equations
from proofcheck.prove.engine.universals import Universal
from proofcheck.prove.engine.work import Prospect
from proofcheck.prove.shapes import entries, has_operator, is_equation
from proofcheck.refute.search.screen import Screen
from proofcheck.terms import (
    ALL,
    INF,
    ONE,
    Call,
    Claim,
    Distributional,
    Div,
    Forall,
    Formula,
    ForVectors,
    Node,
    Notion,
    Opaque,
    Rel,
    Sort,
    Sym,
    Term,
    map_children,
    mul,
    symbol_names,
    unfold,
    walk,
)
from proofcheck.terms.traverse import REMEMBERED


class Sampler:
    def __init__(self, claim: Claim, *, unrefuted: bool = False, hasty: bool = False) -> None:
        """`unrefuted`: a search found no counterexample, so a sample at which the claim fails is not to be believed."""
        self._claim, self._unrefuted, self._hasty = claim, unrefuted, hasty
        self._seen: dict[Formula, Prospect] = {}

    @cached_property
    def _facts(self) -> list[Formula]:
        lemmas = (lemma for lemma in self._claim.lemmas if entries(lemma) or not _is_general(lemma))
        facts = [unfold(fact) for fact in (*self._claim.givens, *lemmas)]
        idle = idle_equations(self._claim.goal, facts, loosely=self._hasty)
        return [_interpreted(fact) for fact in facts if fact not in idle and not states_a_notion(fact)]

    @cached_property
    def _described(self) -> frozenset[str]:
        """The symbols that a notion restricts, and those that a fact ties to them. Samples know nothing of notions."""
        facts = [unfold(fact) for fact in (*self._claim.givens, *self._claim.lemmas)]
        stated = [node for node in walk(self._claim.goal, *facts) if isinstance(node, Notion | ForVectors)]
        names = symbol_names(*stated)
        applied = (
            node
            for node in walk(self._claim.goal, *facts)
            if isinstance(node, Sym) and node.args and None in self._claim.domains.get(node.name, ())
        )
        names |= {node.name for node in applied} if stated else set()
        for _ in facts if stated else ():
            names = names.union(*(symbol_names(fact) for fact in facts if names & symbol_names(fact)))
        return names

    def _sampled(self, facts: list[Formula]) -> Screen:
        goal = _interpreted(self._claim.goal)
        claim = replace(self._claim, goal=goal, givens=tuple(facts), lemmas=(), for_some=())
        return Screen(claim, until_broken=self._hasty)

    @cached_property
    def _whole(self) -> Screen:
        return self._sampled(self._facts)

    @property
    def meets_givens(self) -> bool:
        return self._whole.has_points

    @property
    def has_met_givens(self) -> bool:
        """The same, but false if no sample was needed so far."""
        return bool(self._seen) and self.meets_givens

    @cached_property
    def _screen(self) -> tuple[Screen, Prospect]:
        """Sample points, and what a failure at one means. If not all facts can be met, the hard ones are left out."""
        if not self.meets_givens:
            simple = [fact for fact in self._facts if not has_operator(fact) and not _is_about_dependence(fact)]
            return self._whole if simple == self._facts else self._sampled(simple), Prospect.DOUBTFUL
        unsure = self._unrefuted or _reach_past_samples(self._facts)
        misleading = unsure and self._whole.breaks(_interpreted(self._claim.goal))
        return self._whole, Prospect.DOUBTFUL if misleading else Prospect.HOPELESS

    def prospect(self, goal: Formula) -> Prospect:
        if self._described & symbol_names(goal):
            return Prospect.OPEN
        if goal not in self._seen:
            screen, failure = self._screen
            self._seen[goal] = failure if screen.breaks(_interpreted(goal)) else Prospect.OPEN
        return self._seen[goal]


def _is_about_dependence(fact: Formula) -> bool:
    return any(isinstance(node, Distributional) for node in walk(fact))


def _reach_past_samples(facts: list[Formula]) -> bool:
    """Samples hold a function at a few points, and the start of a sequence. An inequality may speak of the rest."""
    if any(_is_general(fact) and not is_equation(Universal(assume(fact)).body) for fact in facts):
        return True
    endless = [Universal(assume(fact)) for fact in facts if isinstance(fact, Forall) and fact.upper is INF]
    recurring = {name for each in endless for name, _ in each.recurring_slots}
    bounds = [each for each in endless if isinstance(each.body, Rel) and each.body.op != "="]
    return any(entry.name in recurring for each in bounds for entry, _ in each.triggers)


def _is_general(lemma: Formula) -> bool:
    """Whether it is about all numbers or random variables. Without a function in it, such a lemma restricts nothing."""
    return isinstance(lemma, Forall) and lemma.index.sort is not Sort.INTEGER


def _interpreted(formula: Formula) -> Formula:
    return cast(Formula, _with_a_meaning(formula))


@lru_cache(maxsize=REMEMBERED)
def _with_a_meaning(node: Node) -> Node:
    """One meaning of what the prover treats as unknown: each matrix is 1 by 1, and each opaque term a function."""
    node = map_children(node, _with_a_meaning)
    match node:
        case Opaque(template, args, _, random):
            slots = tuple(arg for arg in args if not _is_whole(arg))
            return Sym(f"#{len(slots)}{template}", slots, random=random)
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


def _is_whole(term: Term) -> bool:
    return ALL in term.children
