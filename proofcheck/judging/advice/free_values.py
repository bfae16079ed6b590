"""A claim with each piece of notation that is not interpreted taken for an unknown value."""

import re
from dataclasses import replace
from typing import TypeVar, cast

from proofcheck.kernel.sorts import is_matrix
from proofcheck.terms import ALL, Claim, Node, Opaque, Sort, Sym, map_children, walk
from proofcheck.terms.latex import to_latex

N = TypeVar("N", bound=Node)


def with_free_values(claim: Claim) -> Claim:
    """A counterexample to the result shows only that the claim does not follow from the algebra alone."""
    givens, lemmas = (tuple(map(freed, formulas)) for formulas in (claim.givens, claim.lemmas))
    return replace(claim, goal=freed(claim.goal), givens=givens, lemmas=lemmas)


def freed(node: N) -> N:
    if not any(isinstance(part, Opaque) for part in walk(node)):
        return node
    if not isinstance(node, Opaque):
        return cast(N, map_children(node, freed))
    # Only indices stay arguments. A value that depends on anything else is named after it.
    indices = tuple(
        dict.fromkeys(x for x in walk(*node.args) if isinstance(x, Sym) and x in node.free and x.sort is Sort.INTEGER)
    )
    plain = all(not is_matrix(arg) and ALL not in walk(arg) for arg in node.args) and not node.free.difference(indices)
    name = re.sub(r"#\d+", r"\\cdot", node.template) if plain else to_latex(node)
    args = tuple(map(freed, node.args)) if plain else indices
    return cast(N, Sym(f"{{{name}}}", args, node.sort, node.varies, len(args)))
