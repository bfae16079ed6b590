"""What follows from a notion at once, such as the mean of a named distribution."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache

from proofcheck.kernel.normal.indices import Indices
from proofcheck.kernel.rules.library import apply_law
from proofcheck.kernel.theorem import (
    RuleError,
    Theorem,
    assume,
    discharge,
    generalise,
    instantiate,
    modus_ponens,
    separate,
)
from proofcheck.library import Law, laws
from proofcheck.library.language import Scope, notion_call, space_of
from proofcheck.terms import (
    And,
    Forall,
    Formula,
    ForVectors,
    Implies,
    Notion,
    within,
)


def states_a_notion(formula: Formula) -> bool:
    match formula:
        case And(parts):
            return any(map(states_a_notion, parts))
        case Forall(body=inner) | Implies(_, inner):
            return states_a_notion(inner)
    return isinstance(formula, Notion | ForVectors)


def from_each_notion(
    indices: Indices, theorem: Theorem, derived: Callable[[Theorem], Iterable[Theorem]]
) -> Iterator[Theorem]:
    """What is derived from each notion in the theorem, under the same quantifiers and conditions."""
    match theorem.conclusion:
        case formula if not states_a_notion(formula):
            return
        case Notion():
            yield from derived(theorem)
        case And():
            yield from (found for part in separate(theorem) for found in from_each_notion(indices, part, derived))
        case Implies(premise) if not premise.varies:
            inside = modus_ponens(theorem, assume(premise))
            yield from (discharge(found, premise) for found in from_each_notion(indices, inside, derived))
        case Forall(index, lower, upper) if not (lower.varies or upper.varies):
            point = indices.pick(lower, upper, theorem.conclusion, *theorem.hypotheses, like=index)
            inside = instantiate(theorem, point)
            if ranged := within(point, lower, upper):
                inside = modus_ponens(inside, *map(assume, ranged))
            for found in from_each_notion(indices, inside, derived):
                with suppress(RuleError):
                    yield generalise(found, point, lower, upper)


@cache
def laws_about(phrase: str) -> list[tuple[Law, list[str]]]:
    """The laws whose first premise is this notion, each with its names for the notion's arguments."""
    calls = ((law, notion_call(law.given[0])) for law in laws() if law.given)
    return [(law, found[1]) for law, found in calls if found and found[0].template == phrase]


def _at_once(theorem: Theorem) -> Iterator[Theorem]:
    stated = theorem.conclusion
    if not isinstance(stated, Notion):
        return
    for law, names in laws_about(stated.phrase):
        if len(law.given) == 1 and len(names) == len(law.for_all):
            with suppress(RuleError):
                scope = Scope(law.for_all, dict(zip(names, stated.args, strict=True)), space_of(stated))
                for part in separate(apply_law(law, scope, [theorem])):
                    yield from (part, *_at_once(part))


def with_consequences(indices: Indices, theorems: Iterable[Theorem]) -> list[Theorem]:
    return [found for theorem in theorems for found in (theorem, *from_each_notion(indices, theorem, _at_once))]
