"""A simulated error beside the slides' bounds and the repaired one, and what the comparison shows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from pathlib import Path

import numpy as np

from proofcheck import UserError

from .model.bounds import Bounds, Real
from .model.learner import Learner, Scheme
from .model.mdp import BUILT_IN, random_mdp, table
from .model.mdp_file import number, read_mdp
from .model.sampling import Floats, Indices
from .model.simulator import Curve, simulate

DEFAULT_ALPHA = Fraction(9, 10)
DEFAULT_DRAWS = 50
TICKS = 100
# Bounds are evaluated in high precision, at no more steps than a picture can show.
MAX_POINTS = 1000
TABLE_ROWS = 11
# The simulation is in floats, whose rounding must not pass for a crossing: not of a bound that is attained, and not
# once the error has sunk to the last digits of the table.
RELATIVE_ROUNDING = 1e-6
TABLE_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Bound:
    label: str
    values: Floats
    crossed_at: Indices
    """The steps at which the whole confidence band lies above the bound."""


@dataclass(frozen=True, eq=False)
class Simulation:
    learner: Learner
    setting: str
    c: Fraction
    curve: Curve
    sampled_steps: Indices
    bounds: tuple[Bound, Bound, Bound]
    """The slides' as printed, the slides' with its slips mended, and theorem A, at the sampled steps."""


def choose_learner(
    source: str = "river",
    alpha: str | None = None,
    beta: str = "0.1",
    size: int | None = None,
    scheme: str = "fresh",
    *,
    states: int | None = None,
    actions: int | None = None,
    seed: int = 0,
) -> tuple[Learner, str]:
    """The learner that the options of the command describe, and a name for its MDP."""
    given = None if alpha is None else number("alpha", alpha)
    discount, initial = DEFAULT_ALPHA if given is None else given, None
    if source == "random":
        mdp = random_mdp(discount, 4 if states is None else states, 2 if actions is None else actions, seed)
    elif source in BUILT_IN:
        mdp = BUILT_IN[source](discount)
        # With no reward, a table of zeros would already be right.
        initial = None if mdp.r.any() else table(mdp.r + 1)
    elif Path(source).exists():
        mdp, initial = read_mdp(Path(source), given)
    else:
        raise UserError(f"mdp must be {', '.join(BUILT_IN)}, random or a file, and there is no file {source}")
    size = DEFAULT_DRAWS * mdp.pairs if size is None else size
    return Learner(mdp, number("beta", beta), size, Scheme(scheme), initial), Path(source).name


def unused_picture_path() -> Path:
    """simulation.png, or the first of simulation-2.png, ... that would overwrite nothing."""
    paths = (Path(f"simulation-{n}.png" if n > 1 else "simulation.png") for n in count(1))
    return next(path for path in paths if not path.exists())


def run_simulation(
    learner: Learner,
    name: str,
    *,
    steps: int,
    runs: int,
    seed: int = 0,
    c: Fraction = Fraction(1),
    tick: Callable[[], None] = lambda: None,
) -> Simulation:
    """`tick` is called TICKS times along the way."""
    if c <= 0:
        raise UserError(f"c must be above 0, not {float(c):g}")
    done = 0

    def advance(updates: int) -> None:
        nonlocal done
        for _ in range(TICKS * done // (steps * runs), TICKS * (done + updates) // (steps * runs)):
            tick()
        done += updates

    curve = simulate(learner, steps=steps, runs=runs, seed=seed, advance=advance)
    spread = np.linspace(0, steps, min(steps, MAX_POINTS) + 1).round().astype(np.intp)
    sampled = np.union1d(spread, np.arange(min(steps, MAX_POINTS // 10)))
    resolution = (TABLE_ROUNDING * float(abs(learner.mdp.q_star).max())) ** 2

    def bound(label: str, formula: Callable[[int], Real]) -> Bound:
        values = np.array([float(formula(k)) for k in sampled.tolist()])
        above = curve.lower[sampled] * (1 - RELATIVE_ROUNDING) > values + resolution
        # The slides bound Q_{k+1}, so they say nothing of Q_0.
        return Bound(label, values, sampled[above & (sampled > 0)])

    formulas = Bounds(learner, c)
    setting = f"{name}, α = {float(learner.mdp.alpha):g}, β = {float(learner.beta):g}, N = {learner.size:,}, "
    setting += "fresh batches" if learner.scheme is Scheme.FRESH else "one trajectory"
    bounds = (
        bound(f"Slides' bound as printed (c = {float(c):g})", formulas.as_printed),
        bound("Slides' bound, slips mended", formulas.slips_mended),
        bound("Repaired bound (theorem A)", formulas.theorem_a),
    )
    return Simulation(learner, setting, c, curve, sampled, bounds)


def table_lines(simulation: Simulation) -> Iterator[str]:
    curve, steps = simulation.curve, simulation.sampled_steps
    yield f"{'':9}{'mean squared sup error':^35}{'slides':>12}{'slides':>12}{'repaired':>12}"
    yield f"{'k':>9}{'mean':>11}{'95% band':^24}{'as printed':>12}{'mended':>12}{'theorem A':>12}"
    for position in np.unique(np.searchsorted(steps, np.linspace(0, steps[-1], TABLE_ROWS))):
        k = steps[position]
        cells = (
            f"{bound.values[position]:11.3g}{'*' if k in bound.crossed_at else ' '}" for bound in simulation.bounds
        )
        band = f"{curve.lower[k]:.3g} to {curve.upper[k]:.3g}"
        yield f"{k:9,}{curve.mean[k]:11.3g}{band:^24}{''.join(cells)}".rstrip()
    yield "* crossed: the whole band lies above this bound"


def findings(simulation: Simulation) -> Iterator[str]:
    for bound in simulation.bounds:
        if len(bound.crossed_at):
            yield f"{bound.label}: crossed, first at k = {bound.crossed_at[0]:,}."
        else:
            yield f"{bound.label}: not crossed."
    yield "The slides leave c open, and one choice of it refutes nothing; the audit deals with every c."
    if simulation.learner.scheme is Scheme.TRAJECTORY:
        yield "Theorem A assumes fresh batches, so it promises nothing along one trajectory."
