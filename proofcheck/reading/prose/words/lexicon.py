"""The known words of English, each with its one class. The words themselves are in `library/words.toml`."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any

from proofcheck.library import notions


class Class(StrEnum):
    """Each is one character, so that a clause is a string which the grammar's productions can match."""

    RELATION = "F"
    SETTING = "B"
    """A relation that only gives a symbol a value or a range, as `0 < x < 1` and `x \\in S` do."""
    TERM = "T"
    NUMBER = "N"
    REFERENCE = "X"
    CUE = "c"
    MARK = "!"
    IDLE = "_"
    INDEFINITE = "a"
    DEFINITE = "t"
    PRONOUN = "p"
    MODAL = "m"
    IS = "C"
    ARE = "A"
    BE = "E"
    HAS = "H"
    DEFINED_BY = "V"
    SATISFIES = "Y"
    AND = "J"
    OR = "O"
    BUT = "u"
    OF = "f"
    PREPOSITION = "P"
    CIRCUMSTANCE = "r"
    """ "For", "at", "under": with a noun after it, it may name a special case."""
    BY = "y"
    ORDINAL = "o"
    MANIPULATION = "M"
    PART = "W"
    QUANTITY = "Z"
    LABEL = "L"
    RULE = "K"
    ADJECTIVE = "Q"
    NOUN = "S"
    POSSESSED = "h"
    DESCRIPTION = "D"
    """A quality whose phrase holds its own subject."""
    CHANCE = "b"
    """ "With probability at least p"."""
    NEGATION = "G"
    ABOUT_HYPOTHESES = "g"
    OTHER_OBJECTS = "x"
    OTHER_ARITHMETIC = "z"
    ADVERB = "l"
    """An unknown word in -ly, which may be "wrongly" or "approximately"."""
    UNKNOWN = "U"
    COMMA = ","
    COLON = ":"
    SEMICOLON = ";"
    ASIDE = "("
    """Words in brackets, as one token."""


class Cue(StrEnum):
    LET = "let"
    ASSUME = "assume"
    FIX = "fix"
    GRANT = "grant"
    """No word, but a place where hypotheses stand: after "H1.", or in a context file."""
    DEFINE = "define"
    SET = "set"
    SETTING = "setting"
    """As SET, for the length of the sentence."""
    IF = "if"
    FOR = "for"
    GIVEN = "given"
    ALL = "all"
    SOME = "some"
    SUCH = "such"
    WHERE = "where"
    THEN = "then"
    HENCE = "hence"
    THAT_IS = "that_is"
    STATE = "state"
    BECAUSE = "because"
    GOAL = "goal"
    SUFFICES = "suffices"
    EQUALITY = "equality"
    """ "With equality if ...": a remark on the step before, and no condition of it."""
    IMPLIES = "implies"
    ONLY_IF = "only_if"
    IFF = "iff"
    OTHERWISE = "otherwise"


class Mark(StrEnum):
    WLOG = "wlog"
    FOR_CONTRADICTION = "for_contradiction"
    ABSURD = "absurd"
    SIMILARLY = "similarly"
    INDUCTION = "induction"
    BASE = "base"
    REVERSIBLE = "reversible"
    DONE = "done"
    GENERAL = "general"
    FURTHER = "further"
    THROUGHOUT = "throughout"
    PROVISIONAL = "provisional"
    THE_CLAIM = "the_claim"


@dataclass(frozen=True)
class Quality:
    """What a phrase says of a symbol. `words.toml` explains the fields."""

    means: tuple[str, ...] = ()
    sort: str = ""
    restricting: bool = False
    notion: str | None = None
    """The phrase of a row of `notions.toml`, which the reader of formulas knows."""
    numbers: frozenset[str] = frozenset()
    """The holes of its phrase that only a number can fill."""
    reserved: frozenset[str] = frozenset()
    """The letters that `means` has a use of its own for, so that it cannot be said of a formula with one of them."""


@dataclass(frozen=True)
class Entry:
    kind: Class
    cue: Cue | None = None
    """With another `kind` than CUE, it is one only before the symbols that it introduces."""
    mark: Mark | None = None
    rule: str | None = None
    appeals: bool = False
    quality: Quality | None = None
    plural: bool = False


@dataclass
class Branch:
    """A trie of phrases. A word in braces stands for a formula."""

    entry: Entry | None = None
    words: dict[str, Branch] = field(default_factory=dict)
    holes: dict[str, Branch] = field(default_factory=dict)

    def add(self, phrase: str, entry: Entry) -> None:
        """The first class that a phrase is given stands, so that no inflection displaces a listed word."""
        branch = self
        for word in _SPLIT.findall(phrase):
            following, key = (branch.holes, word[1:-1]) if word[0] == "{" else (branch.words, word.lower())
            branch = following.setdefault(key, Branch())
        branch.entry = branch.entry or entry


WORD = r"[^\W\d_]+(?:'[^\W\d_]+)?"
_SPLIT = re.compile(rf"\{{\w+\}}|{WORD}|\d+|[↯⊥⇒⇐]")
_NOUNS = (Class.PART, Class.QUANTITY, Class.LABEL)
_OTHERWISE = {
    Cue.SET: Class.MANIPULATION,
    Cue.SETTING: Class.MANIPULATION,
    Cue.FOR: Class.CIRCUMSTANCE,
    Cue.GIVEN: Class.CIRCUMSTANCE,
    Cue.BECAUSE: Class.BY,
}
_NO_MANIPULATIONS = {"at": Class.CIRCUMSTANCE, "evaluating at": Class.CIRCUMSTANCE, "as": Class.PREPOSITION} | (
    dict.fromkeys(
        ("set", "the choice", "with the choice", "setting", "letting", "choosing", "picking", "call", "say"),
        Class.UNKNOWN,
    )
)
"""Cues that, with no symbol after them, may impose a condition in words: "setting the derivative to zero"."""


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(files("proofcheck.library").joinpath("words.toml").read_text(encoding="utf-8"))


@cache
def listed_words(kind: str) -> list[str]:
    return phrases(_table()["topics"][kind])


@cache
def notations() -> dict[str, str]:
    """For each plural that names a piece of notation, a pattern that finds the piece in LaTeX."""
    return {word: pattern for pattern, listed in _table()["notations"].items() for word in phrases(listed)}


@cache
def lexicon() -> Branch:
    root, derived = Branch(), []
    for phrase, entry in _entries(_table()):
        root.add(phrase, entry)
        derived += [(form, entry) for form in inflections(phrase)] if entry.kind is Class.MANIPULATION else []
        if entry.kind in (*_NOUNS, Class.NOUN) and not phrase.endswith("}"):
            derived.append((_plural(phrase), Entry(entry.kind, quality=entry.quality, plural=True)))
    for phrase, entry in derived:
        root.add(phrase, replace(entry, cue=None))
    return root


def _entries(table: dict[str, Any]) -> Iterator[tuple[str, Entry]]:
    for name, listed in table["cues"].items():
        yield from ((phrase, Entry(Class.CUE, Cue(name))) for phrase in phrases(listed))
    for name, listed in table["cues_before_symbols"].items():
        for phrase in phrases(listed):
            yield phrase, Entry(_NO_MANIPULATIONS.get(phrase, _OTHERWISE[Cue(name)]), Cue(name))
    for name, listed in table["marks"].items():
        yield from ((phrase, Entry(Class.MARK, mark=Mark(name))) for phrase in phrases(listed))
    for section in ("rules", "appeals"):
        for key, listed in table[section].items():
            entry = Entry(Class.RULE, rule=key, appeals=section == "appeals")
            yield from ((phrase, entry) for phrase in phrases(listed))
    for row in table["qualities"]:
        kind = Class.NOUN if row.get("noun") else Class.POSSESSED if row.get("possessed") else Class.ADJECTIVE
        kind = Class.CHANCE if row.get("chance") else kind
        quality = Quality(tuple(row.get("means", ())), row.get("sort", ""), row.get("restricting", False))
        for phrase in phrases(row["words"]):
            own = Class.DESCRIPTION if "{x}" in phrase or "{subject}" in phrase else kind
            yield phrase, Entry(own, quality=quality, plural=phrase.endswith("matrices"))
    for words, sorts in ((words, notion.of) for notion in notions() for words in notion.words):
        numbers = frozenset(name for name, sort in sorts.items() if sort in ("number", "integer"))
        article = re.match(r"(?:an?|the) ", words)
        noun = words.removeprefix(article[0] if article else "")
        entry = Entry(Class.NOUN if article else Class.ADJECTIVE, quality=Quality(notion=words, numbers=numbers))
        yield noun, entry
        if relational := re.fullmatch(r"([^{]+) (of|onto) \{\w+\}", noun):
            yield from ((phrase, entry) for phrase in (relational[1], f"{relational[1]} {relational[2]} it"))
    for name, listed in table["grammar"].items():
        yield from ((phrase, Entry(Class[name.upper()])) for phrase in phrases(listed))


def phrases(listed: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in listed.split(",")]


def _plural(noun: str) -> str:
    return re.sub(r"(?<![aeiou])y\Z", "ie", noun) + ("es" if noun.endswith(("s", "x", "ch")) else "s")


def inflections(phrase: str) -> Iterator[str]:
    """More forms than the verb has. One that is no word is never met."""
    verb, _, rest = phrase.partition(" ")
    stems = (verb, verb.removesuffix("e"), verb + verb[-1], re.sub(r"y\Z", "i", verb))
    yield from (f"{form} {rest}" for form in (_plural(verb), *(stem + end for stem in stems for end in ("ed", "ing"))))
