"""Which problem does a file, or a part of one, answer?"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from proofcheck.grading.assignment import Problem

_KEYWORD = r"(?:problem|question|exercise|task|prob|ex|q|p|(?:solution|answer)(?: (?:to|of|for))?)"
_NUMBER = r"(\d+(?:\.\d+)?(?: ?\(?[a-h]\b\)?)?)"
_NUMBERED = re.compile(rf"(?<![a-z]){_KEYWORD}[ .#~_-]*{_NUMBER}")
_HEADING = re.compile(
    r"#{1,6}\s+(?P<markdown>.+)"
    r"|(?:\\(?:noindent|newpage|clearpage|item|medskip|bigskip)\s*)*"
    r"(?:\\(?:(?:sub)*section|paragraph|textbf|underline)\*?\{|\{\\(?:bf|bfseries)\b)(?P<latex>[^}]*)\}.*"
    r"|(?:\*\*|__)(?P<bold>.+?)(?:\*\*|__).*"
)
_ENVIRONMENT = re.compile(
    r"\\(?:begin\{)?(?:problem|question|exercise|homeworkproblem)\b\*?\}?(?:[\[{](?P<label>[^]}]*)[]}])?"
)
_PLAIN_HEADING = re.compile(rf"[=*\s-]*{_KEYWORD}[ #~]*{_NUMBER}\s*(?:$|[.:)(=*–—-])")
_LIST_NUMBER = re.compile(r"\(?(\d+)[.)](?:\s|$)")
_INPUT = re.compile(r"\\(?:input|include)\{([^}]+)\}")
_SHARED_LINE = re.compile(r"\s*\\(?:(?:re)?newcommand|def\b|DeclareMathOperator|DeclarePairedDelimiter|end\{document)")


class Names:
    """The ways in which students refer to an assignment's problems."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.ids = [problem.id for problem in problems]
        written = [re.search(r"\d.*", problem.id.casefold()) for problem in problems]
        numbers = [_number(match[0]) for match in written if match]
        if len(set(numbers)) < len(problems):
            numbers = [str(position) for position in range(1, len(problems) + 1)]
        self._by_number = dict(zip(numbers, self.ids, strict=True))
        self._by_name = {
            _words(name): problem.id for problem in problems for name in (problem.id, problem.title) if _words(name)
        }

    def in_title(self, title: str) -> str | None:
        """The one problem that a file name or heading names outright."""
        named = {self.numbered(number) for number in _NUMBERED.findall(title.casefold().replace("_", " "))} - {None}
        words = _words(title)
        named = named or {
            problem
            for name, problem in self._by_name.items()
            if not name.isdigit() and (name == words or (len(name) > 3 and f" {name} " in f" {words} "))
        }
        return named.pop() if len(named) == 1 else None

    def numbered(self, number: str) -> str | None:
        return self._by_number.get(_number(number)) or self._by_number.get(_number(re.sub(r"[a-z]", "", number)))

    def of_file(self, path: PurePosixPath) -> str | None:
        """Canvas adds -1, -2 to a name that is handed in again, and browsers add (1)."""
        stem = re.sub(r"(-\d+| ?\(\d+\))$", "", path.stem)
        for name in (path.stem, stem, *reversed(path.parts[:-1])):
            bare = re.fullmatch(rf"(?:[a-z]+ ?\d+[ _-])?{_NUMBER}", name.casefold())
            if problem := self.in_title(name) or (bare and self.numbered(bare[1])):
                return problem
        return None


def split(text: str, names: Names, *, by_order: bool) -> dict[str, str]:
    """For each problem with a heading, the text with the other problems' lines blanked, so that line numbers stay.

    With `by_order`, headings that name no problem count too, if there is exactly one for each.
    """
    lines = text.split("\n")
    starts = _named_headings(lines, names) or (_headings_in_order(lines, names) if by_order else {})
    owners: list[str | None] = []
    for position in range(len(lines)):
        owners.append(starts.get(position, owners[-1] if owners else None))
    shared = _shared_lines(lines)
    return {
        problem: "\n".join(
            line if owner in (None, problem) or keep else ""
            for line, owner, keep in zip(lines, owners, shared, strict=True)
        )
        for problem in dict.fromkeys(starts.values())
        if problem in names.ids
    }


def included_files(text: str) -> list[str]:
    """The names that the text passes to \\input, without `.tex`."""
    return [name.removeprefix("./").removesuffix(".tex") for name in _INPUT.findall(re.sub(r"(?<!\\)%.*", "", text))]


def _named_headings(lines: Sequence[str], names: Names) -> dict[int, str]:
    """A heading for a problem that the assignment lacks still ends the section before it."""
    named: dict[int, str] = {}
    numbered: dict[int, tuple[str, bool]] = {}
    for position, line in enumerate(lines):
        line = " ".join(line.split()).casefold()[:300]
        title = _title(line, lines[position + 1] if position + 1 < len(lines) else "")
        if (included := included_files(line)) and (problem := names.of_file(PurePosixPath(f"{included[0]}.tex"))):
            named[position] = problem
        elif title is None:
            continue
        elif problem := names.in_title(title):
            named[position] = problem
        elif _PLAIN_HEADING.match(title) and len(title.split()[0]) > 4:
            named[position] = ""
        elif (bare := re.fullmatch(rf"\(?{_NUMBER}[.):]*( .*)?", title)) and (problem := names.numbered(bare[1])):
            numbered[position] = (problem, not bare[2])
    # "1. Base case" under "Problem 2" is no problem's heading, nor is a number that comes twice.
    counts = [*named.values(), *(problem for problem, alone in numbered.values() if alone or not named)]
    kept = {at: problem for at, (problem, alone) in numbered.items() if alone or not named}
    if any(counts.count(problem) > 1 for problem in kept.values()):
        kept = {}
    return dict(sorted((named | kept).items()))


def _title(line: str, next_line: str) -> str | None:
    if heading := _HEADING.fullmatch(line):
        return (heading["markdown"] or heading["latex"] or heading["bold"] or "").strip(" *#")
    if (environment := _ENVIRONMENT.match(line)) and environment["label"]:
        return environment["label"]
    if line and re.fullmatch(r"\s*(===+|---+)\s*", next_line):
        return line
    plain = _PLAIN_HEADING.match(line)
    return plain[0].strip(" =*-") if plain and not re.match(r"[pq] ?\d+ ?[=(*.-] ?[\w(\\]", line) else None


def _headings_in_order(lines: Sequence[str], names: Names) -> dict[int, str]:
    for pattern in (_ENVIRONMENT, re.compile(r"\\section\{"), _LIST_NUMBER):
        found = {position: match for position, line in enumerate(lines) if (match := pattern.match(line.casefold()))}
        in_order = pattern is not _LIST_NUMBER or [names.numbered(match[1]) for match in found.values()] == names.ids
        if len(found) == len(names.ids) and in_order:
            return dict(zip(found, names.ids, strict=True))
    return {}


def _shared_lines(lines: Sequence[str]) -> list[bool]:
    """A macro serves every later section, wherever it is defined."""
    shared, depth = [], 0
    for line in lines:
        shared.append(depth > 0 or bool(_SHARED_LINE.match(line)))
        depth = depth + line.count("{") - line.count("}") if shared[-1] else 0
    return shared


def _number(text: str) -> str:
    return re.sub(r"[ ()]", "", text).replace("_", ".").replace("-", ".").lstrip("0")


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
