"""The reader's front: a symbol table built from a whole text, and the formulas of that text read with it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import combinations, islice
from typing import TypeVar

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.inference import arrays, dependence, entries, finiteness, index_sets, points, randomness
from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import extremes, maps
from proofcheck.reading.formula.meaning.analysis import unfolding
from proofcheck.reading.formula.meaning.assertions import notions, relations
from proofcheck.reading.formula.meaning.assertions.relations import Part
from proofcheck.reading.formula.meaning.expressions import ExpressionParser
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.quantifiers import closure, extent, unsaid
from proofcheck.reading.formula.meaning.quantifiers.closure import Quantified
from proofcheck.reading.formula.meaning.standard.proposals import meanings_in
from proofcheck.reading.formula.statements import Link, Statement
from proofcheck.reading.formula.symbols.calls import mapped
from proofcheck.reading.formula.symbols.guesses import EVERYWHERE, Guess
from proofcheck.reading.formula.symbols.redefined import Usage
from proofcheck.reading.formula.symbols.sorts import OtherNumbers, Sorts
from proofcheck.reading.formula.symbols.survey import Survey
from proofcheck.reading.formula.symbols.table import Definition, Shape, Table, Trait
from proofcheck.reading.formula.symbols.unread import described_in_unknown_words
from proofcheck.reading.formula.syntax.clauses import Clause, clauses
from proofcheck.reading.formula.syntax.grouping import parse
from proofcheck.reading.formula.syntax.items import Item, Items, has, split_at
from proofcheck.reading.formula.syntax.limits import check_size, too_deep
from proofcheck.reading.formula.syntax.vocabulary import COMPARISONS
from proofcheck.terms import ONE, Claim, Formula, Implies, Node, Rel, Sym, Tends, Term, all_of, conjuncts

T = TypeVar("T")
N = TypeVar("N", bound=Node)

MAX_DOUBTS = 3
"""Different ambiguities in one step. Each doubles the number of readings that must be judged."""

_MADE_OF_REALS: tuple[Trait, ...] = ("scalar", "integer", "vector", "matrix")
_NOWHERE = Item("text", "the start", 0, 0)
_COMPARING = re.compile(r"\\(?:succ|prec)|[≻≺⪰⪯≽≼]")
_SIGNS = {
    **{sign: sign for sign in (*COMPARISONS, ":=", "<-", "in", "~", "approx")},
    **dict.fromkeys(("=:", r"\equiv", r"\doteq"), ":="),
    **dict.fromkeys((r"\simeq", r"\cong"), "approx"),
}


class Symbols:
    """What the letters of a text mean, decided from its declarations and from how all its formulas use them.

    `goals` are formulas of the text that are to be checked, and so declare nothing. In a `document`, what is not
    declared is guessed from use; elsewhere it is a real number. `plain` admits typed names such as `pi` and `1e-3`.
    `steps` are those of a document's texts that it does not suppose, and `undescribed` the symbols that it
    introduces in words that were not understood.
    `hidden` gives the arguments that the text omits, as in `{"W_k": "i, u"}`.
    """

    def __init__(
        self,
        texts: Iterable[str],
        *,
        goals: Iterable[str] = (),
        steps: Collection[str] = (),
        undescribed: Iterable[str] = (),
        document: bool = False,
        plain: bool = False,
        hidden: Mapping[str, str] | None = None,
        usage: Usage | None = None,
    ) -> None:
        self._plain = plain
        sources = [*((text, False) for text in dict.fromkeys(texts)), *((goal, True) for goal in goals)]
        parsed = [(clauses(parse(text, plain)), is_goal) for text, is_goal in sources]
        self._survey = Survey(parsed, document, usage or Usage())
        self._table = Table(document, *self._hidden(hidden or {}))
        for subject in undescribed:
            self._table.undescribed.update(
                shape for _, shape in islice(opaque.mentioned(self._survey, parse(subject)), 1)
            )
        self._unsaid: set[Formula] = set()
        """The givens that `claim` has added of its own accord."""
        self._unread: list[Items] = []
        self._supposed: list[Items] = []
        roots = self._draft(parsed, [is_goal or text in steps for text, is_goal in sources])
        self.other_numbers = self._table.other_numbers = self._other_numbers(parsed)
        self._infer(roots)
        if "derivative" in self._survey.marks:
            self._find_definitions([found for found, is_goal in parsed if not is_goal])
        self._implicit = cache(partial(unsaid.implicit, self._table))
        self.meanings = cache(partial(meanings_in, self._parser()))
        self._needs: set[Formula] = set()
        """Those that `standard_meanings` has given out."""

    def _hidden(self, hidden: Mapping[str, str]) -> tuple[dict[str, tuple[str, ...]], dict[str, Shape]]:
        letters, shapes = {}, {}
        for written, omitted in hidden.items():
            for _, shape in list(opaque.mentioned(self._survey, parse(written)))[:1]:
                letters[shape.name] = tuple(inner.name for _, inner in opaque.mentioned(self._survey, parse(omitted)))
                used = self._survey.calls.shapes(shape.name)
                shapes[shape.name] = shape if shape != Shape(shape.name) else Shape(shape.name, *used)
        return letters, shapes

    def _draft(self, parsed: Sequence[tuple[list[Clause], bool]], derived: Sequence[bool]) -> list[tuple[Node, bool]]:
        """Read every clause with all symbols real. Declarations go first, as they settle some spellings."""
        pending = []
        last_side: Items = ()
        for (found, is_goal), is_step in zip(parsed, derived, strict=True):
            alternative = any(clause.joiner == "or" for clause in found)
            outright = self._table.document or not any(clause.joiner in relations.LOGICAL for clause in found)
            for part in relations.parts(self._table, found):
                for clause in (part.clause, *part.quantifiers):
                    premise = clause is not part.clause or clause.joiner in ("where", "if")
                    declaring = premise if is_goal else premise or (outright and not alternative)
                    items = clause.items
                    if self._table.document and not premise and has(items, "relation"):
                        items = [*last_side, *items] if items[0].kind == "relation" else items
                        last_side = split_at(items, "relation")[-1]
                    supposed = clause is part.clause and (
                        premise or not is_step or not (outright or clause is found[-1])
                    )
                    pending.append(
                        (items, declaring, is_goal and not premise, supposed, None if outright else found[0])
                    )
        maps.find_operators(self._table, self._survey, (entry[0] for entry in pending))
        pending.sort(key=lambda entry: _turn(entry[0]))
        roots: list[tuple[Node, bool]] = []
        logic: dict[int, list[Formula]] = {}
        for items, declaring, is_goal, supposed, opening in pending:
            nodes = self._drafted(items, declaring, is_goal)
            roots += [(node, is_goal) for node in nodes]
            self._table.hypotheses += nodes if supposed else []
            self._supposed += [items] if supposed else []
            if supposed and opening:
                logic.setdefault(id(opening), []).extend(node for node in nodes if isinstance(node, Formula))
        # Clauses that are joined by logic tie their symbols together.
        self._table.hypotheses += map(all_of, logic.values())
        return roots + [(node, False) for node in self._table.mentions]

    def _drafted(self, items: Items, declaring: bool, is_goal: bool) -> list[Node]:
        parser = self._parser()
        parser.declaring = declaring
        with suppress(Unreadable, RecursionError):
            if has(items, "relation", "predicate") or relations.is_logic(items):
                return [*conjuncts(_sized(relations.clause_formula(parser, items), 0))]
        self._unread += [] if is_goal else [items]
        nodes: list[Node] = []
        for piece in split_at(items, "relation", "comma", "predicate"):
            with suppress(Unreadable, RecursionError):
                nodes.append(_sized(self._parser().term(piece, _NOWHERE), 0))
        return nodes

    def _other_numbers(self, parsed: Sequence[tuple[list[Clause], bool]]) -> OtherNumbers:
        table = self._table
        written = [(clause, is_goal) for found, is_goal in parsed for clause in found]
        # The reader of a document's prose answers for what is not understood there.
        unread = [] if table.document else described_in_unknown_words(written, self._unread)
        declared = {shape.name for trait in _MADE_OF_REALS for shape in table.traits[trait]}
        stated = [*(clause.items for clause, is_goal in written if not is_goal), *self._supposed]
        random = {shape.name for shape in table.traits["random"]}
        sorts = Sorts(self._survey, declared, stated)
        for clause, _ in written:
            sorts.note_clause(clause.items)
        for items in self._supposed:
            sorts.note_hypothesis(items)
        for described in unread:
            sorts.note_unread(described, random)
        operators = frozenset(name for name, kind in table.maps.items() if kind == "operator")
        return sorts.found() | OtherNumbers(wholes=operators)

    def _infer(self, roots: list[tuple[Node, bool]]) -> None:
        table = self._table
        for letter in (letter for letter in self._survey.chosen if not self._survey.dummies.get(letter)):
            table.mark(Shape(letter), "fixed")
        arrays.infer(table, [root for root, _ in roots])
        if table.wholes:
            roots = [(entries.padded(table, root), is_goal) for root, is_goal in roots]
            table.hypotheses = [entries.padded(table, root) for root in table.hypotheses]
        dependence.fix_attained(table)
        index_sets.infer(table, roots)
        definitions = dependence.definitions(roots)
        randomness.infer(table, roots, definitions)
        dependence.infer(table, [root for root, is_goal in roots if not is_goal], definitions)
        finiteness.infer(table, roots)
        if table.document:
            table.guess(EVERYWHERE, *points.stated_at_one_point(table, [root for root, _ in roots]))
        table.finish()

    def _find_definitions(self, texts: Sequence[list[Clause]]) -> None:
        """A claim's givens all hold, so one that is defined twice is left alone. A document's first counts."""
        table = self._table
        found: dict[str, list[Definition]] = {}
        for text in texts:
            outright = all(clause.joiner in (None, "and") and _turn(clause.items) == 3 for clause in text)
            for clause in text if outright else ():
                left, *others = split_at(clause.items, "relation")
                if (
                    others
                    and 0 < len(left) < 3
                    and left[0].kind == "letter"
                    and clause.items[len(left)].text in ("=", ":=")
                ):
                    with suppress(Unreadable):
                        build = partial(relations.link, left=left, sign=clause.items[len(left)], right=others[0])
                        (formula, *more), _ = self.readings(build)
                        if not more and (definition := closure.definition(table, formula)):
                            found.setdefault(definition.head.name, []).append(definition)
        table.definitions = {name: each[0] for name, each in found.items() if table.document or len(each) == 1}
        table.sides.clear()

    def _parser(self, flips: Iterable[str] = ()) -> Parser:
        return ExpressionParser(self._survey, self._table, relations.statement, frozenset(flips))

    def readings(self, build: Callable[[Parser], T], offset: int = 0) -> tuple[list[T], str | None]:
        """What `build` makes under each way of settling its doubts, the usual one first, and those doubts."""
        try:
            parser = self._parser()
            found = [build(parser)]
            doubts = list(parser.doubts)
            if len(doubts) > MAX_DOUBTS:
                raise Unreadable(f"more than {MAX_DOUBTS} ambiguities, the limit; the first: {doubts[0]}", offset)
            for count in range(len(doubts)):
                for flips in combinations(doubts, count + 1):
                    with suppress(Unreadable):
                        other = build(self._parser(flips))
                        found += [other] if other not in found else []
        except RecursionError:
            raise too_deep(offset) from None
        return found, "; ".join(doubts) if len(found) > 1 else None

    def parts(self, text: str) -> list[Part]:
        return relations.parts(self._table, clauses(parse(text, self._plain)))

    def sentence(self, parts: list[Part]) -> tuple[list[tuple[Formula, Quantified]], str | None]:
        """The readings of all the clauses of a string as one formula."""
        start = parts[0].clause.start
        return self.readings(
            lambda parser: (_sized(relations.combined(parser, parts), start), relations.quantified(parser, parts)),
            start,
        )

    def existence(self, parts: list[Part]) -> tuple[list[Formula], str | None]:
        """The readings of a claim that something exists, which must hold whatever its free indices are."""
        found, ambiguity = self.sentence(parts)
        start = parts[0].clause.start
        if any(set(self.free_indices(formula)) - set(over.some) for formula, over in found):
            raise Unreadable("it is not clear whether the value may depend on the index: bracket its statement", start)
        return [relations.existential(self._table, formula, over, start) for formula, over in found], ambiguity

    def read(self, text: str, previous: Statement | None = None) -> list[Statement]:
        """The statements of a string. One that starts with a sign continues from the last side of `previous`."""
        groups: list[list[Part]] = []
        found = self.parts(text)
        alternatives = any(part.clause.joiner == "or" for part in found[1:])
        for part in found:
            if groups and alternatives and part.clause.joiner in ("and", "or"):
                groups[-1].append(part)
            else:
                groups.append([part])
        statements: list[Statement] = []
        for group in groups:
            statements.append(self._statement(text, group, statements[-1] if statements else previous))
        return statements

    def _statement(self, text: str, group: list[Part], previous: Statement | None) -> Statement:
        clause = group[0].clause
        items, end = clause.items, group[-1].clause.end
        last = split_at(group[-1].clause.items, "relation")[-1]
        statement = Statement(
            kind="term",
            start=clause.start,
            end=end,
            joiner=clause.joiner,
            joiner_at=clause.joiner_at,
            remarks=tuple(remark for part in group for remark in part.clause.remarks),
            last_side=(last, text[last[0].start : last[-1].end]) if last else None,
        )
        signs = [item for item in items if item.kind in ("relation", "predicate")]
        logic = len(group) > 1 or relations.is_logic(items)
        if logic or (has(items, "predicate", "comma") and signs) or [sign.text for sign in signs] == ["in"]:
            sign = signs[0] if signs else items[0]
            link = Link(sign="is" if sign.kind != "relation" else _SIGNS.get(sign.text, "other"), at=sign.start,
                        start=clause.start, end=end, source=text[clause.start : end])  # fmt: skip
            first = replace(group[0], clause=replace(clause, joiner=None))
            links = [self._read_link(link, lambda parser: relations.combined(parser, [first, *group[1:]]))]
            statement = replace(statement, kind="logic" if logic else "declaration")
        elif signs:
            links = self._chain(text, items, previous)
            statement = replace(statement, kind="chain")
        else:
            try:
                return replace(
                    statement,
                    term=self.readings(lambda parser: _sized(parser.term(items, _NOWHERE), clause.start))[0][0],
                )
            except Unreadable as error:
                return replace(statement, error=error)
        try:
            governed = any(part.quantifiers for part in group)
            over = self.readings(lambda parser: relations.quantified(parser, group))[0][0] if governed else Quantified()
        except Unreadable as error:
            over, links = Quantified(), [replace(link, readings=(), error=link.error or error) for link in links]
        fault = next((link.error for link in links if link.error), None)
        formula = None if fault else all_of(link.readings[0] for link in links)
        return replace(statement, links=tuple(links), formula=formula, error=fault, **over._asdict())

    def _chain(self, text: str, items: Items, previous: Statement | None) -> list[Link]:
        sides: list[Items] = list(split_at(items, "relation"))
        links = []
        for number, sign in enumerate(item for item in items if item.kind == "relation"):
            left, right = sides[number], sides[number + 1]
            start, end = (left or [sign])[0].start, (right or [sign])[-1].end
            source = text[start:end]
            borrowed = previous.last_side if previous and not left and number == 0 else None
            if borrowed:
                left, source = borrowed[0], f"{borrowed[1]} {source}"
            link = Link(sign=_SIGNS.get(sign.text, "other"), at=sign.start, start=start, end=end, source=source)
            link = replace(link, has_unit=_ends_in_a_unit(text, right))
            pair = (right, left) if sign.text == "=:" else (left, right)
            link = self._read_link(link, partial(relations.link, left=pair[0], sign=sign, right=pair[1]))
            if borrowed and link.error and not start <= link.error.offset <= end:
                link = replace(link, error=Unreadable(link.error.reason, sign.start))
            links.append(self._with_sides(_named_by_meaning(link), pair[0]))
        return links

    def _read_link(self, link: Link, build: Callable[[Parser], Formula]) -> Link:
        try:
            found, ambiguity = self.readings(lambda parser: _sized(build(parser), link.at), link.at)
        except Unreadable as error:
            return replace(link, error=error)
        return replace(link, readings=tuple(found), ambiguity=ambiguity)

    def _with_sides(self, link: Link, left: Items) -> Link:
        formula = link.formula
        if isinstance(formula, Rel) and link.sign in (*COMPARISONS, ":=", "<-"):
            link = replace(link, lhs=formula.lhs, rhs=formula.rhs)
        lhs = link.lhs
        if not isinstance(lhs, Sym) and 0 < len(left) < 3 and left[0].kind == "letter":
            with suppress(Unreadable):
                lhs = self._parser().term(left, _NOWHERE)
        return replace(link, defines=lhs) if isinstance(lhs, Sym) else link

    def term(self, text: str) -> Term:
        found = clauses(parse(text, self._plain))
        if len(found) != 1:
            raise Unreadable("one expression is expected here")
        terms, ambiguity = self.readings(lambda parser: _sized(parser.term(found[0].items, _NOWHERE), 0))
        if ambiguity:
            raise Unreadable(ambiguity)
        return terms[0]

    def names(self, text: str) -> frozenset[str]:
        """The symbols that a string mentions, whether or not it can be read."""
        shapes = [shape for _, shape in opaque.mentioned(self._survey, parse(text, self._plain))]
        omitted = [Shape(letter) for shape in shapes for letter in self._table.hidden.get(shape.name, ())]
        return frozenset(self._table.name(shape) for shape in (*shapes, *omitted))

    @property
    def events(self) -> frozenset[str]:
        """The symbols that are used as events."""
        return frozenset(map(self._table.name, self._table.events))

    @cached_property
    def guesses(self) -> dict[str, Guess]:
        table = self._table
        return {table.name(shape): table.guessed[shape] for shape in table.seen if shape in table.guessed}

    @cached_property
    def guessed(self) -> frozenset[str]:
        """Symbols whose reading is a guess, such as that they are random. A step that has one must not be refuted."""
        return frozenset(self.guesses)

    def given(self, statement: Statement, keep: Collection[str] = ()) -> tuple[Formula, ...]:
        """What a statement says as a hypothesis, for all values of its free indices but those named in `keep`."""
        return self.asserted(
            statement.meaning(),
            Quantified(statement.conditions, statement.bound, statement.some, statement.vectors),
            keep,
        )

    def asserted(self, formula: Formula, over: Quantified, keep: Collection[str] = ()) -> tuple[Formula, ...]:
        return closure.asserted(self._table, formula, over, keep)

    def extents(self, givens: Sequence[extent.Given], goal: Formula) -> list[extent.Extent]:
        return extent.extents(self._table, givens, goal)

    def is_in_a_subset(self, letter: Sym) -> bool:
        """Whether the text puts the letter in a named set that need not hold all its values."""
        name = self._table.declared_sets.get(self._table.shape_of(letter))
        return name is not None and not self._table.is_a_space(name)

    def reached(self, goal: Formula, givens: Iterable[Formula]) -> list[Formula]:
        return extent.reached(self._table, goal, givens)

    def is_constant(self, symbol: Sym) -> bool:
        """Whether the text declares that it is not random."""
        return self._table.has(self._table.shape_of(symbol), "constant")

    def presumed(self, goal: Formula, used: Iterable[Formula]) -> tuple[Formula, ...]:
        """What the reading takes for granted in a proof of the goal from these formulas."""
        table, stated = self._table, [formula for formula in used if formula not in self._unsaid]
        presumed = list(unfolding.definitions_behind(table, [goal, *stated])) if table.definitions else []
        presumed += notions.on_the_whole_space(table, [goal, *stated]) if table.extended_maps else ()
        presumed += randomness.constancy(table, [goal, *stated]) if table.presumed_constant else ()
        if table.has_suprema and extremes.presumes_attainment(goal, stated):
            presumed.append(extremes.ATTAINED)
        return tuple(dict.fromkeys(presumed))

    def standard_meanings(self, formula: Formula) -> list[Formula]:
        """What its notation may mean by custom. A claim that is given one of these has the facts that follow."""
        needs = list(dict.fromkeys(each.need for each in self.meanings(formula)))
        self._needs.update(needs)
        return needs

    def with_empty_sets(self, claim: Claim) -> Claim | None:
        return extent.with_empty_sets(self._table, claim)

    def points(self, formula: Formula) -> list[Sym]:
        """Letters such as the c of `f(c) = 2c`, for which `close` does not take an equation as a definition."""
        return closure.points(self._table, formula)

    def close(self, formula: Formula, keep: Collection[str] = ()) -> Formula:
        return all_of(closure.close(self._table, formula, keep=keep))

    def free_indices(self, formula: Formula) -> list[Sym]:
        """The letters for all values of which `close` would state the formula."""
        return closure.free_indices(self._table, formula)

    def arguments(self, formulas: Sequence[Formula]) -> list[Sym]:
        """Free letters such as the x of `f(x) > 0`, which may be one number or every number."""
        letters = closure.arguments(self._table, all_of(formulas))
        return [letter for letter in letters if not self._table.has(self._table.shape_of(letter), "fixed")]

    def claim(
        self,
        goal: Formula,
        givens: Iterable[Formula] = (),
        *,
        for_some: Iterable[Sym] = (),
        lemmas: Iterable[Formula] = (),
    ) -> Claim:
        stated = Claim(goal, tuple(givens), for_some=tuple(for_some), lemmas=tuple(lemmas), sizes=self._sizes)
        if needs := self._needs.intersection(stated.givens):
            found = (each for part in (goal, *stated.givens, *stated.lemmas) for each in self.meanings(part))
            facts = dict.fromkeys(Implies(*each) for each in found if each.need in needs)
            stated = replace(stated, givens=(*stated.givens, *facts))
        claim = unsaid.claim(stated, self._implicit)
        self._unsaid.update(claim.givens[len(stated.givens) :] if self._table.has_suprema else ())
        return claim

    @cached_property
    def _sizes(self) -> dict[str, tuple[Term, Term]]:
        table = self._table
        sizes = {shape: (length, ONE) for shape, length in table.dimensions.items()} | table.matrix_sizes
        return {
            table.name(shape): (table.settled(rows), table.settled(columns))
            for shape, (rows, columns) in sizes.items()
            if table.has(shape, "matrix")
        }


def _ends_in_a_unit(text: str, side: Items) -> bool:
    if len(side) < 2 or side[-2].kind != "number" or side[-2].scripted or side[-1].scripted:
        return False
    return text.startswith((r"\text", r"\mbox"), side[-1].start)


def _named_by_meaning(link: Link) -> Link:
    """A sign that was understood after all states a limit or an order of matrices, or else describes its subject."""
    formula = link.formula
    if link.sign not in ("other", "~") or formula is None or dependence.is_opaque(formula):
        return link
    compares = isinstance(formula, Tends | Implies) or bool(_COMPARING.search(link.source))
    return replace(link, sign="compares" if compares else "is")


def _turn(items: Items) -> int:
    """Signatures are drafted first, then declarations in words, then memberships."""
    if mapped(items):
        return 0
    if has(items, "predicate") or any(item.text.startswith(r"\subset") for item in items):
        return 1
    return 2 if any(item.text == "in" for item in items) else 3


def _sized(node: N, offset: int) -> N:
    check_size(node, offset)
    return node


def read_formula(latex: str) -> Node:
    """One term or statement on its own, in its usual reading."""
    symbols = Symbols([latex])
    found = symbols.parts(latex)
    if not found:
        raise Unreadable("the formula is empty")
    items = found[0].clause.items
    if len(found) == 1 and not has(items, "relation", "predicate") and not relations.is_logic(items):
        return symbols.readings(lambda parser: _sized(parser.term(items, _NOWHERE), 0))[0][0]
    return symbols.readings(lambda parser: _sized(parser.formula(parse(latex)), 0))[0][0]
