"""Showing that a random term is a function of what is conditioned on."""

from collections.abc import Iterator
from contextlib import suppress

from proofcheck.kernel.normal.measurable import is_determined, sources
from proofcheck.kernel.rules.probability import determined, determined_terms
from proofcheck.kernel.theorem import RuleError, Theorem, separate
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import outermost
from proofcheck.terms import Big, Determined, Formula, Node, Rel, Sym, Term, walk

MAX_LINKS = 4
"""How many statements of the kind "X is determined by Y" are chained."""


def _statements(context: Context, about: list[Term]) -> Iterator[Theorem]:
    yield from (theorem for theorem in context.known if _is_a_link(theorem.conclusion))
    for universal in context.universals:
        if _is_a_link(universal.body):
            for binding in universal.bindings(context, about):
                if instance := universal.at(context, binding):
                    yield from separate(instance)


def _is_a_link(formula: Formula) -> bool:
    return isinstance(formula, Determined) or _is_random_definition(formula)


def _is_random_definition(formula: Formula) -> bool:
    return isinstance(formula, Rel) and formula.op == "=" and isinstance(formula.lhs, Sym) and formula.lhs.varies


def _term_by_term(context: Context, goal: Determined) -> Theorem | None:
    """Where the term is a function of finite sums, such as a martingale that is written out in its differences."""
    sums = [part for part in dict.fromkeys(outermost(goal.term)) if isinstance(part, Big) and part.varies]
    with suppress(RuleError):
        links = [context.detach(determined_terms(big, goal.by)) for big in sums if not is_determined(big, goal.by)]
        if links and all(links):
            return determined(goal.term, goal.by, list(filter(None, links)))
    return None


def show_determined(context: Context, goal: Formula) -> Theorem | None:
    if not isinstance(goal, Determined):
        return None
    stated = (*(theorem.conclusion for theorem in context.known), *(each.body for each in context.universals))
    if not any(map(_is_a_link, stated)):
        return determined(goal.term, goal.by) if is_determined(goal.term, goal.by) else None
    if (whole := _term_by_term(context, goal)) is not None:
        return whole
    links: list[Theorem] = []
    known = goal.by
    about = [*sources(goal.term), *goal.by]
    for _ in range(MAX_LINKS + 1):
        if is_determined(goal.term, known):
            return determined(goal.term, goal.by, _needed(goal, links))
        progress = (len(about), len(links))
        for statement in list(_statements(context, about)):
            statement = context.bare.with_normal_indices(statement)
            match statement.conclusion:
                case Determined(part, origins):
                    pass
                case Rel(_, part, value) if _is_random_definition(statement.conclusion):
                    origins = (value,)
                case _:
                    continue
            if part not in known and all(is_determined(origin, known) for origin in origins):
                known = (*known, part)
                links.append(statement)
            if part in about:
                about += [source for origin in origins for source in sources(origin) if source not in about]
        about += [part for part in known if part not in about]
        if (len(about), len(links)) == progress:
            break
    return None


def _needed(goal: Determined, links: list[Theorem]) -> list[Theorem]:
    """The links that mention something on the way to the goal."""
    wanted = _names(goal.term)
    kept: list[Theorem] = []
    for link in reversed(links):
        if wanted & _names(link.conclusion.children[0]):
            wanted |= _names(link.conclusion)
            kept.insert(0, link)
    return kept


def _names(node: Node) -> set[str]:
    return {part.name for part in walk(node) if isinstance(part, Sym) and part.random}
