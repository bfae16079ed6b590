"""Changing the range of a sum, or the order of two."""

from collections.abc import Iterable, Iterator
from itertools import islice

from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules import operators
from proofcheck.kernel.sorts import is_finite, is_integer
from proofcheck.kernel.theorem import Theorem, assume, discharge, generalise
from proofcheck.prove.algebra.extremes import replaced
from proofcheck.prove.algebra.summands import opened, sides
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import coefficient_of, entries, factors, is_exponential, leaves
from proofcheck.terms import (
    ONE,
    ZERO,
    Big,
    Formula,
    If,
    Node,
    Num,
    Rel,
    Size,
    Sym,
    Term,
    add,
    call,
    mul,
    num,
    sub,
    substitute,
    walk,
    within,
)

MAX_PEELED = 6
MAX_SPLITS = 8


def _is_sum(term: Term) -> bool:
    return isinstance(term, Big) and term.op == "sum" and is_finite(term)


def _lowest_end(context: Context, atom: Big) -> pl.Rational:
    """-1 if the atom ends at n or later, and a like one at n - 1 in an induction's hypothesis or in an exponent."""
    exponents = (node for node in walk(*context.work.claimed) if is_exponential(node) and node.varies)
    supposed = (node for node in walk(*context.supposed, *exponents) if isinstance(node, Big) and node.op == atom.op)
    ends = [big.upper for big in supposed if big.upper.free == atom.upper.free and _families(big) == _families(atom)]
    return min([0, *(context.bare.poly(end).get((), 0) for end in ends)])


def last_terms(context: Context, atom: Term) -> Theorem | None:
    """A sum, product or maximum up to n + 1 is the one up to n, with its last term."""
    if not isinstance(atom, Big) or atom.op not in ("sum", "prod", "max", "min") or not is_finite(atom):
        return None
    upper = context.bare.poly(atom.upper)
    extra = upper.get((), 0) - _lowest_end(context, atom)
    if (
        not atom.upper.free
        or not 0 < extra <= MAX_PEELED
        or any(value < 0 for monomial, value in upper.items() if monomial)
    ):
        return None
    split = operators.split_range if atom.op in ("sum", "prod") else operators.split_extreme
    return context.detach(split(atom, sub(atom.upper, num(extra))))


def one_term(context: Context, atom: Term) -> Theorem | None:
    """A sum in which an indicator picks one index."""
    if not isinstance(atom, Big) or not _is_sum(atom):
        return None
    parts = factors(atom.body)
    for part in parts:
        match part:
            case If(Rel("=", difference, _)):
                poly = context.bare.poly(difference)
                slope = poly.get(((atom.index, 1),), 0)
                point = context.bare.term(sub(atom.index, mul(num(slope), difference)))
                if slope in (1, -1) and atom.index not in point.free and is_integer(point):
                    rest = mul(*[other for other in parts if other is not part])
                    if equation := context.detach(operators.single_term(operators.over(atom, rest), point)):
                        return equation
    return None


def counted(context: Context, atom: Term) -> Theorem | None:
    """A sum that counts the indices on one side of an integer. Its terms are the steps of the index, clipped there."""
    match atom:
        case Big("sum", body=If(Rel(">=", difference, _))) if _is_sum(atom) and is_integer(difference):
            big = opened(context, atom)
            index, difference = big.index, substitute(difference, {atom.index: big.index})
            slope = context.bare.poly(difference).get(((index, 1),), 0)
            point = context.bare.term(sub(index, mul(num(slope), difference)))
            if slope not in (1, -1) or index in point.free:
                return None
            clipped = call("max", index, point) if slope == 1 else call("min", index, add(point, ONE))
            step = sub(substitute(clipped, {index: add(index, ONE)}), clipped)
            each = context.work.ask(Rel("=", big.body, step), [], Method.LINEAR, QUICK_LIMIT).theorem
            total = each and context.detach(operators.telescope(operators.over(big, clipped)))
            if each and total:
                summed = operators.termwise(generalise(each, index, big.lower, big.upper))
                return context.bare.combine(Rel("=", atom, sides(total)[1]), [(ONE, summed), (ONE, total)])
    return None


def swapped(context: Context, atom: Term) -> Theorem | None:
    """Nested sums in the other order, if a known equation then applies or that order is the canonical one."""
    if not isinstance(atom, Big) or not _is_sum(atom):
        return None
    parts = factors(atom.body)
    for inner in parts:
        if not isinstance(inner, Big) or not _is_sum(inner) or atom.index in inner.lower.free | inner.upper.free:
            continue
        equation = operators.swap_sums(atom, mul(*[part for part in parts if part is not inner]), inner)
        if not isinstance(equation.conclusion, Rel):
            continue
        other = context.bare.term(equation.conclusion.rhs)
        new = [part for part in factors(other.body) if _is_sum(part)] if isinstance(other, Big) else []
        if any(map(context.equations.solved_for, new)) or (len(other.key), other.key) < (len(atom.key), atom.key):
            return equation
    return None


def _families(big: Big) -> set[str]:
    return {entry.name for entry, _ in entries(big.body) if big.index in entry.free}


def _cuts(context: Context, wide: Big, narrow: Big) -> Iterator[Term]:
    """Where to split the first range so that one part shares an end with the second."""
    if wide.upper is not narrow.upper:
        yield narrow.upper
    if wide.lower is not narrow.lower:
        yield context.full.term(sub(narrow.lower, ONE))


def range_splits(context: Context, atoms: Iterable[Node]) -> Iterator[tuple[Big, Theorem]]:
    """Each sum that can be split at an end of another within its range, with the equation that splits it."""
    ranged = [atom for atom in dict.fromkeys(atoms) if isinstance(atom, Big) and atom.op in ("sum", "prod")]
    ranged = [big for big in ranged if is_finite(big) and not isinstance(big.upper, Size)]
    for wide, narrow in ((a, b) for a in ranged for b in ranged if a.op == b.op and _families(a) == _families(b)):
        for cut in _cuts(context, wide, narrow):
            equation = context.detach(operators.split_range(wide, cut))
            if equation and isinstance(equation.conclusion, Rel) and context.gap(equation.conclusion):
                yield wide, equation


def shared_ranges(context: Context, lemmas: Iterable[Theorem], goal: Formula) -> list[Theorem]:
    """Equations that relate the sums in the lemmas and the goal, where their ranges differ at the ends."""
    found: dict[Formula, Theorem] = {}
    formulas = [goal, *(lemma.conclusion for lemma in lemmas)]
    for _ in ("one end", "the other"):
        atoms = [leaf for formula in (*formulas, *found) for leaf in leaves(context.full.formula(formula))]
        found |= {equation.conclusion: equation for _, equation in islice(range_splits(context, atoms), MAX_SPLITS)}
    return list(found.values())


def aligning_ranges(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Split one of two sums whose ranges overlap, so that they come to share a range."""
    if not isinstance(goal, Rel) or goal.op == "!=":
        return None
    poly = context.gap(goal)
    own = pl.atoms(poly)
    if not any(isinstance(atom, Big) for atom in own):
        return None
    known = [leaf for fact in context.facts for leaf in leaves(fact.conclusion) if isinstance(leaf, Big)]
    for wide, equation in range_splits(context, own):
        if (factor := coefficient_of(poly, wide)) is None or depth == 0:
            return by_arithmetic(context, goal, shared_ranges(context, [], goal))
        return replaced(context, goal, pl.to_term(factor), equation, depth - 1)
    splits = [equation for _, equation in islice(range_splits(context, (*own, *known)), MAX_SPLITS)] if known else []
    return by_arithmetic(context, goal, splits) if splits else None


def inhabited_ranges(context: Context) -> Iterator[Theorem]:
    """A sum that is known to be a number other than 0, as a total probability is, has a term."""
    for theorem in context.known:
        match theorem.conclusion:
            case Rel("=", Big("sum", _, lower, Sym() as upper) as total, Num(value)) if value and is_finite(total):
                if total.varies or context.shows(proper := Rel("<=", lower, upper)):
                    continue
                big, empty = opened(context, total), assume(Rel(">", lower, upper))
                absurd = [empty, *map(assume, within(big.index, lower, upper))]
                if each := context.work.ask(Rel("=", big.body, ZERO), absurd, Method.LINEAR, QUICK_LIMIT).theorem:
                    nothing = discharge(operators.termwise(generalise(each, big.index, lower, upper)), empty.conclusion)
                    premises = [context.bare.simplify(known) for known in (nothing, theorem)]
                    yield from filter(None, [context.work.ask(proper, premises, Method.LINEAR, QUICK_LIMIT).theorem])
