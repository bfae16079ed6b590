"""python-flint, which is imported when a name in it is first used. Many claims need none, and it is slow to load."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    found = globals()[name] = getattr(import_module("flint"), name)
    return found
