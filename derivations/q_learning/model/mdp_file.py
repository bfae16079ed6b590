"""Reading an MDP, and the numbers that users type, exactly."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from proofcheck import UserError

from ...toml_file import check_keys, read_toml
from .mdp import MDP, Table, normalised

# A row that was exported from floats misses 1 by rounding alone, and is rescaled.
ROUNDING = Fraction(1, 10**9)
# The fourth power of an error has to fit a float.
MAX_MAGNITUDE = 10**30
# Short enough that no number is slow to build.
_NUMBER = re.compile(r"[-+]?(\d{1,40}/\d{1,40}|(\d{1,40}\.?\d{0,40}|\.\d{1,40})([eE][-+]?\d{1,3})?)")


def number(field: str, written: object) -> Fraction:
    """An integer, a decimal or a fraction such as 1/3."""
    text = re.sub(r"\s*/\s*", "/", str(written).strip()).replace("−", "-").replace("_", "")
    if not _NUMBER.fullmatch(text) or re.search("/0+$", text):
        raise UserError(f'{field} must be a number such as 0.25 or "1/4", not {str(written)[:40]!r}')
    value = Fraction(text)
    if abs(value) > MAX_MAGNITUDE:
        raise UserError(f"{field} is past the limit of {MAX_MAGNITUDE:.0e}")
    return value


def read_mdp(path: Path, alpha: Fraction | None = None) -> tuple[MDP, Table | None]:
    """The MDP and the initial table, if the file has one. `alpha` overrides the file's discount."""
    data = read_toml(path)
    try:
        check_keys(data, required=("transitions", "rewards"), optional=("alpha", "initial"))
        if alpha is None and "alpha" not in data:
            raise UserError("alpha is missing; give the discount in the file or with --alpha")
        transitions = tuple(tuple(map(_rescaled, rows)) for rows in _nested("transitions", data["transitions"], 3))
        mdp = MDP(transitions, _nested("rewards", data["rewards"], 2), number("alpha", data.get("alpha", 0)))
        initial = _nested("initial", data["initial"], 2) if "initial" in data else None
        if initial is not None:
            mdp.check_table("initial", initial)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return (mdp if alpha is None else replace(mdp, alpha=alpha)), initial


def _nested(field: str, value: object, depth: int) -> Any:
    if not depth:
        return number(field, value)
    if not isinstance(value, list):
        raise UserError(f"{field} must be a list in square brackets")
    return tuple(_nested(f"{field}[{position}]", item, depth - 1) for position, item in enumerate(value))


def _rescaled(row: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
    return normalised(row) if 0 < abs(sum(row, Fraction(-1))) <= ROUNDING else row
