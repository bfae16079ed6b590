"""The distributions that a text gives its letters, as they are written."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.formula.syntax.items import Item, Items, lone, spell, split_at, unscripted_letters


class Law(NamedTuple):
    subject: Item
    name: Item
    parameters: Sequence[Items]

    @property
    def family(self) -> str:
        return family_of(spell([self.name]))

    @property
    def spelt(self) -> str:
        return f"{spell([self.name])}({', '.join(map(spell, self.parameters))})"


def family_of(name: str) -> str:
    return re.sub(r"\\math(?:rm|cal|sf)|[{}]", "", name)


def is_named_law(items: Items) -> bool:
    return len(items) == 2 and items[0].kind == "letter" and items[1].is_group("(") and not items[1].scripted


def _links(formulas: Sequence[Items], sign: str) -> Iterator[tuple[Item, Items]]:
    """Each letter that starts a formula, with what stands after that sign."""
    for items in formulas:
        left, *others = split_at(items, "relation")
        subject = lone(split_at(split_at(left, "colon")[-1], "mid")[0], "letter")
        if subject and others and items[len(left)].text == sign:
            yield subject, others[0]


def laws_in(formulas: Sequence[Items]) -> dict[str, list[Law]]:
    """By their letter. With `e ~ N(0, V)`, the y of `y = m + e` is `N(m, V)`.

    The law of any other letter that the text defines is what it sets out to prove, and is left out.
    """
    defined = list(_links(formulas, "="))
    stated = [
        Law(subject, right[0], split_at(right[1].inside, "comma"))
        for subject, right in _links(formulas, "~")
        if is_named_law(right)
    ]
    noises = {
        spell([law.subject]): law for law in stated if law.family in ("N", "MN") and spell(law.parameters[0]) == "0"
    }
    shifted = [
        Law(subject, noise.name, [value[:-2], *noise.parameters[1:]])
        for subject, value in defined
        if len(value) > 2 and value[-2].is_sign("+") and (noise := noises.get(spell(value[-1:])))
    ]
    drawn = {law.subject.text for law in stated}
    derived = {spell([subject]) for subject, value in defined if not drawn.isdisjoint(unscripted_letters(value))}
    found: dict[str, list[Law]] = {}
    for law in (*(law for law in stated if spell([law.subject]) not in derived), *shifted):
        found.setdefault(core(law.subject.text), []).append(law)
    return found
