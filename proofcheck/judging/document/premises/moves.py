"""The lines that an author leaves out between two that are written. Each is only proposed, and must be proved."""

from dataclasses import replace

from proofcheck.judging.document.facts import Fact
from proofcheck.terms import (
    Add,
    Big,
    Div,
    Expect,
    Forall,
    Formula,
    Implies,
    Mul,
    Neg,
    Node,
    Notation,
    Pow,
    Rel,
    Sym,
    Term,
    chained,
    map_children,
    walk,
)


def recurs(line: Fact) -> bool:
    """Whether it ties a sequence to its next entry."""
    places = (arg for node in walk(*line.formulas) if isinstance(node, Sym) for arg in node.args)
    return any(isinstance(place, Add) and place.free for place in places)


def accumulates(node: Node) -> bool:
    """Whether it looks like a recurrence summed or unrolled. The sum inside a norm does not count."""
    if (isinstance(node, Big) and node.op in ("sum", "prod")) or (isinstance(node, Pow) and node.exponent.free):
        return True
    return any(map(accumulates, node.operands if isinstance(node, Notation) and node.kind != "dots" else node.children))


def remainder(line: Formula | None, goal: Formula) -> Formula | None:
    """For `A <= C` after an earlier `A = B`, the `B <= C` that the author meant the reader to see."""
    if not (isinstance(line, Rel) and isinstance(goal, Rel)):
        return None
    rest = Rel(goal.op, line.rhs, goal.rhs)
    return rest if chained(line, rest) is goal else None


def averaged(line: Formula) -> Formula | None:
    """The line with the mean taken of both sides, if they are random."""
    match line:
        case Forall(body=inner):
            return (body := averaged(inner)) and replace(line, body=body)
        case Implies(premise, inner) if not premise.varies:
            return (body := averaged(inner)) and Implies(premise, body)
        case Rel("=" | "<=" | ">=" as op, lhs, rhs) if line.varies:
            return Rel(op, _mean(lhs), _mean(rhs))
    return None


def _mean(term: Term) -> Term:
    random = [child for child in term.children if child.varies]
    match term:
        case _ if not term.varies:
            return term
        case Expect(body):
            return Expect(body)
        case Add() | Neg():
            return map_children(term, _mean)
        case Mul() | Div() if len(random) == 1 and not (isinstance(term, Div) and term.denominator.varies):
            return map_children(term, _mean)
    return Expect(term)
