"""Moving from points to better ones: down the goal's margin to a violation, and from a violation to a simple one."""

from collections.abc import Sequence

import numpy as np

from proofcheck.refute.search.numeric.draws import SIMPLE, pick, uniform
from proofcheck.refute.search.numeric.floats import TIE, Floats, Mask
from proofcheck.refute.search.numeric.plan import Plan, Trial
from proofcheck.refute.search.numeric.simplicity import costs, nearest_irrational, roundings

STARTS, CHILDREN = 24, 20
# Local search stops once this share of its starts has reached a tie or stopped moving.
SETTLED = 0.85
# Each round of shrinking tries this many random changes to several values at once.
RANDOM_MOVES = 256
MAX_SHRINKS = 12
# A needle at 1/e or pi/4 is looked for only among this few unknowns.
MAX_IRRATIONALS = 3
# The denominators of a continued fraction grow at least as fast as the Fibonacci numbers.
MAX_CONVERGENTS = 24
_SCALES = (2, 3, 4, 10, 1 / 2, 1 / 3, 1 / 10, -1)


def violated(margin: Floats, by: float) -> Mask:
    """Where the goal fails by more than `by`, or on a tie."""
    result: Mask = (margin < -by) | (margin == -TIE)
    return result


def descend(plan: Plan, trial: Trial, rounds: int) -> list[Trial]:
    """Local search from the best points of a trial and from others, then the simple numbers near where each ends."""
    usable = np.flatnonzero(np.isfinite(trial.margin))
    near = usable[np.argsort(np.where(trial.margin[usable] == TIE, 1, trial.margin[usable]), kind="stable")]
    chosen = np.concatenate([near[: STARTS // 3], usable[np.linspace(0, len(usable) - 1, STARTS, dtype=int)]])[:STARTS]
    points, margin = trial.points[:, chosen], trial.margin[chosen]
    rows, reach, starts = len(points), np.full(STARTS, 0.3), np.arange(STARTS)
    momentum = np.zeros(points.shape)
    whole = np.array([draw.integer for draw in plan.draws])[:, None]
    table = uniform(2 * rows + 1, 2 * STARTS * CHILDREN, 1000)
    directions, lengths = (2 * table[:rows] - 1) * (table[rows:-1] < 0.7), 10 ** (2.5 * table[-1] - 1.5)
    for turn in range(rounds):
        window = slice(first := turn * CHILDREN % (STARTS * CHILDREN) + turn // STARTS, first + STARTS * CHILDREN)
        size = np.repeat(reach, CHILDREN) * lengths[window]
        parents = np.repeat(points, CHILDREN, axis=1)
        step = directions[:, window] * size * (abs(parents) + np.where(whole, 4, 0.1))
        step[:, ::4] = np.repeat(momentum, CHILDREN // 4, axis=1) * 4 * table[-1, window][::4]
        children = plan.run(parents + step, np.zeros(parents.shape))
        scores = np.nan_to_num(children.margin, nan=np.inf).reshape(STARTS, CHILDREN)
        best = starts * CHILDREN + scores.argmin(axis=1)
        better = children.margin[best] < margin
        momentum = np.where(better, children.points[:, best] - points + momentum / 2, momentum / 2)
        points = np.where(better, children.points[:, best], points)
        margin = np.where(better, children.margin[best], margin)
        reach = np.where(better, np.minimum(np.sqrt(size[best] * reach), 1), reach / 4)
        if np.any(margin < -1e-6) or np.mean((margin < 1e-14) | (reach < 1e-7)) > SETTLED:
            break
    fractions = np.hstack([points, _snapped(points, (12, 100, 1000, 30_000))])
    nearby = [fractions]
    if rows <= MAX_IRRATIONALS:
        nearby.append(
            np.vectorize(nearest_irrational, otypes=[float])(points[:, np.argsort(margin, kind="stable")[:8]])
        )
    return [plan.run(block, np.zeros(block.shape)) for block in nearby]


def _snapped(points: Floats, limits: Sequence[int]) -> Floats:
    """For each limit in turn, the best fractions for the points with no larger denominator."""
    best = [points] * len(limits)
    ones, zeros = np.ones(points.shape), np.zeros(points.shape)
    p, q, earlier_p, earlier_q, rest = ones, zeros, zeros, ones, points
    for _ in range(MAX_CONVERGENTS):
        whole = np.floor(rest)
        p, q, earlier_p, earlier_q, rest = whole * p + earlier_p, whole * q + earlier_q, p, q, 1 / (rest - whole)
        if not np.any(q <= limits[-1]):
            break
        best = [np.where(q <= limit, p / q, so_far) for limit, so_far in zip(limits, best, strict=True)]
    return np.hstack(best)


def shrink(plan: Plan, point: Floats, margin: float) -> list[Floats]:
    """Ever simpler points that seem to violate the goal, from this one on."""
    trail, least = [point], np.inf
    clearly = min(1e-5, abs(margin) / 10) if margin != -TIE else 1e-9
    for turn in range(MAX_SHRINKS if len(point) else 0):
        singles = [(row, x) for row, now in enumerate(point.tolist()) for x in _replacements(now, len(point))]
        moved = np.repeat(point[:, None], len(singles), axis=1)
        moved[[row for row, _ in singles], np.arange(len(singles))] = [x for _, x in singles]
        points, cost = _scored(plan, np.hstack([moved, point[:, None], _joint_moves(point, turn)]), clearly)
        least = min(least, cost[len(singles)])
        # Changes that each help alone often help together, which saves a round for each.
        merged, together, changed = point.copy(), [], set()
        for column in np.argsort(cost[: len(singles)], kind="stable").tolist():
            row, x = singles[column]
            if cost[column] < least and row not in changed:
                changed.add(row)
                merged[row] = x
                together.append(merged.copy())
        if len(together) > 1:
            more_points, more_cost = _scored(plan, np.array(together).T, clearly)
            points, cost = np.hstack([points, more_points]), np.concatenate([cost, more_cost])
        if not cost.min() < least - 1e-9:
            break
        point, least = points[:, cost.argmin()], cost.min()
        trail.append(point)
    return trail


def _replacements(now: float, count: int) -> list[float]:
    simple: list[float] = SIMPLE.tolist()
    return simple[: max(simple.index(now), 4)] if now in simple else simple[: 20 if count < 12 else 8] + roundings(now)


def _joint_moves(point: Floats, turn: int) -> Floats:
    rows, column = len(point), point[:, None]
    noise = uniform(2 * rows + 1, RANDOM_MOVES, 2000 + turn)
    redrawn = pick(SIMPLE, noise[:rows] * np.resize([0.1, 0.2, 0.25, 0.45, 0.45, 1], RANDOM_MOVES))
    mixed = np.where(noise[rows:-1] < noise[-1] + 1 / rows, redrawn, column)
    repeated = [x for x in dict.fromkeys(point.tolist()) if np.count_nonzero(point == x) > 1]
    alike = [np.where(column == x, SIMPLE[:8], column) for x in repeated]
    rounded = [_snapped(column, (1, 4, 12, 100))] if np.any(point * 60 % 1) else []
    return np.hstack(
        [mixed, column * _SCALES, column - point.min(), np.ones((rows, 1)) / [1, 2, 3, rows + 1], *alike, *rounded]
    )


def _scored(plan: Plan, points: Floats, clearly: float) -> tuple[Floats, Floats]:
    trial = plan.run(points, np.zeros(points.shape))
    good = violated(trial.margin, clearly)
    cost = np.full(points.shape[1], np.inf)
    cost[good] = costs(trial.points[:, good], trial.solved[:, good])
    return trial.points, cost
