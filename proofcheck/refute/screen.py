"""Trying many goals at once under one claim's givens, in floats, so that the kernel is asked about few."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from proofcheck.refute.numeric import draws
from proofcheck.refute.numeric.ground import PastHorizon
from proofcheck.refute.numeric.improve import violated
from proofcheck.refute.numeric.plan import Plan
from proofcheck.refute.numeric.shapes import Shapes, Systems
from proofcheck.refute.numeric.tape import Unsupported
from proofcheck.refute.problem import prepare
from proofcheck.terms import Claim, Formula, unfold

SHAPES, COLUMNS, CAPACITY = 6, 128, 8_000
# No further shape is grounded once this many cells have been.
MAX_CELLS = 2_500


def plausible(claim: Claim, goals: Sequence[Formula]) -> list[Formula]:
    """The goals that held, and were defined, at every point tried at which the claim's own goal is; tightest first.

    They may use only the symbols of the claim's goal and of the givens tied to it.
    """
    problem = prepare(replace(claim, goal=unfold(claim.goal), givens=tuple(map(unfold, claim.givens))))
    slack: dict[Formula, list[float]] = {goal: [] for goal in goals}
    systems = Systems(problem, CAPACITY)
    with np.errstate(all="ignore"), suppress(Unsupported, RecursionError):
        for system in islice(systems.at(Shapes(problem).small()), SHAPES if problem.interpreted else 0):
            plan, size = Plan(system), system.tape.size
            usable = np.isfinite(plan.sample(*draws.plain(len(plan.draws), COLUMNS, 0)).margin)
            for goal in list(slack) if usable.any() else ():
                with suppress(PastHorizon):
                    margin = np.broadcast_to(plan.watched(system.surely(unfold(goal), {})), usable.shape)[usable]
                    # A few values are nan through overflow alone.
                    if violated(margin, 1e-7).any() or np.isnan(margin).mean() > 0.05:
                        del slack[goal]
                    else:
                        slack[goal].append(float(np.nanmean(margin)))
            systems.cells += system.tape.size - size
            if not slack or systems.cells > MAX_CELLS:
                break
    return sorted((goal for goal in slack if slack[goal]), key=lambda goal: round(float(np.mean(slack[goal])), 6))
