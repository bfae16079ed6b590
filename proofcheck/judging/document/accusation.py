"""The one place where a step of a document is accused, and the evidence that it weighs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Protocol

from proofcheck.judging.advice.free_values import with_free_values
from proofcheck.judging.advice.near_misses import near_miss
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
from proofcheck.terms import ONE, ZERO, Claim, Formula, Rel, Sort, Sym, chained, symbol_names, walk
from proofcheck.terms.latex import to_latex

ROUNDED = "the two sides agree to the printed digits"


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

    def outcome(self, tried: Outcome, obstacles: list[Obstacle]) -> Outcome:
        """`tried` holds a counterexample under the sure premises, if one was sought and found."""
        failure, repair, slip = tried.judgement, None, None
        if obstacles and not any(obstacle.excuses for obstacle in obstacles):
            repair, slip = self._slip()
            if slip:
                failure = self.judge(with_free_values(self.claim_under(self.sure)), advise=False)
        if failure.verdict is Verdict.REFUTED:
            if self._rounds(Fraction(1, 2)):
                return Outcome(Judgement(reason=ROUNDED), tried.claim)
            failure, unmet = self._meeting_the_conditions(failure)
            late = [*self._conventions(), *unmet]
            if late and not obstacles and not any(obstacle.excuses for obstacle in late):
                repair, slip = self._slip()
            obstacles = [*late, *obstacles]
        elif failure is not tried.judgement:
            failure = tried.judgement
        if repair and not opaque_in(self.around.goal):
            failure = replace(failure, repair=failure.repair or to_latex(repair))
        judgement = accusation(failure, obstacles, slip)
        doubted = judgement.verdict is Verdict.UNPROVED and bool(obstacles)
        return replace(tried, judgement=judgement, binding=doubted, cause=obstacles[0].cause if doubted else None)

    def _slip(self) -> tuple[Formula | None, str | None]:
        """The step as it may have been meant, and the evidence of a slip in words."""
        statement = self.around.statement
        alone = not (
            (statement.sure and statement.asserted) or statement.arrow or statement.before or statement.continued
        )
        # Words that were not read may quote a false formula in passing, or say when or how nearly a bound holds.
        if alone and not (statement.display and is_equation(self.around.goal)):
            return None, None
        if repair := self._near_miss():
            return repair, "one small edit makes it true"
        return None, "the chain holds without the row" if self._is_needless() else None

    def _near_miss(self) -> Formula | None:
        around, goal = self.around, self.around.goal
        left, right = sides_of(around, self.facts)
        if not isinstance(goal, Rel) or len((left ^ right) & around.undeclared) > 1:
            return None
        claim = with_free_values(self.claim_under(self.sure))
        exact = bool(opaque_in(goal) or (left ^ right) & around.undeclared)
        return near_miss(claim, lambda edit: self._holds(replace(claim, goal=edit)), exact=exact)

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
            bool(wide)
            and not opaque_in(goal)
            and Screen(self.claim_under(self.sure)).sees_failure
            and any(map(self._proves, wide))
        )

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


def _may_be_a_scale(symbol: Sym, claim: Claim) -> bool:
    """Scales, counts and probabilities are often positive without a word being said."""
    return symbol.sort is not Sort.MATRIX and (bool(symbol.args) or symbol in claim.goal.free)
