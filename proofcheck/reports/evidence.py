"""What a verdict carries, in words that the terminal, the page, pytest and GitHub all share.

In these texts, mathematics stands between dollar signs, and text to be copied as it is between backticks.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from proofcheck.judging.verdicts import Step, Verdict
from proofcheck.refute.counterexample import Counterexample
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
    Verdict.SUSPECT: "false as read, but text that was not understood might rescue it",
    Verdict.UNPROVED: "neither proved nor refuted",
    Verdict.UNREADABLE: "the formula was not understood",
    Verdict.ASSUMED: "a definition, hypothesis or cited result",
    Verdict.VACUOUS: "the givens contradict each other",
}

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
    reason = step.reason or ""
    found = [
        Evidence("reason", "" if reason == MEANINGS[step.verdict] else reason),
        Evidence("follows from", f"the slip on line {step.follows_from}" if step.follows_from else ""),
        *(_witness(step.counterexample) if step.counterexample else ()),
        *(Evidence("not understood", " ".join(text.split())) for text in step.context if text not in reason),
        Evidence("needs", _formulas(step.needs)),
        Evidence("holds when", _formulas([step.holds_when] if step.holds_when else [])),
        Evidence("tried", f"no violation at {counted(step.survived, 'admissible point')}" if step.survived else ""),
        Evidence("rules", ", ".join(rule.replace("_", " ") for rule in rules_used(step))),
        Evidence("clash" if step.verdict is Verdict.VACUOUS else "uses", _formulas(map(to_latex, step.used))),
        Evidence("from", lines(step.uses_lines)),
        Evidence("rests on", f"{lines(step.rests_on)} (assumed or undecided)" if step.rests_on else ""),
        Evidence("fix", _fix(step)),
    ]
    return [item for item in found if item.text]


def distribution_table(witness: Counterexample) -> list[list[str]]:
    """A header, then a row for each outcome: what `evidence` gives as its "outcome" items."""
    symbols = [symbol for symbol in witness.distribution[0] if symbol != "probability"]
    rows = [[_value(row[key]) for key in ("probability", *symbols)] for row in witness.distribution]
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


def _witness(witness: Counterexample) -> Iterator[Evidence]:
    yield Evidence(
        "counterexample", _assignments(witness.values) or ("this distribution" if witness.distribution else "")
    )
    yield Evidence("for every", _formulas(witness.for_every))
    for row in witness.distribution:
        values = {symbol: value for symbol, value in row.items() if symbol != "probability"}
        yield Evidence("outcome", f"{_assignments(values)} with probability {_value(row['probability'])}")
    yield Evidence("left side", _value(witness.lhs))
    yield Evidence("right side", _value(witness.rhs))


def _assignments(values: Mapping[str, str]) -> str:
    return ", ".join(f"${symbol}$ = {_value(value)}" for symbol, value in values.items())


def _value(value: str) -> str:
    return f"${value}$" if "$" not in value and re.search(r"[\\^_]", value) else value


def _formulas(formulas: Iterable[str]) -> str:
    return "; ".join(f"${formula.strip()}$" for formula in formulas)


def _fix(step: Step) -> str:
    if step.repair:
        return f"write `{step.repair}`, which is proved"
    conditions: Sequence[str] = [step.holds_when] if step.holds_when else step.needs
    return "assume " + " and ".join(f"`{condition}`" for condition in conditions) if conditions else ""
