"""One answer's outcome. Two things are asked of each line: is it true, and is it a small step?"""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain
from pathlib import PurePath, PurePosixPath
from typing import TypeAlias

from proofcheck.errors import UserError
from proofcheck.grading.assess.derivation.argument import Argument
from proofcheck.grading.assess.derivation.limits import compare_under_limits
from proofcheck.grading.assess.marking.asides import Asides, misquotes_a_given, stands_apart
from proofcheck.grading.assess.marking.credit import credit_for_gaps, credit_for_slips, likeness_of, not_carried
from proofcheck.grading.assess.marking.doubts import Doubt
from proofcheck.grading.assess.marking.findings import Finding, certificate_of, finding_of, is_proof
from proofcheck.grading.assess.marking.obstacles import obstacles_to_accusing
from proofcheck.grading.assess.marking.truth import judge_lines
from proofcheck.grading.assess.marking.values import example_given, value_found
from proofcheck.grading.assess.notation.densities import read_as_means
from proofcheck.grading.assess.notation.own_names import (
    chain_the_rows,
    choose_maximisers,
    fill_in_names,
    name_maximisers,
    respellings,
    suppose_of_names,
    take_usual_readings,
)
from proofcheck.grading.assess.notation.reading import (
    UnreadProblem,
    as_written,
    fixes_a_size,
    formulas_of,
    may_state,
    read_answer,
    targets_of,
    unread_words,
)
from proofcheck.grading.assess.script.moves import is_range, script_of
from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.answers import Answer
from proofcheck.grading.deliver.pages import steps_html
from proofcheck.grading.outcomes import Assessment, Outcome
from proofcheck.judging.claim.other_numbers import other_number_in
from proofcheck.judging.verdicts import Judge, Step, Suspicion, Verdict
from proofcheck.reading.outline import Document, Role, Skipped, Statement, Weight
from proofcheck.reading.source.rows import setting_of
from proofcheck.refute.counterexample import Counterexample
from proofcheck.terms.text import to_text

Judged: TypeAlias = Sequence[tuple[Statement, Step]]
Reading: TypeAlias = tuple[Problem, Answer, Document]

_STEPPING = re.compile(r"\s*[a-z]\s*(?:->|→|\\to|\\rightarrow|\\mapsto)")
_OPERATION = re.compile(r"[-+^]|\\(?:d?frac|sum)")
_UNSIGNED = "Line {} may be a step, but has no sign that says how it follows."
_PROOF_BESIDES = "The other lines make a proof."
_SOUND = (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.ASSUMED)


def assess(task: tuple[Problem, Answer], judge: Judge) -> Assessment:
    """A guess, at where the answer is or at its notation, may award marks and never accuses."""
    problem, answer = task
    if problem.task == "by_hand":
        return _review("Staff mark this problem by hand.")
    for guess in answer.guesses:
        if found := _first_complete(chain(_as_it_stands(problem, guess), _respelt(problem, guess)), judge):
            return replace(found, basis=f"It was found in {guess.place}.")
    if answer.fault:
        places = " or ".join(dict.fromkeys(guess.place for guess in answer.guesses))
        return _review(f"It is not clear where the answer is: {answer.fault}.", places and f"It may be in {places}.")
    try:
        with _argued(problem, document := read_answer(problem, answer)) as argument:
            found = _assessed(problem, answer, document, argument, judge)
    except UnreadProblem:
        return _review("The checker could not read the problem, so staff mark it by hand.")
    if found.outcome is Outcome.COMPLETE:
        return found
    return _first_complete(_respelt(problem, answer), judge) or found


def _as_it_stands(problem: Problem, answer: Answer) -> Iterator[Reading]:
    with suppress(UserError):
        yield problem, answer, read_answer(problem, answer)


def _respelt(problem: Problem, answer: Answer) -> Iterator[Reading]:
    with suppress(UserError):
        formulas = [source for _, source in formulas_of(problem, answer)]
        for meant in respellings(problem, answer, formulas) if problem.task != "disprove" else ():
            for *_, document in _as_it_stands(*meant):
                changes = [
                    take_usual_readings(document),
                    compare_under_limits(document),
                    read_as_means(document),
                    fill_in_names(document, formulas),
                    choose_maximisers(document),
                    name_maximisers(document),
                    suppose_of_names(document),
                ]
                if any(changes) or meant != (problem, answer):
                    yield *meant, document
                if chain_the_rows(document):
                    yield *meant, document


def _first_complete(readings: Iterable[Reading], judge: Judge) -> Assessment | None:
    """Lines are put to the whole engine, which is slow, only once small steps have reached the goal."""
    for problem, answer, document in readings:
        with suppress(UserError), _argued(problem, document) as argument:
            if problem.task != "goal" or certificate_of(argument, argument.run()):
                found = _assessed(problem, answer, document, argument, judge)
                if found.outcome is Outcome.COMPLETE:
                    return found
    return None


@contextmanager
def _argued(problem: Problem, document: Document) -> Iterator[Argument]:
    argument = Argument(script_of(document, targets_of(document, problem)))
    try:
        yield argument
    finally:
        argument.release()


def _assessed(problem: Problem, answer: Answer, document: Document, argument: Argument, judge: Judge) -> Assessment:
    if problem.task == "disprove":
        found, judged = _disproof(document, argument, judge)
    else:
        found, judged = _proof(problem, answer, document, argument, judge)
    steps = [step for _, step in judged]
    return replace(
        found,
        steps_html=steps_html(as_written(problem, answer), steps, problem, found.blamed_line),
        lasting=not any(step.stopped for step in steps),
    )


def _proof(
    problem: Problem, answer: Answer, document: Document, argument: Argument, judge: Judge
) -> tuple[Assessment, Judged]:
    argument.read_forwards()
    judged = [(statement, _placed(step, answer)) for statement, step in judge_lines(document, argument, judge)]
    judged = [
        (statement, _unaccused(step, "it may quote a given") if misquotes_a_given(statement, argument) else step)
        for statement, step in judged
    ]
    slips = [(statement, step) for statement, step in judged if step.verdict is Verdict.REFUTED]

    def obstacle_to(statement: Statement) -> str | None:
        return next(obstacles_to_accusing(statement, argument, document), None)

    if slips and (obstacle := obstacle_to(slips[0][0])):
        hint = _PROOF_BESIDES if problem.task == "goal" and is_proof(argument, argument.run()) else ""
        found = _review(f"Line {slips[0][1].line} does not always hold, but {obstacle}.", hint, slips[0][1].line)
        return found, [(statement, _unaccused(step, obstacle)) for statement, step in judged]
    if slips:
        return _flawed(problem, argument, slips), judged
    if fixes_a_size(problem, document):
        return _review("The answer fixes a number of entries, which the problem leaves open."), judged
    if problem.task == "goal":
        return _unrefuted(problem, argument, document, judged), judged
    is_plain = not any(unread_lines(document)) and not unread_words(document, (Weight.IDLE, Weight.PLAIN))
    bare = formulas_of(problem, answer) if is_plain else []
    value = value_found(document, argument, bare, judge)
    is_wrong = value and value.judgement.verdict is Verdict.REFUTED and not value.rounded
    if value and is_wrong and not (obstacle_to(value.statement) if value.statement else unread_words(document)):
        return _wrong(f"The value on line {value.line} is not right.", value.line, "a wrong value"), judged
    derived = {move.statement for move in argument.derived} | (
        {value.statement} if value and value.statement else set()
    )
    right = value and value.judgement.verdict is Verdict.PROVED
    asides = Asides(argument, document, dict(judged), value.statement) if value and right else ()
    if doubt := next(_undecided(document, judged, derived, asides), None):
        return _review(doubt.text, "Its value is right." if right else "", doubt.line), judged
    if value is None or value.judgement.verdict is not Verdict.PROVED or not value.judgement.certificate:
        return _review("No value was found that could be compared with the right one."), judged
    return _vouched(Finding(value.judgement.certificate, f"The value on line {value.line} is right.")), judged


def _disproof(document: Document, argument: Argument, judge: Judge) -> tuple[Assessment, Judged]:
    example = example_given(document, argument, judge)
    judged = (
        [(statement, _unaccused(step, "it may be quoted")) for statement, step in example.others] if example else []
    )
    if doubt := next(_undecided(document, judged, set()), None):
        return _review(doubt.text, line=doubt.line), judged
    if example and example.breaks.verdict is Verdict.PROVED and example.breaks.certificate:
        return _vouched(Finding(example.breaks.certificate, "The values break the statement.")), judged
    if example and example.failure and is_read_whole(document):
        reason = f"The values on line {example.line} are no counterexample: {example.failure}."
        return _wrong(reason, example.line, "no counterexample"), judged
    return _review("No values were found that could be checked."), judged


def is_read_whole(document: Document) -> bool:
    return not any(unread_lines(document)) and not unread_words(document)


def _placed(step: Step, answer: Answer) -> Step:
    """With the name that the student gave to its file, and not the folder that this was unpacked to."""
    folder = PurePosixPath(answer.file).parent
    own = (
        name
        for name, _ in answer.includes
        if PurePath(step.path or "").match(f"answer/{PurePosixPath(name).relative_to(folder)}")
    )
    return replace(step, path=next(own, step.path)) if step.path else step


def _review(reason: str, basis: str = "", line: int | None = None) -> Assessment:
    return Assessment(outcome=Outcome.REVIEW, reason=reason, basis=basis, blamed_line=line)


def _vouched(finding: Finding) -> Assessment:
    return Assessment(outcome=finding.outcome, reason=finding.reason, blamed_line=finding.line)


def _wrong(reason: str, line: int, error: str) -> Assessment:
    return Assessment(
        outcome=Outcome.FLAWED, reason=reason, suggested=0, first_false_line=line, blamed_line=line, error=error
    )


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
    suggested, basis, error = credit_for_slips(problem, argument, slips)
    place = f"Line {first.line}" + (f" of {first.path}" if first.path else "")
    return Assessment(
        outcome=Outcome.FLAWED,
        reason=f"{place} is false: ${first.reading}$.",
        suggested=suggested,
        basis=basis,
        first_false_line=first.line,
        blamed_line=first.line,
        error=error,
        likeness=likeness_of(argument, slips),
    )


def _unrefuted(
    problem: Problem, argument: Argument, document: Document, judged: Sequence[tuple[Statement, Step]]
) -> Assessment:
    theorem = argument.run()
    derived = {move.statement for move in argument.derived}
    suggested, basis = credit_for_gaps(problem, argument) if theorem is None else (problem.points, "")
    asides = Asides(argument, document, dict(judged)) if theorem else ()
    if doubt := next(_undecided(document, judged, derived, asides), None):
        hint = _PROOF_BESIDES if theorem else basis if suggested else ""
        return _review(doubt.text, hint, doubt.line)
    if not (argument.script.moves or argument.script.suppositions):
        return _review("The answer is in words, which only a person can judge.")
    finding = finding_of(argument, theorem)
    if document.targets[0].for_some and finding.outcome is Outcome.INCOMPLETE:
        return _review("No value was found that is shown to do what the goal asks.")
    if finding.outcome is not Outcome.INCOMPLETE:
        return replace(_vouched(finding), basis=basis if suggested else "")
    for remark in unread_words(document, (Weight.IDLE, Weight.GIVING_UP)):
        line = remark.place.line
        reason = f"The formulas alone make no proof, and the words on line {line} were not all understood."
        return _review(reason, f"By its formulas alone: {finding.reason} {basis if suggested else ''}".strip(), line)
    for term in _bare_terms(document):
        return _review(_UNSIGNED.format(term.place.line), line=term.place.line)
    for passed in (each for each in document.skipped if may_state(each.source) and not setting_of(each.source)):
        return _review(f"A formula on line {passed.place.line} was not read: {passed.reason}.", line=passed.place.line)
    for statement, step in judged:
        if step.certificate and statement not in derived and not all(map(is_range, step.certificate.needs)):
            # The condition may be all that kept the line from being a small step, and a marker may well grant it.
            needs = " and ".join(f"${need}$" for need in step.needs)
            return _review(f"Line {step.line} holds only if {needs}.", basis if suggested else "", step.line)
    return Assessment(
        outcome=finding.outcome,
        reason=finding.reason,
        suggested=suggested,
        basis=basis,
        blamed_line=finding.line,
        error=finding.likeness,
        likeness=finding.likeness,
    )


def _undecided(
    document: Document,
    judged: Judged,
    derived: Container[Statement],
    asides: Container[Statement | Skipped] = (),
) -> Iterator[Doubt]:
    """A line that was not read or not decided may be false, so it stands in the way of every outcome but review."""
    for line, cause in unread_lines(document, asides):
        yield Doubt(f"Line {line} could not be read: {cause}.", line)
    stated = [*document.targets[:1], *(each for each, _ in judged if each in derived or each not in asides)]
    if name := other_number_in(
        [each.formula for each in stated if each.formula], document.other_numbers.without(document.symbols.events)
    ):
        yield Doubt(f"${name}$ is not known to be a real number, and small steps hold only for those.")
    for statement, step in judged:
        if step.verdict not in _SOUND and statement not in derived and statement not in asides:
            yield Doubt(f"Line {step.line} could not be decided: {step.reason or step.verdict}.", step.line)
    for term in (each for each in _bare_terms(document) if each.display and each not in asides):
        yield Doubt(_UNSIGNED.format(term.place.line), term.place.line)
    # What the words only mention is not judged, but it counts if it is a link of the working.
    for each in (each for each in document.entries if isinstance(each, Statement) and each.role is Role.MENTION):
        if not (each in derived or stands_apart(each, derived) or each in asides):
            yield Doubt(f"Line {each.place.line} could not be decided.", each.place.line)


def _bare_terms(document: Document) -> Iterator[Skipped]:
    """Students leave out the sign between two forms of a term, so one that is worked on may be a step."""
    return (each for each in document.skipped if not may_state(each.source) and _OPERATION.search(each.source))


def unread_lines(document: Document, asides: Container[Statement | Skipped] = ()) -> Iterator[tuple[int, str]]:
    statements = [entry for entry in document.entries if isinstance(entry, Statement)]
    for each in statements:
        if each.formula is None and not (each.silent and each.role is Role.MENTION) and each not in asides:
            yield each.place.line, each.problem or "it was not understood"
    own = (each for each in statements if not each.external)
    read = {line for each in own for line in (each.place.line, *(each.span or ())[:1])}
    for skipped in document.skipped:
        states = may_state(skipped.source) and not _STEPPING.match(skipped.source)
        if states and skipped.place.line not in read and skipped not in asides:
            yield skipped.place.line, skipped.reason


def readings_of(document: Document) -> Iterator[str]:
    read = [
        (entry.place.line, f"{entry.arrow + ' ' if entry.arrow else ''}{to_text(entry.formula)}")
        for entry in document.entries
        if isinstance(entry, Statement) and entry.formula is not None and not entry.external
    ]
    unread = [(line, f"NOT READ: {cause}") for line, cause in unread_lines(document)]
    yield from (f"line {line}: {reading}" for line, reading in sorted(read + unread, key=lambda pair: pair[0]))
