"""A function is positive where it rises away from a point at which it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.normal.polynomial import Monomial
from proofcheck.kernel.rules.real_functions import mean_value
from proofcheck.kernel.theorem import Theorem, conjoin, discharge, generalise, modus_ponens
from proofcheck.prove.sampling.floats import Points
from proofcheck.prove.scalar.anchors import critical_points, simple_points
from proofcheck.prove.scalar.forms import functions, grouped, kinds
from proofcheck.prove.scalar.goal import Goal
from proofcheck.prove.scalar.samples import between, with_inner_variable
from proofcheck.prove.shapes import is_call, is_exponential, is_function
from proofcheck.terms import (
    ONE,
    ZERO,
    Add,
    And,
    Call,
    Div,
    Forall,
    Implies,
    Mul,
    Neg,
    Pow,
    Rel,
    Relation,
    Sym,
    Term,
    add,
    conjuncts,
    fresh,
    mul,
    substitute,
    walk,
    within,
)
from proofcheck.terms.derivatives import differentiate

MAX_ANCHORS_TRIED = 3
MAX_ANCHOR_EXCESS = 20
"""An anchor that is much longer to write than the goal makes nothing simpler."""
MIRRORED: dict[Relation, Relation] = {">": "<", ">=": "<=", "=": "="}


@dataclass(frozen=True)
class Form:
    """The gap divided by a positive term, as a function of one variable."""

    variable: Sym
    divisor: Term
    body: Term
    hardness: float
    """About how many functions its derivative holds."""


def _summands(term: Term) -> list[Term]:
    if isinstance(term, Add | Neg):
        return [leaf for child in term.children if isinstance(child, Term) for leaf in _summands(child)]
    return [term]


def _ways_of_derivative(term: Term, x: Sym) -> frozenset[str]:
    """That of a linear multiple of a logarithm is a sum, not a product, of the two ways."""
    ways = kinds(differentiate(term, x), x)
    if ways == {"log", "bare"} and isinstance(term, Mul) and is_call(term.factors[-1], "log"):
        return frozenset({"log"}) if x not in differentiate(mul(*term.factors[:-1]), x).free else ways
    return ways


def _hardness(body: Term, x: Sym) -> float:
    """Arithmetic decides the sign of a derivative that depends on x in one way only. Products of ways are worst."""
    each = [_ways_of_derivative(part, x) for part in _summands(body)]
    ways = frozenset().union(*each)
    mixed = sum(max(len(found) - 1, 0) for found in each)
    in_exponent = any(isinstance(node, Pow) and x in node.exponent.free and node.base.free for node in walk(body))
    return in_exponent + max(len(ways) - 1, 0) + mixed + 0.4 * len(ways - {"bare"}) + len(body.key) / 1e4


def forms(goal: Goal, x: Sym) -> Iterator[Form]:
    """Differentiating removes a logarithm that stands alone, and shortens a polynomial that no exp multiplies."""
    region = goal.region
    groups = grouped(goal.poly, lambda atom: is_function(atom) and x in atom.free)
    terms = {key: pl.to_term(coefficient) for key, coefficient in groups.items()}
    below = tuple(factor for factor in pl.lowest_powers(goal.poly) if factor[1] < 0 and x in factor[0].free)
    divisors: list[tuple[Monomial, Term]] = [((), ONE)]
    divisors += [((), term) for key, term in terms.items() if key and x in term.free]
    divisors += [(key, ONE) for key in terms if key and all(is_exponential(atom) for atom, _ in key)]
    divisors += (
        [((), pl.monomial_term(algebraic))] if (algebraic := tuple(f for f in below if not functions(f[0]))) else []
    )
    for shift, divisor in dict.fromkeys(divisors):
        signs = set(region.points.signs(divisor).tolist())
        if {-1, 1} <= signs:
            continue
        divisor = Neg(divisor) if -1 in signs else divisor
        parts = {
            pl.merge(key, pl.reciprocal(shift)): term if divisor is ONE else _quotient(goal, term, divisor)
            for key, term in terms.items()
        }
        body = add(*(mul(term, pl.monomial_term(key)) if key else term for key, term in parts.items()))
        yield Form(x, mul(divisor, pl.monomial_term(shift)), body, _hardness(body, x))
    if (written := gap(goal.relation)[1]) is not goal.term and any(functions(base) for base, _ in below):
        yield Form(x, ONE, written, _hardness(written, x))


def _quotient(goal: Goal, term: Term, divisor: Term) -> Term:
    return ONE if term is divisor else Neg(ONE) if Neg(term) is divisor else goal.region.full.term(Div(term, divisor))


def _anchors(goal: Goal, form: Form, simple: list[Term]) -> Iterator[Term]:
    """Points at which the function is not negative and from which, as far as the samples tell, it rises."""
    points, x = goal.region.points, form.variable
    slope = differentiate(form.body, x)
    rising, here = points.signs(slope), points.value(x)
    seen = set()
    for anchor in chain(simple, critical_points(goal.region, slope, x)):
        there = points.value(anchor)
        with np.errstate(all="ignore"):
            if there.tobytes() in seen or not np.isfinite(there).all() or (rising * (here - there) < -1e-9).any():
                continue
            seen.add(there.tobytes())
            start = points.replacing(x, there).signs(form.body)
            on_the_way = points.replacing(x, between(there, here, 1)).signs(slope) * np.sign(here - there)
        if (
            (start >= 0).mean() > 0.7
            and _is_defined(points.replacing(x, there), form.body)
            and not (start < 0).any()
            and not (on_the_way < 0).any()
        ):
            normal = goal.region.full.term(anchor)
            if len(normal.key) <= len(goal.term.key) + MAX_ANCHOR_EXCESS:
                yield normal


def _is_defined(points: Points, body: Term) -> bool:
    """Floats give 1 / log 0 a value."""
    return all(np.isfinite(points.value(atom)).any() for atom in walk(body) if isinstance(atom, Div | Pow | Call))


def by_derivative(goal: Goal) -> Theorem | None:
    if not goal.region.points.count:
        return None
    moving = [x for x in goal.variables if any(x in atom.free for atom in functions(goal.term))]
    smooth = [x for x in goal.variables if not _jumps(goal.term, x)]
    others = {x: sum(x not in atom.free for atom in functions(goal.term)) for x in smooth}
    ranked = sorted(
        (form for x in smooth for form in forms(goal, x)),
        key=lambda form: form.hardness + 0.3 * others[form.variable] + (form.variable not in moving),
    )
    simple: dict[Sym, list[Term]] = {}

    def options() -> Iterator[tuple[Form, Term]]:
        for form in ranked:
            x = form.variable
            goal.region.work.spend(15)
            simple[x] = simple.get(x) or list(dict.fromkeys(simple_points(goal, x)))
            yield from ((form, anchor) for anchor in islice(_anchors(goal, form, simple[x]), 1))

    for form, anchor in islice(options(), MAX_ANCHORS_TRIED):
        if proof := _from_anchor(goal, form, anchor):
            return proof
    return None


def _jumps(term: Term, x: Sym) -> bool:
    return any(is_call(node, "factorial", "binom", "floor", "ceil") and x in node.free for node in walk(term))


def _from_anchor(goal: Goal, form: Form, anchor: Term) -> Theorem | None:
    divisor = goal.region.shows(Rel(">", form.divisor, ZERO))
    t = inner_variable(goal)
    proof = divisor and rises(goal, substitute(form.body, {form.variable: t}), t, anchor, form.variable)
    return proof and divisor and goal.region.full.combine(goal.relation, [[proof, divisor]])


def inner_variable(goal: Goal) -> Sym:
    taken = goal.search.inner_variables
    taken.append(fresh(Sym(f"\\xi_{{{len(taken) + 1}}}"), *goal.region.variables))
    return taken[-1]


def rises(goal: Goal, body: Term, t: Sym, anchor: Term, end: Term) -> Theorem | None:
    """The goal's sign for the body at `end`, from its sign at the anchor and that of its derivative between them."""
    region = goal.region
    start = substitute(body, {t: anchor})
    strictly = goal.op == ">" and (region.points.replacing(t, region.points.value(anchor)).signs(body) == 0).any()
    apart = region.shows(Rel("!=", end, anchor)) if strictly else None
    strictly = apart is not None
    op: Relation = ">" if strictly else "=" if goal.op == "=" else ">="
    premises = [goal.then(Rel(">=", start, ZERO) if strictly else goal.signed(start))]
    for lower, upper, slope in ((anchor, end, op), (end, anchor, MIRRORED[op])):
        if not premises[-1]:
            return None
        if one_sided := region.shows(Rel(">" if strictly else ">=", upper, lower)):
            proof = _monotone(goal, body, t, lower, upper, slope) if len(premises) == 1 else None
            return goal.follows(goal.signed(substitute(body, {t: end})), [*premises, one_sided, proof])
        if not region.points.refutes(Rel(">=", lower, upper)) and region.shows(Rel(">=", lower, upper)):
            continue
        premises.append(_monotone(goal, body, t, lower, upper, slope))
    premises += [apart] if strictly else []
    return goal.follows(goal.signed(substitute(body, {t: end})), premises)


def _monotone(goal: Goal, body: Term, t: Sym, lower: Term, upper: Term, op: Relation) -> Theorem | None:
    """The conclusion of the mean value theorem."""
    region = goal.region
    law = mean_value(body, t, lower, upper, op)
    match law.conclusion:
        case Implies(And((Forall(body=continuous), Forall(body=Implies(inside, And((*smooth, Rel() as sloped))))))):
            pass
        case _:
            return None
    points = with_inner_variable(region.points, t, lower, upper)
    closed = region.assuming(*within(t, lower, upper), points=points) if conjuncts(continuous) else region
    if not (unbroken := closed.shows(continuous)):
        return None
    interior = region.assuming(inside, points=points)
    defined = list(map(interior.shows, smooth))
    if not all(defined) or not (proof := goal.then(sloped, interior)):
        return None
    everywhere = discharge(conjoin(*filter(None, defined), proof), inside)
    return modus_ponens(law, *(generalise(each, t, lower, upper) for each in (unbroken, everywhere)))


def from_infinity(goal: Goal) -> Theorem | None:
    """A gap that tends to its least value as x grows is a function of 1/x that starts there."""
    region = goal.region
    for x in goal.variables if region.points.count and "1/x" not in goal.used else ():
        if _jumps(goal.term, x) or not any(is_call(atom, "log") and x in atom.free for atom in functions(goal.term)):
            continue
        if not region.shows(Rel(">", x, ZERO)):
            continue
        t = inner_variable(goal)
        points = region.points.replacing(t, region.points.value(Div(ONE, x)))
        near = region.assuming(Rel(">", t, ZERO), Rel("=", mul(t, x), ONE), points=points)
        turned = Goal(goal.search, near, goal.signed(substitute(goal.term, {x: Div(ONE, t)})), goal.depth)
        for form in sorted(forms(turned, t), key=lambda form: form.hardness):
            if next(_anchors(turned, form, [ZERO]), None) is ZERO:
                divisor = region.shows(Rel(">", substitute(form.divisor, {t: Div(ONE, x)}), ZERO))
                proof = divisor and rises(goal, form.body, t, ZERO, Div(ONE, x))
                return proof and divisor and region.full.combine(goal.relation, [[proof, divisor]])
    return None
