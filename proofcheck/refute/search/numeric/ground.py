"""Terms and formulas as cells of a tape, once every size, index and outcome is fixed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product, repeat
from typing import TypeAlias

from proofcheck.refute.definitions import Definition
from proofcheck.refute.exact.calculus import reflected
from proofcheck.refute.exact.evaluator import STRIDE
from proofcheck.refute.exact.functions import HALF_TURN, E
from proofcheck.refute.problem import Problem, Scalar, Slots, mentions
from proofcheck.refute.search.numeric.outcomes import Space
from proofcheck.refute.search.numeric.tape import Cell, Tape, Unsupported
from proofcheck.terms import (
    ALL,
    EULER,
    INF,
    NEG_INF,
    PI,
    TWO,
    Add,
    And,
    Big,
    Call,
    Derivative,
    Distributional,
    Div,
    Expect,
    Forall,
    Formula,
    If,
    Implies,
    IsInteger,
    Mul,
    Neg,
    Not,
    Num,
    Or,
    Pow,
    Rel,
    Size,
    Sort,
    Sym,
    Term,
)

Scope: TypeAlias = Mapping[Sym, Cell]
Key: TypeAlias = tuple[str, tuple[int, ...], int]
"""Names an unknown: a symbol, its indices, and which of its values it is if it is random."""

# Central differences at this step are good to about eight digits, even when nested once.
STEP = Fraction(1, 2**13)
# A function that no given defines is sought among the polynomials with these powers of each argument.
TEMPLATE_POWERS = (1, 2, 3)
_MATRIX_FUNCTIONS = {"matmul", "transpose", "inverse", "trace", "det", "identity"}


class PastHorizon(Exception):
    """An entry of a sequence lies in its tail, which the search leaves open."""


@dataclass(frozen=True)
class Shape:
    integers: Mapping[Scalar, int] = field(default_factory=dict)
    space: Space = field(default_factory=Space)
    reach: int = 0
    """The least horizon: infinite sums of sequences are taken this far."""


class Grounder:
    def __init__(self, problem: Problem, shape: Shape, tape: Tape) -> None:
        self.problem, self.shape, self.tape = problem, shape, tape
        self.outcomes = range(len(shape.space.outcomes))
        self.unknowns: dict[Key, Cell] = {}
        self.symbols: dict[Cell, Sym] = {}
        self.chances: list[Cell] = []
        """The probability of each outcome."""
        self.horizon = shape.reach
        """The greatest index read from any sequence."""
        self.closed = False
        """Whether the horizon is final."""
        self.left_domain = False
        """Whether an entry outside its family's domain has been read."""
        self.templates: dict[str, list[Cell]] = {}
        self.checks: list[Cell] = []
        self.by_structure = False
        """Whether conditioning tells outcomes apart whenever their cells differ. That makes a mean linear."""
        self.conditions: list[int] = []
        """The masks of the terms conditioned on by structure."""
        self._known: dict[tuple[object, ...], Cell] = {}
        self._in_quadrature = False
        self.visits = 0

    def cell(self, term: Term, scope: Scope, at: int) -> Cell:
        if isinstance(term, Sym) and term in scope:
            return scope[term]
        key = (term, self.by_structure, at if term.varies else 0, *map(scope.get, term.free))
        if (cell := self._known.get(key)) is None:
            cell = self._known[key] = self._cell(term, scope, at)
        return cell

    def _cells(self, terms: Sequence[Term], scope: Scope, at: int) -> tuple[Cell, ...]:
        return tuple(map(self.cell, terms, repeat(scope), repeat(at)))

    def _cell(self, term: Term, scope: Scope, at: int) -> Cell:
        tape = self.tape
        match term:
            case Sym():
                return self.entry(term, self._cells(term.args, scope, at), at)
            case Num():
                return tape.constant(term.value)
            case Add():
                return tape.sum(self._cells(term.terms, scope, at))
            case Mul():
                return tape.fold("mul", self._cells(term.factors, scope, at), tape.one)
            case Neg():
                return tape.make("neg", self.cell(term.arg, scope, at))
            case Div(top, bottom):
                return tape.make("div", self.cell(top, scope, at), self.cell(bottom, scope, at))
            case Pow(base, exponent):
                cell = self.cell(base, scope, at)
                if exponent is TWO:
                    return tape.make("mul", cell, cell)
                return (
                    tape.make("exp", self.cell(exponent, scope, at))
                    if base is EULER
                    else tape.make("pow", cell, self.cell(exponent, scope, at))
                )
            case Call(function, args) if function not in _MATRIX_FUNCTIONS:
                cells = [self.cell(arg, scope, at) for arg in args]
                return (
                    tape.fold(function, cells, cells[0]) if function in ("max", "min") else tape.make(function, *cells)
                )
            case Size():
                return tape.constant(self.shape.integers[term])
        return self._compound(term, scope, at)

    def margin(self, formula: Formula, scope: Scope, at: int) -> Cell:
        tape = self.tape
        match formula:
            case Rel(_, finite, _) if formula.rhs is INF:
                return tape.make("finite", self.cell(finite, scope, at))
            case Rel(op, lhs, rhs):
                sides = [self.cell(side, scope, at) for side in ((rhs, lhs) if op[0] == ">" else (lhs, rhs))]
                cell = tape.make("eq" if op in ("=", "!=") else "le" if op[-1] == "=" else "lt", *sides)
                return tape.make("neg", cell) if op == "!=" else cell
            case And(parts):
                return tape.fold("min", [self.margin(part, scope, at) for part in parts], tape.one)
            case Or(parts):
                return tape.fold("or", [self.margin(part, scope, at) for part in parts], tape.minus_one)
            case Not(arg):
                return tape.make("neg", self.margin(arg, scope, at))
            case Implies(premise, conclusion):
                met = self.margin(premise, scope, at)
                unmet = tape.make("neg", met)
                if met.value is not None and met.value < 0:
                    return unmet
                return tape.make("if", met, tape.make("max", unmet, self.margin(conclusion, scope, at)), unmet)
            case IsInteger(arg):
                return tape.make("whole", self.cell(arg, scope, at))
            case Forall(index, lower, upper, body) if index.sort is Sort.INTEGER:
                points = self.indices(lower, upper, scope)
                return tape.fold("min", [self.margin(body, {**scope, index: i}, at) for i in points], tape.one)
            case Distributional():
                return tape.one
        raise Unsupported("a formula has no margin")

    def surely(self, formula: Formula, scope: Scope) -> Cell:
        margins = [self.margin(formula, scope, at) for at in (self.outcomes if formula.varies else [0])]
        return self.tape.fold("min", margins, self.tape.one)

    def indices(self, lower: Term, upper: Term, scope: Scope) -> list[Cell]:
        """The integers of a range. An infinite one stops just past the horizon."""
        first = self.cell(lower, scope, 0).value
        last = self.horizon + 1 if upper is INF else self.cell(upper, scope, 0).value
        if not (isinstance(first, int) and isinstance(last, int)):
            raise Unsupported("a limit is not a known integer")
        self.visits += max(last - first + 1, 0)
        if self.visits > 4 * self.tape.capacity:
            raise Unsupported("the ranges are too long")
        return [self.tape.constant(point) for point in range(first, last + 1)]

    def vectors(self, terms: Sequence[Term], scope: Scope) -> list[tuple[Cell, ...]]:
        """The cells of some terms at each outcome, with `ALL` standing for every index of its slot."""
        return [tuple(cell for term in terms for cell in self._spread(term, scope, at)) for at in self.outcomes]

    def same(self, first: Sequence[Cell], second: Sequence[Cell]) -> Cell:
        pairs = [self.tape.make("eq", a, b) for a, b in zip(first, second, strict=True) if a is not b]
        return self.tape.fold("min", pairs, self.tape.one)

    def slots_of(self, name: str) -> Slots:
        return self.problem.domains.get(name) or (None,) * len(self.problem.families[name].args)

    def entry(self, symbol: Sym, args: tuple[Cell, ...], at: int) -> Cell:
        key = (symbol.name, args, at if symbol.random else 0)
        if (cell := self._known.get(key)) is None:
            cell = self._known[key] = self._entry(symbol, args, at)
        return cell

    def _entry(self, symbol: Sym, args: tuple[Cell, ...], at: int) -> Cell:
        tape, slots = self.tape, self.slots_of(symbol.name) if args else ()
        if symbol in self.shape.integers:
            return tape.constant(self.shape.integers[symbol])
        if len(args) != len(slots):
            raise Unsupported("a family takes different numbers of indices")
        for position, (arg, slot) in enumerate(zip(args, slots, strict=True)):
            if slot is not None and arg.value is None:
                return self._selected(symbol, args, position, slot, at)
            if slot is not None and not self._inside(arg, *slot, {}):
                self.left_domain = True
                return tape.undefined
            if slot is not None and slot[1] is INF and arg.value > self.horizon:
                if not self.closed:
                    self.horizon = arg.value
                elif arg.value > self.horizon + self.problem.leads.get(symbol.name, 0):
                    raise PastHorizon
        definition = self.problem.definitions.get(symbol.name)
        if definition is not None and (scope := self._matched(definition, args)) is not None:
            for position, arg in enumerate(args):
                if definition.offsets[position] and (arg.value or 0) > STRIDE:
                    self.entry(symbol, (*args[:position], tape.constant(arg.value - STRIDE), *args[position + 1 :]), at)
            cell = self.cell(definition.body, scope, at)
            self.checks += [tape.make("whole", cell)] if symbol.sort is Sort.INTEGER else []
            return cell
        if None in slots:
            return self._from_template(symbol, args)
        root = symbol.name, tuple(arg.value for arg in args)
        key = (*root, self.shape.space.seen_by(root, at) if symbol.random else 0)
        if key not in self.unknowns:
            self.unknowns[key] = tape.unknown()
            self.symbols[self.unknowns[key]] = symbol
        return self.unknowns[key]

    def _inside(self, point: Cell, lower: Term, upper: Term, scope: Scope) -> bool:
        first = point.value if lower is NEG_INF else self.cell(lower, scope, 0).value
        last = point.value if upper is INF else self.cell(upper, scope, 0).value
        if first is None or last is None:
            raise Unsupported("a domain is not known")
        return isinstance(point.value, int) and bool(first <= point.value <= last)

    def _matched(self, definition: Definition, args: tuple[Cell, ...]) -> Scope | None:
        """The values of the definition's parameters, if it covers this entry."""
        tape = self.tape
        slots = zip(definition.parameters, args, definition.offsets, strict=True)
        scope = {parameter: tape.sub(arg, tape.constant(offset)) for parameter, arg, offset in slots}
        counted = [
            q for q in definition.quantifiers if q.index.sort is Sort.INTEGER and scope[q.index].value is not None
        ]
        if not all(self._inside(scope[q.index], q.lower, q.upper, scope) for q in counted):
            return None
        # A function of a real number has no table, so its formula is taken to hold beyond its guard as well.
        return None if counted and self.margin(definition.guard, scope, 0).value == -1 else scope

    def _selected(self, symbol: Sym, args: tuple[Cell, ...], position: int, slot: tuple[Term, Term], at: int) -> Cell:
        """An entry whose index is not a constant, such as an argmax."""
        result = self.tape.undefined
        points = self.indices(*slot, {})
        for point in points[:-1] if slot[1] is INF else points:
            chosen = self.entry(symbol, (*args[:position], point, *args[position + 1 :]), at)
            result = self.tape.make("if", self.tape.make("eq", args[position], point), chosen, result)
        return result

    def _from_template(self, symbol: Sym, args: tuple[Cell, ...]) -> Cell:
        tape = self.tape
        powers = [tape.one, *(tape.make("pow", arg, tape.constant(n)) for arg in args for n in TEMPLATE_POWERS)]
        if symbol.name not in self.templates:
            self.templates[symbol.name] = [tape.unknown() for _ in powers]
        return tape.sum(tape.make("mul", *pair) for pair in zip(self.templates[symbol.name], powers, strict=True))

    def _spread(self, term: Term, scope: Scope, at: int) -> list[Cell]:
        if not (isinstance(term, Sym) and ALL in term.args):
            return [self.cell(term, scope, at)]
        slots = self.slots_of(term.name)
        choices = [
            self.indices(*slot, {}) if arg is ALL and slot else [self.cell(arg, scope, at)]
            for arg, slot in zip(term.args, slots, strict=True)
        ]
        return [self.entry(term, args, at) for args in product(*choices)]

    def _compound(self, term: Term, scope: Scope, at: int) -> Cell:
        tape = self.tape
        match term:
            case If(condition, then, otherwise):
                met = self.margin(condition, scope, at)
                if met.value is not None:
                    return self.cell(then if met.value > 0 else otherwise, scope, at)
                return tape.make("if", met, self.cell(then, scope, at), self.cell(otherwise, scope, at))
            case Expect():
                return self._mean(term, scope, at)
            case Big():
                return self._big(term, scope, at)
            case Derivative(index, point, body):
                centre = self.cell(point, scope, at)
                ends = [tape.make("add", centre, tape.constant(step)) for step in (STEP, -STEP)]
                rise = tape.sub(*(self.cell(body, {**scope, index: end}, at) for end in ends))
                return tape.make("div", rise, tape.constant(2 * STEP))
        if term is EULER or term is PI:
            return tape.constant(E if term is EULER else HALF_TURN)
        raise Unsupported("a term has no value on a tape")

    def _mean(self, term: Expect, scope: Scope, at: int) -> Cell:
        tape, given = self.tape, self.vectors(term.given, scope)
        if self.by_structure and term.varies:
            self.conditions += [mask_of(self._spread(part, scope, 0)) for part in term.given]
        if tape.undefined in given[0]:
            return tape.undefined
        weights: dict[Cell, list[Cell]] = {}
        for other in self.outcomes:
            if given[other] == given[at] or not self.by_structure:
                weight = tape.make("if", self.same(given[other], given[at]), self.chances[other], tape.zero)
                weights.setdefault(self.cell(term.body, scope, other), []).append(weight)
        if len(weights) == 1:
            return next(iter(weights))
        shares = [tape.sum(parts) for parts in weights.values()]
        mean = tape.sum(tape.make("mul", *pair) for pair in zip(shares, weights, strict=True))
        return mean if len(set(given)) == 1 else tape.make("div", mean, tape.sum(shares))

    def _big(self, term: Big, scope: Scope, at: int) -> Cell:
        tape = self.tape
        if term.op == "integral" and term.lower is NEG_INF:
            return self.cell(reflected(term), scope, at)
        if term.op == "integral" or (term.op == "sum" and self._is_long(term, scope)):
            return self._quadrature(term, scope, at)
        points, values = self.indices(term.lower, term.upper, scope), []
        was_closed, self.closed = self.closed, self.closed or term.upper is INF
        try:
            for point in points:
                values.append(self.cell(term.body, {**scope, term.index: point}, at))
        except PastHorizon:
            if term.upper is not INF:
                raise
        finally:
            self.closed = was_closed
        if term.op in ("sum", "prod"):
            return tape.sum(values) if term.op == "sum" else tape.fold("mul", values, tape.one)
        extreme = tape.fold(term.op[-3:], values, tape.undefined)
        place = tape.undefined
        for point, value in reversed(list(zip(points, values, strict=False))) if term.op.startswith("arg") else ():
            place = tape.make("if", tape.make("eq", value, extreme), point, place)
        return place if term.op.startswith("arg") else extreme

    def _is_long(self, term: Big, scope: Scope) -> bool:
        """Whether it is a sum of known numbers that is infinite, or has unknown limits, or would fill the tape."""
        if not mentions(term.body).isdisjoint(self.problem.domains):
            return False
        first = self.cell(term.lower, scope, 0).value
        last = None if term.upper is INF else self.cell(term.upper, scope, 0).value
        return first is None or last is None or bool(last - first > 100 and not self._in_quadrature)

    def _quadrature(self, term: Big, scope: Scope, at: int) -> Cell:
        if self._in_quadrature:
            raise Unsupported("one quadrature stands inside another")
        tape, lower = self.tape, self.cell(term.lower, scope, at)
        upper = tape.make("no end", lower) if term.upper is INF else self.cell(term.upper, scope, at)
        self._in_quadrature = True
        body = self.cell(term.body, {**scope, term.index: tape.make(f"{term.op} points", lower, upper)}, at)
        self._in_quadrature = False
        return tape.make("weighted sum", body, tape.make(f"{term.op} weights", lower, upper))


def mask_of(cells: Sequence[Cell]) -> int:
    mask = 0
    for cell in cells:
        mask |= cell.mask
    return mask
