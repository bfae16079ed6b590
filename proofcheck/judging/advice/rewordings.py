"""The small changes that an author might make to the LaTeX of one side of a relation."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from proofcheck.reading.source.text import group_end

_GREEK = (
    "(?:var)?(?:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|chi|psi|omega)"
)
_TOKEN = re.compile(
    r"\\(?:text\w*|math(?:rm|bb|cal)|operatorname)\s*\{[^{}]*\}"
    rf"|(?P<letter>\\(?i:{_GREEK})(?![A-Za-z])|[^\W\d_])|\\[A-Za-z]+|\\\W|(?P<number>\d+(?:\.\d+)?)|(?P<sign>[-+−])|\S"
)
_SCRIPT = re.compile(r"\s*[_^]\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|[^\s{])")
_OPPOSITES = {
    r"\max": r"\min",
    r"\min": r"\max",
    r"\sum": r"\prod",
    r"\prod": r"\sum",
    r"\sup": r"\inf",
    r"\inf": r"\sup",
}
_CLOSERS = (")", "]", "|", r"\|", r"\rVert", r"\rvert", r"\rangle")
_OPENERS = ("(", "[", "{")


class Rewording(NamedTuple):
    """`new` in place of the characters from `start` up to `end`, of which there is at least one."""

    start: int
    end: int
    new: str

    def applied_to(self, latex: str) -> str:
        return latex[: self.start] + self.new + latex[self.end :]


def letters_in(latex: str) -> list[str]:
    return list(dict.fromkeys(token[0] for token in _TOKEN.finditer(latex) if token["letter"]))


def rewordings(latex: str, letters: Iterable[str], numbers: Iterable[str]) -> Iterator[Rewording]:
    """`letters` and `numbers` are those that may be put in. Many of the results are no formula at all."""
    tokens, letters, numbers = list(_TOKEN.finditer(latex)), list(letters), list(numbers)
    for before, token in zip([None, *tokens], tokens, strict=False):
        start, end, own = *token.span(), token[0]
        scripted = before is not None and before[0] in "_^"
        limit = before is not None and before[0] == "="
        for new in _replacements(token, letters, [] if limit else numbers):
            braces = scripted and len(new) > 1 and not re.fullmatch(r"\\[A-Za-z]+", new)
            yield Rewording(start, end, f"{{{new}}}" if braces else _apart(new, latex[end : end + 1], latex[:start]))
        if (before is None or before["sign"] or before[0] in _OPENERS) and not token["sign"]:
            factors = ("2", r"\frac{1}{2}", *(letter for letter in letters if letter != own))
            yield from (Rewording(start, end, f"{factor} {own}") for factor in factors if not token["number"])
            yield from [] if before and before["sign"] else [Rewording(start, end, f"-{own}")]
        if (token["letter"] or own in _CLOSERS) and not scripted:
            yield from _of_scripts(latex, start, end)
        if token["sign"] and (unit := re.match(r"[-+−]\s*1(?![\d.])", latex[start:])):
            yield Rewording(start, start + unit.end(), "")
        if own in (r"\frac", r"\sqrt", r"\tfrac", r"\dfrac"):
            yield from _of_arguments(latex, token)


def _apart(new: str, after: str, before: str) -> str:
    """A letter must not run into the name of a command."""
    joins = re.search(r"\\[A-Za-z]+\Z", before) and new[:1].isalpha()
    return " " * bool(joins) + new + " " * bool(re.search(r"\\[A-Za-z]+\Z", new) and after.isalpha())


def _replacements(token: re.Match[str], letters: list[str], numbers: list[str]) -> Iterator[str]:
    own = token[0]
    if token["sign"]:
        yield from ("-",) if own == "+" else ("+", "")
    elif token["number"]:
        near = (int(own) + 1, int(own) - 1, int(own) * 2, int(own) // 2) if own.isdecimal() else ()
        yield from (new for new in dict.fromkeys([*map(str, near), *numbers, ""]) if new != own)
    elif token["letter"]:
        yield from (new for new in (*letters, "") if new != own)
        yield from (form.format(own, sign) for form in ("{}{}1", "({}{}1)") for sign in "+-")
    elif own in _OPPOSITES:
        yield _OPPOSITES[own]


def _of_scripts(latex: str, start: int, end: int) -> Iterator[Rewording]:
    """A power or a transpose that is lost, or one too many."""
    powered = False
    while script := _SCRIPT.match(latex, end):
        if script[0].lstrip().startswith("^"):
            powered = True
            yield Rewording(*script.span(), "")
        end = script.end()
    if not powered:
        yield from (Rewording(start, end, f"{latex[start:end]}^{power}") for power in ("2", r"{\top}", "{-1}"))


def _of_arguments(latex: str, command: re.Match[str]) -> Iterator[Rewording]:
    first = group_end(latex, command.end()) if latex.startswith("{", command.end()) else None
    if first is None:
        return
    top = latex[command.end() + 1 : first - 1]
    if command[0] == r"\sqrt":
        yield from (Rewording(command.start(), first, new) for new in (top, f"({top})"))
    elif latex.startswith("{", first) and (second := group_end(latex, first)):
        yield Rewording(command.end(), second, f"{latex[first:second]}{{{top}}}")
        yield from (Rewording(command.start(), second, new) for new in ([""] if top.strip() == "1" else [top]))
