"""Front matter and a site's settings, for the macros that they define."""

import re
from collections.abc import Iterator

import yaml

from proofcheck.errors import UserError
from proofcheck.reading.source.files import load
from proofcheck.reading.source.inputs import Inputs, Unreachable

FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+) *\n(?=(?:#.*\n)*[\w-]+ *[:=])((?s:.*?))\n(?:\1|\.\.\.) *(?=\n|\Z)")
MAX_SETTINGS = 10_000
"""Values that are looked at. YAML's aliases can make a short file hold any number."""

_SITE_FILES = ("_config.yml", "myst.yml", "_quarto.yml")
_TABLES = ("math", "macros", "Macros")
_HEADER_FILES = ("include-in-header", "in_header", "include-before-body", "before_body")


def site_settings(inputs: Inputs) -> Iterator[str]:
    """Of Jekyll, Jupyter Book, MyST and Quarto, the outermost first."""
    for folder in reversed(inputs.upwards()) if inputs.file else ():
        for name in _SITE_FILES:
            yield from _content(name, Inputs(folder, folder))


def definitions_in(settings: str, inputs: Inputs) -> Iterator[str]:
    """As LaTeX. Settings that are not YAML define nothing, so the formulas that need them say what is missing."""
    if not re.search("|".join((*_TABLES, *_HEADER_FILES, "header-includes")), settings):
        return
    try:
        waiting: list[tuple[str, object]] = [("", yaml.load(settings, yaml.BaseLoader))]
    except (yaml.YAMLError, RecursionError):
        return
    for key, value in waiting:
        if len(waiting) > MAX_SETTINGS:
            return
        if isinstance(value, dict) and key in _TABLES:
            yield from filter(None, (_definition(name, body) for name, body in value.items()))
        elif isinstance(value, dict):
            waiting += [(key if name in ("file", "text") else name, inner) for name, inner in value.items()]
        elif isinstance(value, list):
            waiting += [(key, inner) for inner in value]
        elif isinstance(value, str) and key in (*_HEADER_FILES, "header-includes"):
            yield from [value] if "\\" in value else _content(value, inputs)


def _definition(name: str, body: object) -> str | None:
    """MathJax gives a body, or a list of a body, a count and a default. MyST may give {macro: body}."""
    body, *rest = body if isinstance(body, list) and body else [body.get("macro") if isinstance(body, dict) else body]
    if not isinstance(body, str):
        return None
    count = max(re.findall(r"#([1-9])", body), default="0")
    options = "".join(f"[{each}]" for each in rest or [count] if isinstance(each, str))
    return "\\newcommand{\\" + name.lstrip("\\") + f"}}{options}{{{body}}}"


def _content(name: str, inputs: Inputs) -> Iterator[str]:
    try:
        yield load(inputs.find(name, ("",)), strict=False)
    except (Unreachable, UserError):
        return
