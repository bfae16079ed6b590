"""Guessing an antiderivative. Whoever uses the guess must check it."""

from collections.abc import Iterator

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Monomial, Poly
from proofcheck.prove.engine.context import Context
from proofcheck.terms import Add, Call, Div, Pow, Sym, Term, add, call, mul, num, sub
from proofcheck.terms.derivatives import differentiate

MAX_STEPS = 12
"""Each step removes one term, or lowers its degree as an integration by parts does."""


def antiderivative(context: Context, body: Term, x: Sym) -> Term | None:
    """Guess a term whose derivative holds the largest term left, take that derivative away, and go on."""
    ring = context.plain
    found: list[Term] = []
    left = ring.poly(body)
    for _ in range(MAX_STEPS):
        if not ring.cleared(left, keep_sign=False):
            return add(*found)
        target = max((pl.apart(monomial, x)[1] for monomial, _ in pl.ordered(left)), key=lambda inner: _size(inner, x))
        for guess in _guesses(target, x):
            slope = ring.poly(differentiate(guess, x))
            share = _coefficient(slope, target, x)
            simpler = all(_size(pl.apart(monomial, x)[1], x) <= _size(target, x) for monomial in slope)
            if share and simpler and ring.has_sign(share, "!="):
                factor = Div(pl.to_term(_coefficient(left, target, x)), pl.to_term(share))
                found.append(mul(factor, guess))
                left = ring.poly(sub(pl.to_term(left), mul(factor, pl.to_term(slope))))
                break
        else:
            return None
    return None


def _size(inner: Monomial, x: Sym) -> tuple[float, float]:
    logs = sum(power for atom, power in inner if isinstance(atom, Call) and atom.function == "log")
    return float(logs), float(dict(inner).get(x, 0))


def _coefficient(poly: Poly, inner: Monomial, x: Sym) -> Poly:
    parts = ((pl.apart(monomial, x), value) for monomial, value in poly.items())
    return {outer: value for (outer, found), value in parts if found == inner}


def _guesses(inner: Monomial, x: Sym) -> Iterator[Term]:
    term = pl.monomial_term(inner)
    lower = pl.monomial_term(pl.merge(inner, ((x, -1),))) if dict(inner).get(x, 0) >= 1 else None
    for atom, power in inner:
        rest = pl.monomial_term(pl.merge(inner, ((atom, -1),)))
        match atom:
            case Call("exp") | Pow() if not isinstance(atom, Pow) or x not in atom.base.free:
                yield from filter(None, (term, lower))
            case Call("sin" | "cos" as function, (arg,)):
                yield mul(rest, call("cos" if function == "sin" else "sin", arg))
            case Add() | Sym() if power == -1:
                yield from (call("log", call("abs", atom)), call("arctan", x))
            case Call("log") if dict(inner).get(x) == -1:
                yield call("log", call("abs", atom)) if power == -1 else mul(term, atom, x)
    for atom, power in inner:
        if isinstance(atom, Add):
            yield Pow(atom, num(power + 1))
        elif isinstance(atom, Pow) and isinstance(atom.base, Add) and x in atom.base.free:
            yield mul(Pow(atom, num(power)), atom.base)
    yield mul(term, x)
