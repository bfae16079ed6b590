"""Inequalities between lengths and inner products of the vectors in a goal."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from proofcheck.kernel.normal.matrices import spelled
from proofcheck.kernel.rules.operators import termwise
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem
from proofcheck.library.language import space_of
from proofcheck.prove.engine.arithmetic import by_arithmetic, gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.notions.applying import applied, instances_of, law, stated
from proofcheck.prove.shapes import leaves, outermost
from proofcheck.terms import (
    ALL,
    TWO,
    ZERO,
    Big,
    Call,
    Forall,
    Formula,
    Mul,
    Node,
    Notion,
    Pow,
    Rel,
    Sym,
    Term,
    add,
    sub,
    substitute,
)
from proofcheck.terms.gradients import is_a_square
from proofcheck.terms.vectors import ShapeError, Space, entry, side

MAX_VECTORS = 5


def _vectors(node: Node) -> Iterator[tuple[Space, Term]]:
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


def by_norm_laws(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """For columns, which have no entries to argue by, and for lengths under their square roots."""
    if depth < 1 or not isinstance(goal, Rel):
        return None
    parts = list(outermost(goal))
    rooted = any(isinstance(part, Call) and part.function == "sqrt" and any(_vectors(part.args[0])) for part in parts)
    if not rooted and not any(isinstance(part, Call) and part.function == "trace" for part in parts):
        return None
    normal = context.full.formula(goal)
    tied = [fact.conclusion for fact in gather(context, [normal])]
    nodes = (*parts, *(part for formula in (normal, *tied) for part in outermost(formula)))
    found = list(
        dict.fromkeys((space, context.bare.term(vector)) for node in nodes for space, vector in _vectors(node))
    )
    if not found:
        return None
    space = found[0][0]
    vectors = [vector for own, vector in found if own == space][: 2 * MAX_VECTORS]
    names = ("a square is not negative", "a vector that is not 0 has a length")
    facts = [applied(context, law(name), {"x": vector}, space=space) for vector in vectors for name in names]
    notions = [theorem for theorem in stated(context, Notion, [goal]) if _is_of_a_matrix(theorem.conclusion)]
    for theorem in notions:
        facts += instances_of(context, theorem, notions, lambda *_: vectors)
    facts += [
        applied(context, law("a square is not negative"), {"x": vector}, space=space) for vector in _mixed(vectors)
    ]
    if proof := by_arithmetic(context, goal, filter(None, facts)):
        return proof
    for name in ("the triangle inequality", "the Cauchy-Schwarz inequality") if depth > 1 else ():
        for first, second in combinations(vectors[:MAX_VECTORS], 2):
            pair = applied(context, law(name), {"x": first, "y": second}, space=space)
            if (
                pair
                and _adds_little(context, pair, normal, tied)
                and (proof := by_arithmetic(context, goal, filter(None, [pair, *facts[: 2 * len(vectors)]])))
            ):
                return proof
    return None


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
        case Rel(">=", Call("trace", (Call("matmul", (_, column)),)) as total, zero) if zero is ZERO and is_a_square(
            total
        ):
            return applied(context, law("a square is not negative"), {"x": column}, space=Space(columns=True))
    return None


def _square(context: Context, condition: Formula) -> Theorem | None:
    if isinstance(condition, Rel) and isinstance(condition.lhs, Pow):
        return applied(context, law("a square is not negative"), {"x": condition.lhs.base})
    return show_square(context, condition)
