"""Goals that are more than one relation: an equivalence, an existence, and a property such as convexity.

The kernel puts each together. What is asked here is whether the student's own lines did the work.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from proofcheck.grading.assess.moves import Move, Script, is_range, sides_of_equivalence
from proofcheck.grading.assess.small.forms import restates
from proofcheck.grading.assess.small.lines import Line
from proofcheck.grading.assess.small.setting import Setting
from proofcheck.grading.assess.small.steps import by_the_engine, small_step
from proofcheck.kernel.definedness import conditions
from proofcheck.kernel.rules.witnesses import by_witness
from proofcheck.kernel.theorem import RuleError, Theorem, assume, conjoin, discharge, modus_ponens
from proofcheck.terms import Formula, Implies, Rel, conjuncts

MIN_LINES = 2
"""For one direction of an equivalence. A single line only states it."""


def by_both_directions(
    root: Setting, script: Script, derived: Mapping[Move, Theorem], lines: Sequence[Line]
) -> Theorem | None:
    proofs = []
    for start, end in directions_shown(root, script, derived):
        setting = Setting(root.work, [*root.known, assume(start)])
        if proof := small_step(setting, end, lines) or by_the_engine(setting, end, lines):
            proofs.append(discharge(proof, start))
    return conjoin(*proofs) if len(proofs) == 2 else None


def directions_shown(
    root: Setting, script: Script, derived: Mapping[Move, Theorem]
) -> Iterator[tuple[Formula, Formula]]:
    sides = sides_of_equivalence(script.goal)
    for start, end in (sides, sides[::-1]) if sides else ():
        reached, used = [start], set()
        for formula in reached:
            for move in (move for move in derived if move not in used and move.is_asserted):
                supposed = [each for each in move.hypotheses if not (is_range(each) or root.shows(each))]
                if len(supposed) == 1 and restates(root, supposed[0], formula):
                    used.add(move)
                    reached += filter(None, (move.formula, move.whole))
        if len(used) >= MIN_LINES and any(restates(root, each, end) for each in reached[1:]):
            yield start, end


def by_the_witness(
    root: Setting, script: Script, derived: Mapping[Move, Theorem], lines: Sequence[Line]
) -> Theorem | None:
    """The student's value must be defined, and one of their lines must say that it does what is asked."""
    if not script.witnesses or not all(
        root.shows(each) for value in script.witnesses for each in conditions(value, {})
    ):
        return None
    with suppress(RuleError):
        rules, asked = [], script.goal
        for value in script.witnesses:
            rules.append(by_witness(asked, value))
            assert isinstance(rules[-1].conclusion, Implies)
            asked = rules[-1].conclusion.premise
        parts = conjuncts(asked)
        written = [each for move in derived if move.is_asserted for each in (move.formula, move.whole) if each]
        proofs = [small_step(root, part, lines) for part in parts]
        if all(proofs) and any(_has_the_sides_of(root, each, parts[-1]) for each in written):
            proof = conjoin(*filter(None, proofs))
            for rule in reversed(rules):
                proof = modus_ponens(rule, proof)
            return proof
    return None


def _has_the_sides_of(root: Setting, line: Formula, asked: Formula) -> bool:
    if not isinstance(line, Rel) or not isinstance(asked, Rel):
        return line is asked
    return restates(root, line, asked) or any(side in line.children for side in asked.children if side.children)
