"""The signs that a step which fails as read is a slip, and does not merely rest on something that was not read."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Protocol

from proofcheck.judging.advice.free_values import freed, restored, with_free_values
from proofcheck.judging.advice.near_misses import Latitude, NearMiss, near_miss
from proofcheck.judging.advice.properties import drops_a_part
from proofcheck.judging.advice.rewordings import letters_in
from proofcheck.judging.advice.sieve import Sieve, at_one_entry, sieve_for
from proofcheck.judging.advice.variants import REVERSED
from proofcheck.judging.document.accusing.chains import following, inner_rows, opposed_to
from proofcheck.judging.document.accusing.copying import miscopy
from proofcheck.judging.document.accusing.focus import in_focus
from proofcheck.judging.document.accusing.usual_signs import with_usual_signs
from proofcheck.judging.document.facts import Facts, Kind
from proofcheck.judging.document.obstacles import Obstacle, Surroundings, opaque_in
from proofcheck.kernel.sorts import is_integer
from proofcheck.prove.engine.relevance import marks
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.outline import Document, Remark, Role, Statement
from proofcheck.refute.definitions import peel
from proofcheck.refute.search.screen import CLEAR_FAILURE
from proofcheck.terms import (
    INF,
    NEGATED,
    ONE,
    Add,
    Big,
    Claim,
    Div,
    Formula,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Tends,
    Term,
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


@dataclass(frozen=True)
class Slip:
    sign: str
    """The evidence, in words."""
    repair: Formula | None = None
    """The step as it may have been meant, which the kernel has proved."""
    is_exact: bool = False
    """The evidence stands whatever further hypotheses there may be."""
    sieve: Sieve | None = None
    """The step under the few premises with which the repair was found."""


AGAINST_ITS_CHAIN = Slip("its chain both rises and falls", is_exact=True)
STANDS_OUT = Slip("the steps around it are proved from what was read")


class Holds(Protocol):
    def __call__(self, claim: Claim, hasty: bool = False) -> bool:
        """Whether a short search proves the claim, perhaps under conditions."""


def are_remote(obstacles: Sequence[Obstacle]) -> bool:
    return all(obstacle.remote and not obstacle.excuses for obstacle in obstacles)


def unread_formulas(facts: Facts, cone: frozenset[str]) -> Iterator[tuple[Remark, list[str]]]:
    """The unread words that may bear on these symbols, each with the LaTeX of the formulas in it."""
    for words in (fact.origin for fact in facts.about(Kind.UNREAD, [None, *cone])):
        if isinstance(words, Remark):
            yield words, _FORMULA.findall(words.text)


@dataclass(frozen=True)
class Signs:
    around: Surroundings
    facts: Facts
    document: Document
    sure: Claim
    wider: Claim
    """With all that a conditional proof of the step might have used."""
    offered: Claim
    """With the premises that the last try at such a proof had, which also guess at what the text leaves unsaid."""
    holds: Holds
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
        put_forward = statement.asserted and (statement.sure or statement.display or closed)
        if not (linked or put_forward or (statement.display and is_equation(goal))):
            return None
        found = self._near_miss(closed=closed)
        if found := found if found and found.repair else self._near_miss_in_focus() or found:
            return found
        if self._runs_against_its_chain():
            return AGAINST_ITS_CHAIN
        if found := self._miscopy():
            return found
        if self._is_another_setting:
            return None
        if self._is_needless():
            return Slip("the chain holds without the row", is_exact=True)
        if self._never_holds():
            return Slip("it holds at no value that the text allows")
        return STANDS_OUT if self.stands_out and closed and not self._follows_a_gap() else None

    @cached_property
    def sieve(self) -> Sieve:
        """The step under the most premises that points are found for."""
        own = symbol_names(self.around.goal) | self.around.cone
        close = tuple(each for each in self.wider.givens if each in self.sure.givens or symbol_names(each) <= own)
        claims = (
            (self.sure,) if self._is_another_setting else (self.wider, replace(self.wider, givens=close), self.sure)
        )
        return sieve_for(*(with_free_values(with_usual_signs(claim, self.around.unranged)) for claim in claims))

    @property
    def widest(self) -> Claim:
        """The step under all that an edit of it may rest on."""
        return self.sure if self._is_another_setting else self.wider

    @property
    def meets_everything(self) -> bool:
        """Whether the sieve's points also meet what is only possible."""
        return self.sieve.is_whole and set(map(freed, self.wider.givens)) <= set(self.sieve.claim.givens)

    @property
    def seems_true(self) -> bool:
        return self.sieve.screen.has_points and not self.sieve.screen.sees_failure

    @cached_property
    def _is_another_setting(self) -> bool:
        """A text may try several values or formulas, so one is no slip for differing from what is only possible."""
        statement = self.around.statement
        possible = set(self.wider.givens).difference(self.sure.givens)
        if not possible:
            return False
        settings = (each for each in possible if isinstance(each, Rel) and each.op == "=" and isinstance(each.rhs, Num))
        if any(each.lhs in self.around.goal.free for each in settings):
            return True
        chain = (each.formula for each in (statement, statement.before, *following(statement)) if each)
        equations = [each for each in chain if isinstance(each, Rel) and each.op == "="]
        alone = not (statement.before or statement.continued)
        return any(isinstance(each.rhs, Num) or (alone and isinstance(each.lhs, Sym)) for each in equations)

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
            exact
            or goal.rhs.value.denominator > 1
            or self._proves(Rel(">=", call("abs", sub(goal.lhs, goal.rhs)), ONE))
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
        return is_large and self._proves(replace(goal, kind="limit", value=INF, body=slower))

    def _near_miss(self, *, closed: bool) -> Slip | None:
        claims = [at_one_entry(each) for each in ((self.sure,) if self._is_another_setting else self._grounds())]
        goal = claims[0].goal

        tried: list[Formula] = []

        def proves(edit: Formula) -> bool:
            """Only the likeliest edit is worth more than a hasty search."""
            tried.append(edit)
            return any(self.holds(replace(claim, goal=restored(edit, goal)), len(tried) > 1) for claim in claims)

        latitude = Latitude(closed, self._strays(), self._bounds(goal))
        found = near_miss(freed(goal), self.sieve, proves, latitude)
        if found is None or (self.document.answer and not found.is_proved):
            return None
        # Lines that are only possible may tie two symbols in a way that the author does not mean here.
        rewrites = not closed and marks(found.goal) != marks(freed(goal))
        if found.is_exact and (rewrites or not found.is_proved) and not self._is_identity(found.goal):
            return None
        if not closed and self._is_a_further_statement(found):
            return None
        sign = "one small edit makes it " + ("true" if found.is_proved else "hold at every point that was tried")
        return Slip(sign, restored(found.goal, goal) if found.is_proved else None, found.is_exact)

    def _near_miss_in_focus(self) -> Slip | None:
        pooled = replace(self.offered, givens=(*self.offered.givens, *self.wider.givens))
        whole = self.sure if self._is_another_setting or self.document.answer else pooled
        body = peel(whole.goal)[1]
        # A bound with room to spare under all the premises needs one of those that the focus leaves out.
        has_room = self.seems_true and self.sieve.screen.mean_gap > CLEAR_FAILURE
        if not isinstance(body, Rel) or (has_room and body.op != "="):
            return None
        left, right = (symbol_names(side) for side in body.children)
        named = [fact for fact in self.around.tied if fact.defines in left ^ right]
        named = [fact for fact in named if fact.names <= left | right] or named
        definitions = [each for fact in named for each in fact.formulas if each in self.sure.givens]
        claim = at_one_entry(with_usual_signs(in_focus(whole, definitions), self.around.unranged))
        if set(map(freed, claim.givens)) == set(self.sieve.claim.givens):
            return None
        goal, sieve = claim.goal, sieve_for(with_free_values(claim))

        def proves(edit: Formula) -> bool:
            grounds = dict.fromkeys((tuple(each for each in claim.givens if each in self.sure.givens), claim.givens))
            return any(self.holds(replace(claim, goal=restored(edit, goal), givens=givens)) for givens in grounds)

        found = near_miss(freed(goal), sieve, proves, Latitude(False, self._strays(), self._bounds(goal)))
        if not (found and found.is_proved) or self._is_a_further_statement(found) or self.holds(self.wider):
            return None
        return Slip("one small edit makes it true", restored(found.goal, goal), found.is_exact, sieve)

    def _bounds(self, goal: Formula) -> list[Term]:
        if not isinstance(goal, Rel) or goal.op not in REVERSED:
            return []
        lines = (peel(each)[1] for each in (*self.wider.givens, *self.wider.lemmas))
        return [
            freed(line.rhs) for line in lines if isinstance(line, Rel) and (line.op, line.lhs) == (goal.op, goal.lhs)
        ]

    def _runs_against_its_chain(self) -> bool:
        """A chain that rises and falls shows nothing. Of two links that point apart, either may be the one to turn."""
        against = opposed_to(self.around.statement)
        if len(against) != 1:
            return bool(against)
        (other,) = against
        if self._proves(other):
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

    def _is_a_further_statement(self, found: NearMiss) -> bool:
        """Whether a step that stands alone may be meant to differ from the earlier line that its edit comes to.

        It may give a name a new formula, be the other half of an equality, or be one more condition on unknowns.
        """
        statement, edit = self.around.statement, found.goal
        if statement.before or statement.continued:
            return False
        earlier = [node for node in walk(*self.wider.givens, *self.wider.lemmas) if isinstance(node, Rel)]
        if edit.op == "=":
            given = (node.rhs for node in walk(*self.wider.givens) if isinstance(node, Rel) and node.op == "=")
            return isinstance(edit.lhs, Sym) and edit.rhs in given
        if Rel(REVERSED[edit.op], edit.lhs, edit.rhs) is freed(peel(self.around.goal)[1]):
            return any(freed(each) in (edit, Rel(REVERSED[edit.op], edit.rhs, edit.lhs)) for each in earlier)
        return not found.is_exact and symbol_names(self.around.goal) <= self.around.undeclared

    def _grounds(self) -> list[Claim]:
        """A search among few premises finds what one among many misses, so the step's own are tried first."""
        own = symbol_names(self.around.goal)
        close = tuple(given for given in self.wider.givens if len(symbol_names(given) - own) <= 1)
        return [
            with_usual_signs(each, self.around.unranged)
            for each in (replace(self.wider, givens=close, lemmas=()), self.wider, self.offered)
        ]

    def _is_identity(self, edit: Rel) -> bool:
        """Undecided lines may be misread, and samples cut a series short and give all inner sums one length.

        Each of these can make two terms agree that should not.
        """
        sieve = sieve_for(with_free_values(self.sure))
        sums = [node for node in walk(edit, *sieve.claim.givens) if isinstance(node, Big)]
        endless = any(each.upper is INF and symbol_names(each.body) & sieve.claim.domains.keys() for each in sums)
        ragged = any(isinstance(each.upper, Sym) and each.upper.args for each in sums)
        return not (endless or ragged) and bool(sieve.plausible([edit]))

    def _strays(self) -> frozenset[str]:
        """The letters that one inner row brings in among others, that the next drops, and that no equation has."""
        equated = symbol_names(*(each for each in self.sure.givens if is_equation(peel(each)[1])))
        rows = ((symbol_names(row.before.rhs), symbol_names(row.span)) for row in inner_rows(self.around.statement))
        return frozenset().union(*(own - ends for own, ends in rows if len(own & ends) > len(own - ends))) - equated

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
        return self.sieve.screen.sees_failure and self._proves(Rel(NEGATED[goal.op], goal.lhs, goal.rhs))

    def _proves(self, goal: Formula) -> bool:
        return self.holds(replace(self.sure, goal=goal))
