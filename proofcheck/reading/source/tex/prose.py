"""LaTeX's markup of prose, turned into the few marks of a `Page`. The formulas have been cut out by now."""

import re
import unicodedata

from proofcheck.errors import UserError
from proofcheck.reading.source.page import (
    BEGIN_ASIDE,
    BEGIN_STATEMENT,
    END_ASIDE,
    END_LIST,
    END_PROOF,
    END_STATEMENT,
    GAP,
    SLOT,
    Page,
)
from proofcheck.reading.source.tex import commands
from proofcheck.reading.source.tex.blocks import KIND_OF, PROOFS, kind_in
from proofcheck.reading.source.tex.commands import COMMANDS, ENVIRONMENTS, OTHER_ENVIRONMENT
from proofcheck.reading.source.tex.expander import MAX_EXPANDED_CHARACTERS
from proofcheck.reading.source.tex.macros import NO_VALUE, Macro
from proofcheck.reading.source.tex.stream import NOTHING, Stream, joined
from proofcheck.reading.source.text import Text

LONGEST_TITLE = 120
"""A longer argument of a block is its statement, and no title."""

_ACCENTS = {
    "'": "\u0301",
    "`": "\u0300",
    "^": "\u0302",
    '"': "\u0308",
    "~": "\u0303",
    "c": "\u0327",
    "v": "\u030c",
    "H": "\u030b",
}
_LABEL = re.compile(r"\\label\s*\{[^{}]*\}")
_BOXES = ("block", "alertblock", "exampleblock")
_REGION = re.compile(f"[{commands.BEGIN_TABLE}-{commands.END_REGION}{commands.BEGIN_STRUCK}]")
_UNDECIDED = re.compile(f"[{commands.BEGIN_UNDECIDED}{commands.END_UNDECIDED}]")
_LIST_MARK = re.compile(rf"[{commands.OPEN_LIST}{commands.CLOSE_LIST}] *|{commands.ITEM}(?:\*\*\*\*\s*)?")
_BRACE = re.compile(r"(\\(?:label|[A-Za-z]*ref)\*?\{[^{}]*\}|\\[{}])|(?<=[A-Za-z])\{|[{}]")
_WORD = re.compile(rf"{SLOT}|(?<![\\A-Za-z@])[A-Za-z]{{3}}")


def typeset(text: Text, page: Page, *, latex: bool) -> Text:
    """In Markdown a brace, a tilde and an indent are what they seem."""
    if "\\" in text.chars:
        text = _Printer(text, latex).printed()
    if latex:
        braced = text
        text = text.sub(_BRACE, lambda found: braced.group(found) if found[1] else _without_brace(found))
        text = text.sub(r"(?<!\\)~", " ").sub(r"(?m)^ +", "")
    text = _with_lists(_with_regions(_without_undecided(text, page), page))
    return text.sub(rf"(?m)^##### {commands.UNTITLED_FRAME}\s+(?=^##### )", "")


def _without_brace(brace: re.Match[str]) -> str:
    """The argument of a command that is not known is read as prose, apart from its name."""
    before = brace.string[max(0, brace.start() - 40) : brace.start()]
    return " " if brace[0] == "{" and re.search(r"\\[A-Za-z]+\Z|\}\Z", before) else ""


class _Printer:
    def __init__(self, text: Text, latex: bool) -> None:
        self._stream, self._latex = Stream(text), latex
        self._endings: list[tuple[str, str]] = []
        """Each open environment, with what its end prints."""

    def printed(self) -> Text:
        while token := self._stream.copy_until(self._acts):
            if token.chars in (r"\begin", r"\@begin"):
                self._begin(token)
            elif token.chars in (r"\end", r"\@end"):
                self._end(token)
            elif token.chars in (r"\part", r"\subpart") and any(name == "parts" for name, _ in self._endings):
                self._stream.bracketed("[", "]")
                self._stream.output.append(token.reworded(commands.ITEM))
            elif token.chars in COMMANDS:
                self._print(COMMANDS[token.chars], token)
            else:
                letter = self._stream.argument().chars.lstrip("\\")
                self._stream.output.append(
                    token.reworded(unicodedata.normalize("NFC", letter + _ACCENTS[token.chars[1:]]))
                )
            if self._stream.work > 2 * MAX_EXPANDED_CHARACTERS:
                raise UserError(f"{token.chars} is nested past the limit of {MAX_EXPANDED_CHARACTERS:,} characters")
        return joined(self._stream.output)

    def _acts(self, name: str) -> bool:
        known = name in COMMANDS or name in (r"\begin", r"\end", r"\@begin", r"\@end", r"\subpart")
        return known or (self._latex and name[1:] in _ACCENTS)

    def _print(self, macro: Macro, call: Text, environment: str = "") -> None:
        arguments = [_given(each) for each in macro.arguments(self._stream, call, environment)]
        printed = macro.expansion(arguments, call.starts[0], self._stream.end)
        if "\\" in printed.chars:
            self._stream.push(printed)
        else:
            self._stream.output.append(printed)

    def _begin(self, token: Text) -> None:
        name = self._stream.argument().chars
        if kind := KIND_OF.get(name.rstrip("*").lower()):
            self._stream.bracketed("<", ">")
            self._block(name, kind, self._stream.bracketed("[", "]") or NOTHING, token)
        elif name in _BOXES:
            self._stream.bracketed("<", ">")
            self._box(name, self._stream.bracketed("{", "}") or NOTHING, token)
        else:
            environment = ENVIRONMENTS.get(name) or ENVIRONMENTS.get(name.rstrip("*"), OTHER_ENVIRONMENT)
            self._endings.append((name, environment.end.body))
            self._print(environment.begin, token, name)

    def _box(self, name: str, title: Text, token: Text) -> None:
        """A titled box of a slide is a theorem if its title says so."""
        word = re.match(r"\s*([A-Za-z]+)[\s.:]*", title.chars)
        if word and (kind := kind_in(word[1])):
            self._block(name, kind, title[word.end() :].strip("() "), token)
        else:
            self._endings.append((name, "\n\n"))
            self._stream.push(Macro("\n\n**#1**\n\n" if title else "\n\n").expansion([title], *token.extent))

    def _block(self, name: str, kind: str, title: Text, token: Text) -> None:
        self._endings.append((name, f"\n\n{END_PROOF if kind in PROOFS else END_STATEMENT}\n\n"))
        title = title.sub(NO_VALUE, "").sub(r"\s+", " ").unwrap(r"\A\{(.*)\}\Z").sub(rf"(?i)\A\s*{kind}\b", "").strip()
        form = "#2.** #1 " if len(title) > LONGEST_TITLE else " (#1)#2.** " if title else "#2.** "
        label = self._stream.match(_LABEL) or NOTHING
        self._stream.match(re.compile(""))
        opening = Macro(f"\n\n{BEGIN_STATEMENT}**{kind.title()}{form}")
        self._stream.push(opening.expansion([title, label], *token.extent))

    def _end(self, token: Text) -> None:
        name, printed = self._stream.argument().chars, ""
        while any(name == each for each, _ in self._endings[-20:]):
            closed, ending = self._endings.pop()
            printed += ending
            if closed == name:
                break
        else:
            printed = "\n\n"
        self._stream.output.append(token.reworded(printed))


def _given(argument: Text) -> Text:
    return NOTHING if argument.chars == NO_VALUE else argument


def _outermost(text: Text, marks: re.Pattern[str], closer: str) -> list[tuple[int, int]]:
    """The ranges between marks that open and close. One that is never closed is its opening mark alone."""
    ranges, opened = list[tuple[int, int]](), []
    for mark in marks.finditer(text.chars):
        if mark[0] != closer:
            opened.append(mark.start())
        elif opened:
            start = opened.pop()
            while ranges and ranges[-1][0] > start:
                ranges.pop()
            ranges.append((start, mark.end()))
    return ranges


def _without_undecided(text: Text, page: Page) -> Text:
    """Branches that only set the layout are dropped. Otherwise there is no telling which words are printed."""
    cause = "only running TeX could tell which branch of this conditional is printed"
    edits = [
        (start, end, page.gap(text[start:end], cause) if _WORD.search(text.chars, start, end) else "")
        for start, end in _outermost(text, _UNDECIDED, commands.END_UNDECIDED)
    ]
    return text.splice(edits).sub(_UNDECIDED, "")


def _with_regions(text: Text, page: Page) -> Text:
    edits: list[tuple[int, int, Text | str]] = []
    for start, end in _outermost(text, _REGION, commands.END_REGION):
        region, kind = text[start:end], text.chars[start]
        page.list_formulas(region.chars, code=kind in (commands.BEGIN_PROGRAM, commands.BEGIN_PICTURE))
        if kind == commands.BEGIN_HEADING:
            region = region.sub(r"\s+", " ").sub(rf"(?<=#) ?{commands.END_REGION}", f" {commands.UNTITLED_FRAME}")
        elif kind == commands.BEGIN_STRUCK:
            slots = region.sub(f"(?:(?!{SLOT})[^{GAP}])+", " ").strip()
            region = region[:1].reworded(BEGIN_ASIDE) + slots + END_ASIDE if slots else slots
        elif kind == commands.BEGIN_PICTURE:
            region = region.sub(f"(?:(?!{SLOT})[^{GAP}])+", "\n\n")
        elif kind == commands.BEGIN_PROGRAM:
            region = region.sub(r"\\(?!label|[a-z]*ref)(?:[A-Za-z]+)?", "\n\n")
        edits.append((start, end, region.sub("&", ";")))
    return text.splice(edits).sub(_REGION, "")


def _with_lists(text: Text) -> Text:
    depth = 0

    def printed(mark: re.Match[str]) -> str:
        nonlocal depth
        if mark[0][0] == commands.ITEM:
            return f"\n{'  ' * max(0, min(depth, 10) - 1)}- "
        depth = depth + 1 if mark[0][0] == commands.OPEN_LIST else max(0, depth - 1)
        return "\n\n" if depth else f"\n\n{END_LIST}\n\n"

    return text.sub(_LIST_MARK, printed)
