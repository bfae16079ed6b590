"""Room for a deep search's frames.

CPython keeps frames in blocks of 16 KB, which it maps on a call and unmaps on the return. A search that goes to and
fro across the end of a block pays two system calls and a page fault each time.
"""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

SLOTS = 1 << 16


def on_a_large_frame(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Call it from a frame so large that it gets a block of twice its size, whose other half holds all later frames."""

    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        return function(*arguments, **options)

    call.__code__ = call.__code__.replace(co_stacksize=SLOTS)
    return wraps(function)(call)
