"""One subgoal of the scalar search, and the ways in which its proof is put together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.kernel.theorem import RuleError, Theorem, discharge
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT
from proofcheck.prove.scalar.region import Region
from proofcheck.terms import TRUE, ZERO, Formula, Or, Rel, Relation, Sym, Term, variables

Move: TypeAlias = Callable[["Goal"], Theorem | None]
UNITS_PER_SUBGOAL = 20
DEPTH = 7


@dataclass
class Search:
    """What all subgoals of one goal share."""

    closing: tuple[Move, ...]
    reducing: tuple[Move, ...]
    """Moves that leave no subgoal, and moves that do, in the order tried."""
    written: tuple[Term, ...]
    """Functions as the author applied them, which the normal form has taken apart."""
    subgoals_left: int
    inner_variables: list[Sym] = field(default_factory=list)


@dataclass(frozen=True)
class Goal:
    search: Search
    region: Region
    relation: Rel
    depth: int = DEPTH
    used: frozenset[object] = frozenset()
    """Steps that this branch has taken, and must not take again."""

    @property
    def op(self) -> Relation:
        return gap(self.relation)[0]

    @cached_property
    def poly(self) -> Poly:
        return self.region.full.poly(gap(self.relation)[1])

    @cached_property
    def term(self) -> Term:
        return pl.to_term(self.poly)

    @cached_property
    def variables(self) -> list[Sym]:
        return variables(self.term)

    def prove(self) -> Theorem | None:
        region = self.region
        if region.points.refutes(self.relation):
            return None
        if region.full.formula(self.relation) is TRUE:
            return region.full.conclude(self.relation)
        self.search.subgoals_left -= 1
        region.work.spend(UNITS_PER_SUBGOAL)
        for move in (*self.search.closing, *(self.search.reducing if self.depth > 0 else ())):
            if self.search.subgoals_left < 0:
                break
            try:
                if proof := move(self):
                    return proof
            except RuleError:
                continue  # The move proposed something that the kernel refused.
        return None

    def then(self, relation: Rel, region: Region | None = None, using: object = None, cost: int = 1) -> Theorem | None:
        """A proof of a subgoal."""
        used = self.used if using is None else self.used | {using}
        return replace(
            self, relation=relation, region=region or self.region, depth=self.depth - cost, used=used
        ).prove()

    def signed(self, term: Term) -> Rel:
        """That the term compares with 0 as the gap must."""
        return Rel(self.op, term, ZERO)

    def by_cases(
        self, cases: Sequence[Formula], parts: Callable[[Formula], Region] | None = None, cost: int = 0
    ) -> Theorem | None:
        """The goal in each case. `parts` gives the region of a case, and must assume nothing else."""
        closed = [self.region.shows(Or(tuple(cases)))]
        for case in cases:
            if not closed[-1]:
                return None
            part = parts(case) if parts else self.region.assuming(case).renewed()
            proof = self.then(self.relation, part, using=tuple(cases), cost=cost)
            closed.append(proof and discharge(proof, case))
        return self.follows(self.relation, closed)

    def follows(self, conclusion: Formula, premises: Sequence[Theorem | None]) -> Theorem | None:
        """By logic and linear arithmetic on the terms just as they are written."""
        if not all(premises):
            return None
        return self.region.work.ask(conclusion, list(filter(None, premises)), Method.LINEAR, QUICK_LIMIT).theorem
