"""The door to every kind of source: a file or a text goes in, and a `Page` comes out."""

import re
from collections.abc import Sequence
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.reading.source.files import Converted, Place, Sources, load, load_bytes
from proofcheck.reading.source.inputs import Inputs
from proofcheck.reading.source.page import (
    BEGIN_ASIDE,
    BEGIN_STATEMENT,
    END_ASIDE,
    END_LIST,
    END_PROOF,
    END_STATEMENT,
    FIRST_SLOT,
    GAP,
    LAYOUTS,
    SLOT,
    STATEMENTS,
    Maths,
    Page,
)
from proofcheck.reading.source.tex.document import read_latex

__all__ = [
    "BEGIN_ASIDE",
    "BEGIN_STATEMENT",
    "CONVERTED",
    "END_ASIDE",
    "END_LIST",
    "END_PROOF",
    "END_STATEMENT",
    "FIRST_SLOT",
    "GAP",
    "LAYOUTS",
    "SLOT",
    "STATEMENTS",
    "SUFFIXES",
    "Maths",
    "Page",
    "convert",
    "open_page",
    "read_page",
]

SUFFIXES = frozenset({".md", ".markdown", ".qmd", ".rmd", ".txt", ".tex", ".ipynb"})
"""Of the files that are text."""
CONVERTED = {".pdf": ".tex", ".docx": ".md"}
"""The suffix of each other kind of file, and that of the text which it is written out as."""


def open_page(path: Path, sources: Sources, within: Path | None = None, *, crops: bool = False) -> Page:
    """A file as it would be printed, with what it takes from its project.

    `within` is the folder that the user named, which is the project of a file in no repository.
    """
    suffix = path.suffix.lower()
    if suffix not in CONVERTED:
        return _read(load(path), suffix, Inputs.of_file(path, within), sources, ())
    converted = convert(load_bytes(path), suffix, crops=crops)
    page = read_page(converted.text, suffix, None, sources, converted.places)
    for place, cause in converted.notes:
        page.note(place, cause)
    return page


def read_page(content: str, suffix: str, folder: Path | None, sources: Sources, places: Sequence[Place] = ()) -> Page:
    """A text that was handed in. It reaches only the files under `folder`, and indenting a line does not hide it."""
    return _read(content, CONVERTED.get(suffix.lower(), suffix.lower()), Inputs(folder, folder), sources, places)


def convert(data: bytes, suffix: str, *, crops: bool = False) -> Converted:
    """The libraries for these files are loaded only when one is met."""
    if suffix == ".pdf":
        from proofcheck.reading.source.pdf.document import convert_pdf

        return convert_pdf(data, crops=crops)
    from proofcheck.reading.source.word.document import convert_word

    return convert_word(data)


def _read(content: str, suffix: str, inputs: Inputs, sources: Sources, places: Sequence[Place]) -> Page:
    if suffix not in SUFFIXES:
        raise UserError(
            f"cannot read {suffix or 'such'} files; the formats are {', '.join(sorted({*SUFFIXES, *CONVERTED}))}"
        )
    page = Page(content=content)
    if suffix == ".tex" or re.match(r"\s*\\documentclass", content):
        page.prose = read_latex(sources.add(content, places=places), page, sources, inputs)
    else:
        from proofcheck.reading.source.markdown.document import read_markdown  # LaTeX need not wait for its parser.

        page.prose = read_markdown(content, suffix, page, sources, inputs, places)
    for offset, cause in page.gaps_in(page.prose):
        page.note(sources.place(offset), cause)
    return page
