"""Steps as an editor shows them: diagnostics, text on hover, and quick fixes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from lsprotocol import types
from pygls.workspace import PositionCodec

from proofcheck.judging.verdicts import Step, Verdict
from proofcheck.reports.digest import Placed, likely_slips, undecided
from proofcheck.reports.evidence import MEANINGS
from proofcheck.reports.typeset import plain_evidence

SOURCE = "proofcheck"

_LINE_END = re.compile(r"\r\n|\r|\n")
_SEVERITIES = {
    Verdict.REFUTED: types.DiagnosticSeverity.Error,
    Verdict.VACUOUS: types.DiagnosticSeverity.Error,
    Verdict.SUSPECT: types.DiagnosticSeverity.Warning,
    Verdict.UNREADABLE: types.DiagnosticSeverity.Information,
    Verdict.CONDITIONAL: types.DiagnosticSeverity.Information,
    Verdict.UNPROVED: types.DiagnosticSeverity.Hint,
}
_BRIEF = ("follows from", "counterexample", "reason", "missing", "needs", "fix")
"""The evidence that a diagnostic's message holds. Hover shows all of it."""


def file_diagnostic(error: str) -> types.Diagnostic:
    top = types.Range(types.Position(0, 0), types.Position(1, 0))
    return types.Diagnostic(top, f"not checked: {error}", types.DiagnosticSeverity.Error, source=SOURCE)


class Marks:
    """The steps of one file, with the text that they were found in."""

    def __init__(self, uri: str, text: str, steps: Sequence[Step], codec: PositionCodec) -> None:
        self.text, self._uri, self._steps, self._codec = text, uri, steps, codec
        self._lines = _LINE_END.split(text)

    def diagnostics(self, *, slips_only: bool = False) -> list[types.Diagnostic]:
        """Likely slips come first, since editors cut a long list short."""
        steps = [Placed(self._uri, step) for step in self._steps]
        return [self._diagnostic(step) for _, step in likely_slips(steps) + ([] if slips_only else undecided(steps))]

    def updated(self, text: str, steps: Sequence[Step]) -> "Marks":
        """For an edited text of which only these steps have been judged again. The others keep their verdicts."""
        kept = self._outside_the_edit(_LINE_END.split(text))
        by_place = {(step.line, step.column, step.span): step for step in (*kept, *steps)}
        return Marks(self._uri, text, list(by_place.values()), self._codec)

    def _outside_the_edit(self, lines: list[str]) -> Iterator[Step]:
        """The steps above the first line that differs, and those below the last, moved to where they now stand."""
        above = _alike(self._lines, lines)
        below = _alike(self._lines[above:][::-1], lines[above:][::-1])
        shift = len(lines) - len(self._lines)
        for step in self._steps:
            first, start, last, end = step.span or (step.line, 1, step.line, 1)
            if last <= above:
                yield step
            elif first > len(self._lines) - below:
                span = step.span and (first + shift, start, last + shift, end)
                yield replace(step, line=step.line + shift, span=span)

    def hover(self, at: types.Position) -> types.Hover | None:
        """Two links of a chain share a side, so both are shown there."""
        steps = self._touching(types.Range(at, at))
        if not steps:
            return None
        text = "\n\n".join(_described(step) for step in steps)
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text), self._range_of(steps[0]))

    def fixes(self, within: types.Range) -> list[types.CodeAction]:
        """None is offered for a step that only carries an earlier slip forward: that one is to be mended."""
        return [
            types.CodeAction(
                title=f"Mend the step: {dict(plain_evidence(step))['fix']}",
                kind=types.CodeActionKind.QuickFix,
                diagnostics=[self._diagnostic(step)],
                edit=types.WorkspaceEdit({self._uri: [types.TextEdit(self._range(step.edit.span), step.edit.text)]}),
            )
            for step in self._touching(within)
            if step.edit and not step.follows_from
        ]

    def _diagnostic(self, step: Step) -> types.Diagnostic:
        message, severity = _described(step, _BRIEF), _SEVERITIES[step.verdict]
        return types.Diagnostic(self._range_of(step), message, severity, code=step.verdict.value, source=SOURCE)

    def _touching(self, wanted: types.Range) -> list[Step]:
        ranges = ((step, self._range_of(step)) for step in self._steps)
        return [step for step, own in ranges if own.start <= wanted.end and wanted.start <= own.end]

    def _range_of(self, step: Step) -> types.Range:
        return self._range(step.span or (step.line, 1, step.line + 1, 1))

    def _range(self, span: tuple[int, int, int, int]) -> types.Range:
        return types.Range(self._position(*span[:2]), self._position(*span[2:]))

    def _position(self, line: int, column: int) -> types.Position:
        """Our columns count characters from 1, after any byte-order mark; the client counts its own units from 0."""
        column += line == 1 and self.text.startswith("\ufeff")
        return self._codec.position_to_client_units(self._lines, types.Position(line - 1, column - 1))


def _alike(old: list[str], new: list[str]) -> int:
    """How many lines the two start with in common."""
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))


def _described(step: Step, labels: Sequence[str] | None = None) -> str:
    evidence = (f"{label}: {text}" for label, text in plain_evidence(step) if labels is None or label in labels)
    return "\n".join([f"{step.verdict}: {MEANINGS[step.verdict]}", *evidence])
