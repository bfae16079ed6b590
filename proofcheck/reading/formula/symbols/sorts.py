"""Which symbols are not known to be real numbers.

A symbol of which nothing is said is real. One that the text puts in a set, or ties to notation, that is not understood
is real only if it is also declared so. Every list here names what is understood, so a gap in one loses only a proof.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import pairwise
from typing import Literal

from proofcheck.reading.formula.symbols.names import core, is_capital, is_upright
from proofcheck.reading.formula.symbols.survey import Survey
from proofcheck.reading.formula.syntax.items import Item, Items, has, lone, sequences, spell, split, split_at, split_on
from proofcheck.reading.formula.syntax.vocabulary import COMPARISONS, DEFINING, NUMERIC_OPERATIONS, words

Field = Literal["real", "complex", "unknown"]

_EQUATIONS = ("=", *DEFINING)
_BETWEEN_NUMBERS = {*COMPARISONS, *DEFINING} | words(
    r"approx \simeq \propto \to \mapsto \ll \gg \lesssim \gtrsim \asymp \uparrow \downarrow"
    r" \nless \ngtr \nleq \ngeq \gtrless \lessgtr"
)
_ORDERS = ("<", "<=", ">", ">=")
_WORDS = ("text", "predicate")
_FILLERS = words("is are be a an the of by not and both all any some very enough sufficiently")
_OF_NUMBERS = words(
    "distinct real number integer natural"
    " whole positive negative non nonnegative even odd prime composite coprime relatively rational irrational perfect"
    " square cube multiple divisor divide divisible digit small large angle length side triangle probability"
)
"""Words in which nothing but a real number is described."""
_INCLUSIONS = (r"\subset", r"\subseteq", r"\subsetneq")
_NUMBERS = re.compile(r"\\math(?:bb|bf)\{([RZNQC])\}(?:\^\*)?")
_REAL_DISTRIBUTION = re.compile(
    r"\\math\w+\{(?:[BFNUt]\}|Bern|Bet|Bin|Cat|Cauchy|Chi|Dir|Exp|Gam|Gauss|Geo|Lap|Log|Mult|Norm|Poi|Rad|Unif)", re.I
)
_PARTS_OF_A_COMPLEX_NUMBER = (r"\mathrm{Re}", r"\mathrm{Im}", r"\mathrm{Arg}", "arg")
_CYCLE = re.compile(r"(?!.*(.).*\1)[1-9]{2,}")
_ADJOINT = re.compile(r"\^\{(?:\\dagger|\\mathrm\{H\})\}")


@dataclass(frozen=True)
class OtherNumbers:
    """Each is a set of letters, without their accents and scripts."""

    complex: frozenset[str] = frozenset()
    """They obey the laws of a field."""
    unknown: frozenset[str] = frozenset()
    """They obey no known law, with any subscript."""
    wholes: frozenset[str] = frozenset()
    """Sets, maps and arrays written out, which obey no known law, though their entries and values are real."""
    maps: frozenset[str] = frozenset()
    """Functions whose values obey no known law."""

    def __or__(self, other: OtherNumbers) -> OtherNumbers:
        return OtherNumbers(*(own | more for own, more in zip(astuple(self), astuple(other), strict=True)))

    def without(self, names: Iterable[str]) -> OtherNumbers:
        letters = set(map(core, names))
        return OtherNumbers(*(own - letters for own in astuple(self)))

    def __contains__(self, name: str) -> bool:
        return any(core(name) in letters for letters in (self.complex, self.unknown, self.wholes))


class Sorts:
    """Collects the doubts that the clauses of a text cast. `declared` are the names known to be made of reals."""

    def __init__(self, survey: Survey, declared: Collection[str]) -> None:
        self._survey, self._declared = survey, declared
        self._complex = set(survey.imaginary)
        self._unknown = set(survey.imaginary if len(survey.imaginary) > 1 else ())  # Two make quaternions.
        self._wholes, self._maps = set[str](), set[str]()
        self._real_sets: set[str] = set()
        self._ordered: set[frozenset[str]] = set()

    def found(
        self, clauses: Sequence[tuple[Items, bool]], unread: Iterable[Items], random: Collection[str]
    ) -> OtherNumbers:
        """Each clause comes with whether it is supposed. `unread` is what hypotheses describe in unknown words."""
        links = [(*link, supposed) for items, supposed in clauses for link in _links(items)]
        for left, sign, right, supposed in links:
            if sign.text in _ORDERS:
                self._ordered.add(frozenset((spell(left), spell(right))))
            elif supposed and sign.text in (*_INCLUSIONS, *_EQUATIONS) and self._field(right, named=True) == "real":
                self._real_sets.add(spell(left))
        for left, sign, right, _ in links:
            self._note_link(left, sign, right)
        for items, supposed in clauses:
            self._note_notation(items, supposed)
        for items in unread:
            described = (letter for letter, applied in self._subjects(items, False) if not applied)
            self._unknown.update(core(item.text) for item in described if self._survey.head(item).name not in random)
        ties = [
            (left, right)
            for left, sign, right, supposed in links
            if supposed and (sign.text in _EQUATIONS or (sign.text == "in" and _is_list(right)))
        ]
        while any([self._spread(*tie) for tie in ties]):  # noqa: C419 (Every tie spreads in each round.)
            pass
        return OtherNumbers(*map(frozenset, (self._complex, self._unknown, self._wholes, self._maps)))

    def _field(self, items: Items, *, named: bool = False) -> Field:
        """What the members of a set are made of. The members of a `named` set are not read as matrices."""
        items = split_on(items, r"\setminus")[0]
        if len(parts := split(items, lambda item: item.text in (r"\cup", r"\cap", r"\times"))) > 1:
            fields = {self._field(part, named=True) for part in parts}
            return "real" if fields == {"real"} else "unknown"
        if items and items[0].text in ("argmax", "argmin", r"\partial"):
            return "real"
        if len(items) != 1 or (named and any(item.is_sign(r"\times") for item in items[0].sup or ())):
            return "unknown"
        (item,) = items
        if item.kind == "group":
            return self._field_of_brackets(item, named)
        if not (numbers := _NUMBERS.fullmatch(item.text)):
            return "real" if spell(items) in self._real_sets else "unknown"
        signed = item.sub is None or item.sub[0].kind in ("relation", "sign") or spell(item.sub) == "0"
        if not signed or (numbers[1] in "QC" and len(item.sup or ()) > 1):
            return "unknown"
        return "complex" if numbers[1] == "C" else "real"

    def _field_of_brackets(self, group: Item, named: bool) -> Field:
        head, *conditions = split_at(group.inside, "colon", "mid")
        if conditions:
            _, *within = split_on(head, "in")
            return self._field(within[0], named=True) if len(within) == 1 else "unknown"
        if (
            group.sub is not None
            or has((group.sup or ())[:1], "sign", "foreign")
            or not group.is_group("(", "[", r"\{")
        ):
            return "unknown"
        members = [item for item in group.inside if item.kind not in ("comma", "number", "sign", "frac")]
        # The members of a named list are not read, so nothing else would show that `{e, a, b}` is no set of reals.
        lettered = named and group.text == r"\{" and members and not (has(members, "dots") and len(members) <= 2)
        return "unknown" if lettered or holds_infinity(group) else "real"

    def _note_link(self, left: Items, sign: Item, right: Items) -> None:
        if sign.text == "in":
            self._note_members(left, right)
        elif sign.text == r"\notin":
            # What lies outside all the reals is something else.
            self._note_members(left, [] if spell(right) == r"\mathbb{R}" else right)
        elif sign.text == r"\ni":
            self._note_members(right, left)
        elif len(halves := split_on(left, ":")) == 2 and sign.text == r"\to":
            self._note_map(halves[0], halves[1], right)
        elif sign.text == "~":
            if not self._survey.document and is_upright(spell(right)) and not _REAL_DISTRIBUTION.match(spell(right)):
                self._doubt(left, self._unknown)
        elif sign.text in ("<=", ">=") and (has(left, "infinity") or has(right, "infinity")):
            self._doubt([*left, *right], self._unknown)
        elif not self._is_between_numbers(sign):
            self._doubt_wholes([*left, sign, *right])

    def _is_between_numbers(self, sign: Item) -> bool:
        independent = sign.text == r"\perp" and "chance" in self._survey.marks
        return independent or sign.text in _BETWEEN_NUMBERS or sign.text.startswith(("{", r"\xright", r"\not"))

    def _note_members(self, members: Items, of: Items) -> None:
        if (field := self._field(of)) == "real":
            return
        # A document may use a letter for a real number in one place, and for a member of SO(3) in another.
        plain = lone(of, "letter") is not None and not of[0].scripted and not of[0].text.startswith(r"\mathbb")
        firmly = self._survey.document and not plain
        if r"\mathbb" in spell(of):
            self._doubt(members, self._complex, firmly=firmly)
        if field == "unknown":
            self._doubt(members, self._unknown, firmly=firmly)
            self._doubt_wholes(of if plain else ())

    def _note_map(self, names: Items, domain: Items, codomain: Items) -> None:
        field = self._field(codomain, named=True)
        letters = {core(item.text) for item in names if item.kind == "letter"}
        if field != "real":
            (self._complex if field == "complex" else self._maps).update(letters)
        # Functions into the numbers add and multiply point by point, unless side by side they could be composed.
        if field != "real" or codomain[0].sup is not None or spell(domain) == spell(codomain):
            self._doubt_wholes(names)

    def _note_notation(self, formula: Items, supposed: bool) -> None:
        products: dict[tuple[str, str], Items] = {}
        for items in sequences(formula):
            for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
                if is_no_arithmetic(item) and before and after:
                    self._doubt_wholes([before, item, after])
                elif item.text in _PARTS_OF_A_COMPLEX_NUMBER and after:
                    self._doubt([after], self._complex)
                elif item.kind == "letter" and (_ADJOINT.search(item.text) or split_on(item.sub or (), r"\times")[1:]):
                    self._doubt([item], self._unknown)
                elif after and not self._survey.document and item.kind == "letter":
                    self._doubt_wholes(_written_as_operators(item, after) if "chance" not in self._survey.marks else ())
                elif items is formula and self._is_commutator(before, item):
                    self._doubt(item.inside, self._unknown)
            factors = [item for item in items if not item.is_sign(r"\cdot", "*")]
            for pair in pairwise(factors) if supposed and not self._survey.document else ():
                if pair[0].kind == pair[1].kind == "letter":
                    products[spell(pair[:1]), spell(pair[1:])] = pair
        # A hypothesis that multiplies two letters in both orders is about things for which the order matters.
        for (first, second), pair_of in products.items():
            if first != second and (second, first) in products:
                self._doubt(pair_of, self._unknown)

    def _is_commutator(self, before: Item | None, group: Item) -> bool:
        """As `[a, b]` or `\\{a, b\\}` is in a place where no interval or set is expected."""
        members = split_at(group.inside, "comma") if group.is_group("[", r"\{") and group.closer != ")" else []
        if len(members) != 2 or not all(has(member, "letter", "group") for member in members):
            return False
        if frozenset(map(spell, members)) in self._ordered or has(group.inside, "dots", "relation", "mid", "colon"):
            return False
        if before is None or before.is_sign("+", "-") or before.kind in ("number", "frac"):
            return True
        operators = all(is_capital(member[0].text) or member[0].text.startswith(r"\hat") for member in members)
        return before.text in _EQUATIONS and operators and group.text == "["

    def _spread(self, left: Items, right: Items) -> bool:
        """What is equated with something else is something else. A document passes it on only by a formula."""
        size = len(self._complex) + len(self._unknown) + len(self._wholes)
        document = self._survey.document
        if not document or (lone(left, "letter") and not lone(right, "letter")):
            tied = left if document else [*left, Item("comma", ",", 0, 0), *right]
            for item, applied in self._operands([*right] if document else tied):
                letter = core(item.text) if item.kind == "letter" else None
                if letter in self._complex or (item.kind == "root" and _is_negative(item.inside)):
                    self._doubt(tied, self._complex)
                    self._doubt(() if lone(left, "letter") or _is_list(right) else left, self._unknown)
                if item.kind == "infinity" or letter in (self._maps if applied else self._unknown):
                    self._doubt(tied, self._unknown)
                elif (
                    _is_no_number(item)
                    or _is_array_of(left, right)
                    or (letter in self._wholes and not (applied or document or item.sub))
                ):
                    self._doubt_wholes(tied)
        return size < len(self._complex) + len(self._unknown) + len(self._wholes)

    def _operands(self, items: Items, *, powers: bool = True) -> Iterator[tuple[Item, bool]]:
        """What the value is built from, each with whether it is applied. Arguments and sizes are left out."""
        skip = False
        for item, after in zip(items, [*items[1:], None], strict=False):
            if skip or (item.is_group("|", r"\|") and not is_cardinal(item)):
                skip = False
                continue
            called = item.kind == "letter" and after is not None and after.is_group("(")
            called = called and after is not None and self._survey.role(item, after) == "call"
            measured = item.text in ("P", "indicator", "max", "min") and item.kind == "word"
            skip = called or (after is not None and after.kind == "group" and (measured or item.text == "P"))
            yield item, called
            for inner in (*item.parts, item.sup or ()) if powers and item.kind != "word" else item.parts:
                yield from self._operands(split_at(inner, "mid")[0], powers=powers)

    def _subjects(self, items: Items, firmly: bool) -> Iterator[tuple[Item, bool]]:
        for item, applied in self._operands(items, powers=False):
            if item.kind != "letter" or _NUMBERS.match(item.text):
                continue
            if item.text in ("e", r"\pi") and items[1:] and not has(items, "comma"):
                continue
            known = item.text in self._survey.imaginary or self._survey.head(item).name in self._declared
            if firmly or not known:
                yield item, applied

    def _doubt(self, items: Items, among: set[str], *, firmly: bool = False) -> None:
        for letter, applied in self._subjects(items, firmly):
            (self._maps if applied and among is self._unknown else among).add(core(letter.text))

    def _doubt_wholes(self, items: Items) -> None:
        for letter, applied in self._subjects(items, False):
            (self._maps if applied else self._unknown if letter.sub else self._wholes).add(core(letter.text))


def _links(items: Items) -> Iterator[tuple[Items, Item, Items]]:
    """Those inside brackets too, if the brackets hold a whole clause."""
    sides = split_at(items, "relation")
    signs = [item for item in items if item.kind == "relation"]
    yield from (link for link in zip(sides, signs, sides[1:], strict=False) if link[0] and link[2])
    if not signs and items and items[-1].is_group("(", "[") and not has(items[:-1], "letter", "word"):
        for piece in split_at(items[-1].inside, "joiner", "text", "colon"):
            yield from _links(piece)


def described_by(hypothesis: Items) -> Items | None:
    """What an unread hypothesis may declare to be no number: its subject, or else all of it. None if it cannot."""
    if all(item.kind in ("letter", "comma", "group") for item in hypothesis):
        return None  # These are the letters after a quantifier.
    subject = split_at(hypothesis, "relation", "predicate")[0]
    said = re.findall(r"[a-z]+", " ".join(item.text for item in hypothesis if item.kind in _WORDS).lower())
    said = [word for word in said if word not in _FILLERS]
    of_numbers = all(word.removesuffix("s") in _OF_NUMBERS for word in said)
    if of_numbers and (said or any(item.text in _ORDERS for item in hypothesis)):
        return None
    return subject if has(subject, "letter") else hypothesis


def holds_infinity(group: Item) -> bool:
    """Whether infinity is a member of an interval or a list, and not only its open end."""
    members = split_at(group.inside, "comma", "semicolon")
    if group.text != r"\{":
        members = [*members[: group.text == "["], *members[len(members) - (group.closer == "]") :]]
    return any(has(member, "infinity") for member in members)


def is_no_arithmetic(item: Item) -> bool:
    """Whether it is an operation, such as a union or a composition, that is not known to give a number."""
    return item.kind == "foreign" and item.text not in NUMERIC_OPERATIONS


def is_cardinal(group: Item) -> bool:
    """The size of a set such as the integers, which may be infinite."""
    return group.is_group("|") and any(item.text.startswith(r"\mathbb") for item in group.inside)


def _written_as_operators(letter: Item, after: Item) -> Items:
    """Two hatted letters side by side, or the capital that a named function such as rank takes."""
    hatted = [item for item in (letter, after) if item.text.startswith(r"\hat") and item.sub is None]
    if len({item.text for item in hatted}) == 2:
        return hatted
    if not letter.text.startswith(r"\mathrm"):
        return ()
    argument = lone(after.inside if after.is_group("(") else [after], "letter")
    return [argument] if argument and is_capital(argument.text) else ()


def _is_array_of(left: Items, right: Items) -> bool:
    """As `A = (a_{ij})` and `D = \\operatorname{diag}(a, b)` say."""
    entries = lone(right, "group")
    if entries and entries.is_group("(", "[", r"\{") and (entry := lone(entries.inside, "letter")):
        return entry.sub is not None and entries.sup is None
    named = len(right) == 2 and right[0].text.startswith(r"\mathrm") and right[1].is_group("(")
    return named and len(left) == 1 and is_capital(left[0].text) and has(right[1].inside, "comma")


def _is_list(items: Items) -> bool:
    return len(items) == 1 and items[0].is_group(r"\{") and not has(items[0].inside, "colon", "mid", "dots")


def _is_negative(items: Items) -> bool:
    return len(items) == 2 and items[0].is_sign("-") and items[1].kind == "number"


def _is_no_number(item: Item) -> bool:
    listed = item.is_group("(", "[") and has(item.inside, "comma")
    cycle = item.is_group("(") and lone(item.inside, "number") is not None and _CYCLE.fullmatch(item.inside[0].text)
    return item.kind == "table" or listed or bool(cycle) or is_cardinal(item) or is_no_arithmetic(item)
