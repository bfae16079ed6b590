"""Applying a statement about any random variables, or any numbers, at the terms that the goal holds."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, permutations

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.theorem import Theorem, modus_ponens
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.universals import Binding, Universal
from proofcheck.prove.shapes import coefficient_of, labels, outermost
from proofcheck.terms import (
    INF,
    ONE,
    Add,
    And,
    Big,
    Div,
    Expect,
    Formula,
    Function,
    Implies,
    Mul,
    Neg,
    Node,
    Opaque,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    call,
    conjuncts,
    mul,
    square,
    sub,
    substitute,
    walk,
)
from proofcheck.terms.derivatives import differentiate

MAX_MATCHES = 6
_INVERSES: tuple[tuple[Function, Function], ...] = (("exp", "log"), ("log", "exp"))


def matches(pattern: Node, node: Node, unknowns: Sequence[Sym], binding: Binding) -> Iterator[Binding]:
    """Ways to extend the binding so that the pattern is the node, up to the grouping of a sum or product in two."""
    if isinstance(pattern, Sym) and pattern in unknowns:
        if isinstance(node, Term) and binding.get(pattern, node) is node and (pattern.random or not node.varies):
            yield {**binding, pattern: node}
    elif pattern.free.isdisjoint(unknowns):
        yield from [binding] if pattern is node else []
    elif type(pattern) is type(node) and labels(pattern) == labels(node):
        arrangements: list[Sequence[Node]] = [node.children]
        if isinstance(node, Add | Mul) and len(pattern.children) == 2:
            join, parts = (add, node.terms) if isinstance(node, Add) else (mul, node.factors)
            halves = [(join(*parts[:cut]), join(*parts[cut:])) for cut in range(1, len(parts))]
            arrangements = [order for pair in halves for order in permutations(pair)]
        for children in arrangements:
            if len(children) == len(pattern.children):
                yield from _match_all(pattern.children, children, unknowns, binding)


def _match_all(
    patterns: Sequence[Node], nodes: Sequence[Node], unknowns: Sequence[Sym], binding: Binding
) -> Iterator[Binding]:
    if not patterns:
        yield binding
        return
    for extended in matches(patterns[0], nodes[0], unknowns, binding):
        yield from _match_all(patterns[1:], nodes[1:], unknowns, extended)


def roots_of(context: Context, term: Term, variable: Sym) -> Iterator[Term]:
    """Where the term vanishes, if it is linear once the factors that all its summands share are left out."""
    # A guess need not be right, so the variable may be taken positive in order to clear denominators.
    positive = context.fresh_index(ONE, INF, term, like=variable)
    term, variable = substitute(term, {variable: positive}), positive
    poly = context.bare.cleared(context.bare.poly(term), keep_sign=False)
    for each in (poly, context.bare.times(poly, {pl.reciprocal(pl.lowest_powers(poly)): 1})) if poly else ():
        if slope := coefficient_of(each, variable):
            root = context.bare.term(sub(variable, Div(pl.to_term(each), pl.to_term(slope))))
            yield from [root] if variable not in root.free else []
        elif inverses := [(atom, name) for f, name in _INVERSES if coefficient_of(each, atom := call(f, variable))]:
            atom, name = inverses[0]
            value = context.bare.term(sub(atom, Div(pl.to_term(each), pl.to_term(coefficient_of(each, atom) or {}))))
            yield from [call(name, value)] if variable not in value.free else []
        elif scale := coefficient_of(each, variable, 2):
            size = context.bare.term(sub(square(variable), Div(pl.to_term(each), pl.to_term(scale))))
            yield from [call("sqrt", size), Neg(call("sqrt", size))] if variable not in size.free else []


def _best_values(context: Context, lemma: Universal) -> Iterator[Binding]:
    """For a bound that holds whatever one number is, the values at which it is stationary."""
    if isinstance(lemma.body, Rel) and lemma.body.op not in ("=", "!=") and len(lemma.variables) == 1:
        variable, difference = lemma.variables[0], sub(lemma.body.lhs, lemma.body.rhs)
        hidden = (node for node in walk(difference) if isinstance(node, Big | Expect | Opaque | Sym) and node.children)
        if variable.sort is Sort.REAL and not variable.random and all(variable not in node.free for node in hidden):
            yield from ({variable: root} for root in roots_of(context, differentiate(difference, variable), variable))


def _bindings(context: Context, lemma: Universal, goal: Formula) -> Iterator[Binding]:
    """Match the lemma's sides with parts of the goal, then its conditions with known statements."""
    if not isinstance(lemma.body, Rel):
        return
    unknowns = lemma.variables
    known = [theorem.conclusion for theorem in context.known if isinstance(theorem.conclusion, Rel)]
    parts = list(dict.fromkeys(part for formula in (goal, *known) for part in outermost(formula)))
    guards = [part for guard in lemma.guards for part in conjuncts(guard)]
    patterns = [side for side in (lemma.body.lhs, lemma.body.rhs, *guards) if side not in unknowns]

    def extend(binding: Binding, remaining: Sequence[Node]) -> Iterator[Binding]:
        if len(binding) == len(unknowns):
            yield binding
        elif remaining:
            if not remaining[0].free.intersection(unknowns).issubset(binding):
                for part in parts:
                    for extended in matches(remaining[0], part, unknowns, binding):
                        yield from extend(extended, remaining[1:])
            yield from extend(binding, remaining[1:])

    yield from extend({}, patterns)


def by_lemma(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < 2:
        return None
    for lemma in context.universals:
        if not lemma.is_generic:
            continue
        for binding in chain(islice(_bindings(context, lemma, goal), MAX_MATCHES), _best_values(context, lemma)):
            instance = lemma.at(context, binding, guarded=True)
            while instance and isinstance(instance.conclusion, Implies):
                shown = context.prove(And(tuple(conjuncts(instance.conclusion.premise))), depth - 2)
                instance = shown and modus_ponens(instance, shown)
            if instance is None:
                continue
            if proof := by_arithmetic(context, goal, [instance]) or context.knowing(instance).prove(goal, 1):
                return proof
    return None
