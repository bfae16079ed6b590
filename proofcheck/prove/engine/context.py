"""What is known at one point of a proof, and the quick questions that normalising asks about it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

from proofcheck.kernel.normal.normaliser import Normaliser, is_about_infinity
from proofcheck.kernel.theorem import (
    RuleError,
    Theorem,
    assume,
    conjoin,
    discharge,
    generalise,
    instantiate,
    modus_ponens,
    rename_index,
    separate,
)
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, Premises, decide, gather
from proofcheck.prove.engine.consequences import states_a_notion, with_consequences
from proofcheck.prove.engine.equations import Equations, Rewriting
from proofcheck.prove.engine.universals import Universal
from proofcheck.prove.engine.work import Prospect, Work
from proofcheck.prove.shapes import entries, has_inner_product, has_operator, leaves
from proofcheck.terms import (
    TRUE,
    ZERO,
    And,
    Determined,
    Distributional,
    Forall,
    Formula,
    ForVectors,
    Implies,
    Node,
    Rel,
    Sym,
    Term,
    provided,
    substitute,
    surely,
    walk,
    within,
)

KEY_LENGTH_PER_UNIT = 100
"""Trying a goal at sample points costs in proportion to its size."""

Condition: TypeAlias = Callable[["Context", Formula], Theorem | None]
Lemmas: TypeAlias = Callable[["Context", Term], Iterable[Theorem]]
Rewriter: TypeAlias = Callable[["Context", Term], Theorem | None]
Tactic: TypeAlias = Callable[["Context", Formula, int], Theorem | None]


@dataclass(frozen=True)
class Strategy(Rewriting):
    """What a search may use."""

    conditions: tuple[Condition, ...] = ()
    """Ways to show a side condition that is no arithmetic, such as that a series converges."""
    lemmas: tuple[Lemmas, ...] = ()
    """Cheap facts about one atom, such as its sign."""
    rewriters: tuple[Rewriter, ...] = ()
    """Equations whose left side has an atom (no bare symbol) as its normal form, and whose right side is simpler."""
    late_rewriters: tuple[Rewriter, ...] = ()
    """The same, for those that only pay where a known equation then applies."""
    tactics: tuple[Tactic, ...] = ()
    """Ways to prove a goal with subgoals no deeper than the last argument, in the order tried."""
    costly_tactics: tuple[Tactic, ...] = ()
    """Those that follow, unless the goal is seen to fail at a sample point."""
    presumes_moments: bool = True
    """Whether a mean may be shown to be finite from the convention that a random variable has all moments."""
    supposes_means: bool = False
    """Whether a mean that a rule needs may be supposed to exist, which makes the proof conditional."""
    depth: int = 4
    """How deep subgoals may nest below the claim."""


@dataclass(frozen=True)
class _Oracle:
    shows: Callable[[Formula], Theorem | None]
    rewrite: Callable[[Term], Theorem | None]
    spend: Callable[[int], None]


class Context(Premises):
    """Known theorems, sorted by use, and the search for a goal from them."""

    def __init__(
        self,
        work: Work,
        strategy: Strategy,
        known: Iterable[Theorem],
        parent: "Context | None" = None,
        supposed: Sequence[Formula] = (),
    ) -> None:
        """`known` includes all that the parent knows, so that what was shown there holds here."""
        super().__init__(work)
        self._slight: bool = parent is not None and (parent._slight or parent._loading)
        """It serves to take in one of the parent's premises. If it took in the others, they would each lead back."""
        self.strategy = strategy = replace(strategy, uses_equations=False) if self._slight else strategy
        self.supposed: list[Formula] = [*(parent.supposed if parent else ()), *supposed]
        """What is assumed here beyond the claim's givens."""
        self.known = list({part.conclusion: part for theorem in known for part in flattened(self, theorem)}.values())
        self.universals = [Universal(theorem) for theorem in self.known if isinstance(theorem.conclusion, Forall)]
        self.has_notions = any(states_a_notion(theorem.conclusion) for theorem in self.known)
        self.equations = Equations(self, self.universals, strategy)
        self.failed: dict[Formula, int] = {}
        self.kept: dict[object, Any] = {}
        """Results that are too dear to work out again after each new fact."""
        self.instantiating = []
        self.squares = {}
        self._unsure = False
        """Whether a side condition failed that a later fact might give."""
        self.memory.answers.update(
            (theorem.conclusion, theorem) for theorem in (parent.memory.proofs() if parent else ())
        )
        self.memory.answers.update((theorem.conclusion, theorem) for theorem in self.known)
        rewriters = (lambda _: None, self._rewrite_by_rule, self._rewrite_by_any)
        oracles = [_Oracle(self._side_condition, rewrite, work.spend) for rewrite in rewriters]
        self.bare, self.plain, self.full = (Normaliser(oracle, work.indices) for oracle in oracles)
        self.memory.tables += [*self.bare.caches, *self.plain.caches, *self.full.caches]
        self._loading: bool = True
        self._load()
        self._loading = False

    def _load(self) -> None:
        """Facts about plain numbers go first: they give the signs on which equations and longer facts depend."""
        ground = [
            theorem
            for theorem in self.known
            if not isinstance(theorem.conclusion, Forall | ForVectors | Distributional)
        ]
        ground.sort(key=lambda theorem: len(theorem.conclusion.key))
        short = [theorem for theorem in ground if not has_operator(theorem.conclusion) or _is_sign(theorem.conclusion)]
        unsure = False
        first: dict[Theorem, list[Theorem]] = {}
        for theorem in short:
            self._unsure = False
            first[theorem] = self.normalised(theorem)
            self.facts += first[theorem]
            if self._unsure:
                unsure = True
                self.forget()
        oriented = self.equations.collect()
        later = [theorem for theorem in ground if theorem not in first and not self._slight]
        if oriented or unsure or later:
            # An equation that is now a rule would only rewrite itself away.
            kept, later = ([each for each in group if each not in self.equations.applied] for group in (short, later))
            stale = (*kept, *(fact for theorem in kept if oriented for fact in first[theorem]))
            again = [part for theorem in stale for part in self.normalised(theorem)]
            self.facts = list({fact.conclusion: fact for fact in (*again, *self._still_normal(self.facts))}.values())
            long: list[Theorem] = []
            for theorem in later:
                with self.work.for_premise(theorem.conclusion):
                    long += self.normalised(theorem)
            self.facts += long
            self.facts = [fact for fact in self.facts if fact.conclusion is not TRUE]
            self.forget()

    def _still_normal(self, facts: Sequence[Theorem]) -> list[Theorem]:
        """Facts whose atoms are not rewritten. Normalising a fact with its own help may have left nothing of it."""
        return [fact for fact in facts if not any(self.equations.eliminates(leaf) for leaf in leaves(fact.conclusion))]

    def remember(self, theorem: Theorem) -> None:
        """Add a consequence of what is known, if finding it took more than a quick question."""
        if theorem.conclusion not in self.failed:
            return
        self.known.append(theorem)
        if isinstance(theorem.conclusion, Forall):
            self.universals.append(Universal(theorem))
        else:
            self.facts += self.normalised(theorem)
        self.forget()

    def assuming(self, *formulas: Formula) -> "Context":
        return Context(
            self.work,
            self.strategy,
            [*self.known, *with_consequences(self.work.indices, map(assume, formulas))],
            self,
            formulas,
        )

    def knowing(self, *theorems: Theorem) -> "Context":
        return Context(self.work, self.strategy, [*self.known, *theorems], self)

    def without(self, unwanted: Callable[[Formula], bool]) -> "Context":
        kept = tuple(theorem for theorem in self.known if not unwanted(theorem.conclusion))
        if len(kept) == len(self.known):
            return self
        if (key := (kept, self._loading)) not in self.kept:
            self.kept[key] = Context(self.work, self.strategy, kept, self)
        narrower: Context = self.kept[key]
        return narrower

    def using(self, **changes: object) -> "Context":
        """The same knowledge under a strategy with these fields changed."""
        return Context(self.work, replace(self.strategy, **changes), self.known, self)  # type: ignore[arg-type]

    def lemmas_about(self, atom: Node) -> list[Theorem]:
        return (isinstance(atom, Term) and self.memory.recall(("lemmas", atom), lambda: self._lemmas(atom))) or []

    def _lemmas(self, atom: Term) -> list[Theorem]:
        if isinstance(atom, Sym) and atom in self.work.indices.ranges:
            found = list(map(assume, within(atom, *self.work.indices.ranges[atom])))
        else:
            found = [lemma for source in self.strategy.lemmas for lemma in source(self, atom)]
        return [part for lemma in found for part in self.normalised(lemma)]

    def _side_condition(self, condition: Formula) -> Theorem | None:
        theorem = self.shows(condition)
        self._unsure = self._unsure or theorem is None
        match condition:
            case Rel(">=", total, _) if theorem and has_inner_product(total) and len(self.full.poly(total)) > 1:
                self.squares[condition] = theorem
        return theorem

    def shows(self, condition: Formula) -> Theorem | None:
        return self.memory.recall(condition, lambda: self.introduce(condition, self.shows) or self._shows(condition))

    def _shows(self, condition: Formula) -> Theorem | None:
        for show in self.strategy.conditions:
            if proof := show(self, condition):
                return proof
        if isinstance(condition, And | Forall | Determined):
            return None
        normal = self.full.formula(condition)
        if normal is TRUE:
            return self.full.conclude(condition)
        found: Theorem | None = None
        premises: list[Theorem] | None = None
        for rounds in (0, 1) if self.universals else (0,):
            fewer, premises = premises, self._tied_to(normal, rounds)
            if fewer != premises and (found := decide(self, normal, premises, QUICK_LIMIT)):
                break
        return found and self.full.conclude(condition, found)

    def _tied_to(self, normal: Formula, rounds: int) -> list[Theorem]:
        """The premises of a quick question, which is usually one of several about the same atoms."""
        question = (leaves(normal), rounds, len(self.squares), *self.instantiating)
        find = partial(gather, self, [normal], rounds=rounds, quick=True)
        return self.memory.recall(question, find) or find()

    def introduce(self, goal: Formula, prove: Callable[[Formula], Theorem | None]) -> Theorem | None:
        """Prove a conjunction part by part, or a statement for all values at an arbitrary one."""
        match goal:
            case And(parts):
                proofs: list[Theorem] = []
                for part in parts:
                    if (proof := prove(part)) is None:
                        return None
                    proofs.append(proof)
                return conjoin(*proofs)
            case Forall(index, lower, upper, body) if not lower.varies and not upper.varies:
                arbitrary = self.fresh_index(lower, upper, goal, like=index)
                proof = prove(substitute(body, {index: arbitrary}))
                return proof and rename_index(generalise(proof, arbitrary, lower, upper), goal)
        return None

    def prove(self, goal: Formula, depth: int) -> Theorem | None:
        """The goal, by the first of the strategy's tactics that succeeds."""
        known: Theorem | None = self.memory.answers.get(goal)
        if known:
            return known
        if self.failed.get(goal, -1) >= depth:
            return None
        self.failed[goal] = depth
        self.aims.append(goal)
        try:
            proof = self._prove(goal, depth)
        finally:
            self.aims.pop()
        if proof:
            self.memory.answers[goal] = proof
        return proof

    def _prove(self, goal: Formula, depth: int) -> Theorem | None:
        if isinstance(goal, And | Forall):
            return self.introduce(goal, lambda part: self.prove(part, depth))
        if isinstance(goal, Implies) and not goal.premise.varies:
            proof = self.assuming(goal.premise).prove(goal.conclusion, depth)
            return proof and discharge(proof, goal.premise)
        if self.full.formula(goal) is TRUE:
            return self.full.conclude(goal)
        subgoal = len(self.aims) > 1
        structured = has_operator(goal) or entries(goal)
        if (subgoal or self.universals) and structured and self._prospect(goal) is Prospect.HOPELESS:
            return None
        if proof := self._by_tactics(self.strategy.tactics, goal, depth):
            return proof
        prospect = self._prospect(goal) if self.strategy.costly_tactics and (depth or structured) else Prospect.OPEN
        if prospect is Prospect.HOPELESS or (
            prospect is Prospect.DOUBTFUL and subgoal and depth < self.strategy.depth - 1
        ):
            return None
        return self._by_tactics(self.strategy.costly_tactics, goal, depth)

    def _by_tactics(self, tactics: tuple[Tactic, ...], goal: Formula, depth: int) -> Theorem | None:
        on_the_claim = len(self.aims) == 1
        for tactic in tactics:
            try:
                proof = self.work.shared(tactic, self, goal, depth) if on_the_claim else tactic(self, goal, depth)
            except RuleError:  # The search proposed something which the kernel refused.
                continue
            if proof:
                return proof
        return None

    def _prospect(self, goal: Formula) -> Prospect:
        if self.work.prospect is None:
            return Prospect.OPEN
        supposed = [
            each
            for each in self.supposed
            if not any(isinstance(node, Rel) and is_about_infinity(node) for node in walk(each))
        ]
        closed = provided(map(surely, supposed), goal)
        for index in sorted(
            self.work.indices.reachable(closed), key=lambda each: -len(self.work.indices.reachable(each))
        ):
            closed = Forall(index, *self.work.indices.ranges[index], closed)
        self.work.spend(len(closed.key) // KEY_LENGTH_PER_UNIT)
        return self.work.prospect(closed)

    def _rewrite_by_rule(self, atom: Term) -> Theorem | None:
        if isinstance(atom, Sym):
            return self._rewrite(atom, (_unfolding,)) if atom.name in self.equations.definitions else None
        return self._rewrite(atom, self.strategy.rewriters)

    def _rewrite_by_any(self, atom: Term) -> Theorem | None:
        found = self._rewrite_by_rule(atom) or self.equations.solved_for(atom)
        return found or (None if isinstance(atom, Sym) else self._rewrite(atom, self.strategy.late_rewriters))

    def _rewrite(self, atom: Term, rewriters: tuple[Rewriter, ...]) -> Theorem | None:
        def first() -> Theorem | None:
            for rewriter in rewriters:
                try:
                    if equation := rewriter(self, atom):
                        return self.bare.restate(equation, atom)
                except RuleError:
                    continue
            return None

        return self.memory.recall((rewriters, atom), first)


def _unfolding(context: Context, atom: Term) -> Theorem | None:
    return context.equations.unfolding(atom)


def _is_sign(formula: Formula) -> bool:
    return isinstance(formula, Rel) and formula.op != "=" and ZERO in (formula.lhs, formula.rhs)


def flattened(context: Context, theorem: Theorem) -> list[Theorem]:
    """Conjuncts apart, also under "for all"."""
    match theorem.conclusion:
        case And():
            return [leaf for part in separate(theorem) for leaf in flattened(context, part)]
        case Forall(index, lower, upper, body) if isinstance(_innermost(body), And) and not (
            lower.varies or upper.varies
        ):
            point = context.work.indices.pick(lower, upper, theorem.conclusion, *theorem.hypotheses, like=index)
            inside = instantiate(theorem, point)
            if ranged := within(point, lower, upper):
                inside = modus_ponens(inside, *map(assume, ranged))
            return [generalise(part, point, lower, upper) for part in flattened(context, inside)]
    return [theorem]


def _innermost(formula: Formula) -> Formula:
    return _innermost(formula.body) if isinstance(formula, Forall) else formula
