"""Which premises can matter to a goal, judged from how each atom enters each formula."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.shapes import factors, leaves
from proofcheck.terms import (
    Add,
    Call,
    Expect,
    Forall,
    Formula,
    Implies,
    Mul,
    Neg,
    Node,
    Notation,
    Num,
    Opaque,
    Or,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    unfold,
    walk,
)
from proofcheck.terms.traverse import REMEMBERED
from proofcheck.terms.vectors import is_derived

NO_WAY, UP, DOWN, EXACTLY = 0, 1, 2, 4
"""Bits for how an atom alone can make a formula true, whatever the other atoms are. An enum would be slow here."""


@lru_cache(maxsize=REMEMBERED)
def _summands(relation: Rel) -> list[tuple[int, tuple[Term, ...]]]:
    """The sign of each summand of lhs - rhs, and its factors other than numbers."""
    found = []
    for side, term in ((1, relation.lhs), (-1, relation.rhs)):
        for summand in term.terms if isinstance(term, Add) else (term,):
            sign, parts = (-side, factors(summand.arg)) if isinstance(summand, Neg) else (side, factors(summand))
            for number in (part.value for part in parts if isinstance(part, Num)):
                sign *= (number > 0) - (number < 0)
            found.append((sign, tuple(part for part in parts if not isinstance(part, Num))))
    return found


@lru_cache(maxsize=REMEMBERED)
def ways(formula: Formula, holds: bool = True) -> dict[Node, int]:
    """For each atom, how it can give the formula this truth value."""
    found = dict.fromkeys(leaves(formula), NO_WAY)
    if isinstance(formula, Or) and holds:
        for atom in found:
            own = [ways(part)[atom] for part in formula.parts if atom in ways(part)]
            found[atom] = next((way for way in own if way), NO_WAY)
    elif isinstance(formula, Rel):
        summands = _summands(formula)
        occurrences = [leaf for _, parts in summands for part in parts for leaf in leaves(part)]
        for sign, parts in summands:
            if sign and len(parts) == 1 and occurrences.count(parts[0]) == 1:
                if formula.op in ("=", "!="):
                    apart = (formula.op == "!=") == holds
                    found[parts[0]] = UP | DOWN if apart else NO_WAY if is_integer(parts[0]) else EXACTLY
                else:
                    found[parts[0]] = UP if ((formula.op in (">", ">=")) == holds) == (sign > 0) else DOWN
    return found


def needed(goal: Formula, premises: Sequence[Theorem]) -> list[Theorem] | None:
    """The premises that one free atom cannot meet; None if such an atom breaks the goal, so that nothing can help."""
    kept = {premise: ways(premise.conclusion) for premise in premises}
    denial = ways(goal, False)
    while True:
        shared = dict(denial)
        for own in kept.values():
            for atom, way in own.items():
                shared[atom] = shared[atom] & way & ~EXACTLY if atom in shared else way
        if any(shared[atom] for atom in denial):
            return None
        useful = {premise: own for premise, own in kept.items() if not any(shared[atom] for atom in own)}
        if len(useful) == len(kept):
            return list(kept)
        kept = useful


def pruned(goal: Formula, premises: Sequence[Theorem]) -> list[Theorem]:
    relevant = needed(goal, premises)
    return list(premises) if relevant is None else relevant


def has_wild_factor(goal: Formula, premises: Sequence[Theorem]) -> bool:
    """Whether the goal is linear in an atom of which nothing is known. Only a coefficient of 0 could save it."""
    if not isinstance(goal, Rel):
        return False
    known = {leaf for premise in premises for leaf in leaves(premise.conclusion)}
    parts = [part for _, summand in _summands(goal) for part in summand]
    tangled = {leaf for part in parts if leaves(part) != (part,) for leaf in leaves(part)}
    return any(leaf not in known and leaf not in tangled for leaf in leaves(goal))


def has_stray_product(goal: Formula, premises: Sequence[Theorem]) -> bool:
    """Whether a summand of the goal is a product that stands nowhere else. To linear arithmetic it is then free."""
    if not isinstance(goal, Rel):
        return False
    products = _products(goal)
    stray = {parts for sign, parts in _summands(goal) if sign and products.count(parts) == 1}
    return bool(stray.difference(*(_products(premise.conclusion) for premise in premises)))


@lru_cache(maxsize=REMEMBERED)
def _products(node: Node) -> tuple[tuple[Term, ...], ...]:
    """The factors, other than numbers, of each product or power that linear arithmetic takes for one variable."""
    if isinstance(node, Mul | Pow):
        parts = tuple(part for part in factors(node) if not isinstance(part, Num))
        if len(parts) > 1 or any(isinstance(part, Pow) for part in parts):
            return (parts,)
    return () if leaves(node) == (node,) else tuple(each for child in node.children for each in _products(child))


def idle_equations(goal: Formula, facts: Iterable[Formula], *, loosely: bool = False) -> set[Formula]:
    """Those that only give a value to something which nothing else mentions.

    That is the name on their left or, `loosely`, any factor or uninterpreted notation, though that might give a sign.
    """
    kept = {fact: marks(fact) for fact in map(unfold, facts)}
    idle: set[Formula] = set()
    while True:
        written = Counter(marks(goal))
        for own in kept.values():
            written.update(own)
        found = {fact for fact in kept if any(written[name] == 1 for name in _solvable_for(fact, loosely))}
        if not found:
            return idle
        idle |= found
        kept = {fact: own for fact, own in kept.items() if fact not in found}


def _solvable_for(fact: Formula, loosely: bool) -> list[Node | str]:
    match fact:
        case Forall(body=inner) | Implies(_, inner):
            return _solvable_for(inner, loosely)
        case Rel("=", Sym() as lhs, _) if is_derived(lhs):
            return []
        case Rel("=", lhs, _):
            names = [lhs] if isinstance(lhs, Sym | Opaque) and lhs.sort is not Sort.INTEGER else []
            if loosely and not fact.varies:
                names += [node for node in walk(fact) if isinstance(node, Opaque)]
                names += [part for _, parts in _summands(fact) for part in parts if isinstance(part, Sym)]
            return list(map(mark, names))
    return []


def mark(node: Node) -> Node | str:
    """What all entries of a family, or all uses of some uninterpreted notation, have in common."""
    return node.name if isinstance(node, Sym) else node.template if isinstance(node, Opaque) else node


@lru_cache(maxsize=REMEMBERED)
def marks(node: Node) -> Counter[Node | str]:
    """How often each name, and each uninterpreted notation, is written."""
    found = Counter([mark(node)] if isinstance(node, Sym | Opaque) else [])
    match node:
        case Notation():
            return marks(node.meaning)
        case Expect(_, fleeting) | Call("identity", fleeting):
            # These can vanish unaided, so they never count as written once.
            children = (*node.children, *fleeting)
        case _:
            children = node.children
    for child in children:
        found.update(marks(child))
    return found
