"""TeX's input stack: the rest of a file, with the expansions that are waiting to be read on top of it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from proofcheck.reading.source.text import Text

MAX_OPTIONAL = 5_000
"""Characters in an argument that is not in braces. Without a bound, each unclosed bracket would scan the whole file."""

COMMAND = re.compile(r"\\(?:[A-Za-z@]+|.)", re.DOTALL)
COMMAND_OR_BRACE = re.compile(r"\\(?:[A-Za-z@]+|.)|[{}]", re.DOTALL)
TOKEN = re.compile(r"\\(?:[A-Za-z@]+|.)|.", re.DOTALL)
NOTHING = Text.original("")

_SPACE = re.compile(r"\s*")
_ENDS_IN_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*\\[A-Za-z@]+\Z")


def joined(parts: Iterable[Text]) -> Text:
    """TeX joins tokens, not letters: \\alpha followed by x must not become \\alphax."""
    spaced: list[Text] = []
    for part in filter(None, parts):
        if spaced and part.chars[0].isalpha() and _ENDS_IN_COMMAND.search(spaced[-1].chars[-40:]):
            spaced.append(part[:1].reworded(" "))
        spaced.append(part)
    return Text.join(spaced)


@dataclass
class _Frame:
    text: Text
    at: int = 0

    @cached_property
    def closers(self) -> dict[int, int]:
        """The place of the brace that closes each opening one."""
        opened, closers = [], {}
        for token in COMMAND_OR_BRACE.finditer(self.text.chars):
            if token[0] == "{":
                opened.append(token.start())
            elif token[0] == "}" and opened:
                closers[opened.pop()] = token.start()
        return closers


class Stream:
    def __init__(self, text: Text) -> None:
        self._bottom = _Frame(text)
        self._frames = [self._bottom]
        self.output: list[Text] = []
        self.end = 0
        """The source offset past what was read last."""
        self.work = 0
        """Characters that were pushed or searched, for the caller to set a limit to."""

    @property
    def depth(self) -> int:
        return len(self._frames)

    def push(self, text: Text) -> None:
        """Have this read next."""
        while self._frames and self._frames[-1].at >= len(self._frames[-1].text):
            self._frames.pop()
        self._frames.append(_Frame(text))
        self.work += len(text)

    def unwind(self) -> None:
        """Drop every expansion that is waiting."""
        self._frames = [frame for frame in self._frames[:1] if frame is self._bottom]

    def stop(self) -> None:
        self._frames.clear()

    def copy_until(self, wanted: Callable[[str], bool], pattern: re.Pattern[str] = COMMAND) -> Text | None:
        """Move the input to the output up to the next token that is wanted, and take that."""
        while self._frames:
            frame = self._frames[-1]
            for token in pattern.finditer(frame.text.chars, frame.at):
                if wanted(token[0]):
                    if token.start() > frame.at:
                        self.output.append(frame.text[frame.at : token.start()])
                    return self._take(token.start(), token.end())
            self.output.append(frame.text[frame.at :])
            self._frames.pop()
        return None

    def take_until(self, wanted: Callable[[str], bool], pattern: re.Pattern[str] = COMMAND) -> tuple[Text, Text | None]:
        """The input before the next token that is wanted, and that token."""
        output, self.output = self.output, []
        token = self.copy_until(wanted, pattern)
        taken, self.output = self.output, output
        return joined(taken), token

    def _take(self, start: int, stop: int, margin: int = 0) -> Text:
        frame = self._frames[-1]
        frame.at = stop
        if stop > start:
            self.end = frame.text.ends[stop - 1]
        return frame.text[start + margin : stop - margin]

    def _ahead(self) -> Iterator[tuple[_Frame, int]]:
        """The frame and place of the next character that is no space, if there is one in this paragraph."""
        for frame in reversed(self._frames):
            space = _SPACE.match(frame.text.chars, frame.at)
            if space is None or space[0].count("\n") > 1:
                return
            if space.end() < len(frame.text):
                yield frame, space.end()
                return

    def _enter(self, frame: _Frame) -> None:
        while self._frames[-1] is not frame:
            self._frames.pop()

    def peek(self) -> str:
        for frame, at in self._ahead():
            if token := TOKEN.match(frame.text.chars, at):
                return token[0]
        return ""

    def ahead(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.match(frame.text.chars, at) for frame, at in self._ahead())

    def match(self, pattern: re.Pattern[str]) -> Text | None:
        """Take what comes next, spaces apart, if it has this form."""
        for frame, at in self._ahead():
            if found := pattern.match(frame.text.chars, at):
                self._enter(frame)
                return self._take(*found.span())
        return None

    def token(self) -> Text:
        return self.match(TOKEN) or NOTHING

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.token())

    def argument(self) -> Text:
        """A group without its braces, or one token. Empty if there is neither."""
        for frame, at in self._ahead():
            if frame.text.chars[at] not in "{}":
                return self.token()
            if at in frame.closers:
                self._enter(frame)
                return self._take(at, frame.closers[at] + 1, margin=1)
        return NOTHING

    def bracketed(self, opener: str, closer: str) -> Text | None:
        if self.peek() != opener:
            return None
        return self.argument() if opener == "{" else self._up_to(closer, opener)

    def delimited(self, closer: str) -> Text | None:
        """All that comes before the closer, which is taken too."""
        return self._up_to(closer, None)

    def _up_to(self, closer: str, opener: str | None) -> Text | None:
        for frame, start in self._ahead():
            chars, nested, first = frame.text.chars, 0, None
            at = start = start + len(opener or "")
            while at < start + MAX_OPTIONAL and (token := TOKEN.match(chars, at)):
                if chars.startswith(closer, at) and len(token[0]) <= len(closer):
                    first = at if first is None else first
                    if not nested:
                        first = at
                        break
                    nested -= 1
                elif token[0] == "}":
                    break
                nested += token[0] == opener != closer
                at = frame.closers.get(at, at) + len(token[0])
                self.work += 1
            if first is not None:
                self._enter(frame)
                return self._take(start, first + len(closer))[: first - start]
        return None

    def environment_body(self, name: str, *, nests: bool = True) -> Text | None:
        """All up to the \\end of this environment, which is left to be read. None if it has no end."""
        depth = 1

        def closes(token: str) -> bool:
            nonlocal depth
            depth += nests if token.startswith(r"\begin") else -1
            return depth == 0

        body, end = self.take_until(closes, re.compile(rf"\\(?:begin|end)\s*\{{{re.escape(name)}\}}"))
        self.push(end or body)
        return body if end else None
