"""The conditions under which a goal is defined: each is shown, or else assumed in the form that is reported."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from proofcheck.kernel.theorem import Theorem, assume
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.work import OutOfWork
from proofcheck.prove.existence import is_existence, plainer
from proofcheck.terms import And, Forall, Formula, Implies, Not, Or, Rel, map_children

MAX_QUICK_WORK = 3_000
"""For showing one condition without tactics. Past it the condition is assumed, and the rest is kept for the goal."""


@dataclass
class Needs:
    context: Context
    """One in which every condition holds."""
    shown: list[Theorem] = field(default_factory=list)
    assumed: list[Formula] = field(default_factory=list)
    """The conditions that do not follow from the givens alone."""
    instead: list[Formula] = field(default_factory=list)
    """What was assumed in the place of a condition, and is stronger than it."""


def settle(context: Context, conditions: Iterable[Formula], *, patience: int = 0) -> Needs:
    """`patience` is what tactics may spend on each condition that is not quick to show."""
    needs = Needs(context)
    for condition in conditions:
        context = needs.context
        if proof := _attempt(context, condition, patience):
            needs.shown.append(proof)
            context.remember(proof)
            continue
        needs.assumed.append(condition)
        stronger = plainer(context, condition) if is_existence(condition) else _first_case(context, condition)
        narrowed = context.assuming(*stronger) if stronger else None
        if narrowed and (proof := narrowed.shows(condition)):
            needs.shown.append(proof)
            needs.instead += stronger
            needs.context = context.knowing(*map(assume, stronger), proof) if is_existence(condition) else narrowed
        else:
            needs.context = context.assuming(condition)
    return needs


def _attempt(context: Context, condition: Formula, patience: int) -> Theorem | None:
    with suppress(OutOfWork), context.work.at_most(max(patience, MAX_QUICK_WORK)):
        proof = context.shows(condition)
        if patience and not is_existence(condition):
            return proof or context.prove(condition, context.strategy.depth - 1)
        return proof
    return None


def _first_case(context: Context, condition: Formula) -> list[Formula]:
    """The usual way for a power to be defined, such as a positive base, unless that is known to fail."""
    usual = _usual(condition)
    inner = usual
    while isinstance(inner, Forall | Implies):
        inner = inner.body if isinstance(inner, Forall) else inner.conclusion
    return [] if usual is condition or (inner.free <= usual.free and context.shows(Not(inner))) else [usual]


def _usual(condition: Formula) -> Formula:
    match condition:
        case Or((Rel(">") as first, And(), And())) | Or((Rel("!=") as first, Rel(">="))):
            return first
        case Forall(index, body=inner) if index not in _usual(inner).free:
            return _usual(inner)
        case Forall(body=inner) | Implies(_, inner):
            return map_children(condition, lambda part: _usual(part) if part is inner else part)
    return condition
