"""Symbols of a claim that are read as constants, though a given suggests that they vary."""

import re
from collections.abc import Iterator, Sequence

from proofcheck.reading.formula.symbols.names import core
from proofcheck.terms import EULER, Add, Big, Claim, Formula, Rel, Sort, Sym, variables, walk

_MAY_VARY = re.compile(r"[qrsuvwxyzQRSTUV]")
"""The other letters are by custom those of constants, sizes and parameters."""
_CAPITAL_VARIATE = re.compile(r"[D-JL-Z]")
"""A, B, C and K are by custom coefficients."""


def maybe_random(given: Formula, goals: Sequence[Formula], *, surely: bool) -> Iterator[Sym]:
    """Those that a given ties to chance, or of which the given is said to hold "almost surely"."""
    if not given.varies:
        yield from variables(given)[:1] if surely else ()
    elif isinstance(given, Rel) and given.op == "=":
        # A claim that mentions a small letter shows, by how it does so, what its author takes it for.
        for each in variables(given):
            unused = _MAY_VARY.fullmatch(each.name) and all(each not in goal.free for goal in goals)
            if each.sort is Sort.REAL and not each.random and (unused or _CAPITAL_VARIATE.fullmatch(each.name)):
                yield each
        if any(isinstance(side, Add) and EULER in side.terms for side in given.children):
            yield Sym("e")
    else:
        bounds = (each for each in variables(given) if each.name in "STUV" and not each.random)
        yield from (each for each in bounds if all(each not in goal.free for goal in goals))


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
