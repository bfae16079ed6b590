"""The report as one page with no scripts and no network use, and as a fragment for notebooks."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from proofcheck import __version__
from proofcheck.judging.verdicts import FileReport, Step, Verdict
from proofcheck.reports import digest, evidence, markup
from proofcheck.reports.document import Written, view, written
from proofcheck.reports.excerpts import edited, source_lines
from proofcheck.reports.mathml import typeset
from proofcheck.reports.regions import region_picture

TONES = dict.fromkeys(Verdict, "warn") | dict.fromkeys(evidence.ALARMS, "bad")
TONES |= {Verdict.PROVED: "good", Verdict.ASSUMED: "plain"}
EDIT_WIDTH = 160
"""Characters of the source that are shown around an edit."""

_VERDICT = re.compile(r"<!--verdict-->.*?<!--/verdict-->", re.DOTALL)
"""Users' text is escaped, so only the templates can write these comments."""


class Note(NamedTuple):
    """A heading and remarks for the steps with one id."""

    title: str
    remarks: Sequence[str] = ()
    kind: str = ""
    """A word that stands beside the verdict, such as "gap"."""
    remedy: str = ""
    """It takes the place of any that the engine found."""


class Section(NamedTuple):
    title: str
    blocks: Sequence[Markup]


class Look(NamedTuple):
    """How a step's verdict is put to a reader."""

    label: str
    mark: str
    tone: str
    meaning: str


def look(step: Step, reveal: bool = True) -> Look:
    """Without `reveal` the reader is a student, who is accused only of what the outcome says."""
    verdict = step.verdict
    if verdict in evidence.ALARMS and step.follows_from:
        return Look("follows a slip", "↳", "warn", "it only carries an earlier slip forward")
    if verdict is Verdict.SUSPECT and not reveal:
        return Look("unclear", "?", "warn", "it does not always hold as it was read, but it may have been misread")
    return Look(verdict.value, evidence.MARKS[verdict], TONES[verdict], evidence.MEANINGS[verdict])


def anchor(name: str) -> str:
    """The anchor of the first step with this id, in a page about one file."""
    return "step-" + re.sub(r"\W+", "-", name)


def anchors(steps: Iterable[Step], prefix: str = "") -> dict[int, str]:
    """By the identity of a step. A label outlasts edits to the text, so it is preferred to the line."""
    found, seen = {}, Counter[str]()
    for step in steps:
        name = prefix + (anchor(step.id) if step.id else f"line-{step.line}")
        seen[name] += 1
        found[id(step)] = name if seen[name] == 1 else f"{name}.{seen[name]}"
    return found


def document(
    text: Written,
    steps: Sequence[Step],
    names: Mapping[int, str],
    *,
    path: str = "",
    reveal: bool = True,
    blamed: Collection[int] = (),
    remark: str = "",
) -> Markup:
    """The text with its steps marked. `names` and `blamed` are by the identity of a step. A `remark` follows it."""
    macros: Any = environment_for().get_template("steps.html").module
    read = lru_cache(maxsize=1)(source_lines)

    def marker(step: Step, formula: Markup, punctuation: str, crops: Markup) -> Markup:
        edit = edited(step, read(step.path or path), EDIT_WIDTH) if reveal and step.edit else []
        # A class has thousands of sound steps, and their pictures would fill its pages.
        crops = crops if reveal or id(step) in blamed or step.verdict not in evidence.SETTLED else Markup()
        return Markup(
            macros.marked(step, formula, punctuation, names[id(step)], reveal, id(step) in blamed, edit, crops)
        )

    shown = view(text, steps, marker)
    return Markup(macros.text(shown.html, shown.unplaced, names, reveal, remark))


def without_verdicts(html: str) -> Markup:
    """What `document` gave, as the bare text."""
    return Markup(_VERDICT.sub("", html))


def report_page(
    files: Sequence[FileReport],
    *,
    title: str = "Proof check",
    lead: Sequence[Section] = (),
    intro: Sequence[Markup] = (),
    notes: Mapping[str, Note] = MappingProxyType({}),
    sections: Sequence[Section] = (),
    texts: Sequence[Written | None] | None = None,
) -> str:
    """`texts` has each file as it was read. By default, each is read again from its path."""
    steps = digest.placed(files)
    names: dict[int, str] = {}
    for number, file in enumerate(files, 1):
        names |= anchors(file.steps, f"file-{number}-" * (len(files) > 1))
    if texts is None:
        texts = [None if file.error else written(Path(file.path)) for file in files]
    pairs = zip(files, texts, strict=True)
    return render(
        "report.html",
        title=title,
        files=[(file, text and document(text, file.steps, names, path=file.path)) for file, text in pairs],
        steps=[one.step for one in steps],
        names=names,
        slips=[] if notes else digest.likely_slips(steps),
        theorems=digest.standings(files),
        causes=[] if notes else digest.by_cause(steps),
        lead=lead,
        intro=intro,
        notes=notes,
        sections=sections,
    )


def fragment(blocks: Iterable[Markup]) -> str:
    """The blocks with their styles, which touch nothing else in a notebook."""
    return render("fragment.html", blocks=blocks)


def step_fragment(step: Step) -> str:
    return fragment([Markup(render("notebook.html", step=step, file=None))])


def file_fragment(file: FileReport) -> str:
    return fragment([Markup(render("notebook.html", step=None, file=file))])


def render(template: str, **values: object) -> str:
    return environment_for().get_template(template).render(values)


@cache
def environment_for(*packages: str) -> Environment:
    """For the `templates` folders of these packages. A template may extend base.html and import from steps.html."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, "proofcheck.reports")]),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        comment=markup.comment,
        displayed=partial(typeset, display=True),
        math=markup.math,
        prose=markup.prose,
        counted=evidence.counted,
        tally=evidence.tally,
        without_verdicts=without_verdicts,
    )
    environment.globals.update(
        MARKS=evidence.MARKS,
        MEANINGS=evidence.MEANINGS,
        TONES=TONES,
        distribution_table=evidence.distribution_table,
        evidence=evidence.typeset_evidence,
        identity=id,
        look=look,
        region_picture=region_picture,
        where=evidence.where,
        version=__version__,
    )
    return environment
