"""The report in a terminal. A diagnostic is a compiler's: the place, the source underlined, the evidence and a fix."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from proofcheck.judging.verdicts import FileReport, Step, Verdict
from proofcheck.reports.baseline import Comparison
from proofcheck.reports.digest import Group, Placed, Standing, by_cause, likely_slips, placed, standings, undecided
from proofcheck.reports.evidence import MARKS, MEANINGS, SETTLED, counted, tally, where
from proofcheck.reports.excerpts import Row, edited, excerpt, source_lines
from proofcheck.reports.typeset import plain as plain
from proofcheck.reports.typeset import plain_evidence, printable
from proofcheck.terms.text import to_text

STYLES = {
    Verdict.PROVED: "bold green",
    Verdict.CONDITIONAL: "bold yellow",
    Verdict.REFUTED: "bold red",
    Verdict.SUSPECT: "bold red",
    Verdict.UNPROVED: "bold yellow",
    Verdict.UNREADABLE: "bold yellow",
    Verdict.ASSUMED: "bold cyan",
    Verdict.VACUOUS: "bold red",
}
SCREENFUL = 24
"""Lines that the undecided steps may take, unless all are asked for."""
MOST_PLACES = 6
"""In one list of lines, which then stays on one row."""
_GUTTER = 5


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with 1, which here means "refuted"."""
        self.quiet = True
        raise BrokenPipeError


def console() -> Console:
    """Standard output. Users' text is never taken for markup."""
    return _Console(markup=False, emoji=False, highlight=False)


def print_report(
    files: Sequence[FileReport], *, show_all: bool = False, show_undecided: bool = False, explain: bool = False
) -> None:
    """Print the likely slips, the theorems, the undecided steps and the counts. Settled steps are shown on request."""
    out, steps = _Printer(explain), placed(files)
    out.diagnostics(likely_slips(steps))
    out.block(map(_theorem, standings(files)))
    pending = undecided(steps)
    in_full = (line for one in pending for line in (*out.diagnostic(one), Text()))
    few = next(islice(in_full, SCREENFUL, None), None) is None
    if few or show_all or show_undecided:
        out.diagnostics(pending)
    if not few:
        out.block(_grouped(by_cause(steps), out.width, None if show_all or show_undecided else SCREENFUL))
    out.diagnostics(one for one in steps if one.step.verdict in SETTLED and (show_all or (explain and one.step.proof)))
    out.lines([*(Text(printable(note)) for note in _notes(files, show_all)), _counts(files)])


def print_comparison(files: Sequence[FileReport], comparison: Comparison, *, explain: bool = False) -> None:
    """Print only what is worse than in the baseline."""
    out, worse = _Printer(explain), comparison.regressions
    for one in worse:
        note = Text.assemble(_gutter(None, "="), ("baseline: ", "bold"), one.words)
        out.block([*out.diagnostic(Placed(one.path, one.step)), note])
    failures = [counted(len(found), noun) for found, noun in ((worse, "step"), (comparison.broken, "file")) if found]
    style = STYLES[Verdict.REFUTED if failures else Verdict.PROVED]
    out.lines([_counts(files), Text(f"Worse than in the baseline: {' and '.join(failures) or 'nothing'}", style)])


class _Printer:
    def __init__(self, explain: bool) -> None:
        self._out, self._explain, self._read = console(), explain, lru_cache(maxsize=1)(source_lines)
        self.width = self._out.width

    def diagnostic(self, one: Placed) -> Iterator[Text]:
        return _diagnostic(one.path, one.step, self._read(one.path), self.width, self._explain)

    def diagnostics(self, steps: Iterable[Placed]) -> None:
        for one in steps:
            self.block(self.diagnostic(one))

    def block(self, lines: Iterable[Text]) -> None:
        if listed := list(lines):
            self.lines([*listed, Text()])

    def lines(self, lines: Iterable[Text]) -> None:
        self._out.print(Text("\n").join(lines), soft_wrap=True)


def evidence_lines(step: Step, *, explain: bool = False) -> list[Text]:
    """One line an item of evidence, without the reading; with `explain`, the proof too."""
    items = [(label, text) for label, text in plain_evidence(step) if label != "read as"]
    return [Text.assemble((f"{label}: ", "bold"), text) for label, text in items + _proof(step, explain)]


def _theorem(standing: Standing) -> Text:
    lead = printable(f"{standing.path}:{standing.heading.line}: ")
    words = f"{standing.words} {_places(standing.open, standing.path)}".rstrip()
    mark = (f"{MARKS[standing.verdict]} ", STYLES[standing.verdict])
    return Text.assemble(lead, mark, (plain(standing.heading.title), "bold"), " ", printable(words))


def _grouped(groups: Sequence[Group], width: int, room: int | None) -> Iterator[Text]:
    """The first group is shown however long it is."""
    yield Text(f"{counted(sum(len(group.members) for group in groups), 'step')} undecided, by cause:", "bold")
    used = 0
    for at, (cause, members) in enumerate(groups):
        first, *rest = _wrap(plain(cause.missing), max(width - _GUTTER - 1, 30))
        under = [*(line.lstrip() for line in rest), printable(f"at {_places(members)}")]
        under += [printable(f"context line: {cause.declaration}")] if cause.declaration else []
        used += 1 + len(under)
        if room and at and used > room - 2:
            steps = counted(sum(len(group.members) for group in groups[at:]), "step")
            yield Text(f"and {steps} with {counted(len(groups) - at, 'other cause')}; --undecided shows every one.")
            return
        yield Text.assemble((f"{len(members):>{_GUTTER}} ", "bold yellow"), first)
        yield from (Text(" " * (_GUTTER + 1) + line) for line in under)


def _places(steps: Sequence[Placed], known: str | None = None) -> str:
    """Each file is named once, and the `known` one not at all."""
    return _listed([one.place for one in steps], known)


def _listed(places: Sequence[tuple[str, int]], known: str | None) -> str:
    distinct = list(dict.fromkeys(places))
    lead = f"line{'s' * (len(distinct) > 1)} " if distinct and distinct[0][0] == known else ""
    shown = []
    for path, line in distinct[:MOST_PLACES]:
        shown.append(str(line) if path == known else f"{path}:{line}")
        known = path
    return lead + ", ".join(shown) + (f" and {len(distinct) - MOST_PLACES:,} more" * (len(distinct) > MOST_PLACES))


def _diagnostic(path: str, step: Step, source: list[str], width: int, explain: bool) -> Iterator[Text]:
    style = STYLES[step.verdict]
    yield Text.assemble(
        (printable(f"{path}:{step.line}:{step.column}: "), "bold"),
        (f"{step.verdict}: ", style),
        MEANINGS[step.verdict],
        printable(f" [{step.id}]") if step.id is not None else "",
        f" ({where(step)})" if where(step) else "",
    )
    width = max(width - _GUTTER - 3, 30)
    for row in excerpt(step, source, width):
        yield from _underlined(row, style, width)
    for label, text in plain_evidence(step) + _proof(step, explain):
        # What is to be copied stays on one line.
        wrapped = [f"{label}: {text}"] if label in ("fix", "context line") else _wrap(f"{label}: {text}", width)
        yield Text.assemble(_gutter(None, "="), (f"{label}:", "bold"), wrapped[0][len(label) + 1 :])
        yield from (Text(" " * (_GUTTER + 3) + line) for line in wrapped[1:])
        for row in edited(step, source, width) if label == "fix" else ():
            yield from _underlined(row, "bold green", width, sign="+")


def _underlined(row: Row, style: str, width: int, sign: str = "^") -> Iterator[Text]:
    before, marked, after = map(printable, row[1:])
    if row.number is None:
        yield from (Text.assemble(_gutter(None, "|"), line) for line in _wrap(marked + after, width))
        return
    yield Text.assemble(_gutter(row.number, "|"), before, marked, after)
    if marked:
        yield Text.assemble(_gutter(None, "|"), " " * cell_len(before), (sign * cell_len(marked), style))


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
    yield from dict.fromkeys(f"note: {plain(note)}" for file in files for note in file.context_notes)
    for file in files:
        if show_all:
            for item in file.unchecked:
                source = textwrap.shorten(item.source, 60, placeholder="…")
                yield f"{file.path}:{item.line}: not checked: {item.reason}: {source}"
        elif file.unchecked:
            places = [(file.path, item.line) for item in file.unchecked]
            yield f"{file.path}: maths that is not checked on {_listed(places, file.path)}"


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
