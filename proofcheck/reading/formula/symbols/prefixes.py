"""Letters that may act on what follows them, as in `dy`, `\\Delta(xy)`, `\\deg p` and `x[n]`, and not multiply it."""

from collections.abc import Callable, Iterable

from proofcheck.reading.formula.symbols.names import is_upright
from proofcheck.reading.formula.syntax.items import OPERANDS, Item, Items, has, sequences, spell

INCREMENTS = ("d", r"\Delta", r"\delta")
"""These take one factor. Any other operator takes all the factors that follow it without a space."""


class Prefixes:
    """A number stands alone, or last in a product, somewhere in its text. An operator never does."""

    def __init__(self, formulas: Iterable[Items], is_index: Callable[[str], bool]) -> None:
        self._is_index = is_index
        self._alone: set[str] = set()
        self._unbracketed: set[str] = set()
        self._sampled: set[str] = set()
        self._derivatives: set[Item] = set()
        for items in (sequence for formula in formulas for sequence in sequences(formula)):
            self._note(items)

    def _note(self, items: Items) -> None:
        for place, item in enumerate(items):
            if item.kind == "frac" and _is_derivative(*item.parts):
                self._derivatives.add(item.inside[0])
            if item.kind != "letter" or item in self._derivatives:
                continue
            name, after = _name(item), items[place + 1 : place + 3]
            slashed = bool(after) and after[0].is_sign("/") and _is_derivative([item], items[place + 2 : place + 4])
            if not slashed and not (after and is_operand(after[0])):
                self._alone.add(name)
            if not (after and after[0].is_group("[", r"\{")):
                self._unbracketed.add(name)
            elif len(after[0].inside) == 1 and not after[0].inside[0].scripted and not after[0].inside[0].parts:
                self._sampled.add(name)

    def only_leads(self, letter: Item) -> bool:
        return _name(letter) not in self._alone

    def operates(self, letter: Item, after: Item | None) -> bool:
        if after is None or not is_operand(after):
            return False
        if letter.text == "d" and letter.spaced and not letter.scripted and after.kind == "letter" and not after.spaced:
            return True
        indexed = any(item.kind == "number" or self._is_index(item.text) for item in letter.sub or ())
        named = is_upright(letter.text) and letter.text not in (r"\mathrm{i}", r"\mathrm{j}")
        return (named or (letter.text in (*INCREMENTS, "D") and not indexed)) and self.only_leads(letter)

    def is_sampled(self, letter: Item, group: Item) -> bool:
        """Whether square or curly brackets hold an argument. Those around round ones only group."""
        if not group.is_group("[", r"\{") or group.spaced or has(group.inside, "relation"):
            return False
        nested = any(item.is_group("(") for sequence in sequences(group.inside) for item in sequence)
        return _name(letter) in self._sampled or not (nested or _name(letter) in self._unbracketed)


def is_operand(item: Item) -> bool:
    return item.kind in OPERANDS or item.kind in ("word", "differential")


def _name(letter: Item) -> str:
    return letter.text if letter.sub is None else f"{letter.text}_{spell(letter.sub)}"


def _is_derivative(above: Items, below: Items) -> bool:
    """As in `\\frac{d}{dx}`, where the first d has its operand after the fraction."""
    return len(above) == 1 and len(below) > 1 and above[0].text == below[0].text and below[1].kind == "letter"
