"""The signs that a step which fails as read is a slip, and does not merely rest on something that was not read."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from proofcheck.judging.advice.free_values import freed, restored, with_free_values
from proofcheck.judging.advice.near_misses import Latitude, near_miss
from proofcheck.judging.advice.rewordings import letters_in
from proofcheck.judging.advice.sieve import Sieve, at_one_entry, sieve_for
from proofcheck.judging.document.facts import Facts, Kind
from proofcheck.judging.document.obstacles import Obstacle, Surroundings, opaque_in, sides_of
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.prove.engine.relevance import marks
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.outline import Document, Remark, Statement
from proofcheck.terms import (
    INF,
    NEGATED,
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Claim,
    Div,
    Formula,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    call,
    chained,
    sub,
    symbol_names,
    variables,
    walk,
)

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


STANDS_OUT = Slip("the steps around it are proved from what was read")


def are_remote(obstacles: Sequence[Obstacle]) -> bool:
    return all(obstacle.remote and not obstacle.excuses for obstacle in obstacles)


@dataclass(frozen=True)
class Signs:
    around: Surroundings
    facts: Facts
    document: Document
    sure: Claim
    wider: Claim
    """With all that a conditional proof of the step might have used."""
    holds: Callable[[Claim], bool]
    stands_out: bool
    """The steps around it are proved."""

    def slip(self, obstacles: Sequence[Obstacle]) -> Slip | None:
        statement, goal = self.around.statement, self.around.goal
        if self._miscalculates():
            return Slip("its arithmetic is wrong")
        closed = are_remote(obstacles) and not self._is_qualified()
        linked = statement.arrow or statement.before or statement.continued
        # Words that were not read may quote a false formula in passing, or say when or how nearly a bound holds.
        put_forward = statement.asserted and (statement.sure or statement.display or closed)
        if not (linked or put_forward or (statement.display and is_equation(goal))):
            return None
        if found := self._near_miss(closed=closed):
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
        claims = (self.sure,) if self._is_another_setting else (self.wider, self.sure)
        return sieve_for(*(with_free_values(self._with_usual_signs(claim)) for claim in claims))

    def _with_usual_signs(self, claim: Claim) -> Claim:
        """A letter with no stated range is taken for positive under a logarithm, or in the base of a real power."""
        powers = (node.base for node in walk(claim.goal) if isinstance(node, Pow) and not is_integer(node.exponent))
        logarithms = (node for node in walk(claim.goal) if isinstance(node, Call) and node.function == "log")
        letters = (each for each in variables(*powers, *logarithms) if each in claim.goal.free and not is_matrix(each))
        positive = [Rel(">", each, ZERO) for each in letters if each.name in self.around.unranged and not each.random]
        return replace(claim, givens=(*claim.givens, *positive))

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
        chain = (each.formula for each in (statement, statement.before, *self._following()) if each)
        equations = [each for each in chain if isinstance(each, Rel) and each.op == "="]
        alone = not (statement.before or statement.continued)
        return any(isinstance(each.rhs, Num) or (alone and isinstance(each.lhs, Sym)) for each in equations)

    def _is_qualified(self) -> bool:
        """Whether words that were not read hold a relation about its symbols, or name one in its own sentence."""
        statement, cone = self.around.statement, self.around.cone
        letters = {name.strip("{}") for name in cone}
        for words in (fact.origin for fact in self.facts.about(Kind.UNREAD, [None, *cone])):
            formulas = _FORMULA.findall(words.text) if isinstance(words, Remark) else []
            about = [each for each in formulas if letters.intersection(letters_in(each)) or words.names & cone]
            stated = (each for each in about if each != statement.source)
            if any(words.sentence == statement.sentence or _RELATION.search(each) for each in stated):
                return True
        return False

    def _follows_a_gap(self) -> bool:
        """An earlier line in its symbols that fails too shows that the text says more of them than was read."""
        earlier = self.facts.about(Kind.OPEN, self.around.cone)
        return any(fact.binding and fact.origin not in self.around.statement.side for fact in earlier)

    def _following(self) -> Iterator[Statement]:
        statement = self.around.statement
        return (each for each in statement.side if each.before is statement)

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

    @cached_property
    def _lacking(self) -> frozenset[str]:
        """The symbols of one side only, of which nothing is known."""
        left, right = sides_of(self.around, self.facts)
        return (left ^ right) & self.around.undeclared

    def _near_miss(self, *, closed: bool) -> Slip | None:
        claims = [at_one_entry(each) for each in ((self.sure,) if self._is_another_setting else self._grounds())]
        goal = claims[0].goal

        def proves(edit: Formula) -> bool:
            return any(self.holds(replace(claim, goal=restored(edit, goal))) for claim in claims)

        found = near_miss(freed(goal), self.sieve, proves, Latitude(closed, self._strays()))
        if found is None or (self.document.answer and not found.is_proved):
            return None
        # Lines that are only possible may tie two symbols in a way that the author does not mean here.
        rewrites = not closed and marks(found.goal) != marks(freed(goal))
        if found.is_exact and (rewrites or not found.is_proved) and not self._is_identity(found.goal):
            return None
        if not closed and self._redefines(found.goal):
            return None
        sign = "one small edit makes it " + ("true" if found.is_proved else "hold at every point that was tried")
        return Slip(sign, restored(found.goal, goal) if found.is_proved else None, found.is_exact)

    def _redefines(self, edit: Rel) -> bool:
        """A formula for a name that differs by one edit from its earlier formula may be meant to replace that."""
        statement = self.around.statement
        earlier = (node.rhs for node in walk(*self.wider.givens) if isinstance(node, Rel) and node.op == "=")
        alone = isinstance(edit.lhs, Sym) and not (statement.before or statement.continued)
        return alone and edit.rhs in earlier

    def _grounds(self) -> list[Claim]:
        """A search among few premises finds what one among many misses, so the step's own are tried first."""
        own = symbol_names(self.around.goal)
        close = tuple(given for given in self.wider.givens if len(symbol_names(given) - own) <= 1)
        return [replace(self.wider, givens=close, lemmas=()), self.wider]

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
        """The letters that the text uses nowhere but in one row inside this chain."""
        statement = self.around.statement
        if not self._lacking:
            return frozenset()
        rows = [(statement.before, statement), *((statement, each) for each in self._following())]
        found: set[str] = set()
        for first, second in rows:
            if first and (span := chained(first.formula, second.formula)):
                others = (entry.names for entry in self.document.entries if entry not in (first, second))
                found |= self._lacking.difference(symbol_names(span), *others)
        return frozenset(found)

    def _is_needless(self) -> bool:
        """Whether the chain holds without a row on which both of its links fail."""
        statement, goal = self.around.statement, self.around.goal
        if goal is not statement.formula or self._lacking or not self.sieve.screen.sees_failure:
            return False
        pairs = [(statement.before, statement), *((statement, each) for each in self._following())]
        for first, second in pairs:
            span = chained(first.formula, second.formula) if first else None
            if not (first and first.formula and second.formula and isinstance(span, Rel)) or span.lhs is span.rhs:
                continue
            other = freed(second.formula if first is statement else first.formula)
            row = symbol_names(freed(first.formula.children[1]))
            if row <= symbol_names(freed(span)) and not self.sieve.plausible([other]) and self._proves(span):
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
