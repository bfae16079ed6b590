"""What is known at one point of a proof, and the quick questions that normalising asks about it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeAlias

from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.normal import Normaliser, gap
from proofcheck.kernel.polynomial import Poly
from proofcheck.kernel.ring import ANY_SIGN, SIGNS_OF, Signs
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
from proofcheck.prove.arithmetic import QUICK_LIMIT, decide, gather
from proofcheck.prove.equations import Equations, unfolding
from proofcheck.prove.existence import show_existence
from proofcheck.prove.measurability import show_determined
from proofcheck.prove.shapes import leaves
from proofcheck.prove.universals import Universal
from proofcheck.prove.work import Work
from proofcheck.terms import (
    TRUE,
    ZERO,
    And,
    Determined,
    Distributional,
    Forall,
    Formula,
    Implies,
    Node,
    Rel,
    Relation,
    Sym,
    Term,
    conjuncts,
    substitute,
    within,
)

Lemmas: TypeAlias = Callable[["Context", Term], Iterable[Theorem]]
Rewriter: TypeAlias = Callable[["Context", Term], Theorem | None]
Tactic: TypeAlias = Callable[["Context", Formula, int], Theorem | None]


@dataclass(frozen=True)
class Strategy:
    """What a search may use."""

    lemmas: tuple[Lemmas, ...] = ()
    """Cheap facts about one atom, such as its sign."""
    rewriters: tuple[Rewriter, ...] = ()
    """Equations whose left side has an atom as its normal form, and whose right side is simpler."""
    late_rewriters: tuple[Rewriter, ...] = ()
    """The same, for those that only pay where a known equation then applies."""
    tactics: tuple[Tactic, ...] = ()
    """Ways to prove a goal with subgoals no deeper than the last argument, in the order tried."""
    depth: int = 4
    """How deep subgoals may nest below the claim."""
    unfolds_definitions: bool = True
    uses_equations: bool = True


@dataclass(frozen=True)
class _Oracle:
    sign: Callable[[Term], Theorem | None]
    shows: Callable[[Formula], Theorem | None]
    rewrite: Callable[[Term], Theorem | None]
    spend: Callable[[int], None]


class Context:
    """Known theorems, sorted by use.

    Three normalisers share them: `bare` rewrites nothing, `plain` adds definitions and the strategy's rewriters,
    and `full` adds the other equations. Each layer states its rewriting theorems with the one below.
    """

    def __init__(self, work: Work, strategy: Strategy, known: Iterable[Theorem]) -> None:
        self.work, self.strategy = work, strategy
        self.known = list({part.conclusion: part for theorem in known for part in _flattened(self, theorem)}.values())
        self.universals = [Universal(theorem) for theorem in self.known if isinstance(theorem.conclusion, Forall)]
        self.facts: list[Theorem] = []
        """The statements without a leading "for all", in normal form."""
        self.equations = Equations(self)
        self.failed: dict[Formula, int] = {}
        self._shown: dict[Formula, Theorem | None] = {theorem.conclusion: theorem for theorem in self.known}
        self._signs: dict[Term, Theorem | None] = {}
        self._lemmas: dict[Node, list[Theorem]] = {}
        self._rewritten: dict[tuple[Term, tuple[Rewriter, ...]], Theorem | None] = {}
        self.forget()
        self._load()

    def forget(self) -> None:
        """Drop what was worked out before the latest fact or equation was added."""
        rewriters = (lambda _: None, self._rewrite_by_rule, self._rewrite_by_any)
        oracles = [_Oracle(self.sign, self.shows, rewrite, self.work.spend) for rewrite in rewriters]
        self.bare, self.plain, self.full = (Normaliser(oracle, self.work.indices) for oracle in oracles)
        self._shown = {formula: theorem for formula, theorem in self._shown.items() if theorem}
        self._signs = {term: proof for term, proof in self._signs.items() if proof and _is_strict(proof)}
        self._lemmas, self._rewritten = {}, {}
        self.instances: dict[tuple[object, ...], list[Theorem]] = {}

    def _load(self) -> None:
        """Short facts go first, since they give the signs on which the normal forms of longer ones depend."""
        ground = [theorem for theorem in self.known if not isinstance(theorem.conclusion, Forall | Distributional)]
        ground.sort(key=lambda theorem: len(theorem.conclusion.key))
        for theorem in ground:
            self.facts.extend(self.normalised(theorem))
            if not all(proof and _is_strict(proof) for proof in self._signs.values()):
                self.forget()
        first, self.facts = self.facts, list(self.facts)
        oriented = self.equations.collect()
        if oriented or self._signs or len(ground) > 1:
            again = [part for theorem in ground for part in self.normalised(theorem)]
            kept = [part for theorem in first for part in self.normalised(theorem)] if oriented else []
            self.facts = list({fact.conclusion: fact for fact in (*again, *kept, *self._still_normal(first))}.values())
            self._shown = {formula: theorem for formula, theorem in self._shown.items() if theorem}
            self._signs = {term: theorem for term, theorem in self._signs.items() if theorem}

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

    def normalised(self, theorem: Theorem) -> list[Theorem]:
        return separate(self.full.simplify(theorem))

    def assuming(self, *formulas: Formula) -> "Context":
        return self.knowing(*map(assume, formulas))

    def knowing(self, *theorems: Theorem) -> "Context":
        return Context(self.work, self.strategy, [*self.known, *theorems])

    def using(self, **changes: object) -> "Context":
        """The same knowledge under a strategy with these fields changed."""
        return Context(self.work, replace(self.strategy, **changes), self.known)  # type: ignore[arg-type]

    def fresh_index(self, lower: Term, upper: Term, *avoid: Node, like: Sym | None = None) -> Sym:
        """A variable that stands for any value in the range. Its range is known wherever it appears."""
        assumed = [hypothesis for theorem in self.known for hypothesis in theorem.hypotheses]
        indirect = self.work.indices.reachable(*avoid, lower, upper)
        return self.work.indices.pick(lower, upper, *avoid, *indirect, *assumed, like=like)

    def gap(self, relation: Rel) -> Poly:
        """The polynomial that the relation compares with 0."""
        return self.full.poly(gap(relation)[1])

    def lemmas_about(self, atom: Node) -> list[Theorem]:
        if atom not in self._lemmas and isinstance(atom, Term):
            self._lemmas[atom] = []
            ends = self.work.indices.ranges.get(atom) if isinstance(atom, Sym) else None
            found = list(map(assume, within(atom, *ends))) if ends else []
            self._lemmas[atom] = [part for lemma in found for part in self.normalised(lemma)]
            found += [lemma for source in self.strategy.lemmas for lemma in source(self, atom)]
            self._lemmas[atom] = [part for lemma in found for part in self.normalised(lemma)]
        return self._lemmas.get(atom, [])

    def sign(self, term: Term) -> Theorem | None:
        """The strongest comparison of the term with 0 that is quick to show."""
        if term not in self._signs:
            self._signs[term] = None
            self._signs[term] = self._sign(term)
        return self._signs[term]

    def _sign(self, term: Term) -> Theorem | None:
        def compared(op: Relation) -> Theorem | None:
            return self.shows(Rel(op, term, ZERO))

        if known := self._shown.get(Rel(">", term, ZERO)):
            return known
        if weak := compared(">="):
            self._signs[term] = weak
            return compared(">") or weak
        if weak := compared("<="):
            return compared("<") or weak
        return compared("!=")

    def signs(self, poly: Poly) -> Signs:
        theorem = self.sign(pl.to_term(poly))
        return SIGNS_OF[theorem.conclusion.op] if theorem and isinstance(theorem.conclusion, Rel) else ANY_SIGN

    def shows(self, condition: Formula) -> Theorem | None:
        """The condition, if facts, their instances and single-atom lemmas give it at little cost."""
        if condition not in self._shown:
            self._shown[condition] = None
            self._shown[condition] = self.introduce(condition, self.shows) or self._shows(condition)
        return self._shown[condition]

    def _shows(self, condition: Formula) -> Theorem | None:
        if isinstance(condition, Determined):
            return show_determined(self, condition)
        if isinstance(condition, And | Forall):
            return None
        if existence := show_existence(self, condition):
            return existence
        normal = self.full.formula(condition)
        if normal is TRUE:
            return self.full.conclude(condition)
        found = decide(self, normal, gather(self, [normal]), QUICK_LIMIT)
        return found and self.full.conclude(condition, found)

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

    def detach(self, theorem: Theorem) -> Theorem | None:
        """The conclusion of an implication whose conditions can be shown."""
        while isinstance(theorem.conclusion, Implies) and not _is_pointwise(theorem.conclusion, self):
            conditions = self.shows(And(tuple(conjuncts(theorem.conclusion.premise))))
            if conditions is None:
                return None
            theorem = modus_ponens(theorem, conditions)
        return theorem

    def prove(self, goal: Formula, depth: int) -> Theorem | None:
        """The goal, by the first of the strategy's tactics that succeeds."""
        if known := self._shown.get(goal):
            return known
        if self.failed.get(goal, -1) >= depth:
            return None
        self.failed[goal] = depth
        proof = self._prove(goal, depth)
        if proof:
            self._shown[goal] = proof
        return proof

    def _prove(self, goal: Formula, depth: int) -> Theorem | None:
        if isinstance(goal, And | Forall):
            return self.introduce(goal, lambda part: self.prove(part, depth))
        if isinstance(goal, Implies) and not goal.premise.varies:
            proof = self.assuming(goal.premise).prove(goal.conclusion, depth)
            return proof and discharge(proof, goal.premise)
        if self.full.formula(goal) is TRUE:
            return self.full.conclude(goal)
        for tactic in self.strategy.tactics:
            try:
                if proof := tactic(self, goal, depth):
                    return proof
            except RuleError:
                continue  # The search proposed something that the kernel refused.
        return None

    def _rewrite_by_rule(self, atom: Term) -> Theorem | None:
        return self._rewrite(atom, (unfolding, *self.strategy.rewriters))

    def _rewrite_by_any(self, atom: Term) -> Theorem | None:
        found = self._rewrite_by_rule(atom) or self.equations.solved_for(atom)
        return found or self._rewrite(atom, self.strategy.late_rewriters)

    def _rewrite(self, atom: Term, rewriters: tuple[Rewriter, ...]) -> Theorem | None:
        key = (atom, rewriters)
        if key not in self._rewritten:
            self._rewritten[key] = None
            for rewriter in rewriters:
                with suppress(RuleError):
                    if equation := rewriter(self, atom):
                        self._rewritten[key] = self.bare.restate(equation, atom)
                        break
        return self._rewritten.get(key)


def _is_strict(sign: Theorem) -> bool:
    return isinstance(sign.conclusion, Rel) and sign.conclusion.op in ("<", ">")


def _is_pointwise(implication: Implies, context: Context) -> bool:
    """Whether the premise holds at some outcomes only, so that the implication is itself the useful fact."""
    return implication.premise.varies and context.shows(And(tuple(conjuncts(implication.premise)))) is None


def _flattened(context: Context, theorem: Theorem) -> list[Theorem]:
    """Conjuncts apart, also under "for all"."""
    match theorem.conclusion:
        case And():
            return [leaf for part in separate(theorem) for leaf in _flattened(context, part)]
        case Forall(index, lower, upper, body) if isinstance(_innermost(body), And) and not (
            lower.varies or upper.varies
        ):
            point = context.work.indices.pick(lower, upper, theorem.conclusion, *theorem.hypotheses, like=index)
            inside = instantiate(theorem, point)
            if ranged := within(point, lower, upper):
                inside = modus_ponens(inside, *map(assume, ranged))
            return [generalise(part, point, lower, upper) for part in _flattened(context, inside)]
    return [theorem]


def _innermost(formula: Formula) -> Formula:
    return _innermost(formula.body) if isinstance(formula, Forall) else formula
