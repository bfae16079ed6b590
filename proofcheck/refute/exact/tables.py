"""The families of a model, arranged for looking up entries."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache

from proofcheck.refute.exact.errors import Undecided
from proofcheck.refute.exact.functions import compare
from proofcheck.refute.exact.model import Assigned, Model
from proofcheck.refute.exact.values import Value
from proofcheck.terms import INF, Neg, Num, Sym, Term, symbol_names


@dataclass
class Family:
    symbol: Sym
    """Any one entry."""
    table: dict[tuple[Value, ...], Assigned] = field(default_factory=dict)
    parameters: tuple[Sym, ...] = ()
    rule: Assigned | None = None
    recursive: bool = False
    """Whether the rule leads back to this family."""

    @cached_property
    def last(self) -> list[Fraction]:
        """The greatest index of the table in each slot."""
        return [max(column) for column in zip(*self.table, strict=True)]

    def excludes(self, args: Sequence[Value]) -> bool:
        """Whether the entry is certainly not in the table."""
        return all(any(compare("!=", a, b) is True for a, b in zip(args, row, strict=True)) for row in self.table)

    def clamped(self, args: Sequence[Value], slots: Sequence[tuple[Term, Term] | None]) -> tuple[Value, ...]:
        """The arguments, with each index of a sequence that is past the table moved back to its end."""
        if not self.table or len(slots) != len(args):
            return tuple(args)
        return tuple(
            last if slot is not None and slot[1] is INF and compare(">=", arg, last) is True else arg
            for arg, last, slot in zip(args, self.last, slots, strict=True)
        )


def families(model: Model) -> dict[str, Family]:
    found: dict[str, Family] = {}
    for key, assigned in model.values.items():
        if not (isinstance(key, Sym) and key.args):
            continue
        family = found.setdefault(key.name, Family(key))
        numbers = [number for arg in key.args if (number := literal(arg)) is not None]
        parameters = tuple(dict.fromkeys(arg for arg in key.args if isinstance(arg, Sym) and not arg.args))
        if len(numbers) == len(key.args):
            family.table[tuple(numbers)] = assigned
        elif len(parameters) == len(key.args) and family.rule is None:
            family.parameters, family.rule = parameters, assigned
        else:
            raise Undecided(f"{key.name} takes entries at numbers, and one rule at distinct variables")
    for name, family in found.items():
        reached = set(names_in(family.rule))
        for _ in found if reached else ():
            reached.update(*[names_in(found[other].rule) for other in reached if other in found])
        family.recursive = name in reached
    return found


def literal(term: Term) -> Fraction | None:
    match term:
        case Num(value):
            return value
        case Neg(Num(value)):
            return -value
    return None


def names_in(assigned: Assigned | None) -> frozenset[str]:
    if isinstance(assigned, tuple):
        return frozenset().union(*map(names_in, assigned))
    return names(assigned) if isinstance(assigned, Term) else frozenset()


names = lru_cache(maxsize=4096)(symbol_names)
