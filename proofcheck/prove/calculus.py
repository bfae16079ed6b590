"""Derivatives, integrals and the Gamma function in a goal."""

from collections.abc import Iterator
from itertools import permutations

from proofcheck.kernel import integrals
from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, separate
from proofcheck.prove.arithmetic import by_arithmetic
from proofcheck.prove.context import Context
from proofcheck.prove.differentiation import derivative_law
from proofcheck.prove.integration import integral_law
from proofcheck.prove.shapes import outermost
from proofcheck.terms import INF, ONE, Big, Call, Derivative, Div, Formula, Rel, Term, add, call, num, sub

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


def gamma_sign(context: Context, atom: Term) -> Iterator[Theorem]:
    if isinstance(atom, Call) and atom.function == "gamma":
        yield integrals.gamma_is_positive(atom.args[0])
