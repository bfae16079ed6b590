"""What may be presumed when finiteness is itself the question.

Elsewhere, a series or mean in a given is taken to be finite, and a random variable to have all moments. An author who
claims `S < inf` presumes neither.
"""

from collections.abc import Iterator
from functools import lru_cache

from proofcheck.kernel.definedness import asserted, exists
from proofcheck.kernel.sorts import is_real
from proofcheck.kernel.theorem import Theorem
from proofcheck.terms import INF, And, Big, Expect, Forall, Formula, Implies, Rel, walk
from proofcheck.terms.traverse import REMEMBERED

BY_MOMENTS = "a function of moderate growth has a mean"
"""The one rule that concludes finiteness from the presumed moments."""


@lru_cache(maxsize=REMEMBERED)
def asks_finiteness(formula: Formula) -> bool:
    return any(isinstance(node, Rel) and node.rhs is INF and not is_real(node.lhs) for node in walk(formula))


def granted(given: Formula, goal: Formula) -> list[Formula]:
    """What a proof of the goal may take from the given's being defined."""
    if not asks_finiteness(goal):
        return asserted(given)
    return [*(need for need in asserted(given) if not asks_finiteness(need)), *_bounded(given)]


def _bounded(given: Formula) -> Iterator[Formula]:
    """That a series, integral or mean is finite, where the given puts it at or below a real number."""
    match given:
        case And(parts):
            yield from (fact for part in parts for fact in _bounded(part))
        case Implies(premise, conclusion):
            yield from (Implies(premise, fact) for fact in _bounded(conclusion))
        case Forall(index, lower, upper, body):
            yield from (Forall(index, lower, upper, fact) for fact in _bounded(body))
        case Rel(op, lhs, rhs):
            for small, large, ops in ((lhs, rhs, ("<", "<=", "=")), (rhs, lhs, (">", ">=", "="))):
                if op in ops and isinstance(small, Big | Expect) and is_real(large):
                    yield exists(small)


def begs_the_question(goal: Formula, *theorems: Theorem) -> bool:
    """Whether the goal asks for finiteness, and one of the theorems rests on the presumed moments."""
    seen, pending = set(theorems), list(theorems) if asks_finiteness(goal) else []
    while pending:
        theorem = pending.pop()
        if theorem.rule == BY_MOMENTS:
            return True
        pending += [premise for premise in theorem.premises if premise not in seen]
        seen.update(theorem.premises)
    return False
