"""The search for a counterexample: which shapes and points are tried, in what order, and for how long."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice, pairwise

import numpy as np

from proofcheck.refute import models
from proofcheck.refute.confirm import of_instance
from proofcheck.refute.counterexample import Counterexample
from proofcheck.refute.exact.all_indices import Proves
from proofcheck.refute.exact.tables import literal
from proofcheck.refute.problem import Problem, Slots, prepare
from proofcheck.refute.search.checker import Checker, Found
from proofcheck.refute.search.numeric import draws
from proofcheck.refute.search.numeric.floats import Floats, Mask
from proofcheck.refute.search.numeric.ground import Shape
from proofcheck.refute.search.numeric.improve import descend, violated
from proofcheck.refute.search.numeric.plan import Method, Plan, Trial
from proofcheck.refute.search.numeric.shapes import Shapes, Systems
from proofcheck.refute.search.numeric.simplicity import costs
from proofcheck.refute.search.numeric.system import System
from proofcheck.refute.search.numeric.tape import Unsupported
from proofcheck.terms import FALSE, Claim, Formula, Num, Rel, Sym, Term


@dataclass(frozen=True)
class Budget:
    work: int
    """In array operations on a few hundred points, each about 2 microseconds."""
    shapes: int
    cells: int
    """The largest tape."""
    columns: int
    nominations: int
    """How many points that seem to break the goal may fail the exact check."""
    tails: int
    """How many ways to continue a prefix are tried."""
    proofs: int
    """How many questions the kernel may fail to settle."""


class Effort(Enum):
    QUICK = Budget(work=4_000, shapes=6, cells=2_000, columns=384, nominations=2, tails=6, proofs=1)
    THOROUGH = Budget(work=160_000, shapes=90, cells=10_000, columns=1_536, nominations=16, tails=16, proofs=8)


@dataclass(frozen=True)
class Search:
    counterexample: Counterexample | None = None
    survived: int = 0
    """How many points met the givens, and the goal."""
    satisfiable: bool = False
    """Whether an instance of the givens was confirmed exactly."""


# A relative gap above the first is beyond any error of the floats, even in a quadrature. The second is beyond most.
CLEAR, PLAUSIBLE = 1e-3, 1e-10
# Gaps that floats cannot see are sought by checking this many points of a trial exactly.
SPOT_CHECKS = 6
DESCENT_ROUNDS = 36
# One run holds at most about this many floats, which is 50 MB.
MAX_NUMBERS = 6_400_000
# What is spent, at each shape that is dug into, on plain random points.
SMOOTH_WORK = 8_000
# They come in blocks this many times as wide as a usual run, whose arrays still fit in the processor's cache.
BLOCK_BREADTH, MAX_BLOCKS = 4, 16
# With more unknowns than this, only the few points whose values are all alike have much chance.
MANY_DRAWS = 64
# With more than this, a needle is out of reach, and local search is only after a plain violation.
FEW_DRAWS = 6
# If a smaller share of points meets the givens, they are being met by luck, which is likeliest among few values.
RARE = 0.05
# What is charged for grounding a cell, against one array operation.
GROUNDING = 4
# The shares of a thorough search's work at which the small shapes, and then the large ones, give way.
SMALL_SHARE, LARGE_SHARE = 0.45, 0.7


def search(claim: Claim, *, effort: Effort, proves: Proves, hints: Sequence[Mapping[Sym, Fraction]] = ()) -> Search:
    """Look for a counterexample. `proves` is the kernel; `hints` are points to try first, and are not trusted."""
    if not models.needs_a_model(claim):
        return _among_numbers(claim, effort, proves, hints)
    found = Search()
    for instance in models.instances(claim):
        result = _among_numbers(instance.claim, effort, proves, ())
        if result.counterexample:
            return replace(result, counterexample=of_instance(instance, result.counterexample))
        found = Search(None, found.survived + result.survived, found.satisfiable or result.satisfiable)
    return found


def _among_numbers(claim: Claim, effort: Effort, proves: Proves, hints: Sequence[Mapping[Sym, Fraction]]) -> Search:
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
        self._problem, self._thorough, self._budget = problem, effort is Effort.THOROUGH, effort.value
        self._checker = Checker(problem, proves, tails=self._budget.tails, proofs=self._budget.proofs)
        self._systems = Systems(problem, self._budget.cells)
        self._work, self._nominations = 0, 0
        self._plans: dict[Plan, None] = {}

    @property
    def _survived(self) -> int:
        return sum(plan.survived for plan in self._plans)

    def run(self, hints: Sequence[Mapping[Sym, Fraction]]) -> Search:
        try:
            with np.errstate(all="ignore"):
                shapes = Shapes(self._problem)
                sampled = self._visit(shapes.small(), self._budget.shapes, SMALL_SHARE if self._thorough else 1)
                for hint in hints:
                    self._follow(hint, shapes)
                if self._thorough:
                    self._go_further(shapes, sampled)
        except Found as found:
            return Search(found.counterexample, self._survived, satisfiable=True)
        return Search(None, self._survived, self._checker.satisfiable)

    def _spent(self, share: float) -> bool:
        return self._work + self._checker.work + GROUNDING * self._systems.cells >= share * self._budget.work

    def _go_further(self, shapes: Shapes, sampled: list[tuple[Plan, Trial]]) -> None:
        large = self._visit(shapes.large(), self._budget.shapes, LARGE_SHARE)
        wide = Shapes(self._problem, wide=True)
        unlimited = self._visit(wide.small(), 2, 1) if len(wide.integers) < len(shapes.integers) else []
        self._nominations = 0
        # A goal that is an equation at the smallest shapes leaves local search nothing to follow there.
        sampled.sort(key=lambda pair: not np.any(pair[1].margin > CLEAR))
        for plan, trial in [*unlimited, *sampled[:6], *large[-1:], *sampled[6:]]:
            with suppress(Unsupported):
                self._dig(plan, trial)
            if self._spent(1):
                return

    def _visit(self, shapes: Iterator[tuple[Shape, int]], count: int, share: float) -> list[tuple[Plan, Trial]]:
        sampled = []
        for system in islice(self._systems.at(shapes), count):
            with suppress(Unsupported):
                plan = Plan(system)
                trial = self._sample(plan, draws.plain)
                sampled.append((plan, trial))
                if self._thorough and trial.admissible.mean() < RARE:
                    self._sample(plan, draws.coarse)
                for column in np.flatnonzero(trial.admissible)[:2]:
                    if self._checker.seeks_instance:
                        self._checker.check(plan, trial.points[:, column])
            if self._spent(share) or len(system.tape.unknowns) > 2 * MANY_DRAWS + system.horizon:
                break
        return sampled

    def _sample(self, plan: Plan, source: Callable[[int, int, int], tuple[Floats, Floats]], breadth: int = 1) -> Trial:
        cheap = 0 < len(plan.draws) <= MANY_DRAWS and not plan.has_quadrature
        columns = min(self._budget.columns * breadth, MAX_NUMBERS // plan.cost // 64 * 64) if cheap else 64
        trial = plan.sample(*source(len(plan.draws), columns, self._thorough))
        self._work += plan.cost * (1 + columns // 1_024)
        self._plans[plan] = None
        plan.forget()
        self._nominate(plan, trial)
        return trial

    def _dig(self, plan: Plan, ordinary: Trial) -> None:
        """Look for needles: on a tie, at extreme values, at the bottom of the margin, and where floats are blind."""
        goal, system = self._problem.goal, plan.system
        if system.equations and len(system.tape.unknowns) <= 12:
            self._sample(Plan(system, "unsolved"), draws.plain)
        if not plan.draws:
            return
        for block in range(min(1 + SMOOTH_WORK // plan.cost // BLOCK_BREADTH, MAX_BLOCKS)):
            self._sample(plan, partial(draws.smooth, block=block), BLOCK_BREADTH)
        numbers = (literal(node) for node in self._problem.nodes(Num) if isinstance(node, Term))
        landmarks = [float(n) for n in numbers if n is not None and n < 10**300]
        trials = [ordinary, self._sample(plan, partial(draws.wild, landmarks=landmarks))]
        if np.isfinite(ordinary.margin).any() and not plan.has_quadrature:
            rounds = DESCENT_ROUNDS if len(plan.draws) <= FEW_DRAWS else DESCENT_ROUNDS // 3
            self._work += DESCENT_ROUNDS * (plan.cost + 60)
            for lowest in descend(plan, ordinary, rounds):
                self._nominate(plan, lowest)
                trials.insert(-1, lowest)
        if isinstance(goal, Rel) and goal.op in ("!=", "<", ">"):
            self._sample(Plan(system, "tied"), draws.plain)
        for trial in trials if len(plan.draws) <= FEW_DRAWS and not plan.has_quadrature else ():
            columns = _simplest(trial, trial.admissible & ~(trial.margin > PLAUSIBLE), SPOT_CHECKS * 12)
            for column in columns[: SPOT_CHECKS // 2] + columns[SPOT_CHECKS // 2 :: 24]:
                self._checker.check(plan, trial.points[:, column])
        for column in _simplest(ordinary, np.isfinite(ordinary.margin), 2)[-1:] if len(plan.draws) <= 3 else ():
            self._checker.check_beyond_floats(plan, ordinary.points[:, column])

    def _nominate(self, plan: Plan, trial: Trial) -> None:
        gaps = (CLEAR, PLAUSIBLE, 0) if self._thorough else (CLEAR,) if plan.has_quadrature else (CLEAR, PLAUSIBLE)
        failing = [violated(trial.margin, gap) for gap in gaps] if np.any(trial.margin < 0) else []
        for column in dict.fromkeys(column for mask in failing[:1] for column in _simplest(trial, mask, 2)):
            self._put_forward(plan, trial, column)
        for clearer, mask in pairwise(failing):
            for column in _simplest(trial, mask & ~clearer, 1):
                self._put_forward(plan, trial, column)

    def _put_forward(self, plan: Plan, trial: Trial, column: int) -> None:
        if self._nominations < self._budget.nominations:
            self._nominations += 1
            self._checker.check_and_shrink(plan, trial.points[:, column], float(trial.margin[column]))

    def _follow(self, hint: Mapping[Sym, Fraction], shapes: Shapes) -> None:
        """Try a point from outside. Unknowns that it leaves out are zero, or as near as their bounds allow."""
        least = next(shapes.small(), (Shape(), 0))[0].integers
        integers = {n: int(hint[n]) if isinstance(n, Sym) and n in hint else least.get(n, 1) for n in shapes.integers}
        named: dict[object, Fraction] = {(s.name, tuple(map(literal, s.args)), 0): value for s, value in hint.items()}
        with suppress(Unsupported, OverflowError):
            system = System(self._problem, Shape(integers), self._budget.cells)
            exact = {cell: named[key] for key, cell in system.unknowns.items() if key in named}
            methods: list[Method] = ["solved", "unsolved"] if system.equations else ["solved"]
            for plan in (Plan(system, method) for method in methods):
                raw = np.array([float(exact.get(draw.unknown, 0)) for draw in plan.draws])[:, None]
                trial = plan.run(raw, np.zeros(raw.shape))
                if trial.margin[0] < 0:
                    self._checker.check_and_shrink(plan, trial.points[:, 0], float(trial.margin[0]))
                self._checker.check(plan, trial.points[:, 0], exact)


def _simplest(trial: Trial, among: Mask, count: int) -> list[int]:
    """The columns of the simplest distinct points."""
    columns = np.flatnonzero(among)[: max(96, 4 * count)]
    if len(columns) <= 1 or not len(trial.points):
        return [int(column) for column in columns[:1]]
    order = columns[np.argsort(costs(trial.points[:, columns], trial.solved[:, columns]), kind="stable")]
    return list({trial.points[:, column].tobytes(): column for column in order.tolist()}.values())[:count]
