"""One student's answer to each problem, found among their files."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.sections import Names, included_files, split
from proofcheck.grading.collect.uploads import ANSWER_SUFFIXES, Upload

MAX_FILES = 300  # From one student. A LaTeX project with its figures has a few dozen.
NOTHING = "nothing"
"""Stands for the hash of an answer that was not handed in."""
_AWAITS_A_NUMBER = re.compile(r"(?i)(?<![a-z])(?:problem|question|prob|[pq])$")
"""A name such as problem-2 was typed whole, where solution-2 may be the third upload of a file called solution."""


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
    return _answers(files, Names(problems))


def first_hashes(files: Sequence[Upload], problems: Sequence[Problem]) -> dict[str, str]:
    """The hashes by which the decisions of release 0.1.0 know these answers. It took Canvas's -1 as part of a name."""
    found = find_answers([replace(file, from_canvas=False) for file in files], problems)
    return {problem: answer.hash for problem, answer in found.items()}


def _answers(files: Sequence[Upload], names: Names) -> dict[str, Answer]:
    named = {file.path: _named(file, files, names) for file in files}
    included = {other.path for file in files for other in _includes(file, file.text or "", files).values()}
    texts: dict[str, list[tuple[Upload, str]]] = {problem: [] for problem in names.ids}
    unused = []
    for file in files:
        if file.path in included or file.path.suffix.lower() == ".sty":
            continue
        sections = _sections(file, named[file.path], names)
        for problem, text in sections.items():
            texts[problem].append((file, text))
        if not sections:
            unused.append(file)
    answers = {}
    for problem, found in texts.items():
        # A file named for the problem comes before a part of another file that a heading gives to it.
        own = [(file, text) for file, text in found if named[file.path] in (problem, None)] or found
        unread = [file for file in unused if named[file.path] in (problem, None)]
        # hw-1.pdf and hw-2.pdf may also be two attempts at the whole assignment.
        unread = unread or [file for file in unused if _surely_named(file, names) is None]
        answers[problem] = _chosen(own, files) if own else _absent(unread, [f for f in files if f not in unused])
    return answers


def _named(file: Upload, files: Sequence[Upload], names: Names) -> str | None:
    """The problem that a file is named for. The -2 of Canvas's hw-2.md counts only beside an hw-1.md and no hw.md."""
    series = {other.path for other in files if other.unnumbered == file.unnumbered}
    if len(series) > 1 and file.unnumbered not in series and not split(file.text or "", names, by_order=True):
        return names.of_file(file.path)
    return _surely_named(file, names)


def _surely_named(file: Upload, names: Names) -> str | None:
    return names.of_file(file.path if _AWAITS_A_NUMBER.search(file.unnumbered.stem) else file.unnumbered)


def _sections(file: Upload, named: str | None, names: Names) -> dict[str, str]:
    if file.text is None or not file.text.strip() or file.path.suffix.lower() not in ANSWER_SUFFIXES:
        return {}
    sections = split(file.text, names, by_order=named is None and len(names.ids) > 1)
    if named is None and len(names.ids) == 1 and not sections and file.unnumbered.stem.casefold() != "readme":
        named = names.ids[0]
    return {named: file.text} if named and not (len(sections) > 1 and named in sections) else sections


def _chosen(found: Sequence[tuple[Upload, str]], files: Sequence[Upload]) -> Answer:
    answers = {}
    for file, text in found:
        includes = tuple((str(path), other.text or "") for path, other in _includes(file, text, files).items())
        digest = _hash(map(_wording, [text, *(included for _, included in includes)]))
        answers[digest] = Answer(hash=digest, file=str(file.path), text=text, includes=includes)
    if len(answers) == 1:
        return next(iter(answers.values()))
    listed = ", ".join(answer.file for answer in answers.values())
    return Answer(hash=_hash(sorted(answers)), file=listed, fault=f"several files answer this problem: {listed}")


def _absent(unread: Sequence[Upload], read: Sequence[Upload]) -> Answer:
    """An answer is missing only if no file that went unread might hold it."""
    typed = {file.path.with_suffix("") for file in read}
    doubtful = [
        file
        for file in unread
        if (file.fault or (file.text or "").strip())
        and not (file.path.suffix.lower() == ".pdf" and file.path.with_suffix("") in typed)
    ]
    if not doubtful:
        return Answer()
    faults = (f"{file.path} {file.fault or 'names no problem, in its name or in a heading'}" for file in doubtful)
    listed = ", ".join(str(file.path) for file in doubtful)
    return Answer(hash=_hash(file.digest for file in doubtful), file=listed, fault="; ".join(faults))


def _includes(main: Upload, text: str, files: Sequence[Upload]) -> dict[PurePosixPath, Upload]:
    """The files that the text reads with \\input, under the paths by which it asks for them."""
    found: dict[PurePosixPath, Upload] = {}
    wanted = included_files(text) if main.path.suffix.lower() == ".tex" else []
    for name in wanted:
        path, others = main.path.parent / name, [file for file in files if file.text and file != main]
        renamed = [file for file in others if file.unnumbered.with_suffix("") == path]
        exact = [file for file in others if file.path.with_suffix("") == path]
        for file in exact or renamed * (len(renamed) == 1):
            if file not in found.values():
                found[file.path if exact else file.unnumbered] = file
                wanted += included_files(file.text or "")
    return found


def _wording(text: str) -> str:
    """What a decision is tied to. Stored decisions depend on this and on `_hash`, so neither may ever change."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _hash(parts: Iterable[str]) -> str:
    """The letter in front keeps a spreadsheet from reading 1234e567 as a number."""
    return "h" + hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
