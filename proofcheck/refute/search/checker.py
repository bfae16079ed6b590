"""Taking the points that floats nominate to the exact check, within a budget."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import TypeVar

from proofcheck.refute.confirm import admit, confirm
from proofcheck.refute.counterexample import Counterexample
from proofcheck.refute.exact.all_indices import Proves
from proofcheck.refute.exact.errors import NoValue, Rejected
from proofcheck.refute.exact.model import Model
from proofcheck.refute.exact.values import Value, raised
from proofcheck.refute.problem import Problem
from proofcheck.refute.search.numeric.floats import Floats
from proofcheck.refute.search.numeric.improve import shrink
from proofcheck.refute.search.numeric.plan import Plan
from proofcheck.refute.search.numeric.tape import Cell, Unsupported
from proofcheck.refute.search.sequence_tails import with_tails
from proofcheck.terms import Claim

Result = TypeVar("Result")

# What is charged for checking a cell exactly, and for a question to the kernel, against one array operation.
CHECKING, PROVING = 6, 4_000
# After this many points at which the givens could not be confirmed, no more are tried just for that.
MAX_INSTANCES = 4
# Powers of ten, past the range of floats, at which a lone variable is tried: log log n passes 7 only there.
FAR_EXPONENTS = (1_000, -1_000, 10**9, -(10**9))


class Found(Exception):
    def __init__(self, counterexample: Counterexample) -> None:
        self.counterexample = counterexample


class Checker:
    """Each check raises `Found` at a counterexample."""

    def __init__(self, problem: Problem, proves: Proves, *, tails: int, proofs: int) -> None:
        self._problem, self._kernel, self._tails, self._proofs = problem, proves, tails, proofs
        self._answers: dict[tuple[object, ...], bool] = {}
        self._checked: set[tuple[Plan, bytes]] = set()
        self._instances = 0
        self.satisfiable = False
        self.work = 0

    @property
    def seeks_instance(self) -> bool:
        return not self.satisfiable and self._instances < MAX_INSTANCES

    def check(self, plan: Plan, point: Floats, exact: Mapping[Cell, Value] | None = None) -> None:
        """`exact` overrides the point, for values that a float cannot hold."""
        if exact is None and (plan, point.tobytes()) in self._checked:
            return
        self._checked.add((plan, point.tobytes()))
        try:
            prefix = plan.model(point, exact or {})
        except (NoValue, Unsupported):
            return
        try:
            raise Found(self._continuing(plan, prefix, confirm))
        except Rejected as rejection:
            if self.seeks_instance:
                self._instances += 1
                with suppress(Rejected):
                    if rejection.formula is self._problem.goal:
                        self._continuing(plan, prefix, admit)
                        self.satisfiable = True

    def check_and_shrink(self, plan: Plan, point: Floats, margin: float) -> None:
        # Shrinking costs more than checking, so it waits until the point is known to be a counterexample.
        try:
            self.check(plan, point)
        except Found:
            for simpler in shrink(plan, point, margin)[:0:-1]:
                self.check(plan, simpler)
            raise

    def check_beyond_floats(self, plan: Plan, point: Floats) -> None:
        for exponent in FAR_EXPONENTS:
            for draw in plan.draws:
                if exponent > 0 or not draw.integer:
                    self.check(plan, point, {draw.unknown: raised(Fraction(10), exponent)})

    def _continuing(self, plan: Plan, prefix: Model, test: Callable[[Problem, Model, Proves], Result]) -> Result:
        def charged(problem: Problem, model: Model) -> Result:
            self.work += CHECKING * plan.cost
            return test(problem, model, self._proves)

        return with_tails(self._problem, prefix, charged, self._tails)

    def _proves(self, claim: Claim) -> bool:
        key = (claim.goal, *claim.givens)
        if key not in self._answers and self._proofs > 0:
            self._answers[key] = self._kernel(claim)
            self._proofs -= not self._answers[key]
            self.work += PROVING
        return self._answers.get(key, False)
