"""Moves that need no estimate: arithmetic with monotonicity, logarithms of both sides, and factoring."""

from collections.abc import Iterator
from itertools import permutations

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules import elementary
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, USUAL_LIMIT
from proofcheck.prove.scalar import inverses
from proofcheck.prove.scalar.forms import functions, high_powers
from proofcheck.prove.scalar.goal import DEPTH, Goal
from proofcheck.prove.scalar.region import Region
from proofcheck.prove.shapes import is_call, is_exponential
from proofcheck.terms import (
    ZERO,
    Call,
    Neg,
    Pow,
    Rel,
    Term,
    mul,
    num,
)

MAX_COMPARED = 6
"""Monotonicity is stated for each pair, so only among this many atoms."""


def _comparisons(region: Region, atoms: list[Term]) -> Iterator[Theorem]:
    """Monotonicity between two values of one function, in the order that the points allow."""
    for first, second in permutations(atoms[:MAX_COMPARED], 2):
        if region.points.refutes(Rel("<=", first, second)) and region.points.refutes(Rel(">=", first, second)):
            continue
        if is_exponential(first) and is_exponential(second):
            yield elementary.log_is_increasing(first, second, "<")
        elif isinstance(first, Call) and isinstance(second, Call) and first.function == second.function == "log":
            yield elementary.log_is_increasing(first.args[0], second.args[0], "<")


def _power_comparisons(region: Region, powers: list[Pow]) -> Iterator[Theorem]:
    """Each power against 0 and 1, and against another by way of its base to the other's exponent."""
    for power in powers:
        yield elementary.power_sign(power.base, power.exponent)
        for op in elementary.ORDERS:
            yield elementary.power_is_increasing(power.base, ZERO, power.exponent, op)
    for small, large in permutations(powers[:MAX_COMPARED], 2):
        if not region.points.refutes(Rel("<=", small.base, large.base)):
            for op in elementary.ORDERS:
                yield elementary.power_is_increasing(small.base, large.base, small.exponent, op)
                yield elementary.power_in_exponent(large.base, small.exponent, large.exponent, op)
                yield elementary.power_in_exponent(large.base, large.exponent, small.exponent, op)


def by_arithmetic(goal: Goal) -> Theorem | None:
    """With each function as an unknown number of which little is known; then with the facts turned about too."""
    region = goal.region
    limit = QUICK_LIMIT if len(functions(goal.term)) > 1 or high_powers(goal.term) else USUAL_LIMIT
    if proof := region.by_arithmetic(goal.relation, limit=limit) or inverses.by_inverse(region, goal.relation):
        return proof
    known = [fact.conclusion for fact in region.facts if isinstance(fact.conclusion, Rel)]
    known = [fact for fact in known if goal.depth == DEPTH or fact.free <= goal.term.free]
    lemmas = [
        lemma
        for fact in known
        if functions(fact)
        for lemma in inverses.on_both_sides(region, region.full.poly(fact.lhs))
    ]
    if lemmas or not region.points.count:
        atoms = dict.fromkeys(atom for formula in (goal.term, *known) for atom in functions(formula))
        lemmas += [*_comparisons(region, list(atoms)), *inverses.on_both_sides(region, goal.poly)]
    powers = dict.fromkeys(power for each in (goal.term, *known) for power in high_powers(each))
    lemmas += _power_comparisons(region, list(powers))
    return region.by_arithmetic(goal.relation, lemmas) if lemmas else None


def by_monotonicity(goal: Goal) -> Theorem | None:
    lemmas = list(_comparisons(goal.region, list(functions(goal.term))))
    return goal.region.by_arithmetic(goal.relation, lemmas) if lemmas else None


def by_logarithms(goal: Goal) -> Theorem | None:
    sides = inverses.sides_for_logarithms(goal.region, goal.poly)
    return sides and inverses.by_logarithms(goal.region, goal.relation, sides, goal.then)


def by_logarithms_where_positive(goal: Goal) -> Theorem | None:
    """Where the smaller side is not positive there is nothing to prove."""
    sides = inverses.sides_for_logarithms(goal.region, goal.poly)
    if not sides or goal.region.shows(Rel(">", sides[1], ZERO)):
        return None
    cases = (Rel(">", sides[1], ZERO), Rel("<=", sides[1], ZERO))
    return goal.by_cases(cases) if cases not in goal.used else None


def _is_better_above(denominator: Term, atom: Term) -> bool:
    """A quotient by a sum of exponentials has a simple derivative. Quotients by other functions do not."""
    return is_call(atom, "log", "factorial") or (isinstance(atom, Pow) and atom is not denominator)


def by_factors(goal: Goal) -> Theorem | None:
    """Drop the factors whose sign is known, if that takes a function away or clears one from a denominator."""
    region = goal.region
    if len(goal.poly) < 2:
        return None
    number, factors = region.full.factored(goal.poly)
    parts = [(base, pl.monomial_term(((base, power),))) for base, power in factors]
    below = any(power < 0 and _is_better_above(base, atom) for base, power in factors for atom in functions(base))
    above = [power for base, power in factors if power > 0 and base.free]
    if not (below or len(above) > 1 or (above and above != [1] and high_powers(goal.term))):
        return None
    oriented = [Neg(part) if region.points.refutes(Rel(">=", part, ZERO)) else part for _, part in parts]
    signs = [region.shows(Rel(">", part, ZERO)) or region.shows(goal.signed(part)) for part in oriented]
    unknown = [part for (_, part), sign in zip(parts, signs, strict=True) if not sign]
    if len(unknown) == len(parts):
        return None
    flips = sum(
        sign is not None and turned is not part for (_, part), turned, sign in zip(parts, oriented, signs, strict=True)
    )
    rest = goal.then(goal.signed(mul(num(number * (-1) ** flips), *unknown)), cost=0)
    return rest and region.full.combine(goal.relation, [[rest, *filter(None, signs)]])
