"""Project settings, from proofcheck.toml or the [tool.proofcheck] table of pyproject.toml."""

import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from proofcheck.errors import UserError

_KEYS = {
    "baseline": (str, 'a path, such as "baseline.json"'),
    "context": (str, 'a path, such as "context.md"'),
    "ignore": (list, 'a list of patterns, such as ["drafts", "*.old.md"]'),
    "fail-undecided": (bool, "true or false"),
}


@dataclass(frozen=True)
class Settings:
    root: Path
    """The folder from which `ignore` patterns start."""
    context: Path | None = None
    ignore: tuple[str, ...] = ()
    fail_undecided: bool | None = None
    """None leaves each door its default: the command exits with 3, and pytest skips."""
    baseline: Path | None = None

    def ignores(self, path: Path) -> bool:
        """Whether a pattern matches the path from the root, a folder above it, or the name of either."""
        whole = Path(os.path.abspath(path))
        if not whole.is_relative_to(self.root):
            return False
        inside = whole.relative_to(self.root)
        spellings = [*inside.parts, *(part.as_posix() for part in (inside, *inside.parents[:-1]))]
        patterns = [pattern.removeprefix("./").rstrip("/") for pattern in self.ignore]
        patterns += [pattern.replace("**/", "") for pattern in patterns]  # "**/" also stands for no folder at all.
        return any(fnmatchcase(spelling, pattern) for spelling in spellings for pattern in patterns)


def find_settings(paths: Sequence[Path]) -> Settings:
    """The nearest settings at or above the folder that holds all these paths."""
    start = Path(os.path.commonpath([os.path.abspath(path) for path in paths]))
    for folder in (start, *start.parents):
        own, shared = folder / "proofcheck.toml", folder / "pyproject.toml"
        if own.is_file():
            table = _read(own)
            return _validate(_tool_table(table) if set(table) == {"tool"} else table, own)
        if shared.is_file() and (table := _tool_table(_read(shared))) is not None:
            return _validate(table, shared)
    return Settings(start)


def _read(path: Path) -> Any:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}") from error


def _tool_table(document: dict[str, Any]) -> Any:
    tools = document.get("tool")
    return tools.get("proofcheck") if isinstance(tools, dict) else None


def _validate(table: Any, path: Path) -> Settings:
    if not isinstance(table, dict):
        raise UserError(f"{path}: the settings must be a table with the keys {', '.join(_KEYS)}")
    for key, value in table.items():
        if key not in _KEYS:
            raise UserError(f"{path}: unknown setting {key!r}; the settings are {', '.join(_KEYS)}")
        kind, wanted = _KEYS[key]
        if not isinstance(value, kind) or (isinstance(value, list) and not all(isinstance(v, str) for v in value)):
            raise UserError(f"{path}: {key} must be {wanted}")
    context, baseline = (
        Path(os.path.relpath(path.parent / table[key])) if key in table else None for key in ("context", "baseline")
    )
    if context and not context.is_file():
        raise UserError(f"{path}: the context {table['context']} is not a file")
    return Settings(path.parent, context, tuple(table.get("ignore", ())), table.get("fail-undecided"), baseline)
