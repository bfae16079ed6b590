"""The last check: what a sequent establishes of the claim as it was asked. A verdict is read off from this."""

from dataclasses import dataclass
from functools import cached_property

from proofcheck.kernel.sequent import Sequent
from proofcheck.kernel.theorem import require
from proofcheck.terms import FALSE, Claim, Formula


@dataclass(frozen=True)
class Certificate:
    """The claim's goal holds, and is defined, wherever its givens and the `needs` hold.

    Anyone may pair a sequent with a claim, since all that the pair says is worked out here.
    """

    claim: Claim
    sequent: Sequent

    def __post_init__(self) -> None:
        require(isinstance(self.sequent, Sequent), "only the kernel's rules can support a certificate")
        if self.is_contradiction:
            require(not self.needs, "the contradiction rests on something that was not given")
        else:
            require(self.sequent.goal is self.claim.goal, "the sequent is about another goal")

    @property
    def is_contradiction(self) -> bool:
        """Whether it shows that the givens cannot all hold."""
        return self.sequent.goal is FALSE

    @cached_property
    def used(self) -> tuple[Formula, ...]:
        """The claim's givens and lemmas that the proof rests on."""
        return tuple(stated for stated in (*self.claim.givens, *self.claim.lemmas) if stated in self.sequent.hypotheses)

    @cached_property
    def needs(self) -> tuple[Formula, ...]:
        """What it rests on besides."""
        return tuple(hypothesis for hypothesis in self.sequent.hypotheses if hypothesis not in self.used)
