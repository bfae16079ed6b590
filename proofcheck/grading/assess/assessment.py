"""One answer's outcome. Two things are asked of each line: is it true, and is it a small step?"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.grading.assess import wording
from proofcheck.grading.assess.argument import Argument
from proofcheck.grading.assess.credit import credit_for_gaps, credit_for_slips, likeness_of, not_carried
from proofcheck.grading.assess.findings import finding_of, is_proof
from proofcheck.grading.assess.moves import is_range, script_of
from proofcheck.grading.assess.obstacles import obstacles_to_accusing
from proofcheck.grading.assess.reading import read_answer, read_passages, targets_of
from proofcheck.grading.assess.respelling import at_the_variable
from proofcheck.grading.assess.truth import judge_lines, was_stopped
from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.answers import Answer
from proofcheck.grading.deliver.pages import steps_html
from proofcheck.grading.outcomes import Assessment, Outcome
from proofcheck.judging.claim.other_numbers import other_number_in
from proofcheck.judging.verdicts import Judge, Step, Suspicion, Verdict
from proofcheck.reading.outline import Document, Remark, RemarkKind, ScopeKind, Statement
from proofcheck.reading.prose.cues import SIMILARLY
from proofcheck.reading.source.rows import RELATION
from proofcheck.refute.counterexample import Counterexample
from proofcheck.terms.text import to_text

MAX_WORDS_UNCHECKED = 70
"""More prose than this, around no derived line, may be a proof in words."""

_STEPPING = re.compile(r"\s*[a-z]\s*(?:->|→|\\to|\\rightarrow|\\mapsto)")
_PROOF_BESIDES = "The other lines make a proof."
_SOUND = (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.ASSUMED)


def assess(task: tuple[Problem, Answer], judge: Judge) -> Assessment:
    """A second reading of the notation is only a guess, so it may award marks and never accuses."""
    problem, answer = task
    found = _as_read(problem, answer, judge)
    if found.outcome is Outcome.REVIEW and answer.text and (text := at_the_variable(answer.text)) != answer.text:
        again = _as_read(problem, replace(answer, text=text), judge)
        return again if again.outcome is Outcome.COMPLETE else found
    return found


def _as_read(problem: Problem, answer: Answer, judge: Judge) -> Assessment:
    document = read_answer(problem, answer)
    text = " ".join([answer.text or "", *(included for _, included in answer.includes)])
    argument = Argument(script_of(document, targets_of(document, problem), text), document)
    try:
        argument.read_forwards()
        judged = judge_lines(document, argument, judge)
        slips = [(statement, step) for statement, step in judged if step.verdict is Verdict.REFUTED]
        if not slips:
            found = _unrefuted(problem, argument, document, judged)
        elif obstacle := next(
            obstacles_to_accusing(slips[0][0], argument, document, read_passages(problem, answer)), None
        ):
            hint = _PROOF_BESIDES if is_proof(argument, argument.run()) else ""
            found = _review(f"Line {slips[0][1].line} does not always hold, but {obstacle}.", hint)
            judged = [(statement, _unaccused(step, obstacle)) for statement, step in judged]
        else:
            found = _flawed(problem, argument, slips)
    finally:
        argument.release()
    steps = [step for _, step in judged]
    return replace(
        found,
        readings=tuple(_readings(document)),
        all_read=bool(steps) and not any(_unread(document)),
        steps_html=steps_html(steps, next((step for step in steps if step.verdict is Verdict.REFUTED), None)),
        lasting=not any(map(was_stopped, steps)),
    )


def _review(reason: str, basis: str = "") -> Assessment:
    return Assessment(outcome=Outcome.REVIEW, reason=reason, basis=basis)


def _unaccused(step: Step, obstacle: str) -> Step:
    """The student's page must not call false what the outcome does not."""
    if not isinstance(step.evidence, Counterexample):
        return step
    return replace(step, evidence=Suspicion(step.evidence), context=(obstacle,))


def _flawed(problem: Problem, argument: Argument, refuted: Sequence[tuple[Statement, Step]]) -> Assessment:
    statement, first = refuted[0]
    false = {each for each, _ in refuted}
    fresh = {each for each, step in refuted if step.follows_from is None} | {statement}
    moves = [move for move in argument.script.moves if move.statement in false]
    for move in moves:
        argument.grant(move)
    slips = not_carried(argument, [move for move in moves if move.statement in fresh])
    suggested, basis = credit_for_slips(problem, argument, slips)
    place = f"Line {first.line}" + (f" of {first.path}" if first.path else "")
    return Assessment(
        outcome=Outcome.FLAWED,
        reason=f"{place} is false: ${first.reading}$.",
        suggested=suggested,
        basis=basis,
        first_false_line=first.line,
        likeness=likeness_of(argument, slips),
    )


def _unrefuted(
    problem: Problem, argument: Argument, document: Document, judged: Sequence[tuple[Statement, Step]]
) -> Assessment:
    theorem = argument.run()
    derived = {move.statement for move in argument.derived}
    suggested, basis = credit_for_gaps(problem, argument) if theorem is None else (problem.points, "")
    if doubt := next(_undecided(document, judged, derived), None):
        hint = _PROOF_BESIDES if theorem else basis if suggested else ""
        return _review(doubt, hint)
    words = len(re.findall(r"(?<![\\\w{])[^\W\d_]{3,}\b(?![{_(])", argument.script.text))
    if not (argument.script.moves or argument.script.suppositions) or (words > MAX_WORDS_UNCHECKED and not derived):
        return _review("The answer is in words, which only a person can judge.")
    finding = finding_of(argument, theorem)
    if finding.outcome is Outcome.COMPLETE and (supposed := next(_unread_hypotheses(document), None)):
        return _review(f"The hypothesis on line {supposed} was not understood.")
    if finding.outcome is not Outcome.INCOMPLETE:
        return Assessment(outcome=finding.outcome, reason=finding.reason)
    for statement, step in judged:
        if step.certificate and statement not in derived and not all(map(is_range, step.certificate.needs)):
            # The condition may be all that kept the line from being a small step, and a marker may well grant it.
            needs = " and ".join(f"${need}$" for need in step.needs)
            return _review(f"Line {step.line} holds only if {needs}.", basis if suggested else "")
    return Assessment(
        outcome=finding.outcome,
        reason=finding.reason,
        suggested=suggested,
        basis=basis,
        likeness=finding.likeness if words <= MAX_WORDS_UNCHECKED else "",
    )


def _undecided(document: Document, judged: Sequence[tuple[Statement, Step]], derived: set[Statement]) -> Iterator[str]:
    """A line that was not read or not decided may be false, so it stands in the way of every outcome but review."""
    for line, cause in _unread(document):
        yield f"Line {line} could not be read: {cause}."
    stated = [statement.formula for statement in (*document.targets[:1], *(each for each, _ in judged))]
    if name := other_number_in([formula for formula in stated if formula], document.other_numbers):
        yield f"${name}$ is not known to be a real number, and small steps hold only for those."
    for statement, step in judged:
        if step.verdict not in _SOUND and statement not in derived:
            yield f"Line {step.line} could not be decided: {step.reason or step.verdict}."


def _unread(document: Document) -> Iterator[tuple[int, str]]:
    for entry in document.entries:
        if isinstance(entry, Statement) and entry.formula is None:
            yield entry.place.line, re.sub(r"^line \d+, column \d+: ", "", entry.problem or "it was not understood")
    read = {entry.place.line for entry in document.entries if isinstance(entry, Statement)}
    for skipped in document.skipped:
        if RELATION.search(skipped.source) and skipped.place.line not in read and not _STEPPING.match(skipped.source):
            yield skipped.place.line, skipped.reason


def _unread_hypotheses(document: Document) -> Iterator[int]:
    for entry in document.entries:
        if (
            isinstance(entry, Remark)
            and entry.kind is RemarkKind.UNREAD
            and wording.ASSUMING.search(entry.text)
            and entry.scope.kind is not ScopeKind.WLOG
            and not SIMILARLY.search(entry.text)
        ):
            yield entry.place.line


def _readings(document: Document) -> Iterator[str]:
    read = [
        (entry.place.line, f"{entry.arrow + ' ' if entry.arrow else ''}{to_text(entry.formula)}")
        for entry in document.entries
        if isinstance(entry, Statement) and entry.formula is not None and not entry.external
    ]
    unread = [(line, f"NOT READ: {cause}") for line, cause in _unread(document)]
    yield from (f"line {line}: {reading}" for line, reading in sorted(read + unread, key=lambda pair: pair[0]))
