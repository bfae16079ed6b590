"""One step as the engine sees it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from proofcheck.terms.nodes import Formula, Sym, Term

Domains: TypeAlias = Mapping[str, tuple[tuple[Term, Term] | None, ...]]
"""For each family, the least and greatest index of each slot; None for a slot that takes any real number."""


@dataclass(frozen=True)
class Claim:
    """The goal holds for every value of the free symbols that meets the givens.

    Nothing is implicit: a given that holds for every index is a `Forall`, and the range of an index that is
    free in the goal is among the givens. An entry of a family outside its domain is undefined.
    """

    goal: Formula
    givens: tuple[Formula, ...] = ()
    domains: Domains = field(default_factory=dict)
    for_some: tuple[Sym, ...] = ()
    """Constants introduced by "for some". A counterexample must work for every value that their givens allow."""
    lemmas: tuple[Formula, ...] = ()
    """Consequences of the givens, proved earlier. A proof may use them; a counterexample meets them unasked."""
    sizes: Mapping[str, tuple[Term, Term]] = field(default_factory=dict)
    """The numbers of rows and columns of each matrix whose size is declared."""

    @property
    def identity(self) -> Hashable:
        """Equal for equal claims, so that a result can be remembered under it."""
        return self.goal, self.givens, self.lemmas, self.for_some, tuple(self.domains.items()), *self.sizes.items()
