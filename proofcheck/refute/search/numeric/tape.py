"""Straight-line programs over real unknowns, with equal operations shared and constants folded."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from operator import attrgetter
from typing import Any, cast

from proofcheck.refute.exact.errors import NoValue, Undecided
from proofcheck.refute.exact.functions import Truth, apply, compare, divide, insist, power, whole
from proofcheck.refute.exact.values import Symbolic, Value, bits, product, total
from proofcheck.terms import Function

# Constants past this size are left to floating point.
MAX_FOLDED_BITS = 256
# Longer sums are made in blocks, so that no cell is deep enough to overflow Python's stack.
MAX_CHAIN = 24
_FOLDED = {"div", "pow", "abs", "max", "min", "floor", "ceil", "le", "lt", "eq", "whole", "finite", "or"}


class Unsupported(Exception):
    """The claim cannot be put on a tape at this shape."""


class Cell:
    """One operation. A formula is a cell too: its margin, which is positive where it is true."""

    __slots__ = ("args", "bent", "id", "mask", "op", "value")

    def __init__(self, number: int, op: str, args: tuple["Cell", ...], value: Any = None) -> None:
        self.id, self.op, self.args = number, op, args
        self.value = value
        """An int or Fraction if the cell is a rational constant, else None."""
        self.mask = 0
        """One bit for each unknown that the cell depends on."""
        self.bent = 0
        """The bits of the unknowns in which it is not linear."""


class Tape:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.size = 0
        self.unknowns: list[Cell] = []
        self.irrationals: dict[Cell, Symbolic] = {}
        self._cells: dict[object, Cell] = {}
        self.undefined = self._new("undefined", ())
        self.zero, self.one, self.minus_one = self.constant(0), self.constant(1), self.constant(-1)

    def constant(self, value: int | Value) -> Cell:
        if type(value) is Fraction and value.denominator == 1:
            value = value.numerator
        if (cell := self._cells.get(value)) is None:
            cell = self._cells[value] = self._new("constant", ())
            if isinstance(value, Symbolic):
                self.irrationals[cell] = value
            else:
                cell.value = value
        return cell

    def unknown(self) -> Cell:
        cell = self._new("unknown", ())
        cell.mask = 1 << len(self.unknowns)
        self.unknowns.append(cell)
        return cell

    def make(self, op: str, *args: Cell) -> Cell:
        key = (op, *args)
        if (cell := self._cells.get(key)) is None:
            cell = self._cells[key] = self._folded(op, args) or self._operation(op, args)
        return cell

    def sub(self, first: Cell, second: Cell) -> Cell:
        return self.make("add", first, self.make("neg", second))

    def fold(self, op: str, cells: Iterable[Cell], empty: Cell) -> Cell:
        listed = list(cells)
        if len(listed) > MAX_CHAIN:
            listed = [self.fold(op, listed[i : i + MAX_CHAIN], empty) for i in range(0, len(listed), MAX_CHAIN)]
        total = listed[0] if listed else empty
        for cell in listed[1:]:
            total = self.make(op, total, cell)
        return total

    def sum(self, cells: Iterable[Cell]) -> Cell:
        return self.fold("add", cells, self.zero)

    def _new(self, op: str, args: tuple[Cell, ...]) -> Cell:
        if self.size >= self.capacity:
            raise Unsupported("the tape is full")
        self.size += 1
        return Cell(self.size, op, args)

    def _operation(self, op: str, args: tuple[Cell, ...]) -> Cell:
        cell = self._new(op, args)
        for arg in args:
            cell.mask |= arg.mask
            cell.bent |= arg.bent
        if op == "mul":
            cell.bent |= args[0].mask & args[1].mask
        elif op == "div":
            cell.bent |= args[1].mask
        elif op != "add" and op != "neg":
            cell.bent = cell.mask
        return cell

    def _folded(self, op: str, args: tuple[Cell, ...]) -> Cell | None:
        first, last = args[0], args[-1]
        if op == "if":
            return args[1 if first.value > 0 else 2] if first.value is not None else None
        for arg in args if op == "or" else ():
            if (arg.value or 0) > 0:
                return arg
        if self.undefined in args and op != "or":
            return self.undefined
        constant = first.value is not None and last.value is not None
        match op:
            case "add" if constant:
                return self._small(first.value + last.value)
            case "mul" if constant:
                return self._small(first.value * last.value)
            case "neg":
                return self.constant(-first.value) if constant else first.args[0] if first.op == "neg" else None
            case "add" if last.op == "neg" and last.args[0] is first:
                return self.zero
            case "add":
                return last if first is self.zero else first if last is self.zero else None
            case "mul" if self.zero in args:
                return self.zero
            case "mul":
                return last if first is self.one else first if last is self.one else None
            case "div" | "pow" if last is self.one:
                return first
            case "max" | "min" if first is last:
                return first
            case "eq" if first is last:
                return self.one
        if constant and op in _FOLDED and (op != "pow" or isinstance(last.value, int)):
            try:
                result = exactly(op, [Fraction(arg.value) for arg in args])
            except NoValue:
                return self.undefined
            return self._small(result) if isinstance(result, Fraction) else None
        return None

    def _small(self, value: int | Fraction) -> Cell | None:
        return self.constant(value) if bits(cast(Fraction, value)) <= MAX_FOLDED_BITS else None


class Substitution:
    """Unknowns replaced by cells, one after another."""

    def __init__(self, tape: Tape, replacements: Mapping[Cell, Cell] | None = None) -> None:
        self._tape = tape
        self._becomes = dict(replacements or {})
        self.gone = sum(unknown.mask for unknown in self._becomes)

    def replace(self, unknown: Cell, cell: Cell) -> None:
        self._becomes[unknown] = cell
        self.gone |= unknown.mask

    def __call__(self, cell: Cell) -> Cell:
        if not cell.mask & self.gone:
            return cell
        earlier = self._becomes.get(cell)
        result = self._becomes[cell] = self(earlier) if earlier else self._tape.make(cell.op, *map(self, cell.args))
        return result


def needed(cells: Iterable[Cell], have: Callable[[Cell], bool]) -> list[Cell]:
    """The cells that must be worked out to get these, each after its arguments."""
    found: dict[Cell, None] = {}
    stack = list(cells)
    while stack:
        cell = stack.pop()
        if cell not in found and not have(cell):
            found[cell] = None
            stack.extend(cell.args)
    return sorted(found, key=attrgetter("id"))


def exactly(op: str, args: Sequence[Value]) -> Value:
    """One operation on exact values; a margin is 1 or -1. Raises `NoValue`."""
    match op:
        case "add":
            return total(args)
        case "mul":
            return product(args)
        case "neg":
            return -args[0]
        case "div":
            return divide(args[0], args[1], insist)
        case "pow":
            return power(args[0], args[1], insist)
        case "le" | "lt" | "eq":
            return _margin(compare("<=" if op == "le" else "<" if op == "lt" else "=", args[0], args[1]))
        case "whole":
            return _margin(whole(args[0]))
        case "finite":
            return Fraction(1)
        case "or":
            return apply("max", args, insist)
    if not op.isalpha():
        raise Undecided("a quadrature has no exact value")
    return apply(cast(Function, op), args, insist)


def _margin(truth: Truth) -> Fraction:
    if not isinstance(truth, bool):
        raise Undecided("two values could not be told apart")
    return Fraction(1 if truth else -1)
