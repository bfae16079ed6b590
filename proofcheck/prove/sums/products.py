"""Finite products: closed forms in factorials, bounds factor by factor, and induction over an index set."""

from collections.abc import Iterator

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Monomial
from proofcheck.kernel.rules import integrability, operators
from proofcheck.kernel.rules.operators import over
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem, generalise, induction, instantiate, separate
from proofcheck.prove.algebra.summands import opened, root_offset, slots
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import coefficient_of, leaves, outermost, put
from proofcheck.terms import (
    ONE,
    Big,
    Call,
    Div,
    Expect,
    Forall,
    Formula,
    IndependentFamily,
    Node,
    Pow,
    Rel,
    Size,
    Term,
    add,
    call,
    mul,
    num,
    sub,
    substitute,
    walk,
)


def _is_product(node: Node) -> bool:
    return (
        isinstance(node, Big) and node.op == "prod" and is_finite(node) and not (node.lower.varies or node.upper.varies)
    )


def product_of_integers(context: Context, atom: Term) -> Theorem | None:
    """A product of quotients of terms k + c, for whole c, is a quotient of factorials."""
    if not isinstance(atom, Big) or not _is_product(atom) or slots(atom) or atom.body.free != {atom.index}:
        return None
    big = opened(context, atom)
    number, parts = context.plain.factored(context.plain.poly(big.body))
    offsets = [
        (found[1], power) for base, power in parts if (found := root_offset(context, base, big.index)) and found[0] == 1
    ]
    if len(offsets) < len(parts) or number != 1 or any(offset.denominator != 1 for offset, _ in offsets):
        return None
    partial = mul(*[Pow(call("factorial", add(big.index, num(offset - 1))), num(power)) for offset, power in offsets])
    law = context.detach(operators.telescope_product(big, partial))
    if law is None or not isinstance(law.conclusion, Rel):
        return None
    first = context.plain.term(substitute(partial, {big.index: big.lower}))
    return context.plain.combine(Rel("=", big, Div(law.conclusion.rhs, first)), [(Div(ONE, first), law)])


def _factorwise(context: Context, big: Big, termwise: Theorem | None) -> Theorem | None:
    return termwise and context.detach(operators.factorwise(generalise(termwise, big.index, big.lower, big.upper)))


def product_sizes(context: Context, atom: Term) -> Iterator[Theorem]:
    """A product is on the side of 1 that all its factors are on."""
    if isinstance(atom, Big) and _is_product(atom):
        big = opened(context, atom)
        termwise = context.shows(Rel("<=", big.body, ONE)) or context.shows(Rel("<=", ONE, big.body))
        yield from filter(None, [_factorwise(context, big, termwise)])


def _factor_of(context: Context, monomial: Monomial, big: Big) -> Term:
    """The factor whose product over the range is the monomial, but for parts that are no such product."""
    found: list[Term] = []
    count = add(sub(big.upper, big.lower), ONE)
    for atom, power in monomial:
        match atom:
            case Big("prod", index, big.lower, big.upper, body):
                found.append(Pow(substitute(body, {index: big.index}), num(power)))
            case Call("exp", (exponent,)) if share := _share(context, exponent, big, count):
                found.append(call("exp", mul(num(power), share)))
            case Pow(base, exponent) if share := _share(context, exponent, big, count):
                found.append(Pow(base, mul(num(power), share)))
    return mul(*found)


def _share(context: Context, total: Term, big: Big, count: Term) -> Term | None:
    """The term whose sum over the range is this one."""
    for leaf in leaves(total):
        if isinstance(leaf, Big) and (leaf.op, leaf.lower, leaf.upper) == ("sum", big.lower, big.upper):
            return put(total, leaf, substitute(leaf.body, {leaf.index: big.index}))
    variable = next((leaf for leaf in leaves(context.bare.term(count)) if leaf in leaves(total)), None)
    return put(total, variable, ONE) if variable else None


def independent_factors(context: Context, body: Term) -> Theorem | None:
    """The mean of a product, or of the exponential of a sum, over an independent family; and that it exists."""
    families = [theorem for theorem in context.known if isinstance(theorem.conclusion, IndependentFamily)]
    poly = context.plain.poly(body) if families else {}
    monomial = tuple(factor for factor in next(iter(poly), ()) if factor[0].varies)
    ranged = (node for atom, _ in monomial for node in walk(atom) if isinstance(node, Big) and node.varies)
    if len(poly) != 1 or (found := next(ranged, None)) is None or not is_finite(found):
        return None
    big = opened(context, over(found, body, "prod"))
    product = over(big, _factor_of(context, monomial, big))
    if context.plain.poly(product) != {monomial: 1}:
        return None
    return next(
        filter(None, (context.detach(integrability.independent_product(each, product)) for each in families)), None
    )


def mean_of_product(context: Context, atom: Term) -> Theorem | None:
    if not isinstance(atom, Expect) or atom.given or not any(isinstance(node, Big) for node in walk(atom.body)):
        return None
    return (law := independent_factors(context, atom.body)) and separate(law)[0]


def _as_written(context: Context, goal: Rel, depth: int) -> Theorem | None:
    """Factor by factor between a product on each side, one of which the normal form may have worked out."""
    ordered = (goal.lhs, goal.rhs) if goal.op in ("<", "<=") else (goal.rhs, goal.lhs)
    match [[part for part in outermost(side) if _is_product(part)] for side in ordered]:
        case [[Big() as small], [Big(_, index, lower, upper, body)]] if (lower, upper) == (small.lower, small.upper):
            big = opened(context, over(small, add(small.body, *ordered)))
            pair = substitute(small.body, {small.index: big.index}), substitute(body, {index: big.index})
            lemma = _factorwise(context, big, context.prove(Rel("<=", *pair), depth - 1))
            return lemma and by_arithmetic(context, goal, [lemma])
    return None


def comparing_products(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < 2 or not isinstance(goal, Rel) or goal.op == "!=":
        return None
    poly = context.gap(goal)
    atom = next((leaf for leaf in pl.atoms(poly) if isinstance(leaf, Big) and _is_product(leaf)), None)
    if atom is None:
        return None
    if goal.op != "=" and (proof := _as_written(context, goal, depth)):
        return proof
    big = opened(context, over(atom, add(atom.body, pl.to_term(poly))))
    if len(poly) == 2:
        small, large = (_factor_of(context, monomial, big) for monomial in sorted(poly, key=poly.__getitem__))
        termwise = context.prove(Rel("=" if goal.op == "=" else "<=", small, large), depth - 1)
        if termwise and goal.op == "=":
            lemma: Theorem | None = operators.termwise(generalise(termwise, big.index, big.lower, big.upper), "prod")
        else:
            lemma = _factorwise(context, big, termwise)
        if lemma and (proof := by_arithmetic(context, goal, [lemma])):
            return proof
    if pl.as_constant(factor := coefficient_of(poly, atom) or {}) and context.signs(factor) == {-1} and goal.op != "=":
        single = over(big, substitute(atom.body, {atom.index: big.index}))
        termwise = context.prove(Rel("<=", single.body, call("exp", sub(single.body, ONE))), 1)
        if (lemma := _factorwise(context, single, termwise)) and (proof := by_arithmetic(context, goal, [lemma])):
            return proof
    return _over_index_set(context, goal, atom.upper, depth - 2) if isinstance(atom.upper, Size) else None


def _over_index_set(context: Context, goal: Formula, size: Size, depth: int) -> Theorem | None:
    """The goal for the first m members of the set, by induction on m."""
    m = context.fresh_index(ONE, size, goal)
    claim = Forall(m, ONE, size, put(goal, size, m))
    base = context.prove(substitute(claim.body, {m: ONE}), depth)
    if base is None:
        return None
    inside = context.assuming(claim.body, Rel("<=", add(m, ONE), size))
    step = inside.prove(substitute(claim.body, {m: add(m, ONE)}), depth)
    return step and context.detach(instantiate(induction(claim, base, step), size))
