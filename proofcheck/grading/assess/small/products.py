"""Multiplying a known relation by a term of known sign, and signs that can be read off a written product."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import islice

from proofcheck.grading.assess.small.forms import outline
from proofcheck.grading.assess.small.setting import (
    Setting,
    SignOf,
    factor_signs,
    factorised,
    linearly,
    monomial_signs,
    relation_of,
)
from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import Product, gap, is_about_infinity
from proofcheck.kernel.normal.polynomial import Monomial, Poly
from proofcheck.kernel.normal.ring import NONZERO
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.averages.operators import averages_in
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, gather
from proofcheck.prove.shapes import coefficient_of, has_operator, leaves
from proofcheck.terms import ZERO, Call, Formula, Neg, Rel, Relation, Term, mul, walk

MAX_PRODUCTS = 40
"""Offered to one step. A step that a person takes needs two or three."""

_COMPARISONS: tuple[tuple[Relation, Relation], ...] = ((">=", ">"), ("<=", "<"))


def with_products(setting: Setting, goal: Formula, facts: Sequence[Theorem]) -> Theorem | None:
    """The goal by adding up facts, each perhaps multiplied by something; or from the signs of its factors."""
    if proof := linearly(setting, goal, facts):
        return proof
    if not isinstance(goal, Rel) or is_about_infinity(goal):
        return None
    poly, sign_of = setting.gap(goal), signs_from(setting, facts)
    usable = [*facts, *setting.known, *gather(setting, [setting.full.formula(goal)])]
    products: list[Product] = []
    for target in (poly, *_remainders(setting, poly, facts)):
        products += [*islice(_multiples(setting, target, usable, sign_of), MAX_PRODUCTS)]
        products += monomial_signs(setting, target)
        if goal.op != "=":
            products += [*_absolute_values(setting, target), *filter(None, [factorised(setting, target, sign_of)])]
            products += written_signs(setting, goal, sign_of) if target is poly else []
        if products and (proof := linearly(setting, goal, facts, products)):
            return proof
    return None


def _remainders(setting: Setting, goal: Poly, facts: Sequence[Theorem]) -> Iterator[Poly]:
    """What is left to show once the fact that is most like the goal has been taken away."""
    polys = [setting.gap(relation) for fact in reversed(facts) if (relation := relation_of(fact))]
    closest = max(polys, key=lambda poly: len(poly.keys() & goal.keys() - {()}), default={})
    for monomial in islice((each for each in closest if each and each in goal), 1):
        if rest := pl.minus(goal, pl.scale(closest, Fraction(goal[monomial]) / closest[monomial])):
            yield rest


def signs_from(setting: Setting, facts: Sequence[Theorem]) -> SignOf:
    """Signs that are plain, or that the facts add up to."""

    @cache
    def sign_of(term: Term) -> Theorem | None:
        if (plain := setting.sign(term)) and relation_of(plain):
            return plain
        own = set(leaves(term))
        near = [
            each
            for each in facts
            if relation_of(each) and own.issuperset(leaves(setting.full.formula(each.conclusion)))
        ]
        for weak, strict in _COMPARISONS if near else ():
            if proof := linearly(setting, Rel(weak, term, ZERO), near, quick=True):
                return linearly(setting, Rel(strict, term, ZERO), near, quick=True) or proof
        return plain

    return sign_of


def _multiples(setting: Setting, goal: Poly, facts: Sequence[Theorem], sign_of: SignOf) -> Iterator[Product]:
    """Each fact times whatever makes it share terms with the goal, the likeliest first."""
    offers: dict[tuple[Theorem, Monomial], int] = {}
    relations = {fact: relation for fact in facts if (relation := relation_of(fact))}
    for fact in {tuple(setting.gap(relation).items()): fact for fact, relation in reversed(relations.items())}.values():
        poly, equation = setting.gap(relations[fact]), relations[fact].op == "="
        if len(poly) > 1 or (poly and equation):
            question = ("multipliers", relations[fact], *goal.items())
            found = setting.memory.recall(question, partial(_multipliers, setting, goal, poly, equation))
            offers.update(((fact, each), shared) for each, shared in found or ())
    for (fact, multiplier), _ in sorted(offers.items(), key=lambda offer: -offer[1]):
        if relations[fact].op == "=":
            yield [pl.monomial_term(multiplier), fact]
        elif signs := factor_signs(setting, multiplier, sign_of):
            yield [*signs, fact]


def _multipliers(setting: Setting, goal: Poly, fact: Poly, equation: bool) -> list[tuple[Monomial, int]]:
    """Each with the number of the goal's terms that it accounts for."""
    found = []
    quotients = Counter(pl.merge(wanted, pl.reciprocal(own)) for own in fact for wanted in goal)
    divided = {base for monomial in (*goal, *fact) for base, power in monomial if power < 0}
    for quotient, shared in quotients.items():
        whole = all(power > 0 or base in divided for base, power in quotient)
        idle = () in fact and quotient in goal and not equation
        if shared > 1 or (whole and not idle):
            found.append((quotient, shared))
    for atom in pl.atoms(fact):
        weight = coefficient_of(goal, atom) or {}
        if len(weight) > 1 and pl.as_constant(coefficient_of(fact, atom) or {}):
            found.append((((pl.to_term(weight), 1),), len(weight)))
    if len(fact) > 1 and goal:
        (_, wanted), (_, own) = setting.factored(goal), setting.factored(fact)
        if any(power > 0 and base in dict(wanted) for base, power in own):
            found.append((pl.merge(wanted, pl.reciprocal(own)), len(goal)))
    return [(multiplier, shared) for multiplier, shared in found if multiplier and _can_divide(setting, multiplier)]


def _can_divide(setting: Setting, multiplier: Monomial) -> bool:
    return all(power > 0 or setting.signs(setting.full.poly(base)) <= NONZERO for base, power in multiplier)


def _absolute_values(setting: Setting, goal: Poly) -> Iterator[Product]:
    """A product is at most the product of the absolute values, and so is its negative."""
    for monomial in goal:
        sizes = [base for base, power in monomial if isinstance(base, Call) and base.function == "abs" and power == 1]
        if sizes and len(monomial) > 1:
            signs = factor_signs(setting, [each for each in monomial if each[0] not in sizes], setting.sign)
            inside = mul(*[size.args[0] for size in sizes])
            for signed in (inside, Neg(inside)) if signs is not None else ():
                if bound := setting.work.ask(Rel("<=", signed, mul(*sizes)), [], Method.CELLS, QUICK_LIMIT).theorem:
                    yield [bound, *(signs or ())]


def radicand_signs(setting: Setting, formulas: Sequence[Formula]) -> list[Theorem]:
    """What is under a root is at least 0 where it is written as a sum of squares, which its normal form may hide."""
    radicands = [node.args[0] for node in walk(*formulas) if isinstance(node, Call) and node.function == "sqrt"]
    squares = filter(_is_a_squared_norm, dict.fromkeys(radicands))
    wanted = (Rel(">=", each, ZERO) for each in radicands if has_operator(each))
    return [
        proof
        for each in wanted
        if (proof := linearly(setting, each, products=written_signs(setting, each, setting.sign)))
    ] + [proof for each in squares if (proof := setting.engine.prove(Rel(">=", each, ZERO), 1))]


def _is_a_squared_norm(term: Term) -> bool:
    match term:
        case Call("trace", (Call("matmul", (Call("transpose", (vector,)), same)),)):
            return vector is same
    return False


def written_signs(setting: Setting, goal: Rel, sign_of: SignOf) -> list[Product]:
    """The sign of each product that is written in the goal, also under a sum or an expectation."""

    def signs(poly: Poly) -> list[Product]:
        return [found for monomial in poly if (found := factor_signs(setting, monomial, factor_sign))]

    def factor_sign(factor: Term) -> Theorem | None:
        if sign := sign_of(factor):
            return sign
        for average in averages_in(setting, [factor])[:1]:
            if (body := average.body(factor)) is not None:
                inside = linearly(setting, Rel(">=", body, ZERO), products=signs(outline(setting, body)))
                return inside and average.lift(setting, inside)
        return None

    return signs(outline(setting, gap(goal)[1]))
