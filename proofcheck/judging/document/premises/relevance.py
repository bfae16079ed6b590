"""Cheap guesses at what can help to prove a step. A wrong guess loses a proof, and never changes what is true."""

from functools import lru_cache
from typing import TypeGuard

from proofcheck.judging.document.facts import Fact, in_order
from proofcheck.library.language import MATRIX_POWER
from proofcheck.prove.engine.relevance import idle_equations, mark, marks
from proofcheck.prove.shapes import entries, has_operator
from proofcheck.terms import (
    ZERO,
    Binder,
    Claim,
    Derivative,
    Forall,
    Formula,
    Implies,
    Node,
    Num,
    Opaque,
    Rel,
    Sort,
    Sym,
    symbol_names,
    unfold,
    walk,
)
from proofcheck.terms.traverse import REMEMBERED
from proofcheck.terms.vectors import origin_of


def nearest(lines: list[Fact], goal: Formula, cone: frozenset[str], most: int) -> list[Fact]:
    """Of the earlier lines that share a symbol with a step, the two latest, then those most like it."""
    if not most or not lines:
        return []
    own = symbol_names(goal)
    if isinstance(goal, Rel) and goal.op == "=":
        left, right = set(walk(goal.lhs)), set(walk(goal.rhs))
        changed = {mark(node) for node in left ^ right if not isinstance(node, Num)} | (cone - own)
        lines = [line for line in lines if line is lines[-1] or _speaks_of(line, left | right, changed)]

    def likeness(fact: Fact) -> tuple[float, int]:
        return (len(fact.names & own) + len(fact.names & cone) / 2) / max(1, len(fact.names | own)), fact.serial

    return in_order([*lines[:-3:-1], *sorted(lines[:-2], key=likeness, reverse=True)][:most])


def _speaks_of(fact: Fact, parts: set[Node], changed: set[Node | str]) -> bool:
    """An equation is helped by a line about one of its parts, or about something that differs between its sides."""
    if not isinstance(fact.line, Rel):
        return True
    whole = any(side in parts and not isinstance(side, Num) for side in (fact.line.lhs, fact.line.rhs))
    return whole or any(mark(node) in changed for node in walk(fact.line))


def is_out_of_reach(claim: Claim, *, strict: bool) -> bool:
    """Whether an equation holds something that it could not be rid of, as nothing else in the claim mentions it.

    That is a side that is a lone name; or uninterpreted notation that is written once, and if `strict` any such name.
    """
    goal = claim.goal
    if not isinstance(goal, Rel) or goal.op != "=":
        return False
    facts = [unfold(fact) for fact in (*claim.givens, *claim.lemmas)]
    idle = idle_equations(goal, facts, loosely=True)
    elsewhere = {name for fact in facts if fact not in idle for name in marks(fact)}
    written = marks(goal)
    lone = {mark(side) for side in (goal.lhs, goal.rhs)}
    may_vanish = any(isinstance(node, Derivative) or node is ZERO for node in walk(goal))
    return any(
        _is_unknown(node)
        and written[mark(node)] == 1
        and mark(node) not in elsewhere
        and (mark(node) in lone or (not may_vanish and (strict or isinstance(node, Opaque))))
        for node in walk(goal)
    )


def unexplained(claim: Claim) -> tuple[int, int]:
    """How many unknowns each side alone has, of which the premises give no more than a sign.

    Such a step holds only if they cancel or can be dropped, which is soon seen. Among plain numbers none counts, as
    `x (1 - x) <= 1/4` is then common, and samples cut a hopeless search short.
    """
    goal = core_of(claim.goal)
    if not isinstance(goal, Rel) or not (has_operator(unfold(goal)) or entries(goal)):
        return 0, 0
    known = frozenset().union(*(_unknowns(fact) for fact in (*claim.givens, *claim.lemmas) if not _is_a_sign(fact)))
    left, right = _unknowns(goal.lhs), _unknowns(goal.rhs)
    if not (left and right):
        return 0, 0
    return len(left - right - known), len(right - left - known)


def _is_unknown(node: Node) -> TypeGuard[Sym | Opaque]:
    """The library has laws for the power of a matrix, though the reader leaves it uninterpreted."""
    return isinstance(node, Sym) or (isinstance(node, Opaque) and node.template != MATRIX_POWER)


def core_of(formula: Formula) -> Formula:
    match formula:
        case Forall(body=inner) | Implies(_, inner):
            return core_of(inner)
    return formula


def _is_a_sign(formula: Formula) -> bool:
    core = core_of(formula)
    return isinstance(core, Rel) and core.op != "=" and {type(core.lhs), type(core.rhs)} == {Sym, Num}


@lru_cache(maxsize=REMEMBERED)
def _unknowns(node: Node) -> frozenset[str]:
    bound = {each.index for each in walk(node) if isinstance(each, Binder)} - node.free
    found = (each for each in walk(node) if _is_unknown(each) and each.sort is not Sort.INTEGER)
    return frozenset(origin_of(str(mark(each))) for each in found if each not in bound)
