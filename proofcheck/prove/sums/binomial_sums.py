"""Sums of binomial coefficients times powers, by the binomial theorem."""

from collections.abc import Iterator

from proofcheck.kernel.rules import operators, series
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.algebra.summands import opened, summand
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import outermost
from proofcheck.terms import ONE, ZERO, Big, Call, Formula, Rel, Term, sub, walk


def _instances(context: Context, written: Big) -> Iterator[Theorem]:
    big = opened(context, written)
    chosen = (node for node in walk(big.body) if isinstance(node, Call) and node.function == "binom")
    coefficient = next((node for node in chosen if big.index in node.args[1].free - node.args[0].free), None)
    if coefficient is None:
        return
    size, place = coefficient.args
    for monomial, value in context.bare.poly(big.body).items():
        part = summand(context, monomial, value, big.index)
        for degree in range(part.degree + 1):
            law = context.detach(series.binomial_theorem(big.index, size, *_bases(context, part.up, part.down), degree))
            if law is None or not isinstance(law.conclusion, Rel) or not isinstance(whole := law.conclusion.lhs, Big):
                return
            yield law
            if place is big.index and big.lower is not ZERO:
                yield from filter(None, [context.detach(operators.split_range(whole, sub(big.lower, ONE)))])


def _bases(context: Context, up: Term, down: Term) -> tuple[Term, Term]:
    return context.bare.term(up), context.bare.term(down)


def by_binomial_theorem(context: Context, goal: Formula, depth: int) -> Theorem | None:
    sums = [node for node in outermost(goal) if isinstance(node, Big) and node.op == "sum" and is_finite(node)]
    sums = [big for big in sums if any(isinstance(node, Call) and node.function == "binom" for node in walk(big.body))]
    lemmas = [lemma for big in sums for lemma in _instances(context, big)]
    return by_arithmetic(context, goal, lemmas) if lemmas else None
