"""What is drawn from the givens before any tactic runs. It may be needed to show that the goal is defined."""

from collections.abc import Iterator

from proofcheck.kernel.finiteness import asks_finiteness
from proofcheck.kernel.rules.probability import expectation_is_monotone
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.engine.context import Context
from proofcheck.prove.notions.definitions import instances_for_vectors, smoothness
from proofcheck.prove.notions.distributions import facts_for
from proofcheck.prove.notions.functions import means_for
from proofcheck.prove.notions.norms import distances
from proofcheck.prove.shapes import is_equation
from proofcheck.prove.sums.ranges import inhabited_ranges
from proofcheck.terms import And, Big, Expect, Formula, Implies, Or, Rel, symbol_names, walk


def with_first_facts(context: Context, goal: Formula) -> Context:
    context = _with_conditions_met(context)
    sources = (instances_for_vectors, smoothness, facts_for, means_for) if context.has_notions else ()
    found = [theorem for source in sources for theorem in source(context, goal)]
    found += (*inhabited_ranges(context), *distances(context), *_means_of_totals(context, goal))
    return context.knowing(*found) if found else context


def _with_conditions_met(context: Context) -> Context:
    """Under a condition, an equation is no rule and a statement for all values has no instances."""
    guarded = (theorem for theorem in context.known if _hides_a_rule(theorem.conclusion))
    met = {theorem: bare for theorem in guarded if (bare := context.detach(theorem)) and bare is not theorem}
    if not met:
        return context
    return Context(context.work, context.strategy, [met.get(theorem, theorem) for theorem in context.known], context)


def _hides_a_rule(formula: Formula) -> bool:
    match formula:
        case Implies(premise, _) if asks_finiteness(premise):
            return False  # An author who makes finiteness a condition does not presume it.
        case Implies(premise, Implies() as inner):
            return not premise.varies and _hides_a_rule(inner)
        case Implies(premise, And(parts)):
            return any(_hides_a_rule(Implies(premise, part)) for part in parts)
        case Implies(premise, inner):
            return not premise.varies and (is_equation(inner) or not isinstance(inner, Rel | Or))
    return False


def _means_of_totals(context: Context, goal: Formula) -> Iterator[Theorem]:
    """The normal form has the mean inside a sum, where an equation about the sum itself would not be seen."""
    averaged = symbol_names(*(node.body for node in walk(goal) if isinstance(node, Expect)))
    for theorem in context.known if averaged else ():
        match theorem.conclusion:
            case Rel("=", Big("sum") as total, value) | Rel("=", value, Big("sum") as total):
                if total.varies and not value.varies and not averaged.isdisjoint(symbol_names(total.body)):
                    yield expectation_is_monotone(theorem)
