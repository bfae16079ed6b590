"""Steps and their evidence as lines of Unicode."""

from proofcheck.judging.verdicts import FileReport, Step
from proofcheck.reports.evidence import evidence, pieces
from proofcheck.terms.text import latex_to_text

MAX_SHOWN_FORMULA = 1_000
"""Characters: a dozen lines. The JSON and the page have the whole formula."""

_CONTROLS = dict.fromkeys((*range(32), *range(127, 160)), "�") | dict.fromkeys(b"\t\n\r", " ")


def printable(text: str) -> str:
    """One line without control characters, so that a document cannot give orders to a terminal or a CI log."""
    return text.translate(_CONTROLS)


def plain(text: str) -> str:
    """A text of `evidence` as one line."""
    shown = (
        latex_to_text(piece) if kind == "math" else f"`{piece}`" if kind == "code" else piece
        for kind, piece in pieces(text)
    )
    return printable("".join(shown))


def plain_evidence(step: Step) -> list[tuple[str, str]]:
    """The step's reading and evidence, each with its label."""
    reading = [("read as", _shortened(printable(latex_to_text(step.reading))))] if step.reading else []
    return reading + [(label, plain(text)) for label, text in evidence(step)]


def summary(step: Step) -> str:
    """The step and its evidence on a few lines, for a failing test or an annotation."""
    source = _shortened(printable(" ".join(step.source.split())))
    return "\n".join([source, *(f"  {label}: {text}" for label, text in plain_evidence(step))])


def file_error(file: FileReport) -> str:
    """Why the file was not checked, naming the file once."""
    error = file.error or ""
    return printable(error if file.path in error else f"{file.path}: {error}")


def _shortened(formula: str) -> str:
    return formula if len(formula) <= MAX_SHOWN_FORMULA else formula[:MAX_SHOWN_FORMULA] + "…"
