"""A first draft of a context file, made from what a document's undecided steps lack."""

from collections.abc import Iterator
from pathlib import Path

from proofcheck.judging.verdicts import FileReport, Step
from proofcheck.reports.digest import assumptions, placed, statements, undecided

MOST_LINES_NAMED = 6

_ADVICE = """<!-- Each line below would supply something that a step lacks. Make it true, take it out of its comment,
and run proofcheck check FILE with this file as its context. -->"""
_NOTHING = "<!-- No undecided step lacks anything that one line of a context would supply. -->"


def draft_context(report: FileReport) -> str:
    """Markdown that is itself a valid context. Every line is in a comment, so it changes no verdict."""
    served: dict[str, list[int]] = {}
    steps = placed([report])
    stated = statements(steps)
    for _, step in undecided(steps):
        for declaration in _declarations(step, stated):
            served.setdefault(declaration, []).append(step.line)
    ranked = sorted(served.items(), key=lambda pair: -len(pair[1]))
    rows = [f"- {_comment(declaration)}  {_comment(_where(lines))}" for declaration, lines in ranked]
    title = _comment(f"Context for {Path(report.path).name}")
    return "\n".join([title, "", *([_ADVICE, "", *rows] if rows else [_NOTHING])])


def _declarations(step: Step, stated: frozenset[str]) -> Iterator[str]:
    if step.cause and step.cause.declaration:
        yield step.cause.declaration
    yield from assumptions(step, stated)


def _where(lines: list[int]) -> str:
    distinct = sorted(set(lines))
    more = ", ..." * (len(distinct) > MOST_LINES_NAMED)
    return f"for line{'s' * (len(distinct) > 1)} {', '.join(map(str, distinct[:MOST_LINES_NAMED]))}{more}"


def _comment(text: str) -> str:
    return f"<!-- {text.replace('-->', '-- >')} -->"
