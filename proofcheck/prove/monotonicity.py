"""An inequality whose sides are built alike, from those between the parts in which they differ.

It works on the sides as the author wrote them. Their normal forms would mix the terms of a norm with those of the sum
around it, and would hide which part of one side is meant to bound which part of the other.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from proofcheck.kernel.rules import operators
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem, generalise
from proofcheck.prove.algebra.summands import opened, sides
from proofcheck.prove.averages.operators import Summation
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.work import OutOfWork
from proofcheck.prove.notions.norms import norm_of_an_average
from proofcheck.prove.shapes import apart, has_inner_product, has_operator, multiplied, scaled, summands_of, term_of
from proofcheck.terms import (
    ALL,
    ONE,
    ZERO,
    Big,
    Call,
    Formula,
    Neg,
    Node,
    Rel,
    Sym,
    Term,
    add,
    mul,
    num,
    substitute,
    walk,
)


class _Descent:
    def __init__(self, context: Context, depth: int) -> None:
        self._context, self._depth = context, depth

    def below(self, small: Term, large: Term) -> Theorem | None:
        """That small <= large: by the first way of taking them apart that fits, or else by the other tactics."""
        for proof in self.taken_apart(small, large):
            return proof
        return self._context.prove(Rel("<=", small, large), self._depth)

    def taken_apart(self, small: Term, large: Term) -> Iterator[Theorem | None]:
        """One result for each way that fits, which is None if a part could not be proved."""
        for way in (self._summands, self._factors, self._operators, self._norm, self._average):
            yield from way(small, large)

    def _from(self, small: Term, large: Term, *products: Sequence[Theorem | None]) -> Theorem | None:
        if not all(map(all, products)):
            return None
        return self._context.full.combine(Rel("<=", small, large), [list(filter(None, each)) for each in products])

    def _summands(self, small: Term, large: Term) -> Iterator[Theorem | None]:
        if isinstance(small, Neg) and isinstance(large, Neg):
            yield self._from(small, large, [self.below(large.arg, small.arg)])
        shared, left, right = apart(summands_of(small), summands_of(large))
        if shared and (len(left) != len(right) or len(left) == 1):
            yield self._from(small, large, [self.below(add(*left), add(*right))])
        elif (
            len(left) == len(right) > 1 and sum(_has_a_total(add(*pair)) for pair in zip(left, right, strict=True)) > 1
        ):
            proofs = list(takewhile(bool, map(self.below, left, right)))
            yield self._from(small, large, *([proof] for proof in proofs)) if len(proofs) == len(left) else None

    def _factors(self, small: Term, large: Term) -> Iterator[Theorem | None]:
        shared, left, right = apart(multiplied(small), multiplied(large))
        if shared and (sign := self._context.shows(Rel(">=", mul(*shared), ZERO))):
            yield self._from(small, large, [sign, self.below(mul(*left), mul(*right))])

    def _operators(self, small: Term, large: Term) -> Iterator[Theorem | None]:
        """Between two sums, two maxima or two integrals over one range, or between a maximum and a bound."""
        (a, first), (b, second) = scaled(small), scaled(large)
        if isinstance(first, Big) and is_finite(first):
            index = self._context.fresh_index(first.lower, first.upper, small, large)
            if isinstance(second, Big) and _go_together(first, second) and (first.op == "sum" or a is b is ONE):
                each = self.below(term_of(a, first, index), term_of(b, second, index))
                yield self._from(small, large, [self._lifted(each, first, index)])
            elif first.op == "max" and a is ONE and has_operator(first.body):
                yield self._from(
                    small, large, [self._lifted(self.below(term_of(a, first, index), large), first, index)]
                )
            elif isinstance(second, Big) and a is b is ONE and _has_fewer_terms(first, second):
                yield from self._more_terms(first, second)
        match first, second:
            case Call("abs", (Big("integral") as inner,)), Big("integral") if a is ONE:
                both = [self._context.prove(Rel("<=", mul(num(sign), inner), large), self._depth) for sign in (1, -1)]
                yield by_arithmetic(self._context, Rel("<=", small, large), filter(None, both)) if all(both) else None

    def _lifted(self, each: Theorem | None, big: Big, index: Sym) -> Theorem | None:
        return each and self._context.detach(operators.termwise(generalise(each, index, big.lower, big.upper), big.op))

    def _more_terms(self, few: Big, many: Big) -> Iterator[Theorem | None]:
        context = self._context
        tail = opened(context, replace(many, lower=add(few.upper, ONE)))
        split = context.detach(operators.split_range(many, few.upper))
        if split and (sign := context.shows(Rel(">=", tail.body, ZERO))):
            yield self._from(
                few, many, [split], [operators.termwise(generalise(sign, tail.index, tail.lower, tail.upper))]
            )

    def _average(self, small: Term, large: Term) -> Iterator[Theorem | None]:
        """A weighted mean lies on the side of a bound on which all that it averages lies."""
        context = self._context
        for side, bound in ((small, large), (large, small)):
            scale, total = scaled(side)
            if not (isinstance(total, Big) and total.op == "sum" and is_finite(total)) or not _is_compound(total.body):
                continue
            index = context.fresh_index(total.lower, total.upper, small, large)
            average = Summation(index, total.lower, total.upper)
            parts = multiplied(substitute(total.body, {total.index: index}))
            for cut in range(min(len(parts), 3)):
                weight, value = mul(scale, *parts[:cut]), mul(*parts[cut:])
                if context.full.term(average.of(weight)) is ONE and (sign := context.shows(Rel(">=", weight, ZERO))):
                    pair = (value, bound) if side is small else (bound, value)
                    each = self._from(mul(weight, pair[0]), mul(weight, pair[1]), [sign, self.below(*pair)])
                    yield self._from(small, large, [each and average.lift(context, each)])
                    break

    def _norm(self, small: Term, large: Term) -> Iterator[Theorem | None]:
        if bound := norm_of_an_average(self._context, small):
            yield self._from(small, large, [bound], [self.below(sides(bound)[1], large)])


def _has_a_total(node: Node) -> bool:
    """An inner product of columns is a sum too, though no operator is written."""
    return any(map(has_inner_product, walk(node)))


def _go_together(first: Big, second: Big) -> bool:
    """Whether the entries of one should bound those of the other. A maximum of averages is bounded as a whole."""
    alike = first.op == "sum" or (first.op in ("max", "min") and has_operator(first.body) == has_operator(second.body))
    return alike and (first.op, first.lower, first.upper) == (second.op, second.lower, second.upper)


def _has_fewer_terms(first: Big, second: Big) -> bool:
    """Whether two finite sums differ in their upper limits alone."""
    return first.op == "sum" and is_finite(second) and replace(first, upper=second.upper) is second


def _is_compound(term: Term) -> bool:
    """Whether there is an operator in it, or a function of a vector. Plainer bodies do well in normal form."""
    return has_operator(term) or any(node is ALL for node in walk(term))


def by_monotonicity(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < context.strategy.depth or not isinstance(goal, Rel) or goal.op not in ("<=", ">="):
        return None
    if not _has_a_total(goal):
        return None
    pair = (goal.lhs, goal.rhs) if goal.op == "<=" else (goal.rhs, goal.lhs)
    with suppress(OutOfWork), context.work.at_most(context.work.left * 9 // 10):
        proof = next(_Descent(context, depth - 1).taken_apart(*pair), None)
        return proof and context.full.combine(goal, [[proof]])
    return None
