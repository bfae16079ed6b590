"""Polynomial inequalities on which z3's complete method stalls, and those that hold only for integers."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice
from math import isqrt

from proofcheck.kernel.arithmetic.intervals import Ranges
from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Monomial, Poly
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.engine.arithmetic import USUAL_LIMIT, gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import is_linear, leaves
from proofcheck.terms import ZERO, Call, Formula, Rel, Term, mul, square

MAX_SQUARES = 120
MIN_ATOMS = 3
"""With fewer, z3's complete method is quick."""


def _halves(first: Monomial, second: Monomial, rooted: set[Term]) -> tuple[Monomial, Monomial, Monomial] | None:
    """(w, a, b) such that the monomials are w a^2 and w b^2. Only `rooted` atoms may get a fractional power."""
    common = pl.lowest_powers({first: 1, second: 1})
    rests = [pl.merge(each, pl.reciprocal(common)) for each in (first, second)]
    if any(power % 2 and base not in rooted for rest in rests for base, power in rest):
        return None
    a, b = (tuple((base, pl.exact(Fraction(power) / 2)) for base, power in rest) for rest in rests)
    return common, a, b


def _squares(poly: Poly) -> Iterator[tuple[Term, Term]]:
    """Weights and differences for AM-GM between two positive terms, then between those and their means."""
    pool = {monomial: value for monomial, value in pl.ordered(poly) if value > 0}
    rooted = {base for monomial in poly for base, power in monomial if power.denominator > 1}
    done: set[tuple[Monomial, Monomial]] = set()
    for _ in range(2):
        for first, second in combinations(list(pool), 2):
            if (first, second) in done or (found := _halves(first, second, rooted)) is None:
                continue
            done.add((first, second))
            weight, a, b = found
            middle = pl.merge(weight, pl.merge(a, b))
            ratio = Fraction(pool[second]) / pool[first]
            root = Fraction(isqrt(ratio.numerator), isqrt(ratio.denominator))
            for factor in dict.fromkeys((1, root if root**2 == ratio else 1)):
                sign = 1 if poly.get(middle, 0) > 0 else -1
                yield pl.monomial_term(weight), pl.to_term({a: 1, b: sign * factor})
                if sign > 0:
                    yield pl.monomial_term(weight), pl.to_term({a: 1, b: -factor})
            pool.setdefault(middle, 1)


def by_squares(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """The gap as a sum of squares of binomials, with multipliers that linear arithmetic finds."""
    normal = context.full.formula(goal) if depth >= context.strategy.depth - 1 else goal
    if depth < context.strategy.depth - 1 or not isinstance(normal, Rel) or normal.op not in (">", ">="):
        return None
    if is_linear(normal) or len(leaves(normal)) < MIN_ATOMS:
        return None
    poly = context.gap(normal)
    if not any(value > 0 and monomial for monomial, value in poly.items()):
        return None
    facts = gather(context, [normal])
    ranges = Ranges(facts)
    terms = [mul(weight, square(difference)) for weight, difference in islice(_squares(poly), MAX_SQUARES)]
    squares = [proof for term in terms if (proof := ranges.show(Rel(">=", term, ZERO)))]
    if not squares:
        return None
    signs = (ranges.show(Rel(op, pl.monomial_term(monomial), ZERO)) for monomial in poly for op in (">", ">="))
    lemmas = [*facts, *map(context.full.simplify, squares), *filter(None, signs)]
    proof = context.work.ask(normal, lemmas, Method.LINEAR, USUAL_LIMIT).theorem
    return proof and context.full.conclude(goal, proof)


def in_whole_numbers(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Where the goal has a rounded number, or no other numbers than integers."""
    if depth < context.strategy.depth - 1:
        return None
    normal = context.full.formula(goal)
    atoms = leaves(normal)
    rounded = any(isinstance(atom, Call) and atom.function in ("floor", "ceil") for atom in atoms)
    if not rounded and not all(isinstance(atom, Term) and is_integer(atom) for atom in atoms):
        return None
    premises = gather(context, [normal])
    proof = context.work.ask(normal, premises, Method.WHOLE, USUAL_LIMIT // 2).theorem
    return proof and context.full.conclude(goal, proof)
