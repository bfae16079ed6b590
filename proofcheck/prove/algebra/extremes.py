"""Maxima, minima and absolute values: a maximum is attained somewhere, and bounds every entry."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.rules import operators
from proofcheck.kernel.rules.real_functions import at_each_outcome
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import RuleError, Theorem, generalise, instantiate, modus_ponens, separate
from proofcheck.prove.algebra.summands import sides
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, USUAL_LIMIT, by_arithmetic, gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import coefficient_of, entries, has_operator, leaves, outermost, put
from proofcheck.terms import (
    ALL,
    ZERO,
    Big,
    Call,
    Formula,
    Neg,
    Node,
    Rel,
    Size,
    Sym,
    Term,
    add,
    mul,
    sub,
    substitute,
)

MAX_ROUNDS = 4
MAX_LEMMAS = 40


def is_extreme(node: Node) -> bool:
    return isinstance(node, Big) and node.op in ("max", "min") and is_finite(node)


def attained(context: Context, big: Big) -> Theorem | None:
    """`big = its body at a witness index`. There is none where a random witness would enter an expectation."""
    try:
        facts = context.detach(operators.extreme_is_attained(big))
    except RuleError:
        return None
    return facts and separate(facts)[-1]


def points_for(context: Context, big: Big, nodes: Iterable[Node]) -> list[Term]:
    """Indices in the nodes at which the entries of `big` are worth looking at."""
    slots = {
        (entry.name, place): arg
        for entry, _ in entries(big.body)
        for place, arg in enumerate(entry.args)
        if big.index in arg.free
    }
    ranges = context.work.indices.ranges
    found: list[Term] = []
    for entry, bound in (pair for node in nodes for pair in entries(node)):
        for place, arg in enumerate(entry.args):
            if arg is ALL or arg.free & bound:
                continue
            own = (arg.lower, arg.upper) if isinstance(arg, Big) else ranges.get(arg) if isinstance(arg, Sym) else None
            if slots.get((entry.name, place)) is big.index or own == (big.lower, big.upper):
                found.append(arg)
    if not slots or not isinstance(big.upper, Size):
        found += [big.lower, big.upper]
    return list(dict.fromkeys(found))


def entry_bounds(context: Context, big: Big, nodes: Iterable[Node]) -> Iterator[Theorem]:
    for point in points_for(context, big, nodes):
        try:
            if bound := context.detach(operators.extreme_bounds_entries(big, point)):
                yield bound
        except RuleError:
            continue


def extreme_lemmas(context: Context, formulas: list[Formula], *, attaining: bool = True) -> Iterator[list[Theorem]]:
    """Growing lists of lemmas, one a round: each maximum at its witness, and above its entry at each index seen."""
    lemmas: dict[Formula, Theorem] = {}
    for _ in range(MAX_ROUNDS):
        before = len(lemmas)
        atoms = list(dict.fromkeys(leaf for formula in (*formulas, *lemmas) for leaf in leaves(formula)))
        inside = dict.fromkeys(
            part for atom in atoms for part in ([atom] if isinstance(atom, Sym) else outermost(atom))
        )
        extremes = [part for part in inside if isinstance(part, Big) and is_extreme(part)]
        found = [proof for big in extremes if attaining and (proof := attained(context, big))]
        found = [part for proof in found for part in context.normalised(proof)]
        seen = [*atoms, *(proof.conclusion for proof in found)]
        for big in extremes:
            found += [part for bound in entry_bounds(context, big, seen) for part in context.normalised(bound)]
        lemmas.update((proof.conclusion, proof) for proof in found)
        if len(lemmas) == before:
            return
        yield list(lemmas.values())[: 2 * MAX_LEMMAS]
        if len(lemmas) > MAX_LEMMAS:
            return


def by_witnesses(context: Context, goal: Formula, depth: int) -> Theorem | None:
    normal = context.full.formula(goal)
    formulas = [normal, *(fact.conclusion for fact in gather(context, [normal]))]
    for lemmas in extreme_lemmas(context, formulas):
        if depth == 0 and len(lemmas) > MAX_LEMMAS // 4:
            break
        if proof := by_arithmetic(context, goal, lemmas, limit=USUAL_LIMIT if depth else QUICK_LIMIT, rounds=1):
            return proof
    return None


def replaced(context: Context, goal: Rel, factor: Term, bound: Theorem, depth: int) -> Theorem | None:
    """The goal, from what is left of it once `factor` times the gap of `bound` is taken away."""
    if not isinstance(bound.conclusion, Rel):
        return None
    kind, difference = gap(bound.conclusion)
    sign = factor if kind == "=" else context.shows(Rel(">=", factor, ZERO))
    if sign is None:
        return None
    left = context.full.term(sub(gap(goal)[1], mul(factor, difference)))
    proof = context.prove(Rel(gap(goal)[0], left, ZERO), depth)
    return proof and context.full.combine(goal, [[proof], [sign, bound]])


def _linear_atoms(context: Context, goal: Formula) -> Iterator[tuple[Term, pl.Poly]]:
    if isinstance(goal, Rel) and goal.op not in ("=", "!="):
        poly = context.gap(goal)
        for atom in sorted(pl.atoms(poly), key=lambda atom: -len(atom.key)):
            if has_operator(atom) and (factor := coefficient_of(poly, atom)):
                yield atom, factor


def _opening_powers(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """The same for a maximum that stands once, to a power, on the smaller side: M^n - B^n has the factor M - B."""
    if not isinstance(goal, Rel) or goal.op in ("=", "!="):
        return None
    poly = context.gap(goal)
    for big in (atom for atom in pl.atoms(poly) if isinstance(atom, Big) and is_extreme(atom)):
        ((monomial, value), *others) = [item for item in poly.items() if big in dict(item[0])]
        power = dict(monomial)[big]
        if others or value > 0 or power < 2 or power.denominator != 1 or not (equation := attained(context, big)):
            continue
        entry = equation.conclusion.children[1]
        if isinstance(entry, Term):
            quotient = add(*[mul(*[big] * (int(power) - 1 - step), *[entry] * step) for step in range(int(power))])
            factor = mul(pl.to_term({pl.merge(monomial, ((big, -power),)): value}), quotient)
            return replaced(context, goal, factor, equation, depth)
    return None


def _terms_below(context: Context, big: Big, nodes: Iterable[Node]) -> Iterator[Theorem | None]:
    """Terms of a sum, at the witness indices in the nodes, if none of its terms is negative."""
    points = [point for point in points_for(context, big, nodes) if isinstance(point, Big)]
    index = context.fresh_index(big.lower, big.upper, big)
    if points and (sign := context.shows(Rel(">=", substitute(big.body, {big.index: index}), ZERO))):
        for point in points:
            with suppress(RuleError):
                yield context.detach(operators.term_at_most_sum(generalise(sign, index, big.lower, big.upper), point))


def _at_any_index(context: Context, goal: Rel, factor: Term, big: Big, equation: Theorem, depth: int) -> Theorem | None:
    """From the goal with an arbitrary entry for the maximum, which is far shorter than the entry at its witness."""
    op, whole = gap(goal)
    rest = context.full.term(sub(whole, mul(factor, big)))
    index = context.fresh_index(big.lower, big.upper, big, rest, factor)
    each = context.prove(Rel(op, add(rest, mul(factor, substitute(big.body, {big.index: index}))), ZERO), depth)
    if each is None:
        return None
    facts = context.detach(operators.extreme_is_attained(big))
    instance = instantiate(generalise(each, index, big.lower, big.upper), operators.witness(big))
    return facts and context.full.combine(goal, [[modus_ponens(instance, facts)], [factor, equation]])


def opening_upper_bounds(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """To bound a maximum or an absolute value from above, bound what it equals. No choice is involved."""
    if proof := _opening_powers(context, goal, depth):
        return proof
    for atom, factor in _linear_atoms(context, goal):
        if not isinstance(goal, Rel) or not context.full.has_sign(factor, "<="):
            continue
        if isinstance(atom, Big) and atom.op == "max" and is_finite(atom) and (equation := attained(context, atom)):
            anywhere = (
                _at_any_index(context, goal, pl.to_term(factor), atom, equation, depth)
                if has_operator(atom.body)
                else None
            )
            return anywhere or replaced(context, goal, pl.to_term(factor), equation, depth)
        if isinstance(atom, Call) and atom.function in ("abs", "max"):
            values = (atom.args[0], Neg(atom.args[0])) if atom.function == "abs" else atom.args
            rest = sub(gap(goal)[1], mul(pl.to_term(factor), atom))
            cases = []
            for value in values:
                case = Rel(gap(goal)[0], context.full.term(sub(rest, Neg(mul(pl.to_term(factor), value)))), ZERO)
                if (proof := context.prove(case, depth)) is None:
                    return None
                cases.append(proof)
            return by_arithmetic(context, goal, cases)
    return None


def choosing_lower_bounds(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """To bound a maximum, a sum or an absolute value from below, pick one of its entries.

    Each choice removes an operator, so it needs no depth; sample points reject most wrong choices at once.
    """
    if not isinstance(goal, Rel) or (depth == 0 and context.work.prospect is None):
        return None
    for atom, factor in _linear_atoms(context, goal):
        if not context.full.has_sign(factor, ">="):
            continue
        bounds: Iterable[Theorem | None] = ()
        if isinstance(atom, Big) and atom.op == "max" and is_finite(atom):
            bounds = entry_bounds(context, atom, pl.atoms(context.gap(goal)))
        elif isinstance(atom, Big) and atom.op == "sum" and is_finite(atom):
            bounds = _terms_below(context, atom, pl.atoms(context.gap(goal)))
        elif isinstance(atom, Call) and atom.function in ("abs", "max"):
            values = (atom.args[0], Neg(atom.args[0])) if atom.function == "abs" else atom.args
            bounds = (context.shows(Rel(">=", atom, value)) for value in values)
        for bound in bounds:
            if bound and (proof := replaced(context, goal, pl.to_term(factor), bound, depth)):
                return proof
    return None


def below_the_sum(context: Context, term: Term, big: Big) -> Theorem | None:
    """A function of a maximum or minimum that is never negative is at most its sum over all the entries."""
    index = context.fresh_index(big.lower, big.upper, term)
    each = put(term, big, substitute(big.body, {big.index: index}))
    sign, equation = context.shows(Rel(">=", each, ZERO)), attained(context, big)
    if sign is None or equation is None:
        return None
    one = operators.term_at_most_sum(generalise(sign, index, big.lower, big.upper), operators.witness(big))
    bound, total = context.detach(one), Big("sum", index, big.lower, big.upper, each)
    lemmas = [bound, equation, *_same_value(term, big, sides(equation)[1])] if bound else []
    return bound and by_arithmetic(context, Rel("<=", term, total), lemmas, rounds=0)


def _same_value(term: Term, old: Term, new: Term) -> Iterator[Theorem]:
    """That the term keeps its value if an equal part, random or not, takes the place of the old one."""
    one, other = Sym("#old"), Sym("#new")
    with suppress(RuleError):
        yield at_each_outcome(operators.equal_arguments(put(term, old, one), one, one, other), {one: old, other: new})
