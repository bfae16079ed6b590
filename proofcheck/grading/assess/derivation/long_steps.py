"""The longer steps that a marker allows: unrolling a recurrence, a named rule, and laws in their known forms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from proofcheck.grading.assess.derivation import goals, inductions
from proofcheck.grading.assess.derivation.limits import is_an_estimate
from proofcheck.grading.assess.derivation.named_rules import Law, fits, law_of
from proofcheck.grading.assess.derivation.stages import is_a_stage, shape_of, sums_numbers
from proofcheck.grading.assess.script.moves import (
    Move,
    Script,
    indices_of,
    is_range,
    sides_of,
)
from proofcheck.grading.assess.small.forms import operators_in, outline
from proofcheck.grading.assess.small.lines import Line
from proofcheck.grading.assess.small.matrices import is_a_matrix_multiple
from proofcheck.grading.assess.small.setting import Setting
from proofcheck.grading.assess.small.steps import Crux, as_a_claim, by_the_engine
from proofcheck.kernel.theorem import Theorem, assume
from proofcheck.prove.shapes import entries, is_equation
from proofcheck.terms import (
    ONE,
    Call,
    Forall,
    Formula,
    ForVectors,
    Independent,
    IndependentFamily,
    Node,
    Notion,
    Rel,
    Sym,
    Tends,
    Term,
    substitute,
    symbol_names,
    walk,
)


@dataclass(frozen=True)
class LongSteps:
    """It looks at an argument as that grows, and changes nothing in it."""

    script: Script
    root: Setting
    crux: Crux
    lines: Sequence[Line]
    derived: Mapping[Move, Theorem]
    inductive: Sequence[Formula]
    setting: Callable[[tuple[Formula, ...]], Setting]
    setting_of: Callable[[Move], Setting]

    def taken(self, move: Move) -> Theorem | None:
        setting, step = self.setting_of(move), move.formula
        if goals.is_a_property(step):
            is_textbook = isinstance(step, Tends) and not any(step.index in each.free for each, _ in entries(step.body))
            return by_the_engine(setting, step, []) if is_textbook and step is not self.script.goal else None
        if self.crux.is_about_a_series(step) and (proof := by_the_engine(setting, step, [])):
            return proof
        if isinstance(step, Rel) and step.op == "=" and symbol_names(step) & self.script.sequences:
            return inductions.unrolled(setting, step, self.lines)
        earlier = [line.theorem.conclusion for line in self.lines]
        dotted = any(each.statement.after_dots for each in self.script.moves)
        dotted = dotted or bool(move.statement.before and inductions.has_dots(move.statement.formula))
        contracts = inductions.unrolls_a_contraction(move, self.derived, self.script)
        said = not self.inductive and (contracts or dotted or self.script.unrolls)
        for formula in filter(None, (move.whole, step)) if said else ():
            unrolls = goals.is_a_property(self.script.goal) or inductions.shows_unrolling(self.root, formula, earlier)
            if contracts or (unrolls and not self.crux.is_carried_by(formula)):
                # "For k >= 2" is only there to make room for the dots.
                stated = (*move.hypotheses, *move.ranges)
                held = tuple(each for each in stated if not (is_range(each) and each.free <= self.script.goal.free))
                return inductions.unrolled(self.setting(held), formula, self.lines)
        if (self._is_a_textbook_law(move) or is_an_estimate(self.script, move)) and (
            proof := by_the_engine(setting, step, [])
        ):
            return proof
        if fits(move.rules & {"cauchy-schwarz"}, step) and (self.crux.is_beyond(step) or self._shows_more(step)):
            return by_the_engine(setting, step, [])
        if proof := self._by_one_given(move) or self._as_a_stage(move) or self._times_a_matrix(move):
            return proof
        allowed = fits(move.rules, step) or self.crux.allows_textbook_work(step)
        if allowed and not self.crux.is_carried_by(step) and not self.crux.is_half(setting, step):
            return by_the_engine(setting, step, self.lines)
        return None

    def _as_a_stage(self, move: Move) -> Theorem | None:
        """Any law of mathematics may lead from one stage of a calculation to the next, but no hidden given."""
        if not shape_of(move.formula) or self.crux.is_restated_by(move.formula):
            return None
        if sums_numbers(self.script.goal) or not is_a_stage(self.root, self.script, move):
            return None
        shown = (each for each in self.setting_of(move).assumed if _is_put_in_by_name(each, move))
        return as_a_claim(frozenset(shown), move.formula)

    def _by_one_given(self, move: Move) -> Theorem | None:
        """A link that puts an equation between matrices in and tidies, or that is a notion's law at any points."""
        step, givens = move.formula, self.script.givens
        if not (move.is_a_link and isinstance(step, Rel)) or self.crux.is_restated_by(step):
            return None
        equations = [each for each in givens if is_equation(each.body if isinstance(each, Forall) else each)]
        if step.op == "=" and any(isinstance(node, Call) and node.function == "matmul" for node in walk(step)):
            proof = None if self.crux.is_carried_by(step) else by_the_engine(self.setting_of(move), step, [])
            return proof if proof and len(proof.hypotheses.intersection(equations)) == 1 else None
        if equations and self._applies_a_notion(step) and self.crux.has_fewer_terms_than(step):
            return by_the_engine(Setting(self.root.work, (assume(x) for x in givens if x not in equations)), step, [])
        return None

    def _applies_a_notion(self, step: Formula) -> bool:
        notions = (each for each in self.script.givens if isinstance(each, Notion | ForVectors))
        return isinstance(step, Rel) and any(_subjects(each) <= symbol_names(step) for each in notions)

    def _is_a_textbook_law(self, move: Move) -> bool:
        """In the form in which it is known, and not itself what is to be proved."""
        step, law = move.formula, law_of(move.statement.formula)
        if law is Law.DIFFERENTIATION:
            return self._differentiates_a_new_form(move)
        if law in (Law.VARIANCE_OF_A_SUM, Law.MEAN_OF_A_PRODUCT) and not any(
            isinstance(each, Independent | IndependentFamily) for each in walk(*self.script.givens)
        ):
            return False
        if Law.JENSEN in (law, law_of(step)) and self._checks_jensens_premise(move):
            return True
        if law is Law.JENSEN and self.crux.is_restated_by(step) and not move.is_a_link:
            return False
        if law is None and self._applies_a_notion(step):
            # With the goal's bound and no more terms, it may be the goal with the problem's names spelt out.
            is_alike = not set(sides_of(step)).isdisjoint(sides_of(self.script.goal)[1:])
            is_the_goal = self.crux.is_carried_by(step) or (is_alike and not self.crux.has_fewer_terms_than(step))
            return not is_the_goal and not self.crux.is_half(self.setting_of(move), step)
        return law not in (None, law_of(self.script.written_goal))

    def _differentiates_a_new_form(self, move: Move) -> bool:
        """Whether the result is not yet as the goal has it, or its entries or the function were first worked out."""
        if isinstance(move.formula, Forall) and len(self.derived) > 1 and any(map(_is_a_partial, self.derived)):
            return True
        asked = (side for each in (self.script.goal, self.script.spelt_goal) for side in self._entries(each))
        forms = [outline(self.root, side) for side in asked]
        if any(outline(self.root, side) not in forms for side in self._entries(move.formula)[1:]):
            return True
        wholes = (each.whole for each in self.derived if each.whole and is_equation(each.whole))
        rewritten = (
            each.name for whole in wholes for each in sides_of(whole)[:1] if isinstance(each, Sym) and each.args
        )
        return any({name, rf"\nabla {name}"} & symbol_names(move.formula) for name in rewritten)

    def _entries(self, formula: Formula) -> tuple[Term, ...]:
        """The sides of a relation, or one entry of each if they are vectors."""
        if isinstance(formula, Forall):
            return self._entries(substitute(formula.body, {formula.index: ONE}))
        return sides_of(formula)

    def _checks_jensens_premise(self, move: Move) -> bool:
        """Where the goal is an instance of it, naming the inequality and showing the function is the whole proof."""
        said = (each.formula for each in self.script.moves)
        is_convex = move.is_a_link or "convexity" in self.script.rules or any(isinstance(x, Notion) for x in said)
        return "jensen" in move.rules and is_convex and not any(isinstance(x, Notion) for x in self.script.givens)

    def _shows_more(self, step: Formula) -> bool:
        """Whether the step has a sum that the goal lacks, as when it spells out a second vector."""
        return len(operators_in(step)) > len(operators_in(self.script.goal))

    def _times_a_matrix(self, move: Move) -> Theorem | None:
        """Of one of the student's lines. A single line that leads to the goal in this way is the goal in disguise."""
        lines = [line for each in self.derived for line in (each.formula, each.whole) if line]
        if len(lines) == 1 and self.crux.is_restated_by(move.formula):
            return None
        if any(is_a_matrix_multiple(move.formula, line) for line in lines):
            return by_the_engine(self.setting_of(move), move.formula, self.lines)
        return None


def _is_a_partial(move: Move) -> bool:
    return isinstance(move.formula, Rel) and law_of(move.statement.formula) is Law.DIFFERENTIATION


def _is_put_in_by_name(given: Formula, move: Move) -> bool:
    """Whether the step shows what the given speaks of: a letter, or one of its sides."""
    while isinstance(given, Forall):
        given = given.body
    written = set(walk(move.formula))
    sides = given.children if isinstance(given, Rel) else ()
    return any(
        isinstance(side, Sym) or (side.children and not written.isdisjoint((side, *_matrix_in(side)))) for side in sides
    )


def _matrix_in(side: Node) -> tuple[Node, ...]:
    """A matrix is said to be invertible through its determinant."""
    return side.args if isinstance(side, Call) and side.function == "det" else ()


def _subjects(given: Formula) -> frozenset[str]:
    """What a property or a definition speaks of, without its dimensions and its own variables."""
    own = given.points if isinstance(given, ForVectors) else ()
    return symbol_names(given) - symbol_names(*indices_of(given), *own)
