"""The door to every kind of source: a file or a text goes in, and a `Page` comes out."""

import re
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.reading.source.files import Sources, load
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
    "open_page",
    "read_page",
]

SUFFIXES = frozenset({".md", ".markdown", ".qmd", ".rmd", ".txt", ".tex", ".ipynb"})


def open_page(path: Path, sources: Sources, within: Path | None = None) -> Page:
    """A file as it would be printed, with what it takes from its project.

    `within` is the folder that the user named, which is the project of a file in no repository.
    """
    return _read(load(path), path.suffix.lower(), Inputs.of_file(path, within), sources)


def read_page(content: str, suffix: str, folder: Path | None, sources: Sources) -> Page:
    """A text that was handed in. It reaches only the files under `folder`, and indenting a line does not hide it."""
    return _read(content, suffix.lower(), Inputs(folder, folder), sources)


def _read(content: str, suffix: str, inputs: Inputs, sources: Sources) -> Page:
    if suffix not in SUFFIXES:
        raise UserError(f"cannot read {suffix or 'such'} files; the formats are {', '.join(sorted(SUFFIXES))}")
    page = Page(content=content)
    if suffix == ".tex" or re.match(r"\s*\\documentclass", content):
        page.prose = read_latex(sources.add(content), page, sources, inputs)
    else:
        from proofcheck.reading.source.markdown.document import read_markdown  # LaTeX need not wait for its parser.

        page.prose = read_markdown(content, suffix, page, sources, inputs)
    for offset, cause in page.gaps_in(page.prose):
        page.note(sources.place(offset), cause)
    return page
