"""Check a written proof step by step.

Each name is imported on first use, so that importing the package costs a pytest run or `--help` nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from proofcheck.api import assert_holds as assert_holds
    from proofcheck.api import check as check
    from proofcheck.api import check_chain as check_chain
    from proofcheck.api import check_file as check_file
    from proofcheck.errors import UserError as UserError
    from proofcheck.judging.hints import check_with_hints as check_with_hints
    from proofcheck.judging.judge import judge as judge
    from proofcheck.judging.steps import FileReport as FileReport
    from proofcheck.judging.steps import Judgement as Judgement
    from proofcheck.judging.steps import ProofLine as ProofLine
    from proofcheck.judging.steps import Step as Step
    from proofcheck.judging.steps import Unchecked as Unchecked
    from proofcheck.judging.steps import Verdict as Verdict
    from proofcheck.judging.workers import Failure as Failure
    from proofcheck.judging.workers import Judge as Judge
    from proofcheck.judging.workers import run_tasks as run_tasks
    from proofcheck.refute.counterexample import Counterexample as Counterexample
    from proofcheck.strategies import strategy_for as strategy_for

__version__ = "0.1.0"

_HOMES = {
    "Counterexample": "refute.counterexample",
    "Failure": "judging.workers",
    "FileReport": "judging.steps",
    "Judge": "judging.workers",
    "Judgement": "judging.steps",
    "ProofLine": "judging.steps",
    "Step": "judging.steps",
    "Unchecked": "judging.steps",
    "UserError": "errors",
    "Verdict": "judging.steps",
    "assert_holds": "api",
    "check": "api",
    "check_chain": "api",
    "check_file": "api",
    "check_with_hints": "judging.hints",
    "judge": "judging.judge",
    "run_tasks": "judging.workers",
    "strategy_for": "strategies",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
