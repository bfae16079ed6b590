"""Comments that mark steps as assumed or ignored."""

from collections.abc import Sequence

from proofcheck.reading.outline import Document, Place, Remark, Role, Skipped, Statement
from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.markup import Page


def apply_marks(document: Document, page: Page, sources: Sources) -> None:
    """A mark covers the steps on its own line or, if there are none, those of the next formula."""
    if not page.marks:
        return
    steps = [entry for entry in document.entries if isinstance(entry, Statement) and not entry.external]
    by_line: dict[tuple[str | None, int], list[Statement]] = {}
    for step in steps:
        by_line.setdefault((step.place.path, step.place.line), []).append(step)
    ignored: set[Statement | Remark] = set()
    for offset, word in page.marks:
        place = sources.place(offset)
        for step in by_line.get((place.path, place.line)) or _in_formula(offset, place, page, sources, by_line):
            if word == "ignore":
                ignored.add(step)
                document.skipped += (
                    [] if step.carried else [Skipped(step.place, step.source, "a comment marks it as ignored")]
                )
            elif step.role in (Role.CLAIM, Role.GOAL):
                step.role = Role.CITED
                step.givens = (document.symbols.close(step.formula),) if step.formula and not step.readings else ()
    document.entries = [entry for entry in document.entries if entry not in ignored]


def _in_formula(
    offset: int, mark: Place, page: Page, sources: Sources, by_line: dict[tuple[str | None, int], list[Statement]]
) -> Sequence[Statement]:
    """The steps of the display that the mark's line closes or stands in, else of the first formula after it."""
    for start, end in sorted(maths.text.extent for maths in page.formulas):
        first, last = sources.place(start), sources.place(end)
        if last.path == mark.path and (end > offset or last.line == mark.line):
            lines = range(max(first.line, mark.line) if start < offset < end else first.line, last.line + 1)
            found = [step for line in lines for step in by_line.get((mark.path, line), [])]
            if found:
                return (
                    [step for step in found if step.place.line == found[0].place.line]
                    if start < offset < end
                    else found
                )
    return []
