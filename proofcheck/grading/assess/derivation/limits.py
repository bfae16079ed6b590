"""A limit that is worked out: by a chain such as S = lim A = lim B = L, or by an estimate that ends in epsilon."""

import re
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from proofcheck.grading.assess.script.moves import Move, Script, indices_of
from proofcheck.grading.assess.small.setting import Setting
from proofcheck.grading.assess.small.steps import has_series
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.outline import Document, Statement
from proofcheck.terms import (
    INF,
    ONE,
    Big,
    Call,
    Div,
    Formula,
    Node,
    Num,
    Pow,
    Rel,
    Sort,
    Sym,
    Tends,
    call,
    sub,
    substitute,
    symbol_names,
    walk,
)

_LIMIT = re.compile(r"[\s&]*\\?lim")


def compare_under_limits(document: Document) -> bool:
    """Read lim A = lim B as A = B at every index, which implies it. True if there is such a link."""
    found = False
    for each in document.own_statements():
        left, sign, right = each.written.latex if each.written else ("", "", "")
        if sign.strip("& ") == "=" and _LIMIT.match(left) and _LIMIT.match(right):
            match _limit(document, left), _limit(document, right):
                case Tends(index=index, body=one), Tends(index=own, body=other) if own.name == index.name:
                    each.formula = Rel("=", one, substitute(other, {own: index}))
                    each.ranges, found = (Rel(">=", index, ONE),), True
    return found


def _limit(document: Document, side: str) -> Tends | None:
    with suppress(Unreadable):
        for link in (link for each in document.symbols.read(f"{side.strip('& ')} = 0") for link in each.links):
            if (
                isinstance(link.formula, Tends)
                and link.formula.target is INF
                and link.formula.index.sort is Sort.INTEGER
            ):
                return link.formula
    return None


def works_out_the_limit(root: Setting, script: Script, derived: Container[Move]) -> bool:
    """Whether one chain, all of it derived, shows the limit by its laws or by its definition."""
    chains: dict[Statement | None, list[Move]] = {}
    for move in script.moves if isinstance(script.goal, Tends) or has_series(script.goal) else ():
        chains[move.statement] = [*chains.get(move.statement.before, ()), move]
    whole = (each for each in chains.values() if all(move in derived for move in each))
    return any(_by_the_laws(script.goal, each) or _by_the_definition(root, script, each) for each in whole)


def _by_the_laws(goal: Formula, chain: Sequence[Move]) -> bool:
    """It rewrites what the goal takes the limit of, until that limit is plain."""
    formulas = [move.formula for move in chain]
    limits = [each for each in formulas if isinstance(each, Tends)]
    if not limits or not _is_plain(limits[-1].body, limits[-1].index):
        return False
    return _starts_as(goal, formulas, limits[-1].value if formulas[-1] is limits[-1] else formulas[-1].children[-1])


def is_an_estimate(script: Script, move: Move) -> bool:
    """Whether it is a link of a chain that bounds a term of the sequence whose limit is asked for."""
    return isinstance(script.goal, Tends) and isinstance(move.formula, Rel) and move.is_a_link and bool(move.hypotheses)


def _by_the_definition(root: Setting, script: Script, chain: Sequence[Move]) -> bool:
    """It leads from the distance to any epsilon, by way of a bound with no bars, once the index is large enough."""
    match script.goal, chain[-1].whole:
        case Tends("limit", index, target, value, body), Rel("<" | "<=", distance, Sym(args=()) as epsilon):
            own = list(distance.free - script.goal.free)
        case _:
            return False
    if target is not INF or len(own) != 1 or epsilon.name in symbol_names(script.goal, *script.givens):
        return False
    wanted = call("abs", sub(substitute(body, {index: own[0]}), value))
    bounds = (move.formula.children[-1] for move in chain[:-1])
    worked = any(
        own[0] in each.free and not any(isinstance(x, Call) and x.function == "abs" for x in walk(each))
        for each in bounds
    )
    taken = symbol_names(script.goal, *script.givens, epsilon) - {own[0].name}
    supposed = dict.fromkeys(each for move in chain for each in (*move.hypotheses, *move.ranges))
    return worked and not root.full.poly(sub(distance, wanted)) and _can_be_met(supposed, epsilon, taken)


def _can_be_met(hypotheses: Iterable[Formula], epsilon: Sym, taken: frozenset[str]) -> bool:
    """For every positive epsilon: each other one asks only that a letter be large, beside letters chosen before it."""
    below: dict[Sym, set[Sym]] = {}
    for each in hypotheses:
        if not isinstance(each, Rel) or each.op in ("=", "!="):
            return False
        small, large = each.children if each.op in ("<", "<=") else each.children[::-1]
        match small, large:
            case Num(0), _ if large is epsilon:
                continue
            case Div(Num(), Sym(args=()) as letter), _ if large is epsilon:
                bound: Node = epsilon
            case bound, Sym(args=()) as letter:
                pass
            case _:
                return False
        if letter.name in taken:
            return False
        below.setdefault(letter, set()).update(bound.free)
    try:
        TopologicalSorter(below).prepare()
    except CycleError:
        return False
    return True


def _starts_as(goal: Formula, chain: Sequence[Formula], end: Node) -> bool:
    """Whether the chain leads from the goal's limit, or from its series by way of a partial sum, to its value."""
    match goal, chain[0]:
        case Tends("limit", index, _, value, body), Rel("=", first, _):
            return end is value and any(substitute(body, {index: each}) is first for each in indices_of(first))
        case Rel("=", series, value), first if end is value:
            limits = [each for each in chain if isinstance(each, Tends)]
            return len(limits) > 1 and series in (limits[0].value, *first.children)
    return False


def _is_plain(term: Node, index: Sym) -> bool:
    """Whether the limit may be taken part by part, since the index is only in terms such as 1/n and q^n."""
    match term:
        case Div(fixed, _) | Pow(fixed, _) if index not in fixed.free:
            return True
    is_a_formula = term is not index and not isinstance(term, Big | Sym)
    return index not in term.free or (is_a_formula and all(_is_plain(each, index) for each in term.children))
