"""A relation between sums or expectations, from the relation term by term or outcome by outcome."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Literal, TypeAlias, get_args

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.kernel.normal.ring import POSITIVE
from proofcheck.kernel.rules import operators
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import RuleError, Theorem
from proofcheck.prove.averages.operators import Average, Expectation, Summation, averages_in
from proofcheck.prove.averages.operators import bodies as bodies_of
from proofcheck.prove.engine.arithmetic import instances
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import coefficient_of, entries, factors, has_operator, outermost
from proofcheck.terms import (
    ONE,
    TWO,
    ZERO,
    Add,
    Big,
    Div,
    Expect,
    Formula,
    Mul,
    Neg,
    Pow,
    Rel,
    Relation,
    Sym,
    Term,
    add,
    call,
    map_children,
    mul,
    num,
    sub,
    walk,
)

Choice: TypeAlias = Literal["first", "last", "none"]
"""Which average to open in a product of several."""


def _opened(average: Average, poly: Poly, choice: Choice) -> tuple[list[tuple[Term, Term]], Poly]:
    """The polynomial as the average of (factor * body) pairs, plus a rest."""
    inside: list[tuple[Term, Term]] = []
    rest: Poly = {}
    for monomial, value in poly.items():
        alone = sum(power for base, power in monomial if average.body(base) is not None) == 1
        for base, power in reversed(monomial) if choice == "last" else monomial:
            if power >= 1 and (alone or choice != "none") and (body := average.body(base)) is not None:
                inside.append((pl.to_term({pl.merge(monomial, ((base, -1),)): value}), body))
                break
        else:
            rest[monomial] = value
    return inside, rest


def _may_be_a_weight(term: Term) -> bool:
    """An entry such as p_i, or a discount such as q^i."""
    return bool(entries(term)) or (isinstance(term, Pow) and bool(term.exponent.free))


def _known_totals(context: Context, average: Summation, bodies: list[Term]) -> list[tuple[Term, Term]]:
    """Terms whose sum is known, such as probabilities, each with that sum."""
    stated = [theorem.conclusion for theorem in context.known if isinstance(theorem.conclusion, Rel)]
    parts: list[Term] = [entry for body in bodies for entry, bound in entries(body) if not bound & entry.free]
    parts += [factor for body in bodies for factor in factors(body)]
    parts += bodies_of(average, [relation for relation in stated if relation.op == "="])
    floors = (
        fact.conclusion for fact in instances(context, [part for part in parts if isinstance(part, Sym)], quick=True)
    )
    parts += [fact.lhs for fact in floors if isinstance(fact, Rel) and fact.op == ">=" and isinstance(fact.lhs, Add)][
        :1
    ]
    weights = dict.fromkeys(part for part in parts if average.moves(part) and _may_be_a_weight(part))
    totals = [(weight, context.full.term(average.of(weight))) for weight in weights]
    return [(weight, total) for weight, total in totals if not has_operator(total)]


def _spreads(context: Context, average: Average, inside: list[tuple[Term, Term]], rest: Term) -> Iterator[Term]:
    """Bodies whose average is `rest`. Adding a multiple of a known sum is the method of Lagrange multipliers."""
    if isinstance(average, Expectation):
        yield rest
        return
    known = _known_totals(context, average, [body for _, body in inside])
    totals = [*known, (ONE, context.full.term(average.of(ONE)))]
    units = [Div(weight, total) for weight, total in totals if context.signs(context.full.poly(total)) <= POSITIVE]
    bases = [ZERO] if rest is ZERO else [mul(rest, unit) for unit in units]
    yield from bases
    # A multiple of the number of terms can be spread over them even if there may be none.
    if (
        not units
        and (each := coefficient_of(context.full.poly(rest), totals[-1][1]))
        and len(each) == len(context.full.poly(rest))
    ):
        yield pl.to_term(each)
    if len(units) > 2 and rest is not ZERO:
        yield Div(add(*bases[:2]), TWO)
    balances = [weight for weight, total in known if total is ZERO]
    balances += [sub(*units[:2])] if len(units) > 2 or (len(units) == 2 and rest is ZERO) else []
    for balance in balances[:1]:
        for size in list(dict.fromkeys(context.full.term(call("abs", factor)) for factor, _ in inside))[:2]:
            yield from (add(*bases[:1], mul(sign, size, balance)) for sign in (ONE, num(-1)))


def pointwise(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth == 0 or not isinstance(goal, Rel) or goal.op == "!=":
        return None
    normal = context.full.formula(goal)
    if not isinstance(normal, Rel) or not has_operator(normal):
        return None
    poly = context.gap(normal)
    for average in averages_in(context, pl.atoms(poly)):
        choices = [_opened(average, poly, choice) for choice in get_args(Choice)]
        for inside, rest in (choice for place, choice in enumerate(choices) if choice not in choices[:place]):
            if inside and (parts := _parts(context, average, normal.op, inside, pl.to_term(rest), depth - 1)):
                return context.full.conclude(goal, context.full.combine(normal, [[part] for part in parts]))
    return None


def _without_means(term: Term, given: tuple[Term, ...]) -> Term:
    """A term with the same expectation, in which each expectation that enters linearly is replaced by its body."""
    match term:
        case Expect(body, own) if own == given:
            return body
        case Add() | Neg():
            return map_children(term, partial(_without_means, given=given))
        case Big("sum") if is_finite(term):
            return operators.over(term, _without_means(term.body, given))
        case Div(numerator, denominator):
            return Div(_without_means(numerator, given), denominator)
        case Mul(parts):
            for place, part in enumerate(parts):
                if (opened := _without_means(part, given)) is not part:
                    return mul(*parts[:place], opened, *parts[place + 1 :])
    return term


def as_written(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Outcome by outcome, on the bodies as the author wrote them: expanding a variance hides that it is of a square."""
    if depth == 0 or not isinstance(goal, Rel) or goal.op == "!=":
        return None
    conditions = (node.given for node in outermost(goal) if isinstance(node, Expect))
    given = next(conditions, ()) if goal.varies else ()
    opened = Rel(goal.op, _without_means(goal.lhs, given), _without_means(goal.rhs, given))
    proof = (
        context.prove(opened, depth - 1)
        if opened.varies and opened is not goal and bool(given) == goal.varies
        else None
    )
    if proof is None:
        return None
    lifted = Expectation(given).lift(context, proof)
    # A rewriter may act on a sum inside the mean, and not on the sum of the means.
    with suppress(RuleError):
        return context.bare.combine(goal, [[lifted]])
    return context.full.combine(goal, [[lifted]])


def pointwise_at_once(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """The common case, in which little is left to do for one term. It is tried before the costlier tactics."""
    return pointwise(context, goal, min(depth, 1))


def _parts(
    context: Context, average: Average, op: Relation, inside: list[tuple[Term, Term]], rest: Term, depth: int
) -> list[Theorem]:
    """Relations whose gaps add up to the goal's; none if the search fails."""
    integrand = add(*[mul(*pair) for pair in inside])
    for spread in _spreads(context, average, inside, rest):
        if proof := context.prove(Rel(op, context.full.term(add(integrand, spread)), ZERO), depth):
            return [average.lift(context, proof)]
    if isinstance(average, Expectation) and not average.given:
        whole = add(integrand, rest)
        stated = (theorem.conclusion for theorem in context.known if isinstance(theorem.conclusion, Rel))
        inner = (node.given for node in walk(integrand, *stated) if isinstance(node, Expect) and node.given)
        for given in list(dict.fromkeys(inner))[:2]:
            if proof := context.prove(Rel(op, context.full.term(Expect(whole, given)), ZERO), depth):
                return [average.lift(context, proof)]
    if rest is not ZERO and op != "=" and isinstance(average, Summation):
        outside = context.shows(Rel(op, rest, ZERO))
        if outside and (proof := context.prove(Rel(">=", context.full.term(integrand), ZERO), depth)):
            return [average.lift(context, proof), outside]
    return []
