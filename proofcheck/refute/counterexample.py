"""A confirmed counterexample, as data."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    """A point that meets every given and breaks the goal. Only exact confirmation builds one."""

    values: Mapping[str, str]
    """From a symbol, in LaTeX, to its exact value, such as "2/3" or "(1, 0)"."""
    lhs: str = ""
    rhs: str = ""
    for_every: tuple[str, ...] = ()
    """The "for some" constants, which are not chosen: the violation holds for every value of them."""
    distribution: tuple[Mapping[str, str], ...] = ()
    """One row an outcome: its "probability", and the value of each random symbol."""
