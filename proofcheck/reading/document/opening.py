"""A document and its context, taken from the disk. Nothing later reads a file, so verdicts depend on this alone."""

from dataclasses import dataclass, field
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.markup import Page, open_page


class BadContext(UserError):
    """The fault is in the context file, and so in every document checked with it."""


@dataclass
class Opened:
    page: Page
    sources: Sources
    context: Path | None = None
    context_page: Page | None = None
    outside: Sources = field(default_factory=Sources)
    """Holds the text that is not the document's: the context, and a problem's givens."""


def open_document(path: Path, context: Path | None = None, within: Path | None = None) -> Opened:
    sources = Sources()
    return with_context(open_page(path, sources, within), sources, context)


def with_context(page: Page, sources: Sources, context: Path | None) -> Opened:
    outside = Sources()
    try:
        return Opened(page, sources, context, open_page(context, outside) if context else None, outside)
    except UserError as error:
        raise BadContext(f"the context {context}: {error}") from None
