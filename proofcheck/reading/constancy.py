"""Symbols of a claim that are read as constants, though a given suggests that they vary."""

import re
from collections.abc import Iterator, Sequence

from proofcheck.reading.formula.symbols.names import core
from proofcheck.terms import EULER, Add, Big, Claim, Formula, Rel, Sort, Sym, variables, walk

_MAY_VARY = re.compile(r"[qrsuvwxyzQRSTUV]")
"""The other letters are by custom those of constants, sizes and parameters."""


def maybe_random(given: Formula, goals: Sequence[Formula], *, surely: bool) -> Iterator[Sym]:
    """Those that an equation ties to chance, or of which the given is said to hold "almost surely"."""
    if not given.varies:
        yield from variables(given)[:1] if surely else ()
    elif isinstance(given, Rel) and given.op == "=":
        # A claim that mentions the symbol shows, by how it does so, what its author takes it for.
        unused = (each for each in variables(given) if all(each not in goal.free for goal in goals))
        yield from (
            each for each in unused if each.sort is Sort.REAL and not each.random and _MAY_VARY.fullmatch(each.name)
        )
        if any(isinstance(side, Add) and EULER in side.terms for side in given.children):
            yield Sym("e")


def moving_with_an_index(claim: Claim) -> Iterator[tuple[Sym, str]]:
    """Each symbol, with the bound letter that it may change with: after `y = 2i`, the y in a sum over i."""
    for operator in (node for node in walk(claim.goal) if isinstance(node, Big)):
        index, limits = core(operator.index.name), operator.lower.free | operator.upper.free
        for given in claim.givens:
            if not isinstance(given, Rel) or all(letter.name != index for letter in given.free):
                continue
            if operator.op == "integral":
                tied = [each for each in variables(given) if _MAY_VARY.fullmatch(each.name) and each not in limits]
            else:
                tied = [given.lhs] if given.op == "=" and isinstance(given.lhs, Sym) else []
            yield from ((each, index) for each in tied if each in operator.body.free and each.name != index)
