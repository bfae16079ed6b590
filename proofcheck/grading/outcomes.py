"""What the machine makes of one answer. Staff's decisions are kept apart, in `decisions`."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    COMPLETE = "complete"
    FLAWED = "flawed"
    INCOMPLETE = "incomplete"
    REVIEW = "review"
    MISSING = "missing"


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """Mathematics in its sentences stands between dollar signs."""

    outcome: Outcome
    reason: str
    """Fit for the student to read: it says what is wrong or lacking, and never how to do it."""
    suggested: float | None = None
    basis: str = ""
    """For staff alone: how the suggested score came about."""
    first_false_line: int | None = None
    blamed_line: int | None = None
    """The line that the reason names: the false one, the gap, or the one that was not read or not decided."""
    error: str = ""
    """What went wrong, in a few words that are the same in every problem."""
    likeness: str = ""
    """Equal for answers that went wrong in the same way, and empty for one that must be read by itself."""
    steps_html: str = ""
    """The answer as it was written, typeset with its verdicts. Proofs and repairs are left out."""
    lasting: bool = True
    """False if the tool failed or ran out of time, so that the next run tries again."""
