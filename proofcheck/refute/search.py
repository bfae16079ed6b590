"""The search for a counterexample: which shapes and points are tried, in what order, and for how long."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import islice

import numpy as np

from proofcheck.refute.all_indices import Proves
from proofcheck.refute.confirm import admit, confirm
from proofcheck.refute.counterexample import Counterexample
from proofcheck.refute.errors import NoValue, Rejected
from proofcheck.refute.model import Model
from proofcheck.refute.numeric import draws
from proofcheck.refute.numeric.floats import Floats, Mask
from proofcheck.refute.numeric.ground import Shape
from proofcheck.refute.numeric.improve import descend, shrink, violated
from proofcheck.refute.numeric.plan import Method, Plan, Trial
from proofcheck.refute.numeric.shapes import Shapes, Systems
from proofcheck.refute.numeric.simplicity import costs
from proofcheck.refute.numeric.system import System
from proofcheck.refute.numeric.tape import Cell, Unsupported
from proofcheck.refute.problem import Problem, Slots, prepare
from proofcheck.refute.tables import literal
from proofcheck.refute.tails import with_tails
from proofcheck.terms import FALSE, Claim, Formula, Num, Rel, Sym, Term


@dataclass(frozen=True)
class Budget:
    work: int
    """In array operations on a few hundred points, each about 3 microseconds."""
    shapes: int
    cells: int
    """The largest tape."""
    columns: int
    confirmations: int
    """How many nominated points may fail the exact check."""
    tails: int
    """How many ways to continue a prefix are tried."""


class Effort(Enum):
    QUICK = Budget(work=3_500, shapes=6, cells=2_000, columns=384, confirmations=3, tails=6)
    THOROUGH = Budget(work=110_000, shapes=120, cells=10_000, columns=1_536, confirmations=24, tails=16)


@dataclass(frozen=True)
class Search:
    counterexample: Counterexample | None = None
    survived: int = 0
    """How many points met the givens, and the goal."""
    satisfiable: bool = False
    """Whether an instance of the givens was confirmed exactly."""


# A relative gap above the first is beyond any error of the floats, even in a quadrature. The second is beyond most.
CLEAR, PLAUSIBLE = 1e-4, 1e-10
# Gaps that floats cannot see are sought by checking this many points of a trial exactly.
SPOT_CHECKS = 10
# Local search runs at this many shapes, for this many rounds.
DESCENTS, DESCENT_ROUNDS = 4, 36
# What is charged for grounding a cell, and for checking one exactly, against one array operation.
GROUNDING, CHECKING = 3, 8


class _Found(Exception):
    def __init__(self, counterexample: Counterexample) -> None:
        self.counterexample = counterexample


def search(claim: Claim, *, effort: Effort, proves: Proves, hints: Sequence[Mapping[Sym, Fraction]] = ()) -> Search:
    """Look for a counterexample. `proves` is the kernel; `hints` are points to try first, and are not trusted."""
    try:
        problem = prepare(claim)
        if not problem.interpreted:
            return Search()
        result = _Hunt(problem, effort, proves).run(hints)
    except RecursionError:
        return Search()
    if result.satisfiable and not all(has_instance(group, proves) for group in problem.apart if group.interpreted):
        return Search()
    return replace(result, satisfiable=result.satisfiable and all(group.interpreted for group in problem.apart))


def has_instance(group: Problem, proves: Proves) -> bool:
    """Whether some model is confirmed to meet the givens."""
    return _has_instance(group.givens, tuple(group.domains.items()), proves)


@lru_cache(maxsize=1024)
def _has_instance(givens: tuple[Formula, ...], domains: tuple[tuple[str, Slots], ...], proves: Proves) -> bool:
    group = Problem(FALSE, givens, dict(domains))
    return any(_Hunt(group, effort, proves).run(()).satisfiable for effort in Effort)


class _Hunt:
    def __init__(self, problem: Problem, effort: Effort, proves: Proves) -> None:
        self._problem, self._proves = problem, proves
        self._thorough, self._budget = effort is Effort.THOROUGH, effort.value
        self._work, self._failures, self._survived, self._descents = 0, 0, 0, 0
        self._satisfiable = False
        self._systems = Systems(problem, self._budget.cells)

    def run(self, hints: Sequence[Mapping[Sym, Fraction]]) -> Search:
        try:
            with np.errstate(all="ignore"):
                shapes = Shapes(self._problem)
                self._visit(shapes.small(), self._budget.shapes, share=0.6 if self._thorough else 1)
                for hint in hints:
                    self._follow(hint, shapes)
                if self._thorough:
                    wide = Shapes(self._problem, wide=True)
                    if len(wide.integers) < len(shapes.integers):
                        self._descents = self._failures = 0
                        self._visit(wide.small(), 2, share=0.8)
                    self._visit(shapes.large(), self._budget.shapes, share=1)
        except _Found as found:
            return Search(found.counterexample, self._survived, satisfiable=True)
        return Search(None, self._survived, self._satisfiable)

    def _visit(self, shapes: Iterator[tuple[Shape, int]], count: int, *, share: float) -> None:
        for system in islice(self._systems.at(shapes), count):
            with suppress(Unsupported):
                self._explore(system)
            if self._work + GROUNDING * self._systems.cells >= share * self._budget.work:
                return

    def _explore(self, system: System) -> None:
        goal = self._problem.goal
        methods: list[Method] = ["solved"]
        if self._thorough and system.equations and len(system.tape.unknowns) <= 16:
            methods.append("unsolved")
        if self._thorough and isinstance(goal, Rel) and goal.op in ("!=", "<", ">"):
            methods.append("tied")
        for method in methods:
            plan = Plan(system, method)
            trial = self._sample(plan, draws.plain)
            if not self._satisfiable:
                for column in _simplest(trial, trial.admissible, 1):
                    self._check(plan, trial.points[:, column])
            if self._thorough and plan.draws and method != "unsolved" and plan.cost < 1_000:
                self._dig(plan, trial)

    def _sample(self, plan: Plan, source: Callable[[int, int, int], tuple[Floats, Floats]]) -> Trial:
        columns = self._budget.columns if plan.draws else 2
        trial = plan.sample(*source(len(plan.draws), columns, self._thorough))
        self._work += plan.cost * (1 + columns // 768)
        self._survived += int(np.count_nonzero(trial.margin[: columns if plan.draws else 1] > 0))
        self._nominate(plan, trial)
        return trial

    def _dig(self, plan: Plan, ordinary: Trial) -> None:
        """Look for needles: at extreme values, at the bottom of the margin, and below the precision of floats."""
        numbers = (literal(node) for node in self._problem.nodes(Num) if isinstance(node, Term))
        landmarks = [float(n) for n in numbers if n is not None and n < 10**300]
        extreme = self._sample(plan, lambda rows, columns, seed: draws.wild(rows, columns, seed, landmarks))
        if self._descents >= DESCENTS or not np.isfinite(ordinary.margin).any():
            return
        self._descents += 1
        self._work += DESCENT_ROUNDS * (plan.cost + 60)
        lowest = descend(plan, ordinary, DESCENT_ROUNDS)
        self._nominate(plan, lowest)
        for trial in (ordinary, lowest, extreme):
            unclear = trial.admissible & ~(trial.margin > PLAUSIBLE)
            columns = _simplest(trial, unclear, SPOT_CHECKS * 8)
            for column in columns[: SPOT_CHECKS // 2] + columns[SPOT_CHECKS // 2 :: 15] if plan.cost < 300 else ():
                self._check(plan, trial.points[:, column])

    def _nominate(self, plan: Plan, trial: Trial) -> None:
        for gap in (CLEAR, PLAUSIBLE, 0) if self._thorough else (CLEAR, PLAUSIBLE):
            for column in _simplest(trial, violated(trial.margin, gap), 2) if np.any(trial.margin < 0) else ():
                if self._failures < self._budget.confirmations:
                    self._failures += 1
                    self._shrink_and_check(plan, trial.points[:, column], float(trial.margin[column]))

    def _shrink_and_check(self, plan: Plan, point: Floats, margin: float) -> None:
        # Shrinking costs more than checking, so it waits until the point is known to be a counterexample.
        try:
            self._check(plan, point)
        except _Found:
            for simpler in shrink(plan, point, margin)[:0:-1]:
                self._check(plan, simpler)
            raise

    def _check(self, plan: Plan, point: Floats, exact: dict[Cell, Fraction] | None = None) -> None:
        """Raise `_Found` if the point is a counterexample, and note whether it at least meets the givens."""
        problem, tails = self._problem, self._budget.tails
        self._work += CHECKING * plan.cost
        try:
            prefix = plan.model(point, exact)
        except NoValue:
            return
        try:
            raise _Found(with_tails(problem, prefix, lambda model: confirm(problem, model, self._proves), tails))
        except Rejected as rejection:
            if not self._satisfiable and rejection.formula is problem.goal:
                self._satisfiable = self._admits(prefix)

    def _admits(self, prefix: Model) -> bool:
        with suppress(Rejected):
            with_tails(
                self._problem, prefix, lambda model: admit(self._problem, model, self._proves), self._budget.tails
            )
            return True
        return False

    def _follow(self, hint: Mapping[Sym, Fraction], shapes: Shapes) -> None:
        """Try a point from outside. Unknowns that it leaves out are zero, or as near as their bounds allow."""
        start = next(shapes.small(), (Shape(), 0))[0].integers
        integers = {
            n: int(hint.get(n, start.get(n, 1)) if isinstance(n, Sym) else start.get(n, 1)) for n in shapes.integers
        }
        named: dict[object, Fraction] = {
            (symbol.name, tuple(map(literal, symbol.args)), 0): value for symbol, value in hint.items()
        }
        with suppress(Unsupported, OverflowError):
            system = System(self._problem, Shape(integers), self._budget.cells)
            exact = {cell: named[key] for key, cell in system.unknowns.items() if key in named}
            methods: list[Method] = ["solved", "unsolved"] if system.equations else ["solved"]
            for plan in (Plan(system, method) for method in methods):
                raw = np.array([float(exact.get(draw.unknown, 0)) for draw in plan.draws])[:, None]
                trial = plan.run(raw, np.zeros(raw.shape))
                if trial.margin[0] < 0:
                    self._shrink_and_check(plan, trial.points[:, 0], float(trial.margin[0]))
                self._check(plan, trial.points[:, 0], exact)


def _simplest(trial: Trial, among: Mask, count: int) -> list[int]:
    """The columns of the simplest distinct points."""
    columns = np.flatnonzero(among)[: max(96, 4 * count)]
    if len(columns) <= 1 or not len(trial.points) or (count == 1 and columns[0] == 0):
        return [int(column) for column in columns[:1]]
    order = columns[np.argsort(costs(trial.points[:, columns], trial.solved[:, columns]), kind="stable")]
    return list({trial.points[:, column].tobytes(): column for column in order.tolist()}.values())[:count]
