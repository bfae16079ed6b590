"""Multiplying a known relation by a term of known sign, and signs that can be read off a written product."""

from collections.abc import Iterator, Sequence
from itertools import islice

from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.ground import Method
from proofcheck.kernel.normal import gap
from proofcheck.kernel.polynomial import Monomial, Poly
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.arithmetic import QUICK_LIMIT, gather
from proofcheck.prove.averages import averages_in
from proofcheck.prove.shapes import coefficient_of
from proofcheck.prove.small_forms import outline
from proofcheck.prove.small_setting import (
    Setting,
    SignOf,
    by_factors,
    linearly,
    monomial_signs,
    product_of,
    product_sign,
    relation_of,
)
from proofcheck.terms import ZERO, Call, Formula, Neg, Rel, Relation, Term, mul, square

MAX_PRODUCTS = 40
"""Offered to one step. A step that a person takes needs two or three."""

_COMPARISONS: tuple[Relation, ...] = (">", "<", ">=", "<=")


def with_products(setting: Setting, goal: Formula, facts: Sequence[Theorem]) -> Theorem | None:
    """The goal by adding up facts, each perhaps multiplied by something; or from the signs of its factors."""
    if proof := linearly(setting, goal, facts):
        return proof
    if not isinstance(goal, Rel):
        return None
    poly = setting.gap(goal)
    sign_of = signs_from(setting, facts)
    usable = [*facts, *gather(setting, [setting.full.formula(goal)])]
    found = {each.conclusion: each for each in islice(_multiples(setting, poly, usable, sign_of), MAX_PRODUCTS)}
    lemmas = [*found.values(), *monomial_signs(setting, poly), *_absolute_values(setting, poly)]
    if goal.op != "=":
        lemmas += written_signs(setting, goal, sign_of)
    if lemmas and (proof := linearly(setting, goal, [*facts, *lemmas])):
        return proof
    return by_factors(setting, goal, sign_of) if goal.op != "=" else None


def signs_from(setting: Setting, facts: Sequence[Theorem]) -> SignOf:
    """Signs that are plain, or that the facts add up to."""
    known: dict[Term, Theorem | None] = {}

    def sign_of(term: Term) -> Theorem | None:
        if term not in known:
            plain = setting.sign(term)
            found = (linearly(setting, Rel(op, term, ZERO), facts) for op in (_COMPARISONS if facts else ()))
            known[term] = plain if plain and relation_of(plain) else next(filter(None, found), plain)
        return known[term]

    return sign_of


def _multiples(setting: Setting, goal: Poly, facts: Sequence[Theorem], sign_of: SignOf) -> Iterator[Theorem]:
    """Each fact times whatever makes it share terms with the goal, the likeliest first."""
    offers: dict[tuple[Theorem, Term], int] = {}
    for fact in facts:
        if (relation := relation_of(fact)) and (poly := setting.gap(relation)):
            if len(poly) > 1 or relation.op == "=":
                offers.update(((fact, multiplier), shared) for multiplier, shared in _multipliers(setting, goal, poly))
    for (fact, multiplier), _ in sorted(offers.items(), key=lambda offer: -offer[1]):
        if (relation := relation_of(fact)) and relation.op == "=":
            yield setting.full.combine(Rel("=", mul(multiplier, gap(relation)[1]), ZERO), [[multiplier, fact]])
        elif (sign := sign_of(multiplier)) and (product := product_of(setting, [sign, fact])):
            yield product


def _multipliers(setting: Setting, goal: Poly, fact: Poly) -> Iterator[tuple[Term, int]]:
    quotients: dict[Monomial, int] = {}
    for own in fact:
        for wanted in goal:
            quotient = pl.merge(wanted, pl.reciprocal(own))
            quotients[quotient] = quotients.get(quotient, 0) + 1
    divided = {base for monomial in (*goal, *fact) for base, power in monomial if power < 0}
    for quotient, shared in quotients.items():
        whole = all(power > 0 or base in divided for base, power in quotient)
        if not quotient or (shared < 2 and (not whole or (() in fact and quotient in goal))):
            continue
        if all(power > 0 or setting.shows(Rel("!=", base, ZERO)) for base, power in quotient):
            yield pl.monomial_term(quotient), shared
    for atom in pl.atoms(fact):
        own, wanted = coefficient_of(fact, atom), coefficient_of(goal, atom)
        if own and wanted and len(wanted) > 1 and pl.as_constant(own):
            yield pl.to_term(wanted), len(wanted)
    if len(fact) > 1 and (cofactor := _cofactor(setting, goal, fact)):
        yield pl.monomial_term(cofactor), len(goal)


def _cofactor(setting: Setting, goal: Poly, fact: Poly) -> Monomial:
    """What the fact is multiplied or divided by to give the whole goal."""
    if not goal:
        return ()
    (_, wanted), (_, own) = setting.full.factored(goal), setting.full.factored(fact)
    quotient = pl.merge(wanted, pl.reciprocal(own))
    shared = not dict(wanted).keys().isdisjoint(base for base, power in own if power > 0)
    return quotient if shared and all(power > 0 or setting.sign(base) for base, power in quotient) else ()


def _absolute_values(setting: Setting, goal: Poly) -> Iterator[Theorem]:
    """A product is at most the product of the absolute values, and so is its negative."""
    for monomial in goal:
        inside = [
            base.args[0] for base, power in monomial if isinstance(base, Call) and base.function == "abs" and power == 1
        ]
        rest = [factor for factor in monomial if not (isinstance(factor[0], Call) and factor[0].function == "abs")]
        if inside and len(monomial) > 1 and len(inside) + len(rest) == len(monomial):
            sign = product_sign(setting, rest, setting.sign)
            sizes = mul(*[Call("abs", (each,)) for each in inside])
            for signed in (mul(*inside), Neg(mul(*inside))):
                bound = setting.work.ask(Rel("<=", signed, sizes), [], Method.CELLS, QUICK_LIMIT).theorem
                if bound and (sign or not rest) and (product := product_of(setting, [bound, *filter(None, [sign])])):
                    yield product


def written_signs(setting: Setting, goal: Rel, sign_of: SignOf) -> list[Theorem]:
    """The sign of each product that is written in the goal, also under a sum or an expectation."""

    def signs(poly: Poly) -> Iterator[Theorem]:
        for monomial in poly:
            if ((len(monomial) > 1 or (monomial and monomial[0][1] != 1)) and (
                sign := product_sign(setting, monomial, factor_sign)
            )) or (len(monomial) == 1 and (sign := averaged(monomial[0][0]))):
                yield sign

    def averaged(factor: Term) -> Theorem | None:
        for average in averages_in(setting, [factor])[:1]:
            if (body := average.body(factor)) is not None:
                inside = linearly(setting, Rel(">=", body, ZERO), list(signs(outline(setting, body))))
                return inside and average.lift(setting, inside)
        return None

    def factor_sign(factor: Term) -> Theorem | None:
        return sign_of(factor) or averaged(factor)

    return list(signs(outline(setting, gap(goal)[1])))


def by_square_roots(setting: Setting, goal: Formula, facts: Sequence[Theorem]) -> Theorem | None:
    """A <= B from A^2 <= B^2, where B is at least 0 and the facts, not the setting alone, compare the squares."""
    if not isinstance(goal, Rel) or goal.op in ("=", "!=") or not facts:
        return None
    squares = Rel(goal.op, square(goal.lhs), square(goal.rhs))
    compared = linearly(setting, squares, facts)
    if compared is None or linearly(setting, squares):
        return None
    sign = linearly(setting, Rel(">=", goal.rhs if goal.op in ("<", "<=") else goal.lhs, ZERO), facts)
    return sign and setting.work.ask(goal, [compared, sign], Method.CELLS, 4 * QUICK_LIMIT).theorem
