"""The rules and earlier lines that words give as the reason for a step."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from proofcheck.reading.prose.clauses.grammar import clauses_of
from proofcheck.reading.prose.words.lexicon import Class, Cue, Mark
from proofcheck.reading.prose.words.tokens import Token, tokens_of
from proofcheck.reading.source.markup import FIRST_SLOT, Maths
from proofcheck.reading.source.text import Text


class Reason(NamedTuple):
    rules: frozenset[str]
    cites: tuple[str, ...]
    appeals: bool
    otherwise: bool
    doubt: str | None
    """The words, if they were not read."""


def flattened(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from flattened(token.inside)


def rules_in(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset(token.entry.rule for token in flattened(tokens) if token.entry.rule)


def cited_in(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple(label for token in flattened(tokens) if token.kind is Class.REFERENCE for label in token.labels)


def tokens_in(words: str) -> list[Token]:
    """Of words whose formulas stand between dollar signs."""
    formulas: list[Maths] = []

    def slot(found: re.Match[str]) -> str:
        formulas.append(Maths(Text.original(found[1])))
        return chr(FIRST_SLOT + len(formulas) - 1)

    plain = re.sub(r"\$([^$]*)\$", slot, re.sub(r"\\q?quad|\\[,;! ]|&", " ", words))
    return tokens_of(plain, lambda char: formulas[ord(char) - FIRST_SLOT])


@lru_cache(maxsize=1024)
def read_reason(words: str) -> Reason:
    """Words that stand inside a display, such as "(by Jensen)". A relation among them is not read."""
    tokens = tokens_in(words)
    groups = [tokens, *(token.inside for token in flattened(tokens) if token.inside)]
    clauses = [clause for group in groups for clause in clauses_of(group)]
    read = all(clause.read and not clause.relations and not clause.predicate for clause in clauses)
    appeals = any(token.entry.appeals or token.entry.mark is Mark.SIMILARLY for token in flattened(tokens))
    return Reason(
        rules_in(tokens),
        cited_in(tokens),
        appeals,
        any(Cue.OTHERWISE in each.cues for each in clauses),
        None if read else words,
    )
