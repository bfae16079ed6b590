"""Glyphs that are drawn in several pieces, accents, and the letters of a word, each brought together."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace

from proofcheck.reading.source.pdf.nodes import Kind, Node, box_of
from proofcheck.reading.source.pdf.rows import built, depths, gap

WORD_GAP = 0.105
"""A share of the font's size: more than any kerning, and less than the thinnest space of any font package."""

_LEAN = 0.215
"""The most by which TeX moves an accent from the middle of a slanted letter, as a share of the font's size."""

_OVERLAID = {
    "\u0338=": ("≠", r"\ne"), "=⇒": ("⇒", r"\implies"), "⇐=": ("⇐", r"\impliedby"), "⇐⇒": ("⇔", r"\iff"),
    "−→": ("→", r"\to"), "←−": ("←", r"\leftarrow"), "↦→": ("↦", r"\mapsto"), "∼=": ("≅", r"\cong"),
    ".=": ("≐", r"\doteq"), "⊥⊥": ("⊥", r"\perp"), **dict.fromkeys(("\u0338∈", "/∈", "∈/"), ("∉", r"\notin")),
}  # fmt: skip
"""The character and the LaTeX of each sign that is printed as two."""
_LIGATURES = {"∫∫": r"\iint"} | {f"I{letter}": rf"\mathbb{{{letter}}}" for letter in "ENPR"}
"""Two glyphs that are pushed into each other, as I\\!R is for the real numbers."""
_STACKED = frozenset("()[]{}|‖⌊⌋⌈⌉√⎪")
_BRACES = "⏟⏞"
_LETTERS = (Kind.WORD, Kind.ITALIC)


def assembled(nodes: list[Node]) -> list[Node]:
    nodes = _merged(_merged(_merged(nodes, _overstrike), _stack), _overlay)
    return _merged(_with_accents(_with_dots(nodes)), _word)


def _with_dots(nodes: list[Node]) -> list[Node]:
    """Three dots at equal steps are one sign, across, down or aslant."""
    kept: list[Node] = []
    for node in nodes:
        kept.append(node)
        if len(kept) < 3 or {each.text for each in kept[-3:]} not in ({"."}, {"·"}):
            continue
        first, second = kept[-3:-1]
        across, down = second.box.x - first.box.x, first.box.y - second.box.y
        uneven = abs(node.box.x - second.box.x - across) + abs(second.box.y - node.box.y - down)
        if uneven < 0.1 * node.size and 0 <= round(across) < 0.6 * node.size and abs(down) < 0.5 * node.size:
            sign = "…" if abs(down) < 0.5 else "⋮" if across < 0.5 else "⋱"
            latex = {"…": r"\dots", "⋮": r"\vdots", "⋱": r"\ddots"}[sign]
            kind = first.kind if sign == "…" else Kind.MATHS
            kept[-3:] = [replace(node, kind=kind, text=sign, latex=latex, box=box_of(kept[-3:]))]
    return kept


def _merged(nodes: list[Node], merge: Callable[[Node, Node], Node | None]) -> list[Node]:
    kept: list[Node] = []
    for node in nodes:
        whole = merge(kept[-1], node) if kept else None
        kept[len(kept) - bool(whole) :] = [whole or node]
    return kept


def _overstrike(first: Node, second: Node) -> Node | None:
    """\\pmb prints a letter three times, a hair apart."""
    shift = abs(first.box.left - second.box.left) + abs(first.axis - second.axis)
    if first.text != second.text or not first.text.isalnum() or not 0 < shift < 0.1 * first.size:
        return None
    return replace(first, kind=Kind.MATHS, latex=rf"\mathbf{{{second.latex}}}")


def _stack(first: Node, second: Node) -> Node | None:
    """A tall bracket is a column of pieces that touch, and a wide brace a row of them."""
    box, size = box_of([first, second]), first.size
    if first.text and first.text in _BRACES and (second.kind is Kind.RULE or second.text in (*_BRACES, "")):
        touching = first.box.padded(0.1 * size, 0.1 * size).meets(second.box)
        return replace(first, box=box, fault=None) if touching else None
    if first.text not in _STACKED or (second.text not in _STACKED and second.text) or second.kind is Kind.RULE:
        return None
    if abs(first.box.left - second.box.left) > 0.02 * size or not first.box.padded(0, 0.03 * size).meets(second.box):
        return None
    return replace(first, kind=Kind.MATHS, box=box, axis=box.y, centred=True)


def _overlay(first: Node, second: Node) -> Node | None:
    pair, size = first.text + second.text, first.size
    if pair in _LIGATURES and -0.6 < gap(first, second) < -0.1 and first.axis == second.axis:
        return second.taking([first], _LIGATURES[pair])
    if pair == "−−" and gap(first, second) < -0.05 and first.axis == second.axis:
        return replace(second, box=box_of([first, second]), fault="the shaft of an arrow in it has no head")
    if not (pair in _OVERLAID or first.text == "\u0338") or not first.box.padded(-0.05 * size, 0.3 * size).meets(
        second.box
    ):
        return None
    if first.size != second.size or (pair[0] not in ".∼" and abs(first.axis - second.axis) > 0.1 * size):
        return None
    text, latex = _OVERLAID.get(pair, ("≠", rf"\not{second.latex}"))
    return replace(second, kind=Kind.MATHS, text=text, latex=latex, box=box_of([first, second]))


def _word(first: Node, second: Node) -> Node | None:
    if first.kind is not second.kind or first.kind not in _LETTERS or first.font != second.font:
        return None
    if abs(first.baseline - second.baseline) > 0.05 * first.size or not -0.4 < gap(first, second) < WORD_GAP:
        return None
    if gap(first, second) + first.overhang > 2 * WORD_GAP:
        return None  # An italic f reaches over most of the space after it.
    text = first.text + second.text
    return replace(
        first,
        text=text,
        latex=text,
        box=box_of([first, second]),
        fault=first.fault or second.fault,
        overhang=second.overhang,
    )


def _with_accents(nodes: list[Node]) -> list[Node]:
    """TeX draws an accent before its base, and Typst after it. The innermost goes first."""
    nodes = list(nodes)
    for at in range(len(nodes) - 1, -1, -1):
        if at >= len(nodes) or nodes[at].kind is not Kind.ACCENT:
            continue
        accent = nodes[at]
        after, before = _under(accent, nodes[at + 1 : at + 9]), _under(accent, nodes[max(0, at - 8) : at][::-1])
        if after or before:
            start, stop = (at, at + 1 + len(after)) if after else (at - len(before), at + 1)
            base = after or before[::-1]
            doubt = "an accent in it may reach over one sign or several" if _fits_its_first(accent, base) else None
            nodes[start:stop] = [_accented(replace(accent, fault=accent.fault or doubt), base)]
        else:
            kind = Kind.PROSE if accent.latex in (r"\acute", r"\grave") else Kind.MATHS  # These serve as apostrophes.
            nodes[at] = replace(accent, kind=kind, text="’", fault="an accent in it stands on nothing")
    return nodes


def _under(accent: Node, nodes: list[Node]) -> list[Node]:
    """The first of these nodes, as many as the accent is best centred on."""
    size, runs = accent.size, list[list[Node]]()
    for count, node in enumerate(nodes, 1):
        if (
            node.kind in (Kind.RULE, Kind.ACCENT)
            or node.box.top > accent.box.y
            or not accent.box.padded(size, size).meets(node.box)
        ):
            break
        if count == 1 or _is_centred_on_several(accent, nodes[:count]):
            runs.append(nodes[:count])
    # An index under a power adds no width, and is under the accent too.
    best = min(reversed(runs), key=lambda run: abs(box_of(run).x - accent.box.x), default=[])
    if not best or abs(box_of(best).x - accent.box.x) > 0.3 * size or accent.box.bottom - box_of(best).top > 0.3 * size:
        return []
    return best


def _is_centred_on_several(accent: Node, run: list[Node]) -> bool:
    """Over several glyphs an accent is central, and clears them all. Over one it may lean, but by less than this."""
    box, size = box_of(run), accent.size
    scripts = all(node.size < 0.85 * run[0].size for node in run[1:])
    wide = accent.box.width > 0.5 * size
    if not scripts and (depths(run)[-1] or not (wide or all(node.text.isalpha() for node in run))):
        return False
    off_centre = accent.latex == r"\vec" and scripts  # An arrow is drawn so.
    slack = 0.13 if off_centre else 0.06 if scripts or wide else 0.04
    if box.top > accent.box.bottom - 0.04 * size or abs(box.x - accent.box.x) > slack * size:
        return False
    lifted = box.top > run[0].box.top + 0.05 * size
    return lifted or abs(run[0].box.x - accent.box.x) > _LEAN * size


def _fits_its_first(accent: Node, run: list[Node]) -> bool:
    """Whether an accent over several glyphs stands where it would over the first alone, with another meaning."""
    first, size = run[0], accent.size
    only_indices = all(node.axis < first.axis for node in run[1:])
    near = abs(first.box.x - accent.box.x) < _LEAN * size and accent.box.bottom - first.box.top < 0.2 * size
    return near and not only_indices


def _accented(accent: Node, base: list[Node]) -> Node:
    base = _merged(base, _word)
    first = base[0]
    if len(base) == 1 and first.kind in _LETTERS and accent.latex in (r"\acute", r"\grave", r"\ddot", r"\check"):
        letter = unicodedata.normalize("NFC", first.text + accent.text)
        return replace(first, text=letter, latex=letter)
    node = built(first, [accent, *base], lambda spell: rf"{accent.latex}{{{spell(base)}}}")
    # However far an accent reaches, it takes no room from the neighbours of its base.
    return replace(node, box=box_of(base)._replace(top=node.box.top))
