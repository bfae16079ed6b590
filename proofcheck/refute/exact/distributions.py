"""Means, conditioning and independence on a finite set of outcomes."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import TypeAlias

from proofcheck.refute.exact.errors import Undecided
from proofcheck.refute.exact.functions import Truth, compare, every
from proofcheck.refute.exact.values import Value, product, raised, total

Vector: TypeAlias = Mapping[int, tuple[Value, ...]]
"""A random vector: its value at each outcome."""
Weights: TypeAlias = Mapping[int, Value]
"""The probability of each outcome. All are positive."""


def mean(values: Mapping[int, Value], given: Vector, weights: Weights, outcome: int | None) -> Value:
    """The mean over the outcomes at which `given` is as it is at `outcome`; over all of them for None."""
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    alike = [at for at in weights if outcome is None or _same(given[at], given[outcome])]
    return total(weights[at] * values[at] for at in alike) * raised(total(weights[at] for at in alike), -1)


def determined(vector: Vector, by: Vector) -> Truth:
    return every(
        compare("=", a, b)
        for first in vector
        for second in vector
        if first < second and vector[first] != vector[second] and _same(by[first], by[second])
        for a, b in zip(vector[first], vector[second], strict=True)
    )


def independent(vectors: Sequence[Vector], weights: Weights, identical: bool) -> Truth:
    truths: list[Truth] = []
    if identical and vectors:
        seen: list[tuple[Value, ...]] = []
        laws = [_law(_labels(vector, seen), weights) for vector in vectors]
        zero = Fraction(0)
        truths += [compare("=", law.get(i, zero), laws[0].get(i, zero)) for law in laws[1:] for i in range(len(seen))]
    random = [vector for vector in vectors if len(set(vector.values())) > 1]
    if len(random) > 1:
        labels = [_labels(vector, []) for vector in random]
        laws = [_law(label, weights) for label in labels]
        cells = {at: tuple(label[at] for label in labels) for at in weights}
        joint = {cell: total(weights[at] for at in weights if cells[at] == cell) for cell in cells.values()}
        truths.append(len(joint) == prod(map(len, laws)))
        for cell, chance in joint.items():
            truths.append(compare("=", chance, product(law[i] for law, i in zip(laws, cell, strict=True))))
    return every(truths)


def _same(first: tuple[Value, ...], second: tuple[Value, ...]) -> bool:
    equal = len(first) == len(second) and every(compare("=", a, b) for a, b in zip(first, second, strict=True))
    if not isinstance(equal, bool):
        raise Undecided("two values of a random term could not be told apart")
    return equal


def _labels(vector: Vector, seen: list[tuple[Value, ...]]) -> dict[int, int]:
    """For each outcome, the position of its value in `seen`, to which new values are added."""
    labels = {}
    for at, value in vector.items():
        labels[at] = next((i for i, known in enumerate(seen) if _same(known, value)), len(seen))
        if labels[at] == len(seen):
            seen.append(value)
    return labels


def _law(labels: Mapping[int, int], weights: Weights) -> dict[int, Value]:
    return {label: total(weights[at] for at in weights if labels[at] == label) for label in labels.values()}
