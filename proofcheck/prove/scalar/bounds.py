"""Removing a function from a scalar goal by a known bound for it."""

from collections.abc import Iterator
from itertools import combinations

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.rules import elementary
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, separate
from proofcheck.prove.scalar.forms import functions, grouped
from proofcheck.prove.scalar.goal import Goal
from proofcheck.prove.scalar.region import Region
from proofcheck.prove.shapes import is_call, is_exponential, is_function
from proofcheck.terms import (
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
    Sym,
    Term,
    call,
    mul,
    sub,
    walk,
)

MAX_PAIRED_POWERS = 6
MAX_BOUNDS_TRIED = 3
"""For one goal. If the three that leave least fail, another move is a better bet."""


def _ratios(goal: Goal) -> Iterator[Term]:
    """log(a / b), where log a and log b have opposite coefficients."""
    groups = grouped(goal.poly, lambda atom: is_call(atom, "log"))
    for (one, first), (other, second) in combinations(groups.items(), 2):
        if len(one) == len(other) == 1 and not pl.total((first, second)):
            yield call("log", call("exp", sub(one[0][0], other[0][0])))


def _laws(goal: Goal) -> Iterator[Theorem]:
    """Textbook bounds for the functions in the goal."""
    atoms = functions(goal.term)
    written = [term for term in goal.search.written if term.free <= goal.term.free]
    products = [pl.monomial_term(key) for key in grouped(goal.poly, is_exponential) if key]
    for term in dict.fromkeys((*written, *products, *_ratios(goal), *atoms)):
        match term:
            case Call("log"):
                exponents: list[Term] = [term, Neg(term)]
            case Pow(base, exponent) if not isinstance(exponent, Num):
                yield elementary.bernoulli(base, ONE, exponent)
                exponents = [call("log", base), Neg(call("log", base))]
            case _ if term.free and (term in products or is_call(term, "exp")):
                exponents = [call("log", term), Neg(call("log", term))]
            case _:
                exponents = []
        for x in exponents:
            yield elementary.exp_above_tangent(x)
            yield from [elementary.exp_above_tangent(x, ">")] if goal.op == ">" else ()
    powers = [term for term in written if isinstance(term, Pow) and not isinstance(term.exponent, Num)]
    for first, second in combinations(powers[:MAX_PAIRED_POWERS], 2):
        yield elementary.young(first.base, second.base, first.exponent, second.exponent)
    counts = [node.args[0] for node in walk(*atoms) if isinstance(node, Call) and node.function == "factorial"]
    counts = list(filter(is_integer, counts))
    for n, k in (term.args for term in written if isinstance(term, Call) and term.function == "binom"):
        chances = [term.base for term in powers if term.exponent is k]
        yield from (elementary.binomial_bounds(n, k, p) for p in (*chances, Div(ONE, TWO)))
    yield from (elementary.factorial_ratio(n, m) for n in counts for m in (*counts, ZERO, ONE) if m is not n)
    yield from map(elementary.stirling, counts)


def _in_logarithms(region: Region, law: Theorem) -> Theorem | None:
    """A bound for a factorial, as one for its logarithm."""
    bound = region.detach(law) if any(is_call(node, "factorial") for node in walk(law.conclusion)) else None
    if bound is None or not isinstance(relation := bound.conclusion, Rel) or relation.rhs is ZERO:
        return None
    return region.detach(separate(elementary.log_is_increasing(relation.lhs, relation.rhs, relation.op))[0], bound)


def _bounds(goal: Goal) -> Iterator[tuple[Theorem, Rel]]:
    facts = [fact for fact in goal.region.facts if functions(fact.conclusion)]
    theorems = [*facts, *(part for law in _laws(goal) for part in separate(law))]
    if any(is_call(atom, "log") and is_call(atom.children[0], "factorial") for atom in functions(goal.term)):
        theorems += filter(None, (_in_logarithms(goal.region, theorem) for theorem in theorems[:]))
    for theorem in theorems:
        formula = theorem.conclusion
        relation = formula.conclusion if isinstance(formula, Implies) else formula
        if not isinstance(relation, Rel) or relation.op == "!=" or formula in goal.used:
            continue
        if not isinstance(formula, Implies) or not goal.region.points.refutes(formula.premise):
            yield theorem, relation


def _factors(goal: Goal, bound: Rel, is_fact: bool) -> Iterator[tuple[Term, Term]]:
    """Atoms, and multiples of the bound's gap that take them out and leave a goal that the points accept."""
    region = goal.region
    poly = region.full.poly(gap(bound)[1])
    inside = {x for atom in (*functions(goal.term), *functions(bound)) for x in atom.free}
    for atom in pl.atoms(poly):
        if not (atom.free and is_function(atom)) and not (is_fact and isinstance(atom, Sym) and atom not in inside):
            continue
        mine, theirs = (grouped(each, {atom}.__contains__) for each in (goal.poly, poly))
        for key in theirs:
            if key and key in mine:
                factor = Div(pl.to_term(mine[key]), pl.to_term(theirs[key]))
                rest = sub(goal.term, mul(factor, pl.to_term(poly)))
                positive = bound.op == "=" or not region.points.refutes(Rel(">=", factor, ZERO))
                if positive and not region.points.refutes(Rel(">=", rest, ZERO)):
                    yield atom, factor


def _difficulty(term: Term) -> tuple[int, int]:
    return sum(is_call(node, "factorial") for node in walk(term)), len(functions(term))


def by_a_bound(goal: Goal) -> Theorem | None:
    """Take away a multiple of a known inequality, if that leaves fewer functions or removes a variable."""
    region = goal.region
    options = []
    for theorem, bound in _bounds(goal) if region.points.count else ():
        for atom, factor in _factors(goal, bound, theorem in region.facts):
            factor = region.full.term(factor)
            rest = region.full.term(sub(goal.term, mul(factor, gap(bound)[1])))
            simpler = isinstance(atom, Sym) or _difficulty(rest) < _difficulty(goal.term)
            if simpler and not region.points.refutes(Rel(">=", rest, ZERO)):
                options.append((theorem, bound, factor, rest))
                break
    options.sort(
        key=lambda option: (
            option[0] not in region.facts,
            _difficulty(option[3]),
            goal.op == ">" and gap(option[1])[0] != ">",
        )
    )
    for theorem, bound, factor, rest in options[:MAX_BOUNDS_TRIED]:
        if not (holds := region.detach(theorem)):
            continue
        strict = goal.op == gap(bound)[0] == ">" and region.shows(Rel(">", factor, ZERO))
        sign = factor if bound.op == "=" else strict or region.shows(Rel(">=", factor, ZERO))
        remaining = Rel(">=", rest, ZERO) if strict else goal.signed(rest)
        if sign and (proof := goal.then(remaining, using=theorem.conclusion)):
            return region.full.combine(goal.relation, [[proof], [sign, holds]])
    return None
