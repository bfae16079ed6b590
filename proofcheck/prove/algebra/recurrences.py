"""Solving a linear recurrence of the first order, where the goal is too weak to be its own induction hypothesis."""

from collections.abc import Iterator

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.algebra.induction import induct
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.universals import Universal
from proofcheck.prove.shapes import coefficient_of, entries
from proofcheck.terms import (
    INF,
    ONE,
    Big,
    Call,
    Div,
    Formula,
    Neg,
    Pow,
    Rel,
    Sym,
    Term,
    add,
    mul,
    sub,
    substitute,
    symbol_names,
)


def _one_sided(relation: Rel) -> list[Rel]:
    """|a| <= b as its two halves."""
    match relation:
        case Rel("<=" | "<", Call("abs", (inner,)), bound):
            return [Rel("<=", inner, bound), Rel("<=", Neg(inner), bound)]
    return [relation]


def _solutions(context: Context, recurrence: Universal, name: str, index: Sym) -> Iterator[Formula]:
    """a_k R r^k a_0 + sum_j r^(k-1-j) b_j, for a recurrence that says a_{k+1} R r a_k + b_k."""
    (variable,), ((start, _),) = recurrence.variables, recurrence.ranges
    step = context.fresh_index(start, INF, index, recurrence.body)
    stated = substitute(recurrence.body, {variable: step})
    terms = [context.bare.entries_normalised(entry) for entry, _ in entries(stated) if entry.name == name]
    if not isinstance(stated, Rel) or len(set(terms)) != 2 or any(len(entry.args) != 1 for entry in terms):
        return
    earlier, later = sorted(set(terms), key=lambda entry: context.bare.poly(entry.args[0]).get((), 0))
    if earlier.args != (step,) or context.bare.poly(sub(later.args[0], step)) != pl.constant(1):
        return
    for op, difference in map(gap, _one_sided(stated)):
        poly = context.bare.poly(difference)
        lead, lag = (coefficient_of(poly, entry) for entry in (later, earlier))
        if lead is None or lag is None:
            continue
        ratio = context.bare.term(Neg(Div(pl.to_term(lag), pl.to_term(lead))))
        push = context.bare.term(sub(sub(later, mul(ratio, earlier)), Div(pl.to_term(poly), pl.to_term(lead))))
        if step in ratio.free or name in symbol_names(ratio, push):
            continue
        last = sub(index, ONE)
        pushes: Term = Big("sum", step, start, last, mul(Pow(ratio, sub(last, step)), push))
        value = add(mul(Pow(ratio, sub(index, start)), substitute(earlier, {step: start})), pushes)
        rising = context.full.has_sign(lead, ">")
        yield Rel("=" if op == "=" else ">=" if rising else "<=", substitute(earlier, {step: index}), value)


def by_solving(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < context.strategy.depth or not isinstance(goal, Rel):
        return None
    for recurrence in context.universals:
        names = sorted(name for name, _ in recurrence.recurring_slots if name in symbol_names(goal))
        if len(names) != 1 or len(recurrence.variables) != 1 or recurrence.guards or recurrence.ranges[0][1] is not INF:
            continue
        start = recurrence.ranges[0][0]
        index = context.fresh_index(start, INF, goal)
        guesses = _solutions(context, recurrence, names[0], index)
        solved = [proof for guess in guesses if (proof := induct(context, guess, index, start, 2))]
        if solved and (proof := context.knowing(*solved).prove(goal, depth - 1)):
            return proof
    return None
