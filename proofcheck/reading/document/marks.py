"""Comments that mark steps as assumed or ignored."""

from collections.abc import Sequence
from typing import NamedTuple

from proofcheck.reading.outline import Document, Remark, Role, Skipped, Statement
from proofcheck.reading.prose.items import Draft, Note
from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.markup import Page
from proofcheck.reading.source.rows import RELATION


class Comment(NamedTuple):
    """It covers the steps on its own line or, if there are none, those of the next formula that states a relation."""

    word: str
    path: str | None
    choices: list[range]
    """The lines that it may cover. The first range that holds a step is meant."""


def comments_in(page: Page, sources: Sources, items: Sequence[Draft | Note]) -> list[Comment]:
    """These are found in the whole text, so that a comment in one part of it never covers a formula of the next."""
    drafts = [item for item in items if isinstance(item, Draft)] if page.marks else []
    extents = sorted({draft.maths.text.extent for draft in drafts if RELATION.search(draft.row.text.chars)})
    formulas = [(start, end, sources.place(start), sources.place(end)) for start, end in extents]
    comments = []
    for offset, word in page.marks:
        mark = sources.place(offset)
        choices = [range(mark.line, mark.line + 1)]
        for start, end, first, last in formulas:
            if last.path == mark.path and (end > offset or last.line == mark.line):
                rows = [range(line, line + 1) for line in range(mark.line, last.line + 1)]
                choices += rows if start < offset < end else [range(first.line, last.line + 1)]
                break
        comments.append(Comment(word, mark.path, choices))
    return comments


def apply_comments(document: Document, comments: Sequence[Comment]) -> None:
    by_line: dict[tuple[str | None, int], list[Statement]] = {}
    for entry in document.entries:
        if isinstance(entry, Statement) and not entry.external:
            by_line.setdefault((entry.place.path, entry.place.line), []).append(entry)
    ignored: set[Statement | Remark] = set()
    for word, path, choices in comments:
        covered = ([step for line in lines for step in by_line.get((path, line), [])] for lines in choices)
        for step in next(filter(None, covered), []):
            if word == "ignore":
                ignored.add(step)
                document.skipped += (
                    [] if step.carried else [Skipped(step.place, step.source, "a comment marks it as ignored")]
                )
            elif step.role in (Role.CLAIM, Role.GOAL):
                step.role = Role.CITED
                step.givens = (document.symbols.close(step.formula),) if step.formula and not step.readings else ()
    document.entries = [entry for entry in document.entries if entry not in ignored]
