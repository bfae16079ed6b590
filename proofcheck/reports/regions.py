"""The picture of where a step with one or two parameters holds."""

from itertools import groupby
from typing import NamedTuple

from proofcheck.judging.verdicts import Step, Verdict
from proofcheck.reports.typeset import plain

_PICTURED = {Verdict.REFUTED, Verdict.SUSPECT}


class Scale(NamedTuple):
    name: str
    low: str
    high: str


class Picture(NamedTuple):
    """SVG paths on a grid of unit cells, with the origin at the top left."""

    columns: int
    rows: int
    holds: str
    fails: str
    axes: list[Scale]


def region_picture(step: Step) -> Picture | None:
    """None for a step with no counterexample, for one whose failure the grid misses, and for one that never holds."""
    if step.claim is None or step.verdict not in _PICTURED:
        return None
    from proofcheck.refute.search.picture import sample_region

    region = sample_region(step.claim)
    if region is None:
        return None
    paths = {"holds": "", "fails": "", "outside": ""}
    for y, row in enumerate(reversed(region.cells)):
        x = 0
        for state, run in groupby(row):
            length = len(list(run))
            paths[state] += f"M{x} {y}h{length}v1h-{length}z"
            x += length
    # Floats only sketch, so a picture that contradicts the exact verdict is left out.
    if not paths["fails"] or not paths["holds"]:
        return None
    axes = [Scale(plain(f"${axis.name}$"), f"{axis.values[0]:.2g}", f"{axis.values[-1]:.2g}") for axis in region.axes]
    return Picture(len(region.cells[0]), len(region.cells), paths["holds"], paths["fails"], axes)
