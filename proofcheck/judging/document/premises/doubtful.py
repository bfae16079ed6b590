"""What the text might put in force at a step, but does not surely. A proof that uses any of it is conditional."""

from collections.abc import Iterator, Sequence

from proofcheck.judging.document.facts import Fact, Facts, Kind, in_order
from proofcheck.judging.document.obstacles import Surroundings
from proofcheck.judging.document.premises.in_force import FEW_LINES, MANY_LINES, Premises
from proofcheck.judging.document.premises.signs import unsaid_signs
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.outline import Document, ScopeKind, Statement
from proofcheck.terms import Forall, Formula, Implies, Notion, Rel, Sort, Sym, conjuncts, symbol_names, walk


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
        if around.supplied and not self._document.answer:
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
        """What the author may take for granted: signs, and the notions that a cited theorem asks for."""
        if self._document.answer:
            return []
        asked = (each for fact in self._premises.cited if fact.theorem for each in _notions_supposed(fact.formulas[0]))
        unsaid = [*asked, *unsaid_signs(around, premises, self._facts, self._document.symbols)]
        said = {formula for fact in premises for formula in fact.formulas}
        step = self._statement
        return [Fact(Kind.POSSIBLE, (each,), step, step.scope) for each in dict.fromkeys(unsaid) if each not in said]


def _notions_supposed(theorem: Formula) -> Iterator[Formula]:
    match theorem:
        case Forall(body=inner):
            yield from _notions_supposed(inner)
        case Implies(premise, inner):
            yield from (each for each in conjuncts(premise) if isinstance(each, Notion))
            yield from _notions_supposed(inner)
