"""Adding up multiples of known inequalities so that the norms, means and values of functions in a goal cancel."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.engine.arithmetic import by_arithmetic, instances
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.work import OutOfWork
from proofcheck.prove.shapes import coefficient_of, has_inner_product, has_operator, leaves
from proofcheck.terms import TWO, ZERO, Big, Div, Formula, Mul, Node, Pow, Rel, Sym, Term, mul, sub, symbol_names

MAX_COMBINED = 3
"""So many inequalities may be added up in one step."""
MAX_REMAINDERS = 24
MIN_OPERATORS = 3
"""With fewer sums or means than this in a goal, z3 finds the multiples sooner."""
MAX_WORK = 1_500


class Elimination:
    """Takes multiples of inequalities from the goal, each to cancel an unknown value, and proves what is left."""

    def __init__(self, context: Context, facts: Sequence[Theorem], names: set[str], *, quick: bool = False) -> None:
        """`names` are the functions whose values must cancel. A `quick` search spends no tactic on what is left."""
        self._quick = quick
        self._context, self._facts, self._names = context, facts, names
        self._tried: set[Term] = set()

    def prove(self, goal: Rel) -> Theorem | None:
        context = self._context
        if goal.op == "=":
            halves = [self.prove(Rel(op, goal.lhs, goal.rhs)) for op in ("<=", ">=")]
            return by_arithmetic(context, goal, filter(None, halves)) if all(halves) else None
        if goal.op == "!=":
            return None
        normal = [part for fact in self._facts for part in context.normalised(fact)]
        normal += [*context.facts, *instances(context, [context.full.formula(goal)])]
        usable = {
            fact.conclusion: fact
            for fact in normal
            if isinstance(fact.conclusion, Rel)
            and fact.conclusion.op in (">", ">=")
            and any(map(self._is_unknown, leaves(fact.conclusion)))
        }
        for count in range(int(self._quick), min(len(usable), MAX_COMBINED) + 1):
            if products := self._products(goal.op in ("<", ">"), context.gap(goal), list(usable.values()), count):
                return context.full.combine(goal, products)
        return None

    def _is_unknown(self, atom: Node) -> bool:
        return has_operator(atom) or not self._names.isdisjoint(symbol_names(atom))

    def _obstacles(self, poly: pl.Poly) -> list[Term]:
        """The atoms that keep the polynomial from being a sum of squares of vectors."""
        atoms = pl.atoms(poly)
        if values := [atom for atom in atoms if isinstance(atom, Sym) and atom.name in self._names]:
            return list(values)
        found: list[Term] = []
        for atom in atoms:
            match atom:
                case Big("max") if not self._names.isdisjoint(symbol_names(atom)):
                    found += [] if self._context.full.has_sign(coefficient_of(poly, atom) or {}, ">=") else [atom]
                case Big("sum", body=Pow(Sym(), power)) if power is TWO:
                    found += [] if self._context.full.has_sign(coefficient_of(poly, atom) or {}, ">=") else [atom]
                case Big("sum", body=Mul((Sym() as first, Sym() as second))):
                    squares = (self._context.full.term(replace(atom, body=Pow(each, TWO))) for each in (first, second))
                    found += [] if all(each in atoms for each in squares) else [atom]
        return found

    def _products(self, strict: bool, poly: pl.Poly, facts: list[Theorem], count: int) -> list[list[Theorem]] | None:
        context = self._context
        unknown = [atom for atom in pl.atoms(poly) if self._is_unknown(atom)]
        obstacles = self._obstacles(poly)
        if count == 0:
            left = pl.to_term(poly)
            if obstacles or left in self._tried or len(self._tried) >= MAX_REMAINDERS:
                return None
            self._tried.add(left)
            remainder = Rel(">" if strict else ">=", left, ZERO)
            proof = context.shows(remainder) if self._quick else context.prove(remainder, 1)
            return [[proof]] if proof else None
        for fact in facts:
            relation = fact.conclusion
            if not isinstance(relation, Rel):
                continue
            known = context.gap(relation)
            for atom in obstacles[:1] or unknown:
                mine, theirs = coefficient_of(poly, atom), coefficient_of(known, atom)
                if mine is None or theirs is None or (factor := _quotient(context, mine, theirs)) is None:
                    continue
                strictly = strict and relation.op == ">" and context.shows(Rel(">", factor, ZERO))
                if (sign := strictly or context.shows(Rel(">=", factor, ZERO))) is None:
                    continue
                rest = context.full.poly(sub(pl.to_term(poly), mul(factor, gap(relation)[1])))
                still = strict and not strictly
                if products := self._products(still, rest, [other for other in facts if other is not fact], count - 1):
                    return [*products, [sign, fact]]
                break
        return None


def _quotient(context: Context, above: pl.Poly, below: pl.Poly) -> Term | None:
    """A divisor that may be 0 will do, if it is a factor of the dividend."""
    ring = context.full
    if ring.has_sign(below, "!="):
        return ring.term(Div(pl.to_term(above), pl.to_term(below)))
    (top, factors), (bottom, divisors) = ring.factored(above), ring.factored(below)
    if any(dict(factors).get(base, 0) < power for base, power in divisors if power > 0):
        return None
    return ring.term(pl.to_term({pl.merge(factors, pl.reciprocal(divisors)): Fraction(top) / bottom}))


def by_adding_up(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Multiplying out a squared norm gives z3 more variables than it bears, though a step keeps the norm whole."""
    if not isinstance(goal, Rel) or goal.op in ("=", "!="):
        return None
    if sum(map(has_inner_product, pl.atoms(context.gap(goal)))) < MIN_OPERATORS:
        return None
    with suppress(OutOfWork), context.work.at_most(MAX_WORK):
        return Elimination(context, [], set(), quick=True).prove(goal)
    return None
