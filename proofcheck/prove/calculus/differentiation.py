"""Working out a derivative, of a function that is written out or that has a definition."""

from dataclasses import replace

from proofcheck.kernel.rules import derivatives
from proofcheck.kernel.theorem import Theorem, modus_ponens
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import entries
from proofcheck.terms import (
    INF,
    NEG_INF,
    And,
    Derivative,
    Formula,
    Implies,
    Or,
    Rel,
    Relation,
    Sym,
    Term,
    conjuncts,
    substitute,
    walk,
)

_STRICT: dict[Relation, Relation] = {"<=": "<", ">=": ">"}


def derivative_law(context: Context, term: Derivative) -> Theorem | None:
    """That the derivative equals something simpler, and that it exists."""
    hidden = (node for node in walk(term.body) if term.index in node.free and node.children)
    defined = context.equations.definitions
    folded = any(isinstance(node, Derivative) or (isinstance(node, Sym) and node.name in defined) for node in hidden)
    return (_unfolded(context, term) if folded else None) or context.detach(derivatives.differentiation(term))


def domain_of(context: Context, body: Term) -> list[Rel]:
    """Relations under which the definitions in the body unfold: the inside of the region that they are given on."""
    found: list[Formula] = []
    for entry, bound in entries(body):
        for head, definition in context.equations.definitions.get(entry.name, ()):
            binding = definition.match(context, head, frozenset(), entry, bound)
            if binding and len(binding) == len(definition.variables):
                found += [part for guard in definition.guards for part in conjuncts(substitute(guard, binding))]
                break
    usual = (part.parts[0] if isinstance(part, Or) and part.parts else part for part in found)
    edges = (edge for edge in usual if isinstance(edge, Rel) and edge.op != "=" and edge.rhs is not INF)
    return list(dict.fromkeys(replace(edge, op=_STRICT.get(edge.op, edge.op)) for edge in edges))


def _unfolded(context: Context, term: Derivative) -> Theorem | None:
    """Normalise the body near the point: where the strict inequalities that are known of the point still hold."""
    # Loading a statement about a derivative in a narrower context would lead back here.
    context = context.without(lambda formula: any(isinstance(node, Derivative) for node in walk(formula)))
    x = context.fresh_index(NEG_INF, INF, term, like=replace(term.index, random=False))
    known = [each.conclusion for each in context.known if isinstance(each.conclusion, Rel)]
    strict = [fact for fact in known if fact.op in ("<", ">", "!=") and term.at in fact.free and fact.rhs is not INF]
    region = [substitute(fact, {term.at: x}) for fact in strict if isinstance(term.at, Sym)]
    body = substitute(term.body, {term.index: x})
    region += [edge for edge in domain_of(context, body) if x in edge.free and edge not in region]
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
