"""Givens that say what a symbol is: `rho = ...`, `W_k(i,u) = ...`, `a_{k+1} = ...`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from proofcheck.terms import (
    INF,
    TRUE,
    Add,
    Forall,
    Formula,
    Implies,
    Neg,
    Num,
    Rel,
    Sym,
    Term,
    add,
    num,
    substitute,
    walk,
)


@dataclass(frozen=True)
class Definition:
    """`symbol = body` for the `quantifiers`' ranges. Argument j of the symbol is parameter j plus offset j."""

    given: Formula
    symbol: Sym
    quantifiers: tuple[Forall, ...]
    parameters: tuple[Sym, ...]
    offsets: tuple[int, ...]
    body: Term
    guard: Formula = TRUE
    """A further condition on the parameters."""

    @property
    def name(self) -> str:
        return self.symbol.name

    @cached_property
    def rule(self) -> tuple[Sym, Term]:
        """The same as a key and a value of a `Model`."""
        shifted = zip(self.parameters, self.offsets, strict=True)
        back = {k: add(k, Neg(num(offset)) if offset > 0 else num(-offset)) for k, offset in shifted if offset}
        return replace(self.symbol, args=self.parameters), substitute(self.body, back)

    @cached_property
    def needs(self) -> frozenset[str]:
        """The symbols that the body reads, apart from earlier entries of sequences."""
        lead = dict(zip(self.parameters, self.offsets, strict=True))
        steps = {q.index for q in self.quantifiers if q.upper is INF or lead[q.index]}

        def earlier(entry: Sym) -> bool:
            return any(k in steps and offset < lead[k] for k, offset in filter(None, map(shift_of, entry.args)))

        free = self.body.free | self.guard.free
        read = (node for node in walk(self.body, self.guard) if isinstance(node, Sym) and (node.args or node in free))
        return frozenset(symbol.name for symbol in read if symbol not in lead and not earlier(symbol))


def definitions_among(givens: Sequence[Formula], never: Sequence[Sym]) -> dict[str, Definition]:
    """As many definitions as make no circle, shortest first. A symbol's other equations are mere constraints."""
    found: dict[str, Definition] = {}

    def reaches(names: frozenset[str], target: str) -> bool:
        pending, seen = set(names), set()
        while pending:
            seen.add(name := pending.pop())
            pending |= found[name].needs - seen if name in found else set()
        return target in seen

    for readings in sorted(filter(None, map(_readings, givens)), key=lambda readings: len(readings[0].body.key)):
        for candidate in readings:
            fits = candidate.name not in found and candidate.symbol not in never
            if fits and not reaches(candidate.needs, candidate.name):
                found[candidate.name] = candidate
                break
    return found


def peel(given: Formula) -> tuple[tuple[Forall, ...], Formula]:
    """The leading quantifiers, and what stands under them."""
    quantifiers = []
    while isinstance(given, Forall):
        quantifiers.append(given)
        given = given.body
    return tuple(quantifiers), given


def shift_of(index: Term) -> tuple[Sym, int] | None:
    """(k, c), if the index is k + c."""
    match index:
        case Sym(args=()):
            return index, 0
        case Add((inner, Num(step))) | Add((Num(step), inner)) if step.denominator == 1:
            offset = int(step)
        case Add((inner, Neg(Num(step)))) if step.denominator == 1:
            offset = -int(step)
        case _:
            return None
    found = shift_of(inner)
    return None if found is None else (found[0], found[1] + offset)


def define(given: Formula, symbol: Term, body: Term) -> Iterator[Definition]:
    """The definition of `symbol` as `body` under the given's quantifiers, if each of them fills one slot."""
    quantifiers, statement = peel(given)
    guard = statement.premise if isinstance(statement, Implies) else TRUE
    if isinstance(symbol, Sym) and (symbol.random or not body.varies):
        shifts = [shift for arg in symbol.args if (shift := shift_of(arg))]
        parameters = tuple(parameter for parameter, _ in shifts)
        distinct = len(symbol.args) == len(set(parameters)) == len(quantifiers)
        if distinct and set(parameters) == {q.index for q in quantifiers}:
            yield Definition(given, symbol, quantifiers, parameters, tuple(step for _, step in shifts), body, guard)


@lru_cache(maxsize=4096)
def _readings(given: Formula) -> list[Definition]:
    match peel(given):
        case (_, Rel("=", lhs, rhs)):
            return [*define(given, lhs, rhs), *define(given, rhs, lhs)]
        case ((_, *_), Implies(guard, Rel("=", lhs, rhs))) if not guard.varies:
            return [*define(given, lhs, rhs), *define(given, rhs, lhs)]
    return []
