"""Diagnostics in the manner of a compiler: the place, the source underlined, the evidence and a fix."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from proofcheck.judging.verdicts import FileReport, Step, Verdict
from proofcheck.reports.evidence import FAULTS, MEANINGS, SETTLED, counted, lines, tally
from proofcheck.reports.excerpts import Row, excerpt, source_lines
from proofcheck.reports.typeset import plain as plain
from proofcheck.reports.typeset import plain_evidence, printable
from proofcheck.terms.text import to_text

STYLES = {
    Verdict.PROVED: "bold green",
    Verdict.CONDITIONAL: "bold yellow",
    Verdict.REFUTED: "bold red",
    Verdict.SUSPECT: "bold magenta",
    Verdict.UNPROVED: "bold yellow",
    Verdict.UNREADABLE: "bold yellow",
    Verdict.ASSUMED: "bold cyan",
    Verdict.VACUOUS: "bold red",
}
_GUTTER = 5


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with 1, which here means "refuted"."""
        self.quiet = True
        raise BrokenPipeError


def console() -> Console:
    """Standard output. Users' text is never taken for markup."""
    return _Console(markup=False, emoji=False, highlight=False)


def print_report(files: Sequence[FileReport], *, show_all: bool = False, explain: bool = False) -> None:
    """Print faults, then undecided steps, then the counts. Settled steps are shown only when asked for."""
    out = console()
    read = lru_cache(maxsize=1)(source_lines)
    placed = [(step.path or file.path, step) for file in files for step in file.steps]
    for path, step in sorted(placed, key=lambda pair: _urgency(pair[1])):
        if show_all or step.verdict not in SETTLED or (explain and step.proof):
            diagnostic = _diagnostic(path, step, read(path), out.width, explain)
            out.print(Text("\n").join(diagnostic), end="\n\n", soft_wrap=True)
    for note in _notes(files, show_all):
        out.print(printable(note), soft_wrap=True)
    out.print(_counts(files), soft_wrap=True)


def evidence_lines(step: Step, *, explain: bool = False) -> list[Text]:
    """One line an item of evidence, without the reading; with `explain`, the proof too."""
    items = [(label, text) for label, text in plain_evidence(step) if label != "read as"]
    return [Text.assemble((f"{label}: ", "bold"), text) for label, text in items + _proof(step, explain)]


def _urgency(step: Step) -> int:
    return 0 if step.verdict in FAULTS else 1 if step.verdict is Verdict.SUSPECT else 2 + (step.verdict in SETTLED)


def _diagnostic(path: str, step: Step, source: list[str], width: int, explain: bool) -> Iterator[Text]:
    style = STYLES[step.verdict]
    yield Text.assemble(
        (printable(f"{path}:{step.line}:{step.column}: "), "bold"),
        (f"{step.verdict}: ", style),
        MEANINGS[step.verdict],
        printable(f" [{step.id}]") if step.id is not None else "",
    )
    width = max(width - _GUTTER - 3, 30)
    for row in excerpt(step, source, width):
        yield from _underlined(row, style, width)
    for label, text in plain_evidence(step) + _proof(step, explain):
        # What is to be copied stays on one line.
        wrapped = [f"{label}: {text}"] if label == "fix" else _wrap(f"{label}: {text}", width)
        yield Text.assemble(_gutter(None, "="), (f"{label}:", "bold"), wrapped[0][len(label) + 1 :])
        yield from (Text(" " * (_GUTTER + 3) + line) for line in wrapped[1:])


def _underlined(row: Row, style: str, width: int) -> Iterator[Text]:
    before, marked, after = map(printable, row[1:])
    if row.number is None:
        yield from (Text.assemble(_gutter(None, "|"), line) for line in _wrap(marked + after, width))
        return
    yield Text.assemble(_gutter(row.number, "|"), before, marked, after)
    if marked:
        yield Text.assemble(_gutter(None, "|"), " " * cell_len(before), ("^" * cell_len(marked), style))


def _gutter(number: int | None, sign: str) -> tuple[str, str]:
    return f"{number or '':>{_GUTTER}} {sign} ", "blue"


def _wrap(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False)


def _proof(step: Step, explain: bool) -> list[tuple[str, str]]:
    shown = []
    for number, line in enumerate(step.proof if explain else (), 1):
        premises = "".join(f" ({premise + 1})" for premise in line.premises)
        reason = line.rule.replace("_", " ") + (premises and f", from{premises}")
        shown.append((f"({number})", printable(f"{to_text(line.statement)}   [{reason}]")))
    return shown


def _notes(files: Sequence[FileReport], show_all: bool) -> Iterator[str]:
    yield from dict.fromkeys(f"context: {plain(note)}" for file in files for note in file.context_notes)
    for file in files:
        if show_all:
            for item in file.unchecked:
                source = textwrap.shorten(item.source, 60, placeholder="…")
                yield f"{file.path}:{item.line}: not checked: {item.reason}: {source}"
        elif file.unchecked:
            yield f"{file.path}: maths that is not checked on {lines(item.line for item in file.unchecked)}"


def _counts(files: Sequence[FileReport]) -> Text:
    steps = [step for file in files for step in file.steps]
    failed = sum(file.error is not None for file in files)
    where = f" in {counted(len(files) - failed, 'file')}" if len(files) > 1 else ""
    counts = Text(", ").join(Text(f"{count:,} {verdict}", STYLES[verdict]) for verdict, count in tally(steps))
    return Text.assemble(
        f"{counted(len(steps), 'step')}{where}: " if steps else f"No steps found{where}",
        counts,
        (f"; {counted(failed, 'file')} could not be checked", "bold red") if failed else "",
    )
