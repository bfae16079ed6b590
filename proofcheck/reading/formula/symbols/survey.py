"""What spelling and use across a whole text say about each letter: above all, which of its scripts are indices."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from proofcheck.reading.formula.symbols.calls import Calls, Use
from proofcheck.reading.formula.symbols.laws import laws_in
from proofcheck.reading.formula.symbols.names import Head, core, is_capital, is_counted, is_upright
from proofcheck.reading.formula.symbols.prefixes import Prefixes
from proofcheck.reading.formula.symbols.redefined import Usage, redefined_by, redefined_signs, rounding_brackets
from proofcheck.reading.formula.symbols.vectors import LikelyVectors
from proofcheck.reading.formula.syntax.clauses import Clause
from proofcheck.reading.formula.syntax.items import (
    Item,
    Items,
    branches,
    has,
    lone,
    neighbours,
    sequences,
    spell,
    split_at,
    split_on,
    unscripted_letters,
)
from proofcheck.reading.formula.syntax.reach import bound_letters
from proofcheck.reading.formula.syntax.vocabulary import BINDING, CONSTANT, ORDERS

CONVENTIONAL_INDICES = frozenset({*"ijklmnt", r"\ell"})
COUNTERS = frozenset("ijklmn")
"""For these, a closed interval such as `[1, n]` is a usual way to write a range of indices."""
_OF_A_POLICY = (*"dqrv", r"\eta", r"\mu", r"\nu", r"\rho")
_OF_A_VARIABLE = (*"FMfp", r"\mu", r"\sigma", r"\phi", r"\varphi", r"\psi")
_IMAGINARY = frozenset({"i", "j", r"\mathrm{i}", r"\mathrm{j}", r"\iota"})
_EPSILONS = frozenset({r"\epsilon", r"\varepsilon"})
_POSITIVE_PART = re.compile(r"max|\||vee|cases|indicator|\\mathbb\{1|[\^_]\{[+-]\}")
_MODULUS = re.compile(r"\bmod(?:ulo)?\b")
_GROWTH_RATES = frozenset({"O", "o", r"\mathcal{O}", r"\mathrm{O}", r"\tilde{O}", r"\Theta", r"\Omega"})


class Survey:
    def __init__(self, texts: Sequence[tuple[list[Clause], bool]], document: bool, usage: Usage) -> None:
        """Each text comes with whether it is a goal, which declares nothing."""
        self.document = document
        self.subjects: set[str] = set()
        """Letters that stand alone on one side of a declaration or definition."""
        self.measures: set[str] = set()
        """The different subscripts on expectations, with "" for none."""
        self.discrete: set[str] = set()
        """The random variables of which the text takes the probability of one value."""
        self.quantified: set[str] = set()
        """Letters that a statement of their own gives a range."""
        self.events: set[str] = set()
        """Letters that are called events, or whose complement is conditioned on."""
        self.in_a_simplex: set[str] = set()
        """The p of `p \\in \\Delta_n`."""
        self.marks: set[str] = set()
        """Habits of the text that settle an ambiguity elsewhere in it."""
        self.redefined = set(usage.brackets)
        self.log_base, self.norm = usage.log_base, usage.norm
        self.integrated: set[str] = set()
        """Letters that follow a d somewhere."""
        self.summed_in: dict[str, set[str]] = defaultdict(set)
        """The sets that operators name for each letter."""
        self.chosen: dict[str, None] = {}
        """Letters met only as the index of a family, and never bound: the a of `v_a = \\max_i v_i` is one index."""
        self.dummies: dict[str, bool] = {}
        """Whether each letter is first met as the index of a definition, and so stands for any index."""
        self._quantities: set[str] = set()
        self._calculated: set[str] = set()
        """The quantities that stand in a sum, a product or a fraction, and are not only compared or listed."""
        self._bound: set[str] = set()
        self._tending: set[str] = set()
        """The letters in which a limit is taken."""
        self._partial_sums: set[str] = set()
        self._limits: set[str] = set()
        self._letters: list[Use] = []
        self._indexed: set[tuple[str, int, int]] = set()
        self._slot_counts: dict[str, set[int]] = defaultdict(set)
        self._ranked: set[str] = set()
        """Letters with brackets around a subscript that needs none, as the order statistic `X_{(i)}` has."""
        self._reads_tuples = usage.gives_examples or not document
        self._lengths: dict[str, set[int]] = defaultdict(set)
        """Of the tuples that each letter is said to be. A 0 stands for one that is no list of its entries."""
        self._successors: set[str] = set()
        """Names such as `x^+` that the text gives a value, so that they are no positive parts."""
        self._heads: dict[Item, Head] = {}
        self.units: set[str] = set()
        """Upright names that stand after a number or a fraction."""
        self._averaged: list[Items] = []
        """What stands in round brackets after a plain E."""
        self.valueless = {CONSTANT, *usage.generic_constants}
        """Tokens beside which a relation is not one between fixed real numbers."""
        formulas = [clause.items for found, _ in texts for clause in found]
        self.laws = laws_in(formulas) if document else {}
        self.vectors = LikelyVectors(formulas if document else ())
        for found, is_goal in texts:
            for clause in found:
                self._note_clause(clause, is_goal)
                self._quantities.update(unscripted_letters(clause.items) if len(clause.items) > 1 else ())
                self._note_first_uses(clause.items)
                self._calculated.update(_calculated_with(clause.items))
                self._note(clause.items, whole=has(clause.items, "predicate"))
        self._both_epsilons = self.subjects >= _EPSILONS or any(map(_holds_both_epsilons, formulas))
        if "chance" not in self.marks and self._averaged:
            self._settle_plain_e(formulas)
        self.prefixes = Prefixes(formulas, self.is_index)
        self._find_indices()
        self.calls = Calls(formulas, self._letters, self.head, self.prefixes, document)
        self.names = {item.text for item, _, _ in self._letters}
        orders = (self.names & _GROWTH_RATES) - {item.text for item, group, _ in self._letters if group is None}
        self.valueless |= orders | ({"i"} & self._quantities - self._bound if usage.complex_numbers else set())
        if usage.congruences or any(map(_has_modulus, (clause for found, _ in texts for clause in found))):
            self.valueless.add(r"\equiv")
        self.imaginary = self._find_imaginary(texts)
        """An i or a j that nothing shows to be an index or a real number."""

    def _find_imaginary(self, texts: Sequence[tuple[list[Clause], bool]]) -> frozenset[str]:
        if not (letters := _IMAGINARY & self._quantities - self._bound):
            return letters
        clauses = ((clause, is_goal) for found, is_goal in texts for clause in found)
        premises = (clause for clause, is_goal in clauses if not is_goal or clause.joiner in ("where", "if", "forall"))
        indices = {item.text for use in self._letters for item in use.letter.sub or ()}
        return letters.difference(
            indices, self.calls.arguments(), *(_shown_real(each.items, self.document) for each in premises)
        )

    def is_observed(self, letter: Item) -> bool:
        """Whether it is the data of a likelihood or their noise, in a text that takes no mean. It is then fixed."""
        laws = [law for each in self.laws.values() for law in each]
        own = [law.name for law in laws if law.subject.text == letter.text]
        data = {letter.text, *(law.subject.text for law in laws if any(law.name is name for name in own))}
        groups = (group for name in ("p", r"\mathrm{p}") for group in self.calls.groups(name))
        likely = any(has(group.inside, "mid") and group.inside[0].text in data for group in groups)
        return self.document and likely and "chance" not in self.marks and not is_capital(letter.text)

    def has_other_forms(self, letter: Item) -> bool:
        """Whether the letter of `y^{(2)}` also stands plain, primed or under a power."""
        return core(letter.text) in self._uncounted

    @cached_property
    def _uncounted(self) -> set[str]:
        return {core(use.letter.text) for use in self._letters if not is_counted(self.head(use.letter).name)}

    def _settle_plain_e(self, formulas: Sequence[Items]) -> None:
        """With nothing random in sight, `E(t)` is as likely an energy or an error."""
        letters = [letter for items in self._averaged for letter in unscripted_letters(items)]
        random = any(is_capital(letter) or (self.document and not self.is_index(letter)) for letter in letters)
        described = any(has(items, "predicate") or split_on(items, "~")[1:] for items in formulas)
        self.marks.add("chance" if random or described else "variable E")

    def _note_clause(self, clause: Clause, is_goal: bool) -> None:
        sides = split_at(clause.items, "relation", "predicate")
        first = [item.text for item in bound_letters(sides[0]) if not item.scripted]
        rest = spell(clause.items[len(sides[0]) :])
        ranged = r"\ldots" in rest or re.search(
            r"\\mathbb\{[ZN]\}|integer|argm|\\in (\\mathcal|\\mathscr|\[ \w \])|[Uu]nif.*\[ \w \]", rest
        )
        # The y of `y = \{y_1, \ldots, y_n\}` names the list, and does not run over it.
        names_a_list = rest.startswith("=") and any(f" {letter}_" in rest for letter in first)
        applied = "argm" in rest and has(sides[0], "group")  # It is `mode(X)` that is an index, and not X.
        if all(item.kind in ("letter", "comma", "group") for item in sides[0]) and (
            (ranged and not names_a_list and not applied) or clause.joiner == "forall"
        ):
            self._bound.update(first)
            self.quantified.update(first)
        if "event" in rest and has(clause.items, "predicate"):
            self.events.update(first)
        if (
            self._reads_tuples
            and rest.startswith(("=", ":="))
            and (letter := lone(sides[0], "letter"))
            and lone(sides[1], "group")
        ):
            self._lengths[letter.text].add(_length(letter, sides[1][0]))
        if rest == "= 0":
            self.marks.add(spell(clause.items))
        self.redefined |= rounding_brackets(clause.items, self.document)
        self.valueless |= redefined_signs(clause.items, supposed=not is_goal) if not self.document else set()
        if not is_goal and len(sides) > 1:
            self.redefined |= redefined_by(clause.items)
            if rest.startswith(("=", ":=")):
                self._note_definition(sides[0], rest)
            self.marks.update(f"variable {name}" for name in _described(sides, rest))
            for side in sides[:1] if rest.startswith("=") else sides:
                if all(len(member) == 1 for member in split_at(side, "comma")):
                    self.subjects.update(item.text for item in side if item.kind == "letter" and not item.scripted)
            if (
                rest.startswith("=")
                and lone(sides[0], "letter")
                and "epsilon" in sides[0][0].text
                and "epsilon" in rest
            ):
                self.subjects.update(re.findall(r"\\(?:var)?epsilon", rest))

    def _note_first_uses(self, clause: Items) -> None:
        defines = len(clause) > 2 and clause[0].kind == "letter" and clause[1].text in ("=", ":=")
        valued = {item.text for items in sequences(clause[2:]) for item in items} if defines else set()
        own = valued & {item.text for item in clause[0].sub or ()}
        for item in (item for items in sequences(clause) for item in items if item.kind == "letter"):
            self.dummies.setdefault(item.text, item.text in own)

    def _note_definition(self, subject: Items, rest: str) -> None:
        if (letter := lone(subject, "letter")) and spell(letter.sup or ()) == "+" and not _POSITIVE_PART.search(rest):
            self._successors.add(spell(subject))
        if letter and spell(letter.sub or ()) == "n" and re.search(r"\\(?:sum|prod)_\{[^{}]*\}\^\{n\}", rest):
            self._partial_sums.add(letter.text)
        if subject and subject[-1].is_group("(", "[") and re.search(r"\\(?:sum|int|mathbb\{E)|\bE\b", rest):
            self.marks.add(f"defined {spell(subject[:-1])}")

    def _note(self, items: Items, *, whole: bool) -> None:
        """`whole` is set where a bare name may stand for a whole family, as inside a norm."""
        for place, item in enumerate(items):
            after = items[place + 1] if place + 1 < len(items) else None
            whole = whole or item.kind == "mid"
            if item.kind == "letter":
                operated = place > 0 and items[place - 1].text in BINDING and items[place - 1].sub is None
                operated |= place > 0 and items[place - 1].text == r"\partial" and len(items) == 2
                self._letters.append(Use(item, after if after and after.is_group("(") else None, whole or operated))
            elif item.kind == "word":
                self._note_word(item, after)
            elif item.is_group(r"\langle") and item.sub is not None and not has(item.inside, "comma"):
                self.measures.add(spell(item.sub))
                self.marks.add("angled mean")
            if after is not None and after.kind == "letter" and (item.kind == "differential" or item.text == "d"):
                self.integrated.add(after.text)
            if (
                item.kind == "differential"
                or item.text == "nabla"
                or (item.kind == "frac" and spell(item.inside[:1]) == "d")
            ):
                self.marks.add("derivative")
            if after is not None and item.kind in ("number", "frac"):
                self.units.update(name for name in unscripted_letters([after]) if name.startswith(r"\mathrm"))
            if item.text in (r"\langle", r"\top") or (item.is_group(r"\|") and spell([item]).endswith(r"\|^{2}")):
                self.marks.add("inner product")
            if item.is_group(r"\|") and any(spell([last]) == "e" for last in item.inside[-1:]):
                self.marks.add("variable e")
            if item.is_group("(") and spell(item.inside) == r"1 - \pi":
                self.marks.add(r"variable \pi")
            if item.kind == "letter" and item.text == "P" and after and after.parts and has(after.inside, "relation"):
                self._note_outcomes(after)
            if item.text == "p" and after and after.is_group("(") and _joins_events(after.inside):
                self.marks |= {"p of events", "chance"}
            if item.text == "in" and place and after and after.text == r"\Delta":
                self.in_a_simplex.add(items[place - 1].text)
            if item.kind == "mid" and after and is_capital(after.text) and spell(after.sup or ()) == "c":
                self.events.add(after.text)
            if item.kind == "letter" and item.text == "E":
                self._note_plain_e(item, after)
            for branch in branches(item):
                if not (branch is item.sup and lone(branch, "letter") and branch[0].text == "T" and item.sub is None):
                    self._note(branch, whole=whole or item.is_group(r"\|", r"\langle"))

    def _note_plain_e(self, letter: Item, after: Item | None) -> None:
        """E is an operator if it stands before square brackets, or always before something with a capital in it."""
        operand = [inner for items in sequences([after] if after else []) for inner in items]
        if after is not None and (after.is_group("[") or split_on(letter.sub or (), "~")[1:]):
            self._note_word(letter, after)
        elif letter.sub is None:
            operates = any(item.kind == "letter" and is_capital(item.text) for item in operand) and letter.sup is None
            operates = operates or (after is not None and after.is_group("(", r"\|") and letter.sup is None)
            if operates and after is not None and after.is_group("(") and not has(after.inside, "mid"):
                self._averaged.append(after.inside)
                self.measures.add("")
            elif operates:
                self._note_word(letter, after)
            else:
                self.marks.add("variable E")

    def _note_word(self, word: Item, after: Item | None) -> None:
        if word.text in ("E", "P", "Var", "Cov"):
            self.marks.add("chance")
        if word.text == "P" and after is not None and after.parts:
            self._note_outcomes(after)
        if word.text in BINDING:
            letters = bound_letters(word.sub or ()) if word.text[:3] != "lim" else []
            self._bound.update(item.text for item in letters)
            self._bound.update(spell([replace(item, sup=None)]) for item in letters if word.sup is not None)
            if len(named := word.sub or ()) == 3 and named[1].text == "in":
                self.summed_in[named[0].text].add(spell(named[2:]))
            self._tending.update(item.text for item in (word.sub or ())[:1] if word.text[:3] == "lim")
            self._limits.update(item.text for item in (*(word.sup or ()), *(word.sub or ())[2:]))
        elif word.text == "E" and not (after and after.parts and has(split_at(after.inside, "mid")[0], "comma")):
            self.measures.add(spell(word.sub or ()))
            if after is not None and not after.is_group("("):
                self.marks.add("E without round brackets")

    def _note_outcomes(self, event: Item) -> None:
        if not has(event.inside, "mid"):
            outcomes = (split_on(piece, "=") for piece in split_at(event.inside, "comma"))
            self.discrete.update(sides[0][0].text for sides in outcomes if len(sides) == 2 and sides[0])

    def is_index(self, name: str) -> bool:
        return name in self._bound or core(name) in CONVENTIONAL_INDICES

    def _slots(self, letter: Item) -> list[Items]:
        """The separate places of a subscript: two in `ij` and `i,j+1`, one in `k+1` and `2k`."""
        slots: list[Items] = []
        counts = self._slot_counts.get(letter.text, ())
        for piece in split_at(letter.sub, "comma", "colon") if letter.sub else ():
            number = piece[0] if piece and piece[0].kind == "number" and not piece[0].scripted else None
            if number and len(piece) == 1 and len(number.text) == 2 and 2 in counts and len(letter.sub or ()) == 1:
                slots += [[Item("number", digit, number.start, number.end)] for digit in number.text]
            elif number and len(piece) == 2 and number.text not in "01" and 2 not in counts:
                slots.append(piece)
            elif all(item.kind in ("letter", "number") or item.text in (r"\bullet", r"\cdot") for item in piece):
                slots += [[item] for item in piece]
            else:
                slots.append(piece)
        return slots

    def _places(self, letter: Item) -> Iterator[tuple[tuple[str, int, int], Items]]:
        slots = self._slots(letter)
        for place, slot in enumerate(slots):
            yield (letter.text, len(slots), place), slot
        if (raised := lone(letter.sup, "group")) and raised.is_group("(", "[") and not raised.scripted:
            yield (letter.text, 0, -1), raised.inside
        elif letter.sup and self.vectors.counts_steps(letter):
            yield (letter.text, 0, -1), letter.sup

    def _find_indices(self) -> None:
        scripted = [item for item, _, _ in self._letters if item.scripted]
        for item in scripted:
            if item.sub and item.sub[0].kind == "letter":
                self._slot_counts[item.text].add(len(self._slots(item)))
        fillers: dict[tuple[str, int, int], list[Items]] = defaultdict(list)
        for item in scripted:
            for place, slot in self._places(item):
                fillers[place].append(slot)
                if place[2] >= 0 and _is_a_span(item):
                    self._indexed.add(place)
                if (
                    place[2] >= 0
                    and (group := lone(slot, "group"))
                    and group.is_group("(", "[")
                    and len(group.inside) == 1
                ):
                    self._ranked.add(item.text)
        stepped = any(spell(slot) == "n + 1" for slots in fillers.values() for slot in slots)
        for place, slots in fillers.items():
            single = [slot[0] for slot in slots if len(slot) == 1]
            computed = any(len(slot) > 1 and _is_arithmetic(slot) for slot in slots) and place[2] >= 0
            computed &= not (self.document and _is_labelled_with_a_variable(place[0], slots))
            indexed = any(
                self.is_index(item.text) or item.text in self._limits for item in single if item.kind == "letter"
            )
            # A prior `\mu_0` and a posterior `\mu_n` are two names, not a sequence.
            named = (
                self.document
                and not (stepped or "n" in self._bound | self._tending)
                and {spell(slot) for slot in slots} <= {"0", "n"}
            )
            named = named and not (place[0] in self._partial_sums and all(spell(slot) == "n" for slot in slots))
            listed = place[1:] == (1, 0) and len(self._lengths[place[0]]) == 1 and 0 not in self._lengths[place[0]]
            self._lengths[place[0]] |= {0} if computed else set()
            if (computed or indexed or listed) and not named:
                self._indexed.add(place)
            elif place[2] < 0 and single and core(place[0]) != "e":
                self._indexed.add((place[0], 0, -2))
        # A letter that picks an entry of one family does so of the others.
        picking = {
            spell(slot) for place in self._indexed & fillers.keys() for slot in fillers[place] if self._is_chosen(slot)
        }
        for place, slots in fillers.items() if self.document else ():
            if place[2] >= 0 and {spell(slot) for slot in slots} <= picking:
                self._indexed.add(place)

    def _is_chosen(self, slot: Items) -> bool:
        name = letter.text if (letter := lone(slot, "letter")) and not letter.scripted else ""
        return name[:1].islower() and name not in self._calculated and not self.is_index(name)

    def lists_entries(self, letter: Item, group: Item) -> bool:
        length = _length(letter, group)
        return length > 0 and self._lengths[letter.text] == {length} and (letter.text, 1, 0) in self._indexed

    def _fills(self, place: tuple[str, int, int], slot: Items) -> bool:
        if place not in self._indexed:
            return False
        if (letter := lone(slot, "letter")) is None:
            return _is_arithmetic(slot)
        name = letter.text
        loose = not self.document and not is_upright(name) and not is_capital(name)
        if self.document and self._is_chosen([letter.unscripted()]):
            self.chosen[name] = None
        return self.is_index(name) or name in self._limits or name in self.chosen or loose or name in ("T", "N", "K")

    def head(self, letter: Item) -> Head:
        if (known := self._heads.get(letter)) is None:
            known = self._heads[letter] = self._head(letter)
        return known

    def _head(self, letter: Item) -> Head:
        name = letter.text if self._both_epsilons else letter.text.replace(r"\varepsilon", r"\epsilon")
        if not letter.scripted:
            return Head(name, (), None)
        indices, labels, raised, power = [], [], "", letter.sup
        for place, slot in self._places(letter):
            fills = self._fills(place, slot) or (_is_a_span if place[2] >= 0 else self.vectors.counts_steps)(letter)
            indices += [slot] if fills else []
            if place[2] >= 0 and fills and letter.text in self._ranked and (group := lone(slot, "group")):
                labels.append(f"{group.text}#{group.closer}")
            elif place[2] >= 0:
                labels.append("#" if fills else self._label(slot, indices))
            elif fills or (letter.text, 0, -2) in self._indexed:
                opener, closer = "[]" if spell(letter.sup or ()).startswith("[") else "()"
                raised, power = f"^{{{opener}{'#' if fills else spell(slot)}{closer}}}", None
        if power and (_is_label(power, name) or spell([letter]) in self._successors):
            raised, power = f"^{{{self._label(power, indices)}}}", None
        if set(labels) == {"#"} and not _is_a_span(letter):
            # The subscripts come last, so that `x^{(i)}_j` is an entry of `x^{(i)}`.
            indices = [*indices[len(labels) :], *indices[: len(labels)]]
        elif labels:
            joined = (":" if _is_a_span(letter) else "," if has(letter.sub or (), "comma") else " ").join(labels)
            name += f"_{joined}" if len(joined) == 1 and joined != "#" else f"_{{{joined}}}"
        return Head((f"{{{name}}}" if raised and "^" in letter.text else name) + raised, tuple(indices), power)

    def _label(self, script: Items, indices: list[Items]) -> str:
        """With a `#` for each index inside it, as the k of `V^{\\pi_k}`. Those are added to `indices`."""
        spelt = []
        for item in script:
            if item.kind == "letter" and (head := self.head(item)).indices and head.power is None:
                indices += head.indices
                slots = ",".join("#" * len(head.indices))
                item = replace(item.unscripted(), text=head.name if "#" in head.name else f"{head.name}_{{{slots}}}")
            spelt.append(item)
        return spell(spelt)


def _calculated_with(items: Items) -> Iterator[str]:
    """Also a letter that is given a value, or stands in any brackets but those of a function or of an event."""
    for piece in split_at(items, "relation", "comma", "mid", "predicate", "joiner"):
        if lone(piece, "letter") and not piece[0].scripted and not any(item.text in ("=", "~") for item in items):
            continue
        for before, item, _ in neighbours(piece):
            applied = before is not None and before.kind == "letter" and item.is_group("(")
            yield from _calculated_with(item.inside) if applied else unscripted_letters([item])


def _joins_events(items: Items) -> bool:
    signs = (item.text for sequence in sequences(items) for item in sequence)
    return not {r"\cup", r"\cap"}.isdisjoint(signs) and all(map(is_capital, unscripted_letters(items)))


def _length(letter: Item, group: Item) -> int:
    """0 unless the group may list a vector. A capital may name an interval, and a scripted letter an iterate."""
    members = split_at(group.inside, "comma")
    plain = group.is_group("(") and group.closer == ")" and not (group.scripted or letter.scripted)
    listed = plain and len(members) > 1 and all(members) and not has(group.inside, "dots", "infinity", "relation")
    return len(members) if listed and not is_capital(letter.text) else 0


def _is_a_span(letter: Item) -> bool:
    """As `G_{t:h}` is."""
    ends = split_at(letter.sub or (), "colon")
    return (
        len(ends) == 2
        and all(len(end) == 1 or any(item.kind == "sign" for item in end) for end in ends)
        and all(map(_is_arithmetic, ends))
    )


def _described(sides: Sequence[Items], rest: str) -> Iterator[str]:
    """Which of e and pi a hypothesis treats as a variable. As a bound of something else, each is the constant."""
    for place, side in enumerate(sides):
        names = [member[0].text for member in split_at(side, "comma") if len(member) == 1 and not member[0].scripted]
        numbers = all(lone(other, "number") for other in sides if other is not side)
        declared = place == 0 and not rest.startswith(("<", ">", r"\le", r"\ge", r"\ne", r"\approx"))
        chance = rest.startswith("=") and bool(sides[0]) and sides[0][0].text == "P"
        yield from (name for name in names if name in ("e", r"\pi") and (numbers or declared or chance))


def _shown_real(premise: Items, document: bool) -> list[str]:
    """The letters that it orders or describes, or the one that it defines."""
    subject = split_at(premise, "relation", "predicate")[0]
    if re.search(r"imaginary|complex|\\sqrt\{- 1|\\mathbb\{C", spell(premise)):
        return []
    if has(premise, "predicate") or any(item.text in ORDERS for item in premise):
        # A document's steps are among its premises here, and a step must not vouch for its own letters.
        alone = [piece[0] for piece in split_at(premise, "relation", "predicate", "comma") if len(piece) == 1]
        return [item.text for item in alone] if document else list(unscripted_letters(premise))
    return [subject[0].text] if lone(subject, "letter") and not subject[0].scripted and premise[1:] else []


def _holds_both_epsilons(items: Items) -> bool:
    return {item.text for sequence in sequences(items) for item in sequence} >= _EPSILONS


def _has_modulus(clause: Clause) -> bool:
    words = (item.text for items in sequences(clause.items) for item in items if "mod" in item.text)
    return any(_MODULUS.search(text) or text == r"\bmod" for text in (*words, *clause.remarks))


def _is_labelled_with_a_variable(name: str, slots: Sequence[Items]) -> bool:
    """As `\\sigma_{aX + b}` and `M_{X + Y}(t)` are."""
    return name in _OF_A_VARIABLE and any(item.text in ("X", "Y", "Z") for slot in slots for item in slot)


def _is_arithmetic(slot: Items) -> bool:
    allowed = ("letter", "number", "sign", "group", "frac")
    return bool(slot) and slot[-1].kind != "sign" and all(item.kind in allowed for item in slot)


def _is_label(power: Items, name: str) -> bool:
    """As in `V^\\pi`, the value of a policy, and `A^+`."""
    if len(power) != 1:
        return False
    policy = core(power[0].text)
    if is_capital(name):
        return policy == r"\pi" or (core(name) in "VQJAT" and policy == r"\mu") or power[0].is_sign("+", "-")
    return policy == r"\pi" and (core(name) in _OF_A_POLICY or core(name).startswith(r"\mathcal"))
