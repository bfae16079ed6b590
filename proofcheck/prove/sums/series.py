"""Infinite series over families: their signs, and lining up those that differ by a shift or by their first terms."""

from collections.abc import Iterator, Sequence

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules import operators, series
from proofcheck.kernel.sorts import is_finite, is_integer, is_series
from proofcheck.kernel.theorem import Theorem, generalise, separate
from proofcheck.prove.algebra.summands import line, opened, slots
from proofcheck.prove.engine.arithmetic import by_arithmetic, gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import leaves, outermost
from proofcheck.prove.sums import convergence
from proofcheck.terms import INF, ONE, Big, Expect, Formula, Node, Rel, Term, add, sub, walk


def series_signs(context: Context, atom: Term) -> Iterator[Theorem]:
    if isinstance(atom, Big) and is_series(atom):
        big = opened(context, atom)
        sign = context.sign(big.body)
        if sign and isinstance(sign.conclusion, Rel) and sign.conclusion.op != "!=":
            yield from filter(None, [context.detach(operators.termwise(generalise(sign, big.index, big.lower, INF)))])


def _sums(nodes: Sequence[Node]) -> list[Big]:
    found = (part for node in nodes for part in outermost(node))
    return list(dict.fromkeys(part for part in found if isinstance(part, Big) and part.op == "sum"))


def _reindexed(context: Context, big: Big) -> Theorem | None:
    """The series with its index bare in a family's slot."""
    lines = [found for _, slot in slots(big) if (found := line(context, slot, big.index))]
    shifts = [fixed for slope, fixed in lines if pl.as_constant(slope) == 1 and is_integer(pl.to_term(fixed))]
    shift = min(shifts, key=lambda fixed: (len(pl.atoms(fixed)), fixed.get((), 0)), default=None)
    return context.detach(series.reindex(big, pl.to_term(shift))) if shift and context.shows(exists(big)) else None


def _cuts(context: Context, sums: list[Big]) -> Iterator[Theorem]:
    """Each series split where the last of those over the same families starts, or a finite sum over them ends."""
    for big in filter(is_series, sums):
        alike = [other for other in sums if dict(slots(other)).keys() == dict(slots(big)).keys()]
        latest = big.lower
        for start in (add(other.upper, ONE) if is_finite(other) else other.lower for other in alike):
            if is_integer(start) and context.shows(Rel(">=", start, latest)):
                latest = context.full.term(start)
        if latest is not big.lower and (split := context.detach(operators.split_range(big, sub(latest, ONE)))):
            yield split


def aligning_series(context: Context, goal: Formula, depth: int) -> Theorem | None:
    normal = context.full.formula(goal)
    if not isinstance(goal, Rel) or not any(isinstance(leaf, Big) and is_series(leaf) for leaf in leaves(normal)):
        return None
    stated = [goal, context.plain.formula(goal), *(fact.conclusion for fact in gather(context, [normal]))]
    stated += [theorem.conclusion for theorem in context.known if isinstance(theorem.conclusion, Rel)]
    sums = _sums(stated)
    shifts = [shift for big in sums if is_series(big) and (shift := _reindexed(context, big))]
    moved = {node for shift in shifts for node in walk(shift.conclusion) if node in sums}
    atoms = _sums([context.plain.formula(formula) for formula in (goal, *(each.conclusion for each in shifts))])
    atoms += [big for big in sums if big not in moved and big not in atoms and is_series(big)]
    lemmas = [*shifts, *_cuts(context, [big for big in atoms if big not in moved])]
    return by_arithmetic(context, goal, lemmas) if lemmas else None


def by_dominated_convergence(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Move each mean inside the series that it is taken of, where the terms have fixed bounds."""
    if depth < 2 or not isinstance(goal, Rel):
        return None
    if not any(isinstance(node, Big) and is_series(node) and node.varies for node in walk(context.full.formula(goal))):
        return None
    means = (leaf for leaf in leaves(context.plain.formula(goal)) if isinstance(leaf, Expect))
    totals = [(mean.body, mean.given) for mean in means if isinstance(mean.body, Big) and is_series(mean.body)]
    swaps = [separate(law)[0] for pair in totals if (law := convergence.dominated(context, *pair))]
    known = {theorem.conclusion for theorem in context.known}
    new = [swap for swap in swaps if swap.conclusion not in known]
    return context.knowing(*new).prove(goal, depth - 1) if new else None


def by_partial_sums(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Bound a series of unknown terms by bounding its partial sums."""
    if not isinstance(goal, Rel) or goal.op not in ("<=", ">=") or depth < context.strategy.depth - 1:
        return None
    total, bound = (goal.lhs, goal.rhs) if goal.op == "<=" else (goal.rhs, goal.lhs)
    if not (isinstance(total, Big) and is_series(total) and slots(total)) or any(map(is_series, _sums([bound]))):
        return None
    proof = convergence.bounded_by(context, total, bound, depth)
    return proof and by_arithmetic(context, goal, separate(proof)[:1])
