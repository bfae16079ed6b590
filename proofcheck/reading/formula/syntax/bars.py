"""Which vertical bars open, which close, and which one conditions."""

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.syntax.items import OPERANDS, Item

MAX_OPEN_BARS = 8
"""Bars do not show which way they face, so their pairings multiply with depth. Real formulas nest three."""
MAX_BARS = 400
"""Per pair of brackets. The search for a pairing goes one level deeper for each bar."""

_OUTSIDE = frozenset({"relation", "joiner", "comma", "semicolon", "mid", "text", "cell", "row"})


def pair_bars(items: list[Item], *, bracketed: bool) -> list[Item]:
    """Turn pairs of bars into groups. Between brackets, a bar left over is the bar of a condition."""
    places = [place for place, item in enumerate(items) if item.kind == "bar"]
    if len(places) > MAX_BARS:
        raise Unreadable(f"more than {MAX_BARS} bars, the limit", items[places[0]].start)
    roles = _roles(items, places, bracketed)
    if roles is None:
        reason = rf"these bars do not pair up (at most {MAX_OPEN_BARS} may be open): write \lvert and \rvert"
        raise Unreadable(reason, items[places[0]].start)
    role_at = dict(zip(places, roles, strict=True))
    levels: list[list[Item]] = [[]]
    for place, item in enumerate(items):
        role = role_at.get(place)
        if role == "open":
            levels.append([item])
        elif role == "close":
            opener, *inside = levels.pop()
            levels[-1].append(_group(opener, inside, item))
        elif role == "mid":
            levels[-1].append(Item("mid", r"\mid" if item.text == "|" else item.text, item.start, item.end))
        elif role == "evaluated":
            levels[-1].append(Item("foreign", item.text, item.start, item.end, sub=item.sub, sup=item.sup))
        else:
            levels[-1].append(item)
    return levels[0]


def _group(opener: Item, inside: list[Item], closer: Item) -> Item:
    text, inner = opener.text, inside[0]
    doubled = inner.start == opener.end or closer.sub is not None
    if len(inside) == 1 and text == "|" and inner.is_group("|") and not inner.scripted and doubled:
        text, inside = r"\|", list(inner.inside)
    return Item("group", text, opener.start, closer.end, opener.spaced, (inside,), closer.sub, closer.sup)


def _roles(items: list[Item], places: list[int], bracketed: bool) -> list[str] | None:
    """The first consistent choice, closing as early as possible: `|a| b |c|` is a product of three factors."""
    dead_ends: set[tuple[int, tuple[str, ...], str, bool]] = set()

    def choose(number: int, opened: tuple[str, ...], last_role: str, may_condition: bool) -> list[str] | None:
        if number == len(places):
            ends_in_mid = last_role == "mid" and places[-1] == len(items) - 1
            return None if opened or ends_in_mid else []
        state = (number, opened, last_role, may_condition)
        place = places[number]
        between = items[places[number - 1] + 1 if number else 0 : place]
        if state in dead_ends or (opened and any(item.kind in _OUTSIDE for item in between)):
            return None
        bar = items[place]
        after_operand = (
            (between[-1].kind in OPERANDS or between[-1].text in ("!", "indicator"))
            if between
            else last_role == "close"
        )
        options = []
        if after_operand and opened and opened[-1] == bar.text:
            options.append(("close", opened[:-1], may_condition))
        if not bar.scripted and len(opened) < MAX_OPEN_BARS:
            options.append(("open", (*opened, bar.text), may_condition))
        if not opened and bar.sub is not None and after_operand:
            options.append(("evaluated", opened, may_condition))
        doubled = last_role == "mid" and not between
        if (
            not opened
            and not bar.scripted
            and ((may_condition and (after_operand or [item.text for item in between] == [r"\cdot"])) or doubled)
        ):
            options.append(("mid", opened, False))
        for role, now_opened, still_may in options:
            if (rest := choose(number + 1, now_opened, role, still_may)) is not None:
                return [role, *rest]
        dead_ends.add(state)
        return None

    return choose(0, (), "", bracketed)
