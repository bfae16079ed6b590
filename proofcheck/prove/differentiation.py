"""Working out a derivative, of a function that is written out or that has a definition."""

from dataclasses import replace
from typing import TYPE_CHECKING

from proofcheck.kernel import derivatives
from proofcheck.kernel.theorem import Theorem, modus_ponens
from proofcheck.terms import INF, NEG_INF, And, Derivative, Implies, Rel, Sym, conjuncts, substitute, walk

if TYPE_CHECKING:
    from proofcheck.prove.context import Context


def derivative_law(context: "Context", term: Derivative) -> Theorem | None:
    """That the derivative equals something simpler, and that it exists."""
    hidden = (node for node in walk(term.body) if term.index in node.free and node.children)
    defined = context.equations.definitions
    folded = any(isinstance(node, Derivative) or (isinstance(node, Sym) and node.name in defined) for node in hidden)
    return (_unfolded(context, term) if folded else None) or context.detach(derivatives.differentiation(term))


def _unfolded(context: "Context", term: Derivative) -> Theorem | None:
    """Normalise the body near the point: where the strict inequalities that are known of the point still hold."""
    # Loading a statement about a derivative in a narrower context would lead back here.
    context = context.without(lambda formula: any(isinstance(node, Derivative) for node in walk(formula)))
    x = context.fresh_index(NEG_INF, INF, term, like=replace(term.index, random=False))
    known = [each.conclusion for each in context.known if isinstance(each.conclusion, Rel)]
    strict = [fact for fact in known if fact.op in ("<", ">", "!=") and term.at in fact.free and fact.rhs is not INF]
    region = [substitute(fact, {term.at: x}) for fact in strict if isinstance(term.at, Sym)]
    body = substitute(term.body, {term.index: x})
    near = context.assuming(*region) if region else context
    other = near.plain.term(body)
    if other is near.bare.term(body):
        return None
    rule = derivatives.same_near(
        term, [substitute(edge, {x: term.index}) for edge in region], substitute(other, {x: term.index})
    )
    if not isinstance(rule.conclusion, Implies):
        return None
    shown = context.prove(And(tuple(conjuncts(rule.conclusion.premise))), 0)
    return shown and modus_ponens(rule, shown)
