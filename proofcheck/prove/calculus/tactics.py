"""Derivatives, integrals and the Gamma function in a goal."""

from collections.abc import Iterator
from itertools import permutations

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules import integrals
from proofcheck.kernel.rules.operators import over
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, modus_ponens, separate
from proofcheck.prove.calculus.differentiation import derivative_law
from proofcheck.prove.calculus.integration import integral_law
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import coefficient_of, factors, outermost, put
from proofcheck.terms import (
    INF,
    ONE,
    ZERO,
    Big,
    Call,
    Derivative,
    Div,
    Formula,
    Implies,
    Node,
    Rel,
    Term,
    add,
    call,
    fresh,
    mul,
    num,
    sub,
    substitute,
)

MAX_GAMMA_STEPS = 30


def calculus_value(context: Context, atom: Term) -> Theorem | None:
    match atom:
        case Derivative():
            law = derivative_law(context, atom)
            value = law and separate(law)[0]
            stuck = value and isinstance(value.conclusion, Rel) and context.bare.term(value.conclusion.rhs) is atom
            return None if stuck else value
        case Big("integral"):
            return (law := integral_law(context, atom)) and separate(law)[0]
        case Call("gamma", (x,)):
            return _gamma(context, x)
    return None


def _gamma(context: Context, x: Term) -> Theorem | None:
    """Gamma at an integer is a factorial. Elsewhere the number in its argument is brought between 0 and 1."""
    poly = context.bare.poly(x)
    number = poly.get((), 0)
    if is_integer(x):
        return context.detach(integrals.gamma_is_factorial(x))
    if pl.as_constant(pl.scale(poly, 2)) == 1:
        return integrals.gamma_of_one_half()
    if 1 <= number <= MAX_GAMMA_STEPS:
        return context.detach(integrals.gamma_step(sub(x, ONE)))
    if -MAX_GAMMA_STEPS <= number < 0 and (step := context.detach(integrals.gamma_step(x))):
        raised = Rel("=", call("gamma", x), Div(call("gamma", add(x, ONE)), x))
        return context.bare.combine(raised, [(Div(num(-1), x), step)])
    return None


def splitting_integrals(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Split an integral where another one with the same integrand and start ends."""
    found = [node for node in outermost(goal) if isinstance(node, Big) and node.op == "integral"]
    pairs = [
        (whole, part) for whole, part in permutations(found, 2) if (whole.lower, whole.body) == (part.lower, part.body)
    ]
    cuts = [
        context.detach(integrals.split(whole, part.upper))
        for whole, part in pairs
        if part.upper not in (whole.upper, INF)
    ]
    return by_arithmetic(context, goal, filter(None, cuts)) if any(cuts) else None


def comparing_integrands(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """An equation between integrals over one interval, from that between their integrands strictly inside it."""
    if not isinstance(goal, Rel) or goal.op != "=" or depth < 2 or not any(map(_is_integral, outermost(goal))):
        return None
    poly = context.gap(goal)
    found = [atom for atom in pl.atoms(poly) if isinstance(atom, Big) and _is_integral(atom)]
    if not found or not all(any(atom in found for atom, _ in monomial) for monomial in poly):
        return None
    x = context.fresh_index(found[0].lower, found[0].upper, goal, like=found[0].index)
    parts = [mul(pl.to_term(coefficient_of(poly, big) or {}), substitute(big.body, {big.index: x})) for big in found]
    rule = integrals.combination(Big("integral", x, found[0].lower, found[0].upper, add(*parts)), [])
    inside = isinstance(rule.conclusion, Implies) and context.prove(rule.conclusion.premise, depth - 2)
    return context.full.combine(goal, [(ONE, separate(modus_ponens(rule, inside))[0])]) if inside else None


def ordering_integrals(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """An inequality between multiples of integrals over one interval, or between one and 0."""
    if not isinstance(goal, Rel) or goal.op not in ("<=", ">=") or depth < 2:
        return None
    pair = (goal.lhs, goal.rhs) if goal.op == "<=" else (goal.rhs, goal.lhs)
    found = [[part for part in factors(side) if isinstance(part, Big) and _is_integral(part)] for side in pair]
    if not any(found) or any(len(own) != (side is not ZERO) for side, own in zip(pair, found, strict=True)):
        return None
    first = (*found[0], *found[1])[0]
    index = fresh(first.index, goal)
    whole = Big("integral", index, first.lower, first.upper, ZERO)
    sides, known = [], []
    for side, own in zip(pair, found, strict=True):
        scaled = [(put(side, big, ONE), big, big) for big in own]
        sides.append(add(*[mul(factor, substitute(big.body, {big.index: index})) for factor, big, _ in scaled]))
        if own and (linear := context.detach(integrals.combination(over(whole, sides[-1]), scaled))):
            known += separate(linear)[1:]
    rule = integrals.monotone(over(whole, sides[0]), sides[1])
    shown = isinstance(rule.conclusion, Implies) and context.knowing(*known).prove(rule.conclusion.premise, depth - 2)
    return context.full.combine(goal, [[modus_ponens(rule, shown)]]) if shown else None


def _is_integral(node: Node) -> bool:
    return isinstance(node, Big) and node.op == "integral"


def gamma_sign(context: Context, atom: Term) -> Iterator[Theorem]:
    if isinstance(atom, Call) and atom.function == "gamma":
        yield integrals.gamma_is_positive(atom.args[0])
