"""A kernel certificate as a reader sees it: numbered lines, and conditions in their plainest form."""

from proofcheck.judging.verdicts import ProofLine
from proofcheck.kernel.theorem import Theorem
from proofcheck.terms import ZERO, Add, And, Forall, Formula, Neg, Num, Opaque, Or, Rel, Relation, Size, map_children

BOOKKEEPING = ("conjunction", "conjunct", "modus ponens")
"""Rules that only move formulas about. A reader is shown the rule that the formula came from."""
MIRRORED: dict[Relation, Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


def _reasons(theorem: Theorem) -> tuple[str, list[Theorem]]:
    rule, premises = theorem.rule, list(theorem.premises)
    if rule in BOOKKEEPING[1:]:
        rule, first = _reasons(premises[0])
        premises[:1] = first
    while any(premise.rule == BOOKKEEPING[0] for premise in premises):
        premises = [part for each in premises for part in (each.premises if each.rule == BOOKKEEPING[0] else [each])]
    return rule, premises


def proof_lines(theorem: Theorem) -> tuple[ProofLine, ...]:
    """Premises first, each statement once."""
    lines: list[ProofLine] = []
    places: dict[tuple[Formula, frozenset[Formula]], int] = {}
    stack = [theorem]
    while stack:
        top = stack[-1]
        rule, premises = _reasons(top)
        missing = [each for each in premises if (each.conclusion, each.hypotheses) not in places]
        if missing and (top.conclusion, top.hypotheses) not in places:
            stack += reversed(missing)
            continue
        stack.pop()
        if (top.conclusion, top.hypotheses) not in places:
            earlier = sorted({places[each.conclusion, each.hypotheses] for each in premises})
            places[top.conclusion, top.hypotheses] = len(lines)
            lines.append(ProofLine(rule, top.conclusion, tuple(earlier)))
    return tuple(lines[: places[theorem.conclusion, theorem.hypotheses] + 1])


def plainly(need: Formula) -> Formula:
    """A condition that is enough for this one, as an author would write it: `q^2 != 1`, not `1 - q^2 != 0`."""
    match need:
        case Or((first, *_)):
            return plainly(first)
        case Forall(index, _, upper, body) if index not in body.free or isinstance(upper, Size | Opaque):
            return plainly(body)
        case Forall() | And():
            return map_children(need, lambda part: plainly(part) if isinstance(part, Formula) else part)
        case Rel(op, Num() as number, other) if not isinstance(other, Num):
            return plainly(Rel(MIRRORED[op], other, number))
        case Rel(op, Add((first, Neg(second))), zero) if zero is ZERO:
            return plainly(Rel(op, first, second))
    return need
