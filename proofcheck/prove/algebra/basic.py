"""Tactics that need no idea: arithmetic on what is known, and an equation as two inequalities."""

from proofcheck.kernel.normal.normaliser import is_about_infinity
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.engine.arithmetic import LONG_LIMIT, USUAL_LIMIT, by_arithmetic, decide, gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import has_operator, leaves
from proofcheck.terms import Big, Determined, Formula, Rel, Sym, walk


def directly(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if isinstance(goal, Determined) or (isinstance(goal, Rel) and is_about_infinity(goal)):
        return context.shows(goal)
    normal = context.full.formula(goal)
    premises = gather(context, [normal], rounds=2)
    exact = all(isinstance(leaf, Sym) and not leaf.args for leaf in leaves(normal))
    proof = decide(context, normal, premises, USUAL_LIMIT, hint=exact and len(context.work.hints) < 2)
    return proof and context.full.conclude(goal, proof)


def at_length(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Arithmetic again, with more premises and more work. Only worth it for the claim itself."""
    if depth < context.strategy.depth:
        return None
    # A fact about log(x) shares no atom with a goal about x.
    inside = [fact for fact in context.facts if fact.conclusion.free & goal.free and not has_operator(fact.conclusion)]
    return by_arithmetic(context, goal, inside, limit=LONG_LIMIT, rounds=4)


def both_ways(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if not isinstance(goal, Rel) or goal.op != "=":
        return None
    if not any(isinstance(node, Big) and node.op == "max" for node in walk(context.full.formula(goal))):
        return None
    below = context.prove(Rel("<=", goal.lhs, goal.rhs), depth)
    above = below and context.prove(Rel(">=", goal.lhs, goal.rhs), depth)
    return below and above and by_arithmetic(context, goal, [below, above])
