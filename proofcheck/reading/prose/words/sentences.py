"""Prose cut into sentences, headings and labels such as "Lemma 2." or "Case 1:"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from proofcheck.reading.source.markup import (
    BEGIN_ASIDE,
    BEGIN_STATEMENT,
    END_ASIDE,
    END_LIST,
    END_PROOF,
    END_STATEMENT,
    GAP,
    SLOT,
    STATEMENTS,
    Page,
)
from proofcheck.reading.source.rows import final_punctuation
from proofcheck.reading.source.text import Text

LONGEST_SENTENCE = 2_000
"""Characters, a formula counting as one. A longer stretch with no full stop is read in pieces, to keep time linear."""


class Unit(StrEnum):
    SENTENCE = "sentence"
    HEADING = "heading"
    THEOREM = "theorem"
    PROOF = "proof"
    DEFINITION = "definition"
    ASSUMPTION = "assumption"
    EXAMPLE = "example"
    CASE = "case"
    BASE = "base"
    INDUCTION = "induction"
    END_STATEMENT = "end of a statement"
    END_PROOF = "end of a proof"
    ASIDE = "aside"
    END_ASIDE = "end of an aside"
    END_LIST = "end of a list"
    GAP = "gap"


@dataclass
class Sentence:
    unit: Unit
    text: Text
    paragraph: int
    first: bool = False
    """It opens its paragraph."""
    item: bool = False
    """It stands in an item of a list."""
    level: int = 0
    """Of a heading."""
    names: tuple[str, ...] = ()
    """What a label may be cited as."""
    delimited: bool = False
    """The label opens a LaTeX environment, and so has an explicit end."""


_NUMBER = r"(?: +(?:[A-Z]?\d+(?:\.\d+)*[a-z]?|[A-Z]\b|[IVX]+\b|\([a-z]+\)))?"
_LABELS = {
    Unit.THEOREM: f"(?i:{STATEMENTS}){_NUMBER}",
    Unit.PROOF: r"(?i:proof(?: sketch)?(?: (?:of|by) [^.:*\n]{1,40}(?:\.\d+)*)?|solution(?: to [\w ]+)?)",
    Unit.DEFINITION: f"(?i:definition){_NUMBER}",
    Unit.ASSUMPTION: rf"(?i:assumption|hypothesis|axiom){_NUMBER}|\(?H\d+\)?",
    Unit.EXAMPLE: f"(?i:example|remark|exercise|problem|question){_NUMBER}",
    Unit.CASE: rf"(?i:(?:sub)?case){_NUMBER}|(?i:(?:first|second|third) case)",
    Unit.BASE: r"(?i:base(?: case| step)?|basis(?: step)?|induction (?:base|basis|start))",
    Unit.INDUCTION: r"(?i:induct(?:ion|ive) (?:hypothesis|step|case|assumption))|IH",
}
_ASIDE = rf"(?: *\((?:(?!{SLOT})[^()\n])*\))?(?:\\label\{{(?P<label>[^{{}}]*)\}})?"
_LABEL_FORMS = [
    (
        unit,
        re.compile(
            rf"\s*(?P<begin>{BEGIN_STATEMENT})?(?P<stress>[*_]+)?(?P<name>{name}){_ASIDE}"
            rf"(?:[*_]* *[.:][*_]*|[*_]+|\s*\Z|(?= *\(?{SLOT}\)?[*_]*[.:]))"
        ),
    )
    for unit, name in _LABELS.items()
]
_BLOCK = re.compile(
    rf"^ *(?P<hashes>#{{1,6}}) +(?P<title>[^\n]*)|(?P<end>[{END_STATEMENT}{END_LIST}{GAP}])"
    rf"|(?P<qed>[{END_PROOF}∎□■◻]|\bQ\.?E\.?D\b\.?)"
    r"|^ *(?P<item>[-*+•]|\(?(?P<number>\d{1,2}|[a-h]|[ivx]{1,4})[.)]) +|\n *\n\s*?(?= *\S)",
    re.MULTILINE,
)
_STOP = re.compile(
    r"(?=[.!?])"
    r"(?<!\bi\.e)(?<!\be\.g)(?<!\bcf)(?<!\b[Ee]q)(?<!\b[Ee]qs)(?<!\bresp)(?<!\bs\.t)(?<!w\.r\.t)"
    r"(?<!l\.o\.g)(?<!L\.O\.G)(?<!\bvs)"
    r"(?:(?<!i\.i\.d)(?<!\ba\.s)[.!?][)*_\x05]*(?=\s|\Z)|\.(?=\s+[A-Z]))"
)


_NEW_SENTENCE = re.compile(r"\s+(?!(?:Then|Where|With|For|If|When|Such|And|Or|Is|Are)\b)[A-Z][a-z]")
"""A capital, unless its word may finish or limit what came before."""
_ENDS = {END_STATEMENT: Unit.END_STATEMENT, END_LIST: Unit.END_LIST, GAP: Unit.GAP}
_FOOTNOTE = re.compile(f"{BEGIN_ASIDE}([^{BEGIN_ASIDE}{END_ASIDE}]*){END_ASIDE}")


def sentences(page: Page) -> list[Sentence]:
    """A footnote comes after the sentence that it stands in."""
    text = page.prose.sub(SLOT, lambda slot: slot[0] + _punctuation_after(slot, page))
    asides = {text.starts[found.start()]: text.group(found, 1) for found in _FOOTNOTE.finditer(text.chars)}
    found: list[Sentence] = []
    for sentence in _sentences(text.sub(_FOOTNOTE, lambda aside: text[aside.start() : aside.start() + 1]), page):
        found.append(sentence)
        for mark in re.finditer(BEGIN_ASIDE, sentence.text.chars):
            inside = _sentences(asides.get(sentence.text.starts[mark.start()], text[:0]), page)
            ends = [Sentence(unit, sentence.text.group(mark), 0) for unit in (Unit.ASIDE, Unit.END_ASIDE)]
            plain = [each for each in inside if each.unit in (Unit.SENTENCE, Unit.GAP)]
            found += [replace(each, paragraph=sentence.paragraph, first=False) for each in (ends[0], *plain, ends[1])]
    return found


def _punctuation_after(slot: re.Match[str], page: Page) -> str:
    """What closes a formula belongs to its sentence. Many authors leave out the full stop after a display."""
    maths = page.maths(slot[0])
    omitted = maths.display and _NEW_SENTENCE.match(slot.string, slot.end())
    return final_punctuation(maths.text.chars) or ("." if omitted else "")


def _sentences(text: Text, page: Page) -> list[Sentence]:
    found: list[Sentence] = []
    done, paragraph, opener = 0, 0, None
    for cut in _BLOCK.finditer(text.chars):
        if cut[0].isspace() and _runs_on(
            text.chars[max(done, cut.start() - 80) : cut.start()], text.chars[cut.end() : cut.end() + 80], page
        ):
            continue
        found += _paragraph(text[done : cut.start()], paragraph, opener)
        done, paragraph, opener = cut.end(), paragraph + 1, cut
        if cut["hashes"]:
            found += _heading(text.group(cut, "title"), len(cut["hashes"]), paragraph)
        elif cut["end"] or cut["qed"]:
            found.append(Sentence(_ENDS.get(cut["end"], Unit.END_PROOF), text.group(cut), paragraph))
    return [*found, *_paragraph(text[done:], paragraph, opener)]


def _runs_on(before: str, after: str, page: Page) -> bool:
    """Blank lines around a display do not end the sentence that it stands in."""
    before, after = before.rstrip(), after.lstrip()
    if not before or not after or re.search(r"[.!?][*_)]*\Z", before):
        return False
    if re.match(SLOT, after):
        return page.maths(after[0]).display
    return re.fullmatch(SLOT, before.rstrip(",")[-1:]) is not None and after[0].islower()


def _label(text: Text, paragraph: int) -> tuple[Sentence, Text] | None:
    for unit, form in _LABEL_FORMS:
        if found := form.match(text.chars):
            names = tuple(name for name in (found["name"].strip("()"), found["label"]) if name)
            label = Sentence(unit, text.group(found), paragraph, True, names=names, delimited=bool(found["begin"]))
            return label, text[found.end() :]
    return None


def _heading(title: Text, level: int, paragraph: int) -> Iterator[Sentence]:
    labelled = _label(title, paragraph)
    if labelled is None or labelled[0].unit in (Unit.EXAMPLE, Unit.THEOREM):
        yield Sentence(Unit.HEADING, title, paragraph, True, level=level)
    if labelled and labelled[0].unit is not Unit.EXAMPLE:
        labelled[0].level = level
        yield labelled[0]
        if re.search(SLOT, labelled[1].chars):
            yield Sentence(Unit.SENTENCE, labelled[1], paragraph)


def _paragraph(text: Text, paragraph: int, opener: re.Match[str] | None) -> Iterator[Sentence]:
    first, done = True, 0
    item, number = (bool(opener["item"]), opener["number"]) if opener else (False, None)
    stops = [0, *(stop.end() for stop in _STOP.finditer(text.chars)), len(text)]
    for end in (cut for start, stop in pairwise(stops) for cut in (*range(start, stop, LONGEST_SENTENCE)[1:], stop)):
        sentence, done = text[done:end], end
        if labelled := _label(sentence, paragraph):
            yield labelled[0]
            sentence, first = labelled[1], False
        if re.search(rf"\w|{SLOT}|{BEGIN_ASIDE}", sentence.chars):
            yield Sentence(Unit.SENTENCE, sentence, paragraph, first, item, names=(number,) if number else ())
            first = False
