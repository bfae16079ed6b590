"""A claim with what is not interpreted taken for unknown values, so that it can be tried at points."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import TypeGuard, TypeVar, cast

from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.refute.models import with_definitions_put_in
from proofcheck.terms import (
    ALL,
    ONE,
    Big,
    Claim,
    Forall,
    Formula,
    ForVectors,
    Node,
    Notion,
    Opaque,
    Sort,
    Sym,
    Tends,
    Term,
    map_children,
    unfold,
    walk,
)
from proofcheck.terms.latex import to_latex
from proofcheck.terms.traverse import REMEMBERED
from proofcheck.terms.vectors import ShapeError, one_by_one

N = TypeVar("N", bound=Node)


def with_free_values(claim: Claim) -> Claim:
    """A counterexample to the result shows only that the claim does not follow from the algebra alone."""
    return _changed(claim, _freed)


def freed(node: N) -> N:
    return cast(N, _freed(node))


@lru_cache(maxsize=REMEMBERED)
def _freed(node: Node) -> Node:
    if not isinstance(node, Opaque):
        return map_children(node, _freed)
    # Only indices stay arguments. A value that depends on anything else is named after it.
    indices = tuple(
        dict.fromkeys(x for x in walk(*node.args) if isinstance(x, Sym) and x in node.free and x.sort is Sort.INTEGER)
    )
    plain = all(not is_matrix(arg) and ALL not in walk(arg) for arg in node.args) and not node.free.difference(indices)
    name = re.sub(r"#\d+", r"\\cdot", node.template) if plain else to_latex(node)
    args = tuple(map(freed, node.args)) if plain else indices
    return Sym(f"{{{name}}}", args, node.sort, node.varies, len(args))


def restored(edited: Formula, original: Formula) -> Formula:
    """An edit of a freed formula, with the notation of the original again, so that its laws apply."""
    notation = {_freed(node): node for node in walk(original) if isinstance(node, Opaque)}
    families = {value.name: node for value, node in notation.items() if isinstance(value, Sym) and value.args}

    def again(node: Node) -> Node:
        if node in notation:
            return notation[node]
        node = map_children(node, again)
        # An entry that the edit brings in is the same notation at other arguments.
        if isinstance(node, Sym) and node.name in families and len(node.args) == len(families[node.name].args):
            return replace(families[node.name], args=node.args)
        return node

    return cast(Formula, again(edited))


def among_numbers(claim: Claim) -> tuple[Claim, Callable[[Formula], Formula]]:
    """The claim without its notions and with one simple meaning for the rest, and what gives other goals that meaning.

    Each matrix is 1 by 1, a function of a vector looks at its first entry alone, and all in a limit of a sum is a
    plain integer.
    """
    claim = _changed(replace(claim, lemmas=(), sizes={}), unfold)
    put_in: Callable[[Formula], Formula] = unfold
    with suppress(ShapeError):
        claim, put_in = with_definitions_put_in(claim)
    kept = tuple(given for given in claim.givens if not has_no_numbers(given))
    claim = _changed(replace(claim, givens=kept), on_the_line)
    ranges = [(node.lower, node.upper) for node in walk(claim.goal, *claim.givens) if _runs_over_integers(node)]
    ranges += [slot for slots in claim.domains.values() for slot in slots if slot]
    inside = (node for node in walk(*(end for ends in ranges for end in ends)) if isinstance(node, Sym))
    odd = {node.name for node in inside if node.args or node.random or not is_integer(node)}

    @cache
    def counted(node: Node) -> Node:
        if isinstance(node, Sym) and node.name in odd:
            return Sym(node.name, sort=Sort.INTEGER)
        return map_children(node, counted) if odd else node

    claim = replace(claim, domains={name: slots for name, slots in claim.domains.items() if name not in odd})
    return _changed(claim, counted), lambda goal: cast(Formula, counted(on_the_line(put_in(unfold(goal)))))


def has_no_numbers(given: Node) -> bool:
    """Whether only a family of models can meet it."""
    return any(isinstance(node, Notion | ForVectors | Tends) for node in walk(given))


def _runs_over_integers(node: Node) -> TypeGuard[Big | Forall]:
    if isinstance(node, Big):
        return node.op != "integral"
    return isinstance(node, Forall) and node.index.sort is Sort.INTEGER


@lru_cache(maxsize=REMEMBERED)
def on_the_line(node: Node) -> Node:
    """With each matrix 1 by 1, and each vector that is an argument reduced to its first entry."""
    node = map_children(node, on_the_line)
    match node:
        case Sym(name, args, sort, random, subscripts, hidden):
            args = tuple(arg if arg is ALL else cast(Term, _first_entry(arg)) for arg in args)
            if sort is Sort.MATRIX:
                return Sym(name, args, Sort.REAL, random, subscripts, hidden)
            return replace(node, args=args)
    return one_by_one(node)


def _first_entry(node: Node) -> Node:
    return ONE if node is ALL else map_children(node, _first_entry)


def _changed(claim: Claim, change: Callable[[Node], Node]) -> Claim:
    def each(node: N) -> N:
        return cast(N, change(node))

    return replace(
        claim,
        goal=each(claim.goal),
        givens=tuple(map(each, claim.givens)),
        lemmas=tuple(map(each, claim.lemmas)),
        domains={
            name: tuple(slot and (each(slot[0]), each(slot[1])) for slot in slots)
            for name, slots in claim.domains.items()
        },
    )
