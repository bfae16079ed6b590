"""Undoing a root, a logarithm or an exponential that stands around a sum or an expectation."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.kernel.rules import elementary
from proofcheck.kernel.theorem import Theorem, generalise, instantiate, modus_ponens, separate
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import coefficient_of, has_operator, is_call, is_exponential
from proofcheck.terms import (
    TWO,
    ZERO,
    And,
    Call,
    Div,
    Formula,
    Implies,
    Rel,
    Relation,
    Sym,
    Term,
    add,
    call,
    conjuncts,
    square,
    sub,
    symbol_names,
    walk,
)

MAX_SQUARED_TERMS = 6


def _is_a_quantity(base: Term) -> bool:
    return bool(base.free or has_operator(base)) and not is_call(base, "exp")


def count_roots(poly: Poly) -> int:
    """How many different products of square roots there are, apart from those of numbers."""
    products = {tuple(base for base, power in each if power.denominator == 2 and _is_a_quantity(base)) for each in poly}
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


def squared_bounds(context: Context, facts: Iterable[Theorem]) -> Iterator[Theorem]:
    """The square of each bound on a norm, which is linear in the inner products that the normal form has."""
    for fact in facts:
        match fact.conclusion:
            case Rel("<=", Call("sqrt", (inner,)) as length, bound) if has_operator(inner):
                if sign := context.shows(Rel(">=", length, ZERO)):
                    both = context.full.combine(Rel(">=", add(bound, length), ZERO), [[fact], [TWO, sign]])
                    yield context.full.combine(Rel("<=", square(length), square(bound)), [[fact, both]])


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


def exponentiating(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Solve for the logarithm of a sum or mean, and compare that sum with the exponential of the rest."""
    if depth < 1 or not isinstance(goal, Rel) or goal.op in ("=", "!="):
        return None
    poly = context.gap(goal)
    for atom in pl.atoms(poly):
        match atom:
            case Call("log", (inner,)) if has_operator(inner) and (factor := coefficient_of(poly, atom)):
                signs = context.signs(factor)
                if len(signs) == 1 and context.shows(Rel(">", inner, ZERO)):
                    bound = call("exp", sub(atom, Div(pl.to_term(poly), pl.to_term(factor))))
                    small, large = (bound, inner) if signs == {1} else (inner, bound)
                    return _through_logarithms(context, goal, Rel(_order(goal), small, large), depth)
    return None


def taking_logarithms(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Between two products that have a sum or mean in an exponent, compare the logarithms."""
    if depth < 1 or not isinstance(goal, Rel) or goal.op in ("=", "!=") or len(poly := context.gap(goal)) != 2:
        return None
    powers = [atom for atom in pl.atoms(poly) if is_exponential(atom) and has_operator(atom)]
    if not powers or goal.varies or any(map(has_operator, set(pl.atoms(poly)).difference(powers))):
        return None
    small, large = (
        pl.to_term({monomial: max(poly[monomial], -poly[monomial])}) for monomial in sorted(poly, key=poly.__getitem__)
    )
    return _through_logarithms(context, goal, Rel(_order(goal), small, large), depth, on_logarithms=True)


def by_equal_logarithms(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """An equation between two products with an exponential in them, where logarithms of their factors are known."""
    if depth < context.strategy.depth or not isinstance(goal, Rel) or goal.op != "=":
        return None
    stated = (node for theorem in context.known for node in walk(theorem.conclusion) if is_call(node, "log"))
    if not any(map(is_exponential, walk(goal))) or symbol_names(*stated).isdisjoint(symbol_names(goal)):
        return None
    orders = (Rel("<=", goal.lhs, goal.rhs), Rel("<=", goal.rhs, goal.lhs))
    both = list(takewhile(bool, (_through_logarithms(context, each, each, 1, on_logarithms=True) for each in orders)))
    return by_arithmetic(context, goal, filter(None, both)) if len(both) == 2 else None


def _order(goal: Rel) -> Relation:
    return "<" if goal.op in ("<", ">") else "<="


def _through_logarithms(
    context: Context, goal: Rel, order: Rel, depth: int, *, on_logarithms: bool = False
) -> Theorem | None:
    """The goal, from an order between positive terms or from that between their logarithms."""
    law = separate(elementary.log_is_increasing(order.lhs, order.rhs, order.op))[on_logarithms]
    *signs, wanted = conjuncts(law.conclusion.premise) if isinstance(law.conclusion, Implies) else [goal]
    positive = context.shows(And(tuple(signs)))
    proof = positive and context.prove(wanted, depth - 1)
    return positive and proof and by_arithmetic(context, goal, [modus_ponens(law, positive, proof)])
