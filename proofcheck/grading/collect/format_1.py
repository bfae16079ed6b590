"""The hash that release 0.1.0 gave to each answer, by which its stored decisions know them.

This is that release's way of cutting files into answers. It decides no outcome, and must never change.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.hashes import NOTHING, hash_of, hash_of_texts
from proofcheck.grading.collect.uploads import Upload

_SUFFIXES = (".md", ".markdown", ".txt", ".tex", ".ipynb")
_MAX_FILES = 300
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


def first_hashes(files: Sequence[Upload], problems: Sequence[Problem]) -> dict[str, str]:
    if len(files) > _MAX_FILES:
        return {each.id: hash_of(file.digest for file in files) for each in problems}
    names = _Names(problems)
    included = {other.path for file in files for other in _includes(file, file.text or "", files)}
    mains = [file for file in files if file.path not in included and file.path.suffix.lower() != ".sty"]
    sections = {file: _sections(file, names) for file in mains}
    unused = [file for file in mains if not sections[file]]
    typed = {file.path.with_suffix("") for file in files if file not in unused}

    def hash_for(problem: str) -> str:
        fitting = [file for file in mains if names.of_file(file.path) in (problem, None)]
        found = [file for file in mains if problem in sections[file]]
        texts = ((file, sections[file][problem]) for file in [each for each in found if each in fitting] or found)
        hashes = {
            hash_of_texts([text, *(each.text or "" for each in _includes(file, text, files))]) for file, text in texts
        }
        if hashes:
            return hashes.pop() if len(hashes) == 1 else hash_of(sorted(hashes))
        doubtful = [
            file.digest
            for file in fitting
            if file in unused
            and (file.fault or (file.text or "").strip())
            and not (file.path.suffix.lower() == ".pdf" and file.path.with_suffix("") in typed)
        ]
        return hash_of(doubtful) if doubtful else NOTHING

    return {problem: hash_for(problem) for problem in names.ids}


def _sections(file: Upload, names: "_Names") -> dict[str, str]:
    if file.text is None or not file.text.strip() or file.path.suffix.lower() not in _SUFFIXES:
        return {}
    named = names.of_file(file.path)
    sections = _split(file.text, names, by_order=named is None and len(names.ids) > 1)
    if named is None and len(names.ids) == 1 and not sections and file.path.stem.casefold() != "readme":
        named = names.ids[0]
    return {named: file.text} if named and not (len(sections) > 1 and named in sections) else sections


def _includes(main: Upload, text: str, files: Sequence[Upload]) -> list[Upload]:
    found: list[Upload] = []
    wanted = _included_files(text) if main.path.suffix.lower() == ".tex" else []
    readable = [file for file in files if file.text and file.path.suffix.lower() in (*_SUFFIXES, ".sty")]
    for name in wanted:
        for file in readable:
            if file.path.with_suffix("") == main.path.parent / name and file not in (main, *found):
                found.append(file)
                wanted += _included_files(file.text or "")
    return found


class _Names:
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


def _split(text: str, names: _Names, *, by_order: bool) -> dict[str, str]:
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


def _included_files(text: str) -> list[str]:
    """The names that the text passes to \\input, without `.tex`."""
    return [name.removeprefix("./").removesuffix(".tex") for name in _INPUT.findall(re.sub(r"(?<!\\)%.*", "", text))]


def _named_headings(lines: Sequence[str], names: _Names) -> dict[int, str]:
    """A heading for a problem that the assignment lacks still ends the section before it."""
    named: dict[int, str] = {}
    numbered: dict[int, tuple[str, bool]] = {}
    for position, line in enumerate(lines):
        line = " ".join(line.split()).casefold()[:300]
        title = _title(line, lines[position + 1] if position + 1 < len(lines) else "")
        if (included := _included_files(line)) and (problem := names.of_file(PurePosixPath(f"{included[0]}.tex"))):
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


def _headings_in_order(lines: Sequence[str], names: _Names) -> dict[int, str]:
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
