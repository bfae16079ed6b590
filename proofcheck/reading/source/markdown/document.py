"""A Markdown file or a notebook read whole, with the files that it includes."""

import re
from collections.abc import Iterable, Sequence

from proofcheck.errors import UserError
from proofcheck.reading.source.files import Place, Sources, load, notebook_cells
from proofcheck.reading.source.inputs import Inputs, Unreachable
from proofcheck.reading.source.markdown.directives import Directives
from proofcheck.reading.source.markdown.prose import Prose, with_plain_slots
from proofcheck.reading.source.markdown.settings import FRONT_MATTER, definitions_in, layout_definitions, site_settings
from proofcheck.reading.source.page import Page
from proofcheck.reading.source.tex.comments import uncommented
from proofcheck.reading.source.tex.expander import Expander
from proofcheck.reading.source.tex.formulas import Cutter
from proofcheck.reading.source.tex.prose import typeset
from proofcheck.reading.source.text import Text

_MYST = re.compile(r"(?m)^[ \t]*(?:```+|:::+)\{(?:math|prf:\w+|code-cell|note|admonition|figure)\}|^jupytext:|\{eq\}`")
_UNPRINTED_LIQUID = re.compile(r"\{%-?\s*(comment|highlight)\b.*?\{%-?\s*end\1\s*-?%\}", re.DOTALL)
_TEMPLATE = re.compile(
    r"\{%-? *include(?:_relative)? +(?P<liquid>[\w./-]+)[^%]*%\}|\{\{< *include +\"?(?P<quarto>[^\s\">]+)\"? *>\}\}"
    r"|\{%-? +[a-z][^%]{0,500}%\}|\{\{[<%] *[a-z/][^{}]*[>%]\}\}|\{\{ *(?:site|page)\.[^{}]*\}\}"
)
_THEMED = (".html", ".liquid")
"""Such a template draws a figure or a button, and may come with a theme that is not in the project."""


def read_markdown(
    content: str, suffix: str, page: Page, sources: Sources, inputs: Inputs, places: Sequence[Place] = ()
) -> Text:
    reader = _Reader(content, suffix, page, sources, inputs)
    if suffix != ".ipynb":
        return reader.read(sources.add(content, places=places, tabs=True))
    cells = [sources.add(cell.markdown, places=cell.places, tabs=True) for cell in notebook_cells(content)]
    return Text.join(reader.read(cell) + "\n\n" for cell in cells)


class _Reader:
    """Macros and the targets of links pass from one cell of a notebook to the next, and nothing else does."""

    def __init__(self, content: str, suffix: str, page: Page, sources: Sources, inputs: Inputs) -> None:
        self._page, self._sources, self._inputs = page, sources, inputs
        self._expander = Expander(page, sources, inputs)
        self._expander.scoped = False
        chunks = suffix in (".qmd", ".rmd")
        self._directives = Directives(page, self._included, not chunks and bool(_MYST.search(content)), chunks)
        self._prose = Prose(page, sources, self._directives.references, suffix != ".txt" and inputs.file is not None)
        self._cutter = Cutter(page, sources, markdown=True)
        for settings in site_settings(inputs):
            self._define(definitions_in(settings, inputs))

    def read(self, text: Text) -> Text:
        text = self._cutter.with_slots(self._expander.expand(self._resolved(text)))
        return with_plain_slots(typeset(self._prose.of(text), self._page, latex=False), self._page)

    def _resolved(self, text: Text) -> Text:
        if front := FRONT_MATTER.match(text.chars):
            if layout := re.search(r"(?m)^layout: *[\"']?([\w-]*)", front[2]):
                self._cutter.kramdown = True
                self._define(layout_definitions(layout[1], self._inputs))
            self._define(definitions_in(front[2], self._inputs))
            text = text[front.end() :]
        text = self._directives.resolved(text.sub(_UNPRINTED_LIQUID, ""))
        return text.sub(_TEMPLATE, lambda call: self._template(text.group(call), call["liquid"] or call["quarto"]))

    def _define(self, definitions: Iterable[str]) -> None:
        self._expander.in_preamble = True
        for definition in definitions:
            self._expander.expand(uncommented(Text.standing_for(definition, 0, 1), Page()))
        self._expander.in_preamble = False

    def _template(self, call: Text, name: str | None) -> Text | str:
        return "" if name is None else self._included(call, name)

    def _included(self, call: Text, name: str) -> Text:
        place = self._sources.place(call.starts[0])
        try:
            includes = [folder / "_includes" for folder in self._inputs.upwards()]
            path = self._inputs.find(name.lstrip("/"), ("",), includes if call.chars.startswith("{%") else ())
            content = load(path, strict=False)
        except (Unreachable, UserError) as error:
            cause = f"{name} {error}" if isinstance(error, Unreachable) else str(error)
            if not name.endswith(_THEMED):
                return self._page.gap(call, cause)
            self._page.note(place, cause)
            return call[:0]
        if name.endswith(_THEMED) and not re.search(r"\$\$|\$\\|\\[\[(]", content):
            return call[:0]
        with self._inputs.reading(path, place):
            return self._resolved(self._sources.add(content, str(path), tabs=True))
