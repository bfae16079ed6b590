"""The audit as a page. It opens with the conclusion, and each row links to its evidence and its repair."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from proofcheck import FileReport, Verdict
from proofcheck.reports.html import Note, Section, anchor, report_page
from proofcheck.reports.markup import card, link, math, paragraph, prose, table

from .findings import HEADINGS, Finding, headlines, proved_by_omission, refuted_by_kind
from .ledger import Kind, Ledger


def audit_page(
    ledger: Ledger, findings: Sequence[Finding], file: FileReport, sections: Sequence[Section], *, whole: bool
) -> str:
    closing = [paragraph(ledger.closing)] if ledger.closing else []
    failures = [
        card(
            paragraph(Markup("<strong>{}.</strong> Refuted in {}.").format(prose(label), _to(finding.row.id))),
            *(math(step.reading or step.source, block=True) for step in finding.steps),
            paragraph(fault.why),
        )
        for label, finding, fault in headlines(findings)
    ]
    about = [*map(paragraph, ledger.about)]
    lead = [Section("What fails", [*about[:1], *failures, *about[1:]])] if failures else []
    if ledger.repaired and whole:
        lead.append(Section("What is true instead", [card(*map(paragraph, ledger.repaired)), *closing]))
    intro = [*([] if failures else about), *_tables(findings), *([] if ledger.repaired and whole else closing)]
    notes = {finding.row.id: _note(finding) for finding in findings}
    return report_page([file], title=ledger.title, lead=lead, intro=intro, notes=notes, sections=sections, texts=[None])


def _to(row: str, words: str = "row ") -> Markup:
    return link(anchor(row), words + row)


def _tables(findings: Sequence[Finding]) -> Iterator[Markup]:
    for kind, group in reversed(list(refuted_by_kind(findings))):
        if kind is not Kind.CONCLUSION:
            yield table(("Row", HEADINGS[kind], "Why", "Repair"), map(_cells, group))
    for name, ids in proved_by_omission(findings).items():
        rows = Markup(", ").join(_to(row, "") for row in ids)
        yield paragraph(Markup("Proved by assuming {}, which the text leaves unsaid: {}.").format(prose(name), rows))


def _cells(finding: Finding) -> Sequence[str]:
    row = finding.row
    if row.repair_row:
        repair = _to(row.repair_row, "repaired in ")
    else:
        repair = link(anchor(row.id), "repaired in place") if finding.repaired else Markup()
    return _to(row.id, ""), row.title, row.fault.why if row.fault else "", repair


def _note(finding: Finding) -> Note:
    row, remedy = finding.row, ""
    if finding.verdict is Verdict.REFUTED and row.repair_row:
        remedy = Markup("See {}.").format(_to(row.repair_row))
    elif row.repair and finding.repaired:
        remedy = f"{row.repair.words}, which is proved."
    return Note(row.title, list(_remarks(finding)), finding.fault.kind if finding.fault else "", remedy)


def _remarks(finding: Finding) -> Iterator[str]:
    row, fault = finding.row, finding.fault
    if row.where:
        yield f"Setting: {row.where}."
    if row.omitted:
        yield f"This assumes {', '.join(row.omitted)}, which the text leaves unsaid."
    if fault:
        origin = Markup(" of {}").format(_to(fault.of)) if fault.of else ""
        yield Markup("{}{}. {}").format(fault.kind.capitalize(), origin, prose(fault.why))
    for lemma in finding.lemmas:
        yield f"On the way, {lemma.verdict}: ${lemma.source.strip()}$."
    if row.given:
        yield "Given: " + "; ".join(f"${given}$" for given in row.given) + "."
