"""The premises against which a failing step is weighed, and what sampling shows of it under them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from proofcheck.judging.advice.free_values import freed, with_free_values
from proofcheck.judging.advice.sieve import Sieve, sieve_for
from proofcheck.judging.document.accusing.chains import following
from proofcheck.judging.document.accusing.usual_signs import with_usual_signs
from proofcheck.judging.document.facts import Facts
from proofcheck.judging.document.obstacles import Surroundings
from proofcheck.reading.outline import Document
from proofcheck.terms import (
    Claim,
    Formula,
    Num,
    Rel,
    Sym,
    symbol_names,
)


@dataclass(frozen=True)
class Slip:
    sign: str
    """The evidence, in words."""
    repair: Formula | None = None
    """The step as it may have been meant, which the kernel has proved."""
    is_exact: bool = False
    """The evidence stands whatever further hypotheses there may be."""
    focus: Claim | None = None
    """The step under the few premises with which the repair was found."""


class Holds(Protocol):
    def __call__(self, claim: Claim, hasty: bool = False) -> bool:
        """Whether a short search proves the claim, perhaps under conditions."""


@dataclass(frozen=True)
class Grounds:
    around: Surroundings
    facts: Facts
    document: Document
    sure: Claim
    wider: Claim
    """With all that a conditional proof of the step might have used."""
    offered: Claim
    """With the premises that the last try at such a proof had, which also guess at what the text leaves unsaid."""
    holds: Holds

    @cached_property
    def sieve(self) -> Sieve:
        """The step under the most premises that points are found for."""
        own = symbol_names(self.around.goal) | self.around.cone
        close = tuple(each for each in self.wider.givens if each in self.sure.givens or symbol_names(each) <= own)
        claims = (self.sure,) if self.is_another_setting else (self.wider, replace(self.wider, givens=close), self.sure)
        return sieve_for(*(with_free_values(with_usual_signs(claim, self.around.unranged)) for claim in claims))

    @property
    def widest(self) -> Claim:
        """The step under all that an edit of it may rest on."""
        return self.sure if self.is_another_setting else self.wider

    @property
    def meets_everything(self) -> bool:
        """Whether the sieve's points also meet what is only possible."""
        return self.sieve.is_whole and set(map(freed, self.wider.givens)) <= set(self.sieve.claim.givens)

    @property
    def seems_true(self) -> bool:
        return self.sieve.screen.has_points and not self.sieve.screen.sees_failure

    @cached_property
    def is_another_setting(self) -> bool:
        """A text may try several values or formulas, so one is no slip for differing from what is only possible."""
        statement = self.around.statement
        possible = set(self.wider.givens).difference(self.sure.givens)
        if not possible:
            return False
        settings = (each for each in possible if isinstance(each, Rel) and each.op == "=" and isinstance(each.rhs, Num))
        if any(each.lhs in self.around.goal.free for each in settings):
            return True
        chain = (each.formula for each in (statement, statement.before, *following(statement)) if each)
        equations = [each for each in chain if isinstance(each, Rel) and each.op == "="]
        alone = not (statement.before or statement.continued)
        return any(isinstance(each.rhs, Num) or (alone and isinstance(each.lhs, Sym)) for each in equations)

    def proves(self, goal: Formula) -> bool:
        return self.holds(replace(self.sure, goal=goal))
