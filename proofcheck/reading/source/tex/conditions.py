"""TeX's conditionals. A test gives None where only running TeX could decide it."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from proofcheck.reading.source.tex.macros import LENGTH, NO_VALUE, TRUE, Definitions, Macro
from proofcheck.reading.source.tex.stream import TOKEN, Stream
from proofcheck.reading.source.text import Text

_PRIMITIVES = {
    rf"\if{name}"
    for name in ("", "x", "true", "false", "num", "dim", "odd", "case", "cat", "defined", "csname", "void", "eof")
}
_RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_OPERAND = r"[-+]?(?:\d+|\\[A-Za-z@]+(?:\{[^{}]*\})?)"
_COMPARISON = re.compile(rf"{_OPERAND}\s*[<=>]\s*{_OPERAND}")
_NUMBER = re.compile(_OPERAND)
_UNDEFINED = (r"\undefined", r"\@undefined", r"\relax")
_ARGUMENT_TESTS: dict[str, Callable[[str], bool]] = {
    "IfValue": lambda argument: argument != NO_VALUE,
    "IfNoValue": lambda argument: argument == NO_VALUE,
    "IfBoolean": lambda argument: argument.strip() == TRUE,
    "IfBlank": lambda argument: not argument.strip(),
}
CHOICES = {rf"\{test}{branches}": (test, branches) for test in _ARGUMENT_TESTS for branches in ("TF", "T", "F")} | {
    rf"\{test}": (test, "TF")
    for test in ("ifthenelse", "@ifundefined", "ifstrequal", "IfStrEq", "IfSubStr", "@ifpackageloaded")
}
"""The conditionals that take their branches as arguments: the test of each, and the branches that it takes."""


@dataclass
class Conditions:
    definitions: Definitions
    expanded: Callable[[Text], str]

    def opens(self, name: str, following: str) -> bool:
        """Whether a \\fi belongs to this command. A package's own tests, such as \\iftoggle, take braces."""
        if macro := self.definitions.macros.get(name):
            return macro.final and macro.body.startswith(r"\if") and macro.body != r"\iff"
        return name in _PRIMITIVES or (name.startswith(r"\if") and name != r"\iff" and following != "{")

    def primitive(self, name: str, stream: Stream) -> bool | None:
        match name.removeprefix(r"\if"):
            case "true" | "mmode":
                return True
            case "false":
                return False
            case "defined":
                return stream.token().chars in self.definitions.macros
            case "csname":
                return self.name_in(stream) in self.definitions.macros
            case "x":
                return self._meaning(stream) == self._meaning(stream)
            case "":
                return self._same_start(stream)
            case "num":
                return self._compared(stream.match(_COMPARISON))
            case "dim":
                for pattern in (LENGTH, re.compile(r"\d*\s*[<=>]"), LENGTH):
                    stream.match(pattern)
        return None

    def number(self, stream: Stream) -> int | None:
        operand = stream.match(_NUMBER)
        digits = self.expanded(operand).strip() if operand else ""
        return int(digits) if re.fullmatch(r"[-+]?\d{1,9}", digits) else None

    def name_in(self, stream: Stream) -> str:
        """The command that is spelt out between \\csname and \\endcsname.

        Only letters are read back as one command, so any other character is spelt in letters.
        """
        name, _ = stream.take_until(lambda token: token == r"\endcsname")
        spelt = self.expanded(name).replace(" ", "") or "relax"
        return "\\" + re.sub(
            "[^A-Za-z@]", lambda sign: "@" + "".join(chr(97 + int(n)) for n in str(ord(sign[0]))), spelt
        )

    def choice(self, test: str, stream: Stream) -> bool | None:
        argument = stream.argument()
        match test:
            case "ifthenelse":
                return self._ifthen(Stream(argument))
            case "@ifundefined":
                return f"\\{self.expanded(argument)}" not in self.definitions.macros
            case "ifstrequal":
                return argument.chars == stream.argument().chars
            case "IfStrEq":
                return self.expanded(argument) == self.expanded(stream.argument())
            case "IfSubStr":
                return self.expanded(stream.argument()) in self.expanded(argument)
            case "@ifpackageloaded":
                return argument.chars in self.definitions.packages
        return _ARGUMENT_TESTS[test](argument.chars)

    def _meaning(self, stream: Stream) -> Macro | None:
        name = stream.token().chars
        if name in (r"\empty", r"\@empty"):
            return Macro("")
        return None if name in _UNDEFINED else self._meaning_of(name, stream)

    def _meaning_of(self, name: str, stream: Stream) -> Macro | None:
        """A command of which nothing is known equals itself, and counts as undefined beside \\undefined."""
        if name in self.definitions.macros:
            return self.definitions.macros[name]
        return None if name.startswith("\\") and stream.peek() in _UNDEFINED else Macro(name, final=True)

    def _same_start(self, stream: Stream) -> bool | None:
        """\\if compares two tokens after expanding. Authors mostly use it to see whether an argument is empty."""
        tokens: list[str] = []
        while len(tokens) < 2 and (token := stream.token()):
            if token.chars == r"\detokenize":
                tokens += list(stream.argument().chars[:1])
            elif token.chars in self.definitions.macros:
                tokens += TOKEN.findall(self.expanded(token))
            else:
                tokens.append(token.chars)
        return tokens[0] == tokens[1] if len(tokens) > 1 else None

    def _compared(self, comparison: Text | None) -> bool | None:
        found = comparison and re.fullmatch(r"\s*(-?\d{1,9})\s*([<=>])\s*(-?\d{1,9})\s*", self.expanded(comparison))
        return _RELATIONS[found[2]](int(found[1]), int(found[3])) if found else None

    def _ifthen(self, stream: Stream) -> bool | None:
        value: bool | None
        if comparison := stream.match(_COMPARISON):
            return None if stream.peek() else self._compared(comparison)
        match stream.token().chars:
            case r"\not" | r"\NOT":
                value = self._ifthen(stream)
                return None if value is None else not value
            case r"\equal":
                value = self.expanded(stream.argument()) == self.expanded(stream.argument())
            case r"\isempty":
                value = not stream.argument().chars.strip()
            case r"\isundefined":
                value = stream.argument().chars.strip() not in self.definitions.macros
            case r"\boolean":
                switch = self.definitions.macros.get(rf"\if{stream.argument().chars}")
                value = None if switch is None else switch.body == r"\iftrue"
            case _:
                return None
        return None if stream.peek() else value
