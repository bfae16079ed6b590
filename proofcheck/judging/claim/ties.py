"""Inequalities that may amount to an equation, and so tie a symbol that is read as a constant to one that varies."""

from collections.abc import Iterator

from proofcheck.prove.search import proves
from proofcheck.refute.problem import Problem
from proofcheck.refute.search.schedule import has_instance
from proofcheck.terms import (
    FALSE,
    Big,
    Binder,
    Claim,
    Derivative,
    Expect,
    Formula,
    Not,
    Opaque,
    Rel,
    Sort,
    Sym,
    conjuncts,
    unfold,
    variables,
    walk,
)


def hidden_tie(claim: Claim) -> Sym | None:
    """A symbol that the goal holds constant, though the givens leave it no room to stay so: `|y - x| \\le 0`."""
    goal = unfold(claim.goal)
    if not any(isinstance(node, Derivative | Expect) or _is_integral(node) for node in walk(goal)):
        return None
    plain = [part for given in claim.givens for part in conjuncts(unfold(given)) if _is_plain(part)]
    for held, moving in _held_against(goal, plain):
        ties = _connected(moving, [given for given in plain if len(given.free) > 1])
        weak = [tie for tie in ties if _may_be_tight(tie)]
        if weak and any(held in tie.free for tie in ties):
            roomy = tuple(_strict(given) if given in weak else given for given in _connected(moving, plain))
            if not has_instance(Problem(FALSE, roomy, {}), proves):
                return held
    return None


def _is_integral(node: object) -> bool:
    return isinstance(node, Big) and node.op == "integral"


def _is_plain(given: Formula) -> bool:
    parts = list(walk(given))
    entries = any(isinstance(part, Sym) and (part.args or part.sort is Sort.MATRIX) for part in parts)
    return not entries and not any(isinstance(part, Binder | Expect | Opaque) for part in parts)


def _held_against(goal: Formula, givens: list[Formula]) -> Iterator[tuple[Sym, Sym]]:
    """Each symbol that is held constant, with the variable against which it is."""
    for node in walk(goal):
        if isinstance(node, Derivative | Big) and node.index.sort is Sort.REAL:
            yield from ((held, node.index) for held in variables(node.body) if held is not node.index)
    for given in (given for given in givens if given.varies):
        letters = variables(given)
        random = next(letter for letter in letters if letter.random)
        yield from ((held, random) for held in letters if not held.random and held.sort is Sort.REAL)


def _connected(start: Sym, givens: list[Formula]) -> list[Formula]:
    reached = {start}
    for _ in givens:
        reached = reached.union(*(given.free for given in givens if given.free & reached))
    return [given for given in givens if given.free & reached]


def _may_be_tight(given: Formula) -> bool:
    return _strict(given) is not given


def _strict(given: Formula) -> Formula:
    match given:
        case Rel("<=" | ">=" as op, lhs, rhs):
            return Rel("<" if op == "<=" else ">", lhs, rhs)
        case Not(Rel("<" | ">" as op, lhs, rhs)):
            return Rel(op, rhs, lhs)
    return given
