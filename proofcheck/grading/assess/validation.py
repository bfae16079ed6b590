"""Checking an assignment before anyone is graded on it: it reads, its givens are consistent and its goals are true."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.grading.assess.moves import script_of
from proofcheck.grading.assess.reading import read_answer, targets_of
from proofcheck.grading.assignment import Assignment, Problem
from proofcheck.grading.collect.answers import Answer
from proofcheck.judging.verdicts import Judge, Step, Verdict
from proofcheck.judging.workers.pool import Failure, run_tasks
from proofcheck.reading.outline import Statement
from proofcheck.reports.typeset import plain_evidence
from proofcheck.terms.text import to_text


def validate(assignment: Assignment, path: Path, jobs: int | None = None) -> list[str]:
    """Raise for the problems that cannot be graded, and return notes on those that can with care."""
    results = zip(assignment.problems, run_tasks(_check, assignment.problems, jobs=jobs), strict=True)
    errors, notes = [], []
    for problem, result in results:
        if isinstance(result, Failure):
            errors.append(f"{path}: [{problem.id}] {result.reason}")
        else:
            notes += [f"{path}: [{problem.id}] {note}" for note in result]
    if errors:
        raise UserError("\n".join(errors))
    return notes


def _check(problem: Problem, judge: Judge) -> list[str]:
    document = read_answer(problem, Answer())
    targets = targets_of(document, problem)
    givens = script_of(document, targets).givens
    names = ["the goal", *(f"the milestone {milestone.statement}" for milestone in problem.milestones)]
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
    return [*notes, *(note for step in steps for note in _notes(step, judge))]


def _notes(step: Step, judge: Judge) -> Iterator[str]:
    name = step.source
    evidence = "; ".join(f"{label}: {text}" for label, text in plain_evidence(step))
    match step.verdict:
        case Verdict.VACUOUS:
            raise UserError(f"the givens contradict each other ({evidence})")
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
