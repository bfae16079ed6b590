"""What a small step may take for granted: the givens, the open hypotheses, and signs that anyone would see."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from typing import TypeAlias

from proofcheck.grading.assess.small.weights import Column, vanishing_sum
from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import Product, gap, is_about_infinity
from proofcheck.kernel.normal.polynomial import Monomial, Poly, Rational
from proofcheck.kernel.normal.ring import MAX_EXPANDED_POWER
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, separate
from proofcheck.prove.algebra import elementary, signs
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, USUAL_LIMIT, gather
from proofcheck.prove.engine.context import Context, Strategy
from proofcheck.prove.engine.work import Work
from proofcheck.prove.strategy import FULL
from proofcheck.terms import (
    ONE,
    TRUE,
    ZERO,
    Add,
    And,
    Call,
    Expect,
    Formula,
    If,
    Mul,
    Neg,
    Node,
    Not,
    Or,
    Pow,
    Rel,
    Relation,
    Term,
    mul,
    num,
)
from proofcheck.terms.traverse import REMEMBERED


def _plain_lemmas(context: Context, atom: Term) -> Iterator[Theorem]:
    """The signs and sizes of one atom, where their conditions plainly hold."""
    for lemma in (*signs.operator_signs(context, atom), *elementary.elementary_signs(context, atom)):
        yield from filter(None, map(context.detach, separate(lemma)))


BARE = Strategy(conditions=FULL.conditions, lemmas=(_plain_lemmas,), uses_equations=False)
"""Ring identities, definitions, and the linearity of sums and expectations. No other equation is used to rewrite."""

_UNEQUAL: tuple[Relation, ...] = (">", "<")

SignOf: TypeAlias = Callable[[Term], Theorem | None]
Finish: TypeAlias = Callable[["Setting", Formula, Sequence[Theorem]], Theorem | None]
"""How a step is closed once a rule has given its lemmas."""


class Setting(Context):
    """A context whose quick questions are answered without nonlinear arithmetic."""

    def __init__(self, work: Work, known: Iterable[Theorem], strategy: Strategy = BARE) -> None:
        self.fractions: list[Theorem] = []
        """What is known with denominators, as it was written: its normal form has cleared them."""
        super().__init__(work, strategy, known)
        relations = ((each, relation_of(each)) for each in self.known)
        self.fractions = [each for each, relation in relations if relation and _denominators([self.gap(relation)])]
        self.assumed = frozenset().union(*(theorem.hypotheses for theorem in self.known))
        self.under = cache(self._under)

    def _under(self, **changes: object) -> "Setting":
        return Setting(self.work, self.known, replace(self.strategy, **changes))  # type: ignore[arg-type]

    def sign(self, term: Term) -> Theorem | None:
        return self.memory.recall(("sign", term), partial(super().sign, term))

    def factored(self, poly: Poly) -> tuple[Rational, Monomial]:
        return self.memory.recall(("factored", *poly.items()), lambda: self.full.factored(poly)) or (0, ())

    def scaled(self, poly: Poly, monomial: Monomial, sign: int) -> Poly:
        if not monomial:
            return poly if sign == 1 else pl.scale(poly, sign)
        question = ("scaled", monomial, sign, *poly.items())
        return self.memory.recall(question, lambda: self.full.times(poly, {monomial: sign})) or {}

    @cached_property
    def engine(self) -> Context:
        return Context(self.work, FULL, self.known)

    def _shows(self, condition: Formula) -> Theorem | None:
        if isinstance(condition, Rel) and isinstance(condition.lhs, Expect) and is_about_infinity(condition):
            return self.engine.shows(condition)  # Nobody asks a student to show that each mean on the way exists.
        if not isinstance(condition, Rel) or is_about_infinity(condition):
            return super()._shows(condition)
        poly = self.gap(condition)
        if not _has_products(poly):
            return linearly(self, condition, quick=True)
        products = [*monomial_signs(self, poly), *filter(None, [factorised(self, poly, self.sign)])]
        return linearly(self, condition, products=products, quick=True)


def relation_of(theorem: Theorem) -> Rel | None:
    """Its conclusion, if that is an equation or an inequality between numbers."""
    relation = theorem.conclusion
    return relation if isinstance(relation, Rel) and relation.op != "!=" and not is_about_infinity(relation) else None


def linearly(
    setting: Setting,
    goal: Formula,
    premises: Sequence[Theorem] = (),
    products: Sequence[Product] = (),
    *,
    quick: bool = False,
) -> Theorem | None:
    """The goal by adding up the premises, the products and what the setting knows. Each monomial is one unknown."""
    ring = setting.full
    normal = ring.formula(goal)
    if normal is TRUE:
        return ring.conclude(goal)
    forms = {ring.formula(premise.conclusion): premise for premise in premises}
    if normal in forms:
        return ring.conclude(goal, ring.simplify(forms[normal]))
    background = gather(setting, [normal, *forms], quick=quick)
    facts = [*forms.values(), *background]
    if isinstance(goal, Rel) and not is_about_infinity(goal):
        summands = [*([fact] for fact in (*facts, *setting.fractions) if relation_of(fact)), *products]
        if proof := _by_weights(setting, goal, summands):
            return proof
        considered = (
            *normal.children,
            *forms,
            *(fact.conclusion for fact in background if not quick or fact in setting.facts),
        )
        if products:
            considered = tuple(each for each in considered if not isinstance(each, Or))
        if not any(map(_needs_cases, considered)) and not _needs_integers(goal, facts):
            return None
    facts += filter(None, (product_of(setting, product) for product in products))
    stated = [part for fact in facts for part in setting.normalised(fact)]
    proof = setting.work.ask(normal, stated, Method.LINEAR, USUAL_LIMIT).theorem
    return proof and ring.conclude(goal, proof)


def _by_weights(setting: Setting, goal: Rel, summands: Sequence[Product]) -> Theorem | None:
    if goal.op == "!=":
        sides = (_by_weights(setting, Rel(op, goal.lhs, goal.rhs), summands) for op in _UNEQUAL)
        side = next(filter(None, sides), None)
        return side and setting.work.ask(goal, [side], Method.LINEAR, QUICK_LIMIT).theorem
    if proof := _added_up(setting, goal, summands):
        return proof
    normal = setting.full.formula(goal)
    cleared = isinstance(normal, Rel) and _denominators([setting.gap(goal)]) and _added_up(setting, normal, summands)
    return setting.full.conclude(goal, cleared) if isinstance(cleared, Theorem) else None


def _needs_integers(goal: Rel, facts: Sequence[Theorem]) -> bool:
    """Between integers, a strict inequality holds by a whole unit."""
    strict = [each for fact in facts if isinstance(each := fact.conclusion, Rel) and each.op in ("<", ">")]
    return is_integer(goal.lhs) and is_integer(goal.rhs) and any(is_integer(each.lhs) for each in strict)


@lru_cache(maxsize=REMEMBERED)
def _needs_cases(node: Node) -> bool:
    """Whether a normal form holds a connective, or a function that z3 takes by cases."""
    if isinstance(node, Rel) and node.op == "!=":
        return True
    if isinstance(node, Rel | Add | Neg | Mul):
        return any(map(_needs_cases, node.children))
    return isinstance(node, And | Or | Not | If) or (isinstance(node, Call) and node.function in ("abs", "max", "min"))


def _denominators(polys: Iterable[Poly]) -> dict[Term, Rational]:
    lowest: dict[Term, Rational] = {}
    for base, power in (factor for poly in polys for monomial in poly for factor in monomial if factor[1] < 0):
        lowest[base] = min(lowest.get(base, 0), power)
    return lowest


def _added_up(setting: Setting, goal: Rel, summands: Sequence[Product]) -> Theorem | None:
    ring, op = setting.full, gap(goal)[0]
    valued = [(product, *_value(setting, product)) for product in (*summands, [ONE])]
    valued = [(product, poly, kind) for product, poly, kind in valued if poly and (op != "=" or kind == "=")]
    target = setting.gap(goal)
    # Fractions with a sum below have no one form, so everything is compared over a common denominator.
    scale: Monomial = ()
    for base, power in _denominators([target, *(poly for _, poly, _ in valued)]).items():
        if isinstance(base, Add) and setting.shows(Rel("!=" if op == "=" else ">", base, ZERO)):
            scale = pl.merge(scale, ((base, -power),))
    signed = [
        (product, poly, kind, sign) for product, poly, kind in valued for sign in ((1, -1) if kind == "=" else (1,))
    ]
    columns = [Column(setting.scaled(poly, scale, sign), kind == ">") for _, poly, kind, sign in signed]
    weights = vanishing_sum([*columns, Column(setting.scaled(target, scale, -1), op != ">")])
    if weights is None:
        return _both_ways(setting, goal, summands) if op == "=" else None
    own = weights.pop(len(columns), 0)
    chosen = [[num(Fraction(weight * signed[at][3]) / (own or 1)), *signed[at][0]] for at, weight in weights.items()]
    if own:
        return ring.combine(goal, chosen)
    absurd = ring.simplify(ring.combine(Rel(">", ZERO, ZERO), chosen))
    return setting.work.ask(goal, [absurd], Method.CELLS, QUICK_LIMIT).theorem


def _both_ways(setting: Setting, goal: Rel, summands: Sequence[Product]) -> Theorem | None:
    below = _added_up(setting, Rel("<=", goal.lhs, goal.rhs), summands)
    above = below and _added_up(setting, Rel(">=", goal.lhs, goal.rhs), summands)
    return below and above and setting.work.ask(goal, [below, above], Method.LINEAR, QUICK_LIMIT).theorem


def _factors(product: Product) -> tuple[Relation, list[Term]]:
    """How the product compares with 0, and its factors. A plain term is positive, or multiplies an equation."""
    gaps = [gap(each.conclusion) for each in product if isinstance(each, Theorem) and isinstance(each.conclusion, Rel)]
    ops = {op for op, _ in gaps}
    terms = [*(term for _, term in gaps), *(each for each in product if isinstance(each, Term))]
    return "=" if "=" in ops else ">" if ops <= {">"} else ">=", terms


def _value(setting: Setting, product: Product) -> tuple[Poly, Relation]:
    op, terms = _factors(product)
    return setting.full.poly(mul(*terms)), op


def product_of(setting: Setting, product: Product) -> Theorem | None:
    """The gaps of these relations, multiplied together, are at least 0."""
    if any(isinstance(each, Theorem) and not relation_of(each) for each in product):
        return None
    op, terms = _factors(product)
    return setting.full.combine(Rel(op, mul(*terms), ZERO), [product])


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
    goal = Rel(op, power, ZERO)
    if sign and relation_of(sign) and op == ">" and setting.full.formula(goal) is TRUE:
        return setting.full.conclude(goal)
    if sign and relation_of(sign) and exponent.denominator == 1 and 0 < exponent <= MAX_EXPANDED_POWER:
        return setting.full.combine(goal, [[sign] * int(exponent)])
    return setting.work.ask(goal, [sign] if sign else [], Method.CELLS, QUICK_LIMIT).theorem


def factor_signs(setting: Setting, factors: Iterable[tuple[Term, Rational]], sign_of: SignOf) -> list[Theorem] | None:
    """The sign of each power. Their gaps multiply to the product of the powers, or else to its negative."""
    found = []
    for base, exponent in factors:
        if (sign := power_sign(setting, base, exponent, sign_of)) is None or not relation_of(sign):
            return None
        found.append(sign)
    return found


def monomial_signs(setting: Setting, poly: Poly) -> Iterator[Product]:
    for monomial in poly:
        if _has_products({monomial: 1}) and (signs := factor_signs(setting, monomial, setting.sign)):
            yield signs


def factorised(setting: Setting, poly: Poly, sign_of: SignOf) -> Product | None:
    """The signs of the irreducible factors."""
    number, factors = setting.factored(poly)
    whole = len(factors) == 1 and factors[0][1] == 1
    return factor_signs(setting, factors, sign_of) if number and len(poly) > 1 and not whole else None


def _has_products(poly: Poly) -> bool:
    return any(len(monomial) > 1 or (monomial and monomial[0][1] != 1) for monomial in poly)
