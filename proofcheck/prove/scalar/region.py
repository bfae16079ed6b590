"""Facts about some real numbers, with points that meet them.

This is to scalar goals what a `Context` is to a claim. It is cheap to extend, and its points answer most
questions that have no proof before z3 is asked.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from types import SimpleNamespace
from typing import cast

from proofcheck.kernel.arithmetic.intervals import Ranges
from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import Normaliser
from proofcheck.kernel.normal.ring import Oracle
from proofcheck.kernel.theorem import RuleError, Theorem, assume, conjoin, modus_ponens, separate
from proofcheck.prove.algebra.elementary import constant_bounds, elementary_signs, factorials
from proofcheck.prove.algebra.trigonometry import angle_facts, angles
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, USUAL_LIMIT, is_box
from proofcheck.prove.engine.relevance import pruned
from proofcheck.prove.engine.work import Work, empty_afterwards
from proofcheck.prove.sampling.floats import Points
from proofcheck.prove.scalar.forms import functions, linear_in, polynomial_of
from proofcheck.prove.scalar.inverses import by_inverse
from proofcheck.prove.scalar.samples import ENOUGH, Limit, disturbed, draw, has_both_signs
from proofcheck.prove.shapes import is_linear, leaves
from proofcheck.terms import (
    FALSE,
    TRUE,
    And,
    Call,
    Div,
    Formula,
    Implies,
    Neg,
    Node,
    Or,
    Rel,
    Relation,
    Sym,
    Term,
    conjuncts,
    variables,
)

UNITS_PER_DRAW = 30
MAX_RESOLVED = 4
"""Each guarded fact costs a query to be freed of its guard."""


class Region:
    def __init__(
        self, work: Work, facts: Sequence[Theorem], names: Sequence[Sym], parent: "Region | None" = None
    ) -> None:
        """The facts are in normal form."""
        empty_afterwards(self)
        self.work, self.facts, self.variables = work, list(facts), list(names)
        self.values: dict[Term, Theorem] = dict(parent.values) if parent else {}
        """Equations that fix a variable."""
        self._shown: dict[Formula, Theorem | None] = {fact.conclusion: fact for fact in facts}
        self._lemmas: dict[Node, list[Theorem]] = {}
        self._rewritten: dict[Term, Theorem | None] = {}
        if parent:
            self._shown |= {formula: proof for formula, proof in parent._shown.items() if proof}
        self.points = Points({}, 0)
        self._ranges = Ranges(facts)
        self.bare, self.full = (
            Normaliser(
                cast(Oracle, SimpleNamespace(shows=self.shows, rewrite=rewrite, spend=work.spend)),
                work.indices,
            )
            for rewrite in (lambda _: None, self._rewrite)
        )

    def assuming(self, *conditions: Formula, points: Points | None = None) -> "Region":
        """The part where the conditions hold. `points` has values for any new variable."""
        assumed = list(map(assume, conditions))
        facts = [*self.facts, *(part for theorem in assumed for part in self.normalised(theorem))]
        part = Region(self.work, facts, variables(*self.variables, *conditions), self)
        part._shown |= {theorem.conclusion: theorem for theorem in assumed}
        part.points = points or self.points.where(self.points.meets(And(conditions)))
        if part.points.count < ENOUGH:
            part.sample()
        return part

    def renewed(self) -> "Region":
        """The same region, with its facts in the normal form that it now gives them, and without their guards."""
        stale = [
            fact
            for fact in self.facts
            if self.values or not all(isinstance(leaf, Sym) for leaf in leaves(fact.conclusion))
        ]
        again = [part for fact in stale for part in self.normalised(fact)]
        self.facts += [fact for fact in again if all(fact.conclusion is not old.conclusion for old in self.facts)]
        choices = [fact.conclusion for fact in self.facts if isinstance(fact.conclusion, Or)]
        options = [part for choice in choices for part in _disjuncts(choice) if functions(part)]
        self.facts += filter(None, map(self.shows, options[:MAX_RESOLVED]))
        self._ranges = Ranges(self.facts)
        return self

    def sample(self) -> None:
        self.work.spend(UNITS_PER_DRAW)
        drawn = draw(self.variables, [fact.conclusion for fact in self.facts], self.limits)
        self.points = drawn if drawn.count >= self.points.count else self.points

    @cached_property
    def limits(self) -> list[Limit]:
        found = []
        for relation in (fact.conclusion for fact in self.facts):
            if isinstance(relation, Rel) and relation.op != "!=":
                poly = polynomial_of(relation.lhs)
                for variable in variables(relation):
                    if line := linear_in(poly, variable):
                        slope, rest = map(pl.to_term, line)
                        found.append(Limit(variable, slope, Div(Neg(rest), slope), relation.op == "="))
        return found

    def normalised(self, theorem: Theorem) -> list[Theorem]:
        return [part for part in separate(self.full.simplify(theorem)) if part.conclusion is not TRUE]

    def shows(self, condition: Formula) -> Theorem | None:
        if condition not in self._shown:
            self._shown[condition] = None
            if not self.points.refutes(condition):
                self._shown[condition] = self._shows(condition)
        return self._shown[condition]

    def _shows(self, condition: Formula) -> Theorem | None:
        if isinstance(condition, And):
            proofs = list(map(self.shows, condition.parts))
            return conjoin(*filter(None, proofs)) if all(proofs) else None
        return self.by_arithmetic(condition) or by_inverse(self, condition)

    def detach(self, theorem: Theorem, *shown: Theorem) -> Theorem | None:
        """The conclusion of an implication whose conditions, apart from those already shown, can be."""
        if not isinstance(theorem.conclusion, Implies):
            return theorem
        self._shown |= {each.conclusion: each for each in shown}
        conditions = self.shows(And(tuple(conjuncts(theorem.conclusion.premise))))
        return conditions and modus_ponens(theorem, conditions)

    def by_arithmetic(self, goal: Formula, lemmas: Sequence[Theorem] = (), limit: int = QUICK_LIMIT) -> Theorem | None:
        normal = self.full.formula(goal)
        if normal is TRUE:
            return self.full.conclude(goal)
        if known := self._shown.get(normal) or self._ranges.show(normal):
            return self.full.conclude(goal, known)
        if isinstance(normal, Rel) and normal.op == "!=" and not lemmas and self._may_vanish(normal.lhs):
            return None
        if not lemmas and self._needs_more_than_signs(normal):
            return None
        extra = {part.conclusion: part for lemma in lemmas for part in self.normalised(lemma)}
        if normal in extra:
            return self.full.conclude(goal, extra[normal])
        premises = self._premises(normal, list(extra.values()))
        if is_box(normal, premises) and not lemmas and self.points.count:
            return None
        formulas = [normal, *(premise.conclusion for premise in premises)]
        linear = all(map(is_linear, formulas))
        answer = self.work.ask(normal, premises, Method.LINEAR if linear else Method.CELLS, limit)
        if not (answer.theorem or answer.satisfiable or linear):
            answer = self.work.ask(normal, premises, Method.LINEAR, USUAL_LIMIT)
        return answer.theorem and self.full.conclude(goal, answer.theorem)

    def _may_vanish(self, term: Term) -> bool:
        ruled_out = any(isinstance(fact.conclusion, Rel) and fact.conclusion.op == "!=" for fact in self.facts)
        return not ruled_out and has_both_signs(self.points, term)

    def _needs_more_than_signs(self, goal: Formula) -> bool:
        atoms = functions(goal)
        about = [fact.conclusion for fact in self.facts if functions(fact.conclusion)]
        return bool(atoms) and disturbed(self.points, atoms).refutes(goal, *about)

    def _premises(self, goal: Formula, lemmas: list[Theorem]) -> list[Theorem]:
        """The lemmas, and all facts and single-atom lemmas that shared atoms tie to them or to the goal."""
        chosen = {theorem.conclusion: theorem for theorem in lemmas}
        reached: dict[Node, None] = {}
        pending = [leaf for formula in (goal, *chosen) for leaf in leaves(formula)]
        while new := [leaf for leaf in dict.fromkeys(pending) if leaf not in reached]:
            reached |= dict.fromkeys(new)
            tied = [fact for fact in self.facts if any(leaf in reached for leaf in leaves(fact.conclusion))]
            tied += [lemma for leaf in new for lemma in self._lemmas_about(leaf)]
            pending = [leaf for fact in tied for leaf in leaves(fact.conclusion)]
            chosen |= {fact.conclusion: fact for fact in tied}
        everything = self.facts if goal is FALSE or not self.points.count else []
        return pruned(goal, list((chosen | {fact.conclusion: fact for fact in everything}).values()))

    def _lemmas_about(self, atom: Node) -> list[Theorem]:
        if atom not in self._lemmas and isinstance(atom, Term) and not isinstance(atom, Sym):
            self._lemmas[atom] = []
            found = [
                lemma for source in (elementary_signs, constant_bounds, angle_facts) for lemma in source(self, atom)
            ]
            self._lemmas[atom] = [part for lemma in found for part in self.normalised(lemma)]
        return self._lemmas.get(atom, [])

    def _rewrite(self, atom: Term) -> Theorem | None:
        if isinstance(atom, Sym):
            return self.values.get(atom)
        if atom not in self._rewritten:
            self._rewritten[atom] = None
            with suppress(RuleError):
                equation = self._extreme(atom) or angles(self, atom) or factorials(self, atom)
                self._rewritten[atom] = equation and self.bare.restate(equation, atom)
        return self._rewritten[atom]

    def _extreme(self, atom: Term) -> Theorem | None:
        """The argument that is known to be the maximum or minimum."""
        if isinstance(atom, Call) and atom.function in ("max", "min"):
            for winner in atom.args:
                op: Relation = ">=" if atom.function == "max" else "<="
                if wins := self.shows(And(tuple(Rel(op, winner, other) for other in atom.args if other is not winner))):
                    return self.work.ask(Rel("=", atom, winner), [wins], Method.LINEAR, QUICK_LIMIT).theorem
        return None


def _disjuncts(formula: Formula) -> list[Formula]:
    return [leaf for part in formula.parts for leaf in _disjuncts(part)] if isinstance(formula, Or) else [formula]
