"""Changing the range of a sum, or the order of two."""

from collections.abc import Iterator

from proofcheck.kernel import operators
from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.sorts import is_finite, is_integer
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.arithmetic import by_arithmetic
from proofcheck.prove.context import Context
from proofcheck.prove.extremes import replaced
from proofcheck.prove.shapes import coefficient_of, entries, factors
from proofcheck.terms import ONE, Big, Formula, If, Rel, Size, Term, mul, num, sub

MAX_PEELED = 6


def _is_sum(term: Term) -> bool:
    return isinstance(term, Big) and term.op == "sum" and is_finite(term)


def last_terms(context: Context, atom: Term) -> Theorem | None:
    """A sum or product up to n + 1 is the one up to n, with its last term."""
    if not isinstance(atom, Big) or atom.op not in ("sum", "prod") or not is_finite(atom):
        return None
    upper = context.bare.poly(atom.upper)
    extra = upper.get((), 0)
    if len(upper) < 2 or not 0 < extra <= MAX_PEELED or any(value < 0 for value in upper.values()):
        return None
    return context.detach(operators.split_range(atom, sub(atom.upper, num(extra))))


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


def aligning_ranges(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Split a sum at an end of another that lies within its range, so that they come to share a range."""
    if not isinstance(goal, Rel) or goal.op == "!=":
        return None
    poly = context.gap(goal)
    ranged = [atom for atom in pl.atoms(poly) if isinstance(atom, Big) and atom.op in ("sum", "prod")]
    ranged = [big for big in ranged if is_finite(big) and not isinstance(big.upper, Size)]
    for wide, narrow in ((a, b) for a in ranged for b in ranged if a.op == b.op and _families(a) == _families(b)):
        for cut in _cuts(context, wide, narrow):
            inside = context.shows(Rel("<=", wide.lower, cut)) or context.shows(Rel("<", cut, wide.upper))
            equation = inside and context.detach(operators.split_range(wide, cut))
            if equation is None or not isinstance(equation.conclusion, Rel) or not context.gap(equation.conclusion):
                continue
            if (factor := coefficient_of(poly, wide)) is None:
                return by_arithmetic(context, goal, [equation])
            return replaced(context, goal, pl.to_term(factor), equation, depth - 1) if depth else None
    return None
