"""The one place where a step of a document is accused, and the evidence that it weighs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Protocol

from proofcheck.judging.advice.free_values import with_free_values
from proofcheck.judging.advice.near_misses import near_miss
from proofcheck.judging.advice.sieve import Sieve, at_one_entry
from proofcheck.judging.claim.conventions import other_readings
from proofcheck.judging.document.facts import Fact, Facts, Kind
from proofcheck.judging.document.obstacles import Obstacle, Surroundings, opaque_in, sides_of
from proofcheck.judging.document.outcome import Outcome
from proofcheck.judging.document.rounding import agrees_when_rounded, finest_decimals
from proofcheck.judging.document.trailing_reasons import trailing_bounds
from proofcheck.judging.verdicts import HOLDS, Cause, Judge, Judgement, Suspicion, Verdict
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.outline import Document
from proofcheck.refute.search.screen import Screen
from proofcheck.terms import (
    NEGATED,
    ONE,
    ZERO,
    Add,
    Claim,
    Div,
    Formula,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sort,
    Sym,
    call,
    chained,
    sub,
    symbol_names,
    walk,
)
from proofcheck.terms.latex import to_latex

ROUNDED = "the two sides agree to the printed digits"
BEYOND_REACH = Cause("it holds at every point that was tried, but no proof was found; a line in between may give one")
_STANDS_OUT = "the steps around it are proved from what was read"


def accusation(failure: Judgement, obstacles: Sequence[Obstacle], slip: str | None) -> Judgement:
    """With no obstacle, a counterexample refutes. Past one, it gives a suspicion, only with evidence of a `slip`."""
    point = failure.counterexample
    if point and not obstacles:
        return failure
    if point and slip and not any(obstacle.excuses for obstacle in obstacles):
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

    def outcome(self, tried: Outcome, obstacles: list[Obstacle]) -> Outcome:
        """`tried` holds a counterexample under the sure premises, if one was sought and found."""
        failure, claim, repair, slip = tried.judgement, self.claim_under(self.sure), None, None
        if obstacles and not any(obstacle.excuses for obstacle in obstacles):
            repair, slip = self._slip(obstacles)
            if slip:
                failure = self.judge(with_free_values(claim), advise=False)
            if (
                failure.verdict in HOLDS
                and with_free_values(claim).givens == claim.givens
                and not opaque_in(claim.goal)
            ):
                return Outcome(failure, claim, tuple(self.sure))
        if failure.verdict is Verdict.REFUTED:
            if self._rounds(Fraction(1, 2)):
                return Outcome(Judgement(reason=ROUNDED), tried.claim)
            failure, unmet = self._meeting_the_conditions(failure)
            late = [*self._conventions(), *unmet]
            if late and (not obstacles or slip is _STANDS_OUT) and not any(obstacle.excuses for obstacle in late):
                repair, slip = self._slip([*late, *obstacles])
            obstacles = [*late, *obstacles]
        elif failure is not tried.judgement:
            failure = tried.judgement
        if repair and not opaque_in(self.around.goal):
            failure = replace(failure, repair=failure.repair or to_latex(repair))
        judgement = accusation(failure, obstacles, slip)
        if judgement.verdict is not Verdict.UNPROVED or not obstacles:
            return replace(
                tried, judgement=judgement, claim=self._sampled[0] if repair else claim if slip else tried.claim
            )
        if not any(obstacle.excuses for obstacle in obstacles) and not failure.counterexample and self._seems_true:
            return replace(
                tried,
                judgement=Judgement(reason=BEYOND_REACH.missing),
                cause=BEYOND_REACH,
                suspected=claim if _are_remote(obstacles) else None,
            )
        suspected = claim if _are_remote(obstacles) else None
        return replace(tried, judgement=judgement, binding=True, cause=obstacles[0].cause, suspected=suspected)

    @cached_property
    def _sampled(self) -> tuple[Claim, Sieve]:
        """The step under the most premises that points are found for."""
        for premises in (self.wider, self.sure) if set(self.wider) - set(self.sure) else (self.sure,):
            claim = self.claim_under(premises)
            sieve = Sieve(at_one_entry(with_free_values(claim)))
            if sieve.screen.has_points:
                break
        return claim, sieve

    @property
    def fails_at_samples(self) -> bool:
        """Under the sure premises alone."""
        return Sieve(at_one_entry(self.claim_under(self.sure))).screen.sees_failure

    @property
    def _seems_true(self) -> bool:
        return self._sampled[1].screen.has_points and not self._sampled[1].screen.sees_failure

    def _slip(self, obstacles: Sequence[Obstacle]) -> tuple[Formula | None, str | None]:
        """The step as it may have been meant, and the evidence of a slip in words."""
        statement, goal = self.around.statement, self.around.goal
        if self._miscalculates():
            return None, "its arithmetic is wrong"
        linked = statement.arrow or statement.before or statement.continued
        # Words that were not read may quote a false formula in passing, or say when or how nearly a bound holds.
        if not (linked or (statement.sure and statement.asserted) or (statement.display and is_equation(goal))):
            return None, None
        if repair := self._near_miss():
            return repair, "one small edit makes it true"
        if self._is_needless():
            return None, "the chain holds without the row"
        if self._never_holds():
            return None, "it holds at no value that the text allows"
        return None, _STANDS_OUT if self.stands_out and _are_remote(obstacles) else None

    def _miscalculates(self) -> bool:
        """Whether a calculation in numerals gives a result that is wrong by more than its last digit."""
        goal = self.around.goal
        if not (isinstance(goal, Rel) and goal.op == "=" and isinstance(goal.rhs, Num)) or isinstance(goal.lhs, Num):
            return False
        if not all(isinstance(node, Num | Add | Mul | Neg | Div | Pow) for node in walk(goal.lhs)):
            return False
        exact = not any(isinstance(node, Div | Pow) for node in walk(goal.lhs))
        return (
            exact
            or goal.rhs.value.denominator > 1
            or self._proves(Rel(">=", call("abs", sub(goal.lhs, goal.rhs)), ONE))
        )

    def _near_miss(self) -> Formula | None:
        around = self.around
        left, right = sides_of(around, self.facts)
        lacking = (left ^ right) & around.undeclared if isinstance(around.goal, Rel) else frozenset()
        if len(lacking) > 1:
            return None
        whole, sieve = self._sampled
        claim = at_one_entry(with_free_values(whole))
        exact = bool(opaque_in(around.goal) or lacking)
        # A text may try several values, so a number is no slip for differing from one that is only possible.
        valued = isinstance(around.goal, Rel) and is_equation(around.goal) and isinstance(around.goal.rhs, Num)
        grounds = at_one_entry(with_free_values(self.claim_under(self.sure))) if valued else claim
        return near_miss(claim, sieve, lambda edit: self._holds(replace(grounds, goal=edit)), exact=exact)

    def _is_needless(self) -> bool:
        """Whether the chain of equations holds without a row that this link, and so the next one too, fails on."""
        statement, goal = self.around.statement, self.around.goal
        left, right = sides_of(self.around, self.facts)
        if goal is not statement.formula or not is_equation(goal) or (left ^ right) & self.around.undeclared:
            return False
        pairs = [
            (statement.before, statement),
            *((statement, each) for each in statement.side if each.before is statement),
        ]
        spans = (
            chained(first.formula, second.formula)
            for first, second in pairs
            if first and first.formula and second.formula
        )
        wide = [span for span in spans if isinstance(span, Rel) and span.op == "=" and span.lhs is not span.rhs]
        return (
            bool(wide) and not opaque_in(goal) and self._sampled[1].screen.sees_failure and any(map(self._proves, wide))
        )

    def _never_holds(self) -> bool:
        """No special case can then rescue it. A lone letter on one side may be getting a new value."""
        goal = self.around.goal
        if not isinstance(goal, Rel) or opaque_in(goal) or self.around.undeclared or not self.around.cone:
            return False
        if isinstance(goal.lhs, Sym) or symbol_names(goal.lhs) != symbol_names(goal.rhs):
            return False
        return self._sampled[1].screen.sees_failure and self._proves(Rel(NEGATED[goal.op], goal.lhs, goal.rhs))

    def _holds(self, claim: Claim) -> bool:
        return self.judge(claim, refute=False).verdict in HOLDS

    def _proves(self, goal: Formula) -> bool:
        return self._holds(replace(self.claim_under(self.sure), goal=goal))

    def _rounds(self, units: Fraction) -> bool:
        return agrees_when_rounded(self.around.goal, self.around.statement.source, self._proves, units=units)

    def _conventions(self) -> Iterator[Obstacle]:
        """The usual conventions that go unsaid, and under which the step may hold."""
        around, source = self.around, self.around.statement.source
        for convention, reading in other_readings(around.goal, source):
            if not self.document.answer and self._proves(reading):
                yield Obstacle(Cause(f"it holds if {convention}"), excuses=True)
        decimals, places = finest_decimals(source)
        if self._rounds(Fraction(1)) or (len(decimals) > 1 and places > 1 and around.cone):
            yield Obstacle(Cause("its decimals may be cut short or rounded"), excuses=True)
        claim = with_free_values(self.claim_under(self.sure))
        known = symbol_names(around.goal) - around.unranged
        scales = [
            node
            for node in walk(claim.goal)
            if isinstance(node, Sym)
            and node.name not in known
            and (not node.random or node.name not in around.cone)
            and _may_be_a_scale(node, claim)
        ]
        if scales:
            close = self.document.symbols.close
            positive = [Rel(">", each, ZERO) for each in scales]
            small = [Rel("<", each, ONE) for each in scales if each.sort is Sort.REAL and not each.args]
            for ranges in (positive, [*positive, *small]) if small else (positive,):
                screen = Screen(replace(claim, givens=(*claim.givens, *map(close, ranges))))
                if not screen.sees_failure and (screen.has_points or ranges is positive):
                    said = " and ".join(
                        f"${to_latex(each)}$" for each in (positive if ranges is positive else small)[:3]
                    )
                    yield Obstacle(
                        Cause(f"it may hold if {said}, which the text does not say", f"Let {said}."), excuses=True
                    )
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
                return failure, [
                    Obstacle(Cause(f"it holds given {where}, which the text does not assume here"), excuses=True)
                ]
            elif again.verdict is not Verdict.VACUOUS or trailing_bounds(self.around.statement):
                unmet.append(Obstacle(Cause(f"no counterexample was found that also meets {where}")))
        return failure, unmet


def _are_remote(obstacles: Sequence[Obstacle]) -> bool:
    return all(obstacle.remote and not obstacle.excuses for obstacle in obstacles)


def _may_be_a_scale(symbol: Sym, claim: Claim) -> bool:
    """Scales, counts and probabilities are often positive without a word being said."""
    return symbol.sort is not Sort.MATRIX and (bool(symbol.args) or symbol in claim.goal.free)
