"""The conditions under which a goal is defined: each is shown, or else assumed in the form that is reported."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from proofcheck.kernel.theorem import Theorem, assume
from proofcheck.prove.context import Context
from proofcheck.prove.existence import is_existence, plainer
from proofcheck.prove.work import OutOfWork
from proofcheck.terms import And, Forall, Formula, Implies, Not, Or, Rel, map_children

MAX_EXISTENCE_WORK = 3_000
"""For showing that one series converges. Past it that is assumed, and the rest of the budget is kept for the goal."""


@dataclass
class Needs:
    context: Context
    """One in which every condition holds."""
    shown: list[Theorem] = field(default_factory=list)
    instead: list[Formula] = field(default_factory=list)
    """What was assumed in the place of a condition, and is stronger than it."""


def settle(context: Context, conditions: Iterable[Formula]) -> Needs:
    needs = Needs(context)
    for condition in conditions:
        context = needs.context
        if proof := _attempt(context, condition):
            needs.shown.append(proof)
            context.remember(proof)
            continue
        stronger = plainer(context, condition) if is_existence(condition) else _first_case(context, condition)
        narrowed = context.assuming(*stronger) if stronger else None
        if narrowed and (proof := narrowed.shows(condition)):
            needs.shown.append(proof)
            needs.instead += stronger
            needs.context = context.knowing(*map(assume, stronger), proof) if is_existence(condition) else narrowed
        else:
            needs.context = context.assuming(condition)
    return needs


def _attempt(context: Context, condition: Formula) -> Theorem | None:
    if not is_existence(condition):
        return context.shows(condition) or context.prove(condition, context.strategy.depth - 1)
    work, proof = context.work, None
    kept = max(work.left - MAX_EXISTENCE_WORK, 0)
    work.left -= kept
    with suppress(OutOfWork):
        proof = context.shows(condition)
    work.left += kept
    return proof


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
        case Forall(index, body=inner) if index not in inner.free:
            return _usual(inner)
        case Forall(body=inner) | Implies(_, inner):
            return map_children(condition, lambda part: _usual(part) if part is inner else part)
    return condition
