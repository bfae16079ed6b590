"""The lines that a finished proof can do without, and that are not held against it for being unread or undecided.

The kernel has the goal from the other lines, so an aside can only be a remark that is wrong. A line of the working is
never one: a slip there costs marks, even if the steps around it happen to bridge it.
"""

from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import replace

from proofcheck.grading.assess.derivation.argument import Argument
from proofcheck.grading.assess.script.moves import SUPPOSED_ROLES, Move, indices_of, is_range, sides_of
from proofcheck.grading.assess.small.forms import restates
from proofcheck.judging.verdicts import Step
from proofcheck.prove.search import STOPPED
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.outline import Connective, Document, Place, Role, Skipped, Statement
from proofcheck.refute.search.screen import Screen
from proofcheck.terms import TRUE, Opaque, Rel, Sym, sub, symbol_names, unfold, walk
from proofcheck.terms.vectors import letter_of

MIN_WORK = 2
"""Fewer lines before the goal may only announce it."""


class Asides:
    def __init__(
        self, argument: Argument, document: Document, steps: Mapping[Statement, Step], end: Statement | None = None
    ) -> None:
        """`end` is the line that gives the value, in a problem that asks for one."""
        self._argument, self._steps, self._symbols = argument, steps, document.symbols
        self._entries = document.entries
        self._own = document.own_statements()
        self._derived = {move.statement for move in argument.derived}
        settled = (each for each in self._own if each in self._derived or each.role in SUPPOSED_ROLES)
        self._known = document.complete.union(*(each.names for each in settled))
        self._end = end or self._conclusion()

    def _conclusion(self) -> Statement | None:
        """The first that comes of some work and the givens alone, since other questions may follow. Else the last."""
        argument, givens = self._argument, set(self._argument.script.givens)
        work = [move for move in argument.script.moves if move in argument.derived and move.is_asserted]
        ends = [move for move in work if _concludes(move, argument)]
        final = (move for move in ends if move in work[MIN_WORK:] and argument.derived[move].hypotheses <= givens)
        return next(
            (move.statement for move in (*(each for each in final if not each.statement.continued), *ends[::-1])), None
        )

    def __contains__(self, line: object) -> bool:
        if isinstance(line, Skipped):
            is_early = not line.display and self._precedes_the_work(line.place)
            return is_early or self._follows_the_proof(line.place) or self._is_a_form_of_a_side(line)
        if isinstance(line, Statement) and (self._follows_the_proof(line.place) or self._renames_the_result(line)):
            return not (line.display and line.names <= self._known and self._may_be_false(line))
        return isinstance(line, Statement) and self._is_beside_the_proof(line)

    def _renames_the_result(self, statement: Statement) -> bool:
        """As a last link "= Var + Bias^2" does, where the problem has no name for the bias."""
        is_last = self._end is not None and statement.before is self._end and not statement.continued
        is_named = any(isinstance(each, Opaque) for each in walk(statement.formula or TRUE))
        return is_last and (is_named or self._is_new(statement.names))

    def _is_a_form_of_a_side(self, skipped: Skipped) -> bool:
        """A term displayed with no sign goes on from a line of the working, and is right if it equals a side."""
        sides = (side for move in self._argument.derived for side in sides_of(move.formula))
        with suppress(Unreadable, *STOPPED):
            term = unfold(self._symbols.term(skipped.source.strip("& \n.,")))
            return any(not self._argument.root.full.poly(sub(term, side)) for side in sides)
        return False

    def _follows_the_proof(self, place: Place) -> bool:
        return self._end is not None and _is_before(self._end.chain[-1].place, place)

    def _is_beside_the_proof(self, statement: Statement) -> bool:
        if statement.offered and self._may_be_false(statement):
            return False
        if statement.denied or misquotes_a_given(statement, self._argument) or self._bounds_the_induction(statement):
            return True
        if self._only_sets_the_scene(statement) or _only_gives_a_range(statement) or self._leads_in(statement):
            return True
        is_foreign = any(map(self._is_about_other_things, (each for each in statement.side if not each.before)))
        # A chain may start from something that the problem does not have, and only say what that is.
        opens = not statement.before and any(
            self._is_new(symbol_names(each)) for each in sides_of(statement.formula or TRUE)[:1]
        )
        if self._end and statement.formula and (opens or (is_foreign and stands_apart(statement, self._derived))):
            # A line in new letters alone is a lemma about any numbers, which may be wrong. So is one whose new
            # letters the text has nowhere else, since nothing can have given them a meaning.
            is_lemma = statement.names.isdisjoint(self._known) or self._has_its_letters_to_itself(statement)
            return not (is_lemma and self._may_be_false(statement)) or _only_bounds_a_name(statement)
        return self._is_in_passing(statement) and not self._may_be_false(statement)

    def _leads_in(self, statement: Statement) -> bool:
        """Whether it and the links before it start from letters that nothing but their own derived chain has."""
        chain = statement.chain
        explained = self._known.union(*(each.names for each in self._entries if each not in chain))
        starts = [sides_of(each.formula or TRUE)[:1] for each in chain[: chain.index(statement) + 1]]
        is_named = all(symbol_names(*start) - explained for start in starts)
        return is_named and not stands_apart(statement, self._derived)

    def _only_sets_the_scene(self, statement: Statement) -> bool:
        """Before the work begins, a hypothesis or an aim only repeats the problem. The proof has done without it."""
        if not self._precedes_the_work(statement.place):
            return False
        if statement.role is Role.GOAL:
            return stands_apart(statement, self._derived) and not self._may_be_false(statement)
        is_supposed = statement.role in (*SUPPOSED_ROLES, Role.MENTION, Role.EXISTS) or statement.silent
        return is_supposed and len(statement.chain) == 1

    def _precedes_the_work(self, place: Place) -> bool:
        work = (each for each in self._own if each in self._derived and each.role is Role.CLAIM)
        start = next(
            (each.place for each in work if each.continued or each.display), self._end.place if self._end else None
        )
        return start is not None and _is_before(place, start)

    def _is_about_other_things(self, statement: Statement) -> bool:
        """Of the first link of a chain. One that is displayed and has a letter of the problem's is working."""
        is_working = statement.display and statement.continued and not statement.names.isdisjoint(self._known)
        return statement.formula is not None and not is_working and self._is_new(statement.names)

    def _is_new(self, names: frozenset[str]) -> bool:
        return not set(map(letter_of, names)) <= set(map(letter_of, self._known))

    def _has_its_letters_to_itself(self, statement: Statement) -> bool:
        others = (each for each in self._entries if each not in statement.side)
        own = statement.names - self._known
        return (
            statement.role is Role.CLAIM
            and not _names_a_side(statement, own)
            and not any(own & each.names for each in others)
        )

    def _bounds_the_induction(self, statement: Statement) -> bool:
        """As "for n up to some k" does. The kernel has closed the induction for every index without it."""
        script = self._argument.script
        others = symbol_names(script.goal, *script.givens) - symbol_names(*indices_of(script.goal))
        is_supposed = statement.role is Role.HYPOTHESIS and statement.names.isdisjoint(others)
        return is_supposed and bool(self._argument.closed_inductions)

    def _is_in_passing(self, statement: Statement) -> bool:
        """Whether words hold it as a reason or a remark, and nothing ties it to the working."""
        if statement.silent or statement.role is Role.MENTION:
            return not statement.display and stands_apart(statement, self._derived)
        drawn = statement.arrow or statement.connective is Connective.THEREFORE
        if statement.display or drawn or statement.role in SUPPOSED_ROLES or not statement.lead.strip("…,: "):
            return False
        working = (self._argument.script.written_goal, *(each.formula for each in self._derived))
        sides = {side for each in working if isinstance(each, Rel) for side in each.children if side.children}
        shares_a_side = any(each.formula and not sides.isdisjoint(each.formula.children) for each in statement.side)
        return stands_apart(statement, self._derived) and not shares_a_side

    def _may_be_false(self, statement: Statement) -> bool:
        step = self._steps.get(statement)
        return step is not None and bool(step.counterexample or (step.claim and Screen(step.claim).sees_failure))


def _is_before(one: Place, other: Place) -> bool:
    return one.path == other.path and (one.line, one.column) < (other.line, other.column)


def _concludes(move: Move, argument: Argument) -> bool:
    """Neither does a line that announces the goal, nor an inductive hypothesis with a term added to each side."""
    said = move.whole or move.formula
    is_drawn = move.statement.role is Role.CLAIM and move not in argument.backwards
    repeats = (restates(argument.root, said, each) for each in argument.derived[move].hypotheses)
    return is_drawn and argument.crux.is_said_by(said) and not any(repeats)


def _only_gives_a_range(statement: Statement) -> bool:
    """As in "sum over 0 <= j < k"."""
    return statement.role is Role.MENTION and is_range(statement.formula or TRUE)


def _names_a_side(statement: Statement, names: frozenset[str]) -> bool:
    """As "MSE = ..." does, which says what a new name stands for."""
    return any(isinstance(side, Sym) and side.name in names for side in sides_of(statement.formula or TRUE))


def _only_bounds_a_name(statement: Statement) -> bool:
    """As "disc(q) <= 0" does, which is about something that the words know, and no lemma."""
    sides = sides_of(statement.formula or TRUE)
    return any(isinstance(side, Sym) for side in sides) and not all(map(symbol_names, sides))


def stands_apart(statement: Statement, derived: Container[Statement]) -> bool:
    """Whether no link of its chain was derived."""
    return not any(each in derived for each in statement.chain)


def misquotes_a_given(statement: Statement, argument: Argument) -> bool:
    """As "since 0 < g" does, where 0 <= g is given. A proof from the givens has not used the difference."""
    match statement.formula:
        case Rel("<" | ">" as op) as strict if not statement.display and len(strict.free) == 1:
            weak = unfold(replace(strict, op="<=" if op == "<" else ">="))
            givens = (each for each in argument.script.givens if isinstance(each, Rel) and each.op in ("<=", ">="))
            return any(restates(argument.root, weak, each) for each in givens)
    return False
