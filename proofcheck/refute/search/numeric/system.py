"""A whole problem at one shape, as equations, inequalities and checks over real unknowns."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from proofcheck.refute.exact.all_indices import unbounded
from proofcheck.refute.exact.model import Assigned, Model
from proofcheck.refute.exact.values import Value, as_term, atom, raised, total
from proofcheck.refute.problem import Problem
from proofcheck.refute.search.numeric.ground import TEMPLATE_POWERS, Grounder, PastHorizon, Scope, Shape, mask_of
from proofcheck.refute.search.numeric.outcomes import Root, Ties
from proofcheck.refute.search.numeric.tape import Cell, Tape, Unsupported
from proofcheck.refute.search.sequence_tails import generic_entry
from proofcheck.terms import (
    INF,
    NEG_INF,
    ZERO,
    And,
    Determined,
    Forall,
    Formula,
    Implies,
    Independent,
    IndependentFamily,
    Rel,
    Sort,
    Sym,
    Term,
    num,
    within,
)

# Where a given about all real numbers is tried. The exact check then covers them all.
_REAL_POINTS = (0, 1, -1, Fraction(1, 2), 3, -10)


class Pointless(Unsupported):
    """The goal is undefined at this shape, as one with a_{k-1} is at k = 0."""


class Inequality(NamedTuple):
    slack: Cell
    """Must be at least zero."""
    strict: bool


class System(Grounder):
    def __init__(self, problem: Problem, shape: Shape, capacity: int) -> None:
        super().__init__(problem, shape, Tape(capacity))
        self.equations: list[Cell] = []
        """Each must be zero."""
        self.inequalities: list[Inequality] = []
        self.even_chance: dict[Cell, float] = {}
        """The unknown probabilities, each with its value when all are equal."""
        self._members: list[int] = []
        self._identical = False
        self._lay_out_outcomes()
        for scalar in problem.scalars:
            self.cell(scalar, {}, 0)
        self.goal = self.surely(problem.goal, {})
        if self.goal is self.tape.undefined and self.left_domain:
            raise Pointless
        for late in (False, True):
            self.closed = late
            for given in problem.givens:
                if unbounded(given) == late:
                    # A given can reach into the tail without a quantifier, through a long sum.
                    with suppress(PastHorizon):
                        self._impose(given, {})

    def variant(self, goal: Formula) -> Cell:
        """The margin of another goal."""
        self.visits = 0
        return self.surely(goal, {})

    def ties(self) -> Ties:
        roots = {cell.mask: key[:2] for key, cell in self.unknowns.items() if self.symbols[cell].random}

        def groups(masks: list[int]) -> list[list[Root]]:
            return [[root for bit, root in roots.items() if bit & mask] for mask in dict.fromkeys(masks)]

        return Ties(list(roots.values()), groups(self._members), groups(self.conditions), self._identical)

    def model(self, value: Callable[[Cell], Value]) -> Model:
        """The model that some exact values of the unknowns stand for, without the tails of its sequences."""
        values: dict[Term, Assigned] = dict(definition.rule for definition in self.problem.definitions.values())
        values.update(self.shape.integers.items())
        rows: dict[str, list[tuple[int, ...]]] = {}
        for name, indices, _ in self.unknowns:
            rows.setdefault(name, []).append(indices)
        for scalar in self.problem.scalars:
            if isinstance(scalar, Sym) and scalar.name in rows:
                values[scalar] = self._assigned(scalar, (), value)
        for name, entry in self.problem.families.items():
            if name in self.templates:
                values.update([_polynomial(entry, [value(cell) for cell in self.templates[name]])])
            elif name in rows or (name in self.problem.definitions and None not in self.slots_of(name)):
                for row in self._box(name, rows.get(name, [])):
                    values[replace(entry, args=tuple(map(num, row)))] = self._assigned(entry, row, value)
            elif name not in self.problem.definitions and all(not s or s[1] is not INF for s in self.slots_of(name)):
                values[generic_entry(entry)] = ZERO
        return Model(values, [value(chance) for chance in self.chances])

    def _box(self, name: str, rows: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
        """The indices that no definition covers, up to the last that has an unknown. What nothing reads is zero."""
        definition, ranges = self.problem.definitions.get(name), []
        for place, slot in enumerate(self.slots_of(name)):
            lower, upper = slot or (NEG_INF, INF)
            used = [row[place] for row in rows]
            first = min(used, default=0) if lower is NEG_INF else self.cell(lower, {}, 0).value
            used.append(first + (max(definition.offsets[place], 0) if definition else 0))
            ranges.append(range(first, 1 + (max(used) if upper is INF else self.cell(upper, {}, 0).value)))
        if prod(span.stop - span.start for span in ranges) > self.tape.capacity:
            raise Unsupported("a table is too large")
        cells = {row: tuple(map(self.tape.constant, row)) for row in product(*ranges)}
        return [row for row, args in cells.items() if definition is None or self._matched(definition, args) is None]

    def _assigned(self, symbol: Sym, row: tuple[int, ...], value: Callable[[Cell], Value]) -> Assigned:
        root = symbol.name, row
        views = [self.shape.space.seen_by(root, at) for at in self.outcomes] if symbol.random else [0]
        cells = [self.unknowns.get((*root, view), self.tape.zero) for view in views]
        return tuple(map(value, cells)) if symbol.random else value(cells[0])

    def _lay_out_outcomes(self) -> None:
        tape, space = self.tape, self.shape.space
        laws: dict[tuple[int, int], list[Cell]] = {}
        factors = []
        for factor, size in enumerate(space.sizes):
            key = (size, 0 if space.alike else factor)
            if key not in laws:
                free = [tape.unknown() for _ in range(size - 1)]
                laws[key] = [*free, tape.sub(tape.one, tape.sum(free))]
                self.even_chance.update(dict.fromkeys(free, 1 / size))
                self.inequalities += [Inequality(chance, strict=True) for chance in laws[key] if chance.mask]
            factors.append(laws[key])
        self.chances = [tape.fold("mul", parts, tape.one) for parts in product(*factors)]

    def _impose(self, given: Formula, scope: Scope) -> None:
        tape = self.tape
        match given:
            case And(parts):
                for part in parts:
                    self._impose(part, scope)
            case Forall(index, lower, upper, body) if index.sort is Sort.INTEGER and lower is not NEG_INF:
                for point in self.indices(lower, upper, scope):
                    with suppress(PastHorizon):
                        self._impose(body, {**scope, index: point})
            case Forall(index, lower, upper, body):
                guarded = Implies(And(tuple(within(index, lower, upper))), body)
                for number in _REAL_POINTS:
                    if index.sort is not Sort.INTEGER or isinstance(number, int):
                        with suppress(PastHorizon):
                            self._impose(guarded, {**scope, index: tape.constant(number)})
            case Implies(premise, conclusion) if not premise.varies and (met := self.margin(premise, scope, 0).value):
                if met > 0:
                    self._impose(conclusion, scope)
            case Implies(_, conclusion) if unbounded(conclusion):
                pass
            case Rel(op, _, rhs) if op != "!=" and rhs is not INF:
                self._relate(given, scope)
            case Independent(members, identical):
                self._separate([self.vectors([member], scope) for member in members], identical)
            case IndependentFamily(identical, index, lower, upper, body):
                vectors = []
                with suppress(PastHorizon):
                    for point in self.indices(lower, upper, scope):
                        vectors.append(self.vectors([body], {**scope, index: point}))
                self._separate(vectors, identical)
            case Determined(term, by):
                self._tie(self.vectors([term], scope), self.vectors(by, scope))
            case _:
                self.checks.append(self.surely(given, scope))

    def _relate(self, relation: Rel, scope: Scope) -> None:
        for at in self.outcomes if relation.varies else [0]:
            lhs, rhs = self.cell(relation.lhs, scope, at), self.cell(relation.rhs, scope, at)
            if relation.op != "=":
                small, large = (lhs, rhs) if relation.op[0] == "<" else (rhs, lhs)
                self._order(small, large, strict=relation.op[-1] != "=")
            elif lhs is rhs:
                self.checks.append(self.tape.make("finite", lhs))
            else:
                self.by_structure = True
                try:
                    sides = self.cell(relation.lhs, scope, at), self.cell(relation.rhs, scope, at)
                finally:
                    self.by_structure = False
                self.equations.append(self.tape.sub(*sides))

    def _order(self, small: Cell, large: Cell, *, strict: bool) -> None:
        if small.op in ("abs", "max"):
            for part in (*small.args, *([self.tape.make("neg", small.args[0])] if small.op == "abs" else ())):
                self._order(part, large, strict=strict)
        elif large.op == "min":
            for part in large.args:
                self._order(small, part, strict=strict)
        else:
            self.inequalities.append(Inequality(self.tape.sub(large, small), strict))

    def _separate(self, members: list[list[tuple[Cell, ...]]], identical: bool) -> None:
        self._members += [mask_of(member[0]) for member in members]
        self._identical |= identical
        space = self.shape.space
        for first, second in combinations(members, 2) if not space.factor_of else ():
            self.checks += [self._factorises(first, second, a, b) for a in self.outcomes for b in self.outcomes[1:]]
        for at, outcome in enumerate(space.outcomes) if identical else ():
            if len({value for value, size in zip(outcome, space.sizes, strict=True) if size > 1}) <= 1:
                for member in members[1:]:
                    self.equations += [self.tape.sub(a, b) for a, b in zip(member[at], members[0][at], strict=False)]

    def _factorises(self, first: list[tuple[Cell, ...]], second: list[tuple[Cell, ...]], a: int, b: int) -> Cell:
        """Whether it is independent that one vector is as at outcome a, and the other as at outcome b."""
        tape = self.tape
        events = [
            [self.same(vector[at], vector[own]) for at in self.outcomes] for vector, own in ((first, a), (second, b))
        ]
        events.append([tape.make("min", *pair) for pair in zip(*events, strict=True)])
        one, other, both = (
            tape.sum(tape.make("if", *pair, tape.zero) for pair in zip(event, self.chances, strict=True))
            for event in events
        )
        return tape.make("eq", tape.make("mul", one, other), both)

    def _tie(self, values: list[tuple[Cell, ...]], by: list[tuple[Cell, ...]]) -> None:
        tape = self.tape
        if any(len(set(map(len, cells))) > 1 for cells in (values, by)):
            raise Unsupported("a family has a random number of entries")
        self.conditions.append(mask_of(by[0]))
        for at in self.outcomes:
            if (first := by.index(by[at])) < at:
                self.equations += [tape.sub(a, b) for a, b in zip(values[at], values[first], strict=True)]
            for other in range(at) if first == at else ():
                apart = tape.make("neg", self.same(by[at], by[other]))
                self.checks.append(tape.make("max", apart, self.same(values[at], values[other])))


def _polynomial(entry: Sym, coefficients: list[Value]) -> tuple[Sym, Term]:
    """The rule of a function with these coefficients in its template."""
    key = generic_entry(entry, Sort.REAL)
    variables = [atom(arg) for arg in key.args]
    powers = [Fraction(1), *(raised(variable, n) for variable in variables for n in TEMPLATE_POWERS)]
    return key, as_term(total(a * b for a, b in zip(coefficients, powers, strict=True)))
