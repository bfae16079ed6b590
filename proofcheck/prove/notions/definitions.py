"""Proving a notion by its definition, and using what is stated for every vector."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, permutations

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.matrices import spelled, split
from proofcheck.kernel.rules import library
from proofcheck.kernel.theorem import RuleError, Theorem
from proofcheck.library.language import Scope, space_of
from proofcheck.library.rows import notion
from proofcheck.prove.algebra.extremes import is_extreme
from proofcheck.prove.engine.consequences import with_consequences
from proofcheck.prove.engine.context import Context
from proofcheck.prove.notions.applying import MAX_INSTANCES, stated
from proofcheck.prove.notions.norms import MAX_VECTORS, vectors_in
from proofcheck.prove.shapes import contains, entries, outermost
from proofcheck.terms import (
    ALL,
    Big,
    Div,
    Forall,
    Formula,
    ForVectors,
    Implies,
    Mul,
    Notion,
    Opaque,
    Rel,
    Sym,
    Term,
    call,
    conjuncts,
    substitute,
    walk,
)
from proofcheck.terms.gradients import gradient
from proofcheck.terms.vectors import ShapeError, is_derived
from proofcheck.terms.vectors import entry as entry_at


def by_definition(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if not isinstance(goal, Notion):
        return None
    if known := next((theorem for theorem in stated(context, Notion, [goal]) if theorem.conclusion is goal), None):
        return known
    proof = context.prove(library.definition(goal)[1], depth)
    return proof and library.by_definition(goal, proof)


def instances_for_vectors(context: Context, goal: Formula) -> list[Theorem]:
    """Each statement for all vectors, at the points where the goal or a plain fact applies a function that it names."""
    if not context.has_notions:
        return []
    plain = [theorem.conclusion for theorem in context.known if isinstance(theorem.conclusion, Rel | Forall)]
    written = [pair for node in (goal, context.full.formula(goal), *plain) for pair in entries(node)]
    applied = [entry for entry, bound in written if entry.args[-1] is not ALL and not bound & entry.args[-1].free]
    found = [
        each
        for theorem in stated(context, ForVectors, [goal])
        for each in (
            *_instances(context, theorem, applied),
            *_at_members(context, theorem),
            *_at_candidates(context, theorem, goal),
            *_at_written_vectors(context, theorem, goal),
        )
    ]
    known = {theorem.conclusion for theorem in context.known}
    return [theorem for theorem in found if not known.issuperset(conjuncts(theorem.conclusion))]


def _instances(context: Context, theorem: Theorem, applied: list[Sym]) -> Iterator[Theorem]:
    statement = theorem.conclusion
    if not isinstance(statement, ForVectors):
        return
    everywhere = {entry.name for entry, _ in entries(statement) if entry.args[-1] in statement.points}
    own = [entry for entry in applied if entry.name in everywhere or _differentiated(entry) in everywhere]
    points = statement.points
    heads = [entry for entry, _ in entries(statement) if len(points) > 1 and set(points) <= set(entry.args)]
    # A function of all the vectors, such as a divergence, shows which value each of them has.
    matched = [
        tuple(entry.args[head.args.index(point)] for point in points)
        for head in heads
        for entry in own
        if entry.name == head.name and len(entry.args) == len(head.args)
    ]
    others = permutations(dict.fromkeys(entry.args[-1] for entry in own), len(points))
    for values in dict.fromkeys(islice(chain(dict.fromkeys(matched), others), MAX_INSTANCES)):
        with suppress(RuleError):
            yield from filter(None, [context.detach(library.at_vectors(theorem, values))])
    slopes = ((entry.args[-1], entry.name.startswith(r"\nabla^2")) for entry in own if entry.name not in everywhere)
    for point, second in dict.fromkeys(slopes):
        with suppress(RuleError):
            yield from filter(None, [context.detach(library.gradient_of_definition(theorem, point, second=second))])


def _at_members(context: Context, theorem: Theorem) -> Iterator[Theorem]:
    """A statement for all the members of a set, at the vectors that a given puts in that set."""
    match theorem.conclusion:
        case ForVectors((point,), Implies(premise)):
            tests = [node for node in walk(premise) if isinstance(node, Opaque | Notion) and point in node.args]
            facts = [each.conclusion for each in context.known if isinstance(each.conclusion, Rel | Notion)]
            alike = ((test, node) for test in tests for node in walk(*facts) if isinstance(node, Opaque | Notion))
            members = (node.args[test.args.index(point)] for test, node in alike if node.fields[0] == test.fields[0])
            for vector in islice(dict.fromkeys(members), MAX_INSTANCES):
                with suppress(RuleError):
                    yield from filter(None, [context.detach(library.at_vectors(theorem, [vector]))])


def _at_candidates(context: Context, theorem: Theorem, goal: Formula) -> Iterator[Theorem]:
    """That a supremum in the goal bounds its body, at the vectors whose inner products the goal holds."""
    statement = theorem.conclusion
    if isinstance(statement, ForVectors) and len(statement.points) == 1:
        parts = list(outermost(goal))
        if any(is_extreme(node) and node in parts for node in walk(statement.body)):
            written = list(dict.fromkeys(vector for node in parts for _, vector in vectors_in(node)))[:MAX_VECTORS]
            for vector in (*written, *_stationary(context, statement)):
                with suppress(RuleError):
                    yield from filter(None, [context.detach(library.at_vectors(theorem, [vector]))])


def _at_written_vectors(context: Context, theorem: Theorem, goal: Formula) -> Iterator[Theorem]:
    """A statement that applies no function to its vector, at the vectors of the goal."""
    statement = theorem.conclusion
    if not isinstance(statement, ForVectors) or len(statement.points) != 1:
        return
    if any(statement.points[0] in entry.args for entry, _ in entries(statement)):
        return
    if any(is_extreme(node) for node in walk(statement.body)):
        return
    written = dict.fromkeys(vector for node in outermost(goal) for _, vector in vectors_in(node))
    for vector in islice(written, MAX_VECTORS):
        with suppress(RuleError):
            yield from filter(None, [context.detach(library.at_vectors(theorem, [vector]))])


def _stationary(context: Context, statement: ForVectors) -> Iterator[Term]:
    """Where the function that the statement bounds is stationary, if it is a quadratic."""
    (point,), body = statement.points, statement.body
    bound = body.conclusion if isinstance(body, Implies) else body
    space = next((space for node in outermost(bound) for space, _ in vectors_in(node)), None)
    if not isinstance(bound, Rel) or space is None:
        return
    indices = [context.fresh_index(*axis, statement) for axis in space.axes]
    with suppress(ShapeError, RuleError):
        own, slope = (entry_at(each, indices) if indices else each for each in (point, gradient(bound.lhs, point)))
        poly = context.full.poly(slope)
        moving = [part for part in poly if contains(pl.monomial_term(part), own)]
        if len(moving) == 1:
            scalars, word = split(moving[0]) if space.columns else (pl.merge(moving[0], ((own, -1),)), (own,))
            rest = pl.minus({moving[0]: poly[moving[0]]}, poly)
            solved: Term = Div(pl.to_term(rest), pl.to_term({scalars: poly[moving[0]]}))
            solved = call("matmul", call("inverse", spelled(word[:-1])), solved) if word[1:] else solved
            yield substitute(solved, dict.fromkeys(indices, ALL))


def smoothness(context: Context, goal: Formula) -> list[Theorem]:
    """That a function is smooth, where a given spells out the definition and the goal integrates its gradient."""
    found = []
    integrates = any(isinstance(node, Big) and node.op == "integral" for node in walk(goal))
    for theorem in context.known if integrates else ():
        body = theorem.conclusion.body if isinstance(theorem.conclusion, ForVectors) else None
        match body.conclusion if isinstance(body, Implies) else body:
            case Rel("<=", length, Mul((constant, _))) if any(is_derived(e) for e, _ in entries(length)):
                for said in (each.conclusion for each in stated(context, Notion, [goal])):
                    if isinstance(said, Notion) and said.phrase == "differentiable":
                        smooth = Scope({}, {}, space_of(said)).said(notion("smooth"), [said.args[0], constant])
                        found.append(context.prove(smooth, 3))
    return with_consequences(context.work.indices, filter(None, found))


def _differentiated(entry: Sym) -> str:
    return entry.name.removeprefix(r"\nabla ").removeprefix(r"\nabla^2 ")


def by_instances(context: Context, goal: Formula, depth: int) -> Theorem | None:
    found = instances_for_vectors(context, goal) if depth > 1 else []
    return context.knowing(*found).prove(goal, depth - 1) if found else None
