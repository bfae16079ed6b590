"""Bounds on a sum that has no closed form: by its bounded factor, or by a telescoping sum that stands for an integral."""

from collections.abc import Iterator
from fractions import Fraction

from proofcheck.kernel import operators, series
from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.operators import over
from proofcheck.kernel.ring import NONNEGATIVE, NONPOSITIVE
from proofcheck.kernel.sorts import is_finite, is_series
from proofcheck.kernel.theorem import Theorem, generalise, modus_ponens, separate
from proofcheck.prove import ceilings
from proofcheck.prove.antiderivatives import antiderivative
from proofcheck.prove.arithmetic import by_arithmetic
from proofcheck.prove.closed_forms import sides
from proofcheck.prove.context import Context
from proofcheck.prove.convergence import decay
from proofcheck.prove.extremes import replaced
from proofcheck.prove.shapes import coefficient_of, entries, factors, leaves
from proofcheck.prove.summands import is_geometric, opened, slots, summands
from proofcheck.terms import (
    INF, ONE, ZERO, Big, Call, Formula, Neg, Node, Rel, Relation, Size, Sym, Term, add, call, mul, num, sub, substitute,
)  # fmt: skip

KEPT_TERMS = (0, 1, 2, 4)
"""How many first terms to keep as they are. The comparison is worst at the start, or not defined there."""
OFFSETS = (Fraction(0), Fraction(1, 2), Fraction(1))
"""The term k is compared with the integral from k - offset to k - offset + 1."""


def _is_sum(node: Node) -> bool:
    return (
        isinstance(node, Big)
        and node.op == "sum"
        and (is_finite(node) or is_series(node))
        and not (isinstance(node.upper, Size) or node.lower.varies or node.upper.varies)
    )


def _lifted(context: Context, big: Big, termwise: Theorem | None) -> Theorem | None:
    return termwise and context.detach(operators.termwise(generalise(termwise, big.index, big.lower, big.upper)))


def discounted_sums(context: Context, atom: Term) -> Iterator[Theorem]:
    """A sum of q^k r_k lies between the multiples of the geometric sum that the bounds on r_k give."""
    if isinstance(atom, Big) and _is_sum(atom) and slots(atom):
        if any(is_geometric(leaf, atom.index) for leaf in leaves(atom.body)):
            yield from _by_bounded_factor(context, atom)


def _by_bounded_factor(context: Context, atom: Big) -> Iterator[Theorem]:
    big = opened(context, atom)
    parts = factors(big.body)
    weight, rest = (mul(*[part for part in parts if bool(entries(part)) == wanted]) for wanted in (False, True))

    def moves(node: Node) -> bool:
        return big.index in node.free or node.varies

    bounds: list[tuple[Relation, Term]] = []
    if context.shows(Rel(">=", weight, ZERO)):
        bounds += [("<=", mul(weight, end)) for end in ceilings.ends(context, rest, moves, upper=True)]
        bounds += [(">=", mul(weight, end)) for end in ceilings.ends(context, rest, moves, upper=False)]
    if not bounds and (size := ceilings.size(context, rest, moves)):
        bounds = [("<=", largest := mul(call("abs", weight), size)), (">=", Neg(largest))]
    for op, bound in bounds:
        if lemma := _lifted(context, big, context.shows(Rel(op, big.body, bound))):
            yield lemma


def _telescoped(context: Context, big: Big, primitive: Term) -> Theorem | None:
    """sum (F(k + 1) - F(k)) = its value; for a series, that and its convergence."""
    if is_finite(big):
        return context.detach(operators.telescope(over(big, primitive)))
    (part, *others) = summands(context, over(big, primitive))
    scale = mul(num(1000), call("abs", part.outer))
    law = series.telescoping(
        over(big, Neg(primitive)), add(big.lower, ONE), scale, ZERO, decay(context, part, big.index)
    )
    return None if others else context.detach(law)


def _by_integral(context: Context, atom: Big, op: Relation) -> Iterator[list[Theorem]]:
    """Lemmas that together bound the sum from one side."""
    real = context.fresh_index(atom.lower, INF, atom, like=Sym("x"))
    primitive = antiderivative(context, substitute(atom.body, {atom.index: real}), real)
    for kept in KEPT_TERMS if primitive else ():
        last = add(atom.lower, num(kept - 1))
        split = context.detach(operators.split_range(atom, last))
        if split is None or primitive is None:
            return
        big = opened(context, Big("sum", atom.index, context.bare.term(add(last, ONE)), atom.upper, atom.body))
        for offset in OFFSETS:
            start = sub(big.index, num(offset))
            before, after = (substitute(primitive, {real: point}) for point in (start, add(start, ONE)))
            if not context.shows(Rel(">=", start, ZERO)):
                continue
            termwise = context.prove(Rel(op, big.body, sub(after, before)), 0)
            if termwise is None or (law := _telescoped(context, big, before)) is None:
                continue
            if is_finite(big):
                yield [split, law, *filter(None, [_lifted(context, big, termwise)])]
            elif compared := _below_series(context, big, termwise, law):
                yield [split, separate(law)[0], compared]


def _below_series(context: Context, big: Big, termwise: Theorem, law: Theorem) -> Theorem | None:
    """The comparison with a telescoping series, whose convergence the law states."""
    steps = sides(separate(law)[0])[0]
    if not isinstance(steps, Big) or not isinstance(termwise.conclusion, Rel):
        return None
    restated = context.full.combine(Rel(termwise.conclusion.op, big.body, steps.body), [[termwise]])
    own = context.shows(Rel("<", big, INF))
    return own and modus_ponens(operators.termwise(generalise(restated, big.index, big.lower, INF)), own, law)


def bounding_sums(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < 2 or not isinstance(goal, Rel) or goal.op in ("=", "!="):
        return None
    poly = context.gap(goal)
    sums = [leaf for leaf in leaves(pl.to_term(poly)) if isinstance(leaf, Big) and _is_sum(leaf)]
    for atom in sums:
        factor = coefficient_of(poly, atom)
        signs = context.signs(factor) if factor else NONNEGATIVE | NONPOSITIVE
        if slots(atom):
            if any(not entries(part) for part in factors(atom.body)):
                for lemma in _by_bounded_factor(context, atom):
                    if factor and (proof := _through(context, goal, atom, factor, lemma, depth)):
                        return proof
            continue
        sides_wanted: list[Relation] = (
            ["<="] if signs <= NONPOSITIVE else [">="] if signs <= NONNEGATIVE else ["<=", ">="]
        )
        for lemmas in (found for op in sides_wanted for found in _by_integral(context, atom, op)):
            if proof := by_arithmetic(context, goal, lemmas):
                return proof
    return None


def _through(context: Context, goal: Rel, atom: Term, factor: pl.Poly, bound: Theorem, depth: int) -> Theorem | None:
    """The goal with the bound in the place of the sum."""
    own = coefficient_of(context.gap(bound.conclusion), atom) if isinstance(bound.conclusion, Rel) else None
    number = pl.as_constant(own) if own else None
    return (
        replaced(context, goal, pl.to_term(pl.scale(factor, 1 / Fraction(number))), bound, depth - 1)
        if number
        else None
    )
