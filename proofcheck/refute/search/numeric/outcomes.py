"""Sample spaces as products, on which independence holds by construction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product
from math import prod
from typing import TypeAlias

Root: TypeAlias = tuple[str, tuple[int, ...]]
"""A random symbol or entry that no given defines: its name and indices."""

# A table longer than this is of no use to a reader.
MAX_OUTCOMES = 81
# With more factors than this, only the first are tried on their own.
MAX_SINGLE_FACTORS = 4


@dataclass(frozen=True)
class Space:
    sizes: tuple[int, ...] = (1,)
    factor_of: Mapping[Root, int] = field(default_factory=dict)
    """The one factor that a root depends on. Any other root depends on them all."""
    alike: bool = False
    """Whether every factor has the same probabilities."""

    @cached_property
    def outcomes(self) -> list[tuple[int, ...]]:
        return list(product(*map(range, self.sizes)))

    def seen_by(self, root: Root, outcome: int) -> int:
        """A number that is the same for the outcomes that the root cannot tell apart."""
        return self.outcomes[outcome][self.factor_of[root]] if root in self.factor_of else outcome


@dataclass
class Ties:
    """How the givens relate the roots, as seen on grounding them with a single outcome."""

    roots: list[Root] = field(default_factory=list)
    members: list[list[Root]] = field(default_factory=list)
    """The roots of each term that is said to be independent of others."""
    conditions: list[list[Root]] = field(default_factory=list)
    """The roots of each term that an equation conditions on."""
    identical: bool = False

    def spaces(self) -> list[Space]:
        """The spaces worth trying, the smallest first."""
        if not self.roots:
            return [Space()]
        plain = [Space((size,)) for size in range(1, 7)]
        groups = self.members + self.conditions
        if not groups:
            return plain
        marks = {root: tuple(root in group for group in groups) for root in self.roots}
        kinds = list(dict.fromkeys(mark for mark in marks.values() if any(mark)))
        factor_of = {root: kinds.index(mark) for root, mark in marks.items() if any(mark)}
        count = len(kinds) + (len(factor_of) < len(self.roots))
        shapes = [(size,) * count for size in (1, 2, 3, 4)]
        if self.identical:
            shapes += [(size,) * len(kinds) + (1,) * (count - len(kinds)) for size in (2, 3, 4)]
        else:
            shapes += _partly_random(count)
        sizes = sorted(dict.fromkeys(shape for shape in shapes if prod(shape) <= MAX_OUTCOMES), key=prod)
        # On a plain space independence is left to luck, which finds the pairs that are independent only as pairs.
        spaces = [
            *(Space(shape, factor_of, self.identical) for shape in sizes),
            *([] if self.identical else plain[1:4]),
        ]
        return sorted(spaces, key=lambda space: prod(space.sizes) * (1 if space.factor_of else 2.1))


def _partly_random(count: int) -> Sequence[tuple[int, ...]]:
    """Sizes at which only one or two of the factors are random."""
    first = range(min(count, MAX_SINGLE_FACTORS))
    chosen = [({i}, 2) for i in first] + [({i, j}, 2) for i, j in combinations(first, 2)] + [({i}, 3) for i in first]
    return [tuple(size if i in random else 1 for i in range(count)) for random, size in chosen]
