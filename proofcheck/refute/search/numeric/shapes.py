"""The sizes, indices and numbers of outcomes at which a problem is tried, the smallest first."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from proofcheck.refute.problem import Problem, Scalar, label, limits, mentions, parts
from proofcheck.refute.search.numeric.ground import Grounder, Scope, Shape
from proofcheck.refute.search.numeric.outcomes import Space
from proofcheck.refute.search.numeric.system import Pointless, System
from proofcheck.refute.search.numeric.tape import Tape, Unsupported
from proofcheck.terms import INF, Big, Expect, Forall, Formula, IndependentFamily, Node, Num, Rel, Size, Sort, Sym

_VALUES = (0, 1, 2, 3, -1, 4, 5, 6, -2, 7, 8, 9, 10, 12, 16, 24, 40, 64, 100, 200, 400)
_REACHES = (0, 1, 2, 3, 5)
# More than any list of spaces is long.
_SPACE_RANKS = 24
# Most tuples of ranks break a given such as i <= n, and cost only a look.
MAX_LOOKS = 1_500
# After this many shapes that do not fit on a tape, the rest are unlikely to.
MAX_REFUSALS = 3
# The members of an index set are mostly alike, so moving its first index can wait this many times longer.
SYMMETRIC = 5


class Shapes:
    """A shape is a rank in each dimension: each integer that fixes the structure, the reach, and the space."""

    def __init__(self, problem: Problem, *, wide: bool = False) -> None:
        """With `wide`, the limits of sums of known numbers are left to the numerical search."""
        self._problem = problem
        self.integers = _structural(problem, wide=wide)
        names = {label(scalar) for scalar in self.integers}
        self._conditions = [given for given in problem.givens if mentions(given) <= names and _is_flat(given)]
        self._choices = [self._values_of(scalar) for scalar in self.integers]
        self._symmetric = {
            min(i for i, scalar in enumerate(self.integers) if scalar in indices)
            for size in self.integers
            if isinstance(size, Size) and (indices := self._indices_into(size))
        }
        endless = any(_sums_a_sequence(node, problem) for node in problem.nodes(Big))
        self._choices.append(_REACHES if endless else _REACHES[:1])
        random = any(
            isinstance(symbol, Sym) and symbol.random for symbol in (*problem.scalars, *problem.families.values())
        )
        self._choices.append(range(_SPACE_RANKS if random else 1))

    def small(self) -> Iterator[tuple[Shape, int]]:
        """Shapes in order of size, each with the rank of the space that it should be given."""
        start = (0,) * len(self._choices)
        queue, seen = [(0, start)] if all(self._choices) else [], {start}
        for _ in range(MAX_LOOKS):
            if not queue:
                return
            ranks = heapq.heappop(queue)[1]
            yield from self._at(ranks)
            for i, rank in enumerate(ranks):
                following = (*ranks[:i], rank + 1, *ranks[i + 1 :])
                if rank + 1 < len(self._choices[i]) and following not in seen:
                    seen.add(following)
                    heapq.heappush(queue, (self._weight(following), following))

    def large(self) -> Iterator[tuple[Shape, int]]:
        """Shapes that are large in one dimension, or in all, which the order of size would be slow to reach."""
        count = len(self._choices)
        for rank in range(1, _SPACE_RANKS if all(self._choices) else 0):
            pairs = [(rank, 0), (rank, 1)] if rank > 1 else [(0, 1)]
            patterns = [[own if i == j else rest for j in range(count)] for own, rest in pairs for i in range(count)]
            for ranks in [*patterns, [rank] * (count - 1) + [1], [rank] * count]:
                yield from self._at([min(r, len(values) - 1) for r, values in zip(ranks, self._choices, strict=True)])

    def typical(self) -> Iterator[tuple[Shape, int]]:
        """Shapes at which a sum differs from its first term, and an entry has neighbours."""
        *integers, _, spaces = self._choices
        for larger in (0, 1) if all(self._choices) else ():
            least = [2 + larger * (1 - place % 2) for place in range(len(integers))]
            ranks = [sum(n < size for n in values[:4] if n >= 0) for size, values in zip(least, integers, strict=True)]
            fitting = [min(rank, len(values) - 1) for rank, values in zip(ranks, integers, strict=True)]
            for shape, space in self._at([*fitting, 0, min(1 + larger, len(spaces) - 1)]):
                yield replace(shape, reach=min(max(shape.integers.values(), default=0) + 1, _REACHES[-1])), space

    def _weight(self, ranks: Sequence[int]) -> int:
        """Two sizes of 2 come before one of 3. Spaces are many, and grow slowly."""
        steep = sum(rank * (rank + 1) * (SYMMETRIC if i in self._symmetric else 1) for i, rank in enumerate(ranks[:-1]))
        return steep + 2 * ranks[-1]

    def _at(self, ranks: Sequence[int]) -> Iterator[tuple[Shape, int]]:
        *numbers, reach, space = (values[rank] for values, rank in zip(self._choices, ranks, strict=True))
        integers = dict(zip(self.integers, numbers, strict=True))
        joint = [given for given in self._conditions if len(mentions(given)) > 1]
        if self._meets(joint, integers):
            yield Shape(integers, reach=reach), space

    def _indices_into(self, size: Size) -> list[Node]:
        bounds = (given for given in self._conditions if isinstance(given, Rel) and given.op == "<=")
        return [bound.lhs for bound in bounds if bound.rhs is size and bound.lhs in self.integers]

    def _values_of(self, scalar: Scalar) -> Sequence[int]:
        related = [given for given in self._conditions if label(scalar) in mentions(given)]
        marks = [int(part.value) for given in related for part in parts(given) if isinstance(part, Num)]
        nearby = sorted({mark + step for mark in marks if 3 < mark <= 1000 for step in range(-1, 4)})
        own = [given for given in related if len(mentions(given)) == 1]
        values = [n for n in dict.fromkeys([*_VALUES, *nearby]) if n > 0 or not isinstance(scalar, Size)]
        return sorted(self._meeting(own, scalar, values), key=lambda n: n if n >= 0 else 2.5 - n)

    def _meeting(self, givens: list[Formula], scalar: Scalar, values: list[int]) -> list[int]:
        if not isinstance(scalar, Sym):
            return [n for n in values if self._meets(givens, {scalar: n})]
        grounder = Grounder(self._problem, Shape(), Tape(10_000))
        return [n for n in values if _passes(grounder, givens, {scalar: grounder.tape.constant(n)})]

    def _meets(self, givens: list[Formula], integers: Mapping[Scalar, int]) -> bool:
        return not givens or _passes(Grounder(self._problem, Shape(integers), Tape(1_000)), givens, {})


class Systems:
    """Grounds a problem at shapes, each at most once."""

    def __init__(self, problem: Problem, capacity: int) -> None:
        self._problem, self._capacity = problem, capacity
        self._spaces: dict[tuple[int, ...], list[Space]] = {}
        self._tried: set[tuple[object, ...]] = set()
        self._refusals = 0
        self.cells = 0
        """How many cells have been made."""

    def at(self, shapes: Iterable[tuple[Shape, int]]) -> Iterator[System]:
        for shape, rank in shapes:
            try:
                system = self._system(shape, rank)
            except Pointless:
                continue
            except Unsupported:
                self._refusals += 1
                if self._refusals % MAX_REFUSALS == 0:
                    return
            else:
                yield from [system] if system else []

    def _system(self, shape: Shape, rank: int) -> System | None:
        key = (*shape.integers.values(), len(shape.integers), shape.reach)
        if (key, rank) in self._tried:
            return None
        self._tried.add((key, rank))
        if key not in self._spaces:
            self._spaces[key] = []
            system = self._grounded(shape)
            self._spaces[key] = system.ties().spaces()
            if rank == 0:
                return system
        spaces = self._spaces[key]
        return self._grounded(replace(shape, space=spaces[rank])) if rank < len(spaces) else None

    def _grounded(self, shape: Shape) -> System:
        system = System(self._problem, shape, self._capacity)
        self.cells += system.tape.size + 20
        return system


def _passes(grounder: Grounder, givens: list[Formula], scope: Scope) -> bool:
    with suppress(Unsupported):
        margins = (grounder.margin(given, scope, 0).value for given in givens)
        return all(margin is None or margin > 0 for margin in margins)
    return True


def _is_flat(given: Formula) -> bool:
    return not given.varies and not any(isinstance(part, Big | Forall | Expect) for part in parts(given))


def _sums_a_sequence(node: Node, problem: Problem) -> bool:
    return isinstance(node, Big) and node.upper is INF and not mentions(node.body).isdisjoint(problem.domains)


def _structural(problem: Problem, *, wide: bool) -> list[Scalar]:
    """The sizes, and the integers that stand in an index or a limit."""
    places: list[Node] = [*limits(problem.domains.values())]
    for root in problem.roots:
        for node in parts(root):
            match node:
                case Sym(name, args) if args:
                    places += [arg for arg, slot in zip(args, problem.domains.get(name, ()), strict=False) if slot]
                case Big("integral"):
                    pass
                case Big("sum") if wide and mentions(node.body).isdisjoint(problem.domains):
                    pass
                case Big() | Forall() | IndependentFamily():
                    places += [node.lower, node.upper]
    names = set().union(*map(mentions, places))
    defined = {name: found.body for name, found in problem.definitions.items() if not found.parameters}
    for _ in defined:
        names.update(*[mentions(defined[name]) for name in names if name in defined])
    return [
        scalar
        for scalar in problem.scalars
        if isinstance(scalar, Size)
        or (scalar.name in names and scalar.name not in defined and scalar.sort is Sort.INTEGER and not scalar.random)
    ]
