"""An answer's prose, sentence by sentence, and the first of it that is more than plain argument."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from proofcheck.grading.assess import vocabulary
from proofcheck.grading.assess.moves import SUPPOSED_ROLES
from proofcheck.reading.outline import Document, Place, Remark, RemarkKind, Statement
from proofcheck.reading.prose.sentences import Unit, sentences
from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.markup import SLOT, Page

MAX_QUOTED_WORDS = 3

_COMMAND = re.compile(r"\\[A-Za-z]+")
_TITLE = re.compile(r"\W*(?:name *:|(?:problem|question|exercise|homework|hw|q|p) *#?\d|solution\b)", re.IGNORECASE)
_CIRCUMSTANCE = re.compile(r"\W*(?:with|in|for|at|under|on|near|given|once|as)\b", re.IGNORECASE)
_KNOWN_CASES = re.compile(
    rf"\b(?:base|both|either|all|each|any|other)[ -]cases?\b|\bthe case(?= +{SLOT} +(?:is|holds)\b)", re.IGNORECASE
)


@dataclass(frozen=True)
class Passage:
    first: Place
    last: Place
    prose: str
    """With each formula as one character."""

    def holds(self, place: Place) -> bool:
        first, at, last = ((each.line, each.column) for each in (self.first, place, self.last))
        return _file(place) == _file(self.first) and first <= at <= last


def _file(place: Place) -> str:
    """Included files are unpacked to another folder at each reading."""
    return re.split(r"[/\\]", place.path or "")[-1]


def passages_of(page: Page, sources: Sources) -> list[Passage]:
    """Without what stands above the problem's title, such as the student's name."""
    units = [each for each in sentences(page) if each.text.chars]
    opening = next((at for at, each in enumerate(units) if re.search(SLOT, each.text.chars)), 0)
    start = max((at for at, each in enumerate(units[:opening]) if _TITLE.match(each.text.chars)), default=0)
    return [
        Passage(sources.place(each.text.extent[0]), sources.place(each.text.extent[1]), each.text.chars)
        for each in units[start:]
        if each.unit not in (Unit.CASE, Unit.BASE, Unit.INDUCTION) and not _is_a_name(each.text.chars)
    ]


def _is_a_name(prose: str) -> bool:
    return bool(re.match(r"\W*name\W*:", prose, re.IGNORECASE)) and not re.search(SLOT, prose)


def unexplained_prose(
    passages: Sequence[Passage], document: Document, accused: Statement, strange_in: Callable[[str], list[str]]
) -> Iterator[tuple[int, str]]:
    """Each with its line. Any of it may take the accused line back, and what comes up to it may suppose something."""
    reach = next((at for at, passage in enumerate(passages) if passage.holds(accused.place)), len(passages))
    own = [entry for entry in document.entries if not entry.external]
    for at, passage in enumerate(passages):
        entries = [entry for entry in own if passage.holds(entry.place)]
        beside = [_COMMAND.sub(" ", entry.reason) for entry in entries if isinstance(entry, Statement)]
        prose = " ".join([_KNOWN_CASES.sub(" ", passage.prose), *beside])
        words = vocabulary.words_of(prose)
        strange = (vocabulary.not_plain if at == reach and _CIRCUMSTANCE.match(prose) else strange_in)(prose)
        if not strange and not _is_read_as_a_hypothesis(entries):
            strange = [word for word in words if word in vocabulary.SUPPOSING or word in vocabulary.SPECIALISING]
            strange += _narrowing(words, entries) if at <= reach else []
        if strange:
            yield passage.first.line, ", ".join(list(dict.fromkeys(strange))[:MAX_QUOTED_WORDS])


def _narrowing(words: Sequence[str], entries: Sequence[Statement | Remark]) -> list[str]:
    """The properties that a sentence may impose. Beside a formula, and with no word to impose it, one is a reason."""
    words = list(takewhile(lambda word: word not in ("because", "since"), words))
    if any(isinstance(entry, Statement) for entry in entries):
        words = list(dropwhile(lambda word: word not in vocabulary.RESTRICTING, words))
    return [word for word in words if word in vocabulary.PROPERTIES]


def _is_read_as_a_hypothesis(entries: Sequence[Statement | Remark]) -> bool:
    kinds = {entry.kind for entry in entries if isinstance(entry, Remark)}
    supposed = [each for each in entries if isinstance(each, Statement) and each.role in SUPPOSED_ROLES]
    read = supposed or not kinds.isdisjoint((RemarkKind.DECLARATION, RemarkKind.THE_GOAL))
    return bool(read) and RemarkKind.UNREAD not in kinds and all(each.formula for each in supposed)
