"""Reading the TOML files that users write, with errors that name the place."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from proofcheck import UserError

# Far above any ledger, and above the largest MDP that can be simulated.
MAX_BYTES = 10_000_000
QUOTING = "put LaTeX in single quotes, where a backslash is no escape"


def read_toml(path: Path) -> dict[str, Any]:
    """Decimals stay as the text that was written, so that they can be read exactly."""
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path}: the file is past the limit of {MAX_BYTES:,} bytes")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig").replace("\N{NO-BREAK SPACE}", " "), parse_float=str)
    except UnicodeDecodeError:
        raise UserError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        advice = f"; {QUOTING}" if "\\" in str(error) else ""
        raise UserError(f"{path}: this is not valid TOML: {error}{advice}") from None


def check_keys(data: object, *, required: Sequence[str] = (), optional: Sequence[str] = ()) -> None:
    if not isinstance(data, dict):
        raise UserError("expected a table of keys and values")
    known = (*required, *optional)
    for key in data:
        if key not in known:
            raise UserError(f"unknown key {key!r}; the keys are {', '.join(known)}")
    for key in required:
        if key not in data:
            raise UserError(f"{key} is missing")
