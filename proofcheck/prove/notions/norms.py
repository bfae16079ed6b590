"""Inequalities between lengths and inner products of the vectors in a goal."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice, permutations

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.matrices import spelled
from proofcheck.kernel.rules import operators, probability
from proofcheck.kernel.rules.operators import termwise
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem, generalise
from proofcheck.library import Law
from proofcheck.library.language import OPERATOR_NORM, Run, space_of
from proofcheck.prove.algebra.summands import sides
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, by_arithmetic, gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.notions.applying import MAX_INSTANCES, among, applied, instances_of, law, normal_vector, stated
from proofcheck.prove.shapes import coefficient_of, factors, has_operator, is_call, leaves, outermost
from proofcheck.terms import (
    ALL,
    ONE,
    TWO,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    Expect,
    Forall,
    Formula,
    Mul,
    Neg,
    Node,
    Not,
    Notion,
    Opaque,
    Operator,
    Pow,
    Rel,
    Sym,
    Term,
    add,
    call,
    mul,
    square,
    sub,
    substitute,
)
from proofcheck.terms.gradients import is_a_square
from proofcheck.terms.vectors import ShapeError, Space, entry, has_matrix_value, is_closed, side

MAX_VECTORS = 5
_NORMS: tuple[tuple[Operator, Callable[[Term], Term]], ...] = (
    ("max", partial(call, "abs")),
    ("sum", square),
    ("sum", partial(call, "abs")),
)


def vectors_in(node: Node) -> Iterator[tuple[Space, Term]]:
    """Each factor of an inner product, with its space."""
    match node:
        case Call("trace", (Call("matmul", word),)):
            for turned in (
                word[place:] + word[:place] for place in range(len(word)) if side(word[place]) == "row" or not place
            ):
                for cut in range(1, len(turned)):
                    yield Space(columns=True), spelled(turned[cut:])
                if isinstance(row := turned[0], Call) and row.function == "transpose":
                    yield Space(columns=True), row.args[0]
        case Big("sum", index, lower, upper, Pow(base, exponent)) if exponent is TWO:
            yield from _opened(index, lower, upper, base)
        case Big("sum", index, lower, upper, Mul((first, second))):
            yield from (*_opened(index, lower, upper, first), *_opened(index, lower, upper, second))


def _opened(index: Sym, lower: Term, upper: Term, term: Term) -> Iterator[tuple[Space, Term]]:
    vector = substitute(term, {index: ALL})
    try:
        if vector is not term and entry(vector, [index]) is term:
            yield Space(((lower, upper),)), vector
    except ShapeError:
        return


def by_norm_laws(context: Context, goal: Formula, depth: int, lemmas: Sequence[Theorem] = ()) -> Theorem | None:
    """For columns, which have no entries to argue by, and for lengths under their square roots."""
    if depth < 1 or not isinstance(goal, Rel):
        return None
    parts = [part for whole in (goal, *(lemma.conclusion for lemma in lemmas)) for part in outermost(whole)]
    rooted = any(isinstance(part, Call) and part.function == "sqrt" and any(vectors_in(part.args[0])) for part in parts)
    if not rooted and not any(is_call(part, "trace") for part in parts):
        return None
    normal = context.full.formula(goal)
    tied = [fact.conclusion for fact in gather(context, [normal])]
    nodes = (*parts, *(part for formula in (normal, *tied) for part in outermost(formula)))
    found = list(
        dict.fromkeys((space, context.bare.term(vector)) for node in nodes for space, vector in vectors_in(node))
    )
    space = found[0][0] if found else Space(columns=True)
    vectors = [vector for own, vector in found if own == space][: 2 * MAX_VECTORS]
    names = ("a square is not negative", "a vector that is not 0 has a length")
    facts = [applied(context, law(name), {"x": vector}, space=space) for vector in vectors for name in names]
    notions = [theorem for theorem in stated(context, Notion, [goal]) if _is_of_a_matrix(theorem.conclusion)]
    letters = [vector for vector in vectors if isinstance(vector, Sym)]
    for theorem in notions:
        facts += instances_of(context, theorem, notions, among({"point": vectors, "letter": letters}))
    facts += [
        applied(context, law("a square is not negative"), {"x": vector}, space=space) for vector in _mixed(vectors)
    ]
    facts += [*_images(context, parts, vectors), *lemmas]
    if proof := by_arithmetic(context, goal, filter(None, facts)):
        return proof
    for name in ("the triangle inequality", "the Cauchy-Schwarz inequality") if depth > 1 and goal.op != "=" else ():
        for first, second in combinations(vectors[:MAX_VECTORS], 2):
            pair = applied(context, law(name), {"x": first, "y": second}, space=space)
            if (
                pair
                and _adds_little(context, pair, normal, tied)
                and (proof := by_arithmetic(context, goal, filter(None, [pair, *facts[: 2 * len(vectors)]])))
            ):
                return proof
    return None


def _images(context: Context, parts: Sequence[Node], vectors: Sequence[Term]) -> Iterator[Theorem | None]:
    """For each matrix whose norm is written, the bound on the lengths of its images."""
    for part in parts:
        match part:
            case Opaque(template, (matrix,)) if template == OPERATOR_NORM:
                name = "the operator norm bounds the image"
            case Call("trace", (Call("matmul", (_, matrix)),)) if is_a_square(part) and not side(matrix):
                name = "the Frobenius norm bounds the image"
            case _:
                continue

        inner = (node.args[-1] for node in parts if isinstance(node, Call) and node.function == "matmul")
        for vector in dict.fromkeys(each for each in (*inner, *vectors) if side(each) == "column"):
            yield applied(context, law(name), {"A": matrix, "x": vector}, space=Space(columns=True))


def _lengths(node: Node) -> Iterator[tuple[Space, Term]]:
    """Each vector whose norm is written, and not under a square."""
    match node:
        case Pow(_, exponent) if exponent is TWO:
            return
        case Call("sqrt", (Big("sum", index, lower, upper, Pow(base, exponent)),)) if exponent is TWO:
            yield from _opened(index, lower, upper, base)
        case Call("sqrt", (Call("trace", (Call("matmul", (_, column)),)) as inner,)) if is_a_square(inner):
            yield Space(columns=True), column
        case Add() | Neg() | Mul() | Div() | Rel():
            yield from (found for child in node.children for found in _lengths(child))


def _coefficients(context: Context, target: Term, basis: Sequence[Term]) -> list[Term] | None:
    """The numbers by which the vectors of the basis add up to the target, by elimination."""
    bare = context.bare
    if not basis:
        return None if bare.poly(target) else []
    first, *others = basis
    own = bare.poly(first)
    pivot = next((atom for atom in pl.atoms(own) if _is_a_vector(atom)), None)
    size = pivot and coefficient_of(own, pivot)
    if pivot is None or not size:
        return None
    shares = [
        Div(pl.to_term(coefficient_of(bare.poly(each), pivot) or {}), pl.to_term(size)) for each in (target, *others)
    ]
    rest, *reduced = (
        bare.term(sub(each, mul(share, first))) for each, share in zip((target, *others), shares, strict=True)
    )
    later = _coefficients(context, rest, reduced)
    return None if later is None else [bare.term(sub(shares[0], add(*map(mul, later, shares[1:])))), *later]


def _sup_lengths(node: Node) -> Iterator[tuple[Space, Term]]:
    match node:
        case Big("max", index, lower, upper, Call("abs", (inner,))):
            yield from _opened(index, lower, upper, inner)
        case Add() | Neg() | Mul() | Div() | Rel():
            yield from (found for child in node.children for found in _sup_lengths(child))


def _triangles(context: Context, goal: Formula, facts: Sequence[Theorem] = ()) -> Iterator[list[Theorem]]:
    """The triangle inequality, wherever one vector whose length is written is a combination of some others."""
    for lengths, name in ((_lengths, "the norm"), (_sup_lengths, "the sup norm")):
        space = next((space for space, _ in lengths(goal)), None)
        if space is None:
            continue
        stated = (goal, *(fact.conclusion for fact in (*facts, *context.known)))
        written = (vector for each in stated for at, vector in lengths(each) if at == space)
        distinct: dict[Term, set[Term]] = {}
        for vector in (normal_vector(context, vector, space) for vector in dict.fromkeys(written)):
            if len(distinct) <= MAX_VECTORS and context.bare.term(Neg(vector)) not in distinct:
                distinct[vector] = {atom for atom in pl.atoms(context.bare.poly(vector)) if _is_a_vector(atom)}
        for group in (group for size in (3, 4) for group in combinations(distinct, size)):
            # In a dependent group, no vector has a part of its own.
            if all(count > 1 for count in Counter(atom for each in group for atom in distinct[each]).values()):
                yield from _each_from_the_others(context, law(f"{name} of a linear combination"), group, space)


def _is_a_vector(term: Term) -> bool:
    return not is_closed(term) or has_matrix_value(term)


def _each_from_the_others(context: Context, named: Law, group: Sequence[Term], space: Space) -> Iterator[list[Theorem]]:
    for target in group:
        basis = [each for each in group if each is not target]
        weights = _coefficients(context, target, basis)
        if not weights or ZERO in weights:
            return
        a, x, found = weights[0], basis[0], []
        for b, y in zip(weights[1:], basis[1:], strict=True):
            found.append(applied(context, named, {"a": a, "x": x, "b": b, "y": y}, space=space))
            a, x = ONE, add(mul(a, x), mul(b, y))
        yield list(filter(None, found))


def by_combination(context: Context, goal: Formula, depth: int, facts: Sequence[Theorem] = ()) -> Theorem | None:
    if depth < 1 or not isinstance(goal, Rel) or goal.op in ("=", "!="):
        return None
    found = list(islice(_triangles(context, goal, facts), MAX_INSTANCES))
    # Maxima are atoms, so z3 bears all the inequalities at once. Under roots, it bears one.
    together = [[lemma for lemmas in found for lemma in lemmas]] if found and any(_sup_lengths(goal)) else found
    return next(filter(None, (by_arithmetic(context, goal, [*lemmas, *facts]) for lemmas in together)), None)


def _mixed(vectors: list[Term]) -> Iterator[Term]:
    for first, second in combinations([vector for vector in vectors if isinstance(vector, Sym)][:3], 2):
        yield from (add(first, second), sub(first, second))


def _adds_little(context: Context, fact: Theorem, goal: Formula, tied: list[Formula]) -> bool:
    """Whether some part of the fact speaks only of what the goal and the facts tied to it do."""
    seen = {leaf for formula in (goal, *tied) for leaf in leaves(formula)}
    return any(seen.issuperset(leaves(part.conclusion)) for part in context.normalised(fact))


def _is_of_a_matrix(formula: Formula) -> bool:
    return (
        isinstance(formula, Notion)
        and space_of(formula).columns
        and len(formula.args) == 1
        and ALL not in formula.args[0].children
    )


def show_square(context: Context, condition: Formula) -> Theorem | None:
    """That the sum under the root of a norm is not negative, which its expanded form would hide."""
    match condition:
        case Rel(">=", Big("sum", index, lower, upper, body) as total, zero) if zero is ZERO and is_a_square(total):
            each = context.introduce(Forall(index, lower, upper, Rel(">=", body, ZERO)), partial(_square, context))
            return each and context.bare.combine(condition, [[termwise(each)]]) if is_finite(total) else None
        case Rel(">=", Expect(body, given), zero) if zero is ZERO and (isinstance(body, Pow) and body.exponent is TWO):
            each = _square(context, Rel(">=", body, ZERO))
            mean = each and context.detach(probability.expectation_is_monotone(each, given))
            return mean and context.bare.combine(condition, [[mean]])
        case Rel(">=", Call("trace", (Call("matmul", (Call("transpose", (row,)), weight, column)),)), zero) if (
            zero is ZERO and row is column and context.has_notions
        ):
            values, space = {"A": weight, "x": column}, Space(columns=True)
            form = applied(
                context, law("semidefinite: the definition"), values, stated(context, Notion, [weight]), space
            )
            return form and context.bare.combine(condition, [[form]])
        case Rel(">=", Call("trace", (Call("matmul", (_, column)),)) as total, zero) if zero is ZERO and is_a_square(
            total
        ):
            return applied(context, law("a square is not negative"), {"x": column}, space=Space(columns=True))
    return None


def _square(context: Context, condition: Formula) -> Theorem | None:
    if isinstance(condition, Rel) and isinstance(condition.lhs, Pow):
        return applied(context, law("a square is not negative"), {"x": condition.lhs.base})
    return show_square(context, condition)


def by_zero_distance(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Two vectors agree in an entry, because some norm of their difference is 0."""
    ranges = context.work.indices.ranges
    if depth < context.strategy.depth or not isinstance(goal, Rel) or goal.op != "=" or has_operator(goal):
        return None
    indices = context.work.indices.reachable(goal)
    difference = sub(goal.lhs, goal.rhs)
    for op, body in _NORMS if indices and not goal.varies else ():
        size, parts = body(difference), list[Theorem | None]()
        for index in indices:
            big = Big(op, index, *ranges[index], size)
            sign = context.shows(Rel(">=", size, ZERO)) if op == "sum" else None
            below = operators.term_at_most_sum(generalise(sign, index, *ranges[index]), index) if sign else None
            parts.append(context.detach(below or operators.extreme_bounds_entries(big, index)))
            size = big
        if all(parts) and _is_spoken_of(context, size) and (zero := context.prove(Rel("<=", size, ZERO), depth - 1)):
            return by_arithmetic(context, goal, [zero, *filter(None, parts)])
    return None


def _is_spoken_of(context: Context, size: Term) -> bool:
    """Whether a fact holds a part of this norm, or a notion might give one that does."""
    own = {leaf for leaf in leaves(context.full.term(size)) if has_operator(leaf)}
    stated = any(not own.isdisjoint(leaves(fact.conclusion)) for fact in context.facts)
    return stated or (context.has_notions and isinstance(size, Big) and isinstance(size.body, Pow))


def norm_of_an_average(context: Context, length: Term) -> Theorem | None:
    """The triangle inequality, if the term is the length of a sum or of a mean."""
    for space, vector in _lengths(length) if is_call(length, "sqrt") else ():
        match [part for part in factors(vector) if _is_a_vector(part)]:
            case [Expect(body, ()) as mean] if mean is vector:
                return applied(context, law("the norm of a mean"), {"x": body}, space=space)
            case [Big("sum", _, lower, upper) as total] if is_finite(total):
                index = context.fresh_index(lower, upper, length)
                parts = [
                    *(part for part in factors(vector) if part is not total),
                    *factors(substitute(total.body, {total.index: index})),
                ]
                weights = [part for part in parts if not _is_a_vector(part)]
                values = {"p": mul(*weights), "x": mul(*[part for part in parts if part not in weights])}
                return applied(
                    context, law("the triangle inequality for a sum"), values, (), space, Run(index, lower, upper)
                )
    return None


def distances(context: Context) -> Iterator[Theorem]:
    """That vectors which are known to differ are apart in each norm."""
    for theorem in context.known:
        match theorem.conclusion:
            case Not(Forall(index, lower, upper, Rel("=", first, second))):
                values = {"x": substitute(first, {index: ALL}), "y": substitute(second, {index: ALL})}
                apart = applied(context, law("distinct points are apart"), values, [theorem], Space(((lower, upper),)))
                yield from filter(None, [apart])


def _inner_products(goal: Formula) -> Iterator[tuple[Space, Term, Term]]:
    for node in dict.fromkeys(outermost(goal)):
        match node:
            case Big("sum", body=Mul((_, _))) if len(pair := list(vectors_in(node))) == 2:
                yield pair[0][0], pair[0][1], pair[1][1]
            case Call("trace", (Call("matmul", (Call("transpose", (first,)), second)),)) if first is not second:
                yield Space(columns=True), first, second


def by_lengths(context: Context, goal: Formula, depth: int, facts: Sequence[Theorem] = ()) -> Theorem | None:
    """An inner product as it is written, by the lengths of its two vectors and the bounds that are known on those."""
    if not isinstance(goal, Rel) or goal.op in ("=", "!=") or not (products := list(_inner_products(goal))):
        return None
    bounds = {
        context.full.term(fact.conclusion.lhs): fact
        for fact in (*context.known, *facts)
        if isinstance(fact.conclusion, Rel) and fact.conclusion.op == "<=" and any(_lengths(fact.conclusion.lhs))
    }
    written = {*bounds, *(context.full.term(space.norm(vector)) for space, vector in _lengths(goal))}
    lemmas: list[Theorem | None] = []
    for space, x, y in products[:MAX_VECTORS] if written else ():
        lengths = [context.full.term(space.norm(vector)) for vector in (x, y)]
        if not written.isdisjoint(lengths):
            lemmas.append(applied(context, law("the Cauchy-Schwarz inequality"), {"x": x, "y": y}, space=space))
            lemmas += (_scaled_by(context, bounds[one], other) for one, other in permutations(lengths) if one in bounds)
    return by_arithmetic(context, goal, filter(None, lemmas), limit=QUICK_LIMIT) if any(lemmas) else None


def _scaled_by(context: Context, bound: Theorem, length: Term) -> Theorem | None:
    sign, (small, large) = context.shows(Rel(">=", length, ZERO)), sides(bound)
    return sign and context.full.combine(Rel("<=", mul(small, length), mul(large, length)), [[bound, sign]])
