"""The syntax of a formula: a tree that knows brackets and scripts, but not what any symbol means."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.syntax.vocabulary import CLOSERS, INTEGRALS, words


@dataclass(slots=True, eq=False)
class Item:
    """A token, or a construct with `parts` (the inside of a `group`, the halves of a `frac`, the cells of a row).

    An `error` item holds the reason as its text, so that a fault spoils only the side of the chain it stands in.
    """

    kind: str
    text: str
    start: int
    end: int
    spaced: bool = False
    """Whether an explicit space such as `\\,` comes before it."""
    parts: tuple[Items, ...] = ()
    sub: Items | None = None
    sup: Items | None = None
    closer: str = ""
    note: str = ""
    """On a comparison, the words written above it. They are a remark on its clause."""

    @property
    def scripted(self) -> bool:
        return self.sub is not None or self.sup is not None

    @property
    def inside(self) -> Items:
        return self.parts[0]

    def unscripted(self) -> Item:
        return replace(self, sub=None, sup=None)

    def is_group(self, *openers: str) -> bool:
        return self.kind == "group" and self.text in openers

    def is_sign(self, *signs: str) -> bool:
        return self.kind == "sign" and self.text in signs


Items: TypeAlias = Sequence[Item]

OPERANDS = frozenset({"number", "letter", "group", "frac", "binom", "root", "accented", "table", "cases", "infinity"})


class Cursor:
    """A place in a sequence of items."""

    def __init__(self, items: Items) -> None:
        self.items = items
        self.place = 0

    def peek(self, ahead: int = 0) -> Item | None:
        place = self.place + ahead
        return self.items[place] if place < len(self.items) else None

    def at(self, *kinds: str) -> bool:
        return self.place < len(self.items) and self.items[self.place].kind in kinds

    def take(self) -> Item:
        if self.place == len(self.items):
            raise Unreadable(f"something is missing after {spell([self.last])[:40]}", self.last.start)
        self.place += 1
        return self.last

    def take_group(self, *openers: str) -> Item | None:
        item = self.peek()
        return self.take() if item is not None and item.is_group(*openers) else None

    @property
    def last(self) -> Item:
        return self.items[self.place - 1]

    def since(self, start: int) -> Items:
        return self.items[start : self.place]


def split(items: Items, at: Callable[[Item], bool]) -> list[list[Item]]:
    pieces: list[list[Item]] = [[]]
    for item in items:
        if at(item):
            pieces.append([])
        else:
            pieces[-1].append(item)
    return pieces


def split_at(items: Items, *kinds: str) -> list[list[Item]]:
    return split(items, lambda item: item.kind in kinds)


def split_on(items: Items, text: str) -> list[list[Item]]:
    return split(items, lambda item: item.text == text)


def has(items: Items, *kinds: str) -> bool:
    return any(item.kind in kinds for item in items)


def lone(items: Items | None, kind: str) -> Item | None:
    """The only item, if there is just one and it is of this kind."""
    return items[0] if items is not None and len(items) == 1 and items[0].kind == kind else None


def branches(item: Item) -> list[Items]:
    return [*item.parts, *(script for script in (item.sub, item.sup) if script is not None)]


def sequences(items: Items) -> Iterator[Items]:
    """This sequence and every one nested in it."""
    stack = [items]
    while stack:
        sequence = stack.pop()
        yield sequence
        for item in reversed(sequence):
            if item.parts or item.sub is not None or item.sup is not None:
                stack.extend(reversed(branches(item)))


def unscripted_letters(items: Items) -> Iterator[str]:
    """Those that stand outside every subscript."""
    for item in items:
        if item.kind == "letter":
            yield item.text
        for inner in (*item.parts, item.sup or ()):
            yield from unscripted_letters(inner)


def neighbours(items: Items) -> Iterator[tuple[Item | None, Item, Item | None]]:
    """Each item between the one before it and the one after it."""
    return zip([None, *items], items, [*items[1:], None], strict=False)


_RELATIONS = {"!=": r"\ne", "<=": r"\le", ">=": r"\ge", "<-": r"\leftarrow", "in": r"\in", "~": r"\sim",
              "approx": r"\approx"}  # fmt: skip
_JOINERS = {"implies": r"\implies", "implied_by": r"\impliedby", "iff": r"\iff", "forall": r"\forall",
            "exists": r"\exists"}  # fmt: skip
_WORDS = {"E": r"\mathbb{E}", "P": r"\mathbb{P}", "indicator": r"\mathbb{1}"}
_INERT = str.maketrans("\\{}#$%&_^~", "＼｛｝＃＄％＆＿＾～")
"""Wide forms of the characters that would be markup inside `\\text`."""
_COMMANDS = words("sum prod max min sup inf lim nabla bigcup bigcap exp log ln sin cos tan det") | INTEGRALS


def spell(items: Items, stand_in: Callable[[Item], str | None] = lambda _: None) -> str:
    """Canonical LaTeX: equal for notation that differs only in spacing, sizes and synonyms."""
    spelt = []
    for item in items:
        text = stand_in(item) or _spell_head(item, [spell(part, stand_in) for part in item.parts])
        for mark, script in (("_", item.sub), ("^", item.sup)):
            if script is not None:
                text = f"{{{text}}}" if mark in text and item.kind == "letter" else text
                text += f"{mark}{{{spell(script, stand_in)}}}"
        spelt.append(text)
    return " ".join(spelt).replace(" ( ", "( ")


def _spell_head(item: Item, parts: list[str]) -> str:
    match item.kind:
        case "group":
            return f"{item.text} {parts[0]} {item.closer or CLOSERS[item.text]}"
        case "frac" | "binom":
            return rf"\{item.kind}{{{parts[0]}}}{{{parts[1]}}}"
        case "root":
            return rf"\sqrt[{parts[1]}]{{{parts[0]}}}" if parts[1:] else rf"\sqrt{{{parts[0]}}}"
        case "accented":
            return rf"\{item.text}{{{parts[0]}}}"
        case "table" | "cases":
            return rf"\begin{{{item.text}}} {parts[0]} \end{{{item.text}}}"
        case "word":
            plain = rf"\{item.text}" if item.text in _COMMANDS else rf"\operatorname{{{item.text}}}"
            return _WORDS.get(item.text, plain)
        case "relation":
            return _RELATIONS.get(item.text, item.text)
        case "joiner":
            return _JOINERS.get(item.text, rf"\text{{ {item.text} }}")
        case "text" | "remark" | "error":
            return rf"\text{{{item.text.translate(_INERT)}}}"
        case "sign" if item.text == "%":
            return r"\%"
    return item.text


def unexpected(item: Item) -> Unreadable:
    if item.kind == "error":
        return Unreadable(item.text, item.start)
    if item.kind in ("text", "predicate", "remark"):
        return Unreadable(
            f"the words '{item.text[:60]}' are not understood here: move them out of the formula", item.start
        )
    return Unreadable(f"{spell([item])[:40]} is not expected here", item.start)
