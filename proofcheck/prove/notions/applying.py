"""Finding values for the variables of a law, and showing its premises."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import TypeAlias

from proofcheck.kernel.rules.library import apply_law, premises_of
from proofcheck.kernel.theorem import RuleError, Theorem
from proofcheck.library import Law, laws
from proofcheck.library.language import Run, Scope, notion_call, space_of
from proofcheck.prove.algebra.summands import sides
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.consequences import laws_about
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import entries, outermost, put
from proofcheck.terms import (
    ALL,
    Expect,
    Formula,
    Node,
    Notion,
    Sym,
    Term,
    substitute,
)
from proofcheck.terms.vectors import Space, entry, is_derived, origin_of

Values: TypeAlias = Mapping[str, Term]
Proposer: TypeAlias = Callable[[str, Values], Iterable[Term]]
"""Terms worth trying for a variable of this sort, given the values of those before it."""

MAX_INSTANCES = 16
"""Of one law for one goal."""


@cache
def law(name: str) -> Law:
    return next(each for each in laws() if each.name == name)


def among(choices: Mapping[str, Iterable[Term]]) -> Proposer:
    return lambda sort, _: choices.get(sort, ())


def _origins(statement: Formula, targets: Sequence[Node]) -> Iterator[Sym]:
    """The members of a family of functions whose gradients or images the targets hold."""
    for function in (arg for arg in statement.children if isinstance(arg, Sym) and arg.args[-1:] == (ALL,)):
        for written, bound in (pair for target in targets for pair in entries(target)):
            indices = written.args[: len(function.args) - 1]
            if (
                is_derived(written)
                and origin_of(written.name) == function.name
                and all(bound.isdisjoint(each.free) for each in indices)
            ):
                yield replace(function, args=(*indices, ALL))


def by_rewriting(context: Context, goal: Formula, equations: Sequence[Theorem], depth: int) -> Theorem | None:
    """The goal, from the same with each mean replaced by the right side of its equation."""
    values = {context.bare.term(left): right for left, right in map(sides, equations)}
    written = goal
    for mean in (node for node in dict.fromkeys(outermost(goal)) if isinstance(node, Expect)):
        written = put(written, mean, values.get(context.bare.term(mean), mean))
    proof = context.prove(written, depth - 1) if written is not goal else None
    return proof and by_arithmetic(context, goal, [proof, *equations])


def stated(context: Context, kind: type[Formula], targets: Sequence[Node]) -> list[Theorem]:
    """The known statements of this kind, with those for all indices taken at the indices that the targets mention."""
    found = [theorem for theorem in context.known if isinstance(theorem.conclusion, kind)]
    for universal in context.universals:
        if isinstance(universal.body, kind):
            bindings = universal.bindings(context, [*targets, *_origins(universal.body, targets)])
            instances = (universal.at(context, binding) for binding in bindings)
            found += [context.bare.with_normal_indices(instance) for instance in instances if instance]
    return list({theorem.conclusion: theorem for theorem in found}.values())


def applied(
    context: Context,
    law: Law,
    values: Values,
    at_hand: Sequence[Theorem] = (),
    space: Space | None = None,
    run: Run | None = None,
) -> Theorem | None:
    """The law at these values, if each premise is at hand or is quick to show."""
    scope, known = Scope(law.for_all, values, space or Space(), run), {each.conclusion: each for each in at_hand}
    with suppress(RuleError):
        premises = []
        for premise in premises_of(law, scope):
            if (proof := known.get(premise) or context.shows(premise)) is None:
                return None
            premises.append(proof)
        return apply_law(law, scope, premises)
    return None


def _matches(law: Law, texts: Sequence[str], values: Values, notions: Sequence[Theorem]) -> Iterator[Values]:
    """Ways to extend the values so that each premise which is a notion is one of these."""
    if not texts:
        yield values
    elif (found := notion_call(texts[0])) is None:
        yield from _matches(law, texts[1:], values, notions)
    else:
        for known in (theorem.conclusion for theorem in notions):
            if isinstance(known, Notion) and known.phrase == found[0].template:
                pairs = dict(zip(found[1], known.args, strict=True))
                if all(values.get(name, arg) is arg for name, arg in pairs.items()):
                    yield from _matches(law, texts[1:], {**values, **pairs}, notions)


def _completed(law: Law, values: Values, propose: Proposer) -> Iterator[Values]:
    name = next((name for name in law.for_all if name not in values), None)
    if name is None:
        yield values
        return
    for value in propose(law.for_all[name], values):
        yield from _completed(law, {**values, name: value}, propose)


def instances_of(
    context: Context, theorem: Theorem, notions: Sequence[Theorem], propose: Proposer
) -> Iterator[Theorem]:
    """The laws that start from this notion and have further variables or premises, at the values proposed."""
    first = theorem.conclusion
    if not isinstance(first, Notion):
        return
    for each, names in laws_about(first.phrase):
        if len(each.given) == 1 and len(names) == len(each.for_all):
            continue
        matched = _matches(each, each.given[1:], dict(zip(names, first.args, strict=True)), notions)
        complete = (found for values in matched for found in _completed(each, values, propose))
        for values in islice(complete, MAX_INSTANCES):
            context.work.spend(1)
            if instance := applied(context, each, values, [theorem, *notions], space_of(first)):
                yield instance


def normal_vector(context: Context, vector: Term, space: Space) -> Term:
    """With the known equations applied to its entries, where that leaves a plain vector."""
    if len(space.axes) != 1:
        return context.full.term(vector)
    index = context.fresh_index(*space.axes[0], vector)
    return substitute(context.full.term(entry(vector, [index])), {index: ALL})
