"""The audit in a terminal. Words and signs carry everything; colour only repeats them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from proofcheck import Counterexample, Step, Verdict
from proofcheck.reports.evidence import MARKS, MEANINGS, counted, failing_comparison, rules_used
from proofcheck.reports.terminal import STYLES, console, evidence_lines, plain
from proofcheck.terms.text import to_text

from .findings import HEADINGS, Finding, gravest, headlines, proved_by_omission, refuted_by_kind
from .ledger import Ledger
from .wrapping import GLUE, break_formula, flowing, wrap

MAX_WIDTH = 100
_LABEL_WIDTH = 10
_INDENT = "    "
# Rules of logic that nearly every proof uses, and that tell a reader nothing about this one.
_BOOKKEEPING = {"given", "instance", "generalisation", "closing an assumption", "an index set is not empty"}


class Screen:
    """Prints wrapped lines. Its texts have mathematics between dollar signs."""

    def __init__(self) -> None:
        self._out = console()
        self.width = max(40, min(self._out.width, MAX_WIDTH))

    def line(self, text: str | Text = "") -> None:
        self._out.print(text, soft_wrap=True)

    def heading(self, text: str) -> None:
        self.words("", text, "bold")
        self.line("─" * self.width)

    def words(self, lead: str, text: str, lead_style: str = "", hanging: int | None = None) -> None:
        """The text beside a lead, which its later lines leave clear. Without a lead, the style is the text's."""
        rest = " " * (len(lead) if hanging is None else hanging)
        for number, line in enumerate(wrap(flowing(text), self.width, lead, rest)):
            styled = Text(line)
            styled.stylize(lead_style, 0, (0 if number else len(lead)) if lead else None)
            self.line(styled)

    def fact(self, label: str, text: str) -> None:
        self.words(f"{_INDENT}{label:<{_LABEL_WIDTH - 1}} ", text, "bold")

    def formula(self, label: str, text: str) -> None:
        for number, line in enumerate(break_formula(text, self.width - len(_INDENT) - _LABEL_WIDTH - 2)):
            self.fact("" if number else label, (GLUE * 2 if number else "") + line)

    def display(self, formula: str) -> None:
        for number, line in enumerate(break_formula(formula, self.width - len(_INDENT) - 2)):
            self.words(_INDENT + "  " * bool(number), line)

    def verdict(self, verdict: Verdict, text: str) -> None:
        self.words(f"{MARKS[verdict]} {verdict:<7}  ", text, STYLES[verdict], len(_INDENT))

    def step(self, verdict: Verdict, place: str, formula: str) -> None:
        lead = f"{MARKS[verdict]} {verdict:<8} {place:<9} "
        for number, line in enumerate(break_formula(formula, self.width - len(lead) - 2)):
            self.words(" " * (len(lead) + 2) if number else lead, line, STYLES[verdict])


def statement(step: Step) -> str:
    return to_text(step.claim.goal) if step.claim else plain(f"${step.reading}$") if step.reading else step.source


def print_audit(ledger: Ledger, findings: Sequence[Finding], *, whole: bool, explain: bool) -> None:
    """Unless the ledger is whole, each row also lists its givens, and there is no summary."""
    screen = Screen()
    screen.heading(ledger.title)
    for paragraph in ledger.about if whole else ():
        screen.words("", paragraph)
        screen.line()
    if whole:
        _print_conclusion(screen, ledger, findings)
    verdicts = {finding.row.id: finding.verdict for finding in findings}
    for finding in findings:
        _print_row(screen, finding, verdicts, with_givens=explain or not whole)
        for step in (*finding.lemmas, *finding.steps) if explain else ():
            for line in evidence_lines(step, explain=True)[len(evidence_lines(step)) :]:
                screen.words(_INDENT * 2, line.plain, hanging=len(_INDENT) * 3)
        screen.line()
    if whole:
        _print_summary(screen, ledger, findings)


def print_statement(screen: Screen, paragraphs: Iterable[str]) -> None:
    """A paragraph that is only a formula is displayed."""
    for paragraph in paragraphs:
        if re.fullmatch(r"\$[^$]+\$", paragraph):
            screen.display(plain(paragraph))
        else:
            screen.words("", paragraph)
    screen.line()


def _print_conclusion(screen: Screen, ledger: Ledger, findings: Sequence[Finding]) -> None:
    if leading := headlines(findings):
        screen.heading("What fails")
    for label, finding, fault in leading:
        screen.verdict(finding.verdict, f"{label} [{finding.row.id}]")
        for step in finding.steps:
            screen.display(statement(step))
        screen.words(_INDENT, fault.why)
        screen.line()
    if ledger.repaired:
        screen.heading("What is true instead")
        print_statement(screen, [*ledger.repaired, *filter(None, [ledger.closing])])
    if leading or ledger.repaired:
        screen.heading("Every step")


def _print_row(screen: Screen, finding: Finding, verdicts: dict[str, Verdict], *, with_givens: bool) -> None:
    row = finding.row
    screen.verdict(finding.verdict, f"line {row.line}{f' [{row.id}]' * (row.id != str(row.line))}: {row.title}")
    if row.where:
        screen.fact("setting", row.where)
    for number, given in enumerate(row.given if with_givens else ()):
        screen.formula("" if number else "given", plain(f"${given}$"))
    for number, step in enumerate(finding.reported):
        screen.formula("and" if number else "claim", statement(step))
        _print_evidence(screen, step)
    for number, lemma in enumerate(finding.lemmas):
        screen.formula(
            lemma.verdict if lemma.verdict is not Verdict.PROVED else "" if number else "via", statement(lemma)
        )
    if finding.verdict is Verdict.PROVED:
        rules = dict.fromkeys(rule for step in (*finding.lemmas, *finding.steps) for rule in rules_used(step))
        screen.fact("by", ", ".join(rule for rule in rules if rule not in _BOOKKEEPING).replace("_", " ") or "a given")
        if row.omitted:
            screen.fact("assumes", f"{'; '.join(row.omitted)} (not stated in the text)")
    if finding.verdict is not Verdict.REFUTED:
        return
    if row.fault:
        screen.fact("why", f"{row.fault.label.capitalize()}. {row.fault.why}")
    if row.repair:
        verdict = gravest(finding.repair)
        screen.formula("repair", f"{MARKS[verdict]} {verdict}: {plain(row.repair.words)}")
    elif row.repair_row:
        verdict = verdicts[row.repair_row]
        screen.fact("repair", f"{MARKS[verdict]} {verdict}: see [{row.repair_row}]")
    else:
        for repair in (step.repair for step in finding.steps if step.repair):
            screen.formula("repair", plain(f"{MARKS[Verdict.PROVED]} proved: ${repair}$"))


def _print_evidence(screen: Screen, step: Step) -> None:
    if step.counterexample and step.verdict is Verdict.REFUTED:
        for label, text in _witness(step, step.counterexample):
            screen.fact(label, text)
        if step.holds_when:
            screen.fact("holds if", f"${step.holds_when}$")
    elif step.verdict is not Verdict.PROVED:
        for line in evidence_lines(step):
            screen.fact("", line.plain)


def _witness(step: Step, witness: Counterexample) -> Iterator[tuple[str, str]]:
    every = f"for every {', '.join(f'${name}$' for name in witness.for_every)}: " if witness.for_every else ""
    yield "fails at", every + _assignments(witness.values.items())
    yield from (("", line.replace(" ", GLUE)) for line in _outcomes(witness.distribution))
    if comparison := failing_comparison(step):
        yield "reads", comparison


def _outcomes(distribution: Sequence[Mapping[str, str]]) -> Iterator[str]:
    """A table with one column for each outcome."""
    rows = [
        [name if name == "probability" else plain(f"${name}$"), *(plain(_value(case[name])) for case in distribution)]
        for name in (distribution[0] if distribution else ())
    ]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for name, *values in rows:
        cells = (value.rjust(width) for value, width in zip(values, widths[1:], strict=True))
        yield "  ".join(["", set_cell_size(name, widths[0]), *cells])


def _assignments(values: Iterable[tuple[str, str]]) -> str:
    return ", ".join(plain(f"${name}$ = {_value(value)}").replace(" ", GLUE) for name, value in values)


def _value(value: str) -> str:
    return f"${value}$" if any(sign in value for sign in "\\^_") else value


def _print_summary(screen: Screen, ledger: Ledger, findings: Sequence[Finding]) -> None:
    screen.heading(f"Summary of {counted(len(findings), 'row')}")
    for verdict in Verdict:
        if count := sum(finding.verdict is verdict for finding in findings):
            screen.words(f"{MARKS[verdict]} {count} {verdict}: ", MEANINGS[verdict], STYLES[verdict])
    if resting := [finding.row.id for finding in findings if finding.row.omitted and finding.verdict is Verdict.PROVED]:
        omitted = "; ".join(proved_by_omission(findings))
        screen.words("", f"Rows {', '.join(resting)} rest on hypotheses that the text does not state ({omitted}).")
    for kind, group in refuted_by_kind(findings):
        screen.line()
        screen.words("", HEADINGS[kind], "bold")
        column = max(len(finding.row.id) for finding in group)
        for row in (finding.row for finding in group):
            screen.words(f"  {row.id:<{column}}  ", row.fault.gist if row.fault else row.title)
    if ledger.closing and not ledger.repaired:
        screen.line()
        screen.words("", ledger.closing)
