"""A relation between sums or expectations, from the relation term by term or outcome by outcome."""

from collections.abc import Iterator

from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.normal import gap
from proofcheck.kernel.polynomial import Poly
from proofcheck.kernel.ring import POSITIVE
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.averages import Average, Expectation, averages_in
from proofcheck.prove.context import Context
from proofcheck.prove.shapes import factors, has_operator
from proofcheck.terms import ONE, ZERO, Div, Formula, Rel, Term, add, mul


def _opened(average: Average, poly: Poly, from_last: bool) -> tuple[list[tuple[Term, Term]], Poly]:
    """The polynomial as the average of (factor * body) pairs, plus a rest. One average of each product is opened."""
    inside: list[tuple[Term, Term]] = []
    rest: Poly = {}
    for monomial, value in poly.items():
        for base, power in reversed(monomial) if from_last else monomial:
            if power >= 1 and (body := average.body(base)) is not None:
                inside.append((pl.to_term({pl.merge(monomial, ((base, -1),)): value}), body))
                break
        else:
            rest[monomial] = value
    return inside, rest


def spreads(context: Context, average: Average, bodies: list[Term]) -> Iterator[Term]:
    """Bodies whose average is 1, over which a constant can be spread."""
    if isinstance(average, Expectation):
        yield ONE
        return
    weights = dict.fromkeys(
        part for body in bodies for factor in factors(body) for part in (factor, *factor.children[:1])
    )
    for weight in (
        *(part for part in weights if isinstance(part, Term) and average.moves(part) and part is not average.index),
        ONE,
    ):
        total = context.full.poly(average.of(weight))
        if not has_operator(pl.to_term(total)) and context.signs(total) <= POSITIVE:
            yield Div(weight, pl.to_term(total))


def pointwise(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth == 0 or not isinstance(goal, Rel) or goal.op == "!=":
        return None
    op, poly = gap(goal)[0], context.gap(goal)
    for average in averages_in(context, pl.atoms(poly)):
        choices = [_opened(average, poly, from_last) for from_last in (False, True)]
        for inside, rest in choices if choices[0] != choices[1] else choices[:1]:
            if not inside:
                continue
            integrand, constant = add(*[mul(*pair) for pair in inside]), pl.to_term(rest)
            weights = spreads(context, average, [body for _, body in inside]) if rest else [ZERO]
            for weight in weights:
                body = context.full.term(add(integrand, mul(constant, weight)))
                if proof := context.prove(Rel(op, body, ZERO), depth - 1):
                    return context.full.combine(goal, [[average.lift(context, proof)]])
            if rest and op != "=" and not isinstance(average, Expectation):
                outside = context.shows(Rel(op, constant, ZERO))
                if outside and (proof := context.prove(Rel(">=", context.full.term(integrand), ZERO), depth - 1)):
                    return context.full.combine(goal, [[average.lift(context, proof)], [outside]])
    return None
