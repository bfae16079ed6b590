"""Where a step with one or two parameters holds, on a grid. It is sampled in floats: a picture, not a verdict."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from proofcheck.refute.display import name_of
from proofcheck.refute.problem import prepare
from proofcheck.refute.search.numeric import draws
from proofcheck.refute.search.numeric.floats import Floats
from proofcheck.refute.search.numeric.ground import Shape
from proofcheck.refute.search.numeric.improve import violated
from proofcheck.refute.search.numeric.plan import Draw, Plan
from proofcheck.refute.search.numeric.system import System
from proofcheck.refute.search.numeric.tape import Unsupported
from proofcheck.terms import Claim, Sym, unfold

State: TypeAlias = Literal["holds", "fails", "outside"]

CAPACITY, COLUMNS = 1_000, 256
# An axis with no bound runs at least this far past its other end, or to both sides of zero.
LEAST_SPAN = 4.0
_STATES: tuple[State, ...] = ("outside", "holds", "fails")


@dataclass(frozen=True)
class Axis:
    name: str
    """In LaTeX."""
    values: tuple[float, ...]
    """The centres of the cells, evenly spaced."""


@dataclass(frozen=True)
class Region:
    axes: tuple[Axis, ...]
    cells: tuple[tuple[State, ...], ...]
    """A row for each value of the second axis, or just one. "outside": a given is not met, or the step undefined."""


def sample_region(claim: Claim, resolution: int = 48) -> Region | None:
    """None unless the step depends on one or two numbers and nothing else."""
    with np.errstate(all="ignore"), suppress(Unsupported, RecursionError):
        problem = prepare(replace(claim, goal=unfold(claim.goal), givens=tuple(map(unfold, claim.givens))))
        plain = all(isinstance(scalar, Sym) and not scalar.random for scalar in problem.scalars)
        if problem.interpreted and plain and not problem.families and not problem.for_some:
            plan = Plan(System(problem, Shape(), CAPACITY))
            if len(plan.draws) in (1, 2) and all(draw.unknown in plan.system.symbols for draw in plan.draws):
                return _region(plan, resolution)
    return None


def _region(plan: Plan, resolution: int) -> Region | None:
    trial = plan.run(*draws.plain(len(plan.draws), COLUMNS, 0))
    usable = np.isfinite(trial.margin)
    if not usable.any():
        return None
    failing = violated(trial.margin, 1e-9)
    sides = [points for points in (trial.points[:, failing], trial.points[:, usable & ~failing]) if points.size]
    nearest = np.array([points[:, abs(points).sum(axis=0).argmin()] for points in sides]).T
    ticks = [_ticks(*parts, resolution) for parts in zip(plan.draws, trial.points[:, usable], nearest, strict=True)]
    order = sorted(range(len(ticks)), key=lambda row: plan.draws[row].unknown.id)
    mesh = dict(zip(order, np.meshgrid(*(ticks[row] for row in order)), strict=True))
    grid = np.array([mesh[row].ravel() for row in range(len(ticks))])
    result = plan.run(grid, np.zeros(grid.shape))
    inside = np.isfinite(result.margin) & (result.points == grid).all(axis=0)
    states = (inside * (1 + violated(result.margin, 1e-9))).reshape(-1, len(ticks[order[0]]))
    axes = (Axis(name_of(plan.system.symbols[plan.draws[row].unknown]), tuple(ticks[row].tolist())) for row in order)
    return Region(tuple(axes), tuple(tuple(_STATES[state] for state in row) for row in states.tolist()))


def _ticks(draw: Draw, seen: Floats, nearest: Floats, resolution: int) -> Floats:
    """Between the bounds or, where there is none, far enough to show a point of each kind."""
    fixed = [
        (float(bound.limit.value), bound.slope.value or 0) for bound in draw.bounds if bound.limit.value is not None
    ]
    span = max(LEAST_SPAN, 2 * float(np.ceil(abs(nearest).max())))
    lower = max((limit for limit, slope in fixed if slope > 0), default=max(np.floor(seen.min()), -span))
    upper = min((limit for limit, slope in fixed if slope < 0), default=min(np.ceil(seen.max()), max(lower, 0) + span))
    if not draw.integer:
        return np.asarray(lower + (np.arange(resolution) + 0.5) * (upper - lower) / resolution)
    upper = upper if any(slope < 0 for _, slope in fixed) else max(upper, lower + resolution // 4)
    return np.arange(np.ceil(lower), upper + 1, np.ceil((upper - lower + 1) / resolution))
