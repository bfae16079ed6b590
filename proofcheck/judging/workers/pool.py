"""Worker processes that can be killed, so that a step which hangs or dies costs only its own verdict.

A worker tells the supervisor before and after each call of the engine. If it dies during one, that claim is entered
as `unproved` beside the judgements so far, and a new worker runs the task again from that record.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, Self, TypeVar

from proofcheck.judging.verdicts import Judge as Judge
from proofcheck.judging.verdicts import Judgement, Step
from proofcheck.judging.workers import guard

Item = TypeVar("Item")
Result = TypeVar("Result")

STEP_SECONDS = 7.0
"""CPU time for one step. The engine's own budgets end a step long before; this is the last resort."""
READING_SECONDS = 60.0
"""CPU time between two steps, which covers reading the largest file that is accepted."""
WALL_FACTOR = 10
"""A blocked worker uses no CPU time, so the clock is watched too, with room for a busy machine."""


@dataclass(frozen=True)
class Failure:
    """Why a task has no result."""

    reason: str


@dataclass
class _Task:
    index: int
    record: dict[bytes, bytes] = field(default_factory=dict)
    """The pickled judgements so far, by the fingerprint of the claim."""
    judging: bytes | None = None
    allowed: float = 0.0
    deadline: float = 0.0

    def allow(self, seconds: float) -> None:
        self.allowed, self.deadline = seconds, time.monotonic() + WALL_FACTOR * seconds


class _Worker:
    def __init__(self, remember: bool, cache: Path | None, threaded: bool) -> None:
        # A fork is quicker, but unsafe on macOS and in a process with threads, and Windows has none.
        fork = sys.platform == "linux" and not threaded
        processes = multiprocessing.get_context("fork") if fork else multiprocessing.get_context("spawn")
        self.pipe, far_end = processes.Pipe()
        self.process = processes.Process(target=guard.serve, args=(far_end, remember, cache), daemon=True)
        self.process.start()
        far_end.close()

    def stop(self) -> int | None:
        self.process.kill()
        self.process.join()
        self.pipe.close()
        return self.process.exitcode


class Workers:
    """A pool, to be used in a `with` block.

    With `remember`, a worker keeps its judgements from one task to the next. With a `cache` folder, workers share them
    with each other and with later runs. A caller that runs threads must say that it is `threaded`.
    """

    def __init__(
        self, jobs: int | None = None, *, remember: bool = False, cache: Path | None = None, threaded: bool = False
    ) -> None:
        self._jobs = jobs or _cores()
        self._new_worker = partial(_Worker, remember, cache, threaded)
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, _Task] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in [*self._busy, *self._idle]:
            worker.stop()

    def run(
        self,
        work: Callable[[Item, guard.Guard], Result],
        items: Sequence[Item],
        *,
        on_done: Callable[[int, Result | Failure], None] | None = None,
        seconds: float = READING_SECONDS,
        stale: Callable[[], bool] = lambda: False,
        on_step: Callable[[int, Step], None] | None = None,
    ) -> list[Result | Failure]:
        """See `run_tasks`. Once `stale()` is true, each task ends as a `Failure` before it judges another claim.

        `on_step(index, step)` is called in this process for each step that a task announces.
        """
        waiting = deque(_Task(index) for index in range(len(items)))
        results: dict[int, Result | Failure] = {}
        while waiting or self._busy:
            while waiting and len(self._busy) < self._jobs:
                task = waiting.popleft()
                order = guard.Order(work, items[task.index], task.record, STEP_SECONDS, seconds, bool(on_step))
                self._start(task, order)
            for worker, (kind, content) in self._news():
                task = self._busy[worker]
                if kind == "judging":
                    task.judging = content
                    task.allow(STEP_SECONDS)
                    if stale():
                        with suppress(ConnectionError):
                            worker.pipe.send(None)
                elif kind == "step" and on_step:
                    on_step(task.index, content)
                elif kind == "advising":
                    task.record.update([content])
                elif kind == "judged":
                    task.record.update([content])
                    task.judging = None
                    task.allow(seconds)
                elif kind == "lost" and task.judging:
                    stopped = pickle.dumps(Judgement(reason=content))
                    task.record.setdefault(task.judging, stopped)
                    task.judging = None
                    waiting.appendleft(self._busy.pop(worker))
                else:
                    del self._busy[worker]
                    if kind != "lost":
                        self._idle.append(worker)
                    results[task.index] = content if kind == "done" else Failure(content)
                    if on_done:
                        on_done(task.index, results[task.index])
        return [results[index] for index in range(len(items))]

    def _start(self, task: _Task, order: guard.Order) -> None:
        while self._idle and not self._idle[-1].process.is_alive():
            self._idle.pop().stop()
        with guard.signals_held():
            worker = self._idle.pop() if self._idle else self._new_worker()
            self._busy[worker] = task
        task.allow(order.reading_seconds)
        with suppress(ConnectionError):  # The death shows when the pipe is next read.
            worker.pipe.send(order)

    def _news(self) -> list[tuple[_Worker, tuple[str, Any]]]:
        """Wait for a message or a deadline. A worker that is reported as lost has been stopped."""
        soonest = min(task.deadline for task in self._busy.values())
        ready = wait([worker.pipe for worker in self._busy], soonest - time.monotonic())
        news = []
        for worker, task in self._busy.items():
            if worker.pipe in ready:
                news.append((worker, _receive(worker.pipe) or ("lost", _cause(worker.stop(), task.allowed))))
            elif time.monotonic() > task.deadline:
                worker.stop()
                news.append((worker, ("lost", _too_slow(task.allowed))))
        return news


def run_tasks(
    work: Callable[[Item, Judge], Result],
    items: Sequence[Item],
    *,
    jobs: int | None = None,
    on_done: Callable[[int, Result | Failure], None] | None = None,
    seconds: float = READING_SECONDS,
) -> list[Result | Failure]:
    """Call `work(item, judge)` for each item in worker processes, and return the results in order.

    A call of that `judge` which hangs, dies or raises returns `unproved`. The task may then be run again, so `work`
    must have no side effects. Trouble outside `judge`, such as `seconds` of CPU time without calling it, makes that
    item a `Failure`. `on_done(index, result)` is called in this process as each item finishes.
    """
    with Workers(jobs) as workers:
        return workers.run(work, items, on_done=on_done, seconds=seconds)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _receive(pipe: "Connection[Any, Any]") -> tuple[str, Any] | None:
    try:
        message: tuple[str, Any] = pipe.recv()
    except (EOFError, OSError):
        return None
    return message


def _too_slow(seconds: float) -> str:
    return f"stopped at the time limit of {seconds:g} seconds"


def _cause(exit_code: int | None, seconds: float) -> str:
    if sys.platform != "win32" and exit_code == -signal.SIGPROF:
        return _too_slow(seconds)
    return f"the worker process died (status {exit_code}), perhaps at the memory limit of {guard.MEMORY_MB} MB"
