"""The lines of a claim list, before any LaTeX in them is read."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from proofcheck.errors import UserError

MAX_LIST_BYTES = 20_000_000
"""About 50,000 claims, which take the better part of an hour to judge."""

_LOST_COMMAND = re.compile(
    r"[\b\f]|\t(?:au|heta|imes|ext|op|ilde|frac|anh?|o)\b|\r(?:ho|ight|angle)|\n(?:eq?|u|abla)\b"
)


@dataclass(frozen=True)
class Entry:
    """One line of a claim list. If it is no claim, `fault` says why."""

    line: int
    id: str | None = None
    claim: str = ""
    given: tuple[str, ...] = ()
    fault: str | None = None


def read_claim_list(path: Path) -> list[Entry]:
    """The lines of a `.jsonl` file, with no LaTeX read yet."""
    if path.stat().st_size > MAX_LIST_BYTES:
        raise UserError(f"{path}: a claim list may have {MAX_LIST_BYTES // 10**6} MB, the limit: split it")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path}: this is not UTF-8 text: save it with that encoding") from None
    return [_entry(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def _entry(line: int, text: str) -> Entry:
    example = r'{"id": "a", "given": ["x > 0"], "claim": "x \\ge 0"}'
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
        return Entry(
            line, claim=text[:200], fault=f"this line is not JSON ({cause}): write one object, as in {example}"
        )
    if not isinstance(fields, dict):
        return Entry(line, claim=text[:200], fault=f"this line is not an object, such as {example}")
    name, claim, given = fields.get("id"), fields.get("claim"), fields.get("given")
    name = None if name is None else str(name)
    given = [] if given is None else [given] if isinstance(given, str) else given
    if not isinstance(claim, str):
        return Entry(line, name, text[:200], fault='the field "claim" is missing, or is not a string')
    if not isinstance(given, list) or not all(isinstance(fact, str) for fact in given):
        return Entry(line, name, claim, fault='the field "given" is not a list of strings')
    if misnamed := [key for key in fields if key.lower() in ("given", "givens") and key != "given"]:
        return Entry(line, name, claim, fault=f'the field "{misnamed[0]}" would be ignored: call it "given"')
    # In JSON, \b, \f, \t, \r and \n are control characters: "\beta" is a backspace and "eta".
    if any(_LOST_COMMAND.search(formula) for formula in (claim, *given)):
        return Entry(line, name, claim, fault=r"a command has lost its backslash: in JSON, write \\beta for \beta")
    return Entry(line, name, claim, tuple(given))
