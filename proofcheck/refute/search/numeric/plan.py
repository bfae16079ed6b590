"""The order in which unknowns are drawn, each between bounds that depend only on earlier ones."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import takewhile
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from proofcheck.refute.exact.errors import NoValue, Undecided
from proofcheck.refute.exact.evaluator import holds
from proofcheck.refute.exact.functions import compare
from proofcheck.refute.exact.model import Model
from proofcheck.refute.exact.values import Value
from proofcheck.refute.search.numeric.draws import pick, uniform
from proofcheck.refute.search.numeric.floats import OPERATIONS, Floats, Mask, add, constant, work_out
from proofcheck.refute.search.numeric.simplicity import recognised
from proofcheck.refute.search.numeric.solve import Solver, powers, root_of
from proofcheck.refute.search.numeric.system import Inequality, System
from proofcheck.refute.search.numeric.tape import Cell, Substitution, exactly, needed
from proofcheck.terms import Rel, Sort

Method: TypeAlias = Literal["solved", "unsolved", "tied"]
"""How equations are met: by solving; by luck, which finds the points where solving would divide by zero;
or by solving, with the two sides of the goal made equal as well."""

# A violation must survive a "for some" constant being this large, or this small.
EXTREME_CONSTANTS = (10**6, Fraction(1, 10**6), -(10**6))
# Each pair of a lower and an upper bound constrains earlier unknowns. Past this many, the rest is left to luck.
MAX_PAIRS = 6


class Bound(NamedTuple):
    limit: Cell
    slope: Cell
    """Positive for a lower bound, negative for an upper one."""
    strict: bool


@dataclass
class Draw:
    unknown: Cell
    integer: bool
    bounds: list[Bound] = field(default_factory=list)


class Trial(NamedTuple):
    """Many points, one in each column."""

    points: Floats
    """The free unknowns, in the order of the draws."""
    solved: Floats
    """The other unknowns."""
    admissible: Mask
    margin: Floats
    """The goal's; nan where it is undefined or the givens are not met."""


class Plan:
    def __init__(self, system: System, method: Method = "solved") -> None:
        self.system, tape = system, system.tape
        constants = [system.cell(c, {}, 0) for c in system.problem.for_some]
        integers = {cell for cell, symbol in system.symbols.items() if symbol.sort is Sort.INTEGER}
        solver = Solver(tape, {} if method == "unsolved" else self._tiers(integers, constants))
        goal = system.problem.goal
        tie = (
            [tape.sub(*(system.cell(side, {}, 0) for side in (goal.lhs, goal.rhs)))]
            if isinstance(goal, Rel) and method == "tied"
            else []
        )
        solver.solve([*system.equations, *tie])
        self._current = current = solver.solved
        self._solved = [current(unknown) for unknown in tape.unknowns if unknown.mask & current.gone]
        self._checks = [
            *map(current, system.checks),
            *(tape.make("eq", current(equation), tape.zero) for equation in solver.unsure),
            *(
                tape.make("whole" if cell in integers else "finite", current(cell))
                for cell in tape.unknowns
                if cell.mask & current.gone
            ),
        ]
        self.draws = self._ordered(
            [Inequality(current(slack), strict) for slack, strict in system.inequalities], integers
        )
        self._checks = [check for check in dict.fromkeys(self._checks) if check.value is None or check.value < 0]
        self._goal = self._for_all_constants(current(system.goal), constants)
        self._compile()
        self._unknowns = len(tape.unknowns)
        self.survived = 0
        """At how many points, over all runs, the givens and the goal have held."""

    def sample(self, raw: Floats, depth: Floats) -> Trial:
        """As `run`, but many points have equally likely outcomes, and the values that the claim names."""
        for row, draw in enumerate(self.draws):
            if draw.unknown in self.system.even_chance:
                raw[row, np.arange(raw.shape[1]) // 16 % 2 == 0] = self.system.even_chance[draw.unknown]
            elif draw.unknown in self._named:
                named = pick(self._named[draw.unknown], uniform(1, raw.shape[1], 3000 + row)[0])
                raw[row] = np.where(np.arange(raw.shape[1]) // 16 % 4 == 3, raw[row], named)
        return self.run(raw, depth)

    def forget(self) -> None:
        """Let go of the arrays of the last run, of which there is one for each cell."""
        self._last_run = self._constants

    def watched(self, cell: Cell) -> Floats:
        """The value of any cell of the tape at the points of the last run. An entry that it never read is drawn."""
        later = reversed(self.system.tape.unknowns[self._unknowns :])
        for unknown in takewhile(lambda each: each not in self._last_run, later):
            width = len(self._last_run[self.draws[0].unknown]) if self.draws else 1
            self._last_run[unknown] = uniform(1, width, 4000 + unknown.id)[0]
        return work_out(self.system.tape, self._current(cell), self._last_run)

    def run(self, raw: Floats, depth: Floats) -> Trial:
        """Evaluate at the points `raw`. A value outside its bounds is put `depth` (0 to 1) of the way into them."""
        values, points = dict(self._constants), np.empty(raw.shape)
        admissible = np.ones(raw.shape[1], dtype=bool)
        for row, (draw, steps) in enumerate(zip(self.draws, self._stages, strict=False)):
            _perform(steps, values)
            point = np.rint(raw[row]) if draw.integer else raw[row]
            points[row] = _placed(draw, point, depth[row], values, admissible) if draw.bounds else point
            values[draw.unknown] = points[row]
        _perform(self._stages[-1], values)
        for check in self._checks:
            admissible &= values[check] > 0
        solved = np.empty((len(self._solved), raw.shape[1]))
        for row, cell in enumerate(self._solved):
            solved[row] = values[cell]
        self._last_run = values
        margin = np.where(admissible, values[self._goal], np.nan)
        self.survived += int(np.count_nonzero(margin[: None if self.draws else 1] > 0))
        return Trial(points, solved, admissible, margin)

    def model(self, point: Floats, exact: Mapping[Cell, Value]) -> Model:
        """The exact model nearest to a point: on a bound wherever the point is. Raises `NoValue`."""
        values: dict[Cell, Value] = dict(self.system.tape.irrationals)

        def value(cell: Cell) -> Value:
            if cell not in values:
                if cell.op == "if":
                    values[cell] = value(cell.args[1 if compare(">", value(cell.args[0])) is True else 2])
                elif cell.args:
                    values[cell] = exactly(cell.op, [value(arg) for arg in cell.args])
                elif cell.value is None:
                    raise Undecided("a value is undefined")
                else:
                    values[cell] = Fraction(cell.value)
            return values[cell]

        if not np.isfinite(point).all():
            raise Undecided("a value is out of range")
        if curved := any(bound.limit.value is None for draw in self.draws for bound in draw.bounds):
            self.run(point[:, None], np.zeros((len(point), 1)))
        for draw, number in zip(self.draws, point.tolist(), strict=True):
            values[draw.unknown] = exact[draw.unknown] if draw.unknown in exact else recognised(number)
            for limit, _, strict in draw.bounds if draw.unknown not in exact else ():
                near = (self._last_run if curved else self._constants)[limit]
                if not strict and np.all(abs(near - number) <= 1e-12 * abs(number)):
                    with suppress(NoValue):
                        values[draw.unknown] = value(limit)
        return self.system.model(lambda cell: value(self._current(cell)))

    def _tiers(self, integers: set[Cell], constants: list[Cell]) -> dict[Cell, int]:
        """An unknown is better to solve for if it is real, no probability, and free of inequalities."""
        system = self.system
        if not system.equations and not isinstance(system.problem.goal, Rel):
            return {}
        bounded = 0
        for slack, _ in system.inequalities:
            bounded |= slack.mask
        return {
            unknown: 3 if unknown in integers else 2 if unknown in system.even_chance else bool(unknown.mask & bounded)
            for unknown in system.tape.unknowns
            if unknown not in constants or unknown in integers
        }

    def _ordered(self, inequalities: list[Inequality], integers: set[Cell]) -> list[Draw]:
        """Built from the last draw back: an unknown can come last if its inequalities are linear in it."""
        system, tape = self.system, self.system.tape
        places = {cell: (cell not in system.even_chance, key[1]) for key, cell in system.unknowns.items()}
        free = [unknown for unknown in tape.unknowns if not unknown.mask & self._current.gone]
        free.sort(key=lambda cell: places.get(cell, (cell not in system.even_chance, ())))
        pending, draws = list(dict.fromkeys(inequalities)), []
        while free:
            bent = 0
            for slack, _ in pending:
                bent |= slack.bent
            unknown = next((cell for cell in reversed(free) if not cell.mask & bent), free[-1])
            free.remove(unknown)
            own = [inequality for inequality in pending if inequality.slack.mask & unknown.mask]
            if own:
                pending = [inequality for inequality in pending if not inequality.slack.mask & unknown.mask]
            draws.append(Draw(unknown, unknown in integers))
            pending += self._bound(draws[-1], own)
        self._checks += map(self._margin, pending)
        return draws[::-1]

    def _bound(self, draw: Draw, inequalities: list[Inequality]) -> list[Inequality]:
        """Give a draw its bounds. The result is what they ask of earlier unknowns."""
        tape, bit, passed_on = self.system.tape, draw.unknown.mask, []
        for inequality in inequalities:
            line = None if inequality.slack.bent & bit else powers(tape, inequality.slack, draw.unknown, bit)
            if line is None or line[1].value is None:
                self._checks.append(self._margin(inequality))
            if line is not None and line[1] is tape.zero:
                passed_on.append(Inequality(line[0], inequality.strict))
            elif line is not None:
                draw.bounds.append(Bound(root_of(tape, *line), line[1], inequality.strict))
        lower, upper = ([b for b in draw.bounds if (b.slope.value or 0) * side > 0] for side in (1, -1))
        gaps = [Inequality(tape.sub(b.limit, a.limit), a.strict or b.strict) for a in lower for b in upper]
        return passed_on + [gap for gap in gaps if gap.slack.mask][:MAX_PAIRS]

    def _margin(self, inequality: Inequality) -> Cell:
        return self.system.tape.make("lt" if inequality.strict else "le", self.system.tape.zero, inequality.slack)

    def _for_all_constants(self, goal: Cell, constants: list[Cell]) -> Cell:
        problem, tape = self.system.problem, self.system.tape
        margins = [goal]
        for extreme in EXTREME_CONSTANTS if any(cell.mask & goal.mask for cell in constants) else ():
            there = Model(dict.fromkeys(problem.for_some, extreme))
            with suppress(NoValue):
                if all(holds(given, there) for given in problem.own_givens):
                    moved = {cell: tape.constant(extreme) for cell in constants if cell.op == "unknown"}
                    margins.append(Substitution(tape, moved)(goal))
        return tape.fold("max", margins, goal)

    def _compile(self) -> None:
        self._constants: dict[Cell, Any] = {}
        self._stages: list[list[Step]] = []
        done = {draw.unknown for draw in self.draws}
        wanted = [[cell for bound in draw.bounds for cell in bound[:2]] for draw in self.draws]
        for targets in [*wanted, [*self._checks, *self._solved, self._goal]]:
            cells = needed(targets, done.__contains__)
            done.update(cells)
            self._constants.update({cell: constant(self.system.tape, cell) for cell in cells if not cell.args})
            self._stages.append([(cell, OPERATIONS[cell.op], cell.args) for cell in cells if cell.args])
        self._last_run = self._constants
        wide = sum(" " in cell.op for cell in done)
        self.has_quadrature = wide > 0
        self._named: dict[Cell, list[float]] = {}
        """The numbers that an unknown is tested against, as in the indicator of X = 2."""
        tests = any(cell.op == "eq" and "unknown" in (cell.args[0].op, cell.args[1].op) for cell in done)
        for cell in needed([*self._checks, *self._solved, self._goal], lambda cell: not cell.mask) if tests else ():
            for unknown, number in (cell.args, cell.args[::-1]) if cell.op == "eq" else ():
                if unknown.op == "unknown" and number.value is not None:
                    self._named.setdefault(unknown, []).append(self._constants[number])
        self.cost = len(done) + 8 * sum(1 + len(draw.bounds) for draw in self.draws) + 60 * wide
        """About how many array operations a run takes."""


Step: TypeAlias = tuple[Cell, Callable[..., Any], Sequence[Cell]]


def _perform(steps: Iterable[Step], values: dict[Cell, Any]) -> None:
    known = values.__getitem__
    for cell, operation, args in steps:
        values[cell] = operation(*map(known, args))


def _placed(draw: Draw, point: Floats, depth: Floats, values: dict[Cell, Any], admissible: Mask) -> Floats:
    """The point, moved inside its bounds. Where they leave no room, `admissible` is cleared."""
    lower: Any = -np.inf
    upper: Any = np.inf
    strict_limits = []
    for limit_cell, slope_cell, strict in draw.bounds:
        limit, slope = values[limit_cell], values[slope_cell]
        above, below = limit, limit
        if draw.integer:
            up, down = OPERATIONS["ceil"](limit), OPERATIONS["floor"](limit)
            above, below = (down + 1, up - 1) if strict else (up, down)
        elif strict:
            strict_limits.append(limit)
        if slope_cell.value is None:
            above, below = np.where(slope > 0, above, -np.inf), np.where(slope < 0, below, np.inf)
        if slope_cell.value is None or slope > 0:
            lower = np.maximum(lower, above)
        if slope_cell.value is None or slope < 0:
            upper = np.minimum(upper, below)
    outside = (point < lower) | (point > upper)
    for limit in strict_limits:
        on_limit = add(point, -limit) == 0
        outside |= on_limit
        depth = np.where((depth == 0) & (on_limit | (limit == np.minimum(np.maximum(point, lower), upper))), 0.5, depth)
    width = upper - lower
    step = np.where(width < np.inf, depth * width, depth / (1 - depth))
    step = np.rint(step) if draw.integer else step
    point = np.where(outside, np.where(point <= lower + 1e-13 * abs(point), lower + step, upper - step), point)
    admissible &= width >= -1e-13 * abs(point)
    for limit in strict_limits:
        admissible &= add(point, -limit) != 0
    return point
