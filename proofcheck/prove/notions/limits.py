"""Limits and orders of growth: by the limit laws, a definition, a bound, or a recurrence."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules import limits
from proofcheck.kernel.sorts import is_series
from proofcheck.kernel.theorem import RuleError, Theorem, generalise, modus_ponens
from proofcheck.prove.engine.arithmetic import by_arithmetic, instances
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.universals import Universal
from proofcheck.prove.shapes import coefficient_of, entries, has_operator
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    TWO,
    ZERO,
    Add,
    And,
    Big,
    Call,
    Div,
    Forall,
    Formula,
    Implies,
    Neg,
    Pow,
    Rel,
    Sort,
    Sym,
    Tends,
    Term,
    add,
    call,
    conjuncts,
    map_children,
    mul,
    num,
    square,
    sub,
    substitute,
)

START = num(3)
"""From here on a logarithm is above 1, and a recurrence has usually begun."""


def _known(context: Context) -> list[Theorem]:
    return [theorem for theorem in context.known if isinstance(theorem.conclusion, Tends)]


def limit_of(context: Context, goal: Tends) -> Theorem | None:
    with suppress(RuleError):
        return limits.limit_of(goal, context.shows, _known(context))
    return None


def by_limit_laws(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if not isinstance(goal, Tends):
        return None
    if goal.kind == "O":
        with suppress(RuleError):
            return limits.is_bounded(goal, context.shows, _known(context))
    if (found := limit_of(context, goal)) and (proof := _detached(context, limits.same_limit(goal, found), depth)):
        return proof
    if depth < 2 or found:
        return None
    if goal.target is not INF:
        return _detached(context, limits.from_each_side(goal), depth)
    proof = next(filter(None, (_detached(context, rule, depth - 1) for rule in _indirect(context, goal))), None)
    if proof or len(sequences := _sequences(goal)) < 2 or depth < context.strategy.depth:
        return proof
    orders = [Tends("O", goal.index, INF, ZERO, Div(each, ONE)) for each in sequences]
    bounded = [shown for order in orders if (shown := context.prove(order, depth - 1))]
    return context.knowing(*bounded).prove(goal, depth - 1) if bounded else None


def by_passing_to_a_limit(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """From a relation for every n, or for every small t, in the limit."""
    if not isinstance(goal, Rel) or goal.varies or depth < context.strategy.depth - 1:
        return None
    limited = {entry.name for each in _known(context) for entry, _ in entries(each.conclusion)}
    found: list[Theorem] = []
    for universal in context.universals:
        related = universal.families or universal.body.free & goal.free
        if len(universal.variables) == 1 and universal.families <= limited and related:
            found += _in_the_limit(context, universal)
    return by_arithmetic(context, goal, found) if found else None


def _in_the_limit(context: Context, universal: Universal) -> Iterator[Theorem]:
    (variable,), relation = universal.variables, universal.body
    if not isinstance(relation, Rel) or relation.op == "!=" or relation.varies or variable.random:
        return
    n = context.fresh_index(START, INF, universal.theorem.conclusion)
    bounds = [part for guard in universal.guards for part in conjuncts(guard) if isinstance(part, Rel)]
    ends = [each.rhs for each in bounds if each.lhs is variable and each.op in ("<", "<=")]
    end = ends[0] if ends else universal.ranges[0][1]
    for value in [n] if variable.sort is Sort.INTEGER else [Div(ONE if end is INF else end, n), n]:
        if (instance := universal.at(context, {variable: value})) and isinstance(said := instance.conclusion, Rel):
            inside = context.knowing(generalise(instance, n, START, INF))
            gaps = [sub(said.rhs, said.lhs), sub(said.lhs, said.rhs)]
            for gap in gaps if said.op == "=" else [gaps[said.op in (">", ">=")]]:
                yield from filter(None, [_sign_of_limit(inside, n, gap)])


def _sign_of_limit(context: Context, n: Sym, gap: Term) -> Theorem | None:
    """Where the gap tends to 0, what is learnt is the sign of its slope."""
    for body in (gap, context.bare.term(gap), context.bare.term(mul(n, gap))):
        found = limit_of(context, Tends("limit", n, INF, ZERO, body))
        limit = found and found.conclusion
        if found and isinstance(limit, Tends) and limit.value not in (INF, NEG_INF) and context.bare.poly(limit.value):
            return _detached(context.knowing(found), limits.keeps_sign(limit, START), 1)
    return None


def _sequences(goal: Tends) -> list[Sym]:
    return [entry for entry, bound in entries(goal.body) if goal.index in entry.free and not bound & entry.free]


def _rationalised(term: Term) -> Term:
    """With each difference that holds a square root multiplied out against its conjugate."""
    match term := map_children(term, _rationalised):
        case Add((first, Neg(second))) if any(
            isinstance(each, Call) and each.function == "sqrt" for each in (first, second)
        ):
            return Div(sub(square(first), square(second)), add(first, second))
    return term


def _detached(context: Context, rule: Theorem, depth: int) -> Theorem | None:
    if not isinstance(rule.conclusion, Implies):
        return rule
    parts = sorted(conjuncts(rule.conclusion.premise), key=lambda part: isinstance(part, Forall))
    shown = context.prove(And(tuple(parts)), depth)
    return shown and modus_ponens(rule, shown)


def _indirect(context: Context, goal: Tends) -> Iterator[Theorem]:
    index = context.fresh_index(START, INF, goal, like=goal.index)
    written = goal.body.numerator if goal.kind != "limit" and isinstance(goal.body, Div) else goal.body

    def back(term: Term) -> Term:
        return substitute(term, {index: goal.index})

    def in_place(term: Term) -> Term:
        return Div(term, goal.body.denominator) if isinstance(goal.body, Div) and written is not goal.body else term

    if goal.index in goal.value.free:
        return
    if isinstance(goal.body, Big) and goal.body.lower is goal.index:
        yield limits.vanishing_tail(goal, START)
        return
    for theorem in context.known if goal.kind == "limit" and goal.value is ZERO else ():
        match theorem.conclusion:
            case Rel("<", Big() as total, end) if end is INF and is_series(total):
                if substitute(total.body, {total.index: goal.index}) is goal.body:
                    yield limits.vanishing_terms(replace(total, index=goal.index, body=goal.body))
    own = context.full.term(substitute(written, {goal.index: index}))
    if own is not context.bare.term(substitute(written, {goal.index: index})) or not entries(own):
        plainer = in_place(back(own))
        yield from [limits.eventually_equal(goal, START, plainer)] if plainer is not goal.body else []
    if (conjugate := _rationalised(written)) is not written:
        simpler = back(_with_plain_numerators(context, substitute(conjugate, {goal.index: index})))
        yield limits.eventually_equal(goal, START, in_place(simpler))
    if goal.value in (INF, NEG_INF):
        return
    distance = own if goal.kind != "limit" else context.full.term(sub(own, goal.value))
    for bound in dict.fromkeys(_upper_bounds(context, distance)):
        if not any(index in entry.free for entry, _ in entries(bound)):
            yield limits.squeeze(goal, START, back(bound))
    if goal.kind == "limit" and goal.index.sort is Sort.INTEGER:
        for ratio in dict.fromkeys(_ratios(context, distance, index)):
            yield limits.geometric_decay(goal, START, ratio)


def _with_plain_numerators(context: Context, term: Term) -> Term:
    term = map_children(term, lambda child: _with_plain_numerators(context, child))
    return Div(context.full.term(term.numerator), term.denominator) if isinstance(term, Div) else term


def _sizes(context: Context, term: Term) -> list[Term]:
    """The atoms by which a fact may bound the term."""
    return [atom for each in (call("abs", term), term) for atom in pl.atoms(context.full.poly(each)) if entries(atom)]


def _upper_bounds(context: Context, distance: Term) -> Iterator[Term]:
    """What the facts put above the distance, or its main part."""
    for universal in (each for each in context.universals if has_operator(distance) and has_operator(each.body)):
        for binding in universal.bindings(context, [distance]):
            match substitute(universal.body, binding):
                case Rel("<=", length, bound) if context.full.term(length) is distance:
                    yield bound
                case Rel("<=", Pow(length, power), bound) if power is TWO and context.full.term(length) is distance:
                    yield context.full.term(call("sqrt", bound))
    for fact in instances(context, [distance]):
        if isinstance(relation := fact.conclusion, Rel) and relation.op in (">", ">="):
            poly = context.gap(relation)
            for own in (call("abs", distance), distance):
                for atom in _sizes(context, own)[-1:]:
                    above, below = coefficient_of(poly, atom), coefficient_of(context.full.poly(own), atom)
                    if above and below and context.signs(context.full.times(above, below)) <= {-1}:
                        yield context.full.term(sub(own, Div(mul(relation.lhs, pl.to_term(below)), pl.to_term(above))))


def _ratios(context: Context, distance: Term, index: Sym) -> Iterator[Term]:
    following = context.full.term(substitute(distance, {index: add(index, ONE)}))
    for bound in (following, *_upper_bounds(context, following)):
        for atom in _sizes(context, distance):
            above, below = (
                coefficient_of(context.full.poly(bound), atom),
                coefficient_of(context.full.poly(distance), atom),
            )
            if above and index not in (ratio := Div(pl.to_term(above), pl.to_term(below or pl.constant(1)))).free:
                yield context.full.term(call("abs", ratio))
