"""What a claim leaves unsaid: the domain of each family, the range of each free index, and facts of its notation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from proofcheck.reading.formula.meaning.algebra.linear import ROW_OF
from proofcheck.reading.formula.meaning.analysis import masses
from proofcheck.reading.formula.meaning.quantifiers.closure import (
    index_needs,
    is_a_point,
    quantify,
    slot_fills,
)
from proofcheck.reading.formula.meaning.quantifiers.index_uses import linear_form
from proofcheck.reading.formula.symbols.table import Range, Table
from proofcheck.terms import (
    INF,
    ZERO,
    Big,
    Claim,
    Domains,
    Forall,
    Formula,
    Node,
    Num,
    Opaque,
    Rel,
    Size,
    Sort,
    Sym,
    Term,
    all_of,
    conjuncts,
    num,
    substitute,
    variables,
    walk,
    within,
)
from proofcheck.terms.vectors import ROWS


class Implicit(NamedTuple):
    """What one formula leaves unsaid."""

    domains: Domains
    ranges: dict[Sym, list[Formula]]
    """Of the free letters that fill its slots."""
    usual_ranges: dict[Sym, list[Formula]]
    """Of its free letters, from how the rest of the text uses them."""
    sizes: list[Formula]
    stated: frozenset[Formula]


def implicit(table: Table, formula: Formula) -> Implicit:
    nodes = list(walk(formula))
    domains = {node.name: table.domain(node) for node in nodes if isinstance(node, Sym) and node.args}
    fills = slot_fills(table, formula) if domains else ()
    filled = [fill for fill in fills if fill[3] and fill[2].free and fill[2].free <= formula.free]
    ranges, usual = {}, {}
    for letter in nodes:
        if isinstance(letter, Sym) and letter.sort is Sort.INTEGER and letter in formula.free:
            if found := _free_range(table, letter, filled):
                ranges[letter] = [_normal(fact) for fact in within(letter, *found)]
            if found := table.free_ranges.get(table.shape_of(letter)):
                usual[letter] = [_normal(fact) for fact in within(letter, *found)]
    ends = [slot[1] for domain in domains.values() for slot in domain if slot]
    ends += [node.upper for node in nodes if isinstance(node, Big)]
    sizes = [table.least_sizes[end] for end in ends if end in table.least_sizes]
    if table.document and domains:
        # A text that speaks of the first entry of a list takes the list to have one.
        spans = (
            (arg, table.spans.get((table.shape_of(entry), place)))
            for entry, place, arg, _ in slot_fills(table, formula)
        )
        sizes += [Rel(">=", span[1], arg) for arg, span in spans if span and span[0] is arg and span[1].free]
    drawn = (
        (fill for fill in slot_fills(table, formula) if isinstance(fill[2], Opaque) and fill[2].random)
        if domains
        else ()
    )
    sizes += [fact for _, _, arg, slot in drawn if slot and arg.free <= formula.free for fact in within(arg, *slot)]
    sizes += [fact for node in nodes if node in table.extremes for fact in _bounded_by(table, node, formula)]
    powers = dict.fromkeys(node.name for node in nodes if isinstance(node, Sym) and node.name in table.powers)
    sizes += [fact for name in powers for fact in table.powers[name][1]]
    if table.stochastic and not table.tables:
        declared = partial(masses.is_declared_stochastic, table)
        products = (node for node in nodes if node.free <= formula.free)
        sizes += [Rel(">=", *ROWS[::-1]), *(fact for node in products for fact in masses.averaging(node, declared))]
    rows = (
        node for node in nodes if isinstance(node, Opaque) and node.template == ROW_OF and node.free <= formula.free
    )
    sizes += [fact for row in rows for fact in within(row, *ROWS)]
    sizes += [fact for node in nodes if isinstance(node, Big) for fact in _members_exist(table, node, formula)]
    sizes += [
        Rel("<=", node.lower, node.upper) for node in nodes if isinstance(node, Big) and _is_region(node, formula)
    ]
    return Implicit(domains, ranges, usual, sizes, frozenset(map(_normal, conjuncts(formula))))


def _bounded_by(table: Table, extreme: Node, formula: Formula) -> Iterator[Formula]:
    """A maximum over a set is at least the value at each member, and its own list holds only members."""
    if not isinstance(extreme, Big):
        return
    points, condition, body, members = table.extremes[extreme]
    outer = [letter for letter in variables(extreme) if letter not in formula.free]
    if all(is_a_point(point) or not (point.args or point.random or point.sort is Sort.MATRIX) for point in points):
        hole = Sym("#extreme")
        bound = Rel("<=" if extreme.op == "max" else ">=", body, hole)
        yield quantify(table, substitute(quantify(table, bound, points, conjuncts(condition)), {hole: extreme}), outer)
    guards = all_of([*conjuncts(members), *index_needs(extreme.body, {extreme.index})])
    if conjuncts(guards):
        yield quantify(table, Forall(extreme.index, extreme.lower, extreme.upper, guards), outer)


def _is_region(integral: Big, formula: Formula) -> bool:
    """Whether the limits stand for the ends of a set, and so are in order."""
    ends = (integral.lower, integral.upper)
    return all(
        isinstance(end, Opaque) and end.template.startswith((r"\inf ", r"\sup ")) and end.free <= formula.free
        for end in ends
    )


def _members_exist(table: Table, operator: Big, formula: Formula) -> Iterator[Formula]:
    """The members of a subset, which stand in a slot as opaque indices, are in that slot's domain."""
    if isinstance(operator.upper, Size | Opaque):
        for _, _, arg, domain in slot_fills(table, operator.body):
            if domain and isinstance(arg, Opaque) and arg.args[-1:] == (operator.index,):
                fact = Forall(operator.index, operator.lower, operator.upper, all_of(within(arg, *domain)))
                yield from [fact] if fact.free <= formula.free else []


def claim(stated: Claim, unsaid: Callable[[Formula], Implicit]) -> Claim:
    """With the domain of each family, and among the givens the range of each index that is free."""
    goal, givens = unsaid(stated.goal), [unsaid(given) for given in stated.givens]
    ranges: dict[Sym, list[Formula]] = {}
    for found in [*(part.ranges for part in (goal, *givens)), *(part.usual_ranges for part in (goal, *givens))]:
        for letter, facts in found.items():
            ranges.setdefault(letter, facts)
    everything = [goal, *givens, *map(unsaid, stated.lemmas)]
    domains = {name: domain for part in everything for name, domain in part.domains.items()}
    added = [fact for facts in (*ranges.values(), *(part.sizes for part in everything)) for fact in facts]
    known = set[Formula]().union(*(given.stated for given in givens))
    new = [fact for fact in dict.fromkeys(added) if fact not in known and not _is_implied(fact, known)]
    return replace(stated, givens=(*stated.givens, *new), domains=domains)


def _normal(fact: Formula) -> Formula:
    """`k \\ge 0`, as people write it, for `0 \\le k`."""
    flipped = isinstance(fact, Rel) and fact.op == "<=" and isinstance(fact.lhs, Num)
    return Rel(">=", fact.rhs, fact.lhs) if flipped and isinstance(fact, Rel) else fact


def _is_implied(fact: Formula, known: set[Formula]) -> bool:
    match fact:
        case Rel(">=", letter, Num(least)):
            return any(Rel(">=", letter, num(least + more)) in known for more in (1, 2))
    return False


def _free_range(table: Table, letter: Sym, filled: list[tuple[Sym, int, Term, Range | None]]) -> Range | None:
    """An index below the start, as in `a_{k-2}`, is left for the step to be conditional on."""
    best: Range | None = None
    for entry, place, arg, domain in filled:
        form = linear_form(arg)
        if domain is None or form is None or form.letter is not letter:
            continue
        span = table.spans.get((table.shape_of(entry), place))
        lower, upper = (
            span if span and letter not in span[1].free and not table.has(table.shape_of(letter), "limit") else domain
        )
        if isinstance(lower, Num) and upper is INF:
            lower = num(max(int(lower.value) - max(form.shift, 0), 0))
        if best is None or (best[1] is INF and (upper is not INF or best[0] is ZERO)):
            best = lower, INF if upper is letter else upper
    return best
