"""Relation signs that a stroke, a script, a note or a modulus turns into other relations."""

import re
from dataclasses import replace

from proofcheck.reading.formula.syntax.items import Item, Items, has, lone, sequences, spell
from proofcheck.reading.formula.syntax.vocabulary import COMPARISONS, DEFINING

_INTERPRETED = COMPARISONS | {*DEFINING, "in", r"\notin", r"\perp"}
_EQUATIONS = ("=", "!=", r"\equiv", r"\not\equiv")
_FONT = re.compile(r"\\(?:text|math[a-z]+|operatorname)\b")
_IN_WORDS = re.compile(r"[(\[]? ?mod(?:ulo)?\b", re.I)
_DEFINES = ("def", "Def", "df", r"\Delta", r"\triangle")
_SAYS_NOTHING = re.compile(r"[\d*]+|\\(?:star|ast|dagger|checkmark)|as")
_IN_ANOTHER_SENSE = re.compile(
    r"(?i:(?:in)?(?:law|dist|distribution|prob|probability))|\\?mod.*|[a-z]{1,3}|L.{0,3}\d|\\?[A-Za-z]", re.DOTALL
)


def negated(sign: Item) -> Item:
    return replace(sign, text={"=": "!=", "in": r"\notin"}.get(sign.text, rf"\not{spell([sign.unscripted()])}"))


def set_apart(sign: Item) -> Item:
    """The same sign in print, but a relation that is not interpreted."""
    return replace(sign, text=f"{{{spell([sign.unscripted()])}}}") if sign.text in _INTERPRETED else sign


def annotated(sign: Item, note: Items, *, below: bool) -> Item:
    """A sign under a note. On a comparison, a reference says nothing, and words or a condition are a remark."""
    written = spell(note)
    bare = re.sub(r"[\s{}.]", "", _FONT.sub("", written))
    if sign.text == "=" and (bare in _DEFINES or written == "."):
        return replace(sign, text=":=")
    if sign.text in _INTERPRETED:
        if bare == "iid" and sign.text in COMPARISONS:
            return replace(sign, note="(i.i.d.)")
        asked = len(note) == 1 and (note[0].text == "!" or "'?'" in note[0].text)
        labelled = lone(note, "group") and not has(note[0].inside, "relation") and "mod" not in bare
        if bare == "(d)":  # It is a label to some, and "in distribution" to others.
            return replace(sign, note=bare)
        if asked or labelled or _SAYS_NOTHING.fullmatch(bare) or all("ref{" in item.text for item in note):
            return sign
        worded = all(item.kind not in ("sign", "foreign", "relation") for item in note[:1]) and len(bare) > 1
        if (worded and not _IN_ANOTHER_SENSE.fullmatch(bare)) or has(note[1:], "relation"):
            return replace(sign, note=f"({re.sub('[{}]', '', _FONT.sub('', written))})")
    mark = [Item("foreign", written, sign.start, sign.end)]
    return replace(set_apart(sign), sub=mark) if below else replace(set_apart(sign), sup=mark)


def with_modulus(items: list[Item]) -> list[Item]:
    """A modulus makes a congruence of every equation before it, as in `a \\equiv b \\equiv c \\pmod{n}`."""
    read = list(items)
    waiting: list[int] = []
    for place, item in enumerate(items):
        if item.kind == "relation" and item.text in _EQUATIONS:
            waiting.append(place)
        elif waiting and _is_modulus(items, place, congruent=r"\equiv" in items[waiting[-1]].text):
            modulus = items[place : place + 1 + (item.kind != "group")]
            if any(has(inner, "relation") for inner in sequences(modulus)):
                modulus = [Item("error", "a modulus cannot hold a relation", item.start, item.end)]
            for earlier in waiting:
                read[earlier] = replace(set_apart(items[earlier]), sub=modulus)
            waiting = []
    return read


def _is_modulus(items: Items, place: int, *, congruent: bool) -> bool:
    """After `\\equiv`, some write only `(n)` or `[n]`."""
    item, before = items[place], items[place - 1]
    if not item.is_group("(", "["):
        worded = item.kind in ("text", "remark") and _IN_WORDS.match(item.text) is not None
        return worded or item.text == r"\mod" or (congruent and item.text == r"\bmod")
    if item.inside and item.inside[0].text in (r"\mod", r"\bmod"):
        return True
    apart = item.spaced or before.kind == "gap" or (item.text == "[" and before.kind in ("letter", "number"))
    return congruent and apart and len(item.inside) == 1 and before.text != "E"
