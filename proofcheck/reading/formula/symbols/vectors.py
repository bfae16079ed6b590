"""The letters whose spelling or place shows a vector or an iterate, before any formula is read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from proofcheck.reading.formula.symbols.names import core, is_bold, is_capital
from proofcheck.reading.formula.syntax.items import Item, Items, lone, sequences, spell, split

_STEP = re.compile(r"([a-z01]|\\tau|\\ell)( [+-] \d)?")
_NUMBERED = re.compile(rf"{_STEP.pattern}|\d|[KN]")


class LikelyVectors:
    def __init__(self, formulas: Iterable[Items]) -> None:
        written = [items for formula in formulas for items in sequences(formula)]
        self._measured = {core(letter.text) for items in written for letter in _measured(items)}
        steps = (self._step(item) for items in written for item in items if item.kind == "letter" and item.sup)
        self._counters = {step[1] for step in steps if step and step[2]}
        """The k of `x^{k+1}`."""
        self._iterates = _iterates(written)

    def __contains__(self, name: str) -> bool:
        return is_bold(name) or core(name) in self._measured

    def counts_steps(self, letter: Item) -> bool:
        """Whether its superscript is an index, as in a text with `\\|x^{k+1} - x^k\\|`. A vector has no powers."""
        if letter.text in self._iterates:
            return _NUMBERED.fullmatch(spell(letter.sup or ())) is not None
        step = self._step(letter) if self._counters else None
        return step is not None and step[1] in (*self._counters, "0", "1")

    def _step(self, letter: Item) -> re.Match[str] | None:
        small = letter.text in self and not is_capital(letter.text) and letter.text != "e"
        return _STEP.fullmatch(spell(letter.sup or ())) if small else None


def _iterates(written: list[Items]) -> set[str]:
    """The x of `x^{k+1} = x^k / 2`, in a text where x has no superscript but a step's number and never stands bare."""
    letters = [item for items in written for item in items if item.kind == "letter"]
    plain = {item.text for item in letters if not _NUMBERED.fullmatch(sup := spell(item.sup or ())) and sup != "*"}
    found = set()
    for left, sign, *right in (items for items in written if len(items) > 2):
        if left.kind == "letter" and sign.text in ("=", ":=") and spell(left.sup or ()) in ("k + 1", "t + 1"):
            earlier = spell([replace(left, sup=(left.sup or ())[:-2])])
            found |= {left.text for inner in sequences(right) for item in inner if spell([item]) == earlier}
    return {name for name in found - plain - {"e", "i"} if not is_capital(name)}


def _measured(items: Items) -> Iterator[Item]:
    """The letters that make up a whole summand of a norm or an inner product, or the point of a gradient."""
    for place, group in enumerate(items):
        point = place > 1 and group.is_group("(") and items[place - 2].text == "nabla"
        if not (group.is_group(r"\|", r"\langle") or (point and lone(group.inside, "letter"))):
            continue
        for summand in split(group.inside, lambda item: item.is_sign("+", "-") or item.kind == "comma"):
            named = len(summand) == 2 and summand[0].text.startswith(r"\mathrm") and summand[1].is_group("(")
            if (named or len(summand) == 1) and summand[0].kind == "letter":
                yield summand[0]
