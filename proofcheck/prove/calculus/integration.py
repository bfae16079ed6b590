"""Working out an integral: by an antiderivative, or as a combination of the standard improper integrals."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import comb

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Monomial, Poly
from proofcheck.kernel.rules import integrals, limits
from proofcheck.kernel.theorem import RuleError, Theorem, modus_ponens, separate
from proofcheck.prove.algebra.summands import sides
from proofcheck.prove.calculus.antiderivatives import antiderivative
from proofcheck.prove.calculus.exponents import exponent_of
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import is_call, is_exponential
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    TWO,
    ZERO,
    And,
    Big,
    Call,
    Div,
    Implies,
    Neg,
    Opaque,
    Pow,
    Sym,
    Tends,
    Term,
    add,
    call,
    conjuncts,
    mul,
    num,
    square,
    sub,
    substitute,
    walk,
)

Part = tuple[Term, Theorem]
"""A factor, and the law of a standard integral with its conditions still attached."""


def _is_written_out(integral: Big, defined: Container[str] = ()) -> bool:
    """Whether nothing unknown in it changes with its variable, but for the functions that are `defined`."""
    unknown = [node for node in walk(integral.body) if isinstance(node, Sym | Opaque | Big) and node.children]
    unknown = [node for node in unknown if not (isinstance(node, Sym) and node.name in defined)]
    return all(integral.index not in node.free for node in unknown) and not isinstance(integral.upper, Opaque)


def _is_proper(integral: Big) -> bool:
    return {INF, NEG_INF}.isdisjoint((integral.lower, integral.upper))


def integral_exists(context: Context, integral: Big) -> Theorem | None:
    may_be_smooth = _is_written_out(integral) and _is_proper(integral)
    if may_be_smooth and (proof := context.detach(integrals.smooth_is_integrable(integral))):
        return proof
    if law := integral_law(context, integral):
        return separate(law)[-1]
    wholes = (replace(integral, lower=start, upper=INF) for start in (NEG_INF, ZERO))
    decays = _is_written_out(integral) and any(map(is_exponential, walk(integral.body)))
    wider = (whole for whole in wholes if decays and whole is not integral)
    known = (whole for whole in wider if integral_law(context, whole))
    return next(
        filter(None, (context.detach(integrals.over_part_of_the_range(integral, each)) for each in known)), None
    )


def integral_law(context: Context, integral: Big) -> Theorem | None:
    """That the integral has a value in closed form, and that it exists."""
    if integral.lower is integral.upper and _is_proper(integral):
        return context.detach(integrals.combination(integral, []))
    if not _is_written_out(integral):
        unfolds = _is_written_out(integral, context.equations.definitions)
        return _by_standard_integrals(context, integral) if unfolds else None
    if _is_proper(integral):
        ends = (integral.lower, integral.upper)
        x = context.fresh_index(call("min", *ends), call("max", *ends), integral, like=integral.index)
        guess = antiderivative(context, substitute(integral.body, {integral.index: x}), x)
        primitive = guess and substitute(guess, {x: integral.index})
        if law := primitive and context.detach(integrals.fundamental_theorem(integral, primitive)):
            return law
    return _by_standard_integrals(context, integral) or _by_a_limit(context, integral)


def _by_a_limit(context: Context, integral: Big) -> Theorem | None:
    if integral.upper is not INF or integral.lower is NEG_INF:
        return None
    x = context.fresh_index(integral.lower, INF, integral, like=integral.index)
    guess = antiderivative(context, substitute(integral.body, {integral.index: x}), x)
    if guess is None:
        return None
    primitive = substitute(_gathered(context, guess), {x: integral.index})
    with suppress(RuleError):
        limit = limits.limit_of(Tends("limit", integral.index, INF, ZERO, primitive), context.shows)
        return context.detach(integrals.out_to_infinity(integral, primitive, limit))
    return None


def _gathered(context: Context, term: Term) -> Term:
    """With one exponential in each summand, since the normal form's factors may grow where their product decays."""
    summands = []
    for monomial, value in pl.ordered(context.plain.poly(term)):
        exponent = exponent_of(monomial)
        rest = pl.to_term({tuple(factor for factor in monomial if not is_call(factor[0], "exp")): value})
        summands.append(rest if exponent is ZERO else mul(rest, call("exp", exponent)))
    return add(*summands)


def _by_standard_integrals(context: Context, integral: Big) -> Theorem | None:
    if integral.lower is not ZERO and integral.upper is not INF:
        return None
    # Loading a statement about an integral in a narrower context would lead back here.
    context = context.without(lambda formula: any(getattr(node, "op", None) == "integral" for node in walk(formula)))
    x = context.fresh_index(integral.lower, integral.upper, integral, like=integral.index)
    big = Big("integral", x, integral.lower, integral.upper, substitute(integral.body, {integral.index: x}))
    inside = context.assuming(*integrals.strictly_between(big))
    parts: list[Part] = []
    for monomial, value in pl.ordered(inside.plain.poly(big.body)):
        outer, inner = pl.apart(monomial, x)
        found = [(mul(pl.to_term({outer: value}), c), context.detach(law)) for c, law in _standard(inside, big, inner)]
        if not found or not all(law for _, law in found):
            return None
        parts += [(c, law) for c, law in found if law]
    listed = [(c, *sides(separate(law)[0])) for c, law in parts]
    rule = integrals.combination(integral, [(c, other, value) for c, other, value in listed if isinstance(other, Big)])
    if not isinstance(rule.conclusion, Implies):
        return None
    same = context.prove(And(tuple(conjuncts(rule.conclusion.premise)[2 * len(parts) :])), 0)
    return same and modus_ponens(rule, *(law for _, law in parts), same)


def _standard(context: Context, big: Big, inner: Monomial) -> Iterator[Part]:
    x, lower, upper = big.index, big.lower, big.upper
    powers: dict[Term, list[Term]] = {}
    exponent: list[Term] = []
    for atom, power in inner:
        match atom:
            case Call("exp", (argument,)):
                exponent.append(mul(num(power), argument))
            case Pow(base, raised):
                powers.setdefault(base, []).append(mul(num(power), raised))
            case _:
                powers.setdefault(atom, []).append(num(power))
    degree, mirrored = (add(*powers.pop(base, [])) for base in (x, context.bare.term(sub(ONE, x))))
    by_degree = _by_degree(context.bare.poly(add(*exponent)), x)
    if powers or by_degree is None or (mirrored is not ZERO and (by_degree or (lower, upper) != (ZERO, ONE))):
        return
    linear, quadratic = (pl.to_term(by_degree.get(n, {})) for n in (1, 2))
    whole = pl.as_constant(context.bare.poly(degree))
    if not by_degree:
        if (lower, upper) == (ZERO, ONE):
            yield ONE, integrals.beta_integral(x, add(degree, ONE), add(mirrored, ONE))
        elif lower is ZERO or upper is INF:
            yield ONE, integrals.power_integral(x, upper if lower is ZERO else lower, degree, from_zero=lower is ZERO)
    elif quadratic is ZERO and lower is ZERO and upper is INF:
        yield ONE, integrals.gamma_integral(x, ZERO, add(degree, ONE), Neg(linear))
    elif linear is ZERO and lower is ZERO and upper is INF:
        yield ONE, integrals.half_gaussian_integral(x, Neg(quadratic), degree)
    elif isinstance(whole, int) and whole >= 0 and upper is INF:
        centre = lower if quadratic is ZERO else Neg(Div(linear, mul(TWO, quadratic)))
        peak = call("exp", add(mul(linear, centre), mul(quadratic, square(centre))))
        for n in range(whole + 1) if (quadratic is ZERO) != (lower is NEG_INF) else ():
            factor = mul(peak, num(comb(whole, n)), Pow(centre, num(whole - n)))
            if quadratic is ZERO:
                yield factor, integrals.gamma_integral(x, lower, num(n + 1), Neg(linear))
            else:
                yield factor, integrals.gaussian_integral(x, centre, Neg(quadratic), n)


def _by_degree(poly: Poly, x: Sym) -> dict[Fraction | int, Poly] | None:
    """The coefficients of x and of its square, if the polynomial has no other terms."""
    found: dict[Fraction | int, Poly] = {}
    for monomial, value in poly.items():
        outer, inner = pl.apart(monomial, x)
        if inner not in (((x, 1),), ((x, 2),)):
            return None
        found.setdefault(inner[0][1], {})[outer] = value
    return found
