"""Which symbols are not known to be real numbers.

A symbol of which nothing is said is real. One that the text puts in a set, or ties to notation, that is not understood
is real only if it is also declared so. Every list here names what is understood, so a gap in one loses only a proof.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import astuple, dataclass
from itertools import pairwise

from proofcheck.reading.formula.symbols.calls import mapped
from proofcheck.reading.formula.symbols.names import core, is_capital, is_upright
from proofcheck.reading.formula.symbols.number_sets import NUMBERS, field_of, is_cardinal
from proofcheck.reading.formula.symbols.survey import Survey
from proofcheck.reading.formula.symbols.unread import Described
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
from proofcheck.reading.formula.syntax.vocabulary import (
    CHANCE,
    COMPARISONS,
    DEFINING,
    NUMERIC_OPERATIONS,
    ORDERS,
    words,
)

MAX_LETTERS_OF_A_LAW = 3
"""As many as `ab - ba = c` has."""

_EQUATIONS = ("=", *DEFINING)
_BETWEEN_NUMBERS = {*COMPARISONS, *DEFINING} | words(
    r"approx \simeq \propto \to \mapsto \ll \gg \lesssim \gtrsim \asymp \uparrow \downarrow"
    r" \nless \ngtr \nleq \ngeq \gtrless \lessgtr"
)
_INCLUSIONS = (r"\subset", r"\subseteq", r"\subsetneq")
_REAL_DISTRIBUTION = re.compile(
    r"\\math\w+\{(?:[BFNUt]\}|Bern|Bet|Bin|Cat|Cauchy|Chi|Dir|Exp|Gam|Gauss|Geo|Lap|Log|Mult|Norm|Poi|Rad|Unif)", re.I
)
_PARTS_OF_A_COMPLEX_NUMBER = (r"\mathrm{Re}", r"\mathrm{Im}", r"\mathrm{Arg}", "arg")
_CYCLE = re.compile(r"(?!.*(.).*\1)[1-9]{2,}")
_REAL_FUNCTIONS = re.compile(r"(?!.*\\mathbb\{C)(?:\\mathcal\{)?[CL]\}?(?:[_^].*| \[.*)")
_OTHER_ARITHMETIC = re.compile(r"\\mathbb\{[^R]|\\infty|\\(?:bar|overline|hat)|\\ast|\*")
"""In the name of a set: another system of numbers, or an extension of the reals."""
_CONJUGATES = (r"\bar{z}", r"\bar{w}")
_ADJOINT = re.compile(r"\^\{(?:\\dagger|\\mathrm\{H\})\}")


@dataclass(frozen=True)
class OtherNumbers:
    """Each but `wholes` is a set of letters, without their accents and scripts."""

    complex: frozenset[str] = frozenset()
    """They obey the laws of a field."""
    unknown: frozenset[str] = frozenset()
    """They obey no known law, with any subscript."""
    wholes: frozenset[str] = frozenset()
    """The names of sets, maps and arrays, which obey no known law, though their entries and values are real."""
    maps: frozenset[str] = frozenset()
    """Functions whose values obey no known law."""

    def __or__(self, other: OtherNumbers) -> OtherNumbers:
        return OtherNumbers(*(own | more for own, more in zip(astuple(self), astuple(other), strict=True)))

    def without(self, names: Iterable[str]) -> OtherNumbers:
        letters = set(map(core, names))
        return OtherNumbers(*(frozenset(name for name in own if core(name) not in letters) for own in astuple(self)))

    def __contains__(self, name: str) -> bool:
        return core(name) in self.complex or core(name) in self.unknown or self.is_whole(name)

    def is_whole(self, name: str) -> bool:
        """`A^*` is one if A is, but neither the entry `y_1` nor the mean `\\bar{y}` of a list y."""
        while name.startswith("{") and name.endswith("}"):
            name = name[1:-1]
        return name in self.wholes or (is_capital(name) and "_" not in name and core(name) in self.wholes)


class Sorts:
    """Collects the doubts that the clauses of a text cast on its symbols."""

    def __init__(self, survey: Survey, declared: Collection[str], stated: Iterable[Items]) -> None:
        """`declared` are the names known to be made of reals, and `stated` the clauses that are no goals."""
        self._survey, self._declared = survey, declared
        self._complex, self._unknown = set(survey.imaginary), set[str]()
        self._wholes, self._maps = set[str](), set[str]()
        self._real_sets: set[str] = set()
        self._members: set[str] = set()
        """Of the sets that a document only names. They are taken for points, unless it multiplies two of them."""
        self._multiplied: set[frozenset[str]] = set()
        self._ordered: set[frozenset[str]] = set()
        self._ties: list[tuple[Items, Items]] = []
        for left, sign, right in (link for items in stated for link in _links(items)):
            if sign.text in ORDERS:
                self._ordered.add(frozenset((spell(left), spell(right))))
            if sign.text in _EQUATIONS:
                self._ties.append((left, right))
            elif sign.text == "in" and _is_list(right):
                self._ties.append((left, right[0].inside))
            if sign.text in (*_INCLUSIONS, *_EQUATIONS) and field_of(right, self._real_sets, indirect=True) == "real":
                self._real_sets.add(spell(left))

    def note_clause(self, clause: Items) -> None:
        for link in _links(clause):
            self._note_link(*link)
        self._note_notation(clause)
        self._multiplied.update(frozenset(core(item.text) for item in pair) for pair in _products(clause))

    def note_hypothesis(self, clause: Items) -> None:
        """One that multiplies two letters in both orders is about things for which the order matters."""
        products = {(spell(pair[:1]), spell(pair[1:])): pair for pair in _products(clause)}
        # A document's long definitions have both orders by chance, as in `a + b a + a b c`.
        is_short = not self._survey.document or len(set(unscripted_letters(clause))) <= MAX_LETTERS_OF_A_LAW
        for (first, second), factors in products.items():
            if (
                (is_short or (is_capital(first) and is_capital(second)))
                and first != second
                and (second, first) in products
            ):
                self._doubt(factors, self._unknown)

    def note_unread(self, described: Described, random: Collection[str]) -> None:
        """A symbol that is declared a `random` variable is real, whatever else is said of it."""
        subjects = self._subjects(described.items, firmly=False)
        named = (letter for letter, applied in subjects if not (applied and described.real_valued))
        letters = {core(letter.text) for letter in named if self._survey.head(letter).name not in random}
        self._unknown |= letters
        self._maps |= set() if described.real_valued else letters

    def found(self) -> OtherNumbers:
        self._unknown.update(*(pair for pair in self._multiplied if len(pair) == 2 and pair <= self._members))
        tied = {letter for tie in self._ties for side in tie for letter in unscripted_letters(side)}
        if len(self._survey.imaginary & tied) > 1:
            self._unknown |= self._survey.imaginary  # Two imaginary units make quaternions.
        while sum(self._spread(*tie) for tie in self._ties):
            pass
        return OtherNumbers(*map(frozenset, (self._complex, self._unknown, self._wholes, self._maps)))

    def _note_link(self, left: Items, sign: Item, right: Items) -> None:
        if sign.text == "in":
            self._note_members(left, right)
        elif sign.text == r"\notin":
            # What lies outside all the reals is something else.
            self._note_members(left, [] if spell(right) == r"\mathbb{R}" else right)
        elif sign.text == r"\ni":
            self._note_members(right, left)
        elif names := mapped([*left, sign]):
            self._note_map(names, left[len(names) + 1 :], right if sign.text == r"\to" else None)
        elif sign.text == "~":
            self._note_likeness(left, right)
        elif sign.text in ("<=", ">=") and (has(left, "infinity") or has(right, "infinity")):
            self._doubt([*left, *right], self._unknown)
        elif not self._is_between_numbers(sign):
            for side in (left, right):
                # The last factor of a product such as `\beta I` is enough to make it no number.
                whole = side[-1:] if self._survey.document and all(item.kind == "letter" for item in side) else side
                self._doubt_wholes(() if len(side) == 1 and side[0].is_group("(", "[") else whole)

    def _note_likeness(self, left: Items, right: Items) -> None:
        """`X \\sim \\mathcal{CN}(0, 1)` or `A \\sim B`. In a document, a distribution is taken for a real one."""
        if self._survey.document:
            return
        if is_upright(spell(right)) and not _REAL_DISTRIBUTION.match(spell(right)):
            self._doubt(left, self._unknown)
        elif lone(left, "letter") and lone(right, "letter") and "chance" not in self._survey.marks:
            self._doubt_wholes([*left, *right])

    def _is_between_numbers(self, sign: Item) -> bool:
        independent = sign.text == r"\perp" and "chance" in self._survey.marks
        return independent or sign.text in _BETWEEN_NUMBERS or sign.text.startswith(("{", r"\xright", r"\not"))

    def _note_members(self, members: Items, of: Items) -> None:
        if (field := field_of(of, self._real_sets)) == "real":
            return
        plain = lone(of, "letter") is not None and not of[0].scripted and not of[0].text.startswith(r"\mathbb")
        # A document may use a letter for a real number in one place, and for a residue in another.
        firmly = self._survey.document
        if self._survey.document:
            # That `a x + b y` lies in a set says nothing of its coefficients.
            members = [each[0] for each in split_at(members, "comma") if lone(each, "letter")]
        if self._survey.document and of and not _OTHER_ARITHMETIC.search(spell(of)):
            self._members.update(core(member.text) for member in members)
            self._doubt_wholes(of if plain else ())
            return
        if r"\mathbb" in spell(of):
            self._doubt(members, self._complex, firmly=firmly)
        if field == "unknown":
            self._doubt(members, self._unknown, firmly=firmly)
            self._doubt_wholes(of if plain else ())
            if not self._survey.document and not _REAL_FUNCTIONS.fullmatch(spell(of)):
                self._doubt(members, self._maps)

    def _note_map(self, names: Items, domain: Items, codomain: Items | None) -> None:
        if codomain is None:
            self._doubt_wholes(names)
            return
        field = field_of(codomain, self._real_sets, indirect=True)
        letters = {core(item.text) for item in names if item.kind == "letter"}
        if field != "real":
            (self._complex if field == "complex" else self._maps).update(letters)
        # Functions into the numbers add and multiply point by point, unless side by side they could be composed.
        if field != "real" or codomain[0].sup is not None or spell(domain) == spell(codomain):
            self._doubt_wholes(names)

    def _note_notation(self, formula: Items) -> None:
        for items in sequences(formula):
            for before, item, after in neighbours(items):
                if before and after and (is_no_arithmetic(item) or self._is_convolution(before, item, after)):
                    self._doubt_wholes([before, item, after])
                elif item.text in _CONJUGATES and item.sub is None and "chance" not in self._survey.marks:
                    self._doubt([item], self._complex)
                elif item.text in _PARTS_OF_A_COMPLEX_NUMBER and after:
                    self._doubt([after], self._complex)
                elif item.kind == "letter" and (_ADJOINT.search(item.text) or split_on(item.sub or (), r"\times")[1:]):
                    self._doubt([item], self._unknown)
                elif after and not self._survey.document and item.kind == "letter" and item.text not in self._declared:
                    self._doubt_wholes(_written_as_operators(item, after) if "chance" not in self._survey.marks else ())
                elif items is formula and self._is_commutator(before, item):
                    self._doubt(item.inside, self._unknown)

    def _is_convolution(self, before: Item, sign: Item, after: Item) -> bool:
        functions = (item.kind == "letter" and self._survey.calls.is_called(item) for item in (before, after))
        return sign.is_sign("*") and before.kind == "letter" and all(functions)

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
        document = self._survey.document
        if document and (not lone(left, "letter") or lone(right, "letter")):
            return False
        if document and any(has(items, "error") for items in sequences(right)):
            return False  # With an unknown macro in it, the formula is reported as unread.
        size = len(self._complex) + len(self._unknown) + len(self._wholes)
        tied = left if document else [*left, Item("comma", ",", 0, 0), *right]
        operands = list(self._operands(right if document else tied))
        if any(self._is_complex(item) for item, _ in operands):
            self._doubt(tied, self._complex)
            self._doubt(() if lone(left, "letter") or has(left, "comma") else left, self._unknown)
        if any(self._is_unknown(*operand) for operand in operands):
            self._doubt(tied, self._unknown)
        elif _is_array_of(left, right) or any(self._is_whole(*operand) for operand in operands):
            self._doubt_wholes(tied)
        return size < len(self._complex) + len(self._unknown) + len(self._wholes)

    def _is_complex(self, item: Item) -> bool:
        return _is_negative(item.inside) if item.kind == "root" else core(item.text) in self._complex

    def _is_unknown(self, item: Item, applied: bool) -> bool:
        return item.kind == "infinity" or core(item.text) in (self._maps if applied else self._unknown)

    def _is_whole(self, item: Item, applied: bool) -> bool:
        if item.kind != "letter":
            return _is_no_number(item)
        return not (applied or self._survey.document) and self._survey.head(item).name in self._wholes

    def _operands(self, items: Items, *, powers: bool = True) -> Iterator[tuple[Item, bool]]:
        """What the value is built from, each with whether it is applied. Arguments and sizes are left out."""
        skip = False
        for _, item, after in neighbours(items):
            if skip or (item.is_group("|", r"\|") and not is_cardinal(item)):
                skip = False
                continue
            called = item.kind == "letter" and after is not None and after.is_group("(")
            called = called and after is not None and self._survey.calls.role(item, after) == "call"
            measured = item.text == "P" or (item.kind == "word" and item.text in ("indicator", "max", "min"))
            # The list after an operator such as Cov holds its arguments, and is no tuple.
            listing = item.text in CHANCE and after is not None and after.kind == "group" and has(after.inside, "comma")
            skip = called or listing or (after is not None and after.kind == "group" and measured)
            yield item, called
            for inner in (*item.parts, item.sup or ()) if powers and item.kind != "word" else item.parts:
                yield from self._operands(split_at(inner, "mid")[0], powers=powers)

    def _subjects(self, items: Items, firmly: bool) -> Iterator[tuple[Item, bool]]:
        calculated = len(items) > 1 and not has(items, "comma")
        for item, applied in self._operands(items, powers=False):
            if item.kind != "letter" or NUMBERS.match(item.text):
                continue
            if item.text in ("e", r"\pi") and calculated:
                continue
            if firmly or self._survey.head(item).name not in self._declared:
                yield item, applied

    def _doubt(self, items: Items, among: set[str], *, firmly: bool = False) -> None:
        for letter, applied in self._subjects(items, firmly):
            (self._maps if applied and among is self._unknown else among).add(core(letter.text))

    def _doubt_wholes(self, items: Items) -> None:
        for letter, applied in self._subjects(items, firmly=False):
            if applied or (head := self._survey.head(letter)).indices:
                (self._maps if applied else self._unknown).add(core(letter.text))
            else:
                self._wholes.add(head.name)


def _products(clause: Items) -> Iterator[Items]:
    """Each pair of letters that stand side by side."""
    for items in sequences(clause):
        pairs = pairwise(item for item in items if not item.is_sign(r"\cdot", "*"))
        yield from (pair for pair in pairs if pair[0].kind == pair[1].kind == "letter")


def _links(items: Items) -> Iterator[tuple[Items, Item, Items]]:
    """Those inside brackets too, if the brackets hold a whole clause."""
    sides = split_at(items, "relation")
    signs = [item for item in items if item.kind == "relation"]
    yield from (link for link in zip(sides, signs, sides[1:], strict=False) if link[0] and link[2])
    if not signs and items and items[-1].is_group("(", "[") and not has(items[:-1], "letter", "word"):
        for piece in split_at(items[-1].inside, "joiner", "text", "colon"):
            yield from _links(piece)


def is_no_arithmetic(item: Item) -> bool:
    """Whether it is an operation, such as a union or a composition, that is not known to give a number."""
    return item.kind == "foreign" and item.text not in NUMERIC_OPERATIONS


def _written_as_operators(letter: Item, after: Item) -> Items:
    """Two hatted letters side by side, `U^* U`, or the capital that a named function such as rank takes."""
    hatted = [item for item in (letter, after) if item.text.startswith(r"\hat")]
    hatted = [item for item in hatted if is_capital(item.text) or item.sub is None]
    if len({spell([item]) for item in hatted}) == 2:
        return hatted
    if f"{letter.text}^*" == after.text or f"{after.text}^*" == letter.text:
        return [letter] if is_capital(letter.text) or core(letter.text) in ("z", "w") else ()
    if not letter.text.startswith(r"\mathrm"):
        return ()
    argument = lone(after.inside if after.is_group("(") else [after], "letter")
    return [argument] if argument and is_capital(argument.text) else ()


def _is_array_of(left: Items, right: Items) -> bool:
    """As `A = (a_{ij})`, `S = \\{0\\}` and `D = \\operatorname{diag}(a, b)` say."""
    entries = lone(right, "group")
    if entries and entries.text == r"\{" and not entries.scripted and len(left) == 1:
        return True
    if entries and entries.is_group("(", "[", r"\{") and (entry := lone(entries.inside, "letter")):
        return entry.sub is not None and entries.sup is None
    named = len(right) == 2 and right[0].text.startswith(r"\mathrm") and right[1].is_group("(")
    return named and len(left) == 1 and is_capital(left[0].text) and has(right[1].inside, "comma")


def _is_list(items: Items) -> bool:
    return len(items) == 1 and items[0].is_group(r"\{") and not has(items[0].inside, "colon", "mid", "dots")


def _is_negative(items: Items) -> bool:
    return len(items) == 2 and items[0].is_sign("-") and items[1].kind == "number"


def _is_no_number(item: Item) -> bool:
    angled = item.is_group(r"\langle") and any(lone(each, "number") for each in split_at(item.inside, "comma"))
    listed = (angled or item.is_group("(", "[")) and has(item.inside, "comma")
    cycle = item.is_group("(") and lone(item.inside, "number") is not None and _CYCLE.fullmatch(item.inside[0].text)
    return item.kind == "table" or listed or bool(cycle) or is_cardinal(item) or is_no_arithmetic(item)
