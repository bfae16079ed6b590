"""The author's own commands, expanded in the order in which they are defined. TeX is never run."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from proofcheck.errors import UserError
from proofcheck.reading.source.files import Place
from proofcheck.reading.source.text import Text, argument, optional_argument

MAX_MACRO_DEPTH = 40
"""Macros within macros. Real preambles nest four or five deep; only a macro that calls itself comes near."""
MAX_EXPANSIONS = 100_000
MAX_EXPANDED_CHARACTERS = 4_000_000
"""Twice the longest document. Ten macros that each call the last ten times would write ten thousand million."""

_COMMAND = re.compile(r"\\([A-Za-z@]+|.)", re.DOTALL)
_PARAMETER = re.compile(r"#([1-9#])")
_NEW_COMMAND = {"newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"}
_DEF = re.compile(r"\s*\\([A-Za-z@]+|.)\s*((?:#[1-9])*)\s*(?=\{)")
_LET = re.compile(r"\s*\\([A-Za-z@]+)\s*=?\s*(\\[A-Za-z@]+|\\?\S)")
_SIZE = re.compile(r"\*|\[\\[Bb]igg?\]")


@dataclass(frozen=True)
class Macro:
    body: str
    arity: int = 0
    default: str | None = None
    """The value of the first argument, if that one is optional."""
    sized: bool = False
    """A paired delimiter, which may be followed by a star or a size."""
    final: bool = False
    """Made by \\let from a built-in command, which keeps its meaning even if it is then redefined."""


class Expander:
    def __init__(self, place: Callable[[int], Place]) -> None:
        self._place = place
        self._macros: dict[str, Macro] = {}
        self._expansions = self._characters = 0

    def expand(self, text: Text, depth: int = 0) -> Text:
        edits: list[tuple[int, int, Text | str]] = []
        done = 0
        while match := _COMMAND.search(text.chars, done):
            done = match.end()
            if match[1] in self._macros:
                expansion, done = self._call(text, match, depth)
                edits.append((match.start(), done, expansion))
            elif end := self._define(match[1], text, done + text.chars.startswith("*", done)):
                edits.append((match.start(), done := end, ""))
        return text.splice(edits)

    def _define(self, command: str, text: Text, at: int) -> int | None:
        """Record the definition that `command` begins, if it begins one, and return where it ends."""
        if command in ("def", "gdef", "edef") and (head := _DEF.match(text.chars, at)):
            body, at = argument(text, head.end())
            self._macros[head[1]] = Macro(body.chars, len(head[2]) // 2)
            return at
        if command == "let" and (alias := _LET.match(text.chars, at)):
            if alias[2] == r"\relax":
                self._macros.pop(alias[1], None)
            else:
                self._macros[alias[1]] = self._macros.get(alias[2][1:], Macro(alias[2], final=True))
            return alias.end()
        if command not in (*_NEW_COMMAND, "DeclareMathOperator", "DeclarePairedDelimiter"):
            return None
        name, at = argument(text, at)
        count, at = optional_argument(text, at)
        default, at = optional_argument(text, at)
        body, at = argument(text, at)
        if command == "DeclareMathOperator":
            macro = Macro(rf"\operatorname{{{body.chars}}}")
        elif command == "DeclarePairedDelimiter":
            right, at = argument(text, at)
            macro = Macro(rf"\left{body.chars} #1 \right{right.chars}", 1, sized=True)
        else:
            arity = int(count.chars) if count and re.fullmatch(r" *[0-9] *", count.chars) else 0
            macro = Macro(body.chars, arity, None if default is None else default.chars)
        key = name.chars.strip()[1:]
        if command != "providecommand" or key not in self._macros:
            self._macros[key] = macro
        return at

    def _call(self, text: Text, match: re.Match[str], depth: int) -> tuple[Text, int]:
        macro, at = self._macros[match[1]], match.end()
        arguments: list[Text] = []
        if macro.sized and (size := _SIZE.match(text.chars, at)):
            at = size.end()
        if macro.default is not None:
            first, at = optional_argument(text, at)
            arguments.append(text.group(match).reworded(macro.default) if first is None else first)
        while len(arguments) < macro.arity:
            found, at = argument(text, at)
            arguments.append(found)

        def value(parameter: re.Match[str]) -> Text | str:
            if parameter[1] == "#" or int(parameter[1]) > len(arguments):
                return "#"
            return _kept_apart(arguments[int(parameter[1]) - 1], macro.body[: parameter.start()])

        self._expansions += 1
        self._characters += len(macro.body) + macro.body.count("#") * max(map(len, arguments), default=0)
        self._check_limits(match[0], text.starts[match.start()], depth)
        body = text[match.start() : at].reworded(macro.body).sub(_PARAMETER, value)
        before = text.chars[max(0, match.start() - 30) : match.start()]
        return _kept_apart(body if macro.final else self.expand(body, depth + 1), before), at

    def _check_limits(self, name: str, offset: int, depth: int) -> None:
        if depth > MAX_MACRO_DEPTH:
            cause = f"calls itself, or nests past the limit of {MAX_MACRO_DEPTH} macros"
        elif self._expansions > MAX_EXPANSIONS:
            cause = f"passes the limit of {MAX_EXPANSIONS:,} macro expansions"
        elif self._characters > MAX_EXPANDED_CHARACTERS:
            cause = f"passes the limit of {MAX_EXPANDED_CHARACTERS:,} characters of macro expansion"
        else:
            return
        raise UserError(f"line {self._place(offset).line}: the macro {name} {cause}")


_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+\Z")


def _kept_apart(text: Text, before: str) -> Text:
    """TeX substitutes tokens, not letters: \\alpha followed by x must not become \\alphax."""
    if _ENDS_IN_COMMAND.search(text.chars[-30:]):
        text += " "
    return text[:1].reworded(" ") + text if text and _ENDS_IN_COMMAND.search(before) else text
