"""Checking an assignment before anyone is graded on it: its givens agree, its goals are true and its solutions pass."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.grading.assess.assessment import assess
from proofcheck.grading.assess.notation.reading import UnreadProblem, read_answer, targets_of
from proofcheck.grading.assess.script.moves import script_of
from proofcheck.grading.assignment import Assignment, Problem
from proofcheck.grading.collect.answers import Answer, find_answers
from proofcheck.grading.collect.uploads import read_upload
from proofcheck.grading.outcomes import Outcome
from proofcheck.judging.verdicts import Judge, Step, Verdict
from proofcheck.judging.workers.pool import Failure, run_tasks
from proofcheck.reading.outline import Statement
from proofcheck.reports.typeset import plain_evidence
from proofcheck.terms import symbol_names
from proofcheck.terms.text import to_text

_NAMES = {"goal": "the goal", "find": "the answer", "disprove": "the statement to disprove"}


def validate(assignment: Assignment, path: Path, jobs: int | None = None) -> list[str]:
    """Raise for the problems that cannot be graded, and return notes on those that can with care."""
    checked = [problem for problem in assignment.problems if problem.task != "by_hand"]
    tasks = [(problem, _solution(problem, assignment, path)) for problem in checked]
    results = zip(checked, run_tasks(_check, tasks, jobs=jobs), strict=True)
    errors, notes = [], []
    for problem, result in results:
        if isinstance(result, Failure):
            errors.append(f"{path}: [{problem.id}] {result.reason}")
        else:
            notes += [f"{path}: [{problem.id}] {note}" for note in result]
    if errors:
        raise UserError("\n".join(errors))
    return notes


def _solution(problem: Problem, assignment: Assignment, path: Path) -> Answer | None:
    """It is found in its file as a student's answer would be, so one file may hold several solutions."""
    if not problem.solution:
        return None
    file = path.parent / problem.solution
    if not file.is_file():
        raise UserError(f"{path}: [{problem.id}] its solution {file} is not there")
    upload = read_upload(file)
    found = find_answers([upload], assignment.problems)[problem.id]
    whole = Answer(
        file=file.name, text=upload.text, places=upload.places, fault=upload.fault and f"{file.name} {upload.fault}"
    )
    return found if found.text and not found.fault else replace(whole, guesses=found.guesses)


def _check(task: tuple[Problem, Answer | None], judge: Judge) -> list[str]:
    problem, solution = task
    try:
        notes = _notes_on(problem, judge)
    except UnreadProblem as error:
        notes = [f"was not read, so all its answers go to review: {error}"]
    if solution and (found := assess((problem, solution), judge)).outcome is not Outcome.COMPLETE:
        raise UserError(f"its solution {problem.solution} comes out as {found.outcome}, not complete: {found.reason}")
    return notes


def _notes_on(problem: Problem, judge: Judge) -> list[str]:
    document = read_answer(problem, Answer())
    targets = targets_of(document, problem)
    givens = script_of(document, targets).givens
    names = [_NAMES[problem.task], *(f"the milestone {milestone.statement}" for milestone in problem.milestones)]
    claims = (document.symbols.claim(target, givens) for target in targets)
    steps = (
        judge(claim, advise=False).as_step(source=name, claim=claim) for name, claim in zip(names, claims, strict=True)
    )
    stated = (each for each in (*document.entries, *document.targets) if isinstance(each, Statement))
    notes = [
        f"{each.source} is taken as {to_text(each.formula)}; {each.problem}"
        for each in stated
        if each.formula and each.readings
    ]
    if problem.task == "disprove":
        return [*notes, *_notes_on_a_falsehood(next(steps))]
    return [*notes, *(note for step in steps for note in _notes(step, judge, document.symbols.guessed))]


def _notes_on_a_falsehood(step: Step) -> Iterator[str]:
    if step.verdict is Verdict.VACUOUS:
        raise UserError("the givens contradict each other")
    if step.verdict is Verdict.PROVED:
        raise UserError(f"{step.source} is true; correct it")
    if step.verdict is not Verdict.REFUTED:
        yield f"no counterexample to {step.source} was found, so check it yourself"


def _notes(step: Step, judge: Judge, guessed: frozenset[str]) -> Iterator[str]:
    name = step.source
    evidence = "; ".join(f"{label}: {text}" for label, text in plain_evidence(step))
    match step.verdict:
        case Verdict.VACUOUS:
            raise UserError(f"the givens contradict each other ({evidence})")
        case Verdict.REFUTED if step.claim and (unsure := sorted(guessed & symbol_names(step.claim.goal))):
            yield f"{name} fails as read, but it is a guess what {unsure[0]} is ({evidence}); say so in a given"
        case Verdict.REFUTED:
            raise UserError(f"{name} is false ({evidence}); correct it, or add the given that it needs")
        case Verdict.CONDITIONAL if _fails_a_need(step, judge):
            raise UserError(f"{name} may be undefined; add to the givens: {', '.join(step.needs)}")
        case Verdict.CONDITIONAL:
            needs = ", ".join(step.needs)
            yield f"{name} was proved only if {needs}; add that to the givens, or more answers go to review"
        case verdict if verdict is not Verdict.PROVED:
            yield f"{name} was neither proved nor refuted, so check it yourself; more answers may go to review"


def _fails_a_need(step: Step, judge: Judge) -> bool:
    """Whether the givens allow a point at which the statement is undefined. A need that is merely unproved may hold."""
    found = step.certificate
    claims = [replace(found.claim, goal=need) for need in found.needs] if found else []
    return any(judge(claim, advise=False).verdict is Verdict.REFUTED for claim in claims)
