"""Meeting equations by construction: each is solved for one unknown, which is then replaced everywhere."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest
from typing import Any

import numpy as np

from proofcheck.refute.search.numeric.draws import uniform
from proofcheck.refute.search.numeric.floats import work_out
from proofcheck.refute.search.numeric.tape import Cell, Substitution, Tape

# Only the likeliest unknowns of an equation are tried as the one to solve for.
MAX_PIVOTS = 8
_PROBES = 8
_INVERSES = {"exp": "log", "log": "exp", "sin": "arcsin", "cos": "arccos", "tan": "arctan", "arctan": "tan"}


def powers(tape: Tape, cell: Cell, base: Cell, bit: int, known: dict[Cell, Any] | None = None) -> list[Cell] | None:
    """The cell's coefficients as a polynomial in `base` of degree at most 2. `bit` may occur only within `base`."""
    if cell is base:
        return [tape.zero, tape.one]
    if not cell.mask & bit:
        return [cell]
    known = {} if known is None else known
    if cell not in known:
        known[cell] = None
        if cell.op in ("add", "neg", "mul") or (cell.op == "div" and not cell.args[1].mask & bit):
            parts = [found for arg in cell.args if (found := powers(tape, arg, base, bit, known))]
            known[cell] = _combined(tape, cell.op, parts) if len(parts) == len(cell.args) else None
    result: list[Cell] | None = known[cell]
    return result


def _combined(tape: Tape, op: str, parts: list[list[Cell]]) -> list[Cell] | None:
    if op == "add":
        return [tape.make("add", a, b) for a, b in zip_longest(*parts, fillvalue=tape.zero)]
    if op == "neg":
        return [tape.make("neg", a) for a in parts[0]]
    first, second = parts
    if op == "div":
        return [a if a is tape.zero else tape.make("div", a, second[0]) for a in first]
    degrees = range(len(first) + len(second) - 1)
    if len(degrees) > 3:
        return None
    return [
        tape.sum(tape.make("mul", a, second[n - i]) for i, a in enumerate(first) if 0 <= n - i < len(second))
        for n in degrees
    ]


def root_of(tape: Tape, offset: Cell, slope: Cell) -> Cell:
    """Where offset + slope * x is zero."""
    return offset if slope is tape.minus_one else tape.make("div", tape.make("neg", offset), slope)


class Solver:
    def __init__(self, tape: Tape, tiers: dict[Cell, int]) -> None:
        """`tiers` lists the unknowns that may be solved for. Those of a lower tier are preferred."""
        self.tape, self._tiers = tape, tiers
        self.solved = Substitution(tape)
        self.unsure: list[Cell] = []
        """The equations that may still fail."""
        self._probed: dict[Cell, Any] = {}

    def solve(self, equations: Sequence[Cell]) -> None:
        for original in sorted(dict.fromkeys(equations), key=lambda cell: cell.mask.bit_count()):
            equation = self.solved(original)
            if equation is self.tape.zero:
                continue
            implied = equation is not original and self._vanishes(equation)
            if implied or not self._solve_linear(equation):
                self.unsure.append(equation)
                if not implied:
                    self._solve_curved(equation)

    def _pivots(self, mask: int) -> list[Cell]:
        present = [unknown for unknown in self._tiers if unknown.mask & mask]
        return sorted(present, key=lambda unknown: (self._tiers[unknown], -unknown.id))[:MAX_PIVOTS]

    def _solve_linear(self, equation: Cell) -> bool:
        best: tuple[Cell, Cell, Cell] | None = None
        for unknown in self._pivots(equation.mask & ~equation.bent):
            if best and self._tiers[unknown] > self._tiers[best[0]]:
                break
            offset, slope = powers(self.tape, equation, unknown, unknown.mask) or (equation, self.tape.zero)
            if slope.value in (1, -1):
                best = unknown, offset, slope
                break
            simpler = best is None or (slope.value is not None and best[2].value is None)
            if simpler and not self._vanishes(slope):
                best = unknown, offset, slope
        if best:
            self.solved.replace(best[0], root_of(self.tape, best[1], best[2]))
        return best is not None

    def _solve_curved(self, equation: Cell) -> None:
        for unknown in sorted(self._pivots(equation.bent), key=lambda cell: (self._tiers[cell], cell.id)):
            if (solution := self._isolated(equation, unknown)) is not None:
                self.solved.replace(unknown, solution)
                return

    def _isolated(self, equation: Cell, unknown: Cell) -> Cell | None:
        tape, bit = self.tape, unknown.mask
        base = next(_bends(equation, bit), unknown)
        coefficients = powers(tape, equation, base, bit) or []
        while len(coefficients) > 1 and self._vanishes(coefficients[-1]):
            coefficients = coefficients[:-1]
        if len(coefficients) < 2:
            return None
        value = root_of(tape, *coefficients) if len(coefficients) == 2 else self._quadratic_root(*coefficients)
        if base is unknown:
            return value
        first, last = base.args[0], base.args[-1]
        match base.op:
            case "div":
                return self._isolated(tape.sub(first, tape.make("mul", value, last)), unknown)
            case "pow" if not first.mask & bit:
                inner, value = last, tape.make("div", tape.make("log", value), tape.make("log", first))
            case "pow" if not last.mask & bit:
                inner, value = first, tape.make("root", value, last)
            case "sqrt":
                inner, value = first, tape.make("mul", value, value)
            case "abs":
                inner, value = first, self._either_sign(value)
            case "max" | "min":
                inner = first if first.mask & bit else last
            case op if op in _INVERSES:
                inner, value = first, tape.make(_INVERSES[op], value)
            case _:
                return None
        return self._isolated(tape.sub(inner, value), unknown)

    def _quadratic_root(self, c: Cell, b: Cell, a: Cell) -> Cell:
        tape = self.tape
        middle = tape.make("mul", tape.constant(Fraction(1, 2)), root_of(tape, b, a))
        spread = tape.make("sqrt", tape.make("add", tape.make("mul", middle, middle), root_of(tape, c, a)))
        return tape.make("add", middle, self._either_sign(spread))

    def _either_sign(self, size: Cell) -> Cell:
        tape = self.tape
        return tape.make("if", tape.make("le", tape.zero, tape.unknown()), size, tape.make("neg", size))

    def _vanishes(self, cell: Cell) -> bool:
        """Whether the cell looks identically zero."""
        if cell.value is not None:
            return bool(cell.value == 0)
        unknowns = self.tape.unknowns
        if unknowns and unknowns[-1] not in self._probed:
            points = uniform(len(unknowns), _PROBES, seed=0)
            points[:, _PROBES // 2 :] = points[:, _PROBES // 2 :] * 6 - 3
            self._probed.update(zip(unknowns, points, strict=True))
        sizes = abs(work_out(self.tape, cell, self._probed))
        return bool(np.any(sizes < 1e-12) and not np.any(sizes >= 1e-12))


def _bends(cell: Cell, bit: int) -> Iterator[Cell]:
    """The outermost operations on an unknown that are not those of a polynomial."""
    stack, seen = [cell], set()
    while stack:
        cell = stack.pop()
        if cell.mask & bit and cell.args and cell not in seen:
            seen.add(cell)
            if cell.op in ("add", "neg", "mul") or (cell.op == "div" and not cell.args[1].mask & bit):
                stack.extend(cell.args)
            else:
                yield cell
