"""Simplifying one expectation by the tower rule, independence and identical distribution."""

from collections.abc import Iterator
from typing import TypeAlias

from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal.measurable import covers, is_determined, sources
from proofcheck.kernel.rules import operators, probability
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import factors
from proofcheck.terms import (
    ALL,
    Determined,
    Expect,
    If,
    Independent,
    IndependentFamily,
    Node,
    Pow,
    Rel,
    Sym,
    Term,
    mul,
    num,
    substitute,
    walk,
)

Split: TypeAlias = tuple[Theorem, tuple[list[Term], list[Term]], Term, Term]
"""A statement of independence, two groups of its members, and a function of each group."""


def _is_known(context: Context, term: Term, given: tuple[Term, ...]) -> bool:
    return is_determined(term, given) or context.shows(Determined(term, given)) is not None


def _apart(context: Context, atom: Expect, given: tuple[Term, ...]) -> tuple[list[Term], list[Term]]:
    known = [part for part in factors(atom.body) if _is_known(context, part, given)]
    return known, [part for part in factors(atom.body) if part not in known]


def iterated(context: Context, atom: Term) -> Theorem | None:
    """E[K E[X | G]] is E[K X] if G determines K. Other factors beside E[X | G] may be conditioned on G."""
    if not isinstance(atom, Expect):
        return None
    parts = factors(atom.body)
    inner = [base for part in parts if isinstance(base := part.base if isinstance(part, Pow) else part, Expect)]
    if len({each.given for each in inner}) != 1:
        return None
    finer = inner[0].given
    known, unknown = _apart(context, atom, finer)
    if unknown:
        return context.detach(probability.tower(mul(*known), mul(*unknown), finer, atom.given))
    if len(inner) > 1 or inner[0] not in parts:
        return None
    rest = mul(*[part for part in parts if part is not inner[0]])
    equation = context.detach(probability.tower(rest, inner[0].body, finer, atom.given))
    if equation is None or not isinstance(equation.conclusion, Rel):
        return None
    return context.bare.combine(Rel("=", atom, equation.conclusion.lhs), [[num(-1), equation]])


def _statements(context: Context, atom: Term, *kinds: type) -> Iterator[Theorem]:
    """Known statements that hold a node of these kinds, at the indices in the atom."""
    for theorem in context.known:
        if isinstance(theorem.conclusion, kinds):
            yield theorem
    for universal in context.universals:
        if isinstance(universal.body, kinds):
            instances = (universal.at(context, binding) for binding in universal.bindings(context, [atom]))
            yield from filter(None, instances)


def _conditionings(context: Context, atom: Expect) -> list[tuple[Term, ...]]:
    """What the givens condition on, at the indices in the atom."""
    stated: list[Node] = [theorem.conclusion for theorem in context.known if isinstance(theorem.conclusion, Rel)]
    for universal in context.universals:
        if any(isinstance(node, Expect) and node.given for node in walk(universal.body)):
            stated += [substitute(universal.body, binding) for binding in universal.bindings(context, [atom])]
    found = (node.given for node in walk(*stated) if isinstance(node, Expect) and node.given)
    return list(dict.fromkeys(tuple(map(context.bare.entries_normalised, given)) for given in dict.fromkeys(found)))


def through_condition(context: Context, atom: Term) -> Theorem | None:
    """E[K X] is E[K E[X | G]], which is simpler where a given says what E[X | G] is."""
    if not isinstance(atom, Expect) or not context.equations.has_rules:
        return None
    for finer in _conditionings(context, atom):
        if set(finer) == set(atom.given) or not all(_is_known(context, part, finer) for part in atom.given):
            continue
        known, unknown = _apart(context, atom, finer)
        conditional = unknown and context.bare.term(Expect(mul(*unknown), finer))
        if isinstance(conditional, Expect) and context.equations.solved_for(conditional):
            return context.detach(probability.tower(mul(*known), mul(*unknown), finer, atom.given))
    return None


def _members_behind(context: Context, statement: Independent | IndependentFamily, term: Term) -> list[Term] | None:
    """The members, or their indices, of which the term is a function."""
    found: list[Term] = []
    for source in sources(term):
        if isinstance(statement, Independent):
            direct = (member for member in statement.members if covers(member, source))
            derived = (member for member in statement.members if _is_known(context, source, (member,)))
            member = next(direct, None) or next(derived, None)
        else:
            points = (arg for arg in getattr(source, "args", ()) if arg is not ALL)
            body, index = statement.body, statement.index
            member = next((point for point in points if covers(substitute(body, {index: point}), source)), None)
        if member is None:
            return None
        found.append(member)
    return list(dict.fromkeys(found))


def independent_splits(context: Context, atom: Expect) -> Iterator[Split]:
    """Ways to write the body as a product whose first factor is independent of the second and of what is given."""
    if len(factors(atom.body)) < 2 and not atom.given:
        return
    parts = factors(atom.body)
    for theorem in _statements(context, atom, Independent, IndependentFamily):
        statement = theorem.conclusion
        if not isinstance(statement, Independent | IndependentFamily):
            continue
        behind = [_members_behind(context, statement, term) for term in (*parts, *atom.given)]
        groups = [group for group in behind if group is not None]
        if len(groups) < len(behind):
            continue
        for seed in groups[: len(parts)]:
            chosen = list(seed)
            for _ in groups:
                chosen = list(dict.fromkeys(m for group in groups if set(group) & set(chosen) for m in group))
            others = list(dict.fromkeys(member for group in groups for member in group if member not in chosen))
            if not others or any(set(group) & set(chosen) for group in groups[len(parts) :]):
                continue
            first = mul(*[part for part, group in zip(parts, groups, strict=False) if set(group) & set(chosen)])
            second = mul(*[part for part, group in zip(parts, groups, strict=False) if not set(group) & set(chosen)])
            yield theorem, (chosen, others), first, second


def independent_parts(context: Context, atom: Term) -> Theorem | None:
    """E[X Y] is E[X] E[Y], and E[X | G] is E[X], where independence is given."""
    if not isinstance(atom, Expect):
        return None
    for theorem, (chosen, others), first, second in independent_splits(context, atom):
        rule = probability.independent_factors(theorem, (chosen, others), first, second, atom.given)
        if equation := context.detach(rule):
            return equation
        if isinstance(theorem.conclusion, IndependentFamily) and len(chosen) == len(others) == 1:
            return _on_and_off_diagonal(context, rule, chosen[0], others[0])
    return None


def _on_and_off_diagonal(context: Context, factorisation: Theorem, one: Term, other: Term) -> Theorem | None:
    """E[X_i X_j] is E[X_i^2] if i = j, and factors otherwise."""
    variable, value = (one, other) if isinstance(one, Sym) and one in one.free else (other, one)
    conditions, equation = factorisation.conclusion.children
    if not isinstance(equation, Rel) or not isinstance(variable, Sym):
        return None
    ranges = [context.shows(part) for part in conditions.children if isinstance(part, Rel) and part.op != "!="]
    same = operators.equal_arguments(equation.lhs, variable, variable, value)
    cases = If(Rel("=", variable, value), substitute(equation.lhs, {variable: value}), equation.rhs)
    premises = [factorisation, same, *filter(None, ranges)]
    return context.work.ask(Rel("=", equation.lhs, cases), premises, Method.LINEAR, QUICK_LIMIT).theorem


def copies(context: Context, atom: Expect) -> Iterator[tuple[Theorem, Term, tuple[Term, ...]]]:
    """Where the body is a function of one of several members with one law: that member, and those that are named."""
    for theorem in () if atom.given else _statements(context, atom, Independent, IndependentFamily):
        statement = theorem.conclusion
        if isinstance(statement, Independent | IndependentFamily) and statement.identical:
            members = _members_behind(context, statement, atom.body)
            if members and len(members) == 1:
                yield (
                    theorem,
                    members[0],
                    statement.members if isinstance(statement, Independent) else (statement.lower,),
                )


def first_member(context: Context, atom: Term) -> Theorem | None:
    """Where members share a distribution, E[f(a member)] is E[f(the first)]."""
    if isinstance(atom, Expect):
        for theorem, member, (first, *_) in copies(context, atom):
            if member is not first:
                return context.detach(probability.same_distribution(theorem, atom.body, member, first))
    return None
