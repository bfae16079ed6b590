"""That something exists, from a value that is guessed and then checked."""

from collections.abc import Iterator
from itertools import islice, pairwise

from proofcheck.kernel.rules.witnesses import by_witness
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, modus_ponens
from proofcheck.prove.algebra.lemmas import roots_of
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import has_operator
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
    sub,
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


def _guesses(context: Context, variable: Sym, body: Formula) -> Iterator[Term]:
    relations = [
        node for node in walk(body) if isinstance(node, Rel) and variable in node.free and node.free <= body.free
    ]
    gaps = [sub(relation.lhs, relation.rhs) for relation in relations if INF not in relation.children]
    gaps = [context.bare.term(gap) if has_operator(gap) else gap for gap in gaps]
    roots = list(dict.fromkeys(root for gap in gaps for root in roots_of(context, gap, variable)))
    if variable.sort is Sort.INTEGER:
        yield from roots
        yield from (add(call("ceil", root), step) for root in roots for step in (ZERO, ONE))
        yield from [add(call("ceil", call("max", *roots)), ONE)] if len(roots) > 1 else []
    else:
        yield from (root for gap in gaps for root in roots_of(context, differentiate(gap, variable), variable))
        yield from roots
        yield from (Div(add(first, second), TWO) for first, second in pairwise(roots))
        yield from (add(root, step) for root in roots for step in (ONE, Neg(ONE)))
    yield from (ZERO, ONE, *(free for free in variables(body) if free is not variable))
