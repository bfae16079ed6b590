"""Norms, inner products and other notation that a text defines in its own way, and that so lose their usual meaning."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.reading.formula.syntax.items import Item, Items, spell, split_at

Brackets = tuple[str, str]
"""An opening bracket, and the subscript on its partner."""

INNER_PRODUCT: Brackets = (r"\langle", "")
UNNAMED_NORM: Brackets = (r"\|", "")
_USUAL_WORDS = ("sum", "max", "sup")
_EUCLIDEAN_OR_SUP = re.compile("2|sqrt|max|sup|infty")


class Usage(NamedTuple):
    """What the words of a text say about its notation."""

    brackets: frozenset[Brackets] = frozenset()
    """Those that have a meaning of the text's own."""
    log_base: int | None = None
    generic_constants: frozenset[str] = frozenset()
    """Letters whose value may change from line to line."""
    complex_numbers: bool = False


def brackets_of(group: Item) -> Brackets:
    return group.text, spell(group.sub or ())


def _on_the_line(items: Items) -> Iterator[Item]:
    """Everything but scripts, which hold the limits and powers of the usual definitions."""
    for item in items:
        yield item
        for part in item.parts:
            yield from _on_the_line(part)


def redefined_by(items: Items) -> set[Brackets]:
    """The brackets that an equation such as `<u, v> = E[uv]` defines, if it brings a weight, a mean or an integral."""
    sides = split_at(items, "relation")
    if len(sides) < 2 or len(sides[0]) != 1 or items[1].text not in ("=", ":="):
        return set()
    if not (group := items[0]).is_group(r"\|", r"\langle"):
        return set()
    arguments = [item for item in group.inside if item.kind != "comma"]
    own, letters, body = brackets_of(group), {item.text for item in arguments}, list(_on_the_line(sides[1]))
    if any(item.kind != "letter" or item.scripted for item in arguments) or letters - {item.text for item in body}:
        return set()
    meanings = {own, UNNAMED_NORM} if own == INNER_PRODUCT else {own}
    if any(item.kind == "group" and brackets_of(item) in meanings for item in body):
        return set()
    other_words = any(item.kind == "word" and item.text not in _USUAL_WORDS for item in body)
    averaged = other_words or any(item.text == "E" for item in body)
    letters.update(index.text for item in body if item.kind == "word" for index in _on_the_line(item.sub or ()))
    weighted = any(item.kind in ("letter", "number") and item.text not in letters for item in body)
    weighted |= own == UNNAMED_NORM and not _EUCLIDEAN_OR_SUP.search(spell(items))
    # A subscript names a standard norm, so a weight beside it is a claim about that norm.
    return meanings if averaged or (weighted and group.sub is None) else set()
