"""Norms, inner products and other notation that a text defines in its own way, and that so lose their usual meaning."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from proofcheck.reading.formula.syntax.items import Item, Items, has, lone, neighbours, sequences, spell, split_at
from proofcheck.reading.formula.syntax.vocabulary import COMPARISONS, DEFINING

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
    congruences: bool = False
    gives_examples: bool = False
    """A tuple such as `v = (1, 0)` then fixes the size of v. In other documents it may hold for one passage only."""
    norm: str | None = None
    """The subscript that a norm has where none is written."""
    zero_may_be_natural: bool = False


def brackets_of(group: Item) -> Brackets:
    return group.text, spell(group.sub or ())


def _on_the_line(items: Items) -> Iterator[Item]:
    """Everything but scripts, which hold the limits and powers of the usual definitions."""
    for item in items:
        yield item
        for part in item.parts:
            yield from _on_the_line(part)


def rounding_brackets(items: Items, document: bool) -> set[Brackets]:
    """Square or curly brackets that group nothing, as in `[x]` and `\\{x\\}`, mean something: a floor, or a set."""
    found: set[Brackets] = set()
    for before, item, after in neighbours(items):
        if item.is_group("[", r"\{") and _is_a_term(before, after) and _may_round(item):
            whole_side = all(other is None or other.kind == "relation" for other in (before, after))
            if _needs_no_brackets(item.inside, document, whole_side) and (before or after):
                found.add(brackets_of(item))
        for part in item.parts if item.kind != "root" else item.parts[:1]:
            found |= rounding_brackets(part, document)
    return found


def _may_round(group: Item) -> bool:
    """Under a power, brackets around anything longer than a letter, a number or a root do group it."""
    short = len(group.inside) == 1 and group.inside[0].kind != "frac" and not group.inside[0].scripted
    return group.sub is None and (group.sup is None or (short and group.inside[0].kind != "group"))


def _is_a_term(before: Item | None, after: Item | None) -> bool:
    """Whether brackets between these neighbours hold a quantity, and no arguments or members."""
    if any(
        other and other.kind in ("relation", "foreign") and other.text not in COMPARISONS for other in (before, after)
    ):
        return False
    if before is None or before.kind in ("relation", "sign"):
        return True
    return before.text in ("sum", "prod", "int") or (before.kind == "number" and before.text != "1")


def _needs_no_brackets(inside: Items, document: bool, whole_side: bool) -> bool:
    if document:
        single = lone(inside, "letter") or lone(inside, "number")
        return single is not None and not single.scripted and not (whole_side and single.text in "nmkdNKT")
    everything = [item for sequence in sequences(inside) for item in sequence]
    if has(everything, "relation", "comma", "colon", "mid") or any(item.is_group("(") for item in everything):
        return False
    return whole_side or not any(item.is_sign("+", "-") for item in inside[1:])


def redefined_signs(items: Items, *, supposed: bool) -> set[str]:
    """Tokens that this clause shows not to have their usual meaning.

    Such are the sign of `x := x + 1`, `\\pi \\doteq 3.14` or `7 \\equiv 2`, the `*` of a given `a * b = a + b + ab`,
    and the x of a given `x^{k+1} = x^k - g`, whose superscripts count steps.
    """
    sides = split_at(items, "relation")
    if len(sides) != 2 or not all(sides):
        return set()
    (left, right), sign = sides, items[len(sides[0])]
    used = {spell([item.unscripted() if item.sub is None else item]) for inner in sequences(right) for item in inner}
    if sign.text in (":=", "<-") and left[0].kind == "letter" and spell(left[:1]) in used and not left[1:]:
        return {sign.text}
    if sign.text in (r"\doteq", r"\equiv") and lone(right, "number"):
        rounded = sign.text == r"\doteq" and ("." in right[0].text or not lone(left, "letter"))
        return {sign.text} if rounded or not any(has(inner, "letter") for inner in sequences(left)) else set()
    if supposed and (stepped := lone(left, "letter")) and spell(stepped.sup or ()).endswith(" + 1"):
        earlier = spell([replace(stepped, sup=(stepped.sup or ())[:-2])])
        return {stepped.text for inner in sequences(right) for item in inner if spell([item]) == earlier}
    if supposed and len(left) == 3 and left[1].is_sign("*", r"\cdot", r"\times", "+"):
        letters = {spell([item]) for item in left[::2] if item.kind == "letter"}
        defines = sign.text == ":=" or (sign.text == "=" and left[1].text == "*")
        return {left[1].text} if defines and len(letters) == 2 and letters <= used else set()
    return set()


def redefined_by(items: Items) -> set[Brackets]:
    """The brackets that an equation such as `<u, v> = E[uv]` defines, if it brings a weight, a mean or an integral."""
    sides = split_at(items, "relation")
    if len(sides) < 2 or len(sides[0]) != 1 or items[1].text not in ("=", *DEFINING):
        return set()
    if not (group := items[0]).is_group(r"\|", r"\langle"):
        return set()
    arguments = [item for item in group.inside if item.kind != "comma"]
    own, letters, body = brackets_of(group), {item.text for item in arguments}, list(_on_the_line(sides[1]))
    if any(item.kind != "letter" or item.scripted for item in arguments) or letters - {item.text for item in body}:
        return set()
    if group.text == r"\|" and re.match("[A-EG-Z]", own[1]):
        rooted = has(body, "root") or re.search(r"\^\{(?:1 / 2|\\frac\{1\}\{2\})\}$", spell(sides[1]))
        usual = bool(rooted) != (spell(group.sup or ()) == "2") and re.search(r"\\top|\\langle|\^\{T", spell(sides[1]))
        return set() if usual else {own}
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
