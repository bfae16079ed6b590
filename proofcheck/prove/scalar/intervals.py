"""Ball arithmetic where a gap stays clear of 0 on a box, and cutting an interval so that it does on a part."""

from fractions import Fraction
from itertools import count
from math import ceil, floor, isfinite, log10

import numpy as np

from proofcheck.kernel.arithmetic.enclosures import Box, positive_on_box
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.sampling.floats import number
from proofcheck.prove.scalar.anchors import ends
from proofcheck.prove.scalar.goal import Goal
from proofcheck.terms import Num, Rel, Sym, Term
from proofcheck.terms.derivatives import differentiate

PRECISIONS = (64, 256, 4096)
"""Bits. Only a plain number is tried with more than the first: a box is limited by its width."""
MAX_BOXES = 1200
MAX_CUTS = 4
MAX_GUESSED_END = 100
"""The samples of a variable without an end reach further than this."""


def interval(goal: Goal, x: Sym) -> tuple[Term | None, Term | None]:
    """The nearest constant ends of x's range on either side of the points."""
    values = goal.region.points.value(x)
    fixed = sorted((end for end in ends(goal, x) if not end.free and isfinite(number(end))), key=number)
    slack = 1e-12 * np.abs(values).max()
    below, above = (
        [end for end in fixed if number(end) <= values.min() + slack],
        [end for end in fixed if number(end) >= values.max() - slack],
    )
    return (
        below[-1] if below else _guessed_end(goal, x, float(values.min()), -1),
        above[0] if above else _guessed_end(goal, x, float(values.max()), 1),
    )


def _guessed_end(goal: Goal, x: Sym, outermost: float, direction: int) -> Term | None:
    """For a range that no linear fact ends, such as that of |x| <= 1."""
    for steps in (8, 1) if abs(outermost) < MAX_GUESSED_END else ():
        end = Num(direction * Fraction(ceil(direction * outermost * steps), steps))
        if goal.region.shows(Rel("<=" if direction > 0 else ">=", x, end)):
            return end
    return None


def _outward(goal: Goal, end: Term, direction: int) -> Fraction:
    exact = pl.as_constant(goal.region.full.poly(end))
    return Fraction(round(number(end) * 10**4) + direction, 10**4) if exact is None else Fraction(exact)


def _box(goal: Goal) -> Box | None:
    box = {}
    for x in goal.variables:
        low, high = interval(goal, x)
        if low is None or high is None:
            return None
        box[x] = (_outward(goal, low, -1), _outward(goal, high, 1))
    return box


def by_balls(goal: Goal) -> Theorem | None:
    region = goal.region
    if goal.op not in (">", ">=") or (goal.variables and not region.points.count):
        return None
    box = _box(goal)
    if box is None:
        return None
    for x, sides in box.items():
        corners = (region.points.replacing(x, np.full(region.points.count, float(side))) for side in sides)
        if any(not (corner.signs(goal.term) == 1).all() for corner in corners):
            return None
    boxes = count()

    def go_on() -> bool:
        region.work.spend(len(goal.poly))
        return next(boxes) < MAX_BOXES

    for precision in PRECISIONS[:1] if box else PRECISIONS:
        if law := positive_on_box(goal.term, box, precision, go_on):
            inside = region.detach(law)
            return inside and region.full.combine(goal.relation, [[inside]])
    return None


def _simplest(low: float, high: float) -> Num:
    """A short decimal between the two."""
    unit = Fraction(10) ** ceil(log10(high - low))
    while ceil(low / unit) > floor(high / unit):
        unit /= 10
    return Num(round((low + high) / 2 / unit) * unit)


def _cut(goal: Goal, x: Sym) -> Num | None:
    """A point that parts an end, near which the gap is monotone, from the rest of the range."""
    points = goal.region.points
    order = np.argsort(points.value(x), kind="stable")
    values, slopes = points.value(x)[order], points.signs(differentiate(goal.term, x))[order]
    values, slopes = values[np.abs(slopes) == 1], slopes[np.abs(slopes) == 1]
    turns = np.flatnonzero(slopes[1:] != slopes[:-1])
    if not len(turns):
        return None
    low, high = interval(goal, x)
    for turn in turns:
        dip = Fraction((values[turn] + values[turn + 1]) / 2).limit_denominator(2)
        if slopes[turn] < 0 and values[0] < dip < values[-1] and _is_troubled(goal, x, Num(dip)):
            return Num(dip)
    for end, last, outward in ((low, turns[0], -1), (high, turns[-1] + 1, 1)):
        if _is_troubled(goal, x, end):
            near = values[last]
            far = number(end) if end is not None else near + outward * (abs(near) + 2)
            marks = sorted(near + share * (far - near) for share in (0.1, 0.5))
            return _simplest(*marks) if marks[0] < marks[1] else None
    return None


def _is_troubled(goal: Goal, x: Sym, point: Term | None) -> bool:
    """Whether ball arithmetic cannot reach the point."""
    points = goal.region.points
    return point is None or not (points.replacing(x, points.value(point)).signs(goal.term) == 1).all()


def by_cutting(goal: Goal) -> Theorem | None:
    cuts = sum(isinstance(step, tuple) for step in goal.used)
    if len(goal.variables) != 1 or not goal.region.points.count or cuts >= MAX_CUTS:
        return None
    (x,) = goal.variables
    cut = _cut(goal, x)
    return goal.by_cases((Rel("<=", x, cut), Rel(">=", x, cut))) if cut else None
