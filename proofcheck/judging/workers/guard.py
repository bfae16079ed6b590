"""Inside a worker process: the limits on time and memory, and the judge that reports to the supervisor."""

import gc
import io
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields
from functools import cache
from hashlib import blake2b
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast
from weakref import WeakKeyDictionary

from proofcheck.errors import describe
from proofcheck.judging.claim.frames import on_a_large_frame
from proofcheck.judging.verdicts import Judgement, Step, Store, Verdict
from proofcheck.judging.workers.cache import Cache
from proofcheck.terms import Claim, Node

MEMORY_MB = 1500
"""What a worker may add to the memory that it starts with. A usual one needs a tenth of this."""

SMALL_MB, GROWTH_MB = 230, 30
"""Past the first, a worker collects all its garbage each time that its peak memory has risen by the second."""

MAX_REMEMBERED = 20_000
"""Judgements that a worker keeps in memory from one task to the next: those of a whole book."""

Result = TypeVar("Result")

_DIGESTS: WeakKeyDictionary[Node, bytes] = WeakKeyDictionary()


class _Collector:
    """What outlives one call of the engine, as the facts of a part do, is found only by a walk over everything."""

    def __init__(self) -> None:
        self._peak = 0.0

    def collect(self) -> None:
        peak = _peak_memory()
        grown = peak > max(self._peak, SMALL_MB) + GROWTH_MB
        gc.collect(2 if grown else 1)
        self._peak = peak if grown else self._peak


_COLLECTOR = _Collector()


class Order(NamedTuple):
    """One task, as a worker receives it."""

    work: Callable[[Any, "Guard"], Any]
    item: Any
    record: dict[bytes, bytes]
    step_seconds: float
    reading_seconds: float
    announcing: bool
    """Whether the supervisor wants to hear of steps before the task ends."""


class Cancelled(BaseException):
    """The supervisor no longer wants the result. It is no `Exception`, so that no task mistakes it for a fault."""


class _Known(NamedTuple):
    judgement: Judgement
    lasting: bool
    """No limit on time or memory had a part in it, so another run would find the same."""


@on_a_large_frame
def serve(pipe: "Connection[Any, Any]", remember: bool, cache_folder: Path | None) -> None:
    """Carry out orders until the supervisor goes away."""
    _leave_signals_to_supervisor()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.dup2(2, 1)  # A C library's last words, printed as it aborts, must not land in the JSON.
    _limit_memory()
    # A finished search leaves cycles that hold megabytes of z3's memory, which the collector's own schedule does not
    # see. So the young generations are left to grow during a step, and collected after it. The old one holds
    # mostly the engine's memos, and is worth a walk only when memory has grown.
    gc.freeze()
    gc.set_threshold(50_000, 50, 2_000)
    known: dict[bytes, _Known] = {}
    disk = Cache(cache_folder) if cache_folder else None
    with suppress(EOFError, ConnectionError):
        while True:
            if order := pipe.recv():  # None cancels an order, and may arrive after that is done.
                Guard(order, pipe, known, disk).carry_out()
            if not remember or len(known) > MAX_REMEMBERED:
                known.clear()


@cache
def _load_engine() -> Callable[[], int]:
    """Import the engine, which a run that finds all in the cache never needs. Returns its count of clock stops."""
    import proofcheck.judging.claim.judge  # noqa: F401
    from proofcheck.prove.engine.work import clock_stops

    gc.freeze()
    return clock_stops


class Guard(Store):
    """The judge of one task. It looks for a judgement in memory, then on disk, and only then calls the engine."""

    def __init__(
        self, order: Order, pipe: "Connection[Any, Any]", known: dict[bytes, _Known], disk: Cache | None
    ) -> None:
        self._order, self._pipe, self._known, self._disk = order, pipe, known, disk
        self._passing = 0
        """How many of the judgements given out so far are not lasting."""
        self._has_news = False
        """Whether the engine has run since the last step."""
        known.update((key, _Known(pickle.loads(each), lasting=False)) for key, each in order.record.items())

    def carry_out(self) -> None:
        _allow(self._order.reading_seconds)
        try:
            self._pipe.send(("done", self._order.work(self._order.item, self)))
        except Exception as error:
            self._pipe.send(("failed", _reason(error)))
        except Cancelled:
            self._pipe.send(("failed", "cancelled"))
        _allow(0)
        _COLLECTOR.collect()

    def __call__(self, claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement:
        key = fingerprint(claim) + bytes([refute, advise, hasty])
        if key not in self._known:
            if self._pipe.poll():
                raise Cancelled
            if stored := self.recall(key):
                self._known[key] = _Known(stored, lasting=True)
            else:
                self._known[key] = self._judge(key, claim, refute=refute, advise=advise, hasty=hasty)
        _allow(self._order.reading_seconds)
        self._passing += not self._known[key].lasting
        return self._known[key].judgement

    def announce(self, step: Step) -> None:
        """Pass the step on, unless it was made of remembered judgements and so is likely to be known already."""
        if self._order.announcing and self._has_news:
            self._pipe.send(("step", step))
        self._has_news = False

    def cached(self, inputs: object, work: Callable[[], Result]) -> Result:
        """`work()`, or its result in an earlier run. It must depend on nothing but `inputs` and this judge."""
        key = self.key(inputs)
        return cast(Result, self.recall(key)) or self.keep(key, work)

    def key(self, inputs: object) -> bytes:
        return _content_digest(inputs) if self._disk else b""

    def recall(self, key: bytes) -> Any:
        stored = self._disk and self._disk.get(key)
        return pickle.loads(stored) if stored else None

    def keep(self, key: bytes, work: Callable[[], Result]) -> Result:
        """`work()`, which is also put on disk unless a limit had a part in it."""
        clock_stops = _load_engine()
        before = self._passing, clock_stops()
        result = work()
        if self._disk and before == (self._passing, clock_stops()):
            self._disk.put(key, pickle.dumps(result))
        return result

    def _judge(self, key: bytes, claim: Claim, *, refute: bool, advise: bool, hasty: bool) -> _Known:
        clock_stops = _load_engine()
        from proofcheck.judging.claim.judge import judge, with_advice

        self._pipe.send(("judging", key))
        self._has_news = True
        _allow(self._order.step_seconds)
        before, lasting = clock_stops(), True
        try:
            judgement = judge(claim, refute=refute, advise=False, hasty=hasty)
            if advise and judgement.verdict is Verdict.REFUTED:
                # Advice is an extra: if it hangs or dies, the refutation stands.
                self._pipe.send(("advising", (key, pickle.dumps(judgement))))
                try:
                    judgement = with_advice(claim, judgement)
                except (MemoryError, RecursionError):
                    lasting = False
            pickled = pickle.dumps(judgement)
        except Exception as error:
            judgement, lasting = Judgement(reason=_reason(error)), False
            pickled = pickle.dumps(judgement)
        self._pipe.send(("judged", (key, pickled)))
        lasting &= before == clock_stops()
        if self._disk and lasting:
            self._disk.put(key, pickled)
        _COLLECTOR.collect()
        return _Known(judgement, lasting)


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


def _content_digest(value: object) -> bytes:
    """Of plain data without cycles. Values that differ have different digests."""
    pickler = pickle.Pickler(written := io.BytesIO())
    pickler.fast = True  # Otherwise the bytes would also depend on which equal parts are one object.
    pickler.dump(value)
    return blake2b(written.getbuffer()).digest()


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


def _peak_memory() -> float:
    """In MB, or 0 where it is not known."""
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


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
