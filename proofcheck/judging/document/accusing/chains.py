"""What the other links of its chain say about a step."""

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.judging.advice.variants import REVERSED
from proofcheck.reading.outline import Statement
from proofcheck.refute.definitions import peel
from proofcheck.terms import Num, Rel, chained


class Row(NamedTuple):
    """A side that two links share."""

    before: Rel
    after: Rel
    span: Rel
    """The link that the chain would have without the row."""


def following(link: Statement) -> Iterator[Statement]:
    return (each for each in link.side if each.before is link)


def inner_rows(link: Statement) -> Iterator[Row]:
    """Those sides of the link that are neither the first nor the last of its chain."""
    for first, second in [(link.before, link), *((link, each) for each in following(link))]:
        before, after = _relation(first), _relation(second)
        if before and after and isinstance(span := chained(before, after), Rel):
            yield Row(before, after, span)


def opposed_to(link: Statement) -> list[Rel]:
    """The inequalities of its chain that point the other way, if no other points its own way."""
    own = _direction(link)
    chain = [each for each in link.side if _first(each) is _first(link)] if own and link.display else []
    if sum(_direction(each) == own for each in chain) > 1:
        return []
    return [relation for each in chain if _direction(each) == -own and (relation := _relation(each))]


def is_a_sandwich(link: Statement) -> bool:
    """Whether it is an inequality in a chain that returns to its start, to show that all of the sides are equal."""
    start = _relation(_first(link))
    ends = (_relation(each) for each in link.side if each.before and _first(each) is _first(link))
    return bool(_direction(link) and start and any(end and end.rhs is start.lhs for end in ends))


def _relation(link: Statement | None) -> Rel | None:
    """One between vectors is taken at one entry."""
    body = peel(link.formula)[1] if link and link.formula else None
    return body if isinstance(body, Rel) else None


def _first(link: Statement) -> Statement:
    while link.before:
        link = link.before
    return link


def _direction(link: Statement) -> int:
    """1 for a link that rises, and -1 for one that falls. One that compares with a number may be a mere remark."""
    relation = _relation(link)
    if relation is None or relation.op not in REVERSED or Num in (type(relation.lhs), type(relation.rhs)):
        return 0
    return 1 if relation.op in ("<", "<=") else -1
