"""The one place where a step of a document is accused, and the evidence that it weighs."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import filterfalse
from typing import Protocol

from proofcheck.judging.advice.free_values import with_free_values
from proofcheck.judging.advice.properties import tells_orders_apart
from proofcheck.judging.advice.rewordings import letters_in
from proofcheck.judging.advice.sieve import barely, sieve_for
from proofcheck.judging.claim.conventions import other_readings
from proofcheck.judging.claim.other_numbers import other_number_in
from proofcheck.judging.claim.ties import hidden_tie
from proofcheck.judging.document.accusing.grounds import Slip
from proofcheck.judging.document.accusing.rounding import agrees_when_rounded, finest_decimals
from proofcheck.judging.document.accusing.run_together import is_run_together
from proofcheck.judging.document.accusing.slips import (
    AGAINST_ITS_CHAIN,
    STANDS_OUT,
    Signs,
    are_remote,
    unread_formulas,
)
from proofcheck.judging.document.facts import Fact, Facts, Kind
from proofcheck.judging.document.obstacles import Obstacle, Surroundings, opaque_in, turns_on_signs
from proofcheck.judging.document.outcome import Outcome
from proofcheck.judging.document.trailing_reasons import trailing_bounds
from proofcheck.judging.verdicts import HOLDS, Cause, Judge, Judgement, Suspicion, Verdict
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.formula.symbols.sorts import OtherNumbers
from proofcheck.reading.outline import Document, ScopeKind
from proofcheck.refute.counterexample import Counterexample
from proofcheck.refute.definitions import peel
from proofcheck.terms import (
    ALL,
    EULER,
    ONE,
    PI,
    ZERO,
    Call,
    Claim,
    Distributed,
    Formula,
    Implies,
    Rel,
    Sort,
    Sym,
    symbol_names,
    walk,
)
from proofcheck.terms.latex import to_latex

ROUNDED = "the two sides agree to the printed digits"
BEYOND_REACH = Cause("it holds at every point that was tried, but no proof was found; a line in between may give one")
_NO_MODEL = Obstacle(Cause("no counterexample was found that meets all of its hypotheses"), remote=True)
LINES_ABOVE = 12
_NAMED: dict[object, str] = {PI: r"\pi", EULER: "e", "gamma": r"\Gamma"}
_NAME_ALONE = re.compile(r"(\\pi|e|\\Gamma)(?:\(\w\))?")


def accusation(failure: Judgement, obstacles: Sequence[Obstacle], slip: str | None) -> Judgement:
    """With no obstacle, a counterexample refutes. Past one, it gives a suspicion, only with evidence of a `slip`."""
    point = failure.counterexample
    if point and not obstacles:
        return failure
    if point and slip and not _excuse(obstacles):
        return replace(failure, evidence=Suspicion(point), reason=f"it fails as read, and {slip}")
    if not obstacles:
        return failure
    missing = obstacles[0].cause.missing
    return Judgement(reason=f"it may need words that were not read: {missing}" if obstacles[0].quoted else missing)


class Claims(Protocol):
    def __call__(self, premises: Sequence[Fact]) -> Claim:
        """The step's claim, under these premises."""


@dataclass(frozen=True)
class Inquiry:
    """Into a step that has no proof."""

    around: Surroundings
    facts: Facts
    document: Document
    judge: Judge
    claim_under: Claims
    is_sure: Callable[[Fact], bool]
    sure: Sequence[Fact]
    conditions: Sequence[Fact]
    """What is only possible, and the open lines that may be conditions. A counterexample must meet them too."""

    wider: Sequence[Fact]
    """All that a conditional proof of the step might have used."""
    stands_out: bool
    """The steps around it are proved."""
    offered: Sequence[Fact]
    """The premises of the last try at such a proof."""

    def outcome(self, tried: Outcome, obstacles: list[Obstacle]) -> Outcome:
        """`tried` holds a counterexample under the sure premises, if one was sought and found."""
        failure, claim, slip, met = tried.judgement, self.claim_under(self.sure), None, False
        in_doubt = obstacles or not (failure.counterexample or self.document.answer)
        if in_doubt and not _excuse(obstacles) and (slip := self._signs.slip(obstacles)):
            point = self._point(slip)
            # The step would be conditional if the possible premises proved it, and they do not bear on an exact slip.
            met = bool(point and (slip.is_exact or self._signs.meets_everything))
            failure = Judgement(evidence=point) if point else self._in_full(with_free_values(claim))
            if failure.verdict in HOLDS and with_free_values(claim) == claim:
                return Outcome(failure, claim, tuple(self.sure))
            obstacles = obstacles or [_NO_MODEL] * bool(failure.counterexample)
        if failure.verdict is Verdict.REFUTED:
            if self._rounds(Fraction(1, 2)):
                return Outcome(Judgement(reason=ROUNDED), tried.claim)
            failure, unmet = (failure, []) if met else self._meeting_the_conditions(failure)
            late = [*self._conventions(), *self._unsaid_ranges(slip), *self._lines_above(slip), *unmet]
            if late and not _excuse(late) and (not obstacles or slip is STANDS_OUT):
                slip = self._signs.slip([*late, *obstacles])
            obstacles = [*late, *obstacles]
        else:
            failure = tried.judgement
        if slip and slip.repair:
            failure = replace(failure, repair=failure.repair or to_latex(slip.repair))
        judgement = accusation(failure, obstacles, slip.sign if slip else None)
        if judgement.verdict is not Verdict.UNPROVED or not obstacles:
            whole = (slip.focus or self._signs.widest) if slip and slip.repair else claim if slip else tried.claim
            return replace(tried, judgement=judgement, claim=whole)
        suspected = replace(claim, lemmas=()) if are_remote(obstacles) else None
        if not _excuse(obstacles) and not failure.counterexample and self._signs.seems_true:
            return replace(
                tried, judgement=Judgement(reason=BEYOND_REACH.missing), cause=BEYOND_REACH, suspected=suspected
            )
        return replace(tried, judgement=judgement, binding=True, cause=obstacles[0].cause, suspected=suspected)

    @cached_property
    def _signs(self) -> Signs:
        sure = self.claim_under(self.sure)
        wider, offered = (
            self.claim_under(list(filterfalse(self._is_superseded, facts)))
            for facts in (self.wider, self.offered or self.wider)
        )
        return Signs(self.around, self.facts, self.document, sure, wider, offered, self._holds, self.stands_out)

    def _is_superseded(self, fact: Fact) -> bool:
        """A bound that is not sure gives way to a later hypothesis on its letters that was not read."""
        if self.is_sure(fact) or not all(map(_is_a_bound, fact.formulas)):
            return False
        letters = {letter for name in fact.names for letter in letters_in(name)[:1]}
        return any(
            words.sentence > fact.origin.sentence and not letters.isdisjoint(letters_in(" ".join(formulas)))
            for words, formulas in unread_formulas(self.facts, self.around.cone)
            if words.supposed or words.describes or words.scope.kind is ScopeKind.THEOREM
        )

    @property
    def fails_at_samples(self) -> bool:
        """Under the sure premises alone."""
        return sieve_for(self.claim_under(self.sure), narrowing=False).screen.sees_failure

    def _point(self, slip: Slip) -> Counterexample | None:
        """Only an exact slip may leave a given unmet, for want of a model of it."""
        sieve = sieve_for(with_free_values(slip.focus)) if slip.focus else self._signs.sieve
        others = self.document.other_numbers
        # The proof of a repair has already allowed for symbols of an unknown kind.
        doubted = OtherNumbers(complex=others.complex) if slip.repair else others
        if hidden_tie(sieve.claim) or other_number_in([self.around.goal], doubted):
            return None
        found = sieve.counterexample() if sieve.is_whole or slip.is_exact else None
        return found or (barely(sieve.claim).counterexample() if slip.is_exact and not slip.focus else None)

    def _in_full(self, claim: Claim) -> Judgement:
        """Lemmas cannot rule out a point, but they can rewrite the closed form that would have shown one."""
        found = self.judge(claim, advise=False)
        if found.verdict is Verdict.UNPROVED and any(isinstance(node, Distributed) for node in walk(*claim.givens)):
            return self.judge(replace(claim, lemmas=()), advise=False)
        return found

    def _holds(self, claim: Claim, hasty: bool = False) -> bool:
        return self.judge(claim, refute=False, hasty=hasty or is_equation(claim.goal)).verdict in HOLDS

    def _proves(self, goal: Formula) -> bool:
        return self._holds(replace(self.claim_under(self.sure), goal=goal))

    def _holds_by_itself(self, goal: Formula) -> bool:
        claim, own = self.claim_under(self.sure), symbol_names(goal)
        givens = tuple(given for given in claim.givens if symbol_names(given) <= own)
        return self._holds(replace(claim, goal=goal, givens=givens, lemmas=()), hasty=True)

    def _rounds(self, units: Fraction) -> bool:
        return agrees_when_rounded(self.around.goal, self.around.statement.source, self._proves, units=units)

    def _conventions(self) -> Iterator[Obstacle]:
        """The usual conventions that go unsaid, and under which the step may hold."""
        around, source = self.around, self.around.statement.source
        for convention, reading in other_readings(around.goal, source):
            if not self.document.answer and self._holds(replace(self.claim_under(self.wider), goal=reading)):
                yield Obstacle(Cause(f"it holds if {convention}"), excuses=True)
        if is_run_together(around.statement, self.document.symbols, self._holds_by_itself):
            yield Obstacle(Cause("it holds if it is two formulas, with a line break lost between them"), excuses=True)
        if around.statement.presumes and tells_orders_apart(around.goal):
            yield Obstacle(Cause("its symbols may not commute"), excuses=True)
        for notation in self._described():
            yield Obstacle(Cause(f"the text may give ${notation}$ a meaning of its own"), excuses=True)
        decimals, places = finest_decimals(source)
        if self._rounds(Fraction(1)) or (len(decimals) > 1 and places > 1 and around.cone):
            yield Obstacle(Cause("its decimals may be cut short or rounded"), excuses=True)

    def _described(self) -> Iterator[str]:
        """The constants and functions of the step that unread words speak of by their name alone."""
        used = {_NAMED.get(node.function if isinstance(node, Call) else node) for node in walk(self.around.goal)}
        alone = filter(None, map(_NAME_ALONE.fullmatch, self._in_unread_words))
        return (found[1] for found in alone if found[1] in used)

    @cached_property
    def _in_unread_words(self) -> list[str]:
        return [formula for _, formulas in unread_formulas(self.facts, self.around.cone) for formula in formulas]

    def _lines_above(self, slip: Slip | None) -> Iterator[Obstacle]:
        """A proof is given only the nearest undecided lines, but the step may follow from more of them."""
        lines = self.facts.about(Kind.OPEN, self.around.cone, LINES_ABOVE)[-LINES_ABOVE:]
        if self.around.has_a_full_context or not any(line.binding and line not in self.wider for line in lines):
            return
        claim = self.claim_under([*self.wider, *lines])
        screen = None if slip and slip.is_exact else sieve_for(with_free_values(claim), narrowing=False).screen
        if (screen and screen.has_points and not screen.sees_failure) or self._holds(claim):
            yield Obstacle(Cause("it may follow from the undecided lines above it"), excuses=True)

    def _unsaid_ranges(self, slip: Slip | None) -> Iterator[Obstacle]:
        """Scales, counts and probabilities are often positive, or below 1, without a word being said."""
        around = self.around
        if slip is AGAINST_ITS_CHAIN or (slip and slip.is_exact and not turns_on_signs(around.goal)):
            return
        claim, known = with_free_values(self.claim_under(self.sure)), symbol_names(around.goal) - around.unranged
        # Words that were not read may give the range of a symbol that no bound is stated for.
        bounds = (node for node in walk(*claim.givens) if isinstance(node, Rel) and node.op != "=")
        bounded = {side.name for bound in bounds for side in bound.children if isinstance(side, Sym)}
        spoken = {letter for formula in self._in_unread_words for letter in letters_in(formula)}
        bounded |= known if self.around.has_a_full_context else set()
        known = frozenset(name for name in known if name in bounded or spoken.isdisjoint(letters_in(name)[:1]))
        if slip and not self._signs.sieve.is_whole:
            # The givens that the samples left out may be those that give a sign.
            claim, known = self._signs.sieve.claim, frozenset()
        scales = [
            node
            for node in walk(claim.goal)
            if isinstance(node, Sym)
            and node.name not in known
            and (not node.random or node.name not in around.cone)
            and _may_be_a_scale(node, claim)
        ]
        positive = [Rel(">", each, ZERO) for each in scales]
        small = [Rel("<", each, ONE) for each in scales if each.sort is Sort.REAL and not each.args]
        for added, ranges in ((positive, positive), (small, [*positive, *small])):
            if not added:
                return
            givens = (*claim.givens, *map(self.document.symbols.close, ranges))
            screen = sieve_for(replace(claim, givens=givens), narrowing=slip is not None).screen
            if not screen.sees_failure and (screen.has_points or (ranges is positive and not (slip and slip.is_exact))):
                said = " and ".join(f"${to_latex(each)}$" for each in added[:3])
                cause = Cause(f"it may hold if {said}, which the text does not say", f"Let {said}.")
                yield Obstacle(cause, excuses=True)
                return

    def _meeting_the_conditions(self, failure: Judgement) -> tuple[Judgement, list[Obstacle]]:
        """The failure at a point that also meets what is only possible. What clashes with the sure is not possible."""
        unmet = [
            Obstacle(Cause(f"line {fact.origin.place.line} may be why it holds"))
            for fact in self.conditions
            if opaque_in(*fact.formulas)
        ]
        groups = [list(self.conditions)] if self.conditions else []
        for group in groups:
            names = frozenset().union(*(fact.names for fact in group))
            further = filter(self.is_sure, self.facts.tied_to(names, (Kind.HYPOTHESIS, Kind.DEFINITION))[0])
            again = self.judge(with_free_values(self.claim_under([*further, *self.sure, *group])), advise=False)
            lines = sorted({fact.origin.place.line for fact in group})
            where = f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"
            if again.verdict is Verdict.REFUTED:
                failure = replace(failure, evidence=again.evidence)
            elif again.verdict is Verdict.VACUOUS and len(group) > 1:
                groups += [[fact] for fact in group]
            elif again.verdict in HOLDS:
                cause = Cause(f"it holds given {where}, which the text does not assume here")
                return failure, [Obstacle(cause, excuses=True)]
            elif again.verdict is not Verdict.VACUOUS or trailing_bounds(self.around.statement):
                unmet.append(Obstacle(Cause(f"no counterexample was found that also meets {where}")))
        return failure, unmet


def _is_a_bound(formula: Formula) -> bool:
    body = peel(formula)[1]
    return _is_a_bound(body.conclusion) if isinstance(body, Implies) else isinstance(body, Rel) and body.op != "="


def _excuse(obstacles: Sequence[Obstacle]) -> bool:
    return any(obstacle.excuses for obstacle in obstacles)


def _may_be_a_scale(symbol: Sym, claim: Claim) -> bool:
    is_number = symbol.sort is not Sort.MATRIX and ALL not in walk(symbol)
    return is_number and (bool(symbol.args) or symbol in claim.goal.free)
