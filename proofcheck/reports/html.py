"""The report as one page with no scripts and no network use, and as a fragment for notebooks."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from proofcheck import __version__
from proofcheck.judging.verdicts import FileReport, Step, Verdict
from proofcheck.reports import evidence, markup
from proofcheck.reports.regions import region_picture

TONES = dict.fromkeys(Verdict, "warn") | dict.fromkeys(evidence.FAULTS, "bad")
TONES |= {Verdict.PROVED: "good", Verdict.ASSUMED: "plain"}


class Note(NamedTuple):
    """A heading and remarks for the steps with one id."""

    title: str
    remarks: Sequence[str] = ()


class Section(NamedTuple):
    title: str
    blocks: Sequence[Markup]


def report_page(
    files: Sequence[FileReport],
    *,
    title: str = "Proof check",
    intro: Sequence[Markup] = (),
    notes: Mapping[str, Note] = MappingProxyType({}),
    sections: Sequence[Section] = (),
) -> str:
    placed = [(file, step) for file in files for step in file.steps]
    faults = (
        pair for verdicts in (evidence.FAULTS, {Verdict.SUSPECT}) for pair in placed if pair[1].verdict in verdicts
    )
    return render(
        "report.html",
        title=title,
        files=files,
        steps=[step for _, step in placed],
        first_fault=next(faults, None),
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


def render(template: str, *, package: str = "proofcheck.reports", **values: object) -> str:
    """Fill a template from the package's `templates` folder. It may extend base.html and import from steps.html."""
    return _environment(package).get_template(template).render(values)


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("proofcheck.reports")]),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(math=markup.math, prose=markup.prose, counted=evidence.counted, tally=evidence.tally)
    environment.globals.update(
        MARKS=evidence.MARKS,
        MEANINGS=evidence.MEANINGS,
        TONES=TONES,
        distribution_table=evidence.distribution_table,
        evidence=evidence.evidence,
        region_picture=region_picture,
        version=__version__,
    )
    return environment
