"""Reasons and conditions that are written after the step that they justify, and so are judged after it."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile

from proofcheck.reading.outline import Connective, Remark, Role, Statement
from proofcheck.terms import Rel, Sym, symbol_names, walk


def later_reasons(entries: Sequence[Statement | Remark]) -> dict[Statement, list[Statement]]:
    """For each link of a chain, the "since ..." or the bare bounds that follow it."""
    claims = [entry for entry in entries if isinstance(entry, Statement) and entry.role is Role.CLAIM]
    reasons: dict[Statement, list[Statement]] = {}
    for last, following in pairwise(claims):
        if (
            following.side is not last.side
            and following.sentence == last.sentence
            and following.connective is Connective.BECAUSE
        ):
            reasons |= dict.fromkeys(last.side, following.side)
    for first in (claim for claim in claims if claim.side and claim is claim.side[0]):
        bounds = trailing_bounds(first)
        reasons |= {link: bounds for link in first.side if bounds and link not in bounds}
    for claim, condition in _later_conditions(entries):
        reasons[claim] = [*reasons.get(claim, []), condition]
    return reasons


def _later_conditions(entries: Sequence[Statement | Remark]) -> Iterator[tuple[Statement, Statement]]:
    """The "for x > 0" beside a later row of a chain may be meant of all its rows."""
    latest: Statement | None = None
    for entry in (each for each in entries if isinstance(each, Statement)):
        if entry.role is Role.HYPOTHESIS and entry.display and latest and latest.sentence == entry.sentence:
            yield from ((link, entry) for link in latest.side if latest.continued and link is not latest.side[-1])
        latest = entry if entry.role is Role.CLAIM else latest


def trailing_bounds(statement: Statement) -> list[Statement]:
    """In "A = B, 0 < x < 1" the bounds may be conditions or further claims."""
    if not statement.side or statement.side[0].connective is Connective.BECAUSE:
        return []
    after_a_comma = dropwhile(lambda link: link.before or not _is_a_bound(link), statement.side[1:])
    return list(takewhile(_is_a_bound, after_a_comma))


def _is_a_bound(statement: Statement) -> bool:
    relations = [node for node in walk(*filter(None, [statement.formula])) if isinstance(node, Rel)]
    return (
        bool(relations)
        and not statement.conjoined
        and all(
            each.op != "=" and all(isinstance(side, Sym) or not symbol_names(side) for side in (each.lhs, each.rhs))
            for each in relations
        )
    )
