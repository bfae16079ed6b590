"""Front matter and a site's settings, for the macros that they define."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from proofcheck.errors import UserError
from proofcheck.reading.source.files import load
from proofcheck.reading.source.inputs import Inputs, Unreachable
from proofcheck.reading.source.text import group_end

FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+) *\n(?=(?:#.*\n)*[\w-]+ *[:=])((?s:.*?))\n(?:\1|\.\.\.) *(?=\n|\Z)")
MAX_SETTINGS = 10_000
"""Values that are looked at. YAML's aliases can make a short file hold any number."""
MAX_TEMPLATES = 50

_THEME_HOOKS = ("head_custom.html", "custom-head.html", "head/custom.html", "mathjax.html")
"""What the layouts of common themes include. A theme itself is not in the project."""
_USED_TEMPLATES = re.compile(r"(?m)^layout: *([\w-]+)|\{%-? *include +([\w./-]+)")
_SITE_FILES = ("_config.yml", "myst.yml", "_quarto.yml")
_TABLES = ("math", "macros", "Macros")
_HEADER_FILES = ("include-in-header", "in_header", "include-before-body", "before_body")


def site_settings(inputs: Inputs) -> Iterator[str]:
    """Of Jekyll, Jupyter Book, MyST and Quarto, the outermost first."""
    for folder in reversed(inputs.upwards()) if inputs.file else ():
        for name in _SITE_FILES:
            yield from _content(name, Inputs(folder, folder))


def layout_definitions(layout: str, inputs: Inputs) -> Iterator[str]:
    """Those that a Jekyll layout gives MathJax, with the layouts around it and the files that they include."""
    folders = [folder / name for folder in inputs.upwards() for name in ("_layouts", "_includes")]
    names = [f"{layout}.html", *_THEME_HOOKS]
    for name in names:
        for template in _content(name, inputs, folders):
            used = (f"{outer}.html" if outer else included for outer, included in _USED_TEMPLATES.findall(template))
            names += [each for each in dict.fromkeys(used) if each not in names and len(names) < MAX_TEMPLATES]
            for table in re.finditer(r"\b[Mm]acros[\"']?\s*:\s*(?=\{)", template):
                end = group_end(template, table.end())
                yield from definitions_in(f"macros: {_as_yaml(template[table.end() : end or 0])}", inputs)
            yield from re.findall(r"\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b.*", template)


def _as_yaml(javascript: str) -> str:
    """An object literal is YAML once its comments are gone, and each string is in double quotes."""

    def respelt(token: re.Match[str]) -> str:
        if token[0][0] in "\"'":
            return json.dumps(re.sub(r"\\(.)", r"\1", token[0][1:-1]))
        return ": " if token[0] == ":" else " "

    return re.sub(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|//.*|[:\t]""", respelt, javascript)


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


def _content(name: str, inputs: Inputs, first: Sequence[Path] = ()) -> Iterator[str]:
    try:
        yield load(inputs.find(name, ("",), first), strict=False)
    except (Unreachable, UserError):
        return
