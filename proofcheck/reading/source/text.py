"""Text that remembers where each character came from, through cutting, joining and rewriting."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True, eq=False, slots=True)
class Text:
    """Character n of `chars` stands for the source from offset `starts[n]` up to `ends[n]`."""

    chars: str
    starts: array[int]
    ends: array[int]

    @staticmethod
    def original(chars: str, offset: int = 0) -> Text:
        stop = offset + len(chars)
        return Text(chars, array("i", range(offset, stop)), array("i", range(offset + 1, stop + 1)))

    @staticmethod
    def standing_for(chars: str, start: int, end: int) -> Text:
        return Text(chars, array("i", [start]) * len(chars), array("i", [end]) * len(chars))

    @staticmethod
    def join(parts: Iterable[Text]) -> Text:
        chars, starts, ends = [], array("i"), array("i")
        for part in parts:
            chars.append(part.chars)
            starts.extend(part.starts)
            ends.extend(part.ends)
        return Text("".join(chars), starts, ends)

    def __len__(self) -> int:
        return len(self.chars)

    def __getitem__(self, cut: slice) -> Text:
        return Text(self.chars[cut], self.starts[cut], self.ends[cut])

    def __add__(self, other: Text | str) -> Text:
        return Text.join([self, self[-1:].reworded(other) if isinstance(other, str) else other])

    @property
    def extent(self) -> tuple[int, int]:
        return (min(self.starts), max(self.ends)) if self.chars else (0, 0)

    def reworded(self, chars: str) -> Text:
        """Other characters, each of which stands for the whole of this text."""
        return Text.standing_for(chars, *self.extent)

    def widened(self, start: int, end: int) -> Text:
        """The same characters, of which the first and the last stand also for the markup around them."""
        if not self.chars:
            return self
        return Text(self.chars, array("i", [start]) + self.starts[1:], self.ends[:-1] + array("i", [end]))

    def group(self, match: re.Match[str], name: int | str = 0) -> Text:
        return self[slice(*match.span(name))] if match[name] else self[:0]

    def strip(self, chars: str | None = None) -> Text:
        return self[len(self) - len(self.chars.lstrip(chars)) : len(self.chars.rstrip(chars))]

    def splice(self, edits: Iterable[tuple[int, int, Text | str]]) -> Text:
        """Replace ranges, which come in order and do not overlap."""
        parts, done = [], 0
        for start, end, new in edits:
            parts += [
                self[done:start],
                self[start : max(end, start + 1)].reworded(new) if isinstance(new, str) else new,
            ]
            done = end
        return Text.join([*parts, self[done:]]) if parts else self

    def sub(self, pattern: str | re.Pattern[str], new: str | Callable[[re.Match[str]], Text | str]) -> Text:
        """As `re.sub`, except that a string is taken literally."""
        matches = re.finditer(pattern, self.chars)
        return self.splice((*match.span(), new if isinstance(new, str) else new(match)) for match in matches)

    def unwrap(self, pattern: str | re.Pattern[str]) -> Text:
        """Replace each match by the last group that took part in it."""
        return self.sub(pattern, lambda match: self.group(match, match.lastindex) if match.lastindex else "")


_BRACKETS = re.compile(r"\\.|[{}\[\]()]", re.DOTALL)
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_TOKEN = re.compile(r"\s*(\\[A-Za-z@]+|\\.|[^\s}])", re.DOTALL)
MAX_ARGUMENT = 20_000
"""Characters in one bracketed argument. Without a bound, each of many unclosed braces would scan the whole file."""


def group_end(chars: str, start: int) -> int | None:
    """The offset just past the bracket that closes the one at `start`."""
    opener, depth = chars[start], 0
    for match in _BRACKETS.finditer(chars, start, start + MAX_ARGUMENT):
        depth += (match[0] == opener) - (match[0] == _CLOSERS[opener])
        if depth == 0:
            return match.end()
    return None


def argument(text: Text, start: int) -> tuple[Text, int]:
    """The TeX argument at `start`, a braced group or one token, and the offset past it. Empty if there is none."""
    token = _TOKEN.match(text.chars, start)
    if token is None:
        return text[:0], start
    if token[1] != "{":
        return text.group(token, 1), token.end()
    end = group_end(text.chars, token.start(1))
    return (text[token.end() : end - 1], end) if end else (text[:0], min(len(text), start + MAX_ARGUMENT))


def optional_argument(text: Text, start: int) -> tuple[Text | None, int]:
    token = _TOKEN.match(text.chars, start)
    end = group_end(text.chars, token.start(1)) if token and token[1] == "[" else None
    return (text[token.end() : end - 1], end) if token and end else (None, start)


def rewrite_commands(text: Text, pattern: re.Pattern[str], arity: int, new: Callable[..., Text | str]) -> Text:
    """Replace each command that matches, with its arguments, by `new(match, *arguments)`. Inner ones are left."""
    edits, done = [], 0
    while match := pattern.search(text.chars, done):
        done, arguments = match.end(), []
        for _ in range(arity):
            found, done = argument(text, done)
            arguments.append(found)
        edits.append((match.start(), done, new(match, *arguments)))
    return text.splice(edits)
