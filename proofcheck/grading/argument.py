"""Is it a proof? Each assertion is derived by a small step from those already derived, for as long as any can be.

Only theorems are ever kept, so a line that was merely asserted supports nothing, and a circle never gets started.
Hypotheses stay attached to what rests on them. Cases, contradictions and symmetries are closed by plain logic once
their lines are in, and an induction by the kernel's rule.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from proofcheck.grading import wording
from proofcheck.grading.moves import Move, Script, is_range, symmetries
from proofcheck.kernel.normal import NEGATED
from proofcheck.kernel.operators import over
from proofcheck.kernel.theorem import Theorem, assume, induction, instantiate
from proofcheck.prove.extremes import attained
from proofcheck.prove.search import STOPPED
from proofcheck.prove.shapes import entries
from proofcheck.prove.small import Crux, by_the_engine, small_step
from proofcheck.prove.small_forms import restates
from proofcheck.prove.small_lines import Line, facts_for
from proofcheck.prove.small_setting import Setting, linearly
from proofcheck.prove.work import Work
from proofcheck.reading.document.outline import Document, Remark, RemarkKind, Role, ScopeKind, Statement
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    ZERO,
    Big,
    Call,
    Derivative,
    Expect,
    Forall,
    Formula,
    Num,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    num,
    provided,
    substitute,
    symbol_names,
    variables,
    walk,
)

STEP_EFFORT = 30_000
"""Units of work for one step (see `Work`). An ordinary one takes a hundredth of this."""
MAX_SYMMETRIES = 5
"""The other orders of three symbols."""
FIRST_INDICES = (0, 1, 2)
"""Where an induction may start, besides where the givens do."""

Stepper = Callable[[Setting, Formula, Sequence[Line]], Theorem | None]

_ARITHMETIC = ("abs", "max", "min", "sqrt")


class Argument:
    def __init__(self, script: Script, document: Document, text: str) -> None:
        self.script, self._document, self._text = script, document, text
        self._work = Work(STEP_EFFORT)
        self._givens = frozenset(script.givens)
        self._settings: dict[tuple[Formula, ...], Setting] = {}
        self.root = self.setting(())
        self.crux = Crux(self.root, script.goal)
        self.lines: list[Line] = []
        self.derived: dict[Move, Theorem] = {}
        self.backwards: list[Move] = []
        """The moves that were derived only from what comes after them."""
        self.trusted: frozenset[Formula] = frozenset()
        """What was granted, as it stands among the hypotheses of a theorem that rests on it."""
        self._granted: set[Move] = set()
        self._tried: dict[Move, int] = {}
        self._inductive = list(dict.fromkeys(self._induction_hypotheses()))
        self.open_inductions = list(self._inductive)
        self._renamings = list(self._symmetries())
        for value in script.defined:
            if isinstance(value, Big) and value.op in ("argmax", "argmin"):
                self._add_witness(value)

    def setting(self, hypotheses: tuple[Formula, ...]) -> Setting:
        if hypotheses not in self._settings:
            self._settings[hypotheses] = Setting(self._work, map(assume, (*self.script.givens, *hypotheses)))
        return self._settings[hypotheses]

    def attempt(self, search: Callable[[], Theorem | None]) -> Theorem | None:
        """One search, on a budget of its own."""
        self._work.left = STEP_EFFORT
        with suppress(*STOPPED):
            return search()
        return None

    def read_forwards(self) -> None:
        """Try each move that may now succeed, from those before it."""
        for position, move in enumerate(self.script.moves):
            if move not in self._tried and (move.statement.role is not Role.GOAL or move in self._granted):
                self._take(move, last=self._ends_contradiction(position))

    def run(self) -> Theorem | None:
        """The goal as a theorem. Unless something was granted, it rests on the givens alone."""
        self.read_forwards()
        while not (proof := self.reached(self.crux)):
            before = len(self.lines)
            self._close_inductions()
            for move in reversed(self.gaps()):
                if self._tried.get(move) != len(self.lines) and self._may_follow_later_lines(move) and self._take(move):
                    self.backwards.append(move)
            if len(self.lines) == before:
                break
        return proof

    def reached(self, crux: Crux, hypotheses: tuple[Formula, ...] = ()) -> Theorem | None:
        return self.attempt(lambda: crux.step(self.setting(hypotheses), crux.goal, self.lines)) if self.lines else None

    def gaps(self) -> list[Move]:
        return [move for move in self.script.moves if move not in self.derived]

    def grant(self, move: Move) -> None:
        """Take a move on trust, to see what would follow from it. No goal that is reached after this is proved."""
        self._granted.add(move)
        self._tried = {each: lines for each, lines in self._tried.items() if each in self.derived and each is not move}

    def unmet(self, move: Move, needs: Sequence[Formula]) -> list[Formula]:
        """Those of the conditions that do not plainly hold where the move stands."""
        setting = self._setting_with(move.hypotheses, [each for each in move.ranges if each not in move.unsaid])
        return [need for need in needs if not self.attempt(partial(setting.shows, need))]

    def _take(self, move: Move, *, last: bool = False) -> bool:
        if not set(self.open_inductions) <= set(move.hypotheses):
            self._close_inductions()
        proof = self._derive(move, granted=move in self._granted)
        self._tried[move] = len(self.lines)
        if proof is None:
            return False
        self.derived[move] = proof
        others = [move.renamed(rename) for rename in self._renamings]
        for image in {other.formula: other for other in others if other.formula is not move.formula}.values():
            self._derive(image, granted=move in self._granted)
        if last and isinstance(move.formula, Rel):
            denial = replace(
                move, formula=Rel(NEGATED[move.formula.op], move.formula.lhs, move.formula.rhs), whole=None
            )
            for each in (denial, *(denial.renamed(rename) for rename in self._renamings)):
                self._derive(each)
        return True

    def _derive(self, move: Move, *, granted: bool = False) -> Theorem | None:
        if granted:
            trusted = assume(provided((*move.hypotheses, *move.ranges), move.formula))
            for index in (each for each in variables(trusted.conclusion) if each.sort is Sort.INTEGER):
                trusted = assume(Forall(index, NEG_INF, INF, trusted.conclusion))
            self.trusted |= trusted.hypotheses
            self.lines.append(Line(trusted, self._givens | self.trusted))
            return trusted
        proof = self.attempt(lambda: self._step(move)) or self.attempt(lambda: self._leap(move))
        if proof:
            self._keep(proof)
        return proof

    def _keep(self, theorem: Theorem) -> None:
        fixed = symbol_names(self.script.goal, *self.script.givens)
        free = [each for each in variables(theorem.conclusion) if each.sort is Sort.INTEGER or each.name not in fixed]
        self.lines.append(Line(theorem, self._givens | self.trusted, free))

    def _setting_of(self, move: Move) -> Setting:
        return self._setting_with(move.hypotheses, move.ranges)

    def _setting_with(self, hypotheses: tuple[Formula, ...], ranges: Sequence[Formula]) -> Setting:
        held = self.setting(hypotheses)
        return self.setting((*hypotheses, *(each for each in ranges if not held.shows(each))))

    def _step(self, move: Move) -> Theorem | None:
        setting = self._setting_of(move)
        if self.crux.is_carried_by(move.formula):
            return self.crux.step(setting, move.formula, self.lines)
        return small_step(setting, move.formula, self.lines)

    def _leap(self, move: Move) -> Theorem | None:
        """The longer steps that a reader allows: unrolling a recurrence, a named rule, and textbook identities."""
        for formula in filter(None, (move.whole, move.formula)):
            if self._is_unrolling(move, formula) and not self.crux.is_carried_by(formula):
                unrolled = (
                    self._unrolled(formula, index) for index in variables(formula) if index.sort is Sort.INTEGER
                )
                setting = self.setting(move.hypotheses)
                return next(filter(None, unrolled), None) or by_the_engine(setting, formula, [], inducting=True)
        setting, step = self._setting_of(move), move.formula
        if self.crux.is_carried_by(step) or self.crux.is_half(setting, step):
            return None
        if names_a_rule(move.statement) or (_is_textbook_work(step) and not self.crux.falls_to_the_engine):
            return by_the_engine(setting, step, self.lines)
        return None

    def _unrolled(self, formula: Formula, index: Sym) -> Theorem | None:
        """By an induction from 0 whose step is small, which is many times quicker than asking the engine."""
        general = self._induction_from(ZERO, formula, index, small_step)
        return general and self.root.detach(instantiate(general, index))

    def _is_unrolling(self, move: Move, formula: Formula) -> bool:
        """A recurrence is unrolled where the text says so, and shows the sum that comes of it or a first step."""
        sequences = self._sequences & symbol_names(formula)
        said = move.statement.after_dots or wording.UNROLLING.search(self._text)
        if not sequences or not said or self._inductive:
            return False
        begun = any(
            sequences & symbol_names(earlier.formula) and not self._is_a_given(earlier.formula)
            for earlier in self.derived
        )
        return begun or any(isinstance(node, Big) and node.op in ("sum", "prod") for node in walk(formula))

    def _is_a_given(self, formula: Formula) -> bool:
        index = next((each for each in variables(formula) if each.sort is Sort.INTEGER), ONE)
        recurrences = (
            substitute(each.body, {each.index: index}) for each in self.script.givens if isinstance(each, Forall)
        )
        return any(restates(self.root, formula, recurrence) for recurrence in recurrences)

    @cached_property
    def _sequences(self) -> set[str]:
        """The families of which a given ties two entries together."""
        listed = [[entry.name for entry, _ in entries(given)] for given in self.script.givens]
        return {name for names in listed for name in names if names.count(name) > 1}

    def is_inductive(self, hypothesis: Formula) -> bool:
        return hypothesis in self._inductive

    def _induction_hypotheses(self) -> Iterator[Formula]:
        for supposition in self.script.suppositions:
            formula, kind = supposition.formula, supposition.statement.scope.kind
            counts = any(each.sort is Sort.INTEGER for each in formula.free)
            counts = counts and (kind is ScopeKind.INDUCTION or len(symbol_names(formula)) > 1)
            otherwise_meant = kind in (ScopeKind.CASE, ScopeKind.WLOG, ScopeKind.CONTRADICTION, ScopeKind.BASE)
            if counts and isinstance(formula, Rel) and not is_range(formula) and not otherwise_meant:
                yield formula

    def _close_inductions(self) -> None:
        for hypothesis in list(self.open_inductions):
            if any(hypothesis in line.theorem.hypotheses for line in self.lines):
                for index in (each for each in variables(hypothesis) if each.sort is Sort.INTEGER):
                    if proof := self.attempt(partial(self._induction, hypothesis, index)):
                        self.lines.append(Line(proof, self._givens | self.trusted))
                        self.open_inductions.remove(hypothesis)
                        break

    def _induction(self, hypothesis: Formula, index: Sym) -> Theorem | None:
        """The step must be the student's own lines added up. The base case must be small, and at least mentioned."""
        limits = (node for given in self.script.givens if is_range(given) for node in walk(given))
        for start in dict.fromkeys((*map(num, FIRST_INDICES), *(each for each in limits if isinstance(each, Num)))):
            written = any(self._same(move.formula, substitute(hypothesis, {index: start})) for move in self.derived)
            mentioned = written or wording.BASE_CASE.search(self._text)
            if mentioned and (proof := self._induction_from(start, hypothesis, index, _added_up)):
                return proof
        return None

    def _induction_from(self, start: Term, formula: Formula, index: Sym, step_by: Stepper) -> Theorem | None:
        own = self.root.fresh_index(start, INF, formula, *self.script.givens)
        statement = Forall(own, start, INF, substitute(formula, {index: own}))
        first, following = (substitute(statement.body, {own: at}) for at in (start, add(own, ONE)))
        base = small_step(self.root, first, self.lines)
        step = base and step_by(self.setting((statement.body,)), following, self.lines)
        return base and step and induction(statement, base, step)

    def _same(self, one: Formula, other: Formula) -> bool:
        return restates(self.root, one, other) or (
            symbol_names(one) == symbol_names(other) and (self.root.full.formula(one) is self.root.full.formula(other))
        )

    def _ends_contradiction(self, position: int) -> bool:
        def absurd(move: Move) -> list[object]:
            return [scope for scope in move.statement.scope.outwards() if scope.kind is ScopeKind.CONTRADICTION]

        own, later = absurd(self.script.moves[position]), self.script.moves[position + 1 : position + 2]
        return bool(own) and not any(own[0] in absurd(move) for move in later)

    def _may_follow_later_lines(self, move: Move) -> bool:
        """What an arrow starts from is no consequence of where it leads, unless the text says that it reverses."""
        starts = (other.statement for other in self.script.moves if move.statement in other.statement.premises)
        return all(statement.arrow != "=>" for statement in starts) or bool(wording.REVERSIBLE.search(self._text))

    def _symmetries(self) -> Iterator[Callable[[Formula], Formula]]:
        remarked = any(isinstance(e, Remark) and e.kind is RemarkKind.SIMILARLY for e in self._document.entries)
        if remarked or any(each.statement.scope.kind is ScopeKind.WLOG for each in self.script.suppositions):
            kept = (rename for rename in symmetries(self.script) if self._preserves_problem(rename))
            yield from (rename for rename, _ in zip(kept, range(MAX_SYMMETRIES), strict=False))

    def _preserves_problem(self, rename: Callable[[Formula], Formula]) -> bool:
        goal = self.script.goal
        self._work.left = STEP_EFFORT
        same = self.root.full.formula(rename(goal)) is self.root.full.formula(goal)
        return same and all(self.root.shows(rename(given)) for given in self.script.givens)

    def _add_witness(self, index: Big) -> None:
        extreme = over(index, index.body, "max" if index.op == "argmax" else "min")
        if reached := self.attempt(lambda: attained(self.root, extreme)):
            self._keep(reached)
            for rename in self._renamings:
                image = rename(reached.conclusion).children[0]
                if isinstance(image, Big) and (other := attained(self.root, image)):
                    self._keep(other)


def _added_up(setting: Setting, step: Formula, lines: Sequence[Line]) -> Theorem | None:
    return linearly(setting, step, facts_for(setting, lines, [step, *(each.conclusion for each in setting.known[-1:])]))


def names_a_rule(statement: Statement) -> bool:
    return bool(wording.NAMED_RULE.search(f"{statement.lead} {statement.reason}"))


def _is_textbook_work(step: Formula) -> bool:
    """An identity between sums, or a step about a series, a derivative or a function such as exp."""
    nodes = list(walk(step))
    if any(isinstance(node, Expect) for node in nodes) or not isinstance(step, Rel):
        return False
    sums = [node for node in nodes if isinstance(node, Big) and node.op in ("sum", "prod", "integral")]
    special = any(
        isinstance(node, Derivative) or (isinstance(node, Call) and node.function not in _ARITHMETIC) for node in nodes
    )
    return any(big.upper is INF for big in sums) or (step.op == "=" and (special or bool(sums)))
