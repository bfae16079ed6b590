"""The part of a context that its own machinery builds on: facts in normal form, and quick questions about them."""

from abc import ABC, abstractmethod

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import Normaliser, gap
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.kernel.normal.ring import ANY_SIGN, SIGNS_OF, Signs
from proofcheck.kernel.theorem import Theorem, modus_ponens, separate
from proofcheck.prove.engine.memory import Memory
from proofcheck.prove.engine.work import Work, empty_afterwards
from proofcheck.terms import ZERO, And, Formula, Implies, Node, Rel, Relation, Sym, Term, conjuncts, symbol_names


class Knowledge(ABC):
    """Three normalisers share the facts: `bare` rewrites nothing, `plain` adds definitions and the strategy's
    rewriters, and `full` adds the other equations. Each layer states its rewriting theorems with the one below.
    """

    known: list[Theorem]
    bare: Normaliser
    plain: Normaliser
    full: Normaliser

    def __init__(self, work: Work) -> None:
        empty_afterwards(self)
        self.work = work
        self.memory = Memory()
        self.facts: list[Theorem] = []
        """The statements without a leading "for all", in normal form."""
        self.names: dict[Formula, Sym] = {}
        """What each normal form of a definition defines."""
        self.aims: list[Formula] = []
        """The goal at hand, after those that it serves. They show what the author wrote."""

    @abstractmethod
    def shows(self, condition: Formula) -> Theorem | None:
        """The condition, if facts, their instances and single-atom lemmas give it at little cost."""

    @abstractmethod
    def lemmas_about(self, atom: Node) -> list[Theorem]:
        """Cheap facts about one atom, in normal form. For an index, they are its range."""

    def forget(self) -> None:
        """Drop what was worked out before the latest fact or equation was added."""
        self.memory.forget()

    def normalised(self, theorem: Theorem) -> list[Theorem]:
        normal = self.full.simplify(theorem)
        match theorem.conclusion:
            case Rel("=", Sym() as name, value) if name.name not in symbol_names(value):
                self.names[normal.conclusion] = self.bare.entries_normalised(name)
        return separate(normal)

    def fresh_index(self, lower: Term, upper: Term, *avoid: Node, like: Sym | None = None) -> Sym:
        """A variable that stands for any value in the range. Its range is known wherever it appears."""
        assumed = [hypothesis for theorem in self.known for hypothesis in theorem.hypotheses]
        indirect = self.work.indices.reachable(*avoid, lower, upper)
        return self.work.indices.pick(lower, upper, *avoid, *indirect, *assumed, like=like)

    def gap(self, relation: Rel) -> Poly:
        """The polynomial that the relation compares with 0."""
        return self.full.poly(gap(relation)[1])

    def sign(self, term: Term) -> Theorem | None:
        """The strongest comparison of the term with 0 that is quick to show."""

        def compared(op: Relation) -> Theorem | None:
            return self.shows(Rel(op, term, ZERO))

        if weak := compared(">="):
            return compared(">") or weak
        if weak := compared("<="):
            return compared("<") or weak
        return compared("!=")

    def signs(self, poly: Poly) -> Signs:
        theorem = self.sign(pl.to_term(poly))
        return SIGNS_OF[theorem.conclusion.op] if theorem and isinstance(theorem.conclusion, Rel) else ANY_SIGN

    def detach(self, theorem: Theorem) -> Theorem | None:
        """The conclusion of an implication whose conditions can be shown."""
        while isinstance(theorem.conclusion, Implies) and not _is_pointwise(theorem.conclusion, self):
            conditions = self.shows(And(tuple(conjuncts(theorem.conclusion.premise))))
            if conditions is None:
                return None
            theorem = modus_ponens(theorem, conditions)
        return theorem


def _is_pointwise(implication: Implies, context: Knowledge) -> bool:
    """Whether the premise holds at some outcomes only, so that the implication is itself the useful fact."""
    return implication.premise.varies and context.shows(And(tuple(conjuncts(implication.premise)))) is None
