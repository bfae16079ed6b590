"""A text cut into parts, each read with a table of symbols of its own, so that a letter may change its sort.

A section starts a new part if it brings in afresh a letter that the part so far has, or has no letter in common with
it. The new part is told what earlier text said of the letters that it uses and does not bring in.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from proofcheck.reading.outline import RemarkKind, Scope, ScopeKind
from proofcheck.reading.prose.items import Draft, Note, Stance
from proofcheck.reading.prose.words.lexicon import Cue
from proofcheck.reading.source.rows import setting_of

MAX_CARRIED = 12
"""Sentences of each kind, supposed or asserted, that a part is told of for each letter: the latest ones."""

_WORDS = re.compile(r"\\(?:text\w*|mathrm|operatorname|mathbb|begin|end|label|(?:eq)?ref)\s*\{[^{}]*\}")
_GREEK = (
    "(?:var)?(?:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|chi|psi"
    "|omega)|ell"
)
_LETTER = re.compile(rf"\\((?i:{_GREEK}))(?![A-Za-z])|\\[A-Za-z]+|([^\W\d_])")

Items = list[Draft | Note]


def parts_of(items: Sequence[Draft | Note]) -> list[Items]:
    """Each starts with what it is told of earlier text, marked as `carried`."""
    earlier = _Earlier()
    parts: list[Items] = []
    own: Items = []
    letters: set[str] = set()
    brought_in: set[str] = set()
    for _, group in groupby(items, key=lambda item: _section(item.scope)):
        section = list(group)
        used, afresh = _letters_of(section), set(_brought_in(section))
        cited = {label for item in section if isinstance(item, Draft) for label in item.cites}
        related = not used or used & letters or any(cited & _labels(item) for item in own)
        if letters and (afresh & letters or not related):
            parts.append([*earlier.told(own, letters - brought_in), *own])
            earlier.add(own)
            own, letters, brought_in = [], set(), set()
        own, letters, brought_in = own + section, letters | used, brought_in | afresh
    return [*parts, [*earlier.told(own, letters - brought_in), *own]]


class _Earlier:
    def __init__(self) -> None:
        self._sentences: dict[int, Items] = {}
        self._by_letter: dict[tuple[str, bool], list[int]] = {}
        self._by_scope: dict[Scope, list[int]] = {}
        self._by_label: dict[str, int] = {}
        self._unread: list[int] = []

    def add(self, items: Items) -> None:
        for number, group in groupby(items, key=lambda item: item.sentence):
            sentence = self._sentences[number] = list(group)
            supposed = any(
                isinstance(item, Note) or item.stance not in (Stance.ASSERT, Stance.GOAL) for item in sentence
            )
            for letter in _letters_of(sentence):
                self._by_letter.setdefault((letter, supposed), []).append(number)
            self._by_scope.setdefault(_section(sentence[0].scope), []).append(number)
            self._by_label |= {label: number for item in sentence for label in _labels(item)}
            self._unread += [
                number for item in sentence[:1] if isinstance(item, Note) and item.kind is RemarkKind.UNREAD
            ]

    def told(self, own: Items, letters: set[str]) -> Items:
        """All of the scopes that are still open, what the part cites, and the latest sentences about the letters."""
        around = {scope for item in own for scope in item.scope.outwards()}
        afresh = _letters_of(own) - letters
        cited = (label for item in own if isinstance(item, Draft) for label in item.cites)
        about = (
            self._by_letter.get((letter, supposed), [])[-MAX_CARRIED:]
            for letter in letters
            for supposed in (True, False)
        )
        loose = {number for numbers in (*about, self._unread[-1:]) for number in numbers}
        chosen = {number for number in loose if not afresh & _letters_of(self._sentences[number])}
        chosen |= {self._by_label[label] for label in cited if label in self._by_label}
        chosen |= {number for scope in around for number in self._by_scope.get(scope, [])}
        theorems = {scope.proves for scope in around if scope.proves}
        theorems |= {
            each
            for number in chosen
            for each in self._sentences[number][0].scope.outwards()
            if each.kind is ScopeKind.THEOREM
        }
        stated = (number for theorem in theorems for number in self._by_scope.get(_section(theorem), []))
        chosen |= {
            number
            for number in stated
            if any(
                item.scope in theorems or (item.scope.parent in theorems and item.scope.kind is ScopeKind.SUPPOSITION)
                for item in self._sentences[number]
            )
        }
        doubts = (
            item
            for number in loose - chosen
            for item in self._sentences[number]
            if isinstance(item, Note) and item.kind is RemarkKind.UNREAD
        )
        carried = [*doubts, *(item for number in chosen for item in self._sentences[number])]
        return [replace(item, carried=True) for item in sorted(carried, key=lambda item: item.sentence)]


def _section(scope: Scope) -> Scope:
    return next(each for each in scope.outwards() if each.kind in (ScopeKind.SECTION, ScopeKind.DOCUMENT))


def _labels(item: Draft | Note) -> set[str]:
    stated = isinstance(item, Draft) and item.stance is Stance.GOAL
    theorems = (
        label for scope in item.scope.outwards() if stated and scope.kind is ScopeKind.THEOREM for label in scope.labels
    )
    return {*theorems, *(item.row.labels if isinstance(item, Draft) else ())}


def _letters(latex: str) -> list[str]:
    return [greek or letter for greek, letter in _LETTER.findall(_WORDS.sub(" ", latex)) if greek or letter]


def _formulas(item: Draft | Note) -> tuple[str, ...]:
    return (item.row.text.chars,) if isinstance(item, Draft) else (*item.subjects, *item.mentions)


def _letters_of(items: Items) -> set[str]:
    return {letter for item in items for latex in _formulas(item) for letter in _letters(latex)}


def _brought_in(section: Items) -> Iterator[str]:
    """The letters whose first sentence in the section says "let" or "for all" of them."""
    seen: set[str] = set()
    for _, group in groupby(section, key=lambda item: item.sentence):
        sentence = list(group)
        for item in (item for item in sentence if item.cue in (Cue.LET, Cue.ALL)):
            subjects = item.subjects if isinstance(item, Note) else (setting_of(item.row.text.chars) or "",)
            names = (name for subject in subjects for name in re.sub(r"\([^()]*\)|_\{[^{}]*\}", "", subject).split(","))
            yield from (letter for name in names for letter in _letters(name)[:1] if letter not in seen)
        seen |= _letters_of(sentence)
