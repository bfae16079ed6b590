"""Guessing fixed bounds for a term that moves with an index or with chance. Whoever uses a guess must show it."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.sorts import is_finite
from proofcheck.prove.algebra.summands import opened
from proofcheck.prove.engine.arithmetic import gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import coefficient_of
from proofcheck.terms import (
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    If,
    Mul,
    Neg,
    Node,
    Num,
    Pow,
    Rel,
    Term,
    add,
    call,
    mul,
    num,
    sub,
)

Moves: TypeAlias = Callable[[Node], bool]


def ends(context: Context, atom: Term, moves: Moves, *, upper: bool) -> Iterator[Term]:
    """The fixed bounds that facts state for an atom, or for its absolute value."""
    for fact in gather(context, [Rel(">=", atom, ZERO)]):
        if not isinstance(fact.conclusion, Rel) or fact.conclusion.op not in (">", ">="):
            continue
        poly = context.gap(fact.conclusion)
        for bounded in (atom, call("abs", atom)):
            factor = coefficient_of(poly, bounded)
            rest = pl.to_term({monomial: value for monomial, value in poly.items() if bounded not in dict(monomial)})
            if factor is None or moves(rest) or moves(slope := pl.to_term(factor)):
                continue
            signs, end = context.signs(factor), Neg(Div(rest, slope))
            if signs == {-1} and (upper or bounded is not atom):
                yield context.full.term(end if upper else Neg(end))
            elif signs == {1} and not upper and bounded is atom:
                yield context.full.term(end)


def size(context: Context, term: Term, moves: Moves) -> Term | None:
    """A bound for the absolute value."""
    if not moves(term):
        return call("abs", term)
    match term:
        case Add(parts) | Mul(parts) | Call("max" | "min" | "abs", parts):
            sizes = [found for part in parts if (found := size(context, part, moves))]
            if len(sizes) == len(parts):
                return mul(*sizes) if isinstance(term, Mul) else add(*sizes)
        case Neg(inner):
            return size(context, inner, moves)
        case Pow(base, Num(value) as exponent) if value > 0:
            return (inner_size := size(context, base, moves)) and Pow(inner_size, exponent)
        case Pow(base, Num(value)):
            return (least := distance_from_zero(context, base, moves)) and Pow(least, num(value))
        case If(_, then, otherwise):
            return size(context, add(then, otherwise), moves)
        case Big("sum" | "max") if is_finite(term) and not (moves(term.lower) or moves(term.upper)):
            big = opened(context, term)
            each = size(context, big.body, lambda node: moves(node) or big.index in node.free)
            return each and (mul(add(sub(big.upper, big.lower), ONE), each) if big.op == "sum" else each)
    low, high = (next(ends(context, term, moves, upper=upper), None) for upper in (False, True))
    if low and high:
        return call("max", call("abs", low), call("abs", high))
    return ONE if context.shows(Rel("<=", call("abs", term), ONE)) else None


def distance_from_zero(context: Context, term: Term, moves: Moves) -> Term | None:
    """A positive lower bound for the absolute value."""
    fixed = {
        monomial: value for monomial, value in context.full.poly(term).items() if not moves(pl.monomial_term(monomial))
    }
    guesses = [ONE, pl.to_term(fixed)]
    if len(atoms := [atom for atom in pl.atoms(context.full.poly(term)) if moves(atom)]) == 1:
        for upper in (False, True):
            guesses += [_at(context, term, atoms[0], end) for end in ends(context, atoms[0], moves, upper=upper)]
    for guess in (call("abs", guess) for guess in guesses):
        if context.shows(Rel(">", guess, ZERO)) and context.shows(Rel(">=", call("abs", term), guess)):
            return guess
    return None


def _at(context: Context, term: Term, atom: Term, value: Term) -> Term:
    return add(
        *[
            mul(num(number), *[Pow(value if base is atom else base, num(power)) for base, power in monomial])
            for monomial, number in pl.ordered(context.full.poly(term))
        ]
    )


def ceiling(context: Context, term: Term, moves: Moves) -> Term | None:
    """An upper bound: each monomial is left out if it is never positive, and otherwise taken at its largest size."""
    bounds = []
    for monomial, value in pl.ordered(context.full.poly(term)):
        part = pl.to_term({monomial: value})
        if not moves(part):
            bounds.append(part)
        elif not context.shows(Rel("<=", part, ZERO)):
            found = size(context, part, moves) or _one_sided(context, monomial, value, moves)
            if found is None:
                return None
            bounds.append(found)
    return add(*bounds)


def _one_sided(context: Context, monomial: pl.Monomial, value: pl.Rational, moves: Moves) -> Term | None:
    moving = tuple(factor for factor in monomial if moves(factor[0]))
    factor = {pl.merge(monomial, pl.reciprocal(moving)): value}
    upper = context.signs(factor) <= {0, 1}
    end = next(ends(context, moving[0][0], moves, upper=upper), None) if moving == ((moving[0][0], 1),) else None
    return end and mul(pl.to_term(factor), end)
