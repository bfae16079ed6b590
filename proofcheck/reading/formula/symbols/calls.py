"""Whether the round brackets after a letter hold its arguments or a factor, from its use across a whole text."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from proofcheck.reading.formula.symbols.names import FUNCTION_LETTERS, Head, core, is_capital, is_upright
from proofcheck.reading.formula.symbols.prefixes import Prefixes
from proofcheck.reading.formula.syntax.items import (
    Item,
    Items,
    has,
    lone,
    neighbours,
    sequences,
    spell,
    split_at,
    split_on,
    unscripted_letters,
)

_DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial")
_NAMED_MAP = re.compile(r"\\Pi_.*|\\(?:lambda|sigma)_\{\\m(?:ax|in)\}|[FMfp]_\{?[U-Z].*")
"""A projection, an extreme eigenvalue, and a function that belongs to a random variable."""
_DENSITY_LETTERS = frozenset({*"pqP", r"\pi"})

Role = Literal["call", "product", "likely call", "likely product"]
Key = tuple[str, int]
"""A name, and its number of indices."""


class Use(NamedTuple):
    letter: Item
    group: Item | None
    """The round brackets that follow it."""
    whole: bool
    """Whether a bare name may stand for a whole family here, as inside a norm."""


class Calls:
    def __init__(
        self,
        formulas: Sequence[Items],
        uses: Sequence[Use],
        head: Callable[[Item], Head],
        prefixes: Prefixes,
        document: bool,
    ) -> None:
        self._uses, self._head, self._prefixes, self._document = uses, head, prefixes, document
        self._maps = {item.text for items in formulas for item in mapped(items) if item.kind == "letter"}
        self._called: set[Key] = set()
        self._bare: set[Key] = set()
        self._calculated: set[Key] = set()
        """Those bare somewhere in a sum or a product, and not only described, as in `f \\ge 0`."""
        self._separators: dict[tuple[str, int], set[str]] = defaultdict(set)
        self._arguments: dict[Key, set[str]] = defaultdict(set)
        """How each pair of brackets after a capital is filled."""
        self._differentiated = set() if document else {name for items in formulas for name in _differentiated(items)}
        self._groups: dict[str, list[Item]] = defaultdict(list)
        described = {item for items in formulas for side in _describing(items) for item in side}
        for letter, group, whole in uses:
            key = self._key(letter)
            self._groups[key[0]] += [group] if group else []
            self._arguments[key].update([spell(group.inside)] if group and is_capital(letter.text) else [])
            if group is None or (_is_apart(letter, group) and not _is_listed(group)):
                if not whole and not (is_upright(letter.text) and prefixes.only_leads(letter)):
                    self._bare.add(key)
                    self._calculated.update([] if letter in described else [key])
            elif _is_listed(group) or (self.is_single(group) and group.sup is None and head(letter).power is None):
                self._called.add(key)
                separators = _separators(group)
                self._separators[letter.text, len(separators)].add(separators)
        self._torn = self._torn_in(formulas) if document else set()

    def _torn_in(self, formulas: Sequence[Items]) -> set[Item]:
        """The c of `c(a + b) = c(a) + cb`: a function in all of the formula, or a factor in all of it.

        So is a letter that only one formula has before brackets, and others have without.
        """
        torn: set[Item] = set()
        groups = {use.letter: use.group for use in self._uses if not use.whole}
        bracketed = Counter(self._key(letter) for letter, group in groups.items() if group)
        for formula in formulas:
            letters = [item for items in sequences(formula) for item in items if item in groups]
            single = {each for each in letters if (group := groups[each]) and self.is_single(group) and not group.sup}
            others = {self._key(each) for each in letters if each not in single}
            counts = Counter(map(self._key, single))
            keys = {key for key, count in counts.items() if key in others or count == bracketed[key]}
            torn.update(letter for letter in letters if self._key(letter) in keys)
        return torn

    def _key(self, letter: Item) -> Key:
        head = self._head(letter)
        return head.name, len(head.indices)

    def is_called(self, letter: Item) -> bool:
        """Whether its brackets surely hold arguments somewhere in the text."""
        return self._key(letter) in self._called or self.is_map(letter)

    def is_loose(self, letter: Item) -> bool:
        """Whether it names a function that also stands without arguments, as in `f > 0` or `fg(x)`."""
        return self._key(letter) in self._called and self._key(letter) in self._bare

    def is_torn(self, letter: Item) -> bool:
        """Whether it stands before a lone letter and may be a factor all the same. An f is hardly one."""
        return letter in self._torn and letter.text != "f"

    def is_map(self, letter: Item) -> bool:
        return letter.text in self._maps

    def mixes_separators(self, letter: Item, group: Item) -> bool:
        """As a text does that has both `I(X; Y, Z)` and `I(X, Y; Z)`."""
        return len(self._separators.get((letter.text, len(_separators(group))), ())) > 1

    def is_single(self, group: Item) -> bool:
        """Nobody brackets one letter or number in order to multiply by it."""
        items = group.inside
        if len(items) == 2 and items[0].kind == "letter" and items[1].is_group("("):
            return self.is_single(items[1])
        letter = lone(items, "letter")
        return self._head(letter).power is None if letter else bool(lone(items, "number")) and not items[0].scripted

    def arguments(self) -> set[str]:
        """The letters that stand in the brackets of a call."""
        groups = (group for letter, group, _ in self._uses if group and self.role(letter, group) == "call")
        return {item.text for group in groups for item in group.inside}

    def groups(self, name: str) -> list[Item]:
        """The round brackets that follow the name anywhere in the text."""
        return self._groups.get(name, [])

    def shapes(self, name: str) -> tuple[int, int]:
        """The numbers of subscripts and of arguments with which a name is most often written."""
        uses = Counter(
            (
                len(self._head(letter).indices),
                len(split_at(group.inside, "comma")) if group and self.role(letter, group).endswith("call") else 0,
            )
            for letter, group, whole in self._uses
            if self._head(letter).name == name and not whole
        )
        return uses.most_common(1)[0][0] if uses else (0, 0)

    def role(self, letter: Item, group: Item) -> Role:
        """A likely role is one of two readings, which are both judged."""
        head, key = self._head(letter), self._key(letter)
        called, bare = key in self._called, key in self._bare
        named = is_upright(head.name) or (core(head.name) in FUNCTION_LETTERS and head.name != core(head.name))
        named = named or (self._document and _NAMED_MAP.fullmatch(head.name) is not None and not bare)
        if _is_listed(group):
            operated = has(group.inside, "foreign") and bare and core(head.name) not in _DENSITY_LETTERS
            return "product" if operated and not has(group.inside, "comma", "mid") else "call"
        if self.is_map(letter):
            return "call"
        if spell(head.power or ()) == r"\top" and not self.is_single(group):
            return "product"
        labelled = self._document and lone(head.power, "letter") and self.is_single(group) and not group.spaced
        if labelled and is_capital(head.name):
            return "call"
        if _is_apart(letter, group) or (head.power is not None and bare):
            return "call" if called and not bare else "product"
        if bare:
            return self._beside_a_bare_use(
                letter, group, named or core(head.name) in FUNCTION_LETTERS | _DENSITY_LETTERS
            )
        if called or named or core(head.name) in (r"\Gamma", r"\Phi"):
            return "call"
        if core(head.name) in FUNCTION_LETTERS:
            return "likely call"
        return "product" if head.name in ("e", r"\pi") else "likely product"

    def _beside_a_bare_use(self, letter: Item, group: Item, usual: bool) -> Role:
        """`usual` is set for a name that is usually a function's."""
        name, key = self._head(letter).name, self._key(letter)
        own = any(item.text == letter.text for item in group.inside)
        if letter in self._torn and not (usual or is_capital(name)):
            return "product" if own else "likely call"
        if self.is_single(group) and group.sup is None:
            if lone(group.inside, "number"):
                return "likely call" if usual else "likely product"
            return "call" if self._document else "likely call"
        if own:
            return "product"
        if key in self._called:
            summed = any(item.is_sign("+", "-") for item in group.inside)
            return "likely call" if (usual or is_capital(name)) and not summed else "likely product"
        varied = not self._document and len(self._arguments[key]) > 1
        described = (varied or core(name) in FUNCTION_LETTERS) and key not in self._calculated
        # As the T of `T(u + v) = Tu + Tv` does, an operator stands only before what it acts on.
        acts = (is_capital(name) or name.startswith(r"\hat")) and self._prefixes.only_leads(letter)
        operator = acts and (core(name) == "T" or not any(map(is_capital, unscripted_letters(group.inside))))
        return "likely product" if described or operator or letter.text in self._differentiated else "product"


def mapped(clause: Items) -> Items:
    """What stands before the colon of `f : X \\to Y`. Nothing, for any other clause."""
    halves = split_on(split_at(clause, "relation")[0], ":")
    return halves[0] if len(halves) == 2 and any(item.text in (r"\to", r"\mapsto") for item in clause) else ()


def _describing(clause: Items) -> list[list[Item]]:
    """The sides that hold no arithmetic: a name, a list of names, or an operation such as `f \\circ g`."""
    sides = split_at(clause, "relation", "predicate")
    return [side for side in sides if has(side, "foreign") or all(len(each) == 1 for each in split_at(side, "comma"))]


def _differentiated(clause: Items) -> Iterator[str]:
    """The y of `y'`, `\\dot{y}` and `\\frac{dy}{dt}`, and the p of `\\deg p`."""
    for items in sequences(clause):
        for before, item, _ in neighbours(items):
            if item.kind == "letter" and (item.text.endswith("'") or item.text.startswith((r"\dot", r"\ddot"))):
                yield core(item.text)
            elif item.kind == "frac" and len(item.inside) == 2 and item.inside[0].text in _DIFFERENTIALS:
                yield item.inside[1].text
            elif before and before.text == r"\mathrm{deg}":
                yield item.text


def _separators(group: Item) -> str:
    return "".join(item.text for item in group.inside if item.kind in ("comma", "semicolon"))


def _is_apart(letter: Item, group: Item) -> bool:
    """A space before a bracket shows a product, except after an f or a g, which some set off for its slant."""
    return group.spaced and letter.text not in ("f", "g")


def _is_listed(group: Item) -> bool:
    return has(group.inside, "comma", "semicolon", "mid", "relation", "foreign", "text")
