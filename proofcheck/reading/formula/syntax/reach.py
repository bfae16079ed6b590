"""How far a sum or a maximum reaches where its author left out the brackets."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from proofcheck.reading.formula.syntax.items import OPERANDS, Item, Items, branches, sequences, spell, split_at

_PAIR = re.compile(r"([ijkl]) (?:<|>|\\ne) (?!\1)[ijkl]")
_APART = Item("relation", "=", 0, 0)
_REACHING = ("sum", "max", "min", "sup", "inf", "argmax", "argmin")


def bound_letters(subscript: Items) -> list[Item]:
    """The letters that an operator's subscript binds: `i` in `i=1`, `i \\ne j` and `1 \\le i \\le n`."""
    subscript = split_at(subscript, "colon", "mid")[0]
    sides = split_at(subscript, "relation")
    chained = len(sides) > 2 and all(item.text in ("<", "<=") for item in subscript if item.kind == "relation")
    named = [item for side in (sides[1:-1] if chained else sides[:1]) for item in side]
    flat = [inner for item in named for inner in (item.inside if item.is_group("(") else [item])]
    return [item for item in flat if item.kind == "letter"]


def with_brackets(items: Items) -> Items:
    """`\\sum_i a_i + b_i` covers both summands, unless the formula also uses i outside every operator."""
    return _bracketed(items, items)


def _bracketed(items: Items, formula: Items) -> Items:
    read = list(items)
    for place in reversed(range(len(read))):
        item = read[place]
        if item.parts:
            parts = tuple(_bracketed(part, formula) for part in item.parts)
            read[place] = (
                item
                if all(new is old for new, old in zip(parts, item.parts, strict=True))
                else replace(item, parts=parts)
            )
        elif names := _bound_by(item):
            first, end = _summand_end(read, place + 1), _reach(read, place, names)
            body = read[place + 1 : end]
            own, rest = read[place + 1 : first], read[first:end]
            continued = rest and not names.isdisjoint(_free(own)) and not _repeats(item, own, rest, names)
            if continued and names.isdisjoint(_free(formula)):
                read[place + 1 : end] = [Item("group", "(", body[0].start, body[-1].end, True, (body,), closer=")")]
    return items if read == list(items) else read


def with_pairs(left: Items, right: Items, taken: Collection[str]) -> tuple[Items, Items]:
    """The sides of a relation, with `\\sum_{i < j} x_i x_j` as a sum over both letters.

    That is so beside another sum, if j is not `taken` and stands nowhere else.
    """
    sums = [item for items in sequences([*left, *right]) for item in items if item.text == "sum"]
    added = {word.sub[-1].text for word in sums if word.sub and _is_paired(word)}
    if not added or len(sums) < 2:
        return left, right
    sides = _over_pairs(left), _over_pairs(right)
    return sides if added.isdisjoint((*taken, *_free([*sides[0], _APART, *sides[1]]))) else (left, right)


def _is_paired(word: Item) -> bool:
    return word.text == "sum" and _PAIR.fullmatch(spell(word.sub or ())) is not None


def _over_pairs(items: Items) -> Items:
    if not any(_is_paired(item) for sequence in sequences(items) for item in sequence):
        return items
    read: list[Item] = []
    for place, item in enumerate(items):
        body = (each for inner in sequences(items[place + 1 : _summand_end(items, place + 1)]) for each in inner)
        if _is_paired(item) and item.sub and _are_alike(item.sub[0], item.sub[2], list(body)):
            first, _, second = item.sub
            colon = Item("colon", ":", second.start, second.start)
            read += [replace(item, sub=[first]), replace(item, sub=[second, colon, *item.sub])]
        else:
            read.append(replace(item, parts=tuple(map(_over_pairs, item.parts))) if item.parts else item)
    return read


def _are_alike(first: Item, second: Item, body: Items) -> bool:
    """Whether one family is written at each of the two indices."""
    families = [{item.text for item in body if spell(item.sub or ()) == index.text} for index in (first, second)]
    return not families[0].isdisjoint(families[1])


def _bound_by(item: Item) -> set[str]:
    if item.kind != "word" or item.text not in _REACHING:
        return set()
    return {letter.text for letter in bound_letters(item.sub or ()) if not letter.scripted}


def _summand_end(items: Items, start: int) -> int:
    for place in range(start, len(items)):
        item = items[place]
        added = item.is_sign("+", "-") and place > start and items[place - 1].kind != "sign"
        if added or item.kind not in (*OPERANDS, "word", "sign", "differential"):
            return place
    return len(items)


def _reach(items: Items, place: int, names: set[str]) -> int:
    """The end of the last summand after an operator that uses one of its letters."""
    end = reach = _summand_end(items, place + 1)
    while end < len(items) and items[end].is_sign("+", "-"):
        start, end = end + 1, _summand_end(items, end + 1)
        averaged = any(item.text == "E" for item in items[place - 1 : place])
        if any(names & _bound_by(item) or (averaged and item.text == "E") for item in items[start:end]):
            break
        reach = reach if names.isdisjoint(_free(items[start:end])) else end
    return reach


def _free(items: Items) -> Iterator[str]:
    """The letters that no operator binds, if each operator reaches as far as its letters do."""
    place = 0
    while place < len(items):
        item = items[place]
        place += 1
        if names := _bound_by(item):
            start, place = place, _reach(items, place - 1, names)
            yield from (name for name in _free([*items[start:place], *(item.sup or ())]) if name not in names)
        elif not (item.kind == "group" and any(each.text == r"\|" and each.kind == "mid" for each in item.inside)):
            # The z of `D(q(z) \| p(z))` only names the variable.
            yield from [item.text] if item.kind == "letter" and item.sub is None else []
            yield from (name for branch in branches(item) for name in _free(branch))


def _repeats(word: Item, body: Items, rest: Items, names: set[str]) -> bool:
    """`\\max_a Q(a) - Q(a)` is a gap, and `\\sum_i x_i - x_i` leaves one term out."""
    heads = {item.text for item in body if item.kind == "letter"} - names
    shared = word.text != "sum" and any(item.text in heads for item in rest)
    return shared or spell(body) in spell(rest)
