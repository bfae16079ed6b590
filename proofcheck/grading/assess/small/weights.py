"""Finding the weights with which known relations add up to a goal. The kernel checks whatever is found.

A class asks some hundred thousand of these questions, each with a handful of unknowns. Most are settled by looking at
signs, and the rest by an exact simplex in a tenth of the time that z3 needs to be asked.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from proofcheck.kernel.normal.polynomial import Poly, Rational, exact


class Column(NamedTuple):
    """A polynomial that is at least 0."""

    poly: Poly
    strict: bool


def vanishing_sum(columns: Sequence[Column]) -> dict[int, Rational] | None:
    """Positive weights, by position, under which the columns add up to 0 although one of them is strict."""
    live = _balanced(columns)
    if not any(columns[at].strict for at in live):
        return None
    rows: dict[object, dict[int, Rational]] = {}
    for at in live:
        for monomial, coefficient in columns[at].poly.items():
            rows.setdefault(monomial, {})[at] = coefficient
    total = {at: 1 for at in live if columns[at].strict}
    return _feasible([*rows.values(), {**total, _RIGHT: 1}])


def _balanced(columns: Sequence[Column]) -> list[int]:
    """Without the columns that have a term which nothing can cancel."""
    live = list(range(len(columns)))
    while True:
        signed = {(monomial, value < 0) for at in live for monomial, value in columns[at].poly.items()}
        kept = [
            at for at in live if all((monomial, value > 0) in signed for monomial, value in columns[at].poly.items())
        ]
        if len(kept) == len(live):
            return live
        live = kept


_RIGHT = -1
"""The key of a row's right side."""


def _feasible(rows: list[dict[int, Rational]]) -> dict[int, Rational] | None:
    """A non-negative solution of equations whose right sides are all 0 but the last. Bland's rule ensures an end."""
    basis: dict[int, int] = {}
    for position in range(len(rows) - 1):
        if rows[position]:
            basis[position] = min(rows[position])
            _pivot(rows, position, basis[position])
    last = len(rows) - 1
    while (
        entering := min((at for at, value in rows[last].items() if value > 0 and at != _RIGHT), default=None)
    ) is not None:
        # Every other right side is 0 until the last row is pivoted on, so any row that limits the column blocks it.
        blocking = [position for position in basis if rows[position].get(entering, 0) > 0]
        leaving = min(blocking, key=basis.__getitem__, default=last)
        basis[leaving] = entering
        _pivot(rows, leaving, entering)
        if leaving == last:
            return {at: rows[position][_RIGHT] for position, at in basis.items() if _RIGHT in rows[position]}
    return None


def _pivot(rows: list[dict[int, Rational]], position: int, column: int) -> None:
    unit = rows[position][column]
    chosen = rows[position] = {
        at: exact(Fraction(value) / unit) if unit != 1 else value for at, value in rows[position].items()
    }
    for row in rows:
        if row is not chosen and (factor := row.get(column)):
            for at, value in chosen.items():
                if rest := row.get(at, 0) - factor * value:
                    row[at] = rest
                else:
                    del row[at]
