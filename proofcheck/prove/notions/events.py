"""Union bounds: over the entries of a maximum, and over events that are known to be unlikely."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import combinations, permutations, product

from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal.measurable import sources
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.rules import elementary, probability
from proofcheck.kernel.theorem import RuleError, Theorem, separate
from proofcheck.prove.algebra.extremes import below_the_sum, is_extreme
from proofcheck.prove.algebra.summands import sides
from proofcheck.prove.averages.operators import Expectation
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.notions.applying import applied, by_rewriting, law, stated
from proofcheck.prove.notions.distributions import facts_for, summed_tails
from proofcheck.prove.notions.families import listed
from proofcheck.prove.shapes import is_equation, is_exponential, outermost, put
from proofcheck.terms import (
    INF,
    NEGATED,
    ONE,
    ZERO,
    And,
    Big,
    Call,
    Expect,
    Forall,
    Formula,
    If,
    IndependentFamily,
    Neg,
    Node,
    Not,
    Or,
    Pow,
    Rel,
    Sym,
    Term,
    add,
    call,
    conjuncts,
    indicator,
    sub,
    walk,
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
        if isinstance(event := chance.body.children[0], Not) and isinstance(event.arg, Forall):
            union = context.detach(probability.countable_union(event))
            return union and (by_arithmetic(context, goal, [union]) or context.knowing(union).prove(goal, depth - 1))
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


def _is_stated(theorem: Theorem) -> bool:
    return len(theorem.hypotheses) == 1 and theorem.conclusion in conjuncts(*theorem.hypotheses)


def _is_of_another(theorem: Theorem, goal: Formula) -> bool:
    """Whether it speaks of other random variables than the goal. A tail bound of its own serves without a union."""
    return set(sources(add(*[each.body for each in _chances(theorem.conclusion)]))) != set(
        sources(_chances(goal)[0].body)
    )


def by_bad_events(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """An event is unlikely if it cannot happen without one of some others that are."""
    chances = _chances(goal) if isinstance(goal, Rel) and goal.op not in ("=", "!=") else []
    if depth < context.strategy.depth or len(chances) != 1 or not isinstance(goal, Rel):
        return None
    bad = _bounded_above(context, goal, chances[0])
    facts = (theorem.conclusion for theorem in context.known if _is_stated(theorem) or _is_of_another(theorem, goal))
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


def _simpler(event: Formula) -> Term | None:
    """The indicator of an event about an absolute value, a maximum or a minimum, by those of events about its parts."""
    if not isinstance(event, Rel) or event.op in ("=", "!="):
        return None
    for own in (event.lhs, event.rhs):
        if isinstance(own, Call) and own.varies and own.function in ("abs", "max", "min"):
            values = (own.args[0], Neg(own.args[0])) if own.function == "abs" else own.args
            parts = tuple(put(event, own, value) for value in values)
            if (own is event.lhs) == (event.op[0] == ">") and own.function == "abs":
                return add(*map(indicator, parts))
            if own.function == "abs":
                return sub(add(*map(indicator, parts)), ONE)
            either = ((own is event.lhs) == (event.op[0] == ">")) == (own.function == "max")
            return indicator(Or(parts) if either else And(parts))
    return None


def by_independent_extremes(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """All of some independent variables lie below a level with the product of their chances."""
    found: list[Theorem] = []
    for chance in _chances(goal) if depth == context.strategy.depth else ():
        match chance.body:
            case If(Rel(_, extreme, level)) if not level.varies:
                found += _of_an_extreme(
                    context, context.full.term(extreme) if isinstance(extreme, Sym) else extreme, level
                )
    return by_rewriting(context, goal, found, depth) if found else None


def _of_an_extreme(context: Context, extreme: Term, level: Term) -> Iterator[Theorem]:
    terms = listed(context, replace(extreme, op="sum")) if isinstance(extreme, Big) and is_extreme(extreme) else None
    if terms is None:
        return
    run, term = terms
    for members in stated(context, IndependentFamily, [term]):
        with suppress(RuleError):
            apart = context.detach(
                probability.independent_terms(members, Big("sum", run.index, run.lower, run.upper, term))
            )
            named = law("the distribution function of an extreme of independent variables")
            found = apart and applied(context, named, {"X": term, "t": level}, [apart], run=run)
            yield from separate(found) if found else ()


def _monotone(context: Context, event: Formula) -> Iterator[Theorem | None]:
    """The laws by which an event about exponentials or powers is one about what they are functions of."""
    match event:
        case Rel(_, Pow(base, exponent), Pow(level, same)) if same is exponent and not exponent.varies:
            for pair, way in product(permutations((base, level)), elementary.ORDERS):
                yield elementary.power_is_increasing(pair[0], pair[1], exponent, way)
        case Rel(op, lhs, rhs) if any(map(is_exponential, walk(event))):
            signs = context.shows(And((Rel(">", lhs, ZERO), Rel(">", rhs, ZERO))))
            equal = Rel("=", indicator(event), indicator(Rel(op, call("log", lhs), call("log", rhs))))
            laws = [elementary.log_is_increasing(lhs, rhs, op)]
            yield signs and context.work.ask(equal, [signs, *laws], Method.LINEAR, QUICK_LIMIT).theorem


def by_equivalent_events(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """An event is the same as its image under an increasing function, and one about |X| is two about X."""
    chances = _chances(goal) if depth > 1 and isinstance(goal, Rel) else []
    events = {chance: chance.body.condition for chance in chances if isinstance(chance.body, If)}
    laws = [law for event in events.values() for law in _monotone(context, event) if law]
    found = [
        by_arithmetic(context, Rel("=", one.body, other.body), laws) for one, other in combinations(events, 2) if laws
    ]
    for chance, event in events.items() if len(events) > 1 or is_equation(goal) or context.has_notions else ():
        if (parts := _simpler(event)) is not None:
            found.append(context.prove(Rel("=", chance.body, parts), 0))
    if not (equations := [Expectation(()).lift(context, each) for each in found if each]):
        return None
    rewritten = reduce(lambda formula, equation: put(formula, *sides(equation)), equations, goal)
    tails = [] if rewritten is goal else facts_for(context, _chance_by_chance(rewritten))
    return by_arithmetic(context, goal, [*equations, *tails])


def _chance_by_chance(goal: Formula) -> Formula:
    """A formula that mentions the probability of each event in this one."""
    events = (node for node in walk(goal) if isinstance(node, Rel) and node.varies)
    return Rel("=", add(*[Expect(indicator(event)) for event in events]), ONE)
