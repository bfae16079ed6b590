"""What a verdict carries, in words that the terminal, the page, pytest and GitHub all share.

In these texts, mathematics stands between dollar signs, and text to be copied as it is between backticks.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from proofcheck.judging.verdicts import Step, Verdict
from proofcheck.refute.counterexample import Counterexample
from proofcheck.terms import Forall, Formula, Rel, Size
from proofcheck.terms.latex import to_latex

GRAVEST_FIRST = (
    Verdict.REFUTED,
    Verdict.VACUOUS,
    Verdict.SUSPECT,
    Verdict.UNREADABLE,
    Verdict.UNPROVED,
    Verdict.CONDITIONAL,
    Verdict.ASSUMED,
    Verdict.PROVED,
)
FAULTS = frozenset({Verdict.REFUTED, Verdict.VACUOUS})
ALARMS = FAULTS | {Verdict.SUSPECT}
SETTLED = frozenset({Verdict.PROVED, Verdict.ASSUMED})

MARKS = {
    Verdict.PROVED: "✓",
    Verdict.CONDITIONAL: "△",
    Verdict.REFUTED: "✗",
    Verdict.SUSPECT: "!",
    Verdict.UNPROVED: "?",
    Verdict.UNREADABLE: "…",
    Verdict.ASSUMED: "•",
    Verdict.VACUOUS: "∅",
}
MEANINGS = {
    Verdict.PROVED: "holds for every value that the givens allow",
    Verdict.CONDITIONAL: "holds under conditions that the givens do not ensure",
    Verdict.REFUTED: "false at a point that meets every given",
    Verdict.SUSPECT: "a likely slip, false at a point that meets all that was read",
    Verdict.UNPROVED: "neither proved nor refuted",
    Verdict.UNREADABLE: "the formula was not understood",
    Verdict.ASSUMED: "a definition, hypothesis or cited result",
    Verdict.VACUOUS: "the givens contradict each other",
}

MOST_HYPOTHESES = 15
"""Shown of those in force at a step: the latest."""

_SIGNS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_QUOTED = re.compile(r"`([^`]+)`|\$(\S(?:[^$]*[^\s$])?)\$")


class Evidence(NamedTuple):
    label: str
    text: str


def pieces(text: str) -> Iterator[tuple[Literal["words", "code", "math"], str]]:
    """Split a text at its backticks and dollar signs."""
    end = 0
    for match in _QUOTED.finditer(text):
        yield "words", text[end : match.start()]
        yield ("code", match[1]) if match[1] else ("math", match[2])
        end = match.end()
    yield "words", text[end:]


def evidence(step: Step) -> list[Evidence]:
    """Everything that the verdict carries but the lines of its proof, in the order in which a reader needs it."""
    return _evidence(step, _witness(step.counterexample, _value) if step.counterexample else ())


def typeset_evidence(step: Step) -> list[Evidence]:
    """For a page: with the hypotheses in force, every value as a formula, and the failing comparison written out."""
    shown = []
    if step.claim and step.verdict not in (*SETTLED, Verdict.VACUOUS):
        # The bounds of an index whose range has no name are the reader's own, and no hypotheses of the author's.
        givens = [given for given in step.claim.givens if not (isinstance(given, Rel) and _has_size(given))]
        more = f" and {len(givens) - MOST_HYPOTHESES} earlier" * (len(givens) > MOST_HYPOTHESES)
        shown.append(Evidence("in force", formulas(map(to_latex, givens[-MOST_HYPOTHESES:])) + more))
    if step.counterexample:
        comparison = failing_comparison(step, _stacked)
        items = _witness(step.counterexample, lambda value: f"${_stacked(value)}$")
        shown += [item for item in items if not (comparison and item.label.endswith(" side"))]
        shown.append(Evidence("reads", comparison))
    return _evidence(step, shown)


def failing_comparison(step: Step, value: Callable[[str], str] = str) -> str:
    """The step at its counterexample, if it is one relation."""
    goal, witness = step.claim and step.claim.goal, step.counterexample
    if not (isinstance(goal, Rel) and witness and witness.lhs and witness.rhs):
        return ""
    return f"${value(witness.lhs)} {_SIGNS[goal.op]} {value(witness.rhs)}$, which is false"


def _evidence(step: Step, witness: Iterable[Evidence]) -> list[Evidence]:
    reason = step.reason or ""
    found = [
        Evidence("reason", "" if reason == MEANINGS[step.verdict] else reason),
        Evidence("follows from", _origin(step)),
        Evidence("missing", step.cause.missing if step.cause else ""),
        *witness,
        *(Evidence("not understood", " ".join(text.split())) for text in step.context if text not in reason),
        Evidence("needs", formulas(step.needs)),
        Evidence("holds when", formulas([step.holds_when] if step.holds_when else [])),
        Evidence("tried", f"no violation at {counted(step.survived, 'admissible point')}" if step.survived else ""),
        Evidence("rules", ", ".join(rule.replace("_", " ") for rule in rules_used(step))),
        Evidence("clash" if step.verdict is Verdict.VACUOUS else "uses", formulas(map(to_latex, _premises(step)))),
        Evidence("from", lines(step.uses_lines)),
        Evidence("rests on", f"{lines(step.rests_on)} (assumed or undecided)" if step.rests_on else ""),
        Evidence("fix", _fix(step)),
        Evidence("context line", f"`{step.cause.declaration}`" if step.cause and step.cause.declaration else ""),
    ]
    return [item for item in found if item.text]


def distribution_table(witness: Counterexample) -> list[list[str]]:
    """A header, then a row for each outcome: what `evidence` gives as its "outcome" items."""
    symbols = [symbol for symbol in witness.distribution[0] if symbol != "probability"]
    rows = [[f"${_stacked(row[key])}$" for key in ("probability", *symbols)] for row in witness.distribution]
    return [["probability", *(f"${symbol}$" for symbol in symbols)], *rows]


def rules_used(step: Step) -> list[str]:
    return list(dict.fromkeys(line.rule for line in step.proof))


def tally(steps: Iterable[Step]) -> list[tuple[Verdict, int]]:
    """The verdicts that occur, gravest first, with their counts."""
    counts = Counter(step.verdict for step in steps)
    return [(verdict, counts[verdict]) for verdict in GRAVEST_FIRST if counts[verdict]]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def lines(numbers: Iterable[int]) -> str:
    distinct = [str(number) for number in dict.fromkeys(numbers)]
    return f"line{'s' * (len(distinct) > 1)} {', '.join(distinct)}" if distinct else ""


def formulas(latex: Iterable[str]) -> str:
    return "; ".join(f"${formula.strip()}$" for formula in latex)


def where(step: Step) -> str:
    """The page of a PDF, the paragraph of a Word file or the cell of a notebook, which show no line numbers."""
    units = {"page": step.page, "paragraph": step.paragraph, "cell": step.cell}
    return next((f"{unit} {number}" for unit, number in units.items() if number), "")


def _premises(step: Step) -> Iterator[Formula]:
    """A theorem is judged after its proof, whose last line is the theorem again. Listed, that would look circular."""
    proved_below = any(line > step.line for line in step.uses_lines)
    for formula in step.used:
        body = formula
        while isinstance(body, Forall):
            body = body.body
        if not (proved_below and step.claim and step.claim.goal in (formula, body)):
            yield formula


def _has_size(relation: Rel) -> bool:
    return isinstance(relation.lhs, Size) or isinstance(relation.rhs, Size)


def _origin(step: Step) -> str:
    file = step.follows_from_path
    return f"the slip on line {step.follows_from}{f' of `{file}`' if file else ''}" if step.follows_from else ""


def _witness(witness: Counterexample, value: Callable[[str], str]) -> Iterator[Evidence]:
    def assignments(values: Mapping[str, str]) -> str:
        listed = (f"${symbol}$ = {value(each)}" for symbol, each in values.items() if symbol != "probability")
        return ", ".join(listed).replace("$ = $", " = ")

    yield Evidence("counterexample", assignments(witness.values) or "this distribution" * bool(witness.distribution))
    yield Evidence("for every", formulas(witness.for_every))
    for row in witness.distribution:
        yield Evidence("outcome", f"{assignments(row)} with probability {value(row['probability'])}")
    yield Evidence("left side", witness.lhs and value(witness.lhs))
    yield Evidence("right side", witness.rhs and value(witness.rhs))


def _stacked(value: str) -> str:
    return re.sub(r"(?<![\w.^])(\d+)/(\d+)(?![\w.^])", r"\\frac{\1}{\2}", value.strip())


def _value(value: str) -> str:
    return f"${value}$" if "$" not in value and re.search(r"[\\^_]", value) else value


def _fix(step: Step) -> str:
    if step.follows_from:  # Mending the earlier slip is the remedy.
        return ""
    if step.edit:
        old, new = (" ".join(text.split()) for text in (step.edit.old, step.edit.text))
        return f"change `{old}` to `{new}`" if old and new else f"delete `{old}`" if old else f"insert `{new}`"
    if step.repair:
        return f"write `{step.repair}`, which is proved"
    conditions: Sequence[str] = [step.holds_when] if step.holds_when else step.needs
    return "assume " + " and ".join(f"`{condition}`" for condition in conditions) if conditions else ""
