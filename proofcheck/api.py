"""The functions behind `proofcheck.check` and its neighbours. They run in the caller's process."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from proofcheck.errors import UserError
from proofcheck.judging.batch import CLAIM_LIST_SUFFIX
from proofcheck.judging.claim.judge import judge as engine
from proofcheck.judging.claim.typed import judge_claim, judge_claim_list
from proofcheck.judging.verdicts import FileReport, Judge, Step, Verdict
from proofcheck.reports.evidence import GRAVEST_FIRST
from proofcheck.reports.typeset import file_error


def check(claim: Any, given: Any = (), *, judge: Judge = engine) -> Step:
    """Judge a claim under a list of givens. Each is LaTeX or a SymPy relation.

    For a chain, the result is the first link with the gravest verdict, so it is `proved` only if every link is.
    """
    return min(check_chain(claim, given, judge=judge), key=lambda step: GRAVEST_FIRST.index(step.verdict))


def check_chain(claim: Any, given: Any = (), *, judge: Judge = engine) -> list[Step]:
    """As `check`, with one step for each link."""
    statements = [claim, *(given if isinstance(given, Iterable) and not isinstance(given, str) else [given])]
    if all(isinstance(statement, str) for statement in statements):
        return judge_claim(claim, statements[1:], judge=judge)
    from proofcheck.judging.claim.sympy_relations import judge_relations

    return judge_relations(statements, judge=judge)


def assert_holds(claim: Any, given: Any = ()) -> None:
    """Raise an AssertionError that shows the evidence, unless the claim is proved."""
    __tracebackhide__ = True  # pytest then shows the caller's line.
    step = check(claim, given)
    if step.verdict is not Verdict.PROVED:
        raise AssertionError(str(step))


def check_file(
    path: str | os.PathLike[str], context: str | os.PathLike[str] | None = None, *, judge: Judge = engine
) -> FileReport:
    """Judge every step of a document or a claim list. Raise `UserError` if the file cannot be checked."""
    from proofcheck.judging.document.steps import check_document

    if not Path(path).is_file():
        raise UserError(f"{path}: no such file")
    if Path(path).suffix.lower() == CLAIM_LIST_SUFFIX:
        report = judge_claim_list(Path(path), judge=judge)
    else:
        report = check_document(Path(path), None if context is None else Path(context), judge=judge)
    if report.error:  # Returned, it would have no steps, and "all steps are proved" would be true of it.
        raise UserError(file_error(report))
    return report
