"""Macros and environments: how each takes its arguments, and what it writes with them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, cached_property

from proofcheck.reading.source.tex.stream import NOTHING, TOKEN, Stream, joined
from proofcheck.reading.source.text import Text

NO_VALUE, TRUE, FALSE = "-NoValue-", r"\BooleanTrue", r"\BooleanFalse"

_LENGTH = r"[-+]?\s*(?:[\d.]*\s*\\[A-Za-z@]+|[\d.]+ ?(?:true ?)?(?:pt|em|ex|[cm]m|in|[bs]p|mu|pc|fil+)?)"
LENGTH = re.compile(rf"=?\s*{_LENGTH}(?:\s*(?:plus|minus)\s*{_LENGTH}){{0,2}}")


class Kind(Enum):
    MANDATORY = auto()
    OPTIONAL = auto()
    FLAG = auto()
    DELIMITED = auto()
    EMBELLISHMENT = auto()
    BODY = auto()
    LENGTH = auto()


@dataclass(frozen=True)
class Parameter:
    kind: Kind
    opener: str = ""
    closer: str = ""
    default: str = NO_VALUE


@dataclass(frozen=True)
class Macro:
    body: str
    parameters: tuple[Parameter, ...] = ()
    prefix: str = ""
    """What must follow its name, as the bracket of \\def\\f(#1)."""
    final: bool = False
    """Made by \\let from a built-in command, which keeps its meaning even if it is then redefined."""
    placed: Text | None = None
    """The body with its own places, if it is a part of the document that was set aside to be printed later."""

    @cached_property
    def _parts(self) -> list[str]:
        return re.split(r"(?<!\\)#([1-9#])", self.body)

    def arguments(self, stream: Stream, call: Text, environment: str = "") -> list[Text]:
        for token in TOKEN.findall(self.prefix):
            stream.accept(token)
        found: dict[int, Text | str] = {}
        scripts = {each.opener: n for n, each in enumerate(self.parameters) if each.kind is Kind.EMBELLISHMENT}
        for n, parameter in enumerate(self.parameters):
            if parameter.kind is not Kind.EMBELLISHMENT:
                value = _argument(parameter, stream, environment)
                found[n] = parameter.default if value is None else value
                continue
            while (script := scripts.pop(stream.peek(), None)) is not None:
                stream.token()
                found[script] = stream.argument()
        values = [found.get(n, parameter.default) for n, parameter in enumerate(self.parameters)]
        return [call.reworded(value) if isinstance(value, str) else value for value in values]

    def size(self, arguments: Sequence[Text]) -> int:
        """An upper bound on the length of the expansion."""
        return len(self.body) + len(self._parts) // 2 * max(map(len, arguments), default=0)

    def expansion(self, arguments: Sequence[Text], start: int, end: int) -> Text:
        """The body stands for the call, which runs from `start` to `end`; each argument keeps its own place."""
        if self.placed is not None:
            return self.placed
        parts = []
        for n, part in enumerate(self._parts):
            if n % 2 and part != "#" and int(part) <= len(arguments):
                parts.append(arguments[int(part) - 1])
            else:
                parts.append(Text.standing_for("#" if n % 2 else part, start, max(start + 1, end)))
        return joined(parts)


def _argument(parameter: Parameter, stream: Stream, environment: str) -> Text | str | None:
    match parameter.kind:
        case Kind.OPTIONAL:
            return stream.bracketed(parameter.opener, parameter.closer)
        case Kind.FLAG:
            return TRUE if stream.accept(parameter.opener) else FALSE
        case Kind.DELIMITED:
            return stream.delimited(parameter.closer)
        case Kind.BODY:
            return stream.environment_body(environment) or NOTHING
        case Kind.LENGTH:
            return stream.match(LENGTH) or NOTHING
    return stream.argument()


@cache
def signature(specification: str) -> tuple[Parameter, ...]:
    """The parameters that a \\NewDocumentCommand declares, with L for a length that is written without braces."""
    stream, parameters = Stream(Text.original(specification)), []
    while letter := stream.token().chars:
        if letter in "mvbL":
            parameters.append(Parameter({"b": Kind.BODY, "L": Kind.LENGTH}.get(letter, Kind.MANDATORY)))
        elif letter in "st":
            parameters.append(Parameter(Kind.FLAG, "*" if letter == "s" else stream.argument().chars))
        elif letter in "oOgGdDrR":
            pair = {"o": "[]", "g": "{}"}.get(letter.lower()) or (stream.argument().chars, stream.argument().chars)
            default = stream.argument().chars if letter.isupper() else NO_VALUE
            parameters.append(Parameter(Kind.OPTIONAL, pair[0], pair[1], default))
        elif letter in "eE":
            signs = TOKEN.findall(stream.argument().chars.replace(" ", ""))
            defaults = Stream(stream.argument() if letter == "E" else NOTHING)
            for sign in signs:
                default = defaults.argument().chars if defaults.peek() else NO_VALUE
                parameters.append(Parameter(Kind.EMBELLISHMENT, sign, default=default))
        elif letter == "u":
            parameters.append(Parameter(Kind.DELIMITED, closer=stream.argument().chars))
        elif letter in ">=":
            stream.argument()
    return tuple(parameters)


def counted(count: Text | None, default: Text | None) -> tuple[Parameter, ...]:
    """The parameters that a \\newcommand declares."""
    parameters = signature("m" * int(count.chars)) if count and re.fullmatch(r" *[0-9] *", count.chars) else ()
    if default is None or not parameters:
        return parameters
    return (Parameter(Kind.OPTIONAL, "[", "]", default.chars), *parameters[1:])


def patterned(body: str, pattern: str) -> Macro:
    """The macro that a \\def declares."""
    prefix, *closers = (part.strip() for part in re.split(r"#[1-9]", pattern))
    parameters = (Parameter(Kind.DELIMITED, closer=each) if each else Parameter(Kind.MANDATORY) for each in closers)
    return Macro(body, tuple(parameters), prefix)


@dataclass(frozen=True)
class Environment:
    begin: Macro
    end: Macro


@dataclass
class Definitions:
    """Macros are named with their backslash, and environments without."""

    macros: dict[str, Macro] = field(default_factory=dict)
    environments: dict[str, Environment] = field(default_factory=dict)
    packages: set[str] = field(default_factory=set)
