"""Bounds on probabilities: Markov's inequality with its limiting case, and the union bound."""

from collections.abc import Iterator

from proofcheck.kernel.rules import operators, probability
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.algebra.extremes import is_extreme
from proofcheck.prove.averages.integrands import Integrands
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import leaves, put
from proofcheck.terms import ONE, ZERO, Big, Expect, Formula, If, Rel, mul, square, walk


def markov(integrands: Integrands) -> Iterator[Theorem]:
    """For a variable, its square (Chebyshev) or another increasing function of it that stands here."""
    context, average = integrands.context, integrands.average
    for event in (node.condition for node in walk(*integrands.written) if isinstance(node, If)):
        if not isinstance(event, Rel) or event.op in ("=", "!="):
            continue
        large, small = (event.lhs, event.rhs) if event.op in (">", ">=") else (event.rhs, event.lhs)
        for variable, level, exceeded in ((large, small, If(event, ONE, ZERO)), (small, large, If(event, ZERO, ONE))):
            pairs = [(variable, level), (square(variable), square(level))]
            pairs += [(body, put(body, variable, level)) for body in integrands.written if body is not variable]
            for body, height in () if average.moves(level) else dict.fromkeys(pairs):
                if not average.moves(height) and (proof := context.prove(Rel("<=", mul(height, exceeded), body), 0)):
                    yield average.lift(context, proof)


def by_zero_mean(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """A variable that is never negative, and whose mean is 0, is itself 0."""
    if depth < context.strategy.depth or not any(node.varies for node in walk(goal)):
        return None
    written = (node.body for theorem in context.known for node in walk(theorem.conclusion) if isinstance(node, Expect))
    facts = (fact.conclusion for fact in context.facts if fact.conclusion.varies)
    candidates = [*written, *(fact.lhs for fact in facts if isinstance(fact, Rel) and fact.op == ">=")]
    signs = (context.shows(Rel(">=", term, ZERO)) for term in dict.fromkeys(candidates))
    zeros = [zero for sign in signs if sign and (zero := context.detach(probability.zero_mean(sign)))]
    return context.knowing(*zeros).prove(goal, depth - 1) if zeros else None


def by_union_bound(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """The chance that a maximum is large is at most the sum of the chances for its entries."""
    if depth < context.strategy.depth or not context.universals:
        return None
    for chance in leaves(context.full.formula(goal)):
        if isinstance(chance, Expect) and isinstance(chance.body, If):
            for big in (leaf for leaf in leaves(chance.body) if isinstance(leaf, Big) and is_extreme(leaf)):
                total = operators.over(big, put(chance, big, big.body), "sum")
                if bound := context.prove(Rel("<=", chance, total), depth - 1):
                    return context.knowing(bound).prove(goal, depth - 1)
    return None
