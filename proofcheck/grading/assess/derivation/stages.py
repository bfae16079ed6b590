"""A chain that proves an identity through forms of its own.

Any link of such a chain may be the goal once definitions are unfolded, so the forms are compared as written.
"""

from collections.abc import Iterable

from proofcheck.grading.assess.script.moves import (
    Move,
    Script,
    indices_of,
    sides_of,
)
from proofcheck.grading.assess.small.forms import operators_in, restates, terms_in
from proofcheck.grading.assess.small.setting import Setting, linearly
from proofcheck.grading.assess.small.steps import Crux
from proofcheck.kernel.sorts import is_finite
from proofcheck.prove.shapes import entries, is_equation
from proofcheck.terms import (
    Big,
    Call,
    Derivative,
    Formula,
    Node,
    Rel,
    Term,
    symbol_names,
    walk,
)

MIN_EQUATIONS = 3
"""Two may be the goal cut in half."""
MIN_STAGES = 2
"""The forms between the two sides of an identity. One alone may be a definition, followed by a jump."""


def is_a_stage(root: Setting, script: Script, move: Move) -> bool:
    """Whether the move is a link of such a chain."""
    goal, links = script.written_goal, [each.formula for each in move.statement.chain]
    formulas = [each for each in links if each and is_equation(each)]
    if not is_equation(goal) or not sides_of(goal) or len(formulas) < len(links):
        return False
    forms = {side for each in formulas for side in sides_of(each)}
    if not operators_in(goal) and _is_algebra(root, script.goal):
        return bool(forms - {*sides_of(goal), *sides_of(script.spelt_goal)}) and len(formulas) > 1
    ends = set(map(shape_of, sides_of(goal)))
    stages = [each for each in forms if shape_of(each) not in ends]
    own = {shape_of(side) for side in (move.statement.formula or goal).children}
    return (len(stages) >= MIN_STAGES or any(_expands(each, goal) for each in stages)) and own != ends


def is_worked_out(crux: Crux, script: Script, derived: Iterable[Move]) -> bool:
    """Whether the goal is an identity, and enough others were derived for any small step to finish it."""
    goal, root = script.goal, crux.root
    if not is_equation(goal) or indices_of(goal) or sums_numbers(goal):
        return False
    known = (goal, *script.givens)
    equations = {move.formula: move for move in derived if move.is_asserted and is_equation(move.formula)}
    about = (move for each, move in equations.items() if symbol_names(each) & symbol_names(*known))
    new = (move for move in about if not any(restates(root, move.formula, each) for each in known))
    work = [move for move in new if _changes_something(root, move) and not any(map(is_equation, move.hypotheses))]
    # Work on a special case lacks some of the goal's letters.
    written = symbol_names(*(move.formula for move in work))
    return len(work) >= MIN_EQUATIONS and any(symbol_names(each) <= written for each in (goal, script.spelt_goal))


def _changes_something(root: Setting, move: Move) -> bool:
    """By more than the order of its terms. A definition that is written out counts."""
    written = {operators_in(side) for side in sides_of(move.statement.formula or move.formula)}
    return len(written) > 1 or (isinstance(move.formula, Rel) and terms_in(root, move.formula) > 0)


def sums_numbers(goal: Formula) -> bool:
    """The checker knows the closed forms of such sums, which is what the student is asked to show."""
    return any(isinstance(each, Big) and is_finite(each) and not entries(each) for each in walk(goal))


def shape_of(node: Node) -> tuple[str, ...]:
    """Its operators, and its operations on matrices but for transposes, which cost nothing to add."""
    calls = (each for each in walk(node) if isinstance(each, Call) and each.function in ("matmul", "inverse", "det"))
    return (*operators_in(node), *sorted(f"{each.function} {len(each.args)}" for each in calls))


def _is_algebra(root: Setting, goal: Formula) -> bool:
    """Whether the goal only needs its definitions put in, so that any form between its sides shows the work."""
    return not any(isinstance(each, Derivative) for each in walk(goal)) and linearly(root, goal) is not None


def _expands(form: Term, goal: Formula) -> bool:
    """Whether it has the goal's own operators, and more of them than the goal has. So it is no definition."""
    own, asked = operators_in(form), operators_in(goal)
    return set(own) <= set(asked) and len(own) > len(asked)
