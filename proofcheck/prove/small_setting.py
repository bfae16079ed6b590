"""What a small step may take for granted: the givens, the open hypotheses, and signs that anyone would see."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.ground import Method
from proofcheck.kernel.normal import gap
from proofcheck.kernel.polynomial import Monomial, Poly, Rational
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove import elementary, signs
from proofcheck.prove.arithmetic import QUICK_LIMIT, USUAL_LIMIT, gather
from proofcheck.prove.context import Context, Strategy
from proofcheck.prove.work import Work
from proofcheck.terms import (
    TRUE,
    ZERO,
    Add,
    Call,
    Formula,
    Mul,
    Neg,
    Node,
    Num,
    Pow,
    Rel,
    Relation,
    Term,
    mul,
    num,
)

BARE = Strategy(
    lemmas=(signs.operator_signs, elementary.elementary_signs), unfolds_definitions=False, uses_equations=False
)
"""Ring identities and the linearity of sums and expectations. No equation is used to rewrite."""

SignOf = Callable[[Term], Theorem | None]


class Setting(Context):
    """A context whose quick questions are answered without nonlinear arithmetic."""

    def __init__(self, work: Work, known: Iterable[Theorem], strategy: Strategy = BARE) -> None:
        super().__init__(work, strategy, known)
        self.assumed = frozenset().union(*(theorem.hypotheses for theorem in self.known))
        self.under = cache(self._under)

    def _under(self, **changes: object) -> "Setting":
        return Setting(self.work, self.known, replace(self.strategy, **changes))  # type: ignore[arg-type]

    def _shows(self, condition: Formula) -> Theorem | None:
        if not isinstance(condition, Rel):
            return super()._shows(condition)
        if proof := linearly(self, condition):
            return proof
        poly = self.gap(condition)
        if len(poly) > 1 and (proof := linearly(self, condition, list(monomial_signs(self, poly)))):
            return proof
        return by_factors(self, condition, self.sign) if _has_products(poly) else None


def relation_of(theorem: Theorem) -> Rel | None:
    return theorem.conclusion if isinstance(theorem.conclusion, Rel) and theorem.conclusion.op != "!=" else None


def linearly(setting: Setting, goal: Formula, premises: Sequence[Theorem] = ()) -> Theorem | None:
    """The goal by adding up the premises and what the setting knows, each product being one unknown."""
    normal = setting.full.formula(goal)
    if normal is TRUE:
        return setting.full.conclude(goal)
    stated = [part for premise in premises for part in setting.normalised(premise)]
    for fact in stated:
        if fact.conclusion is normal:
            return setting.full.conclude(goal, fact)
    facts = gather(setting, [normal], stated)
    if proof := _decide(setting, normal, facts):
        return setting.full.conclude(goal, proof)
    if isinstance(goal, Rel) and goal.op != "!=" and premises:
        return _over_one_denominator(setting, goal, [*premises, *facts[len(stated) :]])
    return None


def _decide(setting: Setting, normal: Formula, facts: Sequence[Theorem]) -> Theorem | None:
    for fact in facts:
        if fact.conclusion is normal:
            return fact
    wanted = _unknowns(normal)
    if isinstance(normal, Rel) and all(isinstance(fact.conclusion, Rel) for fact in facts):
        offered = {unknown for fact in facts for unknown in _unknowns(fact.conclusion)}
        if not offered.issuperset(wanted) and not any(isinstance(unknown, Call) for unknown in (*wanted, *offered)):
            return None
    return setting.work.ask(normal, facts, Method.LINEAR, USUAL_LIMIT).theorem


def _unknowns(node: Node) -> list[Node]:
    """The products in a normal form."""
    match node:
        case Num():
            return []
        case Mul((Num(), *rest)):
            return [mul(*rest)]
        case Rel() | Add() | Neg():
            return [unknown for child in node.children for unknown in _unknowns(child)]
    return [node]


def _over_one_denominator(setting: Setting, goal: Rel, premises: Sequence[Theorem]) -> Theorem | None:
    """Normal forms clear each relation's own denominators, after which they may no longer add up."""
    relations = {premise: relation for premise in premises if (relation := relation_of(premise))}
    lowest: dict[Term, Rational] = {}
    for relation in (goal, *relations.values()):
        for base, power in (factor for monomial in setting.gap(relation) for factor in monomial if factor[1] < 0):
            lowest[base] = min(lowest.get(base, 0), power)
    multiplier: Monomial = ()
    for base, power in lowest.items():
        if setting.shows(Rel(">", base, ZERO)):
            multiplier = pl.merge(multiplier, ((base, -power),))
    sign, inverse = (product_sign(setting, each, setting.sign) for each in (multiplier, pl.reciprocal(multiplier)))
    if sign is None or inverse is None:
        return None

    def cleared(relation: Rel) -> Rel:
        return Rel(gap(relation)[0], pl.to_term(setting.full.times(setting.gap(relation), {multiplier: 1})), ZERO)

    facts = [setting.full.combine(cleared(relation), [[sign, premise]]) for premise, relation in relations.items()]
    normal = setting.full.formula(cleared(goal))
    proof = _decide(setting, normal, [part for fact in facts for part in setting.normalised(fact)])
    return proof and setting.full.combine(goal, [[inverse, setting.full.conclude(cleared(goal), proof)]])


def product_of(setting: Setting, factors: Sequence[Theorem]) -> Theorem | None:
    """The gaps of these relations, multiplied together, are at least 0."""
    gaps = [gap(relation) for factor in factors if (relation := relation_of(factor))]
    if len(gaps) < len(factors):
        return None
    ops = {op for op, _ in gaps}
    op: Relation = "=" if "=" in ops else ">" if ops == {">"} else ">="
    return setting.full.combine(Rel(op, mul(*[term for _, term in gaps]), ZERO), [factors])


def power_sign(setting: Setting, base: Term, exponent: Rational, sign_of: SignOf) -> Theorem | None:
    """How base^exponent compares with 0. An even power needs nothing of its base."""
    even = exponent % 2 == 0
    sign = sign_of(base)
    if exponent == 1 or (sign is None and not even):
        return sign
    power = Pow(base, num(exponent))
    op = sign.conclusion.op if sign and isinstance(sign.conclusion, Rel) else ">="
    if even:
        op = ">" if op in ("<", ">", "!=") else ">="
    return setting.work.ask(Rel(op, power, ZERO), [sign] if sign else [], Method.CELLS, QUICK_LIMIT).theorem


def product_sign(setting: Setting, factors: Iterable[tuple[Term, Rational]], sign_of: SignOf) -> Theorem | None:
    """That a product of powers, or else its negative, is at least 0."""
    found = []
    for base, exponent in factors:
        if (sign := power_sign(setting, base, exponent, sign_of)) is None:
            return None
        found.append(sign)
    return product_of(setting, found) if found else None


def monomial_signs(setting: Setting, poly: Poly) -> Iterator[Theorem]:
    for monomial in poly:
        if _has_products({monomial: 1}) and (sign := product_sign(setting, monomial, setting.sign)):
            yield sign


def by_factors(setting: Setting, goal: Rel, sign_of: SignOf) -> Theorem | None:
    """The goal, from the signs of the irreducible factors of its gap."""
    number, factors = setting.full.factored(setting.gap(goal))
    if not number or (len(factors) == 1 and factors[0][1] == 1):
        return None
    sign = product_sign(setting, factors, sign_of)
    return sign and linearly(setting, goal, [sign])


def _has_products(poly: Poly) -> bool:
    return any(len(monomial) > 1 or (monomial and monomial[0][1] != 1) for monomial in poly)
