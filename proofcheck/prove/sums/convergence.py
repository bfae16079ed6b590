"""Showing that a series converges, by comparing it with one that is known to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Monomial
from proofcheck.kernel.rules import probability, series
from proofcheck.kernel.rules.operators import over
from proofcheck.kernel.sorts import is_integer, is_series
from proofcheck.kernel.theorem import RuleError, Theorem, modus_ponens, separate
from proofcheck.prove.algebra import majorants
from proofcheck.prove.algebra.summands import Summand, is_geometric, opened, slots, summands
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import entries, factors, put
from proofcheck.prove.sums.known_series import Known, geometric, ratio_of, recognised
from proofcheck.terms import (
    INF,
    ONE,
    TWO,
    ZERO,
    Add,
    Big,
    Call,
    Expect,
    Formula,
    Implies,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    add,
    call,
    conjuncts,
    mul,
    num,
    sub,
    substitute,
)

GENEROUS = num(1000)
"""Convergence does not mind a constant factor, so a comparison takes a large one rather than search for the best."""


def converges(context: Context, written: Big) -> Theorem | None:
    big = opened(context, written)
    if proof := _of_means(context, written, big):
        return proof
    for universal in context.universals:
        match universal.body:
            case Rel("<=" | "<", Big("sum", k, _, upper, body), bound) if bound is not INF:
                fixed = bound.free.isdisjoint(universal.variables) and not upper.free.isdisjoint(universal.variables)
                same = fixed and substitute(body, {k: big.index}) is big.body
                if same and (proof := bounded_by(context, written, bound, 2)):
                    return separate(proof)[-1]
    parts = list(summands(context, big))
    given = list(_given(context, big))
    if len(parts) == 1:
        return _alone(context, written, big, parts[0], given)
    for other in given:
        if proof := _compared(context, written, [other], exact=True):
            return proof
    pieces = []
    for part in parts:
        piece = over(big, mul(_moving(part, big.index)))
        if (proof := _alone(context, piece, big, replace(part, outer=ONE), given)) is None:
            return None if slots(big) else _cancelling(context, written, big, parts)
        pieces.append(Known(part.outer, proof))
    return _compared(context, written, pieces, exact=True)


def bounded_by(context: Context, total: Big, bound: Term, depth: int) -> Theorem | None:
    """That the series is at most the bound and converges, from its partial sums."""
    with suppress(RuleError):
        law = series.bounded_sums(total, bound)
        if isinstance(law.conclusion, Implies):
            signs, sums = conjuncts(law.conclusion.premise)
            signed = context.shows(signs)
            bounded = signed and context.prove(sums, depth)
            return signed and bounded and modus_ponens(law, signed, bounded)
    return None


def dominated(context: Context, total: Big, given: tuple[Term, ...]) -> Theorem | None:
    """That the mean of a series is the series of the means, which converges; from a bound on its random factors."""
    big = opened(context, total)
    weight, rest = (mul(*[part for part in factors(big.body) if part.varies is wanted]) for wanted in (False, True))
    size = majorants.size(context, rest, lambda node: big.index in node.free or node.varies)
    law = size and context.detach(probability.mean_of_series(big, mul(call("abs", weight), size), given))
    return law if law and not isinstance(law.conclusion, Implies) else None


def _of_means(context: Context, written: Big, big: Big) -> Theorem | None:
    match [part for part in factors(big.body) if isinstance(part, Expect) and big.index in part.free]:
        case [mean] if all(big.index not in part.free for part in mean.given):
            law = dominated(context, over(big, put(big.body, mean, mean.body)), mean.given)
            return law and _compared(context, written, [Known(ONE, separate(law)[-1])], exact=True)
    return None


def _moving(part: Summand, index: Sym) -> Term:
    return mul(Pow(index, num(part.degree)), part.geometric, pl.monomial_term(part.rest))


def _compared(context: Context, target: Big, parts: Sequence[Known], *, exact: bool) -> Theorem | None:
    """The comparison test. It starts past the first term, as 1/k or log k may be of no use there."""
    start = target.lower if exact else add(target.lower, ONE)
    test = series.comparison(target, start, [(part.factor, part.series, part.shift) for part in parts], exact=exact)
    if not isinstance(test.conclusion, Implies):
        return None
    termwise = context.shows(conjuncts(test.conclusion.premise)[-1])
    return termwise and modus_ponens(test, *(part.convergence for part in parts), termwise)


def _given(context: Context, big: Big) -> Iterator[Known]:
    """The series that are known to converge, shifted to line up with this one."""
    own = dict(slots(big))
    for theorem in (*context.known, *_instances(context, big)):
        match theorem.conclusion:
            case Rel("<", Big() as other, limit) if limit is INF and is_series(other):
                shared = [(own[name], arg) for name, arg in slots(other) if name in own]
                gaps = [sub(mine, substitute(theirs, {other.index: big.index})) for mine, theirs in shared]
                shift = context.bare.term(gaps[0]) if gaps else ZERO
                if big.index not in shift.free and is_integer(shift):
                    yield Known(ONE, theorem, shift)


def _instances(context: Context, big: Big) -> Iterator[Theorem]:
    for universal in context.universals:
        match universal.body:
            case Rel("<", Big() as other, limit) if limit is INF:
                theirs, mine = (entries(substitute(each.body, {each.index: each.lower})) for each in (other, big))
                binding: dict[Sym, Term] = {}
                for (pattern, _), (entry, _) in ((a, b) for a in theirs for b in mine if a[0].name == b[0].name):
                    binding |= universal.match(context, pattern, frozenset(), entry, frozenset()) or {}
                if len(binding) == len(universal.variables) and (instance := universal.at(context, binding)):
                    yield instance


def _alone(context: Context, target: Big, big: Big, part: Summand, given: list[Known]) -> Theorem | None:
    """For a target whose body is this one summand."""
    if (known := recognised(context, big, part)) and (proof := _compared(context, target, known, exact=True)):
        return proof
    for parts, exact in _majorants(context, big, part, given):
        if proof := _compared(context, target, parts, exact=exact):
            return proof
    return None


def _size(context: Context, factors: Monomial, index: Sym) -> Term | None:
    """A bound for the factors. That of a factor without families is guessed to be 1."""
    listed = [pl.monomial_term((factor,)) for factor in factors if entries(factor[0]) or index not in factor[0].free]
    return majorants.size(context, mul(*listed), lambda node: index in node.free)


def _majorants(context: Context, big: Big, part: Summand, given: list[Known]) -> Iterator[tuple[list[Known], bool]]:
    k, body = big.index, context.plain.poly(mul(part.outer, _moving(part, big.index)))
    for other in given:
        theirs = context.plain.poly(substitute(other.series.body, {other.series.index: add(k, other.shift)}))
        if len(theirs) == len(body) == 1:
            ((monomial, value),) = theirs.items()
            ((quotient, number),) = pl.multiply(body, {pl.reciprocal(monomial): 1 / Fraction(value)}).items()
            if k not in (factor := pl.to_term({quotient: number})).free:
                yield [other._replace(factor=factor)], True
            elif bound := _size(context, quotient, k):
                yield [other._replace(factor=mul(num(max(number, -number)), bound))], False
    if bound := _size(context, part.rest, k):
        scale = mul(call("abs", part.outer), bound)
        unknown = [factor for factor in part.rest if not entries(factor[0])]
        if part.geometric is not ONE:
            for degree in (part.degree, part.degree + 1) if unknown else (part.degree,):
                sized = [call("abs", term) for term in (part.geometric, part.up, part.down)]
                weight = Summand(mul(GENEROUS, scale), degree, sized[0], sized[0], sized[1], sized[2], ())
                if known := geometric(context, big, weight):
                    yield known, False
        if law := context.detach(series.p_series(k, decay(context, part, k))):
            yield [Known(mul(GENEROUS, scale), law)], False
    if given:
        yield [other._replace(factor=add(ONE, call("abs", part.outer))) for other in given], False


def decay(context: Context, part: Summand, index: Sym) -> Term:
    """The p for which the factors without families seem to fall like k^-p."""
    exponents: list[Term] = [num(part.degree)]
    for atom, power in part.rest:
        base, exponent = (atom.base, atom.exponent) if isinstance(atom, Pow) else (atom, ONE)
        if base is index or isinstance(base, Add):
            degree = max(dict(monomial).get(index, 0) for monomial in context.bare.poly(base))
            exponents.append(mul(num(degree * power), exponent))
        elif isinstance(base, Call) and base.function == "log" and power > 0:
            exponents.append(num(Fraction(1, 4)))
        elif (isinstance(base, Call) and base.function == "factorial" and power < 0) or is_geometric(atom, index):
            return TWO
    return context.bare.term(Neg(add(*exponents)))


def vanishing(context: Context, big: Big, part: Summand) -> Theorem | None:
    """The telescoping series of a body that is this one summand, and falls like a power."""
    size, rate = mul(GENEROUS, call("abs", part.outer)), decay(context, part, big.index)
    return context.detach(series.telescoping(big, add(big.lower, ONE), size, ZERO, rate))


def _cancelling(context: Context, written: Big, big: Big, parts: list[Summand]) -> Theorem | None:
    """Terms such as 1/k - 1/(k + 1) are small only together."""
    for part in parts:
        law = (
            vanishing(context, over(big, mul(part.outer, _moving(part, big.index))), part) if len(parts) == 2 else None
        )
        if law and (proof := _compared(context, written, [Known(ONE, law)], exact=True)):
            return proof
    scale = mul(GENEROUS, add(*[call("abs", part.outer) for part in parts]))
    for p in (TWO, num(Fraction(3, 2))):
        law = context.detach(series.p_series(big.index, p))
        if law and (proof := _compared(context, written, [Known(scale, law)], exact=False)):
            return proof
    return None


def plain_conditions(context: Context, written: Big) -> list[Formula]:
    """Conditions on the constants, such as |q| < 1, under which the series may be shown to converge."""
    big = opened(context, written)
    found: list[Formula] = []
    for part in summands(context, big):
        if part.geometric is not ONE and not any(
            isinstance(atom, Call) and atom.function == "factorial" for atom, _ in part.rest
        ):
            ratio = context.plain.term(ratio_of(part))
            sized = ratio if context.shows(Rel(">=", ratio, ZERO)) else call("abs", _without_sign(ratio))
            found.append(Rel("<", sized, ONE))
        elif not isinstance(p := decay(context, part, big.index), Num | Neg) or p.free:
            found.append(Rel(">", p, ONE))
    return found


def _without_sign(term: Term) -> Term:
    return term.arg if isinstance(term, Neg) else term
