"""Using a known inequality to remove an operator from the goal, and splitting into cases."""

from collections.abc import Iterator

from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.sorts import is_finite, is_integer, is_matrix
from proofcheck.kernel.theorem import Theorem, instantiate
from proofcheck.prove.algebra.extremes import replaced
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, by_arithmetic, instances
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import coefficient_of, entries, factors, has_operator, leaves
from proofcheck.terms import (
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    Forall,
    Formula,
    Implies,
    Num,
    Or,
    Pow,
    Rel,
    Sym,
    sub,
    substitute,
    variables,
    walk,
)

MAX_CHAINED = 4
MAX_SPLITS = 2


def through_a_fact(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Subtract the multiple of a known inequality that cancels an atom, and prove what is left."""
    if depth < 2 or not isinstance(goal, Rel) or goal.op in ("=", "!="):
        return None
    poly = context.gap(goal)
    normal = pl.to_term(poly)
    tried = 0
    for fact in (*context.facts, *instances(context, [normal])):
        relation = fact.conclusion
        if not isinstance(relation, Rel) or relation.op not in (">", ">=") or not has_operator(relation):
            continue
        known = context.gap(relation)
        for atom in sorted(pl.atoms(known), key=lambda atom: not has_operator(atom)):
            mine, theirs = coefficient_of(poly, atom), coefficient_of(known, atom)
            if mine is None or theirs is None:
                continue
            factor = context.full.term(Div(pl.to_term(mine), pl.to_term(theirs)))
            if context.signs(theirs) <= {-1, 1} and context.shows(Rel(">=", factor, ZERO)):
                tried += 1
                if proof := replaced(context, goal, factor, fact, depth - 2):
                    return proof
                break
        if tried >= MAX_CHAINED:
            break
    return None


def _splits(context: Context, goal: Formula) -> Iterator[list[Formula]]:
    normal = context.full.formula(goal)
    for fact in context.known:
        match fact.conclusion:
            case Or(parts) if not fact.conclusion.varies and fact.conclusion.free & goal.free:
                if all(isinstance(part, Rel) and part.op == "=" for part in parts):
                    yield list(parts)
    for node in walk(normal):
        match node:
            case Pow(base, exponent) if not isinstance(exponent, Num) and not base.varies and base.free <= normal.free:
                if 0 in context.signs(context.full.poly(base)):
                    yield [Rel("=", base, ZERO), Rel("!=", base, ZERO)]
            case Call("inverse", (Add(terms),)):
                # The normal form cancels an inverse against the largest part of its matrix, if it may divide by that.
                scales = (part for term in terms for part in walk(term) if part in normal.free and not is_matrix(part))
                for scale in (each for each in scales if isinstance(each, Sym) and not each.varies):
                    yield [Rel("=", scale, ZERO), Rel("!=", scale, ZERO)]
            case Big("sum" | "prod", _, lower, upper) if (lower.free | upper.free) <= normal.free:
                proper = Rel("<=", lower, upper)
                if proper.free and not proper.varies and not context.shows(proper):
                    # An equation rewrites the limit, so that the sum is seen to be empty.
                    before = context.bare.term(sub(lower, ONE))
                    just_empty = isinstance(upper, Sym) and context.shows(Rel(">=", upper, before))
                    yield [Rel("=", upper, before) if just_empty else Rel("<", upper, lower), proper]


def _in_each(context: Context, goal: Formula, cases: list[Formula], depth: int) -> Theorem | None:
    closed: list[Theorem] = []
    for case in reversed(cases):
        if (proof := context.prove(Implies(case, goal), depth)) is None:
            return None
        closed.append(proof)
    return by_arithmetic(context, goal, closed)


def by_first_value(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """The goal is known from one index later than it is claimed, so only the first index is left."""
    for theorem in context.known if depth == context.strategy.depth else ():
        said = theorem.conclusion
        if not isinstance(said, Forall) or not is_integer(said.lower):
            continue
        for index in filter(is_integer, variables(goal)):
            if substitute(said.body, {said.index: index}) is goal and not context.shows(Rel(">=", index, said.lower)):
                first = Implies(Rel("=", index, context.bare.term(sub(said.lower, ONE))), goal)
                if proof := context.prove(first, depth - 1):
                    return context.work.ask(
                        goal, [proof, instantiate(theorem, index), *_ranges(context, index)], Method.LINEAR, QUICK_LIMIT
                    ).theorem
    return None


def _ranges(context: Context, index: Sym) -> list[Theorem]:
    return [each for each in context.known if isinstance(each.conclusion, Rel) and each.conclusion.free == {index}]


def by_ratio(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """A geometric sum has one closed form where its ratio is 1, and another elsewhere."""
    if depth < context.strategy.depth:
        return None
    for leaf in leaves(context.full.formula(goal)):
        if isinstance(leaf, Big) and leaf.op == "sum" and is_finite(leaf) and not entries(leaf.body):
            for part in factors(leaf.body):
                if isinstance(part, Pow) and leaf.index in part.exponent.free - part.base.free and not part.base.varies:
                    cases: list[Formula] = [Rel("=", part.base, ONE), Rel("!=", part.base, ONE)]
                    if not any(map(context.shows, cases)):
                        return _in_each(context, goal, cases, depth)
    return None


def by_cases(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Split where the normal form is stuck: on a base or a coefficient that may be 0, or a range that may be empty."""
    if depth < context.strategy.depth - 1:
        return None
    splits = dict.fromkeys(tuple(cases) for cases in _splits(context, goal) if not any(map(context.shows, cases)))
    proofs = (_in_each(context, goal, list(cases), depth - 1) for cases in list(splits)[:MAX_SPLITS])
    return next(filter(None, proofs), None)
