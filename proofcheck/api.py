"""The functions behind `proofcheck.check` and its neighbours. They run in the caller's process."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from proofcheck.errors import UserError
from proofcheck.judging.batch import CLAIM_LIST_SUFFIX
from proofcheck.judging.claims import judge_claim, judge_claim_list
from proofcheck.judging.guard import Judge
from proofcheck.judging.judge import judge as engine
from proofcheck.judging.steps import FileReport, Step, Verdict
from proofcheck.reports.evidence import GRAVEST_FIRST
from proofcheck.reports.typeset import file_error, summary


def check_chain(claim: Any, given: Sequence[Any] = (), *, judge: Judge = engine) -> list[Step]:
    return judge_claim(claim, given, judge=judge)


def check(claim: Any, given: Sequence[Any] = (), *, judge: Judge = engine) -> Step:
    return min(check_chain(claim, given, judge=judge), key=lambda step: GRAVEST_FIRST.index(step.verdict))


def assert_holds(claim: Any, given: Sequence[Any] = ()) -> None:
    __tracebackhide__ = True
    step = check(claim, given)
    if step.verdict is not Verdict.PROVED:
        raise AssertionError(f"{step.verdict}: {summary(step)}")


def check_file(
    path: str | os.PathLike[str], context: str | os.PathLike[str] | None = None, *, judge: Judge = engine
) -> FileReport:
    """Judge every step of a document or a claim list. A file that cannot be checked has an `error` and no steps."""
    from proofcheck.judging.documents import check_document

    if Path(path).suffix.lower() == CLAIM_LIST_SUFFIX:
        return judge_claim_list(Path(path), judge=judge)
    return check_document(Path(path), None if context is None else Path(context), judge=judge)
