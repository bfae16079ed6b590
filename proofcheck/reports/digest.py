"""What an author acts on: the likely slips, how each theorem stands, and what the undecided steps lack."""

from collections.abc import Sequence
from typing import NamedTuple

from proofcheck.judging.verdicts import Cause, FileReport, Heading, Step, Verdict
from proofcheck.reports.evidence import ALARMS, MEANINGS, SETTLED, formulas


class Placed(NamedTuple):
    path: str
    """The file that holds the step."""
    step: Step

    @property
    def place(self) -> tuple[str, int]:
        return self.path, self.step.line


class Standing(NamedTuple):
    """How one theorem stands. `words` lead up to the lines that are `open`, if there are any."""

    path: str
    heading: Heading
    verdict: Verdict
    words: str
    open: list[Placed]
    first: Step


class Group(NamedTuple):
    cause: Cause
    members: list[Placed]


def placed(files: Sequence[FileReport]) -> list[Placed]:
    return [Placed(step.path or file.path, step) for file in files for step in file.steps]


def likely_slips(steps: Sequence[Placed]) -> list[Placed]:
    """In the order of the text, but for those that only carry an earlier slip forward, which come last."""
    return sorted((one for one in steps if one.step.verdict in ALARMS), key=lambda one: bool(one.step.follows_from))


def undecided(steps: Sequence[Placed]) -> list[Placed]:
    return [one for one in steps if one.step.verdict not in ALARMS | SETTLED]


def by_cause(steps: Sequence[Placed]) -> list[Group]:
    """The undecided steps. Causes that a line of context removes come first, and then those that hold most steps."""
    groups: dict[Cause, list[Placed]] = {}
    stated = statements(steps)
    for one in undecided(steps):
        groups.setdefault(_cause(one.step, stated), []).append(one)
    found = [Group(cause, members) for cause, members in groups.items()]
    return sorted(found, key=lambda group: (group.cause.declaration is None, -len(group.members)))


def standings(files: Sequence[FileReport]) -> list[Standing]:
    found = []
    for file in files:
        steps = placed([file])
        theorems: dict[Heading, list[Placed]] = {}
        for one in steps:
            if one.step.theorem:
                theorems.setdefault(one.step.theorem, []).append(one)
        unsettled = [one for one in steps if one.step.verdict not in SETTLED]
        found += [_standing(heading.path or file.path, heading, own, unsettled) for heading, own in theorems.items()]
    return found


def _standing(path: str, heading: Heading, own: Sequence[Placed], unsettled: Sequence[Placed]) -> Standing:
    goals = [one for one in own if one.step.states_theorem]
    under = {(goal.path, line) for goal in goals for line in goal.step.rests_on}
    still_open = [one for one in unsettled if one.step.theorem == heading or one.place in under]
    stated = {goal.step.verdict for goal in goals}
    if slips := [one for one in still_open if one.step.verdict in ALARMS]:
        verdict, words, still_open = Verdict.SUSPECT, "has a likely slip on", slips
    elif still_open and stated == {Verdict.PROVED}:
        verdict, words = Verdict.UNPROVED, "holds, but its written proof is open on"
    elif still_open:
        verdict, words = Verdict.UNPROVED, "is open on"
    elif stated == {Verdict.PROVED}:
        verdict, words = Verdict.PROVED, "is checked whole"
    elif stated:
        verdict, words = Verdict.ASSUMED, "is taken on trust"
    else:
        verdict, words = Verdict.UNPROVED, "states no formula that could be checked"
    return Standing(path, heading, verdict, words, still_open, own[0].step)


def statements(steps: Sequence[Placed]) -> frozenset[str]:
    """What the theorems claim, as it was read."""
    return frozenset(step.reading for _, step in steps if step.states_theorem and step.reading)


def assumptions(step: Step, stated: frozenset[str]) -> list[str]:
    """The lines of a context that would meet the step's needs. To assume what is `stated` would beg the question."""
    return [f"Assume ${need}$." for need in step.needs if not any(map(need.endswith, stated))]


def _cause(step: Step, stated: frozenset[str]) -> Cause:
    if step.cause:
        return step.cause
    if step.needs:
        return Cause(f"Proved only if {formulas(step.needs)}.", " ".join(assumptions(step, stated)) or None)
    reason = step.reason or MEANINGS[step.verdict]
    return Cause(f"{reason[0].upper()}{reason[1:].rstrip('.')}.")
