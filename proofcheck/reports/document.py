"""The document view: the author's text in order, typeset, with each step's verdict on the step itself."""

import re
from base64 import b64encode
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from markdown_it import MarkdownIt
from markupsafe import Markup

from proofcheck.errors import UserError
from proofcheck.judging.verdicts import Step
from proofcheck.reading.source import markup
from proofcheck.reading.source.files import Place, Sources
from proofcheck.reading.source.markup import Maths, Page
from proofcheck.reading.source.rows import RELATION
from proofcheck.reports.layout import Piece, Row, rows_of
from proofcheck.reports.mathml import typeset

MAX_ALIGNED_LEFT = 60
"""Characters of LaTeX. Beside a longer left side the right sides would have no room, so they are indented instead."""

Marker: TypeAlias = Callable[[Step, Markup, str, Markup], Markup]
"""It sets a step's verdict and evidence on the piece of formula that ends the step, before the given punctuation.

The last argument shows the step as its PDF prints it.
"""
_Line: TypeAlias = tuple[str | None, int | None, int]

_SLOT = re.compile(rf"(?P<newline>\n)?(?P<slot>{markup.SLOT})(?P<punctuation>[.,;:]?)")
_CODE = "\N{INVISIBLE SEPARATOR}"
_GAP = Markup('<span class="gap">Not read: {}{}</span>')
_CROP = Markup('<img class="crop" alt="{}, as it is printed" src="data:image/png;base64,{}">')
_PROSE = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"\\label\{[^{}]*\}", ""),
        (r"\\eqref\{([^{}]*)\}", r"(\1)"),
        (r"\\(?:[cC]|auto)?ref\{([^{}]*)\}", r"\1"),
        (r"\\l?dots\b", "…"),
        ("(?<![-|:])---(?![-|:])", "—"),
        ("``", "“"),
        ("''", "”"),
        (f"[{markup.BEGIN_STATEMENT}{markup.END_STATEMENT}]", ""),
        (markup.END_LIST, "\n\n"),
        (markup.END_PROOF, "∎"),
    )
]


class Written(NamedTuple):
    """A document as it was read."""

    page: Page
    sources: Sources


class View(NamedTuple):
    html: Markup
    unplaced: list[Step]
    """The steps for which the text has no formula."""


def written(path: Path, within: Path | None = None) -> Written | None:
    """None for what is no document, such as a list of claims."""
    sources = Sources()
    try:
        return Written(markup.open_page(path, sources, within, crops=True), sources)
    except UserError:
        return None


def view(text: Written, steps: Sequence[Step], marker: Marker) -> View:
    page, formulas = text.page, _Formulas(text, steps)
    prose, code = _with_code_marked(text)
    for pattern, spelling in _PROSE:
        prose = pattern.sub(spelling, prose)
    html = _markdown().render(prose)
    html = re.sub(r"<(/?)h([1-6])>", lambda tag: f"<{tag[1]}h{min(int(tag[2]) + 2, 6)}>", html)
    # A paragraph element may not hold the evidence, which is a block.
    html = html.replace("<p>", '<div class="paragraph scroll">').replace("</p>", "</div>")
    html = html.replace("<table>", '<div class="scroll"><table>').replace("</table>", "</table></div>")
    aside = rf"{markup.BEGIN_ASIDE}((?:(?!</?(?:div|li)\b)[^{markup.END_ASIDE}])*){markup.END_ASIDE}"
    html = re.sub(f"[{markup.BEGIN_ASIDE}{markup.END_ASIDE}]", " ", re.sub(aside, r" <small>[\1]</small>", html))
    gaps = (_GAP.format(cause, _crops([text.sources.place(at)])) for at, cause in page.gaps_in(page.prose))
    html = re.sub(markup.GAP, lambda _: next(gaps, ""), html)
    shown: set[int] = set()

    def mark(step: Step, part: Markup, punctuation: str) -> Markup:
        return marker(step, part, punctuation, _crops(formulas.lines[id(step)]))

    def formula(slot: re.Match[str]) -> str:
        maths = page.maths(slot["slot"])
        ends = formulas.ends.pop(id(maths), [])
        shown.update(id(step) for _, step in ends)
        # A chain that was typed one link to a line stays so.
        chained = slot["newline"] and not maths.display and RELATION.match(maths.text.chars.lstrip())
        return f"{'<br>' if chained else slot['newline'] or ''}{_formula(maths, ends, mark, slot['punctuation'])}"

    html = re.sub(_CODE, lambda _: Markup("<code>{}</code>").format(next(code, "")), html)
    return View(Markup(_SLOT.sub(formula, html)), [step for step in steps if id(step) not in shown])


def _with_code_marked(text: Written) -> tuple[str, Iterator[str]]:
    """The reader leaves only dots of inline code, so it is taken from the source again."""
    prose, code = text.page.prose, []

    def marked(dots: re.Match[str]) -> str:
        source = text.sources.as_written(prose[dots.start() : dots.end()])
        if not source.startswith("`"):
            return dots[0].replace(_CODE, "")
        code.append(re.sub(markup.SLOT, "", source.strip("`")))
        return _CODE

    return re.sub(f"…|{_CODE}", marked, prose.chars), iter(code)


@cache
def _markdown() -> MarkdownIt:
    """Only what cannot load or run anything: no HTML, links or pictures."""
    return MarkdownIt("zero").enable(["heading", "list", "emphasis", "table", "escape", "newline", "entity"])


def _crops(places: Iterable[Place]) -> Markup:
    return Markup().join(_CROP.format(place, b64encode(place.crop).decode()) for place in places if place.crop)


def _line(place: Place | Step) -> _Line:
    return place.path, place.cell, place.line


@dataclass
class _Extent:
    maths: Maths
    first: Place
    last: Place

    def distance(self, step: Step) -> int:
        """In columns, from the step's sign, which is on one of the formula's lines."""
        before = self.first.column - step.column if step.line == self.first.line else 0
        after = step.column - self.last.column if step.line == self.last.line else 0
        return max(before, after, 0)


class _Formulas:
    """Which formula holds each step, and where in it the step ends."""

    def __init__(self, text: Written, steps: Iterable[Step]) -> None:
        self._place = text.sources.place
        self._on_line: dict[_Line, list[_Extent]] = {}
        self.ends: dict[int, list[tuple[int, Step]]] = {}
        """By the identity of a formula."""
        self.lines: dict[int, list[Place]] = {}
        """By the identity of a step in a PDF, the lines of its formula that hold it."""
        for maths in map(text.page.maths, re.findall(markup.SLOT, text.page.prose.chars)):
            start, end = maths.text.extent
            extent = _Extent(maths, self._place(start), self._place(max(start, end - 1)))
            for line in range(extent.first.line, extent.last.line + 1):
                self._on_line.setdefault((*_line(extent.first)[:-1], line), []).append(extent)
        for step in steps:
            if found := self._on_line.get(_line(step)):
                maths = min(found, key=lambda extent: extent.distance(step)).maths
                self.ends.setdefault(id(maths), []).append((self._end(maths, step), step))
                self.lines[id(step)] = self._lines(maths, step) if step.page else []

    def _lines(self, maths: Maths, step: Step) -> list[Place]:
        """A row of a chain takes its left side from the row above, and may run on over rows without a relation."""
        starts = [0, *(line.end() for line in re.finditer("\n", maths.text.chars.rstrip()))]
        places = [self._place(maths.text.starts[start]) for start in starts]
        rows = maths.text.chars.split("\n")
        first = last = sum(place.line < step.line for place in places[:-1])
        while first and (first == last or not RELATION.search(rows[first])):
            first -= 1
        while last + 1 < len(places) and not RELATION.search(rows[last + 1]):
            last += 1
        return places[first : last + 1]

    def _end(self, maths: Maths, step: Step) -> int:
        """Macros reorder their arguments, so the characters of a formula need not be in the order of the source."""
        end = step.span[2:] if step.span else (step.line, step.column + 1)
        ends = sorted(set(maths.text.ends))
        count = bisect_right(ends, end, key=lambda offset: ((place := self._place(offset)).line, place.column))
        return max((at + 1 for at, own in enumerate(maths.text.ends) if count and own <= ends[count - 1]), default=1)


def _formula(
    maths: Maths, ends: Sequence[tuple[int, Step]], marker: Callable[[Step, Markup, str], Markup], punctuation: str
) -> str:
    latex = maths.text.chars
    if not (ends or maths.display):
        return typeset(latex) + punctuation
    rows = rows_of(latex, ends)
    if not rows:
        return punctuation
    final = (rows[-1].right or rows[-1].left)[-1]

    def pieces(cell: Sequence[Piece], *, continued: bool) -> Markup:
        parts = []
        for at, piece in enumerate(cell):
            # An empty group keeps the spacing of a sign that starts a piece.
            part = typeset("{}" * (continued or at > 0) + piece.latex, display=maths.display)
            after = punctuation if piece is final else ""
            for step in piece.steps:
                parts.append(marker(step, part, after if step is piece.steps[-1] else ""))
                part = Markup()
            parts += [] if piece.steps else [part + after]
        return Markup("<wbr>").join(parts)

    if not maths.display:
        return pieces([piece for row in rows for piece in (*row.left, *row.right)], continued=False)
    aligned = any(row.aligned for row in rows) and max(map(_left_width, rows)) <= MAX_ALIGNED_LEFT
    lines = Markup().join(
        Markup(
            '<div class="row{}"><div class="left">{}</div><div class="right">{}</div><div class="tag">{}</div></div>'
        ).format(
            " continued" * (row.aligned and not row.left),
            pieces(row.left, continued=False),
            pieces(row.right, continued=row.aligned),
            f"({row.tag.strip('$')})" if row.tag else "",
        )
        for row in rows
    )
    return Markup('<div class="rows scroll{}">{}</div>').format(" aligned" * aligned, lines)


def _left_width(row: Row) -> int:
    return sum(len("".join(piece.latex.split())) for piece in row.left)
