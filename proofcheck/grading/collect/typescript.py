"""A file with those that it includes, as one text in the order of print. Any part of it can be cut out in place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import TypeAlias

from proofcheck.grading.collect.uploads import Upload
from proofcheck.reading.source.markup import CONVERTED

Span: TypeAlias = tuple[int, int]

_INPUT = re.compile(r"\\(?:input|include|subfile)(?![A-Za-z])\s*(?:\{([^{}]+)\}|([\w./-]+))")
_PACKAGES = re.compile(r"\\(?:usepackage|RequirePackage|documentclass)\s*(?:\[[^]]*\])?\s*\{([^{}]+)\}")
_UNPRINTED_TEX = re.compile(
    r"\\begin\{(verbatim|lstlisting|minted|comment)\*?\}.*?\\end\{\1\*?\}|\\iffalse\b.*?\\fi\b|(?P<keep>\\.)|%[^\n]*",
    re.DOTALL,
)
_UNPRINTED_MARKDOWN = re.compile(r"^ *(```+|~~~+).*?^ *\1|<!--.*?-->", re.DOTALL | re.MULTILINE)
_DEFINITION = re.compile(
    r"^[ \t$]*\\(?:(?:re)?new(?:command|environment)|providecommand|[ge]?def\b|let\b|Declare[A-Z]|NewEnviron"
    r"|(?:Re)?[Nn]ewDocument|newtheorem|end\{document)",
    re.MULTILINE,
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


@dataclass(frozen=True)
class Inclusion:
    """`command` is the \\input, and `body` the text that it brings in, which directly follows it."""

    path: PurePosixPath
    command: Span
    body: Span


@dataclass(frozen=True)
class Excerpt:
    """The main file's text and each included one's, with all else blanked, so that lines keep their numbers."""

    text: str
    includes: tuple[tuple[str, str], ...]


class Typescript:
    def __init__(self, main: Upload, files: Sequence[Upload]) -> None:
        self.main, self._files = main, files
        self.is_latex = CONVERTED.get(suffix := main.path.suffix.lower(), suffix) == ".tex"
        self.inclusions: list[Inclusion] = []
        self.included: list[Upload] = []
        self.text = ""
        self.printed = ""
        """The same, with comments and code blanked."""
        self._pieces: dict[PurePosixPath, list[Span]] = {}
        self._add(main.path, main.text or "")
        named = {name.strip() for listed in _PACKAGES.findall(self.printed) for name in listed.split(",")}
        wanted = (main.path.parent / f"{name}{suffix}" for name in sorted(named) for suffix in (".sty", ".cls"))
        self._packages = {str(path): file.text or "" for path in wanted if (file := self._file(path))}

    def _add(self, path: PurePosixPath, text: str) -> None:
        printed = (_UNPRINTED_TEX if self.is_latex else _UNPRINTED_MARKDOWN).sub(_unless_kept, text)
        pieces, done = self._pieces.setdefault(path, []), 0

        def take(end: int) -> None:
            pieces.append((len(self.text), len(self.text) + end - done))
            self.text += text[done:end]
            self.printed += printed[done:end]

        for command in _INPUT.finditer(printed) if self.is_latex else ():
            asked = self.main.path.parent / (command[1] or command[2]).strip()
            paths = (each for each in (asked.with_name(f"{asked.name}.tex"), asked) if each not in self._pieces)
            for wanted in paths if asked.name and ".." not in asked.parts else ():
                if (file := self._file(wanted)) and file not in self.included:
                    take(command.end())
                    done, start = command.end(), len(self.text)
                    self.included.append(file)
                    self.text, self.printed = self.text + "\n", self.printed + "\n"
                    self._add(wanted, file.text or "")
                    self.text, self.printed = self.text + "\n", self.printed + "\n"
                    self.inclusions.append(Inclusion(wanted, (start - len(command[0]), start), (start, len(self.text))))
                    break
        take(len(text))

    def _file(self, path: PurePosixPath) -> Upload | None:
        """Under its own name, or else under the one that Canvas gave it."""
        others = [file for file in self._files if file.text is not None and file is not self.main]
        found = [file for file in others if file.path == path] or [file for file in others if file.unnumbered == path]
        return found[0] if len(found) == 1 else None

    @cached_property
    def body(self) -> Span:
        """What lies between \\begin{document} and \\end{document}."""
        opening, closing = (self.printed.find(f"\\{each}{{document}}") for each in ("begin", "end"))
        return opening + len(r"\begin{document}") if opening >= 0 else 0, closing if closing >= 0 else len(self.text)

    @cached_property
    def shared(self) -> list[Span]:
        """The preamble, and the definitions after it: a macro serves every later section, wherever it is defined."""
        spans = [(0, self.body[0])]
        for match in _DEFINITION.finditer(self.printed, self.body[0]):
            if match.start() >= spans[-1][1]:
                spans.append((match.start(), self._end_of_definition(match.start())))
        return spans

    def _end_of_definition(self, start: int) -> int:
        end = start
        while True:
            line_end = self.printed.find("\n", end) % (len(self.printed) + 1)
            brace = self.printed.find("{", end, line_end)
            if brace < 0:
                return line_end
            end = self.closing(brace)

    def closing(self, opening: int) -> int:
        """Just past the brace that closes the one at `opening`. One that is never closed encloses nothing."""
        return self._closings.get(opening, opening + 1)

    @cached_property
    def _closings(self) -> dict[int, int]:
        closings, unclosed = {}, []
        for brace in _BRACE.finditer(self.printed):
            if brace[0] == "{":
                unclosed.append(brace.start())
            elif brace[0] == "}" and unclosed:
                closings[unclosed.pop()] = brace.end()
        return closings

    def place(self, offset: int) -> tuple[str, int]:
        """The file and the line."""
        for path, pieces in self._pieces.items():
            if any(start <= offset <= end for start, end in pieces):
                return str(path), 1 + sum(self.text.count("\n", start, min(end, offset)) for start, end in pieces)
        return str(self.main.path), 1

    def excerpt(self, spans: Sequence[Span]) -> Excerpt:
        kept = [*self.shared, *spans]
        reached = [each for each in self.inclusions if self._only(kept, [each.body]).strip()]
        kept = without(kept, [each.command for each in self.inclusions]) + [each.command for each in reached]
        reached.sort(key=lambda each: each.command)
        includes = ((str(each.path), self._only(kept, self._pieces[each.path])) for each in reached)
        return Excerpt(self._only(kept, self._pieces[self.main.path]), (*includes, *self._packages.items()))

    def _only(self, kept: Sequence[Span], pieces: Sequence[Span]) -> str:
        def parts() -> Iterator[str]:
            for start, end in pieces:
                for gap_start, gap_end in without([(start, end)], kept):
                    yield self.text[start:gap_start]
                    gap, start = self.text[gap_start:gap_end], gap_end
                    yield "\n" * gap.count("\n")
                yield self.text[start:end]

        return "".join(parts())


def without(spans: Sequence[Span], removed: Sequence[Span]) -> list[Span]:
    left, cuts = [], sorted(removed)
    for start, end in spans:
        for cut_start, cut_end in cuts:
            if cut_start < end and cut_end > start:
                left.append((start, cut_start))
                start = cut_end
        left.append((start, end))
    return [(start, end) for start, end in left if start < end]


def _unless_kept(match: re.Match[str]) -> str:
    return match[0] if match.lastgroup == "keep" else re.sub(r"[^\n]", " ", match[0])
