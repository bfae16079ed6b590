"""Bounds on a sum that has no closed form: by its bounded factor, by an integral, or by the whole series."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.kernel.rules import integrals, operators, series
from proofcheck.kernel.rules.operators import over
from proofcheck.kernel.sorts import is_finite, is_series
from proofcheck.kernel.theorem import Theorem, generalise, modus_ponens, separate
from proofcheck.prove.algebra import majorants
from proofcheck.prove.algebra.extremes import replaced
from proofcheck.prove.algebra.summands import is_geometric, opened, sides, slots, summands
from proofcheck.prove.calculus.antiderivatives import antiderivative
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import coefficient_of, entries, factors, has_operator, leaves
from proofcheck.prove.sums.convergence import decay, vanishing
from proofcheck.terms import (
    INF,
    ONE,
    ZERO,
    Big,
    Formula,
    Neg,
    Node,
    Pow,
    Rel,
    Relation,
    Size,
    Sym,
    Term,
    add,
    call,
    mul,
    num,
    sub,
    substitute,
)

KEPT_TERMS = (0, 1, 2, 4)
"""How many first terms to keep as they are. The comparison is worst at the start, or not defined there."""
OFFSETS = (Fraction(0), Fraction(1), Fraction(1, 2))
"""The term k is compared with the integral from k - offset to k - offset + 1."""
MAX_PURSUED = 2
"""How many bounds get a search of their own for what they leave to prove."""


def _is_sum(node: Node) -> bool:
    if not isinstance(node, Big) or node.op != "sum" or isinstance(node.upper, Size):
        return False
    return (is_finite(node) or is_series(node)) and not (node.lower.varies or node.upper.varies)


def _lifted(context: Context, big: Big, termwise: Theorem | None) -> Theorem | None:
    return termwise and context.detach(operators.termwise(generalise(termwise, big.index, big.lower, big.upper)))


def discounted_sums(context: Context, atom: Term) -> Iterator[Theorem]:
    """A sum of q^k r_k lies between the multiples of the geometric sum that the bounds on r_k give."""
    discounted = isinstance(atom, Big) and any(is_geometric(leaf, atom.index) for leaf in leaves(atom.body))
    if discounted and isinstance(atom, Big) and _is_sum(atom) and slots(atom):
        yield from _by_bounded_factor(context, atom)


def _by_bounded_factor(context: Context, atom: Big) -> Iterator[Theorem]:
    big = opened(context, atom)
    parts = factors(big.body)
    weight, rest = (mul(*[part for part in parts if bool(entries(part)) == wanted]) for wanted in (False, True))
    if weight is ONE:
        return

    def moves(node: Node) -> bool:
        return big.index in node.free or node.varies

    bounds: list[tuple[Relation, Term]] = []
    if context.shows(Rel(">=", weight, ZERO)):
        bounds += [("<=", mul(weight, end)) for end in majorants.ends(context, rest, moves, upper=True)]
        bounds += [(">=", mul(weight, end)) for end in majorants.ends(context, rest, moves, upper=False)]
    if "<=" not in dict(bounds) and (size := majorants.size(context, rest, moves)):
        bounds += [("<=", largest := mul(call("abs", weight), size)), (">=", Neg(largest))]
    for op, bound in bounds:
        if lemma := _lifted(context, big, context.shows(Rel(op, big.body, bound))):
            yield lemma


def _by_integral(context: Context, atom: Big, op: Relation, offsets: Sequence[Fraction]) -> Iterator[Theorem]:
    x = context.fresh_index(atom.lower, INF, atom, like=Sym("x"))
    function = substitute(atom.body, {atom.index: x})
    primitive = antiderivative(context, function, x)
    for kept in KEPT_TERMS if primitive else ():
        last = add(atom.lower, num(kept - 1))
        split = context.detach(operators.split_range(atom, last))
        if split is None or primitive is None:
            return
        tail = opened(context, Big("sum", atom.index, context.bare.term(add(last, ONE)), atom.upper, atom.body))
        for offset in offsets:
            start = sub(tail.index, num(offset))
            before, after = (substitute(primitive, {x: point}) for point in (start, add(start, ONE)))
            wanted = Rel(op, tail.body, sub(after, before))
            if offset.denominator > 1:
                termwise = context.shows(wanted)
            else:
                falling = (op == "<=") == bool(offset)
                law = context.detach(integrals.integral_comparison(primitive, function, x, start, falling=falling))
                termwise = law and by_arithmetic(context, wanted, [law])
            if termwise and (found := _telescoped(context, tail, before, termwise)):
                compared, equation = found
                bound = Rel(op, atom, add(Big("sum", atom.index, atom.lower, last, atom.body), sides(equation)[1]))
                sign = num(1 if op == ">=" else -1)
                yield context.plain.combine(bound, [(compared,), (sign, split), (sign, equation)])


def _telescoped(context: Context, big: Big, primitive: Term, termwise: Theorem) -> tuple[Theorem, Theorem] | None:
    """The sum compared with that of F(k + 1) - F(k), and the value of the latter."""
    if is_finite(big):
        equation = context.detach(operators.telescope(over(big, primitive)))
        compared = equation and _lifted(context, big, termwise)
        return (compared, equation) if compared and equation else None
    part, *others = summands(context, over(big, primitive))
    law = None if others else vanishing(context, over(big, Neg(primitive)), part)
    own = law and context.shows(exists(big))
    if not law or not own or not isinstance(termwise.conclusion, Rel):
        return None
    equation, _ = separate(law)
    steps = sides(equation)[0]
    restated = Rel(termwise.conclusion.op, big.body, steps.body if isinstance(steps, Big) else steps)
    everywhere = generalise(context.full.combine(restated, [[termwise]]), big.index, big.lower, INF)
    return modus_ponens(operators.termwise(everywhere), own, law), equation


def _by_whole_series(context: Context, atom: Big) -> Iterator[Theorem]:
    """A partial sum is at most a series of known value, whose other terms are not negative."""
    whole = Big("sum", atom.index, atom.lower, INF, atom.body)
    if not is_finite(atom) or any(isinstance(leaf, Big) for leaf in leaves(context.plain.term(whole))):
        return
    tail = opened(context, Big("sum", atom.index, add(atom.upper, ONE), INF, atom.body))
    split = context.detach(operators.split_range(whole, atom.upper))
    termwise = split and context.shows(Rel(">=", tail.body, ZERO))
    converges = termwise and context.detach(series.comparison(tail, tail.lower, [(ONE, whole, ZERO)], exact=True))
    if split and termwise and converges and (nothing := context.shows(exists(over(tail, ZERO)))):
        sign = modus_ponens(operators.termwise(generalise(termwise, tail.index, tail.lower, INF)), converges, nothing)
        yield context.bare.combine(Rel("<=", atom, whole), [(ONE, split), (sign,)])


def _by_leading_term(context: Context, atom: Big, op: Relation) -> Iterator[Theorem]:
    """1 / (k^2 + 1) against 1 / k^2."""
    big = opened(context, atom)
    part, *others = summands(context, big)
    power = Pow(big.index, Neg(decay(context, part, big.index)))
    if not others and part.geometric is ONE and context.plain.poly(sub(big.body, power)):
        yield from filter(None, [_lifted(context, big, context.shows(Rel(op, big.body, power)))])


def _bounds(context: Context, atom: Big, op: Relation) -> Iterator[Theorem]:
    if slots(atom):
        yield from (bound for bound in _by_bounded_factor(context, atom) if getattr(bound.conclusion, "op", None) == op)
        return
    yield from _by_leading_term(context, atom, op)
    yield from _by_whole_series(context, atom) if op == "<=" else ()
    yield from _by_integral(context, atom, op, OFFSETS)


def _bounds_a_sum(fact: Formula) -> bool:
    return any(isinstance(leaf, Big) and not entries(leaf.body) for leaf in leaves(fact))


def by_integral_at_once(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """The plainest comparisons, before arithmetic searches in vain for a bound on a sum of which nothing is known."""
    if depth < context.strategy.depth - 1 or any(_bounds_a_sum(fact.conclusion) for fact in context.facts):
        return None
    for atom, _, op in _sums_to_bound(context, goal):
        for bound in () if entries(atom.body) else islice(_by_integral(context, atom, op, OFFSETS[:2]), MAX_PURSUED):
            if proof := by_arithmetic(context, goal, [bound], limit=QUICK_LIMIT):
                return proof
    return None


def _sums_to_bound(context: Context, goal: Formula) -> Iterator[tuple[Big, Poly | None, Relation]]:
    """Each sum with a factor that has no families, its coefficient in the goal, and the side to bound it from."""
    if not isinstance(goal, Rel) or goal.op in ("=", "!=") or not has_operator(context.full.formula(goal)):
        return
    poly = context.gap(goal)
    for atom in leaves(pl.to_term(poly)):
        if isinstance(atom, Big) and _is_sum(atom) and not all(map(entries, factors(atom.body))):
            factor = coefficient_of(poly, atom)
            ops: tuple[Relation, ...] = ("<=", ">=")
            known = [op for op in ops if factor and context.shows(Rel(op, pl.to_term(factor), ZERO))]
            yield from ((atom, factor, op) for op in known[:1] or ops)


def bounding_sums(context: Context, goal: Formula, depth: int) -> Theorem | None:
    for atom, factor, op in _sums_to_bound(context, goal) if depth >= 2 else ():
        found = []
        for bound in _bounds(context, atom, op):
            if proof := by_arithmetic(context, goal, [bound]):
                return proof
            found.append(bound)
        for bound in found[:MAX_PURSUED]:
            if factor and isinstance(goal, Rel) and (proof := _through(context, goal, atom, factor, bound, depth - 1)):
                return proof
    return None


def _through(context: Context, goal: Rel, atom: Term, factor: Poly, bound: Theorem, depth: int) -> Theorem | None:
    """The goal with the bound in the place of the sum."""
    own = coefficient_of(context.gap(bound.conclusion), atom) if isinstance(bound.conclusion, Rel) else None
    number = pl.as_constant(own) if own else None
    if not number:
        return None
    return replaced(context, goal, pl.to_term(pl.scale(factor, 1 / Fraction(number))), bound, depth)
