"""Removing a function from a scalar goal: by its inverse on both sides, or by a known bound for it."""

from collections.abc import Iterator
from itertools import combinations, permutations

from proofcheck.kernel import elementary
from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.normal import gap
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, separate
from proofcheck.prove.arithmetic import QUICK_LIMIT, USUAL_LIMIT
from proofcheck.prove.scalar import inverses
from proofcheck.prove.scalar.forms import functions, grouped, high_powers, is_call, is_exponential, is_function
from proofcheck.prove.scalar.goal import DEPTH, Goal
from proofcheck.prove.scalar.region import Region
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
    num,
    sub,
    walk,
)

MAX_COMPARED = 6
MAX_BOUNDS_TRIED = 3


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
    if not below and not any(power > 0 and (len(factors) > 1 or power > 1) and base.free for base, power in factors):
        return None
    if not below and not high_powers(goal.term) and sum(power > 0 and bool(base.free) for base, power in factors) < 2:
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
    for first, second in combinations(powers[:MAX_COMPARED], 2):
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
    atoms = functions(term)
    return sum(is_call(node, "factorial") for node in walk(term)), len(atoms)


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
