"""A function of a random integer with finitely many values, as a sum over those values."""

from collections.abc import Iterator
from contextlib import suppress

from proofcheck.kernel.rules import operators, probability
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import RuleError, Theorem
from proofcheck.prove.algebra.summands import sides
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import put
from proofcheck.terms import Big, Expect, Rel, Sym, Term, num, substitute, walk


def _ends(context: Context, variable: Sym) -> tuple[Term, Term] | None:
    """The fixed integers that the givens put below and above it."""
    facts = [theorem.conclusion for theorem in context.known]
    for universal in context.universals if variable.args else ():
        facts += [substitute(universal.body, binding) for binding in universal.bindings(context, [variable])]
    orders = [
        (fact.lhs, fact.rhs) if fact.op == "<=" else (fact.rhs, fact.lhs)
        for fact in facts
        if isinstance(fact, Rel) and fact.op in ("<=", ">=")
    ]
    lower = [small for small, large in orders if large is variable and is_integer(small) and not small.varies]
    upper = [large for small, large in orders if small is variable and is_integer(large) and not large.varies]
    return (lower[0], upper[0]) if lower and upper else None


def over_the_values(context: Context, mean: Expect) -> Iterator[Theorem]:
    """For each such integer I in the body g(I): that the sum over k of 1(k = I) g(k) is the body."""
    for variable in dict.fromkeys(node for node in walk(mean.body) if isinstance(node, Sym) and node.random):
        if is_integer(variable) and variable not in mean.given and (ends := _ends(context, variable)):
            index = context.fresh_index(*ends, mean)
            with suppress(RuleError):
                rule = operators.single_term(Big("sum", index, *ends, put(mean.body, variable, index)), variable)
                yield from filter(None, [context.detach(rule)])


def value_by_value(context: Context, mean: Expect) -> Theorem | None:
    """The mean as a sum of means, one for each value."""
    for equation in over_the_values(context, mean):
        if isinstance(total := sides(equation)[0], Big):
            lifted = probability.expectation_is_monotone(equation, mean.given)
            summed = operators.over(total, Expect(total.body, mean.given))
            with suppress(RuleError):
                return context.bare.combine(Rel("=", mean, summed), [(num(-1), lifted)])
    return None
