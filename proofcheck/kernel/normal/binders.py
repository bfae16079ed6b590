"""Normal forms of sums, products, maxima, integrals and expectations.

Sums, integrals and expectations are linear, so each becomes a combination of atoms whose body is one monomial.
Infinite sums and integrals are only ever split by linearity: no reindexing, which a divergent series would not survive.
Linearity holds even of a mean or series that does not exist, by the convention in `rules/probability.py`.
"""

from functools import lru_cache, partial

from proofcheck.kernel.normal import matrices
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.measurable import is_determined
from proofcheck.kernel.normal.polynomial import Monomial, Poly
from proofcheck.kernel.normal.ring import Ring
from proofcheck.kernel.sorts import is_finite, is_integer
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Derivative,
    Determined,
    Expect,
    Pow,
    Size,
    Sym,
    Term,
    add,
    call,
    fresh,
    mul,
    num,
    sub,
    substitute,
    walk,
)
from proofcheck.terms.traverse import REMEMBERED

MAX_WRITTEN_OUT = 150
"""A sum or product with more terms than this keeps its binder."""


def big(ring: Ring, term: Big) -> Poly:
    lower, upper = (end if end in (INF, NEG_INF) else ring.term(end) for end in (term.lower, term.upper))
    if lower.varies or upper.varies:
        return ring.atom(term)
    count = pl.as_constant(ring.poly(add(sub(upper, lower), ONE))) if is_finite(term) else None
    if count is not None and count <= MAX_WRITTEN_OUT and term.op in ("sum", "prod", "max", "min"):
        entries = [substitute(term.body, {term.index: add(lower, num(step))}) for step in range(int(count))]
        if term.op in ("sum", "prod"):
            return ring.poly(add(*entries) if term.op == "sum" else mul(*entries))
        if entries:
            return ring.poly(call("max" if term.op == "max" else "min", *entries))
    index = _index(ring, Big(term.op, term.index, lower, upper, ZERO), term)
    body = ring.throughout(index, lambda: ring.poly(substitute(term.body, {term.index: index})))
    opened = Big(term.op, index, lower, upper, ZERO)
    if term.op in ("sum", "integral"):
        return pl.total(_linear(ring, opened, monomial, value) for monomial, value in body.items())
    if term.op == "prod" and is_finite(opened) and index not in pl.to_term(body).free:
        return ring.poly(Pow(pl.to_term(body), _count(ring, opened)))
    if term.op == "prod" and is_finite(opened) and len(body) == 1:
        return _product(ring, opened, body)
    if term.op in ("max", "min") and is_finite(opened) and ring.has_sign(ring.poly(sub(upper, lower)), ">="):
        return _extreme(ring, opened, body)
    return _closed(ring, opened, pl.to_term(body))


def _over(opened: Big, body: Term) -> Big:
    return Big(opened.op, opened.index, opened.lower, opened.upper, body)


def _closed(ring: Ring, opened: Big, body: Term) -> Poly:
    """The atom, once its index is the first one that it can have."""
    term = _over(opened, body)
    return ring.atom(term) if _index(ring, term, term) is term.index else ring.poly(term)


def _index(ring: Ring, opened: Big, avoid: Term) -> Sym:
    """The first index of the range. That of an integral whose limits may be out of order can be any number."""
    lower, upper = opened.lower, opened.upper
    may_turn = opened.op == "integral" and upper is not INF and lower is not NEG_INF
    if may_turn and (lower is INF or upper is NEG_INF or not ring.has_sign(ring.poly(sub(upper, lower)), ">=")):
        lower, upper = NEG_INF, INF
    return ring.indices.pick(lower, upper, avoid, like=opened.index, bound=True)


def derivative(ring: Ring, term: Derivative) -> Derivative:
    index = ring.indices.pick(NEG_INF, INF, term, like=term.index, bound=True)
    return Derivative(index, ring.term(term.at), substitute(term.body, {term.index: index}))


def _count(ring: Ring, opened: Big) -> Term:
    count = add(sub(opened.upper, opened.lower), ONE)
    return count if ring.has_sign(ring.poly(count), ">=") else call("max", count, ZERO)


def _linear(ring: Ring, opened: Big, monomial: Monomial, coefficient: pl.Rational) -> Poly:
    outer, inner = pl.apart(monomial, opened.index)
    body = pl.monomial_term(inner)
    if not is_finite(opened):
        summed = _closed(ring, opened, body)
    elif not inner:
        summed = ring.poly(_count(ring, opened))
    else:
        moved = _reindexed(ring, _over(opened, body))
        summed = ring.poly(moved) if moved else _closed(ring, opened, body)
    return ring.times({outer: coefficient}, summed)


def _reindexed(ring: Ring, term: Big) -> Big | None:
    """The same sum or product with the index bare in a family's slot or, without one, running from 1."""
    index, lower, upper = term.index, term.lower, term.upper
    if isinstance(upper, Size) or (slots := _slots_with(index, term.body)) is None:
        return None
    moves = []
    for name, slot in slots:
        rest = dict(ring.poly(slot))
        slope = rest.pop(((index, 1),), 0)
        offset = pl.to_term(rest)
        if slope in (1, -1) and index not in offset.free and is_integer(offset):
            moves.append(((name, slope != 1, len(offset.free), rest.get((), 0)), slope, offset))
    _, slope, offset = min(moves, key=lambda move: move[0]) if moves else (None, 1, sub(ONE, lower))
    if not slots and ring.tracked(lambda: _counts_down(ring, term.body, index))[0]:
        slope, offset = -1, add(upper, ONE)
    if offset.varies or (slope == 1 and not ring.poly(offset)):
        return None
    if slope == 1:
        body = substitute(term.body, {index: sub(index, offset)})
        return Big(term.op, index, add(lower, offset), add(upper, offset), body)
    return Big(
        term.op, index, sub(offset, upper), sub(offset, lower), substitute(term.body, {index: sub(offset, index)})
    )


@lru_cache(maxsize=REMEMBERED)
def _slots_with(index: Sym, body: Term) -> list[tuple[str, Term]] | None:
    """The arguments that hold the index, by their family. None if one of them also holds an inner index."""
    entries = sorted((node for node in walk(body) if isinstance(node, Sym)), key=lambda entry: entry.name)
    slots = [(entry.name, arg) for entry in entries for arg in entry.args if index in arg.free]
    return None if any(slot.free - body.free for _, slot in slots) else slots


def _counts_down(ring: Ring, body: Term, index: Sym) -> bool:
    """Whether the body is a power of n - index. Either order of summing is sound, so nothing rests on the answer."""
    base = body.base if isinstance(body, Pow) else body
    return isinstance(base, Add) and ring.poly(base).get(((index, 1),), 0) < 0 and _is_positive(ring, base)


def _is_positive(ring: Ring, term: Term) -> bool:
    return ring.has_sign(ring.poly(term), ">")


def _product(ring: Ring, opened: Big, body: Poly) -> Poly:
    ((monomial, coefficient),) = body.items()
    outer, inner = pl.apart(monomial, opened.index)
    parts = [ring.poly(Pow(pl.to_term({outer: coefficient}), _count(ring, opened)))]
    for base, exponent in inner:
        single = _over(opened, base)
        match base:
            case Call("exp", (argument,)):
                whole = ring.poly(call("exp", Big("sum", single.index, single.lower, single.upper, argument)))
            case Pow(fixed, argument) if single.index not in fixed.free and ring.has_sign(ring.poly(fixed), ">"):
                whole = ring.poly(Pow(fixed, Big("sum", single.index, single.lower, single.upper, argument)))
            case Pow(moving, argument) if ring.throughout(single.index, partial(_is_positive, ring, moving)):
                logs = mul(argument, call("log", moving))
                whole = ring.poly(call("exp", Big("sum", single.index, single.lower, single.upper, logs)))
            case _ if not isinstance(base, Sym | Call | Pow | Big | Expect):
                whole = _closed(ring, opened, base)
            case _:
                moved = _reindexed(ring, single)
                whole = ring.poly(moved) if moved else _closed(ring, opened, base)
        parts.append(ring.poly(Pow(pl.to_term(whole), num(exponent))) if exponent != 1 else whole)
    return ring.times(*parts)


def _extreme(ring: Ring, opened: Big, body: Poly) -> Poly:
    """A maximum or minimum over a non-empty range, as a maximum with its constant parts outside."""
    sign = 1 if opened.op == "max" else -1
    index = opened.index
    fixed = {monomial: value for monomial, value in body.items() if not pl.apart(monomial, index)[1]}
    moving = pl.scale(pl.minus(body, fixed), sign)
    if not moving:
        return fixed
    shared, _ = pl.apart(pl.lowest_powers(moving), index)
    shared = tuple(factor for factor in shared if ring.has_sign(ring.reduced({(factor,): 1}), ">="))
    size = pl.content(moving)
    inside = ring.times(moving, {pl.reciprocal(shared): 1 / size})
    largest = _closed(ring, Big("max", index, opened.lower, opened.upper, ZERO), pl.to_term(inside))
    return pl.total((fixed, ring.times(ring.reduced({shared: sign * size}), largest)))


def expectation(ring: Ring, term: Expect) -> Poly:
    given = tuple(
        sorted({ring.entries_normalised(part) for part in term.given if part.varies}, key=lambda part: part.key)
    )
    return pl.total(_mean(ring, monomial, value, given) for monomial, value in ring.poly(term.body).items())


def _mean(ring: Ring, monomial: Monomial, coefficient: pl.Rational, given: tuple[Term, ...]) -> Poly:
    """Take out what is known, and move the expectation inside finite sums."""
    known = tuple(
        (base, power)
        for base, power in monomial
        if is_determined(base, given) or ((given or not base.children) and ring.shows(Determined(base, given)))
    )
    unknown = tuple(factor for factor in monomial if factor not in known)
    if not unknown:
        return {known: coefficient}
    for base, power in unknown:
        whole = power >= 1 and power.denominator == 1
        if whole and isinstance(base, Big) and base.op == "sum" and is_finite(base):
            if base.lower.varies or base.upper.varies:
                continue
            rest = pl.monomial_term(pl.merge(unknown, ((base, -1),)))
            index = fresh(base.index, rest, base, *given)
            inside = Expect(mul(rest, substitute(base.body, {base.index: index})), given)
            return ring.times({known: coefficient}, ring.poly(Big("sum", index, base.lower, base.upper, inside)))
    body = pl.monomial_term(unknown)
    opened = matrices.mean(ring, body, given) if isinstance(body, Call) else None
    return ring.times({known: coefficient}, ring.atom(Expect(body, given)) if opened is None else opened)
