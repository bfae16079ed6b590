"""The few earlier lines that account for what a step changes, whether or not they are still in force.

Notes reuse their letters, and rely on a formula long after its section has ended. All that is said of a step's symbols
may then clash, or swamp the search, where the one line that the author has in mind gives the step at once.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from proofcheck.judging.document.facts import Fact, Facts, Kind, in_order
from proofcheck.judging.document.premises.in_force import Premises, links_before
from proofcheck.judging.document.premises.moves import accumulates
from proofcheck.judging.document.premises.unknowns import Unknown, unknowns
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.document.statements.roles import LOCAL
from proofcheck.reading.formula import Symbols
from proofcheck.reading.formula.meaning.quantifiers.closure import is_a_point
from proofcheck.reading.formula.meaning.standard.projections import PROJECTION
from proofcheck.reading.outline import Role, ScopeKind, Statement
from proofcheck.terms import Forall, Formula, Notion, Rel, Sym, substitute, symbol_names

HISTORY = 400
"""How many of the latest facts are weighed."""
MOST_LINES, MOST_INSTANCES, BRANCHES, CHOICES = 3, 5, 3, 2
"""The size of one choice, how many lines are tried for each unknown, and how many choices a step is offered."""


def _core(formula: Formula) -> Formula:
    return _core(formula.body) if isinstance(formula, Forall) else formula


def _head(line: Formula) -> Sym | None:
    """What an equation gives the value of."""
    core = _core(line)
    return core.lhs if isinstance(core, Rel) and is_equation(core) and isinstance(core.lhs, Sym) else None


def _fixed_unknowns(line: Formula) -> list[Unknown]:
    """All but the arguments of the function that it gives, which may take any value, and a projection."""
    head = _head(line)
    arguments = (arg for arg in head.args[head.subscripts :] if isinstance(arg, Sym)) if head else ()
    free = {each.name for arg in arguments if not arg.args or is_a_point(arg) for each in unknowns(arg)}
    return [each for each in unknowns(line) if each.name not in free and not PROJECTION.match(each.name)]


class _Instance(NamedTuple):
    line: Fact
    unknowns: tuple[Unknown, ...]


class Precedents:
    def __init__(self, step: Statement, goal: Formula, facts: Facts, symbols: Symbols, premises: Premises) -> None:
        self._step, self._goal, self._facts, self._symbols, self._premises = step, goal, facts, symbols, premises
        self._lines = dict(self._latest_first())
        self._holding: dict[str, list[tuple[Fact, list[Unknown]]]] = {}
        self._found: dict[Unknown, list[_Instance]] = {}
        for fact, line in self._lines.items():
            own = _fixed_unknowns(line)
            for name in {each.name for each in own}:
                self._holding.setdefault(name, []).append((fact, own))

    def _latest_first(self) -> Iterator[tuple[Fact, Formula]]:
        """A line that is out of force gives way to a later definition of what it gives, and to a fresh "let"."""
        remote, seen = set(list(links_before(self._step))[1:]), set[Formula]()
        renewed: set[str | Sym | None] = set()
        rechosen = set(self._step.chosen_again)
        for fact in self._facts.history[: -HISTORY - 1 : -1]:
            origin, in_force = fact.origin, self._facts.holds(fact)
            line = fact.line or (origin.formula if isinstance(origin, Statement) else None)
            if line and line not in seen and isinstance(_core(line), Rel | Notion) and origin not in remote:
                head = _head(line)
                stale = head and not renewed.isdisjoint((head, head.name)) and not in_force
                if not stale and (in_force or rechosen.isdisjoint(fact.names)) and self._may_serve(fact, line):
                    seen.add(line)
                    yield fact, line
                renewed.update([head] if in_force and fact.defines else [])
            renewed |= origin.introduces
            rechosen |= origin.chosen_again if isinstance(origin, Statement) else set()

    def _may_serve(self, fact: Fact, line: Formula) -> bool:
        origin = fact.origin
        if fact.kind is Kind.SLIP or fact.identity or not fact.formulas or not self._premises.may_use(fact):
            return False
        if not isinstance(origin, Statement) or origin.denied or origin.readings:
            return False
        if is_equation(_core(self._goal)) and isinstance(_core(line), Rel) and not is_equation(_core(line)):
            return False
        if origin is self._step.before and line is origin.formula and origin.before:
            return False
        if self._facts.holds(fact) and fact.kind is not Kind.POSSIBLE:
            return not restates(line, self._goal) or self._premises.is_sure(fact)
        around = set(self._step.scope.outwards())
        ended = [scope.kind for scope in origin.scope.outwards() if scope not in around]
        # What followed from a sentence's "if" means nothing without it, but a formula "for each t" does.
        passing = fact.kind in (Kind.LEMMA, Kind.OPEN) and not _head(line)
        local = any(kind in LOCAL if kind is not ScopeKind.SUPPOSITION else passing for kind in ended)
        return not (local or origin.role is Role.PREMISE or _is_an_example(line) or restates(line, self._goal))

    def choices(self) -> Iterator[list[Fact]]:
        """Sets of lines that leave no unknown written only once, since nothing could then cancel or bound it."""
        written, core = unknowns(self._goal), _core(self._goal)
        sides = [unknowns(side) for side in core.children] if isinstance(core, Rel) else []
        by_sides = Counter({each: 1 + all(each in side for side in sides) for each in written})
        # Notation such as `\sigma_Y` hides the symbols that it is about.
        spelt_out = sum((unknowns(fact) for _, fact in self._symbols.meanings(self._goal)), written)
        explained = (self._explaining(counts, ()) for counts in (by_sides, spelt_out))
        ways = (self._unrolled(by_sides), *explained, self._within(written))
        seen: set[frozenset[Fact]] = {frozenset()}
        for instances in chain(*ways):
            chosen = frozenset(each.line for each in instances)
            # A later choice is less likely, and so must be smaller.
            if chosen not in seen and len(chosen) + len(seen) <= MOST_LINES + 1:
                yield [each for fact in in_order(chosen) for each in self._offered(fact)]
                seen.add(chosen)
                if len(seen) > CHOICES:
                    return

    def _unrolled(self, written: Counter[Unknown]) -> Iterator[tuple[_Instance, ...]]:
        """For a step that sums or unrolls: the latest recurrence of a sequence, its first value and a fixed point."""
        for name in (each.name for each, count in written.items() if count == 1 and accumulates(self._goal)):
            lines = self._holding.get(name, [])
            letters = {
                fact: [each.places[0].letter for each in own if each.name == name and each.places]
                for fact, own in lines
            }
            for fact, own in (line for line in lines if sum(isinstance(each, Sym) for each in letters[line[0]]) > 1):
                first = [other for other, _ in lines if letters[other] == [None]][:1]
                names = {each.name for each in (*own, *written)} - {name}
                maps = sorted(names.difference(each.name for each in written))
                others = (line for each in maps for line in self._holding.get(each, ()))
                fixed = [other for other, held in others if names.issuperset(each.name for each in held)][:1]
                yield tuple(_Instance(each, ()) for each in (fact, *first, *fixed))
                return

    def _explaining(self, written: Counter[Unknown], chosen: tuple[_Instance, ...]) -> Iterator[tuple[_Instance, ...]]:
        lone = [each for each, count in written.items() if count == 1]
        if not lone:
            yield chosen
        elif len(chosen) < MOST_INSTANCES:
            lines = {each.line for each in chosen}
            options = (
                [new for new in self._instances(each) if new not in chosen and len(lines | {new.line}) <= MOST_LINES]
                for each in lone
            )
            fewest = min(options, key=len)
            for new in sorted(fewest, key=partial(self._rank, written))[:BRANCHES]:
                yield from self._explaining(written + Counter(new.unknowns), (*chosen, new))

    def _rank(self, written: Counter[Unknown], instance: _Instance) -> tuple[bool, int]:
        """By how many unknowns it leaves written only once. For a chain that ends in a number, its start is first."""
        left_over = sum((each not in written) - (written[each] == 1) for each in instance.unknowns)
        valued = is_equation(self._goal) and not unknowns(self._goal.children[1])
        return not (valued and instance.line.origin is self._step.before), left_over

    def _within(self, written: Counter[Unknown]) -> Iterator[tuple[_Instance, ...]]:
        """The latest line that speaks of nothing but what the step does, as `p + q = 1` may."""
        found = (new for each in written for new in self._instances(each) if written.keys() >= set(new.unknowns))
        telling = [new for new in found if len(new.unknowns) > 1]
        yield from ((new,) for new in sorted(telling, key=lambda new: -new.line.serial)[:1])

    def _instances(self, wanted: Unknown) -> list[_Instance]:
        """The lines that hold the unknown at some index, the latest first."""
        if wanted not in self._found:
            self._found[wanted] = [
                _Instance(fact, tuple(other.moved(shifts) for other in own))
                for fact, own in self._holding.get(wanted.name, ())
                for shifts in (each.onto(wanted) for each in own)
                if shifts is not None
            ]
        return self._found[wanted]

    def _offered(self, fact: Fact) -> Iterator[Fact]:
        """A line that is no longer in force is only possible, and so is one that is taken for every index."""
        line = self._lines[fact]
        head = _head(line)
        general = self._symbols.close(line, [each.name for each in line.free - head.free] if head else ())
        if self._facts.holds(fact):
            yield fact
        if not self._facts.holds(fact) or general not in fact.formulas:
            yield Fact(Kind.POSSIBLE, (general,), fact.origin, self._step.scope, line=line)


def _is_an_example(line: Formula) -> bool:
    """Whether it tries out a value for a letter, as `t = 0` and `x = y` do. A first or last entry is no example."""
    core = _core(line)
    if not isinstance(core, Rel) or not is_equation(core):
        return False
    entry = isinstance(core.lhs, Sym) and core.lhs.subscripts and core is line
    return not entry and isinstance(core.lhs, Sym) and (isinstance(core.rhs, Sym) or not symbol_names(core.rhs))


def restates(line: Formula, goal: Formula) -> bool:
    """A step that needed such a line would be conditional on itself."""
    while isinstance(line, Forall) and isinstance(goal, Forall):
        line, goal = substitute(line.body, {line.index: goal.index}), goal.body
    return set(line.children) == set(goal.children)
