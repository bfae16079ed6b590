"""The smallest change to the author's own source that mends a step, and leaves the links beside it true."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from proofcheck.judging.advice.free_values import freed, with_free_values
from proofcheck.judging.advice.regions import is_too_long
from proofcheck.judging.advice.repairs import MAX_LOOSENESS
from proofcheck.judging.advice.rewordings import Rewording, letters_in, rewordings
from proofcheck.judging.advice.sieve import at_one_entry, sieve_for
from proofcheck.judging.advice.variants import SMALL_NUMBERS
from proofcheck.judging.document.accusing import chains
from proofcheck.judging.verdicts import ACCUSED, HOLDS, Edit, Judge, Step
from proofcheck.reading.formula import Symbols
from proofcheck.reading.outline import Statement, Written
from proofcheck.reading.source.text import Text
from proofcheck.terms import Claim, Formula, Rel, symbol_names
from proofcheck.terms.latex import to_latex

MAX_REWORDINGS, MAX_CHARACTERS = 900, 150_000
"""Each rewording is read anew, so a long formula gets fewer."""
MAX_PROOFS = 6
"""Of the edits that survive sampling, the tightest first."""

_TURNED = {"<": ">", r"\le": r"\ge", r"\leq": r"\geq", "≤": "≥", "<=": ">=", r"\leqslant": r"\geqslant"}
_TURNED |= {new: old for old, new in _TURNED.items()}


class _Candidate(NamedTuple):
    edit: Edit
    on_the_left: bool

    @property
    def growth(self) -> int:
        return len(self.edit.text) - len(self.edit.old)


def with_edit(statement: Statement, steps: Mapping[Statement, Step], symbols: Symbols, judge: Judge) -> Step:
    """In a chain, a repair that was found for one link alone may break the next, so only an edit's is kept."""
    step = steps[statement]
    if found := _best(statement, steps, symbols, judge):
        return replace(step, edit=found[1], repair=to_latex(found[0]))
    return replace(step, repair=None) if step.repair and statement.continued else step


def _best(
    statement: Statement, steps: Mapping[Statement, Step], symbols: Symbols, judge: Judge
) -> tuple[Formula, Edit] | None:
    step, written = steps[statement], statement.written
    if step.verdict not in ACCUSED or step.follows_from or not (written and step.claim) or statement.arrow:
        return None
    if statement.before and statement.before in steps and steps[statement.before].edit:
        return None
    claim, goal = with_free_values(step.claim), statement.formula
    if goal is None or is_too_long(goal) or _read(symbols, *written.latex) is not goal:
        return None
    sieve = sieve_for(claim)
    if not sieve.screen.sees_failure:
        return None
    result = [step.counterexample.lhs] if step.counterexample and not symbol_names(goal) else []
    numbers = [*result, *map(str, SMALL_NUMBERS)]
    candidates: dict[Formula, _Candidate] = {}
    most = min(MAX_REWORDINGS, MAX_CHARACTERS // sum(map(len, written.latex)))
    for latex, candidate in islice(_candidates(written, numbers), most):
        formula = _read(symbols, *latex)
        if formula and formula is not goal and _is_still_a_step(formula, goal):
            candidates[formula] = min(candidates.get(formula, candidate), candidate, key=lambda each: each.growth)
    sampled = {formula: at_one_entry(Claim(freed(formula))).goal for formula in candidates}
    plausible = sieve.plausible(list(sampled.values()))
    slack = {formula: plausible[own] for formula, own in sampled.items() if own in plausible}
    loosest = MAX_LOOSENESS * sieve.screen.mean_gap + 1e-6
    following = next((each for each in chains.following(statement) if each in steps), None)
    # A row that the next link vouches for is the last place to look for the slip.
    left_first = bool(statement.before and following and steps[following].verdict in HOLDS)

    def demerit(formula: Formula) -> tuple[bool, float, int]:
        return candidates[formula].on_the_left != left_first, round(slack[formula], 6), candidates[formula].growth

    ranked = sorted((formula for formula in slack if slack[formula] <= loosest), key=demerit)

    def holds(formula: Formula, *others: Step) -> bool:
        given = [each for own in (step, *others) if own.claim for each in own.claim.givens]
        return (
            judge(replace(step.claim or claim, goal=formula, givens=tuple(dict.fromkeys(given))), refute=False).verdict
            in HOLDS
        )

    def keeps(link: Statement | None, formula: Formula) -> bool:
        """A link beside it that holds must still hold, and one that fails with this one must be mended with it."""
        if link is None or link not in steps:
            return True
        if not (isinstance(formula, Rel) and isinstance(link.formula, Rel)):
            return link is following and steps[link].verdict not in (*HOLDS, *ACCUSED)
        is_next = link is following
        changed = replace(link.formula, lhs=formula.rhs) if is_next else replace(link.formula, rhs=formula.lhs)
        if changed is link.formula:
            return True
        # An undecided link before it may be all that vouches for the row, which is then left alone.
        return holds(changed, steps[link]) or (is_next and steps[link].verdict not in (*HOLDS, *ACCUSED))

    def keeps_the_chain(formula: Formula) -> bool:
        return keeps(following, formula) and keeps(statement.before, formula)

    best = next((formula for formula in ranked[:MAX_PROOFS] if holds(formula) and keeps_the_chain(formula)), None)
    return (best, candidates[best].edit) if best else None


def _read(symbols: Symbols, left: str, sign: str, right: str) -> Formula | None:
    try:
        links = [link for statement in symbols.read(f"{left} {sign} {right}") for link in statement.links]
    except LookupError:  # The table of symbols has not met this use of a letter.
        return None
    return links[0].formula if len(links) == 1 and len(links[0].readings) == 1 else None


def _is_still_a_step(edited: Formula, goal: Formula) -> bool:
    trivial = isinstance(edited, Rel) and edited.lhs is edited.rhs
    return not trivial and symbol_names(edited) == symbol_names(goal)


def _candidates(written: Written, numbers: list[str]) -> Iterator[tuple[tuple[str, str, str], _Candidate]]:
    left, sign, right = written.latex
    if sign in _TURNED and (edit := _on_the_source(written, written.sign, Rewording(0, len(sign), _TURNED[sign]))):
        yield (left, _TURNED[sign], right), _Candidate(edit, False)
    letters = letters_in(f"{left} {right}")
    for side in (written.right, written.left):
        for rewording in rewordings(side.chars, letters, numbers):
            if edit := _on_the_source(written, side, rewording):
                new, on_the_left = rewording.applied_to(side.chars), side is written.left
                yield (new, sign, right) if on_the_left else (left, sign, new), _Candidate(edit, on_the_left)


def _on_the_source(written: Written, side: Text, rewording: Rewording) -> Edit | None:
    """None where the characters come from a macro, or the file does not show them as they were typed."""
    old = side[rewording.start : rewording.end]
    span = written.sources.span(old)
    return Edit(span, rewording.new, old.chars) if span and written.sources.is_verbatim(old) else None
