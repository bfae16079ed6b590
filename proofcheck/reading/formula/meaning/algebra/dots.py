"""Dots in a sum, a product or a list, where the terms around them show one pattern."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from math import factorial, prod
from typing import NamedTuple

from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.terms import (
    INF,
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    Mul,
    Neg,
    Node,
    Notation,
    Num,
    Operator,
    Pow,
    Sym,
    Term,
    add,
    map_children,
    mul,
    num,
    substitute,
    symbol_names,
    walk,
)
from proofcheck.terms.vectors import has_matrix_value

MAX_WRITTEN = 12
"""Terms before the dots that are matched against a pattern. People write two or three."""
MAX_CANDIDATES = 8
"""Parts of the last term that are tried as the upper limit. The right one is nearly always the first or second."""
MIN_IN_STEP = 3
"""Terms that must show a pattern in which several numbers move together."""
_STARTS = [num(start) for start in (1, 0, 2, 3, 4, 5)]


class Pattern(NamedTuple):
    variable: Sym
    lower: Term
    upper: Term
    body: Term
    written: int
    """How many of the terms before the dots it accounts for."""


def spelt_out(parser: Parser, operator: Operator, terms: Sequence[Term | None]) -> Term | None:
    """The sum or product of terms among which None stands for dots."""
    combine = add if operator == "sum" else mul
    pending: list[Term] = []
    done: list[Term] = []
    rest = list(terms)
    if any(term is not None and has_matrix_value(term) for term in rest) and operator == "prod":
        return None
    while rest:
        if (term := rest.pop(0)) is not None:
            pending.append(term)
            continue
        after = rest[: rest.index(None)] if None in rest else rest[:]
        tail = [term for term in after if term is not None]
        found = _either_way(parser, pending, tail)
        if found is None:
            return None
        pattern, before, used = found
        meaning = Big(operator, *pattern[:4])
        shown = (*pending[len(pending) - before :], *tail[:used])
        done += [*pending[: len(pending) - before], Notation("dots", shown, meaning) if used == 1 else meaning]
        pending, rest = [], rest[used:]
    return combine(*done, *pending)


def _either_way(parser: Parser, heads: list[Term], tail: list[Term]) -> tuple[Pattern, int, int] | None:
    """The pattern, and how many terms it takes from before and from after the dots."""
    if not heads:
        return None
    if not tail:
        endless = find(parser, heads, None)
        return endless and (endless, endless.written, 0)
    if rising := find(parser, heads, tail[0]):
        return rising, rising.written, 1
    for before in range(min(len(heads), 3), 0, -1):
        for used in range(min(len(tail), 3), 0, -1):
            falling = find(parser, tail[:used][::-1], heads[-before])
            whole = falling and falling.written == used and isinstance(falling.lower, Num)
            if falling and whole and _continues(falling, heads[-before:]):
                return falling, before, used
    return None


def _continues(pattern: Pattern, falling: list[Term]) -> bool:
    expected = (_value(pattern.body, pattern.variable, pattern.upper, -step) for step in range(3))
    return all(_folded(term) is value for term, value in zip(falling, expected, strict=False))


def find(parser: Parser, heads: Sequence[Term], last: Term | None) -> Pattern | None:
    """A body whose values at consecutive indices are the last of the `heads`, and at the upper limit `last`."""
    heads = heads[-MAX_WRITTEN:]
    model = heads[-1] if last is None else last
    (index,) = linear.fresh_indices(parser, 1, *heads, model)
    folded = [_folded(head) for head in heads]
    slots = (arg for head in heads for node in walk(head) if isinstance(node, Sym) for arg in node.args)
    starts = list(dict.fromkeys([*_STARTS, *slots]))[:MAX_WRITTEN]
    for moving, in_slot in islice(_moving_parts(model), MAX_CANDIDATES):
        body = _replaced(model, moving, index, in_slot)
        if not symbol_names(body) - {index.name} >= symbol_names(heads[-1]) - symbol_names(*starts):
            continue
        firsts = {start: _value(body, index, start, 0) for start in starts if start is not moving}
        places = [(folded.index(first), start) for start, first in firsts.items() if first in folded]
        # A term that fits the pattern out of turn, as in x_1 + x_3 + ... + x_n, shows that it is not the pattern.
        place, start = min(places, key=lambda found: found[0], default=(0, None))
        count = len(heads) - place
        if start is None or any(_value(body, index, start, step) is not folded[place + step] for step in range(count)):
            continue
        if (count > 2 - in_slot) if last is None else (place == 0 or count > 1 or in_slot):
            return Pattern(index, start, INF if last is None else moving, body, count)
    return _in_step(index, folded, last and _folded(last))


def _in_step(index: Sym, heads: Sequence[Term], last: Term | None) -> Pattern | None:
    """As in `r_t + g r_{t+1} + g^2 r_{t+2} + ...`: each index and exponent that shows a number goes up by one."""

    def moved(term: Term, by: Term) -> Term:
        moving = [slot for slot in _slots(term) if None in _linear(slot)]
        return map_children(term, lambda child: add(child, by) if child in moving else moved(child, by))

    body = moved(heads[-1], add(index, num(1 - len(heads))))
    if len(heads) < MIN_IN_STEP or any(_value(body, index, ZERO, at) is not head for at, head in enumerate(heads)):
        return None
    if last is None:
        return Pattern(index, ZERO, INF, _folded(body), len(heads))
    for slot in (slot for node in walk(last) for slot in _slots(node)):
        if _agree(_value(body, index, slot, 0), last):
            return Pattern(index, ZERO, slot, _folded(body), len(heads))
    return None


def _linear(term: Term) -> dict[Term | None, Fraction]:
    """How often each summand is counted. None stands for the number 1."""
    match term:
        case Num(value):
            return {None: value}
        case Neg(inner):
            return {part: -count for part, count in _linear(inner).items()}
        case Add(terms):
            parts = list(map(_linear, terms))
            totals = {
                key: sum((each.get(key, Fraction()) for each in parts), Fraction()) for part in parts for key in part
            }
            return {part: count for part, count in totals.items() if count}
    return {term: Fraction(1)}


def _agree(one: Node, other: Node) -> bool:
    """Up to the cancelling of summands in an index or an exponent."""
    if isinstance(one, Term) and isinstance(other, Term) and _linear(one) == _linear(other):
        return True
    blank = [map_children(each, lambda _: ZERO) for each in (one, other)]
    return blank[0] is blank[1] and all(map(_agree, one.children, other.children))


def _moving_parts(model: Term) -> Iterator[tuple[Term, bool]]:
    """What may be the upper limit, and whether only its uses as an index or an exponent move."""
    nodes = list(walk(model))
    slots = [arg for node in nodes for arg in _slots(node)]
    yield from ((slot, True) for slot in dict.fromkeys(slots) if isinstance(slot, Sym | Add))
    letters = [node for node in nodes if isinstance(node, Sym) and not node.args]
    yield from ((node, False) for node in sorted(letters, key=lambda letter: letter.name not in "nNkmT"))
    yield from ((slot, True) for slot in dict.fromkeys(slots) if isinstance(slot, Num))
    yield from ((node, False) for node in nodes if isinstance(node, Num) and node.value.denominator == 1)


def _slots(node: Node) -> Sequence[Term]:
    return node.args if isinstance(node, Sym) else (node.exponent,) if isinstance(node, Pow) else ()


def _replaced(term: Term, old: Term, new: Term, in_slot: bool) -> Term:
    if term is old and not in_slot:
        return new
    if isinstance(term, Pow) and term.exponent is old and in_slot:
        return Pow(_replaced(term.base, old, new, in_slot), new)
    slots = _slots(term) if isinstance(term, Sym) else ()
    return map_children(
        term, lambda child: new if child is old and child in slots else _replaced(child, old, new, in_slot)
    )


def _value(body: Term, index: Sym, start: Term, step: int) -> Term:
    return _folded(substitute(body, {index: _folded(add(start, num(step)))}))


@lru_cache(maxsize=4096)
def _folded(term: Term) -> Term:
    """With arithmetic on small numbers carried out, so that `x^{2-1}` is `x`."""
    term = map_children(term, _folded)
    match term:
        case Add(terms):
            flat = [part for summand in terms for part in (summand.terms if isinstance(summand, Add) else (summand,))]
            total = sum((part.value for part in flat if isinstance(part, Num)), Fraction())
            return add(*(part for part in flat if not isinstance(part, Num)), *([num(total)] if total else []))
        case Mul(factors):
            product = prod((part.value for part in factors if isinstance(part, Num)), start=Fraction(1))
            return mul(
                *([num(product)] if product != 1 else []), *(part for part in factors if not isinstance(part, Num))
            )
        case Neg(Num(value)):
            return num(-value)
        case Div(Num(top), Num(bottom)) if bottom:
            return num(top / bottom)
        case Div(top, bottom) if bottom is ONE:
            return top
        case Pow(base, exponent) if exponent in (ZERO, ONE):
            return base if exponent is ONE else ONE
        case Pow(Num(base), Num(exponent)) if base and exponent in range(-20, 21) and len(str(base)) < 20:
            return num(base ** int(exponent))
        case Call("sqrt", (inside,)) if inside is ONE:
            return ONE
        case Call("factorial", (Num(value),)) if value in range(20):
            return num(factorial(int(value)))
    return term
