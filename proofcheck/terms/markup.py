"""The LaTeX that we print, as a tree of boxes to render. Any other string parses too, into harmless boxes."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Literal

from proofcheck.terms.glyphs import ACCENTS, GREEK, SIGNS

_TOKEN = re.compile(
    r"\\(?P<font>text|mathrm|operatorname|mathsf|mathbb|mathcal|mathscr|mathbf|begin|end)\{(?P<plain>[^{}\\]*)\}"
    r"|\\[A-Za-z]+|\\.|[0-9]+(?:\.[0-9]+)?|:=|\S",
    re.DOTALL,
)
_STYLES = {"mathbb": "DOUBLE-STRUCK", "mathcal": "SCRIPT", "mathscr": "SCRIPT", "mathbf": "BOLD"}
_FENCES = {
    "|": "|",
    r"\|": r"\|",
    "(": ")",
    "[": "]",
    r"\{": r"\}",
    r"\langle": r"\rangle",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
}
_LARGE = frozenset(["sum", "prod", "int", "iint", "iiint", "oint", "bigcup", "bigcap"])
_LIMITED = frozenset(["max", "min", "sup", "inf", "lim"])
_SPACES = frozenset({r"\,", r"\;", r"\ ", r"\quad"})

Kind = Literal["letter", "number", "sign", "applied", "word", "operator", "text", "space", "row", "fenced", "fraction",
               "binomial", "root", "accent", "table", "scripts"]  # fmt: skip


@dataclass
class Box:
    """A leaf shows `text`. The `parts` of `scripts` are base, subscript and superscript; an absent one is empty."""

    kind: Kind
    text: str = ""
    parts: list[Box] = field(default_factory=list)
    closer: str = ""

    @property
    def is_empty(self) -> bool:
        return self.kind == "row" and not self.parts


def boxes(latex: str) -> Box:
    return _Reader(latex).row(())


def _glyph(token: str) -> str:
    name = token.removeprefix("\\")
    return "" if token == "." else (SIGNS.get(name, name) if token != name else token)


def _styled(text: str, font: str) -> str:
    def letter(char: str) -> str:
        name = unicodedata.name(char, "").removeprefix("LATIN ").replace("LETTER ", "")
        for full in (f"MATHEMATICAL {_STYLES[font]} {name}", f"{_STYLES[font]} {name}"):
            try:
                return unicodedata.lookup(full)
            except KeyError:
                continue
        return char

    return "".join(map(letter, text))


class _Reader:
    def __init__(self, latex: str) -> None:
        self.latex = latex
        self.ahead = list(_TOKEN.finditer(latex))[::-1]

    def peek(self) -> str:
        return self.ahead[-1][0] if self.ahead else ""

    def take(self) -> str:
        return self.ahead.pop()[0] if self.ahead else ""

    def row(self, stops: tuple[str, ...]) -> Box:
        parts: list[Box] = []
        while self.ahead and not self.peek().startswith(stops):
            if self.peek() not in ("_", "^"):
                start = self.ahead[-1].start()
                touching = self.peek() in ("(", "[", r"\left", "'") and not self.latex[start - 1].isspace()
                applied = (
                    touching and bool(parts) and parts[-1].kind in ("letter", "word", "scripts", "accent", "applied")
                )
                parts.append(Box("applied", parts=[parts.pop(), self.box()]) if applied else self.box())
                continue
            place = 1 + (self.take() == "^")
            base = parts.pop() if parts else Box("row")
            if base.kind != "scripts" or not base.parts[place].is_empty:
                base = Box("scripts", parts=[base, Box("row"), Box("row")])
            base.parts[place] = self.box()
            parts.append(base)
        return parts[0] if len(parts) == 1 else Box("row", parts=parts)

    def until(self, *closers: str) -> tuple[Box, str]:
        return self.row(closers), self.take()

    def box(self) -> Box:
        if not self.ahead:
            return Box("row")
        found = self.ahead.pop()
        token, name = found[0], found[0].removeprefix("\\")
        if found["font"]:
            return self.worded(found["font"], found["plain"])
        if token == "{":
            return self.until("}")[0]
        if token == r"\left":
            opener = self.take()
            return Box("fenced", _glyph(opener), [self.until(r"\right")[0]], _glyph(self.take()))
        if token in _FENCES and (token[-1] != "|" or any(later[0] == token for later in self.ahead)):
            inside, closer = self.until(*((")", "]") if token in "([" else (_FENCES[token],)))
            return Box("fenced", _glyph(token), [inside], _glyph(closer))
        if token in (r"\frac", r"\binom"):
            return Box("fraction" if name == "frac" else "binomial", parts=[self.box(), self.box()])
        if token == r"\sqrt":
            degree = self.box().parts if self.peek() == "[" else []
            return Box("root", parts=[self.box(), *degree])
        if token == name:
            kind: Kind = "number" if token[0].isdigit() else "letter" if token.isalpha() else "sign"
            return Box(kind, {"-": "−", "'": "′"}.get(token, token))
        return self.command(token, name)

    def command(self, token: str, name: str) -> Box:
        if name in ACCENTS:
            return Box("accent", name, [self.box()])
        if name == "textcircled":
            inner = self.box()
            digit = inner.text in list("123456789")
            return Box("letter", chr(ord("①") + int(inner.text) - 1)) if digit else Box("fenced", "(", [inner], ")")
        if name.startswith("math"):
            return self.box()
        if token in _SPACES:
            return Box("space")
        if name in GREEK or name in ("infty", "emptyset", "top", "nabla", "partial", "bullet"):
            return Box("letter", GREEK.get(name) or SIGNS[name])
        if name in _LARGE or name in _LIMITED:
            return Box("operator", SIGNS.get(name, name))
        return Box("word" if name.isalpha() and name not in SIGNS else "sign", _glyph(token))

    def worded(self, font: str, text: str) -> Box:
        if font == "begin":
            rows = [Box("row")]
            while self.ahead:
                cell, stop = self.until("&", "\\\\", r"\end{")
                rows[-1].parts.append(cell)
                if stop != "&":
                    if stop != "\\\\":
                        break
                    rows.append(Box("row"))
            return Box("table", "{" if text == "cases" else "(", rows, "" if text == "cases" else ")")
        if font in _STYLES:
            return Box("letter", _styled(text, font))
        return Box("text" if font == "text" else "word" if len(text) > 1 else "letter", text)
