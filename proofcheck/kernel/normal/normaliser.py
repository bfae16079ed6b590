"""The normal form of terms and formulas, and the rules of algebra that rest on it."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from proofcheck.kernel.normal import binders, matrices, powers
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.indices import Indices
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.kernel.normal.ring import Oracle, Ring
from proofcheck.kernel.sorts import is_integer, is_real
from proofcheck.kernel.theorem import RuleError, Theorem, derive, require
from proofcheck.terms import (
    EULER,
    FALSE,
    INF,
    NEG_INF,
    NEGATED,
    PI,
    TRUE,
    ZERO,
    Add,
    And,
    Big,
    Call,
    Derivative,
    Div,
    Expect,
    Formula,
    If,
    Implies,
    IsInteger,
    Mul,
    Neg,
    Not,
    Num,
    Opaque,
    Or,
    Pow,
    Rel,
    Relation,
    Size,
    Sym,
    Term,
    indicator,
    map_children,
    sub,
)
from proofcheck.terms.traverse import REMEMBERED

Product: TypeAlias = Sequence[Theorem | Term]
"""Factors to multiply: plain terms, and the gaps of relations that are theorems."""


@lru_cache(maxsize=REMEMBERED)
def gap(relation: Rel) -> tuple[Relation, Term]:
    """The relation as `term op 0`, where op is one of >=, >, = and !=."""
    match relation:
        case Rel("<" | "<=" as op, lhs, rhs):
            return ">" if op == "<" else ">=", sub(rhs, lhs)
    return relation.op, relation.lhs if relation.rhs is ZERO else sub(relation.lhs, relation.rhs)


def is_about_infinity(relation: Rel) -> bool:
    return INF in relation.children or NEG_INF in relation.children


class Normaliser(Ring):
    """Normal forms under what one oracle can show. Results are remembered with the theorems that they rest on."""

    def __init__(self, oracle: Oracle, indices: Indices) -> None:
        super().__init__(oracle, indices)
        self._polys: dict[Term, tuple[Poly, tuple[Theorem, ...]]] = {}
        self._formulas: dict[Formula, tuple[Formula, tuple[Theorem, ...]]] = {}
        self.caches = (self._polys, self._formulas)
        """Entries may be deleted, when the oracle has learnt more."""

    def simplify(self, theorem: Theorem) -> Theorem:
        """The theorem in normal form."""
        normal, relied_on = self.tracked_at(self.formula, theorem.conclusion)
        return theorem if normal is theorem.conclusion else derive("algebra", normal, (theorem, *relied_on))

    def conclude(self, goal: Formula, normal: Theorem | None = None) -> Theorem:
        """The goal, from a theorem that states its normal form, or because that form is plainly true."""
        form, relied_on = self.tracked_at(self.formula, goal)
        require(form is (normal.conclusion if normal else TRUE), "the theorem is not the goal's normal form")
        if normal and form is goal:
            return normal
        return derive("algebra", goal, (*([normal] if normal else []), *relied_on))

    def with_normal_indices(self, theorem: Theorem) -> Theorem:
        """The theorem as it is written, but for the indices of its entries, which are in normal form."""
        restated, relied_on = self.tracked(lambda: self.entries_normalised(theorem.conclusion))
        return theorem if restated is theorem.conclusion else derive("algebra", restated, (theorem, *relied_on))

    def restate(self, equation: Theorem, lhs: Term) -> Theorem:
        """The equation with another left side, which has the same normal form."""
        match equation.conclusion:
            case Rel("=", written, rhs):
                if written is lhs:
                    return equation
                differs, relied_on = self.tracked(lambda: self.poly(sub(written, lhs)))
                require(not differs, "the left sides differ")
                return derive("algebra", Rel("=", lhs, rhs), (equation, *relied_on))
        raise RuleError("the premise is no equation")

    def combine(self, goal: Rel, products: Sequence[Product]) -> Theorem:
        """The goal, because its gap is a sum of products that are each 0 or more, plus a number that is too."""
        strict, relied_on = self.tracked(lambda: self._exceeds(goal, products))
        require(strict or gap(goal)[0] != ">", "the goal is strict, and no product is")
        used = [factor for product in products for factor in product if isinstance(factor, Theorem)]
        return derive("algebra", goal, (*used, *relied_on))

    def _exceeds(self, goal: Rel, products: Sequence[Product]) -> bool:
        op, difference = gap(goal)
        require(op != "!=", "a sum of products shows an equation or an inequality")
        rest, strict = self.poly(difference), False
        for product in products:
            kinds, factors = zip(*map(_factor, product), strict=True)
            vanishes = "=" in kinds
            require(vanishes or (op != "=" and set(kinds) <= {">", ">="}), "a product may be negative")
            strict = strict or set(kinds) == {">"}
            rest = pl.minus(rest, self.times(*map(self.poly, factors)))
        left = pl.as_constant(rest) if pl.as_constant(rest) is not None or self.cleared(rest, keep_sign=False) else 0
        if left is None or left < 0 or (op == "=" and left):
            raise RuleError("the products do not add up to the goal")
        return strict or left > 0

    def poly(self, term: Term) -> Poly:
        if (known := self._polys.get(term)) is None:
            self.oracle.spend(1)
            known = self._polys[term] = self.tracked_at(self._poly, term)
        if known[1]:
            self.rely_on(known[1])
        return known[0]

    def _poly(self, term: Term) -> Poly:
        match term:
            case Num(value):
                return pl.constant(value)
            case Sym() | Opaque():
                return self.atom(self.entries_normalised(term))
            case Add(terms):
                return pl.total(map(self.poly, terms))
            case Neg(arg):
                return pl.scale(self.poly(arg), -1)
            case Mul(factors):
                return powers.cancelled(self, self.times(*map(self.poly, factors)))
            case Div(numerator, denominator):
                return powers.cancelled(self, self.times(self.poly(numerator), powers.inverse(self, denominator)))
            case Pow(base, exponent):
                return powers.power(self, base, exponent)
            case Call():
                return self._call(term)
            case If(condition, then, otherwise):
                chosen = self._indicator(self.formula(condition))
                if pl.as_constant(chosen) is not None:
                    return self.poly(then if chosen else otherwise)
                return pl.total((self.poly(otherwise), self.times(chosen, self.poly(sub(then, otherwise)))))
            case Big():
                return binders.big(self, term)
            case Expect():
                return binders.expectation(self, term)
            case Derivative():
                return self.atom(binders.derivative(self, term))
            case Size():
                return self.atom(term)
            case _ if term in (EULER, PI):
                return pl.atom(term)
        raise RuleError(f"{type(term).__name__} has no value to compute with")

    def _call(self, term: Call) -> Poly:
        match term:
            case Call("abs", (arg,)):
                return powers.absolute(self, self.poly(arg))
            case Call("sqrt", (arg,)):
                return powers.rational_power(self, arg, Fraction(1, 2))
            case Call("root", (arg, degree)):
                return powers.root(self, arg, degree)
            case Call("exp", (arg,)):
                return powers.exponential(self, self.poly(arg))
            case Call("log", (arg,)):
                return powers.logarithm(self, self.poly(arg))
            case Call(function) if function in matrices.FUNCTIONS:
                return matrices.normal_form(self, term)
            case Call("floor" | "ceil"):
                return powers.rounded(self, term)
            case Call("max" | "min" as function, args):
                distinct = tuple(sorted(set(map(self.term, args)), key=lambda arg: arg.key))
                values = [value for arg in distinct if (value := pl.as_constant(self.poly(arg))) is not None]
                if len(values) == len(distinct):
                    return pl.constant(max(values) if function == "max" else min(values))
                return self.poly(distinct[0]) if len(distinct) == 1 else self.atom(Call(function, distinct))
        return self.atom(map_children(term, self.term))

    def _indicator(self, event: Formula) -> Poly:
        """The indicator of an event in normal form, as a polynomial in those of `>=` and `=`."""
        one = pl.constant(1)
        match event:
            case And(parts):
                return self.times(*map(self._indicator, parts))
            case Or(parts):
                return pl.minus(one, self.times(*[pl.minus(one, self._indicator(part)) for part in parts]))
            case Not(arg):
                return pl.minus(one, self._indicator(arg))
            case Rel(">" | "!=" as op, lhs, rhs):
                return pl.minus(one, self._indicator(self.formula(Rel(NEGATED[op], lhs, rhs))))
            case Rel(op, lhs, rhs) if rhs is ZERO:
                for value, way in ((one, op), (pl.constant(0), NEGATED[op])):
                    if self.has_sign(self.poly(lhs), way):
                        return value
        return self.atom(indicator(event))

    def formula(self, formula: Formula) -> Formula:
        if (known := self._formulas.get(formula)) is None:
            known = self._formulas[formula] = self.tracked_at(self._formula, formula)
        if known[1]:
            self.rely_on(known[1])
        return known[0]

    def _formula(self, formula: Formula) -> Formula:
        match formula:
            case Rel() if not is_about_infinity(formula):
                op, difference = gap(formula)
                poly = self.cleared(self.poly(difference), keep_sign=op in (">", ">="))
                if pl.as_constant(poly) is not None:
                    return TRUE if self.has_sign(poly, op) else FALSE
                return _in_lowest_terms(op, tuple(poly.items()))
            case Rel("<" | ">=" as op, side, limit) if limit is INF and is_real(side):
                return TRUE if op == "<" else FALSE
            case Rel(op, Derivative() as slope, limit):
                return Rel(op, binders.derivative(self, slope), limit)
            case And(parts) | Or(parts):
                neutral, decisive = (TRUE, FALSE) if isinstance(formula, And) else (FALSE, TRUE)
                kept = tuple(dict.fromkeys(part for part in map(self.formula, parts) if part is not neutral))
                return decisive if decisive in kept else kept[0] if len(kept) == 1 else type(formula)(kept)
            case Implies(premise, conclusion):
                return self.formula(Or((Not(premise), conclusion)))
            case Not(Rel(op, lhs, rhs)):
                return self.formula(Rel(NEGATED[op], lhs, rhs))
            case Not(And(parts) | Or(parts) as whole):
                return self.formula((Or if isinstance(whole, And) else And)(tuple(map(Not, parts))))
            case Not(Not(arg)):
                return self.formula(arg)
            case Not(arg):
                inner = self.formula(arg)
                return FALSE if inner is TRUE else TRUE if inner is FALSE else Not(inner)
            case IsInteger(arg):
                normal = self.term(arg)
                is_number = pl.as_constant(self.poly(arg)) is not None
                return TRUE if is_integer(arg) or is_integer(normal) else FALSE if is_number else IsInteger(normal)
        return formula


@lru_cache(maxsize=REMEMBERED)
def _in_lowest_terms(op: Relation, terms: tuple[tuple[pl.Monomial, pl.Rational], ...]) -> Rel:
    poly = dict(terms)
    unit = pl.content(poly) if op in (">", ">=") else pl.signed_content(poly)
    return Rel(op, pl.to_term(pl.scale(poly, 1 / unit)), ZERO)


def _factor(factor: Theorem | Term) -> tuple[str, Term]:
    """How a factor compares with 0, and its value."""
    if isinstance(factor, Term):
        return ">" if isinstance(factor, Num) and factor.value > 0 else "any", factor
    if not isinstance(factor.conclusion, Rel):
        raise RuleError("only a relation has a gap")
    return gap(factor.conclusion)
