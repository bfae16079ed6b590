"""One student's answer to each problem, found among their files."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.sections import Names, included_files, split
from proofcheck.grading.collect.uploads import ANSWER_SUFFIXES, Upload

MAX_FILES = 300  # From one student. A LaTeX project with its figures has a few dozen.
NOTHING = "nothing"
"""Stands for the hash of an answer that was not handed in."""


@dataclass(frozen=True, kw_only=True)
class Answer:
    """It has `text` to judge, or a `fault` that sends it to review, or neither, and is missing."""

    hash: str = NOTHING
    file: str = ""
    text: str | None = None
    fault: str | None = None
    includes: tuple[tuple[str, str], ...] = ()
    """The path and text of each file that the answer reads with \\input, directly or not."""


def find_answers(files: Sequence[Upload], problems: Sequence[Problem]) -> dict[str, Answer]:
    if len(files) > MAX_FILES:
        fault = f"the submission is over the limit of {MAX_FILES} files"
        return {each.id: Answer(hash=_hash(file.digest for file in files), fault=fault) for each in problems}
    names = Names(problems)
    included = {other.path for file in files for other in _includes(file, file.text or "", files)}
    texts: dict[str, list[tuple[Upload, str]]] = {problem: [] for problem in names.ids}
    unused = []
    for file in files:
        if file.path in included or file.path.suffix.lower() == ".sty":
            continue
        sections = _sections(file, names)
        for problem, text in sections.items():
            texts[problem].append((file, text))
        if not sections:
            unused.append(file)
    return {
        problem: _chosen(problem, found, files, names) if found else _absent(problem, unused, files, names)
        for problem, found in texts.items()
    }


def _sections(file: Upload, names: Names) -> dict[str, str]:
    if file.text is None or not file.text.strip() or file.path.suffix.lower() not in ANSWER_SUFFIXES:
        return {}
    named = names.of_file(file.path)
    sections = split(file.text, names, by_order=named is None and len(names.ids) > 1)
    if named is None and len(names.ids) == 1 and not sections and file.path.stem.casefold() != "readme":
        named = names.ids[0]
    return {named: file.text} if named and not (len(sections) > 1 and named in sections) else sections


def _chosen(problem: str, found: Sequence[tuple[Upload, str]], files: Sequence[Upload], names: Names) -> Answer:
    """A file named for the problem comes before a part of another file that a heading gives to it."""
    own = [(file, text) for file, text in found if names.of_file(file.path) in (problem, None)] or found
    answers = {}
    for file, text in own:
        includes = tuple((str(other.path), other.text or "") for other in _includes(file, text, files))
        digest = _hash(map(_wording, [text, *(included for _, included in includes)]))
        answers[digest] = Answer(hash=digest, file=str(file.path), text=text, includes=includes)
    if len(answers) == 1:
        return next(iter(answers.values()))
    listed = ", ".join(answer.file for answer in answers.values())
    return Answer(hash=_hash(sorted(answers)), file=listed, fault=f"several files answer this problem: {listed}")


def _absent(problem: str, unused: Sequence[Upload], files: Sequence[Upload], names: Names) -> Answer:
    """An answer is missing only if no file that went unread might hold it."""
    typed = {file.path.with_suffix("") for file in files if file not in unused}
    doubtful = [
        file
        for file in unused
        if names.of_file(file.path) in (problem, None)
        and (file.fault or (file.text or "").strip())
        and not (file.path.suffix.lower() == ".pdf" and file.path.with_suffix("") in typed)
    ]
    if not doubtful:
        return Answer()
    faults = (f"{file.path} {file.fault or 'names no problem, in its name or in a heading'}" for file in doubtful)
    listed = ", ".join(str(file.path) for file in doubtful)
    return Answer(hash=_hash(file.digest for file in doubtful), file=listed, fault="; ".join(faults))


def _includes(main: Upload, text: str, files: Sequence[Upload]) -> list[Upload]:
    found: list[Upload] = []
    wanted = included_files(text) if main.path.suffix.lower() == ".tex" else []
    for name in wanted:
        for file in files:
            if file.path.with_suffix("") == main.path.parent / name and file.text and file not in (main, *found):
                found.append(file)
                wanted += included_files(file.text)
    return found


def _wording(text: str) -> str:
    """What a decision is tied to. Stored decisions depend on this and on `_hash`, so neither may ever change."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _hash(parts: Iterable[str]) -> str:
    """The letter in front keeps a spreadsheet from reading 1234e567 as a number."""
    return "h" + hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
