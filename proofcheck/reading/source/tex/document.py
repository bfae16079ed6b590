"""A LaTeX file read whole. A chapter takes its macros from the document that includes it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.reading.source.files import Sources, load
from proofcheck.reading.source.inputs import Inputs, Unreachable
from proofcheck.reading.source.page import Page
from proofcheck.reading.source.tex.comments import uncommented
from proofcheck.reading.source.tex.expander import BEGIN_DOCUMENT, Expander, Reached, body_of
from proofcheck.reading.source.tex.formulas import Cutter
from proofcheck.reading.source.tex.prose import typeset
from proofcheck.reading.source.text import Text

MAX_ROOTS = 12
"""Documents that are tried as the root of a chapter, the likeliest first."""

_NAMED_ROOT = re.compile(
    r"(?im)^ *% *! *TEX +root *= *(.*\S)|^ *\\documentclass *\[([^\]\n]*)\] *\{subfiles\}|^ *%+ *TeX-master: *\"(.*)\""
)
_OWN_CLASS = re.compile(r"(?m)^[^%\n]*\\documentclass(?!.*\{subfiles\})")
_STARTS = re.compile(r"(?m)^[^%\n]*\\(?:documentclass|begin\{document\})")
_INCLUDES = re.compile(r"\\(?:input|include|subfile|(?:sub)?import)(?![A-Za-z])")


def read_latex(text: Text, page: Page, sources: Sources, inputs: Inputs) -> Text:
    expander = None
    if inputs.file and not _OWN_CLASS.search(text.chars):
        expander = _from_root(text, inputs.file, page, sources, inputs)
    text = uncommented(text, page)
    expander = expander or Expander(page, sources, inputs)
    expander.in_preamble = BEGIN_DOCUMENT in text.chars
    return typeset(Cutter(page, sources).with_slots(body_of(expander.expand(text))), page, latex=True)


def _from_root(text: Text, chapter: Path, page: Page, sources: Sources, inputs: Inputs) -> Expander | None:
    """An expander in the state in which the root reaches the chapter; failing that, in which its preamble ends."""
    named = _named_root(text, page, sources, inputs)
    if not named and _STARTS.search(text.chars):
        return None
    roots = [named] if named else _possible_roots(chapter, inputs) if chapter.exists() else []
    likely = [root for root in roots if named or _mentions(root, chapter)]
    for root, whole in [*((root, True) for root in roots), *((root, False) for root in likely[:1])]:
        notes, earlier = Page(), Sources()
        trial = Expander(notes, earlier, Inputs(root.parent, inputs.project))
        trial.stop_at = chapter if chapter.exists() else None  # An editor may not have saved it yet.
        try:
            content = uncommented(earlier.add(load(root, strict=False), str(root)), notes)
            trial.expand(content if whole else content[: content.chars.find(BEGIN_DOCUMENT)])
            if whole:
                continue
        except Reached:
            pass
        except UserError as error:
            page.note(sources.place(0), f"the macros of {root} are not used: {error}")
            continue
        page.notes += notes.notes
        expander = Expander(page, sources, Inputs(root.parent, inputs.project), trial.definitions)
        expander.folders = [*trial.folders, *([] if trial.folders else [root.parent]), chapter.parent][::-1]
        return expander
    return None


def _named_root(text: Text, page: Page, sources: Sources, inputs: Inputs) -> Path | None:
    if named := _NAMED_ROOT.search(text.chars):
        name = named[named.lastindex or 0].strip('"')
        try:
            return inputs.find(name, ("", ".tex"))
        except Unreachable as cause:
            page.note(sources.place(text.starts[named.start()]), f"the root {name} {cause}")
    return None


def _possible_roots(chapter: Path, inputs: Inputs) -> list[Path]:
    """Those that name the chapter come first, and then the nearer."""
    roots = []
    for path in dict.fromkeys(_near(inputs)):
        content = _content(path)
        if not path.samefile(chapter) and _STARTS.search(content) and _INCLUDES.search(content):
            roots.append(path)
    return sorted(roots, key=lambda root: not _mentions(root, chapter))[:MAX_ROOTS]


def _near(inputs: Inputs) -> Iterator[Path]:
    """The LaTeX files in the chapter's folder and those above it; then, in the folders beside those."""
    for pattern in ("*.tex", "*/*.tex"):
        for folder in inputs.upwards():
            yield from (path for path in sorted(folder.glob(pattern)) if inputs.holds(path) and os.path.isfile(path))


def _content(path: Path) -> str:
    try:
        return load(path, strict=False)
    except UserError:
        return ""


def _mentions(root: Path, chapter: Path) -> bool:
    """Even in a comment, as when an author leaves a chapter out for a while."""
    name = Path(os.path.relpath(chapter.with_suffix(""), root.parent)).as_posix()
    return re.search(rf"\{{(?:\./)?{re.escape(name)}(?:\.tex)?\}}", _content(root)) is not None
