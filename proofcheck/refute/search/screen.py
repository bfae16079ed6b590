"""Trying many goals at once under one claim's givens, in floats, so that the kernel is asked about few."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice

import numpy as np

from proofcheck.refute.exact.values import as_term
from proofcheck.refute.problem import mentions, prepare
from proofcheck.refute.search.numeric import draws
from proofcheck.refute.search.numeric.floats import TIE, Floats, Mask, add
from proofcheck.refute.search.numeric.ground import PastHorizon
from proofcheck.refute.search.numeric.improve import violated
from proofcheck.refute.search.numeric.plan import Plan
from proofcheck.refute.search.numeric.shapes import Shapes, Systems
from proofcheck.refute.search.numeric.simplicity import recognised
from proofcheck.refute.search.numeric.tape import Cell, Unsupported
from proofcheck.terms import Claim, Formula, Rel, Relation, Sort, Sym, unfold

SHAPES, COLUMNS, CAPACITY = 6, 192, 8_000
TYPICAL_CAPACITY = 3_000
# No further shape is grounded once this many cells have been.
MAX_CELLS = 1_200
CELLS_OF_A_VARIANT = 100
# Once the goal has failed, this many shapes tell its variants apart.
TYPICAL_SHAPES = 2
MAX_PARAMETERS = 6
TOLERANCE = 1e-7
# Variants are tried at many points, and large values cancel at a few of them.
VARIANT_TOLERANCE = 1e-5
OFF_QUADRATURE = 0.15
CLEAR_FAILURE = 1e-3
_COMPARISONS: dict[Relation, np.ufunc] = {
    "=": np.equal, "!=": np.not_equal, "<=": np.less_equal, ">=": np.greater_equal, "<": np.less, ">": np.greater,
}  # fmt: skip


class Screen:
    """Points that meet a claim's givens, and at which its goal is defined."""

    def __init__(self, claim: Claim, *, until_broken: bool = False, typical: bool = False) -> None:
        """With `until_broken`, no larger shape is sampled once the goal has clearly failed.

        With `typical`, shapes at which no size is 1 come first, since many false identities hold at the least ones.
        """
        self._problem = prepare(replace(claim, goal=unfold(claim.goal), givens=tuple(map(unfold, claim.givens))))
        self._samples: list[tuple[Plan, Floats]] = []
        systems = Systems(self._problem, TYPICAL_CAPACITY if typical else CAPACITY)
        with np.errstate(all="ignore"), suppress(Unsupported, RecursionError):
            shapes = Shapes(self._problem)
            tried = chain(shapes.typical() if typical else (), shapes.small())
            for system in islice(systems.at(tried), SHAPES if self._problem.interpreted else 0):
                plan = Plan(system)
                margin = plan.sample(*draws.plain(len(plan.draws), COLUMNS, 0)).margin
                self._samples += [(plan, margin)] if np.isfinite(margin).any() else []
                enough = typical and len(self._samples) >= TYPICAL_SHAPES and self.sees_failure
                if enough or systems.cells > MAX_CELLS or (until_broken and np.any(margin < -CLEAR_FAILURE)):
                    break

    @property
    def sees_failure(self) -> bool:
        """Whether the claim's own goal fails at one of the points. If not, they say little about a variant of it."""
        return any(violated(margin, TOLERANCE).any() for _, margin in self._samples)

    @property
    def has_points(self) -> bool:
        return bool(self._samples)

    @property
    def sees_success(self) -> bool:
        return any(np.any(margin > TOLERANCE) for _, margin in self._samples)

    @property
    def mean_gap(self) -> float:
        """How far apart the sides of the claim's own goal are, on the scale of a slack."""
        return sum(float(np.nanmean(abs(margin))) for _, margin in self._samples) / max(len(self._samples), 1)

    def plausible(self, goals: Sequence[Formula]) -> dict[Formula, float]:
        """The goals that hold at every point, each with its mean relative slack. None with another symbol does."""
        slack: dict[Formula, list[float]] = {goal: [] for goal in goals}
        with np.errstate(all="ignore"):
            for plan, own in self._samples:
                plan.system.tape.capacity += CELLS_OF_A_VARIANT * len(slack)
                tolerance = CLEAR_FAILURE if plan.has_quadrature else VARIANT_TOLERANCE
                limit = np.where(np.isfinite(own) & (not plan.has_quadrature), -tolerance, -np.inf)
                for goal in list(slack):
                    try:
                        cell = plan.system.variant(unfold(goal))
                        # Nearly every variant fails plainly, which is far quicker to see than all that follows.
                        if np.count_nonzero(plan.watched(cell) < limit):
                            del slack[goal]
                            continue
                        margin = _at(plan, cell, own)
                    except (PastHorizon, Unsupported, KeyError, RecursionError):
                        margin = np.array([np.nan])
                    defined = margin[margin == margin]
                    # A variant may read an entry that a small shape lacks.
                    if len(slack[goal]) > 1 and not len(defined):
                        continue
                    # A few values are nan through overflow alone, and a quadrature is far off at large values.
                    spared = OFF_QUADRATURE if plan.has_quadrature else 0
                    failing = violated(defined, tolerance).sum()
                    if len(defined) < (0.95 - spared) * len(margin) or failing > spared * len(margin):
                        del slack[goal]
                    else:
                        # A margin is 1 only where the two sides are the very same cell.
                        slack[goal].append(float(np.mean(defined * (defined > tolerance) * (defined < 1))))
        known = frozenset().union(*map(mentions, self._problem.roots))
        return {
            goal: sum(means) / len(means) for goal, means in slack.items() if means and mentions(unfold(goal)) <= known
        }

    def overshoot(self, goal: Formula) -> float:
        """How far past equality a plausible goal goes, as a share of its change, where it is tightest.

        Only the points at which the claim's own goal fails count.
        """
        least = 1.0
        with np.errstate(all="ignore"):
            for plan, own in self._samples:
                with suppress(PastHorizon, Unsupported):
                    margin, before = _at(plan, plan.system.variant(unfold(goal)), own), own[np.isfinite(own)]
                    shares = (margin * (margin < 1) / (margin - before))[before < -CLEAR_FAILURE]
                    least = min([least, *shares[shares == shares]])
        return least

    def breaks(self, goal: Formula) -> bool:
        """Whether the goal clearly fails at one of the points. It is not tried if it has a symbol that they lack."""
        if not mentions(goal) <= frozenset().union(*map(mentions, self._problem.roots)):
            return False
        with np.errstate(all="ignore"), suppress(Unsupported, RecursionError):
            for plan, own in self._samples:
                with suppress(PastHorizon):
                    if np.any(_at(plan, plan.system.surely(goal, {}), own) < -CLEAR_FAILURE):
                        return True
        return False

    def thresholds(self) -> Iterator[Rel]:
        """Comparisons of a parameter with a number, or with another, that hold just where the goal does."""
        parameters = [s for s in self._problem.scalars if isinstance(s, Sym) and not s.random][:MAX_PARAMETERS]
        if not self._samples or self._problem.families:
            return
        with np.errstate(all="ignore"):
            values = {
                symbol: np.concatenate([_at(plan, plan.system.cell(symbol, {}, 0), own) for plan, own in self._samples])
                for symbol in parameters
            }
        margin = np.concatenate([own[np.isfinite(own)] for _, own in self._samples])
        fails, tied = violated(margin, TOLERANCE), abs(margin) == TIE
        for symbol, seen in values.items():
            # A real threshold is where the sides meet; an integer one lies between two values that were tried.
            edges = seen[~fails] if symbol.sort is Sort.INTEGER else seen[tied]
            for edge in dict.fromkeys([edges.min(), edges.max()] if len(edges) else []):
                yield from (Rel(op, symbol, as_term(recognised(edge))) for op in _fitting(seen, edge, fails))
        for first, second in combinations(parameters, 2):
            yield from (Rel(op, first, second) for op in _fitting(values[first], values[second], fails))


def _at(plan: Plan, cell: Cell, own: Floats) -> Floats:
    """A cell's values at the points where the claim's own margin is defined."""
    values: Floats = (plan.watched(cell) + 0 * own)[np.isfinite(own)]
    return values


def _fitting(left: Floats, right: Floats, fails: Mask) -> list[Relation]:
    mixed = fails.any() and not fails.all()
    return [op for op, compare in _COMPARISONS.items() if mixed and np.all(compare(add(left, -right), 0) != fails)]
