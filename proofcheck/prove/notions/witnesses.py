"""That something exists, from a value that is guessed and then checked."""

from collections.abc import Iterator
from itertools import islice, pairwise

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules.witnesses import by_witness
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, modus_ponens
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import coefficient_of
from proofcheck.terms import (
    INF,
    ONE,
    TWO,
    ZERO,
    Div,
    Forall,
    Formula,
    Implies,
    Neg,
    Not,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    call,
    square,
    sub,
    substitute,
    variables,
    walk,
)
from proofcheck.terms.derivatives import differentiate

MAX_GUESSES = 16


def by_guessing(context: Context, goal: Formula, depth: int) -> Theorem | None:
    match goal:
        case Not(Forall(index, _, _, Not(body))) if depth > 0 and not body.varies:
            for guess in islice(dict.fromkeys(_guesses(context, index, body)), MAX_GUESSES):
                if index.sort is Sort.INTEGER and not is_integer(guess):
                    continue
                rule = by_witness(goal, guess)
                if isinstance(rule.conclusion, Implies) and (
                    shown := context.prove(rule.conclusion.premise, min(depth - 1, 2))
                ):
                    return modus_ponens(rule, shown)
    return None


def _roots(context: Context, term: Term, variable: Sym) -> Iterator[Term]:
    """Where the term vanishes, if it is linear once the factors that all its summands share are left out."""
    # A guess need not be right, so the variable may be taken positive in order to clear denominators.
    positive = context.fresh_index(ONE, INF, term, like=variable)
    term, variable = substitute(term, {variable: positive}), positive
    poly = context.bare.cleared(context.bare.poly(term), keep_sign=False)
    for each in (poly, context.bare.times(poly, {pl.reciprocal(pl.lowest_powers(poly)): 1})) if poly else ():
        if slope := coefficient_of(each, variable):
            root = context.bare.term(sub(variable, Div(pl.to_term(each), pl.to_term(slope))))
            yield from [root] if variable not in root.free else []
        elif scale := coefficient_of(each, variable, 2):
            size = context.bare.term(sub(square(variable), Div(pl.to_term(each), pl.to_term(scale))))
            yield from [call("sqrt", size), Neg(call("sqrt", size))] if variable not in size.free else []


def _guesses(context: Context, variable: Sym, body: Formula) -> Iterator[Term]:
    relations = [
        node for node in walk(body) if isinstance(node, Rel) and variable in node.free and node.free <= body.free
    ]
    gaps = [sub(relation.lhs, relation.rhs) for relation in relations if INF not in relation.children]
    roots = list(dict.fromkeys(root for gap in gaps for root in _roots(context, gap, variable)))
    if variable.sort is Sort.INTEGER:
        yield from roots
        yield from (add(call("ceil", root), step) for root in roots for step in (ZERO, ONE))
        yield from [add(call("ceil", call("max", *roots)), ONE)] if len(roots) > 1 else []
    else:
        yield from (root for gap in gaps for root in _roots(context, differentiate(gap, variable), variable))
        yield from roots
        yield from (Div(add(first, second), TWO) for first, second in pairwise(roots))
        yield from (add(root, step) for root in roots for step in (ONE, Neg(ONE)))
    yield from (ZERO, ONE, *(free for free in variables(body) if free is not variable))
