"""Showing that a model meets givens for ALL indices, though it lists finitely many.

Indices below a frontier, which lies past every table, are checked one by one. The rest are checked at once, at the
index frontier + t for a symbol t >= 0. There a recurrence is unfolded down to entries below the frontier, which stay
unknown. What arithmetic leaves open goes to the kernel, with the same givens at t - 1 as induction hypothesis.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeAlias

from proofcheck.refute.definitions import peel, shift_of
from proofcheck.refute.exact import distributions
from proofcheck.refute.exact.errors import NoValue, Rejected, Undecided
from proofcheck.refute.exact.evaluator import Evaluator, holds
from proofcheck.refute.exact.functions import Truth, compare, every
from proofcheck.refute.exact.model import Model, Scope
from proofcheck.refute.exact.tables import Family
from proofcheck.refute.exact.values import NONNEGATIVE, Value, as_term, atom
from proofcheck.refute.problem import parts
from proofcheck.terms import (
    INF,
    NEG_INF,
    ZERO,
    And,
    Binder,
    Claim,
    Distributional,
    Domains,
    Expect,
    Forall,
    Formula,
    Implies,
    IndependentFamily,
    Node,
    Rel,
    Sort,
    Sym,
    Term,
    call,
    num,
)

Proves: TypeAlias = Callable[[Claim], bool]
Copies: TypeAlias = Literal["refused", "as the last", "unknown"]
"""How an independent copy past the table is read. A given about one copy alone is a given about the last entry,
whose law it has. A given that holds whatever the copies are holds for them. No other given may touch one."""

_T = Sym("t#", sort=Sort.INTEGER)
_STEPS = atom(_T, NONNEGATIVE, integer=True)


def meet(
    givens: Sequence[Formula],
    model: Model,
    domains: Domains,
    proves: Proves,
    unknowns: Mapping[Sym, Value] | None = None,
    assumptions: Sequence[Formula] = (),
) -> None:
    """Raise `Rejected` unless each given is defined and true, for all `unknowns` that meet the `assumptions`."""
    for copies in ("refused", "as the last", "unknown"):
        if group := [given for given in givens if _copies_in(given, model, domains) == copies]:
            with blaming(group[0]):
                sweep = Sweep(model, domains, unknowns or {}, group, copies)
            for given, condition in sweep.left_open(None):
                settle(condition, assumptions, proves, given)
            step = sweep.left_open(0)
            facts = [*assumptions, Rel(">=", _T, ZERO), *(sweep.hypotheses() if step else ())]
            for given, condition in step:
                settle(condition, facts, proves, given)


def settle(condition: Truth, facts: Sequence[Formula], proves: Proves, blame: Formula) -> None:
    """Raise `Rejected` unless the condition is true, or the kernel derives it from the facts."""
    if isinstance(condition, bool):
        shown = condition
    else:
        shown = condition in facts or (not _is_hopeless(condition) and proves(Claim(condition, tuple(facts))))
    if not shown:
        raise Rejected(Rejected.UNSETTLED, blame)


@contextmanager
def blaming(formula: Formula) -> Iterator[None]:
    try:
        yield
    except NoValue as error:
        raise Rejected(str(error), formula) from None
    except RecursionError:
        raise Rejected("a definition is circular, or too deep", formula) from None


def unbounded(node: Node) -> bool:
    """Whether it quantifies over infinitely many values."""
    return any(
        isinstance(part, Forall | IndependentFamily)
        and (part.upper is INF or part.lower is NEG_INF or part.index.sort is not Sort.INTEGER)
        for part in parts(node)
    )


class Sweep(Evaluator):
    def __init__(
        self, model: Model, domains: Domains, unknowns: Mapping[Sym, Value], givens: Sequence[Formula], copies: Copies
    ) -> None:
        super().__init__(model, domains, {**unknowns, _T: _STEPS})
        self._givens, self._copies = givens, copies
        if model.copied and any(isinstance(part, Expect) for rule in self._rules for part in parts(rule)):
            raise Undecided("a rule takes a mean over independent copies")

    @cached_property
    def _rules(self) -> list[Term]:
        rules = (family.rule for family in self.families.values())
        listed = (item for rule in rules for item in (rule if isinstance(rule, tuple) else [rule]))
        return [item for item in listed if isinstance(item, Term)]

    @cached_property
    def frontier(self) -> int:
        entries = (part for root in (*self._givens, *self._rules) for part in parts(root) if isinstance(part, Sym))
        look_back = max([0, *(-shift[1] for entry in entries for shift in map(shift_of, entry.args) if shift)])
        ends = [
            last
            for name, family in self.families.items()
            for last, slot in zip(family.last, self.domains.get(name, ()), strict=False)
            if slot is not None and slot[1] is INF
        ]
        return int(max(ends, default=0)) + look_back + 2

    def left_open(self, shift: int | None) -> list[tuple[Formula, Formula]]:
        """Each given with a condition that it still needs: below the frontier (None), or at frontier + t + shift."""
        found = []
        for given in self._givens:
            if shift is None or unbounded(given):
                with blaming(given):
                    self._demand(given, {}, shift, beyond=False)
                found += [(given, condition) for condition in dict.fromkeys(self.conditions)]
                self.conditions.clear()
        return found

    def hypotheses(self) -> list[Formula]:
        with suppress(Rejected):
            return [condition for _, condition in self.left_open(-1)]
        return []

    def _demand(self, formula: Formula, scope: Scope, shift: int | None, *, beyond: bool) -> None:
        """Record what the formula needs. `beyond` says that an enclosing index is past the frontier."""
        match formula:
            case Forall():
                self._demand_each(formula, scope, shift, beyond=beyond)
            case And(members):
                for member in members:
                    self._demand(member, scope, shift, beyond=beyond)
            case Implies(premise, conclusion) if not premise.varies and unbounded(conclusion):
                self._demand_if(self.truth(premise, scope, None), conclusion, scope, shift, beyond=beyond)
            case IndependentFamily() if formula.upper is INF:
                self._insist(self._independent_for_ever(formula, scope))
            case _ if beyond or shift is None:
                self._insist(self.surely(formula, scope))

    def _demand_if(self, guard: Truth, formula: Formula, scope: Scope, shift: int | None, *, beyond: bool) -> None:
        if guard is not False:
            with self.assuming(guard):
                self._demand(formula, scope, shift, beyond=beyond)

    def _demand_each(self, formula: Forall, scope: Scope, shift: int | None, *, beyond: bool) -> None:
        lower = None if formula.lower is NEG_INF else self.value(formula.lower, scope, None)
        upper = None if formula.upper is INF else self.value(formula.upper, scope, None)

        def demand_at(point: Value, *, beyond: bool) -> None:
            inside = [lower is None or compare(">=", point, lower), upper is None or compare("<=", point, upper)]
            self._demand_if(every(inside), formula.body, {**scope, formula.index: point}, shift, beyond=beyond)

        if formula.index.sort is not Sort.INTEGER or lower is None:
            with self.unknown(formula.index) as anywhere:
                demand_at(anywhere, beyond=beyond)
        elif not isinstance(lower, Fraction):
            self.require(compare("=", lower, self.value(call("floor", formula.lower), scope, None)))
            with self.unknown(formula.index, NONNEGATIVE) as steps:
                demand_at(lower + steps, beyond=beyond)
        else:
            last = formula.upper if isinstance(upper, Fraction) else num(self.frontier - 1)
            for point in self.indices(formula.lower, last, scope, None):
                demand_at(point, beyond=beyond)
            if not isinstance(upper, Fraction) and (beyond or upper is not None):
                with self.unknown(formula.index, NONNEGATIVE) as steps:
                    demand_at(self.frontier + steps, beyond=beyond)
            elif upper is None and shift is not None:
                demand_at(_STEPS + self.frontier + shift, beyond=True)

    def _insist(self, truth: Truth) -> None:
        if truth is False:
            raise Undecided("it is false")
        self.require(truth)

    def _independent_for_ever(self, formula: IndependentFamily, scope: Scope) -> Truth:
        index, body = formula.index, formula.body
        if isinstance(body, Sym) and body.name in self.model.copied:
            slot = _sequence_slot(body.name, self.domains)
            if [i for i, arg in enumerate(body.args) if index in arg.free] != [slot] or body.args[slot] is not index:
                raise Undecided("the members are not the copies")
            last, tail = int(self.families[body.name].last[slot]), []
        else:
            with self.unknown(index, NONNEGATIVE) as steps:
                last, tail = self.frontier - 1, [self.vector([body], {**scope, index: self.frontier + steps})]
            if len(set(tail[0].values())) > 1:
                raise Undecided("infinitely many random terms are independent only as copies")
        members = [
            self.vector([body], {**scope, index: i}) for i in self.indices(formula.lower, num(last), scope, None)
        ]
        return bool(members) and distributions.independent(members + tail, self.weights, formula.identical)

    def _look_up(self, symbol: Sym, family: Family, args: tuple[Value, ...], outcome: int | None) -> Value:
        if symbol.name in self.model.copied and args not in family.table:
            if self._copies == "as the last":
                args = family.clamped(args, self.domains[symbol.name])
            elif self._copies == "unknown":
                return self._unknown_entry(symbol, args, None)
        steps = [arg - _STEPS for arg in args if not isinstance(arg, Fraction)]
        if family.recursive and len(steps) == 1 and isinstance(steps[0], Fraction) and steps[0] < self.frontier:
            if symbol.random and self.model.copied and self._copies != "unknown":
                raise Undecided("a recurrence depends on independent copies")
            return self._unknown_entry(symbol, args, outcome)
        return super()._look_up(symbol, family, args, outcome)

    def _unfolds(self, args: tuple[Value, ...]) -> bool:
        steps = [arg - _STEPS for arg in args if not isinstance(arg, Fraction)]
        return len(steps) <= 1 and all(isinstance(step, Fraction) for step in steps)

    def _unknown_entry(self, symbol: Sym, args: tuple[Value, ...], outcome: int | None) -> Value:
        unknown = Sym(f"{symbol.name}#{outcome}#{','.join(as_term(arg).key for arg in args)}", sort=symbol.sort)
        return self.unknowns.setdefault(unknown, atom(unknown, integer=symbol.sort is Sort.INTEGER))


def _sequence_slot(name: str, domains: Domains) -> int:
    slots = [i for i, slot in enumerate(domains.get(name, ())) if slot is not None and slot[1] is INF]
    if len(slots) != 1:
        raise Undecided(f"{name} is not a sequence")
    return slots[0]


def _copies_in(given: Formula, model: Model, domains: Domains) -> Copies:
    random = [part for part in parts(given) if isinstance(part, Sym) and part.random] if model.copied else []
    if not random:
        return "refused"
    if len({entry.name for entry in random}) == 1 and random[0].name in model.copied:
        with blaming(given):
            places = {entry.args[_sequence_slot(entry.name, domains)] for entry in random}
        quantifiers, body = peel(given)
        rebound = {part.index for part in parts(body) if isinstance(part, Binder)}
        if len(places) == 1 and places <= {q.index for q in quantifiers} - rebound:
            return "as the last"
    return "refused" if any(isinstance(part, Expect | Distributional) for part in parts(given)) else "unknown"


def _is_hopeless(condition: Formula) -> bool:
    """Whether the kernel need not be asked: two numbers that no ball tells apart are all but surely equal."""
    if isinstance(condition, Rel) and condition.op in ("<", ">", "!=") and not condition.free:
        return True
    with suppress(NoValue):
        return condition.free == {_T} and not all(holds(condition, Model({_T: t})) for t in (0, 10, 10**6))
    return False
