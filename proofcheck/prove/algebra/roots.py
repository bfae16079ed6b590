"""Square roots of sums and expectations, as in norms and standard deviations."""

from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.kernel.theorem import Theorem, generalise, instantiate, modus_ponens
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import has_operator
from proofcheck.terms import ZERO, And, Formula, Implies, Rel, Relation, Sym, Term, square

MAX_SQUARED_TERMS = 6


def count_roots(poly: Poly) -> int:
    """How many different products of square roots there are, apart from those of numbers."""
    products = {
        tuple(base for base, power in each if power.denominator == 2 and (base.free or has_operator(base)))
        for each in poly
    }
    return len(products - {()})


def by_squares(context: Context, op: Relation, large: Term, small: Term, squares: Theorem) -> Theorem | None:
    """large op small, from the same between their squares, if large >= 0."""
    a, b = (Sym(name, random=True) for name in ("#large", "#small"))
    general = Implies(And((Rel(">=", a, ZERO), Rel(op, square(a), square(b)))), Rel(op, a, b))
    law = context.work.ask(general, [], Method.CELLS, QUICK_LIMIT).theorem
    sign = context.shows(Rel(">=", large, ZERO))
    if law is None or sign is None:
        return None
    instance = instantiate(instantiate(generalise(generalise(law, b), a), large), small)
    return modus_ponens(instance, sign, context.full.combine(Rel(op, square(large), square(small)), [[squares]]))


def squaring(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Square both sides, where that leaves fewer roots."""
    normal = context.full.formula(goal)
    if not isinstance(normal, Rel) or normal.op not in (">", ">="):
        return None
    poly = context.gap(normal)
    if not count_roots(poly) or len(poly) > MAX_SQUARED_TERMS:
        return None
    rooted = {monomial: value for monomial, value in poly.items() if count_roots({monomial: value})}
    splits = [{monomial: value for monomial, value in part.items() if value > 0} for part in (poly, rooted)]
    for positive in splits if splits[1] else (splits[0], pl.minus(poly, rooted)):
        large, small = pl.to_term(positive), pl.to_term(pl.minus(positive, poly))
        squares = Rel(normal.op, square(large), square(small))
        if count_roots(context.gap(squares)) < count_roots(poly) and context.shows(Rel(">=", large, ZERO)):
            proof = context.prove(squares, depth)
            order = proof and by_squares(context, normal.op, large, small, proof)
            return order and context.full.conclude(goal, context.full.combine(normal, [[order]]))
    return None
