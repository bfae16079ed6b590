"""The mark of a slip: a relation that fails, and that one small edit makes true.

An author who applies an unstated special case drops or merges terms, which no such edit undoes.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from proofcheck.judging.advice.properties import (
    does_nothing,
    drops_a_part,
    explains_away,
    for_two_valued,
    updates_a_kept_term,
)
from proofcheck.judging.advice.regions import is_too_long
from proofcheck.judging.advice.repairs import MAX_LOOSENESS
from proofcheck.judging.advice.sieve import Sieve
from proofcheck.judging.advice.variants import REVERSED, Editor
from proofcheck.prove.engine.relevance import idle_equations, marks
from proofcheck.refute.definitions import peel
from proofcheck.refute.search.screen import CLEAR_FAILURE
from proofcheck.terms import (
    ONE,
    TWO,
    ZERO,
    Add,
    Big,
    Formula,
    ForVectors,
    Neg,
    Node,
    Num,
    Rel,
    Sym,
    Term,
    sub,
    symbol_names,
    unfold,
    walk,
)
from proofcheck.terms.vectors import origin_of

MAX_EDITS = 600
"""Of one side. That is enough for every edit of a side that fills a line."""
MAX_PROOFS = 3
"""Of the edits that survive sampling, the tightest first."""
MAX_OVERSHOOT = 0.3
"""A bound that an author meant is nearly attained somewhere. One that never is may only be weaker than the step."""
EXACT = 1e-5
"""An edit that leaves this share of the gap between the sides is taken to make an identity."""


class NearMiss(NamedTuple):
    goal: Rel
    """After the edit."""
    is_proved: bool
    """If not, it held at every point that was tried."""
    is_exact: bool
    """The edit turns the relation or makes an identity, which no hypothesis that was left unread would explain."""


class Latitude(NamedTuple):
    """How far an edit may go."""

    closed: bool
    """Nothing shows that the text says more of the step's symbols than was read."""
    strays: Collection[str]
    """The symbols that it may remove."""
    bounds: Collection[Term]
    """What earlier lines give as bounds on the step's left side."""


def near_miss(goal: Formula, sieve: Sieve, proves: Callable[[Formula], bool], latitude: Latitude) -> NearMiss | None:
    """Many edits mend an inequality, so it must be left tight, and be proved unless the step is closed."""
    screen = sieve.screen
    if not isinstance(goal, Rel) or goal.op == "!=" or not screen.sees_failure or is_too_long(goal):
        return None
    turned = [replace(goal, op=REVERSED[goal.op])] if goal.op in REVERSED else []
    tied = _tied(goal, sieve, relates)
    # What stands on one side, and nothing ties to the other, is bounded by words that were not read.
    one_sided = symbol_names(goal.lhs) ^ symbol_names(goal.rhs)
    lacking = {name for name in one_sided if tied.isdisjoint((name, origin_of(name)))}
    exact = goal.op == "=" or (bool(lacking) and not latitude.closed)
    # Nothing can cancel what is written once and tied to nothing, and one edit accounts for only one such thing.
    tied = _tied(goal, sieve, _may_equate) if exact else tied
    loose_ends = sum(marks(unfold(goal))[name] == 1 for name in symbol_names(goal) - tied)
    slack = {**sieve.plausible(turned)}
    if loose_ends < 2:
        slack.update(sieve.plausible_among(_edits, goal, tuple(_discounts(sieve.claim.givens)), latitude.closed))
    if not slack or sieve.plausible(list(for_two_valued(goal, tied))):
        return None
    edits = [edit for edit in slack if edit not in turned]
    if any(does_nothing(goal, edit) for edit in edits):
        edits = [edit for edit in edits if updates_a_kept_term(goal, edit)]
    # To negate a whole bound, or to scale all of its summands, makes another bound.
    rescaled = goal.rhs if isinstance(goal.rhs, Add) else None

    def is_identity(edit: Rel) -> bool:
        """The givens may leave only points at which both sides vanish, and then any edit seems to make one."""
        if slack[edit] > EXACT * screen.mean_gap or screen.mean_gap < CLEAR_FAILURE:
            return False
        if edit.op != "=" and not sieve.plausible([replace(edit, op="=")]):
            return False
        return ZERO in edit.children or not sieve.plausible([Rel("=", edit.lhs, ZERO)])

    def is_apt(edit: Rel) -> bool:
        if not (symbol_names(goal) - symbol_names(edit)).issubset(latitude.strays):
            return False
        if edit.lhs is goal.lhs and sieve.plausible([Rel("=", edit.rhs, bound) for bound in latitude.bounds]):
            return True
        if _substitutes(goal, edit, latitude) or explains_away(goal, edit):
            return False
        if exact or edit.lhs is not goal.lhs or edit.rhs is Neg(goal.rhs) or rescaled in edit.rhs.children:
            return is_identity(edit)
        is_near = latitude.closed and slack[edit] <= MAX_LOOSENESS * screen.mean_gap
        return (is_near or sieve.overshoot(edit) <= MAX_OVERSHOOT) and not _is_trivial(edit, sieve)

    # Edits that leave the same slack are one function, which the shortest stands for.
    shortest = sorted(filter(is_apt, edits), key=lambda edit: len(edit.key))
    # But a size is often 2 at every point, so an edit of a number does not stand for one of a letter.
    alike = {
        (marks(edit) != marks(goal), round(slack[edit], 9), edit.lhs is not goal.lhs): edit for edit in shortest[::-1]
    }
    # A wrong sign, number or power is likelier than a wrong symbol.
    apt = [alike[key] for key in sorted(alike)]
    ranked = [*(edit for edit in turned if edit in slack), *apt]
    if proved := next(filter(proves, ranked[:MAX_PROOFS]), None):
        return NearMiss(proved, True, proved in turned or is_identity(proved))
    # Givens that leave few values make a side seem constant, so such an identity needs its proof.
    varying = (edit for edit in apt if not any(isinstance(side, Num) for side in edit.children))
    # Samples can likewise make a part vanish that the step drops for a reason of its own.
    if not drops_a_part(goal) and (identity := next(filter(is_identity, varying), None)):
        return NearMiss(identity, False, True)
    return NearMiss(ranked[0], False, False) if ranked and latitude.closed and sieve.is_whole else None


def _is_trivial(bound: Rel, sieve: Sieve) -> bool:
    """Whether a constant lies between its sides, as 1 does between a probability and a growing exponential."""
    halves = [(replace(bound, rhs=each), replace(bound, lhs=each)) for each in (ZERO, ONE, TWO)]
    return not isinstance(bound.rhs, Num) and any(len(sieve.plausible(pair)) == 2 for pair in halves)


def _substitutes(goal: Rel, edit: Rel, latitude: Latitude) -> bool:
    """Whether the step may put one thing for another, by an equation or a bound that was not read."""
    old, new = (goal.rhs, edit.rhs) if edit.lhs is goal.lhs else (goal.lhs, edit.lhs)
    lost, gained = set(marks(old) - marks(new)).difference(latitude.strays), set(marks(new) - marks(old))
    if goal.op != "=":
        moved = bool(_entries(old, goal) - _entries(new, goal))
        return bool(lost and gained) or (not latitude.closed and (moved or not lost.issubset(marks(new))))
    shared = symbol_names(goal.lhs) & symbol_names(goal.rhs)
    return not latitude.closed and bool(lost and gained and (lost | gained) & symbol_names(goal) - shared)


def _entries(side: Term, goal: Rel) -> set[Node]:
    """With the index of a norm or a sum left out."""
    found = (node for node in walk(unfold(side)) if isinstance(node, Sym) and node.args)
    return {replace(entry, args=tuple(arg for arg in entry.args if arg.free <= goal.free)) for entry in found}


def _discounts(givens: Sequence[Formula]) -> list[Term]:
    """Factors that a step may have lost altogether. A letter that might be 1 may rightly be left out."""
    bounds = (given for given in givens if isinstance(given, Rel) and given.op == "<" and given.rhs is ONE)
    letters = [bound.lhs for bound in bounds if isinstance(bound.lhs, Sym) and not bound.lhs.args][:1]
    return [factor for letter in letters for factor in (letter, sub(ONE, letter))]


def _edits(goal: Rel, factors: Sequence[Term], exchanging: bool) -> list[Rel]:
    editor = Editor(goal, factors if goal.op == "=" else ())
    rights = [
        *islice(editor.edits(goal.rhs), MAX_EDITS),
        *editor.repeated(goal.rhs),
        *editor.swaps(goal.rhs),
        *(editor.exchanges(goal.rhs) if exchanging else ()),
    ]
    rights += [ZERO] if isinstance(goal.rhs, Num) else []
    # A lone symbol on the left may be given a new value.
    lefts = [] if isinstance(goal.lhs, Sym) else list(islice(editor.edits(goal.lhs), MAX_EDITS))
    edits = [*(Rel(goal.op, goal.lhs, side) for side in rights), *(Rel(goal.op, side, goal.rhs) for side in lefts)]
    return list(dict.fromkeys(edits))


def _tied(goal: Rel, sieve: Sieve, counts: Callable[[Formula], bool]) -> frozenset[str]:
    """The goal's indices and limits, and the names in the givens that count."""
    givens = [unfold(each) for each in sieve.claim.givens if counts(each)]
    idle = idle_equations(goal, givens)
    nodes = list(walk(goal))
    return symbol_names(
        *(each.body if isinstance(each, ForVectors) else each for each in givens if each not in idle),
        *(arg for node in nodes if isinstance(node, Sym) for arg in node.args),
        *(end for node in nodes if isinstance(node, Big) for end in (node.lower, node.upper)),
    )


def relates(given: Formula) -> bool:
    """Whether it says more than a sign."""
    return _may_equate(given) or len(symbol_names(given)) > 1 or ZERO not in peel(given)[1].children


def _may_equate(given: Formula) -> bool:
    body = peel(given)[1]
    return not isinstance(body, Rel) or body.op == "="
