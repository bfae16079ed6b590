"""What a page is made of: first its glyphs and rules, then the words and pieces of formulas that they form."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

AXIS = 0.25
"""The height of a minus sign or a fraction bar over the baseline, as a share of the font's size."""


class Unread(Exception):
    """Says why a formula cannot be rebuilt."""


class Box(NamedTuple):
    """In points, from the bottom left of the page."""

    left: float
    bottom: float
    right: float
    top: float

    @staticmethod
    def around(boxes: Iterable[Box]) -> Box:
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        return Box(min(lefts), min(bottoms), max(rights), max(tops))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.bottom + self.top) / 2

    def padded(self, across: float, up: float) -> Box:
        return Box(self.left - across, self.bottom - up, self.right + across, self.top + up)

    def meets(self, other: Box) -> bool:
        return (
            self.left < other.right and other.left < self.right and self.bottom < other.top and other.bottom < self.top
        )

    def holds(self, other: Box) -> bool:
        return Box.around([self, other]) == self


class Kind(Enum):
    WORD = auto()
    """Upright letters: prose, or a name in a formula."""
    ITALIC = auto()
    """Letters of an italic text font, which some documents use for their variables."""
    SHARED = auto()
    """A digit, bracket or mark of a text font, which formulas use too."""
    MATHS = auto()
    """What only a formula holds."""
    PROSE = auto()
    """What only prose holds, such as a quotation mark or a word of code."""
    ACCENT = auto()
    RULE = auto()


@dataclass(frozen=True, slots=True)
class Node:
    kind: Kind
    text: str
    """What it is in prose: its characters."""
    latex: str
    """What it is in a formula."""
    box: Box
    """Across, the room that it takes; up and down, its ink."""
    size: float
    axis: float
    centred: bool = False
    """It stands on the axis, as a fraction or a tall bracket does, and has no baseline of its own."""
    bold: bool = False
    font: str = ""
    fault: str | None = None
    """Why a formula that holds it cannot be read."""
    overhang: float = 0.0
    """The share of its size by which its box passes its advance, as that of an italic f does."""

    @property
    def baseline(self) -> float:
        return self.axis - AXIS * self.size

    def taking(self, others: Sequence[Node], latex: str) -> Node:
        """A piece of a formula that stands where this node does, and holds the others too."""
        fault = next((node.fault for node in (self, *others) if node.fault), None)
        return replace(self, kind=Kind.MATHS, latex=latex, box=box_of([self, *others]), fault=fault, overhang=0.0)


def box_of(nodes: Iterable[Node]) -> Box:
    return Box.around(node.box for node in nodes)
