"""Summing an inequality that holds at every index, where the differences of a potential cancel."""

from collections.abc import Iterator
from functools import partial
from operator import is_

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.rules import operators
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem, generalise
from proofcheck.prove.algebra.extremes import replaced
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.universals import Universal
from proofcheck.prove.shapes import coefficient_of, entries, has_operator, is_equation, outermost
from proofcheck.terms import (
    ONE,
    Add,
    Big,
    Div,
    Formula,
    Neg,
    Num,
    Rel,
    Relation,
    Sym,
    Term,
    add,
    sub,
    substitute,
    symbol_names,
)


def by_summing(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < 2 or not isinstance(goal, Rel) or goal.op == "!=":
        return None
    steps = [
        each
        for each in context.universals
        if each.recurring_slots and isinstance(each.body, Rel) and _may_be_summed(each.body, goal)
    ]
    sums = (node for node in outermost(goal) if isinstance(node, Big) and node.op == "sum" and is_finite(node))
    for total in dict.fromkeys(sums) if steps else ():
        for bound in (bound for step in steps if _runs_along(step, total) for bound in _summed(context, step, total)):
            factor = _multiplier(context, goal, bound.conclusion, total) if isinstance(bound.conclusion, Rel) else None
            if factor and (proof := replaced(context, goal, factor, bound, depth - 1)):
                return proof
    if depth < context.strategy.depth or not steps:
        return None
    return _at_the_best_step(context, goal, steps) or _over_the_whole_range(context, goal, steps)


def _at_the_best_step(context: Context, goal: Rel, steps: list[Universal]) -> Theorem | None:
    """The least of some terms is at most their mean, which the summed step bounds."""
    for least in (node for node in outermost(goal) if isinstance(node, Big) and node.op == "min" and is_finite(node)):
        total, index = operators.over(least, least.body, "sum"), context.fresh_index(least.lower, least.upper, least)
        bounds = [bound for step in steps if _runs_along(step, total) for bound in _summed(context, step, total)]
        if bounds and (each := context.detach(operators.extreme_bounds_entries(least, index))):
            mean = operators.termwise(generalise(each, index, least.lower, least.upper))
            return context.knowing(mean, *bounds).prove(goal, 0)
    return None


def _may_be_summed(step: Rel, goal: Rel) -> bool:
    """A plain recurrence is a rule of the normal form, which telescopes by itself."""
    return (
        has_operator(step) and not isinstance(step.lhs, Sym) if step.op == "=" else step.op != "!=" and goal.op != "="
    )


def _runs_along(step: Universal, total: Big) -> bool:
    """Whether the sum is over the step's own index, and not over the entries of a vector."""
    own = {
        (entry.name, place)
        for entry, _ in step.triggers
        for place, arg in enumerate(entry.args)
        if arg.free & {*step.variables}
    }
    summed = (
        (entry, place)
        for entry, _ in entries(total.body)
        for place, arg in enumerate(entry.args)
        if total.index in arg.free
    )
    return any((entry.name, place) in own for entry, place in summed)


def _over_the_whole_range(context: Context, goal: Rel, steps: list[Universal]) -> Theorem | None:
    """A step that holds on a finite range, as in a backward recursion, ties the entries at its two ends."""
    for step in (step for step in steps if len(step.ranges) == 1 and not has_operator(goal)):
        index, (lower, upper) = step.variables[0], step.ranges[0]
        ends = (guard.rhs for guard in step.guards if isinstance(guard, Rel) and (guard.op, guard.lhs) == ("<=", index))
        upper = next(ends, upper)
        bare = next((entry for entry, _ in step.triggers if index in entry.args), None)
        if bare and is_finite(total := Big("sum", index, lower, upper, bare)):
            bounds = list(_summed(context, step, total))
            if bounds and (proof := by_arithmetic(context, goal, bounds)):
                return proof
    return None


def _summed(context: Context, step: Universal, total: Big) -> Iterator[Theorem]:
    """The step at each index of the sum, added up."""
    index, bare = context.fresh_index(total.lower, total.upper, total), context.bare
    for binding in step.bindings(context, [substitute(total.body, {total.index: index})]):
        instance = step.at(context, binding)
        if instance is None or not isinstance(instance.conclusion, Rel):
            continue
        poly = bare.poly(gap(instance.conclusion)[1])
        potential = _potential(context, poly, index)
        drop = sub(substitute(potential, {index: add(index, ONE)}), potential)
        rest = bare.term(add(pl.to_term(poly), drop))
        op: Relation = "=" if instance.conclusion.op == "=" else ">="
        each = generalise(bare.combine(Rel(op, rest, drop), [[instance]]), index, total.lower, total.upper)
        collapsed = context.detach(operators.telescope(Big("sum", index, total.lower, total.upper, potential)))
        if collapsed and isinstance(ends := collapsed.conclusion, Rel):
            summed = Rel(op, Big("sum", index, total.lower, total.upper, rest), ends.rhs)
            yield bare.combine(summed, [[operators.termwise(each)], [collapsed]])


def _potential(context: Context, poly: pl.Poly, index: Sym) -> Term:
    """The part P of the polynomial that stands in it as P(t) - P(t + 1)."""
    found: pl.Poly = {}
    for monomial in poly:
        earlier = context.bare.poly(substitute(pl.monomial_term(monomial), {index: sub(index, ONE)}))
        if len(earlier) == 1 and monomial not in earlier and next(iter(earlier)) in poly:
            found = pl.minus(found, pl.scale(earlier, poly[monomial]))
    return pl.to_term(found)


def _multiplier(context: Context, goal: Rel, bound: Rel, total: Big) -> Term | None:
    """What the bound must be multiplied by to cancel the sum."""
    mine, theirs = context.gap(goal), context.gap(bound)
    for atom in pl.atoms(context.full.poly(total)):
        above, below = coefficient_of(mine, atom), coefficient_of(theirs, atom)
        if isinstance(atom, Big) and above and below:
            return context.full.term(Div(pl.to_term(above), pl.to_term(below)))
    return None


def by_summing_equations(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Add up a balance equation over its index, which as a rule would only rewrite its own sum away."""
    sums = (
        [node for node in outermost(goal) if isinstance(node, Big) and node.op == "sum"]
        if depth == context.strategy.depth
        else []
    )
    for each in context.universals if sums else ():
        whole = [(big.lower, big.upper) for big in sums if symbol_names(big) & each.families]
        if (
            is_equation(each.body)
            and has_operator(each.body)
            and not each.guards
            and any(each.ranges == (ends,) for ends in whole)
        ):
            if each.absorbed or any(isinstance(side, Num) for side in each.body.children):
                continue
            others = context.without(partial(is_, each.theorem.conclusion))
            if proof := by_arithmetic(others, goal, [operators.termwise(each.theorem)]):
                return proof
    return None


def by_written_differences(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Collapse a difference of neighbouring norms or means where it is written, before its parts are told apart."""
    if depth < context.strategy.depth or not isinstance(goal, Rel) or goal.op == "!=":
        return None
    for total in (node for node in outermost(goal) if isinstance(node, Big) and node.op == "sum" and is_finite(node)):
        for potential in _potentials(context, total):
            collapsed = context.detach(operators.telescope(operators.over(total, potential)))
            if collapsed and isinstance(ends := collapsed.conclusion, Rel) and isinstance(ends.lhs, Big):
                factor = _multiplier(context, goal, ends, ends.lhs)
                return replaced(context, goal, factor, collapsed, depth - 1) if factor else None
    return None


def _potentials(context: Context, total: Big) -> Iterator[Term]:
    for node in outermost(total.body):
        match node:
            case Add((first, Neg(second))) if has_operator(first) and total.index in first.free:
                for early, late in ((first, second), (second, first)):
                    following = substitute(early, {total.index: add(total.index, ONE)})
                    yield from [] if context.bare.poly(sub(following, late)) else [early]
