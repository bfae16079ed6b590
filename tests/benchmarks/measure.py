"""Timing a process or a function, and the rows of the table."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from typing import NamedTuple

PROOFCHECK = Path(sys.executable).with_name("proofcheck")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident memory of the largest process, a worker included."""


class Row(NamedTuple):
    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    cost: Cost | None = None

    def __str__(self) -> str:
        target = (
            f"<= {self.at_most:g}" if self.at_most is not None else f">= {self.at_least:g}" if self.at_least else ""
        )
        met = self.value <= self.at_most if self.at_most is not None else self.value >= (self.at_least or 0)
        cost = [f"{self.cost.seconds:.3f}", f"{self.cost.megabytes:.0f}"] if self.cost else ["", ""]
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return table_line(self.name, f"{value} {self.unit}", target, target and ("yes" if met else "NO"), *cost)


def memory(name: str, cost: Cost, at_most: float = 400) -> Row:
    return Row(f"  {name}: peak memory", cost.megabytes, "MB", at_most=at_most)


def table_line(*cells: str) -> str:
    return "| " + " | ".join(cell.ljust(width) for cell, width in zip(cells, (46, 24, 7, 3, 7, 4), strict=True)) + " |"


@dataclass
class Bench:
    """What each benchmark is given: a scratch folder, random numbers, the user's own inputs, and the clock."""

    folder: Path
    cpu: bool
    claims: Path | None
    documents: Path | None
    book: Path | None
    files: tuple[Path, ...]
    draw: Random = field(default_factory=Random)

    def with_new_cache(self) -> dict[str, str]:
        return {**os.environ, "PROOFCHECK_NO_CACHE": "", "PROOFCHECK_CACHE_DIR": mkdtemp(dir=self.folder)}

    @cached_property
    def sympy_import(self) -> float:
        return self.process(sys.executable, "-c", "import sympy", repeat=7).seconds

    def process(self, *command: object, repeat: int = 1, env: dict[str, str] | None = None) -> Cost:
        """The best of some runs. None of them has a cache, unless `env` gives one."""
        env = env or {**os.environ, "PROOFCHECK_NO_CACHE": "1"}
        return min(self._once([str(word) for word in command], env) for _ in range(repeat))

    def _once(self, command: list[str], env: dict[str, str]) -> Cost:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=self.folder, env=env
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime if self.cpu else time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1, 3):
            raise RuntimeError(f"{' '.join(command)} could not run")
        return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))

    def proofcheck(self, *arguments: object, repeat: int = 1) -> Cost:
        return self.process(PROOFCHECK, *arguments, repeat=repeat)

    def in_imports(self, name: str, cost: Cost, at_most: float | None = None) -> Row:
        return Row(name, cost.seconds / self.sympy_import, "SymPy imports", at_most, cost=cost)


def timed(function: Callable, *arguments: object) -> tuple[float, object]:
    """CPU seconds, and the result."""
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result
