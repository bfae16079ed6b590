"""The signs that a step which fails as read is a slip, and does not merely rest on something that was not read."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from proofcheck.judging.advice.free_values import freed
from proofcheck.judging.advice.properties import drops_a_part
from proofcheck.judging.advice.rewordings import letters_in
from proofcheck.judging.advice.sieve import at_one_entry
from proofcheck.judging.advice.variants import REVERSED
from proofcheck.judging.document.accusing.chains import inner_rows, is_a_sandwich, opposed_to
from proofcheck.judging.document.accusing.copying import miscopy
from proofcheck.judging.document.accusing.grounds import Grounds, Slip
from proofcheck.judging.document.accusing.one_edit import one_edit_away
from proofcheck.judging.document.facts import Facts, Kind
from proofcheck.judging.document.obstacles import Obstacle, opaque_in
from proofcheck.kernel.sorts import is_integer
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.outline import Remark, Role, Statement
from proofcheck.refute.definitions import peel
from proofcheck.terms import (
    INF,
    NEGATED,
    ONE,
    Add,
    Div,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Tends,
    call,
    num,
    sub,
    symbol_names,
    walk,
)

LEAST_POWER = Fraction(1, 20)
"""Authors leave logarithms out of a bound on growth, so one is wrong only by at least this power."""
_FORMULA = re.compile(r"\$([^$]+)\$")
_RELATION = re.compile(r"[=<>≤≥≠]|\\(?:[lgn]eq?|sim|succeq|preceq)(?![A-Za-z])")


AGAINST_ITS_CHAIN = Slip("its chain both rises and falls", is_exact=True)
STANDS_OUT = Slip("the steps around it are proved from what was read")


def are_remote(obstacles: Sequence[Obstacle]) -> bool:
    return all(obstacle.remote and not obstacle.excuses for obstacle in obstacles)


def unread_formulas(facts: Facts, cone: frozenset[str]) -> Iterator[tuple[Remark, list[str]]]:
    """The unread words that may bear on these symbols, each with the LaTeX of the formulas in it."""
    for words in (fact.origin for fact in facts.about(Kind.UNREAD, [None, *cone])):
        if isinstance(words, Remark):
            yield words, _FORMULA.findall(words.text)


@dataclass(frozen=True)
class Signs(Grounds):
    stands_out: bool
    """The steps around it are proved."""

    def slip(self, obstacles: Sequence[Obstacle]) -> Slip | None:
        statement, goal = self.around.statement, peel(self.around.goal)[1]
        # Two bare numbers are the ends of separate remarks, as in "at least 0" and "below 0", far sooner than a slip.
        if all(isinstance(side, Num) for side in goal.children):
            return None
        if self._miscalculates():
            return Slip("its arithmetic is wrong")
        if self._misjudges_growth():
            return Slip("it fails for large values whatever else holds, and by more than logarithms")
        closed = are_remote(obstacles) and not self._is_qualified()
        linked = statement.arrow or statement.before or statement.continued
        # Words that were not read may quote a false formula in passing, or say when or how nearly a bound holds.
        put_forward = statement.sure or (statement.asserted and (statement.display or closed))
        if not (linked or put_forward or (statement.display and is_equation(goal))) or is_a_sandwich(statement):
            return None
        if found := one_edit_away(self, closed=closed):
            return found
        if self._runs_against_its_chain():
            return AGAINST_ITS_CHAIN
        if found := self._miscopy():
            return found
        if self.is_another_setting:
            return None
        if self._is_needless():
            return Slip("the chain holds without the row", is_exact=True)
        if self._never_holds():
            return Slip("it holds at no value that the text allows")
        return STANDS_OUT if self.stands_out and closed and not self._follows_a_gap() else None

    def _is_qualified(self) -> bool:
        """Whether words that were not read hold a relation about its symbols, or name one in its own sentence.

        To name one anywhere is enough if the step only drops a part, which those words may say is nothing.
        """
        statement, cone, goal = self.around.statement, self.around.cone, peel(self.around.goal)[1]
        drops = isinstance(goal, Rel) and goal.op == "=" and drops_a_part(goal)
        letters = {name.strip("{}") for name in cone}
        read: defaultdict[int, set[str]] = defaultdict(set)
        for each in self.document.entries:
            if isinstance(each, Statement) and each.formula and each.role in (Role.DEFINITION, Role.HYPOTHESIS):
                read[each.sentence].add(each.source)
        for words, formulas in unread_formulas(self.facts, cone):
            about = [each for each in formulas if letters.intersection(letters_in(each)) or words.names & cone]
            stated = (each for each in about if each != statement.source and each not in read[words.sentence])
            if any(drops or words.sentence == statement.sentence or _RELATION.search(each) for each in stated):
                return True
        return False

    def _follows_a_gap(self) -> bool:
        """An earlier line in its symbols that fails too shows that the text says more of them than was read."""
        earlier = self.facts.about(Kind.OPEN, self.around.cone)
        return any(fact.binding and fact.origin not in self.around.statement.side for fact in earlier)

    def _miscalculates(self) -> bool:
        """Whether a calculation in numerals gives a result that is wrong by more than its last digit."""
        goal = self.around.goal
        if not (isinstance(goal, Rel) and goal.op == "=" and isinstance(goal.rhs, Num)) or isinstance(goal.lhs, Num):
            return False
        if not all(isinstance(node, Num | Add | Mul | Neg | Div | Pow) for node in walk(goal.lhs)):
            return False
        exact = not any(isinstance(node, Div | Pow) for node in walk(goal.lhs))
        return (
            exact or goal.rhs.value.denominator > 1 or self.proves(Rel(">=", call("abs", sub(goal.lhs, goal.rhs)), ONE))
        )

    def _misjudges_growth(self) -> bool:
        """Whether it bounds the growth of a formula in one large variable, and is wrong by a power of that."""
        goal = self.around.goal
        if not isinstance(goal, Tends) or goal.kind == "limit" or goal.target is not INF or symbol_names(goal):
            return False
        lower_bounds = (each for each in self.wider.givens if isinstance(each, Rel) and each.op in (">", ">="))
        ends = (each.rhs for each in lower_bounds if symbol_names(each.lhs) == {goal.index.name})
        is_large = is_integer(goal.index) or any(isinstance(end, Num) and end.value >= 1 for end in ends)
        slower = Div(goal.body, Pow(goal.index, num(LEAST_POWER)))
        return is_large and self.proves(replace(goal, kind="limit", value=INF, body=slower))

    def _runs_against_its_chain(self) -> bool:
        """A chain that rises and falls shows nothing. Of two links that point apart, either may be the one to turn."""
        against = opposed_to(self.around.statement)
        if len(against) != 1:
            return bool(against)
        (other,) = against
        if self.proves(other):
            return True
        turned = replace(self.wider, goal=replace(other, op=REVERSED[other.op]))
        return not (self.document.answer or self.holds(turned, hasty=True))

    def _miscopy(self) -> Slip | None:
        """A definition may hold what makes up for the change, so none that the link unfolds may have its letters."""
        written, goal = self.around.statement.written, peel(self.around.goal)[1]
        found = miscopy(*written.latex) if written and not self.document.answer else None
        if found is None or not self.sieve.screen.sees_failure:
            return None
        left, right = (symbol_names(side) for side in goal.children) if isinstance(goal, Rel) else (set(), set())
        unfolded = self.facts.tied_to(frozenset(left ^ right), (Kind.DEFINITION,))[0]
        if found.letters <= {letter for fact in unfolded for name in fact.names for letter in letters_in(name)}:
            return None
        return Slip(f"it has ${found.new}$ for the ${found.old}$ that it carries over", is_exact=True)

    def _is_needless(self) -> bool:
        """Whether the chain holds without a row on which both of its links fail."""
        statement, goal = self.around.statement, self.around.goal
        if goal is not statement.formula or not self.sieve.screen.sees_failure:
            return False
        own = peel(goal)[1]
        for before, after, span in inner_rows(statement):
            if span.lhs is span.rhs or not symbol_names(freed(before.rhs)) <= symbol_names(freed(span)):
                continue
            other = freed(after if before is own else before)
            may_hold = list(self.sieve.plausible([other, freed(span)])) == [freed(span)]
            if may_hold and self.holds(replace(at_one_entry(self.sure), goal=span), hasty=True):
                return True
        return False

    def _never_holds(self) -> bool:
        """No special case can then rescue it. A lone letter on one side may be getting a new value."""
        goal = self.around.goal
        if not isinstance(goal, Rel) or opaque_in(goal) or self.around.undeclared or not self.around.cone:
            return False
        if isinstance(goal.lhs, Sym) or symbol_names(goal.lhs) != symbol_names(goal.rhs):
            return False
        return self.sieve.screen.sees_failure and self.proves(Rel(NEGATED[goal.op], goal.lhs, goal.rhs))
