"""What the text might put in force at a step, but does not surely. A proof that uses any of it is conditional."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from proofcheck.judging.document.facts import LOOK_BACK, Fact, Facts, Kind, in_order
from proofcheck.judging.document.obstacles import Surroundings
from proofcheck.judging.document.premises.in_force import FEW_LINES, MANY_LINES, Premises
from proofcheck.judging.document.premises.instances import at_other_arguments
from proofcheck.judging.document.premises.precedents import Precedents, restates
from proofcheck.judging.document.premises.selection import is_short
from proofcheck.judging.document.premises.signs import A_SCALE, inhabited_ranges, unsaid_signs
from proofcheck.judging.document.premises.unsaid import bounds, chance, functions
from proofcheck.judging.document.premises.unsaid.suggestions import for_every_index
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.document.statements.roles import LOCAL, indices_in
from proofcheck.reading.outline import Document, Role, Scope, ScopeKind, Statement
from proofcheck.terms import (
    INF,
    Big,
    Forall,
    Formula,
    Implies,
    Notion,
    Rel,
    Sort,
    Sym,
    all_of,
    conjuncts,
    symbol_names,
    walk,
)
from proofcheck.terms.vectors import namesakes

RECALL_DEPTH, MOST_RECALLED = 2, 8
"""How far an earlier setting is followed from symbol to symbol, and how many of its statements a step is offered."""
LONG_GOAL = 1_500
"""The length of a key, about two printed lines. Each try at a longer step is dear, and a second one seldom pays."""


class Doubtful:
    def __init__(
        self, statement: Statement, goal: Formula, facts: Facts, document: Document, premises: Premises
    ) -> None:
        self._statement, self._goal, self._facts, self._document = statement, goal, facts, document
        self._premises = premises

    def possible(self, around: Surroundings) -> list[Fact]:
        """What the text might put in force at the step, besides what it surely does."""
        lapsed = [fact for fact in around.tied if self._premises.may_use(fact) and not self._premises.is_sure(fact)]
        mentioned = self._facts.about(Kind.POSSIBLE, self._premises.cone | self._premises.before_arrow, FEW_LINES)
        families = (node for node in walk(self._goal) if isinstance(node, Sym))
        indices = symbol_names(*(arg for node in families for arg in node.args)) - {
            v.name for v in self._goal.free if v.sort is not Sort.INTEGER
        }
        indices -= {fact_name for fact in mentioned if len(fact.names) == 1 for fact_name in fact.names}
        if around.has_a_full_context:
            return lapsed
        own = (around.cone | self._premises.before_arrow) - indices
        near = (fact for fact in mentioned if self._lingers(fact) and not fact.names.isdisjoint(own))
        return [*lapsed, *in_order(near)[-MANY_LINES:]]

    def _lingers(self, doubt: Fact) -> bool:
        origin = doubt.origin
        if not isinstance(origin, Statement):
            return False
        around = list(self._statement.scope.outwards())
        # In a proof, "if x > 0" may head a part that runs over many paragraphs.
        proof = next((scope for scope in origin.scope.outwards() if scope.kind is ScopeKind.PROOF), None)
        return (
            origin.scope in around
            or (proof in around and not self._document.answer)
            or origin.scope.lingers >= self._statement.paragraph
        )

    def is_a_special_case(self, possible: Fact) -> bool:
        """As "x = 2" is of a step "for all x", and "t = 0" once its paragraph and the next are past."""
        origin, step = possible.origin, self._statement
        if not isinstance(origin, Statement):
            return False
        line = origin.formula
        valued = isinstance(line, Rel) and is_equation(line) and not symbol_names(line.rhs)
        return origin.defines in step.bound or (valued and origin.paragraph < step.paragraph - 1)

    def usual(self, around: Surroundings, premises: Sequence[Fact]) -> list[Fact]:
        """What the author may take for granted: signs, an earlier setting, and what a cited theorem asks for."""
        if self._document.answer:
            return []
        asked = (each for fact in self._premises.cited if fact.theorem for each in _notions_supposed(fact.formulas[0]))
        recalled = [] if around.supplied else self._recalled(around.cone)
        signs = unsaid_signs(around, [*premises, *recalled], self._facts, self._document.symbols)
        unsaid = [*asked, *(formula for fact in recalled for formula in fact.formulas), *signs]
        return self._as_possible(unsaid, premises)

    def narrow_settings(self, around: Surroundings) -> Iterator[tuple[list[Fact], list[Fact]]]:
        """A few premises at a time that may be all that the step needs, and which of them the text leaves unsaid."""
        if self._document.answer or around.supplied:
            return
        step, symbols = self._statement, self._document.symbols
        precedents = Precedents(step, self._goal, self._facts, symbols, self._premises)
        properties = self._properties()
        # The sign of a rate may follow from its definition.
        defined = [] if is_equation(self._goal) else self._premises.definitions
        rates = [
            fact for fact in defined if A_SCALE.fullmatch(fact.defines or "") and all(map(is_short, fact.formulas))
        ]
        choices = chain([[]] if properties else [], precedents.choices())
        for lines in islice(choices, 1 if len(self._goal.key) > LONG_GOAL else None):
            said = [*lines, *self._premises.plain(lines), *rates]
            unsaid = [
                *properties,
                *at_other_arguments(self._goal, lines, symbols),
                *inhabited_ranges(self._goal, [fact.line for fact in lines if fact.line]),
                *unsaid_signs(around, said, self._facts, symbols),
                *symbols.standard_meanings(all_of([self._goal, *(each for fact in lines for each in fact.formulas)])),
            ]
            usual = self._as_possible(unsaid, said)
            yield [*said, *usual], usual

    def _properties(self) -> list[Formula]:
        """Those that the step suggests, but of no symbol that the text defines, ties down or may deny something of."""
        goal, facts, symbols = self._goal, self._facts, self._document.symbols
        suggested = chain(
            functions.of_functions(goal, symbols.claim(goal).domains),
            functions.of_matrices(goal),
            chance.of_variables(goal, symbols.guessed),
            chance.of_weights(goal),
            bounds.of_constants(goal),
            bounds.of_powers(goal),
        )
        found = []
        for subject, hypothesis in dict.fromkeys(suggested):
            denied = any(fact.is_denied for fact in facts.about(Kind.UNREAD, [subject]))
            ties = (fact for fact in facts.about(Kind.HYPOTHESIS, [subject]) if subject in fact.names)
            constant = any(each.name == subject for each in goal.free) and isinstance(hypothesis, Rel)
            tied = constant and any(len(fact.names & symbol_names(hypothesis)) > 1 for fact in ties)
            if not (denied or tied or facts.about(Kind.DEFINITION, [subject]) or restates(hypothesis, goal)):
                found.append(for_every_index(hypothesis, goal))
        return found

    def _as_possible(self, unsaid: Iterable[Formula], premises: Sequence[Fact]) -> list[Fact]:
        said, step = {formula for fact in premises for formula in fact.formulas}, self._statement
        return [Fact(Kind.POSSIBLE, (each,), step, step.scope) for each in dict.fromkeys(unsaid) if each not in said]

    def _recalled(self, names: frozenset[str]) -> list[Fact]:
        """A setting outlasts its theorem or slide in the author's mind, until its letters are brought in afresh."""
        found: dict[Fact, None] = {}
        for _ in range(RECALL_DEPTH):
            wanted = sorted({each for name in names for each in namesakes(name)})
            found |= dict.fromkeys(fact for name in wanted for fact in self._last_said_of(name))
            names = names.union(*(fact.names for fact in found if fact.defines or _is_a_notion(fact)))
        return in_order(found)[-MOST_RECALLED:]

    def _last_said_of(self, name: str) -> list[Fact]:
        facts = self._facts
        vague = any(fact.names == {name} for fact in facts.about(Kind.UNREAD, [name], FEW_LINES))
        if facts.about(Kind.DEFINITION, [name], 1) or (facts.is_declared(name) and not vague):
            return []
        around = set(self._statement.scope.outwards())
        # What was taken away in a scope that is still open has been replaced, and is not merely out of sight.
        ended = (fact for fact in islice(reversed(facts.former.get(name, {})), LOOK_BACK) if _unit(fact) not in around)
        settings = [
            fact for fact in in_order((*ended, *facts.about(Kind.POSSIBLE, [name]))) if _is_a_setting_of(name, fact)
        ]
        settings = [fact for fact in settings if _has_a_limit(self._goal) or not _has_a_limit(*fact.formulas)]
        latest = _unit(settings[-1]) if settings else None
        return [fact for fact in settings if _unit(fact) is latest]


def _unit(fact: Fact) -> Scope:
    return next(scope for scope in fact.origin.scope.outwards() if scope.kind is not ScopeKind.SUPPOSITION)


def _has_a_limit(*formulas: Formula) -> bool:
    """An integral or a series is costly to unfold, and seldom helps a step that has none."""
    return any(isinstance(node, Big) and (node.op == "integral" or node.upper is INF) for node in walk(*formulas))


def _is_a_notion(fact: Fact) -> bool:
    return any(isinstance(node, Notion) for node in walk(*fact.formulas))


def _is_a_setting_of(name: str, fact: Fact) -> bool:
    """Whether it says what the symbol is, and does not try out a value or a case."""
    origin = fact.origin
    if not isinstance(origin, Statement) or origin.denied or origin.role is Role.PREMISE or name not in fact.names:
        return False
    if _unit(fact).kind in LOCAL or origin.for_some:
        return False
    if isinstance(line := origin.formula, Rel) and line.op == "=" and isinstance(line.lhs, Sym):
        return line.lhs.name == name and bool(symbol_names(line.rhs))
    indices = {letter.name for formula in fact.formulas for letter in formula.free if letter.sort is Sort.INTEGER}
    supposed = fact.kind is Kind.HYPOTHESIS and origin.scope.kind is not ScopeKind.SUPPOSITION
    return _is_a_notion(fact) or (supposed and name not in indices and name not in indices_in(*fact.formulas))


def _notions_supposed(theorem: Formula) -> Iterator[Formula]:
    match theorem:
        case Forall(body=inner):
            yield from _notions_supposed(inner)
        case Implies(premise, inner):
            yield from (each for each in conjuncts(premise) if isinstance(each, Notion))
            yield from _notions_supposed(inner)
