"""Telling the prover which subgoals fail at sample points, so that it spends nothing on them.

This only ever stops a search. A mistake here can cost a proof, never make one.
"""

from collections import Counter
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TypeGuard, cast

from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import assume
from proofcheck.library.language import MATRIX_POWER, OPERATOR_NORM
from proofcheck.prove.engine.consequences import states_a_notion
from proofcheck.prove.engine.relevance import idle_equations, mark, marks
from proofcheck.prove.engine.universals import Universal
from proofcheck.prove.engine.work import Prospect
from proofcheck.prove.shapes import entries, has_operator, is_equation, put
from proofcheck.refute.search.screen import Screen
from proofcheck.terms import (
    ALL,
    INF,
    NEG_INF,
    ONE,
    ZERO,
    Big,
    Call,
    Claim,
    Distributional,
    Forall,
    Formula,
    ForVectors,
    Implies,
    Node,
    Notion,
    Opaque,
    Pow,
    Rel,
    Sort,
    Sym,
    Tends,
    Term,
    call,
    map_children,
    symbol_names,
    unfold,
    walk,
)
from proofcheck.terms.traverse import REMEMBERED, N
from proofcheck.terms.vectors import one_by_one


class Sampler:
    def __init__(self, claim: Claim, *, unrefuted: bool = False, hasty: bool = False) -> None:
        """`unrefuted`: a search found no counterexample, so a sample at which the claim fails is not to be believed."""
        self._claim, self._unrefuted, self._hasty = claim, unrefuted, hasty
        self._seen: dict[Formula, Prospect] = {}

    @property
    def _lemmas(self) -> list[Formula]:
        return [lemma for lemma in self._claim.lemmas if entries(lemma) or not _is_general(lemma)]

    @cached_property
    def _facts(self) -> list[Formula]:
        facts = [unfold(fact) for fact in (*self._claim.givens, *self._lemmas)]
        idle = idle_equations(self._claim.goal, facts, loosely=self._hasty)
        facts = [fact for fact in facts if fact not in idle]
        signs = [sign for fact in facts if (sign := _sign_of_bound(fact))]
        facts = _without_idle_bounds(self._claim.goal, [*facts, *signs])
        return [self._interpreted(fact) for fact in facts if not states_a_notion(fact)]

    @cached_property
    def _counts(self) -> dict[str, Sym]:
        """A sum can be written out only if its limits are plain integers, so all else in a limit is sampled as one."""
        claim = self._claim
        nodes = walk(*(_with_a_meaning(unfold(each)) for each in (claim.goal, *claim.givens, *claim.lemmas)))
        ranges = [(node.lower, node.upper) for node in nodes if _runs_over_integers(node)]
        ranges += [slot for slots in claim.domains.values() for slot in slots if slot]
        inside = walk(*(_with_a_meaning(unfold(end)) for ends in ranges for end in ends))
        odd = (node for node in inside if isinstance(node, Sym) and (node.args or node.random or not is_integer(node)))
        return {node.name: Sym(f"#{node.name}", sort=Sort.INTEGER) for node in odd}

    def _interpreted(self, node: N) -> N:
        return cast(N, self._counted(_with_a_meaning(node)))

    def _counted(self, part: Node) -> Node:
        if isinstance(part, Sym) and part.name in self._counts:
            return self._counts[part.name]
        return part if symbol_names(part).isdisjoint(self._counts) else map_children(part, self._counted)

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

    @cached_property
    def _has_a_series(self) -> bool:
        """Samples hold only the start of a sequence, so they cut a series over it short."""
        nodes = walk(unfold(self._claim.goal), *self._facts)
        return any(isinstance(node, Big) and node.upper is INF and entries(node.body) for node in nodes)

    def _sampled(self, facts: list[Formula]) -> Screen:
        domains = {
            name: tuple(slot and (self._interpreted(slot[0]), self._interpreted(slot[1])) for slot in slots)
            for name, slots in self._claim.domains.items()
        }
        claim = Claim(self._interpreted(self._claim.goal), tuple(facts), domains)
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
        misleading = unsure and self._whole.breaks(self._interpreted(self._claim.goal))
        return self._whole, Prospect.DOUBTFUL if misleading else Prospect.HOPELESS

    @cached_property
    def _in_a_model(self) -> Prospect:
        """What the claim's own goal comes to in the library's models of its notions."""
        from proofcheck.judging.advice.free_values import with_free_values
        from proofcheck.judging.advice.sieve import sieve_for

        claim = replace(self._claim, givens=(*self._claim.givens, *self._lemmas), lemmas=())
        sieve = sieve_for(with_free_values(claim), narrowing=False)
        if not (sieve.is_whole and sieve.screen.sees_failure):
            return Prospect.OPEN
        # The prover may know laws of notation that is a free value here, and a few points do not meet a general given.
        unsure = any(isinstance(node, Opaque) for node in walk(claim.goal)) or any(map(_is_general, claim.givens))
        return Prospect.DOUBTFUL if unsure else Prospect.HOPELESS

    def prospect(self, goal: Formula) -> Prospect:
        if goal in self._claim.givens or self._has_a_series:
            return Prospect.OPEN
        modelled = goal is self._claim.goal and not (self._unrefuted or _has_a_limit(goal))
        if self._described & symbol_names(goal):
            return self._in_a_model if modelled else Prospect.OPEN
        if goal not in self._seen:
            screen, failure = self._screen
            self._seen[goal] = failure if screen.breaks(self._interpreted(goal)) else Prospect.OPEN
        return self._in_a_model if modelled and not self._screen[0].has_points else self._seen[goal]


def _sign_of_bound(fact: Formula) -> Formula | None:
    """The R of `|r_t| <= R` is not negative, which samples miss if the goal has no entry of r."""
    if not isinstance(fact, Forall) or fact.upper is not INF:
        return None
    match fact.body:
        case Rel("<=", Call("abs" | "sqrt"), bound) if fact.index not in bound.free:
            return Rel(">=", bound, ZERO)
    return None


def _has_a_limit(goal: Formula) -> bool:
    return any(isinstance(node, Tends) for node in walk(goal))


def _is_about_dependence(fact: Formula) -> bool:
    return any(isinstance(node, Distributional) for node in walk(fact))


def _reach_past_samples(facts: list[Formula]) -> bool:
    """Samples hold a function at a few points, and the start of a sequence. An inequality may speak of the rest."""
    general = (Universal(assume(fact)).body for fact in facts if _is_general(fact) or _is_two_sided(fact))
    if not all(is_equation(body) and isinstance(body.children[0], Sym) for body in general):
        return True
    endless = [Universal(assume(fact)) for fact in facts if isinstance(fact, Forall) and fact.upper is INF]
    recurring = {name for each in endless for name, _ in each.recurring_slots}
    bounds = [each for each in endless if isinstance(each.body, Rel) and each.body.op != "="]
    return any(entry.name in recurring for each in bounds for entry, _ in each.triggers)


def _is_two_sided(fact: Formula) -> bool:
    """A statement for all integers, negative ones included, is met at a few of them only."""
    return isinstance(fact, Forall) and fact.lower is NEG_INF


def _is_general(lemma: Formula) -> bool:
    """Whether it is about all numbers or random variables. Without a function in it, such a lemma restricts nothing."""
    return isinstance(lemma, Forall) and (lemma.index.sort is not Sort.INTEGER or _is_general(lemma.body))


def _runs_over_integers(node: Node) -> TypeGuard[Big | Forall]:
    if isinstance(node, Big):
        return node.op != "integral"
    return isinstance(node, Forall) and node.index.sort is Sort.INTEGER


def _without_idle_bounds(goal: Formula, facts: list[Formula]) -> list[Formula]:
    """Drop bounds on a name that nothing else mentions, if all are on one side: a value far enough out meets them."""
    while True:
        sides = [_bounded(fact) for fact in facts]
        others = (marks(fact) - Counter(list(side)) for fact, side in zip(facts, sides, strict=True))
        busy = set(marks(goal)).union(*others)
        below, above = ({name for side in sides for name in side if side[name] is low} for low in (True, False))
        idle = (below ^ above) - busy
        if not idle:
            return facts
        facts = [fact for fact, side in zip(facts, sides, strict=True) if idle.isdisjoint(side)]


def _bounded(fact: Formula) -> dict[Node | str, bool]:
    """The names that are a whole side of an inequality, and whether each is the lesser."""
    match fact:
        case Forall(body=inner) | Implies(_, inner):
            return _bounded(inner)
        case Rel("<" | "<=" | ">" | ">=" as op, lhs, rhs):
            sides = (lhs, "<" in op), (rhs, ">" in op)
            return {mark(side): low for side, low in sides if isinstance(side, Sym | Opaque)}
    return {}


@lru_cache(maxsize=REMEMBERED)
def _with_a_meaning(node: Node) -> Node:
    """One meaning of what the prover treats as unknown.

    Each matrix is 1 by 1, each opaque term a function, and a function of a vector looks at its first entry alone.
    """
    node = map_children(node, _with_a_meaning)
    if isinstance(node, Sym):
        node = replace(node, args=tuple(arg if arg is ALL else put(arg, ALL, ONE) for arg in node.args))
    match node:
        case Opaque(template, (matrix,)) if template == OPERATOR_NORM:
            return call("abs", matrix)
        case Opaque(template, (base, count)) if template == MATRIX_POWER:
            return Pow(base, count)
        case Opaque(template, args, _, random):
            slots = tuple(put(arg, ALL, ONE) for arg in args if not _is_whole(arg))
            return Sym(f"#{len(slots)}{template}", slots, random=random)
        case Sym(sort=Sort.MATRIX):
            return replace(node, sort=Sort.REAL)
    return one_by_one(node)


def _is_whole(term: Term) -> bool:
    return ALL in term.children
