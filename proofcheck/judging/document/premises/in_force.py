"""What one step may be proved from: how sure each fact is at that step, and which facts are worth offering."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from proofcheck.judging.document.facts import Fact, Facts, Kind, in_order
from proofcheck.judging.document.premises.instances import at_other_arguments
from proofcheck.judging.document.premises.moves import recurs
from proofcheck.judging.document.premises.relevance import nearest
from proofcheck.judging.document.premises.selection import bearing_on, helpful, is_short
from proofcheck.prove.shapes import contains, is_equation
from proofcheck.reading.outline import Document, Role, ScopeKind, Statement
from proofcheck.terms import Claim, Formula, Num, Rel, Sym, symbol_names
from proofcheck.terms.vectors import namesakes, origin_of

FEW_LINES, MANY_LINES, THEOREMS = 3, 8, 3
"""How many earlier lines a claim is given, besides those that the step cites."""

GIVEN = (Kind.HYPOTHESIS, Kind.DEFINITION)
MEANT_TO_CLASH = (ScopeKind.CONTRADICTION, ScopeKind.CASE)


class Premises:
    def __init__(
        self,
        statement: Statement,
        goal: Formula,
        facts: Facts,
        document: Document,
        supposing: Sequence[Formula],
        without: frozenset[Fact],
    ) -> None:
        """`without` are hypotheses that the step may not use, nor any line derived from them."""
        self._statement, self._goal, self._facts, self._document = statement, goal, facts, document
        self._beside, self._without = (*statement.ranges, *supposing), without
        self.own = symbol_names(goal, *self._beside)
        self.definitions, self.cone, _ = facts.tied_to(self.own, (Kind.DEFINITION,))
        self.before_arrow = frozenset().union(*(premise.names for premise in statement.premises))
        self.cited = facts.labelled(statement.cites)
        rows = (fact for kind in Kind for fact in facts.about(kind, self.cone | self.before_arrow, 4))
        self._named = [*self.cited, *(fact for fact in rows if fact.origin in statement.premises)]

    def may_use(self, fact: Fact) -> bool:
        return fact not in self._without and fact.support.isdisjoint(self._without)

    def is_sure(self, fact: Fact) -> bool:
        """Whether it belongs to the least that the text certainly says at this step."""
        if not (fact.sure and self.may_use(fact)) or fact.kind is Kind.POSSIBLE:
            return False
        step = self._statement
        origins = (each.origin for each in (fact, *fact.support) if each.kind in GIVEN)
        return all(
            origin.is_sure_at(step.sentence, step.scope)
            and (
                origin.role is not Role.HYPOTHESIS
                or origin.sentence <= step.sentence
                or origin.scope.kind is not ScopeKind.THEOREM
                or fact.kind not in GIVEN
            )
            for origin in origins
            if isinstance(origin, Statement)
        )

    def is_settled(self, fact: Fact) -> bool:
        """A theorem is proved only from what is proved or supposed. Any other step may rest on an open line."""
        is_open = fact.kind is Kind.OPEN or fact.owed
        return self.is_sure(fact) and not (is_open and self._statement.role is Role.GOAL)

    def claim(self, premises: Sequence[Fact], goal: Formula | None = None) -> Claim:
        usable = in_order(premises)
        givens = [formula for fact in usable if fact.kind is not Kind.LEMMA for formula in fact.formulas]
        lemmas = [formula for fact in usable if fact.kind is Kind.LEMMA for formula in fact.formulas]
        some = [symbol for fact in usable if isinstance(fact.origin, Statement) for symbol in fact.origin.for_some]
        return self._document.symbols.claim(
            goal or self._goal,
            tuple(dict.fromkeys((*givens, *self._beside))),
            for_some=tuple(dict.fromkeys(some)),
            lemmas=tuple(dict.fromkeys(lemmas)),
        )

    def near(self) -> list[Fact]:
        """The hypotheses that speak only of the step's symbols and of those in their definitions."""
        return [fact for fact in self._facts.about(Kind.HYPOTHESIS, self.cone) if fact.names <= self.cone]

    def plain(self, lines: Sequence[Fact]) -> list[Fact]:
        """The short hypotheses, other than equations, that speak only of the symbols of the step and some lines."""
        names = self.own.union(*(line.names for line in lines))
        names |= set(map(origin_of, names))
        near = (fact for fact in self._facts.about(Kind.HYPOTHESIS, names) if fact.names <= names)
        return [fact for fact in near if all(is_short(each) and not is_equation(each) for each in fact.formulas)]

    def tied(self) -> tuple[list[Fact], bool]:
        """The hypotheses and definitions that the step's symbols lead to, and whether that is all of them."""
        tied, _, whole = self._facts.tied_to(self.own | self.before_arrow | self._supposed_names(), GIVEN)
        return [*tied, *self._facts.about(Kind.HYPOTHESIS, [None])], whole

    def named(self, *kinds: Kind) -> list[Fact]:
        """What the step cites, and the rows on the other side of its arrow."""
        return [fact for fact in self._named if fact.kind in kinds]

    def _about(self, kind: Kind) -> list[Fact]:
        lines = self._facts.about(kind, self.cone)
        return [fact for fact in lines if not (fact.identity and is_equation(self._goal))]

    def recent(self, kind: Kind, most: int) -> list[Fact]:
        return in_order([*self.named(kind), *nearest(self._about(kind), self._goal, self.cone, most)])

    def helpful(self, *kinds: Kind) -> list[Fact]:
        """The lines that the step names, the last one before it, and those that change what it changes."""
        lines = in_order(fact for kind in kinds for fact in self._about(kind) if self.may_use(fact))
        chain = list(links_before(self._statement))
        earlier = [fact for fact in lines if fact.origin not in chain]
        # Of its own chain, a step can use what that says so far: at another index, or against what else is known.
        last = [fact for fact in lines if fact.origin in chain][-1:] if chain else earlier[-1:]
        if chain and not any(fact.kind is Kind.LEMMA or recurs(fact) for fact in last):
            last = last if self._is_anchored(chain[-1], earlier) else []
        return in_order([*self.named(*kinds), *last, *helpful(earlier, self._goal, self.definitions, FEW_LINES)])

    def _is_anchored(self, start: Statement, lines: Sequence[Fact]) -> bool:
        """Whether the first side of a chain is a name, or something else speaks of it."""
        if not isinstance(start.formula, Rel):
            return False
        head, known = start.formula.lhs, (*lines, *self._facts.about(Kind.HYPOTHESIS, start.names))
        return isinstance(head, Sym | Num) or any(contains(each, head) for fact in known for each in fact.formulas)

    def theorems(self) -> list[Fact]:
        """The latest that are proved. They may apply at other symbols, so no likeness to the step is asked of them."""
        return [fact for fact in list(self._facts.theorems)[-THEOREMS:] if fact.kind is Kind.LEMMA]

    def around(self, lines: Sequence[Fact], doubtful: Sequence[Fact] = ()) -> list[Fact]:
        """The lines, with those of the sure and the `doubtful` givens that bear on them and on the step."""
        further = self._facts.tied_to(self.own.union(*(line.names for line in lines)), GIVEN)[0]
        givens = in_order([*filter(self.is_sure, (*self.tied()[0], *further)), *doubtful])
        chosen = bearing_on(self._goal, lines, self.cone | self._supposed_names(), givens)
        return [*lines, *chosen, *self._unsaid]

    @cached_property
    def _unsaid(self) -> list[Fact]:
        """What the step's notation may take for granted. None of it is sure."""
        if self._document.answer:
            return []
        names = {name for own in self.own for name in namesakes(own)}
        facts = in_order(fact for kind in (*GIVEN, Kind.LEMMA, Kind.OPEN) for fact in self._facts.about(kind, names))
        symbols = self._document.symbols
        found = [*at_other_arguments(self._goal, list(filter(self.may_use, facts)), symbols)]
        found += symbols.standard_meanings(self._goal)
        return [Fact(Kind.POSSIBLE, (each,), self._statement, self._statement.scope) for each in found]

    def ranges(self, lines: Sequence[Fact]) -> list[Fact]:
        """What is known of the plain numbers in the step and some lines, without the definitions of families."""
        formulas = (self._goal, *(each for line in lines for each in line.formulas))
        numbers = frozenset(variable.name for formula in formulas for variable in formula.free)
        definitions, names, _ = self._facts.tied_to(numbers, (Kind.DEFINITION,))
        return [*definitions, *(fact for fact in self._facts.about(Kind.HYPOTHESIS, names) if fact.names <= names)]

    def for_need(self, need: Formula, *, with_lines: bool) -> list[Fact]:
        """What may show a condition of the step."""
        own = symbol_names(need)
        tied, names, _ = self._facts.tied_to(own, GIVEN)
        earlier = (fact for kind in (Kind.LEMMA, Kind.OPEN) if with_lines for fact in self._facts.about(kind, own))
        lines = helpful(in_order(filter(self.is_settled, earlier)), need, [], FEW_LINES)
        lines += [fact for fact in self.named(*GIVEN, Kind.LEMMA, Kind.OPEN) if fact.names & names]
        return list(filter(self.is_settled, (*lines, *bearing_on(need, lines, own, tied))))

    def _supposed_names(self) -> frozenset[str]:
        """A step may follow from suppositions that clash, as `0 = 1` does, whatever their symbols are."""
        scopes = [scope for scope in self._statement.scope.outwards() if not self.own or scope.kind in MEANT_TO_CLASH]
        latest = (fact for scope in scopes for fact in self._facts.of_scope(scope)[-MANY_LINES:])
        return frozenset().union(*(fact.names for fact in latest if fact.kind is Kind.HYPOTHESIS))


def links_before(statement: Statement) -> Iterator[Statement]:
    while statement.before:
        yield (statement := statement.before)
