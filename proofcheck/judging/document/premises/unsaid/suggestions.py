"""A hypothesis that a step suggests, with the symbol whose meaning it guesses."""

from typing import NamedTuple

from proofcheck.terms import Big, Forall, Formula, walk


class Suggestion(NamedTuple):
    subject: str
    hypothesis: Formula


def for_every_index(statement: Formula, goal: Formula) -> Formula:
    """The statement for each value of the letters that the goal binds in it."""
    for node in reversed(list(walk(goal))):
        if isinstance(node, Big | Forall) and node.index in statement.free - goal.free:
            statement = Forall(node.index, node.lower, node.upper, statement)
    return statement
