"""Statements for all values, and the instances of them that a goal calls for."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import TypeAlias

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import RuleError, Theorem, instantiate
from proofcheck.prove.engine.knowledge import Knowledge
from proofcheck.prove.shapes import entries
from proofcheck.terms import (
    ALL,
    NEG_INF,
    And,
    Forall,
    Formula,
    If,
    Implies,
    Node,
    Opaque,
    Size,
    Sort,
    Sym,
    Term,
    mul,
    num,
    sub,
    substitute,
    variables,
    walk,
)
from proofcheck.terms.traverse import REMEMBERED

Binding: TypeAlias = dict[Sym, Term]

MAX_INSTANCES = 12
"""Of one statement in one round. More rarely helps, and each costs z3 time."""
RECENT_QUESTIONS = 1_000


class Universal:
    """`for all variables, guards imply body`, with variables that no goal uses."""

    def __init__(self, theorem: Theorem) -> None:
        self.theorem = theorem
        self.variables, self.ranges, self.guards, self.body = _opened(theorem.conclusion)
        self.absorbed = False
        """Whether normalising applies it, so that its instances say nothing new."""
        self.triggers: list[tuple[Sym, frozenset[Sym]]] = []
        self.families: frozenset[str] = frozenset()
        self._placed: set[Sym] = set()
        """The variables that stand in a family's slot."""
        self.trigger_on(self.triggers_in(self.body))

    def trigger_on(self, triggers: Iterable[tuple[Sym, frozenset[Sym]]]) -> None:
        self.triggers = list(dict.fromkeys(triggers))
        self.families = frozenset(entry.name for entry, _ in self.triggers)
        self._placed = {variable for entry, _ in self.triggers for variable in self.variables if variable in entry.free}

    @cached_property
    def recurring_slots(self) -> set[tuple[str, int]]:
        """The slots of families in which the statement ties an index to its neighbour."""
        first: dict[tuple[str, int], Term] = {}
        found = set()
        for entry, _ in self.triggers_in(And((*self.guards, self.body))):
            for place, arg in enumerate(entry.args):
                other = first.setdefault((entry.name, place), arg)
                if other is not arg and other.free == arg.free and not arg.free.isdisjoint(self.variables):
                    found.add((entry.name, place))
        return found

    @cached_property
    def _levels(self) -> set[Node]:
        """What the events in the statement compare with, as `P(X = k)` does with k."""
        events = (node.condition for node in walk(self.body) if isinstance(node, If) and node.varies)
        return {side for event in events for side in event.children}

    @property
    def is_generic(self) -> bool:
        """Whether a variable ranges over numbers or random variables, and not over a family's slot."""
        return any(variable not in self._placed and variable.sort is not Sort.INTEGER for variable in self.variables)

    def first_binding(self) -> Binding:
        """Each variable at the start of its range, or at 1 if it has none."""
        binding: Binding = {}
        for variable, (lower, _) in zip(self.variables, self.ranges, strict=True):
            binding[variable] = num(1) if lower is NEG_INF else substitute(lower, binding)
        return binding

    def triggers_in(self, node: Node) -> list[tuple[Sym, frozenset[Sym]]]:
        found = entries(node) if self.variables else ()
        return [(entry, bound) for entry, bound in found if not entry.free.isdisjoint(self.variables)]

    def at(self, context: Knowledge, binding: Binding, *, guarded: bool = False) -> Theorem | None:
        """The body at the binding. Conditions that cannot be shown stay as premises if `guarded`."""
        theorem: Theorem | None = self.theorem
        try:
            for variable in self.variables:
                theorem = theorem and context.detach(theorem)
                if theorem is None or not isinstance(theorem.conclusion, Forall):
                    return None
                theorem = instantiate(theorem, binding[variable])
        except RuleError:
            return None
        return theorem and (context.detach(theorem) or (theorem if guarded else None))

    def bindings(self, context: Knowledge, targets: Iterable[Node]) -> list[Binding]:
        """Values for all variables, found by matching entries of families in the body with those in the targets."""
        nodes = tuple(targets)
        context.work.spend(1)
        alike = _entries_of(self.families, nodes)
        if self.families and not alike:
            return []
        partial = [
            binding
            for entry, bound in alike
            for trigger, inner in self.triggers
            if trigger.name == entry.name and (binding := self.match(context, trigger, inner, entry, bound))
        ]
        partial = list({frozenset(binding.items()): binding for binding in partial}.values())
        complete, ranges = partial or [{}], context.work.indices.ranges
        for variable, (lower, upper) in zip(self.variables, self.ranges, strict=True):
            values = [binding[variable] for binding in partial if variable in binding]
            if variable not in self._placed:
                whole = variable.sort is Sort.INTEGER and not isinstance(upper, Size)
                values = [
                    value
                    for node in nodes
                    for value in _variables(node)
                    if (value.sort is variable.sort and (whole or ranges.get(value) == (lower, upper)))
                    or (variable in self._levels and value in ranges)
                ]
            distinct = dict.fromkeys(values)
            extended = (
                each
                for binding in complete
                for each in ([binding] if variable in binding else [{**binding, variable: v} for v in distinct])
            )
            complete = list(islice(extended, 4 * MAX_INSTANCES))
        return list({frozenset(binding.items()): binding for binding in complete}.values())[:MAX_INSTANCES]

    def match(
        self, context: Knowledge, trigger: Sym, inner: frozenset[Sym], entry: Sym, bound: frozenset[Sym]
    ) -> Binding | None:
        """What the variables must be for the trigger to be the entry. A slot that is bound on either side is free."""
        if len(trigger.args) != len(entry.args):
            return None
        binding: Binding = {}
        for pattern, value in zip(trigger.args, entry.args, strict=True):
            unknown = [variable for variable in self.variables if variable in pattern.free]
            if ALL in (pattern, value) or len(unknown) != 1 or pattern.free & inner or value.free & bound:
                continue
            solved = value if pattern is unknown[0] else _solve(context, pattern, unknown[0], value)
            if solved is None or (unknown[0].sort is Sort.INTEGER and not is_integer(solved)):
                return None
            binding.setdefault(unknown[0], solved)
        return binding


@lru_cache(maxsize=RECENT_QUESTIONS)
def _opened(body: Formula) -> tuple[tuple[Sym, ...], tuple[tuple[Term, Term], ...], tuple[Formula, ...], Formula]:
    """The variables of a statement, their ranges, its guards, and what it says under them."""
    bound: list[Sym] = []
    ranges, guards = [], []
    while isinstance(body, Forall) or (isinstance(body, Implies) and not body.premise.varies):
        if isinstance(body, Implies):
            guards.append(body.premise)
            body = body.conclusion
            continue
        bound.append(Sym(f"#{len(bound)}", (), body.index.sort, body.index.random))
        ranges.append((body.lower, body.upper))
        body = substitute(body.body, {body.index: bound[-1]})
    return tuple(bound), tuple(ranges), tuple(guards), body


@lru_cache(maxsize=RECENT_QUESTIONS)
def entries_among(nodes: tuple[Node, ...]) -> list[tuple[Sym, frozenset[Sym]]]:
    return list(dict.fromkeys(chain.from_iterable(map(entries, nodes))))


@lru_cache(maxsize=RECENT_QUESTIONS)
def _entries_of(families: frozenset[str], nodes: tuple[Node, ...]) -> list[tuple[Sym, frozenset[Sym]]]:
    return [pair for pair in entries_among(nodes) if pair[0].name in families]


@lru_cache(maxsize=REMEMBERED)
def _variables(node: Node) -> list[Sym]:
    return variables(node)


def _solve(context: Knowledge, pattern: Term, variable: Sym, value: Term) -> Term | None:
    if isinstance(pattern, Opaque) and isinstance(value, Opaque) and pattern.template == value.template:
        return next((arg for slot, arg in zip(pattern.args, value.args, strict=False) if slot is variable), None)
    poly = context.bare.poly(pattern)
    slope = poly.get(((variable, 1),))
    rest = pl.to_term({monomial: number for monomial, number in poly.items() if monomial != ((variable, 1),)})
    if slope is None or variable in rest.free:
        return None
    return context.bare.term(mul(num(1 / num(slope).value), sub(value, rest)))
