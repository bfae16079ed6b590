"""Points at which a function of one variable may be least: ends of its range, and roots of its derivative."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.prove.scalar.forms import by_variable, functions, linear_in
from proofcheck.prove.scalar.goal import Goal
from proofcheck.prove.scalar.region import Region
from proofcheck.prove.shapes import is_call
from proofcheck.terms import ONE, PI, TWO, ZERO, Div, Neg, Pow, Sym, Term, call, mul, num, square, sub

MAX_INVERSIONS = 3


def roots(region: Region, poly: Poly, x: Sym, inversions: int = MAX_INVERSIONS) -> Iterator[Term]:
    """Guesses at where the polynomial is 0."""
    if line := linear_in(poly, x):
        yield Div(Neg(pl.to_term(line[1])), pl.to_term(line[0]))
        return
    groups = {key: pl.to_term(value) for key, value in by_variable(poly, x).items()}
    if groups.keys() == {(), ((x, 1),), ((x, 2),)}:
        c, b, a = groups[()], groups[((x, 1),)], groups[((x, 2),)]
        spread = call("sqrt", sub(square(b), mul(num(4), a, c)))
        yield from (Div(sub(side, b), mul(TWO, a)) for side in (spread, Neg(spread)))
    logs = [key for key in groups if len(key) == 1 and key[0][1] == 1 and is_call(key[0][0], "log")]
    if len(logs) > 1 and len(logs) == len(groups.keys() - {()}) and inversions:
        equation = region.full.poly(sub(call("exp", Div(pl.to_term(poly), groups[logs[0]])), ONE))
        yield from roots(region, region.full.cleared(equation, keep_sign=False), x, inversions - 1)
    if len(groups) != 2 or not inversions or len(logs) > 1:
        return
    (key, coefficient), (other_key, other) = sorted(groups.items(), key=lambda group: not group[0])
    if not other_key and len(key) == 1 and key[0][1] == 1 and is_call(key[0][0], "log"):
        inverted = sub(key[0][0].children[0], call("exp", Div(Neg(other), coefficient)))
    else:
        ratio = Div(mul(coefficient, pl.monomial_term(key)), mul(Neg(other), pl.monomial_term(other_key)))
        inverted = call("log", ratio)
    yield from roots(region, region.full.poly(inverted), x, inversions - 1)


def ends(goal: Goal, x: Sym) -> list[Term]:
    """Where the facts stop x. A variable between others takes their ends."""
    found: dict[Term, None] = {}
    chain = [x]
    for variable in chain:
        for limit in goal.region.limits:
            if limit.variable is variable and x not in limit.end.free:
                end = goal.region.full.term(limit.end)
                if isinstance(end, Sym) and end not in goal.variables:
                    chain += [] if end in chain else [end]
                elif variable is x or end.free <= goal.term.free:
                    found[end] = None
    return list(found)


def simple_points(goal: Goal, x: Sym) -> Iterator[Term]:
    """Where a function in the goal has a simple value, or two of them have the same."""
    region = goal.region
    limits = ends(goal, x)
    yield from (end for end in limits if not end.free)
    yield from (ZERO, ONE, *limits, *(other for other in goal.variables if other is not x), num(Fraction(1, 2)))
    calls = [term for term in (*functions(goal.term), *goal.search.written) if x in term.free]
    inner = list(dict.fromkeys(term.base if isinstance(term, Pow) else term.children[0] for term in calls))
    vanishing = [part for term in inner if isinstance(term, Term) for part in (term, sub(term, ONE))]
    vanishing += [sub(*pair) for pair in combinations(inner[:4], 2)]
    for term in vanishing:
        yield from roots(region, region.full.cleared(region.full.poly(term), keep_sign=False), x, 0)
    if any(is_call(term, "sin", "cos") for term in calls):
        yield from (mul(num(Fraction(quarters, 4)), PI) for quarters in (2, 4, 1, -2))


def critical_points(region: Region, slope: Term, x: Sym) -> Iterator[Term]:
    poly = region.full.cleared(region.full.poly(slope), keep_sign=False)
    if poly:
        for factor, _ in region.full.factored(poly)[1]:
            if x in factor.free:
                yield from roots(region, region.full.expansion(factor), x)
