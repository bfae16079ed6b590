"""Exact values that meet a set of givens, steered by numbers from outside."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

import numpy as np

from proofcheck.refute.confirm import admit
from proofcheck.refute.display import name_of
from proofcheck.refute.exact.all_indices import Proves
from proofcheck.refute.exact.balls import enclose
from proofcheck.refute.exact.errors import NoValue, Rejected
from proofcheck.refute.exact.evaluator import Evaluator
from proofcheck.refute.exact.model import Model
from proofcheck.refute.exact.values import Value
from proofcheck.refute.problem import Problem
from proofcheck.refute.search.numeric import draws
from proofcheck.refute.search.numeric.floats import Floats
from proofcheck.refute.search.numeric.plan import Plan
from proofcheck.refute.search.numeric.shapes import Shapes, Systems
from proofcheck.refute.search.numeric.tape import Unsupported
from proofcheck.refute.search.sequence_tails import with_tails
from proofcheck.terms import INF, Sym, num

Plain: TypeAlias = "int | Fraction | float | tuple[Plain, ...]"

MAX_SHAPES, CAPACITY, COLUMNS, TAILS = 24, 4_000, 512, 16
# Larger instances are slow to draw and to shrink.
MAX_DRAWS = 40
# How many entries of each sequence are drawn, at the least.
PREFIX_LENGTHS = (1, 2, 4, 8)


class Source:
    """The instances of one shape."""

    def __init__(self, plan: Plan, known: Floats, proves: Proves) -> None:
        self._plan, self._known, self._proves = plan, known, proves
        self.size = len(plan.draws)
        """How many numbers steer an instance."""
        self.spares = known.shape[1]

    def instance(self, wanted: Sequence[float], depths: Sequence[float], spare: int) -> dict[str, Plain] | None:
        """The instance nearest to the wanted numbers or, if there is none, one of those known to exist."""
        with np.errstate(all="ignore"):
            trial = self._plan.run(np.array(wanted, dtype=float)[:, None], np.array(depths, dtype=float)[:, None])
            for point in (*trial.points.T[trial.admissible], self._known[:, spare]):
                with suppress(NoValue, Rejected, Unsupported):
                    return with_tails(self._plan.system.problem, self._plan.model(point, {}), self._admitted, TAILS)
        return None

    def _admitted(self, problem: Problem, model: Model) -> dict[str, Plain]:
        system = self._plan.system
        admit(problem, model, self._proves)
        evaluator = Evaluator(model, problem.domains)

        def entries(symbol: Sym, args: tuple[Value, ...]) -> Plain:
            if len(args) < len(symbol.args):
                lower, upper = problem.domains[symbol.name][len(args)] or (INF, INF)
                last = num(system.horizon) if upper is INF else upper
                return tuple(entries(symbol, (*args, index)) for index in evaluator.indices(lower, last, {}, None))
            values = [
                _plain(evaluator.entry(symbol, args, at) if args else evaluator.value(symbol, {}, at))
                for at in evaluator.outcomes(symbol)
            ]
            return tuple(values) if symbol.random else values[0]

        listed = [entry for entry in problem.families.values() if None not in problem.domains[entry.name]]
        symbols = [*(scalar for scalar in problem.scalars if isinstance(scalar, Sym)), *listed]
        found = {name_of(replace(symbol, args=(), subscripts=0, hidden=0)): entries(symbol, ()) for symbol in symbols}
        chances = {"probability": tuple(map(_plain, evaluator.weights.values()))}
        return {**found, **chances} if any(symbol.random for symbol in symbols) else found


def sources(problem: Problem, proves: Proves) -> list[Source]:
    """One for each small shape at which the givens were met, the smallest first."""
    endless = any(slot and slot[1] is INF for slots in problem.domains.values() for slot in slots)
    reaches = PREFIX_LENGTHS if endless else (0,)
    small = Shapes(problem).small() if problem.interpreted else iter(())
    shapes = ((replace(shape, reach=reach), rank) for shape, rank in small for reach in reaches)
    found: list[Source] = []
    with np.errstate(all="ignore"):
        for system in islice(Systems(problem, CAPACITY).at(shapes), MAX_SHAPES):
            with suppress(Unsupported):
                plan = Plan(system)
                if found and len(plan.draws) > MAX_DRAWS:
                    break
                trial = plan.sample(*draws.plain(len(plan.draws), COLUMNS, 0))
                source = Source(plan, trial.points[:, trial.admissible], proves)
                zeros = [0.0] * source.size
                if any(source.instance(zeros, zeros, spare) is not None for spare in range(min(source.spares, 8))):
                    found.append(source)
    return found


def _plain(value: Value) -> Plain:
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else value
    return float(enclose(value.term, 128))
