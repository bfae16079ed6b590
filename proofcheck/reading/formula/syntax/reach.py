"""How far a sum or a maximum reaches where its author left out the brackets."""

from collections.abc import Iterator
from dataclasses import replace

from proofcheck.reading.formula.syntax.items import OPERANDS, Item, Items, branches, spell, split_at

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
        else:
            yield from [item.text] if item.kind == "letter" and item.sub is None else []
            yield from (name for branch in branches(item) for name in _free(branch))


def _repeats(word: Item, body: Items, rest: Items, names: set[str]) -> bool:
    """`\\max_a Q(a) - Q(a)` is a gap, and `\\sum_i x_i - x_i` leaves one term out."""
    heads = {item.text for item in body if item.kind == "letter"} - names
    shared = word.text != "sum" and any(item.text in heads for item in rest)
    return shared or spell(body) in spell(rest)
