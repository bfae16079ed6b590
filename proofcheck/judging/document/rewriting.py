"""A step that only puts earlier equations in, as they are written, and then does algebra.

The prover brings each premise to normal form before it can use it, which a long product of roots and powers does not
survive. Here the equations are put in first, so that the prover meets one identity and few premises.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from proofcheck.judging.document.facts import Fact, Facts, Kind, in_order
from proofcheck.judging.document.obstacles import Surroundings
from proofcheck.judging.document.outcome import Outcome
from proofcheck.judging.document.premises.instances import at_other_arguments
from proofcheck.judging.document.premises.signs import unsaid_signs
from proofcheck.judging.verdicts import HOLDS
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.sequent import Sequent, assume, detach, fold, replaced, replacement
from proofcheck.prove.engine.relevance import mark
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.formula import Symbols
from proofcheck.terms import (
    ZERO,
    Binder,
    Derivative,
    Forall,
    Formula,
    ForVectors,
    Implies,
    Opaque,
    Rel,
    Sym,
    Term,
    all_of,
    symbol_names,
    unfold,
    walk,
)

MAX_REWRITES, MAX_EARLY_TRIES = 6, 2
_STATED = (Kind.HYPOTHESIS, Kind.DEFINITION, Kind.LEMMA, Kind.OPEN)


class Rewrite(NamedTuple):
    fact: Fact
    equation: Sequent
    before: Formula
    after: Formula


@dataclass(frozen=True)
class Rewriter:
    around: Surroundings
    facts: Facts
    symbols: Symbols
    may_use: Callable[[Fact], bool]

    def outcome(self, attempt: Callable[[Sequence[Fact], Formula], Outcome]) -> Outcome | None:
        """`attempt` is a try at proving a formula from some facts."""
        for rewrites, rest, functions in self._stages() if is_equation(self.around.goal) else ():
            if (outcome := attempt(self._premises(rest, functions), rest)).verdict in HOLDS:
                return _undone(outcome, rewrites, self.around.goal)
        return None

    def _stages(self) -> Iterator[tuple[list[Rewrite], Formula, list[Fact]]]:
        """The first points at which the sides have the same unknowns, and the last if something may explain them."""
        current, done, tried = self.around.goal, list[Rewrite](), 0
        while isinstance(plain := unfold(current), Rel):
            ended = len(done) == MAX_REWRITES or (bool(done) and isinstance(plain.lhs, Derivative))
            following = None if ended else self._next(plain, done)
            left, right = _unknowns(plain.lhs), _unknowns(plain.rhs)
            if following is None:
                functions, may_cancel = self._functions(current), done and (left <= right or right <= left)
                if left == right or may_cancel or functions or self.symbols.meanings(current):
                    yield done, current, functions
                return
            # What the text says of a function goes before what its notation may mean.
            functions = self._functions(current) if following.fact.kind is Kind.POSSIBLE else []
            if (left == right or functions) and (tried := tried + 1) <= MAX_EARLY_TRIES:
                yield done, current, functions
            current, done = following.after, [*done, following]

    def _about(self, names: frozenset[str]) -> list[Fact]:
        return in_order(filter(self.may_use, (fact for kind in _STATED for fact in self.facts.about(kind, names))))

    def _possible(self, formula: Formula) -> Fact:
        return Fact(Kind.POSSIBLE, (formula,), self.around.statement, self.around.statement.scope)

    def _equations(self, goal: Rel) -> Iterator[tuple[Fact, Sequent]]:
        """The latest line first, and standard meanings last."""
        for fact in reversed(self._about(symbol_names(goal))):
            yield from ((fact, assume(each)) for each in (*fact.formulas, fact.line) if each and not fact.identity)
        for need, meant in self.symbols.meanings(goal):
            yield self._possible(need), detach(assume(Implies(need, meant)), assume(need))

    def _next(self, goal: Rel, done: Sequence[Rewrite]) -> Rewrite | None:
        """By an equation for a term that only one side has, or whose value the goal has beside it.

        A letter is spelt out last, since the value of a larger term may have it too.
        """
        left, right = set(walk(goal.lhs)), set(walk(goal.rhs))
        lone, written, met = left ^ right, left | right, {each.before for each in done}
        options = [
            (fact, equation, old, new)
            for fact, equation in self._equations(goal)
            for old, new in _ways(equation.goal)
            if (old in lone or (old in written and new in lone)) and old not in walk(new)
        ]
        options = (self._vanishing(goal) if goal.lhs is ZERO and not done else []) or options
        options.sort(key=lambda option: not option[2].children and option[2] not in goal.children)
        for fact, equation, old, new in options:
            if (after := replaced(goal, old, new)) is not goal and after not in met:
                return Rewrite(fact, equation, goal, after)
        return None

    def _vanishing(self, goal: Rel) -> list[tuple[Fact, Sequent, Term, Term]]:
        """After `f'(a) = 0`, the row `0 = ...` spells that derivative out."""
        for fact in self._about(symbol_names(goal))[-1:]:
            match fact.line and unfold(fact.line):
                case Rel("=", Derivative() as slope, value) if value is ZERO and fact.line:
                    return [(fact, assume(fact.line), ZERO, slope)]
        return []

    def _functions(self, goal: Formula) -> list[Fact]:
        """The latest line for all arguments of each function in the goal. The prover puts these in."""
        facts = self._about(symbol_names(goal))
        wider = map(self._possible, at_other_arguments(goal, facts, self.symbols))
        heads = {_head(formula): fact for fact in (*facts, *wider) for formula in fact.formulas}
        applied = dict.fromkeys(
            mark(node) for node in walk(unfold(goal)) if isinstance(node, Sym | Opaque) and node.args
        )
        return [heads[each] for each in applied if each in heads]

    def _premises(self, goal: Formula, functions: Sequence[Fact]) -> list[Fact]:
        """The hypotheses on its symbols alone, with the signs and the meanings that may go unsaid."""
        values = [formula for fact in functions for formula in fact.formulas]
        names = symbol_names(goal, *values, *(meant for _, meant in self.symbols.meanings(goal)))
        stated = [fact for fact in self._about(names) if fact.kind is Kind.HYPOTHESIS and fact.names <= names]
        stated = [fact for fact in stated if not (fact.formulas and is_equation(fact.formulas[0]))]
        signs = unsaid_signs(replace(self.around, goal=all_of([goal, *values])), [], self.facts, self.symbols)
        return [*stated, *functions, *map(self._possible, (*signs, *self.symbols.standard_meanings(goal)))]


def _head(formula: Formula, *, general: bool = False) -> object:
    """The mark of the function whose value the formula gives for all arguments."""
    match formula:
        case Forall(body=inner) | ForVectors(_, inner):
            return _head(inner, general=True)
        case Implies(_, inner):
            return _head(inner, general=general)
        case Rel("=", Derivative(body=head), value):
            return _head(Rel("=", head, value), general=general)
        case Rel("=", Sym() | Opaque() as head, _) if general:
            return mark(head)
    return None


def _unknowns(term: Term) -> set[object]:
    bound = {node.index for node in walk(term) if isinstance(node, Binder)} - term.free
    return {mark(node) for node in walk(term) if isinstance(node, Sym | Opaque) and node not in bound}


def _ways(equation: Formula) -> Iterator[tuple[Term, Term]]:
    """An equation is put in from left to right, and also the other way if its right side only names the left."""
    match unfold(equation):
        case Rel("=", lhs, rhs):
            yield from [(lhs, rhs)] if _unknowns(lhs) else []
            yield from [(rhs, lhs)] if isinstance(rhs, Sym) and not isinstance(lhs, Sym) else []


def _undone(outcome: Outcome, rewrites: Sequence[Rewrite], goal: Formula) -> Outcome:
    """The outcome for a goal, from that for what the rewrites make of it."""
    sequent = outcome.certificate.sequent
    for rewrite in reversed(rewrites):
        sequent = replacement(sequent, rewrite.equation, rewrite.before)
    # A line that is in force only in a wider form is left as a need, which its own proof may then meet.
    grounds = [each for rewrite in rewrites for each in rewrite.equation.hypotheses if each is not rewrite.fact.line]
    grounds += [each for rewrite in rewrites for each in rewrite.fact.formulas]
    claim = replace(outcome.claim, goal=goal, givens=(*outcome.claim.givens, *grounds))
    whole = outcome.certified_by(Certificate(claim, fold(sequent, goal)))
    judgement = replace(whole.judgement, used=(*whole.judgement.used, *grounds))
    premises = in_order([*outcome.premises, *(rewrite.fact for rewrite in rewrites)])
    return replace(whole, judgement=judgement, premises=tuple(premises))
