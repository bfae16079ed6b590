"""A finite model: a value for every symbol, on a finite set of outcomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from proofcheck.refute.exact.values import Symbolic, Value
from proofcheck.terms import Sym, Term

Number: TypeAlias = int | Fraction | Symbolic | Term
"""A term may mention the model's other symbols, and the claim's "for some" constants."""
Assigned: TypeAlias = Number | tuple[Number, ...]
"""A tuple holds a random symbol's value at each outcome."""


Scope: TypeAlias = Mapping[Sym, Value]
"""The values of the bound variables."""


@dataclass(frozen=True)
class Model:
    """The keys of `values` are variables, `Size`s and entries of families.

    An entry whose arguments are all numbers is a line of the family's table. One whose arguments are distinct
    variables is a rule for every entry outside the table: a constant, a closed form or a recurrence.
    """

    values: Mapping[Term, Assigned]
    probabilities: Sequence[Number] = (1,)
    held: tuple[str, ...] = ()
    """Sequences that stay for ever at the last entry of their table."""
    copied: tuple[str, ...] = ()
    """Random sequences that go on with independent copies of the last entry of their table."""
