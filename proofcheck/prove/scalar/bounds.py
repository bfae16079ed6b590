"""Removing a function from a scalar goal: by its inverse on both sides, or by a known bound for it."""

from collections.abc import Iterator
from itertools import combinations, permutations

from proofcheck.kernel import elementary
from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.normal import gap
from proofcheck.kernel.polynomial import Poly
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, modus_ponens, separate
from proofcheck.prove.arithmetic import QUICK_LIMIT, USUAL_LIMIT
from proofcheck.prove.scalar.forms import functions, grouped, is_call, is_exponential, is_function
from proofcheck.prove.scalar.goal import Goal
from proofcheck.prove.scalar.region import Region
from proofcheck.terms import (
    EULER,
    ONE,
    TWO,
    ZERO,
    Call,
    Div,
    Implies,
    Neg,
    Num,
    Pow,
    Rel,
    Term,
    call,
    mul,
    sub,
)

MAX_COMPARED = 6
MAX_BOUNDS_TRIED = 3
MAX_LOG_COEFFICIENT = 12


def _logarithmic_sides(region: Region, poly: Poly) -> tuple[Term, Term] | None:
    """(A, B), both positive at the points, such that the polynomial is A - B and log A - log B is simpler."""
    moving = [atom for atom in pl.atoms(poly) if is_exponential(atom) and atom is not EULER]
    if not moving or any(is_call(atom, "log") and atom.free for atom in pl.atoms(poly)):
        return None
    hardest = max(moving, key=lambda atom: len(atom.key))
    for selects in (moving.__contains__, lambda atom: atom is hardest):
        groups = grouped(poly, selects)
        if len(groups) == 2:
            parts = [mul(pl.to_term(coefficient), pl.monomial_term(key)) for key, coefficient in groups.items()]
            for large, small in permutations(parts):
                if not region.points.refutes(Rel(">=", large, ZERO)) and (region.points.signs(large) == 1).any():
                    return large, Neg(small)
    return None


def _exponentiated(poly: Poly) -> tuple[Term, pl.Rational] | None:
    """(P, c) such that the polynomial is c log P, if its logarithms have small numbers for coefficients."""
    groups = grouped(poly, lambda atom: is_call(atom, "log"))
    rest = groups.pop((), {})
    weights = {key: pl.as_constant(value) for key, value in groups.items()}
    if not any(key[0][0].free for key in groups) or any(
        len(key) > 1 or key[0][1] != 1 or not weights[key] for key in groups
    ):
        return None
    unit = pl.content({key: weight for key, weight in weights.items() if weight})
    if any(abs(weight / unit) > MAX_LOG_COEFFICIENT for weight in weights.values() if weight):
        return None
    return call("exp", pl.to_term(pl.scale(poly, 1 / unit))), unit if not functions(pl.to_term(rest)) else 0


def _both_sides(region: Region, poly: Poly, op: str) -> Iterator[Theorem]:
    """`poly op 0` with log or exp applied to both sides."""
    sides = _logarithmic_sides(region, poly) or ((found := _exponentiated(poly)) and (found[0], ONE))
    for each in ("<", ">") if sides else ():
        yield elementary.log_is_increasing(*sides, each)


def _comparisons(region: Region, atoms: list[Term]) -> Iterator[Theorem]:
    """Monotonicity between two values of one function, in the order that the points allow."""
    for first, second in permutations(atoms[:MAX_COMPARED], 2):
        if region.points.refutes(Rel("<=", first, second)) and region.points.refutes(Rel(">=", first, second)):
            continue
        if is_exponential(first) and is_exponential(second):
            yield elementary.log_is_increasing(first, second, "<")
        elif isinstance(first, Call) and isinstance(second, Call) and first.function == second.function == "log":
            yield elementary.log_is_increasing(first.args[0], second.args[0], "<")


def by_arithmetic(goal: Goal) -> Theorem | None:
    """With each function as an unknown number, of which its sign is known; then with monotonicity too."""
    region = goal.region
    own = functions(goal.term)
    known = [
        fact.conclusion for fact in region.facts if isinstance(fact.conclusion, Rel) and functions(fact.conclusion)
    ]
    if proof := region.by_arithmetic(goal.relation, limit=QUICK_LIMIT if len(own) > 1 else USUAL_LIMIT):
        return proof
    atoms = list(dict.fromkeys((*own, *(atom for fact in known for atom in functions(fact)))))
    lemmas = [lemma for fact in known for lemma in _both_sides(region, region.full.poly(fact.lhs), fact.op)]
    if known or goal.depth <= 0 or not region.points.count:
        lemmas += [*_comparisons(region, atoms), *_both_sides(region, goal.poly, goal.op)]
    return region.by_arithmetic(goal.relation, lemmas) if lemmas else None


def by_monotonicity(goal: Goal) -> Theorem | None:
    lemmas = list(_comparisons(goal.region, list(functions(goal.term))))
    return goal.region.by_arithmetic(goal.relation, lemmas) if lemmas else None


def by_logarithms(goal: Goal) -> Theorem | None:
    region = goal.region
    sides = _logarithmic_sides(region, goal.poly) if "exp" not in goal.used or goal.depth > 2 else None
    if sides is None:
        return None
    large, small = sides
    positive = Rel(">", small, ZERO)
    if not region.shows(positive):
        cases = (positive, Rel("<=", small, ZERO))
        return goal.by_cases(cases) if cases not in goal.used else None
    signs = region.shows(positive), region.shows(Rel(">", large, ZERO))
    logs = all(signs) and goal.then(Rel(goal.op, call("log", large), call("log", small)), using="log")
    if not logs:
        return None
    law = separate(elementary.log_is_increasing(large, small, goal.op))[1]
    return region.full.combine(goal.relation, [[modus_ponens(law, logs, *filter(None, signs))]])


def by_exponentials(goal: Goal) -> Theorem | None:
    """Only where that leaves no function but exp, and arithmetic then ends the proof."""
    found = _exponentiated(goal.poly)
    if not found or not found[1]:
        return None
    region, (product, unit) = goal.region, found
    above = region.shows(Rel(goal.op, product, ONE))
    logs = above and region.detach(separate(elementary.log_is_increasing(product, ONE, goal.op))[0])
    return logs and region.full.combine(goal.relation, [[logs, Num(unit)]])


def _laws(goal: Goal) -> Iterator[Theorem]:
    """Textbook bounds for the functions in the goal."""
    atoms = functions(goal.term)
    written = [term for term in goal.search.written if term.free <= goal.term.free]
    products = [pl.monomial_term(key) for key in grouped(goal.poly, is_exponential) if key]
    for term in dict.fromkeys((*written, *products, *atoms)):
        match term:
            case Call("log", (argument,)):
                exponents: list[Term] = [term, Neg(term)]
            case Pow(base, exponent) if not isinstance(exponent, Num):
                yield elementary.bernoulli(base, ONE, exponent)
                exponents = []
            case _ if term.free and (term in products or is_call(term, "exp")):
                exponents = [call("log", term), Neg(call("log", term))]
            case _:
                exponents = []
        for x in exponents:
            yield elementary.exp_above_tangent(x)
            yield from [elementary.exp_above_tangent(x, ">")] if goal.op == ">" else ()
    powers = [term for term in written if isinstance(term, Pow) and not isinstance(term.exponent, Num)]
    for first, second in combinations(powers[:MAX_COMPARED], 2):
        yield elementary.young(first.base, second.base, first.exponent, second.exponent)
    counts = [atom.args[0] for atom in atoms if isinstance(atom, Call) and atom.function == "factorial"]
    counts = list(filter(is_integer, counts))
    for n, k in (term.args for term in written if isinstance(term, Call) and term.function == "binom"):
        chances = [term.base for term in powers if term.exponent is k]
        yield from (elementary.binomial_bounds(n, k, p) for p in (*chances, Div(ONE, TWO)))
    yield from (elementary.factorial_ratio(n, m) for n in counts for m in (*counts, ZERO, ONE) if m is not n)
    yield from map(elementary.stirling, counts)


def _bounds(goal: Goal) -> Iterator[tuple[Theorem, Rel]]:
    facts = [fact for fact in goal.region.facts if functions(fact.conclusion)]
    for theorem in (*facts, *(part for law in _laws(goal) for part in separate(law))):
        formula = theorem.conclusion
        relation = formula.conclusion if isinstance(formula, Implies) else formula
        if not isinstance(relation, Rel) or relation.op == "!=" or formula in goal.used:
            continue
        if not isinstance(formula, Implies) or not goal.region.points.refutes(formula.premise):
            yield theorem, relation


def _factors(goal: Goal, bound: Rel) -> Iterator[Term]:
    """Multiples of the bound's gap that take a function out of the goal, and leave one that the points accept."""
    region = goal.region
    poly = region.full.poly(gap(bound)[1])
    for atom in filter(is_function, pl.atoms(poly)):
        mine, theirs = (grouped(each, lambda other: other is atom) for each in (goal.poly, poly))  # noqa: B023
        for key in theirs if atom.free else ():
            if key and key in mine:
                factor = Div(pl.to_term(mine[key]), pl.to_term(theirs[key]))
                rest = sub(goal.term, mul(factor, pl.to_term(poly)))
                positive = bound.op == "=" or not region.points.refutes(Rel(">=", factor, ZERO))
                if positive and not region.points.refutes(Rel(">=", rest, ZERO)):
                    yield factor


def _difficulty(term: Term) -> tuple[int, int]:
    atoms = functions(term)
    return sum(is_call(atom, "factorial") for atom in atoms), len(atoms)


def by_a_bound(goal: Goal) -> Theorem | None:
    """Take away a multiple of a known inequality, if fewer functions are left."""
    region = goal.region
    options = []
    for theorem, bound in _bounds(goal) if region.points.count else ():
        for factor in _factors(goal, bound):
            factor = region.full.term(factor)
            rest = region.full.term(sub(goal.term, mul(factor, gap(bound)[1])))
            if _difficulty(rest) < _difficulty(goal.term):
                options.append((theorem, bound, factor, rest))
                break
    options.sort(key=lambda option: (_difficulty(option[3]), goal.op == ">" and gap(option[1])[0] != ">"))
    for theorem, bound, factor, rest in options[:MAX_BOUNDS_TRIED]:
        if not (holds := region.detach(theorem)):
            continue
        strict = goal.op == gap(bound)[0] == ">" and region.shows(Rel(">", factor, ZERO))
        sign = factor if bound.op == "=" else strict or goal.then(Rel(">=", factor, ZERO), cost=goal.depth)
        remaining = Rel(">=", rest, ZERO) if strict else goal.signed(rest)
        if sign and (proof := goal.then(remaining, using=theorem.conclusion)):
            return region.full.combine(goal.relation, [[proof], [sign, holds]])
    return None
