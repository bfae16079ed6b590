"""Inside a worker process: the limits on time and memory, and the judge that reports to the supervisor."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields
from hashlib import blake2b
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from proofcheck.errors import describe
from proofcheck.judging.claim.frames import on_a_large_frame
from proofcheck.judging.verdicts import Judge, Judgement, Verdict
from proofcheck.terms import Claim, Node

MEMORY_MB = 1500
"""What a worker may add to the memory that it starts with. A usual one needs a tenth of this."""

_DIGESTS: WeakKeyDictionary[Node, bytes] = WeakKeyDictionary()


class Order(NamedTuple):
    """One task, as a worker receives it."""

    work: Callable[[Any, Judge], Any]
    item: Any
    record: dict[bytes, bytes]
    step_seconds: float
    reading_seconds: float


@on_a_large_frame
def serve(pipe: "Connection[Any, Any]", remember: bool) -> None:
    """Carry out orders until the supervisor goes away."""
    _leave_signals_to_supervisor()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.dup2(2, 1)  # A C library's last words, printed as it aborts, must not land in the JSON.
    _limit_memory()
    # A finished search leaves cycles that hold megabytes of z3's memory, which the collector's own schedule does not
    # see. So the young generations are left to grow during a step, and collected after it.
    gc.freeze()
    gc.set_threshold(50_000, 50)
    known: dict[bytes, Judgement] = {}
    with suppress(EOFError, ConnectionError):
        while True:
            _carry_out(pipe.recv(), pipe, known if remember else {})


def _carry_out(order: Order, pipe: "Connection[Any, Any]", known: dict[bytes, Judgement]) -> None:
    def judge(claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement:
        key = fingerprint(claim) + bytes([refute, advise, hasty])
        if key not in known:
            pipe.send(("judging", key))
            _allow(order.step_seconds)
            try:
                from proofcheck.judging.claim.judge import judge as engine
                from proofcheck.judging.claim.judge import with_advice

                known[key] = engine(claim, refute=refute, advise=False, hasty=hasty)
                if advise and known[key].verdict is Verdict.REFUTED:
                    # Advice is an extra: if it hangs or dies, the refutation stands.
                    pipe.send(("advising", (key, pickle.dumps(known[key]))))
                    with suppress(MemoryError, RecursionError):
                        known[key] = with_advice(claim, known[key])
                pickled = pickle.dumps(known[key])
            except Exception as error:
                known[key] = Judgement(reason=_reason(error))
                pickled = pickle.dumps(known[key])
            pipe.send(("judged", (key, pickled)))
            gc.collect(1)
        _allow(order.reading_seconds)
        return known[key]

    known.update((key, pickle.loads(judgement)) for key, judgement in order.record.items())
    _allow(order.reading_seconds)
    try:
        pipe.send(("done", order.work(order.item, judge)))
    except Exception as error:
        pipe.send(("failed", _reason(error)))
    _allow(0)
    gc.collect(1)


def _reason(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return f"stopped at the memory limit of {MEMORY_MB} MB"
    if isinstance(error, RecursionError):
        return "stopped at the limit on nesting"
    return describe(error)


def fingerprint(claim: Claim) -> bytes:
    """A digest that is the same for equal claims, in every process."""
    parts = (getattr(claim, field.name) for field in fields(claim))
    return _digest(tuple(tuple(sorted(part.items())) if isinstance(part, Mapping) else part for part in parts))


def _digest(value: object) -> bytes:
    if isinstance(value, Node):
        if value not in _DIGESTS:
            _DIGESTS[value] = _digest((type(value).__name__, *value.fields))
        return _DIGESTS[value]
    content = b"(" + b"".join(map(_digest, value)) if isinstance(value, tuple) else pickle.dumps(value)
    return blake2b(content, digest_size=16).digest()


@contextmanager
def signals_held() -> Iterator[None]:
    """Start a worker in this block, and no signal reaches it while it still has the supervisor's handlers."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _leave_signals_to_supervisor() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        # Ctrl-C stays blocked, or z3 would catch it and its "cancelled" would pass for an undecided step.
        signal.pthread_sigmask(signal.SIG_SETMASK, {signal.SIGINT})


def _allow(seconds: float) -> None:
    """Die after this much more CPU time; 0 lifts the limit. The signal has no handler, so it ends C code too."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or soft > in_use + (MEMORY_MB << 20):
            resource.setrlimit(resource.RLIMIT_AS, (in_use + (MEMORY_MB << 20), hard))


def _exit_with_parent() -> None:
    """A supervisor that is killed outright cannot stop its workers."""
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
