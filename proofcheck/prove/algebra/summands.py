"""The body of a sum, taken apart into a constant, a power of the index, a geometric factor and the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Monomial, Poly, Rational
from proofcheck.kernel.theorem import RuleError, Theorem
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import entries
from proofcheck.terms import ONE, Add, Big, Call, Node, Pow, Rel, Sym, Term, call, mul, num, sub, substitute

MAX_DEGREE = 12
"""Of a power of the index whose sum is worked out."""


@dataclass(frozen=True)
class Summand:
    """outer * index^degree * geometric * rest.

    `earlier` is `geometric` times `down`, and one index later it is `geometric` times `up`. So the ratio of the
    geometric factor is up / down, but nothing need be divided by a base that may be 0.
    """

    outer: Term
    degree: int
    geometric: Term
    earlier: Term
    up: Term
    down: Term
    rest: Monomial


def sides(equation: Theorem) -> tuple[Term, Term]:
    if not isinstance(equation.conclusion, Rel):
        raise RuleError("the theorem is no relation")
    return equation.conclusion.lhs, equation.conclusion.rhs


def opened(context: Context, big: Big) -> Big:
    """The same operator over an index that stands for any member of its range."""
    index = context.fresh_index(big.lower, big.upper, big, like=big.index)
    return Big(big.op, index, big.lower, big.upper, substitute(big.body, {big.index: index}))


def slots(big: Big) -> list[tuple[str, Term]]:
    """The slots of families that the index runs through."""
    return [(entry.name, arg) for entry, _ in entries(big.body) for arg in entry.args if big.index in arg.free]


def line(context: Context, term: Term, index: Sym) -> tuple[Poly, Poly] | None:
    """The slope and the value at 0 of a term that is linear in the index."""
    slope: Poly = {}
    fixed: Poly = {}
    for monomial, value in context.bare.poly(term).items():
        outer, inner = pl.apart(monomial, index)
        if inner not in ((), ((index, 1),)):
            return None
        (slope if inner else fixed)[outer] = value
    return slope, fixed


def root_offset(context: Context, term: Term, index: Sym) -> tuple[Fraction, Fraction] | None:
    """(a, c) for a term a * (index + c) in which both are numbers, and a is positive."""
    found = line(context, term, index) if term is index or isinstance(term, Add) else None
    slope, fixed = map(pl.as_constant, found) if found else (None, None)
    return (Fraction(slope), Fraction(fixed) / slope) if slope and slope > 0 and fixed is not None else None


def is_geometric(node: Node, index: Sym) -> bool:
    """A quick test: whether the index stands in an exponent of this atom."""
    match node:
        case Pow(base, exponent):
            return index in exponent.free and index not in base.free
        case Call("exp", (exponent,)):
            return index in exponent.free
        case Call("abs", (inner,)):
            return is_geometric(inner, index)
    return False


def _ratio(context: Context, atom: Term, power: Rational, index: Sym) -> tuple[Term, bool] | None:
    """What one step of the index multiplies atom^power by, and whether it divides by that instead."""
    match atom:
        case Call("abs", (inner,)):
            found = _ratio(context, inner, power, index)
            return found and (call("abs", found[0]), found[1])
        case Pow(_, exponent) | Call("exp", (exponent,)) if found_line := line(context, exponent, index):
            step = pl.scale(found_line[0], power)
            if isinstance(atom, Call):
                return call("exp", pl.to_term(step)), False
            falls = power > 0 and (pl.as_constant(step) or 0) < 0
            return Pow(atom.base, pl.to_term(pl.scale(step, -1 if falls else 1))), falls
    return None


def summand(context: Context, monomial: Monomial, coefficient: Rational, index: Sym) -> Summand:
    outer, inner = pl.apart(monomial, index)
    degree, rest = 0, []
    geometric, earlier = [], []
    up: list[Term] = []
    down: list[Term] = []
    for atom, power in inner:
        if atom is index and power.denominator == 1 and 0 < power <= MAX_DEGREE:
            degree = int(power)
        elif is_geometric(atom, index) and (found := _ratio(context, atom, power, index)):
            factor, (ratio, falls) = pl.monomial_term(((atom, power),)), found
            geometric.append(factor)
            earlier.append(substitute(factor, {index: sub(index, ONE)}) if falls else factor)
            (down if falls else up).append(ratio)
        else:
            rest.append((atom, power))
    constant = pl.to_term({outer: coefficient})
    return Summand(constant, degree, mul(*geometric), mul(*earlier), mul(*up), mul(*down), tuple(rest))


def summands(context: Context, big: Big) -> Iterator[Summand]:
    """Those of an operator that was `opened`."""
    for monomial, coefficient in pl.ordered(context.plain.poly(big.body)):
        yield summand(context, monomial, coefficient, big.index)


def in_falling_powers(context: Context, polynomial: Term, index: Sym, origin: Term, step: int) -> list[Term]:
    """The c_d with polynomial = sum c_d (index - origin)(index - origin - step)... (d factors): Newton's expansion."""
    degree = max((dict(monomial).get(index, 0) for monomial in context.bare.poly(polynomial)), default=0)
    nodes = [Add((origin, num(step * place))) for place in range(int(degree) + 1)]
    column = [context.bare.poly(substitute(polynomial, {index: node})) for node in nodes]
    found = []
    while column:
        found.append(pl.to_term(column[0]))
        width = Fraction(1, step * len(found))
        column = [pl.scale(pl.minus(later, former), width) for former, later in pairwise(column)]
    return found
