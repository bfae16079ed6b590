"""Union bounds: over the entries of a maximum, and over events that are known to be unlikely."""

from dataclasses import replace
from itertools import combinations

from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.algebra.extremes import below_the_sum, is_extreme
from proofcheck.prove.averages.operators import Expectation
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.notions.distributions import summed_tails
from proofcheck.prove.shapes import outermost, put
from proofcheck.terms import (
    INF,
    NEGATED,
    ONE,
    Big,
    Expect,
    Formula,
    If,
    Node,
    Rel,
    Sym,
    Term,
    add,
    indicator,
    sub,
)
from proofcheck.terms.derivatives import differentiate

MAX_EVENTS = 3
_CHANCE = Sym("#chance")


def _chances(node: Node) -> list[Expect]:
    return [
        part for part in outermost(node) if isinstance(part, Expect) and isinstance(part.body, If) and not part.given
    ]


def _complement(chance: Expect) -> Expect:
    body = chance.body
    if isinstance(body, If) and body is indicator(body.condition) and isinstance(event := body.condition, Rel):
        return Expect(indicator(replace(event, op=NEGATED[event.op])))
    return Expect(sub(ONE, body))


def _bounded_above(context: Context, relation: Rel, chance: Expect) -> Expect | None:
    """The event or its complement, whichever the relation says is unlikely."""
    rising = context.signs(context.bare.poly(differentiate(put(gap(relation)[1], chance, _CHANCE), _CHANCE)))
    return chance if rising <= {-1} else _complement(chance) if rising <= {1} else None


def _covered(context: Context, happening: Term, big: Big) -> Theorem | None:
    """The indicator is at most a sum of indicators. For a union or intersection, they are of its own events."""
    bound = below_the_sum(context, happening, big)
    if bound and isinstance(big.body, If):
        total = replace(big, op="sum", body=big.body if big.op == "max" else sub(ONE, big.body))
        return context.knowing(bound).prove(Rel("<=", happening, total), 2)
    return bound


def by_union_bound(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """The chance that some entry is extreme is at most the sum of the chances for each."""
    if depth < context.strategy.depth or not isinstance(goal, Rel) or goal.op in ("=", "!="):
        return None
    for chance in _chances(goal):
        bad = _bounded_above(context, goal, chance)
        for big in (part for part in outermost(bad.body) if isinstance(part, Big) and is_extreme(part)) if bad else ():
            covered = bad and _covered(context, bad.body, big)
            if covered and isinstance(covered.conclusion, Rel) and isinstance(each := covered.conclusion.rhs, Big):
                bounds = [
                    Expectation(()).lift(context, covered),
                    *summed_tails(context, replace(each, body=Expect(each.body))),
                ]
                return by_arithmetic(context, goal, bounds) or context.knowing(*bounds).prove(goal, depth - 1)
    return None


def by_bad_events(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """An event is unlikely if it cannot happen without one of some others that are."""
    chances = _chances(goal) if isinstance(goal, Rel) and goal.op not in ("=", "!=") else []
    if depth < context.strategy.depth or len(chances) != 1 or not isinstance(goal, Rel):
        return None
    bad = _bounded_above(context, goal, chances[0])
    facts = (theorem.conclusion for theorem in context.known)
    bounds = (
        fact for fact in facts if isinstance(fact, Rel) and fact.op not in ("=", "!=") and INF not in fact.children
    )
    found = (_bounded_above(context, fact, own[0]) for fact in bounds if len(own := _chances(fact)) == 1)
    others = list(dict.fromkeys(filter(None, found)))[-MAX_EVENTS:]
    for chosen in (each for size in range(len(others)) for each in combinations(others, size + 1)) if bad else ():
        covered = bad and context.prove(Rel("<=", bad.body, add(*(each.body for each in chosen))), 0)
        if covered and (proof := by_arithmetic(context, goal, [Expectation(()).lift(context, covered)])):
            return proof
    return None
