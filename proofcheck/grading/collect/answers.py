"""One student's answer to each problem, found among their files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.hashes import NOTHING as NOTHING
from proofcheck.grading.collect.hashes import hash_of, hash_of_texts
from proofcheck.grading.collect.names import Names, Target
from proofcheck.grading.collect.resemblance import RESEMBLES
from proofcheck.grading.collect.sections import Layout, Section
from proofcheck.grading.collect.typescript import Span, Typescript
from proofcheck.grading.collect.uploads import ANSWER_SUFFIXES, PACKAGE_SUFFIXES, Upload
from proofcheck.reading.source.files import Place

MAX_FILES = 300  # From one student. A LaTeX project with its figures has a few dozen.
MAX_GUESSES = 3  # Passages that are tried for one answer. Each costs as much as an answer does.
_AWAITS_A_NUMBER = re.compile(r"(?i)(?<![a-z])(?:problem|question|prob|[pq])$")
"""A name such as problem-2 was typed whole, where solution-2 may be the third upload of a file called solution."""


@dataclass(frozen=True, kw_only=True)
class Answer:
    """It has `text` to judge, or a `fault` that sends it to review, or neither, and is missing.

    With both, the text is a whole file in which it is not clear where the answer is.
    """

    hash: str = NOTHING
    file: str = ""
    text: str | None = None
    fault: str | None = None
    includes: tuple[tuple[str, str], ...] = ()
    """The path and text of each file that the answer reads with \\input, directly or not, and of its packages."""
    place: str = ""
    """Where it starts, in words."""
    guesses: tuple["Answer", ...] = ()
    """Passages of the text that may be the answer. One that is a proof earns its marks, and none is held against it."""
    originals: tuple[str, ...] = ()
    """The files that are not typed text, such as scans, and that are or may be this answer."""
    places: tuple[Place, ...] = ()
    """Where each line of the text stands, if the file is a PDF or a Word file."""


@dataclass(frozen=True)
class _Text:
    file: Upload
    layout: Layout
    named: Target | None
    sections: dict[str, Section]

    def answer(self, spans: Sequence[Span]) -> Answer:
        script = self.layout.script
        excerpt = script.excerpt(spans)
        first = next((at for start, end in spans if (at := end - len(script.printed[start:end].lstrip())) < end), 0)
        path, line = script.place(first)
        places, kept = self.file.places, {at for at, text in enumerate(excerpt.text.split("\n")) if text.strip()}
        return Answer(
            file=str(self.file.path),
            text=excerpt.text,
            includes=excerpt.includes,
            place=f"{path}, from {places[line - 1] if places else Place(line)}",
            places=tuple(place if at in kept else replace(place, crop=None) for at, place in enumerate(places)),
        )

    def hash(self, spans: Sequence[Span]) -> str:
        """A decision on a PDF or a Word file is tied to its bytes, since staff see more in it than is read."""
        if self.file.places:
            return hash_of([self.file.digest])
        excerpt = self.layout.script.excerpt(spans)
        return hash_of_texts([excerpt.text, *(text for _, text in excerpt.includes)])

    def readings(self, section: Section) -> list[Answer]:
        return [self.answer(spans) for spans in self.layout.readings(section)]

    def likely_readings(self, section: Section) -> list[Answer]:
        first, *likely = self.readings(section)
        return likely or [first]


def find_answers(files: Sequence[Upload], problems: Sequence[Problem]) -> dict[str, Answer]:
    if len(files) > MAX_FILES:
        fault = f"the submission is over the limit of {MAX_FILES} files"
        return {each.id: Answer(hash=hash_of(file.digest for file in files), fault=fault) for each in problems}
    names = Names(problems)
    typed = [file for file in files if (file.text or "").strip() and file.path.suffix.lower() in ANSWER_SUFFIXES]
    # A PDF beside its source is that source again.
    sources = {
        file.path.with_suffix(".pdf")
        for file in (*typed, *(f for f in files if f.places and f.path.suffix.lower() != ".pdf"))
    }
    files = [file for file in files if file.path not in sources]
    scripts = [Typescript(file, files) for file in typed]
    included = {file.path for script in scripts for file in script.included}
    mains = [script for script in scripts if script.main.path not in included] or scripts
    texts = [_text(Layout(script, names), files, names) for script in mains]
    converted = [_text(Layout(Typescript(file, []), names), files, names) for file in files if file.places]
    # What was converted may also hold an answer in a picture, or under a heading that was not recognised.
    unread = [
        file for file in files if file.places or (file.fault and file.path.suffix.lower() not in PACKAGE_SUFFIXES)
    ]
    places = {each.id: Target(whole, label) for whole, parts in names.parts.items() for label, each in parts.items()}
    answers = {}
    for problem in problems:
        target = places[problem.id]
        others = [file for file in unread if _fits(_named(file, files, names), target)]
        # hw-1.pdf and hw-2.pdf may also be two attempts at the whole assignment.
        others = others or [file for file in unread if _surely_named(file, names) is None]
        found = _found(problem, target, texts) or _found(problem, target, converted)
        answer = found or _unclear(problem, target, [*texts, *converted], others)
        answers[problem.id] = replace(answer, originals=tuple(str(file.path) for file in others))
    return answers


def _text(layout: Layout, files: Sequence[Upload], names: Names) -> _Text:
    file = layout.script.main
    in_a_series = _is_in_a_series(file, files) and not layout.sections(None)
    named = names.of_file(file.path) if in_a_series else _surely_named(file, names)
    sections = layout.sections(named)
    is_readme = file.unnumbered.stem.casefold() == "readme"
    if named is None and len(names.parts) == 1 and not sections and not is_readme and not layout.has_strays:
        sections = layout.sections(Target(*names.parts))
    return _Text(file, layout, named, sections)


def _fits(named: Target | None, target: Target) -> bool:
    return named in (None, target, Target(target.problem))


def _is_in_a_series(file: Upload, files: Sequence[Upload]) -> bool:
    """The -2 of Canvas's hw-2.md is a problem's number only beside an hw-1.md and no hw.md."""
    series = {other.path for other in files if other.unnumbered == file.unnumbered}
    return len(series) > 1 and file.unnumbered not in series


def _named(file: Upload, files: Sequence[Upload], names: Names) -> Target | None:
    return names.of_file(file.path) if _is_in_a_series(file, files) else _surely_named(file, names)


def _surely_named(file: Upload, names: Names) -> Target | None:
    return names.of_file(file.path if _AWAITS_A_NUMBER.search(file.unnumbered.stem) else file.unnumbered)


def _found(problem: Problem, target: Target, texts: Sequence[_Text]) -> Answer | None:
    sure = [text for text in texts if problem.id in text.sections and text.sections[problem.id].sure]
    answers = {}
    # A file named for the problem comes before a part of another file that a heading gives to it.
    for text in [text for text in sure if _fits(text.named, target)] or sure:
        section = text.sections[problem.id]
        first, *likely = text.readings(section)
        if text.named and text.layout.has_strays:
            others = text.layout.likely(problem)[: MAX_GUESSES - 1]
            likely += [reading for _, each in others for reading in text.likely_readings(each)]
        digest = text.hash([*section.stem, *section.spans])
        answers[digest] = replace(first, hash=digest, guesses=tuple(likely))
    if len(answers) < 2:
        return next(iter(answers.values()), None)
    listed = ", ".join(answer.file for answer in answers.values())
    return Answer(hash=hash_of(sorted(answers)), file=listed, fault=f"several files answer this problem: {listed}")


def _unclear(problem: Problem, target: Target, texts: Sequence[_Text], unread: Sequence[Upload]) -> Answer:
    """An answer is missing only if no file might hold it."""
    ranked: list[tuple[float, _Text, list[Section]]] = []
    for text in texts:
        likely = text.layout.likely(problem) if _fits(text.named, target) else []
        taken = [each for other, each in text.sections.items() if each.sure and other != problem.id]
        # What only repeats some of the notation, under another problem's heading, is that problem's answer.
        likely = [(score, each) for score, each in likely if score == 1 or not text.layout.lies_in(each, taken)]
        likely = [(2, text.sections[problem.id]), *likely] if problem.id in text.sections else likely
        has_a_part = target.part and any(other.startswith(target.problem) for other in text.sections)
        open_ended = _fits(text.named, target) and (not taken or not text.layout.is_numbered or has_a_part)
        if open_ended or any(score >= RESEMBLES for score, _ in likely):
            ranked.append((likely[0][0] if likely else 0, text, [each for _, each in likely]))
    doubtful = sorted(
        [*unread, *(text.file for _, text, _ in ranked if text.file not in unread)], key=lambda file: file.path
    )
    if not doubtful:
        return Answer()
    faults = (
        f"{file.path} {file.fault or f'names no problem {problem.id}, in its name or in a heading'}"
        for file in doubtful
    )
    included = [file for _, text, _ in ranked for file in text.layout.script.included]
    digest, fault = hash_of(file.digest for file in (*doubtful, *included)), "; ".join(faults)
    if not ranked:
        return Answer(hash=digest, file=", ".join(str(file.path) for file in doubtful), fault=fault)
    _, text, sections = max(ranked, key=lambda each: each[0])
    guesses = dict.fromkeys(each for section in sections[:MAX_GUESSES] for each in text.likely_readings(section))
    whole = text.answer([(0, len(text.layout.script.text))])
    return replace(whole, hash=digest, fault=fault, place="", guesses=tuple(guesses))
