"""Is it a proof? Each assertion is derived by a small step from those already derived, for as long as any can be.

Only theorems are ever kept, so a line that was merely asserted supports nothing, and a circle never gets started.
Hypotheses stay attached to what rests on them. Cases, contradictions and symmetries are closed by plain logic once
their lines are in, and an induction by the kernel's rule.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice, permutations

from proofcheck.grading.assess.derivation import goals, inductions
from proofcheck.grading.assess.derivation.limits import works_out_the_limit
from proofcheck.grading.assess.derivation.long_steps import LongSteps
from proofcheck.grading.assess.derivation.stages import is_a_stage, is_worked_out
from proofcheck.grading.assess.script.moves import (
    Move,
    Script,
    denial,
    in_the_index_of,
    indices_of,
    sides_of_equivalence,
    signs_of_bars,
)
from proofcheck.grading.assess.script.symmetries import Renaming, is_a_choice_of_order, symmetries
from proofcheck.grading.assess.small.forms import restates
from proofcheck.grading.assess.small.in_place import changed_in_place
from proofcheck.grading.assess.small.lines import Line, facts_for
from proofcheck.grading.assess.small.products import radicand_signs
from proofcheck.grading.assess.small.rules import extreme_of
from proofcheck.grading.assess.small.setting import Setting, linearly
from proofcheck.grading.assess.small.steps import Crux, by_the_engine, small_step
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.definedness import conditions
from proofcheck.kernel.sequent import from_theorems
from proofcheck.kernel.theorem import Theorem, assume
from proofcheck.prove.algebra.extremes import attained
from proofcheck.prove.engine.work import Work
from proofcheck.prove.search import STOPPED
from proofcheck.prove.shapes import has_operator
from proofcheck.reading.outline import Connective, Hint, Role, Scope, ScopeKind
from proofcheck.reading.source.rows import RELATION
from proofcheck.terms import (
    INF,
    NEG_INF,
    ZERO,
    Big,
    Claim,
    Domains,
    Forall,
    Formula,
    Or,
    Rel,
    Sort,
    Sym,
    provided,
    symbol_names,
    variables,
)

STEP_EFFORT = 30_000
"""Units of work for one step (see `Work`). An ordinary one takes a hundredth of this."""
MAX_SYMMETRIES = 5
"""The other orders of three symbols."""
MAX_ORDINARY = 6
"""The steps that need the whole engine. An answer must also show more small steps than those."""
LAST_LINES = 3
"""A chain's last link, its two ends, and a reason after it."""
MAX_CASES = 6
"""The ordered pairs of three symbols."""


class Argument:
    def __init__(self, script: Script) -> None:
        self.script = script
        self._work = Work(STEP_EFFORT)
        self._standing = frozenset(script.givens)
        """What a line may rest on wherever it is used: the givens, and whatever was granted."""
        self._settings: dict[tuple[Formula, ...], Setting] = {}
        self._known = list(map(assume, script.givens))
        formulas = [script.goal, *(move.formula for move in script.moves)]
        if unsaid := [*radicand_signs(self.setting(()), formulas), *self._nonzero_divisors(formulas)]:
            self._known += unsaid
            self._settings.clear()
        self.root = self.setting(())
        self.crux = Crux(self.root, script.goal)
        self.told = Hint.BOUNDS in script.hints or not script.rules.isdisjoint(("positivity", "convexity"))
        """Whether the text says in words how large something is."""
        self.lines: list[Line] = []
        self.derived: dict[Move, Theorem] = {}
        self.backwards: list[Move] = []
        """The moves that were derived only from what comes after them."""
        self.needless: set[Formula] = set()
        """What was supposed, but turned out to be derivable."""
        self.inductive = inductions.written_hypotheses(script)
        self._claims = inductions.claims_to_induct_on(script, self.inductive)
        self._leaned_on: dict[Formula, set[Formula]] = {}
        """For each claim in a step's letter, the instances of it that were offered to some step."""
        self.open_inductions = list(self.inductive or self._claims[:1])
        self.closed_inductions: list[Formula] = []
        self._granted: set[Move] = set()
        self._ordinary: dict[Move, bool] = {}
        """Whether each move that was tried as a step of ordinary size was one."""
        self._tried: dict[Move, int] = {}
        """How many lines there were when each move was last tried."""
        self._long = LongSteps(
            script, self.root, self.crux, self.lines, self.derived, self.inductive, self.setting, self._setting_of
        )
        self._renamings = self._symmetries()
        for value in script.defined:
            if isinstance(value, Big) and value.op in ("argmax", "argmin"):
                self._add_witness(value)

    def _nonzero_divisors(self, formulas: Sequence[Formula]) -> Iterator[Theorem]:
        """Nobody asks a student to show that a probability or a sum of positive terms may be divided by."""
        root = self.setting(())
        needs = dict.fromkeys(need for each in formulas for need in conditions(each, {}))
        divisors = (each.lhs for each in needs if isinstance(each, Rel) and each.op == "!=" and each.rhs is ZERO)
        known = symbol_names(*self.script.givens)
        for divisor in (each for each in divisors if has_operator(each) and symbol_names(each) <= known):
            is_positive = Rel(">", divisor, ZERO)
            if not self.attempt(partial(root.shows, is_positive)):
                yield from filter(None, [self.attempt(partial(by_the_engine, root, is_positive, []))])

    def release(self) -> None:
        self._work.release()

    def setting(self, hypotheses: tuple[Formula, ...]) -> Setting:
        if hypotheses not in self._settings:
            self._settings[hypotheses] = Setting(self._work, [*self._known, *map(assume, hypotheses)])
        return self._settings[hypotheses]

    def attempt(self, search: Callable[[], Theorem | None]) -> Theorem | None:
        """One search, on a budget of its own."""
        self._work.left = STEP_EFFORT
        try:
            with suppress(*STOPPED):
                return search()
            return None
        finally:
            self._work.left = 10 * STEP_EFFORT  # For the small questions that are asked between searches.

    def read_forwards(self) -> None:
        """Try each move that may now succeed, from those before it."""
        for move in self.script.moves:
            if move not in self._tried and (move.statement.role is not Role.GOAL or move in self._granted):
                self._take(move)

    def run(self) -> Theorem | None:
        """The goal as a theorem. Unless something was granted, it rests on the givens alone."""
        self.read_forwards()
        self._close_inductions()
        while not (proof := self.reached(self.crux)):
            before = len(self.lines)
            for move in reversed(self.gaps()):
                if self._tried.get(move) != len(self.lines) and self._may_follow_later_lines(move) and self._take(move):
                    self.backwards.append(move)
            self._close_inductions()
            if len(self.lines) == before and not self._take_an_ordinary_step():
                break
        return proof

    def _take_an_ordinary_step(self) -> bool:
        """In an answer that is worked through, a line that does one part of the work may use the whole engine."""
        worked = sum(move.is_asserted for move in self.derived) - sum(self._ordinary.values())
        for move in self.gaps() if sum(self._ordinary.values()) < min(worked - 1, MAX_ORDINARY) else ():
            if move not in self._ordinary and move.statement.role in (Role.CLAIM, Role.PREMISE):
                proof = self.attempt(partial(self._ordinary_step, move))
                self._ordinary[move] = proof is not None
                if proof:
                    self.derived[move] = self._keep(proof)
                    self._follow_up(move, granted=False)
                    later = self.script.moves[self.script.moves.index(move) + 1 :]
                    for each in (each for each in later if each not in self.derived):
                        self._tried.pop(each, None)
                    self.read_forwards()
                    return True
        return False

    def _ordinary_step(self, move: Move) -> Theorem | None:
        setting, step = self._setting_of(move), move.formula
        if not isinstance(step, Rel) or self.crux.is_carried_by(step) or self.crux.is_half(setting, step):
            return None
        proof = by_the_engine(setting, step, self.lines)
        alone = (
            proof and not goals.is_a_property(self.crux.goal) and [Line(proof, self._standing, self._free_in(proof))]
        )
        return None if alone and small_step(self.root, self.crux.goal, alone) else proof

    def reached(self, crux: Crux, hypotheses: tuple[Formula, ...] = ()) -> Theorem | None:
        if not self.lines:
            return None
        if crux is self.crux and (self.script.witnesses or sides_of_equivalence(crux.goal)):
            way = goals.by_the_witness if self.script.witnesses else goals.by_both_directions
            return self.attempt(partial(way, self.setting(hypotheses), self.script, self.derived, self.lines))
        if crux is self.crux and not hypotheses and works_out_the_limit(self.root, self.script, self.derived):
            return self.attempt(partial(by_the_engine, self.root, crux.goal, []))
        if crux is self.crux and goals.is_a_property(crux.goal) and not hypotheses:
            return self.attempt(partial(goals.by_a_criterion, self.root, self.script, self.derived, self.lines))
        for line in (each for each in self.lines if each.theorem.conclusion is crux.goal):
            if isinstance(crux.goal, Forall) and line.theorem.hypotheses <= self._standing:
                return line.theorem
        setting = self.setting(hypotheses)
        proof = self.attempt(lambda: crux.step(setting, crux.goal, self.lines, told=self.told))
        if proof or crux is not self.crux or not is_worked_out(crux, self.script, self.derived):
            return proof
        return self.attempt(partial(small_step, setting, crux.goal, self.lines))

    def is_one_step_from_the_end(self) -> bool:
        """Whether the goal comes of one of the last lines alone, so that words may draw it."""
        steps = (partial(self.crux.step, self.root, self.crux.goal, [line]) for line in self.lines[-LAST_LINES:])
        return any(map(self.attempt, steps))

    def gaps(self) -> list[Move]:
        return [move for move in self.script.moves if move not in self.derived]

    def grant(self, move: Move) -> None:
        """Take a move on trust, to see what would follow from it. No goal that is reached after this is proved."""
        self._granted.add(move)
        self._tried = {each: lines for each, lines in self._tried.items() if each in self.derived and each is not move}

    def certificate_of(self, move: Move, domains: Domains) -> Certificate | None:
        """For a derived move, under what is open there. It needs the conditions that do not plainly hold there."""
        theorem = self.derived.get(move)
        if theorem is None or theorem.conclusion is not move.formula:  # Unrolling shows only the ends of a chain.
            return None
        setting = self._setting_of(replace(move, unsaid=()))
        shown = (self.attempt(partial(setting.shows, need)) for need in conditions(move.formula, domains))
        defined = list(filter(None, shown))
        hypotheses = theorem.hypotheses.union(*(each.hypotheses for each in defined))
        unsaid = hypotheses.intersection(move.unsaid).difference(setting.assumed)
        claim = Claim(move.formula, _sorted(hypotheses - unsaid), domains)
        return Certificate(claim, from_theorems(claim, theorem, defined, _sorted(unsaid)))

    def loses_no_generality(self, hypothesis: Formula) -> bool:
        """Whether a mirror image of it holds wherever it fails, by a symmetry that the text appeals to."""
        if not isinstance(hypothesis, Rel) or not self._renamings:
            return False
        failing = self.setting((denial(hypothesis),))
        return any(self.attempt(partial(failing.shows, rename(hypothesis))) for rename in self._renamings)

    def holds_in_one_case(self, move: Move) -> bool:
        """Whether it is a small step once the goal's bars have a sign, or two like symbols an order."""
        goal = self.script.goal
        pairs = (Rel(">=", *pair) for pair in permutations(variables(goal), 2))
        orders = (each for each in pairs if is_a_choice_of_order(each, goal))
        cases = (replace(move, hypotheses=(*move.hypotheses, each)) for each in chain(signs_of_bars(goal), orders))
        return any(self.attempt(partial(self._step, case)) for case in islice(cases, MAX_CASES))

    def is_small_but_for_the_goal(self, move: Move) -> bool:
        """Whether it would be a small step in the proof of something else."""
        return self.attempt(partial(small_step, self._setting_of(move), move.formula, self.lines)) is not None

    def _take(self, move: Move) -> bool:
        if not set(self.inductive) <= set(move.hypotheses):
            self._close_inductions()
        guesses = chain(((each,) for each in move.guesses), self._inductive_guesses(move))
        readings = (replace(move, hypotheses=(*move.hypotheses, *guess)) for guess in guesses)
        for meant in (move, *readings):
            if proof := self._derive(meant, granted=move in self._granted):
                self.derived[move] = proof
                self._follow_up(meant, granted=move in self._granted)
                break
        self._tried[move] = len(self.lines)
        return move in self.derived

    def _inductive_guesses(self, move: Move) -> Iterator[tuple[Formula, ...]]:
        """What is derived under one of these counts only once the induction is closed."""
        for claim in self._claims if indices_of(move.formula) else ():
            own = in_the_index_of(move.formula, claim)
            for guess in inductions.hypotheses_for(move.formula, claim, inductions.order_of(self.root)):
                repeats = not move.statement.before and any(restates(self.root, move.formula, each) for each in guess)
                if not (repeats or own in self.closed_inductions or set(guess) <= set(move.hypotheses)):
                    self._leaned_on.setdefault(own, set()).update(guess)
                    self.open_inductions += [own] * (own not in self.open_inductions)
                    yield guess

    def _follow_up(self, move: Move, *, granted: bool) -> None:
        """A derived move has mirror images; and the last of a proof by contradiction clashes with something."""
        supposed = (each for each in self.script.suppositions if each.statement is move.statement)
        self.needless.update(each.formula for each in supposed if each.formula not in self.inductive)
        last = move  # A link may be derived after those that follow it, and only then does its chain add up.
        for each in self.script.moves:
            last = each if each.statement.before is last.statement else last
        if last.whole and (last is move or last in self.derived):
            self._add_up(last, last.whole)
        images = (move.renamed(rename) for rename in self._renamings)
        for image in {each.formula: each for each in images if each.formula is not move.formula}.values():
            self._derive(image, granted=granted)
        if isinstance(move.formula, Rel) and self._ends_contradiction(move):
            clash = replace(move, formula=denial(move.formula), whole=None)
            for each in (clash, *(clash.renamed(rename) for rename in self._renamings)):
                self._derive(each, granted=False)

    def _add_up(self, move: Move, whole: Formula) -> None:
        """A chain says something of its two ends."""

        def search() -> Theorem | None:
            setting = self._setting_of(move)
            if self.crux.is_carried_by(whole) and not is_a_stage(self.root, self.script, move):
                return self.crux.step(setting, whole, self.lines)
            return linearly(setting, whole, facts_for(setting, self.lines, [whole]))

        if proof := self.attempt(search):
            self._keep(proof)

    def _derive(self, move: Move, *, granted: bool) -> Theorem | None:
        if granted:
            trusted = provided((*move.hypotheses, *move.ranges, *move.unsaid), move.formula)
            for index in (each for each in variables(trusted) if each.sort is Sort.INTEGER):
                trusted = Forall(index, NEG_INF, INF, trusted)
            self._standing |= {trusted}
            return self._keep(assume(trusted))
        # "So x = 0, or x = y" says one thing in two ways.
        for part in move.formula.parts if isinstance(move.formula, Or) else ():
            self._derive(replace(move, formula=part, whole=None), granted=False)
        plainly_long = move.statement.after_dots or self.crux.is_about_a_series(move.formula)
        for way in (
            *((self._long.taken, self._step) if plainly_long else (self._step, self._long.taken)),
            self._in_place,
        ):
            if proof := self.attempt(partial(way, move)):
                return self._keep(proof)
        return None

    def _keep(self, theorem: Theorem) -> Theorem:
        self.lines.append(Line(theorem, self._standing, self._free_in(theorem)))
        return theorem

    def _free_in(self, theorem: Theorem) -> list[Sym]:
        """A line holds for every value of its indices, and of any letter that the problem does not use."""
        fixed = symbol_names(self.script.goal, *self.script.givens)
        return [each for each in variables(theorem.conclusion) if each.sort is Sort.INTEGER or each.name not in fixed]

    def _setting_of(self, move: Move) -> Setting:
        hypotheses = tuple(each for each in move.hypotheses if each not in self.needless)
        held = self.setting(hypotheses)
        return self.setting((*hypotheses, *(each for each in (*move.ranges, *move.unsaid) if not held.shows(each))))

    def _step(self, move: Move) -> Theorem | None:
        setting = self._setting_of(move)
        if move.formula is self.script.goal and goals.is_a_property(move.formula):
            return goals.by_a_criterion(self.root, self.script, self.derived, self.lines)
        if self.crux.is_carried_by(move.formula) and not is_a_stage(self.root, self.script, move):
            told = self.told or bool(RELATION.search(move.statement.reason))
            proof = self.crux.step(setting, move.formula, self.lines, told=told)
            if proof or not is_worked_out(self.crux, self.script, self.derived):
                return proof
        return small_step(setting, move.formula, self.lines)

    def _in_place(self, move: Move) -> Theorem | None:
        if self.crux.is_restated_by(move.formula) and not move.is_a_link:
            return None
        return changed_in_place(self.crux, self._setting_of(move), move.formula, self.lines)

    def _close_inductions(self) -> None:
        for hypothesis in list(self.open_inductions):
            instances = {hypothesis, *self._leaned_on.get(hypothesis, ())}
            if any(not instances.isdisjoint(line.theorem.hypotheses) for line in self.lines):
                written = [move.formula for move in self.derived]
                closing = partial(inductions.closed, self.root, hypothesis, self.lines, written, self.script)
                if proof := self.attempt(closing):
                    self.lines.append(Line(proof, self._standing))
                    self.open_inductions.remove(hypothesis)
                    self.closed_inductions.append(hypothesis)
                    self._put_as_the_goal(hypothesis, proof)

    def _put_as_the_goal(self, claim: Formula, proof: Theorem) -> None:
        """Dots may number the terms of the goal's sum in another way, and a sum of no terms needs no base case."""
        goal = self.script.goal
        if not inductions.is_the_goal(self.root, claim, goal) or not isinstance(proof.conclusion, Forall):
            return
        start, usual = Rel(">=", indices_of(goal)[0], proof.conclusion.lower), inductions.empty_start(self.root, goal)
        if (start is usual or self.root.shows(start)) and not self.reached(self.crux):
            whole = Setting(self._work, [*self._known, proof])
            if shown := self.attempt(partial(by_the_engine, whole, goal, self.lines[-1:], inducting=True)):
                self._keep(shown)

    def _ends_contradiction(self, move: Move) -> bool:
        def absurd(each: Move) -> list[Scope]:
            return [scope for scope in each.statement.scope.outwards() if scope.kind is ScopeKind.CONTRADICTION]

        own = absurd(move)
        inside = [each.statement for each in self.script.moves if own and own[0] in absurd(each)]
        concluded = [each for each in inside if each.connective is not Connective.BECAUSE]
        return move.statement in (*inside[-1:], *concluded[-1:])

    def _may_follow_later_lines(self, move: Move) -> bool:
        """What "so" or an arrow starts from cannot rest on where it leads, unless the text says that it reverses."""
        following = self.script.following(move)
        arrows = (other.statement.arrow for other in self.script.moves if move.statement in other.statement.premises)
        leads_on = (
            following and move.statement.role is Role.CLAIM and following.statement.connective is Connective.THEREFORE
        )
        return not ("=>" in arrows or leads_on) or self.script.reverses

    def _symmetries(self) -> list[Renaming]:
        def preserves_problem(rename: Renaming) -> bool:
            same = self.root.full.formula(rename(goal)) is self.root.full.formula(goal)
            return same and all(self.attempt(partial(self.root.shows, rename(each))) for each in self.script.givens)

        goal = self.script.goal
        return list(islice(filter(preserves_problem, symmetries(goal)), MAX_SYMMETRIES)) if self.script.mirrors else []

    def _add_witness(self, index: Big) -> None:
        statement = Rel("=", extreme_of(index), index)
        for extreme in dict.fromkeys(
            each.children[0] for each in (statement, *(f(statement) for f in self._renamings))
        ):
            if isinstance(extreme, Big) and (reached := self.attempt(partial(attained, self.root, extreme))):
                self._keep(reached)


def _sorted(formulas: Iterable[Formula]) -> tuple[Formula, ...]:
    return tuple(sorted(formulas, key=lambda formula: formula.key))
