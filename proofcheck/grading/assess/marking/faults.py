"""The faults that surely keep true lines from being a proof. Only these cost an answer suggested marks.

That the checker cannot follow an argument is no fault, since a marker may grant any long step.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from proofcheck.grading.assess.derivation.argument import Argument
from proofcheck.grading.assess.derivation.goals import directions_shown
from proofcheck.grading.assess.derivation.inductions import is_the_goal, mentions_a_base_case
from proofcheck.grading.assess.derivation.named_rules import fits
from proofcheck.grading.assess.marking.hypotheses import added_hypotheses, assumed_goal
from proofcheck.grading.assess.notation.reading import picks_values
from proofcheck.grading.assess.script.moves import (
    Move,
    indices_of,
    sides_of,
)
from proofcheck.grading.assess.small.forms import bounds_in, outline, restates, terms_in
from proofcheck.grading.assess.small.setting import linearly
from proofcheck.grading.assess.small.steps import Crux, by_the_engine, small_step
from proofcheck.kernel.theorem import assume
from proofcheck.prove.shapes import entries, has_operator, is_equation
from proofcheck.reading.outline import Hint, Role, Statement
from proofcheck.terms import (
    TRUE,
    ZERO,
    Add,
    Call,
    Derivative,
    Distributional,
    Formula,
    Num,
    Rel,
    Sym,
    Tends,
    sub,
    symbol_names,
    unfold,
    walk,
)

MAX_TERMS_AT_A_GLANCE = 3
"""In an inequality of algebra. A marker may grant one this short for a reason in words."""
MAX_IDLE_TERMS = 3
"""In an identity that only opens one bracket, as b(1 - a) = b - ab does."""


class Fault(NamedTuple):
    kind: str
    """What the answer lacks, in a few words."""
    reason: str
    line: int | None = None


def fault_of(argument: Argument) -> Fault | None:
    """For an answer that was read whole, has no false line, and was not found to be a proof."""
    searches = (_circle, _special_case, _surrender, _no_work, _one_direction, _one_bound, _no_base_case)
    return next(filter(None, (search(argument) for search in searches)), None)


def _circle(argument: Argument) -> Fault | None:
    """Unless the steps are said to reverse, or may be an inductive step, or may be rough work before the proof."""
    script, line = argument.script, assumed_goal(argument)
    if line is None or script.reverses or (indices_of(script.goal) and mentions_a_base_case(script)):
        return None
    drawn = [move for move in script.moves if move.statement.arrow == "=>"]
    if drawn and not script.moves[-1].statement.arrow and _is_small(argument, drawn[-1].formula):
        return None
    return Fault("assumes the goal", f"Line {line} takes the goal for granted, and works from it.", line)


def _is_small(argument: Argument, formula: Formula) -> bool:
    """From the givens alone."""
    return argument.attempt(partial(small_step, argument.root, formula, [])) is not None


def _special_case(argument: Argument) -> Fault | None:
    """A whole proof under an equation or an independence that is not given. A bound may only set an easy case aside."""
    script, added = argument.script, added_hypotheses(argument)
    formulas = tuple(each.formula for each in added)
    if not added or script.mirrors or not all(map(partial(_narrows_much, argument), formulas)):
        return None
    if any(move not in argument.derived and move.formula not in formulas for move in _work(argument)):
        return None
    absurd = partial(small_step, argument.setting(formulas), Rel(">", ZERO, ZERO), argument.lines)
    if not argument.reached(argument.crux, formulas) or argument.attempt(absurd):
        return None
    return Fault("an added hypothesis", f"Line {added[0].line} assumes more than is given.", added[0].line)


def _narrows_much(argument: Argument, hypothesis: Formula) -> bool:
    script = argument.script
    if not symbol_names(hypothesis) <= symbol_names(script.goal):
        return False
    if isinstance(hypothesis, Distributional):
        return not any(isinstance(each, Distributional) for each in walk(*script.givens))
    return is_equation(hypothesis) and not argument.attempt(partial(by_the_engine, argument.root, hypothesis, []))


def _surrender(argument: Argument) -> Fault | None:
    """After a line that has the goal, the same words may only be modesty."""
    script = argument.script
    claims = [move for move in script.moves if move.statement.role is Role.CLAIM]
    last = max((move.statement.sentence for move in claims), default=0)
    if all(sentence < last for sentence in script.hints.get(Hint.GIVING_UP, ())) or argument.open_inductions:
        return None
    if any(argument.crux.is_carried_by(move.whole or move.formula) for move in claims):
        return None
    return Fault("stops short", "Every line is true, but the answer says that it stops short of the goal.")


def _no_work(argument: Argument) -> Fault | None:
    jumps = [move for move in argument.gaps() if move.is_asserted and _is_the_goal(argument, move)]
    if _work(argument) or _needs_only_a_reason(argument, jumps):
        return None
    if not jumps:
        return Fault("stops short", "Every line is true, but none leads towards the goal.")
    line = jumps[-1].line
    return Fault("a jump to the goal", f"Line {line} restates the goal, and no line leads towards it.", line)


def _needs_only_a_reason(argument: Argument, jumps: Sequence[Move]) -> bool:
    """Whether the goal has the shape of a rule that is named, or is one small step with a bound or words beside it.

    Small steps factorise any polynomial, so words alone are no reason for a long inequality.
    """
    script, goal = argument.script, argument.script.goal
    is_bounded = any(_is_padding(argument, move) and move.formula not in script.givens for move in script.moves)
    is_expanded = is_equation(goal) and not has_operator(goal) and any(move.statement.lead for move in jumps)
    is_worded = script.rules or len(script.moves) > len(jumps) or is_expanded
    is_algebra = not (has_operator(goal) or entries(goal) or is_equation(goal))
    is_long = is_algebra and isinstance(goal, Rel) and terms_in(argument.root, goal) > MAX_TERMS_AT_A_GLANCE
    return fits(script.rules, goal) or bool((is_bounded or (is_worded and not is_long)) and _is_small(argument, goal))


def _work(argument: Argument) -> list[Move]:
    """The lines that may bring the goal nearer."""
    tests = (_is_the_goal, _is_about_some_values, _is_padding, _weakens_a_recurrence, _only_reorders)
    return [move for move in argument.script.moves if not any(test(argument, move) for test in tests)]


def _is_the_goal(argument: Argument, move: Move) -> bool:
    """A link may have its sides in other forms. Whatever work those took is in the links beside it."""
    goal, root = argument.script.goal, argument.root
    if argument.crux.is_restated_by((move.statement.formula and unfold(move.statement.formula)) or TRUE):
        return True
    return move.is_a_link and not is_equation(goal) and root.full.formula(move.formula) is root.full.formula(goal)


def _is_about_some_values(argument: Argument, move: Move) -> bool:
    """Whether it is written in numbers alone, or at one index or point where the goal is about all."""
    written = list(walk(move.statement.formula or TRUE))
    letters = [each for each in written if isinstance(each, Sym)]
    applied = [each for each in letters if each.args]
    script, goal = argument.script, argument.script.goal
    if not letters or _picks(move.statement):
        # With no values picked, a line in numbers may be a discriminant or the like.
        statements = [each.statement for each in script.moves] + [each.statement for each in script.suppositions]
        return bool(indices_of(goal)) or any(map(_picks, statements))
    is_general = bool(indices_of(goal)) and not indices_of(move.formula)
    return is_general and bool(applied) and all(isinstance(arg, Num) for each in applied for arg in each.args)


def _picks(statement: Statement) -> bool:
    return picks_values(statement) and statement.role is not Role.CLAIM


def _is_padding(argument: Argument, move: Move) -> bool:
    """Whether it repeats a given, or bounds a term with no new bracket by a number as anyone would see."""
    script, root = argument.script, argument.root
    if any(restates(root, move.formula, each) for each in script.givens):
        return True
    bounds = not is_equation(move.formula) and not all(map(symbol_names, sides_of(move.formula)))
    brackets = (each for each in walk(move.formula) if isinstance(each, Add | Derivative))
    is_plain = set(brackets) <= set(walk(script.goal, *script.givens))
    return bounds and is_plain and move in argument.derived


def _weakens_a_recurrence(argument: Argument, move: Move) -> bool:
    """As |a_{k+1}| <= |a_k| does, where a factor below 1 is given. Towards a limit, it says less than the problem."""
    recurrences = (each.body for each in argument.root.universals if each.recurring_slots)
    own = symbol_names(move.formula) - symbol_names(*indices_of(move.formula))
    is_weaker = any(own < symbol_names(x) - symbol_names(*indices_of(x)) for x in recurrences if not is_equation(x))
    is_plain = all(isinstance(each, Sym | Call | Add | Num) for each in walk(*move.formula.children))
    return isinstance(argument.script.goal, Tends) and is_weaker and is_plain


def _only_reorders(argument: Argument, move: Move) -> bool:
    """Whether it is an identity that at most opens one bracket."""
    if not (is_equation(move.formula) and isinstance(move.formula, Rel)) or has_operator(move.formula):
        return False
    terms = outline(argument.root, sub(move.formula.lhs, move.formula.rhs))
    brackets = [power for term in terms for base, power in term if base.children]
    is_short = len(terms) <= MAX_IDLE_TERMS and brackets in ([], [1])
    return is_short and move.formula is move.statement.formula and not argument.root.gap(move.formula)


def _one_direction(argument: Argument) -> Fault | None:
    script = argument.script
    if script.reverses or script.mirrors or any(move.statement.arrow in ("<=", "<=>") for move in script.moves):
        return None
    shown = list(directions_shown(argument.root, script, argument.derived))
    supposed = {each.formula for each in script.suppositions} - argument.needless
    if len(shown) == len(supposed) == 1 and all(move.hypotheses for move in script.moves if move.is_asserted):
        return Fault("one direction", "Only one direction is shown.")
    return None


def _one_bound(argument: Argument) -> Fault | None:
    """Of the two that bound an absolute value. The work ends with it, and nothing is said of the other."""
    script, work = argument.script, _work(argument)
    halves = bounds_in(script.goal)
    if not (halves and work) or script.mirrors or script.suppositions or set(work) - argument.derived.keys():
        return None
    shown = [each for each in halves if argument.reached(Crux(argument.root, each))]
    last = work[-1].whole or work[-1].formula
    if len(shown) == 1 and argument.attempt(partial(linearly, argument.root, shown[0], [assume(last)])):
        return Fault("one direction", "Only one of the two bounds on the absolute value is shown.", work[-1].line)
    return None


def _no_base_case(argument: Argument) -> Fault | None:
    script = argument.script
    if mentions_a_base_case(script) or not any(is_the_goal(argument.root, x, script.goal) for x in argument.inductive):
        return None
    return Fault("an unfinished induction", "The induction has no base case.")
