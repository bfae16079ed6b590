"""A Word file written out as Markdown, a paragraph to a line, from the tree that pandoc makes of it."""

import json
import re
import subprocess
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from typing import Any

from proofcheck.errors import UserError
from proofcheck.reading.source import files
from proofcheck.reading.source.files import Converted, Place
from proofcheck.reading.source.tex.commands import UNSEEN_NOTE, unread
from proofcheck.reading.source.word.equations import as_typed
from proofcheck.reading.source.word.package import OBJECT, PICTURE, TEXT_BOX, UNSEEN, as_shown

PANDOC_SECONDS = 20
PANDOC_MB = 800

_INERT = str.maketrans("\\$`", "＼＄'")
_UNREAD = {
    OBJECT: "an embedded object, such as an equation of MathType, is not read; use Word's own equations",
    TEXT_BOX: "a text box is not read",
}


def convert_word(data: bytes) -> Converted:
    converted = Converted()
    for number, paragraph in enumerate(filter(str.strip, _paragraphs(_tree(as_shown(data))["blocks"])), 1):
        place = Place(0, paragraph=number)
        converted.notes += [(place, UNSEEN_NOTE)] * (UNSEEN in paragraph)
        for mark, cause in _UNREAD.items():
            paragraph = paragraph.replace(mark, f" {unread(cause)} ")
        converted.add("\n\n" + paragraph.replace(UNSEEN, "").replace(PICTURE, ""), place)
        if PICTURE in paragraph:
            converted.add_picture(place)
    if not converted.text.replace(files.PICTURE, "").strip():
        converted.why_empty = "it shows no text, and a picture is not read"
    return converted


def pandoc() -> str | None:
    """Only that of the extra. An older one, as a system may have, takes a binomial coefficient for a fraction."""
    package = find_spec("pypandoc")
    return which("pandoc", path=Path(package.origin).parent / "files") if package and package.origin else None


def _tree(data: bytes) -> Any:
    if (program := pandoc()) is None:
        raise UserError(
            "reading Word files needs pandoc: install proofcheck with its `word` extra, or save the file as a PDF"
        )
    command = [program, "+RTS", f"-M{PANDOC_MB}m", "-RTS", "--sandbox", "--from=docx", "--to=json"]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=PANDOC_SECONDS, check=True)
    except subprocess.TimeoutExpired:
        raise UserError(f"reading the Word file took more than the limit of {PANDOC_SECONDS} seconds") from None
    except subprocess.CalledProcessError:
        raise UserError("the Word file is damaged, or too large for pandoc; save it again as .docx") from None
    return json.loads(done.stdout)


def _paragraphs(tree: Any) -> Iterator[str]:
    """Of any part of the tree. The cells of a table are paragraphs too, since Word lays out numbered equations so."""
    match tree:
        case {"t": "Para" | "Plain", "c": inlines}:
            yield _line(inlines)
        case {"t": "Header", "c": [level, _, inlines]}:
            yield f"{'#' * min(level, 6)} {' '.join(_line(inlines).split())}"
        case {"t": "CodeBlock", "c": [_, code]}:
            yield f"```\n{code.translate(_INERT)}\n```"
        case {"t": "LineBlock", "c": lines}:
            yield from map(_line, lines)
        case {"t": "DefinitionList", "c": entries}:
            for term, definitions in entries:
                yield _line(term)
                yield from _paragraphs(definitions)
        case {"t": "OrderedList", "c": [[first, style, _], items]}:
            for number, item in enumerate(items, first):
                yield from _item(_label(number, style["t"]), item)
        case {"t": "BulletList", "c": items}:
            for item in items:
                yield from _item("-", item)
        case {"c": list(parts)} | list(parts):
            for part in parts:
                yield from _paragraphs(part)


def _item(label: str, blocks: Any) -> Iterator[str]:
    first, *rest = [*_paragraphs(blocks)] or [""]
    yield f"{label} {first}"
    yield from rest


def _label(number: int, style: str) -> str:
    if "Alpha" in style and 0 < number <= 26:
        return f"({chr(ord('a') + number - 1)})"
    if "Roman" in style and 0 < number < 10:
        return f"({['i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'][number - 1]})"
    return f"{number}."


def _line(inlines: Any) -> str:
    """Nothing that the page shows may pass for a tag or a comment of Markdown's."""
    return re.sub(r"<(?=!--)|<(?=/?[A-Za-z]+[^<>$]*>)|\{(?=[%{])", r"\g<0> ", _spelt(inlines)).strip()


def _spelt(tree: Any) -> str:
    match tree:
        case {"t": "Str", "c": text} | {"t": "Code", "c": [_, text]}:
            return str(text).translate(_INERT)
        case {"t": "Space" | "SoftBreak"}:
            return " "
        case {"t": "LineBreak"}:
            return "\n"
        case {"t": "Math", "c": [kind, latex]}:
            dollars = "$$" if kind["t"] == "DisplayMath" else "$"
            return f"{dollars}{typed}{dollars}" + "\n" * (dollars == "$$") if (typed := as_typed(latex)) else ""
        case {"t": "Superscript" | "Subscript" as script, "c": inner}:
            return f"{'^' if script == 'Superscript' else '_'}{{{''.join(_spelt(inner).split())}}}"
        case {"t": "Strong", "c": inner} if (
            re.match(r"[A-Za-z]{3}|\(\w\)", words := _spelt(inner)) and "=" not in words
        ):
            return f"**{words.strip()}**{' ' * words.endswith(' ')}"
        case {"t": "Note", "c": blocks}:
            return rf"\footnote{{{' '.join(' '.join(_paragraphs(blocks)).split())}}}"
        case {"t": "Quoted", "c": [_, inner]}:
            return f"“{_spelt(inner)}”"
        case {"c": list(parts)} | list(parts):
            return "".join(map(_spelt, parts))
    return ""
