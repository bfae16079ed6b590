"""Errors of copying: a link changes one thing, and carries another over with a different sign, number or power.

The sides are compared as they are written, so this also serves where their notation is not interpreted.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

from proofcheck.judging.advice.rewordings import letters_in

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|\S")
_LAYOUT = re.compile(
    r"\\(?:left|right|[bB]igg?[lrm]?|q?quad|limits|cdot|displaystyle|mathbf|bm|boldsymbol|[ ,;:!\\])|[&.~]"
)
_CLOSERS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\langle": r"\rangle"}
_BARS = {"|": "|", r"\|": r"\|"}
_DOUBLE_BAR, _BAR = re.compile(r"\\[lr]?Vert|\|\|"), re.compile(r"\\[lr]?vert")
_SIGNS, _SCRIPTS = ("+", "-"), ("_", "^")
_RISING, _FALLING = re.compile(r"<|≤|\\le"), re.compile(r">|≥|\\ge")
_SHIFT = re.compile(r"[_^] (?:\{[^{}]*\w [-+] \d+ (?:[)\]] )?\}|\+)")
_POWER_OF_A_RATE = re.compile(r"\\(?:alpha|beta|gamma|delta|eta|lambda|rho)(?: \^ (?:\w|\{ \w [-+] \d \}))?(?= [^_^])")
_GAP = re.compile(r" (?![A-Za-z])|(?<![A-Za-z]) ")
MAX_CHARACTERS = 2_000


class _Group(NamedTuple):
    opener: str
    items: _Items


_Items: TypeAlias = tuple["str | _Group", ...]


class _Summand(NamedTuple):
    sign: str
    number: str
    body: _Items

    @property
    def latex(self) -> str:
        return _latex((self.sign, self.number, *self.body))


class Miscopy(NamedTuple):
    old: str
    new: str
    letters: frozenset[str]
    """Those that each side writes only there, so that nothing else in the link can make up for the change."""


def miscopy(left: str, sign: str, right: str) -> Miscopy | None:
    """None if there are several such changes, as they then follow a rule, or if the link does nothing else."""
    direction = 1 if _RISING.match(sign) else -1 if _FALLING.match(sign) else 0
    if (sign != "=" and not direction) or len(left) + len(right) > MAX_CHARACTERS:
        return None
    before, after = _parsed(left), _parsed(right)
    if not (before and after):
        return None
    changes = {*_of_summands(before, after, direction), *(() if direction else _of_powers(before, after))}
    if len(changes) != 1:
        return None
    old, new = changes.pop()
    first, second = _without(old, before), _without(new, after)
    own = letters_in(old)
    letters = frozenset(own).difference(letters_in(first), letters_in(second))
    # A sign also changes along with another one, and a number when like terms are collected.
    accounts = ["-"] if old[0] != new[0] else own if old[0] in _SIGNS else []
    is_balanced = all(first.split().count(each) == second.split().count(each) for each in accounts)
    # One turn of a recurrence rightly changes any of these.
    recurs = set(_SHIFT.findall(first)) != set(_SHIFT.findall(second))
    is_slip = letters and is_balanced and not recurs and first != second
    return Miscopy(_GAP.sub("", old), _GAP.sub("", new), letters) if is_slip else None


def _of_summands(before: _Items, after: _Items, direction: int) -> Iterator[tuple[str, str]]:
    """A bound may grow by any amount, so in an inequality only a sign counts, and not one that plainly weakens it."""
    if change := _one_change(_summands(before), _summands(after)):
        old, new = change
        if not direction or (old.sign != new.sign and (old.sign == "+") == (direction > 0)):
            yield old.latex, new.latex
    lefts, rights = set(_brackets(before)), set(_brackets(after))
    for first, second in product(map(_summands, lefts - rights), list(map(_summands, rights - lefts))):
        if [each.body for each in first] == [each.body for each in second] and (change := _one_change(first, second)):
            old, new = change
            yield from [(old.latex, new.latex)] if not direction or old.sign != new.sign else []


def _one_change(before: list[_Summand], after: list[_Summand]) -> tuple[_Summand, _Summand] | None:
    if len(before) != len(after) or len(before) < 2:
        return None
    changes = [(old, new) for old, new in zip(before, after, strict=True) if old[:2] != new[:2]]
    return changes[0] if len(changes) == 1 and changes[0][0].body == changes[0][1].body else None


def _of_powers(before: _Items, after: _Items) -> Iterator[tuple[str, str]]:
    """Of a rate that is the first factor of both sides."""
    old, new = (_POWER_OF_A_RATE.match(_latex(side)) for side in (before, after))
    if old and new and old[0] != new[0] and letters_in(old[0]) == letters_in(new[0]):
        yield from [(old[0], new[0])] if len(_summands(before)) == len(_summands(after)) == 1 else []


def _without(part: str, side: _Items) -> str:
    """A plus sign at the start of a sum is not written."""
    text = _latex(side)
    return text.replace(part if part in text else part.removeprefix("+ "), "", 1)


def _parsed(latex: str) -> _Items | None:
    """None if its brackets do not match, or if it is a list."""
    openers: list[str] = []
    stack: list[list[str | _Group]] = [[]]
    latex = _BAR.sub("|", _DOUBLE_BAR.sub(r"\\|", latex))
    for token in (each for each in _TOKEN.findall(latex) if not _LAYOUT.fullmatch(each)):
        if token in _CLOSERS:
            openers.append(token)
            stack.append([])
        elif token not in _CLOSERS.values():
            stack[-1].append(token)
        elif not openers:
            return None
        else:
            opener, items = openers.pop(), _between_bars(stack.pop())
            is_a_script = opener == "{" and len(items) == 1 and stack[-1][-1:] in (["_"], ["^"])
            stack[-1].append(items[0] if is_a_script else _Group(opener, items))
    return None if openers or "," in stack[0] else _between_bars(stack[0])


def _between_bars(items: list[str | _Group]) -> _Items:
    for bar in reversed(_BARS):
        while items.count(bar) > 1:
            start = items.index(bar)
            end = items.index(bar, start + 1)
            items[start : end + 1] = [_Group(bar, tuple(items[start + 1 : end]))]
    return tuple(items)


def _latex(items: _Items) -> str:
    return " ".join(
        each if isinstance(each, str) else f"{each.opener} {_latex(each.items)} {(_CLOSERS | _BARS)[each.opener]}"
        for each in items
        if each
    )


def _brackets(items: _Items) -> Iterator[_Items]:
    """What each pair of brackets holds, but for subscripts."""
    for before, item in zip(("", *items), items, strict=False):
        if isinstance(item, _Group) and before != "_":
            yield item.items
            yield from _brackets(item.items)


def _summands(items: _Items) -> list[_Summand]:
    starts = [at for at, item in enumerate(items) if at == 0 or (item in _SIGNS and items[at - 1] not in _SCRIPTS)]
    found = []
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        body, sign, number = items[start:end], "+", ""
        if isinstance(first := body[0], str) and first in _SIGNS:
            sign, body = first, body[1:]
        if len(body) > 1 and isinstance(first := body[0], str) and first[0].isdigit() and body[1] not in _SCRIPTS:
            number, body = first, body[1:]
        found.append(_Summand(sign, number, body))
    return found
