"""Induction on an integer that indexes a sequence, ends a sum or stands in an exponent."""

from collections.abc import Iterator

from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.theorem import Theorem, discharge, induction, instantiate, separate
from proofcheck.prove.arithmetic import by_arithmetic
from proofcheck.prove.context import Context
from proofcheck.prove.shapes import entries
from proofcheck.terms import (
    INF,
    ONE,
    Big,
    Call,
    Forall,
    Formula,
    Node,
    Pow,
    Rel,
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


def _sequences(context: Context) -> set[tuple[str, int]]:
    """The slots of families in which some statement ties an index to its neighbour."""
    found = set()
    for universal in context.universals:
        seen: dict[tuple[str, int], Term] = {}
        for entry, _ in universal.triggers:
            for place, arg in enumerate(entry.args):
                if arg.free & set(universal.variables) and seen.setdefault((entry.name, place), arg).free == arg.free:
                    found |= {(entry.name, place)} if seen[entry.name, place] is not arg else set()
    return found


def _candidates(context: Context, goal: Formula) -> list[Sym]:
    slots = _sequences(context)
    places: list[Node] = [
        arg for entry, _ in entries(goal) for place, arg in enumerate(entry.args) if (entry.name, place) in slots
    ]
    for node in walk(goal):
        match node:
            case Big("sum" | "prod" | "max" | "min", _, _, upper) if not isinstance(upper, Size):
                places.append(upper)
            case Pow(_, exponent):
                places.append(exponent)
            case Call("factorial" | "binom", (first, *_)):
                places.append(first)
    return [each for each in variables(*places) if each in goal.free and each.sort is Sort.INTEGER and not each.random]


def _least(context: Context, variable: Sym) -> int | None:
    """The best lower bound among the numbers that facts compare the variable with."""
    numbers = {0, 1}
    for fact in context.facts:
        if isinstance(fact.conclusion, Rel) and pl.atoms(poly := context.gap(fact.conclusion)) == [variable]:
            number = int(-poly.get((), 0) / poly.get(((variable, 1),), 1))
            numbers |= {number, number + 1}
    return next((n for n in sorted(numbers, reverse=True) if context.shows(Rel(">=", variable, num(n)))), None)


def _statements(context: Context, goal: Formula, variable: Sym) -> Iterator[tuple[Formula, int]]:
    """What to prove for each value of the variable, and over how many consecutive values at once."""
    yield goal, 1
    steps = (
        context.bare.poly(arg).get((), 0) for each in context.universals for e, _ in each.triggers for arg in e.args
    )
    if any(abs(int(step)) == 2 for step in steps):
        yield goal, 2
    ties = [
        theorem.conclusion
        for theorem in context.known
        if isinstance(theorem.conclusion, Rel) and not theorem.conclusion.varies and theorem.conclusion.op != "="
        if variable in theorem.conclusion.free and len(theorem.conclusion.free & goal.free) > 1
    ]
    if ties:
        yield provided(ties, goal), 1


def induct(context: Context, statement: Formula, variable: Sym, start: int, depth: int) -> Theorem | None:
    """The statement for every value of the variable from `start`, up to the variable itself if a given ends there."""
    bounded = any(variable in end.free for each in context.universals for ends in each.ranges for end in ends)
    upper = variable if bounded else INF
    index = context.fresh_index(num(start), upper, statement, variable)
    claim = Forall(index, num(start), upper, substitute(statement, {variable: index}))
    base = context.prove(substitute(claim.body, {index: claim.lower}), depth)
    if base is None:
        return None
    following = add(index, ONE)
    inside = context.assuming(claim.body, *([Rel("<=", following, upper)] if bounded else []))
    step = inside.prove(substitute(claim.body, {index: following}), depth)
    return step and induction(claim, base, step)


def by_induction(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < 2:
        return None
    unfolded = context.full.formula(goal)
    written = _candidates(context, goal)
    hidden = any(
        variable in each.theorem.conclusion.free
        for variable in written
        for rules in context.equations.definitions.values()
        for _, each in rules
    )
    target = unfolded if hidden or not written else goal
    for variable in _candidates(context, target)[:2]:
        if (least := _least(context, variable)) is None:
            continue
        for statement, width in _statements(context, target, variable):
            together = all_of(
                substitute(statement, {variable: add(variable, num(k))}) if k else statement for k in range(width)
            )
            bases: list[Theorem] = []
            for start in range(least, least + MAX_EXTRA_BASE_CASES):
                first = context.prove(substitute(together, {variable: num(start)}), depth - 2)
                if first is None:
                    break
                if proof := induct(context, together, variable, start, depth - 2):
                    return _concluded(context, goal, variable, instantiate(proof, variable), bases)
                bases.append(first)
                if context.universals:
                    break
    return None


def _concluded(
    context: Context, goal: Formula, variable: Sym, general: Theorem, bases: list[Theorem]
) -> Theorem | None:
    if not bases and (found := context.detach(general)):
        return next((part for part in separate(found) if part.conclusion is goal), None) or by_arithmetic(
            context, goal, [found]
        )
    least = _least(context, variable) or 0
    cases = [context.assuming(Rel("=", variable, num(least + k))).prove(goal, 0) for k in range(len(bases))]
    if not all(cases):
        return None
    closed = [discharge(proof, Rel("=", variable, num(least + k))) for k, proof in enumerate(cases) if proof]
    return by_arithmetic(context, goal, [general, *closed])
