"""The budget of one proof, and what all its branches share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from fractions import Fraction

from proofcheck.kernel.arithmetic.solver import Answer, Method, Solver
from proofcheck.kernel.normal.indices import Indices
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.shapes import is_too_hard
from proofcheck.terms import Formula, Sym

Z3_STEPS_PER_UNIT = 60
UNITS_PER_QUERY = 15
"""These weigh z3 against our own algebra, so that a unit of work takes about as long in either."""

TACTIC_SHARE = 0.7
LEAST_USEFUL_WORK = 200
"""What a tactic is charged for running out, so that a search ends and does not go on in ever smaller shares."""
PREMISE_SHARE, LEAST_FOR_A_PREMISE, UNITS_PER_LETTER = 0.1, 500, 2
"""A premise may use that share of the work, or else the rest: normalising takes about a unit a letter of its key."""


class _Z3:
    """A solver that is started when it is first needed."""

    solver: Solver | None = None
    stalled = False
    """Whether the clock has stopped it. It would most likely stall again, so it then does linear arithmetic alone."""
    stalls = 0
    """How often that has happened to any solver of this process."""


def clock_stops() -> int:
    """A result is the same on every machine only if this count did not rise while it was worked out."""
    return _Z3.stalls


_SHARED: ContextVar[_Z3 | None] = ContextVar("z3", default=None)
_SCRATCH: ContextVar[list[object] | None] = ContextVar("scratch", default=None)


def empty_afterwards(scratch: object) -> None:
    """Have its fields cleared when the `one_claim` block ends. Its cycles are then freed without the collector."""
    if (listed := _SCRATCH.get()) is not None:
        listed.append(scratch)


@contextmanager
def one_claim() -> Iterator[None]:
    """All work begun in the block shares z3, which costs more to start than most proofs do. It ends with the block."""
    shared, scratch = _Z3(), list[object]()
    tokens = _SHARED.set(shared), _SCRATCH.set(scratch)
    try:
        yield
    finally:
        shared.solver = None
        _SHARED.reset(tokens[0])
        _SCRATCH.reset(tokens[1])
        for each in scratch:
            vars(each).clear()


class OutOfWork(Exception):
    """The budget is spent."""


class Prospect(Enum):
    """What sample points say of a goal."""

    OPEN = "it holds at all of them"
    DOUBTFUL = "it fails at one that meets only some of the givens"
    HOPELESS = "it fails at one that meets the givens"


class Work:
    """Counts work, never seconds, so that a slow machine reaches the same verdicts."""

    def __init__(self, budget: int, prospect: Callable[[Formula], Prospect] | None = None) -> None:
        self.left = budget
        self.prospect = prospect
        self.indices = Indices()
        self.claimed: tuple[Formula, ...] = ()
        """The goal of the whole proof, as it was written."""
        self.hints: list[dict[Sym, Fraction]] = []
        """Points at which z3 saw the claim fail. They are unconfirmed."""
        self.cut_short = False
        """Whether a tactic ran out of its share."""
        self.lacks_a_mean = False
        """Whether some mean could not be shown to exist."""
        self.supposed_means: dict[Formula, None] = {}
        """An ordered set of the hypotheses that were made for want of such a proof."""
        self._z3 = _SHARED.get() or _Z3()
        self._answers: dict[tuple[object, ...], Answer] = {}

    @property
    def timed_out(self) -> bool:
        return self._z3.stalled

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfWork

    @contextmanager
    def at_most(self, work: int) -> Iterator[None]:
        """Keep the rest of the budget from what is done in the block."""
        kept = max(self.left - work, 0)
        self.left -= kept
        try:
            yield
        finally:
            self.left += kept

    @contextmanager
    def for_premise(self, premise: Formula) -> Iterator[None]:
        """For taking in one premise. If it costs far more than its length suggests, the block ends without it."""
        allowed = max(LEAST_FOR_A_PREMISE + UNITS_PER_LETTER * len(premise.key), int(self.left * PREMISE_SHARE))
        try:
            with self.at_most(allowed):
                yield
        except OutOfWork:
            self.cut_short = True
            self.spend(0)

    def shared(self, tactic: Callable[..., Theorem | None], *arguments: object) -> Theorem | None:
        """Run one tactic on the claim itself. If it strays, it is stopped and some work is left for the others."""
        try:
            with self.at_most(int(self.left * TACTIC_SHARE)):
                return tactic(*arguments)
        except OutOfWork:
            self.cut_short = True
            self.spend(LEAST_USEFUL_WORK)
            return None

    def release(self) -> None:
        """Free z3 now, unless it is shared. Contexts that refer to this work form cycles, and are collected late."""
        if self._z3 is not _SHARED.get():
            self._z3.solver = None

    def ask(
        self, goal: Formula, premises: Sequence[Theorem], method: Method, limit: int, *, hint: bool = False
    ) -> Answer:
        if method is not Method.LINEAR:
            method = Method.LINEAR if self._z3.stalled or is_too_hard(goal) else method
            premises = [fact for fact in premises if method is Method.LINEAR or not is_too_hard(fact.conclusion)]
        question = (goal, method, limit, hint, *[(fact.conclusion, fact.hypotheses) for fact in premises])
        if question not in self._answers:
            self.spend(UNITS_PER_QUERY + len(premises))
            solver = self._z3.solver = self._z3.solver or Solver()
            answer = self._answers[question] = solver.arithmetic(goal, premises, method, limit, hint=hint)
            self._z3.stalled |= answer.timed_out
            _Z3.stalls += answer.timed_out
            self.left -= min(answer.work, limit) // Z3_STEPS_PER_UNIT
        return self._answers[question]
