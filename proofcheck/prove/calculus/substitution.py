"""Relating two integrals by a shift, a scaling or a reflection of the variable."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, permutations, product

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules import integrals
from proofcheck.kernel.theorem import RuleError, Theorem, separate
from proofcheck.prove.algebra.summands import line, sides
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import outermost, put
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    Big,
    Div,
    Formula,
    Neg,
    Node,
    Rel,
    Term,
    add,
    mul,
    sub,
)

MAX_GUESSES = 4


def _lines_in(context: Context, node: Node, integral: Big) -> Iterator[tuple[Term, Term]]:
    """The slope and the intercept of each largest part of the integrand that is affine in its variable."""
    if integral.index not in node.free:
        return
    if isinstance(node, Term) and (found := line(context, node, integral.index)) and found[0]:
        yield pl.to_term(found[0]), pl.to_term(found[1])
    else:
        yield from (each for child in node.children for each in _lines_in(context, child, integral))


def _guesses(context: Context, old: Big, new: Big) -> Iterator[tuple[Term, Term]]:
    """Each (c, d) for which x = c u + d turns an affine part of one integrand into plus or minus one of the other."""
    parts = [list(dict.fromkeys(_lines_in(context, each.body, each))) for each in (old, new)]
    for (a, b), (c, d), sign in product(parts[0], parts[1], (ONE, Neg(ONE))):
        yield context.bare.term(Div(mul(sign, c), a)), context.bare.term(Div(sub(mul(sign, d), b), a))


def _maps_the_ends(context: Context, old: Big, new: Big, scale: Term, shift: Term, *, rising: bool) -> bool:
    pairs = zip((old.lower, old.upper), (new.lower, new.upper)[:: 1 if rising else -1], strict=True)
    return all(
        (x in (INF, NEG_INF) and u in (INF, NEG_INF))
        if {x, u} & {INF, NEG_INF}
        else not context.full.poly(sub(x, add(mul(scale, u), shift)))
        for x, u in pairs
    )


def _substitutions(context: Context, old: Big, new: Big) -> Iterator[Theorem]:
    for scale, shift in dict.fromkeys(_guesses(context, old, new)):
        signs = context.signs(context.full.poly(scale))
        rising, moves = signs == {1}, scale is not ONE or context.bare.poly(shift)
        if moves and signs in ({1}, {-1}) and _maps_the_ends(context, old, new, scale, shift, rising=rising):
            with suppress(RuleError):
                if law := context.detach(integrals.affine_substitution(old, scale, shift, rising=rising)):
                    yield law


def by_substitution(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < context.strategy.depth - 1 or not isinstance(goal, Rel) or context.kept.get(by_substitution):
        return None
    found = [node for node in dict.fromkeys(outermost(goal)) if isinstance(node, Big) and node.op == "integral"]
    left = [each for each in found if sum(each in outermost(side) for side in (goal.lhs, goal.rhs)) == 1]
    for old, new in permutations(left) if len(left) == 2 else ():
        for law in islice(_substitutions(context, old, new), MAX_GUESSES):
            equation, existence = separate(law)
            if proof := by_arithmetic(context, goal, [equation]):
                return proof
            informed = context.knowing(existence)
            informed.kept[by_substitution] = True
            if moved := informed.prove(put(goal, old, sides(equation)[1]), depth - 1):
                return by_arithmetic(context, goal, [equation, moved])
    return None
