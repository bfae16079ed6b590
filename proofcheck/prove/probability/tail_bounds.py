"""Bounds on probabilities: Markov's inequality, with its limiting case."""

from collections.abc import Iterator

from proofcheck.kernel.rules import probability
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.averages.integrands import Integrands, stated_about
from proofcheck.prove.averages.operators import Expectation, bodies
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import contains, is_exponential, put
from proofcheck.terms import (
    ONE,
    ZERO,
    Expect,
    Formula,
    If,
    Rel,
    mul,
    square,
    walk,
)


def markov(integrands: Integrands) -> Iterator[Theorem]:
    """For a variable, its square (Chebyshev) or another increasing function of it that stands here."""
    context, average = integrands.context, integrands.average
    increasing = [body for body in integrands.written if not any(isinstance(node, If) for node in walk(body))]
    for event in (node.condition for node in walk(*integrands.written) if isinstance(node, If)):
        if not isinstance(event, Rel) or event.op in ("=", "!="):
            continue
        large, small = (event.lhs, event.rhs) if event.op in (">", ">=") else (event.rhs, event.lhs)
        for variable, level, exceeded in ((large, small, If(event, ONE, ZERO)), (small, large, If(event, ZERO, ONE))):
            pairs = [(variable, level), (square(variable), square(level))]
            pairs += [(body, put(body, variable, level)) for body in increasing if body is not variable]
            for body, height in () if average.moves(level) else dict.fromkeys(pairs):
                if not average.moves(height) and (proof := context.prove(Rel("<=", mul(height, exceeded), body), 0)):
                    yield average.lift(context, proof)


def by_markov(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Chernoff's bound: the one probability in the goal, by the mean of an exponential that is written somewhere."""
    if depth < context.strategy.depth or not isinstance(goal, Rel) or goal.op not in ("<=", "<"):
        return None
    match goal.lhs:
        case Expect(If(Rel(">" | ">=", variable, level)) as event, ()) if not level.varies:
            stated = bodies(Expectation(()), stated_about(context, goal))
            for body in (body for body in stated if is_exponential(body) and contains(body, variable)):
                if each := context.prove(Rel("<=", mul(put(body, variable, level), event), body), 0):
                    return by_arithmetic(context, goal, [Expectation(()).lift(context, each)])
    return None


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
