"""Verdicts, and the steps and files that carry them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from proofcheck.refute.counterexample import Counterexample
from proofcheck.terms import Claim, Formula


class Verdict(StrEnum):
    PROVED = "proved"
    CONDITIONAL = "conditional"
    REFUTED = "refuted"
    SUSPECT = "suspect"
    UNPROVED = "unproved"
    UNREADABLE = "unreadable"
    ASSUMED = "assumed"
    VACUOUS = "vacuous"


HOLDS = (Verdict.PROVED, Verdict.CONDITIONAL)


@dataclass(frozen=True)
class ProofLine:
    """One application of a kernel rule. `premises` are positions of earlier lines of the same proof."""

    rule: str
    statement: Formula
    premises: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """A verdict with its evidence. Strings that hold mathematics are LaTeX."""

    verdict: Verdict
    reason: str | None = None
    proof: tuple[ProofLine, ...] = ()
    used: tuple[Formula, ...] = ()
    """The givens and lemmas, as the claim has them, that the proof rests on; if vacuous, those that clash."""
    needs: tuple[str, ...] = ()
    conditions: tuple[Formula, ...] = ()
    """The same needs as the kernel has them, unless one is stronger than being defined requires."""
    counterexample: Counterexample | None = None
    holds_when: str | None = None
    repair: str | None = None
    """The step after one small edit, which the kernel has proved."""
    survived: int | None = None
    """How many admissible points an undecided step was tried at."""


class Judge(Protocol):
    def __call__(self, claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement: ...


@dataclass(frozen=True, kw_only=True)
class Step(Judgement):
    """A judged link of a chain, or implication between rows. `line` and `column` are its sign's, from 1."""

    source: str
    line: int = 1
    column: int = 1
    span: tuple[int, int, int, int] | None = None
    """First line and column of the step's text, then its last line and the column just past its end."""
    path: str | None = None
    """The file that holds the step, when that is not the file checked but one that it includes."""
    id: str | None = None
    reading: str | None = None
    claim: Claim | None = None
    uses_lines: tuple[int, ...] = ()
    rests_on: tuple[int, ...] = ()
    """The assumed or undecided lines on which this one depends."""
    follows_from: int | None = None
    """The line of an earlier slip that this step only carries forward."""
    context: tuple[str, ...] = ()
    """Text that was not understood and might rescue the step."""

    def __repr__(self) -> str:
        return f"<Step on line {self.line}, {self.verdict}: {self.source}>"

    def __str__(self) -> str:
        from proofcheck.reports.typeset import summary

        return f"{self.verdict}: {summary(self)}"

    def _repr_html_(self) -> str:
        from proofcheck.reports.html import step_fragment

        return step_fragment(self)


@dataclass(frozen=True)
class Unchecked:
    """Mathematics that is no step, listed so that nothing is skipped in silence."""

    line: int
    source: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class FileReport:
    """The steps of one file, or the error that stopped it from being checked."""

    path: str
    steps: tuple[Step, ...] = ()
    error: str | None = None
    unchecked: tuple[Unchecked, ...] = ()
    context_notes: tuple[str, ...] = ()
    """What a context file changed: the arguments that it added, and the symbols for which it is complete."""

    def _repr_html_(self) -> str:
        from proofcheck.reports.html import file_fragment

        return file_fragment(self)
