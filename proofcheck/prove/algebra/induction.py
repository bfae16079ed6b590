"""Induction on an integer that indexes a sequence, ends a sum or stands in an exponent."""

from collections.abc import Iterator
from dataclasses import replace

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.kernel.theorem import Theorem, induction, instantiate, separate
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import entries, has_operator, leaves, outermost, put
from proofcheck.terms import (
    INF,
    ONE,
    ZERO,
    And,
    Big,
    Call,
    Forall,
    Formula,
    Implies,
    Node,
    Opaque,
    Pow,
    Rel,
    Relation,
    Size,
    Sort,
    Sym,
    Term,
    add,
    all_of,
    num,
    provided,
    substitute,
    variables,
    walk,
)

MAX_EXTRA_BASE_CASES = 3
_INVARIANTS: tuple[tuple[Relation, Term], ...] = ((">", ZERO), (">=", ZERO), (">", ONE))


def _sequences(context: Context) -> set[tuple[str, int]]:
    return {slot for universal in context.universals for slot in universal.recurring_slots}


def _candidates(context: Context, goal: Formula) -> list[Sym]:
    slots = _sequences(context)
    places: list[Node] = [
        arg for entry, _ in entries(goal) for place, arg in enumerate(entry.args) if (entry.name, place) in slots
    ]
    for node in walk(goal) if places or len(context.aims) == 1 else ():
        match node:
            case Big("sum" | "prod" | "max" | "min", _, _, upper) if not isinstance(upper, Size):
                places.append(upper)
            case Pow(_, exponent) | Opaque(_, (_, exponent), Sort.MATRIX):
                places.append(exponent)
            case Call("factorial" | "binom", (first, *_)):
                places.append(first)
    counters = (each for each in variables(*places) if each.sort is Sort.INTEGER and not each.random)
    return [each for each in counters if each in goal.free and each not in _dimensions(goal, slots)]


def _dimensions(goal: Formula, recurring: set[tuple[str, int]]) -> Iterator[Term]:
    """The numbers of entries of the vectors whose norms are written. No textbook argues by induction on those."""
    for node in walk(goal):
        match node:
            case Call("sqrt", (Big("sum", body=Pow()) as big,)) | (Big("max", body=Call("abs")) as big):
                along = (
                    (e.name, at) for e, _ in entries(big.body) for at, arg in enumerate(e.args) if arg is big.index
                )
                yield from [big.upper] if recurring.isdisjoint(along) else []


def _starts(context: Context, goal: Formula, variable: Sym) -> list[Term]:
    """Where to start: at another index of the goal that is known to be lower, and at the best lower number."""
    numbers = {0, 1}
    for fact in context.facts:
        if isinstance(fact.conclusion, Rel) and pl.atoms(poly := context.gap(fact.conclusion)) == [variable]:
            number = int(-poly.get((), 0) / poly.get(((variable, 1),), 1))
            numbers |= {number, number + 1}
    others = [
        each for each in variables(goal) if each is not variable and each.sort is Sort.INTEGER and not each.random
    ]
    kinds: list[list[Term]] = [[*others], [num(number) for number in sorted(numbers, reverse=True)]]
    lowest = (next((start for start in kind if context.shows(Rel(">=", variable, start))), None) for kind in kinds)
    return [start for start in lowest if start is not None]


def _initial_bounds(context: Context, goal: Formula, variable: Sym) -> list[Formula]:
    """What is given of a sequence's first entry, said of the entry in the goal: it may well hold for all."""
    found: list[Formula] = []
    for entry in dict.fromkeys(entry for entry, _ in entries(goal) if variable in entry.args):
        first = substitute(entry, {variable: ZERO})
        bounds = (theorem.conclusion for theorem in context.known if isinstance(theorem.conclusion, Rel))
        found += [put(bound, first, entry) for bound in bounds if first in leaves(bound) and _is_inequality(bound)]
    return [bound for bound in found if bound is not goal]


def _is_inequality(formula: Formula) -> bool:
    return isinstance(formula, Rel) and formula.op not in ("=", "!=")


def _statements(context: Context, goal: Formula, variable: Sym) -> Iterator[tuple[Formula, int]]:
    """What to prove for each value of the variable, and over how many consecutive values at once."""
    yield goal, 1
    slots = (arg for each in context.universals for entry, _ in each.triggers for arg in entry.args)
    steps = (context.bare.poly(arg).get((), 0) for arg in slots if is_integer(arg))
    if any(abs(int(step)) == 2 for step in steps):
        yield goal, 2
    if invariants := _initial_bounds(context, goal, variable):
        yield And((goal, *invariants)), 1
    ties = [
        theorem.conclusion
        for theorem in context.known
        if isinstance(theorem.conclusion, Rel) and not theorem.conclusion.varies and theorem.conclusion.op != "="
        if variable in theorem.conclusion.free and len(theorem.conclusion.free & goal.free) > 1
    ]
    if ties:
        yield provided(ties, goal), 1


def induct(context: Context, statement: Formula, variable: Sym, start: Term, depth: int) -> Theorem | None:
    """The statement for every value of the variable from `start`, up to the variable itself if a given ends there."""
    bounded = any(variable in end.free for each in context.universals for ends in each.ranges for end in ends)
    upper = variable if bounded else INF
    index = context.fresh_index(start, upper, statement, variable)
    claim = Forall(index, start, upper, substitute(statement, {variable: index}))
    base = context.prove(substitute(claim.body, {index: start}), depth)
    if base is None:
        return None
    following = add(index, ONE)
    inside = context.assuming(claim.body, *([Rel("<=", following, upper)] if bounded else []))
    step = inside.prove(substitute(claim.body, {index: following}), depth)
    return step and induction(claim, base, step)


def _from(
    context: Context, goal: Formula, statement: Formula, variable: Sym, start: Term, depth: int
) -> Theorem | None:
    """The goal by induction on the statement. If the step fails at first, the first values are taken one by one."""
    for skipped in range(1 if context.universals else MAX_EXTRA_BASE_CASES):
        first = context.bare.term(add(start, num(skipped)))
        if not context.prove(substitute(statement, {variable: first}), depth):
            return None
        if general := induct(context, statement, variable, first, depth):
            instance = instantiate(general, variable)
            found = separate(context.detach(instance) or instance)
            if same := next((part for part in found if part.conclusion is goal), None):
                return same
            early = (Rel("=", variable, context.bare.term(add(start, num(step)))) for step in range(skipped))
            cases = [context.prove(Implies(case, goal), 0) for case in early]
            return by_arithmetic(context, goal, [*found, *filter(None, cases)])
    return None


def by_induction(context: Context, goal: Formula, depth: int) -> Theorem | None:
    nested = depth < context.strategy.depth - 1 or (len(context.aims) > 1 and goal.varies)
    if depth < 2 or (nested and context.universals):
        return None
    written = _candidates(context, goal)
    definitions = (rule for rules in context.equations.definitions.values() for _, rule in rules)
    hidden = any(not rule.theorem.conclusion.free.isdisjoint(written) for rule in definitions)
    target = context.full.formula(goal) if hidden or not written else goal
    for variable in _candidates(context, target)[:2]:
        for start in _starts(context, target, variable):
            for statement, width in _statements(context, target, variable):
                later = (substitute(statement, {variable: add(variable, num(step))}) for step in range(1, width))
                if proof := _from(context, goal, all_of((statement, *later)), variable, start, depth - 2):
                    return proof
    return None


def by_stated_step(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Where an earlier line is the step of an induction, nothing else is worth trying first."""
    steps = (each for each in context.universals if each.recurring_slots and any(map(entries, each.guards)))
    return by_induction(context, goal, depth) if depth == context.strategy.depth and any(steps) else None


def by_unrolling(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """A norm that is bounded by a power of the index is an induction, and opening the norm first only costs time."""
    if (
        depth < context.strategy.depth
        or not has_operator(goal)
        or not any(each.recurring_slots for each in context.universals)
    ):
        return None
    exponents = frozenset().union(*(node.exponent.free for node in outermost(goal) if isinstance(node, Pow)))
    indexing = frozenset().union(*(entry.free for entry, _ in entries(goal)))
    if (exponents & indexing).isdisjoint(_candidates(context, goal)):
        return None
    return by_induction(context, goal, depth)


def invariant_signs(context: Context, about: Formula) -> list[Theorem]:
    """That a sequence keeps its sign, from its first entry or from the next, where it takes an induction to see."""
    slots, found = _sequences(context), list[Theorem]()
    for entry in {entry.name: entry for each in context.universals for entry, _ in each.triggers}.values():
        if len(entry.args) != 1 or entry.varies or is_matrix(entry) or (entry.name, 0) not in slots:
            continue
        for op, start in _INVARIANTS:
            index = context.fresh_index(start, INF, about)
            sign = Rel(op, replace(entry, args=(index,)), ZERO)
            if context.shows(sign):
                if op == ">":
                    break
            elif invariant := induct(context, sign, index, start, 0):
                found.append(invariant)
                if op == ">":
                    break
    return found


def with_invariant_signs(context: Context, goal: Formula, depth: int) -> Theorem | None:
    found = invariant_signs(context, goal) if depth == context.strategy.depth and isinstance(goal, Rel) else []
    return context.knowing(*found).prove(goal, depth - 1) if found else None
