"""Which part of a text answers which problem? What is only likely is kept apart from what is sure."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.headings import Heading, headings_of
from proofcheck.grading.collect.names import Names, Target, number_in
from proofcheck.grading.collect.resemblance import HINTS, RESEMBLES, resemblance
from proofcheck.grading.collect.typescript import Span, Typescript, without

MAX_HEADINGS = 3_000  # A textbook's solution manual has fewer.

_MATHS = re.compile(r"[$=<>≤≥]|\\[\[(]|\\begin\{(?!enumerate|itemize|center|figure|tabular)")
_ASKING = re.compile(
    r"(?:^|[.:,)\]}*>]|\b(?:and|please|now|then)|\\(?:item|question|part))\s*(?:prove|show|verify|derive|find|compute|calculate|disprove|determine|give|argue"
    r"|explain|evaluate|deduce|establish)\b|\?|\d *(?:points?|pts|marks)\b|\\(?:points|pts|marks)\b",
    re.IGNORECASE | re.MULTILINE,
)
_BYLINE = re.compile(r"^[ *_]*(?:name|student(?: id)?|id|date|collaborators?)[ *_]*:[^$=\n]*$", re.I | re.M)
_BACK_MATTER = re.compile(r"honou?r (?:code|pledge)|collaborat|acknowledg|academic integrity|references|bibliography")
_LINE_END = re.compile(r"[.?)$\]][ \t$]*(?:\\\\|\\newline|\n(?=\s*(?:[A-Z$]|\\\[|\\begin|\\\\)))")
_BREAK = re.compile(r"\n[ \t>]*\n(?![\s>]*(?:\$\$|\\\[|\\begin\{(?:eq|al|ga)))")


@dataclass(frozen=True)
class Section:
    """`spans` is all that stands under a problem's heading. Where it is not `sure`, it may answer another problem."""

    spans: tuple[Span, ...]
    sure: bool = True
    stem: tuple[Span, ...] = ()
    """What comes before the first problem, or before the first part, and may serve the later ones."""


class _Start(NamedTuple):
    heading: Heading
    target: Target | None
    """None for a problem or a page that is not graded."""


class Layout:
    def __init__(self, script: Typescript, names: Names) -> None:
        self.script, self._names = script, names
        self._headings = headings_of(script, names)[:MAX_HEADINGS]

    def sections(self, named: Target | None) -> dict[str, Section]:
        """By the id of each problem or part. `named` is the problem that the file is named for."""
        starts = self._named
        owners = {each.target.problem for each in starts if each.target}
        if named and not (len(owners) > 1 and named.problem in owners):
            whole = Section((self.script.body,))
            return self._parts(named.problem, {named.part: whole})
        starts, sure = (starts, True) if owners else self._counted()
        stem = ((self.script.body[0], self._start_of_the_problems(starts[0])),) if starts else ()
        found: dict[str, dict[str, Section]] = {}
        for target, under in self._under(starts, self.script.body[1]).items():
            spans = self._before_other_topics(target.problem, under)
            is_sure = sure or self._is_likeliest(target.problem, spans)
            found.setdefault(target.problem, {})[target.part] = Section(spans, is_sure, stem)
        sections = {name: each for whole, parts in found.items() for name, each in self._parts(whole, parts).items()}
        problems = (each for parts in self._names.parts.values() for each in parts.values() if each.id in sections)
        return sections | {
            each.id: replace(sections[each.id], sure=False) for each in problems if self._is_misplaced(each, sections)
        }

    def _start_of_the_problems(self, first: _Start) -> int:
        """If a counter gives the first graded problem its number, the sections before it are problems too."""
        heading = first.heading
        counted = first.target is not None and self._names.numbered(str(heading.count)) == first.target
        earlier = self._inside([(self.script.body[0], heading.start)]) if counted else []
        return next((each.start for each in earlier if each.count and each.style == heading.style), heading.start)

    @property
    def has_strays(self) -> bool:
        """Whether a numbered heading fits no problem, so that the text may number them in its own way."""
        return any(each.target is None for each in self._named)

    @property
    def is_numbered(self) -> bool:
        """Whether its headings say which problems they are for, so that one which it lacks was left out."""
        if not any(each.target for each in self._named) or self.has_strays:
            return False
        # An answer may also stand before the first of them, under a title alone.
        first = self._named[0].heading
        opening = [
            each for each in self._inside([(0, first.start)]) if each.opens_an_answer or each.style == first.style
        ]
        return not (opening and self._has_maths([(opening[0].start, first.start)]))

    @cached_property
    def _named(self) -> list[_Start]:
        """The headings that name a problem. One for a problem that is not graded still ends the section before it."""
        starts = [
            _Start(Heading(*each.command, "input"), target)
            for each in self.script.inclusions
            if (target := self._names.of_file(each.path.relative_to(each.path.parent)))
        ]
        bare: list[tuple[_Start, bool]] = []
        for heading in self._headings:
            number = number_in(heading.title)
            labelled = heading.style.startswith("\\") or heading.style == "answer"
            if heading.weak and number and number.outright and not _starts_with_its_number(heading.title):
                continue
            if target := self._names.in_title(heading.title):
                starts.append(_Start(heading, target))
            elif number and (number.outright or labelled or (number.part and heading.style != "list")):
                starts.append(_Start(heading, self._names.numbered(number.problem, number.part)))
            elif number and heading.style != "list":
                alone = not re.search("[a-z]{2}", heading.title)
                bare.append((_Start(heading, self._names.numbered(number.problem, number.part)), alone))
        # "1. Base case" under "Problem 2" is no problem's heading, nor is a number that comes twice.
        kept = [start for start, alone in bare if not starts or (alone and start.target)]
        counts = Counter(each.target for each in (*starts, *kept))
        if all(counts[each.target] == 1 for each in kept if each.target):
            starts += kept
        starts = sorted([*starts, *self._titled_among(starts)], key=lambda each: each.heading)
        ends = [*(each.heading.start for each in starts[1:]), self.script.body[1]]
        pairs = zip(starts, ends, strict=False)
        return _without_subheadings(
            [each._replace(target=None) if self._groups(each, end) else each for each, end in pairs]
        )

    def _groups(self, start: _Start, end: int) -> bool:
        """Whether it is a "3.1" that only gathers parts, which have headings with their letters."""
        number, target = number_in(start.heading.title), start.target
        if not (number and target and "." in number.problem and target.part.isalpha() and not number.part):
            return False
        inside = (each for each in self._inside([(start.heading.end, end)]) if not each.weak)
        return any(self._names.part_in(target.problem, each.title) for each in inside)

    def _titled_among(self, starts: Sequence[_Start]) -> Iterator[_Start]:
        """A problem environment with a title for its number, among others whose numbers are their places."""
        numbered = {each.heading: each.target for each in starts if each.heading.style.startswith("\\")}
        styles = {each.style for each in numbered}
        peers = [each for each in self._headings if each.style in styles and each not in numbered]
        in_place = all(target == self._names.numbered(str(each.count)) for each, target in numbered.items())
        for each in peers if in_place and len(styles) == 1 else ():
            target = self._names.numbered(str(each.count))
            if all(target != start.target for start in starts):
                yield _Start(each, target)

    def _counted(self) -> tuple[list[_Start], bool]:
        """Problems that a counter or a list numbers, and whether there is exactly one for each."""
        series: dict[str, list[tuple[Heading, str]]] = {}
        boxes = [(each.end, each.closing[0]) for each in self._headings if each.style == "answer" and each.closing]
        for heading in (each for each in self._headings if not _covers(boxes, each.start)):
            number = number_in(heading.title)
            if number and (heading.style == "list" or "." in number.problem):
                # "Solution 3.9" may be problem 9 of the third sheet.
                sheet, _, last = number.problem.rpartition(".")
                series.setdefault(f"{heading.style} {sheet}", []).append((heading, last))
            elif heading.count and heading.style != "proof" and not re.match(r"item [1-9]|\\[Pp]art", heading.style):
                series.setdefault(heading.style, []).append((heading, str(heading.count)))
        options = []
        for members in series.values():
            numbers = [number for _, number in members]
            targets = [self._names.numbered(number) for number in numbers]
            exact = numbers == [str(at + 1) for at in range(len(self._names.parts))]
            targets = list(map(Target, self._names.parts)) if exact else targets
            starts = [_Start(heading, target) for (heading, _), target in zip(members, targets, strict=True)]
            under = self._under(starts, self.script.body[1]).items()
            fits = sum(self._resembles(self._names.parts[target.problem].values(), spans) for target, spans in under)
            if len(set(numbers)) == len(numbers) and (fits or exact):
                options.append(((fits, exact, members[0][0].style != "answer"), starts))
        (fits, exact, _), starts = max(options, key=lambda option: option[0], default=((0, False, False), []))
        # The three steps of one proof may be numbered too, so even an exact count must fit more than one problem.
        listed = bool(starts) and starts[0].heading.style.startswith(("item", "list"))
        return starts, exact and (fits > 1 or not listed or self._fills(starts, self.script.body))

    def _fills(self, starts: Sequence[_Start], span: Span) -> bool:
        """Whether no mathematics stands before the first of them, unless each has its answer marked."""
        marked = sum(each.opens_an_answer for each in self._inside([span])) >= len(starts)
        return marked or not self._has_maths([(span[0], starts[0].heading.start)])

    def _under(self, starts: Sequence[_Start], end: int) -> dict[Target, tuple[Span, ...]]:
        spans: dict[Target, tuple[Span, ...]] = {}
        for (heading, target), following in zip(
            starts, [*(each.heading.start for each in starts[1:]), end], strict=False
        ):
            if target:
                spans[target] = (*spans.get(target, ()), (heading.start, self._end(heading, following)))
        return spans

    def _end(self, heading: Heading, following: int) -> int:
        """Before a page of its own that holds no mathematics, such as an honour code."""
        for peer in self._inside([(heading.end, following)]):
            if not (_BACK_MATTER.match(peer.title) or (peer.style == heading.style and not heading.weak)):
                continue
            if not peer.opens_an_answer and not self._has_maths([(peer.start, following)]):
                return peer.start if self._has_maths([(heading.start, peer.start)]) else following
        return following

    def _before_other_topics(self, problem: str, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        """A section that only its title gives to a problem ends with the next one, if that is about something else."""
        (start, end), *others = spans
        heading, *inside = self._inside([(start, end)]) or [Heading(start, start, "")]
        if others or number_in(heading.title) or not heading.style.endswith("section"):
            return spans
        peers = [each for each in inside if each.style.endswith("section") and len(each.style) <= len(heading.style)]
        if not peers or peers[0].opens_an_answer or not self._has_maths([(heading.end, peers[0].start)]):
            return spans
        topic = (peers[0].start, peers[1].start if peers[1:] else end)
        return spans if self._resembles(self._names.parts[problem].values(), [topic]) else ((start, peers[0].start),)

    def _parts(self, problem: str, found: dict[str, Section]) -> dict[str, Section]:
        parts = self._names.parts[problem]
        whole = found.get("")
        if whole and "" not in parts:
            found = self._split(problem, whole) | {label: each for label, each in found.items() if label}
        unsplit = replace(whole, sure=len(parts) == 1 and "" not in found) if whole else None
        sections = {
            each.id: found.get(label) or (None if found.keys() - {""} else unsplit) for label, each in parts.items()
        }
        return {name: section for name, section in sections.items() if section}

    def _split(self, problem: str, whole: Section) -> dict[str, Section]:
        inside, (*_, (_, end)) = self._inside(whole.spans), whole.spans
        inside = [each for each in inside if each.start != whole.spans[0][0] or not whole.stem]
        labels = [(each, self._names.part_in(problem, each.title)) for each in inside if not each.opens_a_question]
        starts = [_Start(each, Target(problem, label)) for each, label in labels if label and each.title != "a"]
        sure = bool(starts)
        if not starts:
            counted = [each for each in inside if each.count and each.style not in ("proof", "answer")]
            level = [each for each in counted if each.style.split(" of ")[0] == counted[0].style.split(" of ")[0]]
            level = level or [each for each in inside if each.style == "answer"]
            counts = [each.count if each.style.startswith("item") else at + 1 for at, each in enumerate(level)]
            starts = [
                _Start(each, Target(problem, self._names.counted(problem, count or 0)))
                for each, count in zip(level, counts, strict=True)
            ]
            sure = list(dict.fromkeys(each.target.part for each in starts if each.target)) == list(
                self._names.parts[problem]
            )
            # A list that prints its letters may hold parts that are not graded.
            sure |= all(each.lettered and each.style == level[0].style for each in level)
        stem = (*whole.stem, (whole.spans[0][0], starts[0].heading.start)) if starts else ()
        return {
            target.part: Section(spans, (whole.sure and sure) or self._resembles([part], spans), stem)
            for target, spans in self._under(starts, end).items()
            if (part := self._names.parts[problem].get(target.part))
        }

    def likely(self, problem: Problem) -> list[tuple[float, Section]]:
        """The passages between any headings of one kind that resemble the problem, the likeliest first."""
        strong = [each for each in self._headings if not (each.opens_an_answer or each.opens_a_question)]
        cuts = [
            [
                each.start
                for each in strong
                if not each.weak or number_in(each.title) or re.match(r"\(?\w\)", each.title)
            ],
            [each.start for each in strong if not each.weak and not each.style.startswith("item")],
            [each.heading.start for each in self._named],
            [each.closing[1] for each in self._headings if each.style == "answer" and each.closing],
        ]
        first, last = self.script.body
        spans = dict.fromkeys(span for starts in cuts for span in pairwise([first, *starts, last]))
        scored = [(resemblance(problem, self._printed([span])), span) for span in spans]
        # A longer passage holds more runs of symbols by chance.
        scored.sort(key=lambda pair: (pair[1][1] - pair[1][0]) / 20_000 - pair[0])
        kept: list[tuple[float, Span]] = []
        for score, (start, end) in scored:
            if score >= HINTS and not any(start <= inner[0] and inner[1] <= end for _, inner in kept):
                kept.append((score, (start, end)))
        return [(score, Section((span,), sure=False)) for score, span in kept]

    def _is_misplaced(self, problem: Problem, sections: dict[str, Section]) -> bool:
        """Whether its section has little of the problem's notation, and a passage that answers no other has much."""
        if resemblance(problem, self._printed(sections[problem.id].spans)) >= HINTS:
            return False
        problems = (each for parts in self._names.parts.values() for each in parts.values() if each.id in sections)
        explained = [sections[each.id] for each in problems if self._resembles([each], sections[each.id].spans)]
        first = min(span[0] for each in sections.values() for span in each.spans)
        explained.append(Section(((0, first),)))
        return any(score >= RESEMBLES and not self.lies_in(each, explained) for score, each in self.likely(problem))

    def lies_in(self, passage: Section, sections: Iterable[Section]) -> bool:
        """Whether all its mathematics does."""
        return not self._has_maths(without(passage.spans, [span for each in sections for span in each.spans]))

    def readings(self, section: Section) -> list[list[Span]]:
        """The student's own words in a section: first all that may be theirs, then what is likely to be, if less."""
        inside = self._inside(section.spans)
        marks = [each for each in inside if each.opens_an_answer]
        boxed = [(each.end, each.closing[0]) for each in marks if each.style == "answer" and each.closing]
        around = [each for each in self._headings if each.style == "answer" and each.closing]
        # The parts may be listed with the problem, and again inside the one box that holds all their answers.
        frames = [(each.end, each.closing[0]) for each in around if each.closing]
        if not boxed and (framed := [span for span in section.spans if _covers(frames, span[0])]):
            spans = tuple(part for frame in frames for part in _within(framed, frame))
            section = replace(section, spans=spans)
            inside = self._inside(spans)
        if boxed and self._printed(boxed).strip():
            sure = [part for span in boxed for part in _within(section.spans, span)]
            asked = self._asked(section, inside, marks)
            return [self._bare(each) for each in self._choices(sure, without(section.spans, asked))]
        stem = [part for span in section.stem for part in self._useful(span, around)]
        asked = self._asked(section, inside, marks)
        own = [*stem, *without(section.spans, asked)]
        likely = (without(section.spans, [*asked, *cut]) for cut in self._likely_asked(section, marks))
        return [self._bare(each) for each in dict.fromkeys(map(tuple, (own, *likely)))]

    def _choices(self, boxed: list[Span], unasked: list[Span]) -> list[list[Span]]:
        """A frame may hold only the result, with the work before it."""
        outside = without(unasked, [*boxed, (boxed[-1][1], len(self.script.text))])
        return [unasked, boxed] if self._has_maths(outside) else [boxed]

    def _asked(self, section: Section, inside: Sequence[Heading], marks: Sequence[Heading]) -> list[Span]:
        """What is surely the problem's own text."""
        # A problem may list its parts, and then answer each under the same label.
        start, asked = (
            section.spans[0][0],
            [each for each in section.spans[:-1] if _ASKING.search(self._printed([each]))],
        )
        for each in inside:
            ends = [mark.start for mark in marks if mark.start > each.start]
            if each.style.startswith("\\") and each.closing:
                end = min([each.closing[1], *ends])
                if ends or self._has_maths(without(section.spans, [(start, end)])):
                    asked.append((each.start, end))
            elif each.opens_a_question and ends:
                asked.append((each.start, ends[0]))
        before = start
        for mark in marks:
            asks = [match.end() for match in _ASKING.finditer(self.script.printed, before, mark.start)]
            pause = _BREAK.search(self.script.printed, asks[-1], mark.start) if asks else None
            boxed = mark.style == "answer" and mark.closing
            if asks and (boxed or not pause or not self._has_maths([(pause.end(), mark.start)])):
                asked.append((before, mark.start))
            if not boxed or not mark.closing:
                break
            before = mark.closing[1]
        return asked

    def _likely_asked(self, section: Section, marks: Sequence[Heading]) -> list[list[Span]]:
        """The ways in which the problem's text may end: at a mark, or with the paragraph or the line that asks."""
        start, end = section.spans[0]
        if marks:
            return [[(start, marks[0].start)]]
        asks = _ASKING.search(self.script.printed, start, end)
        pauses = (each.search(self.script.printed, asks.end(), end) for each in (_BREAK, _LINE_END) if asks)
        cuts = [(start, pause.end()) for pause in pauses if pause and self._has_maths([(pause.end(), end)])]
        return [[cut] for cut in cuts] or [[]]

    def _useful(self, stem: Span, boxes: Sequence[Heading]) -> list[Span]:
        """Of what serves several answers, the paragraphs that have mathematics and ask for nothing."""
        start, end = stem
        if boxes:
            return [(each.end, end) for each in boxes if each.closing and start <= each.start < end <= each.closing[0]]
        breaks = [match.end() for match in _BREAK.finditer(self.script.printed, start, end)]
        paragraphs = pairwise([start, *breaks, end])
        return [each for each in paragraphs if self._has_maths([each]) and not _ASKING.search(self._printed([each]))]

    def _bare(self, spans: Sequence[Span]) -> list[Span]:
        """Without the marks that number the answer or open it. Those of a list that it holds whole are its own."""
        marks = []
        for each in self._headings:
            opened = each.style.startswith("item") and int(each.style.rpartition(" ")[2])
            if opened and _covers(spans, opened) and each.closing and _covers(spans, each.closing[0]):
                continue
            numbers = any(start == each.start for start, _ in spans) and (not each.weak or _is_a_label(each.title))
            number = number_in(each.title)
            numbers |= bool(
                number and number.outright and _is_a_label(each.title) and _starts_with_its_number(each.title)
            )
            if numbers or opened or each.style.startswith("\\") or (each.opens_an_answer and each.style != "proof"):
                marks += [(each.start, each.end), *filter(None, [each.closing])]
            if opened:
                marks += [(edge.start, edge.end) for edge in self._headings if edge.start == opened]
        return without(spans, [*marks, *(match.span() for match in _BYLINE.finditer(self.script.printed))])

    def _inside(self, spans: Iterable[Span]) -> list[Heading]:
        return [each for start, end in spans for each in self._headings if start <= each.start < end]

    def _printed(self, spans: Sequence[Span]) -> str:
        return "\n".join(self.script.printed[start:end] for start, end in without(spans, self.script.shared))

    def _has_maths(self, spans: Sequence[Span]) -> bool:
        marks = [span for each in self._headings for span in ((each.start, each.end), each.closing) if span]
        return _MATHS.search(self._printed(without(spans, marks))) is not None

    def _is_likeliest(self, problem: str, spans: Sequence[Span]) -> bool:
        """Whether the passage that most resembles one of the problem's parts is in the spans."""
        firsts = (first for each in self._names.parts[problem].values() for first in self.likely(each)[:1])
        return any(score >= RESEMBLES and self.lies_in(first, [Section(tuple(spans))]) for score, first in firsts)

    def _resembles(self, problems: Iterable[Problem], spans: Sequence[Span]) -> bool:
        return any(resemblance(each, self._printed(spans)) >= RESEMBLES for each in problems)


def _starts_with_its_number(title: str) -> bool:
    """A stressed "As in Problem 1" is no heading."""
    return re.match(r"\W*(?:[a-z]+\W*){1,3}?\d", title) is not None and not re.match(
        r"(?:as|by|from|see|using) ", title
    )


def _is_a_label(title: str) -> bool:
    return "$" not in title and (
        number_in(title) is not None or re.match(r"(?:part )?\(?\w{1,3}\b[.):]*$", title) is not None
    )


def _without_subheadings(starts: Sequence[_Start]) -> list[_Start]:
    """ "2.1" under "Problem 2" stays in that problem."""
    kept: list[_Start] = []
    for start in starts:
        above, own = number_in(kept[-1].heading.title) if kept else None, number_in(start.heading.title)
        if start.target or not (above and own and own.problem.startswith(f"{above.problem}.")):
            kept.append(start)
    return kept


def _within(spans: Sequence[Span], outer: Span) -> Iterator[Span]:
    return ((max(start, outer[0]), min(end, outer[1])) for start, end in spans if start < outer[1] and outer[0] < end)


def _covers(spans: Sequence[Span], offset: int) -> bool:
    return any(start <= offset < end for start, end in spans)
