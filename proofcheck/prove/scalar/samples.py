"""Points that meet some facts. A subgoal that fails at one of them is not worth trying."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from proofcheck.kernel.sorts import is_integer
from proofcheck.prove.sampling.floats import Points, Values
from proofcheck.prove.shapes import is_call, is_exponential
from proofcheck.terms import Call, Formula, Sym, Term, sub

DRAWN = 256
ENOUGH = 32


@dataclass(frozen=True)
class Limit:
    """A fact `slope * variable + rest >= 0` (or `= 0`), which stops being met where the variable is at `end`."""

    variable: Sym
    slope: Term
    end: Term
    is_equation: bool


@cache
def _noise(stream: int, count: int) -> tuple[Values, Values, Values]:
    """Shares of an interval, which crowd at its ends and reach them; distances of all sizes; and signs."""
    random = np.random.default_rng(stream)
    kind, even, tiny = random.integers(0, 16, count), random.random(count), 10 ** random.uniform(-4, -1, count)
    shares = np.select([kind == 0, kind == 1, kind < 4, kind < 6], [0, 1, tiny, 1 - tiny], even)
    distances = np.select([kind == 0, kind < 3, kind < 5, kind < 10], [0, tiny, 1 / tiny, even], 12 * even**2)
    return shares, distances, random.choice([-1.0, 1.0], count)


def between(low: Values, high: Values, stream: int) -> Values:
    """Values strictly inside an interval."""
    shares = _noise(stream, DRAWN)[0]
    return low + (high - low) * np.resize(shares[(shares > 0) & (shares < 1)], len(low))


def draw(variables: Sequence[Sym], facts: Sequence[Formula], limits: Sequence[Limit]) -> Points:
    """Each variable is drawn between the limits that those before it set; failing points are then drawn again."""
    points = Points({}, DRAWN)
    met = np.full(DRAWN, False)
    order = sorted(
        variables, key=lambda each: any(len(limit.end.free) > 1 for limit in limits if limit.variable is each)
    )
    with np.errstate(all="ignore"):
        for sweep in range(3):
            for place, variable in enumerate(order):
                own = [
                    limit for limit in limits if limit.variable is variable and limit.end.free <= points.values.keys()
                ]
                values = _within(points, variable, own, 3 * place + sweep)
                points = points.replacing(variable, np.where(met, points.values.get(variable, 0), values))
            met = np.logical_and.reduce([np.full(DRAWN, True), *map(points.meets, facts)])
            if met.sum() >= 3 * ENOUGH:
                break
    return points.where(met)


def _within(points: Points, variable: Sym, limits: Sequence[Limit], stream: int) -> Values:
    low, high = np.full(DRAWN, -np.inf), np.full(DRAWN, np.inf)
    for limit in limits:
        slope, end = points.value(limit.slope), points.value(limit.end)
        low = np.where(limit.is_equation | (slope > 0), np.fmax(low, end), low)
        high = np.where(limit.is_equation | (slope < 0), np.fmin(high, end), high)
    if is_integer(variable):
        low, high = np.ceil(low - 1e-9), np.floor(high + 1e-9)
    shares, distances, signs = _noise(stream, DRAWN)
    if is_integer(variable):
        distances = distances * 4
    below, above = np.isfinite(low), np.isfinite(high)
    # From an end that is far from 0, a step of its own size is as natural as a step of 1.
    steps = [distances * np.where(signs > 0, np.maximum(np.abs(end), 1), 1) for end in (low, high)]
    inside = low + (high - low) * shares
    values = np.select([below & above, below, above], [inside, low + steps[0], high - steps[1]], signs * distances)
    return np.round(values) if is_integer(variable) else values


def disturbed(points: Points, atoms: Sequence[Term]) -> Points:
    """The points with other values for the functions, of which arithmetic knows too little to tell them apart."""
    values: dict[Term, Values] = {}
    with np.errstate(all="ignore"):
        for stream, atom in enumerate(atoms):
            if isinstance(atom, Call) and is_call(atom, "sin", "cos"):
                quarters = np.abs(angle := points.value(atom.args[0])) / (np.pi / 2)
                moved = np.floor(quarters) + (quarters % 1) ** 2.0 ** np.resize(_noise(0, DRAWN)[2], points.count)
                values[atom] = getattr(np, atom.function)(np.sign(angle) * moved * np.pi / 2)
                continue
            value, stretch = points.value(atom), 1.5 ** np.resize(_noise(stream, DRAWN)[2], points.count)
            values[atom] = (
                value * stretch
                if is_call(atom, "log")
                else value**stretch
                if is_exponential(atom) or is_call(atom, "factorial")
                else value
            )
    return points.overriding(values)


def with_inner_variable(points: Points, variable: Sym, lower: Term, upper: Term) -> Points:
    """The points at which the interval is not empty, repeated to the full number, with the variable inside it."""
    open_ones = points.where(points.signs(sub(upper, lower)) == 1)
    count = DRAWN if open_ones.count else 0
    repeated = Points({name: np.resize(values, count) for name, values in open_ones.values.items()}, count)
    return repeated.replacing(variable, between(repeated.value(lower), repeated.value(upper), len(points.values)))


def has_both_signs(points: Points, term: Term) -> bool:
    return {-1, 1} <= set(points.signs(term).tolist())
