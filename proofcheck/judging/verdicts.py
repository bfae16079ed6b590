"""Verdicts, and the steps and files that carry them. A verdict is never stored: it is read off from the evidence."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from enum import Enum, StrEnum
from typing import Any, Protocol, TypeAlias, TypeVar

from proofcheck.kernel.certificate import Certificate
from proofcheck.refute.counterexample import Counterexample
from proofcheck.terms import Claim, Formula

Result = TypeVar("Result")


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
ACCUSED = (Verdict.REFUTED, Verdict.SUSPECT)


class NoEvidence(Enum):
    """The verdicts that say nothing about whether a step is true."""

    UNPROVED = Verdict.UNPROVED
    UNREADABLE = Verdict.UNREADABLE
    ASSUMED = Verdict.ASSUMED


@dataclass(frozen=True)
class Suspicion:
    """A counterexample to the step as it was read, where the text may mean something else."""

    counterexample: Counterexample


Evidence: TypeAlias = Certificate | Counterexample | Suspicion | NoEvidence


@dataclass(frozen=True)
class ProofLine:
    """One application of a kernel rule. `premises` are positions of earlier lines of the same proof."""

    rule: str
    statement: Formula
    premises: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """The evidence about a claim, and what a reader is told of it. Strings that hold mathematics are LaTeX."""

    evidence: Evidence = NoEvidence.UNPROVED
    reason: str | None = None
    proof: tuple[ProofLine, ...] = ()
    used: tuple[Formula, ...] = ()
    """The givens and lemmas, as the claim has them, that the proof rests on; if vacuous, those that clash."""
    needs: tuple[str, ...] = ()
    conditions: tuple[Formula, ...] = ()
    """The same needs as the kernel has them, unless one is stronger than being defined requires."""
    holds_when: str | None = None
    repair: str | None = None
    """The step after one small edit, which the kernel has proved."""
    stopped: bool = False
    """Whether a limit of time or memory, or an internal error, left it unproved."""
    survived: int | None = None
    """How many admissible points an undecided step was tried at."""

    @property
    def verdict(self) -> Verdict:
        match self.evidence:
            case Certificate(is_contradiction=True):
                return Verdict.VACUOUS
            case Certificate(needs=needs):
                return Verdict.CONDITIONAL if needs else Verdict.PROVED
            case Counterexample():
                return Verdict.REFUTED
            case Suspicion():
                return Verdict.SUSPECT
            case NoEvidence(value=verdict):
                return verdict
        raise TypeError(f"{self.evidence!r} is no evidence")

    @property
    def certificate(self) -> Certificate | None:
        return self.evidence if isinstance(self.evidence, Certificate) else None

    @property
    def counterexample(self) -> Counterexample | None:
        found = self.evidence.counterexample if isinstance(self.evidence, Suspicion) else self.evidence
        return found if isinstance(found, Counterexample) else None

    def as_step(self, **place: Any) -> "Step":
        """The same judgement, with the further fields of a step."""
        return Step(**{field.name: getattr(self, field.name) for field in fields(Judgement)}, **place)


class Judge(Protocol):
    def __call__(self, claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement: ...


class Store:
    """Results that earlier runs have kept. This one keeps none; a worker's keeps them on disk."""

    def key(self, inputs: object) -> bytes:
        return b""

    def recall(self, key: bytes) -> Any:
        """The result that is kept under the key, or None."""
        return None

    def keep(self, key: bytes, work: Callable[[], Result]) -> Result:
        return work()


@dataclass(frozen=True)
class Heading:
    """A theorem, by its title as written and its place."""

    title: str
    line: int
    path: str | None = None


@dataclass(frozen=True)
class Cause:
    """The one thing that an undecided step lacks. Steps that lack the same thing have equal causes."""

    missing: str
    declaration: str | None = None
    """A line for a context file that would supply it."""


@dataclass(frozen=True)
class Edit:
    """A change to the author's source: `text` in place of `old`, which stands at `span`."""

    span: tuple[int, int, int, int]
    text: str
    old: str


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
    follows_from_path: str | None = None
    theorem: Heading | None = None
    """The theorem whose statement or proof holds the step."""
    states_theorem: bool = False
    cause: Cause | None = None
    edit: Edit | None = None
    """The smallest change that mends the step."""
    cell: int | None = None
    """Of a notebook, from 1."""
    page: int | None = None
    """Of a PDF, from 1."""
    box: tuple[float, float, float, float] | None = None
    """Of the step's line on that page: left, bottom, right and top, in points."""
    paragraph: int | None = None
    """Of a Word file, from 1."""
    context: tuple[str, ...] = ()
    """Text that was not understood and might rescue the step."""

    def __post_init__(self) -> None:
        if (found := self.certificate) is None:
            return
        if self.claim is None or not (found.is_contradiction or found.claim.goal is self.claim.goal):
            raise ValueError("the certificate is for another claim than the step's")
        if not {*self.claim.givens, *self.claim.lemmas}.issuperset(found.used):
            raise ValueError("the certificate rests on a given that the step does not have")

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
