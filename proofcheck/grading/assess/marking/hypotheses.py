"""What an answer supposes beyond the problem."""

from functools import partial

from proofcheck.grading.assess.derivation.argument import Argument
from proofcheck.grading.assess.derivation.inductions import is_the_goal
from proofcheck.grading.assess.script.moves import (
    CLOSABLE,
    Move,
    Supposition,
    is_about_indices,
    sides_of_equivalence,
)
from proofcheck.reading.outline import ScopeKind
from proofcheck.terms import (
    Distributional,
    Forall,
    Formula,
    IndependentFamily,
    Rel,
    substitute,
    symbol_names,
    walk,
)


def added_hypotheses(argument: Argument) -> list[Supposition | Move]:
    """The hypotheses that narrow the problem, and that no kind of argument is meant to close."""
    own = symbol_names(argument.script.goal, *argument.script.givens)
    supposed = [
        each
        for each in argument.script.suppositions
        if each.statement.scope.kind not in (*CLOSABLE, ScopeKind.SUPPOSITION)
        and not each.statement.external
        and symbol_names(each.formula) & own
        and not is_about_indices(each.formula)
        and each.formula not in argument.inductive
        and not (argument.closed_inductions and _names_the_claim(argument, each.formula))
        and each.formula not in argument.needless
        and not _repeats_a_given(argument, each.formula)
        and each.formula not in sides_of_equivalence(argument.script.goal)
        and not any(map(each.is_opposed_to, argument.script.suppositions))
        and not argument.loses_no_generality(each.formula)
        and not argument.attempt(partial(argument.root.shows, each.formula))
    ]
    said = (move for move in argument.gaps() if isinstance(move.formula, Distributional))
    return [*supposed, *(move for move in said if not _repeats_a_given(argument, move.formula))]


def _names_the_claim(argument: Argument, formula: Formula) -> bool:
    """As "let P(n) be ..." does, for one index or for all."""
    claim = formula.body if isinstance(formula, Forall) else formula
    return is_the_goal(argument.root, claim, argument.script.goal)


def _repeats_a_given(argument: Argument, formula: Formula) -> bool:
    """Words such as "i.i.d." may give a family another range than the problem does, and say nothing new by it."""
    givens = argument.script.givens
    if isinstance(formula, IndependentFamily):
        families = (each for each in givens if isinstance(each, IndependentFamily))
        alike = (each for each in families if each.identical >= formula.identical)
        return any(substitute(each.body, {each.index: formula.index}) is formula.body for each in alike)
    return formula in givens


def assumed_goal(argument: Argument) -> int | None:
    """The line on which the goal is supposed, or is what an arrow starts from."""
    script, crux = argument.script, argument.crux
    harmless = {*argument.inductive, *argument.needless}
    if any(is_the_goal(argument.root, each, script.goal) for each in argument.closed_inductions):
        return None  # The goal was supposed in order to name it, or as the hypothesis of the step.
    for each in script.suppositions:
        is_open = each.statement.scope.kind not in CLOSABLE and each.formula not in harmless
        if is_open and any(isinstance(part, Rel) and crux.is_restated_by(part) for part in walk(each.formula)):
            return each.line
    starts = {each for move in script.moves if move.statement.arrow == "=>" for each in move.statement.premises}
    for move in argument.gaps():
        if move.statement in starts and move.formula not in harmless and crux.is_carried_by(move.formula):
            return move.line
    return None
