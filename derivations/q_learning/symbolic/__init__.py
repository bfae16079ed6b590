"""The four derivations. Each module has a function `derive`, and imports SymPy."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...derivation import Derivation

NAMES = ("error-decomposition", "square-expansion", "rho-algebra", "geometric-series")


def derive(name: str) -> "Derivation":
    derivation: Derivation = import_module(f"{__name__}.{name.replace('-', '_')}").derive()
    return derivation
