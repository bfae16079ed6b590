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
    from proofcheck.judging.claim.hints import check_with_hints as check_with_hints
    from proofcheck.judging.claim.judge import judge as judge
    from proofcheck.judging.verdicts import FileReport as FileReport
    from proofcheck.judging.verdicts import Judge as Judge
    from proofcheck.judging.verdicts import Judgement as Judgement
    from proofcheck.judging.verdicts import ProofLine as ProofLine
    from proofcheck.judging.verdicts import Step as Step
    from proofcheck.judging.verdicts import Unchecked as Unchecked
    from proofcheck.judging.verdicts import Verdict as Verdict
    from proofcheck.judging.workers.pool import Failure as Failure
    from proofcheck.judging.workers.pool import run_tasks as run_tasks
    from proofcheck.refute.counterexample import Counterexample as Counterexample
    from proofcheck.strategies import strategy_for as strategy_for

__version__ = "0.1.0"

_HOMES = {
    "Counterexample": "refute.counterexample",
    "Failure": "judging.workers.pool",
    "FileReport": "judging.verdicts",
    "Judge": "judging.verdicts",
    "Judgement": "judging.verdicts",
    "ProofLine": "judging.verdicts",
    "Step": "judging.verdicts",
    "Unchecked": "judging.verdicts",
    "UserError": "errors",
    "Verdict": "judging.verdicts",
    "assert_holds": "api",
    "check": "api",
    "check_chain": "api",
    "check_file": "api",
    "check_with_hints": "judging.claim.hints",
    "judge": "judging.claim.judge",
    "run_tasks": "judging.workers.pool",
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
