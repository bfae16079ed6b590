"""Proving a whole claim: first that it is defined, then that it holds."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.definedness import conditions
from proofcheck.kernel.finiteness import asks_finiteness
from proofcheck.kernel.sequent import assumptions, from_theorems
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import RuleError, Theorem, assume
from proofcheck.prove.algebra.induction import invariant_signs
from proofcheck.prove.engine.arithmetic import USUAL_LIMIT, decide, gather
from proofcheck.prove.engine.consequences import with_consequences
from proofcheck.prove.engine.context import Context, Strategy
from proofcheck.prove.engine.relevance import idle_equations
from proofcheck.prove.engine.work import OutOfWork, Prospect, Work
from proofcheck.prove.first_facts import with_first_facts
from proofcheck.prove.needs import Needs, settle
from proofcheck.prove.notions.limits import limit_of
from proofcheck.prove.shapes import entries, has_operator
from proofcheck.prove.strategy import FULL
from proofcheck.terms import (
    ALL,
    FALSE,
    ONE,
    TRUE,
    Big,
    Claim,
    Forall,
    Formula,
    Node,
    Num,
    Rel,
    Size,
    Sym,
    Tends,
    Term,
    conjuncts,
    num,
    sub,
    unfold,
    walk,
)

QUICK_EFFORT = 4_000
USUAL_EFFORT = 15_000
FULL_EFFORT = 45_000
"""Units of work (see `Work`)."""
HASTY_PATIENCE = 2_000
"""For the tactics of one variant, once the goal is in normal form."""
QUICK_PATIENCE = 9_000
"""Among sums and means, in lecture notes and textbook proofs, tactics that succeeded took at most 7,000."""
VAST_GOAL = 2_500
"""The length of a key, about three printed lines. In those texts a longer goal was proved at once or not at all."""

STOPPED = (OutOfWork, RuleError, RecursionError)
"""A search that ends in one of these has found nothing. Equations that feed each other end in the last."""


def proper_ranges(goal: Formula) -> list[Formula]:
    """What an author takes for granted: no sum or product has a negative length."""
    return [condition for condition in dict.fromkeys(_proper_ranges(goal)) if condition.free <= goal.free]


def _proper_ranges(node: Node) -> Iterator[Formula]:
    for inner in (condition for child in node.children for condition in _proper_ranges(child)):
        if not isinstance(node, Big) or node.index not in inner.free:
            yield inner
        elif any(node.index in entry.free for entry, _ in entries(inner)):
            yield Forall(node.index, node.lower, node.upper, inner)
    if isinstance(node, Big) and node.op in ("sum", "prod") and is_finite(node) and not isinstance(node.upper, Size):
        before = num(node.lower.value - 1) if isinstance(node.lower, Num) else sub(node.lower, ONE)
        condition = Rel(">=", node.upper, before)
        if condition.free and not condition.varies:
            yield condition


@dataclass(frozen=True, eq=False)
class Proof(Certificate):
    """A certificate, with the derivation that a reader can be shown."""

    theorem: Theorem


class Prover:
    """The search for one claim, which can be asked again with more effort."""

    def __init__(
        self,
        claim: Claim,
        strategy: Strategy = FULL,
        *,
        prospect: Callable[[Formula], Prospect] | None = None,
        hasty: bool = False,
        quick: bool = False,
    ) -> None:
        """A `quick` search is one of several tries at a step. A `hasty` one relies on normal forms, and little else."""
        self._hasty, self._quick = hasty, quick
        self._claim, self._goal = claim, unfold(claim.goal)
        brief = quick and any(map(has_operator, (self._goal, *map(unfold, claim.givens))))
        vast = brief and len(self._goal.key) > VAST_GOAL
        self._patience = HASTY_PATIENCE if hasty or vast else QUICK_PATIENCE if brief else FULL_EFFORT
        self._strategy = replace(strategy, presumes_moments=False) if asks_finiteness(self._goal) else strategy
        self._work = Work(0, prospect)
        self._work.claimed = (self._goal,)
        self.exhausted = False
        """Whether more effort might have found what the last search did not."""
        self._defined: Context | None = None
        self._lacks_a_mean = False
        self.narrowed = False
        """Whether the last proof left out some points at which the goal is defined."""

    @property
    def hints(self) -> list[dict[Sym, Fraction]]:
        return self._work.hints

    @property
    def timed_out(self) -> bool:
        return self._work.timed_out

    @property
    def _prospect(self) -> Prospect:
        return self._work.prospect(self._goal) if self._work.prospect else Prospect.OPEN

    @cached_property
    def _givens(self) -> Context:
        """Earlier lines are written in the author's own symbols, so with them no definition is unfolded at first."""
        folded = replace(self._strategy, unfolds_definitions=False) if self._claim.lemmas else self._strategy
        idle = idle_equations(self._goal, (*self._claim.givens, *self._claim.lemmas), loosely=self._hasty)
        facts = (assume(fact) for fact in assumptions(self._claim) if fact not in idle)
        context = Context(self._work, folded, with_consequences(self._work.indices, facts))
        return with_first_facts(context, self._goal)

    def prove(self, effort: int = FULL_EFFORT, *, unless_contradictory: bool = False) -> Proof | None:
        """Givens that may clash are worth a look first, since a clash makes the whole search needless."""
        self._work.left, self._work.cut_short, self.exhausted = effort, False, False
        try:
            if unless_contradictory and self._clashes():
                return None
            return self._prove(effort)
        except STOPPED as stop:
            self.exhausted = isinstance(stop, OutOfWork)
            return None
        finally:
            self._work.release()

    def _clashes(self) -> bool:
        """Taking in the givens is charged to the search for the goal, and the look for a clash is not."""
        work = self._givens.work
        left, cut_short = work.left, work.cut_short
        clash = self.contradiction()
        work.left, work.cut_short = left, cut_short
        return clash is not None

    def _prove(self, effort: int) -> Proof | None:
        """Most searches fail at the goal, so it is first tried under every condition that is not quick to show."""
        context = self._givens
        context.failed.clear()
        required = conditions(self._goal, self._claim.domains)
        needs = settle(context, required)
        if any(asks_finiteness(need) and need in conjuncts(self._goal) for need in needs.assumed):
            return None  # It would be proved on condition that it holds.
        ranges = [condition for condition in proper_ranges(self._goal) if not needs.context.shows(condition)]
        found = self._under(needs, ranges, effort)
        if found is None or not found.needs:
            return found
        self._work.left = effort
        patience = min(self._patience, USUAL_EFFORT // 2)
        with suppress(*STOPPED):
            recurs = any(entries(need) for need in needs.assumed)
            if recurs and (signs := invariant_signs(context, self._goal)):
                context = context.knowing(*signs)
            fewer = settle(context, required, patience=patience)
            if len(fewer.shown) < len(required) and context.equations.folded:
                fewer = settle(context.using(unfolds_definitions=True), required, patience=patience)
            if len(fewer.assumed) < len(needs.assumed):
                needs, found = fewer, self._under(fewer, ranges, effort) or found
        if any(condition in found.needs for condition in ranges):
            with suppress(*STOPPED):
                self._work.left = effort // 4
                found = self._under(needs, [], 0) or found
        return found

    def _under(self, needs: Needs, ranges: list[Formula], effort: int) -> Proof | None:
        context = needs.context.assuming(*ranges) if ranges else needs.context
        if context.equations.folded and effort:
            self._work.left = min(self._work.left, effort // 3)
        tried: set[Formula] = set()
        for attempt in self._variants(context):
            with suppress(OutOfWork, RecursionError):
                if theorem := self._by_tactics(attempt, tried):
                    assumed = [condition for condition in ranges if condition in theorem.hypotheses]
                    means = [need for need in self._work.supposed_means if need in theorem.hypotheses]
                    self.narrowed, self._defined = bool(needs.instead or means), context
                    sequent = from_theorems(self._claim, theorem, needs.shown, [*needs.instead, *assumed, *means])
                    return Proof(self._claim, sequent, theorem)
            self.exhausted |= self._work.left < 0 or self._work.cut_short
            self._work.left = max(self._work.left, effort // (3 if self._hasty else 2))
        return None

    def _by_tactics(self, context: Context, tried: set[Formula]) -> Theorem | None:
        """A variant that leaves the goal in a normal form that was `tried` gives a short proof, or none."""
        patience = self._patience
        if isinstance(self._goal, Rel):
            normal = context.full.formula(self._goal)
            # The instances of a law may differ between variants, though the goal does not.
            if self._quick and normal in tried and not (context.strategy.supposes_means or _has_laws(context, normal)):
                patience = HASTY_PATIENCE
            if self._quick and not context.strategy.uses_equations:
                patience = HASTY_PATIENCE
            tried.add(normal)
            # Where the samples mislead, a line that they could not meet soon settles the goal.
            if self._quick and normal is not TRUE and self._prospect is not Prospect.OPEN:
                patience = min(patience, HASTY_PATIENCE // 2 if self._hasty else QUICK_EFFORT)
        with self._work.at_most(patience):
            return context.prove(self._goal, self._strategy.depth)

    def _variants(self, context: Context) -> Iterator[Context]:
        """Rewriting by an equation can hide what a proof needs, so the search is repeated with less of it.

        The last resort is to suppose the means that a rule asked for.
        """
        self._work.lacks_a_mean = self._lacks_a_mean
        yield context
        self._lacks_a_mean = self._work.lacks_a_mean and context.strategy.presumes_moments
        if self._prospect is Prospect.HOPELESS:
            return
        if context.equations.folded:
            yield (context := context.using(unfolds_definitions=True))
        elif context.equations.definitions:
            yield context.using(unfolds_definitions=False)
        if context.equations.spared:
            yield context.using(spares_mentioned=False)
        if self._quick and self._prospect is Prospect.DOUBTFUL:
            return
        if context.equations.has_rules and (self._quick or not self._hasty):
            yield context.using(uses_equations=False)
        if self._lacks_a_mean:
            yield context.using(supposes_means=True)

    def closed_forms(self, *terms: Term) -> list[Term] | None:
        """Terms that the kernel shows to equal these, if the givens make the goal defined."""
        self._work.left = QUICK_EFFORT
        try:
            needs = settle(self._givens, conditions(self._goal, self._claim.domains))
            if needs.assumed:
                return None
            full = self._givens.using(keeps_parameters=True).full
            values = [full.term(term) for term in terms]
            for term, value in zip(terms, values, strict=True):
                full.conclude(Rel("=", term, value))
            return values
        except STOPPED:
            return None
        finally:
            self._work.release()

    def limit(self) -> Term | None:
        """The limit that the kernel finds for the body of a goal about one."""
        self._work.left = QUICK_EFFORT
        try:
            found = limit_of(self._givens, self._goal) if isinstance(self._goal, Tends) else None
            return found.conclusion.value if found and isinstance(found.conclusion, Tends) else None
        except STOPPED:
            return None
        finally:
            self._work.release()

    def contradiction(self, *needs: Formula) -> Proof | None:
        """A proof of falsehood from the givens, and the needs of the last proof."""
        self._work.left = QUICK_EFFORT
        try:
            context = self._defined if needs and self._defined else self._givens
            clash = decide(context, FALSE, gather(context, [], _samples(context), rounds=2), USUAL_LIMIT)
            claim = replace(self._claim, goal=FALSE, givens=(*self._claim.givens, *needs))
            return Proof(claim, from_theorems(claim, clash), clash) if clash else None
        except STOPPED:
            return None
        finally:
            self._work.release()


def _has_laws(context: Context, goal: Formula) -> bool:
    """Whether the goal applies a function of vectors, in a variant that unfolds the definitions of their points."""
    applies = any(ALL in walk(*entry.args) for entry, _ in entries(goal))
    return applies and context.has_notions and context.strategy.uses_equations and not context.equations.folded


def _samples(context: Context) -> list[Theorem]:
    """The facts, and each statement for all values at the start of its range."""
    found = list(context.facts)
    for universal in context.universals:
        if instance := universal.at(context, universal.first_binding()):
            found += context.normalised(instance)
    return found


def proves(claim: Claim, effort: int = USUAL_EFFORT) -> bool:
    """Whether the kernel proved the goal wherever it is defined."""
    return Prover(claim).prove(effort) is not None


def is_contradictory(claim: Claim, *more: Formula) -> bool:
    return Prover(replace(claim, givens=(*claim.givens, *more))).contradiction() is not None
