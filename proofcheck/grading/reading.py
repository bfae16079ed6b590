"""Reading an answer together with its problem, so that both speak of the same symbols."""

import tempfile
from pathlib import Path, PurePosixPath

from proofcheck.errors import UserError
from proofcheck.grading.answers import Answer
from proofcheck.grading.assignment import Problem
from proofcheck.reading.document.outline import Document, Statement
from proofcheck.reading.document.reader import read_text
from proofcheck.terms import Formula, all_of

MAX_STEPS = 300
"""In one answer. Ten times a long homework proof, and few enough to judge in Gradescope's ten minutes."""


def read_answer(problem: Problem, answer: Answer) -> Document:
    """Only the files that the student handed in are put within reach of \\input."""
    if not answer.includes:
        return _read(problem, answer, None)
    with tempfile.TemporaryDirectory() as folder:
        for name, text in answer.includes:
            path = Path(folder, PurePosixPath(name).relative_to(PurePosixPath(answer.file).parent))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return _read(problem, answer, Path(folder))


def _read(problem: Problem, answer: Answer, folder: Path | None) -> Document:
    targets = [problem.goal, *(milestone.statement for milestone in problem.milestones)]
    suffix = PurePosixPath(answer.file).suffix.lower().replace(".ipynb", "") or ".md"  # A notebook is Markdown by now.
    document = read_text(answer.text or "", suffix, folder=folder, givens=problem.givens, targets=targets, marks=False)
    if len(document.entries) > MAX_STEPS:
        raise UserError(f"it is over the limit of {MAX_STEPS} steps")
    return document


def targets_of(document: Document, problem: Problem) -> list[Formula]:
    """The goal, then each milestone. A chain is all of its links."""
    groups: list[list[Statement]] = []
    for target in document.targets:
        if target.formula is None or target.readings:
            raise UserError(f"cannot read {target.source}: {target.problem}")
        if groups and target.before:
            groups[-1].append(target)
        else:
            groups.append([target])
    if len(groups) != 1 + len(problem.milestones):
        raise UserError("the goal and each milestone must be one relation, or one chain of them")
    return [all_of(target.formula for target in group if target.formula) for group in groups]
