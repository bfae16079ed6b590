"""What the members of a set are made of. Only the sets that are understood here are known to hold real numbers."""

import re
from collections.abc import Collection
from typing import Literal

from proofcheck.reading.formula.syntax.items import Item, Items, has, spell, split, split_at, split_on

Field = Literal["real", "complex", "unknown"]

NUMBERS = re.compile(r"\\math(?:bb|bf)\{([RZNQC])\}(?:\^\*)?")


def field_of(items: Items, real_sets: Collection[str], *, indirect: bool = False) -> Field:
    """`real_sets` are the names that a text gives to sets of reals.

    A set is `indirect` if it is reached through a name, a union or a map. Its members are then not read as matrices,
    nor set equal to the members of a list, so they are real only if they are plain numbers.
    """
    items = split_on(items, r"\setminus")[0]
    if len(parts := split(items, lambda item: item.text in (r"\cup", r"\cap", r"\times"))) > 1:
        return "real" if all(field_of(part, real_sets, indirect=True) == "real" for part in parts) else "unknown"
    if items and items[0].text in ("argmax", "argmin", r"\partial"):
        return "real"
    if len(items) != 1 or (indirect and any(item.is_sign(r"\times") for item in items[0].sup or ())):
        return "unknown"
    (item,) = items
    if item.kind == "group":
        return _field_of_brackets(item, real_sets, indirect)
    if not (numbers := NUMBERS.fullmatch(item.text)):
        return "real" if spell(items) in real_sets else "unknown"
    signed = item.sub is None or item.sub[0].kind in ("relation", "sign") or spell(item.sub) == "0"
    if not signed or (numbers[1] in "QC" and len(item.sup or ()) > 1):
        return "unknown"
    return "complex" if numbers[1] == "C" else "real"


def _field_of_brackets(group: Item, real_sets: Collection[str], indirect: bool) -> Field:
    head, *conditions = split_at(group.inside, "colon", "mid")
    if conditions:
        _, *within = split_on(head, "in")
        return field_of(within[0], real_sets, indirect=True) if len(within) == 1 else "unknown"
    marked = group.sub is not None or has((group.sup or ())[:1], "sign", "foreign")
    marked = marked or (group.text == r"\{" and len(group.sup or ()) > 1)  # Such an array is not read as a matrix.
    if marked or not group.is_group("(", "[", r"\{") or holds_infinity(group):
        return "unknown"
    others = [item for item in group.inside if item.kind not in ("comma", "number", "sign", "frac")]
    counted = has(others, "dots") and len(others) <= 2
    return "unknown" if indirect and group.text == r"\{" and others and not counted else "real"


def holds_infinity(group: Item) -> bool:
    """Whether infinity is a member of an interval or a list, and not only its open end."""
    members = split_at(group.inside, "comma", "semicolon")
    if group.text != r"\{":
        members = [*members[: group.text == "["], *members[len(members) - (group.closer == "]") :]]
    return any(has(member, "infinity") for member in members)


def is_cardinal(group: Item) -> bool:
    """The size of a set such as the integers, which may be infinite."""
    return group.is_group("|") and any(item.text.startswith(r"\mathbb") for item in group.inside)
